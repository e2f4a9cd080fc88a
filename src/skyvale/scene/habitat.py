"""Where something grows or lies."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import Frozen, number, optional, setting

Band = tuple[float, ...]

# How far past a band of two numbers its edge fades out, in the factor's own unit.
FADES = {
    "elevation": 5.0,
    "above_snow_line": 50.0,
    "above_water": 0.1,
    "slope": 3.0,
    "wetness": 0.05,
    "canopy": 0.1,
    "scree": 0.1,
    "patches": 0.03,
    "sand": 0.1,
    "sun": 3.0,
    "fields": 0.0,
    "field_border": 1.0,
}


def _band(value: Any) -> Band:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, str) and len(value) in (2, 4):
            edges = tuple(map(float, value))
            if not any(map(math.isnan, edges)) and list(edges) == sorted(edges):
                return edges
    raise ValueError("2 or 4 numbers in rising order, which may be infinite")


@dataclass(eq=False)
class Habitat(Frozen):
    """The places that suit a plant or a layer of ground: those within all of its bands.

    A band is (least, greatest), and fades out just beyond them. With four numbers it fades in
    between the first two and out between the last two. Use `math.inf` for an open end.

    Attributes:
        elevation: The ground's height, in metres.
        above_snow_line: The same, measured from the terrain's `snow_line`, so mostly negative.
        above_water: Metres above the nearest river, lake or sea. With none it is infinite.
        slope: Degrees.
        wetness: From 0 to 1, as in the terrain's map. Streams have more than 0.8.
        canopy: Likewise: 1 in closed forest.
        scree: Likewise: 1 on loose stone.
        patches: A band of a pattern that is spread evenly from 0 to 1, so (0.7, 1) is 30% of
            the ground. Habitats with the same `patch_size` share the pattern.
        patch_size: Metres across a patch.
        slope_lift: Steep ground is as harsh as higher ground. For `above_snow_line`, a cliff
            counts as this many metres higher, and a slope of 60° half as many.
        sand: From 0 to 1, as in the terrain's map: 1 on dunes and beaches.
        sun: Degrees by which the ground tilts to the south, which is +Z. Shady slopes are negative.
        fields: A band of a number that each of the biome's fields draws from 0 to 1, so (0, 0.3)
            is three fields in ten.
        field_border: Metres to the nearest border between two fields.
    """

    elevation: Band | None = setting(optional(_band), None)
    above_snow_line: Band | None = setting(optional(_band), None)
    above_water: Band | None = setting(optional(_band), None)
    slope: Band | None = setting(optional(_band), None)
    wetness: Band | None = setting(optional(_band), None)
    canopy: Band | None = setting(optional(_band), None)
    scree: Band | None = setting(optional(_band), None)
    patches: Band | None = setting(optional(_band), None)
    patch_size: float = setting(number(0.5, 1e5), 100.0)
    slope_lift: float = setting(number(), 0.0)
    sand: Band | None = setting(optional(_band), None)
    sun: Band | None = setting(optional(_band), None)
    fields: Band | None = setting(optional(_band), None)
    field_border: Band | None = setting(optional(_band), None)

    @property
    def heeds_fields(self) -> bool:
        """Whether it has a band of `fields` or of `field_border`."""
        return bool(self.fields or self.field_border)
