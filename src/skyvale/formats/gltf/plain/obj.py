"""Wavefront OBJ and MTL.

trimesh reads only lines in the usual spelling, and misreads the others in silence. So each line is
checked and respelt first.
"""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import FileError
from skyvale.core.settings import Array, Vector2
from skyvale.formats.gltf.container import refuse_past
from skyvale.formats.gltf.plain.parts import (
    MAX_CORNERS,
    MAX_MATERIALS,
    MAX_TRIANGLES,
    NUMBER,
    Part,
    color_bytes,
    lines_of,
)
from skyvale.formats.gltf.plain.polygons import triangles_of

_WIDTHS = {"v": 3, "vt": 2, "vn": 3}
_NUMBERS = re.compile(rf"(?:{NUMBER}(?:\s++|$))++", re.ASCII)
_NAN = re.compile(r"nan|#(?:QNAN|IND)", re.IGNORECASE)  # As C libraries print it.
_INDEX = r"-?+0*+[1-9]\d{0,9}+"
_FORMS = [  # Of a corner: v/vt/vn, v//vn, v/vt and v.
    re.compile(rf"(?:{form}(?:\s++|$))++".replace("I", _INDEX), re.ASCII)
    for form in ("I/I/I", "I//I", "I/I/?+", "I/{0,2}+")
]
_REMARK = re.compile(r"\s#.*")
_OPTION = re.compile(rf"-(?:([sot]|mm)((?: {NUMBER}){{1,3}})|\w++ \S++) ")


class Picture(NamedTuple):
    """An image that a material names, and what to do to the texture coordinates for it."""

    name: str
    scale: Vector2 = (1.0, 1.0)
    offset: Vector2 = (0.0, 0.0)


@dataclass
class _Group:
    """Faces of one material and form, as fans, and how many corners each had."""

    text: io.StringIO = field(default_factory=io.StringIO)
    counts: list[int] = field(default_factory=list)


def read_obj(data: bytes, path: Path) -> tuple[list[Part], list[str]]:
    """Its parts, and what its `mtllib` lines name."""
    from trimesh.exchange.obj import load_obj

    tidy = _Tidy(path)
    for number, line in _joined(lines_of(data, path)):
        tidy.add(number, line)
    found = load_obj(tidy.stream(), split_objects=True, skip_materials=True).get("geometry", {})
    parts = [
        _part(found[str(index)], np.array(group.counts), material)
        for index, ((material, _), group) in enumerate(tidy.groups.items())
    ]
    return parts, list(tidy.libraries)


