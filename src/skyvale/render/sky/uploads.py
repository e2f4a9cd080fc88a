"""A scene's textures and sampler hints, as the GPU's."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from skyvale import gpu as device
from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.scene.textures import HALF_FLOAT_MAX, Texture, as_rgba
from skyvale.sky.language import Sampling, TextureTraits, Uniform
from skyvale.sky.panorama import brightest, may_hold_sun

_TEXELS_AT_ONCE = 1 << 21  # Bounds the copies made while a large panorama is converted.


@dataclass(frozen=True, eq=False)
class Upload:
    """A texture on the GPU. Its colours are stored divided by `scale`."""

    texture: device.Texture
    traits: TextureTraits
    layers: int = 1
    scale: float = 1.0
    peak: float = 1.0
    holds_sun: bool = False


def upload_key(texture: Texture, uniform: Uniform) -> tuple[bool, str]:
    """What, besides the texture, decides how it is stored."""
    assert uniform.sampling is not None
    return uniform.source_color and texture.srgb, uniform.sampling.dimension


def upload(gpu: device.Gpu, texture: Texture, uniform: Uniform) -> Upload:
    decode, dimension = upload_key(texture, uniform)
    pixels = texture.layers()
    layers, height, width, channels = pixels.shape
    grey = channels == 1
    peak, scale, sunny = 1.0, 1.0, False
    if pixels.dtype == np.uint8:
        format = "r8unorm" if grey else "rgba8unorm-srgb" if decode else "rgba8unorm"
    else:
        format = "r16float" if grey else "rgba16float"
        peak = brightest(pixels)
        sunny = dimension == "2d" and may_hold_sun(pixels[0], peak)
        scale = 2.0 ** math.ceil(math.log2(max(peak / HALF_FLOAT_MAX, 1.0)))
    if dimension == "cube_array" and (layers % 6 or width != height):
        raise SkyvaleError(
            f"'{uniform.name}' takes square layers, 6 for each cube, "
            f"not {layers} of {width} × {height}"
        )
    levels = list(texture.levels()) if texture.mipmaps else [pixels]
    size = width, height, _stored_layers(layers, dimension)
    stored = device.Texture(gpu, size, format, len(levels), volume=dimension == "3d")
    for mip, level in enumerate(levels):
        _write(stored, level, mip, scale, grey)
    traits = TextureTraits(mipmapped=len(levels) > 1, grey=grey, scaled=scale != 1.0)
    return Upload(stored, traits, layers, scale, peak, sunny)


def _stored_layers(layers: int, dimension: str) -> int:
    """wgpu's OpenGL guesses a texture's kind from its layers: 1 is 2D, 6 a cube, 12 two cubes."""
    if dimension == "2d_array":
        return layers + (layers == 1 or layers % 6 == 0)
    return max(layers, 12) if dimension == "cube_array" else layers


def _write(stored: device.Texture, level: Array, mip: int, scale: float, grey: bool) -> None:
    layers, height, width, _ = level.shape
    rows = max(_TEXELS_AT_ONCE // (width * layers), 1)
    for top in range(0, height, rows):
        part = level[:, top : top + rows]
        if part.dtype == np.float32:
            divisors = np.full(part.shape[3], scale, np.float32)
            if part.shape[3] % 2 == 0:
                divisors[-1] = 1.0  # Alpha.
            with np.errstate(over="ignore"):
                part = (part if scale == 1.0 else part / divisors).astype(np.float16)
        stored.write_part(part[..., :1] if grey else as_rgba(part), (0, top), mip)
        if rows < height:
            stored.gpu.queue.flush()  # Lets wgpu free its own copy of these rows.


def sampler_for(gpu: device.Gpu, sampling: Sampling, *, cubemap: bool) -> device.Sampler:
    anisotropic = sampling.anisotropic and (
        not cubemap or gpu.profile.filters_cubes_anisotropically
    )
    wrap = "repeat" if sampling.repeat and "cube" not in sampling.dimension else "clamp-to-edge"
    if sampling.nearest:
        return gpu.sampler("nearest", wrap, mipmap_filter="linear")
    return gpu.sampler("linear", wrap, max_anisotropy=4 if anisotropic else 1)
