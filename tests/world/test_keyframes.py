import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shapes import floor, matte

import skyvale as sv
from skyvale.tools.cli import main

SKY = """shader_type sky;
uniform float red = 0.0;
uniform int steps = 1;
uniform vec3 tint : source_color = vec3(0.0);
uniform bool stars;
void sky() { COLOR = tint + vec3(red, 0.01 * float(steps), 0.0); }
"""
FILE = f'''format = 1
[sky]
code = """
{SKY}"""
[[lights]]
energy = 2.0

[keyframes]
weather.rain = [[2, 0], [6, 8]]
"sky.tint" = [[0, "#000000"], [4, "#ffffff"]]
lights.0.energy = [[0, 1], [1, 3], [5, 0]]
camera.position = [[0, [0, 1, 0]], [4, [8, 1, 4]]]
'''


def scene_with(keyframes):
    sky = sv.Sky(sv.ShaderMaterial(sv.Shader(SKY)))
    return sv.Scene(environment=sv.Environment(sky=sky), keyframes=keyframes)


@pytest.fixture
def loaded(tmp_path):
    (tmp_path / "film.toml").write_text(FILE)
    return sv.load_scene(tmp_path / "film.toml")


def test_values_run_straight_from_key_to_key_and_hold_outside_them(loaded):
    rain = [sv.scene_at(loaded, time).weather.rain for time in (-1, 2, 3, 6, 99)]
    assert rain == [0, 0, 2, 8, 8]
    still = sv.scene_at(loaded, 2.0)
    assert still.lights[0].energy == 2.25
    assert still.camera.position == (4, 1, 2)
    assert still.environment.sky.material.uniform_values()["tint"] == pytest.approx([0.5] * 3)
    assert not still.keyframes
    assert loaded.weather is None and loaded.lights[0].energy == 2.0


def test_keys_are_saved_and_pickled(loaded, tmp_path):
    sv.save_scene(loaded, tmp_path / "again.toml")
    assert sv.load_scene(tmp_path / "again.toml") == loaded == pickle.loads(pickle.dumps(loaded))


def test_visibility_changes_by_even_factors_and_the_wind_turns():
    keys = {
        "weather.visibility": [(0, 10_000), (2, 100)],
        "wind.direction": [(0, (1, 0.001)), (2, (-1, 0.001))],
    }
    still = sv.scene_at(sv.Scene(keyframes=keys), 1.0)
    assert still.weather.visibility == pytest.approx(1000)
    assert still.wind.direction == pytest.approx((0, 1), abs=1e-6)


def test_a_keyed_date_moves_the_season_and_the_sun_smoothly(tmp_path):
    dates = "date = [[0, 2025-01-01], [364, '2025-12-31']]\nseason.ice = [[0, 0.25]]"
    (tmp_path / "year.toml").write_text(f"format = 1\n[hours]\nstart = 12\n[keyframes]\n{dates}")
    scene = sv.load_scene(tmp_path / "year.toml")
    sv.save_scene(scene, tmp_path / "again.toml")
    assert sv.load_scene(tmp_path / "again.toml") == scene
    still = sv.Scene()
    sv.set_date(still, "2025-10-15", hour=12)
    first, between, second = (sv.scene_at(scene, time) for time in (287, 287.5, 288))
    assert first.season == still.season.replace(ice=0.25) and first.lights == still.lights
    assert first.season.autumn < between.season.autumn < second.season.autumn
    assert first.lights[0].direction[1] > between.lights[0].direction[1]
    assert between.lights[0].direction[1] > second.lights[0].direction[1]


def test_the_example_brings_a_storm(small_valley):
    scene = sv.load_scene(Path(__file__).parents[2] / "examples/storm.toml")
    fair, storm = (sv.scene_at(scene, time).weather for time in (0, 16))
    assert (fair.rain, fair.cloud_deck, fair.lightning) == (0, 0, 0)
    assert storm.rain > 10 and storm.cloud_deck == 1 and storm.lightning


