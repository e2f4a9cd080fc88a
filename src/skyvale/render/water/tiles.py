"""The repeating textures of waves and of foam."""

from __future__ import annotations

import functools
import itertools

import numpy as np

from skyvale.core.cache import cached_arrays, code_digest
from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Scope, Texture
from skyvale.gpu.wgsl import count_of

WAVES_A_TILE = count_of("render/water/waves.wgsl", "WAVES_A_TILE")
_WAVE_SIDE, _FOAM_SIDE = 256, 512
_BANDWIDTH = 0.24  # The deviation of the logarithm of the wave number: about an octave in all.
_SPREAD = 0.5  # That of the heading, in radians.


def wave_tiles(gpu: Gpu) -> Scope:
    """The bindings of waves.wgsl."""
    tiles = {name: Texture(gpu, (_WAVE_SIDE,) * 2, "rgba16float") for name in _waves()}
    return Scope(**{name: tile.write(_waves()[name]) for name, tile in tiles.items()})


def foam_tile(gpu: Gpu) -> Scope:
    """The binding of foam.wgsl."""
    texels = cached_arrays(("foam", code_digest("render/water/tiles.py")), _foam)["foam"]
    tile = Texture(gpu, (_FOAM_SIDE,) * 2, "rgba8unorm", _FOAM_SIDE.bit_length())
    for mip in range(tile.mips):
        tile.write(np.rint(texels), mip)
        texels = texels.astype(np.float32)
        texels = (texels[::2, ::2] + texels[1::2, ::2] + texels[::2, 1::2] + texels[1::2, 1::2]) / 4
    return Scope(foam_tile=tile)


def _wave_numbers(side: int) -> tuple[Array, Array]:
    """Cycles a tile, along u and v."""
    cycles = np.fft.fftfreq(side, 1 / side)
    return cycles[None, :], cycles[:, None]


@functools.cache
def _waves() -> dict[str, Array]:
    """One octave of waves that run along +u, as a complex field whose real part has variance 1."""
    u, v = (each / WAVES_A_TILE for each in _wave_numbers(_WAVE_SIDE))
    length, heading = np.hypot(u, v) + 1e-9, np.arctan2(v, u)
    power = np.exp(-0.5 * ((np.log(length) / _BANDWIDTH) ** 2 + (heading / _SPREAD) ** 2))
    phases = np.exp(2j * np.pi * np.random.default_rng(1).random(power.shape))
    spectrum = np.sqrt(2 * power / length**2 / (power / length**2).sum()) * phases
    height, along, across = (
        np.fft.ifft2(spectrum * factor, norm="forward") for factor in (1, 1j * u, 1j * v)
    )
    return {
        "wave_heights": np.dstack([height.real, height.imag, np.zeros((*power.shape, 2))]),
        "wave_slopes": np.dstack([along.real, across.real, along.imag, across.imag]),
    }


def _foam() -> dict[str, Array]:
    """The channels of foam.wgsl's tile."""
    random = np.random.default_rng(2)

    def clouds(longest: float, falloff: float) -> Array:
        length = np.hypot(*_wave_numbers(_FOAM_SIDE)) + 1e-9
        amplitudes = length**-falloff * np.exp(-(np.minimum(longest / length, 9) ** 2))
        field = np.fft.ifft2(amplitudes * np.exp(2j * np.pi * random.random(length.shape))).real
        return np.asarray(field / field.std(), np.float32)

    steps = np.arange(_FOAM_SIDE, dtype=np.float32) / _FOAM_SIDE
    places = np.stack(
        [steps[None, :] + 0.011 * clouds(5, 2), steps[:, None] + 0.011 * clouds(5, 2)]
    )

    def walls(cells: int) -> Array:
        """High between round holes: from the distances to the nearest two of scattered points."""
        points = random.random((2, cells, cells), np.float32)
        cell = np.floor(places * cells).astype(np.int32)
        within = places * cells - cell.astype(np.float32)
        first = second = np.full(cell.shape[1:], 9, np.float32)
        for x, y in itertools.product((-1, 0, 1), repeat=2):
            point = points[:, (cell[0] + x) % cells, (cell[1] + y) % cells]
            reach = np.hypot(point[0] + x - within[0], point[1] + y - within[1])
            first, second = np.minimum(first, reach), np.minimum(second, np.maximum(first, reach))
        return np.asarray(0.5 * first + (first / second) ** 2)

    lace = walls(11) + 0.75 * walls(29) + 0.4 * walls(71) + 0.2 * clouds(3, 1.3)
    fields = lace, clouds(8, 1.1), clouds(3, 1.7), clouds(3, 1.7)
    return {"foam": np.dstack([_evened(field) for field in fields])}


def _evened(field: Array) -> Array:
    """Its values by rank, from 0 to 255, so that a threshold gives the share that it covers."""
    ranks = np.empty(field.size, np.uint8)
    ranks[np.argsort(field, axis=None)] = np.arange(field.size) * 256 // field.size
    return ranks.reshape(field.shape)
