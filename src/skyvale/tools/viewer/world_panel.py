"""The tabs for the land, the date and the weather."""

from __future__ import annotations

import datetime
import functools
from typing import Any

from imgui_bundle import imgui

from skyvale.scene.biomes import BIOMES
from skyvale.scene.motion import DEFAULT_DATE, calendar_date
from skyvale.scene.recipes import recipe_of
from skyvale.scene.scene import Scene
from skyvale.scene.weather import WEATHER_NAMES, Weather
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.scene_panel import choice_row, slider_row
from skyvale.tools.viewer.state import Viewer
from skyvale.world.landscape import LAND_NAMES

_OWN = "As in the scene"
_CLEAREST_M = 50_000.0  # The slider's end, which stands for no fog.
_MOST_SEED = 2**31 - 1  # That the field takes.
_AMOUNTS = (  # A setting of `Weather`, its slider's end, and its format.
    ("rain", 50.0, "%.1f mm/h"),
    ("snow", 5.0, "%.1f mm/h"),
    ("lightning", 60.0, "%.0f a minute"),
)


def draw_land(viewer: Viewer) -> None:
    controls, recipe = viewer.controls, recipe_of(viewer.loaded.scene) or {}
    before = controls.land, controls.biome, controls.valley_seed
    choice_row(controls, "land", "Land", _titles(LAND_NAMES, _OWN))
    choice_row(controls, "biome", "Biome", _titles(BIOMES, "The usual one"))
    theme.label("Seed")
    changed, seed = imgui.input_int("##seed", min(controls.valley_seed, _MOST_SEED))
    if changed:
        controls.valley_seed = max(seed, 0)
    if before != (controls.land, controls.biome, controls.valley_seed):
        controls.stage, controls.valley_camera = "world", None
        if before[0] is controls.land is None:
            controls.land = recipe["land"] if isinstance(recipe.get("land"), str) else "valley"

    date = controls.date or calendar_date(recipe.get("date", DEFAULT_DATE))
    new_year = date.replace(month=1, day=1)
    days, title = (date - new_year).days, f"{date.day} {date:%B}"
    if (day := slider_row(controls, {"date": None}, "Date", days, (0, 364), title)) is not None:
        controls.date = new_year + datetime.timedelta(round(day))
    theme.note("A new land takes some seconds to make.")


def draw_weather(viewer: Viewer, scene: Scene) -> None:
    controls = viewer.controls
    options = _titles(WEATHER_NAMES, _OWN)
    is_own = isinstance(controls.weather, Weather)
    with theme.named("Weather"):
        theme.label("Weather", changed=controls.weather is not None)
        shown = "These amounts" if is_own else controls.weather
        if (chosen := theme.choice(options, shown)) != shown:
            controls.weather = chosen
    weather = controls.weather if isinstance(controls.weather, Weather) else scene.weather
    weather = weather or Weather()
    slider = functools.partial(slider_row, controls, {"weather": None})

    def change(**amounts: float | None) -> None:
        if controls.weather == "storm":  # Its wind goes with its name.
            controls.wind = controls.wind or scene.wind
        controls.weather = weather.replace(**amounts)

    for name, most, format in _AMOUNTS:
        if (amount := slider(name.title(), getattr(weather, name), (0, most), format)) is not None:
            change(**{name: amount})
    metres, format = weather.visibility or _CLEAREST_M, "%.0f m" if weather.visibility else "no fog"
    if seen := slider("Visibility", metres, (20, _CLEAREST_M), format, logarithmic=True):
        change(visibility=seen if seen < _CLEAREST_M else None)
    if (deck := slider("Overcast", weather.cloud_deck, (0, 1), "%.2f")) is not None:
        change(overcast=deck)


def _titles(names: Any, unset: str) -> dict[Any, str]:
    return {None: unset, **{name: name.capitalize() for name in names}}
