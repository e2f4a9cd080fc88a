"""A mesh texture's smaller copies, each texel of which sends as much light as those under it."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.core.srgb import linear_to_srgb, srgb_to_linear, to_bytes
from skyvale.gpu.wgsl import constants_of

_LEAST_WEIGHT = constants_of("render/meshes/images.wgsl", "LEAST_")["weight"]


def mip_sizes(width: int, height: int) -> list[tuple[int, int]]:
    levels = range(max(width, height).bit_length())
    return [(max(width >> level, 1), max(height >> level, 1)) for level in levels]


def fill_mips(mips: list[Array], is_color: bool, by_alpha: bool) -> None:
    """Average the first of these RGBA images into the others. They hold bytes or half floats."""
    full, smaller = mips[0], mips[1:]
    (numbers, lights), codes = _meanings(full.dtype), full.view(f"u{full.itemsize}")
    stored = to_bytes if full.dtype == np.uint8 else np.asarray
    if by_alpha:
        weight = np.maximum(numbers, _LEAST_WEIGHT)[codes[..., 3]]
        weights = list(_halvings(weight))
        for mip, mean in zip(smaller, weights, strict=True):
            # Rounded up, so that the last speck of a surface still outweighs a hole.
            mip[..., 3] = stored(np.ceil(255 * (mean - 2 * _LEAST_WEIGHT)) / 255)
    for channel in range(3):
        plane = (lights if is_color else numbers)[codes[..., channel]]
        if by_alpha:
            plane *= weight
        for level, mean in enumerate(_halvings(plane)):
            value = mean / weights[level] if by_alpha else mean
            smaller[level][..., channel] = stored(linear_to_srgb(value) if is_color else value)


@functools.cache
def _meanings(dtype: np.dtype[Any]) -> tuple[Array, Array]:
    """The number that each pattern of a texel's bits stands for, and the light if that is sRGB."""
    patterns = np.arange(256**dtype.itemsize, dtype=f"u{dtype.itemsize}").view(dtype)
    numbers = np.nan_to_num(patterns).astype(np.float32) / (255 if dtype == np.uint8 else 1)
    return numbers, srgb_to_linear(numbers)


def _halvings(plane: Array) -> Iterator[Array]:
    while plane.size > 1:
        plane = _half_the_rows(_half_the_rows(plane).T).T
        yield plane


def _half_the_rows(plane: Array) -> Array:
    """Means by area. Of an odd number of rows, each new one covers parts of three."""
    count, half = len(plane), len(plane) // 2
    if count == 1:
        return plane
    if count % 2 == 0:
        return np.asarray(0.5 * (plane[::2] + plane[1::2]))
    before = np.arange(half, dtype=np.float32)[:, None]
    sums = (half - before) * plane[:-1:2] + half * plane[1::2] + (before + 1) * plane[2::2]
    return np.asarray(sums / count)
