"""A primitive's numbers, as arrays (glTF 2.0, sections 3.6 and 3.7.2)."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.container import Container, Json

TRIANGLES, STRIP, FAN = 4, 5, 6  # The modes of a primitive. Lower ones are points and lines.

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def bytes_of(container: Container, index: int) -> int:
    """What an accessor says that it holds."""
    accessor = container.item("accessors", index)
    size = np.dtype(_COMPONENTS[accessor["componentType"]]).itemsize * _WIDTHS[accessor["type"]]
    return size * abs(int(accessor["count"]))


def read_floats(container: Container, index: int) -> Array:
    """An attribute as float32, with a row for each vertex."""
    values = _read(container, index)
    if container.item("accessors", index).get("normalized") and values.dtype.kind != "f":
        values = np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1)
    return values.astype(np.float32, copy=False)


def read_faces(container: Container, primitive: Json, vertex_count: int) -> Array:
    """Three indices a row, from a list, a strip or a fan."""
    has_indices, mode = "indices" in primitive, primitive.get("mode", TRIANGLES)
    corners = (
        _read(container, primitive["indices"]).ravel()
        if has_indices
        else np.arange(vertex_count, dtype=np.uint32)
    )
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    if mode == FAN:
        faces[:, 0] = corners[:1]
    else:
        faces[1::2] = faces[1::2, ::-1]  # Every other one of a strip winds the other way.
    return faces


def _read(container: Container, index: int) -> Array:
    accessor = container.item("accessors", index)
    if index in container.accessors:
        return container.accessors[index]
    dtype, width = _COMPONENTS[accessor["componentType"]], _WIDTHS[accessor["type"]]
    if "bufferView" in accessor:
        values = _rows(container, accessor, accessor["count"], width, dtype)
    else:
        values = np.zeros((accessor["count"], width), dtype)
    if sparse := accessor.get("sparse"):
        count, places = sparse["count"], sparse["indices"]
        rows = _rows(container, places, count, 1, _COMPONENTS[places["componentType"]])
        values = values.copy()
        values[rows.ravel()] = _rows(container, sparse["values"], count, width, dtype)
    return values


def _rows(container: Container, place: Json, count: int, width: int, dtype: str) -> Array:
    """A view of the numbers that begin at a `place` in a buffer view."""
    index, size = place["bufferView"], np.dtype(dtype).itemsize
    data, start = container.view(index), place.get("byteOffset", 0)
    stride = container.item("bufferViews", index).get("byteStride", width * size)
    if stride < width * size or not 0 <= start <= len(data) - (count - 1) * stride - width * size:
        raise ValueError(f"{count:,} elements do not fit in bufferViews[{index}]")
    return np.ndarray((count, width), dtype, data, start, (stride, size))
