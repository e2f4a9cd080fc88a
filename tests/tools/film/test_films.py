import contextlib
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np
import OpenEXR
import pytest
from clusters import contents, run_while_a_worker_dies, started, wait_for
from PIL import Image, ImageSequence
from shapes import glow, wall

import skyvale as sv
from skyvale.tools.cli import main
from skyvale.tools.workers import spread as workers

# Six bars of colour, which dim with time.
BARS = """shader_type sky;
void sky() {
    int bar = 1 + int(SCREEN_UV.x * 6.0);
    COLOR = (0.02 + 0.8 * vec3(ivec3(bar, bar >> 1, bar >> 2) & 1)) / (1.0 + TIME);
}"""


@pytest.fixture(scope="module")
def bars():
    return sv.Scene(environment=sv.Environment(sky=sv.Sky(sv.ShaderMaterial(sv.Shader(BARS)))))


@pytest.fixture
def bars_file(bars, tmp_path):
    sv.save_scene(bars, tmp_path / "bars.toml")
    (tmp_path / "out").mkdir()
    return tmp_path / "bars.toml"


def middles(pictures):
    """The mean colour in the middle of each bar."""
    rows = np.array(pictures, float)[:, 4:-4].mean(axis=1)
    return np.stack([rows[:, 12 + 32 * bar :][:, :8].mean(axis=1) for bar in range(6)], axis=1)


def drawn(scene, size, count, fps):
    return [frame.rgb for frame in sv.Renderer(size).frames(scene, count, fps)]


@pytest.mark.parametrize("size", [(192, 32), (191, 33)])
def test_an_mp4_has_the_pictures_colours_by_its_own_tags(bars, tmp_path, size):
    sv.save_film(bars, tmp_path / "a.mp4", 5, fps=2.5, size=size)
    with av.open(tmp_path / "a.mp4") as film:
        stream, frames = film.streams.video[0], list(film.decode())
        codec = stream.codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 13)
        assert (codec.color_range, codec.pix_fmt, stream.average_rate) == (1, "yuv420p", 2.5)
        assert (codec.width, codec.height, film.duration) == (192, 32 + size[1] % 2 * 2, 2e6)
    pictures = []
    for frame in frames:  # BT.709's equations in limited range, with no library's conversion.
        y, cb, cr = (
            np.frombuffer(p, "u1").reshape(-1, p.line_size)[:, : p.width] for p in frame.planes
        )
        cb, cr = ((plane.repeat(2, 0).repeat(2, 1) - 128.0) / 224 for plane in (cb, cr))
        y = (y - 16.0) / 219
        red, blue = y + 1.5748 * cr, y + 1.8556 * cb
        pictures.append(255 * np.dstack([red, (y - 0.2126 * red - 0.0722 * blue) / 0.7152, blue]))
    assert middles(pictures) == pytest.approx(middles(drawn(bars, size, 5, 2.5)), abs=3)


def test_a_webp_loops_at_the_right_pace(bars, tmp_path):
    sv.save_film(bars, tmp_path / "a.webp", 3, fps=3, size=(191, 33))
    with Image.open(tmp_path / "a.webp") as film:
        frames = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(film)
        ]
        assert (film.size, film.info["loop"]) == ((191, 33), 0)
    pictures, durations = zip(*frames, strict=True)
    assert durations == (333, 334, 333)
    assert middles(pictures) == pytest.approx(middles(drawn(bars, (191, 33), 3, 3)), abs=4)


def test_a_transparent_webp_leaves_no_trail(tmp_path):
    keys = [sv.CameraKey(time, (x, 0, 0), (x, 0, -1)) for time, x in ((0, -2), (1, 2))]
    scene = sv.Scene(meshes=[wall(1, 4, glow(1.0))], camera_path=sv.CameraPath(keys))
    sv.save_film(scene, tmp_path / "a.webp", 2, fps=1, size=(24, 24), transparent=True)
    alphas = [
        np.array(f)[12, [4, 19], 3] for f in ImageSequence.Iterator(Image.open(tmp_path / "a.webp"))
    ]
    assert np.array_equal(alphas, [[0, 255], [255, 0]])


def test_numbered_frames_are_the_stills(bars, tmp_path, backend):
    for name in ("a.png", "a.exr"):
        sv.save_film(bars, tmp_path / name, 2, fps=4, start=1, size=(12, 5), backend=backend)
    still = sv.Renderer((12, 5), backend).render(bars, 1.25)
    assert np.array_equal(Image.open(tmp_path / "a_0001.png"), still.rgb)
    light = OpenEXR.File(str(tmp_path / "a_0001.exr")).channels()["RGB"].pixels
    assert np.array_equal(light, still.linear[..., :3]) and len(list(tmp_path.iterdir())) == 4


