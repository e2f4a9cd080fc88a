"""Rivers and lakes, on lands whose drainage is known."""

import numpy as np
import pytest
from world.waters import climbs, is_still, is_wet, overhangs

import skyvale as sv
from skyvale.world.grid import land_maker
from skyvale.world.hydrology import watered
from skyvale.world.hydrology.downstream import least_above, most_below, total_above, total_below

SIZE = 4000.0


@pytest.fixture(scope="module")
def maker():
    return land_maker(None, None)


def grid_of(size, side):
    return np.meshgrid(*[np.linspace(-size / 2, size / 2, side)] * 2)


def bumps(x, z, seed):
    """About a metre high, and 80 to 1,000 m long."""
    random = np.random.default_rng(seed)
    waves = zip(np.geomspace(80, 1000, 14), *random.uniform(0, 2 * np.pi, (2, 14)), strict=True)
    return sum(
        np.sin(2 * np.pi * (x * np.cos(turn) + z * np.sin(turn)) / length + phase) * length / 1200
        for length, turn, phase in waves
    )


def vale(size=SIZE, side=513, seed=0, **settings):
    """It falls towards +Z, with its floor at x = 0."""
    x, z = grid_of(size, side)
    heights = 0.03 * np.hypot(x, 150) - 0.01 * z + bumps(x, z, seed)
    return sv.Terrain(heights, size, **settings)


def bowl(x, z, centre, radius, depth):
    return depth * np.maximum(1 - (np.hypot(x - centre[0], z - centre[1]) / radius) ** 2, 0)


def test_sums_and_extremes_along_a_flow():
    down, values = np.array([1, 3, 3, 4, 4, 5]), np.array([5.0, 1, 2, 4, 3, 7])
    assert total_above(values, down).tolist() == [5, 6, 2, 12, 15, 7]
    assert total_below(values, down).tolist() == [10, 5, 6, 4, 0, 0]
    assert least_above(values, down).tolist() == [5, 1, 2, 1, 1, 7]
    assert most_below(values, down).tolist() == [5, 4, 4, 4, 3, 7]


@pytest.mark.parametrize("seed", range(4))
def test_rivers_fall_without_a_break_and_lie_between_their_banks(maker, seed):
    land = watered(maker, vale(seed=seed), rain=1.0, sea_level=None, seed=seed)
    assert is_wet(land)[250:].any(axis=1).all()
    assert climbs(land, is_still(land)).max() < 0.05
    assert np.quantile(overhangs(land), 0.995) <= 0
    assert overhangs(land).max() < 0.2  # Beside the rapid where a tributary falls in.


def test_a_river_meanders_widens_and_has_gravel_and_wet_margins(maker):
    x, z = grid_of(SIZE, 1025)
    straight = sv.Terrain(0.02 * np.hypot(x, 150) - 0.002 * z, SIZE)
    land = watered(maker, straight, rain=1.0, sea_level=None, seed=0)
    wet = is_wet(land) & (np.abs(x) < 100)
    middles = (x * wet)[500:].sum(axis=1) / wet[500:].sum(axis=1)
    assert np.hypot(np.diff(middles), SIZE / 1024).sum() > 1.1 * (SIZE / 1024) * len(middles)
    assert wet[-200:].sum() > 1.15 * wet[300:500].sum()
    assert land.cover_at("scree", x[wet], z[wet]).mean() > 0.8
    assert land.cover_at("wetness", middles + 10, z[500:, 0]).mean() > 0.4
    assert land.scree[:, :300].max() == land.wetness[:, :300].max() == 0


def test_hollows_hold_lakes_at_their_own_levels_and_pits_hold_none(maker):
    x, z = grid_of(SIZE, 513)
    steps = np.interp(z, (-2000, -1200, -400, 400, 1200, 2000), (60, 40, 40, 20, 20, 0))
    heights = steps + 0.03 * np.maximum(np.abs(x) - 400, 0)
    heights -= bowl(x, z, (0, -800), 250, 9) + bowl(x, z, (0, 800), 250, 6)
    heights -= bowl(x, z, (1200, 0), 20, 3)
    land = watered(maker, sv.Terrain(heights, SIZE), rain=1.0, sea_level=None, seed=0)
    assert land.water_at([0, 100, 0, 100], [-800, -800, 800, 800]) == pytest.approx(
        [39.4, 39.4, 19.4, 19.4], abs=0.01
    )
    assert land.water_at(1200.0, 0.0) < land.height_at(1200.0, 0.0)
    assert is_wet(land)[160:].any(axis=1).all()  # From the upper lake to the edge.
    assert climbs(land, np.zeros(heights.shape, bool))[is_still(land)[is_wet(land)]].max() < 0.05


