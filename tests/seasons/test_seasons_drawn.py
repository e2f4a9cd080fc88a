"""Seasons in pixels. All tests draw one small scene, so that its kernels are compiled once."""

import numpy as np
import pytest
from shapes import RAW, floor, matte

import skyvale as sv

NAMES = sv.label_names()
SNOW, GRASS, TREE, WATER, MESH = map(NAMES.index, ("snow", "grass", "tree", "water", "mesh"))
RED_MAPLE = sv.Species(
    "red maple",
    sv.Growth("forking", 6, crown=0.55, bole=0.4, clumps=12, leaf_area=3),
    phenology=sv.Phenology(autumn_color=(0.5, 0.03, 0.02)),
)
SUMMER = sv.Season(dryness=1e-6)  # With the kernels of the other seasons.
SIDE = 96
OUTPUTS = "labels", "depth"


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer((SIDE, SIDE), quality="low", outputs=OUTPUTS, **RAW)


@pytest.fixture(scope="module")
def scene():
    """A plain with a tree, a roof, a lake, and a ridge that faces north and south."""
    x, z = np.meshgrid(*[np.linspace(-200, 200, 101)] * 2)
    heights = np.maximum(20 - 0.4 * abs(z + 130), 0) - 10 * (np.hypot(x, z - 120) < 40)
    return sv.Scene(
        terrain=sv.Terrain(heights, 400),
        biome=sv.Biome(),
        grass=sv.Grass(density=300, flowers=0),
        trees=sv.Trees([(60, 0, 0)], RED_MAPLE, undergrowth=0),
        meshes=[floor(3, matte(0.05), 3.0)],
        lake=sv.Lake(-1, centre=(0, 120), radius=60),
        lights=[sv.DirectionalLight((0, 1, 1))],
        wind=sv.Wind(0),
    )


@pytest.fixture(scope="module")
def draw(renderer, scene):
    def draw(season, camera, **changes):
        return renderer.render(scene.replace(season=season, camera=camera, **changes))

    return draw


def from_above(x, z, half, height=100.0):
    fov = 2 * np.degrees(np.arctan(half / height))
    return sv.Camera((x, height, z), (x, 0, z), up=(0, 0, -1), fov=fov)


def tree_from(metres):
    return sv.Camera((60, 3, metres), (60, 3, 0), fov=2 * np.degrees(np.arctan(3.5 / metres)))


def test_snow_has_the_depth_that_is_asked_for_and_buries_the_grass(draw):
    camera = from_above(-100, 0, 30)
    frame = draw(sv.Season(snow_depth=0.8), camera)
    assert (frame.labels == SNOW).all()
    assert np.mean(100 - frame.depth) == pytest.approx(0.8, abs=0.08)
    assert 0.01 < np.std(frame.depth) < 0.2
    low = sv.Camera((-100, 1.7, 0), (-100, 0, -5), fov=20)
    assert (draw(SUMMER, low).labels == GRASS).mean() > 0.3
    assert (draw(sv.Season(snow_depth=0.8), low).labels == SNOW).all()


def test_drifts_are_steeper_in_their_lee(draw):
    for way in (1, -1):
        wind = sv.Wind(10, (way, 0))
        heights = -draw(sv.Season(snow_depth=0.8), from_above(-100, 0, 20), wind=wind).depth
        rises = way * np.diff(heights, axis=1)
        assert np.mean(rises**3) / np.std(rises) ** 3 < -0.05


def test_snow_begins_at_its_level_and_old_snow_keeps_to_the_shady_side(draw):
    camera = from_above(0, -130, 45, 1000)
    assert not (draw(sv.Season(snow_depth=0.5, snow_level=400), camera).labels == SNOW).any()
    for latitude in (45, -45):
        season = sv.Season(snow_depth=0.5, snow_level=10, thaw=1, latitude=latitude)
        north, south = (draw(season, camera).labels == SNOW).reshape(2, -1).mean(axis=1)
        assert np.sign(latitude) * (north - south) > 0.4


def test_snow_lies_on_a_roof_and_not_under_it_and_a_thaw_clears_the_roof(draw):
    fresh, old = (draw(sv.Season(snow_depth=0.4, thaw=t), from_above(0, 0, 2)) for t in (0, 1))
    assert (fresh.labels == MESH).all()
    assert fresh.linear[..., :3].mean() > 10 * old.linear[..., :3].mean()
    assert not (draw(sv.Season(snow_depth=0.4), from_above(0, 0, 1.5, 2.5)).labels == SNOW).any()


def test_a_camera_under_the_snows_depth_is_not_buried(draw):
    frame = draw(sv.Season(snow_depth=2), sv.Camera((-100, 0.5, 0), (-100, 3, 5), fov=20))
    assert not (frame.labels == SNOW).any()


