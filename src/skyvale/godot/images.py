"""Image files, decoded to arrays."""

from __future__ import annotations

import contextlib
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.errors import FileError, reason_of
from skyvale.files import exr_threads, refuse_lfs_pointer
from skyvale.godot.rgbe import read_rgbe
from skyvale.scene.settings import Array
from skyvale.scene.textures import HALF_FLOAT_MAX

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 16384 * 8192
MAX_IMAGE_BYTES = 4 << 30
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")

Admit = Callable[[int, int], None]


class _Counted(Exception):
    """Leaves a decoder once it has told an image's size."""


def read_pixels(path: Path) -> Array:
    """Height × width × 1 to 4 channels: uint8, or finite floats from an EXR or HDR file."""
    try:
        return _decode(path, _check_size)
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


def _decode(path: Path, admit: Admit) -> Array:
    """`admit` is given the width and the height before any memory is spent on them."""
    if path.stat().st_size > MAX_IMAGE_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_IMAGE_BYTES >> 30} GiB")
    with path.open("rb") as stream:
        start = stream.read(24)
        refuse_lfs_pointer(start)
        stream.seek(0)
        if start.startswith(b"#?"):
            return read_rgbe(stream, admit)
    return (_read_exr if start.startswith(b"v/1\x01") else _read_with_pillow)(path, admit)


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


def _read_exr(path: Path, admit: Admit) -> Array:
    import OpenEXR

    with path.open("rb") as stream:
        parts = OpenEXR.File(stream, header_only=True).parts
        for part in parts:
            low, high = part.header["dataWindow"]
            width, height = (int(b) - int(a) + 1 for a, b in zip(low, high, strict=True))
            admit(width, height)
            if part.header["type"] not in (OpenEXR.scanlineimage, OpenEXR.tiledimage):
                raise ValueError("it holds deep data")
        if sum(len(part.header["channels"]) for part in parts) * width * height > 4 * MAX_PIXELS:
            raise ValueError("it has too many channels for its size")
        stream.seek(0)
        # Of damaged pixels it only prints a warning, and leaves the part out.
        with exr_threads(), contextlib.redirect_stdout(io.StringIO()):
            parts = OpenEXR.File(stream).parts
    if not parts:
        raise ValueError("it is damaged or cut short")
    pixels = np.atleast_3d(_color_channels(parts[0].channels))
    pixels = pixels if pixels.dtype.kind == "f" else pixels.astype(np.float32)
    for row in pixels:
        if not np.isfinite(row).all():
            np.nan_to_num(row, copy=False, posinf=HALF_FLOAT_MAX, neginf=0.0)
    return pixels


def _color_channels(channels: dict[str, Any]) -> Array:
    """The plain colour if there is one, else the first layer of colours, else a lone channel."""
    for name in ("RGBA", "RGB"):
        if name in channels:
            return np.asarray(channels[name].pixels)
    layers = [channel.pixels for channel in channels.values() if channel.pixels.ndim == 3]
    if layers or len(channels) == 1:
        return np.asarray(layers[0] if layers else next(iter(channels.values())).pixels)
    if channels.keys() == {"Y", "A"}:
        return np.dstack([channels["Y"].pixels, channels["A"].pixels])
    raise ValueError(f"it has no R, G and B channels, only {', '.join(channels)}")
