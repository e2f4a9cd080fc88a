import warnings

import numpy as np
import pytest
from shapes import rays

import skyvale as sv
from skyvale.scene.terrain import Bedrock

SIZE = 96, 64
OUTPUTS = "depth", "normal", "labels"
UNBROKEN = sv.biome("alpine").replace(ground=sv.Ground())  # With no gullies or scars.


@pytest.fixture(scope="module")
def renderer(backend):
    return sv.Renderer(SIZE, backend=backend, antialiasing="none", quality="low", outputs=OUTPUTS)


def rough(seed, shape, size, relief, **settings):
    return sv.Terrain(np.random.default_rng(seed).uniform(0, relief, shape), size, **settings)


def lit(terrain, camera, sun=(0, 1, 0)):
    return sv.Scene(camera, terrain=terrain, lights=[sv.DirectionalLight(sun)], biome=UNBROKEN)


def from_above(height):
    return sv.Camera((0, height, 0), (0, 0, 0), fov=20)


def seen(frame, camera):
    return camera.position + rays(camera, SIZE) * frame.depth[..., None]


def test_a_camera_under_the_ground_is_told_once_and_one_beside_the_terrain_is_not(backend):
    renderer = sv.Renderer(SIZE, backend, antialiasing="none", quality="low", outputs=OUTPUTS)
    terrain = sv.Terrain(
        np.full((2, 2), 50), 100, surroundings=sv.Terrain(np.full((2, 2), 50), 400)
    )
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always", sv.SkyvaleWarning)
        for position in (0, 51, 9), (0, 1, 210), (0, 2, 190), (0, 3, 9):
            renderer.render(lit(terrain, sv.Camera(position, (0, 0, 0))))
    assert len(told) == 1 and "its y is 2.00, and the ground's is 50.00" in str(told[0].message)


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
    scene.environment = sv.Environment(ambient_source="color", ambient_color=(1, 1, 1))
    meadow = renderer.render(scene).linear[..., :3].mean((0, 1))
    scene.trees = sv.Trees([(x, 0, z) for x in (-3, 3) for z in (-3, 3)], "beech")
    litter = renderer.render(scene).linear[..., :3].mean((0, 1))
    assert litter[1] < 0.8 * meadow[1]
    assert litter[0] / litter[1] > 1.15 * meadow[0] / meadow[1]


def assert_depth_is_that_of_marching(frame, terrain, camera):
    """Each hit lies on the ground or on a wall, and no ray has passed through either before it."""
    levels = terrain.levels()
    lowest = min(level.heights.min() for level in levels)
    far = np.linalg.norm(camera.position)
    slack = 0.02 + 4e-6 * far  # Metres: 32 bits, at that distance.
    directions = rays(camera, SIZE)

    def is_solid(depths, grown):
        x, y, z = np.moveaxis(camera.position + directions * depths[..., None], -1, 0)
        solid = []
        for dx, dz in grown * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]):
            offsets = [np.stack([x + dx, z + dz], -1) - level.centre for level in levels]
            within = [
                (abs(o) < np.divide(each.size, 2)).all(-1)
                for o, each in zip(offsets, levels, strict=True)
            ]
            under = y < terrain.height_at(x + dx, z + dz) + grown
            solid.append(np.any(within, axis=0) & under & (y > lowest - grown))
        return np.any(solid, axis=0) if grown > 0 else np.all(solid, axis=0)

    hit = np.isfinite(frame.depth)
    touches = [is_solid(np.where(hit, frame.depth, 0), share * slack) for share in (0.1, 1)]
    assert np.any(touches, axis=0)[hit].all()
    steps = np.linspace(max(far - 1500, 0.1), far + 1500, 60)[:, None, None] + 0 * hit
    steps += np.random.default_rng(0).uniform(0, 50, hit.shape)
    assert not (is_solid(steps, -slack) & (steps < frame.depth)).any()
    return hit.mean()


