"""Places by latitude and longitude, against GDAL, and the sun by the clock, against pvlib."""

import math
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest

import skyvale as sv

rasterio = pytest.importorskip("rasterio")
warp = pytest.importorskip("rasterio.warp")
spa = pytest.importorskip("pvlib.solarposition")

EVENING = datetime.fromisoformat("2025-07-01T19:30-06:00")
MAPS = {  # The top left corner, and the steps of a column and of a row.
    "UTM": ("EPSG:32612", rasterio.Affine(1000, 0, 260e3, 0, -1000, 4900e3)),
    "another datum": ("EPSG:31287", rasterio.Affine(50, 0, 166e3, 0, -50, 353e3)),
    "degrees past 180": ("EPSG:4326", rasterio.Affine(1e-3, 0, 246, 0, -1e-3, -44)),
    "feet, south up": ("EPSG:2241", rasterio.Affine(100, 0, 3e5, 0, 100, 8e5)),
    "polar": ("EPSG:3413", rasterio.Affine(100, 0, 6e5, 0, -100, -9e5)),
}


def written(folder, crs, transform):
    """A terrain whose highest sample is in row 10 and column 70, and that sample's degrees."""
    heights, path = np.zeros((60, 80), np.float32), folder / "land.tif"
    heights[10, 70] = 100
    profile = {"width": 80, "height": 60, "count": 1, "dtype": "float32"}
    with rasterio.open(path, "w", crs=crs, transform=transform, **profile) as file:
        file.write(heights, 1)
        x, y = file.xy(10, 70)
    (longitude,), (latitude,) = warp.transform(crs, "EPSG:4326", [x], [y])
    return sv.Terrain.from_file(path), latitude, longitude


def degrees_between(a, b):
    return math.degrees(math.acos(min(np.dot(a, b), 1.0)))


def pvlib_sun(when, latitude, longitude, north=0.0):
    sun = spa.get_solarposition(when, latitude, longitude).iloc[0]
    return sv.direction_from_angles(sun.elevation, sun.azimuth, north=north)


@pytest.mark.parametrize("name", MAPS)
def test_a_summit_is_found_by_its_latitude_and_longitude(tmp_path, name):
    terrain, latitude, longitude = written(tmp_path, *MAPS[name])
    assert terrain.height_at(*terrain.locate(latitude, longitude)) > 99
    moved = terrain.replace(centre=(500, -70), size=(900, 300))
    assert moved.height_at(*moved.locate(latitude, math.remainder(longitude, 360))) > 99


def test_the_sun_is_where_pvlib_puts_it():
    random, scene, errors = np.random.default_rng(0), sv.Scene(), []
    for _ in range(60):
        zone = timezone(timedelta(minutes=15 * int(random.integers(-48, 56))))
        when = datetime(1950, 1, 1, tzinfo=zone) + timedelta(random.uniform(0, 150 * 365))
        place = random.uniform(-90, 90), random.uniform(-180, 180)
        sv.set_clock(scene, when, *place)
        errors.append(degrees_between(scene.lights[0].direction, pvlib_sun(when, *place)))
    assert max(errors) < 0.05


def test_the_sun_allows_for_the_turn_of_the_grid(tmp_path):
    terrain, latitude, longitude = written(tmp_path, *MAPS["UTM"])
    scene = sv.Scene(terrain=terrain)

    def error(latitude, longitude):  # UTM's convergence, from this zone's meridian at 111° west.
        north = -(longitude + 111) * math.sin(math.radians(latitude))
        true = pvlib_sun(EVENING, latitude, longitude, north)
        return degrees_between(scene.lights[0].direction, true)

    sv.set_clock(scene, EVENING, latitude, longitude)
    assert error(latitude, longitude) < 0.05
    sv.set_clock(scene, EVENING)
    (longitude,), (latitude,) = warp.transform("EPSG:32612", "EPSG:4326", [300e3], [4870e3])
    assert error(latitude, longitude) < 0.05


def test_the_moon_is_opposite_the_sun_in_an_eclipse():
    scene = sv.Scene()
    sv.set_clock(scene, datetime(2025, 3, 14, 6, 59, tzinfo=UTC), 43.9, -113.6)
    sun, moon = (light.direction for light in scene.lights)
    assert moon[1] > 0.5 and degrees_between(moon, np.negative(sun)) < 1


@pytest.mark.parametrize("when", [EVENING.replace(tzinfo=None), date(2025, 7, 1), 19.5])
def test_a_time_without_a_zone_is_refused(when):
    with pytest.raises(sv.SkyvaleError, match="with a time zone"):
        sv.set_clock(sv.Scene(), when, 0, 0)


@pytest.mark.parametrize(
    ("crs", "words"),
    [
        (None, "names no coordinate system"),
        ("zone 12", "such as"),
        ("EPSG:1", "such as"),
        ("+init=grids/mine:1", "another file"),
        ('LOCAL_CS["site",UNIT["metre",1]]', "on Earth"),
    ],
)
def test_a_terrain_that_is_nowhere_says_why(crs, words):
    place = sv.Georeference((0, 0), (1, 0), (0, -1), crs)
    scene = sv.Scene(terrain=sv.Terrain(np.zeros((2, 2)), georeference=place))
    with pytest.raises(sv.SkyvaleError, match=words):
        scene.terrain.locate(44, -113)
    with pytest.raises(sv.SkyvaleError, match=f"needs a latitude.*{words}"):
        sv.set_clock(scene, EVENING)


def test_half_a_place_is_refused():
    with pytest.raises(sv.SkyvaleError, match="both a latitude and a longitude"):
        sv.set_clock(sv.Scene(), EVENING, 44)
