"""A .gltf or .glb file's JSON, and the bytes that it refers to."""

from __future__ import annotations

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from skyvale.core.errors import FileError, SkyvaleError, brief
from skyvale.core.files import refuse_lfs_pointer, suffix_of
from skyvale.core.settings import Array
from skyvale.formats.project import IMAGE_SUFFIXES, Project

Json = dict[str, Any]

GLTF_SUFFIXES = (".glb", ".gltf")
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
MAX_MODEL_BYTES = 4 << 30  # A .glb can hold no more.

_SUFFIXES = {"buffers": (".bin", ".glbin", ".glbuf"), "images": (*IMAGE_SUFFIXES, ".ktx2")}


def refuse_past(most: int, count: int, things: str) -> None:
    if count > most:
        raise ValueError(f"it has more than the limit of {most:,} {things}")


class Container:
    """`tree` is the JSON. Other files are read only from `project`, and never from a network.

    What has been decompressed is in `accessors`, `views` and `pixels`, by its index in the JSON.
    """

    def __init__(self, path: Path, project: Project) -> None:
        self.path, self._project = path, project
        self.accessors: dict[int, Array] = {}
        self.views: dict[int, memoryview] = {}
        self.pixels: dict[int, Array] = {}
        self._bytes_left = MAX_MODEL_BYTES
        self._admitted_files: set[Path] = set()
        self._contents: dict[Path | str, memoryview] = {}
        data, self._own_buffer = memoryview(self._admitted(path).read_bytes()), memoryview(b"")
        refuse_lfs_pointer(bytes(data[:24]))
        if bytes(data[:4]) == b"glTF":
            length, text_length = struct.unpack_from("<2I", data, 8)
            if length > len(data):
                raise ValueError("it is cut short")
            data, self._own_buffer = data[20 : 20 + text_length], data[28 + text_length : length]
        try:
            self.tree: Json = json.loads(bytes(data))
        except json.JSONDecodeError as error:
            raise FileError(f"this is not glTF: {error.msg}", path, error.lineno) from None
        version = self.tree["asset"]["version"]
        if not version.startswith("2."):
            raise ValueError(f"it is glTF {version}, and only glTF 2 can be read")
        if (least := self.tree["asset"].get("minVersion", "2.0")) != "2.0":
            raise ValueError(f"it needs glTF {brief(least)}; export it as glTF 2.0")
        for buffer in self.tree.get("buffers", ()):
            if buffer.get("uri"):
                self._source("buffers", buffer["uri"])  # So all are weighed before any is read.

    @property
    def files(self) -> tuple[Path, ...]:
        """Those that have been opened so far."""
        return tuple(sorted(self._admitted_files))

    def item(self, kind: str, index: int) -> Json:
        """An entry of one of the JSON's lists, such as "nodes"."""
        items: list[Json] = self.tree.get(kind, [])
        if type(index) is not int or not 0 <= index < len(items):
            raise ValueError(f"it refers to {kind}[{brief(index)}], and has {len(items)}")
        return items[index]

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = self.item("bufferViews", index)
        return self.views[index] if index in self.views else self.stretch(view, index)

    def stretch(self, view: Json, index: int) -> memoryview:
        """The bytes of a buffer that `view`, which is in bufferViews[index], refers to."""
        uri = self.item("buffers", view["buffer"]).get("uri")
        buffer = self._fetch("buffers", uri) if uri else self._own_buffer
        start = view.get("byteOffset", 0)
        if not 0 <= start <= start + view["byteLength"] <= len(buffer):
            raise ValueError(f"bufferViews[{index}] runs past the end of its buffer")
        return buffer[start : start + view["byteLength"]]

    def image(self, index: int) -> memoryview:
        """The bytes of an image, still encoded."""
        image = self.item("images", index)
        return (
            self._fetch("images", image["uri"])
            if "uri" in image
            else self.view(image["bufferView"])
        )

    def _fetch(self, kind: str, uri: str) -> memoryview:
        source = self._source(kind, uri)
        if source not in self._contents:
            is_file = isinstance(source, Path)
            data = Path(source).read_bytes() if is_file else base64.b64decode(uri.partition(",")[2])
            self._contents[source] = memoryview(data)
        return self._contents[source]

    def _source(self, kind: str, uri: str) -> Path | str:
        """The file that `uri` names, or `uri` itself if it holds the data."""
        if uri.startswith("data:"):
            return uri
        path = self._project.find(unquote(uri), self.path)
        if suffix_of(path) not in _SUFFIXES[kind]:
            raise SkyvaleError(f"'{uri}' must be one of {' '.join(_SUFFIXES[kind])}")
        return self._admitted(path)

    def _admitted(self, path: Path) -> Path:
        if path not in self._admitted_files:
            self._admitted_files.add(path)
            self._project.sources[path] = None
            self._bytes_left -= path.stat().st_size
        if self._bytes_left < 0:
            raise ValueError(f"its files are larger than the limit of {MAX_MODEL_BYTES >> 30} GiB")
        return path
