"""GeoTIFF, ASCII grid and SRTM files, as GDAL reads them: heights in metres, with NaN in holes."""

from __future__ import annotations

import math
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.crs import CRS
from rasterio.enums import ColorInterp
from rasterio.errors import CRSError
from rasterio.transform import from_gcps

from skyvale.core.errors import FileError, SkyvaleWarning, printable
from skyvale.core.settings import Array
from skyvale.formats.elevation.gdal_files import find_sidecars, opened
from skyvale.formats.elevation.grid import MAX_SIDE, Elevation, check_shape
from skyvale.formats.elevation.map_grids import (
    Json,
    UnknownSize,
    height_unit,
    horizontal_part,
    lay_out,
    map_unit,
)

# A band's unit is free text, such as "m", "Meters a.s.l." or "US survey foot".
_METRES_A_UNIT = {
    r"(us[ _-]?)?survey[ _-]?(foot|feet|ft)|us[ _-]?(foot|feet|ft)|(foot|feet|ft)[ _(]*us": 1200
    / 3937,
    r"(international[ _-])?(foot|feet|ft)": 0.3048,
    r"m|masl|met(er|re)s?": 1.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
    r"km|kilomet(er|re)s?": 1000.0,
    r"inch|inches": 0.0254,
    r"yd|yards?": 0.9144,
    r"fathoms?": 1.8288,
}
# Marks of holes that files use without declaring them: SRTM's, and floats such as ±3.4e38.
_SRTM_VOID = -32768
_LOWEST_HEIGHT_M, _HIGHEST_HEIGHT_M = -12_000.0, 1e30  # The first is below the deepest trench.
_ASCII_GRID_VOID = -9999  # Esri's default for NODATA_value.

_NUMBER = r"(?:[-+]?+(?:\d++[.,]?+\d*+|[.,]\d++)(?:e[-+]?+\d++)?+|[-+]?+(?:nan|inf)|null)(?!\S)"
_NUMBERS = re.compile(rf"(?:\s*+{_NUMBER})*+\s*+", re.IGNORECASE | re.ASCII)
_STRETCH = re.compile(r".{1,65536}\S*+")  # All the heights may be on one line.
_MOST_BYTES_A_HEIGHT = 64  # GDAL writes up to 28.
_HEADING = re.compile(
    r"\s*+(?:n(?:cols|rows|odata_value)|[xy]llc\w+|cellsize|d[xy])\s", re.IGNORECASE
)


def read_raster(path: Path, is_rescaled: bool) -> Elevation:
    """`is_rescaled` says that the unit of the heights will not matter."""
    sidecars = find_sidecars(path)
    with opened(path, sidecars) as (dataset, mask):
        _check_layout(dataset)
        check_content(dataset, path)
        points, crs_of_points = dataset.gcps
        transform = (
            from_gcps(points) if points and dataset.transform.is_identity else dataset.transform
        )
        crs = _crs(dataset.crs or crs_of_points, sidecars.get(".prj"))
        heights = _samples(dataset, mask)
        metres, doubt = _metres_a_unit(dataset.units[0], crs)
        with np.errstate(over="ignore"):
            heights *= metres
        heights[(heights < _LOWEST_HEIGHT_M) | (heights > _HIGHEST_HEIGHT_M)] = np.nan
        read = Elevation(heights, (path, *sidecars.values()))
        try:
            if not transform.is_identity:
                flat = horizontal_part(crs) if crs else None
                heights, size, place = lay_out(heights, transform, flat, MAX_SIDE)
                read = read._replace(heights=heights, size=size, place=place)
        except UnknownSize as why:
            read = read._replace(why_no_size=str(why))
    if doubt and not is_rescaled:
        message = (
            f"{path.name}: {doubt}, so its heights are taken as metres; else give height_range"
        )
        warnings.warn(printable(message), SkyvaleWarning, stacklevel=5)
    return read


