"""Adding declarations to a Godot text file, and taking out those that an edit left unused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from skyvale.formats.godot.syntax import STRING, Section, parse_sections

REFERENCE = re.compile(rf'{STRING}|\b(Ext|Sub)Resource\(\s*"?([^")\s]*)"?\s*\)', re.S)

_KINDS = {"ext_resource": "Ext", "sub_resource": "Sub"}


def with_declarations(
    text: str, path: Path, user_line: int, external: Sequence[str], embedded: Sequence[str]
) -> str:
    """Godot reads files first, and then each sub-resource before the section that uses it."""
    lines, newline = text.split("\n"), "\r\n" if "\r\n" in text else "\n"
    first = _sections(text, path)[1].line
    for line, parts in ((user_line, embedded), (first, external)):
        added = "".join(f"{part}\n\n" for part in parts).replace("\n", newline)
        lines[line - 1] = added + lines[line - 1]
    return "\n".join(lines)


def without_unused(text: str, path: Path, before: str) -> str:
    """Without the declarations that the text `before` used, and `text` does not."""
    while True:
        unused, sections = _used(before) - _used(text), _sections(text, path)
        lines = text.split("\n")
        for section, following in zip(sections[-2::-1], sections[::-1], strict=False):
            if (_KINDS.get(section.tag), section.text("id")) in unused:
                del lines[section.line - 1 : following.line - 1]
        if text == (text := "\n".join(lines)):
            return text


def _sections(text: str, path: Path) -> list[Section]:
    return parse_sections(text.removeprefix("\ufeff"), path)[1:]


def _used(text: str) -> set[tuple[str, str]]:
    return set(REFERENCE.findall(text))
