"""Repeating textures of bark and stone."""

from __future__ import annotations

import itertools

import numpy as np
from numpy.random import Generator

from skyvale.scene.settings import Array

TEXTURES = "scaly", "plated", "smooth", "fallen", "stone"
SIDE = 512  # Texels to a metre, which is one repeat.


def _noise(rng: Generator, longest: float, slope: float, stretch: float = 1.0) -> Array:
    """Unit variance, with features of up to `longest` metres, `stretch` times as tall as wide."""
    across, down = np.fft.rfftfreq(SIDE, 1 / SIDE), np.fft.fftfreq(SIDE, 1 / SIDE)[:, None]
    amplitude = (across**2 + (down * stretch) ** 2 + longest**-2) ** (-slope / 2)
    spectrum = np.fft.rfft2(rng.standard_normal((SIDE, SIDE), np.float32))
    field = np.fft.irfft2(spectrum * amplitude.astype(np.float32))
    return np.asarray((field - field.mean()) / field.std())


def _plates(rng: Generator, across: int, down: int) -> tuple[Array, Array]:
    """Crooked cells: the distance to the nearest crack, in cells, and a value for each cell."""
    ticks = np.arange(SIDE, dtype=np.float32) / SIDE
    x = ticks * across + 0.22 * _noise(rng, 2.5 / across, 2.1, 2.0)
    y = ticks[:, None] * down + 0.1 * _noise(rng, 2.5 / across, 2.1)
    sites = rng.random((3, down * across), np.float32)
    column, row = np.floor(x), np.floor(y)
    first, second, value = np.full((3, SIDE, SIDE), 9, np.float32)
    for i, j in itertools.product((-1, 0, 1), repeat=2):
        cell = (row + j).astype(np.int32) % down * across + (column + i).astype(np.int32) % across
        site_x, site_y, site_value = sites.take(cell, axis=1)
        distance = np.sqrt((column + i + site_x - x) ** 2 + (row + j + site_y - y) ** 2)
        value = np.where(distance < first, site_value, value)
        first, second = np.minimum(first, distance), np.clip(distance, first, second)
    return second - first, value - 0.5


def _layer(value: Array, height: Array, patches: Array) -> Array:
    """Brightness with a mean of 0.4, two slopes of a height in metres, and where lichen grows."""
    slopes = [(np.roll(height, -1, axis) - np.roll(height, 1, axis)) * SIDE / 2 for axis in (1, 0)]
    channels = 0.4 * value / value.mean(), *(0.5 + s / 4 for s in slopes), 0.5 + patches / 6
    return np.stack(channels, axis=-1).clip(0, 1)


def _flaky(rng: Generator, across: int, down: int, depth: float, furrow: float) -> Array:
    crack, shade = _plates(rng, across, down)
    plate, grain = np.clip(crack * 3.0, 0, 1), _noise(rng, 0.02, 0.9, 2.5)
    flakes = np.floor(1.2 * _noise(rng, 0.04, 2.0, 1.8))
    value = (furrow + (1 - furrow) * plate) * np.exp(0.45 * shade + 0.15 * grain + 0.1 * flakes)
    height = depth * plate * (1 + shade) + 0.0004 * grain + 0.0008 * flakes
    return _layer(value, height, _noise(rng, 0.25, 1.15))


def paint_textures() -> Array:
    """Layers × SIDE × SIDE × 4, from 0 to 1, in the order of `TEXTURES`."""
    rng = np.random.default_rng(0)
    scaly, plated = _flaky(rng, 44, 26, 0.0018, 0.55), _flaky(rng, 22, 5, 0.007, 0.25)
    rings = _noise(rng, 0.2, 1.4, 0.3)
    smooth = _layer(np.exp(0.2 * rings), 0.0007 * rings, _noise(rng, 0.4, 1.5))
    fallen = plated.transpose(1, 0, 2)[..., (0, 2, 1, 3)]
    crack, block = _plates(rng, 3, 4)
    relief, opening = _noise(rng, 0.5, 1.85), np.clip(_noise(rng, 0.5, 2.5) - 0.3, 0, 1)
    joint = np.clip(1 - crack * 22, 0, 1) * opening
    value = np.exp(0.17 * _noise(rng, 0.4, 1.0) + 0.08 * relief) * (1 - 0.65 * joint)
    terraces = np.floor(1.3 * _noise(rng, 0.4, 2.3, 0.5))
    height = (
        0.004 * terraces
        + 0.0036 * (relief - 0.5 * np.abs(relief))
        - 0.006 * joint
        + 0.012 * block * opening
    )
    stone = _layer(value, height, _noise(rng, 0.16, 1.5))
    return np.stack([scaly, plated, smooth, fallen, stone])
