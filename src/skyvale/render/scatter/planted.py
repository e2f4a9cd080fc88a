"""Trees on the GPU, in blocks of neighbours that are culled together."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Texture, Threads, Uniform, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import count_of

CULL = "render/scatter/cull.wgsl"
_TYPES = "render/scatter/types.wgsl"
_CROWDING = "render/scatter/crowding.wgsl"
_SORT = "render/scatter/sort.wgsl"
_TRANSPLANT = "render/scatter/transplant.wgsl"
ROW, CHUNK, _ACROSS, _BINS = (
    count_of(_TYPES, name) for name in ("TREES_A_ROW", "CHUNK", "SQUARES_ACROSS", "BINS_A_SQUARE")
)
BLOCK = struct_type(f"{_TYPES}:Block")
_MOVES_AT_ONCE = count_of(_TRANSPLANT, "MOVES_AT_ONCE")
_BYTES_STEP = 1 << 18  # Buffers that grow by so much suit most tiles at once.
_KEPT_MAPS = 64  # Sizes of the crowding map. A tile's takes 54 kB.
_CROWDING_CELL_M, _MOST_CROWDING_CELLS = 10.0, 2048


class Grids(NamedTuple):
    """Those of WGSL's `Planting`, which cover some trees."""

    origin: Array
    cells: tuple[int, ...]
    cell: float
    square: float

    @classmethod
    def over(cls, positions: Array, least_square: float) -> Grids:
        ends = [(each.min(), each.max()) if len(each) else (0, 0) for each in positions.T[::2]]
        low, high = np.array(ends).T
        cell = max(_CROWDING_CELL_M, float((high - low).max()) / _MOST_CROWDING_CELLS)
        origin = low - 2 * cell
        cells = tuple(int(side / cell) + 3 for side in high - origin)
        return cls(origin, cells, cell, max(float((high - origin).max()) / _ACROSS, least_square))

    def blocks_for(self, count: int) -> int:
        """The most that so many trees can take, as each square starts a new one."""
        squares = (min(int(side * self.cell / self.square) + 1, _ACROSS) for side in self.cells)
        return count // CHUNK + min(count, math.prod(squares))


class Tools:
    """What planting works in. One planting after another may use the same."""

    def __init__(self, gpu: Gpu) -> None:
        self._scratch = Scratch(gpu)
        self.crowding_map = functools.lru_cache(_KEPT_MAPS)(
            lambda cells: Texture(gpu, cells, "rgba8unorm")
        )

    def emptied(self, commands: Commands, cells: int, count: int) -> Scope:
        room, bins = self._scratch.room, _BINS * _ACROSS**2
        sizes = {
            "crowd_sums": round_up(4 * cells, _BYTES_STEP),
            "bin_counts": 4 * bins,
            "blocks_taken": 4,
        }
        for name, size in sizes.items():
            commands.clear(room(name, size))
        sizes |= {"bin_spans": 8 * bins, "slots": round_up(8 * count, _BYTES_STEP)}
        return Scope(**{name: room(name, size) for name, size in sizes.items()})


class Planted:
    """Room for so many `rows` of trees, and `block_count` blocks.

    Attributes:
        scope: The bindings that read them.
        out: Those that write them.
    """

    def __init__(self, gpu: Gpu, rows: int, block_count: int) -> None:
        self.rows, self.block_count = max(rows, 1), block_count
        size = ROW, self.rows
        places, traits = Texture(gpu, size, "rgba32float"), Texture(gpu, size, "rgba32uint")
        self.order = Buffer(gpu, 4 * CHUNK * block_count)
        self.blocks = Buffer(gpu, BLOCK.itemsize * block_count)
        self.scope = Scope(places=places, traits=traits, order=self.order, blocks=self.blocks)
        self.out = Scope(
            places_out=places, traits_out=traits, order_out=self.order, blocks_out=self.blocks
        )

    def plant(
        self,
        commands: Commands,
        scope: Scope,
        grids: Grids,
        counts: tuple[int, int],
        tools: Tools,
        *,
        has_terrain: bool,
        first_given: int = 0,
        first_block: int = 0,
    ) -> Scope:
        """Of the given trees in `scope`, `counts` say how many are planted, and how many crowd.

        It returns the bindings with which settle.wgsl can place more among them.
        """
        gpu, (count, crowd) = commands.gpu, counts
        crowding = tools.crowding_map(grids.cells)
        planting = uniform_of(
            f"{_TYPES}:Planting",
            **grids._asdict(),
            has_terrain=has_terrain,
            first_block=first_block,
        )
        settling = Scope(planting=planting, crowding_map=crowding)
        if not count:
            return settling
        scope |= self.scope | self.out | settling
        scope |= tools.emptied(commands, math.prod(grids.cells), count)
        scope |= Scope(new_crowding=crowding)

        def run(files: str | tuple[str, ...], entry: str, threads: Threads, trees: int) -> None:
            given = {"trees": trees, "first": first_given}
            commands.dispatch(gpu.kernel(files, entry), threads, scope, given_count=given)

        each_tree = ROW, rows_for(count)
        run(_CROWDING, "sum_crowding", (ROW, rows_for(crowd)), crowd)
        run(_CROWDING, "map_crowding", crowding.size, crowd)
        run(("render/scatter/plant.wgsl", *scope.files), "plant", each_tree, count)
        run(_SORT, "lay_out_square", _ACROSS**2, count)
        run(_SORT, "fill_blocks", each_tree, count)
        run(CULL, "bound_blocks", self.block_count, count)
        return settling

    def copy_to(
        self, commands: Commands, other: Planted, ids: Buffer, moves: Sequence[Move]
    ) -> None:
        """`ids` is WGSL's `far_ids`."""
        kernel, scope = commands.gpu.kernel(_TRANSPLANT, "move_trees"), self.scope | other.out
        for first in range(0, len(moves), _MOVES_AT_ONCE):
            some = moves[first : first + _MOVES_AT_ONCE]
            rows = max(max(each.rows, rows_for(each.blocks * CHUNK)) for each in some)
            commands.dispatch(
                kernel, (ROW, rows, len(some)), scope, moves=_packed(some), far_ids=ids
            )

    def empty_from(self, commands: Commands, block: int) -> None:
        move = Move(0, self.block_count - block, 0, block)
        kernel = commands.gpu.kernel(_TRANSPLANT, "empty_blocks")
        commands.dispatch(kernel, max(move.blocks, 1), self.out, moves=_packed([move]))


class Move(NamedTuple):
    """As in transplant.wgsl."""

    rows: int
    blocks: int
    first_row: int = 0
    first_block: int = 0
    first_id: int = 0
    from_row: int = 0
    from_block: int = 0
    unused: int = 0


def _packed(moves: Sequence[Move]) -> Uniform:
    table = np.zeros((_MOVES_AT_ONCE, len(Move._fields)), np.uint32)
    table[: len(moves)] = moves
    return Uniform(table.tobytes())


def rows_for(count: int) -> int:
    return -(-count // ROW)
