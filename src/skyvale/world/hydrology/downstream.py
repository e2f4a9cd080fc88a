"""Sums and extremes along the flow, by pointer jumping.

`down` gives the index of the place that each place drains to. Where a flow ends it is its own.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from skyvale.core.settings import Array


def _jumps(down: Array) -> Iterator[Array]:
    """The places 1, 2, 4... steps down, up to the ends."""
    while True:
        yield down
        further = down[down]
        if np.array_equal(further, down):
            return
        down = further


def ends_of(down: Array) -> Array:
    """Where each place's flow ends."""
    *_, last = _jumps(down)
    return last


def stopping_at(down: Array, stops: Array) -> Array:
    """The same flows, which also end wherever `stops` is true."""
    return np.where(stops, np.arange(len(down)), down)


def most_below(values: Array, down: Array) -> Array:
    """The largest value at each place or downstream of it."""
    for jump in _jumps(down):
        values = np.maximum(values, values[jump])
    return values


def least_above(values: Array, down: Array) -> Array:
    """The smallest value at each place or upstream of it."""
    values = values.copy()
    for jump in _jumps(down):
        np.minimum.at(values, jump, values.copy())
    return values


def total_below(values: Array, down: Array) -> Array:
    """The sum from each place to its flow's end, which itself is left out."""
    values = np.where(down == np.arange(len(down)), 0.0, values)
    for jump in _jumps(down):
        values = values + values[jump]
    return values


def total_above(values: Array, down: Array) -> Array:
    """The sum over each place and all that lie upstream of it."""
    count = len(down)
    jump = np.append(np.where(down == np.arange(count), count, down), count)  # Past the ends.
    totals = np.append(values, 0.0)
    while jump.min() < count:
        totals += np.bincount(jump, totals, count + 1)
        jump = jump[jump]
    return totals[:count]
