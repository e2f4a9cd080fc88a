"""The places of the sun and the moon, and the options that set them."""

import copy
import datetime
import functools
import pickle

import numpy as np
import pytest

import skyvale as sv
from skyvale.tools.cli.options import AdapterOptions, SceneOptions


def elevation(direction):
    return np.degrees(np.arcsin(direction[1]))


def moon_at(*arguments):
    scene = sv.Scene()
    sv.set_time_of_day(scene, *arguments)
    return scene.lights[1]


@pytest.mark.parametrize(
    ("hour", "date", "latitude", "angles"),
    [
        (12, "2024-06-20", 50.0, (63.44, 180)),
        (12, "2024-12-21", 50.0, (16.56, 180)),
        (12, "2024-06-20", -34.0, (32.56, 0)),
        (6, "2024-03-20", 40.0, (0, 90)),
        (18, "2024-09-22", -40.0, (0, 270)),
        (0, "2024-06-20", 80.0, (13.44, 0)),
        (9, "2024-03-20", 0.0, (45, 90)),
    ],
)
def test_the_sun_at_solstices_and_equinoxes(hour, date, latitude, angles):
    expected = sv.direction_from_angles(*angles)
    assert sv.sun_direction(hour, date, latitude) == pytest.approx(expected, abs=0.004)


def test_north_is_minus_z_until_it_is_turned():
    assert sv.direction_from_angles(0, 0) == pytest.approx((0, 0, -1))
    assert sv.direction_from_angles(0, 90) == pytest.approx((1, 0, 0))
    x, y, z = sv.sun_direction(15.0)
    assert sv.sun_direction(15.0, north=90) == pytest.approx((-z, y, x))


def test_hours_run_on_into_the_next_day():
    tomorrow = sv.sun_direction(6.0, datetime.date(2024, 4, 2))
    assert sv.sun_direction(30.0, "2024-04-01") == pytest.approx(tomorrow)


@pytest.mark.parametrize(
    ("hour", "date", "side"), [(18.3, "2024-04-08", 1), (6.98, "2025-03-14", -1)]
)
def test_the_moon_is_in_line_with_the_sun_at_eclipses(hour, date, side):
    latitude = -89.0 * side  # Where it is night.
    moon, sun = moon_at(hour, date, latitude).direction, sv.sun_direction(hour, date, latitude)
    assert side * np.dot(moon, sun) > np.cos(np.radians(1.0))


def test_moonlight_follows_the_phase_and_rises_after_sunset():
    full, half, new = (moon_at(23, f"2024-08-{day:02}").energy for day in (19, 12, 4))
    assert full == pytest.approx(1 / 500, rel=0.15)
    assert 0.05 < half / full < 0.15 and new < 0.001 * full
    assert moon_at(19.1).energy == 0 < moon_at(19.8).energy < full


def test_the_moon_comes_and_goes_and_other_lights_stay():
    sun, lamp = sv.DirectionalLight(energy=3.0), sv.DirectionalLight((1, 1, 1))
    scene = sv.Scene(lights=[sun, lamp])
    for hour in (22, 23):
        sv.set_time_of_day(scene, hour)
    assert len(scene.lights) == 3 and elevation(scene.lights[1].direction) > 20
    scene = pickle.loads(pickle.dumps(copy.deepcopy(scene)))
    sv.set_time_of_day(scene, 12)
    assert scene.lights == [sun.replace(direction=sv.sun_direction(12)), lamp]


@pytest.mark.parametrize(
    "date",
    [
        datetime.datetime(2024, 6, 21, 18, 30),
        datetime.datetime(2024, 6, 21, 0, 0, 1, tzinfo=datetime.UTC),
        "2024-06-21 18:30",
        "20240621T18",
    ],
)
def test_a_date_with_a_time_of_day_is_refused(date):
    for call in (sv.sun_direction, sv.Hours, functools.partial(sv.set_time_of_day, sv.Scene())):
        with pytest.raises(sv.SkyvaleError, match="date must be a date without a time of day"):
            call(12, date=date)


def test_midnight_stands_for_its_day():
    assert sv.Hours(9, date=datetime.datetime(2024, 6, 21)).date == datetime.date(2024, 6, 21)


def test_a_scene_file_with_a_time_in_its_date_opens_and_says_so(tmp_path):
    (tmp_path / "a.toml").write_text("format = 1\n[hours]\nstart = 9\ndate = 2024-06-21T18:30:00")
    with pytest.warns(sv.SkyvaleWarning, match=r"a\.toml:4:1: hours\.date .* 18:30"):
        assert sv.load_scene(tmp_path / "a.toml").hours == sv.Hours(9, date="2024-06-21")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sv.sun_direction(float("nan")), "hour must be a finite number"),
        (lambda: sv.sun_direction("noon"), "hour must be"),
        (lambda: sv.sun_direction(12, "19.8.2024"), "date must be a date"),
        (lambda: sv.sun_direction(12, latitude=91), "latitude must be"),
        (lambda: sv.direction_from_angles(100, 0), "elevation must be"),
        (lambda: sv.set_time_of_day(12, sv.Scene()), "takes a Scene"),
        (lambda: sv.physical_sky(30), "cloud cover must be"),
        (lambda: sv.physical_sky(aerosol_depth=-1), "aerosol_depth must be"),
        (lambda: sv.valley(hour=float("inf")), "hour must be"),
    ],
)
def test_bad_values_are_refused_by_name(call, message):
    with pytest.raises(sv.SkyvaleError, match=message):
        call()


def test_the_default_valley_is_lit_from_the_side():
    scene = sv.valley()
    (sun,), view = scene.lights, np.subtract(scene.camera.target, scene.camera.position)
    assert 15 < elevation(sun.direction) < 30
    assert abs(np.dot(sun.direction, view)) < 0.5 * np.linalg.norm(view)
    assert scene.environment.sky.material.parameters["cloud_gap"] == pytest.approx(sun.direction)


def test_the_command_line_sets_hour_and_clouds(tmp_path):
    scene = SceneOptions(hour=22.0, clouds=0.6).load(None, AdapterOptions())
    assert scene.lights[0].direction == sv.sun_direction(22.0) and len(scene.lights) == 2
    assert scene.environment.sky.material.get_shader_parameter("cloud_cover") == pytest.approx(0.6)

    shader = tmp_path / "red.gdshader"
    shader.write_text("shader_type sky; void sky() { COLOR = vec3(1.0, 0.0, 0.0); }")
    assert SceneOptions(hour=9.0).load(shader, AdapterOptions()).lights[
        0
    ].direction == sv.sun_direction(9.0)
    with pytest.raises(sv.SkyvaleError, match="only the built-in sky"):
        SceneOptions(clouds=0.5).load(shader, AdapterOptions())
