"""Repeating textures of bark, stone and moss."""

from __future__ import annotations

import itertools

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.species import BARK_TEXTURES

SIDE = 512  # Texels to a metre, which is one repeat.


def _noise(rng: Generator, longest: float, slope: float, stretch: float = 1.0) -> Array:
    """Unit variance, with features of up to `longest` metres, `stretch` times as tall as wide."""
    across, down = np.fft.rfftfreq(SIDE, 1 / SIDE), np.fft.fftfreq(SIDE, 1 / SIDE)[:, None]
    squared = np.add(across**2, (down * stretch) ** 2 + longest**-2, dtype=np.float32)
    # With a norm, NumPy transforms float32 as it is, and does not widen it.
    spectrum = np.fft.rfft2(rng.standard_normal((SIDE, SIDE), np.float32), norm="ortho")
    spectrum *= squared ** (-slope / 2)
    spectrum[0, 0] = 0
    field = np.fft.irfft2(spectrum, norm="ortho")
    field /= field.std()
    return field


def _plates(rng: Generator, across: int, down: int) -> tuple[Array, Array]:
    """Crooked cells: the distance to the nearest crack, in cells, and a value for each cell."""
    ticks = np.arange(SIDE, dtype=np.float32) / SIDE
    x = ticks * across + 0.22 * _noise(rng, 2.5 / across, 2.1, 2.0)
    y = ticks[:, None] * down + 0.1 * _noise(rng, 2.5 / across, 2.1)
    column, row = np.floor(x), np.floor(y)
    # A border of the opposite edge's cells puts every neighbour a fixed step away.
    sites = np.pad(rng.random((3, down, across), np.float32), ((0, 0), (1, 1), (1, 1)), "wrap")
    own = (row.astype(np.int32) % down + 1) * (across + 2) + column.astype(np.int32) % across + 1
    own, sites = own.astype(np.intp), sites.reshape(3, -1)
    first, second, value = np.full((3, SIDE, SIDE), 9, np.float32)
    for i, j in itertools.product((-1, 0, 1), repeat=2):
        site_x, site_y, site_value = np.roll(sites, -(j * (across + 2) + i), 1)
        distance = (column + i + site_x.take(own) - x) ** 2 + (row + j + site_y.take(own) - y) ** 2
        np.copyto(value, site_value.take(own), where=distance < first)
        np.minimum(second, np.maximum(distance, first), out=second)
        np.minimum(first, distance, out=first)
    return np.sqrt(second) - np.sqrt(first), value - 0.5


def _layer(value: Array, height: Array, patches: Array) -> Array:
    """Brightness with a mean of 0.4, two slopes of a height in metres, and where lichen grows."""
    slopes = [(np.roll(height, -1, axis) - np.roll(height, 1, axis)) * SIDE / 2 for axis in (1, 0)]
    channels = 0.4 * value / value.mean(), *(0.5 + s / 4 for s in slopes), 0.5 + patches / 6
    planes = np.stack(channels, dtype=np.float32)
    return planes.clip(0, 1, out=planes)


def _flaky(rng: Generator, across: int, down: int, depth: float, furrow: float) -> Array:
    crack, shade = _plates(rng, across, down)
    plate, grain = np.clip(crack * 3.0, 0, 1), _noise(rng, 0.02, 0.9, 2.5)
    flakes = np.floor(1.2 * _noise(rng, 0.04, 2.0, 1.8))
    value = (furrow + (1 - furrow) * plate) * np.exp(0.35 * shade + 0.09 * grain + 0.06 * flakes)
    height = depth * plate * (1 + shade) + 0.0004 * grain + 0.0008 * flakes
    ribs = _noise(rng, 0.12, 2.2, 6.0)  # They still show when the plates are too small to.
    return _layer(value * np.exp(0.2 * ribs), height + 0.004 * ribs, _noise(rng, 0.25, 1.15))


