"""Footpaths and dirt tracks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Frozen, array, number, one_of, optional, setting, several

USUAL_WIDTHS = {"trodden": 0.8, "track": 2.6}  # Metres, for each kind.
MAX_PATHS = 10_000
MAX_KILOMETRES = 2_000  # Of a terrain's paths together.
_MAX_POINTS = 1_000_000
_MAX_METRES = 3e7  # As far as a terrain may reach.


def _points(value: Any) -> Array:
    points: Array = array(np.float64, None, 2, most=_MAX_POINTS)(value)
    if len(points) < 2 or np.abs(points).max() > _MAX_METRES:
        raise ValueError("two or more places (x, z) within 30,000 km of the origin")
    return points


@dataclass(eq=False)
class Footpath(Frozen):
    """Worn ground along a line, for `Terrain.paths`. It follows the ground, and changes no height.

    Plants and stones that would stand on it are not drawn, but stay in `scene.trees`.

    Attributes:
        points: N × 2 places (x, z), which it joins with straight lines.
        width: Metres from edge to edge. None is 0.8, or 2.6 for a track.
        kind: "trodden" for bare soil, or "track" for two ruts with a grassy crown between them.
    """

    points: Array = setting(_points, repr=False)
    width: float | None = setting(optional(number(0.1, 20.0)), None)
    kind: str = setting(one_of(*USUAL_WIDTHS), "trodden")

    @property
    def length(self) -> float:
        """Metres, as on a map."""
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def footpaths(value: Any) -> tuple[Footpath, ...]:
    paths: tuple[Footpath, ...] = several(Footpath, MAX_PATHS)(value)
    if sum(each.length for each in paths) > 1000 * MAX_KILOMETRES:
        raise ValueError(f"paths of up to {MAX_KILOMETRES:,} km in all")
    return paths
