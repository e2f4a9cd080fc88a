"""Colours. Plain tuples are linear light; a `Color` is sRGB, as in Godot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector3, vector


def srgb_to_linear(encoded: ArrayLike) -> Array:
    """The sRGB curve's inverse, unclamped."""
    value = np.asarray(encoded)
    curved = ((np.maximum(value, 0.0) + 0.055) / 1.055) ** 2.4
    return np.asarray(np.where(value < 0.04045, value / 12.92, curved))


def linear_to_srgb(linear: ArrayLike) -> Array:
    """The sRGB curve, unclamped."""
    value = np.asarray(linear)
    curved = 1.055 * np.maximum(value, 0.0) ** (1 / 2.4) - 0.055
    return np.asarray(np.where(value < 0.0031308, value * 12.92, curved))


def to_bytes(values: Array) -> Array:
    """Numbers from 0 to 1 as the nearest uint8. Others are clipped."""
    return np.asarray(np.clip(values, 0.0, 1.0) * 255.0 + 0.5, np.uint8)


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
