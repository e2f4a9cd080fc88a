"""The files that a scene file names. Each is read once, and all are weighed before any is read."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from skyvale.core.errors import FileError, SkyvaleError
from skyvale.core.files import FileName, suffix_of
from skyvale.core.settings import picture_size
from skyvale.formats.gltf import MODEL_SUFFIXES, Model
from skyvale.formats.images.reading import count_pixels
from skyvale.formats.project import IMAGE_SUFFIXES, RESOURCE_SUFFIXES, Project
from skyvale.formats.toml.arrays import ARRAY_SUFFIXES, ArrayReader, StoredArray
from skyvale.formats.toml.entries import Entry
from skyvale.formats.toml.fields import RESOURCE_MARK, SHADER_SOURCES
from skyvale.formats.toml.sidecar import is_saved_name, sidecar_of
from skyvale.scene.mesh import Mesh
from skyvale.scene.textures import Texture
from skyvale.world.placing import MAX_COPIES

MAX_MESHES = 200_000
MAX_TEXELS = 1 << 30
MAX_ARRAY_BYTES = 8 << 30

_LIMITS = {
    "meshes": (MAX_MESHES, f"{MAX_MESHES:,} meshes"),
    "texels": (MAX_TEXELS, f"{MAX_TEXELS:,} texels"),
    "bytes": (MAX_ARRAY_BYTES, f"{MAX_ARRAY_BYTES >> 30} GiB of arrays and models"),
}
_ELEMENT_BYTES, _INSTANCE_BYTES = 8, 128  # The first is between an index's 4 and a vertex's 12.


class NamedFiles:
    """For the scene file at `path`. Nothing outside `project` is read."""

    def __init__(self, path: Path, project: FileName | None) -> None:
        self._path, self.project = path, Project.fixed(path, project)
        self._arrays = ArrayReader()
        self._opened: dict[Path, Model] = {}
        self._read: dict[object, Any] = {}
        self._totals: Counter[str] = Counter()

    def close(self) -> None:
        self._arrays.close()

    def find(self, entry: Entry, suffixes: tuple[str, ...], name: str | None = None) -> Path:
        """The file that an entry names, which must be of the right kind."""
        name = name or entry.string()
        with entry.blamed():
            path = self.project.find(name, self._path)
        if suffix_of(path) not in suffixes:
            entry.fail(f"{entry.name} must be one of {' '.join(suffixes)}, not '{name}'")
        return path

    def array(self, entry: Entry) -> StoredArray:
        table = entry.table(("file", "array"))
        if "file" not in table:
            entry.fail(f"{entry.name} needs the key 'file'")
        name = table["array"].string() if "array" in table else None
        if name and is_saved_name(name):
            # A scene that was copied or renamed with its arrays still names the first one's file.
            with contextlib.suppress(SkyvaleError):
                own = self.project.find(sidecar_of(self._path).name, self._path)
                return self._arrays.find(own, name)
        path = self.find(table["file"], ARRAY_SUFFIXES)
        with entry.blamed():
            return self._arrays.find(path, name)

    def model_parts(self, entry: Entry) -> list[Mesh]:
        path = self.find(entry, MODEL_SUFFIXES)
        if path not in self._read:
            self._read[path] = (self._opened.pop(path, None) or self._open(path)).meshes()
        return list(self._read[path])

    def resource(self, load: Callable[..., Any], entry: Entry, suffixes: tuple[str, ...]) -> Any:
        """What `load_shader` or `load_texture` gives for a file, or for "file::id"."""
        name, _, resource = entry.string().partition(RESOURCE_MARK)
        path = self.find(entry, suffixes, name)
        key = load, path, resource
        if key not in self._read:
            with entry.blamed():
                self._read[key] = loaded = load(path, self.project.around(path), resource or None)
            if isinstance(loaded, Texture) and suffix_of(path) in RESOURCE_SUFFIXES:
                self._count(texels=math.prod(loaded.layers().shape[:3]))  # No header told.
        return self._read[key]

    def weigh(self, top: Entry) -> None:
        """Refuse a scene that is past a limit, from the headers of its files."""
        seen: set[object] = set()
        for entry in _tables_and_texts(top):
            value = entry.value
            if isinstance(value, str):
                if (path := self._image_in(value)) and path not in seen:
                    seen.add(path)
                    self._count(texels=count_pixels(path))
            elif entry.keys[:-1] == ("models",):
                self._weigh_model(entry)
            elif _names_an_array(value):
                if (stored := self.array(entry)) not in seen:
                    seen.add(stored)
                    self._count(bytes=stored.nbytes)
            elif not value.keys().isdisjoint(SHADER_SOURCES):
                with contextlib.suppress(ValueError):  # The reader names a wrong size.
                    self._count(texels=math.prod(picture_size(1 << 16)(value.get("size"))))

    def _weigh_model(self, entry: Entry) -> None:
        count = entry.value.get("count")
        copies = count if isinstance(count, int) and 0 < count <= MAX_COPIES else 0
        if "file" not in entry.value:
            self._count(meshes=1, bytes=_INSTANCE_BYTES * copies)
            return
        path = self.find(entry.table()["file"], MODEL_SUFFIXES)
        if path not in self._opened:
            model = self._opened[path] = self._open(path)
            size = _ELEMENT_BYTES * model.elements + _INSTANCE_BYTES * model.instances
            self._count(texels=model.texels, bytes=size)
        model, is_part = self._opened[path], "part" in entry.value
        size = _INSTANCE_BYTES * copies * (1 if is_part else model.instances)
        self._count(meshes=1 if is_part else model.part_count, bytes=size)

    def _open(self, path: Path) -> Model:
        return Model(path, self.project.around(path))

    def _image_in(self, text: str) -> Path | None:
        with contextlib.suppress(SkyvaleError):  # It need not be a file's name.
            if text.lower().endswith(IMAGE_SUFFIXES):
                return self.project.find(text, self._path)
        return None

    def _count(self, **amounts: int) -> None:
        for name, amount in amounts.items():
            self._totals[name] += amount
            refuse_too_many(name, self._totals[name], self._path)


def refuse_too_many(things: str, count: int, path: Path) -> None:
    """`things` is "meshes", "texels" or "bytes"."""
    most, words = _LIMITS[things]
    if count > most:
        raise FileError(f"a scene file may hold {words}", path)


def _names_an_array(table: dict[str, Any]) -> bool:
    name = str(table.get("file")).lower()
    return table.keys() <= {"file", "array"} and name.endswith(ARRAY_SUFFIXES)


def _tables_and_texts(entry: Entry) -> Iterator[Entry]:
    """All in and under `entry`. Lists of numbers are passed over."""
    value = entry.value
    if isinstance(value, str | dict):
        yield entry
    if isinstance(value, dict):
        for child in entry.table().values():
            yield from _tables_and_texts(child)
    elif isinstance(value, list) and value and isinstance(value[0], str | dict):
        for item in entry.items():
            yield from _tables_and_texts(item)
