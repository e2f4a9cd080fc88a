"""Point clouds, as binary PLY and as KITTI's .bin."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, checked_path, write_whole
from skyvale.core.settings import Array

_PLY_TYPES = {"f4": "float", "u1": "uchar", "u2": "ushort", "u4": "uint"}


def check_points_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".ply", ".bin"):
        raise SkyvaleError(f"cannot write {path}: it must end in .ply or .bin")


def save_points(path: FileName, points: Array, intensity: Array, more: Mapping[str, Array]) -> None:
    """A .bin has no room for `more`: each of its rows is x, y, z and intensity, in 32 bits."""
    path = checked_path("path", path)
    check_points_suffix(path)
    is_ply = path.suffix.lower() == ".ply"
    columns = dict(zip("xyz", points.T, strict=True)) | {"intensity": intensity}
    columns |= more if is_ply else {}
    codes = {name: column.dtype.str[1:] for name, column in columns.items()}
    rows = np.rec.fromarrays(columns.values(), [(name, f"<{code}") for name, code in codes.items()])
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(rows)}"]
    lines += [f"property {_PLY_TYPES[code]} {name}" for name, code in codes.items()]
    header = "\n".join([*lines, "end_header\n"]) if is_ply else ""
    write_whole(path, header.encode() + rows.tobytes())
