"""Long arrays of four words, kept in textures, which software drivers read five times as fast."""

from __future__ import annotations

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Texture
from skyvale.gpu.wgsl import count_of

_ROW = count_of("render/meshes/data.wgsl", "TEXEL_ROW")


def record_texture(gpu: Gpu, count: int, what: str) -> Texture:
    """Room for `count` records, where data.wgsl's `texel_of` looks for them."""
    most = _ROW * gpu.limits["max-texture-dimension-2d"]
    if count > most:
        raise SkyvaleError(f"the meshes have too many {what}: {gpu.adapter} holds {most:,} records")
    return Texture(gpu, (min(max(count, 1), _ROW), max(-(-count // _ROW), 1)), "rgba32uint")


def write_records(texture: Texture, words: Array, first: int = 0) -> Texture:
    """Write an array of 32-bit numbers, from the record `first` on."""
    records = words.view(np.uint32).reshape(-1, 4)
    while len(records):
        row, column = divmod(first, _ROW)
        width = min(len(records), _ROW - column)
        count = width if column else len(records) // width * width
        texture.write_part(records[:count].reshape(-1, width, 4), (column, row))
        records, first = records[count:], first + count
    return texture
