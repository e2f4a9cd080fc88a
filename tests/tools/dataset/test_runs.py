"""However a run is broken up, it ends with the same bytes."""

import errno
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from clusters import contents, run_while_a_worker_dies, started, wait_for
from filelock import FileLock

import skyvale as sv
from skyvale.core.cache import cached_arrays, without_cache
from skyvale.gpu.memory import free_memory
from skyvale.gpu.profile import GPU, SOFTWARE
from skyvale.tools.cli import main

COMMAND = (  # That of the `dataset` fixture.
    "dataset --count 6 --size 96x72 --samples-per-valley 3 --quality low --wind-speed 12 "
    "--camera-speed 3:3 --interval 0.1 --land valley --biome alpine --date summer --weather fair "
    "--pitch -8:0 --camera-height 1.4:3 -o"
)


def test_a_killed_run_resumes(folder, dataset, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*[345].*"))
    arguments = *COMMAND.split(), tmp_path, "--workers", 2
    with started("-m", "skyvale", *arguments, stdout=subprocess.PIPE) as command:
        wait_for((tmp_path / "meta/000003.json").exists, command)
        command.kill()
        command.stdout.read()  # It ends once the workers, which hold it open too, have ended.
    (tmp_path / "depth/000003.npy.gz").write_bytes(b"")  # As a power cut leaves it.
    (tmp_path / "rgb/.0123456789ab.part.png").touch()
    assert 2 <= sv.save_dataset(tmp_path, 6, dataset) <= 3
    assert contents(tmp_path) == contents(folder)


def test_the_draft_of_a_worker_that_died_is_removed(folder, dataset, tmp_path):
    data = shutil.copytree(folder, tmp_path / "data")
    draft = data / "rgb/.0123456789ab.part.png"
    sv.save_dataset(data, 6, dataset, progress=lambda *_: draft.touch())
    assert contents(data) == contents(folder)


def test_a_cluster_that_loses_its_worker_gives_the_same_bytes(folder, tmp_path):
    data = tmp_path / "data"
    marks = (data / "meta/000000.json").exists, (data / "meta/000005.json").exists
    run_while_a_worker_dies([*COMMAND.split(), data], *marks, tmp_path)
    assert contents(data) == contents(folder)


def test_a_finished_run_draws_nothing_and_other_settings_are_refused(folder, tmp_path, capsys):
    data = str(shutil.copytree(folder, tmp_path / "data"))
    assert main([*COMMAND.split(), data]) == 0
    assert "0 were drawn" in capsys.readouterr().out
    assert main([*COMMAND.split(), data, "--seed", "1", "--hour", "9:10"]) == 1
    assert "seed 0, not 1; hour null, not [9.0, 10.0]" in capsys.readouterr().err
    assert contents(tmp_path / "data") == contents(folder)


def test_a_run_that_was_begun_with_fewer_classes_resumes(folder, dataset, tmp_path):
    data = shutil.copytree(folder, tmp_path / "data")
    manifest = json.loads((data / "dataset.json").read_bytes())
    (data / "dataset.json").write_text(json.dumps(manifest | {"labels": manifest["labels"][:10]}))
    assert sv.save_dataset(data, 6, dataset) == 0
    assert contents(data) == contents(folder)


def test_a_run_from_another_adapter_is_read_but_not_extended(folder, dataset, tmp_path):
    data = shutil.copytree(folder, tmp_path / "data")
    meta = json.loads((data / "meta/000000.json").read_bytes())
    (data / "meta/000000.json").write_text(json.dumps(meta | {"adapter": "Another card"}))
    assert sv.save_dataset(data, 6, dataset) == 0
    with pytest.raises(sv.SkyvaleError, match="from both Another card and"):
        sv.save_dataset(data, 7, dataset)


def test_a_full_disk_stops_the_run_and_it_resumes(folder, dataset, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*5.*"))
    opened = Path.open

    def filling(path, mode="r", *more, **named):
        stream = opened(path, mode, *more, **named)
        if path.parent.name == "normal" and "r" not in mode:
            with stream:
                stream.write(bytes(10))
            raise OSError(errno.ENOSPC, "No space left on device")
        return stream

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        with pytest.raises(sv.SkyvaleError, match=r"No space left on device.*resume"):
            sv.save_dataset(tmp_path, 6, dataset)
    assert sv.save_dataset(tmp_path, 6, dataset) == 1
    assert contents(tmp_path) == contents(folder)


def test_a_folder_in_other_use_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(sv.SkyvaleError, match="another run"):
        sv.save_dataset(tmp_path, 1)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(sv.SkyvaleError, match="holds other files"):
        sv.save_dataset(tmp_path, 1)
    with pytest.raises(sv.SkyvaleError, match="cannot write into"):
        sv.save_dataset(tmp_path / "notes.txt", 1)
    assert contents(tmp_path) == {"notes.txt": b"mine"}


@pytest.mark.parametrize(
    ("count", "cores", "gigabytes", "profile", "expected"),
    [
        (1000, 32, 80, GPU, 8),
        (1000, 16, 8, GPU, 3),
        (1000, 16, 1, GPU, 1),
        (100, 16, 80, GPU, 1),
        (1000, 4, 80, GPU, 2),
        (1000, 16, 80, SOFTWARE, 1),
    ],
)
def test_only_a_long_run_on_a_gpu_starts_workers(
    monkeypatch, count, cores, gigabytes, profile, expected
):
    asked = {}
    monkeypatch.setattr("skyvale.gpu.memory.free_memory", lambda _: gigabytes << 30)
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    monkeypatch.setattr("skyvale.gpu.profile.profile_for", lambda _: profile)
    monkeypatch.setattr("skyvale.tools.dataset.save_dataset", lambda *_, **k: asked.update(k))
    assert main(["dataset", "--count", str(count), "-o", "unused"]) == 0
    assert asked["workers"] == expected


@pytest.mark.parametrize(
    ("answer", "mebibytes"),
    [
        ("NVIDIA H100 80GB HBM3, 81004\n", 81004),
        ("NVIDIA H100 80GB HBM3, 81004\nNVIDIA H100 80GB HBM3, 5000\nNVIDIA T400, 900\n", 5000),
        ("NVIDIA H100 80GB HBM3, [N/A]\n", 6144),
        ("NVIDIA T400, 900\n", 6144),
    ],
)
def test_free_memory_is_that_of_the_fullest_gpu_of_its_name(monkeypatch, answer, mebibytes):
    """The answers are as nvidia-smi's manual has them for CSV without a header or units."""
    monkeypatch.setattr("subprocess.check_output", lambda *_, **__: answer)
    assert free_memory("NVIDIA H100 80GB HBM3") == mebibytes << 20


def test_a_sequence_that_outlasts_its_poses_is_refused():
    poses = sv.Trajectory([5.0, 5.3], [(0, 0, 0), (0, 0, -1)], [(0, 0, 0, 1)] * 2)
    assert len(sv.Dataset(path=poses, frames=4, interval=0.1).samples(range(4))) == 4
    with pytest.raises(sv.SkyvaleError, match=r"last 0\.3 s, which is 4 frames .* not 5"):
        sv.Dataset(path=poses, frames=5, interval=0.1).samples(range(5))


def test_a_range_the_wrong_way_round_is_refused():
    with pytest.raises(sv.SkyvaleError, match="a lower and a higher one"):
        sv.Dataset(hour=(20, 4))


def test_what_is_used_once_stays_out_of_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SKYVALE_CACHE", str(tmp_path))
    with without_cache():
        cached_arrays("once", dict)
    assert not list(tmp_path.iterdir())
    cached_arrays("often", dict)
    assert len(list(tmp_path.iterdir())) == 1
