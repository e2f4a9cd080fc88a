"""PLY files.

trimesh reads a binary element only if its rows are of one length, and does not miss rows. So the
rows are counted first, and faces are sorted into an element for each length.
"""

from __future__ import annotations

import io
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from skyvale.core.errors import FileError
from skyvale.core.settings import Array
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

_MAX_HEADER_BYTES = 1 << 20
_END_OF_HEADER = re.compile(rb"(?<=[\r\n])[ \t]*+end_header[ \t]*+(?:\r\n|\n|\r)")
_SIZES = {
    **dict.fromkeys(("char", "uchar", "int8", "uint8"), 1),
    **dict.fromkeys(("short", "ushort", "int16", "uint16"), 2),
    **dict.fromkeys(("int", "uint", "int32", "uint32", "float", "float32"), 4),
    **dict.fromkeys(("int64", "uint64", "double", "float64"), 8),
}
_TYPE = "|".join(_SIZES)
_PROPERTY = re.compile(rf"property (?:list ({_TYPE}) )?({_TYPE}) (\S+)")
_NUMBERS = re.compile(rf"(?:(?:{NUMBER}|[-+]?(?:nan|inf))(?:\s++|$))++", re.ASCII | re.IGNORECASE)
_COLORS = "red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"
_UVS = "s t", "u v", "texture_u texture_v"


@dataclass
class _Rows:
    """Those of an element whose lists have the same lengths."""

    data: bytearray = field(default_factory=bytearray)
    count: int = 0


class _Element(NamedTuple):
    name: str
    length: int
    properties: list[re.Match[str]]


_Run = tuple[tuple[int, ...], bytes | memoryview, int]  # Lengths of lists, rows, and how many.


def read_ply(data: bytes, path: Path) -> list[Part]:
    """A part's material is the name of its image."""
    from trimesh.exchange.ply import load_ply

    if not (end := _END_OF_HEADER.search(data, 0, _MAX_HEADER_BYTES)):
        raise ValueError("a PLY file begins with a header, from 'ply' to 'end_header'")
    encoding, elements, images = _header(data[: end.start()], path)
    lines = lines_of(data[end.end() :], path, len(data[: end.end()].splitlines()) + 1)
    body, header, kept = memoryview(data)[end.end() :], ["ply", f"format {encoding} 1.0"], []
    for element in elements:
        if encoding == "ascii":
            runs = _text_rows(element, lines, path)
        else:
            runs = _binary_rows(element, body, "big" if "big" in encoding else "little")
        groups = _grouped(element, runs)
        body = body[sum(len(rows.data) for rows in groups) :]
        for n, rows in enumerate(groups if element.name in ("vertex", "face") else ()):
            header.append(f"element {element.name}{n} {rows.count}")
            header += (each[0] for each in element.properties)
            kept.append(rows.data)
    stream = io.BytesIO(b"".join(["\n".join([*header, "end_header\n"]).encode(), *kept]))
    found = load_ply(stream)["metadata"]["_ply_raw"]
    faces = [_columns(each) for name, each in found.items() if name.startswith("face")]
    return _parts(_columns(found["vertex0"]), faces, images) if faces and "vertex0" in found else []


def _header(data: bytes, path: Path) -> tuple[str, list[_Element], list[str]]:
    """The encoding, the elements, and the images that MeshLab and others name in comments."""
    encoding, elements, images = "ascii", list[_Element](), []
    for number, line in lines_of(data, path):
        match words := line.lower().split():
            case ["format", "ascii" | "binary_little_endian" | "binary_big_endian", *_]:
                encoding = words[1]
            case ["element", name, length] if length.isdecimal():
                elements.append(_Element(name, int(length), []))
                if name in ("vertex", "face"):
                    refuse_past(MAX_TRIANGLES, int(length), "vertices or faces")
            case ["property", *_] if elements and (given := _PROPERTY.fullmatch(" ".join(words))):
                elements[-1].properties.append(given)
            case ["comment", "texturefile", _, *_]:
                images.append(line.split(maxsplit=2)[2])
            case ["format" | "element" | "property", *_]:
                raise FileError("this line is not PLY", path, number, source_line=line)
    refuse_past(MAX_MATERIALS, len(images), "images")
    return encoding, [each for each in elements if each.length and each.properties], images


def _text_rows(element: _Element, lines: Iterator[tuple[int, str]], path: Path) -> Iterator[_Run]:
    for number, given in itertools.islice(lines, element.length):
        line = given.replace(",", ".")
        words, at, lengths = line.split(), 0, []
        for each in element.properties:
            if each[1] and at < len(words) and words[at].isdecimal():
                lengths.append(int(words[at]))
                at += lengths[-1]
            at += 1
        if len(words) < at or not _NUMBERS.fullmatch(line):
            message = f"by the header, this line is a {element.name} of {at} numbers"
            raise FileError(message, path, number, source_line=given)
        yield tuple(lengths), f"{' '.join(words[:at])}\n".encode(), 1


