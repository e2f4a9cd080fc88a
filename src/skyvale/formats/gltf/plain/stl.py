"""STL files, which trimesh reads only if they are exact."""

from __future__ import annotations

import io
import re
from pathlib import Path

from skyvale.core.errors import FileError
from skyvale.formats.gltf.plain.parts import NUMBER, Part, lines_of

_HEADER_BYTES, _TRIANGLE_BYTES = 84, 50
_VERTEX = re.compile(rf"vertex(?:\s++{NUMBER}){{3}}", re.ASCII)


def read_stl(data: bytes, path: Path) -> list[Part]:
    from trimesh.exchange.stl import load_stl

    # A binary file may begin with "solid" too, but its count of triangles ends with a zero byte.
    is_binary = data[_HEADER_BYTES - 1 : _HEADER_BYTES] == b"\0" and data[:2] != b"\xff\xfe"
    found = load_stl(io.BytesIO(_trimmed(data) if is_binary else _one_solid(data, path)))
    return [Part(found["vertices"], found["faces"])] if "faces" in found else []


def _trimmed(data: bytes) -> bytes:
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    held = (len(data) - _HEADER_BYTES) // _TRIANGLE_BYTES
    if held < count:
        raise ValueError(f"it is cut short: it holds {held:,} of its {count:,} triangles")
    return data[: _HEADER_BYTES + count * _TRIANGLE_BYTES]


def _one_solid(data: bytes, path: Path) -> bytes:
    """Only the vertices, since trimesh takes words in a solid's name for keywords."""
    text, count, whole = io.BytesIO(), 0, 0
    for number, given in lines_of(data, path):
        line = given.lower().replace(",", ".")
        if line.startswith("vertex"):
            if not _VERTEX.fullmatch(line):
                message = "'vertex' must be followed by 3 numbers"
                raise FileError(message, path, number, source_line=given)
            text.write(f"{line}\n".encode())
            count += 1
        elif line.startswith("endloop") and count % 3:
            raise FileError("a facet must have 3 vertices", path, number)
        elif line.replace(" ", "").startswith("endsolid"):
            whole = count
    if count != whole:
        raise ValueError("it is cut short: it has no 'endsolid'")
    return b"solid\n" + text.getvalue() + b"endsolid"
