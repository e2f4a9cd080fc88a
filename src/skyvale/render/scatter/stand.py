"""All the trees that a view culls: the scene's own, then the undergrowth, then far tiles."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.gpu import Buffer, Commands, Plan, Scope, Texture, Uniform, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.stack import Stack
from skyvale.render.frame.world import World
from skyvale.render.scatter.planted import (
    BLOCK,
    CHUNK,
    CULL,
    ROW,
    Grids,
    Move,
    Planted,
    Tools,
    rows_for,
)
from skyvale.render.scatter.tables import Tables
from skyvale.scene.trees import Trees

_SOW = "render/scatter/sow.wgsl"
_UNDERGROWTH_BIT = count_of("render/frame/ids.wgsl", "UNDERGROWTH_BIT")
MOST_ROWS = _UNDERGROWTH_BIT // ROW
_FLOOR_LAYERS = count_of(_SOW, "FLOOR_LAYERS")
_LEAST_SQUARE_M = 32.0
_SPARE_ROOM = 0.4  # Far tiles get this share more than they need, so that the stand seldom grows.


class Sowing(Plan):
    """Moves the undergrowth to a camera. It is `side` cells across, and fills so many `blocks`."""

    settling: Scope
    sowing: Uniform | Buffer
    side: int
    blocks: int

    def record(self, commands: Commands, scope: Scope) -> None:
        commands.step("trees undergrowth")
        scope |= self.settling | Scope(_SOW, sowing=self.sowing)
        threads = self.side, _FLOOR_LAYERS * self.side
        commands.dispatch(scope.kernel(commands.gpu, "sow"), threads, scope)
        commands.dispatch(commands.gpu.kernel(CULL, "bound_blocks"), self.blocks, scope)


class Stand:
    """Undergrowth, `floor_side` cells across each layer, has the first blocks.

    There is room for so many `floors` of it: one for each view of a stack. `far_room` is the
    rows and the blocks that it has for far tiles from the start.

    Attributes:
        scope: The trees and their models.
        blocks: How many a view may have to cull.
        first_far: The first row of the far tiles.
    """

    def __init__(
        self,
        world: World,
        trees: Trees,
        tables: Tables,
        floor_side: int,
        floors: int,
        far_room: tuple[int, int],
    ) -> None:
        self._gpu, self._tables, count = world.gpu, tables, len(trees.positions)
        first, sown = ROW * rows_for(count), floors * _FLOOR_LAYERS * floor_side**2
        self._floor_side, self._first_sown, self._density = floor_side, first, trees.undergrowth
        self._sown_for: object = None
        self._floor_blocks, self.floors = sown // CHUNK, floors
        grids = Grids.over(world.tree_feet, _LEAST_SQUARE_M)
        self._own = Move(rows_for(first + sown), self._floor_blocks + grids.blocks_for(count))
        self.first_far = self._own.rows

        rows = max(min(self._own.rows + far_room[0], MOST_ROWS), self._own.rows)
        planted = Planted(self._gpu, rows, self._own.blocks + far_room[1])
        floor = np.zeros(self._floor_blocks, BLOCK)
        floor["count"] = CHUNK
        planted.blocks.write(floor)
        planted.order.write(np.arange(sown, dtype=np.uint32) + first + _UNDERGROWTH_BIT)
        self._settling = tables.planting | planted.plant(
            world.commands,
            world.scope | tables.drawing | tables.planting | world.given_trees,
            grids,
            (count, count),
            Tools(self._gpu),
            has_terrain=world.scene.terrain is not None,
            first_block=self._floor_blocks,
        )
        self._use(planted)

    @property
    def far_room(self) -> tuple[int, int]:
        return self._planted.rows - self._own.rows, self._planted.block_count - self._own.blocks

    def sowing_for(self, eye: Eye) -> Sowing | None:
        """None if the camera that is drawn before has left the undergrowth at this one."""
        place, lake = eye.pose.position[::2], eye.world.scene.lake
        side, site = self._floor_side, (place, lake and lake.revision, eye.world.placed)
        if not side or (site == self._sown_for and not eye.stack):
            return None
        self._sown_for = None if eye.stack else site
        sowing: Uniform | Buffer = self._sowing(place)
        if isinstance(eye, Stack):
            own = {"eye": eye.places[:, ::2], "eye_height": eye.places[:, 1], "sight": eye.cones()}
            sowing = eye.each("sowing", f"{_SOW}:Sowing", self._sowing(place), **own)
        blocks = self._floor_blocks // self.floors * max(eye.stack, 1)
        return Sowing(self._settling | self._planted.out, sowing, side, blocks)

    def floor_for_rays(self) -> Scope | None:
        """The bindings with which a ray grows the undergrowth that it passes, if there is any."""
        if not self._floor_side:
            return None
        return self._settling | Scope(sowing=self._sowing((0.0, 0.0)))

    def planted_blocks(self, with_far: bool) -> tuple[Buffer, range]:
        """All blocks, and those that are not undergrowth."""
        end = self._planted.block_count if with_far else self._own.blocks
        return self._planted.blocks, range(self._floor_blocks, end)

    def _sowing(self, eye: tuple[float, ...]) -> Uniform:
        return uniform_of(
            f"{_SOW}:Sowing",
            eye=eye,
            side=self._floor_side,
            first=self._first_sown,
            density=self._density,
            eye_height=0.0,
            sight=(0.0, 0.0, 0.0, 0.0),
        )

    def take_in(
        self, commands: Commands, source: Planted | None, tiles: Sequence[Move], ids: Buffer
    ) -> None:
        """These, which `source` holds, take the place of the earlier far tiles.

        A tree's place then follows from this list alone, and with it which of two wins a tie.
        """
        moves, row, block = [], self._own.rows, self._own.blocks
        for tile in tiles:
            moves.append(tile._replace(first_row=row, first_block=block))
            row, block = row + tile.rows, block + tile.blocks
        if row > self._planted.rows or block > self._planted.block_count:
            rows = max(row + int((row - self._own.rows) * _SPARE_ROOM), self._planted.rows)
            blocks = block + int((block - self._own.blocks) * _SPARE_ROOM)
            blocks = max(blocks, self._planted.block_count)
            larger = Planted(self._gpu, min(rows, MOST_ROWS), blocks)
            self._planted.copy_to(commands, larger, ids, [self._own])
            self._use(larger)
            commands.submit()
            self._gpu.queue.wait()  # The smaller one goes before a first frame takes its targets.
        if source:
            source.copy_to(commands, self._planted, ids, moves)
        self._planted.empty_from(commands, block)

    def _use(self, planted: Planted) -> None:
        own = self._floor_blocks // self.floors
        self._planted, self.blocks = planted, max(planted.block_count - self._floor_blocks + own, 1)
        sways = Texture(self._gpu, (ROW, planted.rows), "rgba16float")
        floors = uniform_of(f"{CULL}:Floors", blocks=own, count=self.floors)
        self.scope = self._tables.drawing | planted.scope
        self.scope |= Scope(sways=sways, sways_out=sways, floors=floors)


def most_floors(trees: int, floor_side: int) -> int:
    """How many views' undergrowth leaves half of the room that so many trees leave to far ones."""
    return max((_UNDERGROWTH_BIT - trees) // 2 // (_FLOOR_LAYERS * floor_side**2), 1)


def far_id_table(world: World) -> Buffer:
    """WGSL's `far_ids`."""
    return Buffer(world.gpu, 4 * MOST_ROWS)
