"""A biome on a terrain of known shape."""

import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from world.planting import as_given

import skyvale as sv

CODE = {name: code for code, name in enumerate(sv.Trees.SPECIES)}
X = np.tile(np.linspace(-1024, 1024, 257), (257, 1))
LAKE = sv.Lake(0.0, (-1000, 0), 1500)
ALPINE = sv.biome("alpine")
LEVEL = sv.Terrain(np.zeros((9, 9)), 1000)


@pytest.fixture(scope="module")
def terrain():
    """A wooded slope to the east of x = 200 up to the tree line, and a lake to the west."""
    heights = np.interp(X, (-1024, -500, -400, 300, 1024), (-20, -20, 10, 10, 700))
    maps = {"canopy": (X > 200) | (X < -700), "scree": (np.abs(X + 200) < 40) * 0.5}
    return sv.Terrain(heights, 2048, snow_line=1250, **maps)


@pytest.fixture(scope="module")
def trees(terrain):
    return as_given(terrain, lake=LAKE).trees


def only(*communities, terrain=LEVEL, **arguments):
    return as_given(terrain, biome=sv.Biome(communities=communities), **arguments).trees


def places(trees):
    return set(map(tuple, trees.positions[:, ::2].round(2).tolist()))


def test_a_seed_gives_one_forest(terrain, trees):
    assert as_given(terrain, lake=LAKE).trees == trees
    assert len(places(as_given(terrain, 1, lake=LAKE).trees) & places(trees)) < 10


def test_everything_stands_on_the_ground_and_out_of_the_water(terrain, trees):
    x, y, z = trees.positions.T
    assert y == pytest.approx(terrain.height_at(x, z), abs=0.01)
    assert y[~np.isin(trees.species, (CODE["boulder"], CODE["reed"], CODE["log"]))].min() > 0
    assert y.min() > -1
    assert set(trees.species) == set(CODE.values()) - {CODE["fern"]}


def test_stands_have_the_density_and_the_make_up_of_a_natural_forest(trees):
    x, _, z = trees.positions.T
    grown = (trees.species <= CODE["snag"]) & (trees.heights > 7)
    plot = grown & (x > 250) & (x < 650) & (np.abs(z) < 500)
    assert 220 < plot.sum() / 40 < 320  # Stems a hectare.
    assert (trees.species[plot] == CODE["snag"]).mean() == pytest.approx(0.03, abs=0.015)
    assert (grown & (x < 150)).sum() < 0.01 * grown.sum()

    low, high = grown & (x > 250) & (x < 450), grown & (x > 950)
    assert trees.heights[high].mean() < 0.6 * trees.heights[low].mean()
    assert (trees.species[low] == CODE["beech"]).any()
    assert not (trees.species[high] == CODE["beech"]).any()


def test_the_edge_has_more_saplings_and_bushes_than_the_depths(trees):
    x = trees.positions[:, 0]
    young = (trees.heights > 1.2) & (trees.heights < 10) & (trees.species < CODE["fern"])
    assert (young & (np.abs(x - 200) < 8)).sum() > 2 * (young & (np.abs(x - 280) < 8)).sum()


def test_the_shore_has_stones_driftwood_thickets_and_reeds(trees):
    on_shore = np.abs(trees.positions[:, 0] + 433) < 12
    on_meadow = np.abs(trees.positions[:, 0] + 350) < 12
    for name in ("boulder", "log", "shrub", "reed"):
        kind = (trees.species == CODE[name]) & (trees.heights > 1.3 * (name == "reed"))
        assert (kind & on_shore).sum() > 5 + 3 * (kind & on_meadow).sum(), name


def test_tussocks_keep_to_open_ground(trees):
    x = trees.positions[trees.species == CODE["reed"], 0]
    assert (x > -400).sum() > 1000 and x.max() < 205
    assert (np.abs(x + 200) > 30).all()  # The scree.


def test_a_stream_has_stones_in_its_gravel_and_scrub_on_its_banks(terrain, trees):
    wet = as_given(terrain.replace(wetness=np.abs(X + 200) < 60), lake=LAKE).trees
    aside, before = (np.abs(each.positions[:, 0] + 200) for each in (wet, trees))
    for name, low, high in (("boulder", 0, 30), ("shrub", 45, 65)):
        now = (wet.species == CODE[name]) & (aside > low) & (aside < high)
        then = (trees.species == CODE[name]) & (before > low) & (before < high)
        assert now.sum() > 100 + 2 * then.sum()


def test_no_place_is_poorer_than_another():
    scene = as_given(sv.Terrain(np.zeros((9, 9)), 6000, canopy=np.ones((2, 2))))
    x, _, z = scene.trees.positions.T
    counts, *_ = np.histogram2d(x, z, 4)
    assert counts.min() > 0.95 * counts.max()


def test_a_change_to_the_land_moves_nothing_elsewhere(terrain, trees):
    changed = terrain.replace(canopy=(X > 200) & (np.abs(X - 600) > 50))
    other = as_given(changed, lake=LAKE).trees
    before, after = ({p for p in places(each) if p[0] > 700} for each in (trees, other))
    assert before == after and len(before) > 10_000


def test_no_table_s_order_matters(terrain, trees):
    turned = [each.replace(members=each.members[::-1]) for each in ALPINE.communities[::-1]]
    assert as_given(terrain, biome=ALPINE.replace(communities=turned), lake=LAKE).trees == trees


