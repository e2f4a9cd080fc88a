"""The materials' textures, laid end to end in one texture so that any number can be bound."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.core.srgb import linear_to_srgb
from skyvale.gpu import Gpu
from skyvale.gpu import Texture as GpuTexture
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.meshes.mips import fill_mips, mip_sizes
from skyvale.render.meshes.records import write_run
from skyvale.render.meshes.room import Room
from skyvale.scene.mesh import Material, TextureMapping
from skyvale.scene.textures import Texture, as_rgba

_IMAGES = "render/meshes/images.wgsl"
_SLOTS = [
    (int(slot), f"{name}_texture", f"{name}_mapping")
    for name, slot in constants_of(_IMAGES, "SLOT_").items()
]
_WRAPS = {name: int(code) for name, code in constants_of(_IMAGES, "WRAP_").items()}
_COLOR_SLOTS = count_of(_IMAGES, "COLOR_SLOTS")
IMAGE_RECORDS = count_of(_IMAGES, "IMAGE_RECORDS")


class ImageKey(NamedTuple):
    """A texture, and how its texels are averaged."""

    revision: int
    is_color: bool
    by_alpha: bool


class Use(NamedTuple):
    """One of a material's textures."""

    slot: int
    name: str  # Of the material's setting.
    texture: Texture
    mapping: TextureMapping | None
    key: ImageKey


def uses_of(material: Material) -> Iterator[Use]:
    for slot, texture_name, mapping_name in _SLOTS:
        if (texture := getattr(material, texture_name)) is not None:
            is_color = bool(_COLOR_SLOTS >> slot & 1)
            has_alpha = material.alpha_cutoff > 0 or material.blend
            is_mask = has_alpha and texture is material.albedo_texture
            by_alpha = is_color and is_mask and texture.layers().shape[3] in (2, 4)
            key = ImageKey(texture.revision, is_color, by_alpha)
            yield Use(slot, texture_name, texture, getattr(material, mapping_name), key)


class Images:
    """`mesh_texels` of images.wgsl.

    Attributes:
        gains: For each texture, the factor that floats brighter than 1 were divided by.
        row_bits: `texels` is 2 to this power wide.
    """

    def __init__(self, gpu: Gpu, textures: dict[ImageKey, Texture], outgrown: bool) -> None:
        """Room for these, which `update` puts in."""
        self.gains: dict[ImageKey, float] = {}
        self._records: dict[ImageKey, tuple[int, int, int, int]] = {}
        count = sum(_texel_count(*each.pixels.shape[1::-1]) for each in textures.values())
        side = gpu.limits["max-texture-dimension-2d"]
        if count > (most := side << side.bit_length() - 1):
            raise SkyvaleError(
                f"the meshes' textures have {count:,} texels with their mips, "
                f"and {gpu.adapter} holds {most:,}"
            )
        self._room = Room(count, most, outgrown)
        self.row_bits = min(side.bit_length() - 1, self._room.size.bit_length())
        row = 1 << self.row_bits
        self._has_floats = _has_floats(textures)
        format = "rgba16float" if self._has_floats else "rgba8unorm"
        self.texels = GpuTexture(gpu, (row, -(-self._room.size // row)), format)

    def update(self, textures: dict[ImageKey, Texture]) -> bool:
        """Upload those that it lacks. If they do not fit, it says False and is spent."""
        for key in self._records.keys() - textures.keys():
            first, width, height, _ = self._records.pop(key)
            self._room.give_back(first, _texel_count(width, height))
            del self.gains[key]
        new = {key: each for key, each in textures.items() if key not in self._records}
        for key, texture in new.items():
            height, width = texture.pixels.shape[:2]
            first = self._room.take(_texel_count(width, height))
            self._records[key] = first, width, height, len(mip_sizes(width, height))
        if self._room.overflows or _has_floats(textures) != self._has_floats:
            return False
        for key, texture in new.items():
            self._write(key, as_rgba(texture.layers()[0]))
        return True

    def _write(self, key: ImageKey, pixels: Array) -> None:
        first, *size, _ = self._records[key]
        texels = np.zeros((_texel_count(*size), 4), np.float16 if self._has_floats else np.uint8)
        mips, end = [], 0
        for width, height in mip_sizes(*size):
            start, end = end, end + width * height
            mips.append(texels[start:end].reshape(height, width, 4))
        stored = _as_shares(pixels, key.is_color) if self._has_floats else (pixels, 1.0)
        mips[0][:], self.gains[key] = stored
        fill_mips(mips, key.is_color, key.by_alpha)
        write_run(self.texels, texels, first)

    def describe(self, use: Use, slots: Array) -> None:
        """Fill in what `load_image` reads of a texture, among the records of a mesh's `slots`."""
        records, mapping = slots[IMAGE_RECORDS * use.slot :][:IMAGE_RECORDS], use.mapping
        first, width, height, mips = self._records[use.key]
        mips = 1 if mapping and mapping.mip_filter == "none" else mips
        records[0] = first, width, height, mips | use.key.by_alpha << 8
        records[1:, :3].view(np.float32)[:] = mapping.matrix() if mapping else np.eye(2, 3)
        if mapping:
            filters = mapping.mag_filter, mapping.min_filter, mapping.mip_filter
            nearest = sum((each == "nearest") << bit for bit, each in enumerate(filters))
            records[1, 3] = nearest | mapping.uv_set << 3
            records[2, 3] = _WRAPS[mapping.wrap_u] | _WRAPS[mapping.wrap_v] << 2


def _texel_count(width: int, height: int) -> int:
    return sum(across * down for across, down in mip_sizes(width, height))


def _has_floats(textures: dict[ImageKey, Texture]) -> bool:
    """Bytes would lose the dark parts of a bright texture."""
    return any(each.pixels.dtype != np.uint8 for each in textures.values())


def _as_shares(pixels: Array, is_color: bool) -> tuple[Array, float]:
    """RGBA from 0 to 1, in sRGB if it is a colour, and its gain."""
    if pixels.dtype == np.uint8:
        return pixels / np.float32(255), 1.0
    values, gain = pixels.astype(np.float32), 1.0
    if is_color:
        gain = max(float(values[..., :3].max()), 1.0)
        values[..., :3] = linear_to_srgb(values[..., :3] / gain)
    return values.clip(0.0, 1.0), gain
