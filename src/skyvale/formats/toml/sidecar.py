"""NAME.arrays.npz, which holds a scene file's long arrays and may hold other people's too."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from skyvale.core.errors import reason_of
from skyvale.core.settings import Array
from skyvale.formats.toml import SCENE_SUFFIX
from skyvale.formats.toml.entries import MAX_BYTES

_DIGITS = 16
_NAME = re.compile(rf"\b\w+-[0-9a-f]{{{_DIGITS}}}\b")
_MOST_SEARCHED_FOLDERS = 1000  # A project's folder may be somebody's home.


def sidecar_of(scene_file: Path) -> Path:
    return scene_file.with_name(f"{scene_file.stem}.arrays.npz")


def is_saved_name(name: str) -> bool:
    """Whether `Sidecar` gave an array this name, which then means the same in any file."""
    return bool(_NAME.fullmatch(name))


class Sidecar:
    """Collects the arrays of `scene_file`, each once, under names that hold a hash of them."""

    def __init__(self, scene_file: Path, project: Path) -> None:
        self._scene_file, self._project = scene_file, project
        self.path = sidecar_of(scene_file)
        self.arrays: dict[str, Array] = {}
        self._names: dict[int, tuple[Array, str]] = {}

    def refer_to(self, label: str, array: Array) -> dict[str, str]:
        if id(array) not in self._names:
            digest = hashlib.sha256(repr((array.dtype.str, array.shape)).encode())
            digest.update(array.reshape(-1).view(np.uint8).data)
            name = f"{label}-{digest.hexdigest()[:_DIGITS]}"
            self._names[id(array)], self.arrays[name] = (array, name), array
        return {"file": self.path.name, "array": self._names[id(array)][1]}

    def write(self, draft: Path) -> None:
        """These arrays, and all that the file holds now but those that nobody needs any more."""
        np.savez(draft, allow_pickle=False, **self.arrays)
        if not self.path.exists():
            return
        skipped = {f"{name}.npy" for name in (*self.arrays, *self._outdated())}
        try:
            with zipfile.ZipFile(self.path) as old, zipfile.ZipFile(draft, "a") as new:
                for member in (m for m in old.infolist() if m.filename not in skipped):
                    with old.open(member) as held, new.open(member, "w", force_zip64=True) as kept:
                        shutil.copyfileobj(held, kept)
        except (OSError, MemoryError):
            raise
        except Exception as error:  # zipfile and its codecs raise many kinds on damaged files.
            raise OSError(
                f"what it holds would be lost ({reason_of(error)}); move it, or use another name"
            ) from None

    def _outdated(self) -> set[str]:
        """The arrays of this scene's last save that neither this one nor another file names."""
        names = _saved_names_in(self._scene_file) - self.arrays.keys()
        for other in self._other_scene_files() if names else ():
            names -= _saved_names_in(other)
        return names

    def _other_scene_files(self) -> Iterator[Path]:
        """Those that could name the sidecar, with copies such as hill.toml~ and hill.bak."""
        below = itertools.islice(os.walk(self._project), _MOST_SEARCHED_FOLDERS)
        above = (*self.path.parents, *Path(os.path.realpath(self.path)).parents)
        for folder in {*above, *(Path(folder) for folder, _, _ in below)}:
            with contextlib.suppress(OSError):
                for path in folder.iterdir():
                    is_akin = path.stem == self._scene_file.stem
                    is_scene = is_akin or SCENE_SUFFIX in path.name.lower()
                    if is_scene and Path(os.path.realpath(path)) != self._scene_file:
                        yield path


def _saved_names_in(path: Path) -> set[str]:
    """Found without parsing, so that a file with a mistake in it keeps its arrays too."""
    with contextlib.suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_BYTES:
            return set(_NAME.findall(path.read_text(encoding="latin-1")))
    return set()
