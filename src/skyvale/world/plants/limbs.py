"""Growing a plant one order of branches at a time, with all of an order in one array."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit

UP = np.array([0.0, 1.0, 0.0])
GOLDEN_ANGLE = 137.5
Number = float | Array


def column(value: Number) -> Array:
    return np.asarray(value)[..., None]


class Rows:
    """A dataclass of arrays of one length, which are indexed and joined together."""

    def _arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self._arrays()[0])

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(array[rows] for array in self._arrays()))

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self._arrays(), other._arrays(), strict=True)))


@dataclass
class Buds(Rows):
    """Places on limbs, a share `t` of the way along a limb of length `reach`."""

    point: Array
    tangent: Array
    radius: Array
    flex: Array
    phase: Array
    t: Array
    reach: Array
    ordinal: Array

    def heading(self, angle: Number, roll: Number) -> Array:
        """`angle` degrees off the limb; `roll` is 0 or 180 to its sides and 90 above it."""
        side = sideways(self.tangent)
        turn, off = np.radians(column(roll)), np.radians(column(angle))
        outward = side * np.cos(turn) + np.cross(side, self.tangent) * np.sin(turn)
        return np.asarray(self.tangent * np.cos(off) + outward * np.sin(off))


@dataclass
class Limbs(Rows):
    """Polylines. `flex` is how far each point gives in the wind, and `phase` when."""

    points: Array
    radius: Array
    flex: Array
    phase: Array
    length: Array

    def at(self, limb: Array, t: Array, ordinal: Array) -> Buds:
        segments = self.points.shape[1] - 1
        first = np.clip((t * segments).astype(int), 0, segments - 1)
        share = t * segments - first
        step = self.points[limb, first + 1] - self.points[limb, first]
        radius, flex = (
            values[limb, first] * (1 - share) + values[limb, first + 1] * share
            for values in (self.radius, self.flex)
        )
        point = self.points[limb, first] + step * column(share)
        return Buds(
            point, unit(step), radius, flex, self.phase[limb], t, self.length[limb], ordinal
        )

    def buds(self, rng: Generator, spacing: float, start: float = 0.0, end: float = 1.0) -> Buds:
        """About one every `spacing` metres, between two shares of each limb's length."""
        counts = (self.length * (end - start) / spacing + rng.random(len(self))).astype(int)
        limb = np.repeat(np.arange(len(self)), counts)
        ordinal = np.arange(len(limb)) - np.repeat(np.cumsum(counts) - counts, counts)
        t = start + (end - start) * (ordinal + rng.random(len(limb))) / counts[limb]
        return self.at(limb, t, ordinal + limb)

    def tips(self, back: float = 0.0) -> Buds:
        """One `back` metres short of each limb's end."""
        limb = np.arange(len(self))
        return self.at(limb, np.maximum(1 - back / self.length, 0.0), limb)


@dataclass
class Sprays(Rows):
    """Cards of foliage that reach `along` from `base`, and `across` to either side."""

    base: Array
    along: Array
    across: Array
    tile: Array
    flex: Array
    phase: Array


@dataclass
class Plant:
    """What a habit grows."""

    wood: list[Limbs]
    sprays: Sprays
    flutter: float = 0.25  # How freely its sprays twist in the wind, 0 to 1.
    give: float = 1.0  # 0 if the wind does not bend it.
    withered: Number = 0.0  # The share of its boughs that have turned brown, or each spray's odds.


def sideways(direction: Array) -> Array:
    """A level direction at right angles to each."""
    return unit(np.cross(direction, UP + np.array([1e-3, 0.0, 0.0])))


def trunk(rng: Generator, height: float, radius: float, crook: float, taper: float = 0.8) -> Limbs:
    """One stem with a flared foot, that starts under the ground so that it stands on slopes."""
    t = np.linspace(0.0, 1.0, 49)
    sunk = 0.02 * height
    y = t * (height + sunk) - sunk
    waves = np.arange(1, 6)[:, None, None]
    sway = np.sin(np.pi * waves * t[:, None] + rng.uniform(0, 7, (5, 1, 3))) / waves**1.3
    points = crook * (sway.sum(0) - sway.sum(0)[1]) * np.sqrt(t)[:, None]
    points[:, 1] = y
    radii = radius * ((1 - t) ** taper + 0.25 * np.exp(-y / (3 * radius)).clip(max=1.8)) + 0.004
    radii *= rng.normal(1, 0.018, len(t))
    return Limbs(points[None], radii[None], 0 * t[None], np.zeros(1), np.array([height + sunk]))


