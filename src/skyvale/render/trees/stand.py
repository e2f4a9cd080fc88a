"""A scene's trees on the GPU, in blocks of neighbours that are culled together."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.gpu import Buffer, Texture
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.wgsl import constants_of
from skyvale.render.job import Job
from skyvale.scene.settings import Array
from skyvale.scene.trees import SPECIES, Trees

CULL = "render/trees/cull.wgsl"
_TYPES = "render/trees/types.wgsl"
_CELLS = 64  # Along each side of the grid that blocks are cut from.
_CROWDING_CELL_M, _MOST_CROWDING_CELLS = 10.0, 2048
_CLOSED = 13.0  # The sum of squared heights over a square metre of closed forest.
_UNDERGROWTH_M = 10.0
_LEAST_RANK = 0.09


def _crowding(ground: Array, weights: Array, cell: float) -> tuple[Array, Array]:
    """A map of how closed the canopy is, as bytes, and its value under each tree."""
    x, z = (ground * np.float32(1 / cell)).astype(np.int32)
    columns, rows = int(x.max()) + 3, int(z.max()) + 3
    cells = z * columns + x
    grid = np.bincount(cells, weights, rows * columns).astype(np.float32).reshape(rows, columns)
    for axis in (0, 1):
        grid = 2 * grid + np.roll(grid, 1, axis) + np.roll(grid, -1, axis)
    closed = np.minimum(grid * (255 / 16 / cell**2 / _CLOSED), 255).astype(np.uint8)
    return closed, closed.take(cells) * np.float32(1 / 255)


def _ranks(heights: Array, seeds: Array, crowding: Array) -> Array:
    """`Tree.rank`: trees in a stand go in a random order, and what grows under them goes first."""
    chance = (seeds * np.uint32(0x9E3779B1)).astype(np.float32) * np.float32(2**-32)
    closed = np.clip((crowding - 0.3) / 0.4, 0, 1)
    ranks = 0.93 * closed * np.maximum(chance, heights < _UNDERGROWTH_M)
    return np.asarray(np.maximum(ranks, _LEAST_RANK))


def _blocks(ground: Array, side: float, reach: Array) -> tuple[Array, Array]:
    """The trees' indices by cell, with those seen from farthest first, and blocks of them."""
    x, z = (ground * np.float32((_CELLS - 0.01) / side)).astype(np.uint16)
    cells = z * _CELLS + x
    nearness = np.clip(17 - 2 * np.log2(reach), 0, 15).astype(np.uint16)
    order = np.argsort(cells * 16 + nearness, kind="stable").astype(np.uint32)
    size = int(constants_of(_TYPES, "")["chunk"])
    counts = np.bincount(cells)
    each = -(-counts // size)
    cell = np.repeat(np.arange(len(counts)), each)
    done = size * (np.arange(len(cell)) - (np.cumsum(each) - each)[cell])
    blocks = np.zeros(len(cell), struct_type(f"{CULL}:Block"))
    blocks["first"] = (np.cumsum(counts) - counts)[cell] + done
    blocks["count"] = np.minimum(counts[cell] - done, size)
    return order, blocks


def plant(job: Job, trees: Trees, models: Buffer) -> tuple[dict[str, Any], int]:
    """Upload the trees. Returns their bindings, with room for culling's lists, and their blocks."""
    gpu, count = job.gpu, len(trees.positions)
    species, heights, seeds = trees.per_tree()
    ground = np.ascontiguousarray(trees.positions[:, ::2].T)
    low = ground.min(1)
    cell = max(_CROWDING_CELL_M, float((ground.max(1) - low).max()) / _MOST_CROWDING_CELLS)
    origin = low - 2 * cell
    ground -= origin[:, None]
    closed, crowding = _crowding(ground, heights**2 * (species < SPECIES.index("snag")), cell)
    ranks = _ranks(heights, seeds, crowding)
    order, blocks = _blocks(ground, max(float(ground.max()), 32.0 * _CELLS), heights / ranks)

    row = int(constants_of(_TYPES, "")["trees_a_row"])
    size = row, round_up(count, row) // row
    places = np.ones((size[0] * size[1], 4), np.float32)
    places[:count, :3], places[:count, 3] = trees.positions, heights
    given = np.column_stack([(ranks * 65535).astype(np.uint32) << 16 | species, seeds])
    traits, sways = Texture(gpu, size, "rgba32uint"), Texture(gpu, size, "rgba16float")
    bindings = {
        "models": models,
        "places": Texture(gpu, size, "rgba32float").write(places),
        "traits": traits,
        "sways": sways,
        "sways_out": sways,
        "order": Buffer(gpu, order),
        "blocks": Buffer(gpu, blocks),
        "seen_blocks": Buffer(gpu, 4 * len(blocks) + 16),
        "impostors": Buffer(gpu, 4 * count),
    }
    job.commands.dispatch(
        gpu.kernel(("render/trees/plant.wgsl", *job.hooks), "plant"),
        size,
        job.resources | bindings,
        planting={
            "origin": origin,
            "cell": cell,
            "count": count,
            "has_terrain": job.scene.terrain is not None,
        },
        given=Buffer(gpu, given),
        crowding_map=Texture(gpu, closed.shape[::-1], "r8unorm").write(closed),
        traits_out=traits,
    )
    job.commands.dispatch(gpu.kernel(CULL, "bound_blocks"), len(blocks), bindings)
    return bindings, len(blocks)
