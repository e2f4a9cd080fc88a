"""A species' phenology as year.wgsl reads it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Vector3
from skyvale.scene.species import Species

_NONE = (0.0, 0.0, 0.0)
_LUMINANCE = 0.2126, 0.7152, 0.0722


class Leafage(NamedTuple):
    """WGSL's. The defaults are an evergreen's."""

    autumn_color: Vector3 = _NONE
    sheds: float = 0.0
    second_color: Vector3 = _NONE
    leafing: float = 0.0
    dead_color: Vector3 = _NONE
    turning: float = 0.0
    young_color: Vector3 = _NONE
    drought: float = 0.0
    blossom_color: Vector3 = _NONE
    summer_luminance: float = 0.0


def leafage_of(species: Species | None) -> Leafage:
    if species is None or (own := species.phenology) is None:
        return Leafage()
    given = {name: getattr(own, name) for name in Leafage._fields[:-1]}
    given["second_color"] = own.second_color or own.autumn_color
    given["blossom_color"] = own.blossom_color or _NONE
    return Leafage(
        **given, summer_luminance=max(float(np.dot(species.leaves.color, _LUMINANCE)), 1e-3)
    )
