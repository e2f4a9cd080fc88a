"""The octaves of waves that a wind raises, and where each stands at a time."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Uniform
from skyvale.gpu.wgsl import count_of
from skyvale.render.water.tiles import WAVES_A_TILE
from skyvale.scene.wind import Wind

_GRAVITY = 9.81
_STEP = 0.52  # From one octave's length to the next. Not a half, or their tiles would line up.
_INDICES = np.arange(count_of("render/water/waves.wgsl", "OCTAVES"))
_LENGTHS_M = 400.0 * _STEP**_INDICES
_NUMBERS = 2 * np.pi / _LENGTHS_M
_HERTZ = np.sqrt(_GRAVITY * _NUMBERS) / (2 * np.pi)  # Deep water's dispersion.
# Radians off the wind, to alternate sides. Short waves stray the most.
_VEERS = (-1.0) ** _INDICES * np.interp(_INDICES, (4, 11), (0.15, 0.75))
_VEERS *= 0.4 + 0.6 * (_INDICES * 0.618 % 1)
_STARTS = np.random.default_rng(3).random((len(_INDICES), 2))


class SeaState(NamedTuple):
    """A fully developed sea.

    Attributes:
        height: Its significant height in metres, which is four times the surface's deviation.
        peak_length: Metres from crest to crest, of the waves with the most energy.
        slopes: Each octave's RMS slope.
        first: The longest octave that counts.
        whitecaps: The share of the surface that is white.
    """

    height: float
    peak_length: float
    slopes: Array
    first: int
    whitecaps: float


@functools.lru_cache(4)
def sea_state(speed: float, scale: float) -> SeaState:
    """By Pierson and Moskowitz (1964), with short waves as steep as Cox and Munk (1954) found."""
    peak = max(0.833 * speed**2, 1e-3)
    edges = _LENGTHS_M * _STEP ** np.array([[0.5], [-0.5]])
    longer = np.exp(-1.25 * (edges / peak) ** 2)
    variances = (0.21 * speed**2 / _GRAVITY / 4) ** 2 * (longer[0] - longer[1])
    squares = variances * _NUMBERS**2
    short = np.clip(np.log(peak / _LENGTHS_M) / 3 - 0.2, 0, 1) * squares
    lacking = 0.003 + 0.00512 * speed - squares.sum()
    squares += short * max(lacking, 0.0) / max(short.sum(), 1e-9)
    first = int(np.argmax(variances > 1e-3 * variances.max()))
    slopes = scale * np.sqrt(squares) * (first <= _INDICES)
    height = 4 * math.sqrt(((slopes / _NUMBERS) ** 2).sum())
    whitecaps = min(3.84e-6 * speed**3.41 * scale, 0.3)  # Monahan and O'Muircheartaigh (1980).
    return SeaState(height, peak, slopes, first, whitecaps)


def octaves_uniform(wind: Wind, sea: SeaState, time: float, origin: Vector3) -> Uniform:
    """WGSL's `Octaves`. The clocks run in 64 bits, so the waves are as smooth at any time.

    A group of waves moves at half the speed of its crests. So each tile drifts at that speed, and
    its phase turns at half the waves' frequency.
    """
    headings = math.atan2(wind.direction[1], wind.direction[0]) + _VEERS
    tiles_a_metre = 1 / (WAVES_A_TILE * _LENGTHS_M)
    x, z = np.cos(headings) * tiles_a_metre, np.sin(headings) * tiles_a_metre
    turns = 0.5 * _HERTZ * time
    u = _STARTS[:, 0] + origin[0] * x + origin[2] * z - turns / WAVES_A_TILE
    v = _STARTS[:, 1] + origin[2] * x - origin[0] * z
    phases = 2 * np.pi * turns
    members = x, z, u % 1, v % 1, np.cos(phases), np.sin(phases), _LENGTHS_M, sea.slopes
    return Uniform(np.array(members, np.float32).T.tobytes())
