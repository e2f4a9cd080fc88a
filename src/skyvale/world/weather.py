"""Giving a scene a weather, with the wind and the clouds that go with it."""

from __future__ import annotations

from skyvale.core.settings import checked_argument, instance_of, name_text, optional
from skyvale.scene.scene import Scene
from skyvale.scene.weather import Weather, weather_or_name
from skyvale.sky.physical_sky import has_physical_sky, set_cloud_cover
from skyvale.world.seasons import snowed_under

_CLOUD_COVERS = {"clear": 0.0, "cloudy": 0.65}
_LEAST_WINDS_M_S = {"storm": 16.0}  # A near gale, which raises a sea of 5 m.


def set_weather(scene: Scene, weather: Weather | str | None) -> None:
    """Set `scene.weather`, and for a name also the wind and the clouds that belong to it.

    "storm" raises the wind to 16 m/s. "clear" and "cloudy" set the built-in sky's cloud cover. The
    other names are "overcast", "fog", "rain" and "snow". Where snow falls it also lies, whatever
    the date: `scene.season` gets fresh snow, and a scene without a season gets a winter.
    """
    checked_argument("scene", instance_of(Scene), scene)
    scene.weather = checked_argument("weather", optional(weather_or_name), weather)
    if scene.weather and scene.weather.snow:
        scene.season = snowed_under(scene.season)
    name = name_text(weather) if isinstance(weather, str) else ""
    if scene.wind.speed < _LEAST_WINDS_M_S.get(name, 0.0):
        scene.wind = scene.wind.replace(speed=_LEAST_WINDS_M_S[name])
    if name in _CLOUD_COVERS and has_physical_sky(scene):
        set_cloud_cover(scene, _CLOUD_COVERS[name])


def set_weather_under(
    scene: Scene, weather: Weather | str | None, cloud_cover: float | None
) -> None:
    """For a new scene. A `cloud_cover` that was asked for holds, whatever the weather's name."""
    set_weather(scene, weather)
    if cloud_cover is not None:
        set_cloud_cover(scene, cloud_cover)