def grow(
    rng: Generator,
    buds: Buds,
    direction: Array,
    length: Array,
    segments: int,
    *,
    stoutness: float,
    rise: Number = 0.0,
    tip_rise: Number = 0.0,
    wander: float = 0.1,
) -> Limbs:
    """A limb from each bud, whose radius starts at `stoutness` × `length`.

    Its heading gains `rise` upwards evenly, and `tip_rise` more near the end.
    """
    count = len(buds)
    s = (np.arange(segments) + 0.5) / segments
    lift = column(rise) * s + column(tip_rise) * s**3
    drift = np.cumsum(rng.normal(0, wander, (count, segments, 3)), axis=1)
    steps = unit(direction[:, None] + column(lift) * UP + drift) * length[:, None, None] / segments
    points = buds.point[:, None] + np.pad(np.cumsum(steps, axis=1), ((0, 0), (1, 0), (0, 0)))
    t = np.linspace(0.0, 1.0, segments + 1)
    start = np.minimum(stoutness * length, 0.75 * buds.radius)
    radius = column(start) * (1 - 0.9 * t) + 0.0015
    flex = column(buds.flex) + column(length**0.7) * t**2
    phase = np.where(buds.flex > 0, buds.phase, rng.random(count))
    return Limbs(points, radius, flex, phase, length)


def roots(rng: Generator, stem: Limbs) -> Limbs:
    """Buttresses that leave the stem's foot and dive into the ground."""
    radius, count = stem.radius[0, 3], 6
    out = np.array([0.5, 0.74, 1.2, 2.0, 3.3, 5.4]) ** rng.uniform(0.8, 1.15, (count, 1))
    y = np.array([4.6, 2.2, 0.9, 0.22, -0.1, -0.9]) * rng.uniform(0.6, 1.15, (count, 1))
    turn = 2 * np.pi * (np.arange(count) + rng.uniform(-0.3, 0.3, count))[:, None] / count
    turn = turn + rng.normal(0, 0.08, (count, 1)) * out
    points = radius * np.stack([out * np.cos(turn), y, out * np.sin(turn)], axis=-1)
    radii = radius * np.tile([0.52, 0.51, 0.48, 0.4, 0.3, 0.2], (count, 1))
    return Limbs(points, radii, 0 * radii, np.zeros(count), np.full(count, 6 * radius))


def collars(limbs: Limbs, stem_radius: Array) -> Limbs:
    """The swellings through which limbs leave their stem."""
    heading = unit(limbs.points[:, 1] - limbs.points[:, 0])
    radius = limbs.radius[:, :1]
    out = column(stem_radius) + (radius + 0.008) * (-2.0, 0.7, 3.2)
    radii = radius * (3.2, 1.9, 1.0) + (0.05, 0.012, 0.0)
    points = limbs.points[:, :1] + heading[:, None] * column(out)
    return Limbs(points, radii, 0 * radii, limbs.phase, out[:, -1])


def sprays(
    rng: Generator,
    buds: Buds,
    direction: Array,
    size: tuple[float, float],
    tiles: tuple[int, ...],
    *,
    facing: Array = UP,
    twist: float = 25.0,
    scale: Number = 1.0,
) -> Sprays:
    """Cards of `size` (width, length) that face `facing`, give or take `twist` degrees."""
    count = len(buds)
    along = unit(direction)
    level = unit(np.cross(along, facing + rng.normal(0, 0.05, (count, 3))))
    turn = np.radians(rng.normal(0, twist, (count, 1)))
    across = level * np.cos(turn) + np.cross(along, level) * np.sin(turn)
    scale = column(scale) * rng.uniform(0.8, 1.15, (count, 1))
    return Sprays(
        buds.point,
        along * size[1] * scale,
        across * size[0] / 2 * scale,
        rng.choice(tiles, count),
        buds.flex,
        buds.phase,
    )
