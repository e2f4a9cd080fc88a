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


def paths_of(terrain: Terrain | None) -> list[Footpath]:
    return [each for level in terrain.levels() for each in level.paths] if terrain else []


def room_of(species: Species) -> float:
    """How far it keeps its foot from a path's edge, as a share of its height."""
    if species.label == "tree":
        return _LOW_ROOM if species.is_solid else _STEM_ROOM
    return max(species.crown_radius, _LOW_ROOM * (1 + species.is_solid))


def path_index(gpu: Gpu, terrain: Terrain) -> Buffer:
    """The binding of that name, for a terrain that has paths."""
    segments = _segments(paths_of(terrain), np.array(terrain_origin(terrain)[::2]))
    starts, ends, margin = segments[:, :2], segments[:, 2:4], segments[:, 4:5] + _REACH_M
    first = np.floor((np.minimum(starts, ends) - margin) / _CELL_M).astype(np.int32)
    sides = np.floor((np.maximum(starts, ends) + margin) / _CELL_M).astype(np.int32) - first + 1
    counts = sides[:, 0] * sides[:, 1]
    if counts.sum() > _MOST_ENTRIES:
        raise SkyvaleError("the terrain's paths cover too much ground; use fewer or narrower ones")
    owners, within = _each_of(counts)
    down, across = np.divmod(within, sides[owners, 0])
    cells = (first[owners, 1] + down) % _ACROSS * _ACROSS + (first[owners, 0] + across) % _ACROSS
    lengths = np.bincount(cells + 1, minlength=_ACROSS**2 + 2)
    if lengths.max() > _MOST_IN_A_CELL:
        raise SkyvaleError(
            f"the terrain's paths have over {_MOST_IN_A_CELL:,} points close together; "
            "use fewer, as one a metre is enough"
        )
    listed = segments.take(owners[np.argsort(cells)], axis=0).view(np.uint32)
    return Buffer(gpu, np.concatenate([np.cumsum(lengths, dtype=np.uint32), listed.ravel()]))


def _segments(paths: list[Footpath], origin: Array) -> Array:
    """WGSL's `Segment`s. A long one is cut up, so that it is listed only in cells near it."""
    starts = np.concatenate([each.points[:-1] for each in paths]) - origin
    steps = np.concatenate([np.diff(each.points, axis=0) for each in paths])
    kinds = [((each.width or USUAL_WIDTHS[each.kind]) / 2, each.kind == "track") for each in paths]
    kinds_by_step = np.repeat(kinds, [len(each.points) - 1 for each in paths], axis=0)
    pieces = (np.hypot(*steps.T) / _CELL_M).astype(np.int32) + 1
    owners, within = _each_of(pieces)
    steps = (steps / pieces[:, None])[owners]
    starts = starts[owners] + within[:, None] * steps
    return np.column_stack([starts, starts + steps, kinds_by_step[owners]]).astype(np.float32)


def _each_of(counts: Array) -> tuple[Array, Array]:
    """For groups of these sizes, each member's group and its place in it."""
    owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    firsts = np.cumsum(counts, dtype=np.int32) - counts
    return owners, np.arange(len(owners), dtype=np.int32) - firsts[owners]
