"""The built-in biomes, and the rules of the ecology that they lean on."""

import math
import subprocess
import sys

import numpy as np
import pytest
from world.planting import as_given

import skyvale as sv
from skyvale.scene.biomes import BIOMES

X = np.tile(np.linspace(-750, 750, 151), (151, 1))
Z = X.T
LEVEL = sv.Terrain(np.zeros((9, 9)), 1500)
HILLS = 35 + 30 * np.sin(X / 130) * np.sin(Z / 110) * (X > 0)
COAST = sv.Terrain(np.minimum(HILLS, 0.04 * (X + 600)), 1500)
TYPICAL = {
    "alpine": {"spruce", "pine", "beech"},
    "temperate": {"oak", "birch", "hawthorn", "dead tree"},
    "boreal": {"black spruce", "birch", "heather", "snag"},
    "steppe": {"acacia", "sage"},
    "desert": {"creosote", "saguaro", "rock"},
    "tropical": {"palm", "fig", "banana"},
}


def only(community, terrain=LEVEL, **changes):
    return as_given(terrain, biome=sv.Biome(communities=community, **changes)).trees


def canopy(terrain=LEVEL, sea=None, **woodland):
    woodland = {"scrub": 0, "on_slopes": 0, "stand_size": 150} | woodland
    biome = sv.Biome(woodland=sv.Woodland(**woodland))
    return as_given(terrain, biome=biome, sea=sea).terrain.cover_at("canopy", X, Z)


def named(trees):
    return np.array([each.name for each in trees.species_list])[trees.species]


@pytest.mark.parametrize("name", BIOMES)
def test_a_biome_has_its_plants_by_the_sea_and_at_1500_m(name):
    low = as_given(COAST, biome=name, sea=sv.Sea(0)).trees
    high = as_given(COAST.replace(heights=COAST.heights + 1500), biome=name, sea=sv.Sea(1500))
    for trees, sea_level in ((low, 0), (high.trees, 1500)):
        assert TYPICAL[name] <= set(named(trees))
        is_plant = ~np.array([each.is_solid for each in trees.species_list])[trees.species]
        assert trees.positions[is_plant, 1].min() > sea_level
        assert 25 < len(trees.species) / 225 < 180  # A hectare; so 8 km have under 1.2 million.


def test_a_wrong_name_is_told_the_right_ones():
    with pytest.raises(sv.SkyvaleError, match=r"alpine.*temperate.*boreal.*steppe.*desert.*tropic"):
        sv.biome("tundra")
    assert sv.Scene(biome=" Desert").biome is sv.biome("desert")


def test_a_biome_is_built_only_when_it_is_named():
    code = "import sys, skyvale as sv; sv.Scene(); sv.biome('steppe'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert [name for name in BIOMES if f"biomes.{name}" in loaded] == ["alpine", "steppe"]


@pytest.mark.parametrize("name", BIOMES)
def test_a_biome_and_its_species_survive_a_scene_file(tmp_path, name):
    scene = as_given(COAST.replace(size=120), biome=name, sea=sv.Sea(0))
    sv.save_scene(scene, tmp_path / "a.toml")
    assert sv.load_scene(tmp_path / "a.toml") == scene


def test_the_alpine_biome_scatters_only_species_with_fixed_numbers():
    assert {each.name for each in sv.biome("alpine").scattered_species()} < set(sv.Trees.SPECIES)


def test_only_a_few_low_tufts_stand_on_a_desert_s_sand():
    trees = as_given(LEVEL.replace(sand=X > 0), biome="desert").trees
    on_sand = trees.positions[:, 0] > 10
    assert (~on_sand).sum() > 3000 and 0 < on_sand.mean() < 0.25
    assert trees.heights[on_sand].max() < 2.5


def test_a_sea_has_a_beach_where_its_shore_is_gentle_and_a_lake_has_none():
    cliffed = COAST.replace(heights=np.where(Z > 0, np.clip(X + 600, -20, 40), COAST.heights))
    terrain = as_given(cliffed, sea=sv.Sea(0)).terrain
    sand = terrain.cover_at("sand", X, Z)
    assert sand[(Z < -30) & (np.abs(X + 600) < 15)].min() > 0.9
    assert sand[(Z > 30) & (np.abs(X + 600) < 10)].max() == sand[X > -400].max() == 0
    assert terrain.cover_at("canopy", X, Z)[sand > 0.7].max() == 0
    assert as_given(cliffed, lake=sv.Lake(0, (0, 0), 2000)).terrain.sand is None


