"""Writing a picture in linear light. It may come as strips of rows, and not fit in memory."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, replacing, suffix_of
from skyvale.core.settings import Array
from skyvale.core.srgb import linear_to_srgb, to_bytes
from skyvale.formats.images.exr import exr_threads, write_exr
from skyvale.formats.images.halves import spread_highlights
from skyvale.formats.images.png import png_parts
from skyvale.formats.images.rgbe import write_rgbe

FLOAT_SUFFIXES = (".exr", ".hdr", ".png")

_STRIP_ROWS = 128


def save_strips(
    path: FileName, size: tuple[int, int], strips: Iterable[Array], half: bool = False
) -> None:
    """As `write_light`, from a panorama's rows, top first. The file is whole or not there."""
    check_float_suffix(path)
    with replacing(path) as draft:
        if suffix_of(draft) != ".exr":
            _write_strips(draft, size, strips)
            return
        # OpenEXR takes the picture as one array, so that is kept on the disk.
        with tempfile.TemporaryFile(dir=draft.parent) as spool:
            for strip in strips:
                spool.write(np.ascontiguousarray(strip, np.float32).data)
            spool.flush()
            light = np.memmap(spool, np.float32, "r+" if half else "r").reshape(*size[::-1], -1)
            if half:
                spread_highlights(light, is_panorama=True)
            write_light(draft, light, half)


def check_float_suffix(path: FileName) -> None:
    if suffix_of(Path(path)) not in FLOAT_SUFFIXES:
        raise SkyvaleError(f"cannot write {path}: its name must end in {', '.join(FLOAT_SUFFIXES)}")


def write_light(path: Path, light: Array, half: bool = False) -> None:
    """Write height × width × 3 or 4 floats as one of `FLOAT_SUFFIXES`.

    An EXR has 32-bit floats, or `half` ones, which the light must fit. A PNG is sRGB, clipped at 1.
    Both keep an alpha.
    """
    if suffix_of(path) == ".exr":
        with exr_threads(), path.open("wb") as stream:
            write_exr(stream, np.asarray(light, np.float16 if half else np.float32))
        return
    height, width, _ = light.shape
    shown = light if (light[..., 3:] < 1).any() else light[..., :3]
    _write_strips(path, (width, height), np.split(shown, range(_STRIP_ROWS, height, _STRIP_ROWS)))


def _write_strips(path: Path, size: tuple[int, int], strips: Iterable[Array]) -> None:
    with path.open("wb") as stream:
        if suffix_of(path) == ".hdr":
            write_rgbe(stream, size, strips)
        else:
            stream.writelines(png_parts(size, map(_srgb_bytes, strips)))


def _srgb_bytes(light: Array) -> Array:
    colors, alpha = np.split(np.fmax(light, 0.0, dtype=np.float32), [3], axis=2)
    if alpha.size:  # Light is premultiplied, and a PNG's alpha is straight.
        np.divide(colors, alpha, out=colors, where=(alpha > 0) & (alpha < 1))
    return to_bytes(np.dstack([linear_to_srgb(colors), alpha]))
