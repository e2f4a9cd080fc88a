"""Which points of one picture another does not show."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array

_SLACK_PIXELS, _SLACK_SHARE = 0.75, 0.05  # Flow changes over the pixel by which a point is missed.


def occlusion(there: Array, back: Array) -> Array:
    """255 where the flow `there` leaves the picture, or none of the four pixels at its end leads
    `back` (Sundaram, Brox and Keutzer 2010), and 0 elsewhere."""
    height, width = there.shape[:2]
    forward, backward = (np.ascontiguousarray(x, "f4").view("c8")[..., 0] for x in (there, back))
    x = np.arange(width, dtype="f4") + forward.real
    y = np.arange(height, dtype="f4")[:, None] + forward.imag
    is_inside = (x >= -0.5) & (x <= width - 0.5) & (y >= -0.5) & (y <= height - 0.5)
    left, top = (np.floor(np.where(is_inside, each, 0)).astype(np.int32) for each in (x, y))
    slack, returns = _SLACK_PIXELS + _SLACK_SHARE * np.abs(forward), np.zeros_like(is_inside)
    for row in top, top + 1:
        for column in left, left + 1:
            pixels = row.clip(0, height - 1) * width + column.clip(0, width - 1)
            returns |= np.abs(forward + backward.take(pixels)) < slack
    return np.where(is_inside & returns, np.uint8(0), np.uint8(255))
