"""Suns, moons and lamps."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from skyvale.core.settings import Settings, Vector3, flag, number, one_of, optional, setting, vector
from skyvale.scene.color import linear_color

SkyMode = Literal["light_and_sky", "light_only", "sky_only"]
SUN_DIAMETER = 0.53  # Degrees, from the Earth.


@dataclass(eq=False)
class DirectionalLight(Settings):
    """A distant light of some `color`. `direction` points towards it, and may have any length.

    At `energy` 1 a white matte surface that faces it is 1.0, as in Godot. `angular_diameter` is
    in degrees. `sky_mode` says whether it lights the world, fills a LIGHTn slot of the sky
    shader, or both. The brightest light with `shadows` casts them all; the others cast only
    those of mountains. In a scene with ground, a light below the horizon has set.

    With `turns_with_sky`, `direction` is in the sky's own space and follows `sky_rotation`, as a
    photograph's sun does. With `dims_with_sky`, it lights the world no more than the sky makes
    plausible: faintly under a dark sky, and not at all under an overcast one.
    """

    direction: Vector3 = setting(vector(3, nonzero=True), (0.0, 0.0, 1.0))
    energy: float = setting(number(), 1.0)
    color: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    angular_diameter: float = setting(number(0.0, 180.0), 0.0)
    sky_mode: SkyMode = setting(one_of("light_and_sky", "light_only", "sky_only"), "light_and_sky")
    shadows: bool = setting(flag, True)
    turns_with_sky: bool = setting(flag, False)
    dims_with_sky: bool = setting(flag, False)

    @property
    def unit_direction(self) -> Vector3:
        """`direction` at a length of 1."""
        x, y, z = self.direction
        length = math.hypot(x, y, z)
        return x / length, y / length, z / length


@dataclass(eq=False)
class PointLight(Settings):
    """A lamp at `position` that shines equally in all directions.

    Attributes:
        energy: The value of a white matte surface that faces it from 1 m. It falls as 1/d².
        color: In linear light.
        radius: Of the bulb, in metres. It softens highlights and shadows, and nothing inside it
            casts a shadow. The bulb itself is not drawn: give a mesh some `emission` for that.
        range: The distance in metres at which the light has faded to nothing. With None, that is
            where it is too faint to see by night. A short range makes many lamps cheaper.
        shadows: Whether it casts shadows, while it is among the few nearest to the camera.
    """

    position: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    energy: float = setting(number(0.0), 1.0)
    color: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    radius: float = setting(number(0.001, 100.0), 0.05)
    range: float | None = setting(optional(number(0.0, above=True)), None)
    shadows: bool = setting(flag, True)


@dataclass(eq=False)
class SpotLight(PointLight):
    """A lamp that shines in a cone. Along its axis it is as bright as a `PointLight`.

    `position`, `energy`, `color`, `radius`, `range` and `shadows` are as for that.

    Attributes:
        direction: The way that it shines, at any length.
        angle: Degrees from the axis to the edge of the cone.
        inner_angle: Degrees from the axis to where it starts to fade. None is half of `angle`.
    """

    direction: Vector3 = setting(vector(3, nonzero=True), (0.0, -1.0, 0.0))
    angle: float = setting(number(0.0, 90.0, above=True), 45.0)
    inner_angle: float | None = setting(optional(number(0.0, 90.0)), None)


Light = DirectionalLight | PointLight | SpotLight
