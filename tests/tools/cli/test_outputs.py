"""What is on the disk survives a run, whatever goes wrong."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import skyvale as sv
from skyvale.tools.cli import main

SMALL = ["--size", "16x8"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs modes, pipes and limits")


@pytest.fixture(autouse=True)
def panorama(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.effect_noise((64, 32), 50).save("sky_0000.png")
    return Path("sky_0000.png")


def in_a_process(words, before="", **options):
    code = f"{before}\nfrom skyvale.tools.cli import main\nraise SystemExit(main({words!r}))"
    return subprocess.run(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, text=True, check=False, **options
    )


@pytest.mark.parametrize(
    "words",
    [
        ["render", "-o", "./sky_0000.png"],
        ["render", "--frames", "1", "-o", "sky.png"],
        ["bake", "-o", "sky_0000.png"],
    ],
)
def test_an_output_never_replaces_an_input(panorama, capsys, words):
    before = panorama.read_bytes()
    assert main([*words, *SMALL, str(panorama)]) == 1
    assert "the scene is read from it" in capsys.readouterr().err
    assert panorama.read_bytes() == before


@posix_only
def test_a_private_output_stays_private_and_a_pipe_stays_a_pipe(panorama):
    Path("private.png").touch(0o600)
    os.mkfifo("pipe.png")
    assert main(["render", str(panorama), *SMALL, "-o", "private.png"]) == 0
    assert main(["render", str(panorama), *SMALL, "-o", "pipe.png"]) == 1
    assert Path("private.png").stat().st_mode & 0o777 == 0o600
    assert Path("pipe.png").is_fifo()


@posix_only
def test_a_full_disk_is_named_and_leaves_the_old_output(panorama):
    Path("out.png").write_text("old")
    cap = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    done = in_a_process(["render", str(panorama), "--size", "160x90", "-o", "out.png"], cap)
    assert (done.returncode, done.stderr) == (1, "error: cannot write out.png: File too large\n")
    assert Path("out.png").read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"out.png", panorama.name}


@posix_only
@pytest.mark.parametrize(
    "words",
    [
        "render -o out.jpg",
        "render -o out.exr",
        "render -o out.hdr",
        "render --frames 3 -o out.mp4",
        "render --frames 3 -o out.webp",
        "bake -o out.exr",
        "bake --cube 64 -o .",
    ],
)
def test_no_format_hides_a_full_disk(panorama, capsys, words):
    resource = pytest.importorskip("resource")
    output = Path("px.exr" if "--cube" in words else words.split()[-1])
    output.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (999, limits[1]))
    try:
        status = main([*words.split(), str(panorama), "--size", "160x90"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1 and f"error: cannot write {output}: " in capsys.readouterr().err
    assert output.read_text() == "old" and set(Path().iterdir()) == {output, panorama}


def test_ctrl_c_never_parts_a_scene_file_from_its_arrays(monkeypatch):
    old, new = (sv.Scene(terrain=sv.Terrain(np.full((9, 9), height))) for height in (1, 2))
    sv.save_scene(old, "a.toml")
    replace = Path.replace

    def replace_and_interrupt(draft, target):
        monkeypatch.setattr(Path, "replace", replace)
        replace(draft, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replace_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        sv.save_scene(new, "a.toml")
    assert sv.load_scene("a.toml") == new


@posix_only
def test_a_reader_that_has_left_gets_no_traceback():
    Path("a.gdshader").write_text("shader_type sky;")
    reading, writing = os.pipe()
    os.close(reading)
    done = in_a_process(["check", "a.gdshader"], stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")
