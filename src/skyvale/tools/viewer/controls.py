"""All that the author has set on top of the scene."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, get_args

from skyvale.core.settings import (
    Settings,
    Vector2,
    Vector3,
    check_of,
    flag,
    instance_of,
    integer,
    number,
    one_of,
    optional,
    setting,
    vector,
)
from skyvale.render.frame.options import Debug, Quality
from skyvale.scene.biomes import BIOMES
from skyvale.scene.camera import Camera, Lens
from skyvale.scene.environment import TONE_MAPS, ToneMap
from skyvale.scene.motion import calendar_date
from skyvale.scene.scene import Scene
from skyvale.scene.sky import ShaderMaterial
from skyvale.scene.weather import WEATHER_NAMES, Weather
from skyvale.scene.wind import Wind
from skyvale.world.landscape import LAND_NAMES

Stage = Literal["sky", "spheres", "world"]

PINHOLE = math.inf


def _values(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError("a dictionary of uniforms' values")
    return MappingProxyType(dict(value))


def _weather(value: Any) -> Any:
    """A name is kept, since it also stands for a wind and for clouds."""
    return value if isinstance(value, Weather) else one_of(*WEATHER_NAMES)(value)


@dataclass(eq=False)
class Controls(Settings):
    """The settings in `Viewer.controls`. `None` leaves a thing as the scene has it.

    Attributes:
        stage: The "sky" alone, with "spheres", or over the "world": the scene's own, if it has
            one, or else the valley.
        tuned: Values of the sky's uniforms, which `Viewer.tune` sets. `None` is the default.
        hour: Places the sun and the moon, as `set_time_of_day` does.
        sun: The direction of the first light, whatever the hour.
        sun_energy: That light's energy.
        wind: Replaces the scene's.
        stops: Exposure, in doublings.
        tonemap: As for an `Environment`.
        camera: For the scene itself. `valley_camera` is for the valley under a bare sky, and for
            any `land`.
        valley_seed: Chooses that valley or land.
        f_number: As for a `Lens`, like `focus_distance`. `math.inf` is a pinhole.
        focus_point: What to focus on, in shares of the picture's width and height.
        debug: As for a `Renderer`, like `quality`. `roughness` is for "radiance".
        render_scale: Of moving pictures. `None` is as high as keeps them smooth.
        times_passes: Whether each pass is timed.
        land: The name of a land to show in place of the scene's world, with `biome` on it.
        date: Sets the season and the sun's path, as `set_date` does.
        weather: As for `set_weather`.
    """

    stage: Stage = setting(one_of(*get_args(Stage)), "sky")
    tuned: Mapping[str, Any] = setting(_values, default_factory=dict)
    hour: float | None = setting(optional(number(0.0, 24.0)), None)
    sun: Vector3 | None = setting(optional(vector(3, nonzero=True)), None)
    sun_energy: float | None = setting(optional(number()), None)
    wind: Wind | None = setting(optional(instance_of(Wind)), None)
    stops: float = setting(number(-30.0, 30.0), 0.0)
    tonemap: ToneMap | None = setting(optional(one_of(*TONE_MAPS)), None)
    camera: Camera | None = setting(optional(instance_of(Camera)), None)
    valley_camera: Camera | None = setting(optional(instance_of(Camera)), None)
    valley_seed: int = setting(integer(0, 2**64 - 1), 0)
    f_number: float | None = setting(optional(check_of(Lens, "f_number")), None)
    focus_distance: float | None = setting(optional(number(0.0, above=True)), None)
    focus_point: Vector2 | None = setting(optional(vector(2)), None)
    debug: Debug | None = setting(optional(one_of(*get_args(Debug))), None)
    roughness: float = setting(number(0.0, 1.0), 0.0)
    quality: Quality = setting(one_of(*get_args(Quality)), "medium")
    render_scale: float | None = setting(optional(number(0.1, 1.0)), None)
    times_passes: bool = setting(flag, False)
    land: str | None = setting(optional(one_of(*LAND_NAMES)), None)
    biome: str | None = setting(optional(one_of(*BIOMES)), None)
    date: datetime.date | None = setting(optional(calendar_date), None)
    weather: Weather | str | None = setting(optional(_weather), None)

    def yield_to(self, new: Scene, old: Scene) -> None:
        """Let go of whatever the author has since edited in the scene: the latest edit shows.

        As in Godot, a shader's new default does not replace a value that was set.
        """
        before, after = (m.parameters if (m := material_of(s)) else {} for s in (old, new))
        self.tuned = {
            name: value
            for name, value in self.tuned.items()
            if name not in after or after[name] == before.get(name)
        }
        if (new.suns, new.hours) != (old.suns, old.hours):
            self.hour = self.sun = self.sun_energy = None
        if new.wind != old.wind:
            self.wind = None
        if new.weather != old.weather:
            self.weather = None
        if new.season != old.season:
            self.date = None
        if new.environment.tonemap != old.environment.tonemap:
            self.tonemap = None
        if new.camera.lens != old.camera.lens:
            self.f_number = self.focus_distance = self.focus_point = None
        if new.camera_path != old.camera_path or (
            new.camera.replace(lens=None) != old.camera.replace(lens=None)
        ):
            self.camera = None


def material_of(scene: Scene) -> ShaderMaterial | None:
    return scene.environment.sky.material if scene.environment.sky else None
