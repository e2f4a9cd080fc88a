"""The six lands, against what is known of real ones."""

import functools
import hashlib
import json

import numpy as np
import pytest

import skyvale as sv
from skyvale.core.cache import without_cache
from skyvale.world.grid import land_maker
from skyvale.world.hydrology.downstream import ends_of
from skyvale.world.lands import LANDS, layout_of, make_land
from skyvale.world.lands.forms import RECIPES
from skyvale.world.lands.network import UNITS_A_METRE, Network
from skyvale.world.lands.processes import Streams

# Between them, these use every process.
SEEDS = {"mountains": 0, "hills": 0, "plains": 1, "coast": 0, "dunes": 1, "canyon": 3}
PLACES = np.array([(0, 0), (700, -1300), (-1500, 900), (1200, 1600), (-6000, -5000), (2e4, 9000)])


@functools.cache
def land(name, seed=None):
    return make_land(land_maker(None, None), name, SEEDS[name] if seed is None else seed)


@pytest.fixture(scope="module", autouse=True)
def lands_are_freed():
    yield
    land.cache_clear()


def cell_of(terrain):
    return terrain.size[0] / (len(terrain.heights) - 1)


def slopes(terrain):
    return np.degrees(np.arctan(np.hypot(*np.gradient(terrain.heights, cell_of(terrain)))))


def around(grid, outside):
    """Each sample's 3 × 3 neighbourhood, along the first axis."""
    framed, (rows, columns) = np.pad(grid, 1, constant_values=outside), grid.shape
    return np.stack([framed[i : i + rows, j : j + columns] for i, j in np.ndindex(3, 3)])


def pond_depths(heights):
    """Water stands until it can leave over the edge."""
    water = np.full_like(heights, np.inf)
    while not np.array_equal(water, lower := np.maximum(heights, around(water, -np.inf).min(0))):
        water = lower
    return water - heights


def grown(commands, streams):
    """The heights and the catchments' sides, in metres, of a network with cells of 256 m."""
    layout = layout_of("hills", 0)
    network = Network(commands, streams, 1, 1024, 64)
    network.start(layout.heights, np.ones_like(layout.steepness), layout.outlets)
    nodes = commands.read_texture(network.erode(4).split(128).erode(3).split(256).erode(3).nodes)
    commands.submit()
    return nodes.get()[..., 0] / UNITS_A_METRE, 16 * np.sqrt(nodes.get()[..., 1])


FLINT = Streams(((100, 20), (10_000, 0.2086)), uneven=0)  # Slope falls as the root of the area.


def test_streams_follow_flints_law_and_reach_the_river(commands):
    heights, sides = grown(commands, FLINT)
    lengths = 256 * np.hypot(*(np.indices((3, 3)).reshape(2, 9) - 1))
    falls = (heights - around(heights, np.inf)) / np.maximum(lengths, 1)[:, None, None]
    for side in 256, 512, 1024:
        alike = np.abs(sides / side - 1) < 0.1
        assert np.median(falls.max(0)[alike]) == pytest.approx(0.364 * 100 / side, rel=0.3)
    down = np.take_along_axis(
        around(np.arange(256**2).reshape(256, 256), 0), falls.argmax(0)[None], 0
    )
    assert (pond_depths(heights) > 1).mean() < 0.002
    assert np.bincount(ends_of(down.ravel())).max() > 0.3 * 256**2


def test_the_network_is_the_same_to_the_bit_on_any_adapter(commands):
    heights, _ = grown(commands, Streams(((16, 40), (500, 30), (5000, 2))))
    assert int((heights * UNITS_A_METRE).sum()) == 75_895_304_433


@pytest.mark.parametrize("name", LANDS)
def test_the_squares_meet_without_a_step(name):
    levels = land(name).terrain.levels()
    assert levels[-1].size[0] > 65_000
    for level in levels[:-1]:
        along = np.linspace(-0.5, 0.5, len(level.heights)) * level.size[0]
        outside = level.surroundings.height_at
        assert level.heights[0] == pytest.approx(outside(along, along[0]), abs=0.05)
        assert level.heights[:, -1] == pytest.approx(outside(along[-1], along), abs=0.05)
        # Nor is there a ramp: further in, the coarser square is still the same land.
        x, z = np.meshgrid(along[::16], along[::16])
        apart = np.abs(level.heights[::16, ::16] - outside(x, z))
        assert np.median(apart) < 0.02 * np.ptp(level.heights)


@pytest.mark.parametrize("name", ["mountains", "hills", "plains", "canyon"])
def test_water_drains(name):
    lowest = land(name).terrain.heights.reshape(256, 8, 256, 8).min((1, 3))
    ponds, dug = pond_depths(lowest), layout_of(name, SEEDS[name]).form.floors.basins
    assert ponds.max() < dug + 8
    assert (ponds > 2).mean() < (0.04 if dug else 0.01)


def test_each_land_is_as_steep_as_its_name():
    mountains, hills, plains = (land(n).terrain for n in ("mountains", "hills", "plains"))
    assert np.ptp(mountains.heights) > 1400 and 150 < np.ptp(hills.heights) < 600
    assert 25 < np.median(slopes(mountains)) < 42
    assert 4 < np.median(slopes(hills)) < 15
    assert np.median(slopes(plains)) < 2
    assert mountains.heights.min() + 575 < mountains.snow_line < mountains.heights.max()
    assert hills.heights.max() < hills.snow_line - 575


