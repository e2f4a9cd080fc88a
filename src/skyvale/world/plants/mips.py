"""Mip chains of cut-out pictures that cover the same area at every level."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from skyvale.core.cache import Arrays
from skyvale.core.settings import Array
from skyvale.core.srgb import to_bytes

# The three textures of an atlas, and their channels among a picture's ten.
LAYERS = {"masks": range(0, 2), "colors": range(2, 6), "forms": range(6, 10)}
_NARROWEST_GAPPY = 8  # Texels. A picture of fewer is kept whole, or it would sparkle.
# Where a texel is sampled, to measure what bilinear filtering covers.
_PROBES = (-0.375, 0.125), (-0.125, -0.375), (0.125, 0.375), (0.375, -0.125)
_FAINTEST_SHOWN = 125  # Of a mask's 255. It is cut at a half, but samplers round.


def halve(pictures: Array) -> Array:
    """The mean of each 2 × 2 block of the last two axes."""
    wide = np.uint16 if pictures.dtype == np.uint8 else None
    rows = np.add(pictures[..., ::2, :], pictures[..., 1::2, :], dtype=wide)
    return np.asarray((rows[..., ::2] + rows[..., 1::2]) * np.float32(0.25))


def _shifted(pictures: Array, texels: float, axis: int) -> Array:
    beside = np.arange(pictures.shape[axis]) + (1 if texels > 0 else -1)
    return np.asarray(
        pictures + abs(texels) * (pictures.take(beside, axis, mode="clip") - pictures)
    )


def keep_coverage(coverage: Array, shares: Array) -> Array:
    """A mask that, filtered and cut at 0.5, covers the given share of each row.

    After Castaño 2010, "Computing Alpha Mipmaps", but by rows, so that tips and stems stay.
    """
    probes = np.concatenate([_shifted(_shifted(coverage, x, -1), y, -2) for x, y in _PROBES], -1)
    probes.sort(axis=-1)
    count = probes.shape[-1]
    place = np.clip((1 - shares) * count - 0.5, 0, count - 1)
    below, above = (
        np.take_along_axis(probes, f(place).astype(int), -1) for f in (np.floor, np.ceil)
    )
    cut = np.clip(below + (above - below) * (place % 1).astype(np.float32), 0.02, 0.9)
    return np.asarray(coverage * (0.5 / cut))


def _blur(pictures: Array) -> Array:
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)))
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return np.asarray((rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9)


def keep_gaps(coverage: Array) -> Array:
    """Coverage with its local contrast raised, so that a cut leaves shoots and not a blob."""
    mean = _blur(coverage)
    detail = coverage - mean
    spread = np.sqrt(_blur(detail * detail)) + np.float32(0.02)
    return np.asarray(
        np.clip(mean + 1.7 * np.sqrt(mean) * (1 - mean) * detail / spread, 0, 5 * coverage).clip(
            max=1
        )
    )


def cut_out_mips(
    coverage: Array, channels: Array, levels: int, *, is_halved: bool = False
) -> list[Array]:
    """For each level, the mask and then the channels, as bytes.

    `channels` come multiplied by `coverage`. Empty texels take their values from the next
    level, so that filtering draws no dark fringe. If the pictures come `is_halved`, their first
    level is masked like the later ones.
    """
    chain = [(coverage, channels)]
    for _ in range(levels):
        chain.append((halve(chain[-1][0]), halve(chain[-1][1])))
    coverage, channels = chain.pop()
    filled = channels.sum((-2, -1), keepdims=True) / (coverage.sum((-2, -1), keepdims=True) + 1e-9)
    done: list[Array] = []
    while chain:
        coverage, channels = chain.pop()
        filled *= np.float32(1e-4)
        filled = doubled(filled) if done else np.broadcast_to(filled, channels.shape).copy()
        filled += channels
        filled /= coverage + np.float32(1e-4)
        mask = coverage
        if chain or is_halved:
            gappy = keep_gaps(coverage) if coverage.shape[-1] >= _NARROWEST_GAPPY else coverage
            mask = keep_coverage(gappy, coverage.mean(-1, keepdims=True))
        done.append(np.concatenate([to_bytes(mask)[None], to_bytes(filled)]))
    return done[::-1]


def doubled(pictures: Array) -> Array:
    """Each texel of the last two axes as a 2 × 2 block."""
    return np.stack([pictures] * 2, -1).reshape(*pictures.shape[:-1], -1).repeat(2, -2)


def as_layers(mips: Iterable[Array]) -> Arrays:
    """`masksN`, `colorsN` and `formsN`, of each mip's ten planes, as a texture takes them."""
    return {
        f"{name}{mip}": np.stack([planes[k] for k in channels], -1)
        for mip, planes in enumerate(mips)
        for name, channels in LAYERS.items()
    }


def mips_of(arrays: Arrays, name: str) -> list[Array]:
    return [arrays[key] for key in sorted(arrays) if key.startswith(name)]


def _reach(masks: Array) -> Array:
    """The share of the last axis beyond which nothing of a filtered mask shows."""
    values, count = masks.astype(np.float32), masks.shape[-1]
    fall = np.maximum(values - _shifted(values, 1, -1), 1e-3)
    past_middle = np.minimum((values - _FAINTEST_SHOWN) / fall, 1)
    ends = np.where(values > _FAINTEST_SHOWN, np.arange(count) + 0.5 + past_middle, 0)
    return np.asarray(np.minimum(ends.max(-1) / count, 1))


def extents(masks: Array, bottoms: int) -> Array:
    """What shows of each mask, above each of `bottoms` even heights, as RGBA bytes.

    Red is the share of the width about the middle, and green that of the height from the first row.
    """
    either_way = np.maximum(masks, masks[..., ::-1])
    from_row_on = np.maximum.accumulate(either_way[..., ::-1, :], -2)[..., ::-1, :]
    rows = np.maximum(np.arange(bottoms) * masks.shape[-2] / bottoms - 0.5, 0).astype(int)
    shares = np.zeros((*masks.shape[:-2], bottoms, 4))
    shares[..., 0] = np.maximum(2 * _reach(from_row_on[..., rows, :]) - 1, 0)
    shares[..., 1] = _reach(masks.max(-1))[..., None]
    return np.ceil(255 * shares).astype(np.uint8)
