"""Arrays that are too long for text. They are kept in NumPy's formats, and never pickled."""

from __future__ import annotations

import hashlib
import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from skyvale.errors import SkyvaleError, near_miss
from skyvale.scene.settings import Array

MAX_ARRAY_BYTES = 8 << 30
ARRAY_SUFFIXES = (".npz", ".npy")


def sidecar_of(scene_file: Path) -> Path:
    return scene_file.with_name(f"{scene_file.stem}.arrays.npz")


class ArrayReader:
    """Reads the arrays of one scene, within one limit."""

    def __init__(self) -> None:
        self._archives: dict[Path, zipfile.ZipFile] = {}
        self._bytes_left = MAX_ARRAY_BYTES

    def read(self, path: Path, name: str | None) -> Array:
        """The array of a .npy file, or the one with that `name` in a .npz file."""
        try:
            if path.suffix.lower() == ".npy":
                return self._read(path.open("rb"), path.stat().st_size)
            if path not in self._archives:
                self._archives[path] = zipfile.ZipFile(path)
            archive = self._archives[path]
            try:
                member = archive.getinfo(f"{name}.npy")
            except KeyError:
                hint = near_miss(name or "", (Path(found).stem for found in archive.namelist()))
                raise ValueError(f"it holds no array '{name or ''}'{hint}") from None
            return self._read(archive.open(member), member.file_size)
        except Exception as error:  # zipfile and its codecs raise many kinds on damaged files.
            reason = getattr(error, "strerror", None) or error
            raise SkyvaleError(f"cannot read {path.name}: {reason}") from None

    def close(self) -> None:
        for archive in self._archives.values():
            archive.close()

    def _read(self, stream: IO[bytes], size: int) -> Array:
        with stream:
            self._bytes_left -= size
            if self._bytes_left < 0:
                raise ValueError(f"a scene's arrays may hold {MAX_ARRAY_BYTES >> 30} GiB")
            return np.asarray(np.lib.format.read_array(stream, allow_pickle=False))


class ArrayWriter:
    """Collects a scene's arrays, each once.

    A name holds a hash of the contents, so a sidecar of another save never passes for this one's.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.arrays: dict[str, Array] = {}
        self._names: dict[int, tuple[Array, str]] = {}

    def refer_to(self, label: str, array: Array) -> dict[str, str]:
        if id(array) not in self._names:
            digest = hashlib.sha256(repr((array.dtype.str, array.shape)).encode())
            digest.update(array.reshape(-1).view(np.uint8).data)
            name = f"{label}-{digest.hexdigest()[:16]}"
            self._names[id(array)], self.arrays[name] = (array, name), array
        return {"file": self.path.name, "array": self._names[id(array)][1]}

    def write(self, draft: Path) -> None:
        if sum(array.nbytes + 256 for array in self.arrays.values()) > MAX_ARRAY_BYTES:
            raise SkyvaleError(f"a scene's arrays may hold {MAX_ARRAY_BYTES >> 30} GiB")
        np.savez(draft, allow_pickle=False, **self.arrays)
