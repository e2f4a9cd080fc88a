"""Rasters of class codes, such as land cover. Codes are picked, and never blended."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from skyvale.core.errors import SkyvaleError, printable, reason_of
from skyvale.core.extras import import_extra
from skyvale.core.settings import Array
from skyvale.formats.elevation.grid import MapPlace, check_shape

CODE_SUFFIXES = (".tif", ".tiff", ".asc", ".png", ".npy")
_MOST_SIDE = 2048  # Of the part that is picked from a map.
_MOST_CELLS = 1 << 32  # Under the terrain. GDAL decodes them all.


def read_codes(path: Path, place: MapPlace | None) -> tuple[Array, tuple[Path, ...]]:
    """The codes, masked or NaN for none, and the files that were read.

    A file that lies on a map gives its part under `place`, from corner to corner. Any other is
    taken whole.
    """
    try:
        return _read(path.absolute(), place)
    except (SkyvaleError, MemoryError):
        raise
    except Exception as error:  # Each codec has its own class of error for damaged data.
        raise SkyvaleError(printable(f"cannot read {path}: {reason_of(error)}")) from None


def _read(path: Path, place: MapPlace | None) -> tuple[Array, tuple[Path, ...]]:
    suffix = path.suffix.lower()
    if suffix not in CODE_SUFFIXES:
        raise ValueError(f"land cover is one of {' '.join(CODE_SUFFIXES)}")
    if not path.is_file():
        raise ValueError("it is not a file" if path.exists() else "there is no such file")
    if suffix == ".npy":
        return np.load(path, mmap_mode="r"), (path,)
    if suffix == ".png":
        with Image.open(path, formats=["PNG"]) as image:
            check_shape(image.size)
            if len(image.getbands()) > 1:
                raise ValueError("it holds colours, and codes are grey values or a palette's")
            return np.asarray(image), (path,)
    import_extra("rasterio", "geotiff", f"read {path.name}")
    from skyvale.formats.elevation.gdal_files import find_sidecars, opened
    from skyvale.formats.elevation.rasters import check_content

    sidecars = find_sidecars(path)
    with opened(path, sidecars) as (dataset, _):
        check_content(dataset, path)
        if dataset.count != 1:
            raise ValueError(f"it has {dataset.count} bands, and codes are one")
        if place and not dataset.transform.is_identity:
            codes = _picked(dataset, place)
        else:
            check_shape(dataset.shape)
            codes = dataset.read(1, masked=True)
    return codes, (path, *sidecars.values())


def _picked(dataset: Any, place: MapPlace) -> Array:
    """At about the file's own resolution. If either names no coordinate system, they share one."""
    from rasterio import Affine, band
    from rasterio.crs import CRS
    from rasterio.warp import Resampling, reproject, transform

    source = target = CRS.from_wkt('LOCAL_CS["map",UNIT["metre",1]]')
    if dataset.crs or place.crs:
        source, target = dataset.crs or place.crs, place.crs or dataset.crs
    spans = np.column_stack([place.along_x, place.along_z])
    corners = np.array(place.middle)[:, None] + spans @ [(-0.5, 0.5, -0.5), (-0.5, -0.5, 0.5)]
    on_its_map = corners if source == target else np.array(transform(target, source, *corners))
    cells = np.linalg.solve(np.reshape(dataset.transform[:6], (2, 3))[:, :2], on_its_map)
    sides = np.rint(np.linalg.norm(cells[:, 1:] - cells[:, :1], axis=0)) + 1
    if min(sides.prod(), math.prod(dataset.shape)) > _MOST_CELLS:
        raise ValueError(f"more than {_MOST_CELLS:,} of its cells lie on the terrain; resample it")
    sides = np.nan_to_num(sides).clip(2, _MOST_SIDE).astype(int)
    steps = spans / (sides - 1)
    codes = np.full(sides[::-1], np.nan, np.float32)
    reproject(
        band(dataset, 1),
        codes,
        src_crs=source,
        dst_crs=target,
        dst_transform=Affine(*np.column_stack([steps, corners[:, 0] - steps.sum(1) / 2]).ravel()),
        dst_nodata=np.nan,
        resampling=Resampling.nearest,
    )
    if np.isnan(codes).all():
        raise ValueError("none of it lies on the terrain")
    return codes
