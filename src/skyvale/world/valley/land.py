"""From a plan to heights and maps of scree and rivers, on the GPU.

Three nested squares are made, coarse to fine. Each gets ribs and cliff bands at the scales that it
can hold, and then water is routed over it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Readback, Texture, uniform_of
from skyvale.world.grid import Grid, recording, turn_of
from skyvale.world.valley.plan import Plan

CENTRE = (0.0, -1900.0)
SIZES_M = (8192.0, 16384.0, 65536.0)  # The valley, its neighbours and the distant ranges.
_SIDE = 1024
_LANDFORM, _EROSION = "world/valley/landform.wgsl", "world/valley/erosion.wgsl"


class Square(Grid):
    """One of the valley's nested grids."""

    def __init__(self, commands: Commands, plan: Plan, size: float, side: int) -> None:
        corner = CENTRE[0] - size / 2, CENTRE[1] - size / 2
        super().__init__(commands, corner, size / (side - 1), (side, side), plan.seed)
        self.shared = _plan_bindings(commands, plan)

    def shape(self, entry: str, strength: float, *scales_m: float) -> None:
        for metres in scales_m:
            self.step(_LANDFORM, entry, scale={"metres": metres, "strength": strength})

    def refine(self, coarse: Square) -> Square:
        self.step(_LANDFORM, "refine", source=coarse.heights, source_grid=coarse.grid)
        return self

    def finish(self, outer: Square, rim_m: float) -> None:
        self.step(_LANDFORM, "shape_foreground")
        rim = {"metres": rim_m, "strength": 1.0}
        self.step(
            _LANDFORM, "meet_surroundings", source=outer.heights, source_grid=outer.grid, scale=rim
        )

    def erode(self, strength: float, rounds: int) -> Buffer:
        cuts, wider = self.texture(), self.texture()
        for number in range(rounds):
            loads = self.route(number)
            self.run(_EROSION, "incise", new_heights=cuts, loads=loads, turn=turn_of(0, strength))
            for _ in range(4):
                self.run(_EROSION, "slump", heights=cuts, new_heights=wider)
                cuts, wider = wider, cuts
            self.step(_EROSION, "lower", cuts=cuts)
        return loads

    def find_cones(self, loads: Buffer, strides: tuple[int, ...]) -> dict[str, Any]:
        cones, new_cones = self.texture("rgba32float"), self.texture("rgba32float")
        self.run(_EROSION, "start_cones", loads=loads, new_cones=cones)
        for number, stride in enumerate(strides):
            turn = turn_of(number, stride)
            self.run(_EROSION, "spread_cones", cones=cones, new_cones=new_cones, turn=turn)
            cones, new_cones = new_cones, cones
        return {"cones": cones, "cone_grid": self.grid}

    def heap_scree(self, cones: dict[str, Any]) -> Buffer:
        depths = self.buffer()
        self.step(_EROSION, "heap_scree", scree_depths=depths, **cones)
        return depths

    def deposits(self, cones: dict[str, Any], loads: Buffer) -> Readback:
        covers, depths = self.buffer(), self.heap_scree(cones)
        self.run(
            "world/valley/deposits.wgsl",
            "lay_deposits",
            covers=covers,
            loads=loads,
            scree_depths=depths,
            **cones,
        )
        return self.commands.read(covers, (*self.sides, 4), np.uint8)

    def read(self) -> Readback:
        return self.commands.read_texture(self.heights)


def generate_land(gpu: Gpu, plan: Plan) -> dict[str, Array]:
    """`heightsN` and `depositsN` (scree, wetness) for each square, finest first."""
    with recording(gpu) as commands:
        readbacks = _record(commands, plan)
        commands.submit()
        return {name: readback.get().squeeze() for name, readback in readbacks.items()}


def _plan_bindings(commands: Commands, plan: Plan) -> dict[str, Any]:
    def table(segments: Array) -> Texture:
        return Texture(commands.gpu, (2, len(segments)), "rgba32float").write(segments)

    return {
        "ridges": table(plan.ridges),
        "troughs": table(plan.troughs),
        "rivers": table(plan.rivers),
        "plan": uniform_of(
            "world/valley/layout.wgsl:Plan",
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
        ),
    }


def _record(commands: Commands, plan: Plan) -> dict[str, Readback]:
    bedding = plan.rock.bedding

    def square(level: int, side: int = _SIDE) -> Square:
        return Square(commands, plan, SIZES_M[level], side)

    def ranges(level: int) -> Square:
        land = square(level, _SIDE // 2)
        land.step(_LANDFORM, "raise_ranges")
        land.shape("cut_ribs", 0.22, 1100, 520)
        land.erode(0.12, 3 - level)
        return square(level).refine(land)

    results = {}
    far = ranges(2)
    far.shape("break_crags", 0.3, 420)
    far.shape("cut_ribs", 0.3, 260)
    loads = far.erode(0.08, 1)
    far.shape("topple", 0.35, 320, 128)
    results["deposits2"] = far.deposits(far.find_cones(loads, (1,)), loads)
    far.step(_LANDFORM, "shape_foreground")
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
    results["deposits1"] = middle.deposits(cones, loads)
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
    results["deposits0"] = near.deposits(cones, loads)
    finest.shape("split_slabs", 0.6, 30)
    finest.heap_scree(cones)
    finest.finish(middle, 250)
    results["heights0"] = finest.read()
    return results