def test_a_community_has_its_density_its_shares_and_its_heights():
    members = [sv.Member("pine", 3, (10, 20)), sv.Member("beech", 1, (4, 12), skew=3)]
    trees = only(sv.Community("wood", members, density=80))
    assert len(trees.species) == pytest.approx(8000, rel=0.01)
    pines, beeches = (trees.heights[trees.species == CODE[name]] for name in ("pine", "beech"))
    assert len(pines) / len(beeches) == pytest.approx(3, rel=0.1)
    assert np.quantile(pines, (0, 0.5, 1)) == pytest.approx((10, 15, 20), abs=0.3)
    assert np.median(beeches) == pytest.approx(5, abs=0.2)


def test_companions_have_their_mean_number():
    trees = only(sv.Community("stones", "boulder", density=20, companions=2.5))
    assert len(trees.species) == pytest.approx(2000 * 3.5, rel=0.05)


@pytest.mark.parametrize(
    ("band", "least", "most"),
    [
        ({"elevation": (100, 100, 200, 200)}, 395, 499),
        ({"above_snow_line": (-math.inf, -math.inf, -1200, -1200)}, -434, 342),
        ({"above_water": (3, 3, 6, 6)}, -423.3, -413.3),
        ({"slope": (30, 60)}, 298, 1020),
        ({"scree": (0.4, 1)}, -238, -162),
    ],
)
def test_a_habitat_keeps_to_its_band(terrain, band, least, most):
    pines = sv.Community("pines", "pine", 400, sv.Habitat(**band))
    x = only(pines, terrain=terrain, lake=LAKE).positions[:, 0]
    assert (x.min(), x.max()) == pytest.approx((least, most), abs=6)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.8])
def test_patches_take_their_share_of_the_ground(share):
    habitat = sv.Habitat(patches=(1 - share, 1 - share, math.inf, math.inf), patch_size=12)
    trees = only(sv.Community("pines", "pine", 100, habitat))
    assert len(trees.species) / 10_000 == pytest.approx(share, abs=0.04)


def test_forest_ends_at_the_tree_line_and_water_gathers_in_a_valley():
    z = X.T
    heights = 0.3 * np.abs(z) + 0.4 * (X + 1024)
    terrain = as_given(sv.Terrain(heights, 2048, snow_line=1100)).terrain
    canopy, wetness = (terrain.cover_at(name, X, z) for name in ("canopy", "wetness"))
    assert canopy[heights < 300].mean() > 0.5
    assert canopy[heights > 800].max() == 0
    assert wetness[(np.abs(z) < 10) & (X < 0)].mean() > 0.5 > 2 * np.median(wetness)


@pytest.mark.parametrize("cover", [0.0, 0.2, 0.6, 1.0])
def test_woodland_covers_about_its_share_of_level_ground(cover):
    biome = sv.Biome(woodland=sv.Woodland(cover=cover, stand_size=150, scrub=0))
    terrain = as_given(LEVEL.replace(size=4000), biome=biome).terrain
    assert terrain.canopy.mean() / 255 == pytest.approx(cover, abs=0.07)


@pytest.mark.parametrize("size", [0.5, (3000, 40), 200_000])
def test_any_terrain_can_be_planted(size):
    heights = np.random.default_rng(0).random((5, 7)) * np.min(size) / 20
    scene = as_given(sv.Terrain(heights, size), biome=ALPINE.replace(woodland=None))
    assert (np.abs(scene.trees.positions[:, ::2]) <= np.minimum(size, 12_500) / 2).all()
    assert scene.camera.position[1] > scene.ground_at(*scene.camera.position[::2])


def test_a_landscape_in_map_coordinates_is_the_one_at_the_origin(terrain, trees):
    place = np.array([612_345.67, 0, 5_123_456.78])
    lake = LAKE.replace(centre=LAKE.centre + place[::2])
    far = as_given(terrain.replace(centre=place[::2]), lake=lake).trees
    assert far.positions - place == pytest.approx(trees.positions, abs=1e-3)


def test_too_many_plants_are_refused():
    wide = LEVEL.replace(size=12_000)
    with pytest.raises(sv.SkyvaleError, match="too dense"):
        only(sv.Community("lawn", "fern", 10_000), terrain=wide)
    with pytest.raises(sv.SkyvaleError, match="may have 8,000,000"):
        only(sv.Community("lawn", "fern", 50, companions=15), terrain=wide)


def test_a_scene_file_plants_a_terrain(tmp_path):
    (tmp_path / "a.toml").write_text("""format = 1
        [landscape]
        seed = 4
        hour = 9
        land = { heights = [[0, 0], [0, 9]], size = 300 }
        [[landscape.biome.communities]]
        name = "wood"
        members = ["pine", { species = { name = "oak", forms = [{ height = 9 }] }, share = 2 }]
        habitat.elevation = [-inf, 4]
    """)
    members = ["pine", sv.Member(sv.Species("oak", sv.Growth(height=9)), 2)]
    wood = sv.Community("wood", members, habitat=sv.Habitat(elevation=(-math.inf, 4)))
    terrain, biome = sv.Terrain([[0, 0], [0, 9]], 300), ALPINE.replace(communities=wood)
    scene = sv.load_scene(tmp_path / "a.toml")
    assert scene == sv.landscape(terrain, 4, biome=biome, hour=9)
    sv.save_scene(scene, tmp_path / "b.toml")
    assert sv.load_scene(tmp_path / "b.toml") == scene


def test_the_example_shows_its_own_species_and_its_own_ground():
    path = Path(__file__).parents[2] / "examples/own_biome.py"
    assert len(path.read_text(encoding="utf-8").splitlines()) < 60
    scene = runpy.run_path(str(path))["scene"]
    frame = sv.Renderer((160, 90), quality="low", outputs=("labels", "instances")).render(scene)
    assert (frame.labels == sv.label_names(scene).index("sand")).mean() > 0.03
    codes = scene.trees.species[frame.instances[frame.instances >= 2**24] - 2**24]
    assert np.sum([scene.trees.species_list[code].name == "birch" for code in codes]) > 500
