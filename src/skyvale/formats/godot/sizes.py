"""The sizes of generated textures, and the limits on all the textures of one load."""

from __future__ import annotations

from skyvale.formats.godot.resources import Resource

MAX_TEXELS = 1 << 28
MAX_NOISE_SAMPLES = 1 << 30

# The properties that give each type's size, their default and their limit.
SIDES = {
    "CurveTexture": (("width",), 256, 16384),
    "CurveXYZTexture": (("width",), 256, 16384),
    "GradientTexture1D": (("width",), 256, 16384),
    "GradientTexture2D": (("height", "width"), 64, 16384),
    "NoiseTexture2D": (("height", "width"), 512, 16384),
    "NoiseTexture3D": (("depth", "height", "width"), 64, 2048),
    "Image": (("height", "width"), 0, 16384),
}


def sides_of(texture: Resource) -> list[int]:
    """In the order of an array's axes."""
    names, default, limit = SIDES[texture.type]
    sides = [texture.integer(name, default) for name in names]
    for name, side in zip(names, sides, strict=True):
        if not 1 <= side <= limit:
            texture.fail(f"'{name}' must be from 1 to {limit}, not {side}", name)
    return sides


def spend_texels(texture: Resource, count: int) -> None:
    texture.library.texels += count
    if texture.library.texels > MAX_TEXELS:
        texture.fail(f"the textures of one sky may have {MAX_TEXELS:,} texels in all")


def spend_noise(noise: Resource, samples: int) -> None:
    noise.library.noise_samples += samples
    if noise.library.noise_samples > MAX_NOISE_SAMPLES:
        noise.fail(f"the noise of one sky may have {MAX_NOISE_SAMPLES:,} texels times octaves")
