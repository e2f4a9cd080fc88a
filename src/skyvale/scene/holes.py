"""Filling the holes in a grid of heights, or of water levels."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array

_DRY_M = 0.5  # Water that is filled in lies at least this far under the ground.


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


def fill_dry(water: Array, heights: Array, ground: Array) -> Array:
    """`water` with its NaNs at the level of the water near them, or lower to stay under ground.

    `heights` cover the same area, and `ground` is their value at each sample of `water`.
    """
    dry = np.isnan(water)
    lowest, inland = heights, dry
    for _ in range(2):  # Along each axis: the lowest ground in the cells that touch a sample.
        starts = np.linspace(0, len(lowest) - 1, len(inland)).astype(np.intp)
        edged = np.pad(lowest, ((0, 1), (0, 0)), "edge")
        cells = np.minimum.reduceat(np.minimum(edged[:-1], edged[1:]), starts)
        lowest = np.minimum(cells, np.concatenate([cells[:1], cells[:-1]])).T
        edged = np.pad(inland, ((1, 1), (0, 0)), "edge")
        inland = (edged[:-2] & inland & edged[2:]).T
    highest = np.where(inland, lowest - _DRY_M, ground)
    near = highest - _DRY_M if dry.all() else fill_holes(water)
    return np.asarray(np.where(dry, np.minimum(near, highest), water), np.float32)