def _joined(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A backslash continues a vertex or a face on the next line."""
    for number, line in lines:
        if line[-1] == "\\" and line[0] in "vf":
            pieces = [line]
            while pieces[-1][-1] == "\\" and len(pieces) <= MAX_CORNERS + 1:
                pieces.append(next(lines, (0, " "))[1])
            line = " ".join(piece.rstrip("\\") for piece in pieces)
        yield number, line


class _Tidy:
    def __init__(self, path: Path) -> None:
        self.groups: dict[tuple[str | None, int], _Group] = defaultdict(_Group)
        self.libraries: dict[str, None] = {}
        self._path = path
        self._material: str | None = None
        self._counts, self._triangles = dict.fromkeys(_WIDTHS, 0), 0
        self._highest = 0, 0  # Of the vertices that faces name, and its line.
        self._points = io.StringIO()

    def add(self, number: int, line: str) -> None:
        key = line.split(maxsplit=1)[0]
        key, rest = key.lower(), line[len(key) :].lstrip()
        try:
            if key in _WIDTHS:
                self._add_point(key, rest)
            elif key == "f":
                self._add_face(rest.partition("#")[0], number)
            elif key == "usemtl":
                self._material = " ".join(rest.split())
            elif key == "mtllib":
                self.libraries[rest] = None
                refuse_past(MAX_MATERIALS, len(self.libraries), ".mtl files")
        except ValueError as error:
            raise FileError(str(error), self._path, number, source_line=line) from None

    def _add_point(self, key: str, rest: str) -> None:
        numbers = rest.partition("#")[0].replace(",", ".")
        words = numbers.split()
        if key == "vt":
            words.append("0")
        if key != "v" and _NAN.search(rest):  # A face without an area has no normal.
            words = ["0"] * 3
        elif len(words) < _WIDTHS[key] or not _NUMBERS.fullmatch(numbers):
            raise ValueError(f"'{key}' must be followed by {_WIDTHS[key]} numbers")
        self._counts[key] += 1
        # trimesh keeps colours only if every vertex has one.
        color = "" if key != "v" else " ".join(words[3:6]) if len(words) >= 6 else "-1 -1 -1"
        self._points.write(f"{key} {' '.join(words[: _WIDTHS[key]])} {color}\n")

    def _add_face(self, rest: str, number: int) -> None:
        corners = rest.split()
        if len(corners) < 3:
            return
        refuse_past(MAX_CORNERS, len(corners), "corners in a face")
        form = next((n for n, each in enumerate(_FORMS) if each.fullmatch(rest)), None)
        if form is None:
            raise ValueError(
                "a face's corners must all be v, v/vt, v//vn or v/vt/vn, counted from 1"
            )
        if "-" in rest or form > 1:
            corners = [self._absolute(corner.rstrip("/")) for corner in corners]
        highest = max([int(corner.partition("/")[0]) for corner in corners])
        if highest > self._highest[0]:
            self._highest = highest, number
        group = self.groups[self._material, form]
        if not group.counts:
            refuse_past(MAX_MATERIALS, len(self.groups), "materials")
        self._triangles += len(corners) - 2
        refuse_past(MAX_TRIANGLES, self._triangles, "triangles")
        group.counts.append(len(corners))
        for n in range(2, len(corners)):
            group.text.write(f"f {corners[0]} {corners[n - 1]} {corners[n]}\n")

    def _absolute(self, corner: str) -> str:
        """A negative index counts back from its own line. trimesh counts from the file's end."""
        if "-" not in corner:
            return corner
        indices = corner.split("/")
        for n, (index, count) in enumerate(zip(indices, self._counts.values(), strict=False)):
            if index.startswith("-"):
                if -int(index) > count:
                    raise ValueError(f"the index {index} reaches back past the file's start")
                indices[n] = str(count + 1 + int(index))
        return "/".join(indices)

    def stream(self) -> io.BytesIO:
        """All that was added. Each group is an object, with its place as its name."""
        (highest, number), count = self._highest, self._counts["v"]
        if highest > count:
            message = f"this face has vertex {highest:,}, and the file has {count:,}"
            raise FileError(message, self._path, number)
        stream = io.BytesIO()
        texts = [self._points, *(group.text for group in self.groups.values())]
        for index, text in enumerate(texts):
            stream.write(f"{text.getvalue()}o {index}\n".encode())
            text.close()
        stream.seek(0)
        return stream


def _part(given: dict[str, Any], counts: Array, material: str | None) -> Part:
    vertices, faces, colors = given["vertices"], given["faces"], given["vertex_colors"]
    firsts = np.cumsum(counts - 2) - (counts - 2)
    for count in np.unique(counts[counts > 3]):
        rows = firsts[counts == count, None] + np.arange(count - 2)
        polygons = np.hstack([faces[rows[:, 0], :2], faces[rows, 2]])
        faces[rows] = np.take_along_axis(polygons[:, None], triangles_of(vertices, polygons), 2)
    uvs = given["visual"].uv if given["visual"] else None
    colors = color_bytes(np.where(colors < 0, colors.max(), colors)) if colors.max() >= 0 else None
    return Part(vertices, faces, given.get("vertex_normals"), uvs, colors, material)


def read_mtl(data: bytes, path: Path, wanted: set[str | None]) -> dict[str, dict[str, Any]]:
    """The numbers of each `wanted` material by their key, and its `Picture` as "map_kd"."""
    found: dict[str, dict[str, Any]] = {}
    keys: dict[str, Any] = {}
    for number, line in lines_of(data, path):
        key, *words = line.split()
        key, rest = key.lower(), " ".join(words)
        if key == "newmtl":
            keys = found.setdefault(rest, {}) if rest in wanted else {}
        elif key == "map_kd" and rest:
            keys[key] = _picture(rest)
        elif key in ("kd", "ke", "ns", "d"):
            numbers = _REMARK.sub("", rest).replace(",", ".").removeprefix("-halo ")
            if not _NUMBERS.fullmatch(numbers) or len(numbers.split()) == 2:
                message = f"'{line.split()[0]}' must be followed by one number or three"
                raise FileError(message, path, number, source_line=line)
            keys[key] = np.array(numbers.split()[:3], float)
    return found


def _picture(text: str) -> Picture:
    """Options such as "-s 2 2 1" come before the name."""
    start, given = 0, {"s": [1.0, 1.0], "o": [0.0, 0.0]}
    while option := _OPTION.match(text, start):
        start = option.end()
        if option[1] in given:
            numbers = option[2].split()[:2]
            given[option[1]][: len(numbers)] = map(float, numbers)
    (sx, sy), (ox, oy) = given.values()
    return Picture(text[start:], (sx, sy), (ox, oy))
