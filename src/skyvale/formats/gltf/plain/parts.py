"""What the readers of OBJ, PLY and STL share: their result, their limits and their lines."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import FileError
from skyvale.core.settings import Array
from skyvale.formats.gltf.container import refuse_past

MAX_LINES = 10_000_000  # trimesh keeps a few hundred bytes for each.
MAX_LINE_BYTES = 1 << 20
MAX_TRIANGLES = 16_000_000
MAX_CORNERS = 10_000  # Of one face. A concave one takes time in the square of them.
MAX_MATERIALS = 4096  # trimesh goes through all the vertices for each.

NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"


class Part(NamedTuple):
    """Triangles of one material. The v of `uvs` runs up the image, and `colors` are sRGB."""

    vertices: Array
    faces: Array
    normals: Array | None = None
    uvs: Array | None = None
    colors: Array | None = None
    material: str | None = None


def lines_of(data: bytes, path: Path, first: int = 1) -> Iterator[tuple[int, str]]:
    """Those that are not blank, stripped, with their numbers. Names keep bytes of any encoding."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FileError("the file is not UTF-8 text; save it as UTF-8", path, 1)
    refuse_past(MAX_LINES, max(data.count(b"\n"), data.count(b"\r")), "lines")
    stream = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape")
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), ""), first):
        if len(line) == MAX_LINE_BYTES:
            raise FileError(f"a line may have {MAX_LINE_BYTES >> 20} MiB", path, number)
        if line := line.strip():
            yield number, line


def color_bytes(colors: Array) -> Array:
    """Of 8 or 16 bits, or of fractions. Some programs write floats up to 255."""
    is_fraction = colors.dtype.kind == "f" and colors.max() < 2
    white = 1 if is_fraction else 65535 if colors.max() > 255 else 255
    return np.asarray(np.rint(np.clip(colors / np.float32(white), 0, 1) * 255), np.uint8)
