"""The sky and the finish that every generated scene starts with."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.scene.environment import Environment
from skyvale.scene.haze import Haze
from skyvale.scene.origin import relative_to, terrain_origin
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import set_time_of_day
from skyvale.sky.physical_sky import DEFAULT_CLOUD_COVER, physical_sky

_FLOOR_SHARE = 0.1  # Of a terrain, that lies below its floor.
_AIR_HEIGHT_M = 8400.0  # The air thins by a factor of e in this.
_FLOORS_M = -500.0, 9000.0  # The heights of land on Earth.
_OVER_SUMMITS_M = 200.0
_CLOUDS_OVER_EYE_M = 900.0  # At least.

_reliefs: dict[tuple[int, ...], tuple[float, float]] = {}  # The last terrain's, by its revisions.


class Day(NamedTuple):
    """Fair weather at one hour. The defaults are the valley's."""

    hour: float = 16.25  # The sun is 27° high, and shines up the valley's western side valley.
    cloud_cover: float = DEFAULT_CLOUD_COVER
    cirrus: float | None = None
    altocumulus: float | None = None
    aerosol_depth: float = 0.05
    damp: float = 0.0  # From 0 to 1: how thick the low, white haze is, where the land is wet.
    cloud_base: float = 2000.0  # Metres over the land's floor.
    exposure: float = 1.0


_VALLEY_DAY = Day()
_HIGH_ONLY = 0.0002  # A cover that has high clouds, and no cumulus.
_FAIR_DAYS = (  # Seven, so they fall out of step with the lands' six forms and the stances.
    Day(15.9, 0.36, cloud_base=1500),
    Day(8.2, 0.55, cirrus=0.6, aerosol_depth=0.06, damp=0.15, cloud_base=1200),
    Day(14.6, 0.24, cirrus=0.8, aerosol_depth=0.035),
    Day(17.3, 0.32, altocumulus=0.4, aerosol_depth=0.07, cloud_base=1700),
    Day(10.0, 0.44, cirrus=0.1, cloud_base=1200),
    Day(15.4, 0.64, cirrus=1.0, aerosol_depth=0.06, cloud_base=1300),
    Day(9.0, _HIGH_ONLY, cirrus=1.3, altocumulus=0.55, aerosol_depth=0.04),
)
_DRY_SUN_HOURS = 5.2  # From noon. Bare land has only its shadows to show its form.
_CRISP_AIR_M = 40_000.0, 32_000.0, 21_000.0  # Extinction distances, at this aerosol depth:
_CRISP_AEROSOL = 0.04
# A wide view has much bright sky, which leads the meter to leave green land too dark.
_EXPOSURE = 1.3
_GAP_AHEAD_M = 450.0  # The gap in the clouds then lights the foreground and the middle distance.
_DAMP_DISTANCE_M, _DAMP_HEIGHT_M = 9000.0, 140.0  # Of the thickest such haze.


def usual_day(seed: int, rain: float) -> Day:
    """A seed's day. In a dry country it has fewer and higher clouds, and a lower sun."""
    day, wet = _FAIR_DAYS[seed % len(_FAIR_DAYS)], min(1.2 * math.sqrt(rain), 1.0)
    low_sun = 12 + math.copysign(_DRY_SUN_HOURS, day.hour - 12)
    hour = (
        low_sun + wet * (day.hour - low_sun) + np.random.default_rng([seed, 1]).uniform(-0.4, 0.4)
    )
    return day._replace(
        hour=round(hour, 2),
        cloud_cover=max(round(day.cloud_cover * (0.2 + 0.8 * math.sqrt(wet)), 3), _HIGH_ONLY),
        damp=day.damp * wet,
        exposure=round(1 + (_EXPOSURE - 1) * math.sqrt(wet), 2),
        cloud_base=day.cloud_base * (1.5 - 0.5 * wet),
    )


