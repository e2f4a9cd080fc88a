import numpy as np
import pytest
from shapes import rays

import skyvale as sv

SIZE = 96, 64
OUTPUTS = "depth", "normal", "labels"


@pytest.fixture(scope="module")
def renderer(backend):
    return sv.Renderer(SIZE, backend=backend, antialiasing="none", quality="low", outputs=OUTPUTS)


def rough(seed, shape, size, relief, **settings):
    return sv.Terrain(np.random.default_rng(seed).uniform(0, relief, shape), size, **settings)


def lit(terrain, camera, sun=(0, 1, 0)):
    return sv.Scene(camera=camera, terrain=terrain, lights=[sv.DirectionalLight(sun)])


def from_above(height):
    return sv.Camera((0, height, 0), (0, 0, 0), fov=20)


def seen(frame, camera):
    return camera.position + rays(camera, SIZE) * frame.depth[..., None]


@pytest.mark.parametrize(
    "camera",
    [
        sv.Camera((3, 45, 160), (0, 40, 0), fov=40),
        sv.Camera((-900, 60, 20), (0, 30, 0), fov=25),
        sv.Camera((10, 400, -20), (10, 0, -20), fov=90),
        sv.Camera((0, 70, 0), (50, 30, -90), fov=80, up=(1, 1, 0)),
    ],
    ids=["level", "from outside", "straight down", "rolled"],
)
def test_each_pixel_shows_the_first_point_of_height_at(renderer, camera):
    outer = rough(1, (33, 41), 6000, 80)
    middle = rough(2, (50, 37), (900, 1100), 30, surroundings=outer)
    terrain = rough(3, (70, 91), (420, 380), 20, centre=(10, -5), surroundings=middle)
    frame = renderer.render(lit(terrain, camera))
    hit = np.isfinite(frame.depth)
    assert hit.mean() > 0.3

    def clearance(depths):
        x, y, z = np.moveaxis(camera.position + rays(camera, SIZE) * depths[..., None], -1, 0)
        return np.where(np.maximum(abs(x), abs(z)) < 3000, y - terrain.height_at(x, z), np.inf)

    reached = np.where(hit, frame.depth, 6000.0)
    touching = np.minimum(clearance(reached), clearance(reached * 1.0001))
    assert touching[hit].max() < 0.02
    before = np.linspace(0, 0.9999, 300)[:, None, None] * reached
    assert clearance(before).min() > -0.05


def test_a_ridge_casts_a_shadow_as_long_as_the_sun_is_low(renderer):
    heights = np.zeros((201, 201))
    heights[:, 48:53] = 100  # Its top ends at x = -480.
    terrain, camera = sv.Terrain(heights, size=2000), from_above(3000)
    for slope, end in [(0.25, -80), (0.125, 320)]:
        frame = renderer.render(lit(terrain, camera, sun=(-1, slope, 0)))
        x, light = seen(frame, camera)[..., 0], frame.linear[..., 1]
        sunny = np.median(light[x > end + 30])
        assert light[(x > -440) & (x < end - 50)].max() < 0.1 * sunny
        assert light[x > end + 30].min() > 0.3 * sunny
    assert "terrain shadows" in frame.passes
    assert "terrain shadows" not in renderer.render(lit(terrain, camera, (-1, slope, 0))).passes


def test_a_slope_does_not_shade_itself(renderer):
    heights = np.tile(np.linspace(300, 0, 101), (101, 1))
    frame = renderer.render(lit(sv.Terrain(heights), from_above(1500), sun=(-1, 0.45, 0.2)))
    assert frame.linear[..., 1].min() > 0.3 * np.median(frame.linear[..., 1]) > 0


def test_cliffs_are_rock_and_heights_are_snow(renderer):
    profile = np.interp(np.linspace(-500, 500, 201), [-150, 150], [0, 900])
    camera = from_above(4500)
    terrain = sv.Terrain(np.tile(profile, (201, 1)), snow_line=650)
    frame = renderer.render(lit(terrain, camera))
    x, labels = seen(frame, camera)[..., 0], np.array(sv.label_names())[frame.labels]
    x[np.isinf(frame.depth)] = np.nan
    for low, high, label in [(-500, -200, "ground"), (-100, 50, "rock"), (200, 500, "snow")]:
        assert (labels[(x > low) & (x < high)] == label).mean() > 0.9
    assert frame.normal[abs(x) < 100].mean(0) == pytest.approx((-0.9, 0.3, 0), abs=0.15)


def test_an_edit_is_drawn(renderer):
    scene = lit(sv.Terrain(np.zeros((4, 4))), from_above(100))
    assert renderer.render(scene).depth == pytest.approx(100, abs=1e-3)
    assert "terrain maps" not in renderer.render(scene).passes
    scene.terrain.heights = np.full((5, 3), 30)
    assert renderer.render(scene).depth == pytest.approx(70, abs=1e-3)


def test_a_camera_under_the_ground_gives_a_finite_picture(renderer):
    frame = renderer.render(lit(rough(4, (9, 9), 100, 10), sv.Camera((0, 0.5, 0), (0, 0.5, -1))))
    assert np.isfinite(frame.linear).all()
    assert frame.depth.max() < 1


def test_a_camera_too_far_for_float32_still_finishes(renderer):
    camera = sv.Camera((3e9, 1e9, 2e9), (0, 0, 0), fov=1e-6)
    assert np.isfinite(renderer.render(lit(rough(5, (99, 99), 100, 10), camera)).linear).all()


def test_grass_ends_with_the_terrain(renderer):
    scene = lit(sv.Terrain(np.zeros((2, 2)), size=2), sv.Camera((0, 9, 0), (0, 0, 0), fov=40))
    scene.grass = sv.Grass()
    frame = renderer.render(scene)
    assert 0.9 < np.abs(seen(frame, scene.camera)[np.isfinite(frame.depth)][:, ::2]).max() < 2


def test_the_ground_under_trees_is_dark(renderer):
    camera = sv.Camera((0, 1, 0), (0, 0, 0), fov=20)
    scene = lit(sv.Terrain(np.zeros((101, 101)), size=100), camera)
    scene.lights[0].shadows = False
    meadow = renderer.render(scene).linear[..., :3].mean((0, 1))
    scene.trees = sv.Trees([(x, 0, z) for x in (-3, 3) for z in (-3, 3)], "beech")
    litter = renderer.render(scene).linear[..., :3].mean((0, 1))
    assert litter[1] < 0.8 * meadow[1]
    assert litter[0] / litter[1] > 1.15 * meadow[0] / meadow[1]
