"""Plants as rays meet them: a grid of the crowns, and a hierarchy of each model's parts."""

from __future__ import annotations

import functools
import math

import numpy as np

from skyvale.gpu import Buffer, Commands, Gpu, Scope, Threads, Uniform, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.hierarchies import Hierarchies
from skyvale.render.frame.solids import Traced
from skyvale.render.scatter.library import Library
from skyvale.render.scatter.planted import BLOCK, ROW, rows_for
from skyvale.world.plants import FLAGS

_TRACE, _STAND = "render/scatter/trace.wgsl", "render/scatter/trace_stand.wgsl"
_CELL_M, _MOST_CELLS = 10.0, 1024  # A cell is about a crown wide.
_BLOCKS_A_ROW = 1024
_FEWEST_OUTLINES = 1 << 18  # Rays from one place pass 50,000 cells at most.


def finest_parts(model: np.void) -> range:
    """Those of a model when it is seen from close by."""
    first, end = int(model["first_wood"]), int(model["first_spray"] + model["sprays"])
    if model["flags"] & FLAGS["levels"]:  # Each level has four times the facets of the last.
        first += (end - first - 12) // 4
    return range(first, end)


@functools.lru_cache(3)
def model_hierarchies(gpu: Gpu, library: Library) -> Scope:
    """The bindings `nodes` and `model_nodes`."""
    commands, (models, parts) = Commands(gpu), library.shapes
    made = Hierarchies(parts["base"] + parts["along"] / 2, list(map(finest_parts, models)))
    nodes = Buffer(gpu, made.nodes)
    made.fit(commands, Scope(_TRACE, nodes_out=nodes, **library.bindings))
    commands.submit()
    return Scope(nodes=nodes, model_nodes=Buffer(gpu, made.firsts))


def crown_grid(commands: Commands, stand: Scope, blocks: Buffer, own: range) -> Scope | None:
    """The bindings of trace_stand.wgsl for some of the `blocks`, unless they hold no tree."""
    gpu = commands.gpu
    read = commands.read(blocks, (own.stop,), BLOCK)
    commands.submit()
    held = read.get()[own.start :]
    held = held[held["count"] > 0]
    if not len(held):
        return None
    centres, radii = held["centre"], 1.5 * held["radius"][:, None]  # With room for stray twigs.
    low, high = (centres - radii).min(axis=0), (centres + radii).max(axis=0)
    cell = max(_CELL_M, float((high - low)[::2].max()) / _MOST_CELLS)
    cells = tuple(math.ceil(side / cell) for side in (high - low)[::2])
    grid = uniform_of(
        f"{_STAND}:TreeGrid",
        origin=low[::2],
        cells=cells,
        cell=cell,
        lowest=low[1],
        highest=high[1],
        first_block=own.start,
        blocks=len(own),
    )
    table = Buffer(gpu, struct_type(f"{_STAND}:GridCell").itemsize * math.prod(cells))
    listed = Buffer(gpu, 4)
    scope = stand | Scope(tree_grid=grid, new_grid_cells=table, crowns_listed=listed)

    def enter(crowns: Buffer, lists: bool) -> None:
        threads: Threads = 64 * min(len(own), _BLOCKS_A_ROW), -(-len(own) // _BLOCKS_A_ROW)
        kernel = gpu.kernel(_STAND, "enter_crowns", LISTS_CROWNS=lists)
        commands.dispatch(kernel, threads, scope, new_grid_crowns=crowns)

    enter(Buffer(gpu, 0), lists=False)
    commands.dispatch(gpu.kernel(_STAND, "make_room"), cells, scope)
    count = commands.read(listed, (1,), np.uint32)
    commands.submit()
    crowns = Buffer(gpu, struct_type(f"{_STAND}:Crown").itemsize * int(count.get()[0]))
    enter(crowns, lists=True)
    commands.submit()
    return Scope(tree_grid=grid, grid_cells=table, grid_crowns=crowns)


@functools.cache
def _whole_detail() -> Uniform:
    least = {"impostor_pixels": 1e-9, "spray_pixels": 1e-9, "thinning_pixels": 1e-9}
    return uniform_of("render/scatter/tree.wgsl:Detail", samples=1.0, wood=1.0, **least)


class TracedPlants(Traced):
    """`grid` is that of `crown_grid`, and `floor` has the bindings of sow.wgsl.

    `looks` is the file that shades them.
    """

    name = "trees"

    stand: Scope
    grid: Scope | None
    floor: Scope | None
    has_skins: bool
    looks: str

    def trace(self, drawing: Drawing) -> None:
        own, size = self._scope(drawing), drawing.view.size
        if self.grid:
            drawing.run(own | self.grid | Scope(_STAND), "trace_stand", size)
        if self.floor:
            drawing.step("undergrowth trace")
            entries = max(2 * math.prod(size), _FEWEST_OUTLINES)
            outlines = drawing.view.scratch.buffer("floor outlines", 16 * entries)
            drawing.commands.clear(outlines)
            floor = self.floor | Scope("render/scatter/trace_floor.wgsl", floor_outlines=outlines)
            drawing.run(own | floor, "trace_floor", size)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = Scope("render/scatter/met.wgsl", IMPOSTORS=False)
        drawing.shade(self._scope(drawing) | own | sink, "resolve", "tree")

    def _scope(self, drawing: Drawing) -> Scope:
        view = drawing.view
        size = ROW, rows_for(math.prod(view.size)) if self.floor else 1
        places = view.scratch.texture("met places", size, "rgba32float")
        traits = view.scratch.texture("met traits", size, "rgba32uint")
        return self.stand | Scope(
            self.looks,
            SKINS=self.has_skins,
            detail=_whole_detail(),
            met_places=places,
            met_traits=traits,
            met_places_out=places,
            met_traits_out=traits,
        )
