"""Reading an elevation file, by its suffix."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from skyvale.core.errors import SkyvaleError, printable, reason_of
from skyvale.core.extras import import_extra
from skyvale.core.settings import Array, Vector2, checked_argument, vector
from skyvale.formats.elevation.grid import Elevation, check_shape

ELEVATION_SUFFIXES = (".tif", ".tiff", ".asc", ".hgt", ".png", ".npy")
# Pillow keeps only the high bytes of these PNGs. Unpacked in this other way, red is the low one.
_LOW_BYTE_MODES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "ARGB"}


def read_elevation(path: Path, height_range: Vector2 | None) -> Elevation:
    try:
        read = _read(path.absolute(), height_range is not None)
    except (SkyvaleError, MemoryError):
        raise
    except Exception as error:  # Each codec has its own class of error for damaged data.
        raise SkyvaleError(printable(f"cannot read {path}: {reason_of(error)}")) from None
    heights, is_png = read.heights, path.suffix.lower() == ".png"
    if np.isnan(heights).all():
        raise SkyvaleError(f"{path} holds no heights: every sample is marked as missing")
    if height_range is None:
        if is_png:
            raise SkyvaleError(f"{path} needs height_range, the heights of black and white")
        return read
    low, high = checked_argument("height_range", vector(2), height_range)
    if not is_png:
        heights -= np.nanmin(heights)
        heights /= np.nanmax(heights) or 1
    with np.errstate(over="ignore"):  # `Terrain` refuses what is not finite.
        return read._replace(heights=low + heights * (high - low))


def _read(path: Path, is_rescaled: bool) -> Elevation:
    suffix = path.suffix.lower()
    if suffix not in ELEVATION_SUFFIXES:
        raise ValueError(f"a terrain is one of {' '.join(ELEVATION_SUFFIXES)}")
    if not path.is_file():
        raise ValueError("it is not a file" if path.exists() else "there is no such file")
    if suffix == ".png":
        return Elevation(_read_png(path), (path,))
    if suffix == ".npy":
        stored = np.load(path, mmap_mode="r")
        check_shape(stored.shape)
        return Elevation(stored.astype(np.float32), (path,))
    import_extra("rasterio", "geotiff", f"read {path.name}")
    from skyvale.formats.elevation.rasters import read_raster

    return read_raster(path, is_rescaled)


def _read_png(path: Path) -> Array:
    from PIL.PngImagePlugin import PngImageFile  # `Image.open` would warn of large ones.

    with PngImageFile(path) as image:
        check_shape(image.size)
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
