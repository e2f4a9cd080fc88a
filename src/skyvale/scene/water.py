"""The colours of water."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import Frozen, Vector3, checked_argument, one_of, setting
from skyvale.scene.color import linear_color


@dataclass(eq=False)
class Water(Frozen):
    """A kind of water. `water` gives the built-in ones, and by default it is "clear".

    Attributes:
        color: The albedo of deep water.
        absorption: The extinction of red, green and blue, per metre.
    """

    color: Vector3 = setting(linear_color, (0.004, 0.015, 0.017))
    absorption: Vector3 = setting(linear_color, (0.42, 0.17, 0.2))


# Pure water absorbs red. Peat's tannin and algae absorb blue, and rock flour and silt scatter.
WATERS = {
    "clear": Water(),
    "glacial": Water((0.028, 0.075, 0.076), (0.8, 0.45, 0.47)),
    "peaty": Water((0.005, 0.0035, 0.002), (0.8, 1.4, 2.8)),
    "green": Water((0.016, 0.023, 0.011), (0.8, 0.75, 1.25)),
    "silty": Water((0.115, 0.085, 0.043), (2.6, 3.0, 3.8)),
    "ocean": Water((0.003, 0.016, 0.032), (0.36, 0.09, 0.07)),
    "coastal": Water((0.005, 0.021, 0.028), (0.42, 0.125, 0.135)),
    "tropical": Water((0.002, 0.018, 0.055), (0.36, 0.055, 0.042)),
}


def water(name: str) -> Water:
    """The built-in `Water` of that name.

    Rivers and lakes are "clear", "glacial", "peaty", "green" or "silty", and seas "ocean",
    "coastal" or "tropical".
    """
    return WATERS[checked_argument("a water's name", one_of(*WATERS), name)]


def water_or_name(value: Any) -> Water:
    try:
        return value if isinstance(value, Water) else WATERS[one_of(*WATERS)(value)]
    except ValueError as names:
        raise ValueError(f"a Water, or {names}") from None
