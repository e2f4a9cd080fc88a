"""Giving a scene a weather, with the wind and the clouds that go with it."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import checked_argument, instance_of, name_text, optional
from skyvale.scene.scene import Scene
from skyvale.scene.weather import Weather, weather_or_name
from skyvale.sky.physical_sky import has_physical_sky, set_cloud_cover
from skyvale.world.daylight import floor_and_summit, lift_clouds
from skyvale.world.seasons import let_snow_lie

_CLOUD_COVERS = {"clear": 0.0, "cloudy": 0.5}
# Clouds by what falls from them: stratocumulus, nimbostratus and cumulonimbus.
_RATES_MM_H = 0.0, 6.0, 25.0
_BASES_M = 1050.0, 750.0, 950.0  # Over the land's floor.
_DEPTHS_M = 1500.0, 2400.0, 4000.0
_SNOW_AS_RAIN = 3.0  # Cold air holds less water, so it takes as deep a cloud to give a third.
_CAPPED_ABOVE = 0.62  # On a cloudy day, of the way from the floor to the summit.
_OVER_EYE_M = 400.0  # At least, so that the camera keeps its view.
_LEAST_WINDS_M_S = {"storm": 16.0}  # A near gale, which raises a sea of 5 m.


def set_weather(scene: Scene, weather: Weather | str | None) -> None:
    """Set `scene.weather`, and for a name also the wind and the clouds that belong to it.

    "storm" raises the wind to 16 m/s. "clear" and "cloudy" set the built-in sky's cloud cover. The
    other names are "overcast", "fog", "rain" and "snow". Where snow falls it also lies, whatever
    the date: `scene.season` gets fresh snow, and a scene without a season gets a winter.

    That sky's clouds are also given the weather's base and thickness, so in all but fair weather
    they hide the highest summits.
    """
    checked_argument("scene", instance_of(Scene), scene)
    scene.weather = checked_argument("weather", optional(weather_or_name), weather)
    let_snow_lie(scene)
    name = name_text(weather) if isinstance(weather, str) else ""
    if scene.wind.speed < _LEAST_WINDS_M_S.get(name, 0.0):
        scene.wind = scene.wind.replace(speed=_LEAST_WINDS_M_S[name])
    if has_physical_sky(scene):
        _lay_clouds(scene, name)


def _lay_clouds(scene: Scene, name: str) -> None:
    if name in _CLOUD_COVERS:
        set_cloud_cover(scene, _CLOUD_COVERS[name])
    weather = scene.weather
    if not (name == "cloudy" or (weather and weather.cloud_deck)):
        lift_clouds(scene)
        return
    assert weather and scene.environment.sky and scene.environment.sky.material
    floor, summit = floor_and_summit(scene)
    rate = weather.rain + _SNOW_AS_RAIN * weather.snow
    over_floor = float(np.interp(rate, _RATES_MM_H, _BASES_M))
    if not weather.cloud_deck:
        over_floor = max(over_floor, _CAPPED_ABOVE * (summit - floor))
    base = max(floor + over_floor, scene.camera.position[1] + _OVER_EYE_M)
    clouds = scene.environment.sky.material
    clouds.set_shader_parameter("cloud_base", round(base))
    clouds.set_shader_parameter("cloud_thickness", round(np.interp(rate, _RATES_MM_H, _DEPTHS_M)))


def cloud_layer(scene: Scene) -> tuple[float, float] | None:
    """The heights of the base and of the top of the built-in sky's clouds."""
    if not has_physical_sky(scene):
        return None
    assert scene.environment.sky and scene.environment.sky.material
    values = scene.environment.sky.material.uniform_values()
    (base,), (thickness,) = values["cloud_base"], values["cloud_thickness"]
    return base, base + thickness


def falling_at(scene: Scene, height: float) -> tuple[float, float]:
    """The rain and the snow at a height. They form in the lower half of the clouds."""
    if scene.weather is None:
        return 0.0, 0.0
    layer = cloud_layer(scene)
    share = min(max(1 - 2 * (height - layer[0]) / (layer[1] - layer[0]), 0), 1) if layer else 1
    return scene.weather.rain * share, scene.weather.snow * share


def set_weather_under(
    scene: Scene, weather: Weather | str | None, cloud_cover: float | None
) -> None:
    """For a new scene. A `cloud_cover` that was asked for holds, whatever the weather's name."""
    set_weather(scene, weather)
    if cloud_cover is not None:
        set_cloud_cover(scene, cloud_cover)
