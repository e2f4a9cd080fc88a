"""How species and biomes pass the year."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Frozen, Vector3, number, optional, setting, vector
from skyvale.scene.color import linear_color
from skyvale.scene.motion import DEFAULT_LATITUDE

_LATENESS = number(-1.0, 1.0)


@dataclass(eq=False)
class Phenology(Frozen):
    """What the seasons do to a species' leaves. Colours are albedos.

    Attributes:
        autumn_color: That of the leaves once they have turned.
        second_color: Each plant takes its own mixture of this and that. None is `autumn_color`.
        dead_color: That of the last leaves, and of those on the ground.
        young_color: That of new leaves.
        blossom_color: That of flowers which come with them. None for no blossom.
        sheds: The share of its leaves that fall. The rest stay on, dead, until spring.
        leafing: From -1, for the first species to come into leaf, to 1, for the last.
        turning: Likewise, for turning in autumn.
        drought: How far through its autumn a `Season.dryness` of 1 takes it.
    """

    autumn_color: Vector3 = setting(linear_color, (0.42, 0.25, 0.025))
    second_color: Vector3 | None = setting(optional(linear_color), None)
    dead_color: Vector3 = setting(linear_color, (0.17, 0.08, 0.03))
    young_color: Vector3 = setting(linear_color, (0.17, 0.25, 0.035))
    blossom_color: Vector3 | None = setting(optional(linear_color), None)
    sheds: float = setting(number(0.0, 1.0), 1.0)
    leafing: float = setting(_LATENESS, 0.0)
    turning: float = setting(_LATENESS, 0.0)
    drought: float = setting(number(0.0, 1.0), 0.0)


def _monthly(value: object) -> tuple[float, ...]:
    months: tuple[float, ...] = vector(12)(value)
    if not all(-1 <= each <= 1 for each in months):
        raise ValueError("12 numbers from -1 up to 1")
    return months


@dataclass(eq=False)
class Climate(Frozen):
    """A biome's usual year, from which `season_on` works. The defaults are those of the Alps.

    Days count from the 1st of January, and are those of the north: the south's come half a year
    later. Land near its terrain's `snow_line` is colder than these lowlands.

    Attributes:
        summer: The mean temperature of the warmest month in the lowlands, in °C.
        swing: By how many degrees the coldest month is colder. It shrinks towards the equator.
        precipitation: Millimetres of water in a year, as rain or snow.
        leaves_out: The day on which the lowlands' trees come into leaf.
        leaves_turn: The day of their fullest colour.
        dryness: `Season.dryness` in the middle of each month.
        latitude: Degrees north of a land whose place on Earth is not known.
    """

    summer: float = setting(number(-20.0, 45.0), 17.0)
    swing: float = setting(number(0.0, 70.0), 17.0)
    precipitation: float = setting(number(0.0, 15_000.0), 1300.0)
    leaves_out: float = setting(number(45.0, 170.0), 105.0)
    leaves_turn: float = setting(number(230.0, 335.0), 301.0)
    dryness: tuple[float, ...] = setting(_monthly, (0.0,) * 12)
    latitude: float = setting(number(-90.0, 90.0), DEFAULT_LATITUDE)
