"""A scene's trees on the GPU, in blocks of neighbours that are culled together."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Plan, Scope, Texture, Threads, Uniform, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.world import World
from skyvale.render.scatter.tables import Tables
from skyvale.scene.trees import Trees

CULL = "render/scatter/cull.wgsl"
_TYPES = "render/scatter/types.wgsl"
_IDS = "render/frame/ids.wgsl"
_CROWDING = "render/scatter/crowding.wgsl"
_SORT = "render/scatter/sort.wgsl"
_SOW = "render/scatter/sow.wgsl"
_ROW, _CHUNK, _ACROSS, _BINS = (
    count_of(_TYPES, name) for name in ("TREES_A_ROW", "CHUNK", "SQUARES_ACROSS", "BINS_A_SQUARE")
)
_FLOOR_LAYERS = count_of(_SOW, "FLOOR_LAYERS")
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


class Sowing(Plan):
    """Moves the undergrowth to a camera. It is `side` cells across, and fills so many `blocks`."""

    settling: Scope
    sowing: Uniform
    side: int
    blocks: int

    def record(self, commands: Commands, scope: Scope) -> None:
        commands.step("trees undergrowth")
        scope |= self.settling | Scope(_SOW, sowing=self.sowing)
        threads = self.side, _FLOOR_LAYERS * self.side
        commands.dispatch(scope.kernel(commands.gpu, "sow"), threads, scope)
        commands.dispatch(commands.gpu.kernel(CULL, "bound_blocks"), self.blocks, scope)


class Stand:
    """`scope` holds the trees and their models, with room for culling's lists.

    Undergrowth, `floor_side` cells across each layer, has the last rows and the first blocks.
    """

    def __init__(self, world: World, trees: Trees, tables: Tables, floor_side: int) -> None:
        gpu, count = world.gpu, len(trees.positions)
        first, sown = round_up(count, _ROW), _FLOOR_LAYERS * floor_side**2
        self._floor_side, self._first_sown, self._density = floor_side, first, trees.undergrowth
        self._sown_for: object = None
        self._floor_blocks = sown // _CHUNK
        self.blocks = self._floor_blocks + count // _CHUNK + min(count, _ACROSS**2)

        block, size = struct_type(f"{_TYPES}:Block"), (_ROW, (first + round_up(sown, _ROW)) // _ROW)
        places, traits = Texture(gpu, size, "rgba32float"), Texture(gpu, size, "rgba32uint")
        sways = Texture(gpu, size, "rgba16float")
        order = Buffer(gpu, 4 * _CHUNK * self.blocks)
        blocks = Buffer(gpu, block.itemsize * self.blocks)
        self.scope = tables.drawing | Scope(
            places=places,
            traits=traits,
            sways=sways,
            sways_out=sways,
            order=order,
            blocks=blocks,
            seen_blocks=Buffer(gpu, 4 * self.blocks + 16),
            impostors=Buffer(gpu, 4 * (count + sown)),
        )
        floor = np.zeros(self._floor_blocks, block)
        floor["count"] = _CHUNK
        blocks.write(floor)
        first_id = first + count_of(_IDS, "UNDERGROWTH_BIT")
        order.write(np.arange(first_id, first_id + sown, dtype=np.uint32))

        planting, has_terrain = _planting(world.tree_feet), world.scene.terrain is not None
        crowding = Texture(gpu, planting["cells"], "rgba8unorm")
        self._settling = tables.planting | Scope(
            planting=uniform_of(f"{_TYPES}:Planting", **planting, has_terrain=has_terrain),
            crowding_map=crowding,
            places_out=places,
            traits_out=traits,
        )
        self._plant(world, count, crowding)

    def sowing_for(self, eye: Eye) -> Sowing | None:
        """None if the camera that is drawn before has left the undergrowth at this one."""
        place, lake = eye.pose.position[::2], eye.world.scene.lake
        side, site = self._floor_side, (place, lake and lake.revision)
        if not side or site == self._sown_for:
            return None
        self._sown_for = site
        sowing = uniform_of(
            f"{_SOW}:Sowing", eye=place, side=side, first=self._first_sown, density=self._density
        )
        return Sowing(self._settling, sowing, side, self._floor_blocks)

    def _plant(self, world: World, count: int, crowding: Texture) -> None:
        gpu, each_tree = world.gpu, (_ROW, -(-count // _ROW))
        scope = world.scope | self.scope | self._settling | world.given_trees
        scope |= Scope(
            crowd_sums=Buffer(gpu, 4 * math.prod(crowding.size)),
            new_crowding=crowding,
            bin_counts=Buffer(gpu, 4 * _BINS * _ACROSS**2),
            bin_spans=Buffer(gpu, 8 * _BINS * _ACROSS**2),
            slots=Buffer(gpu, 8 * count),
            blocks_taken=Buffer(gpu, np.array([self._floor_blocks], np.uint32)),
        )

        def run(files: str | tuple[str, ...], entry: str, threads: Threads) -> None:
            world.commands.dispatch(gpu.kernel(files, entry), threads, scope)

        run(_CROWDING, "sum_crowding", each_tree)
        run(_CROWDING, "map_crowding", crowding.size)
        run(("render/scatter/plant.wgsl", *scope.files), "plant", each_tree)
        run(_SORT, "lay_out_square", _ACROSS**2)
        run(_SORT, "fill_blocks", each_tree)
        run(CULL, "bound_blocks", self.blocks)
