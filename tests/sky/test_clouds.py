"""The built-in sky's clouds, and their shadows."""

import numpy as np
import pytest
from render.sky.helpers import Probe
from sky.skygazing import LUMINANCE, UP, scene_under, seen

import skyvale as sv

SHADOW = "vec3f(cloud_shadow_at(p))"
GROUND = np.random.default_rng(0).uniform(-4000, 4000, (1500, 3)) * (1, 0, 1)
OFFSETS = [(x, z) for x in (0, 9000, 18000) for z in (0, 9000, 18000)]


@pytest.fixture
def probe(gpu):
    return Probe(gpu, quality="low")


def test_the_cover_is_the_share_of_the_ground_in_shade(probe):
    for cover, error in [(0.0, 0.0), (0.1, 0.04), (0.25, 0.04), (0.5, 0.05), (0.75, 0.05), (1, 0)]:
        scenes = [scene_under(cover, 27, 260, cloud_offset=offset) for offset in OFFSETS]
        light = np.mean([probe(scene, SHADOW, GROUND) for scene in scenes])
        assert 1 - light == pytest.approx(cover, abs=error)


def test_the_ground_is_in_shade_where_a_cloud_hides_the_sun(backend, probe):
    scene, points = scene_under(0.4, 50), GROUND[:40]
    sun = scene.lights[0].direction
    lit = probe(scene, SHADOW, points)[:, 0] > 0.5
    shows = [seen(backend, scene, sun, position=point).mean() > 1500 for point in points]
    assert 0.3 < lit.mean() < 0.85
    assert np.mean(lit == shows) >= 0.9


def test_clouds_and_shadows_drift_with_the_wind(backend, probe):
    scene = scene_under(0.4, 50)
    scene.wind = sv.Wind(speed=10.0, direction=(3, -4))
    drift = np.array([360.0, 0.0, -480.0])
    before, later = seen(backend, scene, UP, 90.0), seen(backend, scene, UP, 90.0, 60.0)
    followed = seen(backend, scene, UP, 90.0, 60.0, drift)
    assert np.abs(followed - before).mean() < 0.5 * np.abs(later - before).mean()
    before = probe(scene, SHADOW, GROUND)
    later, followed = (probe(scene, SHADOW, GROUND + by, time=60.0) for by in (0, drift))
    assert np.abs(followed - before).mean() < 0.4 * np.abs(later - before).mean()


def test_in_a_calm_nothing_moves(backend):
    scene = scene_under(0.4)
    scene.wind = sv.Wind(speed=0.0)
    assert np.array_equal(seen(backend, scene, UP, 90.0), seen(backend, scene, UP, 90.0, 500.0))


def test_an_overcast_has_structure_and_is_three_times_as_bright_overhead(backend):
    scenes = [scene_under(1.0, 40, cloud_offset=offset) for offset in OFFSETS]
    zenith = np.array([seen(backend, scene, UP, 40.0) @ LUMINANCE for scene in scenes])
    horizon = seen(backend, scenes[0], sv.direction_from_angles(0.5, 90)) @ LUMINANCE
    assert zenith.mean() / horizon.mean() == pytest.approx(3.0, rel=0.2)
    assert 0.1 < zenith.std() / zenith.mean() < 0.5
    assert seen(backend, scenes[0], scenes[0].lights[0].direction).max() < 1.0


def test_an_overcast_grows_bluer_as_the_sun_sinks(backend):
    high, low = (seen(backend, scene_under(1.0, x), UP, 40.0).mean((0, 1)) for x in (50, 8))
    assert 1 < high[2] / high[0] < low[2] / low[0]


def test_clouds_shade_themselves_and_have_silver_linings(backend):
    view = sv.direction_from_angles(25, 0)
    front, back = (
        seen(backend, scene_under(0.5, 25, bearing, cirrus=0.0), view, 30.0)
        for bearing in (180, 20)
    )
    is_cloud = front[..., 0] > 0.7 * front[..., 2]
    dark, bright = np.percentile(front[is_cloud] @ LUMINANCE, [2, 98])
    assert 0.5 < bright < 1.0 and dark < 0.5 * bright
    core, lining = np.percentile(back[is_cloud] @ LUMINANCE, [20, 98])
    assert lining > bright and core < 0.3 * lining


@pytest.mark.parametrize("cover", [0.4, 1.0])
def test_nothing_jumps_when_the_moon_takes_over_from_the_sun(backend, cover):
    scene, pictures = scene_under(cover), []
    for hour in np.arange(19.5, 19.66, 0.01):
        sv.set_time_of_day(scene, hour, "2024-08-14")
        pictures.append(seen(backend, scene, (-1, 0.3, 0), 30.0) @ LUMINANCE)
    assert scene.lights[1].energy > 0
    changes = np.abs(np.diff(np.log(pictures), axis=0)).mean(axis=(1, 2))
    assert changes.max() < 1.5 * np.median(changes)


def test_there_is_no_grain(backend):
    """Seen from close up, each texel of the clouds lies near the mean of its neighbours."""
    view = sv.direction_from_angles(25, 0)
    picture = seen(backend, scene_under(0.5, 40, 100), view, 3.0, size=(256, 256)) @ LUMINANCE
    texels = picture[::2, ::2]
    around = (texels[:-2, 1:-1] + texels[2:, 1:-1] + texels[1:-1, :-2] + texels[1:-1, 2:]) / 4
    assert picture.max() > 1.5 * picture.min()
    assert np.abs(texels[1:-1, 1:-1] / around - 1).mean() < 0.006


@pytest.mark.parametrize("quality", ["medium", "high"])
def test_every_quality_shows_the_same_clouds(backend, quality):
    scene, view = scene_under(0.3, 30, 100), sv.direction_from_angles(30, 0)
    low, better = (
        seen(backend, scene, view, 40.0, quality=each).reshape(8, 8, 8, 8, 3).mean(axis=(1, 3))
        for each in ("low", quality)
    )
    assert np.abs(better - low).mean() < 0.08 * low.mean() < 0.3 * low.std()


def test_a_gap_lets_the_sun_reach_the_origin(probe):
    for elevation in (12, 27, 60):
        sun = sv.direction_from_angles(elevation, 0)
        for gap, always in [(sun, True), (None, False)]:
            scenes = [scene_under(0.5, elevation, cloud_offset=o, cloud_gap=gap) for o in OFFSETS]
            assert all(probe(each, SHADOW, [(0, 0, 0)])[0, 0] > 0.9 for each in scenes) == always


def test_altocumulus_fills_more_of_the_sky_as_it_is_raised_and_none_of_a_clear_one(backend):
    def whitened(cover, amount):
        scenes = [
            scene_under(cover, 30, 180, cirrus=0.0, altocumulus=amount, cloud_offset=offset)
            for offset in OFFSETS
        ]
        skies = np.array([seen(backend, scene, UP, 70.0) for scene in scenes])
        return (skies[..., 0] > 0.6 * skies[..., 2]).mean()

    assert whitened(0.0, 1.0) < 0.02 and whitened(0.002, 0.0) < 0.05
    assert 0.1 < whitened(0.002, 0.5) < 0.6 < whitened(0.002, 1.0)
