"""The sea, rivers and lakes, from their pixels."""

import functools

import numpy as np
import pytest
from shapes import rays
from water.seaside import (
    GLIDE_X,
    LAKES,
    RAPIDS_X,
    RIVER_Z,
    SIDE,
    WATER,
    from_above,
    grey,
    positions,
    river_level,
    seaside,
    shift_between,
)

import skyvale as sv
from skyvale.render.water.spectrum import sea_state

SCENE = seaside()
OUTPUTS = "depth", "normal", "labels", "instances", "flow"
OUT_TO_SEA = sv.Camera((-100, 10, 0), (-200, 10, 0))
BEACH = from_above(-30, 0, 120)
GLIDE = from_above(GLIDE_X, RIVER_Z, 12, river_level(GLIDE_X))
RAPIDS = from_above(RAPIDS_X, RIVER_Z, 12, river_level(RAPIDS_X))
BOTH_LAKES = sv.Camera((270, 150, 90), (270, 12, -150), fov=40)
DIVER = sv.Camera((270, 11, -80), (270, 11, -90), fov=130)


@functools.cache
def renderer_on(backend):
    return sv.Renderer((SIDE, SIDE), backend, antialiasing="none", quality="low", outputs=OUTPUTS)


def draw(backend, camera, time=0.0, previous=None, **changes):
    scene = SCENE.replace(camera=camera, **changes)
    return renderer_on(backend).render(scene, time, previous=previous)