def test_the_air_travels_by_the_integral_of_a_keyed_wind():
    keys = {"wind.speed": [(10, 0), (20, 10)], "wind.front_speed": [(0, 0), (10, 20)]}
    scene = sv.Scene(wind=sv.Wind(direction=(0, -2), wavelength=50), keyframes=keys)
    for time, metres, fronts in (5, 0, 25), (15, 12.5, 200), (30, 150, 500):
        wind = sv.scene_at(scene, time).wind
        assert wind.blown(time) == pytest.approx((0, -metres), abs=1e-9)
        assert wind.phase * 50 + time * wind.front_speed == pytest.approx(fronts)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("weather.rian = [[0, 1]]", "no setting 'rian'.*rain"),
        ("weather.snow = [[0, 1], [1, -2]]", "Weather.snow must be a finite number from 0"),
        ("weather.snow = [[1, 1], [0, 2]]", "in order of time"),
        ("weather.snow = [0, 1]", "pairs of seconds and a value"),
        ('"wind.speed" = [[0, "gale"]]', "must be a number"),
        ("wind = [[0, 1]]", "key the numbers in it"),
        ("sky.blue = [[0, 1]]", "no uniform 'blue'"),
        ("sky.stars = [[0, 1]]", "a bool is not a number"),
        ("sea.level = [[0, 1]]", "the scene has no sea"),
        ('"lights.3.energy" = [[0, 1]]', "one of the 1 in the list"),
        ("environment.tonemap = [[0, 1]]", "not a number"),
        ("date = [[0, 12]]", "must be a date"),
        ('"weather.rain" = [[0, 1]]', "has keyframes already"),
    ],
)
def test_a_bad_track_is_refused_at_its_line(tmp_path, line, message):
    (tmp_path / "film.toml").write_text(FILE + line)
    with pytest.raises(sv.FileError, match=message) as caught:
        sv.load_scene(tmp_path / "film.toml")
    assert (caught.value.path.name, caught.value.line) == ("film.toml", FILE.count("\n") + 1)


def test_keyed_uniforms_show_and_are_not_compiled_again(monkeypatch):
    scene = scene_with({"sky.red": [(0, 0), (10, 1)], "sky.steps": [(0, 0), (10, 50)]})
    with sv.Renderer((8, 8)) as renderer:
        renderer.render(scene, 0.0)
        monkeypatch.setattr("skyvale.gpu.device.assemble", None)
        for time in (2.0, 5.0, 7.0):
            light = renderer.render(scene, time).linear[4, 4, :2]
            assert light == pytest.approx([time / 10, time / 20], abs=0.002)


def test_flow_follows_a_keyed_camera():
    scene = sv.Scene(sv.Camera((0, 5, 0), (0, 0, 0), up=(0, 0, -1)), meshes=[floor(99, matte())])
    ends = (0, 0), (1, 6)
    places = [[(t, (x, y, 0)) for t, x in ends] for y in (5, 0)]
    keyed = scene.replace(keyframes={"camera.position": places[0], "camera.target": places[1]})
    keys = [sv.CameraKey(t, (x, 5, 0), (x, 0, 0)) for t, x in ends]
    scene.camera_path = sv.CameraPath(keys, ease=False)
    with sv.Renderer((16, 16), outputs=["flow"]) as renderer:
        flow, wanted = (renderer.render(each, 0.5).flow for each in (keyed, scene))
    assert np.abs(wanted).max() > 0.1
    assert flow == pytest.approx(wanted, abs=1e-3)


def test_a_keyed_film_ends_with_its_keys_and_is_the_same_from_workers(tmp_path):
    scene = scene_with({"sky.red": [(0, 0), (3, 1)], "wind.speed": [(0, 0), (2, 9)]})
    for name, workers in ("here", None), ("apart", 2):
        sv.save_film(scene, tmp_path / f"{name}.png", fps=4, size=(8, 8), workers=workers)
    here, apart = ([p.read_bytes() for p in sorted(tmp_path.glob(f"{n}*"))] for n in "ha")
    assert len(set(here)) == 12 and here == apart


def test_an_option_takes_the_place_of_the_keys_that_it_names(tmp_path):
    scene = scene_with({"sky.red": [(0, 1)], "sky.tint": [(0, (0, 0, 1))]})
    sv.save_scene(scene, tmp_path / "film.toml")
    words = "--size", "8x8", "--set", "red=0", "-o", tmp_path / "still.png"
    assert not main(["render", *map(str, (tmp_path / "film.toml", *words))])
    red, _, blue = np.asarray(Image.open(tmp_path / "still.png"))[4, 4, :3]
    assert red < 2 and blue > 253
