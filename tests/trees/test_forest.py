import numpy as np
import pytest

import skyvale as sv
from skyvale.landscape.forest import plant_forest

CAMERA = sv.Camera((0, 12, 0), (0, 15, -100), 40)
CODE = {name: code for code, name in enumerate(sv.Trees.SPECIES)}


@pytest.fixture(scope="module")
def terrain():
    """A wooded slope to the east of x = 200 up to the tree line, and a lake to the west."""
    x = np.tile(np.linspace(-1024, 1024, 257), (257, 1))
    heights = np.interp(x, (-1024, -500, -400, 300, 1024), (-20, -20, 10, 10, 700))
    scree = (np.abs(x + 200) < 40) * 0.5
    return sv.Terrain(heights, 2048, canopy=(x > 200) | (x < -700), scree=scree)


def forest(terrain, seed=0):
    return plant_forest(terrain, CAMERA, seed, water_level=0, tree_line=700)


@pytest.fixture(scope="module")
def trees(terrain):
    return forest(terrain)


def test_a_seed_gives_one_forest(terrain, trees):
    assert forest(terrain) == trees
    assert forest(terrain, 1) != trees


def test_everything_stands_on_the_ground_and_out_of_the_water(terrain, trees):
    x, y, z = trees.positions.T
    assert y == pytest.approx(terrain.height_at(x, z), abs=0.01)
    assert y[~np.isin(trees.species, (CODE["boulder"], CODE["reed"]))].min() > 0
    assert y.min() > -1
    assert set(trees.species) == set(CODE.values()) - {CODE["fern"]}


def test_stands_have_the_density_and_the_make_up_of_a_natural_forest(trees):
    x, _, z = trees.positions.T
    grown = (trees.species <= CODE["snag"]) & (trees.heights > 7)
    plot = grown & (x > 250) & (x < 650) & (np.abs(z) < 500)
    assert 240 < plot.sum() / 40 < 320  # Stems a hectare.
    assert (trees.species[plot] == CODE["snag"]).mean() == pytest.approx(0.03, abs=0.01)
    assert (grown & (x < 150)).sum() < 0.01 * grown.sum()

    low, high = grown & (x > 250) & (x < 450), grown & (x > 950)
    assert trees.heights[high].mean() < 0.6 * trees.heights[low].mean()
    assert (trees.species[low] == CODE["beech"]).any()
    assert not (trees.species[high] == CODE["beech"]).any()


def test_the_edge_has_more_saplings_and_bushes_than_the_depths(trees):
    x, _, z = trees.positions.T
    young = (trees.heights > 1.2) & (trees.heights < 10) & (trees.species < CODE["fern"])
    young &= np.abs(z) > 600
    assert (young & (np.abs(x - 200) < 10)).sum() > 2 * (young & (np.abs(x - 280) < 10)).sum()


@pytest.mark.parametrize("seed", range(5))
def test_the_view_has_a_boulder_and_a_tree_group_and_stays_open(terrain, seed):
    trees = forest(terrain, seed)
    x, _, z = trees.positions.T
    distance, bearing = np.hypot(x, z), np.degrees(np.abs(np.arctan2(x, -z)))
    assert distance.min() > 5
    assert ((trees.species == CODE["boulder"]) & (distance < 14) & (bearing < 30)).any()
    tall = trees.heights > 15
    assert (tall & (distance < 85) & (bearing < 35)).sum() >= 2
    assert not (tall & (distance < 400) & (bearing < 18)).any()


def test_the_shore_has_stones_driftwood_thickets_and_reeds(trees):
    on_shore = np.abs(trees.positions[:, 0] + 433) < 12
    on_meadow = np.abs(trees.positions[:, 0] + 350) < 12
    for name in ("boulder", "log", "shrub", "reed"):
        kind = (trees.species == CODE[name]) & (trees.heights > 1.3 * (name == "reed"))
        assert (kind & on_shore).sum() > 10 + 3 * (kind & on_meadow).sum()


def test_tussocks_keep_to_open_ground(trees):
    x, _, z = trees.positions[trees.species == CODE["reed"]].T
    inland = x > -400
    assert inland.sum() > 1000 and x.max() < 205
    assert np.hypot(x, z).min() > 30
    assert (np.abs(x + 200) > 30).all()  # The scree.


def test_a_stream_has_stones_in_its_gravel_and_scrub_on_its_banks(terrain, trees):
    x = np.tile(np.linspace(-1024, 1024, 257), (257, 1))
    wet = forest(terrain.replace(wetness=np.abs(x + 200) < 60))
    added = len(wet.positions) - len(trees.positions)
    assert added > 1000
    aside = np.abs(wet.positions[:, 0] + 200)
    before = np.abs(trees.positions[:, 0] + 200)
    for name, low, high in (("boulder", 0, 30), ("shrub", 45, 65)):
        now = (wet.species == CODE[name]) & (aside > low) & (aside < high)
        then = (trees.species == CODE[name]) & (before > low) & (before < high)
        assert now.sum() > 100 + 2 * then.sum()
