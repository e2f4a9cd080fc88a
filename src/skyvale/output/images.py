"""Writing pictures."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.files import FileName, replacing
from skyvale.output.png import png_bytes
from skyvale.scene.settings import Array, checked_argument

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_STRIP_ROWS = 128


def save_image(path: FileName, pixels: Array) -> None:
    """Write height × width × 3 or 4 pixels in the format of the suffix.

    uint8 is sRGB, or grey without the last axis, for .png, .jpg and .webp. Floats are linear
    light, for .exr, .hdr and .png.
    """
    pixels = checked_argument("pixels", _picture, pixels)
    suffix = Path(path).suffix.lower()
    if pixels.dtype.kind == "f":
        from skyvale.output.strips import save_strips

        strips = (pixels[top : top + _STRIP_ROWS] for top in range(0, len(pixels), _STRIP_ROWS))
        save_strips(path, (pixels.shape[1], pixels.shape[0]), strips)
        return
    if suffix not in PICTURE_SUFFIXES:
        raise SkyvaleError(f"cannot write {path}: a picture is one of {' '.join(PICTURE_SUFFIXES)}")
    with replacing(path) as draft:
        draft.write_bytes(picture_bytes(pixels, suffix))


def _picture(value: object) -> Array:
    if isinstance(value, np.ndarray) and value.size:
        is_color = value.ndim == 3 and value.shape[2] in (3, 4)
        if (value.dtype == np.uint8 and (is_color or value.ndim == 2)) or (
            value.dtype.kind == "f" and is_color
        ):
            return value
    raise ValueError("height × width × 3 or 4 uint8 or floats (numpy.save keeps other arrays)")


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
    import OpenEXR

    stream, header = io.BytesIO(), {"compression": OpenEXR.ZIP_COMPRESSION}
    channels = {"RGBA"[: light.shape[2]]: light.astype("f2", order="C")}
    OpenEXR.File(header, channels).write(stream)
    return stream.getvalue()
