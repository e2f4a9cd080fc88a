"""The clear sky, against a path tracer."""

import functools

import numpy as np
import pytest
from render.sky.helpers import Probe
from sky.path_tracer import Atmosphere
from sky.skygazing import LUMINANCE, UP, scene_under, seen

import skyvale as sv

AIR = Atmosphere(aerosol_depth=0.05, photons=2500)
IN_SPACE = np.pi / AIR.transmittance(UP)  # The irradiance of a sun of energy 1.
VIEWS = [(90, 0), (2, 20), (0.5, 90), (2, 180)]  # The zenith, and the horizon all round.
NATURAL = {"twilight_lift": 0.0, "low_sun_warmth": 0.0}


@functools.cache
def traced(elevation):
    sun = sv.direction_from_angles(elevation, 0)
    views = [sv.direction_from_angles(*view) for view in VIEWS]
    return IN_SPACE * np.array([AIR.radiance(view, sun) for view in views])


def drawn(backend, elevation):
    scene = scene_under(0.0, elevation, **NATURAL)
    views = [sv.direction_from_angles(*view) for view in VIEWS]
    return np.array([seen(backend, scene, view).mean(axis=(0, 1)) for view in views])


@pytest.mark.parametrize("elevation", [70, 27, 8])
def test_zenith_and_horizon_match_the_reference_in_each_channel(backend, elevation):
    assert drawn(backend, elevation) == pytest.approx(traced(elevation), rel=0.1)


@pytest.mark.parametrize(("elevation", "at_horizon"), [(1, 0.1), (-3, 0.15)])
def test_sunset_and_twilight_match_the_reference(backend, elevation, at_horizon):
    found, expected = drawn(backend, elevation), traced(elevation)
    assert found[0] == pytest.approx(expected[0], rel=0.1)
    assert found[1:] @ LUMINANCE == pytest.approx(expected[1:] @ LUMINANCE, rel=at_horizon)


def test_the_sun_on_the_ground_has_the_colour_of_the_air(gpu):
    probe = Probe(gpu, quality="low")
    for elevation in (90, 60, 30, 15, 8):
        scene = scene_under(0.0, elevation, **NATURAL)
        expected = AIR.transmittance(scene.lights[0].direction) * IN_SPACE / np.pi
        assert probe(scene, "light_transmittance(0u)", [UP])[0] == pytest.approx(expected, rel=0.02)
    assert not probe(scene_under(0.0, -3), "light_transmittance(0u)", [UP]).any()


def test_light_and_shade_are_as_in_mountain_air(gpu):
    """The ratios are those of the SPECTRL2 model at 850 hPa, whose air has twice the dust."""
    probe = Probe(gpu, quality="low")
    for elevation, ratio in [(60, 7.8), (30, 5.1), (15, 3.1), (8, 2.0)]:
        scene = scene_under(0.0, elevation, **NATURAL)
        sun = probe(scene, "light_transmittance(0u)", [UP])[0] * scene.lights[0].direction[1]
        shade = probe(scene, "sky_irradiance(p)", [UP])[0]
        assert 1.0 < (sun + shade) @ LUMINANCE / (shade @ LUMINANCE) / ratio < 1.35


def test_dust_whitens_the_sky(backend):
    scene, view = scene_under(0.0), sv.direction_from_angles(40, 90)
    crisp = seen(backend, scene, view).mean(axis=(0, 1))
    scene.environment.sky = sv.physical_sky(0.0, aerosol_depth=0.4)
    milky = seen(backend, scene, view).mean(axis=(0, 1))
    assert milky[0] / milky[2] > 1.5 * crisp[0] / crisp[2]


def test_the_disc_holds_the_suns_light_and_shows_in_a_bake(backend):
    scene, fov = scene_under(0.0, 90), 45.0
    picture = seen(backend, scene, UP, fov, size=(256, 256))
    pixel = 2 * np.tan(np.radians(fov / 2)) / 256
    disc = picture[120:136, 120:136]
    assert (disc - disc.min(axis=(0, 1))).sum(axis=(0, 1)) * pixel**2 == pytest.approx(
        np.pi, rel=0.1
    )
    scene.lights[0].angular_diameter = 20.0
    assert seen(backend, scene, UP).min() > 30
    with sv.Renderer((8, 8), backend) as baker:
        assert baker.bake_panorama(scene, size=(64, 32))[..., :3].max() > 10


def test_the_sky_darkens_steadily_into_the_night(backend):
    scene, levels = scene_under(0.0), []
    for hour in np.arange(17.0, 21.6, 0.15):
        sv.set_time_of_day(scene, hour, "2024-08-04")  # A new moon.
        levels.append(np.median(seen(backend, scene, UP, 60.0) @ LUMINANCE))
    stops = np.diff(np.log2(levels))
    assert -2.0 < stops.min() <= stops.max() < 0.2
    assert 1e-4 < levels[-1] / levels[0] < 1e-3


def test_a_night_has_stars_that_turn_about_the_pole(backend):
    scene, pole, pictures = scene_under(0.0), sv.direction_from_angles(46.5, 0), []
    for hour in (22.0, 22.0 + 23.9345 / 4):
        sv.set_time_of_day(scene, hour, "2024-12-01")
        pictures.append(seen(backend, scene, pole, 20.0, size=(256, 256)) @ LUMINANCE)
    assert pictures[0].max() > 10 * np.median(pictures[0])
    assert np.corrcoef(np.rot90(pictures[0]).ravel(), pictures[1].ravel())[0, 1] > 0.9


def test_the_moon_is_lit_from_the_side_of_the_sun(backend):
    scene = scene_under(0.0)
    sv.set_time_of_day(scene, 20.0, "2024-04-15")  # The first quarter, high in the south-west.
    picture = seen(backend, scene, scene.lights[1].direction, 1.0, size=(256, 256)) @ LUMINANCE
    lit = picture > 0.01 * picture.max()
    assert lit.mean() / (np.pi * 0.26**2) == pytest.approx(0.5, abs=0.08)
    assert lit[:, 128:].sum() > 2 * lit[:, :128].sum()


def test_any_lights_and_any_height_give_a_finite_sky(backend):
    for elevation, height in [(90, 0), (-90, 0), (0, -500), (10, 2400), (10, 9000), (10, 2e5)]:
        for direction in (UP, (0, -1, 0), (0, 0, -1)):
            scene = scene_under(0.5, elevation)
            picture = seen(backend, scene, direction, 120.0, position=(0, height, 0))
            assert 0 < picture.min() <= picture.max() < 60_000


def test_only_a_low_sun_is_warmed(gpu):
    probe = Probe(gpu, quality="low")
    for elevation, stops in [(40, (0, 0, 0)), (5.5, (0.4, -0.06, -0.5))]:
        shown, natural = (
            probe(scene_under(0.0, elevation, **each), "light_transmittance(0u)", [UP])[0]
            for each in ({}, NATURAL)
        )
        assert np.log2(shown / natural) == pytest.approx(stops, abs=0.01)
