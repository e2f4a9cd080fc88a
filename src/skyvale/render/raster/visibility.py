"""What each pixel of a view shows: depths, ids, and lists of the pixels of each kind."""

from __future__ import annotations

from collections.abc import Sequence

from skyvale.gpu import Buffer
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View

_CLASSIFY = "render/raster/classify.wgsl"
_BY_ROWS = _CLASSIFY, "classify_rows"
_BY_TILES = "render/raster/classify_tiles.wgsl", "classify_tiles"
_LISTS = count_of("render/frame/lists.wgsl", "LISTS")


def draw_shapes(
    plan: Plan, view: View, features: Sequence[Feature], depths: Buffer, ids: Buffer | None
) -> None:
    """Cull and rasterise the features into cleared buffers."""
    view.resources["solid_depths"] = depths
    view.rasterizer.begin()
    for feature in features:
        if view.kind in feature.views:
            plan.commands.step(view.step(f"{feature.name} culling"))
            feature.rasterize(plan, view)
            view.rasterizer.name_batches(view.step(f"{feature.name} raster"))
    view.rasterizer.draw(plan.commands, view.resources, depths, ids)


def find_visible(
    plan: Plan, view: View, features: Sequence[Feature], hooks: tuple[str, ...] = ()
) -> None:
    """Give the view its depth, ids and lists. `hooks` replace functions of classify.wgsl."""
    gpu, commands = plan.gpu, plan.commands
    width, height = view.size
    blocks = view.blocks
    depths = view.scratch.buffer("solid depths", view.rasterizer.depth_bytes * width * height)
    ids = view.scratch.buffer("solid ids", 8 * width * height)
    counts = view.scratch.buffer("pixel counts", 16 * _LISTS)
    lists = view.scratch.buffer("pixel lists", 4 * _LISTS * blocks[0] * blocks[1])
    for buffer in (depths, ids, counts):
        commands.clear(buffer)
    view.resources["solid_ids"] = ids
    draw_shapes(plan, view, features, depths, ids)

    depth_map, surfaces = view.texture("depth", "r32float"), view.texture("surfaces", "rgba32uint")
    view.has_depth = True
    view.resources.update(
        depth_map=depth_map,
        surfaces=surfaces,
        surfaces_out=surfaces,
        pixel_counts=counts,
        pixel_blocks=lists,
    )
    commands.step(view.step("visibility"))
    path, entry = _BY_ROWS if gpu.profile.has_few_threads else _BY_TILES
    classify = gpu.kernel((path, *hooks), entry, LISTS_IMPOSTORS=view.lists_impostors)
    targets = {"counters": counts, "blocks_out": lists, "depth_out": depth_map}
    commands.dispatch(classify, blocks, view.resources, **targets)
    commands.dispatch(gpu.kernel(_CLASSIFY, "count_groups"), 1, targets)