def _binary_rows(
    element: _Element, body: memoryview, order: Literal["little", "big"]
) -> Iterator[_Run]:
    sizes = [(_SIZES.get(each[1], 0), _SIZES[each[2]]) for each in element.properties]
    start = 0
    for index in range(element.length):
        at, lengths, places = start, [], list[int]()
        for of_length, of_item in sizes:
            length = 1
            if of_length:
                lengths.append(length := int.from_bytes(body[at : at + of_length], order))
                places += range(at, at + of_length)
            at += of_length + length * of_item
        if at > len(body):
            return
        if not index and at * element.length <= len(body):  # Most often all are like the first.
            table = np.frombuffer(body, np.uint8, at * element.length).reshape(-1, at)[:, places]
            if (table == table[0]).all():
                yield tuple(lengths), body[: at * element.length], element.length
                return
        yield tuple(lengths), body[start:at], 1
        start = at


def _grouped(element: _Element, runs: Iterator[_Run]) -> list[_Rows]:
    groups: dict[tuple[int, ...], _Rows] = defaultdict(_Rows)
    triangles = 0
    for lengths, data, count in runs:
        rows = groups[lengths]
        rows.data += data
        rows.count += count
        if lengths and element.name == "face":
            triangles += count * (lengths[0] - 2)
            refuse_past(MAX_CORNERS, lengths[0], "corners in a face")
            refuse_past(MAX_TRIANGLES, triangles, "triangles")
        refuse_past(MAX_CORNERS, len(groups), "lengths of rows")
    if (held := sum(rows.count for rows in groups.values())) < element.length:
        raise ValueError(
            f"it is cut short: it holds {held:,} of its {element.length:,} '{element.name}' rows"
        )
    if element.name == "vertex" and len(groups) > 1:
        raise ValueError("its vertices have lists of different lengths")
    return list(groups.values())


def _columns(element: dict[str, Any]) -> dict[str, Array]:
    """Each property as rows. In a binary file, trimesh gives a list with its length before it."""
    columns = {name: element["data"][name] for name in element["properties"]}
    return {
        name: (each["f1"] if each.dtype.names else each).reshape(element["length"], -1)
        for name, each in columns.items()
    }


def _first(columns: dict[str, Array], *choices: str) -> Array | None:
    """Side by side, the first of the lists of names that it has."""
    names = next((x for x in map(str.split, choices) if columns.keys() >= {*x}), None)
    return np.hstack([columns[name] for name in names]) if names else None


def _parts(
    vertex: dict[str, Array], faces: list[dict[str, Array]], images: list[str]
) -> list[Part]:
    if (vertices := _first(vertex, "x y z")) is None:
        raise ValueError("its vertices have no x, y and z")
    colors = _first(vertex, *_COLORS)
    whole = Part(vertices, vertices[:0], _first(vertex, "nx ny nz"), _first(vertex, *_UVS), colors)
    tables = [table for each in faces if (table := _corners(vertices, each))]
    if not tables:
        return []
    corners = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    if colors is not None:
        corners.pop("colors", None)
    numbers = corners.pop("images", None)
    if numbers is None or "uvs" not in corners:
        return [_welded(whole, corners)._replace(material=images[0] if images else None)]
    numbers = np.where((numbers >= 0) & (numbers < len(images)), numbers, -1).ravel()
    order = numbers.argsort(kind="stable")
    used, starts = np.unique(numbers[order], return_index=True)
    return [
        _welded(whole, {name: each[rows] for name, each in corners.items()})._replace(
            material=images[number] if number >= 0 else None
        )
        for number, rows in zip(used, np.split(order, starts[1:]), strict=True)
    ]


def _corners(vertices: Array, face: dict[str, Array]) -> dict[str, Array]:
    """What faces of one length give each corner of their triangles."""
    if (polygons := _first(face, "vertex_indices", "vertex_index")) is None:
        raise ValueError("its faces have no vertex_indices")
    count, sides = polygons.shape
    if sides < 3:
        return {}
    if polygons.min() < 0 or polygons.max() >= len(vertices):
        raise ValueError(f"a face names a vertex beyond its {len(vertices):,}")
    places = triangles_of(vertices, polygons).reshape(count, -1, 1)
    given = {"indices": polygons[..., None]}
    if (uvs := face.get("texcoord")) is not None:
        has_all = uvs.shape[1] == 2 * sides  # A face without an image may have none.
        given["uvs"] = uvs.reshape(count, sides, 2) if has_all else np.zeros((count, sides, 2))
    table = {name: np.take_along_axis(each, places, 1) for name, each in given.items()}
    for name, each in ("colors", _first(face, *_COLORS)), ("images", face.get("texnumber")):
        if each is not None:
            table[name] = each[:, None].repeat(places.shape[1], 1)
    return {name: each.reshape(-1, each.shape[-1]) for name, each in table.items()}


def _welded(whole: Part, corners: dict[str, Array]) -> Part:
    """A vertex is kept once for each set of values that faces give it."""
    from trimesh.grouping import unique_rows

    given = {name: getattr(whole, name) for name in ("vertices", "normals", "uvs", "colors")}
    faces = indices = corners.pop("indices")[:, 0]
    if corners:
        rows = np.column_stack([indices, *corners.values()])
        firsts, faces = unique_rows(rows)  # type: ignore[no-untyped-call]
        given = {name: x if x is None else x[indices[firsts]] for name, x in given.items()}
        given |= {name: each[firsts] for name, each in corners.items()}
    if given["colors"] is not None:
        given["colors"] = color_bytes(given["colors"])
    return Part(faces=faces.reshape(-1, 3), **given)
