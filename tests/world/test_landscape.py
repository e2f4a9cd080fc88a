"""`landscape` by a land's name: its recipe in scene files, and the command line."""

import tomllib
from datetime import datetime

import numpy as np
import pvlib
import pytest
import rasterio
from PIL import Image

import skyvale as sv
from skyvale.tools.cli import main

EVENING = "2025-07-01T19:30-06:00"
SMALL = ["--size", "64x36", "--quality", "low"]


@pytest.fixture(scope="module")
def coast():
    return sv.landscape("Coast", 4, biome="tropical")


@pytest.fixture
def butte(tmp_path, monkeypatch):
    """A cone on a plain in Idaho, 600 m across, in the current folder."""
    monkeypatch.chdir(tmp_path)
    x, z = np.mgrid[-300:300:21j, -300:300:21j]
    heights = 1500 + np.maximum(80 - 0.6 * np.hypot(x, z + 150), 0).astype("f4") + 0.01 * x
    where = {"crs": "EPSG:32612", "transform": rasterio.Affine(30, 0, 288_600, 0, -30, 4_867_800)}
    with rasterio.open("butte.tif", "w", None, 21, 21, 1, dtype="float32", **where) as file:
        file.write(heights, 1)
    return sv.Terrain.from_file("butte.tif")


def test_a_named_land_has_its_sea_its_plants_and_a_camera_above_them(coast):
    x, y, z = coast.camera.position
    lagoon = sv.water("tropical")
    assert coast.sea == sv.Sea(0, lagoon.color, lagoon.absorption)
    assert coast.biome == sv.biome("tropical").replace(seed=4)
    assert len(coast.trees.positions) > 10_000 and y > coast.ground_at(x, z) + 1.5


def test_a_scene_file_holds_the_recipe_its_version_and_the_view(coast, tmp_path):
    scene = coast.replace(wind=sv.Wind(speed=9), sea=coast.sea.replace(level=0.5))
    sv.save_scene(scene, tmp_path / "a.toml")
    written = tomllib.loads((tmp_path / "a.toml").read_text())
    assert written["landscape"] == {"land": "Coast", "seed": 4, "biome": "tropical", "version": 1}
    assert written["camera"]["position"] == list(coast.camera.position)
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]
    assert sv.load_scene(tmp_path / "a.toml") == scene


def test_the_valley_is_a_land_that_keeps_its_ground_under_another_biome():
    valley, desert = sv.valley(), sv.landscape("valley", biome="desert")
    assert sv.landscape("valley") == valley
    assert (desert.camera, desert.lake) == (valley.camera, valley.lake)
    assert np.array_equal(desert.terrain.heights, valley.terrain.heights)
    assert desert.terrain.canopy.mean() < 0.2 * valley.terrain.canopy.mean()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('land = "hils"', "'mountains', 'hills', 'plains', 'coast', 'dunes', 'canyon', 'valley'"),
        ('biome = "arctic"', "'alpine', 'temperate'"),
        ("version = 2", "version must be"),
        ('land = "missing.tif"', "missing.tif"),
        ('land_cover = "../outside.tif"', "outside.tif"),
    ],
)
def test_a_mistake_in_a_recipe_is_shown_at_its_line(tmp_path, line, words):
    (tmp_path / "a.toml").write_text(f"format = 1\n[landscape]\nseed = 1\n{line}\n")
    with pytest.raises(sv.FileError, match=words) as error:
        sv.load_scene(tmp_path / "a.toml")
    assert error.value.line == 4


def test_a_real_place_is_the_same_from_python_a_file_and_the_command_line(butte, tmp_path):
    at, when = (43.93, -113.63), datetime.fromisoformat(EVENING)
    scene = sv.landscape(butte, biome="steppe", at=at, when=when)
    assert scene.camera.position[::2] == pytest.approx(butte.locate(*at), abs=0.01)
    elevation = pvlib.solarposition.get_solarposition(when, *at).elevation.iloc[0]
    assert np.degrees(np.arcsin(scene.lights[0].direction[1])) == pytest.approx(elevation, abs=0.3)

    recipe = f'land = "butte.tif"\nbiome = "steppe"\nat = {list(at)}\nwhen = {when.isoformat()}'
    (tmp_path / "a.toml").write_text(f"format = 1\n[landscape]\n{recipe}")
    assert sv.load_scene("a.toml") == scene
    sv.save_scene(scene, "b.toml")
    assert sv.load_scene("b.toml") == scene

    words = ["--land", "butte.tif", "--biome", "steppe", "--at", "43.93,-113.63", "--when", EVENING]
    assert main(["render", *words, *SMALL, "-o", "a.png"]) == 0
    drawn = sv.Renderer((64, 36), quality="low").render(scene).rgb
    assert np.array_equal(np.asarray(Image.open("a.png"))[..., :3], drawn)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--land", "moon"], 1, "'dunes', 'canyon'"),
        (["--biome", "moon"], 1, "'desert', 'tropical'"),
        (["--at", "43.93"], 2, "LATITUDE,LONGITUDE"),
        (["--when", "2025-07-01T19:30"], 2, "offset from UTC"),
        (["--when", EVENING, "--hour", "9"], 1, "not both"),
        (["--land", "butte.tif", "--at", "-43.93,113.63"], 1, "edge; its middle is at 43.930,-113"),
        (["butte.tif"], 1, "give it to --land"),
        (["a.toml", "--land", "hills"], 1, "[landscape]"),
    ],
)
def test_the_command_line_explains_a_mistake(butte, words, status, message, capsys):
    assert main(["render", *words, *SMALL, "-o", "a.png"]) == status
    assert message in " ".join(capsys.readouterr().err.replace("│", "").split())
