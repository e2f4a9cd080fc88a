"""A .gltf or .glb file's JSON, and the bytes that it refers to."""

from __future__ import annotations

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from skyvale.errors import FileError, SkyvaleError
from skyvale.files import refuse_lfs_pointer
from skyvale.godot.project import IMAGE_SUFFIXES, Project, suffix_of

MODEL_SUFFIXES = (".glb", ".gltf")
MAX_MODEL_BYTES = 4 << 30  # A .glb can hold no more.

_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")


class Container:
    """`tree` is the JSON. Other files are read only from `project`, and never from a network."""

    def __init__(self, path: Path, project: Project) -> None:
        self.path, self._project, self._bytes_left = path, project, MAX_MODEL_BYTES
        data, self._own_buffer = self._read(path), memoryview(b"")
        refuse_lfs_pointer(bytes(data[:24]))
        if bytes(data[:4]) == b"glTF":
            length, text_length = struct.unpack_from("<2I", data, 8)
            if length > len(data):
                raise ValueError("it is cut short")
            data, self._own_buffer = data[20 : 20 + text_length], data[28 + text_length : length]
        try:
            self.tree: dict[str, Any] = json.loads(bytes(data))
        except json.JSONDecodeError as error:
            raise FileError(f"this is not glTF: {error.msg}", path, error.lineno) from None
        version = self.tree["asset"]["version"]
        if not version.startswith("2."):
            raise ValueError(f"it is glTF {version}, and only glTF 2 can be read")
        self._buffers: dict[int, memoryview] = {}

    def buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.tree["buffers"][index].get("uri")
            self._buffers[index] = self._fetch(uri, _BUFFER_SUFFIXES) if uri else self._own_buffer
        return self._buffers[index]

    def image(self, index: int) -> memoryview:
        """The bytes of an image, still encoded."""
        image = self.tree["images"][index]
        if "uri" in image:
            return self._fetch(image["uri"], IMAGE_SUFFIXES)
        view = self.tree["bufferViews"][image["bufferView"]]
        return self.buffer(view["buffer"])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _fetch(self, uri: str, suffixes: tuple[str, ...]) -> memoryview:
        if uri.startswith("data:"):
            return memoryview(base64.b64decode(uri.partition(",")[2]))
        path = self._project.find(unquote(uri), self.path)
        if suffix_of(path) not in suffixes:
            raise SkyvaleError(f"'{uri}' must be one of {' '.join(suffixes)}")
        return self._read(path)

    def _read(self, path: Path) -> memoryview:
        self._bytes_left -= path.stat().st_size
        if self._bytes_left < 0:
            raise ValueError(f"its files are larger than the limit of {MAX_MODEL_BYTES >> 30} GiB")
        self._project.sources[path] = None
        return memoryview(path.read_bytes())
