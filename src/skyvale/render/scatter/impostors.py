"""Drawing each plant from all round, once, for the atlas that far trees are drawn from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from skyvale.core.cache import cached_arrays, code_digest
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Texture
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.solids import Batch, Rasterizer
from skyvale.render.frame.wind import winds_uniform
from skyvale.render.scatter.shelves import MIPS, TYPES, Shelves, atlas_of, mips_of
from skyvale.scene.species import Species
from skyvale.scene.wind import Wind
from skyvale.world.plants import Arrays, key_of
from skyvale.world.plants.mips import cut_out_mips, extents

_BAKE = "render/scatter/bake.wgsl"
_FRAME = {name: int(value) for name, value in constants_of(TYPES, "FRAME_").items()}


def impostors_of(
    gpu: Gpu,
    species: Species,
    bark: dict[str, Any],
    rasterizer: type[Rasterizer],
    is_bare: bool = False,
) -> Arrays:
    """`picturesN`, a mip of each model's row of frames, and their `extents`."""
    code = code_digest(
        "render/scatter/*.*", "render/frame/*.wgsl", "render/raster/*.wgsl", "gpu/library/*.wgsl"
    )
    key = "impostors", key_of(species), code, gpu.adapter.name, is_bare
    return cached_arrays(key, lambda: _pictures(_draw(rasterizer(gpu), species, bark, is_bare)))


def impostor_bindings(gpu: Gpu, baked: Sequence[Arrays]) -> dict[str, Texture]:
    rows = [row for own in baked for row in zip(*mips_of(own, "pictures"), strict=True)]
    places = [divmod(model, _FRAME["rows"]) for model in range(len(rows))]
    table = np.concatenate([own["extents"] for own in baked] or [np.zeros((1, 1, 4), np.uint8)])
    return {
        "impostor_extents": Texture(gpu, table.shape[1::-1], "rgba8unorm").write(table),
        **atlas_of(gpu, "impostor", rows, places),
    }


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


def _pictures(drawn: Array) -> Arrays:
    planes = (row.transpose(3, 1, 0, 2)[[0, 1, *range(4, 12)]] for row in drawn)
    rows = (np.ascontiguousarray(row) / np.float32(255) for row in planes)
    arrays, table = {}, []
    for mip, level in enumerate(zip(*(cut_out_mips(r[0], r[1:], MIPS) for r in rows), strict=True)):
        tiles = np.stack(level).transpose(
            0, 3, 2, 4, 1
        )  # Models, height, columns, width, channels.
        arrays[f"pictures{mip}"] = tiles.reshape(*tiles.shape[:2], -1, tiles.shape[-1])
        masks = tiles[..., 0].reshape(*tiles.shape[:2], 3, 3, -1)
        table.append(extents(masks.max(3).swapaxes(1, 2), _FRAME["bottoms"]))  # Of all azimuths.
    return arrays | {"extents": np.stack(table, 1).reshape(len(drawn), -1, 4)}
