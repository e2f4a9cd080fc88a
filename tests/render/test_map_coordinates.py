"""A scene far from the origin looks and measures as it does at the origin."""

import numpy as np
import pytest
from shapes import floor, matte, moved, quad

import skyvale as sv

OUTPUTS = "depth", "normal", "labels", "instances", "flow"
PLACES = [(500_000, 4_000_000), (-2_612_345.67, 9_123_456.78)]


def landscape(x, z):
    u, v = np.meshgrid(*[np.linspace(-1, 1, 65)] * 2)
    heights = 2 - 6 * np.exp(-60 * (u * u + (v + 0.3) ** 2)) + 20 * u * u
    scene = sv.Scene(terrain=sv.Terrain(heights, 300, (x, z)), grass=sv.Grass())
    scene.camera = sv.Camera((x, 3.7, z + 0.1), (x, 2, z - 9), fov=55)
    scene.lake = sv.Lake(0.0, (x, z - 45), 60)
    feet = np.add([(-6.1, -14.3), (7.2, -22.1), (-1.6, -5.3)], (x, z))
    places = np.insert(feet, 1, scene.ground_at(*feet.T), axis=1)
    scene.trees = sv.Trees(places, ["spruce", "beech", "boulder"], [9, 8, 0.8], undergrowth=1.0)
    board = quad((0, 0, 0), (2, 0, 0), (0, 2, 0), matte(), transform=moved(x + 1.1, 2, z - 7.3))
    scene.meshes = [board]
    scene.environment.sky, scene.environment.haze = sv.physical_sky(0.4), sv.Haze()
    sv.set_time_of_day(scene, 14)
    return scene


def still_life(x, z):
    plate = floor(0.3, matte(), transform=moved(x + 1.1, 1, z + 0.1))
    ground = floor(10, matte(), transform=moved(x, 0, z))
    camera = sv.Camera((x, 2, z + 2), (x, 0, z), fov=40)
    return sv.Scene(camera=camera, meshes=[plate, ground], lights=[sv.DirectionalLight((1, 1, 0))])


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("build", [landscape, still_life])
def test_a_scene_in_map_coordinates_is_drawn_as_at_the_origin(backend, build, place):
    renderer = sv.Renderer((128, 72), backend, quality="low", outputs=OUTPUTS)
    near, far = (renderer.render(build(*at), 2.0) for at in ((0, 0), place))
    assert abs(near.rgb.astype(int) - far.rgb).mean() < 1  # Shadows' texels may lie otherwise.
    assert np.isclose(near.depth, far.depth, rtol=1e-3).mean() > 0.995
    assert (near.instances == far.instances).mean() > 0.995
    assert np.isclose(near.flow, far.flow, atol=0.01).mean() > 0.995


def test_the_wind_is_sampled_where_it_is_drawn(backend):
    renderer, points = sv.Renderer((8, 8), backend), np.random.default_rng(0).normal(0, 30, (50, 2))
    near, far = (renderer.sample_wind(landscape(*at), points + at) for at in ((0, 0), PLACES[1]))
    assert far == pytest.approx(near, abs=1e-4)


def test_map_coordinates_survive_a_scene_file(tmp_path):
    scene = landscape(*PLACES[1])
    sv.save_scene(scene, tmp_path / "map.toml")
    loaded = sv.load_scene(tmp_path / "map.toml")
    assert loaded.trees.positions[2, 2] == PLACES[1][1] - 5.3
    assert (loaded.terrain, loaded.camera) == (scene.terrain, scene.camera)


def test_heights_are_right_for_places_in_32_bits():
    terrain = sv.Terrain([[0, 0], [100, 100]], 100, (0, 4_000_000.1))
    assert terrain.height_at(np.float32([0]), np.float32([4e6])) == pytest.approx(49.9, abs=1e-3)


@pytest.mark.parametrize("quality", ["low", "medium"])
@pytest.mark.parametrize("half", [300, 5000, 50_000])
def test_a_near_shadow_does_not_depend_on_how_far_the_floor_reaches(backend, half, quality):
    renderer, scene = sv.Renderer((320, 180), backend, quality=quality), still_life(0, 0)

    def shadow():
        light = renderer.render(scene).linear[..., 1]
        return light < 0.5 * np.median(light)

    small = shadow()
    scene.meshes[1] = floor(half, matte())
    assert (shadow() & small).sum() > 0.8 * (shadow() | small).sum() > 1000
