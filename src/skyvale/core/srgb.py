"""The sRGB curve (IEC 61966-2-1), and bytes for what it gives."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.settings import Array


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
    scaled = np.clip(values, 0.0, 1.0)
    scaled *= 255.0
    scaled += 0.5
    return np.asarray(scaled, np.uint8)
