"""The season of a date, and how a date reaches a scene."""

import datetime

import numpy as np
import pytest

import skyvale as sv
from skyvale.tools.cli.options import AdapterOptions, SceneOptions
from skyvale.world.snowpack import LAPSE, RISES, snowpack_on


def land(biome="alpine", top=1500.0, snow_line=1300.0):
    heights = top * np.linspace(0, 1, 33)[None] ** 4 * np.ones((33, 1))
    return sv.Scene(terrain=sv.Terrain(heights, 4000, snow_line=snow_line), biome=biome)


def lowland(biome):
    return land(biome, 50.0, 6000.0)


@pytest.mark.parametrize("biome", ["alpine", "temperate", "boreal", "steppe", "desert", "tropical"])
def test_the_first_of_august_is_the_summer_that_costs_nothing(biome):
    assert sv.season_on(lowland(biome), "2025-08-01").is_summer


def test_a_temperate_year_has_its_four_seasons():
    january, may, october = (
        sv.season_on(lowland("temperate"), f"2025-{day}") for day in ("01-15", "05-01", "10-15")
    )
    assert january.autumn > 1 and january.snow_level > 300
    assert 0.3 < may.spring < 0.7 and may.autumn == 0
    assert 0.3 < october.autumn < 0.7 and october.spring == 1


def test_the_taiga_is_white_and_frozen_in_january_and_turns_sooner():
    january = sv.season_on(lowland("boreal"), "2025-01-15")
    assert january.snow_depth > 0.2 and january.snow_level < -300 and january.thaw < 0.05
    assert january.ice == 1 and january.ice_level < -100
    boreal, temperate = (sv.season_on(lowland(b), "2025-09-25") for b in ("boreal", "temperate"))
    assert boreal.autumn > temperate.autumn + 0.3


def test_the_southern_year_is_half_a_year_on():
    north, south = sv.season_on(land(), 100, 46.5), sv.season_on(land(), 282.5, -46.5)
    assert north.snow_depth and south == north.replace(latitude=-46.5)


@pytest.mark.parametrize(("biome", "latitude"), [("tropical", None), ("temperate", 3.0)])
def test_the_tropics_have_no_winter(biome, latitude):
    for day in range(0, 365, 15):
        season = sv.season_on(lowland(biome), day, latitude)
        assert season.replace(dryness=0).is_summer


def test_the_steppe_is_green_in_spring_and_parched_in_autumn():
    may, october = (sv.season_on(lowland("steppe"), day) for day in ("2025-05-10", "2025-10-10"))
    assert may.dryness < -0.5 and october.dryness > 0.5


def test_snow_comes_down_in_autumn_and_goes_up_in_spring_as_old_snow():
    autumn, spring = ([sv.season_on(land(), day + k) for k in (0, 15, 30)] for day in (295, 110))
    assert all(np.diff([each.snow_level for each in autumn]) < -100)
    assert all(np.diff([each.snow_level for each in spring]) > 100)
    assert autumn[1].thaw < 0.1 < 0.9 < spring[1].thaw


@pytest.mark.parametrize("biome", ["alpine", "boreal", "steppe"])
def test_no_day_jumps_from_the_one_before(biome):
    heights, scene = np.array([0, 400, 800]), land(biome)

    def state(season):
        rise = (heights - season.height) / 1000
        spring = np.clip(season.spring - season.spring_lag * rise, 0, 1)
        autumn = np.clip(season.autumn + season.autumn_lead * rise, 0, 1)
        snow = season.snow_depth * np.clip((heights - (season.snow_level or 0)) / 300, 0, 1)
        return [*np.maximum(1 - spring, autumn), *snow, season.dryness]

    states = np.array([state(sv.season_on(scene, day)) for day in range(367)])
    assert np.ptp(states[:, :6], axis=0).min() > 0.1
    assert abs(np.diff(states, axis=0)).max() < 0.06


def test_where_it_never_thaws_all_that_falls_is_kept():
    before, after = (snowpack_on(day, -40.0, 0.0, 730.0).depth for day in (300, 330))
    floor = np.argmin(abs(RISES))
    assert after[floor] - before[floor] == pytest.approx(30 * 2 / 300, rel=1e-3)  # 2 mm a day.
    warm = snowpack_on(20, 10.0, 0.0, 730.0).depth
    assert not warm[RISES < 5 / LAPSE].any() and warm[RISES > 15 / LAPSE].all()


def test_a_terrain_from_a_map_knows_its_hemisphere():
    scene = land()
    place = sv.Georeference((170.0, -44.0), (0.05, 0), (0, -0.036), "EPSG:4326")
    scene.terrain.georeference = place
    sv.set_date(scene, "2025-07-15", 12)
    assert scene.season.latitude == pytest.approx(-44) and scene.season.snow_depth > 0.2
    assert scene.lights[0].direction == pytest.approx(sv.sun_direction(12, "2025-07-15", -44))


def test_without_an_hour_the_sun_stays_up_and_on_its_side_of_noon():
    for hour in (7.0, 17.5):
        scene = lowland("boreal")
        sv.set_time_of_day(scene, hour)
        sv.set_date(scene, "2025-12-21")
        x, y, _ = scene.lights[0].direction
        assert y > 0.1 and (x > 0) == (hour < 12)


def test_the_hour_alone_leaves_the_season():
    scene = land()
    sv.set_time_of_day(scene, 12, "2025-01-15")
    assert scene.season is None


def test_falling_snow_lies_whatever_the_date():
    scene = lowland("temperate")
    sv.set_weather(scene, "snow")
    assert scene.season.snow_depth > 0.1 and scene.season.autumn == 1
    sv.set_date(scene, "2025-07-15")
    assert scene.season.snow_depth > 0.1 and scene.season.snow_level is None
    assert scene.season.autumn == 0


@pytest.mark.usefixtures("small_valley")
def test_a_date_leaves_the_view_and_is_saved_and_given_on_the_command_line(tmp_path):
    summer, winter = sv.valley(), sv.valley(date=datetime.date(2025, 1, 15), hour=13)
    assert summer.season is None and winter.camera == summer.camera
    winter.season.thaw = 0.25
    sv.save_scene(winter, tmp_path / "winter.toml")
    assert sv.load_scene(tmp_path / "winter.toml") == winter
    later = SceneOptions(hour=14).load(tmp_path / "winter.toml", AdapterOptions())
    assert later.season == winter.season
    assert later.lights[0].direction == pytest.approx(sv.sun_direction(14, "2025-01-15"))
    south = SceneOptions(date="2025-07-15", latitude=-45).load(None, AdapterOptions())
    assert south.season.snow_depth > 0.2 and south.lights[0].direction[2] < 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"date": "15.01.2025"}, "date must be a date"),
        ({"latitude": 40}, "latitude needs a date"),
        ({"date": "2025-01-15", "latitude": 91}, "latitude must be"),
        ({"date": "2025-01-15", "when": datetime.datetime.now(datetime.UTC)}, "date or when"),
    ],
)
def test_a_wrong_date_is_refused_before_the_land_is_made(given, message):
    with pytest.raises(sv.SkyvaleError, match=message):
        sv.landscape("hills", **given)
