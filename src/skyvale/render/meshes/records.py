"""Long arrays of four words, kept in textures, which software drivers read five times as fast."""

from __future__ import annotations

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Texture
from skyvale.gpu.wgsl import count_of

_ROW = count_of("render/meshes/data.wgsl", "TEXEL_ROW")


def most_records(gpu: Gpu) -> int:
    return int(_ROW * gpu.limits["max-texture-dimension-2d"])


def record_texture(gpu: Gpu, count: int, what: str) -> Texture:
    """Room for `count` records, where data.wgsl's `texel_of` looks for them."""
    if count > (most := most_records(gpu)):
        raise SkyvaleError(f"the meshes have too many {what}: {gpu.adapter} holds {most:,} records")
    return Texture(gpu, (min(max(count, 1), _ROW), max(-(-count // _ROW), 1)), "rgba32uint")


def write_records(texture: Texture, words: Array, first: int = 0) -> Texture:
    """Write an array of 32-bit numbers, from the record `first` on."""
    return write_run(texture, words.view(np.uint32).reshape(-1, 4), first)


def write_run(texture: Texture, records: Array, first: int) -> Texture:
    """Write N × 4 texels, which run on from row to row."""
    while len(records):
        row, column = divmod(first, texture.width)
        width = min(len(records), texture.width - column)
        count = width if column else len(records) // width * width
        texture.write_part(records[:count].reshape(-1, width, 4), (column, row))
        records, first = records[count:], first + count
    return texture
