"""A scene's trees on the GPU, in blocks of neighbours that are culled together."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Texture
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.world import Job
from skyvale.render.scatter.tables import Tables
from skyvale.scene.trees import Trees

CULL = "render/scatter/cull.wgsl"
_TYPES = "render/scatter/types.wgsl"
_IDS = "render/frame/ids.wgsl"
_CROWDING = "render/scatter/crowding.wgsl"
_SORT = "render/scatter/sort.wgsl"
_ROW, _CHUNK, _ACROSS, _BINS = (
    count_of(_TYPES, name) for name in ("TREES_A_ROW", "CHUNK", "SQUARES_ACROSS", "BINS_A_SQUARE")
)
_FLOOR_LAYERS = count_of("render/scatter/sow.wgsl", "FLOOR_LAYERS")
_CROWDING_CELL_M, _MOST_CROWDING_CELLS = 10.0, 2048
_LEAST_SQUARE_M = 32.0


def _planting(positions: Array) -> dict[str, Any]:
    """The grids of `Planting`, which cover the trees."""
    low, high = np.array([(along.min(), along.max()) for along in positions.T[::2]]).T
    cell = max(_CROWDING_CELL_M, float((high - low).max()) / _MOST_CROWDING_CELLS)
    origin = low - 2 * cell
    return {
        "origin": origin,
        "cells": tuple(int(side / cell) + 3 for side in high - origin),
        "cell": cell,
        "square": max(float((high - origin).max()) / _ACROSS, _LEAST_SQUARE_M),
    }


class Stand:
    """`bindings` hold the trees, with room for culling's lists.

    Undergrowth, `floor_side` cells across each layer, has the last rows and the first blocks.
    """

    def __init__(self, job: Job, trees: Trees, tables: Tables, floor_side: int) -> None:
        gpu, count = job.gpu, len(trees.positions)
        first, sown = round_up(count, _ROW), _FLOOR_LAYERS * floor_side**2
        self._sowing = {"side": floor_side, "first": first}
        self._sown_for: object = None
        self._floor_blocks = sown // _CHUNK
        self.blocks = self._floor_blocks + count // _CHUNK + min(count, _ACROSS**2)

        block, size = struct_type(f"{_TYPES}:Block"), (_ROW, (first + round_up(sown, _ROW)) // _ROW)
        places, traits = Texture(gpu, size, "rgba32float"), Texture(gpu, size, "rgba32uint")
        sways = Texture(gpu, size, "rgba16float")
        self.bindings: dict[str, Any] = {
            "models": tables.drawing["models"],
            "places": places,
            "traits": traits,
            "sways": sways,
            "sways_out": sways,
            "order": Buffer(gpu, 4 * _CHUNK * self.blocks),
            "blocks": Buffer(gpu, block.itemsize * self.blocks),
            "seen_blocks": Buffer(gpu, 4 * self.blocks + 16),
            "impostors": Buffer(gpu, 4 * (count + sown)),
        }
        floor = np.zeros(self._floor_blocks, block)
        floor["count"] = _CHUNK
        self.bindings["blocks"].write(floor)
        first_id = first + count_of(_IDS, "UNDERGROWTH_BIT")
        self.bindings["order"].write(np.arange(first_id, first_id + sown, dtype=np.uint32))

        planting = _planting(job.tree_feet)
        self._settling: dict[str, Any] = {
            "planting": planting | {"has_terrain": job.scene.terrain is not None},
            "crowding_map": Texture(gpu, planting["cells"], "rgba8unorm"),
            "places_out": places,
            "traits_out": traits,
            **tables.planting,
        }
        self._plant(job, count, planting["cells"])

    def _plant(self, job: Job, count: int, cells: tuple[int, int]) -> None:
        gpu, each_tree = job.gpu, (_ROW, -(-count // _ROW))
        own = job.given_trees | {
            "crowd_sums": Buffer(gpu, 4 * math.prod(cells)),
            "new_crowding": self._settling["crowding_map"],
            "bin_counts": Buffer(gpu, 4 * _BINS * _ACROSS**2),
            "bin_spans": Buffer(gpu, 8 * _BINS * _ACROSS**2),
            "slots": Buffer(gpu, 8 * count),
            "blocks_taken": Buffer(gpu, np.array([self._floor_blocks], np.uint32)),
        }
        self._run(job, _CROWDING, "sum_crowding", each_tree, **own)
        self._run(job, _CROWDING, "map_crowding", cells, **own)
        self._run(job, ("render/scatter/plant.wgsl", *job.hooks), "plant", each_tree, **own)
        self._run(job, _SORT, "lay_out_square", _ACROSS**2, **own)
        self._run(job, _SORT, "fill_blocks", each_tree, **own)
        self._run(job, CULL, "bound_blocks", self.blocks)

    def sow(self, job: Job, density: float) -> None:
        """Move the undergrowth to the camera, if it is not there."""
        eye, lake = job.pose.position[::2], job.scene.lake
        side, site = self._sowing["side"], (eye, lake and lake.revision)
        if side and site != self._sown_for:
            job.commands.step("trees undergrowth")
            sowing = self._sowing | {"eye": eye, "density": density}
            files = "render/scatter/sow.wgsl", *job.hooks
            self._run(job, files, "sow", (side, _FLOOR_LAYERS * side), sowing=sowing)
            self._run(job, CULL, "bound_blocks", self._floor_blocks)
            self._sown_for = site

    def _run(
        self,
        job: Job,
        files: str | tuple[str, ...],
        entry: str,
        threads: int | tuple[int, int],
        **own: Any,
    ) -> None:
        shared = job.resources | self.bindings | self._settling
        job.commands.dispatch(job.gpu.kernel(files, entry), threads, shared, **own)
