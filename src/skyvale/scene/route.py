"""A way over the ground that a model follows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Frozen, Vector2, array, flag, number, setting, vector

_MAX_POINTS = 1_000_000


def route_points(value: Any) -> Array:
    points: Array = array(np.float64, None, 2, most=_MAX_POINTS)(value)
    if not np.diff(points, axis=0).any():
        raise ValueError("two or more different places (x, z)")
    return points


@dataclass(eq=False)
class Route(Frozen):
    """It carries a mesh over the ground, with the mesh's +Z ahead and its origin on the ground.

    Attributes:
        points: N × 2 places (x, z), which it joins with straight lines.
        speed: Metres a second, as on a map.
        start: The seconds at which it leaves the first point.
        loop: Whether it goes on from the last point to the first. If not, it stops there.
        footprint: The model's width and length in metres. It turns through a corner over that
            length, and leans as the ground under that footprint does.
        upright: Whether it stays level on a slope.
    """

    points: Array = setting(route_points, repr=False)
    speed: float = setting(number(0.0, above=True), 1.4)
    start: float = setting(number(), 0.0)
    loop: bool = setting(flag, False)
    footprint: Vector2 = setting(vector(2), (1.0, 1.0))
    upright: bool = setting(flag, False)

    def __post_init__(self) -> None:
        points = np.vstack([self.points, self.points[:1]]) if self.loop else self.points
        steps = np.hypot(*np.diff(points, axis=0).T)
        self._corners = points[np.append(True, steps > 0)].T.copy()
        self._metres = np.append(0.0, np.cumsum(steps[steps > 0]))
        super().__post_init__()

    @property
    def seconds(self) -> float:
        """When it reaches its end, or has gone round once."""
        return self.start + float(self._metres[-1]) / self.speed

    def places(self, time: float, ahead: Array) -> Array:
        """The places (x, z) that lie some metres `ahead` of where it is at `time`."""
        length, gone = self._metres[-1], (time - self.start) * self.speed
        metres = (gone + ahead) % length if self.loop else min(max(gone, 0.0), length) + ahead
        return np.column_stack([np.interp(metres, self._metres, each) for each in self._corners])
