"""From a plan to heights and cover maps, on the GPU.

Three nested squares are made, coarse to fine. Each gets ribs and cliff bands at the scales that it
can hold, and then water is routed over it.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from skyvale.gpu import Buffer, Commands, Gpu, Readback, uniform_of
from skyvale.gpu.readback import Staging
from skyvale.landscape.plan import Plan
from skyvale.scene.settings import Array

CENTRE = (0.0, -1900.0)
SIZES_M = (8192.0, 16384.0, 65536.0)  # The valley, its neighbours and the distant ranges.
_SIDE = 1024
_ROUTING_PASSES = 7  # Water runs 2^7 samples.


class Square:
    """A grid of heights. Each step reads them and writes the next."""

    def __init__(self, commands: Commands, shared: dict[str, Any], size: float, side: int) -> None:
        self.commands, self.shared, self.side = commands, shared, side
        corner = CENTRE[0] - size / 2, CENTRE[1] - size / 2
        self.grid = uniform_of(
            "landscape/grid.wgsl:Grid", corner=corner, cell=size / (side - 1), side=side
        )
        self.heights, self._spare = self.buffer(), self.buffer()
        self._routing: list[Buffer] = []

    def buffer(self, words: int = 1) -> Buffer:
        return Buffer(self.commands.gpu, 4 * words * self.side**2)

    def run(self, file: str, entry: str, **own: Any) -> None:
        kernel = self.commands.gpu.kernel(f"landscape/{file}.wgsl", entry)
        own = {"grid": self.grid, "heights": self.heights, "new_heights": self._spare} | own
        self.commands.dispatch(kernel, (self.side, self.side), self.shared, **own)
        self.commands.settle()

    def step(self, file: str, entry: str, **own: Any) -> None:
        self.run(file, entry, **own)
        self.heights, self._spare = self._spare, self.heights

    def shape(self, entry: str, strength: float, *scales_m: float) -> None:
        for metres in scales_m:
            self.step("landform", entry, scale={"metres": metres, "strength": strength})

    def refine(self, coarse: Square) -> Square:
        self.step("landform", "refine", source=coarse.heights, source_grid=coarse.grid)
        return self

    def finish(self, outer: Square, rim_m: float) -> None:
        self.step("landform", "shape_foreground")
        rim = {"metres": rim_m, "strength": 1.0}
        self.step(
            "landform", "meet_surroundings", source=outer.heights, source_grid=outer.grid, scale=rim
        )

    def route(self, number: int = 0) -> Buffer:
        """The water and rubble that pass through each sample, until the next call."""
        self._routing = self._routing or [self.buffer(words) for words in (2, 2, 2, 1, 1)]
        loads, arrived, arriving, links, new_links = self._routing
        self.run("water", "link_downhill", new_links=links, loads=loads, turn=_turn(number))
        for left in range(_ROUTING_PASSES, -1, -1):
            moves = {"links": links, "new_links": new_links, "arrived": arrived}
            self.run(
                "water", "pass_downhill", loads=loads, arriving=arriving, turn=_turn(left), **moves
            )
            links, new_links, arrived, arriving = new_links, links, arriving, arrived
        return loads

    def erode(self, strength: float, rounds: int) -> Buffer:
        cuts, wider = self.buffer(), self.buffer()
        for number in range(rounds):
            loads = self.route(number)
            self.run("water", "incise", new_heights=cuts, loads=loads, turn=_turn(0, strength))
            for _ in range(4):
                self.run("water", "slump", heights=cuts, new_heights=wider)
                cuts, wider = wider, cuts
            self.step("water", "lower", cuts=cuts)
        return loads

    def find_cones(self, loads: Buffer, strides: tuple[int, ...]) -> dict[str, Any]:
        cones, new_cones = self.buffer(4), self.buffer(4)
        self.run("water", "start_cones", loads=loads, new_cones=cones)
        for number, stride in enumerate(strides):
            turn = _turn(number, stride)
            self.run("water", "spread_cones", cones=cones, new_cones=new_cones, turn=turn)
            cones, new_cones = new_cones, cones
        return {"cones": cones, "cone_grid": self.grid}

    def heap_scree(self, cones: dict[str, Any]) -> Buffer:
        depths = self.buffer()
        self.step("water", "heap_scree", scree_depths=depths, **cones)
        return depths

    def cover(self, cones: dict[str, Any], loads: Buffer) -> Readback:
        covers, depths = self.buffer(), self.heap_scree(cones)
        self.run("cover", "lay_cover", covers=covers, loads=loads, scree_depths=depths, **cones)
        return self.commands.read(covers, (self.side, self.side, 4), np.uint8)

    def read(self) -> Readback:
        return self.commands.read(self.heights, (self.side, self.side), np.float32)


def _turn(number: int, strength: float = 0.0) -> dict[str, float]:
    return {"number": number, "strength": strength}


@functools.lru_cache(1)
def _staging(gpu: Gpu) -> Staging:
    """Kept, since read-back buffers take longer to allocate than the land takes to make."""
    return Staging(gpu)


def generate_land(gpu: Gpu, plan: Plan) -> dict[str, Array]:
    """`heightsN` and `coversN` (canopy, scree, wetness) for each square, finest first."""
    with gpu.working():
        commands = Commands(gpu)
        commands.staging = _staging(gpu)
        readbacks = _record(commands, plan_bindings(commands, plan), plan.rock.bedding)
        commands.submit()
        return {name: readback.get() for name, readback in readbacks.items()}


def plan_bindings(commands: Commands, plan: Plan) -> dict[str, Any]:
    return {
        "ridges": Buffer(commands.gpu, plan.ridges),
        "troughs": Buffer(commands.gpu, plan.troughs),
        "rivers": Buffer(commands.gpu, plan.rivers),
        "plan": uniform_of(
            "landscape/grid.wgsl:Plan",
            lake_centre=plan.lake_centre,
            lake_radii=plan.lake.radii,
            island=plan.lake.island,
            point=plan.lake.point,
            peak=plan.peak,
            dip=plan.dip,
            side=plan.side,
            knoll_height=plan.knoll_height,
            ridge_count=len(plan.ridges),
            trough_count=len(plan.troughs),
            river_count=len(plan.rivers),
            seed=plan.seed,
        ),
    }


def _record(commands: Commands, shared: dict[str, Any], bedding: float) -> dict[str, Readback]:
    def square(level: int, side: int = _SIDE) -> Square:
        return Square(commands, shared, SIZES_M[level], side)

    def ranges(level: int) -> Square:
        land = square(level, _SIDE // 2)
        land.step("landform", "raise_ranges")
        land.shape("cut_ribs", 0.22, 1100, 520)
        land.erode(0.12, 3 - level)
        return square(level).refine(land)

    results = {}
    far = ranges(2)
    far.shape("break_crags", 0.3, 420)
    far.shape("cut_ribs", 0.3, 260)
    loads = far.erode(0.08, 1)
    far.shape("topple", 0.35, 320, 128)
    results["covers2"] = far.cover(far.find_cones(loads, (1,)), loads)
    far.step("landform", "shape_foreground")
    results["heights2"] = far.read()
    commands.submit()  # The GPU works on each square while the next is recorded.

    middle = ranges(1)
    middle.shape("bed_strata", bedding, 250)
    middle.shape("split_slabs", 0.8, 330)
    middle.shape("break_crags", 0.3, 270)
    middle.shape("cut_ribs", 0.22, 260, 125)
    middle.shape("break_crags", 0.16, 105)
    loads = middle.erode(0.14, 2)
    middle.shape("topple", 0.45, 96, 48)
    cones = middle.find_cones(loads, (1, 1, 2, 2, 4, 4, 6, 6, 3, 3, 2, 2, 1, 1))
    near = square(0).refine(middle)
    results["covers1"] = middle.cover(cones, loads)
    middle.finish(far, 900)
    results["heights1"] = middle.read()
    commands.submit()

    near.shape("split_slabs", 1.0, 120)
    near.shape("bed_strata", bedding + 0.08, 62)
    near.shape("cut_ribs", 0.16, 58)
    near.shape("break_crags", 0.14, 41)
    near.erode(0.08, 1)
    near.shape("topple", 0.4, 32, 16)
    finest = square(0, 2 * _SIDE).refine(near)
    results["covers0"] = near.cover(cones, loads)
    finest.shape("split_slabs", 0.6, 30)
    finest.heap_scree(cones)
    finest.finish(middle, 250)
    results["heights0"] = finest.read()
    return results
