"""Still water."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector2, Vector3, number, setting, vector
from skyvale.scene.color import linear_color


@dataclass(eq=False)
class Lake(Settings):
    """Water at the height `level`, wherever the ground is lower within `radius` metres of `centre`.

    Attributes:
        centre: World (x, z).
        color: The albedo of deep water.
        absorption: The extinction of red, green and blue, per metre.
        ripples: Scales the waves that the wind raises; 0 is a mirror in any wind.
    """

    level: float = setting(number(), 0.0)
    centre: Vector2 = setting(vector(2), (0.0, 0.0))
    radius: float = setting(number(0.0, above=True), 1000.0)
    color: Vector3 = setting(linear_color, (0.006, 0.03, 0.034))
    absorption: Vector3 = setting(linear_color, (0.45, 0.16, 0.18))
    ripples: float = setting(number(0.0), 1.0)
