"""HDRIs of whole scenes, and the files that they go to."""

import json
import math
import struct
from pathlib import Path

import numpy as np
import pytest

import skyvale as sv
from skyvale.formats.images.halves import spread_highlights
from skyvale.formats.images.reading import read_pixels
from skyvale.render import scene_bake
from skyvale.sky.panorama import SunDisc
from skyvale.tools.cli import main

SUN = sv.DirectionalLight(
    (0.3, 0.6, -0.74), energy=2.0, color=(1.0, 0.8, 0.6), angular_diameter=0.5
)
WHITE = sv.Material(albedo=(1, 1, 1), specular=0.0, roughness=1.0)
RAMP = "shader_type sky; void sky() { COLOR = 0.5 + 0.5 * EYEDIR; }"


def directions(panorama):
    height, width, _ = panorama.shape
    turn, tilt = np.meshgrid(np.arange(0.5, width) / width, np.arange(0.5, height) / height)
    turn, tilt = math.tau * turn, math.pi * tilt
    ways = np.dstack([np.sin(turn) * np.sin(tilt), np.cos(tilt), -np.cos(turn) * np.sin(tilt)])
    return ways, np.sin(tilt) * 2 * math.pi**2 / tilt.size


def lit_by(panorama, normal=(0, 1, 0)):
    """What a white matte surface returns."""
    ways, areas = directions(panorama)
    return np.einsum("yx,yxc->c", areas * np.maximum(ways @ normal, 0), panorama) / math.pi