def test_a_film_lasts_as_long_as_its_hours(bars, tmp_path):
    reports = []
    scene = bars.replace(hours=sv.Hours(9, 10, seconds=1.5))
    sv.save_film(
        scene, tmp_path / "a.webp", fps=2, size=(8, 8), progress=lambda *r: reports.append(r)
    )
    assert reports == [(1, 3), (2, 3), (3, 3)]


def dim(scene, time):
    scene.environment.exposure = 1 / (1 + time)


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_workers_give_the_same_bytes(bars, tmp_path, name):
    def film(folder, **spread):
        (tmp_path / folder).mkdir()
        scene = bars.replace(environment=bars.environment.replace())
        sv.save_film(scene, tmp_path / folder / name, 37, size=(24, 8), update=dim, **spread)
        return contents(tmp_path / folder)

    with ThreadPoolExecutor(3) as threads:
        assert film("here") == film(
            "spread", **({"workers": 2} if name == "a.mp4" else {"executor": threads})
        )


def test_a_cluster_that_loses_its_worker_gives_the_same_bytes(bars, bars_file, tmp_path):
    out, here = tmp_path / "out", tmp_path / "here"
    here.mkdir()
    sv.save_film(bars, here / "a.png", 300, size=(24, 8))
    arguments = ["render", bars_file, "--frames", 300, "--size", "24x8", "-o", out / "a.png"]
    marks = (out / "a_0050.png").exists, (out / "a_0299.png").exists
    run_while_a_worker_dies(arguments, *marks, tmp_path)
    assert contents(out) == contents(here)


def test_workers_take_the_gpus_in_turn(tmp_path, monkeypatch):
    best = sv.Renderer().adapter
    gpus = [best.__class__(**{**vars(best), "index": index}) for index in (4, 5)]
    monkeypatch.setattr(workers, "list_adapters", lambda: gpus)
    monkeypatch.setenv("SKYVALE_CACHE", str(tmp_path))
    with ThreadPoolExecutor(1) as a, ThreadPoolExecutor(1) as b, ThreadPoolExecutor(1) as c:
        claims = [pool.submit(workers._claim_gpu, None).result() for pool in (a, b, c, b)]
    assert claims == [4, 5, 4, 5]


@pytest.mark.parametrize("more", [[], ["--workers", 2]])
def test_ctrl_c_leaves_the_earlier_film_and_nothing_else(bars_file, tmp_path, more):
    out = tmp_path / "out"
    (out / "a.mp4").write_bytes(b"earlier")
    arguments = [bars_file, "--frames", 10**6, "--size", "64x64", "-o", out / "a.mp4", *more]
    # A process that a shell started in the background would inherit that SIGINT is ignored.
    code = "import signal, sys, skyvale.tools.cli; signal.signal(2, signal.default_int_handler); "
    code += "sys.exit(skyvale.tools.cli.main())"
    with started("-c", code, "render", *arguments, stderr=subprocess.PIPE) as command:
        wait_for(lambda: any(size > 7 for size in sizes(out)), command)
        command.send_signal(signal.SIGINT)
        assert b"Traceback" not in command.communicate(timeout=600)[1]
        assert command.returncode == 130
    assert contents(out) == {"a.mp4": b"earlier"}


def sizes(folder):
    for path in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            yield path.stat().st_size


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-o a.gif", "must end in"),
        ("-o a.gif --frames 2", "a film is one of"),
        ("-o lost/a.png", "its folder does not exist"),
        ("-o lost/a.mp4", "its folder does not exist"),
        ("-o folder.png", "it is a folder"),
        ("-o a.mp4 --transparent", "can be transparent"),
        ("-o a.webp --frames 2 --fps 120", "up to 90"),
        ("-o a.png --workers 2", "needs --frames"),
    ],
)
def test_a_bad_output_is_refused_before_the_scene_is_read(
    tmp_path, monkeypatch, capsys, arguments, words
):
    monkeypatch.chdir(tmp_path)
    Path("folder.png").mkdir()
    assert main(["render", "missing.toml", *arguments.split()]) == 1
    assert words in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("words", "warns"), [("--fps 60", True), ("", False), ("--fps 24 --shutter-angle 0", False)]
)
def test_a_still_with_a_frame_rate_says_how_to_get_a_film(bars_file, capsys, words, warns):
    still = str(bars_file.with_suffix(".webp"))
    assert main(["render", str(bars_file), "--size", "8x8", *words.split(), "-o", still]) == 0
    assert ("add --frames" in capsys.readouterr().err) == warns


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [
        ("av", "video", "-o a.mp4"),
        ("distributed", "dask", "-o a.png --frames 2 --scheduler nowhere"),
    ],
)
def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys, module, extra, arguments):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    Path("a.toml").write_text("format = 1")
    assert main(["render", "a.toml", *arguments.split()]) == 1
    assert f"pip install 'skyvale[{extra}]'" in capsys.readouterr().err
