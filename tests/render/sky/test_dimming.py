"""A sky that brings no light of its own gets the sun that it makes plausible."""

import numpy as np
import pytest
from PIL import Image
from render.sky.helpers import material, renderer
from shapes import floor, matte, quad

import skyvale as sv
from skyvale.tools.cli import main
from skyvale.tools.viewer.controls import Controls
from skyvale.tools.viewer.stages import Stages

DAY, NIGHT, GREY = "vec3(0.2, 0.35, 0.7)", "vec3(0.002, 0.003, 0.008)", "vec3(0.55, 0.57, 0.6)"
SUN = "(EYEDIR.y > 0.999 ? 20.0 : 0.0)"
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def write_sky(folder, color, head=""):
    path = folder / "sky.gdshader"
    path.write_text(f"shader_type sky; {head} void sky() {{ COLOR = {color}; }}")
    return path


def yard():
    """A white floor from above, whose left half a roof shades."""
    roof = quad((-3, 20, -3), (3, 0, 0), (0, 0, 6), matte())
    camera = sv.Camera((0, 10, 0), (0, 0, 0), fov=20)
    sun = sv.DirectionalLight((0, 1, 0))
    return sv.Scene(camera, lights=[sun], meshes=[floor(3, matte()), roof])


def sunlight(drawer, scene, time=0.0):
    row = drawer.render(scene, time).linear[12, :, 1]
    return row[26] - row[5]


@pytest.fixture
def drawer(backend):
    return renderer(backend, quality="low")


@pytest.mark.parametrize(
    ("color", "energy"),
    [
        (DAY, 1),
        ("vec3(0.9, 0.4, 0.2)", 1),  # Dusk.
        (f"EYEDIR.x > 0.3 ? {DAY} : {GREY}", 1),  # Broken cloud.
        (f"{GREY} + {SUN}", 1),
        ("vec3(0.03, 0.07, 0.2)", 10 * LUMINANCE @ (0.03, 0.07, 0.2)),
        (NIGHT, 4 * LUMINANCE @ (0.002, 0.003, 0.008)),
        (f"{NIGHT} + (EYEDIR.y > 0.999 ? 1.0 : 0.0)", 0.013),  # With a moon.
        (GREY, 0),
        ("vec3(3.0) * (1.0 + 2.0 * EYEDIR.y) / 3.0", 0),  # The CIE's overcast sky.
        (f"EYEDIR.y > 0.0 ? {GREY} : vec3(0.1, 0.3, 0.0)", 0),
        ("vec3(0.0)", 0),
        ("vec3(-1.0)", 0),
    ],
)
def test_the_sun_is_as_strong_as_the_sky_allows(drawer, tmp_path, color, energy):
    scene = yard()
    sv.load_sky(write_sky(tmp_path, color)).apply_to(scene)
    assert sunlight(drawer, scene) == pytest.approx(energy, rel=0.1, abs=0.001)


def test_the_sun_follows_a_sky_that_changes(drawer, tmp_path):
    scene = yard()
    path = write_sky(tmp_path, f"mix({DAY}, {NIGHT}, TIME + dark)", "uniform float dark;")
    sv.load_sky(path).apply_to(scene)
    seen = [sunlight(drawer, scene, time) for time in (0.0, 1.0, 0.0)]
    assert seen == pytest.approx([1, 0, 1], abs=0.02)
    scene.environment.background_energy = 0.01
    assert sunlight(drawer, scene) < 0.02
    scene.environment.background_energy = 1.0
    scene.environment.sky.material.set_shader_parameter("dark", 1.0)
    assert sunlight(drawer, scene) < 0.02


def test_only_borrowed_lights_dim_and_the_sky_sees_them_whole(drawer, tmp_path):
    scene = yard()
    (sun,) = scene.lights
    sv.load_sky(write_sky(tmp_path, f"{NIGHT} * LIGHT0_ENERGY")).apply_to(scene)
    assert scene.lights[0] is sun  # A program may go on moving it.
    scene.lights.append(sv.DirectionalLight((0, 1, 0), 0.5, shadows=False))
    assert drawer.render(scene).linear[12, 26, 1] == pytest.approx(0.5 + 0.003 + 0.013, abs=0.002)


def test_the_viewer_dims_the_sun_that_a_shader_is_opened_with(drawer, tmp_path):
    opened = sv.load_scene(write_sky(tmp_path, NIGHT))
    staged = Stages().compose(opened, Controls(stage="spheres"), 0.0, (32, 24))
    assert drawer.render(staged).linear[..., 1].mean() < 0.005
    chosen = Stages().compose(opened, Controls(stage="spheres", sun_energy=1.0), 0.0, (32, 24))
    assert not chosen.lights[0].dims_with_sky and staged.lights[0].dims_with_sky


def test_a_sky_that_tints_the_sun_decides_for_itself(drawer):
    scene = yard()
    scene.lights[0].dims_with_sky = True
    head = "vec3 sun_transmittance(vec3 direction) { return vec3(0.5); }"
    tinting, plain = (sv.Sky(material(f"COLOR = {GREY};", each)) for each in (head, ""))
    for sky, energy in [(tinting, 0.5), (plain, 0), (tinting, 0.5), (None, 1)]:
        scene.environment.sky = sky
        assert sunlight(drawer, scene) == pytest.approx(energy, abs=0.002)


def test_an_8_bit_photograph_of_the_night_dims_the_sun(drawer, tmp_path):
    Image.new("RGB", (16, 8), (5, 10, 25)).save(tmp_path / "night.png")
    scene = yard()
    sv.load_sky(tmp_path / "night.png").apply_to(scene)
    assert 0 < sunlight(drawer, scene) < 0.02


@pytest.mark.parametrize("color", [NIGHT, "vec3(0.015, 0.025, 0.06)"])
@pytest.mark.parametrize("words", [[], ["--hour", "12"]])
def test_a_night_stays_dark_under_auto_exposure(backend, tmp_path, color, words):
    scene = sv.Scene(sv.Camera((0, 2, 0), (0, 2, -1)), meshes=[floor(500, matte(0.15))])
    scene.environment.auto_exposure = True
    scene.lights = [] if words else [sv.DirectionalLight((0, 1, 1))]
    sv.save_scene(scene, tmp_path / "a.toml")
    words = [*words, "--sky", write_sky(tmp_path, color), "-o", tmp_path / "a.png"]
    words += ["--size", "32x24", "--quality", "low", "--backend", backend]
    assert main(["render", *map(str, [tmp_path / "a.toml", *words])]) == 0
    grey = np.asarray(Image.open(tmp_path / "a.png").convert("L"))
    assert 20 < grey[18:].mean() < grey[:6].mean() < 75


def test_scene_files_dim_the_sun_and_keep_the_setting(drawer, tmp_path):
    write_sky(tmp_path, NIGHT)
    (tmp_path / "a.toml").write_text(
        'format = 1\n[sky]\nfile = "sky.gdshader"\n[hours]\nstart = 12\n'
    )
    timed = sv.load_scene(tmp_path / "a.toml").replace(camera=yard().camera, meshes=yard().meshes)
    assert 0.005 < drawer.render(timed).linear[..., 1].max() < 0.02
    scene = yard()
    sv.load_sky(tmp_path / "sky.gdshader").apply_to(scene)
    sv.save_scene(scene, tmp_path / "b.toml")
    assert 0 < sunlight(drawer, sv.load_scene(tmp_path / "b.toml")) < 0.02
