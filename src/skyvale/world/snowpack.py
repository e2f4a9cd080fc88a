"""A year of snow and ice at every height, by a degree-day model (Hock 2003)."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array

YEAR = 365  # Days.
WARMEST_DAY = 201.0  # The 20th of July.
LAPSE = 0.006  # Degrees colder for each metre of height.
RISES = np.arange(-2500.0, 5000.0, 20.0)  # The heights that are followed, over a land's floor.

_FIRST_DAY = 231  # The snow is at its least.
_WEATHER_SPREAD = 2.5  # Degrees: the standard deviation of a day about its usual temperature.
_SNOWS_BELOW = 1.0  # °C.
# Millimetres of water for each degree above freezing and each day, under the sun of midwinter and
# that of midsummer (Anderson 1973).
_MELTS = 2.0, 7.0
_SOLSTICE = 171.0
_SETTLED_DENSITY = 300.0  # Kilograms a cubic metre.
_THAW_BEATS_FROST = 6.0  # A degree-day of warmth undoes the ice of this many of frost.
_LOGISTIC = 1.702  # With this scale the logistic curve is within 0.01 of the normal one.


class Snowpack(NamedTuple):
    """At each of `RISES`.

    Attributes:
        depth: Metres of snow.
        deepest: The most that there has been since summer.
        frost: Degree-days of it, less those that thaws have undone.
    """

    depth: Array
    deepest: Array
    frost: Array


def snowpack_on(day: float, summer: float, swing: float, precipitation: float) -> Snowpack:
    """`day` is a northern one, and `summer` the temperature on the floor. See `Climate`."""
    whole, part = divmod((day - _FIRST_DAY) % YEAR, 1.0)
    before, after = _year(summer, swing, precipitation)[int(whole) : int(whole) + 2]
    return Snowpack(*(before + part * (after - before)))


@functools.lru_cache(maxsize=4)
def _year(summer: float, swing: float, precipitation: float) -> Array:
    """Days from `_FIRST_DAY` to the same day again × the members of `Snowpack` × heights."""
    days = _FIRST_DAY + np.arange(-YEAR, YEAR + 1.0)[:, None]  # The first year fills the glaciers.
    cooling = swing * np.sin(np.pi * (days - WARMEST_DAY) / YEAR) ** 2
    usual = summer - cooling - LAPSE * RISES
    scale = _WEATHER_SPREAD / _LOGISTIC
    warmth = scale * np.logaddexp(0, usual / scale)  # The mean of the degrees above freezing.
    snowing = 0.5 - 0.5 * np.tanh((usual - _SNOWS_BELOW) / (2 * scale))
    melt = _MELTS[0] + np.ptp(_MELTS) * np.cos(np.pi * (days - _SOLSTICE) / YEAR) ** 2
    depth = _stored(precipitation / YEAR * snowing - melt * warmth)[YEAR:] / _SETTLED_DENSITY
    frost = _stored(warmth - usual - _THAW_BEATS_FROST * warmth)[YEAR:]
    return np.stack([depth, np.maximum.accumulate(depth), frost], axis=1).astype(np.float32)


def _stored(gains: Array) -> Array:
    """The running sum of a store that cannot fall below nothing (Lindley 1952)."""
    sums = np.cumsum(gains, axis=0)
    return np.asarray(sums - np.minimum(np.minimum.accumulate(sums), 0))


def rise_of(amounts: Array, least: float) -> float:
    """The height at which an amount, which grows with height, reaches `least`."""
    return float(np.interp(least, np.maximum.accumulate(amounts), RISES))
