"""The files that a folder or a pattern stands for."""

from __future__ import annotations

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import suffix_of
from skyvale.formats.godot.loading import open_resource
from skyvale.formats.godot.resources import BINARY_SUFFIXES
from skyvale.formats.project import MAX_RESOURCE_BYTES, RESOURCE_SUFFIXES, SHADER_SUFFIXES
from skyvale.formats.toml import SCENE_SUFFIX
from skyvale.sky.language.parse.declarations import OTHER_SHADER_TYPES

_SUFFIXES = (*SHADER_SUFFIXES, *RESOURCE_SUFFIXES, *BINARY_SUFFIXES, SCENE_SUFFIX)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_SHADER_TYPE = re.compile(r"\bshader_type\s+(\w+)")
_SKY_CLASS = re.compile(r'type="(?:WorldEnvironment|Environment|Sky|\w+SkyMaterial)"')
_MATERIAL = re.compile(r'\A[^\n]*type="ShaderMaterial"')
# Our scene files begin with their format, or else have one of our tables.
_SCENE = re.compile(
    r"\A(?:\s|#[^\n]*)*+format\s*=\s*\d|^\[(?:valley|landscape|sky)\b", re.MULTILINE
)


def files_named(path: Path, project: Path | None, skipped: Counter[str]) -> list[Path]:
    """`skipped` counts the files in folders that are passed over, by the reason."""
    files: list[Path] = []
    for each in _matches(path):
        files += _skies_in(each, project, skipped) if each.is_dir() else [each]
    if not files:
        raise SkyvaleError(f"there are no skies in {path}")
    return list(dict.fromkeys(files))


def _matches(path: Path) -> list[Path]:
    """The shells of Windows leave patterns to the program. There, brackets are part of a name."""
    pattern = str(path)
    if os.path.lexists(path) or not glob.has_magic(pattern):
        return [path]
    for each in pattern.replace("[", "[[]"), pattern:
        if found := glob.glob(each, recursive=True):  # noqa: PTH207
            return sorted(map(Path, found))
    raise SkyvaleError("no file matches this pattern")


def _skies_in(folder: Path, project: Path | None, skipped: Counter[str]) -> Iterator[Path]:
    top = folder.resolve()
    for parent, children, names in os.walk(folder):
        children[:] = sorted(child for child in children if not child.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if suffix_of(path) not in _SUFFIXES or not path.is_file():
                continue
            if not path.resolve().is_relative_to(top):
                skipped["linked from outside the folder"] += 1
            elif reason := _reason_to_skip(path, project):
                skipped[reason] += 1
            else:
                yield path


def _reason_to_skip(path: Path, project: Path | None) -> str | None:
    """A file that cannot be read, or whose shader type is misspelt, is checked to say why."""
    suffix = suffix_of(path)
    if suffix in BINARY_SUFFIXES:
        return "binary"
    try:
        with path.open("rb") as stream:
            text = stream.read(MAX_RESOURCE_BYTES).decode("utf-8-sig", errors="replace")
        if suffix == SCENE_SUFFIX:
            return None if _SCENE.search(text) else "with no sky"
        if _MATERIAL.match(text) and (shader := open_resource(path, project).link("shader")):
            text = shader.text("code") or shader.library.project.text(shader.path)
        elif suffix in RESOURCE_SUFFIXES:
            types = set(_SHADER_TYPE.findall(text)).difference(OTHER_SHADER_TYPES)
            return None if types or _SKY_CLASS.search(text) else "with no sky"
    except (OSError, SkyvaleError):
        return None
    declared = _SHADER_TYPE.search(_COMMENT.sub(" ", text))
    return "of another shader type" if declared and declared[1] in OTHER_SHADER_TYPES else None
