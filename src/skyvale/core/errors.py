"""Every error and warning that a user can cause."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

# Comparing two names takes time in the product of their lengths.
_LONGEST_NEAR_MISS = 64
_MOST_CANDIDATES = 4000


class SkyvaleError(Exception):
    """A fault in the input or the machine. The message is written for the user."""


class FileError(SkyvaleError):
    """A fault at a place in a text file.

    Attributes:
        path: The file, or `None` for text that has none.
        line: It counts from 1, as does `column`. Either is `None` if it is not known.
        message: The fault alone. `str(error)` adds its place, and shows the line.
    """

    def __init__(
        self,
        message: str,
        path: Path | None = None,
        line: int | None = None,
        column: int | None = None,
        source_line: str | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message, path, line, column, source_line, notes)
        self.message = message
        self.path = path
        self.line = line
        self.column = column
        self.source_line = source_line
        self.notes = notes

    def __str__(self) -> str:
        parts = (self.path or "<code>", self.line, self.column)
        place = ":".join(str(part) for part in parts if part is not None)
        lines = [f"{place}: {self.message}"]
        if self.source_line is not None:
            lines += _excerpt(self.source_line, self.column)
        return "\n".join(printable(line) for line in [*lines, *self.notes])


class ShaderError(FileError):
    """A fault in a sky shader, at the author's `path`, `line` and `column`.

    Attributes:
        others: The further faults that were found after this one.
    """

    others: tuple[ShaderError, ...] = ()


class SkyvaleWarning(UserWarning):
    """Something was asked for that is drawn differently, or not at all."""


def printable(text: str) -> str:
    """`text` without control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def brief(value: object) -> str:
    """A refused value as a message shows it: itself if that is short, or else what it is."""
    if isinstance(shape := getattr(value, "shape", None), tuple) and shape:
        return f"an array of {' × '.join(map(str, shape))} {getattr(value, 'dtype', 'values')}"
    text = repr(value)
    return text if len(text) < 60 else f"this {type(value).__name__}"


def reason_of(error: Exception) -> str:
    """What went wrong, without the number and the path that an OSError adds."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def near_miss(name: str, known: Iterable[str]) -> str:
    """A clause that suggests the known name closest to `name`, or nothing."""
    from difflib import get_close_matches

    if len(name) > _LONGEST_NEAR_MISS:
        return ""
    folded = {candidate.casefold(): candidate for candidate in islice(known, _MOST_CANDIDATES)}
    matches = get_close_matches(name.casefold(), folded, n=1, cutoff=0.7)
    return f"; did you mean '{folded[matches[0]]}'?" if matches else ""


def _excerpt(source_line: str, column: int | None, width: int = 120) -> list[str]:
    """The part of a line around `column`, and a caret under it."""
    start = max(0, (column or 1) - width)
    shown = ["    " + source_line[start : start + 2 * width].rstrip()]
    return shown if column is None else [*shown, " " * (3 + column - start) + "^"]


def print_error(text: str) -> None:
    """Its lines, without what else a terminal would obey."""
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)
