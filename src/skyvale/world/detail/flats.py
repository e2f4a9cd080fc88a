"""Finding lakes and the sea in an elevation file, which shows them as dead level ground."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.world.hydrology.downstream import ends_of
from skyvale.world.hydrology.level import DRY

_LEVEL_M = 2e-3  # Resampling leaves this much rounding on level water.
_SMALLEST_M2, _FEWEST_SAMPLES = 5000.0, 6
_HIGHER_SHARE = 0.85  # Of a lake's shore; the rest is its outlet or its dam. A terrace has half.
_SHORE_SLOPE = 0.05  # On average, at least: a dry pan's edge is gentler.
_SHORE_RISE_M = 3.0  # This is enough, two samples out. A hollow in a file of whole metres has less.
_LAKE_BED, _SEA_BED = (0.12, 14.0), (0.05, 30.0)  # Their slope, and their greatest depth in metres.
_STRIP_ROWS = 128  # Joined at a time, which needs no copy of a large grid.
_UNDER_SHORE_M = 0.02  # So that the outermost level samples are dry.


class Flats(NamedTuple):
    """The `heights` with beds under the water, the `lakes` of a `Measured`, and if there is sea."""

    heights: Array
    lakes: Array | None = None
    has_sea: bool = False


def find_flats(heights: Array, holes: Array | None, cell: float) -> Flats:
    inside = _all_around(heights, np.maximum) - _all_around(heights, np.minimum) < _LEVEL_M
    if holes is not None:
        inside &= ~holes
    if not inside.any() or inside.all():
        return Flats(heights)
    labels = _components(inside)
    count = labels.max() + 1
    sizes = np.bincount(labels[inside], minlength=count)
    levels = np.bincount(labels[inside], heights[inside], count) / np.maximum(sizes, 1)
    labels = _all_around(labels, np.maximum)  # The outermost level samples.
    shore, beside = _shores(_all_around(labels, np.maximum), heights)
    rises, lengths = beside - levels[shore], np.bincount(shore, minlength=count)
    is_water = sizes >= max(_FEWEST_SAMPLES, _SMALLEST_M2 / cell**2)
    is_water &= np.bincount(shore, rises > -_LEVEL_M, count) > _HIGHER_SHARE * lengths
    is_sea = np.isin(np.arange(count), [*labels[[0, -1]].flat, *labels[:, [0, -1]].flat])
    is_sea &= is_water & (np.abs(levels) < _LEVEL_M)
    is_whole = np.array_equal(rises, np.rint(rises))
    least_rise = _SHORE_RISE_M if is_whole else min(_SHORE_SLOPE * 2 * cell, _SHORE_RISE_M)
    is_lake = is_water & ~is_sea
    is_lake &= np.bincount(shore, rises, count) > least_rise * lengths
    if not (is_lake | is_sea).any():
        return Flats(heights)

    inside &= (is_lake | is_sea)[labels]
    offshore = _rounded_distances(inside)
    offshore *= np.float32(cell)
    slopes, depths = np.where(is_sea, np.array([_SEA_BED]).T, np.array([_LAKE_BED]).T).astype("f4")
    offshore *= (slopes / depths)[labels]
    beds = np.tanh(offshore, out=offshore)  # In place, as a grid may take 270 MB.
    beds *= (-depths)[labels]
    beds += heights
    lakes = np.where(is_lake, levels - _UNDER_SHORE_M, DRY).astype(np.float32)[labels]
    return Flats(beds, lakes if is_lake.any() else None, bool(is_sea.any()))


def _shores(labels: Array, heights: Array) -> tuple[Array, Array]:
    """For each side of a labelled sample that borders on another label: its own, and the height."""
    before, after = slice(None, -1), slice(1, None)
    found = []
    for names, grid in (labels, heights), (labels.T, heights.T):
        differ = names[before] != names[after]
        found += [
            (names[a][differ], grid[b][differ]) for a, b in ((before, after), (after, before))
        ]
    shore, beside = map(np.concatenate, zip(*found, strict=True))
    return shore[shore > 0], beside[shore > 0]


def _all_around(grid: Array, join: np.ufunc) -> Array:
    """Each sample joined with its eight neighbours."""
    joined = np.empty_like(grid)
    for first in range(0, len(grid), _STRIP_ROWS):
        end = min(first + _STRIP_ROWS, len(grid))
        strip = grid.take(range(first - 1, end + 1), axis=0, mode="clip")
        edged = np.pad(strip, ((0, 0), (1, 1)), "edge")
        rows = join(join(edged[:-2], edged[2:]), edged[1:-1])
        joined[first:end] = join(join(rows[:, :-2], rows[:, 2:]), rows[:, 1:-1])
    return joined


def _components(mask: Array) -> Array:
    """A number above 0 for each connected part, found by joining the runs along rows."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(mask.shape) * mask
    meets = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    upper, lower, roots = runs[:-1][meets], runs[1:][meets], np.arange(runs.max() + 1)
    while (roots[upper] != roots[lower]).any():
        ends = roots[upper], roots[lower]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        roots = ends_of(roots)
    return np.asarray(roots.astype(np.int32)[runs])


def _rounded_distances(mask: Array) -> Array:
    """Cells from each sample in the mask to the nearest outside it, less at corners."""
    cells = np.where(mask, np.float32(sum(mask.shape)), np.float32(0))
    for _ in range(2):
        steps = np.arange(len(cells), dtype=np.float32)[:, None]
        for way in cells, cells[::-1]:
            way -= steps
            np.minimum.accumulate(way, out=way)
            way += steps
        cells = cells.T
    cells = _all_around(cells, np.add)
    cells /= np.float32(9)
    cells *= mask
    return cells
