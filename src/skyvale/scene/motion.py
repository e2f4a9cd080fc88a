"""What changes with time by itself: the camera along a path, and the hour."""

from __future__ import annotations

import datetime
import itertools
from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import (
    Settings,
    Vector3,
    checked_argument,
    flag,
    number,
    optional,
    setting,
    vector,
)

DEFAULT_DATE = datetime.date(2024, 8, 19)  # High summer, with a full moon.
DEFAULT_LATITUDE = 46.5  # The Alps.


def calendar_date(value: Any) -> datetime.date:
    """The check of a date, which may be given as text, or as its midnight."""
    try:
        day = value if isinstance(value, datetime.date) else datetime.datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError('a date, like "2024-08-19"') from None
    if has_time_of_day(day):
        raise ValueError("a date without a time of day (give the hour apart, in solar time)")
    return datetime.date(day.year, day.month, day.day)


def has_time_of_day(value: object) -> bool:
    return isinstance(value, datetime.datetime) and value.time() != datetime.time.min


@dataclass(eq=False)
class CameraKey(Settings):
    """What the camera is at `time` seconds. A setting left at `None` is not pinned then.

    `position`, `target` and `fov` are as for a `Camera`. `focus_distance` is in metres, and acts
    only if the camera has a lens. `roll` is in degrees about the view axis, and lowers the camera's
    right side.
    """

    time: float = setting(number())
    position: Vector3 | None = setting(optional(vector(3)), None)
    target: Vector3 | None = setting(optional(vector(3)), None)
    fov: float | None = setting(optional(number(0.0, 179.0, above=True)), None)
    focus_distance: float | None = setting(optional(number(0.0, above=True)), None)
    roll: float | None = setting(optional(number()), None)


def _keys(value: Any) -> tuple[CameraKey, ...]:
    keys = tuple(value) if isinstance(value, list | tuple) else ()
    if not keys or not all(isinstance(key, CameraKey) for key in keys):
        raise ValueError("a list of one or more CameraKey objects")
    if any(first.time >= second.time for first, second in itertools.pairwise(keys)):
        raise ValueError("in order of time, with no two at the same time")
    return keys


@dataclass(eq=False)
class CameraPath(Settings):
    """A smooth curve through `keys`, which the scene's camera follows.

    What no key sets stays as the camera has it. Before the first key and after the last the
    camera stands still, as it does between two equal keys.

    Attributes:
        above_ground: Whether each y is measured from the ground or the lake below it. The camera
            then follows the ground between the keys too.
        ease: Whether the camera starts and ends at rest, rather than at full speed.
    """

    keys: tuple[CameraKey, ...] = setting(_keys)
    above_ground: bool = setting(flag, False)
    ease: bool = setting(flag, True)


@dataclass(eq=False)
class Hours(Settings):
    """Solar time that runs evenly from `start` to `end` in `seconds`, and then on at that rate.

    It places the sun, the moon and the stars as `set_time_of_day` does, which describes `date`,
    `latitude` and `north`. An `end` before `start` is on the next day; with none, time stands.
    """

    start: float = setting(number(0.0, 1e5))
    end: float | None = setting(optional(number(0.0, 1e5)), None)
    seconds: float = setting(number(0.0, above=True), 10.0)
    date: datetime.date = setting(calendar_date, DEFAULT_DATE)
    latitude: float = setting(number(-90.0, 90.0), DEFAULT_LATITUDE)
    north: float = setting(number(), 0.0)

    def at(self, time: float) -> float:
        """The hour at `time` seconds. Past 24 it is in the following days."""
        time = float(checked_argument("time", number(), time))
        span = 0.0 if self.end is None else self.end - self.start
        return self.start + (span % 24 if span < 0 else span) * time / self.seconds
