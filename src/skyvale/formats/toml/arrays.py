"""Arrays that are too long for text. They are kept in NumPy's formats, and never pickled."""

from __future__ import annotations

import contextlib
import math
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss, reason_of
from skyvale.core.settings import Array

ARRAY_SUFFIXES = (".npz", ".npy")

_SMALL = 4096


@dataclass(eq=False)
class StoredArray:
    """An array of which only the header is read, until NumPy is asked for it."""

    path: Path
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    open: Callable[[], IO[bytes]]

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def __array__(self, dtype: None = None, copy: bool | None = None) -> Array:
        with _reading(self.path), self.open() as stream:
            return np.asarray(np.lib.format.read_array(stream, allow_pickle=False))

    def value(self) -> Any:
        """For a setting: the array if it is small, else this, to be judged by its shape."""
        return np.asarray(self) if max((self.nbytes, *self.shape)) <= _SMALL else self


class ArrayReader:
    """Finds the arrays of one scene, each once."""

    def __init__(self) -> None:
        self._archives: dict[Path, zipfile.ZipFile] = {}
        self._found: dict[tuple[Path, str | None], StoredArray] = {}

    def find(self, path: Path, name: str | None) -> StoredArray:
        """The array of a .npy file, or the one with that `name` in a .npz file."""
        if (path, name) not in self._found:
            with _reading(path):
                self._found[path, name] = _stored(path, *self._member(path, name or ""))
        return self._found[path, name]

    def close(self) -> None:
        for archive in self._archives.values():
            archive.close()

    def _member(self, path: Path, name: str) -> tuple[Callable[[], IO[bytes]], int]:
        """What opens the array's bytes, and how many those are."""
        if path.suffix.lower() == ".npy":
            return lambda: path.open("rb"), path.stat().st_size
        if path not in self._archives:
            self._archives[path] = zipfile.ZipFile(path)
        archive = self._archives[path]
        try:
            member = archive.getinfo(f"{name}.npy")
        except KeyError:
            hint = near_miss(name, (Path(found).stem for found in archive.namelist()))
            raise ValueError(f"it holds no array '{name}'{hint}") from None
        return lambda: archive.open(member), member.file_size


def _stored(path: Path, open_bytes: Callable[[], IO[bytes]], size: int) -> StoredArray:
    npy = np.lib.format
    with open_bytes() as stream:
        is_first = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    stored = StoredArray(path, shape, dtype, open_bytes)
    if min(shape, default=0) < 0 or stored.nbytes > size:
        raise ValueError("it is damaged or cut short")
    return stored


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile and its codecs raise many kinds on damaged files.
        raise SkyvaleError(f"cannot read {path.name}: {reason_of(error)}") from None
