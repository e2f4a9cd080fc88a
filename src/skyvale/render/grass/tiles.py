"""The tiling textures from which a meadow's clumps, hummocks and patches are read."""

from __future__ import annotations

import functools

import numpy as np

from skyvale.core.cache import begin_arrays, cached_arrays, code_digest
from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Texture

_SIDE = 512


def begin_tiles() -> None:
    """As `begin_arrays`, for `make_tiles`."""
    begin_arrays(_key(), _draw)


def make_tiles(gpu: Gpu) -> dict[str, Texture]:
    tiles = {}
    for name, texels in cached_arrays(_key(), _draw).items():
        tiles[name] = Texture(gpu, (_SIDE, _SIDE), "rgba8unorm", _SIDE.bit_length()).write(texels)
        level: Array = texels.astype(np.float32)
        for mip in range(1, _SIDE.bit_length()):
            level = (level[::2, ::2] + level[1::2, ::2] + level[::2, 1::2] + level[1::2, 1::2]) / 4
            tiles[name].write(level.round(), mip)
    return tiles


def _key() -> object:
    return "meadow tiles", code_digest("render/grass/tiles.py")


def _draw() -> dict[str, Array]:
    random = np.random.default_rng(0)
    along_z, along_x = np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)
    frequency = np.hypot(along_x, along_z, dtype=np.float32)

    @functools.cache
    def gain(texels: float) -> Array:
        # The floor keeps clear of subnormal numbers, which are slow.
        exponent = np.maximum(-2 * (np.pi * texels * frequency) ** 2, -20)
        return np.where(frequency > 0, np.exp(exponent), 0)

    def spectrum(field: Array, texels: float) -> Array:
        """That of the field once it is blurred and has a mean of 0 and a variance of 1."""
        # With a norm, NumPy transforms float32 as it is, and does not widen it.
        waves = np.fft.rfft2(field.astype(np.float32), norm="ortho") * gain(texels)
        power = abs(waves) ** 2  # By Parseval. The inner columns stand for their mirrors too.
        return np.asarray(waves * (_SIDE / np.sqrt(power.sum() + power[:, 1:-1].sum())))

    def blurred(field: Array, texels: float) -> Array:
        return np.fft.irfft2(spectrum(field, texels), norm="ortho")

    def noise(weights: dict[float, float]) -> Array:
        """A sum of white noises, each blurred over as many texels as its key."""
        shape = _SIDE, _SIDE
        octaves = (w * spectrum(random.standard_normal(shape), size) for size, w in weights.items())
        return np.fft.irfft2(functools.reduce(np.add, octaves), norm="ortho")

    def mounds(texels: float, share: float) -> tuple[Array, Array]:
        """The height of scattered mounds, and a tone that each has for its own."""
        stands = random.random((_SIDE, _SIDE)) < share / (2 * np.pi * texels**2)
        sizes, tones = random.uniform(0.4, 1, stands.shape), random.normal(size=stands.shape)
        return blurred(stands * sizes, texels), blurred(stands * tones, texels)

    def slope(field: Array, axis: int) -> Array:
        return _standard(np.roll(field, 1, axis) - np.roll(field, -1, axis))

    # A texel of the clumps is 4 cm: these are tufts of a hand's breadth, clumps and tussocks.
    tufts, clumps, tussocks = mounds(1.3, 0.5), mounds(3.2, 0.3), mounds(7.0, 0.12)
    height = 0.4 * tufts[0] + 0.65 * clumps[0] + 0.9 * tussocks[0] + noise({16: 0.3})
    tone = 0.5 * tufts[1] + 0.7 * clumps[1] + 0.7 * tussocks[1] + noise({0.5: 0.25, 14: 0.4})
    leans = [slope(height + tussocks[0], axis) + noise({9: 0.5}) for axis in (1, 0)]
    tiles = {"meadow_clumps": _texels([height, tone, *leans])}

    # Plants meet in sharp borders: stands of tall herbs, cropped lawns, and the tracks of game.
    herbs = np.clip(3 * (noise({1.1: 0.6, 2.5: 0.6, 6: 0.45, 22: 0.5}) - 1.15), 0, 1)
    lawns = np.clip(2 * (noise({1.5: 0.4, 4: 0.6, 10: 0.7}) - 0.55), 0, 1) * (1 - herbs)
    course = noise({9: 0.1, 34: 1.0})
    from_track = abs(course) / np.hypot(*np.gradient(course))
    tracks = np.clip(1.3 - from_track, 0, 1) * np.clip(0.6 + noise({24: 1.0}), 0, 1)
    height = (
        0.5 * mounds(1.5, 0.25)[0] + noise({3.5: 0.45}) + 1.2 * herbs - 1.7 * lawns - 2 * tracks
    )
    hummocks = _texels([height, herbs, *(slope(blurred(height, 0.9), axis) for axis in (1, 0))])
    hummocks[..., 1] = np.round(255 * herbs * (1 - tracks))
    tiles["meadow_hummocks"] = hummocks

    patches = [noise({0.8: 0.35, 2: 0.5, 5: 0.7, 11: 0.8, 22: 0.5}) for _ in range(4)]
    return tiles | {"meadow_patches": _texels(patches)}


def _standard(field: Array) -> Array:
    return np.asarray((field - field.mean()) / field.std())


def _texels(channels: list[Array]) -> Array:
    values = np.stack([_standard(channel) for channel in channels], axis=-1)
    return np.asarray(np.round(127.5 + 127.5 * np.tanh(values / 2.7)), np.uint8)
