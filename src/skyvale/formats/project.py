"""A project's folder: what paths mean in it, and the only way that its files are opened.

Skies, models and scene files all name their other files by Godot's rules.
"""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from skyvale.core.errors import SkyvaleError, printable
from skyvale.core.files import FileName, checked_path, read_text, suffix_of

PROJECT_FILE = "project.godot"
SHADER_SUFFIXES = (".gdshader", ".reckfellshader")
INCLUDE_SUFFIXES = (".gdshaderinc", ".reckfellshaderinc", *SHADER_SUFFIXES)
RESOURCE_SUFFIXES = (".tres", ".tscn")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".exr", ".hdr")

MAX_SHADER_BYTES = 4 << 20
MAX_RESOURCE_BYTES = 128 << 20
MAX_SEARCHED_FILES = 200_000
MAX_PATH_LENGTH = 4096

_SCHEME = re.compile(r"(?:res|asset)://+", re.IGNORECASE)
_ADD_ON = re.compile(r"addons/[^/]+/", re.IGNORECASE)
_UID = re.compile(rb'(?:^|uid=")(uid://\w+)')
_IMPORTED = re.compile(r"\.godot/imported/.*-([0-9a-f]{32})\.")


class Project:
    """The folder that `res://` stands for, seen from the file `start`.

    It is `folder` if that is given, else the nearest one with a project.godot. Without either it
    begins as the file's own folder, and grows to the nearest ancestor under which each path
    resolves, but never past the top of a Git checkout, nor to the home or root folder.
    """

    def __init__(self, start: Path, folder: FileName | None = None) -> None:
        if folder is None:
            folder = next((f for f in start.parents if os.path.lexists(f / PROJECT_FILE)), None)
        elif not os.path.isdir(checked_path("project", folder)):  # noqa: PTH112
            raise SkyvaleError(printable(f"the project folder {folder} does not exist"))
        self.bases = [Path(folder).resolve()] if folder else list(_possible_roots(start.parent))
        self.root = self.bases[0]
        self.declared = folder is not None
        self.sources: dict[Path, None] = {start: None}
        self._found: dict[tuple[str, Path, str], Path | None] = {}

    @classmethod
    def of(cls, start: Path, project: FileName | Project | None) -> Project:
        return project if isinstance(project, Project) else cls(start, project)

    @classmethod
    def fixed(cls, start: Path, folder: FileName | None) -> Project:
        """One that never grows: without a folder or a project.godot it is the file's own."""
        project = cls(start, folder)
        return project if project.declared else cls(start, start.parent)

    def around(self, path: Path) -> Project:
        """The project of a file that `find` gave. It is no wider, and adds to these `sources`."""
        inner = Project(path)
        inner.bases = [base for base in inner.bases if base.is_relative_to(self.root)]
        if not inner.bases or (not inner.declared and self.root not in inner.bases):
            inner.bases.append(self.root)
        inner.root, inner.sources = inner.bases[0], self.sources
        return inner

    def find(self, name: str, source: Path, uid: str = "") -> Path:
        """The file that `source` calls `name`. As in Godot, a known `uid` wins over the path."""
        if (name, source, uid) not in self._found:
            path = self._search(name, source, uid)
            self._found[name, source, uid] = path and self._confined(path)
        if path := self._found[name, source, uid]:
            self.sources[path] = None
            return path
        raise SkyvaleError(f"there is no file '{name}' in the project folder {self.root}")

    def _search(self, name: str, source: Path, uid: str) -> Path | None:
        if name.startswith("uid://") and len(name) <= MAX_PATH_LENGTH:
            path, uid = None, name
        else:
            path = self.locate(name, source)
        # Only a declared project is searched for a uid while the path leads somewhere.
        if uid and (path is None or (self.declared and self._uid_of(path) != uid)):
            path = self._by_uid.get(uid, path)
        if path is None and (imported := _IMPORTED.search(name)):
            path = self._by_import_digest.get(imported[1])
        return path

    def locate(self, name: str, source: Path) -> Path | None:
        """Where a path leads, if anywhere. Nothing is opened."""
        if len(name) > MAX_PATH_LENGTH:
            raise SkyvaleError(f"a path may have {MAX_PATH_LENGTH} characters, not {len(name):,}")
        name = name.replace("\\", "/")
        scheme = _SCHEME.match(name)
        for base in self.bases:
            if not scheme:
                candidates = [source.parent / name]
            else:
                candidates = [base / name[scheme.end() :]]
                add_on = _ADD_ON.match(name, scheme.end())
                if add_on and not os.path.lexists(base / PROJECT_FILE):
                    candidates.append(base / name[add_on.end() :])
            for candidate in (Path(os.path.normpath(c)) for c in candidates):
                if candidate.is_relative_to(base) and (path := _in_any_case(base, candidate)):
                    self.root = min(self.root, base, key=lambda folder: len(folder.parts))
                    return path
        if not candidate.is_relative_to(base):
            raise SkyvaleError(f"'{name}' lies outside the project folder {self.root}")
        return None

    def _confined(self, path: Path) -> Path:
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.root):
            raise SkyvaleError(
                f"{path} is a link that leads outside the project folder {self.root}"
            )
        if not real.is_file():
            raise SkyvaleError(f"{path} is not a file")
        return real

    def text(self, path: Path, limit: int = MAX_RESOURCE_BYTES) -> str:
        """The text of a file that `find` gave."""
        self.sources[path] = None
        return read_text(path, limit)

    def read_include(self, name: str, source: Path | None) -> tuple[Path, str]:
        assert source is not None
        path = self.find(name, source)
        if suffix_of(path) not in INCLUDE_SUFFIXES:
            raise SkyvaleError(f"only .gdshaderinc files can be included, not '{name}'")
        return path, self.text(path, MAX_SHADER_BYTES)

    def optional_file(self, path: Path) -> Path | None:
        """The real path of a file that need not be there, such as an image's .import file."""
        is_there = os.path.lexists(path) and path.is_relative_to(self.root)
        return self._confined(path) if is_there else None

    def _uid_of(self, path: Path) -> str | None:
        """The uid in the header of a text resource, or in another file's sidecar."""
        text = suffix_of(path) in RESOURCE_SUFFIXES
        for holder in [path] if text else [Path(f"{path}.import"), Path(f"{path}.uid")]:
            try:
                with self._confined(holder).open("rb") as stream:
                    head = stream.readline(1024) if text else stream.read(1024)
            except (SkyvaleError, OSError):
                continue
            if found := _UID.search(head.removeprefix(b"\xef\xbb\xbf")):
                return found[1].decode()
        return None

    @cached_property
    def _files(self) -> list[Path]:
        """Files of the kinds that a sky uses, in the folders that Godot would scan."""
        suffixes = INCLUDE_SUFFIXES + RESOURCE_SUFFIXES + IMAGE_SUFFIXES
        found: list[Path] = []
        seen = 0
        for folder, children, names in os.walk(self.root):
            seen += len(children) + len(names)
            ignored = ".gdignore" in names or seen > MAX_SEARCHED_FILES
            children[:] = [] if ignored else sorted(c for c in children if not c.startswith("."))
            if not ignored:
                found += [Path(folder, n) for n in sorted(names) if n.lower().endswith(suffixes)]
        return found

    @cached_property
    def _by_uid(self) -> dict[str | None, Path]:
        return {self._uid_of(path): path for path in reversed(self._files)}

    @cached_property
    def _by_import_digest(self) -> dict[str, Path]:
        """Godot names an image's imported copy after the MD5 of its res:// path."""
        names = {
            os.fsencode(f"res://{p.relative_to(self.root).as_posix()}"): p for p in self._files
        }
        return {hashlib.md5(n, usedforsecurity=False).hexdigest(): p for n, p in names.items()}


def _possible_roots(folder: Path) -> Iterator[Path]:
    yield folder
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111
    for parent in folder.parents[:-1]:
        if os.path.lexists(folder / ".git") or home.is_relative_to(parent):
            return
        yield (folder := parent)


def _in_any_case(base: Path, path: Path) -> Path | None:
    """`path`, or what it would be on a disk that ignores letter case, as Windows and macOS do."""
    found = base
    for part in path.relative_to(base).parts:
        if not os.path.lexists(found / part):
            try:
                names = sorted(child.name for child in found.iterdir())
            except OSError:
                return None
            part = next((name for name in names if _folded(name) == _folded(part)), "")
        if not part:
            return None
        found /= part
    return found


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
