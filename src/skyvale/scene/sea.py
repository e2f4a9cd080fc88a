"""The sea."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector3, number, setting
from skyvale.scene.color import linear_color


@dataclass(eq=False)
class Sea(Settings):
    """Water at the height `level`, wherever the ground is lower, out to the horizon.

    Attributes:
        color: The albedo of deep water.
        absorption: The extinction of red, green and blue, per metre.
        waves: Scales the height of the waves that the wind raises; 0 is a mirror in any wind.
    """

    level: float = setting(number(), 0.0)
    color: Vector3 = setting(linear_color, (0.003, 0.016, 0.032))
    absorption: Vector3 = setting(linear_color, (0.36, 0.09, 0.07))
    waves: float = setting(number(0.0), 1.0)
