"""The host's side of the compute rasteriser, rasterize.wgsl."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Buffer, Commands, Gpu, Indirect, Kernel, Scope, Threads, Uniform
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame import Check
from skyvale.render.frame.solids import Batch, Rasterizer

_RASTERIZE = "render/raster/rasterize.wgsl"
_ONE_STAGE = "render/raster/one_stage.wgsl"
_MOST_BATCHES = 32  # The workgroup size of `raster_count_groups`.
_SHAPE_BYTES, _LIST_BYTES = 80, 48
_LEAST_STACKED_ROOM = 4096  # For each view of a stack.
_PIXELS_A_TILE = 16  # A larger picture gets more room in a list.


class _Compiled(NamedTuple):
    step: str
    small: list[Kernel]  # For each stage.
    large: Kernel | None  # None if `small` hands nothing over.
    threads: Threads
    scope: Scope


def room_for(gpu: Gpu, pixels: int, stack: int = 0) -> int:
    """How many large shapes and tiles a batch may list, in pictures of up to so many pixels."""
    room = gpu.profile.shape_list_length
    if stack:
        room = min(room, _LEAST_STACKED_ROOM + pixels // 2)
    if gpu.profile.cuts_long_loops:
        room = max(room, pixels // _PIXELS_A_TILE)
    return room + room % 2  # Large and huge shapes take turns at the slots.


class ComputeRasterizer(Rasterizer):
    """Draws the depths of a view's batches of shapes, and then their ids."""

    def __init__(self, gpu: Gpu, pixels: int = 0, stack: int = 0) -> None:
        super().__init__(gpu)
        self.room, self.stack = room_for(gpu, pixels, stack), stack
        self._lists = Buffer(gpu, _LIST_BYTES * _MOST_BATCHES, stack=stack)
        self._no_ids = Buffer(gpu, 8)
        self._shapes, self._has_listed = Scratch(gpu, stack), False

    def draw(
        self,
        commands: Commands,
        scope: Scope,
        batches: Sequence[tuple[str, Batch]],
        depths: Buffer,
        ids: Buffer | None,
    ) -> None:
        gpu, lists = self.gpu, self._lists
        stages = range(2 if ids and not gpu.has_wide_atomics else 1)
        scope |= Scope(
            _ONE_STAGE if ids and gpu.has_wide_atomics else _RASTERIZE,
            RASTER_LARGE_PIXELS=gpu.profile.large_shape_pixels,
            RASTER_HUGE_PIXELS=gpu.profile.huge_shape_pixels,
            RASTER_TILE=gpu.profile.shape_tile_side,
            RASTER_LOOKS_FIRST=gpu.profile.reads_depth_before_atomics,
            raster_depths=depths,
            raster_ids=ids or self._no_ids,
            raster_wide_depths=depths,
            raster_wide_ids=ids or self._no_ids,
            raster_lists=lists,
            raster_counts=lists,
        )
        compiled = self._compile(scope, batches, stages)
        for stage in stages:
            places = [Uniform(struct.pack("2I", index, stage)) for index in range(len(compiled))]
            for each, place in zip(compiled, places, strict=True):
                commands.step(each.step)
                commands.dispatch(each.small[stage], each.threads, each.scope, raster_stage=place)
            if stage == 0:
                commands.dispatch(gpu.kernel(_RASTERIZE, "raster_count_groups"), 1, scope)
            for index, each in enumerate(compiled):
                if each.large:
                    commands.step(each.step)
                    tiles = Indirect(lists, _LIST_BYTES * index)
                    commands.dispatch(each.large, tiles, each.scope, raster_stage=places[index])

    def overflow_checks(self, commands: Commands) -> list[Check]:
        """After a camera's views. On a software driver, huge shapes must have found room."""
        if not (self.gpu.profile.cuts_long_loops and self._has_listed):
            return []
        lists, most = commands.read(self._lists, (_MOST_BATCHES, 3, 4), np.uint32), self.room // 2
        commands.clear(self._lists)

        def check() -> None:
            if lists.get()[..., 2, 2].max() > most:
                raise SkyvaleError(
                    "more large triangles lie over each other than a software driver can draw; "
                    "use a GPU, or leave out what is hidden"
                )

        return [check]

    def _compile(
        self, shared: Scope, batches: Sequence[tuple[str, Batch]], stages: range
    ) -> list[_Compiled]:
        gpu, compiled, taken = self.gpu, [], 0
        for step, (own, entry, threads, usual_tiles) in batches:
            scope = shared | own
            if gpu.profile.runs_both_branches:  # It would run the code of both stages in each.
                small = [(scope | Scope(RASTER_STAGE=k)).kernel(gpu, entry) for k in stages]
            else:
                small = [scope.kernel(gpu, entry)] * len(stages)
            large = None
            if "raster_shapes" in small[0].names:
                shapes = self._shapes.room(taken, _SHAPE_BYTES * self._room_for(usual_tiles))
                large, self._has_listed = scope.kernel(gpu, "raster_large"), True
                scope, taken = scope | Scope(raster_shapes=shapes), taken + 1
            compiled.append(_Compiled(step, small, large, threads, scope))
        return compiled

    def _room_for(self, usual_tiles: int | None) -> int:
        """Where long loops are cut, a full list is an error, so there each has all the room."""
        if usual_tiles is None or self.gpu.profile.cuts_long_loops:
            return self.room
        return min(2 * usual_tiles, self.room)
