"""Remembering the files that a part of a scene was read from, so that no output replaces one."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from skyvale.core.settings import Settings
from skyvale.scene.sky import Shader

_FILES = "_files"


def remember_sources(part: Settings | Shader, files: Collection[Path]) -> None:
    """Copies of the part remember them too. It is no edit, so the revision stays."""
    vars(part)[_FILES] = files


def sources_of(whole: object) -> tuple[Path, ...]:
    """The files that `whole` and everything in it remember."""
    files: dict[Path, None] = {}
    seen: set[int] = set()  # Parts are shared, and so are the files of one load.

    def visit(part: object) -> None:
        if id(part) in seen:
            return
        if isinstance(part, Settings | Shader):
            seen.add(id(part))
            own = vars(part).get(_FILES, ())
            if id(own) not in seen:
                seen.add(id(own))
                files.update(dict.fromkeys(own))
            part = vars(part)
        if isinstance(part, dict | list | tuple):
            for inner in part.values() if isinstance(part, dict) else part:
                visit(inner)

    visit(whole)
    return tuple(files)
