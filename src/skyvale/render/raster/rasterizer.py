"""The host's side of the compute rasteriser, `raster/rasterize.wgsl`."""

from __future__ import annotations

import contextlib
import math
import struct
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Buffer, Commands, Gpu, Indirect, Kernel, Resources, Uniform
from skyvale.gpu.wgsl import Constant
from skyvale.render.frame.world import Job

Threads = int | tuple[int, ...] | Indirect

_RASTERIZE = "render/raster/rasterize.wgsl"
_ONE_STAGE = "render/raster/one_stage.wgsl"
_MOST_BATCHES = 32  # The workgroup size of `raster_count_groups`.
_SHAPE_BYTES, _LIST_BYTES = 80, 48
_PIXELS_A_TILE = 16  # A larger picture gets more room in a list.


class _Batch(NamedTuple):
    small: list[Kernel]  # For each stage.
    large: Kernel | None  # None if `small` hands nothing over.
    threads: Threads
    own: Resources


class Rasterizer:
    """Collects one view's batches of shapes, then draws their depths and their ids.

    Attributes:
        depth_bytes: For each pixel of a depth buffer that has ids: see `frame/solids.wgsl`.
    """

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.depth_bytes = 8 if gpu.has_wide_atomics else 4
        self._tuning = {
            "RASTER_LARGE_PIXELS": gpu.profile.large_shape_pixels,
            "RASTER_HUGE_PIXELS": gpu.profile.huge_shape_pixels,
            "RASTER_TILE": gpu.profile.shape_tile_side,
            "RASTER_LOOKS_FIRST": gpu.profile.reads_depth_before_atomics,
        }
        self._most_tiles = gpu.profile.shape_list_length
        self._lists = Buffer(gpu, _LIST_BYTES * _MOST_BATCHES)
        self._no_ids = Buffer(gpu, 8)
        self._shapes: list[Buffer] = []
        self._batches: list[_Batch] = []
        self._steps: list[str] = []

    @contextlib.contextmanager
    def watching(self, job: Job) -> Iterator[None]:
        """Round a frame. On a software driver, refuse it if huge shapes found no room in a list."""
        if not self.gpu.profile.cuts_long_loops:
            yield
            return
        room = max(
            math.prod(job.options.size) // _PIXELS_A_TILE, self.gpu.profile.shape_list_length
        )
        room += room % 2  # Large and huge shapes take turns at the slots.
        if room != self._most_tiles:
            self._most_tiles, self._shapes = room, []
        yield
        if not self._shapes:
            return
        lists = job.commands.read(self._lists, (_MOST_BATCHES, 3, 4), np.uint32)
        job.commands.clear(self._lists)

        def check() -> None:
            if lists.get()[:, 2, 2].max() > room // 2:
                raise SkyvaleError(
                    "more large triangles lie over each other than a software driver can draw; "
                    "use a GPU, or leave out what is hidden"
                )

        job.checks.append(check)

    def begin(self) -> None:
        self._batches, self._steps = [], []

    def add(
        self,
        paths: tuple[str, ...],
        entry: str,
        threads: Threads,
        constants: Mapping[str, Constant],
        own: Resources,
        has_ids: bool,
    ) -> None:
        stages = range(self._stages(has_ids))
        paths += (_ONE_STAGE if has_ids and self.gpu.has_wide_atomics else _RASTERIZE,)

        def kernel(name: str, **stage: int) -> Kernel:
            return self.gpu.kernel(paths, name, "", **self._tuning, **constants, **stage)

        if self.gpu.profile.runs_both_branches:  # It would run the code of both stages in each.
            small = [kernel(entry, RASTER_STAGE=stage) for stage in stages]
        else:
            small = [kernel(entry) for _ in stages]
        large = None
        if "raster_shapes" in small[0].names:
            large, taken = kernel("raster_large"), sum(bool(each.large) for each in self._batches)
            if taken == len(self._shapes):
                self._shapes.append(Buffer(self.gpu, _SHAPE_BYTES * self._most_tiles, "STORAGE"))
            own = {**own, "raster_shapes": self._shapes[taken]}
        self._batches.append(_Batch(small, large, threads, own))

    def name_batches(self, step: str) -> None:
        """Name the step of the batches that have none yet."""
        self._steps += [step] * (len(self._batches) - len(self._steps))

    def draw(
        self, commands: Commands, shared: Resources, depths: Buffer, ids: Buffer | None
    ) -> None:
        """Draw the batches into cleared buffers. A shadow has no `ids`."""
        lists = self._lists
        targets = {
            "raster_depths": depths,
            "raster_ids": ids or self._no_ids,
            "raster_wide_depths": depths,
            "raster_wide_ids": ids,
            "raster_lists": lists,
            "raster_counts": lists,
        }
        bindings = [{**shared, **targets, **batch.own} for batch in self._batches]
        for stage in range(self._stages(ids is not None)):
            for index, (batch, resources) in enumerate(zip(self._batches, bindings, strict=True)):
                commands.step(self._steps[index])
                resources["raster_stage"] = Uniform(struct.pack("2I", index, stage))
                commands.dispatch(batch.small[stage], batch.threads, resources)
            if stage == 0:
                commands.dispatch(self.gpu.kernel(_RASTERIZE, "raster_count_groups"), 1, targets)
            for index, (batch, resources) in enumerate(zip(self._batches, bindings, strict=True)):
                if batch.large:
                    commands.step(self._steps[index])
                    commands.dispatch(batch.large, Indirect(lists, _LIST_BYTES * index), resources)
        self.begin()

    def _stages(self, has_ids: bool) -> int:
        return 2 if has_ids and not self.gpu.has_wide_atomics else 1
