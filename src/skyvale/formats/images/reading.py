"""Image files, decoded to arrays."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from skyvale.core.errors import FileError, reason_of
from skyvale.core.files import refuse_lfs_pointer
from skyvale.core.settings import Array
from skyvale.formats.images.exr import read_exr
from skyvale.formats.images.rgbe import read_rgbe

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 16384 * 8192
MAX_IMAGE_BYTES = 4 << 30
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")

Admit = Callable[[int, int], None]


class _Counted(Exception):
    """Leaves a decoder once it has told an image's size."""


def read_pixels(path: Path, *, as_godot: bool = True) -> Array:
    """Height × width × 1 to 4 channels: uint8, or finite floats from an EXR or HDR file.

    Godot takes the floats as they are stored. Without `as_godot` they are what the header means.
    """
    try:
        return _decode(path, _check_size, as_godot)
    except Exception as error:  # The decoders raise many kinds on damaged files.
        raise FileError(f"the image cannot be read: {reason_of(error)}", path) from None


def count_pixels(path: Path) -> int:
    """Those of an image, which is not decoded. One that cannot be read has none."""

    def stop(width: int, height: int) -> None:
        _check_size(width, height)
        raise _Counted(width * height)

    try:
        _decode(path, stop)
    except _Counted as counted:
        return int(counted.args[0])
    except Exception:  # `read_pixels` says why.
        pass
    return 0


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise ValueError(f"it has {width} × {height} pixels, and the limit is 16384 × 8192")


def _decode(path: Path, admit: Admit, as_godot: bool = True) -> Array:
    """`admit` is given the width and the height before any memory is spent on them."""
    if path.stat().st_size > MAX_IMAGE_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_IMAGE_BYTES >> 30} GiB")
    with path.open("rb") as stream:
        start = stream.read(24)
        refuse_lfs_pointer(start)
        stream.seek(0)
        if start.startswith(b"#?"):
            return read_rgbe(stream, admit, as_godot)
        if start.startswith(b"v/1\x01"):
            return read_exr(stream, admit, 4 * MAX_PIXELS, as_godot)
    return _read_with_pillow(path, admit)


def open_image(path: Path | io.BytesIO) -> Image:
    """Only its header is read."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes that we admit.
            return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        raise ValueError("it is not a PNG, JPEG, WebP, TGA, BMP, EXR or HDR image") from None
    except Image.DecompressionBombError:
        raise ValueError("it has more pixels than the limit of 16384 × 8192") from None


def _read_with_pillow(path: Path, admit: Admit) -> Array:
    with open_image(path) as image:
        admit(*image.size)
        pixels = image_bytes(image)
        gamma = 0.0 if "srgb" in image.info else 2.2 * image.info.get("gamma", 0.0)
    if gamma > 0.0 and abs(gamma - 1.0) > 0.05:  # Godot's libpng brings such a PNG to gamma 2.2.
        table = (255 * np.linspace(0.0, 1.0, 256) ** (1 / gamma) + 0.5).astype(np.uint8)
        colors = 3 if pixels.shape[2] >= 3 else 1
        return np.dstack([table[pixels[..., :colors]], pixels[..., colors:]])
    return pixels


def image_bytes(image: Image) -> Array:
    """Height × width × 1 to 4 channels of uint8."""
    if image.mode.startswith("I"):  # 16-bit grey. Godot rounds it to 8 bits too.
        return ((np.asarray(image, np.uint32)[..., None] + 128) // 257).astype(np.uint8)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return np.atleast_3d(np.asarray(image if image.mode == mode else image.convert(mode)))