@pytest.mark.parametrize("shrunk", [1, 5], ids=["model", "impostor"])
def test_a_users_species_turns_its_own_colour_and_is_then_bare(draw, shrunk):
    camera = tree_from(9 if shrunk == 1 else 150)
    camera.fov *= 0.7 * shrunk
    summer, autumn, winter = (draw(sv.Season(autumn=a), camera) for a in (1e-6, 0.5, 1))
    green, red = (each.linear[each.labels == TREE].mean(axis=0) for each in (summer, autumn))
    assert green[1] > green[0] and red[0] > 3 * red[1]
    assert 0.05 < (winter.labels == TREE).sum() / (summer.labels == TREE).sum() < 0.6


def test_leaves_fall_in_the_wind_while_the_tree_sheds(draw):
    camera, wind = sv.Camera((62.3, 0.6, 6), (62.3, 0.6, 0), fov=30), sv.Wind(6, (1, 0))

    def under_the_crown(autumn):
        labels = draw(sv.Season(autumn=autumn), camera, wind=wind, grass=None).labels
        return (labels[SIDE // 2 - 10 :] == TREE).sum()

    assert under_the_crown(0.65) > 5 and under_the_crown(0.1) == under_the_crown(1) == 0


def test_a_bare_tree_casts_less_shadow(draw):
    camera = sv.Camera((70, 9, -4), (60, 0, -4), fov=20)
    summer, winter = (draw(sv.Season(autumn=a), camera) for a in (1e-6, 1))
    shaded = [(f.linear[..., 1] < 1e-3)[f.labels != TREE].mean() for f in (summer, winter)]
    assert shaded[0] > 0.1 and shaded[1] < 0.6 * shaded[0]


def test_autumn_is_further_on_higher_ground(draw):
    low, high = (sv.Season(autumn_lead=1, height=h) for h in (0, -500))
    low, high = (draw(each, tree_from(12)) for each in (low, high))
    green, red = (each.linear[each.labels == TREE].mean(axis=0) for each in (low, high))
    assert green[1] > green[0] and red[0] > 3 * red[1]


def test_grass_is_straw_in_a_drought_and_greener_after_rain(draw):
    camera = sv.Camera((-100, 1.7, 0), (-100, 0, -5), fov=30)
    steppe = sv.Grass(density=300, flowers=0, dryness=0.6)
    frames = [draw(sv.Season(dryness=d), camera, grass=steppe) for d in (-1, 1e-6, 1)]
    colors = [each.linear.mean((0, 1)) for each in frames]
    assert np.all(np.diff([red / green for red, green, *_ in colors]) > 0.03)


def test_the_end_of_autumn_is_the_start_of_spring(draw):
    december, february = (
        draw(s, tree_from(12)) for s in (sv.Season(autumn=1), sv.Season(spring=0))
    )
    assert december.linear == pytest.approx(february.linear, abs=1e-3)


def test_a_frozen_lake_carries_snow(draw):
    camera, wind = from_above(0, 120, 15), sv.Wind(0)
    assert (draw(sv.Season(snow_depth=0.5), camera, wind=wind).labels == WATER).all()
    assert (draw(sv.Season(ice=1), camera, wind=wind).labels == WATER).all()
    assert (draw(sv.Season(ice=1, snow_depth=0.5), camera, wind=wind).labels == SNOW).all()
    above = sv.Season(ice=1, snow_depth=0.5, ice_level=200)
    assert (draw(above, camera, wind=wind).labels == WATER).all()


def test_a_new_day_surveys_and_plants_nothing(draw):
    camera = sv.Camera((0, 30, 200), (0, 0, 0))
    draw(sv.Season(autumn=0.3, snow_depth=0.1, ice=0.2), camera)
    frame = draw(sv.Season(spring=0.3, snow_depth=0.4, ice=1, thaw=1), camera)
    assert not {"terrain maps", "trees planting"} & set(frame.passes)


def test_both_back_ends_draw_the_same_late_autumn(backend, scene, draw):
    season, camera = sv.Season(autumn=0.7, snow_depth=0.3), sv.Camera((60, 2, 9), (60, 2, 0))
    bare = {"grass": None, "lake": None}
    renderer = sv.Renderer((SIDE, SIDE), quality="low", outputs=OUTPUTS, backend=backend, **RAW)
    own = renderer.render(scene.replace(season=season, camera=camera, **bare))
    usual = draw(season, camera, **bare)
    assert {SNOW, TREE} <= set(own.labels.flat) and (own.labels == usual.labels).mean() > 0.99
    assert abs(own.linear - usual.linear).mean() < 0.005
