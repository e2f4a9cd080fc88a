"""Godot's NoiseTexture2D and NoiseTexture3D, over the FastNoiseLite library that it uses too."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.godot.gradients import BAND_TEXELS, sample_gradient
from skyvale.formats.godot.resources import Resource
from skyvale.formats.godot.sizes import sides_of, spend_noise
from skyvale.formats.godot.warp import KINDS, Octave, Warp
from skyvale.sky.language import wrapped

MAX_OCTAVES = 64
WARP_COST = 8  # An octave of warp takes as long as this many of noise.
MAX_SAMPLES = 1 << 27  # Of one texture with its skirt: half a gigabyte as floats.


def count_noise(texture: Resource, noise: Resource) -> None:
    """Hold a texture against the limits on noise, without making it."""
    samples = math.prod(_shapes(texture)[1])
    if samples > MAX_SAMPLES:
        texture.fail(f"a noise texture may have {MAX_SAMPLES:,} texels with its skirt")
    spend_noise(noise, samples * (_octaves(noise) + WARP_COST * len(_warp(noise).octaves)))


def _is_spatial(texture: Resource) -> bool:
    return texture.type == "NoiseTexture3D" or texture.flag("in_3d_space")


def _shapes(texture: Resource) -> tuple[list[int], list[int]]:
    """Depth, height and width: of the texture, and with the skirt that makes it seamless."""
    shape = [1, *sides_of(texture)][-3:]
    if not texture.flag("seamless"):
        return shape, shape
    share = np.float32(min(max(texture.number("seamless_blend_skirt", 0.1), 0.0), 1.0))
    depth, height, width = (side + max(1, int(np.float32(side) * share)) for side in shape)
    return shape, [depth if _is_spatial(texture) else 1, height, width]


def noise_texture(texture: Resource, noise: Resource) -> Array:
    """8-bit pixels: grey, or RGBA after a colour ramp or as a normal map."""
    shape, with_skirt = _shapes(texture)
    values = _field(noise, with_skirt, _is_spatial(texture))
    grey = _quantised(values, texture.flag("normalize", True))
    if texture.flag("invert"):
        grey = 255 - grey
    if with_skirt != shape:
        grey = _seamless(_seamless(grey, 2, shape[2]), 1, shape[1])
        grey = _seamless(grey, 0, shape[0]) if shape[0] > 1 else grey[:1]

    pixels = grey[..., None]
    if ramp := texture.link("color_ramp", "Gradient"):
        level = (np.arange(256) / 255).astype(np.float32)
        luminance = 0.2126 * level + 0.7152 * level + 0.0722 * level  # With Godot's rounding.
        colors = np.clip(sample_gradient(ramp, luminance), 0.0, 1.0)
        pixels = (colors.astype(float) * 255.0).astype(np.uint8)[grey]
    if texture.type == "NoiseTexture3D":
        return pixels
    if texture.flag("as_normal_map"):
        return _normal_map(pixels[0, ..., 0], texture.number("bump_strength", 8.0))
    return np.asarray(pixels[0])


def _generator(noise: Resource) -> Any:
    """Godot's defaults are not the library's, so every setting is given."""
    try:
        from pyfastnoiselite import pyfastnoiselite as library
    except ImportError:
        noise.fail(
            "noise textures need pyfastnoiselite, which is built for Python 3.11 to 3.13, "
            "and not for Windows on ARM"
        )

    def option(name: str, kinds: Any, count: int, default: int) -> Any:
        return kinds(noise.choice(name, range(count), default))

    generator = library.FastNoiseLite(wrapped("int", noise.integer("seed", 0)))
    generator.noise_type = option("noise_type", library.NoiseType, 6, 1)
    generator.fractal_type = option("fractal_type", library.FractalType, 4, 1)
    generator.cellular_distance_function = option(
        "cellular_distance_function", library.CellularDistanceFunction, 4, 0
    )
    generator.cellular_return_type = option(
        "cellular_return_type", library.CellularReturnType, 7, 1
    )
    generator.fractal_octaves = _octaves(noise)
    for name, default in (
        ("frequency", 0.01),
        ("fractal_lacunarity", 2.0),
        ("fractal_gain", 0.5),
        ("fractal_weighted_strength", 0.0),
        ("fractal_ping_pong_strength", 2.0),
        ("cellular_jitter", 1.0),
    ):
        setattr(generator, name, noise.number(name, default))
    return generator


def _octaves(noise: Resource, prefix: str = "") -> int:
    return _octaves_set(noise, prefix) if noise.integer(f"{prefix}fractal_type", 1) else 1


def _octaves_set(noise: Resource, prefix: str) -> int:
    name = f"{prefix}fractal_octaves"
    octaves = noise.integer(name, 5)
    if octaves > MAX_OCTAVES:
        noise.fail(f"noise may have {MAX_OCTAVES} octaves, not {octaves}", name)
    return max(octaves, 1)


def _warp(noise: Resource) -> Warp:
    """One that is turned off has no octaves."""
    prefix, seed = "domain_warp_", noise.integer("seed", 0)
    kind = noise.choice(f"{prefix}type", KINDS)
    if not noise.flag(f"{prefix}enabled"):
        return Warp(kind, [], False)
    amplitude, frequency, gain, lacunarity = (
        np.float32(noise.number(prefix + name, default))
        for name, default in (
            ("amplitude", 30.0),
            ("frequency", 0.05),
            ("fractal_gain", 0.5),
            ("fractal_lacunarity", 6.0),
        )
    )
    octaves = []
    with np.errstate(all="ignore"):
        # All the octaves share the amplitude, even if only the first is used.
        amplitude *= 1 / (abs(gain) ** np.arange(_octaves_set(noise, prefix), dtype="f4")).sum()
        for octave in range(_octaves(noise, prefix)):
            octaves.append(Octave(seed + octave, frequency, amplitude))
            frequency, amplitude = frequency * lacunarity, amplitude * gain
    return Warp(kind, octaves, noise.integer(f"{prefix}fractal_type", 1) == 1)


def _field(noise: Resource, shape: list[int], spatial: bool) -> Array:
    """The noise at whole coordinates, as depth × height × width."""
    generator, warp = _generator(noise), _warp(noise)
    offset = np.array(noise.numbers("offset", (0.0, 0.0, 0.0)), np.float32)
    depth, height, width = shape
    values = np.empty((depth * height, width), np.float32)
    step = max(1, BAND_TEXELS // width)
    for start in range(0, len(values), step):
        rows = np.arange(start, min(start + step, len(values)))[:, None]
        places = np.empty((3, len(rows), width), np.float32)
        places[0], places[1], places[2] = np.arange(width), rows % height, rows // height
        places += offset[:, None, None]
        band = generator.gen_from_coords(warp.moved(places.reshape(3, -1)[: 3 if spatial else 2]))
        band = np.nan_to_num(band, posinf=0.0, neginf=0.0)
        values[start : start + step] = band.reshape(-1, width)
    return values.reshape(shape)


def _quantised(values: Array, normalize: bool) -> Array:
    """Overwrites `values`."""
    np.clip(values, -1e30, 1e30, values)
    if normalize:
        values -= values.min()
        values /= values.max() or 1.0
        values *= 255.0
    else:
        values *= 127.5
        values += 127.5
    return np.asarray(np.clip(values, 0.0, 255.0, values), np.uint8)


def _seamless(grey: Array, axis: int, side: int) -> Array:
    """Swap the halves along `axis`, and fade the skirt beyond `side` in over the seam."""
    source = np.moveaxis(grey, axis, -1)
    half, skirt = side // 2, source.shape[-1] - side
    steps = np.arange(skirt)
    if axis:
        order, overlap = (np.arange(side) + half) % side, (steps + 2 * half) % (side + skirt)
    else:  # Godot leaves the last of an odd number of slices where it is.
        order, overlap = np.r_[half : 2 * half, :half, 2 * half : side], steps + side
    t = np.clip((steps / skirt - 0.1) / 0.8, 0.0, 1.0)
    weight = (255 * (1 - t * t * (3 - 2 * t))).astype(np.uint16)
    result, seam = source[..., order], (half + steps) % side
    result[..., seam] = (
        (weight + 1) * source[..., overlap] + (256 - weight) * result[..., seam]
    ) >> 8
    return np.moveaxis(result, -1, axis)


def _normal_map(grey: Array, strength: float) -> Array:
    height = grey * np.float32(min(max(strength, -1e9), 1e9) / 255)
    across, down = height - np.roll(height, -1, 1), np.roll(height, -1, 0) - height
    scale = 127.5 / np.sqrt(across**2 + down**2 + 1)
    pixels = np.full((*grey.shape, 4), 255, np.uint8)
    for channel, part in enumerate((across * scale, down * scale, scale)):
        pixels[..., channel] = np.clip(127.5 + part, 0.0, 255.0)
    return pixels
