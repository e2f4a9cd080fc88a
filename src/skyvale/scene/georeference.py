"""Where a terrain lies on a map."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.extras import import_extra
from skyvale.core.settings import (
    Settings,
    Vector2,
    checked_argument,
    number,
    optional,
    setting,
    vector,
)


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


def checked_degrees(latitude: float, longitude: float) -> Vector2:
    return (
        checked_argument("latitude", number(-90.0, 90.0), latitude),
        checked_argument("longitude", number(-360.0, 360.0), longitude),
    )


def shares_at(place: Georeference | None, latitude: float, longitude: float) -> Vector2:
    """The u and v of a latitude and a longitude."""
    degrees, (place, crs) = checked_degrees(latitude, longitude), _on_earth(place)
    from skyvale.formats.elevation.globe import to_map

    offset = np.subtract(to_map(crs, *degrees, place.middle), place.middle)
    u, v = np.linalg.pinv(np.column_stack([place.along_x, place.along_z])) @ offset
    return float(u), float(v)


def degrees_of_middle(place: Georeference | None) -> Vector2:
    """Its latitude and longitude."""
    place, crs = _on_earth(place)
    from skyvale.formats.elevation.globe import to_globe

    return to_globe(crs, place.middle)


def _on_earth(place: Georeference | None) -> tuple[Georeference, str]:
    if place is None:
        raise SkyvaleError("the terrain has no georeference, so its place on Earth is not known")
    if place.crs is None:
        raise SkyvaleError(
            "the terrain's file names no coordinate system, so its place on Earth is not known; "
            'put its .prj file beside it, or set georeference.crs to a code such as "EPSG:32632"'
        )
    import_extra("rasterio", "geotiff", "find a latitude and a longitude")
    return place, place.crs