def random_land(rng):
    """Rough ground, level ground or towers with upright walls, in rings that need not nest."""
    terrain = None
    for size in (1500, 900, 500)[rng.integers(3) :]:
        noise = rng.random(rng.integers(3, 12, 2))
        towers = np.kron(noise > 0.7, np.ones((40, 40)))
        heights = [80 * noise, 0 * noise, 200 * towers][rng.integers(3)] + rng.uniform(0, 30)
        centre = rng.uniform(-250, 250, 2)
        terrain = sv.Terrain(heights, size * rng.uniform(0.5, 1, 2), centre, surroundings=terrain)
    return terrain


@pytest.mark.parametrize("seed", range(24))
def test_from_anywhere_depth_agrees_with_marching(renderer, seed):
    rng = np.random.default_rng(seed)
    terrain, far = random_land(rng), [400, 1500, 3e4, 4e5][seed % 4]
    rise = [rng.uniform(-5, 15), rng.uniform(15, 89)][seed // 4 % 2]
    eye = far * np.array(sv.direction_from_angles(rise, rng.uniform(0, 360))) + (0, 240, 0)
    up = (0, 1, 0) if seed < 16 else rng.normal(size=3)
    target = terrain.centre[0], 30, terrain.centre[1]
    camera = sv.Camera(eye, target, fov=np.degrees(np.arctan(600 / far)), up=up)
    frame = renderer.render(lit(terrain, camera))
    assert assert_depth_is_that_of_marching(frame, terrain, camera) > 0.01


def test_a_hill_is_whole_from_beyond_its_edge(renderer):
    x, z = np.meshgrid(*[np.linspace(-1, 1, 65)] * 2)
    terrain = sv.Terrain(600 * np.exp(-8 * (x * x + z * z)), size=2000)
    camera = sv.Camera((0, 300, 3000), (0, 200, 0), fov=40)
    frame = renderer.render(lit(terrain, camera))
    assert assert_depth_is_that_of_marching(frame, terrain, camera) > 0.1


@pytest.mark.parametrize("height", [7e4, 4e5, 5e6])
def test_a_plain_is_whole_from_orbit(renderer, height):
    camera = sv.Camera((0, height, 0), (0, 0, 0), fov=np.degrees(3e4 / height))
    frame = renderer.render(lit(sv.Terrain(np.zeros((65, 65)), size=60000), camera))
    assert frame.depth == pytest.approx(height, rel=1e-5)


@pytest.mark.parametrize("name", ["canopy", "scree", "wetness"])
def test_a_map_finer_than_the_heights_is_drawn_at_its_own_resolution(renderer, name):
    x, z = np.meshgrid(*[np.linspace(-128, 128, 512)] * 2)
    path, camera = abs(x - 6 * np.sin(z / 12)) < 1.5, from_above(120)
    under = {"scree": np.ones((2, 2))} if name == "wetness" else {}

    def marked(samples):
        terrains = (
            sv.Terrain(np.zeros((samples, samples)), 256, **under, **{name: given})
            for given in (path, np.zeros_like(path))
        )
        with_it, without = (renderer.render(lit(each, camera)).rgb.astype(int) for each in terrains)
        return abs(with_it - without).max(axis=2) > 10

    coarse, fine = marked(9), marked(512)
    assert (coarse & fine).sum() > 0.7 * (coarse | fine).sum() > 50


@pytest.mark.parametrize(
    "setting", [{"snow_line": -1000}, {"rock_color": (0.5, 0.1, 0.1)}, {"strata_dip": (-1, 0.5)}]
)
def test_surroundings_have_their_own_settings_or_else_those_inside(renderer, setting):
    def picture(inner, ring):
        slope = np.tile(np.linspace(-1, 1, 33), (33, 1))
        steepness = 0 if "snow_line" in setting else 2
        around = sv.Terrain(2000 * steepness * slope, 4000, **ring)
        terrain = sv.Terrain(np.zeros((2, 2)), 1, (0, 1500), surroundings=around, **inner)
        return renderer.render(lit(terrain, from_above(3000), (-1, 1, 0))).rgb

    usual = {name: getattr(Bedrock(), name) for name in setting}
    assert np.array_equal(picture({}, setting), picture(setting, {}))
    assert np.array_equal(picture(setting, usual), picture({}, {}))
    assert abs(picture({}, setting).astype(int) - picture({}, {})).mean() > 2
