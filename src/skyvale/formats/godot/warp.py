"""FastNoiseLite's domain warp, which its Python binding lacks.

A warp moves each point by a blend of vectors from the lattice points round it. A hash of each
lattice point picks its vector from the library's tables, which are measured here from its noise.
Points have one row for each axis. They are float32 and rounded as in the library, since at Godot's
defaults the later octaves magnify the last digit of the first to a whole texel.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from skyvale.core.settings import Array
from skyvale.sky.language import wrapped

Kind = Literal["simplex", "reduced", "grid"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # In the order of Godot's enum.

_PRIMES = np.array([[501125321], [1136930381], [1720413743]], np.uint32)
_MIXER = 0x27D4EB2D
_SECOND_LATTICE_SEED = 1293373
_ROOT_3 = np.float32(math.sqrt(3))
_SKEW, _UNSKEW = (
    (_ROOT_3 - np.float32(1)) / np.float32(2),
    (np.float32(3) - _ROOT_3) / np.float32(6),
)
# What brings each kind's largest move to about 1, in two dimensions and in three.
_SCALES = {"simplex": (38.2836876, 32.6942825), "reduced": (16.0, 7.7160494), "grid": (1.0, 1.0)}
_GRADIENT_STEP = math.radians(7.5)
# How far cellular noise shifts a cell's point. A power of two leaves a vector's digits as they are.
_USUAL_JITTER, _JITTER = {2: np.float32(0.43701595), 3: np.float32(0.39614353)}, 0.25
_PROBES = 2048
_CHUNK = 1 << 14  # Points whose working arrays stay in the processor's cache.


class Octave(NamedTuple):
    seed: int
    frequency: np.float32
    amplitude: np.float32


class Warp(NamedTuple):
    kind: Kind
    octaves: list[Octave]
    progressive: bool
    """Whether each octave is read where those before it have moved the point."""

    def moved(self, points: Array) -> Array:
        if not self.octaves:
            return points
        result = points.copy()
        with np.errstate(all="ignore"):
            for start in range(0, points.shape[1], _CHUNK):
                first, moving = (each[:, start : start + _CHUNK] for each in (points, result))
                for octave in self.octaves:
                    moving += self._move(moving if self.progressive else first, octave)
        return np.nan_to_num(result, copy=False, posinf=0.0, neginf=0.0)

    def _move(self, points: Array, octave: Octave) -> Array:
        axes = len(points)
        vectors, gradients = _tables(axes)
        lattice = _grid if self.kind == "grid" else _triangles if axes == 2 else _two_cubes
        total = np.zeros_like(points)
        for seed, cell, offset, weight in lattice(points, octave):
            hashed = _hashed(seed, cell) >> (axes - 1)
            rise = np.float32(1)
            if self.kind == "simplex":  # Its low bits pick a gradient, and the next a vector.
                gradient = gradients.take(hashed & (gradients.shape[1] - 1), axis=1)
                rise = (gradient * offset).sum(axis=0)
                hashed //= gradients.shape[1]
            total += weight * (rise * vectors.take(hashed & 255, axis=1))
        return total * (octave.amplitude * np.float32(_SCALES[self.kind][axes - 2]))


# A seed, a lattice point, the offset from it, and its weight.
_Corners = Iterator[tuple[int, Array, Array, Array]]


def _hashed(seed: int, cell: Array) -> Array:
    primed = cell.astype(np.int32).view(np.uint32) * _PRIMES[: len(cell)]
    mixed = np.bitwise_xor.reduce(primed, axis=0) ^ np.uint32(seed % 2**32)
    return np.asarray(mixed * np.uint32(_MIXER))


def _room(reach_squared: float, offset: Array) -> Array:
    return np.asarray(np.subtract.reduce(offset**2, axis=0, initial=reach_squared))


def _falloff(room: Array) -> Array:
    return np.asarray(np.square(np.square(np.maximum(room, 0))))


def _grid(points: Array, octave: Octave) -> _Corners:
    place = points * octave.frequency
    cell = np.floor(place)
    offset = place - cell
    eased = offset * offset * (3 - 2 * offset)
    for corner in itertools.product((0, 1), repeat=len(points)):
        step = np.array(corner, np.float32)[:, None]
        yield octave.seed, cell + step, offset, np.where(step, eased, 1 - eased).prod(axis=0)


def _triangles(points: Array, octave: Octave) -> _Corners:
    place = (points + points.sum(axis=0) * _SKEW) * octave.frequency
    cell = np.floor(place)
    skewed = place - cell
    along = skewed.sum(axis=0) * _UNSKEW
    offset = skewed - along
    room = _room(0.5, offset)
    yield octave.seed, cell, offset, _falloff(room)
    one, two = np.float32(1), np.float32(2)
    span = one - two * _UNSKEW  # To the far corner, along either axis.
    far_room = two * span * (one / _UNSKEW - two) * along + (room - two * span * span)
    yield octave.seed, cell + 1, offset - span, _falloff(far_room)
    is_upper = offset[1] > offset[0]
    step = np.array([~is_upper, is_upper], np.float32)
    rest = offset + (_UNSKEW - step)
    yield octave.seed, cell + step, rest, _falloff(_room(0.5, rest))


def _two_cubes(points: Array, octave: Octave) -> _Corners:
    """The nearest two points of each of two cubic lattices, half a cell apart."""
    place = (points.sum(axis=0) * np.float32(2 / 3) - points) * octave.frequency
    cell = np.trunc(place + np.copysign(np.float32(0.5), place))
    offset = place - cell
    ahead = (offset >= 0).astype(np.float32)
    second = octave.seed + _SECOND_LATTICE_SEED, cell + ahead, offset + (0.5 - ahead)
    for seed, nearest, rest in (octave.seed, cell, offset), second:
        yield seed, nearest, rest, _falloff(_room(0.6, rest))
        is_longest = np.arange(3)[:, None] == abs(rest).argmax(axis=0)
        step = np.copysign(is_longest.astype(np.float32), rest)
        yield seed, nearest + step, rest - step, _falloff(_room(0.6, rest - step))


@functools.cache
def _tables(axes: int) -> tuple[Array, Array]:
    """The library's random unit vectors and its gradients, each as a column."""
    from pyfastnoiselite import pyfastnoiselite as library

    noise = library.FastNoiseLite()
    noise.frequency, noise.fractal_type = 1.0, library.FractalType(0)
    noise.noise_type = library.NoiseType.NoiseType_Cellular
    noise.cellular_return_type = library.CellularReturnType(1)
    noise.cellular_jitter = _JITTER / float(_USUAL_JITTER[axes])
    dither = np.random.default_rng(0).uniform(-0.01, 0.01, (axes, _PROBES))
    vectors = np.array([_cell_point(noise, dither) for _ in _entries(noise, axes, 256)]) / _JITTER
    # Next to a lattice point, Perlin noise rises along that point's gradient.
    noise.noise_type = library.NoiseType.NoiseType_Perlin
    probes = np.identity(axes, np.float32) * np.float32(2.0**-30)
    slopes = np.array([noise.gen_from_coords(probes) for _ in _entries(noise, axes, 512 >> axes)])
    gradients = np.round(slopes.T / probes[0, 0])  # To the middles of a cube's edges.
    if axes == 2:
        turns = np.round(np.arctan2(*slopes.T.astype(float)) / _GRADIENT_STEP) * _GRADIENT_STEP
        gradients = np.array([np.sin(turns), np.cos(turns)])
    return vectors.T.astype(np.float32), gradients.astype(np.float32)


def _entries(noise: Any, axes: int, count: int) -> Iterator[None]:
    """Set, in turn, the seeds under which the origin's hash picks each entry of a table."""
    for index in range(count):
        noise.seed = wrapped("int", (index << (axes - 1)) * pow(_MIXER, -1, 2**32))
        yield


def _cell_point(noise: Any, dither: Array) -> Array:
    """The point of the origin's cell. Cellular noise is the distance to it, less 1."""
    squared, manhattan = map(type(noise.cellular_distance_function), (1, 2))

    def distances(probes: Array) -> Array:
        return np.asarray(noise.gen_from_coords(probes.astype(np.float32, order="C")) + np.ones(1))

    steps = np.identity(len(dither)) / 8
    noise.cellular_distance_function = squared
    point = (distances(-steps) - distances(steps)) * 2
    noise.cellular_distance_function = manhattan
    probes = (point[:, None] + dither).astype(np.float32)
    offsets = probes - point[:, None]
    misses = abs(offsets).sum(axis=0) - distances(probes)  # Their mean has no rounding error.
    return np.asarray(point + np.linalg.lstsq(np.sign(offsets).T, misses, rcond=None)[0])
