"""`skyvale bake`."""

import json

import numpy as np
import pytest

from skyvale.formats.images.reading import read_pixels
from skyvale.tools.cli import main

SHADER = """shader_type sky;
uniform float blue = 0.0;
void sky() { COLOR = vec3(TIME, LIGHT0_DIRECTION.x, AT_CUBEMAP_PASS ? blue : 9.0); }"""


@pytest.fixture
def bake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sky.gdshader").write_text(SHADER)
    return lambda words: main(["bake", "sky.gdshader", *words.split()])


def test_a_panorama_of_either_pass(bake, tmp_path):
    assert bake("--size 16x8 --time 2 --set blue=1e6 -o a.EXR") == 0
    assert bake("--size 16x8 --pass background -o b.hdr") == 0
    first, second = (read_pixels(tmp_path / name) for name in ("a.EXR", "b.hdr"))
    assert first.shape == (8, 16, 3)
    assert (first[..., ::2] == (2, 1e6)).all()
    assert (second[..., 2] == 9).all()


def test_a_sequence_moves_time_and_the_sun(bake, tmp_path):
    assert bake("--size 2x1 --frames 3 --fps 2 --hour 8 --until-hour 16 -o day.exr") == 0
    times, east, _ = np.array([read_pixels(p)[0, 0] for p in sorted(tmp_path.glob("day_*.exr"))]).T
    assert times.tolist() == [0, 0.5, 1]
    assert east[0] > 0.5
    assert east[1:] == pytest.approx((0, -east[0]), abs=1e-3)


def test_faces_levels_and_harmonics(bake, tmp_path):
    assert bake("--cube 8 --format png -o cube") == 0
    assert bake("--prefilter 32 --time 1 -o ibl") == 0
    assert bake("--time 1 -o light.json") == 0
    assert {p.name for p in (tmp_path / "cube").iterdir()} == {
        f"{sign}{axis}.png" for sign in "pn" for axis in "xyz"
    }
    index = json.loads((tmp_path / "ibl/lighting.json").read_text())
    assert index["levels"][-1]["roughness"] == 1
    assert read_pixels(tmp_path / "ibl" / index["levels"][-1]["faces"][0]).shape == (4, 4, 3)
    harmonics = json.loads((tmp_path / "light.json").read_text())["harmonics"]
    assert harmonics == index["harmonics"]
    assert harmonics[0][0] == pytest.approx(np.sqrt(4 * np.pi), rel=0.002)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o sky.tiff", "a panorama is one of"),
        ("--prefilter 32 -o sky.exr", "fill a folder"),
        ("--prefilter 100 -o ibl", "must be one of"),
        ("--size 20000x10000 -o sky.exr", "16384 × 8192"),
        ("--supersample 0 -o sky.exr", "supersample"),
        ("--until-hour 3 -o sky.exr", "needs --hour"),
        ("--size 4x2 -o missing/sky.exr", "folder does not exist"),
        ("--cube 4 -o sky.gdshader", "cannot write into"),
    ],
)
def test_a_wrong_request_is_named_and_writes_nothing(bake, tmp_path, capsys, words, message):
    assert bake(words) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["sky.gdshader"]
