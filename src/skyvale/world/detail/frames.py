"""Choosing the nested grids that a terrain is dressed on. All lie on the lattice of its samples."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.scene.terrain import COVER_NAMES, Terrain

_CELL_M = 5.0  # What the inner grid aims for,
_COARSEST_CELL_M = 8.0  # and accepts if it then holds the whole terrain.
_FINEST_CELL_M = 1.25
_MOST_PARTS = 32
_INNER_SIDE, _RING_SIDE = 2048, 1024  # Of squares with as many samples as a grid may have.
_LARGEST_SIDE = 4096  # Of the ring that holds a large terrain. An SRTM tile has 3,601.
_MARGIN_CELLS = 40  # Of a grid, past the terrain's edge: room to fade into the next.
_WIDEST_M = 1e7  # Of any terrain.
_MIDDLE_M, _FAR_M = 4000.0, 32000.0  # How far the rings reach past what they surround, at least.


class Frame(NamedTuple):
    """A grid from the terrain's sample `first`, as column and row, over so many of its `cells`.

    It takes every `stride`th sample of the terrain, or divides each cell's side into `parts`.
    """

    first: Array
    cells: Array
    stride: int = 1
    parts: int = 1

    @property
    def sides(self) -> tuple[int, int]:
        columns, rows = self.cells * self.parts // self.stride + 1
        return int(columns), int(rows)

    def place_on(self, terrain: Terrain) -> tuple[Vector2, Vector2]:
        """Its size and its centre in the scene."""
        gaps = terrain_cells(terrain)
        size = self.cells / gaps * terrain.size
        centre = terrain.centre + ((self.first + self.cells / 2) / gaps - 0.5) * terrain.size
        return tuple(size.tolist()), tuple(centre.tolist())


def terrain_cells(terrain: Terrain) -> Array:
    return np.subtract(terrain.heights.shape[::-1], 1)


def cell_of(terrain: Terrain) -> float:
    """Metres along the side of a square as large as one of its cells."""
    return math.sqrt(math.prod(terrain.size) / math.prod(terrain_cells(terrain).tolist()))


def frames_for(terrain: Terrain, detail: bool, around: Vector2) -> list[Frame]:
    """The finest first, and then two rings unless the terrain has its own or spans a planet."""
    # Maps and rings fit only the terrain's own area.
    has_own = terrain.surroundings or any(getattr(terrain, n) is not None for n in COVER_NAMES)
    own = _in_place(terrain, detail)
    frames = _with_rings(
        [own] if has_own or not detail else _free(terrain, around), cell_of(terrain)
    )
    return (
        [own]
        if terrain.surroundings or max(frames[-1].place_on(terrain)[0]) > _WIDEST_M
        else frames
    )


def _in_place(terrain: Terrain, detail: bool) -> Frame:
    cells, cell = terrain_cells(terrain), cell_of(terrain)
    parts = min(_wanted_parts(cell), _parts_within(cells, _INNER_SIDE)) if detail else 1
    return Frame(np.zeros(2, int), cells, 1, max(parts, 1))


def _free(terrain: Terrain, around: Vector2) -> list[Frame]:
    """One that holds the whole terrain, and before it a finer one `around` an x and z if needed."""
    cells, cell = terrain_cells(terrain), cell_of(terrain)
    wanted = _wanted_parts(cell)
    for parts in range(wanted, min(math.ceil(cell / _COARSEST_CELL_M), wanted) - 1, -1):
        whole = _with_margin(cells, 1, parts)
        if _parts_within(whole.cells, _INNER_SIDE) >= parts:
            return [whole]
    parts = max(min(_parts_within(cells, _INNER_SIDE), wanted // 2), 1)
    middle = _with_margin(cells, math.ceil(cells.max() / _LARGEST_SIDE), parts)
    window = np.minimum(_INNER_SIDE // wanted, cells)
    at = np.rint((np.subtract(around, terrain.centre) / terrain.size + 0.5) * cells - window / 2)
    inner = Frame(np.clip(at, 0, cells - window).astype(int), window, 1, wanted)
    return [inner, middle]


def _wanted_parts(cell: float) -> int:
    """At least two, so that a river has room for its bed between the samples."""
    return min(max(round(cell / _CELL_M), 2 if cell >= 2 * _FINEST_CELL_M else 1), _MOST_PARTS)


def _parts_within(cells: Array, side: int) -> int:
    """The most that leave no more samples than a square of that side has."""
    return int(min(side / math.sqrt(cells.prod()), _LARGEST_SIDE / cells.max()))


def _with_margin(cells: Array, stride: int, parts: int) -> Frame:
    margin = math.ceil(_MARGIN_CELLS / parts) * stride
    return Frame(np.full(2, -margin), -(-cells // stride) * stride + 2 * margin, stride, parts)


def _with_rings(frames: list[Frame], cell: float) -> list[Frame]:
    for reach_m in (_MIDDLE_M, _FAR_M)[len(frames) - 1 :]:
        inside = frames[-1]
        reach = max(reach_m / cell - inside.cells.min() / 4, inside.cells.max() / 3)
        spacing = (inside.cells.max() + 2 * reach) / _RING_SIDE
        stride = max(round(spacing), inside.stride)
        parts = min(max(round(1 / spacing), 1), inside.parts)
        margin = math.ceil(reach / stride) * stride
        cells = -(-inside.cells // stride) * stride + 2 * margin
        frames.append(Frame(inside.first - margin, cells, stride, parts))
    return frames
