"""What a sky shader sees of a scene at one time."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from skyvale.core.settings import Vector2, Vector3
from skyvale.gpu import Uniform, uniform_of
from skyvale.scene.origin import ZERO, land_origin, relative_to
from skyvale.scene.scene import Scene
from skyvale.scene.weather import Weather
from skyvale.sky.language.extensions import WEATHER

SLOTS, INPUTS = 4, "render/sky/inputs.wgsl:SkyInputs"
_LIGHTS_CONSIDERED = 8  # Godot looks no further for lights to fill the slots.
_QUALITIES = ("low", "medium", "high")
_EMPTY = (0.0, 0.0, 0.0, 0.0)

Vector4 = tuple[float, float, float, float]


class Slot(NamedTuple):
    """A LIGHTn: its direction and angular diameter in radians, its colour and energy."""

    direction: Vector4
    color: Vector4
    lights_world: bool


@dataclass(frozen=True, eq=False)
class Inputs:
    """Each frame has its own, so what was checked against this one need not be checked again."""

    time: float
    position: Vector3
    wind_offset: Vector2
    wind: Vector2
    weather: Vector4 | None  # OVERCAST, RAIN, SNOW and VISIBILITY, unless all are 0.
    slots: tuple[Slot, ...]
    quality: int

    @classmethod
    def of(cls, scene: Scene, time: float, viewpoint: Vector3, quality: str = "high") -> Inputs:
        environment, wind = scene.environment, scene.wind
        speed = wind.speed / math.hypot(*wind.direction)
        x, z = wind.direction[0] * speed, wind.direction[1] * speed
        slots = [
            Slot(
                (*light.unit_direction, math.radians(light.angular_diameter)),
                (*light.color, light.energy * environment.camera_exposure),
                light.sky_mode != "sky_only" and light.energy > 0,
            )
            for light in scene.world_lights()[:_LIGHTS_CONSIDERED]
            if light.sky_mode != "light_only"
        ]
        return cls(
            time % environment.time_rollover,
            relative_to(land_origin(scene) or ZERO, viewpoint),
            wind.blown(time),
            (x, z),
            _amounts(scene.weather),
            tuple(slots[:SLOTS]),
            _QUALITIES.index(quality),
        )

    def at_height(self, height: float) -> Inputs:
        x, y, z = self.position
        return self if height == y else replace(self, position=(x, height, z))

    def seen_by(self, builtins: frozenset[str]) -> tuple[object, ...]:
        """The part that a shader with these built-ins depends on."""
        return (
            "TIME" in builtins and self.time,
            "POSITION" in builtins and self.position,
            "WIND_OFFSET" in builtins and self.wind_offset,
            "WIND" in builtins and self.wind,
            names_weather(builtins) and self.weather,
            names_lights(builtins) and self.slots,
            "QUALITY" in builtins and self.quality,
        )

    @functools.cached_property
    def uniform(self) -> Uniform:
        empty = [_EMPTY] * (SLOTS - len(self.slots))
        return uniform_of(
            INPUTS,
            position=self.position,
            time=self.time,
            wind_offset=self.wind_offset,
            wind=self.wind,
            weather=self.weather or _EMPTY,
            directions=[slot.direction for slot in self.slots] + empty,
            colors=[slot.color for slot in self.slots] + empty,
        )


def _amounts(weather: Weather | None) -> Vector4 | None:
    if weather is None:
        return None
    amounts = weather.cloud_deck, weather.rain, weather.snow, weather.visibility or 0.0
    return amounts if any(amounts) else None


def names_weather(builtins: frozenset[str]) -> bool:
    return not builtins.isdisjoint(WEATHER)


_LIGHT_BUILTINS = frozenset(
    f"LIGHT{slot}_{field}"
    for slot in range(SLOTS)
    for field in ("ENABLED", "DIRECTION", "COLOR", "ENERGY", "SIZE")
)


@functools.lru_cache(64)
def names_lights(builtins: frozenset[str]) -> bool:
    return not _LIGHT_BUILTINS.isdisjoint(builtins)