def test_the_sea_reaches_the_horizon(backend):
    labels = draw(backend, OUT_TO_SEA).labels
    assert (labels[: SIDE // 2] == 0).all()
    assert (labels[SIDE // 2 :] == WATER).all()


def test_ground_truth_is_that_of_the_surface(backend):
    calm = {"sea": sv.Sea(waves=0.0)}
    before = sv.Moment.of(SCENE.replace(camera=from_above(-202, 0, 64), **calm), 0.0)
    frame = draw(backend, from_above(-200, 0, 64), 0.1, before, **calm)
    assert frame.depth == pytest.approx(256, abs=0.01)
    assert (frame.labels == WATER).all() and not frame.instances.any()
    assert frame.normal[..., 1] == pytest.approx(1, abs=1e-3)
    assert np.abs(frame.flow - (-2, 0)).max() < 0.01  # The camera went two pixels to the right.


@pytest.mark.parametrize("speed", [6.0, 10.0])
def test_waves_are_as_high_as_the_wind_raises_them(backend, speed):
    significant = 0.21 * speed**2 / 9.81  # Pierson and Moskowitz (1964).
    camera = sv.Camera((-3000, 24 * significant, 0), (-3000, 0, 0), 116, up=(0, 0, -1))
    frames = [draw(backend, camera, time, wind=sv.Wind(speed)) for time in (0, 50, 100)]
    heights = [positions(each)[..., 1] for each in frames]
    assert 4 * np.std(heights) == pytest.approx(significant, rel=0.2)


@pytest.mark.parametrize("direction", [(1, 0), (0, -1)])
def test_waves_travel_with_the_wind(backend, direction):
    camera = sv.Camera((-3000, 20, 0), (-3000, 0, 0), 116, up=(0, 0, -1))  # A metre to a pixel.
    wind = sv.Wind(direction=direction)
    first, second = (positions(draw(backend, camera, t, wind=wind))[..., 1] for t in (0.0, 0.8))
    speed = np.sqrt(9.81 * sea_state(wind.speed, 1.0).peak_length / (2 * np.pi))
    assert shift_between(first, second) == pytest.approx(0.8 * speed * np.array(direction), abs=1.9)


def test_surf_is_white_by_the_shore_and_runs_up_the_beach(backend):
    frames = [draw(backend, BEACH, time) for time in range(7)]
    x = positions(frames[0])[..., 0]
    is_white = np.array([(grey(each) > 0.35) & (each.labels == WATER) for each in frames])
    assert is_white[:, (x > -25) & (x < 0)].mean() > 0.1
    assert is_white[:, x < -70].mean() < 0.01
    wet_columns = [(each.labels == WATER).sum(axis=1)[SIDE // 2] for each in frames]
    assert np.ptp(wet_columns) >= 2
    assert grey(draw(backend, BEACH, sea=sv.Sea(waves=0.0))).max() < 0.35


def test_swash_mirrors_the_sky_and_not_the_sand_under_it(backend):
    camera = sv.Camera((20, 2, 0), (0, 0, -12), fov=12)
    frames = [draw(backend, camera, time, wind=sv.Wind(3.6)) for time in range(7)]
    assert any("mirror" in name for name in frames[0].passes)
    swash = [grey(each)[(each.labels == WATER) & (positions(each)[..., 0] > 1)] for each in frames]
    assert np.quantile(np.concatenate(swash), 0.1) > 0.2  # The sand alone gives 0.05.


def test_only_a_calm_sea_is_worth_a_mirror():
    for speed, has_mirror in (2.0, True), (6.0, False):
        passes = draw("vulkan", OUT_TO_SEA, wind=sv.Wind(speed)).passes
        assert any("mirror" in name for name in passes) == has_mirror


def test_shallows_show_their_bed_and_deep_water_its_own_colour(backend):
    sea = sv.Sea(color=(0.0, 0.0, 0.2), absorption=(1.0, 1.0, 1.0), waves=0.0)
    frame = draw(backend, from_above(-150, 0, 290), sea=sea)
    mirrored = ((1.333 - 1) / (1.333 + 1)) ** 2
    deep, shallow = frame.linear[SIDE // 2, [0, -1], :3]
    assert deep == pytest.approx([mirrored, mirrored, mirrored + 0.2 * (1 - mirrored)], abs=0.004)
    assert shallow[0] > 1.5 * mirrored and shallow[2] < 0.75 * deep[2]


def test_a_river_lies_on_its_slope_and_its_ripples_move_downstream(backend):
    first, second = draw(backend, GLIDE), draw(backend, GLIDE, 0.3)
    x, y, _ = np.moveaxis(positions(first), -1, 0)
    assert (first.labels == WATER).all()
    assert y == pytest.approx(river_level(x), abs=0.005)
    right, down = shift_between(first.normal[..., 0], second.normal[..., 0])
    manning = np.sqrt(1 / 170) / 0.04  # m/s, at a depth of 1 m.
    assert (right, down) == pytest.approx((0.3 * manning * SIDE / 12, 0), abs=1)


def test_a_river_is_white_where_it_is_steep(backend):
    glide, rapids = (grey(draw(backend, camera)) > 0.3 for camera in (GLIDE, RAPIDS))
    assert glide.mean() < 0.02
    assert 0.25 < rapids.mean() < 0.9


def test_two_lakes_lie_at_their_own_levels(backend):
    frame = draw(backend, BOTH_LAKES)
    x, y, z = np.moveaxis(positions(frame), -1, 0)
    for (east, south), level in LAKES.items():
        within = np.hypot(x - east, z - south) < 35
        assert within.sum() > 20 and (frame.labels[within] == WATER).all()
        assert y[within] == pytest.approx(level, abs=0.005)
        assert (frame.labels[np.abs(np.hypot(x - east, z - south) - 50) < 5] != WATER).all()


def test_each_lake_mirrors_its_bank(backend):
    """At a grazing angle, water is far brighter under open sky than under the land."""
    for (east, south), level in LAKES.items():
        camera = sv.Camera((east, level + 1, south + 30), (east, level + 1, south), fov=30)
        frame = draw(backend, camera, wind=sv.Wind(0.0))
        column = grey(frame)[frame.labels[:, SIDE // 2] == WATER, SIDE // 2]
        assert column[1] < 0.5 * column.max()


def test_under_water_the_surface_is_overhead_and_the_distance_is_murky(backend):
    frame = draw(backend, DIVER, wind=sv.Wind(0.0))
    rise = rays(DIVER, (SIDE, SIDE))
    rise = rise[..., 1] / np.linalg.norm(rise, axis=-1)
    assert (frame.labels[rise > 0.2] == WATER).all() and (frame.labels[rise < -0.5] != WATER).all()
    assert positions(frame)[rise > 0.2][:, 1] == pytest.approx(12, abs=0.005)
    assert frame.normal[rise > 0.2][:, 1] == pytest.approx(-1, abs=1e-3)
    rim = np.cos(np.arcsin(1 / 1.333))  # Of Snell's window.
    assert grey(frame)[rise > rim + 0.05].min() > 5 * grey(frame)[rise < rim - 0.05].max()
    red, green, _ = frame.linear[SIDE // 2, SIDE // 2, :3]
    assert green > 2 * red


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
@pytest.mark.parametrize("camera", [OUT_TO_SEA, BEACH, RAPIDS, BOTH_LAKES, DIVER])
def test_both_back_ends_draw_the_same_water(backend, camera):
    first, second = (draw(each, camera, 5.0).rgb.astype(float) for each in ("vulkan", backend))
    assert np.abs(first - second).mean() < 0.3


def test_a_scene_without_water_runs_no_pass_for_it():
    passes = {"water", "sea trace"}
    assert passes <= set(draw("vulkan", BEACH).passes)
    dry = draw("vulkan", BEACH, terrain=SCENE.terrain.replace(water=None), sea=None)
    assert not passes & set(dry.passes)
    assert not (dry.labels == WATER).any()
