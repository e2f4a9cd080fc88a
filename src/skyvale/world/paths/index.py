"""A terrain's paths as index.wgsl reads them."""

from __future__ import annotations

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Gpu
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.scene.footpath import USUAL_WIDTHS, Footpath
from skyvale.scene.origin import terrain_origin
from skyvale.scene.species import Species
from skyvale.scene.terrain import Terrain

_INDEX = "world/paths/index.wgsl"
_CELL_M, _REACH_M = (constants_of(_INDEX, "PATH_")[name] for name in ("cell", "reach"))
_ACROSS = count_of(_INDEX, "PATH_CELLS_ACROSS")
_MOST_IN_A_CELL = 2000  # A software driver's loops end after 65,535 turns, and some read 9 cells.
_MOST_ENTRIES = 5_000_000  # They fit WebGPU's default buffer.
_STEM_ROOM = 0.07  # A tree's clearance, in heights: its roots and its lowest boughs.
_LOW_ROOM = 0.5  # And that of a log, which is half its length, or the least of a bush or a stone.


def room_of(species: Species) -> float:
    """How far it keeps its foot from a path's edge, as a share of its height."""
    if species.label == "tree":
        return _LOW_ROOM if species.is_solid else _STEM_ROOM
    return max(species.crown_radius, _LOW_ROOM * (1 + species.is_solid))


def path_index(gpu: Gpu, terrain: Terrain | None) -> Buffer | None:
    """The binding of that name, if there are any paths."""
    if not (terrain and (paths := [each for level in terrain.levels() for each in level.paths])):
        return None
    segments = _segments(paths, np.array(terrain_origin(terrain)[::2]))
    starts, ends, half_widths = np.split(segments.T[:5].copy(), (2, 4))
    margin = half_widths + np.float32(_REACH_M)
    first = np.floor((np.minimum(starts, ends) - margin) / _CELL_M).astype(np.int32)
    sides = np.floor((np.maximum(starts, ends) + margin) / _CELL_M).astype(np.int32) - first + 1
    if sides.prod(axis=0).sum() > _MOST_ENTRIES:
        raise SkyvaleError("the terrain's paths cover too much ground; use fewer or narrower ones")
    entries = []  # A cell, above a segment's number.
    for step in np.ndindex(*sides.max(axis=1)):
        owners = np.flatnonzero((sides[0] > step[0]) & (sides[1] > step[1]))
        column, row = ((first[axis].take(owners) + step[axis]) & _ACROSS - 1 for axis in (0, 1))
        entries.append((row * _ACROSS + column).astype(np.int64) << 32 | owners)
    listed = np.sort(np.concatenate(entries))
    lengths = np.bincount((listed >> 32) + 1, minlength=_ACROSS**2 + 2)
    if lengths.max() > _MOST_IN_A_CELL:
        raise SkyvaleError(
            f"the terrain's paths have over {_MOST_IN_A_CELL:,} points close together; "
            "use fewer, as one a metre is enough"
        )
    by_cell = segments.view(np.uint32).take(listed & 0xFFFFFFFF, axis=0)
    return Buffer(gpu, np.concatenate([np.cumsum(lengths, dtype=np.uint32), by_cell.ravel()]))


def _segments(paths: list[Footpath], origin: Array) -> Array:
    """WGSL's `Segment`s. A long one is cut up, so that it is listed only in cells near it."""
    starts = np.concatenate([each.points[:-1] for each in paths]) - origin
    steps = np.concatenate([np.diff(each.points, axis=0) for each in paths])
    kinds = [((each.width or USUAL_WIDTHS[each.kind]) / 2, each.kind == "track") for each in paths]
    kinds_by_step = np.repeat(kinds, [len(each.points) - 1 for each in paths], axis=0)
    pieces = (np.hypot(*steps.T) / _CELL_M).astype(np.int32) + 1
    within = np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    rows = np.column_stack([starts, steps / pieces[:, None], kinds_by_step]).repeat(pieces, axis=0)
    rows[:, :2] += within[:, None] * rows[:, 2:4]
    rows[:, 2:4] += rows[:, :2]
    return rows.astype(np.float32)
