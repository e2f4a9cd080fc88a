"""No light shines through the ground."""

import numpy as np
import pytest
from shapes import RAW, floor, glow, matte, wall

import skyvale as sv


def light_at(elevation, bearing=180, **settings):
    """By default it is behind the camera, and so lights a wall fully."""
    return sv.DirectionalLight(sv.direction_from_angles(elevation, bearing), **settings)


def plain(**more):
    terrain = sv.Terrain(np.zeros((9, 9)), size=40)
    return sv.Scene(sv.Camera((0, 5, 0), (0, 5, -1)), terrain=terrain, **more)


def ridge(height, at_z):
    """A plain 16 km across, with a ridge from east to west."""
    z = np.linspace(-8000, 8000, 129)[:, None] + np.zeros(129)
    return sv.Terrain(height * np.maximum(1 - abs(z - at_z) / 1000, 0), size=16_000)


@pytest.fixture
def drawn(backend):
    renderer = sv.Renderer((17, 17), backend, quality="low", **RAW)
    return lambda scene: renderer.render(scene).linear[..., :3]


@pytest.mark.parametrize("shadows", [True, False])
@pytest.mark.parametrize("others", [0, 1, 5])
def test_a_light_fades_out_as_it_sets(drawn, shadows, others):
    scene, seen = plain(meshes=[wall(30, 10, matte())]), []
    for elevation in (3, 2, 1.5, 1, 0.5, 0, -1, -3, -15, -89):
        red = [light_at(60, energy=2, color=(1, 0, 0))] * others
        scene.lights = [*red, light_at(elevation, color=(0, 1, 0), shadows=shadows)]
        seen.append(drawn(scene)[2, 8, 1])
    assert seen[:2] == pytest.approx([1, 1], abs=0.01)
    assert np.diff(seen[1:6]) == pytest.approx(-0.25, abs=0.12)
    assert max(seen[5:]) < 1e-6


@pytest.mark.parametrize("shadows", [True, False])
@pytest.mark.parametrize("cover", ["plants", "lake", "mist", "fog"])
def test_lights_that_have_set_add_nothing_to_the_picture(drawn, shadows, cover):
    scene = plain()
    scene.environment.background_color = (0.02, 0.02, 0.02)
    if cover == "plants":
        scene.grass, scene.trees = sv.Grass(), sv.Trees([(0, 0, -12)], "spruce")
    elif cover == "lake":
        scene.terrain, scene.lake = None, sv.Lake(radius=1e4)
        scene.meshes = [wall(30, 20, matte())]
    elif cover == "mist":
        scene.environment.haze = sv.Haze(mist_distance=20)
        scene.meshes = [wall(30, 15, glow(0))]
    else:
        scene.environment.fog = sv.Fog(color=(0, 0, 0), density=0.05, sun_scatter=1.0)
    unlit = drawn(scene)
    for elevation in (-1, -15):
        scene.lights = [light_at(elevation, bearing, shadows=shadows) for bearing in (0, 180)]
        np.testing.assert_allclose(drawn(scene), unlit, atol=2e-4)
    scene.lights = [light_at(15, bearing, shadows=shadows) for bearing in (0, 180)]
    assert drawn(scene).mean() > 1.2 * unlit.mean()


def test_a_light_that_has_set_takes_nothing_from_one_that_is_up(drawn):
    scene = plain(grass=sv.Grass(), lights=[light_at(30, energy=0.1, shadows=False)])
    alone = drawn(scene)
    scene.lights.insert(0, sv.DirectionalLight((0, -0.02, 0.05)))  # 22° down, and short.
    np.testing.assert_allclose(drawn(scene), alone, rtol=0.002)


@pytest.mark.parametrize("shadows", [True, False])
def test_a_peak_keeps_a_light_that_the_plain_has_lost(drawn, shadows):
    scene = sv.Scene(terrain=ridge(2000, -3000))

    def slope(height, elevation):
        z = -2000 - height / 2
        scene.camera = sv.Camera((0, height, z + 200), (0, height, z), fov=5)
        scene.lights = [light_at(elevation, shadows=shadows)]
        return drawn(scene).mean()

    assert slope(1500, -1) == pytest.approx(slope(1500, 3), rel=0.15)
    assert slope(30, -1) < 1e-4 < 0.01 < slope(30, 3)
    assert slope(1500, -6) == 0


@pytest.mark.parametrize(
    ("elevation", "shadows", "share"), [(15, True, 0), (22, True, 1), (15, False, 1)]
)
def test_a_mountain_hides_a_second_light(drawn, elevation, shadows, share):
    """The ridge stands 18.4° high."""
    scene = plain(meshes=[wall(30, 10, matte())])
    scene.terrain = ridge(1000, 3000)
    second = light_at(elevation, color=(0, 1, 0), shadows=shadows)
    scene.lights = [light_at(60, energy=2, color=(1, 0, 0)), second]
    assert drawn(scene)[2, 8, 1] == pytest.approx(share * np.cos(np.radians(elevation)), abs=0.01)


def test_a_second_light_reaches_a_slope_that_faces_away_from_the_first(drawn):
    scene = sv.Scene(sv.Camera((0, 500, -2000), (0, 500, -2500), 5), terrain=ridge(1000, -3000))
    scene.lights = [light_at(30, color=(0, 1, 0))]
    alone = drawn(scene)[..., 1].mean()
    scene.lights.append(light_at(10, 0, energy=2, color=(1, 0, 0)))
    assert drawn(scene)[..., 1].mean() == pytest.approx(alone, rel=0.25)


@pytest.mark.parametrize("shadows", [True, False])
def test_meshes_without_ground_may_be_lit_from_below(drawn, shadows):
    scene = sv.Scene(sv.Camera((0, -3, 0), (0, 0, 0)), meshes=[floor(5, matte())])
    scene.lights = [sv.DirectionalLight((0, -1, 0), shadows=shadows)]
    assert drawn(scene)[8, 8] == pytest.approx(1, abs=0.002)