def _stone(rng: Generator) -> Array:
    """Grains, pits, the scars of flakes and a few hairline cracks. Its patches are round."""
    crack, _ = _plates(rng, 3, 3)
    joint = np.clip(1 - crack * 30, 0, 1) * np.clip(_noise(rng, 0.5, 2.5) + 0.3, 0, 1)
    rim, scar = _plates(rng, 9, 11)
    grains, relief = _noise(rng, 0.007, 1.5), _noise(rng, 0.15, 1.6)
    pits = np.clip(_noise(rng, 0.014, 2.4) - 1.5 + 0.4 * relief, 0, 1)
    value = np.exp(0.22 * grains + 0.04 * _noise(rng, 0.1, 1.3) + 0.12 * scar)
    height = 0.02 * scar * np.minimum(3 * rim, 0.5) + 0.0009 * relief + 0.0002 * grains
    height -= 0.003 * (joint + pits)
    patches = 0.85 * _noise(rng, 0.06, 3.5) + 0.35 * _noise(rng, 0.015, 1.5)
    return _layer(value * (1 - 0.75 * joint) * (1 - 0.6 * pits), height, patches)


def _moss(rng: Generator) -> Array:
    tufts, shoots = _noise(rng, 0.05, 1.8), _noise(rng, 0.012, 1.6)
    value = np.exp(0.25 * tufts + 0.36 * shoots)
    return _layer(value, 0.003 * tufts + 0.001 * shoots, _noise(rng, 0.2, 1.2))


def _papery(rng: Generator) -> Array:
    """A birch's: pale bands with dark lenticels across them, and black scars."""
    lenticels = np.clip(1.5 * _noise(rng, 0.012, 2.5, 0.2) - 2.0, 0, 1)
    scars = np.clip(3 * (_noise(rng, 0.22, 1.9, 0.45) - 1.15), 0, 1)
    bands = _noise(rng, 0.1, 1.4, 0.1)
    value = np.exp(0.1 * bands) * (1 - 0.65 * lenticels) * (1 - 0.92 * scars)
    return _layer(value, 0.0004 * bands - 0.002 * scars, _noise(rng, 0.3, 1.5))


def _waves(rng: Generator, count: int, stretch: float) -> Array:
    """From 0 to 1 and back, `count` times across the texture, and not quite straight."""
    ticks = np.arange(SIDE) / SIDE * count + 0.12 * _noise(rng, 0.3, 2.5, stretch)
    return np.asarray(np.abs(np.sin(np.pi * ticks)))


def _ringed(rng: Generator) -> Array:
    """A palm's: the scars of fallen fronds, and fibres between them."""
    rings, fibres = _waves(rng, 9, 1.0).T ** 0.4, _noise(rng, 0.015, 1.2, 6.0)
    value = (0.4 + 0.6 * rings) * np.exp(0.15 * fibres)
    return _layer(value, 0.008 * rings + 0.0005 * fibres, _noise(rng, 0.25, 1.2))


def _ribbed(rng: Generator) -> Array:
    """A cactus's: pleats, with pale spines along their crests."""
    ribs = _waves(rng, 13, 5.0)
    spines = np.clip(12 * (ribs - 0.92), 0, 1) * np.clip(_noise(rng, 0.015, 2.0) + 0.5, 0, 1)
    return _layer(0.3 + 0.7 * ribs + 0.7 * spines, 0.025 * ribs, _noise(rng, 0.3, 1.5, 3.0))


def paint_textures() -> list[Array]:
    """Layers of 4 × SIDE × SIDE, from 0 to 1, in the order of `BARK_TEXTURES`."""
    rng = np.random.default_rng(0)
    scaly, plated = _flaky(rng, 27, 9, 0.008, 0.25), _flaky(rng, 22, 5, 0.007, 0.25)
    rings = _noise(rng, 0.2, 1.4, 0.3)
    smooth = _layer(np.exp(0.2 * rings), 0.0007 * rings, _noise(rng, 0.4, 1.5))
    fallen = plated.transpose(0, 2, 1)[[0, 2, 1, 3]]
    stone, moss, furrowed = _stone(rng), _moss(rng), _flaky(rng, 26, 3, 0.01, 0.3)
    painted = {"scaly": scaly, "plated": plated, "smooth": smooth, "fallen": fallen}
    painted |= {"stone": stone, "moss": moss, "furrowed": furrowed}
    painted |= {"papery": _papery(rng), "ringed": _ringed(rng), "ribbed": _ribbed(rng)}
    return [painted[name] for name in BARK_TEXTURES]
