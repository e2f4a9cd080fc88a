"""Fitting a picture into half floats without losing the energy of its sun."""

from __future__ import annotations

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array

_LARGEST = float(np.finfo(np.float16).max)
_MOST_SPOTS = 64
_WIDEST = 1 / 36  # Of the picture's height: a radius of 5° in a panorama.
_GROWTH = 1.06


def spread_highlights(light: Array, is_panorama: bool) -> None:
    """Widen each spot that a half float cannot hold, in place, until one can."""
    peaks = np.array([row.max() for row in light])
    for _ in range(_MOST_SPOTS):
        row = int(peaks.argmax())
        if peaks[row] <= _LARGEST:
            return
        rows = _spread(light, row, int(light[row].max(axis=1).argmax()), is_panorama)
        if rows is None:
            break
        peaks[rows] = light[rows].max(axis=(1, 2))
    raise SkyvaleError(
        f"half floats end at {_LARGEST:,.0f}, and too much of this picture is brighter; "
        "keep full floats, or give the sky less energy"
    )


def _spread(light: Array, y: float, x: float, is_panorama: bool) -> slice | None:
    """Grow a disc round the light's centre until its mean fits, and give the rows it fills."""
    height, width, _ = light.shape
    radius = 1.0
    while radius < max(_WIDEST * height * (1 if is_panorama else 2), 4.0):
        rows = slice(max(int(y - radius) - 1, 0), min(int(y + radius) + 3, height))
        down, across = np.arange(height)[rows, None] - y, np.arange(width) - x
        areas = np.ones_like(down)
        if is_panorama:
            across = (across + width / 2) % width - width / 2
            areas = np.sin(np.pi * (down + y + 0.5) / height)
        apart = np.hypot(down, across * areas)
        inside, band = apart <= radius, light[rows]
        weights = np.broadcast_to(areas, inside.shape)[inside]
        mean = weights @ band[inside] / weights.sum()
        rim = band[~inside & (apart <= radius + 1.5)]
        if max(mean.max(), rim.max(initial=0.0)) <= _LARGEST:
            band[inside] = mean
            return rows
        pull = weights * band[inside].max(axis=1).clip(0.0)
        y, x = (
            at + float(pull @ np.broadcast_to(offset, inside.shape)[inside] / pull.sum())
            for at, offset in ((y, down), (x, across))
        )
        radius = max(radius * _GROWTH, radius + 0.25)
    return None
