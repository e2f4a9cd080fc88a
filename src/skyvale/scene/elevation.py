"""Reading elevation files, and filling their holes."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.errors import SkyvaleError, reason_of
from skyvale.extras import import_extra
from skyvale.scene.settings import Array, Vector2, checked_argument, vector

ELEVATION_SUFFIXES = (".tif", ".tiff", ".png", ".npy")
MAX_SIDE = 8192  # WebGPU's default limit on a texture's side.
_METRES_A_DEGREE = 111_195.0  # On a sphere of the Earth's mean radius.
# GeoTIFF 1.1 gives units as EPSG codes: the foot and the US survey foot.
_METRES_A_UNIT = {9002: 0.3048, 9003: 1200 / 3937}
_GEOGRAPHIC_MODEL = 2
_WEB_MERCATOR, _WEB_MERCATOR_RADIUS_M = 3857, 6_378_137.0
_GDAL_NODATA_TAG = 42113
# Below the deepest trench: how SRTM (-32768) and many tools (-3.4e38) mark holes without a tag.
_LOWEST_HEIGHT_M = -12_000.0
# Pillow keeps only the high bytes of these PNGs. Unpacked in this other way, red is the low one.
_LOW_BYTE_MODES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "ARGB"}


def read_elevation(path: Path, height_range: Vector2 | None) -> tuple[Array, Vector2 | None]:
    """Heights with NaN in the holes, and the size in metres if the file states it."""
    suffix = path.suffix.lower()
    size = None
    try:
        if suffix in (".tif", ".tiff"):
            heights, size = _read_geotiff(path)
        elif suffix == ".png":
            heights = _read_png(path)
        elif suffix == ".npy":
            stored = np.load(path, mmap_mode="r")
            _check_shape(stored.shape)
            heights = stored.astype(np.float32)
        else:
            raise ValueError("a terrain is a .tif, .png or .npy file")
    except (SkyvaleError, MemoryError):
        raise
    except Exception as error:  # Each codec has its own class of error for damaged data.
        raise SkyvaleError(f"cannot read {path}: {reason_of(error)}") from None
    if np.isnan(heights).all():
        raise SkyvaleError(f"{path} holds no heights: every sample is marked as missing")
    if height_range is None:
        if suffix == ".png":
            raise SkyvaleError(f"{path} needs height_range, the heights of black and white")
        return heights, size
    low, high = checked_argument("height_range", vector(2), height_range)
    if suffix != ".png":
        heights -= np.nanmin(heights)
        heights /= np.nanmax(heights) or 1
    with np.errstate(over="ignore"):  # `Terrain` refuses what is not finite.
        return low + heights * (high - low), size


def is_terrain_shape(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and 2 <= min(shape) <= max(shape) <= MAX_SIDE


def _check_shape(shape: tuple[int, ...]) -> None:
    if not is_terrain_shape(shape):
        sides = " × ".join(map(str, shape))
        raise ValueError(f"it is {sides}, and a terrain is one band of 2 to {MAX_SIDE} a side")


def _read_png(path: Path) -> Array:
    from PIL.PngImagePlugin import PngImageFile  # `Image.open` would warn of large ones.

    with PngImageFile(path) as image:
        _check_shape(image.size)
        if image.mode == "I;16":
            return np.asarray(image, np.float32) / 65535
        low_byte_mode = _LOW_BYTE_MODES.get(str(image.tile[0].args))
        pixels = np.asarray(image.convert("RGBA"))
    if (pixels[..., 1:3] != pixels[..., :1]).any():
        raise ValueError("it is in colour, and a height map is grey")
    heights = pixels[..., 0] / np.float32(255)
    if low_byte_mode:
        with PngImageFile(path) as image:
            image.tile = [image.tile[0]._replace(args=low_byte_mode)]
            heights = (pixels[..., 0] * np.float32(256) + image.getchannel("R")) / 65535
    return np.where(pixels[..., 3], heights, np.float32("nan"))


def _read_geotiff(path: Path) -> tuple[Array, Vector2 | None]:
    tifffile = import_extra("tifffile", "geotiff", f"read {path}")
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        _check_shape(page.shape)
        if math.prod(page.chunks) > MAX_SIDE**2:
            raise ValueError(f"its tiles are larger than {MAX_SIDE} a side")
        with np.errstate(over="ignore"):
            heights = page.asarray().astype(np.float32)
            missing = np.float32(page.tags.valueof(_GDAL_NODATA_TAG, "nan"))
        keys = page.geotiff_tags or {}
    heights[(heights == missing) | (heights < _LOWEST_HEIGHT_M) | np.isinf(heights)] = np.nan
    heights *= _METRES_A_UNIT.get(keys.get("VerticalUnitsGeoKey", 0), 1.0)
    placement = _placement(keys)
    if placement is None:
        return heights, None
    east, north, top = placement
    rows, columns = heights.shape
    across, down = _metres_a_unit(keys, top + north * rows / 2)
    size = abs(east) * across * (columns - 1), abs(north) * down * (rows - 1)
    return heights[:: 1 if north < 0 else -1, :: 1 if east > 0 else -1], size


def _placement(keys: dict[str, Any]) -> tuple[float, float, float] | None:
    """A column's step east, a row's step north, and the first row's northing, in map units."""
    if "ModelTransformation" in keys:
        matrix = np.reshape(keys["ModelTransformation"], (4, 4))
        east, north = np.copysign(np.hypot(*matrix[:2, :2]), matrix.diagonal()[:2])
        return east, north, matrix[1, 3]
    if "ModelPixelScale" not in keys:
        return None
    east, south = keys["ModelPixelScale"][:2]
    _, row, _, _, northing, _ = np.ravel(keys.get("ModelTiepoint", [0.0] * 6))[:6]
    return east, -south, northing + row * south


def _metres_a_unit(keys: dict[str, Any], northing: float) -> Vector2:
    if keys.get("GTModelTypeGeoKey") == _GEOGRAPHIC_MODEL:
        return _METRES_A_DEGREE * math.cos(math.radians(northing)), _METRES_A_DEGREE
    unit = _METRES_A_UNIT.get(keys.get("ProjLinearUnitsGeoKey", 0), 1.0)
    if keys.get("ProjectedCSTypeGeoKey") == _WEB_MERCATOR:  # It stretches by 1 ÷ cos(latitude).
        unit /= math.cosh(northing / _WEB_MERCATOR_RADIUS_M)
    return unit, unit


def fill_holes(heights: Array) -> Array:
    """A smooth sheet over NaNs: pull and push (Gortler et al. 1996), relaxed on each level."""
    holes = np.isnan(heights)
    if not holes.any():
        return heights
    rows, columns = heights.shape
    even = np.pad(heights, ((0, rows % 2), (0, columns % 2)), "edge")
    corners = [even[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    total = sum(np.nan_to_num(corner) for corner in corners)
    count = sum((~np.isnan(corner)).astype(np.float32) for corner in corners)
    with np.errstate(invalid="ignore"):
        coarse = fill_holes(np.asarray(total / count))
    filled = np.where(holes, coarse.repeat(2, 0).repeat(2, 1)[:rows, :columns], heights)
    for _ in range(6):
        edged = np.pad(filled, 1, "edge")
        around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
        np.copyto(filled, (around + filled) / 5, where=holes)
    return filled
