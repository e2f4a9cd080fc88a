"""How much fog, rain and snow dim the view, and where they lie."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.world import World
from skyvale.scene.haze import Haze
from skyvale.scene.origin import relative_to
from skyvale.scene.season import Season
from skyvale.sky.physical_sky import has_physical_sky
from skyvale.world.lightning import flash_at
from skyvale.world.weather import falling_at

_VEIL = "render/lighting/air/veil.wgsl"
_AT_VISIBILITY = math.log(20.0)  # The optical depth that leaves 5% of a contrast (Koschmieder).
_TOP_SHARE = 0.3  # Above its depth, the layer thins by e in this share of that.
_SHEETS = 0.6  # How much thicker and thinner rain and snow come, unless a visibility is given.
_AROUND_M = 300.0 * np.exp(2j * np.pi * np.arange(8) / 8)
_AUREOLE_DEGREES = 25.0  # The width of the sun's glow in thick fog, which softens shadows.
_WHITE_STOPS = 1.7  # A meter takes fog and falling snow for grey, so photographers open up.
_GLOOMY_MM_H, _GLOOMY_STOPS = 12.0, -0.5  # Nor does it know that rain this heavy is dark.
_WHITE_DEPTH_M = 0.1
# From about how far off the built-in sky draws the rain, by the camera's height over the ground.
_CURTAINS_M = (0.0, 150.0), (1100.0, 450.0)
_FLASH = 0.16  # What a white surface returns at the peak of a flash close by. The sun gives 1.


class Veil(NamedTuple):
    """A layer of `extinction` per metre over the world height `floor`.

    Attributes:
        aloft: Metres from the ground up to `floor`: what falls is round a camera at any height.
        haze_share: How much of the haze is left, so that both together give the visibility.
    """

    extinction: float
    floor: float
    aloft: float
    haze_share: float


def veil_of(world: World) -> Veil | None:
    """None if the weather leaves the air as it is."""
    weather, haze = world.scene.weather, world.scene.environment.haze
    if not (weather and (weather.visibility or weather.rain or weather.snow or weather.lightning)):
        return None
    floor, (rain, snow) = _floor(world), falling_at(world.scene, world.viewpoint[1])
    aloft = max(world.viewpoint[1] - floor, 0.0) if rain or snow else 0.0
    floor += aloft
    if weather.visibility is None:
        return Veil(_falling_extinction(rain, snow), floor, aloft, 1.0)
    wanted = _AT_VISIBILITY / weather.visibility
    hazy = _extinction_at(haze, min(world.viewpoint[1], floor + weather.fog_depth)) if haze else 0.0
    return Veil(max(wanted - hazy, 0.0), floor, aloft, wanted / max(hazy, wanted))


def prepare_veil(world: World, veil: Veil) -> None:
    scene, weather = world.scene, world.scene.weather
    assert weather is not None
    flash, place, light = flash_at(scene, world.time, world.viewpoint), (0.0, 1.0, 0.0), 0.0
    if flash:
        place = relative_to(world.origin, flash.top)
        light = _FLASH * flash.light * scene.environment.camera_exposure
    whiteout = _whiteout(scene.season, veil.floor)
    deck = weather.cloud_deck * has_physical_sky(scene)
    members = uniform_of(
        f"{_VEIL}:Veil",
        flash_place=place,
        flash=light,
        extinction=veil.extinction,
        top=veil.floor + weather.fog_depth - world.origin[1],
        thinning=1.0 / (_TOP_SHARE * weather.fog_depth),
        thickness=veil.extinction * weather.fog_depth * (1.0 + _TOP_SHARE),
        sheets=0.0 if weather.visibility else _SHEETS,
        ending=0.0 if weather.visibility else deck / np.interp(veil.aloft, *_CURTAINS_M),
        whiteout=whiteout,
        open_sky=1.0 - deck,
    )
    world.scope |= Scope(_VEIL, weather_veil=members)
    overhead = max(veil.floor + weather.fog_depth - world.viewpoint[1], 0.0)
    immersed = -math.expm1(-veil.extinction * overhead)
    gloom = min(weather.rain / _GLOOMY_MM_H, 1.0)
    white = 1.0 - (1.0 - immersed) ** (1.0 + 3.0 * whiteout)
    # Lying snow may have raised it already, and white air over that is no whiter.
    raised = max(world.meter_bias, 2.0 ** (_WHITE_STOPS * white * (1.0 - gloom) ** 2))
    world.meter_bias = raised * 2.0 ** (_GLOOMY_STOPS * gloom)
    if world.lights:
        sun, blurred = world.lights[0], _AUREOLE_DEGREES * immersed
        world.lights[0] = sun.replace(angular_diameter=max(sun.angular_diameter, blurred))
        world.scope |= world.lights_and_wind()


def _floor(world: World) -> float:
    """The ground at the viewpoint, or round it where that is higher. Meshes may be anywhere."""
    scene, (x, y, z) = world.scene, world.viewpoint
    if not (scene.terrain or scene.sea or scene.lake):
        return y
    around = scene.ground_at(x + _AROUND_M.real, z + _AROUND_M.imag)
    return float(max(scene.ground_at(x, z), around.mean()))


def _whiteout(season: Season | None, floor: float) -> float:
    """From 0 to 1: how far snow covers the ground, and lights the air from below."""
    if season is None:
        return 0.0
    over_level = math.inf if season.snow_level is None else floor - season.snow_level
    return float(np.clip([season.snow_depth / _WHITE_DEPTH_M, over_level / 100], 0, 1).prod())


def _falling_extinction(rain: float, snow: float) -> float:
    """Per metre: for rain by Atlas (1953), and for snow amid those of Rasmussen et al. (1999)."""
    return float(0.21e-3 * rain**0.74 + 2e-3 * snow**0.8)


def _extinction_at(haze: Haze, height: float) -> float:
    """Of green light, as in layers.wgsl."""
    above = height - haze.base_height
    mist = math.exp(-max(above, 0.0) / haze.mist_height) / (haze.mist_distance or math.inf)
    return math.exp(min(-above / haze.scale_height, 8.0)) / haze.distance[1] + mist
