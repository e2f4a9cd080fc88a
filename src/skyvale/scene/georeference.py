"""Where a terrain lies on a map."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector2, number, optional, setting, vector


def _crs(value: object) -> str:
    if not (isinstance(value, str) and value.strip() and "\0" not in value):
        raise ValueError('text, such as "EPSG:32632"')
    return value


@dataclass(eq=False)
class Georeference(Settings):
    """Where a terrain lies on its file's map, whatever its `size` and `centre` in the scene.

    The point u of the terrain's width along +X from its middle, and v of its depth along +Z, is at
    `middle + u * along_x + v * along_z`. Map coordinates are in the units of `crs` and in GDAL's
    order, which is nearly always easting or longitude first.

    Attributes:
        middle: The map coordinates of the grid's middle.
        along_x: The step on the map from the first column's samples to the last's.
        along_z: The same for the rows.
        crs: The coordinate system, as a code such as "EPSG:32632" or as WKT, if the file names one.
        north: Degrees by which true north is turned clockwise from −Z at the middle, as
            `set_time_of_day` takes it.
    """

    middle: Vector2 = setting(vector(2))
    along_x: Vector2 = setting(vector(2, nonzero=True))
    along_z: Vector2 = setting(vector(2, nonzero=True))
    crs: str | None = setting(optional(_crs), None)
    north: float = setting(number(), 0.0)