def under_sky(
    seed: int, hour: float | None, cloud_cover: float | None, day: Day = _VALLEY_DAY
) -> Scene:
    """An empty scene whose origin is in the sun, or the moonlight, at time 0."""
    cover = day.cloud_cover if cloud_cover is None else cloud_cover
    sky = physical_sky(cover, aerosol_depth=day.aerosol_depth, seed=seed)
    assert sky.material is not None
    sky.material.set_shader_parameter("cirrus", day.cirrus)
    sky.material.set_shader_parameter("altocumulus", day.altocumulus)
    scene = Scene(
        environment=Environment(
            sky=sky,
            tonemap="aces",
            white=2.0,
            auto_exposure=True,
            bloom=0.03,
            ambient_occlusion=True,
        )
    )
    set_time_of_day(scene, day.hour if hour is None else hour)
    open_clouds(scene)
    return scene


def settle_air(scene: Scene, day: Day) -> None:
    """Lay the haze on the land's floor and the clouds over it, and put the camera in the sun."""
    assert scene.terrain and scene.environment.sky and scene.environment.sky.material
    clouds, (floor, summit) = scene.environment.sky.material, floor_and_summit(scene)
    scene.environment.exposure, scene.environment.white = day.exposure, 3.0
    clearer = math.exp(np.clip(floor, *_FLOORS_M) / _AIR_HEIGHT_M)
    clearer *= math.sqrt(_CRISP_AEROSOL / day.aerosol_depth)  # Half of the haze is dust.
    scene.environment.haze = Haze(
        tuple(np.multiply(_CRISP_AIR_M, clearer)),
        base_height=floor,
        mist_distance=_DAMP_DISTANCE_M / day.damp if day.damp else None,
        mist_height=_DAMP_HEIGHT_M,
    )
    # A fair day's clouds clear the summits, so that none need be drawn in front of the land.
    least = max(summit + _OVER_SUMMITS_M, scene.camera.position[1] + _CLOUDS_OVER_EYE_M)
    base = max(day.cloud_base + floor, least)
    clouds.set_shader_parameter("cloud_base", base)
    ahead = np.subtract(scene.camera.position, _GAP_AHEAD_M * np.array(scene.camera.axes()[2]))
    origin = relative_to(terrain_origin(scene.terrain), tuple(ahead.tolist()))
    clouds.set_shader_parameter("cloud_gap_origin", origin)
    open_clouds(scene)


def floor_and_summit(scene: Scene) -> tuple[float, float]:
    """The height of the land's low ground, and of its top short of the outermost surroundings."""
    sea = scene.sea.level if scene.sea else -math.inf
    if scene.terrain is None:
        return (sea, sea) if scene.sea else (0.0, 0.0)
    levels = scene.terrain.levels()[:2]
    key = tuple(each.revision for each in levels)
    if (relief := _reliefs.get(key)) is None:
        heights = scene.terrain.heights
        floor = float(np.quantile(heights[:: len(heights) // 64 + 1], _FLOOR_SHARE))
        _reliefs.clear()
        relief = _reliefs[key] = floor, max(float(each.heights.max()) for each in levels)
    return max(relief[0], sea), relief[1]


def lift_clouds(scene: Scene) -> None:
    """Make the built-in sky's clouds those of a fair day, which clear the summits."""
    assert scene.environment.sky and scene.environment.sky.material
    clouds = scene.environment.sky.material
    (base,), (_, summit) = clouds.uniform_values()["cloud_base"], floor_and_summit(scene)
    clouds.set_shader_parameter("cloud_base", max(base, summit))
    clouds.set_shader_parameter("cloud_thickness", None)


def open_clouds(scene: Scene) -> None:
    assert scene.environment.sky and scene.environment.sky.material
    highest = max(scene.suns, key=lambda light: light.direction[1] * bool(light.energy))
    scene.environment.sky.material.set_shader_parameter("cloud_gap", highest.direction)
