"""Suns and moons."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from skyvale.core.settings import Settings, Vector3, flag, number, one_of, setting, vector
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
