"""When and where lightning strikes, how its light flickers, and the shape of its bolt."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3, checked_argument, instance_of, number
from skyvale.scene.scene import Scene
from skyvale.world.animation import scene_at
from skyvale.world.weather import cloud_layer

BOLT_HEIGHT_M = 1300.0  # Of `bolt_of`, and under a sky whose clouds are not known.

_GOLDEN = 0.6180339887498949  # Its multiples spread evenly, so no lull lasts long.
_TILE_M = 4500.0  # The pattern of strikes repeats over the land, and the nearest one is drawn.
_INTO_CLOUD, _LEAST_M = 1.2, 400.0  # A bolt's height: in heights of the clouds' base, and at least.
_LONGEST_S = 3600.0  # That `lightning_strikes` lists at once.
_FLASH_S = 0.55  # With its delay, a flash ends within its own second.
_STROKE_S = 0.045  # In this time a return stroke fades by e.
_CURRENT_S = 0.16  # And in this, the current that flows between the strokes.


class Strike(NamedTuple):
    """Lightning that begins at `time` seconds, and meets the ground at `position`."""

    time: float
    position: Vector3


class Flash(NamedTuple):
    """A strike at one instant. `light` peaks near 1, and `seed` chooses its bolt."""

    position: Vector3
    height: float  # Metres from there to where it is lost in its cloud.
    light: float
    seed: tuple[int, int]

    @property
    def top(self) -> Vector3:
        start = bolt_of(self.seed)[0, 0, :3] * self.height / BOLT_HEIGHT_M
        x, y, z = (self.position + start).tolist()
        return x, y, z


def lightning_strikes(scene: Scene, start: float, end: float) -> list[Strike]:
    """The lightning round the scene's camera from `start` to `end`, up to an hour later.

    Each strike is a pair of the `time` in seconds at which it begins, and is brightest, and the
    `position` at which it meets the ground.
    """
    checked_argument("scene", instance_of(Scene), scene)
    start = checked_argument("start", number(), start)
    end = checked_argument("end", number(start, start + _LONGEST_S), end)
    strikes = []
    for second in range(math.floor(start), math.ceil(end)):
        still = scene_at(scene, second + 0.5)
        strikes.append(_strike_in(still, second, still.camera.position))
    return [each for each in strikes if each and start <= each.time < end]


def _strike_in(scene: Scene, second: int, viewpoint: Vector3) -> Strike | None:
    """A higher rate keeps the strikes of a lower one, so the rate may change during a film."""
    weather = scene.weather
    if weather is None or (second + weather.seed + 1) * _GOLDEN % 1 >= weather.lightning / 60:
        return None
    delay, *place = _chance((weather.seed, second), 0).random(3).tolist()
    x, z = (
        _TILE_M * (share + round(near / _TILE_M - share))
        for share, near in zip(place, viewpoint[::2], strict=True)
    )
    return Strike(second + 0.05 + 0.4 * delay, (x, float(scene.ground_at(x, z)), z))


def flash_at(scene: Scene, time: float, viewpoint: Vector3) -> Flash | None:
    second = math.floor(time)
    strike = _strike_in(scene, second, viewpoint)
    if strike is None or not 0 <= (age := time - strike.time) < _FLASH_S:
        return None
    assert scene.weather is not None
    seed = scene.weather.seed, second
    chance = _chance(seed, 1)
    # A flash is about four return strokes, some 60 ms apart (Rakov and Uman 2003).
    ages = age - np.cumsum([0.0, *chance.uniform(0.04, 0.13, chance.integers(1, 4))])
    peaks = np.array([1.0, *chance.uniform(0.4, 0.9, len(ages) - 1)])
    strokes = float(peaks[ages >= 0] @ np.exp(-ages[ages >= 0] / _STROKE_S))
    light = (0.75 * strokes + 0.25 * math.exp(-age / _CURRENT_S)) * (1 - (age / _FLASH_S) ** 4)
    layer = cloud_layer(scene)
    height = (
        max(_INTO_CLOUD * (layer[0] - strike.position[1]), _LEAST_M) if layer else BOLT_HEIGHT_M
    )
    return Flash(strike.position, height, light, seed)


@functools.lru_cache(2)
def bolt_of(seed: tuple[int, int]) -> Array:
    """Segments × 2 ends × (x, y, z, brightness), in metres from where the bolt meets the ground."""
    chance = _chance(seed, 2)
    top = np.array([chance.normal(0, 150), BOLT_HEIGHT_M, chance.normal(0, 150)])
    trunk = _jagged(chance, top, np.zeros(3), 7)
    lines = [np.column_stack([trunk, np.ones(len(trunk))])]
    # Each fork: how many lines it may leave from, its halvings, and its greatest length.
    for parents, halvings, longest in [(1, 5, 650.0)] * 6 + [(7, 4, 260.0)] * 12:
        parent = lines[chance.integers(parents)]
        *start, brightness = parent[chance.integers(len(parent) // 10, len(parent) * 7 // 10)]
        way = np.array([chance.normal(0, 0.6), -1.0, chance.normal(0, 0.6)])
        length = min(longest * chance.uniform(0.4, 1.0), 0.85 * max(start[1], 0.0))
        line = _jagged(chance, start, start + way * length / np.linalg.norm(way), halvings)
        fading = np.geomspace(0.09, 0.003, len(line)) * brightness**0.35
        lines.append(np.column_stack([line, fading]))
    segments = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    segments[..., 3] *= np.clip(5 - 5 * segments[..., 1] / BOLT_HEIGHT_M, 0, 1) ** 2  # Into cloud.
    return segments


def _jagged(chance: np.random.Generator, start: object, end: object, halvings: int) -> Array:
    """Each halving moves the new points aside, in proportion to their segments' lengths."""
    points = np.array([start, end])
    for _ in range(halvings):
        lengths = np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True)
        aside = chance.normal(0, (0.14, 0.05, 0.14), (len(lengths), 3)) * lengths
        middles = (points[:-1] + points[1:]) / 2 + aside
        points = np.insert(points, np.arange(1, len(points)), middles, axis=0)
    return points


def _chance(seed: tuple[int, int], purpose: int) -> np.random.Generator:
    return np.random.default_rng([seed[0], seed[1] % 2**64, purpose])
