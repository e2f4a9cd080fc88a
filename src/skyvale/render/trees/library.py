"""The models, their textures and their impostors: made once, kept on disk, and held on the GPU."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from skyvale.cache import cached_arrays, code_digest
from skyvale.gpu import Buffer, Commands, Gpu, Texture
from skyvale.gpu.wgsl import assemble, constants_of
from skyvale.render.job import Job
from skyvale.render.options import Options
from skyvale.render.pose import Pose
from skyvale.render.rasterizer import Rasterizer
from skyvale.render.trees.mips import cut_out_mips, extents, halve
from skyvale.render.view import View
from skyvale.scene.color import to_bytes
from skyvale.scene.scene import Scene
from skyvale.scene.settings import Array
from skyvale.scene.trees import SPECIES

_TYPES = "render/trees/types.wgsl"
_BAKE = "render/trees/bake.wgsl"
_BAKE_DEPTH_M = 200.0
_FORMATS = {"masks": "rg8unorm", "colors": "rgba8unorm", "forms": "rgba8unorm"}

Arrays = dict[str, Array]


@functools.cache
def library(gpu: Gpu) -> dict[str, Any]:
    """Bindings by their WGSL names. All renderers of a device share them."""
    makers = "render/trees/models/*.py", "render/trees/mips.py", "render/trees/library.py", _TYPES
    key = code_digest(*makers), SPECIES, constants_of("render/common/surface.wgsl", "LABEL_")
    models = cached_arrays(key, _grow)
    bindings = {
        "models": Buffer(gpu, models["models"]),
        "parts": Buffer(gpu, models["parts"]),
        "bark_textures": _texture(gpu, models, "bark", "rgba8unorm"),
        "mip_sampler": gpu.sampler(mipmap_filter="nearest"),
        **_atlas(gpu, models, "foliage"),
    }
    baker = assemble((_BAKE,), ("draw_frames", "shade_frames")).code
    impostors = cached_arrays(
        (key, baker, gpu.adapter.name), lambda: _bake(gpu, bindings, models["models"]["each"][0])
    )
    bindings["impostor_extents"] = _texture(gpu, impostors, "extents", "rgba8unorm")
    return bindings | _atlas(gpu, impostors, "impostor")


def _grow() -> Arrays:
    from skyvale.render.trees.models.catalogue import grow_models
    from skyvale.render.trees.models.foliage import paint_foliage
    from skyvale.render.trees.models.textures import paint_textures

    coverage, channels = paint_foliage()
    models, parts = grow_models(coverage.mean((1, 2)))
    arrays = {"models": models, "parts": parts}
    flat = np.concatenate([coverage[None] / 2, channels])
    arrays |= _atlas_arrays([cut_out_mips(coverage, flat, _mips())])
    bark = np.moveaxis(paint_textures().astype(np.float32), -1, 0)
    for mip in range(9):
        arrays[f"bark{mip}"] = np.moveaxis(to_bytes(bark), 0, -1).copy()
        bark = halve(bark)
    return arrays


def _bake(gpu: Gpu, bindings: dict[str, Any], models: Array) -> Arrays:
    frame = {name: int(value) for name, value in constants_of(_TYPES, "FRAME_").items()}
    plants = models[models["sprays"] > 0]
    count = int(plants["first_spray"][-1] + plants["sprays"][-1])
    width, height = frame["columns"] * frame["width"], len(plants) * frame["height"]
    job = Job(Commands(gpu), Options(), Scene(), 0.0)
    view = View("impostors", "camera", Rasterizer(gpu))
    axes = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    pose = Pose((0.0, 0.0, 0.0), axes, 1.0, (0.0, 0.0), depth_range=_BAKE_DEPTH_M)
    view.aim(job, (width, height), pose)
    view.begin(job)
    view.resources |= bindings
    sizes = view.rasterizer.depth_bytes, 8, 12
    depths, ids, texels = (Buffer(gpu, size * width * height) for size in sizes)
    view.splat(job, _BAKE, "draw_frames", (count, frame["columns"]), bake={"parts": count})
    view.rasterizer.name_batches("impostors")
    view.rasterizer.draw(job.commands, view.resources, depths, ids)
    drawn = {"solid_nearness": depths, "solid_ids": ids, "texels": texels}
    job.commands.dispatch(gpu.kernel(_BAKE, "shade_frames"), view.size, view.resources, **drawn)
    shape = len(plants), frame["height"], frame["columns"], frame["width"], 12
    result = job.commands.read(texels, shape, np.uint8)
    job.commands.submit()
    planes = (row.transpose(3, 1, 0, 2)[[0, 1, *range(4, 12)]] for row in result.get())
    rows = (np.ascontiguousarray(row) / np.float32(255) for row in planes)
    arrays = _atlas_arrays(cut_out_mips(row[0], row[1:], _mips()) for row in rows)
    table = []
    for mip in range(_mips()):
        masks = arrays[f"masks{mip}"][..., 0].reshape(len(plants), frame["height"] >> mip, 3, 3, -1)
        table.append(extents(masks.max(3).swapaxes(1, 2), frame["bottoms"]))  # Of all azimuths.
    return arrays | {"extents": np.stack(table, 1).reshape(len(plants), -1, 4)}


def _mips() -> int:
    return int(constants_of(_TYPES, "FRAME_")["mips"])


def _atlas_arrays(rows: Iterable[Iterable[Array]]) -> Arrays:
    """The textures of atlas.wgsl, from each row's mips of 10 × columns × height × width."""
    arrays = {}
    for mip, level in enumerate(zip(*rows, strict=True)):
        tiles = np.stack(level).transpose(0, 3, 2, 4, 1)
        for name, texels in zip(_FORMATS, np.split(tiles, (2, 6), axis=-1), strict=True):
            side = len(tiles) * tiles.shape[1]
            arrays[f"{name}{mip}"] = texels.reshape(side, -1, texels.shape[-1])
    return arrays


def _atlas(gpu: Gpu, arrays: Arrays, prefix: str) -> dict[str, Texture]:
    return {
        f"{prefix}_{name}": _texture(gpu, arrays, name, kind) for name, kind in _FORMATS.items()
    }


def _texture(gpu: Gpu, arrays: Arrays, name: str, format: str) -> Texture:
    mips = [arrays[key] for key in sorted(arrays) if key.startswith(name)]
    texture = Texture(gpu, mips[0].shape[-2::-1], format, len(mips))
    for mip, texels in enumerate(mips):
        texture.write(texels, mip)
    return texture
