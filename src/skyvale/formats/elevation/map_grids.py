"""From a grid on a map to a terrain's: in metres on the ground, with the map's north along −Z.

A CRS is given as PROJJSON (proj.org/specifications/projjson.html). In a 2 × 2 matrix of steps,
each column is one step.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from rasterio import Affine
from rasterio.crs import CRS
from rasterio.warp import Resampling, reproject
from rasterio.warp import transform as project

from skyvale.core.settings import Array, Vector2
from skyvale.formats.elevation.grid import MapPlace

Json = dict[str, Any]

_EAST_AND_SOUTH = np.diag([1.0, -1.0])  # +X and +Z, on a map whose axes run east and north.
_SURVEY_SCALE_ERROR = 1e-3  # UTM's limit. Within it, a map's metres are kept as they are.
_MOST_SKEW = math.sin(math.radians(2.0))  # Equal-area maps of a continent stay within it.
_MOST_DRIFT_CELLS = 0.1  # Along a whole row or column; a turn that small is rounding.
_COARSEST_DEGREES = 0.1  # The cells of world-wide elevation models are at most 5′.


class UnknownSize(Exception):
    """The file does not tell how large its grid is. The message follows the file's name."""


def horizontal_part(crs: Json) -> Json:
    """Without heights, and without a shift of datum, for which PROJ would open other files."""
    if "components" in crs or "source_crs" in crs:
        return horizontal_part(crs.get("source_crs") or crs["components"][0])
    return crs


def height_unit(crs: Json) -> tuple[float | None, int]:
    """The metres in a unit of the vertical axis, if there is one; and 1, or −1 for depths."""
    for axes in _values_of("axis", crs):
        for axis in axes:
            if axis["direction"] in ("up", "down"):
                return _metres_in(axis.get("unit")), 1 if axis["direction"] == "up" else -1
    return None, 1


def map_unit(crs: Json | None) -> float | None:
    """The metres in a unit of a horizontal CRS, or `None` for an angle. With no CRS it is 1."""
    if crs is None:
        return 1.0
    system = crs["coordinate_system"]
    return None if system["subtype"] != "Cartesian" else _metres_in(system["axis"][0].get("unit"))


def lay_out(
    heights: Array, transform: Affine, crs: Json | None, most_side: int
) -> tuple[Array, Vector2, MapPlace]:
    """The heights of a terrain, its size and its place. `crs` is horizontal.

    Samples are only flipped and transposed, unless the grid is turned or sheared. Then they are
    resampled to the rectangle around it, which is NaN beyond their edge.
    """
    steps = np.reshape(transform[:6], (2, 3))[:, :2]
    spans = steps * (heights.shape[1], heights.shape[0])
    middle = np.array([transform.c, transform.f]) + spans.sum(axis=1) / 2
    if not (np.isfinite([*spans, middle]).all() and np.linalg.det(steps)):
        raise UnknownSize("has cells without an area")
    cell = float(np.abs(steps).max())
    if crs is None and cell < _COARSEST_DEGREES and (np.abs(middle) <= (360, 90)).all():
        raise UnknownSize(f"has cells of {cell:g}, and no .prj file to say whether in degrees")
    to_ground = _ground_steps(crs, middle, cell)
    axes = _terrain_axes(crs, to_ground)
    heights, size = _aligned(heights, np.linalg.solve(axes, steps), most_side)
    north_x, north_z = np.linalg.solve(to_ground @ axes, (0.0, 1.0))
    along_x, along_z = (axes * size).T
    north = round(math.degrees(math.atan2(north_x, -north_z)), 6) + 0.0  # Never −0.
    place = MapPlace(tuple(middle), along_x, along_z, _name_of(crs) if crs else None, north)
    return heights, size, place


def _ground_steps(crs: Json | None, middle: Array, reach: float) -> Array:
    """Metres east and true north for one unit along each of the map's axes, at `middle`."""
    ellipsoid = next(_values_of("ellipsoid", crs), None)
    if crs is None or ellipsoid is None:
        return np.eye(2) * (map_unit(crs) or 1.0)
    source, body = CRS.from_dict(crs), _shape_of(ellipsoid)
    around = middle + reach / 2 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    try:
        (longitude,), (latitude,) = project(source, f"+proj=longlat {body}", *middle[:, None])
        plane = f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} {body}"
        points = np.array(project(source, plane, *around.T))
    except Exception:  # rasterio keeps the classes of GDAL's errors private.
        points = np.zeros((2, 4))
    if not (np.isfinite(points).all() and np.linalg.det(points[:, :2] - points[:, 2:])):
        raise UnknownSize("lies outside its own coordinate system")
    return np.asarray((points[:, :2] - points[:, 2:]) / reach)


