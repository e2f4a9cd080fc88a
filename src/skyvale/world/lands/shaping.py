"""The one pipeline that shapes every land: from a layout to three nested squares, on the GPU."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Readback, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.world.grid import recording
from skyvale.world.lands.layout import CELL_M, SIDE, Layout
from skyvale.world.lands.network import UNITS_A_METRE, Network
from skyvale.world.lands.processes import CLIFF_STEEPENING, Cones, Form
from skyvale.world.sheet import Sheet

_SOIL, _ROCK = "world/lands/soil.wgsl", "world/lands/rock.wgsl"
_SHORE, _CONES = "world/lands/shore.wgsl", "world/lands/cones.wgsl"
_DUNES, _FINISH = "world/lands/dunes.wgsl", "world/lands/finish.wgsl"
_RING_SIDE, _INNER_SIDE = 1024, 2048
_MIDDLE_CELL_M, _FAR_CELL_M = 16, 64
_RIM_CELLS = 60  # Over which a square fades into the next.
_WIDEST_FLOOR_M = 640  # To each side of a stream.
_ALLUVIUM = 0.5  # Of a widened valley's depth. Any lower, a cliff would dam the river.
_GULLY_CELLS = 6.5  # From one of the smallest gullies to the next.
_SLIDES = 32, 23, 15, 10, 6.4, 4.4, 3, 2.2, 1.4, 1  # Samples that sand slides in each pass.
_LONGEST_SLIDE_M = 64
_AXES = (1, 0), (0, 1)


def sizes_of(form: Form) -> tuple[float, ...]:
    """The sides of the squares in metres, finest first."""
    rings = (cell * (_RING_SIDE - 1) for cell in (_MIDDLE_CELL_M, _FAR_CELL_M))
    return form.cell * (_INNER_SIDE - 1), *rings


def shape_land(gpu: Gpu, layout: Layout) -> dict[str, Array]:
    """`heightsN`, `screeN` and `sandN` for each square, finest first; and `bed tops`."""
    with recording(gpu) as commands:
        readbacks, beds = _record(commands, layout)
        commands.submit()
        grids = {name: readback.get() for name, readback in readbacks.items()}
    return grids | {"bed tops": _tops(beds)}


class Square(Sheet):
    """One of the nested grids, round the origin."""

    def __init__(self, commands: Commands, layout: Layout, cell: float, side: int) -> None:
        super().__init__(commands, (cell * (1 - side) / 2,) * 2, cell, (side, side), layout.seed)
        self.layout, self.form = layout, layout.form
        self.shared = {
            "rock": uniform_of(f"{_ROCK}:Rock", **self.form.rock._asdict()),
            "setting": uniform_of(f"{_ROCK}:Setting", heading=layout.heading, dip=layout.dip),
        }

    def alike(self) -> Square:
        return Square(self.commands, self.layout, self.cell, self.sides[0])

    def lay_soil(self, network: Network) -> Square:
        streams, reach, floors = self.form.streams, self.form.creep.reach, self.form.floors
        valleys = {"datum": self.layout.datum, "winding": streams.winding, "bends": streams.bends}
        self.step(
            _SOIL, "take_nodes", nodes=network.nodes, source_grid=network.grid, valleys=valleys
        )
        reach = math.hypot(reach, 0.5 * self.cell)  # At least enough to hide the nodes.
        for way in _AXES:
            taps = math.ceil(2.5 * reach / self.cell)
            self.step(_SOIL, "creep", sweep={"way": way, "taps": taps, "metres": reach})
        if floors:
            for way in _AXES:
                sweep = {"way": way, "taps": int(_WIDEST_FLOOR_M / self.cell), "metres": 0}
                self.step(_SOIL, "scour", sweep=sweep, floors=floors._asdict())
            self.step(_SOIL, "widen", floors=floors._asdict())
        if cores := self.form.cores:
            self.step(_SOIL, "leave_cores", cores=cores._asdict())
            spacing = max(0.45 * cores.radius, 5 * self.cell)  # Some seven round a core's waist.
            self.cut_gullies(0.25 - 0.15 * cores.rounded, spacing)  # A dome has shed its own.
        self.step(_SOIL, "find_slopes")
        return self

    def lay_rock(self, soil: Square, beds: dict[str, Any]) -> Square:
        self.step(_ROCK, "lay_beds", beds=beds, **soil.as_source())
        if self.form.shore:
            self.step(_SHORE, "cut_shore", shore=self.form.shore._asdict())
        self.step(_ROCK, "break_rock")
        return self

    def lay_cones(self, soil: Square, cones: Cones) -> dict[str, Any]:
        """Gives what `heap_cones` needs to lay the same ones on a finer square."""
        apexes, settings = self.alike(), cones._asdict()
        apexes.step(_CONES, "find_apexes", sheet=self.texture, soil=soil.texture, cones=settings)
        # Strides grow, so that a cone finds its way out of its gully, and shrink to fill gaps.
        longest = max(int(math.log2(0.4 * cones.reach / self.cell)), 0)
        for power in (*range(longest), longest, longest, *reversed(range(longest))):
            stride = {"metres": self.cell * 2**power, "strength": 0}
            apexes.step(_CONES, "spread_apexes", scale=stride, cones=settings, **self.as_source())
        found = {"cones": settings, **apexes.as_source()}
        self.heap_cones(found)
        return found

    def heap_cones(self, found: dict[str, Any]) -> None:
        self.step(_CONES, "heap_cones", **found)

    def heap_dunes(self) -> None:
        self.step(_DUNES, "spread_sand", scale={"metres": self.form.sand_sheet, "strength": 0})
        for train in self.form.dunes:
            self.step(_DUNES, "heap_dunes", dunes=train._asdict())
        for field in self.form.barchans:
            self.step(_DUNES, "heap_barchans", barchans=field._asdict())
        strides = [stride for stride in _SLIDES if stride * self.cell <= _LONGEST_SLIDE_M]
        for number, stride in enumerate(strides):
            angles = math.tau * (np.arange(16) + 0.38 * number) / 16  # Each pass tries new ones.
            steps = np.rint(stride * np.stack([np.cos(angles), np.sin(angles)], -1))
            each = [(x, z, self.cell * math.hypot(x, z), 0) for x, z in steps]
            self.step(_DUNES, "avalanche", steps={"each": each})
        self.step(_DUNES, "settle_sand")

    def finish(self, outer: Square | None) -> dict[str, Readback]:
        if self.form.dunes or self.form.barchans:
            self.heap_dunes()
        bumps = {"metres": _GULLY_CELLS * self.cell, "strength": self.form.creep.hummocks}
        self.step(_FINISH, "weather", scale=bumps)
        self.step(_FINISH, "level_needles")
        if outer:
            self.meet(outer, _RIM_CELLS * self.cell)
        commands, (columns, rows) = self.commands, self.sides
        heights, scree, sand = (Buffer(commands.gpu, size * rows * columns) for size in (4, 1, 1))
        maps = {"fours": heights, "screes": scree, "sands": sand}
        kernel = commands.gpu.kernel(_FINISH, "take_maps")
        commands.dispatch(kernel, (columns // 4, rows), maps, grid=self.grid, sheet=self.texture)
        return {
            "heights": commands.read(heights, self.sides, np.float32),
            "scree": commands.read(scree, self.sides, np.uint8),
            "sand": commands.read(sand, self.sides, np.uint8),
        }


def _record(commands: Commands, layout: Layout) -> tuple[dict[str, Readback], dict[str, Any]]:
    form = layout.form
    network = Network(commands, form.streams, layout.seed, CELL_M, SIDE)
    network.start(layout.heights, layout.steepness, layout.outlets)
    # Each split halves the cells. Where it keeps or cuts the number of nodes, it zooms in.
    broad = network.erode(4).split(128).erode(3).split(256).erode(3).split(512).erode(2)
    near = broad.split(256).erode(2)  # The middle square, in cells of 64 m.
    beds = _beds(layout, _summits_level(near, form.beds.summits) - layout.datum)

    # The far square.
    soil = Square(commands, layout, _FAR_CELL_M, _RING_SIDE).lay_soil(broad.split(1024).erode(1))
    far = soil.alike().lay_rock(soil, beds)
    for cones in form.cones:
        far.lay_cones(soil, cones)
    squares = [far.finish(None)]
    commands.submit()  # The GPU works on each square while the next is recorded.

    # The middle square, whose soil and cones the inner one takes too.
    near = near.split(512).erode(2).split(1024).erode(2)
    soil = Square(commands, layout, _MIDDLE_CELL_M, _RING_SIDE).lay_soil(near)
    middle = soil.alike().lay_rock(soil, beds)
    heaped = [middle.lay_cones(soil, cones) for cones in form.cones]
    squares.insert(0, middle.finish(far))
    commands.submit()

    inner = Square(commands, layout, form.cell, _INNER_SIDE).lay_rock(soil, beds)
    for found in heaped:
        inner.heap_cones(found)
    squares.insert(0, inner.finish(middle))
    reads = {f"{name}{k}": read for k, maps in enumerate(squares) for name, read in maps.items()}
    return reads, beds


def _summits_level(network: Network, share: float) -> float:
    """The height that this share of the network's middle quarter lies above."""
    nodes = network.commands.read_texture(network.nodes)
    network.commands.submit()
    middle = slice(network.side // 4, -network.side // 4)
    return float(np.quantile(nodes.get()[middle, middle, 0], 1 - share)) / UNITS_A_METRE


def _tops(beds: dict[str, Any]) -> Array:
    """The height of each bed's top once all are laid, from the highest; and that of their foot."""
    foot = beds["ends"][0] * beds["steepening"][0]
    thicknesses = [bed[2] for bed in beds["each"][: beds["count"]]]
    return np.cumsum([foot, *reversed(thicknesses)])[::-1].copy()


def _beds(layout: Layout, top: float) -> dict[str, Any]:
    """As rock.wgsl's `Beds`."""
    beds, each, level = layout.form.beds, [], top
    alluvium = layout.form.floors.depth * _ALLUVIUM if layout.form.floors else 0
    for thickness, steepening in beds.stack:
        whole = thickness / steepening
        depth = min(whole, level - alluvium)
        if depth > 0:
            level -= depth
            is_cliff = float(steepening > CLIFF_STEEPENING)
            each.append((level + depth / 2, depth, depth * steepening, is_cliff))
    return {
        "each": each + [(0, 0, 0, 0)] * (count_of(_ROCK, "MAX_BEDS") - len(each)),
        "count": len(each),
        "ends": (level, top),
        "steepening": (beds.below, beds.above),
        "buried": beds.buried,
        "rounding": layout.form.creep.reach,
        "rills": layout.form.creep.rills,
    }
