"""What a seed decides: the kind of place, its rock, and the map from which its streams grow."""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random  # Unlike NumPy's generators, it promises the same numbers for ever.

import numpy as np

from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.world.lands.processes import Form, Uplift

CELL_M, SIDE = 1024, 64
_VIGOUR = 0.88, 1.12  # A factor on all slopes.
_RIVER_BENDS_M = 5200, 11_000, 27_000
_HEART_M = 4000  # Within this radius the mean uplift is the form's own, and there is no rim.
_WAVES = 9  # In a pattern.


@dataclass(frozen=True)
class Layout:
    """The three maps have `SIDE` nodes each way."""

    form: Form
    seed: int  # Of 32 bits, for the kernels.
    heading: Vector2  # A unit vector: away from the sea, with the wind, and along the main joints.
    dip: Vector2  # The tilted beds' rise per metre along x and z.
    rock_color: Vector3
    snow: float
    datum: float  # The height among the nodes' that becomes 0.
    heights: Array  # They lead downhill to the outlets, and nothing more.
    steepness: Array
    outlets: Array


def lay_out(form: Form, seed: str) -> Layout:
    random = Random(seed)
    heading, strike = _direction(random), _direction(random)
    z, x = (np.indices((SIDE, SIDE)) - (SIDE - 1) / 2) * CELL_M
    inland, along = x * heading[0] + z * heading[1], z * heading[0] - x * heading[1]
    offset = random.uniform(*form.uplift.river_offset)
    if form.shore:
        levels, datum = np.where(inland < -offset, 0, np.inf), form.shore.sunk
    else:
        datum = form.uplift.river_slope * CELL_M * SIDE
        levels = datum + form.uplift.river_slope * _river(random, heading, offset)
    dip = math.tan(math.radians(random.uniform(*form.dip)))
    return Layout(
        form=form,
        seed=int(random.random() * 2**32),
        heading=heading,
        dip=(dip * strike[0], dip * strike[1]),
        rock_color=form.colors[int(random.random() * len(form.colors))],
        snow=random.uniform(*form.snow),
        datum=datum,
        heights=_ways_out(random, levels, x, z),
        steepness=random.uniform(*_VIGOUR) * _uplift(random, form.uplift, inland, along),
        outlets=np.isfinite(levels),
    )


def _direction(random: Random) -> Vector2:
    angle = random.uniform(0, math.tau)
    return math.cos(angle), math.sin(angle)


def _pattern(random: Random, x: Array, z: Array, size: float) -> Array:
    """Smooth, with a mean of 0 and a deviation of 1."""
    total = np.zeros_like(x)
    for _ in range(_WAVES):
        (east, south), wavelength = _direction(random), size * random.uniform(0.6, 1.6)
        total += np.sin(math.tau * ((x * east + z * south) / wavelength + random.random()))
    return total * math.sqrt(2 / _WAVES)


def _river(random: Random, heading: Vector2, offset: float) -> Array:
    """For each node, the metres upstream from the middle of the land, or infinity off the river."""
    along = np.arange(-SIDE, SIDE, 1 / 8) * CELL_M
    across = np.full_like(along, -offset)
    for length in _RIVER_BENDS_M:
        phase, sweep = random.uniform(0, math.tau), random.uniform(0.35, 0.8) * length / math.tau
        across += sweep * (np.sin(math.tau * along / length + phase) - math.sin(phase))
    x, z = across * heading[0] - along * heading[1], across * heading[1] + along * heading[0]
    rows, columns = np.floor(np.stack([z, x]) / CELL_M + SIDE / 2).astype(int)
    inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < SIDE)
    upstream = np.full((SIDE, SIDE), np.inf)
    np.minimum.at(upstream, (rows[inside], columns[inside]), along[inside])
    return upstream


def _uplift(random: Random, uplift: Uplift, across: Array, along: Array) -> Array:
    pattern = _pattern(random, across, along / uplift.folding, uplift.size)
    away = np.hypot(across, along) / _HEART_M
    pattern -= pattern[away < 1].mean() * np.exp(-((away / 3) ** 2))
    out = away * _HEART_M / uplift.basin + 0.3 * _pattern(random, across, along, 30_000)
    beyond = np.clip(2 * (out - 1), 0, 1) * np.clip(away - 1, 0, 1)
    return np.asarray(np.exp(uplift.contrast * np.clip(pattern, -2, 2)) * uplift.rim**beyond)


def _ways_out(random: Random, levels: Array, x: Array, z: Array) -> Array:
    """The cost of the cheapest way to an outlet over uneven ground. Such ways join as rivers do."""
    rough = np.reshape([random.random() for _ in range(SIDE**2)], (SIDE, SIDE))
    cost = 2 + 30 * rough**2 * np.exp(0.8 * _pattern(random, x, z, 9000))
    framed = np.pad(levels, 1, constant_values=np.inf)
    heights, cost = framed[1:-1, 1:-1], np.where(np.isfinite(levels), np.inf, cost)
    for _ in range(SIDE):
        rows = np.minimum(np.minimum(framed[:-2], framed[1:-1]), framed[2:])
        lowest = np.minimum(np.minimum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
        np.minimum(heights, lowest + cost, out=heights)
    return heights
