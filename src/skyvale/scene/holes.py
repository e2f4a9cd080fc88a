"""Filling the holes in a grid of heights."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array


def fill_holes(heights: Array) -> Array:
    """A smooth sheet over NaNs: pull and push (Gortler et al. 1996), relaxed on each level."""
    holes = np.isnan(heights)
    if not holes.any():
        return heights
    rows, columns = heights.shape
    even = np.pad(heights, ((0, rows % 2), (0, columns % 2)), "edge")
    corners = [even[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    total = sum(np.nan_to_num(corner) for corner in corners)
    count = sum((~np.isnan(corner)).astype(np.float32) for corner in corners)
    with np.errstate(invalid="ignore"):
        coarse = fill_holes(np.asarray(total / count))
    filled = np.where(holes, coarse.repeat(2, 0).repeat(2, 1)[:rows, :columns], heights)
    for _ in range(6):
        edged = np.pad(filled, 1, "edge")
        around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
        np.copyto(filled, (around + filled) / 5, where=holes)
    return filled
