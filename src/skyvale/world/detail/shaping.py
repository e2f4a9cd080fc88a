"""The heights of each frame, on the GPU.

Places count from the terrain's first sample, and its cells are taken for squares.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Commands, Gpu, Texture
from skyvale.world.detail.frames import Frame
from skyvale.world.detail.pattern import Pattern, pattern_of
from skyvale.world.grid import grid_uniform, recording
from skyvale.world.sheet import Sheet

_BEYOND, _BETWEEN = "world/detail/beyond.wgsl", "world/detail/between.wgsl"
_UNKNOWN = -1e9
_FAR_HALVINGS = 6  # The outermost grid bends to the terrain over about 2⁶ of its cells.
_GULLY_CELLS = 17.0, 8.5, 4.5  # Between gullies on that grid. Each finer one adds the last.
_MOST_SAMPLES = 5e6  # Of a sheet, which takes 32 bytes for each.
_RIM_SAMPLES = 36
_LONGEST_GULLIES, _SHORTEST_GULLIES = 2.2, 3.5  # In the terrain's cells, and in the finer grid's.


class Samples(NamedTuple):
    """A terrain's heights, which of them are not known, the metres between them, and its sea."""

    heights: Array
    holes: Array | None
    cell: float
    sea_level: float | None


def shape_frames(gpu: Gpu, samples: Samples, frames: list[Frame], seed: int) -> list[Array]:
    with recording(gpu) as commands:
        pattern, reads, parent, outer = pattern_of(gpu, *samples), [], None, None
        for frame in reversed(frames):
            level = _Level(commands, samples, frame, seed)
            parent = level.grow(parent, pattern)
            outer = level.finish(level.erode(parent) if frame.parts > 1 else parent, outer)
            reads.append(commands.read_texture(outer.heights))
            commands.submit()
        return [each.get()[..., 0] for each in reversed(reads)]


class _Finished(NamedTuple):
    heights: Texture
    corner: Array
    cell: float


class _Level:
    def __init__(self, commands: Commands, samples: Samples, frame: Frame, seed: int) -> None:
        self.commands, self.samples, self.frame, self.seed = commands, samples, frame, seed
        self.corner, self.cell = frame.first * samples.cell, frame.stride * samples.cell
        known = _known(samples, frame)
        self.known = Texture(commands.gpu, known.shape[::-1], "r32float").write(known)

    def grow(self, parent: Sheet | None, pattern: Pattern) -> Sheet:
        """The land at the terrain's own spacing, or at twice that if it is very large."""
        cells = self.frame.cells // self.frame.stride
        stride = 1 if cells.prod() < _MOST_SAMPLES else 2

        def sheet_at(stride: int) -> Sheet:
            return self._sheet(stride * self.cell, -(-cells // stride) + 1)

        def weather(land: Sheet, entry: str, cells: float) -> None:
            land.step(
                _BEYOND, entry, scale={"metres": cells * land.cell, "strength": pattern.slope}
            )

        if parent is None:
            land = sheet_at(stride)
            land.step(_BEYOND, "mirror", **pattern.bindings)
            for gully_cells in _GULLY_CELLS:
                weather(land, "weather_smooth_parts", gully_cells)
            self._join_known(land, stride, _FAR_HALVINGS)
            return land
        land, octaves = parent, round(math.log2(parent.cell / (stride * self.cell)))
        for octave in reversed(range(max(octaves, 1))):
            coarser, land = land, sheet_at(stride << octave)
            land.refine(coarser)
            if octaves > 0:
                weather(land, "weather", _GULLY_CELLS[-1])
        self._join_known(land, stride, max(octaves, 0) + 2)
        return land

    def _join_known(self, land: Sheet, stride: int, halvings: int) -> None:
        lacks = [self._sheet(land.cell, land.sides)]
        given = {"known": self.known, "taking": {"stride": stride}}
        lacks[0].step(_BEYOND, "find_lacks", **given, **land.as_source())
        for _ in range(halvings):
            lacks.append(self._sheet(2 * lacks[-1].cell, np.floor_divide(lacks[-1].sides, 2) + 1))
            lacks[-1].step(_BEYOND, "pull", **lacks[-2].as_source())
        for coarse, fine in itertools.pairwise(reversed(lacks)):
            fine.step(_BEYOND, "push", **coarse.as_source())
        land.step(_BEYOND, "add_lacks", **lacks[0].as_source())

    def erode(self, coarse: Sheet) -> Sheet:
        """A finer sheet with gullies, which passes through the samples of `coarse`."""
        fine = self._sheet(self.cell / self.frame.parts, self.frame.sides)
        coarse.step(_BETWEEN, "find_roughness")
        fine.refine(coarse)
        metres = _LONGEST_GULLIES * self.cell
        while metres >= _SHORTEST_GULLIES * fine.cell:
            fine.step(_BETWEEN, "erode", scale={"metres": metres, "strength": 1.0})
            metres *= 0.53  # Not quite a half, so that no two octaves keep step.
        moves = self._sheet(coarse.cell, coarse.sides)
        given = {"sheet": coarse.texture, "lattice": self._lattice(None), **fine.as_source()}
        moves.step(_BETWEEN, "find_moves", **given)
        fine.step(_BETWEEN, "undo_moves", **moves.as_source())
        return fine

    def finish(self, sheet: Sheet, outer: _Finished | None) -> _Finished:
        gpu, sides, cell = self.commands.gpu, self.frame.sides, self.cell / self.frame.parts
        heights = Texture(gpu, sides, "r32float")
        self.commands.dispatch(
            gpu.kernel(_BETWEEN, "finish"),
            sides,
            sheet.as_source(),
            grid=grid_uniform(tuple(self.corner), cell, sides, self.seed),
            lattice=self._lattice(outer),
            taking={"stride": 1},
            known=self.known,
            outer=outer.heights if outer else Texture(gpu, (1, 1), "r32float"),
            finished=heights,
        )
        return _Finished(heights, self.corner, cell)

    def _sheet(self, cell: float, sides: Any) -> Sheet:
        columns, rows = map(int, sides)
        return Sheet(self.commands, tuple(self.corner), cell, (columns, rows), self.seed)

    def _lattice(self, outer: _Finished | None) -> dict[str, Any]:
        return {
            "parts": self.frame.parts,
            "rim": _RIM_SAMPLES if outer else 0,
            "outer_corner": outer.corner if outer else (0, 0),
            "outer_cell": outer.cell if outer else 1,
        }


def _known(samples: Samples, frame: Frame) -> Array:
    """The terrain's heights at each of the frame's strides, or `_UNKNOWN`."""
    counts = frame.cells // frame.stride + 1
    known = np.full(counts[::-1], _UNKNOWN, np.float32)
    skipped = np.maximum(-(frame.first // frame.stride), 0)
    starts, ends = frame.first + skipped * frame.stride, frame.first + frame.cells + 1
    part = tuple(slice(starts[axis], ends[axis], frame.stride) for axis in (1, 0))
    rows, columns = samples.heights[part].shape
    np.copyto(
        known[skipped[1] :, skipped[0] :][:rows, :columns],
        samples.heights[part],
        where=True if samples.holes is None else ~samples.holes[part],
    )
    return known
