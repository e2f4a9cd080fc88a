"""TOML values that know where they were written, so that a fault can name its line."""

from __future__ import annotations

import contextlib
import re
import tomllib
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from skyvale.core.errors import FileError, SkyvaleError, SkyvaleWarning, near_miss

MAX_BYTES = 16 << 20
MAX_DEPTH = 32

_SYNTAX_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
_TOO_DEEP = f"tables and lists may be nested {MAX_DEPTH} deep"
_MARK = "__at"


@dataclass(frozen=True, slots=True)
class Entry:
    """The `value` that `keys` lead to in the `text` of the file `path`."""

    value: Any
    path: Path
    text: str = ""
    keys: tuple[str | int, ...] = ()

    @classmethod
    def parse(cls, text: str, path: Path) -> Entry:
        """The top table of a file."""
        if found := _LONG_KEY.search(text):  # tomllib's time grows with the square of its parts.
            raise _error_at(_TOO_DEEP, path, text, found.start())
        try:
            return cls(tomllib.loads(text), path, text)
        except RecursionError:
            raise FileError(_TOO_DEEP, path) from None
        except ValueError as error:
            place, lines = _SYNTAX_PLACE.fullmatch(str(error)), text.split("\n")
            message = f"this is not TOML: {place[1] if place else error}"
            if place and place[2]:
                line, column = int(place[2]), int(place[3])
                raise FileError(message, path, line, column, lines[line - 1]) from None
            raise _error_at(message, path, text, len(text.rstrip())) from None

    @property
    def name(self) -> str:
        """The dotted key, for messages."""
        return ".".join(key for key in self.keys if isinstance(key, str)) or "a scene file"

    @property
    def is_table(self) -> bool:
        return isinstance(self.value, dict)

    def table(self, known: Collection[str] | None = None) -> dict[str, Entry]:
        """The entries of a table. With `known`, any other key is refused."""
        if not self.is_table:
            self.fail(f"{self.name} must be a table")
        entries = {key: self._child(key) for key in self.value}
        for key, entry in entries.items():
            if known is not None and key not in known:
                hint = near_miss(key, known) or f"; its keys are {', '.join(known)}"
                entry.fail(f"{self.name} has no key '{key}'{hint}")
        return entries

    def items(self) -> list[Entry]:
        """The entries of a list."""
        if not isinstance(self.value, list):
            self.fail(f"{self.name} must be a list; head each of its tables with [[{self.name}]]")
        return [self._child(index) for index in range(len(self.value))]

    def string(self) -> str:
        if not isinstance(self.value, str):
            self.fail(f"{self.name} must be text in quotes")
        return self.value

    def fail(self, message: str) -> NoReturn:
        raise self._error(message) from None

    def warn(self, message: str) -> None:
        warnings.warn(str(self._error(message)).partition("\n")[0], SkyvaleWarning, stacklevel=2)

    def _error(self, message: str) -> FileError:
        offsets = (_offset(self.text, self.keys[:end]) for end in range(len(self.keys), 0, -1))
        offset = next((found for found in offsets if found is not None), None)
        if offset is None:
            return FileError(message, self.path)
        return _error_at(message, self.path, self.text, offset)

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this entry's place on errors that name no file of their own."""
        try:
            yield
        except SkyvaleError as error:
            if isinstance(error, FileError) and error.path is not None:
                raise
            self.fail(str(error))

    @contextlib.contextmanager
    def blamed_by_line(self) -> Iterator[None]:
        """Move errors in the code that this entry holds to their line in the file."""
        code = self.string()
        try:
            yield
        except FileError as error:
            start = self.text.find(code, _offset(self.text, self.keys) or 0)
            if error.path or not error.line or start < 0:
                raise
            line = error.line + self.text.count("\n", 0, start)
            parts = error.column, error.source_line, error.notes
            raise type(error)(error.message, self.path, line, *parts) from None

    def _child(self, key: str | int) -> Entry:
        if len(self.keys) >= MAX_DEPTH:
            self.fail(_TOO_DEEP)
        return Entry(self.value[key], self.path, self.text, (*self.keys, key))


def _error_at(message: str, path: Path, text: str, offset: int) -> FileError:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0]
    return FileError(message, path, text.count("\n", 0, offset) + 1, offset - start + 1, line)


def _offset(text: str, keys: tuple[str | int, ...]) -> int | None:
    """Where a key, or the [[heading]] of a list's item, stands in `text`.

    tomllib keeps no positions. So each use of the key's name is marked with its offset, and the
    text is parsed again.
    """
    *parents, word = keys
    index = None
    if isinstance(word, int):
        index, (*parents, word) = word, parents
    if not isinstance(word, str) or not word:
        return None
    ending = r"""(?=["']?[ \t]*\]\])""" if index is not None else r"""(?=["']?[ \t]*[.=\]])"""
    # A key of digits is looked for only where a line starts, since numbers elsewhere look the same.
    start = r"(?:(?<=\n)|(?<=\n\[))" if word.isdigit() else r"(?<![\w-])"
    pattern = rf"{start}{re.escape(word)}{ending}"
    try:
        tables: list[Any] = [
            tomllib.loads(re.sub(pattern, lambda m: f"{m[0]}{_MARK}{m.start()}", text))
        ]
        for key in parents:
            tables = [
                table[name]
                for table in tables
                for name in ([key] if key != word else _marked(table, word))
            ]
        offsets = [int(n.rpartition(_MARK)[2]) for table in tables for n in _marked(table, word)]
        return sorted(offsets)[index or 0]
    except (ValueError, LookupError, TypeError):
        return None


def _marked(table: dict[str, Any], word: str) -> list[str]:
    return [name for name in table if name.startswith(word + _MARK)]
