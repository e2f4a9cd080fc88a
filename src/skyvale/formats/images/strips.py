"""Writing a picture in linear light that comes as strips of rows, and may not fit in memory."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, exr_threads, replacing
from skyvale.core.settings import Array
from skyvale.core.srgb import linear_to_srgb, to_bytes

_STRIP_ROWS = 128
_RUN = 32  # Bytes of a scan line that are coded together; the format allows 127.


def save_strips(path: FileName, size: tuple[int, int], strips: Iterable[Array]) -> None:
    """Write rows × width × 3 floats, top first, as .exr, .hdr or .png: whole or not at all.

    An EXR keeps every value as a 32-bit float. A PNG is sRGB, clipped at 1. Both keep an alpha.
    """
    if Path(path).suffix.lower() not in _WRITERS:
        raise SkyvaleError(f"cannot write {path}: its name must end in {', '.join(_WRITERS)}")
    with replacing(path) as draft:
        write_strips(draft, size, strips)


def write_strips(draft: Path, size: tuple[int, int], strips: Iterable[Array]) -> None:
    _WRITERS[draft.suffix.lower()](draft, size, strips)


def strips_of(pixels: Array) -> tuple[tuple[int, int], Iterable[Array]]:
    """The size and the strips of a picture that is in memory."""
    height, width, _ = pixels.shape
    return (width, height), np.split(pixels, range(_STRIP_ROWS, height, _STRIP_ROWS))


def _write_exr(path: Path, size: tuple[int, int], strips: Iterable[Array]) -> None:
    import OpenEXR

    rest = iter(strips)
    first = next(rest)
    header, names = OpenEXR.Header(*size), "RGBA"[: first.shape[2]]
    header["channels"] = dict.fromkeys(names, header["channels"]["R"])
    # Of the library's interfaces, only this one takes a picture in parts.
    with exr_threads(), contextlib.closing(OpenEXR.OutputFile(os.fspath(path), header)) as file:
        for strip in itertools.chain([first], rest):
            planes = (strip[..., index].astype("<f4").tobytes() for index in range(len(names)))
            file.writePixels(dict(zip(names, planes, strict=True)), len(strip))
    if not OpenEXR.InputFile(os.fspath(path)).isComplete():  # `close` hides a full disk.
        raise OSError("the file was cut short")


def _write_hdr(path: Path, size: tuple[int, int], strips: Iterable[Array]) -> None:
    """Radiance's format (Ward, "Real Pixels", Graphics Gems II, 1991)."""
    width, height = size
    with path.open("wb") as stream:
        stream.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
        for strip in strips:
            planes = _rgbe_planes(strip[..., :3])
            coded = _run_lengths(planes) if 8 <= width < 32768 else planes.swapaxes(1, 2)
            stream.write(coded.tobytes())


def _rgbe_planes(strip: Array) -> Array:
    """Rows × 4 × width bytes: three mantissas, rounded to the nearest, and their exponent."""
    colors = np.fmax(strip.swapaxes(1, 2), 0.0, dtype=np.float32, order="C")  # NaN becomes 0.
    np.minimum(colors, 1e38, out=colors)
    largest = np.maximum(np.maximum(colors[:, 0], colors[:, 1]), colors[:, 2])
    # Just under a power of two, the mantissa would round up to 256.
    exponents = np.frexp(np.maximum(largest * np.float32(256 / 255.49), 1e-30))[1]
    planes = np.empty((len(strip), 4, strip.shape[1]), np.uint8)
    planes[:, :3] = np.rint(colors * np.ldexp(np.float32(256.0), -exponents)[:, None])
    planes[:, 3] = np.where(largest > 1e-30, exponents + 128, 0)
    return planes


def _run_lengths(planes: Array) -> Array:
    """Scan lines in pieces of `_RUN` bytes, each a run if its bytes are equal, else a literal."""
    rows, _, width = planes.shape
    count = -(-width // _RUN)
    padded = np.pad(planes, ((0, 0), (0, 0), (0, count * _RUN - width)), mode="edge")
    values = padded.reshape(rows, 4 * count, _RUN)
    lengths = np.tile(np.minimum(width - _RUN * np.arange(count), _RUN), 4)
    is_run = (values == values[..., :1]).all(axis=2)

    pieces = np.zeros((rows, 1 + 4 * count, 1 + _RUN), np.uint8)
    sizes = np.full(pieces.shape[:2], 4)
    pieces[:, 0, :4] = 2, 2, width >> 8, width & 255
    pieces[:, 1:, 0], pieces[:, 1:, 1:] = lengths + 128 * is_run, values
    sizes[:, 1:] = 1 + np.where(is_run, 1, lengths)
    return pieces[np.arange(1 + _RUN) < sizes[..., None]]


def _write_png(path: Path, size: tuple[int, int], strips: Iterable[Array]) -> None:
    from PIL import Image

    image, top = Image.new("RGB", size), 0
    for strip in strips:
        colors, alpha = np.split(np.fmax(strip, 0.0, dtype=np.float32), [3], axis=2)
        if (alpha < 1).any():  # Light is premultiplied, and a PNG's alpha is straight.
            np.divide(colors, alpha, out=colors, where=(alpha > 0) & (alpha < 1))
            image = image if image.mode == "RGBA" else image.convert("RGBA")
        image.paste(Image.fromarray(to_bytes(np.dstack([linear_to_srgb(colors), alpha]))), (0, top))
        top += len(strip)
    image.save(path, "PNG", compress_level=3)


_WRITERS = {".exr": _write_exr, ".hdr": _write_hdr, ".png": _write_png}
