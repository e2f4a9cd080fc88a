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
_IDS = "render/common/ids.wgsl"
_ROW, _CHUNK = (int(constants_of(_TYPES, "")[name]) for name in ("trees_a_row", "chunk"))
_FLOOR_LAYERS = int(constants_of("render/trees/sow.wgsl", "FLOOR_")["layers"])
_CELLS = 64  # Along each side of the grid that blocks are cut from.
_CROWDING_CELL_M, _MOST_CROWDING_CELLS = 10.0, 2048
_CLOSED = 13.0  # The sum of squared heights over a square metre of closed forest.
_UNDERGROWTH_M = 10.0
# Solids have no impostors, and go sooner. A log is some 25 times as long as it is thick.
_SOLID_RANKS = {"boulder": 0.14, "log": 0.9}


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


def _ranks(species: Array, heights: Array, seeds: Array, crowding: Array) -> Array:
    """`Tree.rank`: trees in a stand go in a random order, and what grows under them goes first."""
    chance = (seeds * np.uint32(0x9E3779B1)).astype(np.float32) * np.float32(2**-32)
    closed = np.clip((crowding - 0.3) / 0.4, 0, 1)
    ranks = 0.93 * closed * np.maximum(chance, heights < _UNDERGROWTH_M)
    usual = constants_of(_TYPES, "LEAST_")["rank"]
    least = np.array([_SOLID_RANKS.get(name, usual) for name in SPECIES], np.float32)
    return np.asarray(np.maximum(ranks, least.take(species)))


def _blocks(ground: Array, side: float, reach: Array) -> tuple[Array, Array]:
    """The trees' indices by cell, with those seen from farthest first, and blocks of them."""
    x, z = (ground * np.float32((_CELLS - 0.01) / side)).astype(np.uint16)
    cells = z * _CELLS + x
    nearness = np.clip(17 - 2 * np.log2(reach), 0, 15).astype(np.uint16)
    order = np.argsort(cells * 16 + nearness, kind="stable").astype(np.uint32)
    counts = np.bincount(cells)
    each = -(-counts // _CHUNK)
    cell = np.repeat(np.arange(len(counts)), each)
    done = _CHUNK * (np.arange(len(cell)) - (np.cumsum(each) - each)[cell])
    blocks = np.zeros(len(cell), struct_type(f"{CULL}:Block"))
    blocks["first"] = (np.cumsum(counts) - counts)[cell] + done
    blocks["count"] = np.minimum(counts[cell] - done, _CHUNK)
    return order, blocks


class Stand:
    """`bindings` hold the trees, with room for culling's lists.

    Undergrowth, `floor_side` cells across each layer, has the last rows and the first blocks.
    """

    def __init__(self, job: Job, trees: Trees, models: Buffer, floor_side: int) -> None:
        gpu, count = job.gpu, len(trees.positions)
        species, heights, seeds = trees.per_tree()
        ground = np.ascontiguousarray(trees.positions[:, ::2].T)
        low = ground.min(1)
        cell = max(_CROWDING_CELL_M, float((ground.max(1) - low).max()) / _MOST_CROWDING_CELLS)
        origin = low - 2 * cell
        ground -= origin[:, None]
        closed, crowding = _crowding(ground, heights**2 * (species < SPECIES.index("snag")), cell)
        ranks = _ranks(species, heights, seeds, crowding)
        order, blocks = _blocks(ground, max(float(ground.max()), 32.0 * _CELLS), heights / ranks)

        row, sown = _ROW, _FLOOR_LAYERS * floor_side**2
        self._sowing = {"side": floor_side, "first": round_up(count, row)}
        self._sown_for: object = None
        floor = np.zeros(sown // _CHUNK, blocks.dtype)
        floor["first"] = count + _CHUNK * np.arange(len(floor))
        floor["count"] = _CHUNK
        first = self._sowing["first"] + int(constants_of(_IDS, "UNDERGROWTH_")["bit"])
        order = np.append(order, np.arange(first, first + sown, dtype=np.uint32))
        self._floor_blocks, self.blocks = len(floor), len(floor) + len(blocks)

        size = row, (round_up(count, row) + round_up(sown, row)) // row
        places = np.ones((size[0] * size[1], 4), np.float32)
        places[:count, :3], places[:count, 3] = trees.positions, heights
        given = np.column_stack([(ranks * 65535).astype(np.uint32) << 16 | species, seeds])
        traits, sways = Texture(gpu, size, "rgba32uint"), Texture(gpu, size, "rgba16float")
        self.bindings: dict[str, Any] = {
            "models": models,
            "places": Texture(gpu, size, "rgba32float").write(places),
            "traits": traits,
            "sways": sways,
            "sways_out": sways,
            "order": Buffer(gpu, order),
            "blocks": Buffer(gpu, np.concatenate([floor, blocks], dtype=blocks.dtype)),
            "seen_blocks": Buffer(gpu, 4 * self.blocks + 16),
            "impostors": Buffer(gpu, 4 * len(order)),
        }
        self._settling = {
            "planting": {
                "origin": origin,
                "cell": cell,
                "count": count,
                "has_terrain": job.scene.terrain is not None,
            },
            "crowding_map": Texture(gpu, closed.shape[::-1], "r8unorm").write(closed),
            "traits_out": traits,
        }
        self._settle(job, "plant", size, self.blocks, given=Buffer(gpu, given))

    def sow(self, job: Job, density: float) -> None:
        """Move the undergrowth to the camera, if it is not there."""
        eye, lake = job.scene.camera.position[::2], job.scene.lake
        side, site = self._sowing["side"], (eye, lake and lake.revision)
        if side and site != self._sown_for:
            job.commands.step("trees undergrowth")
            sowing = self._sowing | {"eye": eye, "density": density}
            own = {"sowing": sowing, "places_out": self.bindings["places"]}
            self._settle(job, "sow", (side, _FLOOR_LAYERS * side), self._floor_blocks, **own)
            self._sown_for = site

    def _settle(
        self, job: Job, entry: str, threads: tuple[int, int], blocks: int, **own: Any
    ) -> None:
        kernel = job.gpu.kernel((f"render/trees/{entry}.wgsl", *job.hooks), entry)
        job.commands.dispatch(
            kernel, threads, job.resources | self.bindings, **self._settling, **own
        )
        job.commands.dispatch(job.gpu.kernel(CULL, "bound_blocks"), blocks, self.bindings)
