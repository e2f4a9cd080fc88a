"""Colours. Plain tuples are linear light; a `Color` is sRGB, as in Godot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector3, vector
from skyvale.core.srgb import srgb_to_linear


@dataclass(frozen=True, slots=True)
class Color:
    """An sRGB-encoded colour with linear alpha. Channels may exceed 1."""

    r: float
    g: float
    b: float
    a: float = 1.0

    def __post_init__(self) -> None:
        try:
            vector(4)((self.r, self.g, self.b, self.a))
        except ValueError:
            raise SkyvaleError(f"the channels of {self} must be finite 32-bit numbers") from None

    @property
    def linear(self) -> Vector3:
        """Red, green and blue in linear light."""
        red, green, blue = srgb_to_linear([self.r, self.g, self.b]).tolist()
        return red, green, blue


def linear_color(value: Any) -> Any:
    """The check of a colour setting, which stores three linear numbers."""
    try:
        return value.linear if isinstance(value, Color) else vector(3)(value)
    except ValueError:
        raise ValueError("a Color, or 3 finite 32-bit numbers in linear light") from None
