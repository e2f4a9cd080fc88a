"""Far tiles that are planted, and wait side by side until a camera sees them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skyvale.gpu import Buffer, Gpu
from skyvale.gpu.layout import round_up
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame.given_trees import given_trees
from skyvale.render.frame.world import World
from skyvale.render.scatter.planted import Grids, Move, Planted, Tools, rows_for
from skyvale.render.scatter.stand import MOST_ROWS
from skyvale.render.scatter.tables import Tables
from skyvale.world.ecology import Things
from skyvale.world.ecology.tiles import Tile, first_id

_SQUARE_M = 128.0  # From which blocks are cut, as in a scene's 8 km.
_UPLOADED = 1 << 18  # Things at a time: 6 MB.
_BENCH_STEPS = 16, 1024  # Rows and blocks, which suit most tiles at once.
_GROWTH, _LEAST_GROWTH = 2, 1.25


class Seedlings(NamedTuple):
    """A tile's things, of which the first so many are its `own`, and the room that they take."""

    things: Things
    own: int
    grids: Grids
    rows: int
    blocks: int

    @classmethod
    def of(cls, things: Things, own: int) -> Seedlings:
        grids = Grids.over(things.positions, _SQUARE_M)
        return cls(things, own, grids, rows_for(own), grids.blocks_for(own))


class Nursery:
    """It serves one land after another, and frees nothing while it has room.

    A freed resource would make the renderer record all of its commands anew.

    Attributes:
        planted: What holds the tiles.
        has_served: Whether it was ever asked to `hold` any, even if they were bare.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.planted: Planted | None = None
        self.has_served = False
        self.empty()
        self.free_buffers()

    def empty(self) -> None:
        self._moves: dict[Tile, Move] = {}
        self._row = self._block = 0  # The first that are free.

    def free_buffers(self) -> None:
        """Those that planting works in. The next tiles make them again."""
        self._tools, self._uploads = Tools(self._gpu), Scratch(self._gpu)
        self._bench: Planted | None = None

    def hold(
        self, world: World, tables: Tables, tiles: dict[Tile, Seedlings], ids: Buffer, spare: int
    ) -> list[Move]:
        """Plant those that it lacks, and say from where in `planted` each can be moved.

        It grows to at most `spare` rows more than they take. `ids`, WGSL's `far_ids`, is spoilt.
        """
        new = {tile: each for tile, each in tiles.items() if tile not in self._moves}
        rows = self._row + sum(each.rows for each in new.values())
        blocks = self._block + sum(each.blocks for each in new.values())
        held, self.has_served = self.planted, True
        if new and not (held and rows <= held.rows and blocks <= held.block_count):
            self._start_anew(tiles, rows, spare)
            new = tiles
        for index, group in enumerate(_groups(new)):
            if index:
                world.commands.submit()  # Or the next upload would overtake these commands.
            self._plant(world, tables, group, ids)
        return [self._moves[tile] for tile in tiles]

    def _start_anew(self, tiles: dict[Tile, Seedlings], asked_rows: int, spare: int) -> None:
        """Empty it, and see that these fit. At first there is no more room than they take."""
        rows = sum(each.rows for each in tiles.values())
        blocks = sum(each.blocks for each in tiles.values())
        self.empty()
        if held := self.planted:
            more = min(_GROWTH * max(asked_rows, held.rows), rows + spare, MOST_ROWS)
            if (
                rows <= held.rows
                and blocks <= held.block_count
                and more < _LEAST_GROWTH * held.rows
            ):
                return
            rows, blocks = more, max(blocks * more // rows, held.block_count)
        self.planted = held = None  # It goes before the larger one comes.
        self.planted = Planted(self._gpu, rows, blocks)

    def _plant(
        self, world: World, tables: Tables, tiles: dict[Tile, Seedlings], ids: Buffer
    ) -> None:
        assert self.planted
        commands, bench, first = world.commands, self._bench_for(tiles), 0
        things = Things.joined([each.things for each in tiles.values()])
        scope = world.scope | tables.drawing | tables.far_planting
        scope |= given_trees(
            commands, things, tables.far_species, world.paths, self._uploads, _UPLOADED
        )
        for tile, (things, own, grids, rows, blocks) in tiles.items():
            counts = own, len(things.seeds)
            commands.clear(bench.blocks)
            bench.plant(
                commands, scope, grids, counts, self._tools, has_terrain=True, first_given=first
            )
            row, block = self._row, self._block
            bench.copy_to(commands, self.planted, ids, [Move(rows, blocks, row, block)])
            self._moves[tile] = Move(rows, blocks, 0, 0, first_id(tile), row, block)
            self._row, self._block, first = row + rows, block + blocks, first + counts[1]
        commands.settle()

    def _bench_for(self, tiles: dict[Tile, Seedlings]) -> Planted:
        """Where one tile at a time is planted."""
        sizes = [(each.rows, each.blocks) for each in tiles.values()]
        held = self._bench and (self._bench.rows, self._bench.block_count)
        size = tuple(map(round_up, map(max, held or (0, 0), *sizes), _BENCH_STEPS))
        if self._bench is None or size != held:
            self._bench = Planted(self._gpu, *size)
        return self._bench


def _groups(tiles: dict[Tile, Seedlings]) -> Iterator[dict[Tile, Seedlings]]:
    """Those that are uploaded together."""
    group: dict[Tile, Seedlings] = {}
    count = 0
    for tile, each in tiles.items():
        if group and count + len(each.things.seeds) > _UPLOADED:
            yield group
            group, count = {}, 0
        group[tile], count = each, count + len(each.things.seeds)
    if group:
        yield group
