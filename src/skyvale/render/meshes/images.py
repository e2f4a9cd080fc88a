"""The materials' textures, laid end to end in one texture so that any number can be bound."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Gpu
from skyvale.gpu import Texture as GpuTexture
from skyvale.gpu.wgsl import count_of
from skyvale.scene.color import linear_to_srgb, to_bytes
from skyvale.scene.mesh import Material
from skyvale.scene.settings import Array
from skyvale.scene.textures import Texture

_ROW = count_of("render/meshes/data.wgsl", "TEXEL_ROW")
_COLOR_SLOTS = 2  # The first two hold sRGB; the others, plain numbers.

ImageKey = tuple[int, bool]


def textures_of(material: Material) -> tuple[Texture | None, ...]:
    """In the order of the slots in data.wgsl."""
    return (
        material.albedo_texture,
        material.emission_texture,
        material.metallic_roughness_texture,
        material.normal_texture,
    )


def image_key(texture: Texture, slot: int) -> ImageKey:
    return texture.revision, slot < _COLOR_SLOTS


class Images:
    """`records` has each texture's entry in the tables, and `gains` the factor that a float
    texture brighter than 1 was divided by.
    """

    def __init__(self, gpu: Gpu, textures: dict[ImageKey, Texture]) -> None:
        self.records: dict[ImageKey, tuple[int, int, int, int]] = {}
        self.gains: dict[ImageKey, float] = {}
        runs: list[Array] = []
        length = 0
        for key, texture in textures.items():
            mips = list(texture.replace(mipmaps=True).levels())
            self.gains[key] = 1.0
            if mips[0].dtype != np.uint8:
                self.gains[key] = max(float(mips[0][..., :3].max()), 1.0) if key[1] else 1.0
                mips = [_as_bytes(mip, self.gains[key], key[1]) for mip in mips]
            _, height, width, _ = mips[0].shape
            self.records[key] = length, width, height, len(mips)
            runs += [mip.reshape(-1, 4) for mip in mips]
            length += sum(mip.size // 4 for mip in mips)
        rows = length // _ROW + 1
        self.texels = GpuTexture(gpu, (_ROW, rows), "rgba8unorm")
        self.texels.write(np.concatenate([*runs, np.zeros((rows * _ROW - length, 4), np.uint8)]))


def _as_bytes(pixels: Array, gain: float, is_color: bool) -> Array:
    values = pixels.astype(np.float32)
    if is_color:
        values[..., :3] = linear_to_srgb(values[..., :3] / gain)
    return to_bytes(values)