def test_a_river_runs_on_through_the_rings_to_the_sea(maker):
    terrain = vale(surroundings=vale(3 * SIZE, 385))
    land = watered(maker, terrain, rain=1.0, sea_level=-40.0, seed=0)
    x, z = np.meshgrid(np.arange(-600.0, 600, 2), np.arange(0.0, 4200, 20))
    surfaces = np.where(land.water_at(x, z) > land.height_at(x, z), land.water_at(x, z), np.inf)
    assert np.diff(surfaces.min(axis=1)).max() < 0.1
    outer = land.surroundings
    assert outer.water[is_wet(outer)].min() == pytest.approx(-40, abs=0.1)


def test_without_rain_there_are_washes_and_no_water(maker):
    land = watered(maker, vale(), rain=0.0, sea_level=None, seed=0)
    assert land.water is None
    assert (land.heights < vale().heights - 0.3)[-60:].any(axis=1).all()
    assert land.scree[-1].max() > 200


def test_washes_end_at_loose_sand_and_rivers_run_through_it(maker):
    bare = vale()
    _, z = grid_of(SIZE, 513)
    sandy = bare.replace(sand=z > 1000)
    dry = watered(maker, sandy, rain=0.0, sea_level=None, seed=0)
    assert np.array_equal(dry.heights[z > 1000], bare.heights[z > 1000])
    assert dry.scree[z > 1000].max() == 0
    assert (dry.heights < bare.heights - 0.3)[z < 1000].any()
    assert is_wet(watered(maker, sandy, rain=1.0, sea_level=None, seed=0))[250:].any(axis=1).all()


def test_a_low_dam_in_a_coarse_ring_floods_nothing(maker):
    x, z = grid_of(5 * SIZE, 257)
    ring = sv.Terrain(0.01 * np.abs(x) - 0.001 * z + 5 * np.exp(-((z / 300 - 10) ** 2)), 5 * SIZE)
    inner = sv.Terrain(ring.height_at(*grid_of(SIZE, 513)), SIZE, surroundings=ring)
    land = watered(maker, inner, rain=1.0, sea_level=None, seed=0)
    assert is_wet(land).any(axis=1).all()
    assert not is_still(land).any()


def test_a_stream_on_a_close_survey_rides_over_its_bumps(maker):
    x, z = grid_of(SIZE, 513)
    rough = 0.3 * np.hypot(x, 20) - 0.15 * z + np.random.default_rng(0).normal(0, 1.2, x.shape)
    land = watered(
        maker, sv.Terrain(rough, SIZE), rain=1.0, sea_level=None, keep_samples=True, seed=0
    )
    assert is_wet(land)[250:, 250:263].any(axis=1).mean() > 0.99


def test_kept_samples_do_not_move(maker):
    land = watered(maker, vale(), rain=1.0, sea_level=None, keep_samples=True, seed=0)
    assert np.array_equal(land.heights, vale().heights)


@pytest.mark.parametrize("heights", [np.zeros((2, 2)), np.zeros((40, 300)), np.eye(9) * -50])
@pytest.mark.parametrize("size", [0.5, 30_000.0])
def test_any_terrain_can_be_watered(maker, heights, size):
    land = watered(maker, sv.Terrain(heights, size), rain=1.0, sea_level=None, seed=0)
    assert land.water.shape == land.heights.shape == heights.shape


def test_the_beds_of_version_1_stay(maker):
    """Saved scenes stand on them. A change needs a new version."""
    land = watered(maker, vale(), rain=1.0, sea_level=None, seed=0)
    cuts, (x, z) = vale().heights - land.heights, grid_of(SIZE, 513)
    found = [cuts.sum(), *(np.average(each, weights=np.abs(cuts)) for each in (np.abs(x), z))]
    assert found == pytest.approx([1013.9, 35.14, 445.6], rel=0.002)


def test_map_coordinates_change_nothing(maker):
    near = watered(maker, vale(side=257), rain=1.0, sea_level=None, seed=0)
    far = watered(maker, vale(side=257, centre=(5e5, 4e6)), rain=1.0, sea_level=None, seed=0)
    assert far.heights == pytest.approx(near.heights, abs=1e-3)
