"""A spinning LiDAR, and the beams of some common units."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.settings import (
    Array,
    Settings,
    Vector3,
    array,
    integer,
    number,
    setting,
    vector,
)
from skyvale.scene.camera import axes_of

_MOST_BEAMS, _MOST_COLUMNS = 1024, 16384


def _even(lowest: float, highest: float, count: int) -> tuple[float, ...]:
    return tuple(np.linspace(lowest, highest, count).tolist())


def _elevations(value: Any) -> tuple[float, ...]:
    angles = array(np.float64, None, most=_MOST_BEAMS)(value)
    if not len(angles) or abs(angles).max() > 90:
        raise ValueError("at least one angle, in degrees from -90 to 90")
    return tuple(angles.tolist())


# The makers' nominal figures at ten turns a second: elevations, columns, and the least and greatest
# range. A real unit's beams differ a little, as its own calibration file says.
_PRESETS: dict[str, tuple[tuple[float, ...], int, float, float]] = {
    "VLP-16": (_even(-15.0, 15.0, 16), 1800, 0.5, 100.0),
    "HDL-32E": (_even(-30.67, 10.67, 32), 2170, 1.0, 100.0),
    "HDL-64E": (_even(-24.33, -8.83, 32) + _even(-8.33, 2.0, 32), 2083, 0.9, 120.0),
    "OS0-128": (_even(-45.0, 45.0, 128), 1024, 0.3, 50.0),
    "OS1-64": (_even(-22.5, 22.5, 64), 1024, 0.3, 120.0),
    "OS1-128": (_even(-22.5, 22.5, 128), 1024, 0.3, 120.0),
    "OS2-128": (_even(-11.25, 11.25, 128), 1024, 1.0, 240.0),
    "XT32": (_even(-16.0, 15.0, 32), 2000, 0.05, 120.0),
}


@dataclass(eq=False)
class Lidar(Settings):
    """A unit at `position` that faces `target`, held upright by `up`, as a `Camera` is.

    It has a beam at each of `elevations`, in degrees, and fires them all at `columns` even steps
    of a turn. It returns what lies between `min_range` and `max_range` metres. At `max_range` it
    hears a surface whose intensity is `faintest`, and nearer by it hears fainter ones. `noise` is
    the standard deviation of its ranges in metres, which `seed` and the time decide.
    """

    position: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    target: Vector3 = setting(vector(3), (0.0, 0.0, -1.0))
    up: Vector3 = setting(vector(3, nonzero=True), (0.0, 1.0, 0.0))
    elevations: tuple[float, ...] = setting(_elevations, _PRESETS["VLP-16"][0])
    columns: int = setting(integer(1, _MOST_COLUMNS), 1800)
    min_range: float = setting(number(0.0), 0.5)
    max_range: float = setting(number(0.0, above=True), 100.0)
    faintest: float = setting(number(0.0, 1.0), 0.02)
    noise: float = setting(number(0.0), 0.0)
    seed: int = setting(integer(0, (1 << 32) - 1), 0)

    @classmethod
    def preset(cls, name: str, **settings: Any) -> Lidar:
        """Velodyne's "VLP-16", "HDL-32E" or "HDL-64E", Ouster's "OS0-128", "OS1-64", "OS1-128" or
        "OS2-128", or Hesai's "XT32". `settings` are those of any `Lidar`."""
        if str(name).upper() not in _PRESETS:
            raise SkyvaleError(
                f"there is no LiDAR '{name}'{near_miss(str(name).upper(), _PRESETS)}; "
                f"there are {', '.join(_PRESETS)}"
            )
        elevations, columns, least, most = _PRESETS[name.upper()]
        unit = cls(elevations=elevations, columns=columns, min_range=least, max_range=most)
        return unit.replace(**settings)

    def axes(self) -> Array:
        """Ahead, left and up in the world, as the rows of a 3 × 3 array."""
        right, up, back = np.array(axes_of(self.position, self.target, self.up))
        return np.array([-back, -right, up])

    def directions(self) -> Array:
        """Columns × beams × 3 unit vectors along its own `axes`.

        A turn starts behind the unit, and runs clockwise as seen from above.
        """
        return _directions(self.elevations, self.columns)


@functools.lru_cache(8)
def _directions(elevations: tuple[float, ...], columns: int) -> Array:
    rise, turn = np.radians(elevations), np.pi * (1 - 2 * np.arange(columns)[:, None] / columns)
    parts = np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)
    directions = np.stack(np.broadcast_arrays(*parts), axis=-1).astype(np.float32)
    directions.flags.writeable = False
    return directions
