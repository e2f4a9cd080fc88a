"""Dressing a terrain: what must stay, and what is added."""

import numpy as np
import pytest
from world.planting import as_given
from world.waters import climbs, is_still, is_wet

import skyvale as sv
from skyvale.world.detail import dressed, frames
from skyvale.world.grid import land_maker

CELL = 30.0
X, Z = np.meshgrid((np.arange(101) - 50) * CELL, (np.arange(81) - 40) * CELL)
SIZE = (3000.0, 2400.0)
RIDGES = 60 * np.sin(X / 170 + np.sin(Z / 230)) * np.sin(Z / 140)
# A valley that falls towards +Z between ridged sides.
VALLEY = (500 + 0.3 * np.hypot(X, 60) - 0.03 * Z + RIDGES * np.tanh(X / 900) ** 2).astype("f4")


@pytest.fixture(scope="module")
def dress():
    """With smaller grids than users get."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frames, "_INNER_SIDE", 640)
        patch.setattr(frames, "_RING_SIDE", 256)
        gpu = land_maker(None, None)
        yield lambda terrain, seed=0, **options: dressed(gpu, terrain, seed, **options)


@pytest.fixture(scope="module")
def valley(dress):
    return dress(sv.Terrain(VALLEY, SIZE)).terrain


def samples_of(terrain):
    rows, columns = terrain.heights.shape
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, columns), np.linspace(-0.5, 0.5, rows))
    return terrain.centre[0] + x * terrain.size[0], terrain.centre[1] + z * terrain.size[1]


def steepest(terrain, x, z, step):
    """Of the rises from each place to those a step away along x and z."""
    here = terrain.height_at(x, z)
    ahead = terrain.height_at(x + step, z), terrain.height_at(x, z + step)
    return np.abs(np.subtract(ahead, here)).max(axis=0) / step


def test_every_sample_stays_and_there_is_detail_between_them(valley):
    assert valley.height_at(X, Z) == pytest.approx(VALLEY, abs=1e-6)
    x, z = X[:-1, :-1] + 15, Z[:-1, :-1] + 15
    fourth = np.abs(np.diff(valley.height_at(x[..., None] + np.arange(5) * 5, z[..., None]), 4))
    assert np.median(fourth[np.abs(x) > 900]) > 0.05  # It is 0 for any cubic.
    assert np.abs(valley.height_at(x, z) - sv.Terrain(VALLEY, SIZE).height_at(x, z)).max() < 8


def test_a_seed_gives_the_same_land_and_another_gives_other_detail(dress, valley):
    assert dress(sv.Terrain(VALLEY, SIZE)).terrain == valley
    assert not np.array_equal(dress(sv.Terrain(VALLEY, SIZE), 1).terrain.heights, valley.heights)


def test_a_river_runs_down_the_valley_between_the_samples(valley):
    x, z = samples_of(valley)
    assert is_wet(valley)[(z[:, 0] > 0) & (z[:, 0] < 1200)].any(axis=1).all()
    inside = (np.abs(x) < 1400) & (np.abs(z) < 1150)
    assert climbs(valley, is_still(valley) | ~inside).max() < 0.05


def test_land_goes_on_beyond_the_edge_without_a_wall(valley):
    assert min(valley.levels()[-1].size) > 60_000
    along, inside = np.linspace(-1, 1, 400), steepest(valley, X, Z, 10.0).max()
    for size, centre in [(SIZE, (0, 0)), *((e.size, e.centre) for e in valley.levels()[:2])]:
        x, z = np.hstack([(along, 0 * along + 1), (0 * along - 1, along)]) * np.divide([size], 2).T
        assert steepest(valley, centre[0] + x - 5, centre[1] + z - 5, 10.0).max() < 1.5 * inside
    far = steepest(valley, 4 * X + 15_000, 4 * Z, 250.0).mean()
    assert 0.5 < far / steepest(valley, X, Z, 250.0).mean() < 2


def test_a_hole_is_as_rough_as_the_land_round_it(dress):
    hole = np.hypot(X - 950, Z) < 450
    holed = sv.Terrain(np.where(hole, np.nan, VALLEY), SIZE)
    land = dress(holed).terrain
    assert np.array_equal(holed.holes, hole) and holed.replace(heights=VALLEY).holes is None
    assert land.height_at(X, Z)[~hole] == pytest.approx(VALLEY[~hole], abs=1e-6)
    bends = [
        np.abs(np.diff(e.height_at(X, Z), 2, axis=0))[hole[1:-1]].mean() for e in (holed, land)
    ]
    assert bends[1] > 3 * bends[0]
    assert steepest(land, X, Z, 5.0)[hole].max() < 2


def test_level_water_is_a_lake_and_a_terrace_is_not(dress):
    heights = np.maximum(400 + 0.1 * np.hypot(X + 500, Z), 430.0)
    heights = np.where((X > 600) & (np.abs(heights - 530) < 8), 530, heights)
    land, sea_level = dress(sv.Terrain(heights, SIZE))
    assert land.water_at(-500.0, 0.0) == pytest.approx(430, abs=0.03)
    assert land.height_at(-500.0, 0.0) < 420 and sea_level is None
    assert land.height_at(X, Z)[heights > 430] == pytest.approx(heights[heights > 430], abs=1e-4)
    assert sv.Scene(terrain=land).ground_at(X, Z) == pytest.approx(heights, abs=1.0)


def test_level_ground_at_zero_along_an_edge_is_a_sea_to_the_horizon(dress):
    heights = np.maximum(0.1 * (X + 500) + 15 * np.sin(Z / 300), 0)
    land, sea_level = dress(sv.Terrain(heights, SIZE))
    assert sea_level == 0
    assert (land.height_at(np.linspace(-30_000, -1000, 300)[:, None], Z[:, 0]) < -5).all()
    assert land.height_at(X, Z)[heights > 0] == pytest.approx(heights[heights > 0], abs=1e-4)
    assert dress(sv.Terrain(np.zeros((9, 9)), 300)).sea_level is None


def test_a_large_terrain_has_its_detail_where_it_is_asked_for(dress):
    heights = np.tile(np.hstack([VALLEY, VALLEY[:, ::-1]]), (2, 1))[:, :200]
    place = sv.Georeference((3e5, 48e5), (6000, 0), (0, -4800), "EPSG:32612")
    large = sv.Terrain(heights, (7000, 4800), (90, -40), georeference=place)
    land = dress(large, around=(1200, 300)).terrain
    assert land.height_at(*samples_of(large)) == pytest.approx(heights, abs=1e-3)
    assert np.abs(np.subtract(land.centre, (1200, 300))).max() < 100 and max(land.size) < 4000
    pytest.importorskip("rasterio")
    assert land.locate(43.32, -113.46) == pytest.approx(large.locate(43.32, -113.46))
    assert land.snow_line == pytest.approx(3400, abs=200)  # Idaho's few ice fields.


def test_without_detail_no_height_changes(dress):
    land = dress(sv.Terrain(VALLEY, SIZE, snow_line=700), detail=False).terrain
    assert np.array_equal(land.heights, VALLEY) and (land.size, land.snow_line) == (SIZE, 700)
    assert len(land.levels()) == 3


def test_a_terrain_keeps_its_own_water_maps_and_surroundings(dress):
    ring, water = sv.Terrain(np.full((2, 2), 400), 9000), np.full((2, 2), 520.0)
    own = sv.Terrain(VALLEY, SIZE, surroundings=ring, canopy=np.eye(2))
    land = dress(own).terrain
    assert land.surroundings == ring and land.size == SIZE and land.canopy is own.canopy
    assert land.heights.size > VALLEY.size
    land = dress(sv.Terrain(VALLEY, SIZE, water=water)).terrain
    assert np.array_equal(land.water, water) and np.array_equal(land.heights, VALLEY)


@pytest.mark.parametrize(
    ("shape", "size"), [((2, 2), 0.01), ((2, 2), 1e6), ((2, 900), (9000, 3)), ((40, 7), (5, 5e4))]
)
def test_any_terrain_can_be_dressed(dress, shape, size):
    terrain = sv.Terrain(np.random.default_rng(0).random(shape) * np.min(size) / 10, size)
    land = dress(terrain).terrain
    assert land.height_at(*samples_of(terrain)) == pytest.approx(
        terrain.heights, rel=1e-4, abs=1e-6
    )


def test_an_unknown_version_is_refused(dress):
    with pytest.raises(sv.SkyvaleError, match="version"):
        dress(sv.Terrain(VALLEY, SIZE), version=2)


def test_haze_lies_on_the_floor_or_the_sea_and_clouds_clear_the_summits():
    def air(heights, **options):
        bare = sv.Biome(woodland=None)
        scene = as_given(sv.Terrain(heights, SIZE), biome=bare, **options)
        clouds = scene.environment.sky.material.get_shader_parameter("cloud_base")
        return scene.environment.haze, clouds

    (coast, low), (plateau, high) = air(VALLEY - 700, sea=sv.Sea(0)), air(5 * VALLEY + 1500)
    assert coast.base_height == 0 and 1000 < low < 3000 and 20_000 < coast.distance[1] < 40_000
    assert plateau.base_height == pytest.approx(4200, abs=100) and high > (5 * VALLEY + 1500).max()
    assert coast.distance[0] / plateau.distance[0] == pytest.approx(0.62, abs=0.04)  # Thinner air.


def test_both_back_ends_dress_a_terrain_alike(gpu, valley, dress):
    land = dressed(gpu, sv.Terrain(VALLEY, SIZE), 0).terrain
    for own, other in zip(land.levels(), valley.levels(), strict=True):
        assert np.median(np.abs(own.heights - other.heights)) < 0.01
    assert is_wet(land).sum() == pytest.approx(is_wet(valley).sum(), rel=0.1)