def square(x, y, z, half):
    corners = [(x + a * half, y, z + b * half) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return sv.Mesh(corners, [(0, 2, 1), (0, 3, 2)], WHITE)


def floor_in(scene):
    x, y, z = scene.camera.position
    camera = sv.Camera((x, y + 0.2, z), (x, y, z), up=(0, 0, 1))
    staged = scene.replace(meshes=[*scene.meshes, square(x, y, z, 0.05)], camera=camera)
    with sv.Renderer((32, 32), quality="low") as renderer:
        return renderer.render(staged).linear[16, 16, :3]


def under(material, *lights):
    return sv.Scene(environment=sv.Environment(sky=sv.Sky(material)), lights=list(lights))


def procedural():
    return under(sv.stock_material("procedural"), SUN.replace())


@pytest.fixture(scope="module")
def baker():
    return sv.Baker(sky_pass="scene", quality="low")


def test_a_floor_is_lit_as_in_the_scene(backend):
    scene = procedural()
    hdri = sv.Baker(backend, sky_pass="scene").panorama(scene, (128, 64))
    assert lit_by(hdri) == pytest.approx(floor_in(scene), rel=0.01)
    assert lit_by(sv.Baker(backend).panorama(scene, (128, 64)))[0] < 0.3 * lit_by(hdri)[0]


def test_so_it_is_on_a_land(baker, small_valley):
    scene = sv.valley().replace(trees=None, grass=None, lake=None)
    hdri = baker.panorama(scene, (128, 64))
    assert lit_by(hdri).mean() == pytest.approx(floor_in(scene).mean(), rel=0.03)
    red, green, blue = lit_by(hdri, (0, -1, 0))
    assert green > 1.5 * blue and red > blue  # The land, where a sky would be blue.


def test_so_it_is_under_lamps(baker):
    scene = procedural()
    scene.lights = [sv.PointLight((1, 2, 0), 5.0, (1, 0.5, 0)), sv.SpotLight((0, 3, 1), 9.0)]
    hdri, floor = baker.panorama(scene, (128, 64)), floor_in(scene)
    assert floor[0] > 1.5
    assert lit_by(hdri) == pytest.approx(floor, rel=0.02)


@pytest.mark.parametrize("visibility", [800.0, 200.0, 50.0])
def test_so_it_is_in_fog(baker, visibility):
    scene = procedural().replace(weather=sv.Weather(visibility=visibility, fog_depth=100.0))
    hdri = baker.panorama(scene, (128, 64))
    assert lit_by(hdri).mean() == pytest.approx(floor_in(scene).mean(), rel=0.025)


def test_a_roof_keeps_the_sun_out(baker):
    scene = procedural()
    assert baker.suns(scene)[0].energy == pytest.approx(2.0)
    scene.meshes = [square(*(3 * np.array(SUN.unit_direction)), 1.0)]
    assert baker.suns(scene) == []
    assert baker.panorama(scene, (64, 32)).max() < 3


@pytest.mark.parametrize("size", [(16, 8), (250, 100), (1500, 750)])
@pytest.mark.parametrize("direction", [(0.3, 0.6, -0.74), (0, 1, 0), (0, 0.1, -1)])
def test_a_disc_has_its_lights_energy_at_any_size_and_place(size, direction):
    sun, picture = SUN.replace(direction=direction), np.zeros((*size[::-1], 3), np.float32)
    disc, cut = SunDisc(sun, size), size[1] // 3
    disc.add_to(picture[:cut], 0)
    disc.add_to(picture[cut:], cut)
    assert lit_by(picture, sun.unit_direction) == pytest.approx([2.0, 1.6, 1.2], rel=0.01)


def test_the_built_in_sun_keeps_its_energy_in_a_small_bake():
    scene = sv.Scene(environment=sv.Environment(sky=sv.physical_sky(cloud_cover=0.0)))
    scene.lights = [SUN.replace(color=(1, 1, 1))]
    whole, rest = sv.Baker(), sv.Baker(with_suns=False)
    energies = [
        lit_by(whole.panorama(scene, size) - rest.panorama(scene, size), SUN.unit_direction)[1]
        for size in ((64, 32), (150, 75), (256, 128))
    ]
    (lamp,) = rest.suns(scene)
    assert energies == pytest.approx([lamp.energy * lamp.color[1]] * 3, rel=0.03)


@pytest.mark.parametrize("sky_pass", ["cubemap", "scene"])
def test_a_turn_is_anticlockwise_from_above(sky_pass):
    scene = under(sv.ShaderMaterial(sv.Shader(RAMP)), SUN.replace(direction=(1, 1, 0)))
    baker = sv.Baker(sky_pass=sky_pass, turn=90, with_suns=False)
    hdri = baker.panorama(scene, (64, 32))
    x, y, z = directions(hdri)[0].transpose(2, 0, 1)
    assert hdri == pytest.approx(0.5 + 0.5 * np.dstack([-z, y, x]), abs=0.01)
    assert baker.suns(scene)[0].unit_direction == pytest.approx((0, 0.5**0.5, -(0.5**0.5)))


def test_tiles_join_without_a_seam(baker, monkeypatch):
    scene = procedural()
    scene.meshes = [square(0, -1, -1, 2)]
    whole = baker.panorama(scene, (192, 96))
    for name, value in {"_WHOLE": (64, 32), "_TILE": (70, 40), "_FADE": 4}.items():
        monkeypatch.setattr(scene_bake, name, value)
    tiled = baker.panorama(scene, (192, 96))
    is_other = ~np.isclose(tiled, whole, rtol=0.01).all(axis=2)
    is_edge = np.abs(np.gradient(whole[..., 0])).max(axis=0) > 0.02
    assert (is_other & ~is_edge).mean() < 0.002


def test_cubes_and_harmonics_hold_the_sun(baker):
    scene = procedural()
    chain, floor = baker.prefiltered(scene, 32), floor_in(scene)
    u, v = np.meshgrid(*[np.arange(-31, 32, 2) / 32] * 2)
    rises = np.array([-v, -v, 1 + 0 * u, 0 * u, -v, -v]).clip(0)
    weights = rises / (1 + u * u + v * v) ** 2 / 16**2 / math.pi
    for faces in (baker.cube(scene, 32), chain.levels[0]):
        assert np.einsum("fyx,fyxc->c", weights, faces) == pytest.approx(floor, rel=0.02)
    assert chain.levels[-1][2, 1:3, 1:3].mean(axis=(0, 1)) == pytest.approx(floor, rel=0.08)


@pytest.mark.parametrize("direction", [(0.3, 0.6, -0.74), (0, 0.1, -1), (0, 1, 0)])
def test_half_floats_keep_a_suns_energy_and_place(direction):
    picture = np.full((512, 1024, 3), 0.2, np.float32)
    SunDisc(SUN.replace(direction=direction, energy=30.0), (1024, 512)).add_to(picture, 0)
    before = [lit_by(picture, axis) for axis in (direction, (1, 0, 0))]
    assert picture.max() > 500_000
    spread_highlights(picture, is_panorama=True)
    assert picture.max() <= 65504
    assert lit_by(picture, direction) == pytest.approx(before[0], rel=0.001)
    assert lit_by(picture, (1, 0, 0)) == pytest.approx(before[1], abs=0.15)


def test_a_picture_that_is_too_bright_for_halves_is_refused():
    with pytest.raises(sv.SkyvaleError, match="half floats end at 65,504"):
        spread_highlights(np.full((64, 128, 3), 1e5, np.float32), is_panorama=True)


@pytest.fixture
def bake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sv.save_scene(procedural(), "sky.toml")
    return lambda words: main(["bake", "--size", "128x64", "--quality", "low", *words.split()])


def test_the_command_bakes_a_scene_with_land_whole_and_a_sky_alone_as_it_is(bake):
    scene = procedural()
    scene.terrain, scene.camera.position = sv.Terrain(np.zeros((8, 8)), 100.0), (0, 2, 0)
    sv.save_scene(scene, "land.toml")
    for words in ("sky.toml -o a", "land.toml -o b", "land.toml --pass cubemap -o c"):
        assert not bake(f"{words}.exr")
    sky, land, without = (read_pixels(Path(f"{name}.exr")) for name in "abc")
    assert np.array_equal(sky, sv.Baker().panorama(scene, (128, 64)))
    assert np.array_equal(sky, without)
    assert lit_by(land) == pytest.approx(floor_in(scene), rel=0.03)


def test_the_sun_apart_and_the_rest_add_up(bake):
    assert not bake("sky.toml --pass scene --sun sun.json --half --turn -90 -o rest.exr")
    (sun,), rest = json.loads(Path("sun.json").read_text())["suns"], read_pixels(Path("rest.exr"))
    assert rest.dtype == np.float16 and rest.max() < 3
    assert (sun["bearing"], sun["irradiance"]) == pytest.approx((112.07, 2 * math.pi), abs=0.01)
    direct = np.multiply(sun["color"], sun["energy"] * sun["direction"][1])
    assert lit_by(rest) + direct == pytest.approx(floor_in(procedural()), rel=0.01)


def test_a_cube_goes_into_one_file(bake):
    for words in ("--cube 32 -o a.ktx2", "--cube 32 -o a.exr", "--prefilter 32 --half -o b.ktx2"):
        assert not bake(f"sky.toml {words}")
    faces, chain = sv.Baker().cube(procedural(), 32), sv.Baker().prefiltered(procedural(), 32)
    assert np.array_equal(read_pixels(Path("a.exr")), faces.reshape(-1, 32, 3))
    for name, format, dtype, levels in (("a", 109, "f4", [faces]), ("b", 97, "f2", chain.levels)):
        data = Path(f"{name}.ktx2").read_bytes()
        header = struct.unpack_from("<9I", data, 12)
        assert header == (format, int(dtype[1]), 32, 32, 0, 0, 6, len(levels), 0)
        for index, level in enumerate(levels):
            start, length, _ = struct.unpack_from("<3Q", data, 80 + 24 * index)
            stored = np.frombuffer(data[start : start + length], dtype).reshape(6, -1, 4)
            assert np.array_equal(stored[..., :3], level.astype(dtype).reshape(6, -1, 3))


@pytest.mark.parametrize(
    "words",
    ["--half -o a.hdr", "--sun a.txt -o a.exr", "--sun a.json -o a.json", "--cube 8 -o a.dds"],
)
def test_what_cannot_be_written_is_refused_first(bake, words):
    assert bake(f"sky.toml {words}") == 1
    assert not list(Path().glob("a*"))
