"""Between a map's coordinates and WGS 84 latitude and longitude, as a GPS receiver gives them."""

from __future__ import annotations

import math
import re

import rasterio
from rasterio.crs import CRS
from rasterio.errors import CRSError
from rasterio.session import DummySession
from rasterio.warp import transform

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.settings import Vector2
from skyvale.formats.elevation.gdal_files import PATH_IN_A_CRS

_GLOBE = "EPSG:4326"


def to_map(crs: str, latitude: float, longitude: float, near: Vector2) -> Vector2:
    """On a map in angles, the longitude is the turn of it that lies nearest to `near`."""
    system = _parsed(crs)
    x, y = _moved(_GLOBE, system, (longitude, latitude))
    if system.is_geographic:
        x = near[0] + math.remainder(x - near[0], math.tau / system.units_factor[1])
    return x, y


def to_globe(crs: str, place: Vector2) -> Vector2:
    """Latitude and longitude."""
    longitude, latitude = _moved(_parsed(crs), _GLOBE, place)
    return latitude, math.remainder(longitude, 360.0)


def _parsed(crs: str) -> CRS:
    """Only a code or WKT. In its other forms GDAL would take the text for a file or an address."""
    if PATH_IN_A_CRS.search(crs):
        raise SkyvaleError("the terrain's coordinate system refers to another file")
    code = re.fullmatch(r"\s*([A-Z]\w*)\s*:\s*(\d+)\s*", crs, re.IGNORECASE)
    try:
        with rasterio.Env(session=DummySession()):
            return CRS.from_authority(code[1].upper(), code[2]) if code else CRS.from_wkt(crs)
    except CRSError:
        wanted = 'a code such as "EPSG:32632", or WKT'
        raise SkyvaleError(f"Georeference.crs must be {wanted}, not {brief(crs)}") from None


def _moved(source: CRS | str, target: CRS | str, place: Vector2) -> Vector2:
    try:
        with rasterio.Env(session=DummySession()):
            (x,), (y,) = transform(source, target, [place[0]], [place[1]])
    except Exception:  # rasterio keeps the classes of GDAL's errors private.
        x = y = math.inf
    if not math.isfinite(x + y):
        raise SkyvaleError("the terrain's map has no such place on Earth")
    return x, y
