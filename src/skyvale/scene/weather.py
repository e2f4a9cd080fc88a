"""Rain, snow, fog and lightning, in physical amounts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import (
    Settings,
    checked_argument,
    integer,
    number,
    one_of,
    optional,
    setting,
)

_DECK_MM_H = 1.0  # Steady rain or snow of this rate falls from a closed deck.
_SOAKED_MM_H = 2.0  # Rain of this rate keeps everything in the open wet.


@dataclass(eq=False)
class Weather(Settings):
    """What falls and hangs in the air. The scene's wind carries it. `Weather()` changes nothing.

    Attributes:
        rain: Millimetres an hour: 1 is light, 8 heavy and 50 a cloudburst.
        snow: Millimetres of melted water an hour: 0.5 is light, and 3 heavy.
        visibility: Metres at which a black object has 5% contrast against the horizon sky. With
            `None`, it is what the rain, the snow and the haze leave.
        lightning: Flashes a minute.
        wetness: From 0, dry, to 1, soaked and with puddles. With `None`, it follows the rain.
        overcast: From 0 to 1: how far a deck of cloud closes the built-in sky. With `None`, it
            follows the rain and the snow.
        fog_depth: Metres above the ground at the camera up to which `visibility` holds.
        seed: Chooses the times and places of the lightning.
    """

    rain: float = setting(number(0.0, 200.0), 0.0)
    snow: float = setting(number(0.0, 20.0), 0.0)
    visibility: float | None = setting(optional(number(5.0)), None)
    lightning: float = setting(number(0.0, 60.0), 0.0)
    wetness: float | None = setting(optional(number(0.0, 1.0)), None)
    overcast: float | None = setting(optional(number(0.0, 1.0)), None)
    fog_depth: float = setting(number(1.0, 10_000.0), 150.0)
    seed: int = setting(integer(0, 2**32 - 1), 0)

    @property
    def cloud_deck(self) -> float:
        """The `overcast` that holds."""
        follows = min((self.rain + self.snow) / _DECK_MM_H, 1.0)
        return follows if self.overcast is None else self.overcast

    @property
    def soaking(self) -> float:
        """The `wetness` that holds."""
        return min(self.rain / _SOAKED_MM_H, 1.0) if self.wetness is None else self.wetness


_NAMED: dict[str, dict[str, Any]] = {
    "clear": {},
    "cloudy": {},
    "overcast": {"overcast": 1.0},
    "fog": {"visibility": 800.0, "wetness": 0.3, "fog_depth": 100.0},
    "rain": {"rain": 6.0},
    "storm": {"rain": 16.0, "lightning": 12.0, "fog_depth": 100.0},
    "snow": {"snow": 1.0, "fog_depth": 120.0},
}
WEATHER_NAMES = tuple(_NAMED)


def weather(name: str) -> Weather:
    """The amounts of "clear", "cloudy", "overcast", "fog", "rain", "storm" or "snow"."""
    return Weather(**_NAMED[checked_argument("a weather's name", one_of(*_NAMED), name)])


def weather_or_name(value: Any) -> Weather:
    """The check of a setting that takes either."""
    try:
        return value if isinstance(value, Weather) else weather(one_of(*_NAMED)(value))
    except ValueError as names:
        raise ValueError(f"a Weather, or {names}") from None
