"""Writing pictures."""

from __future__ import annotations

import io
import math
from pathlib import Path

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, checked_path, replacing, write_whole
from skyvale.core.settings import Array, checked_argument
from skyvale.formats.images.exr import write_exr
from skyvale.formats.images.light import check_float_suffix, write_light
from skyvale.formats.images.png import png_bytes

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
LIGHT_SUFFIXES = (".exr", ".hdr")

_ALPHA_SUFFIXES = (".webp", ".png", ".exr")
_MOST_PIXELS = 1 << 28
_LONGEST_SIDES = {".jpg": 65500, ".jpeg": 65500, ".webp": 16383}  # libjpeg's and libwebp's.


def save_image(path: FileName, pixels: Array) -> None:
    """Write height × width × 3 or 4 pixels in the format of the suffix.

    uint8 is sRGB, or grey without the last axis, for .png, .jpg and .webp. Floats are linear
    light with premultiplied alpha, for .exr, .png and .hdr, which has no alpha.
    """
    suffix = checked_path("path", path).suffix.lower()
    pixels = checked_argument("pixels", _picture, pixels)
    if pixels.dtype.kind == "f":
        check_float_suffix(path)
        with replacing(path) as draft:
            write_light(draft, pixels)
        return
    if suffix not in PICTURE_SUFFIXES:
        raise SkyvaleError(
            f"cannot write {path}: a picture is one of {' '.join(PICTURE_SUFFIXES)}, "
            f"and linear light in floats is {' or '.join(LIGHT_SUFFIXES)}"
        )
    if max(pixels.shape[:2]) > (longest := _LONGEST_SIDES.get(suffix, _MOST_PIXELS)):
        raise SkyvaleError(f"cannot write {path}: a {suffix} has at most {longest:,} pixels a side")
    check_alpha(path, pixels.shape[2:] == (4,))
    write_whole(path, picture_bytes(pixels, suffix))


def check_alpha(path: FileName, transparent: bool) -> None:
    if transparent and Path(path).suffix.lower() not in _ALPHA_SUFFIXES:
        raise SkyvaleError(f"cannot write {path}: only .webp, .png and .exr can be transparent")


def _picture(value: object) -> Array:
    if isinstance(value, np.ndarray) and 0 < math.prod(value.shape[:2]) <= _MOST_PIXELS:
        is_color = value.shape[2:] in ((3,), (4,))
        is_bytes = value.dtype == np.uint8 and (is_color or value.ndim == 2)
        if is_bytes or (value.dtype.kind == "f" and is_color):
            return value
    raise ValueError(
        f"height × width × 3 or 4 uint8 or floats, up to {_MOST_PIXELS:,} pixels "
        "(numpy.save keeps other arrays)"
    )


def picture_bytes(pixels: Array, suffix: str, quality: int = 95) -> bytes:
    """sRGB bytes as a file with one of `PICTURE_SUFFIXES`."""
    if suffix == ".png":
        return png_bytes(pixels)
    from PIL import Image

    stream, kind = io.BytesIO(), "WEBP" if suffix == ".webp" else "JPEG"
    Image.fromarray(pixels).save(stream, kind, quality=quality, subsampling=0)
    return stream.getvalue()


def exr_bytes(light: Array) -> bytes:
    """A frame's linear light as an EXR file of half floats, which is what it was drawn in."""
    stream = io.BytesIO()
    write_exr(stream, light.astype(np.float16))
    return stream.getvalue()
