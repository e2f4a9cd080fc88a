"""What each pixel of a view shows: its depth and id, its list, and its surface."""

from __future__ import annotations

from skyvale.gpu import Scope
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.view import Stage
from skyvale.render.raster.samples import shared_shading

_CLASSIFY = "render/raster/classify.wgsl"
_BY_ROWS = _CLASSIFY, "classify_rows"
_BY_TILES = "render/raster/classify_tiles.wgsl", "classify_tiles"
_LISTS = count_of("render/frame/lists.wgsl", "LISTS")


class Visibility(Stage):
    """Rasterises the solids, and lists the pixels of each kind. `water` finds the wet ones."""

    water: Stage | None = None

    def record(self, drawing: Drawing) -> None:
        view, (width, height) = drawing.view, drawing.view.size
        scratch, blocks = view.scratch, view.blocks
        depths = scratch.buffer("solid depths", drawing.rasterizer.depth_bytes * width * height)
        ids = scratch.buffer("solid ids", 8 * width * height)
        counts = scratch.buffer("pixel counts", 16 * _LISTS)
        lists = scratch.buffer("pixel lists", 4 * _LISTS * blocks[0] * blocks[1])
        for buffer in (depths, ids, counts):
            drawing.commands.clear(buffer)
        drawing.scope |= Scope(
            solid_depths=depths, solid_ids=ids, solid_depths_out=depths, solid_ids_out=ids
        )
        drawing.rasterize(depths, ids)
        if self.water:
            self.water.record(drawing)

        drawing.depth, drawing.pixel_counts = view.depth, counts
        drawing.scope |= Scope(
            depth_map=view.depth,
            surfaces=view.surfaces,
            surfaces_out=view.surfaces,
            pixel_counts=counts,
            pixel_blocks=lists,
        )
        drawing.step("visibility")
        path, entry = _BY_ROWS if drawing.gpu.profile.has_few_threads else _BY_TILES
        targets = Scope(counters=counts, blocks_out=lists, depth_out=view.depth)
        classify = Scope(path, LISTS_IMPOSTORS=drawing.lists_impostors) | targets | drawing.covering
        if view.shares_shading:
            classify |= shared_shading(drawing)
        drawing.run(classify, entry, blocks, hooked=self.water is not None)
        drawing.run(Scope(_CLASSIFY) | targets, "count_groups", 1)


class Surfaces(Stage):
    """Has the solids store their surfaces. `sink` is that of `Solids.resolve`."""

    sink: Scope = Scope()

    def record(self, drawing: Drawing) -> None:
        for solids in drawing.solids:
            drawing.step(f"{solids.name} surfaces")
            solids.resolve(drawing, self.sink)


class Blending(Stage):
    """Lets the solids soften their lit pixels."""

    def record(self, drawing: Drawing) -> None:
        for solids in drawing.solids:
            solids.blend(drawing)