def test_warmth_raises_the_snow_line_and_the_tree_line():
    high = sv.Terrain(np.full((9, 9), 2700.0), 600, surroundings=LEVEL.replace(snow_line=100))
    cold, warm = (
        as_given(high, biome=sv.Biome(woodland=sv.Woodland(cover=1), warmth=metres)).terrain
        for metres in (0, 1500)
    )
    assert [each.snow_line for each in warm.bedrocks()] == [4300, 1600]
    assert cold.canopy.max() == 0 and warm.canopy.min() == 255


@pytest.mark.parametrize(("band", "side"), [((15, 25), 1), ((-25, -15), -1)])
def test_a_band_of_sun_picks_the_slopes_that_face_south_or_north(band, side):
    roof = sv.Terrain(-math.tan(math.radians(20)) * np.abs(Z), 1500)
    z = only(sv.Community("pines", "pine", 20, sv.Habitat(sun=band)), roof).positions[:, 2]
    assert (side * z).min() > -10
    assert len(z) == pytest.approx(20 * 225 / 2, rel=0.03)


def test_a_band_of_fields_takes_its_share_of_them_whole():
    habitat = sv.Habitat(fields=(0, 0.3))
    x, _, z = only(sv.Community("crop", "fern", 400, habitat), field_size=100).positions.T
    counts, *_ = np.histogram2d(x, z, 100)  # A square has room for 9.
    assert counts.mean() / 9 == pytest.approx(0.3, abs=0.07)
    assert ((counts == 0) | (counts >= 6)).mean() > 0.85


def test_a_hedge_lines_the_borders_of_fields_with_one_plant_a_metre():
    hedge = sv.Community("hedge", "shrub", 500, is_hedge=True)
    all_of_it = only(hedge, field_size=200)
    on_border = only(hedge.replace(habitat=sv.Habitat(field_border=(0, 0, 1, 1))), field_size=200)
    assert len(on_border.species) > 0.97 * len(all_of_it.species)
    # Squares of 200 m have 100 m of border to a hectare.
    assert len(all_of_it.species) / 225 == pytest.approx(100, rel=0.25)


def test_woodland_follows_shade_wet_ground_and_the_sea():
    roof = sv.Terrain(-0.4 * np.abs(Z), 1500)
    shaded = canopy(roof, cover=0.5, in_shade=0.8)
    assert shaded[Z < -20].mean() > 0.9 and shaded[Z > 20].mean() < 0.1

    trough = sv.Terrain(0.04 * np.abs(Z) + 0.01 * X, 1500)
    floor = (np.abs(Z) < 15) & (X < 0)
    assert canopy(trough, cover=0.5, on_wet=-2)[floor].mean() < 0.05
    assert canopy(trough, cover=0.5, on_wet=2)[floor].mean() > 0.95

    cliff, near = sv.Terrain(np.clip(X + 600, -20, 20), 1500), np.abs(X + 500) < 50
    assert canopy(cliff, sv.Sea(0), cover=0.7, from_sea=0)[near].mean() > 0.5
    assert canopy(cliff, sv.Sea(0), cover=0.7, from_sea=400)[near].mean() < 0.15


def test_a_stand_has_its_share_of_gaps_and_a_wider_edge_with_a_fringe():
    assert (canopy(cover=1, gaps=0.2) < 0.65).mean() == pytest.approx(0.2, abs=0.05)
    wall, frayed = (canopy(cover=0.5, stand_size=600, fringe=each) for each in (0, 1))
    assert (np.abs(frayed - 0.5) < 0.4).mean() > 1.5 * (np.abs(wall - 0.5) < 0.4).mean()


@pytest.mark.parametrize("name", ["alpine", "temperate", "boreal", "tropical"])
def test_a_closed_forest_has_trees_of_all_ages_and_dead_wood(name):
    trees = as_given(LEVEL.replace(size=600, canopy=np.ones((2, 2))), biome=name).trees
    names = named(trees)
    is_tree = np.array([each.label == "tree" for each in trees.species_list])[trees.species]
    low, high = np.quantile(trees.heights[is_tree & (names != "log")], (0.15, 0.85))
    assert high > 2 * low
    assert "log" in names and np.isin(names, ("snag", "dead tree")).any()