def _check_layout(dataset: Any) -> None:
    bands = dataset.count - (dataset.count == 2 and dataset.colorinterp[1] == ColorInterp.alpha)
    check_shape(dataset.shape if bands == 1 else (*dataset.shape, bands))
    _check_samples(dataset)


def _check_samples(dataset: Any) -> None:
    if math.prod(dataset.block_shapes[0]) > MAX_SIDE**2:
        raise ValueError(f"its tiles are larger than {MAX_SIDE} a side")
    if dataset.dtypes[0].startswith("complex"):
        raise ValueError("it holds complex numbers")


def check_content(dataset: Any, path: Path) -> None:
    """That a raster of any size holds real numbers, which can be read a tile at a time."""
    _check_samples(dataset)
    if dataset.driver == "AAIGrid":
        _check_numbers(path, math.prod(dataset.shape))


def _check_numbers(path: Path, wanted: int) -> None:
    """GDAL takes any word of an ASCII grid for 0, and does not miss numbers that are left over."""
    if path.stat().st_size > _MOST_BYTES_A_HEIGHT * wanted + (1 << 20):
        raise FileError(f"the file is too large for ncols × nrows, which is {wanted:,}", path)
    count = 0
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        for number, line in enumerate(stream, 1):
            heading = None if count else _HEADING.match(line)
            good = _NUMBERS.match(line, heading.end() if heading else 0)
            if good and good.end() < len(line):
                word = line[good.end() :].split(maxsplit=1)[:1] or [line[good.end()]]
                raise FileError(f"{word[0]!r:.40} is not a number", path, number, good.end() + 1)
            count += 0 if heading else sum(len(x[0].split()) for x in _STRETCH.finditer(line))
    if count != wanted:
        raise FileError(f"it holds {count:,} heights, and ncols × nrows is {wanted:,}", path)


def _crs(own: CRS | None, sidecar: Path | None) -> Json | None:
    """GDAL looks for a .prj file only beside an ASCII grid, and passes over a faulty one."""
    text = sidecar.read_text("utf-8-sig", "replace").strip() if sidecar and not own else ""
    try:
        crs = CRS.from_wkt(text) if text else own
    except CRSError:
        raise FileError("this is not a coordinate system in WKT", sidecar) from None
    return crs.to_dict(projjson=True) if crs else None


def _samples(dataset: Any, mask: Any) -> Array:
    """In the file's unit. GDAL heeds only one kind of hole in a file, where each kind counts."""
    heights: Array = dataset.read(1, out_dtype=np.float32)
    holes = dataset.read_masks(1) == 0
    void = dataset.nodata
    void = _ASCII_GRID_VOID if void is None and dataset.driver == "AAIGrid" else void
    if dataset.count == 2:
        holes |= dataset.read(2) == 0
    if mask is not None:
        if mask.shape != dataset.shape:
            raise ValueError("its .msk file has another size")
        _check_layout(mask)
        holes |= mask.read(1) == 0
    with np.errstate(over="ignore"):
        if void is not None:
            holes |= heights == np.float32(void)
        heights[holes] = np.nan
        heights *= dataset.scales[0]
        heights += dataset.offsets[0]
    heights[heights == _SRTM_VOID] = np.nan
    return heights


def _metres_a_unit(unit: str | None, crs: Json | None) -> tuple[float, str]:
    """Negative for depths. With it comes a reason for doubt, if there is one."""
    stated, sign = height_unit(crs) if crs else (None, 1)
    for pattern, metres in _METRES_A_UNIT.items():
        if re.match(rf"\s*(?:{pattern})(?![a-z/])", unit or "", re.IGNORECASE):
            return sign * metres, ""
    if stated:
        return sign * stated, ""
    if unit and unit.lower() not in ("unknown", "unspecified", "none"):
        return 1.0, f"the unit '{unit:.40}' is not known"
    is_metric = map_unit(horizontal_part(crs) if crs else None) in (None, 1.0)
    return 1.0, "" if is_metric else "its map is not in metres, and it names no unit of height"