def _terrain_axes(crs: Json | None, to_ground: Array) -> Array:
    """The steps on the map for one metre of ground along +X and along +Z."""
    true_axes = np.linalg.solve(to_ground, _EAST_AND_SOUTH)
    headings = to_ground / np.linalg.norm(to_ground, axis=0)
    if abs(headings[:, 0] @ headings[:, 1]) > _MOST_SKEW:  # As on a sinusoidal map.
        return true_axes
    axes = _EAST_AND_SOUTH
    named = {axis["direction"] for axis in crs["coordinate_system"]["axis"][:2]} if crs else set()
    # Some maps count westwards or southwards. On a polar one both axes have the same name.
    if len(named) == 2 and named & {"west", "south"}:
        axes = np.trunc(true_axes / np.abs(true_axes).max(axis=0))  # The nearest of the map's.
    metres, nominal = np.linalg.norm(to_ground @ axes, axis=0), map_unit(crs)
    if nominal:
        metres[np.abs(metres / nominal - 1) < _SURVEY_SCALE_ERROR] = nominal
    return np.asarray(axes / metres)


def _aligned(heights: Array, steps: Array, most_side: int) -> tuple[Array, Vector2]:
    """`steps` are the metres along X and Z to the next column and to the next row."""
    if abs(steps[0, 1] * steps[1, 0]) > abs(steps[0, 0] * steps[1, 1]):
        heights, steps = heights.T, steps[:, ::-1]
    gaps = np.array(heights.shape[::-1]) - 1
    spans = np.abs(steps) * gaps
    if (spans[:, ::-1].diagonal() < _MOST_DRIFT_CELLS * np.abs(steps.diagonal())).all():
        across, down = np.sign(steps.diagonal()).astype(int)
        return heights[::down, ::across], _rounded(spans.diagonal())
    size = spans.sum(axis=1)
    counts = np.minimum(np.ceil(size / np.linalg.norm(steps, axis=0).min()) + 1, most_side)
    upright = np.full(counts[::-1].astype(int), np.nan, np.float32)
    plane = CRS.from_wkt('LOCAL_CS["ground",UNIT["metre",1]]')
    reproject(
        np.ascontiguousarray(heights),
        upright,
        src_transform=_centred(steps, gaps + 1),
        dst_transform=_centred(np.diag(size / (counts - 1)), counts),
        src_crs=plane,
        dst_crs=plane,
        src_nodata=np.nan,
        dst_nodata=np.nan,
        resampling=Resampling.bilinear,
        XSCALE=1,  # Or GDAL would take a turn for a reduction, and blur.
        YSCALE=1,
    )
    return upright, _rounded(size)


def _centred(steps: Array, counts: Array) -> Affine:
    return Affine(*np.column_stack([steps, -steps @ counts / 2]).ravel())


def _rounded(size: Array) -> Vector2:
    """To a micrometre, so that 30 cells of 30 m are 900 m exactly."""
    return round(float(size[0]), 6), round(float(size[1]), 6)


def _name_of(crs: Json) -> str:
    parsed = CRS.from_dict(crs)
    code = parsed.to_authority(confidence_threshold=100)
    return ":".join(code) if code else str(parsed.to_wkt(version="WKT2_2019"))


def _shape_of(ellipsoid: Json) -> str:
    """As PROJ's parameters. With no datum named, coordinates reach it without a shift."""
    keys = {"radius": "R", "semi_major_axis": "a", "semi_minor_axis": "b"}
    words = [f"+{ours}={_length(ellipsoid[key])}" for key, ours in keys.items() if key in ellipsoid]
    if "inverse_flattening" in ellipsoid:
        words.append(f"+rf={ellipsoid['inverse_flattening']}")
    return " ".join(words)


def _length(value: Any) -> float:
    return float(value["value"] * _metres_in(value["unit"]) if isinstance(value, dict) else value)


def _metres_in(unit: Json | str | None) -> float:
    """Of the units of length, only the metre is given by its name alone."""
    return float(unit.get("conversion_factor", 1.0)) if isinstance(unit, dict) else 1.0


def _values_of(key: str, tree: Any) -> Iterator[Any]:
    """At any depth, the shallower first along each branch."""
    if isinstance(tree, dict):
        if key in tree:
            yield tree[key]
        tree = [value for name, value in tree.items() if name != "target_crs"]
    for branch in tree if isinstance(tree, list) else ():
        yield from _values_of(key, branch)
