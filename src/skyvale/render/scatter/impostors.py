"""Drawing each plant from all round, once, for the atlas that far trees are drawn from."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from skyvale.core.cache import (
    Arrays,
    begin_arrays,
    cached_arrays,
    code_digest,
    stored_arrays,
    working_ahead,
)
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Texture
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.solids import Batch, Rasterizer
from skyvale.render.frame.wind import winds_uniform
from skyvale.render.scatter.shelves import MIPS, TYPES, Atlas, Shelves
from skyvale.scene.species import Species
from skyvale.scene.wind import Wind
from skyvale.world.plants import key_of, model_count
from skyvale.world.plants.mips import as_layers, cut_out_mips, doubled, extents, halve, mips_of

_BAKE = "render/scatter/bake.wgsl"
_FRAME = {name: int(value) for name, value in constants_of(TYPES, "FRAME_").items()}
_MOST_BEGUN = 10  # Rows that may wait for their mips while the next are drawn, at 4 MB each.


def impostor_bindings(
    gpu: Gpu,
    sitters: Sequence[tuple[Species, bool]],
    bark: dict[str, Any],
    rasterizer: type[Rasterizer],
) -> dict[str, Texture]:
    """A row of frames for each model of each of these species, which is bare or not."""
    count = sum(model_count(species) for species, _ in sitters)
    size = _FRAME["columns"] * _FRAME["width"], _FRAME["height"]
    atlas = Atlas(gpu, size, [divmod(row, _FRAME["rows"]) for row in range(count)])
    table = np.zeros((count or 1, MIPS * 3 * _FRAME["bottoms"], 4), np.uint8)
    with working_ahead():
        for row, picture in _pictures(gpu, sitters, bark, rasterizer):
            atlas.write(picture, row)
            table[row] = picture["extents"]
    return {
        "impostor_extents": Texture(gpu, table.shape[1::-1], "rgba8unorm").write(table),
        **atlas.bindings("impostor"),
    }


def _pictures(
    gpu: Gpu,
    sitters: Sequence[tuple[Species, bool]],
    bark: dict[str, Any],
    rasterizer: type[Rasterizer],
) -> Iterator[tuple[int, Arrays]]:
    """Each row and its `_picture`, in any order. This thread draws while others make the mips."""
    code = code_digest(
        "render/scatter/*.*", "render/frame/*.wgsl", "render/raster/*.wgsl", "gpu/library/*.wgsl"
    )
    rows, shared = itertools.count(), None
    begun = collections.deque[tuple[int, object, Callable[[], Arrays]]]()

    def finish(but: int) -> Iterator[tuple[int, Arrays]]:
        while len(begun) > but:
            row, key, generate = begun.popleft()
            yield row, cached_arrays(key, generate, is_dear=True)

    for species, is_bare in sitters:
        drawn = None
        for model in range(model_count(species)):
            key = "impostor", key_of(species), model, code, gpu.adapter.name, is_bare
            if found := stored_arrays(key):
                yield next(rows), found
                continue
            if drawn is None:
                shared = shared or rasterizer(gpu)
                drawn = _draw(shared, species, bark, is_bare)
            generate = functools.partial(_picture, drawn[model])
            begin_arrays(key, generate, is_dear=True)
            begun.append((next(rows), key, generate))
        yield from finish(but=_MOST_BEGUN)
    yield from finish(but=0)


def _draw(rasterizer: Rasterizer, species: Species, bark: dict[str, Any], is_bare: bool) -> Array:
    """Models × height × columns × width × 12 bytes."""
    gpu = rasterizer.gpu
    commands, shelves = (
        Commands(gpu),
        Shelves(gpu, [species], [species] * is_bare, stripped=is_bare),
    )
    count = shelves.ranges[key_of(species)][1]
    models = shelves.models["each"][0, :count]
    parts = int(models["first_spray"][-1] + models["sprays"][-1])
    width, height = _FRAME["columns"] * _FRAME["width"], count * _FRAME["height"]
    axes = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    depth = 2.5 * float((models["height"] * (1 + models["radius"])).max())
    pose = Pose((0.0, 0.0, 0.0), axes, 1.0, (0.0, 0.0), depth_range=depth)
    scope = Scope(
        _BAKE,
        SKINS=shelves.has_skins,
        view=pose.uniform((width, height), pose),
        winds=winds_uniform(Wind(), 0.0, 0.0),
        linear_repeat=gpu.sampler(wrap="repeat"),
        models=Buffer(gpu, shelves.models),
        **shelves.bindings,
        **bark,
    )
    sizes = rasterizer.depth_bytes, 8, 12
    depths, ids, texels = (Buffer(gpu, size * width * height) for size in sizes)
    batch = Batch(Scope(bake={"parts": parts}), "draw_frames", (parts, _FRAME["columns"]))
    rasterizer.draw(commands, scope, [("impostors", batch)], depths, ids)
    drawn = {"solid_depths": depths, "solid_ids": ids, "texels": texels}
    commands.dispatch(scope.kernel(gpu, "shade_frames"), (width, height), scope, **drawn)
    shape = count, _FRAME["height"], _FRAME["columns"], _FRAME["width"], 12
    result = commands.read(texels, shape, np.uint8)
    commands.submit()
    return result.get()


def _picture(drawn: Array) -> Arrays:
    """`as_layers` and `extents`, from one model's height × columns × width × 12 bytes."""
    planes = np.array([drawn[..., k].swapaxes(0, 1) for k in (0, 1, *range(4, 12))])
    half = halve(planes) / np.float32(255)
    mips = cut_out_mips(half[0], half[1:], MIPS - 1, is_halved=True)
    # A drawn texel is whole or empty, so the first level stays as its bytes are.
    planes[1:] |= doubled(mips[0][1:]) & ~planes[0]
    rows = (mip.swapaxes(1, 2).reshape(len(mip), 1, mip.shape[2], -1) for mip in (planes, *mips))
    arrays, table = as_layers(rows), []
    for layer in mips_of(arrays, "masks"):
        masks = layer[..., 0].reshape(*layer.shape[:2], 3, 3, -1)
        table.append(extents(masks.max(3).swapaxes(1, 2), _FRAME["bottoms"]))  # Of all azimuths.
    return arrays | {"extents": np.stack(table, 1).reshape(-1, 4)}