def test_talus_lies_at_the_angle_of_repose_and_is_smoother_than_cliffs():
    terrain = land("mountains").terrain
    steepness, talus = slopes(terrain), terrain.scree > 200
    assert talus.mean() > 0.01
    assert np.median(steepness[talus]) == pytest.approx(34, abs=2)
    roughness = np.abs(np.gradient(steepness, axis=0))
    assert 3 * np.median(roughness[talus]) < np.median(roughness[steepness > 50])


def test_hard_beds_make_cliffs_at_one_height():
    terrain, beds = land("canyon").terrain, layout_of("canyon", SEEDS["canyon"]).form.beds
    steepness, heights = slopes(terrain), terrain.heights
    rim = np.quantile(heights, 1 - 0.8 * beds.summits)
    cliff, soft = (bed.thickness for bed in beds.stack[:2])

    def slope_at(depth):
        return np.median(steepness[np.abs(heights - (rim - depth)) < 8])

    assert slope_at(0) < 3
    assert slope_at(cliff / 2) > 68
    assert 27 < slope_at(cliff + 0.7 * soft) < 38


@pytest.mark.parametrize("seed", [1, 2])
def test_slip_faces_stand_at_the_angle_of_repose_under_a_sharp_brink(seed):
    terrain = land("dunes", seed).terrain
    inner = np.s_[100:-100, 100:-100]  # The rim fades into coarser dunes.
    steepness = np.where(terrain.sand == 255, slopes(terrain), 0)[inner]
    assert steepness.max() < 35
    assert (steepness > 30).mean() > 3 * ((steepness > 28) & (steepness < 30)).mean()
    heights = terrain.heights[inner]
    bends = [np.diff(heights, 2, axis).min() / cell_of(terrain) for axis in (0, 1)]
    assert min(bends) < -0.3  # Some 17° from one sample to the next.


def test_barchans_face_away_from_the_wind_over_gravel():
    terrain, heading = land("dunes").terrain, layout_of("dunes", SEEDS["dunes"]).heading
    rise_z, rise_x = np.gradient(terrain.heights)
    downwind = rise_x * heading[0] + rise_z * heading[1] < 0
    assert downwind[(slopes(terrain) > 30) & (terrain.sand == 255)].mean() > 0.85
    assert 0.2 < (terrain.sand == 0).mean() < 0.8
    assert terrain.scree[terrain.sand == 0].mean() > 50


def test_the_coast_has_cliffs_beaches_a_shelf_and_an_open_sea():
    terrain, sea_level, *_ = land("coast")
    heights, steepness = terrain.heights, slopes(terrain)
    assert sea_level == 0 and 0.3 < (heights < 0).mean() < 0.7
    assert ((steepness > 60) & (heights > 5) & (heights < 40)).sum() > 2000
    surf = (terrain.sand > 250) & (heights > -2) & (heights < 0)
    assert surf.sum() > 5000 and 0.5 < np.median(steepness[surf]) < 4
    x, z = layout_of("coast", SEEDS["coast"]).heading
    out, along = np.meshgrid(np.linspace(2500, 32_000, 100), np.linspace(-0.7, 0.7, 100))
    assert terrain.height_at(-out * (x + along * z), -out * (z - along * x)).max() < -5


@pytest.mark.parametrize("name", LANDS)
def test_seeds_differ_in_form_and_layout(name):
    assert len({layout_of(name, seed).form.name for seed in range(100, 106)}) == 6
    count = len(RECIPES[name].forms)
    first, second = (layout_of(name, seed) for seed in (0, count))
    assert first.form == second.form and first.heading != second.heading
    assert not np.array_equal(first.outlets, second.outlets)
    assert np.isfinite(layout_of(name, 2**64 - 1).heights).all()


def test_two_seeds_of_one_form_are_unrelated():
    first, second = (land("hills", seed).terrain.heights[::16, ::16] for seed in (0, 6))
    assert abs(np.corrcoef(np.diff(first).ravel(), np.diff(second).ravel())[0, 1]) < 0.15


VERSION_1 = {
    "mountains": [165.01, 412.31, 584.42, 585.38, 348.28, 321.17],
    "hills": [12.98, 44.49, 18.01, 50.58, 227.72, 151.37],
    "plains": [10.88, 21.11, 17.28, 25.44, 25.11, 28.5],
    "coast": [22.41, -13.42, 70.82, -11.42, 73.4, -86.42],
    "dunes": [23.75, 3.16, 6.46, 14.06, 26.37, 937.44],
    "canyon": [139.96, 315.83, 138.21, 2.45, 140.84, 150.42],
}


@pytest.mark.parametrize("name", LANDS)
def test_the_ground_is_where_saved_scenes_expect_it(name):
    assert land(name).terrain.height_at(*PLACES.T) == pytest.approx(VERSION_1[name], abs=0.05)


def test_the_settings_of_version_1_stay():
    """This guards the forms that no test has time to make. A change needs a new version."""
    numbers = [[form[1:] for form in recipe.forms] for recipe in RECIPES.values()]
    assert hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:12] == "4330256fbee0"


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
@pytest.mark.parametrize("name", ["mountains", "coast", "dunes", "plains"])
def test_an_adapter_that_rounds_differently_makes_the_same_land(gpu, name):
    with without_cache():
        other = make_land(gpu, name, SEEDS[name]).terrain
    for here, there in zip(land(name).terrain.levels(), other.levels(), strict=True):
        assert (np.abs(here.heights - there.heights) > 0.05).mean() < 2e-4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("hill", 0, 1), "mountains.*canyon"),
        (("hills", -1, 1), "seed"),
        (("hills", 0, 2), "version"),
    ],
)
def test_a_land_that_does_not_exist_is_refused(arguments, message):
    with pytest.raises(sv.SkyvaleError, match=message):
        layout_of(*arguments)
