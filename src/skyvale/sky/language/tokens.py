"""Source text, and the tokens that remember their place in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from skyvale.core.errors import ShaderError
from skyvale.sky.language import limits

_TOKEN = re.compile(
    r"""[ \t\f\v]*(?:
      (?P<name>[A-Za-z_]\w*)
    | (?P<number>0[xX]\w*|\.?\d(?:[eE][-+]\d|[\w.])*)
    | (?P<newline>(?://[^\n]*)?(?:\n|\Z))
    | (?P<skipped>/\*.*?\*/|\\[ \t]*(?://[^\n]*)?\n)
    | (?P<unclosed>/\*)
    | (?P<symbol><<=?|>>=?|\+\+|--|&&|\|\||\#\#|[-+*/%&|^<>=!]=?|[(){}\[\],;:?.~\#])
    | (?P<string>"(?:[^"\\\n]|\\[^\n])*+")
    | (?P<stray>"[^\n]*|.)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text, and the `#include` that brought it in."""

    text: str
    path: Path | None
    included_at: Token | None = None

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, and of one after the last."""
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]


@dataclass(eq=False, slots=True)
class Token:
    kind: str
    text: str
    source: Source
    offset: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.source.line_starts[self.line - 1] + 1

    @property
    def place(self) -> str:
        return f"{self.source.path or '<code>'}:{self.line}:{self.column}"

    def error(self, message: str) -> ShaderError:
        """A fault at this token, with the chain of includes that leads to it."""
        notes = []
        directive = self.source.included_at
        while directive is not None:
            notes.append(f"  included from {directive.place}")
            directive = directive.source.included_at
        start, end = self.source.line_starts[self.line - 1 : self.line + 1]
        text = self.source.text[start : end - 1]
        return ShaderError(message, self.source.path, self.line, self.column, text, tuple(notes))


def open_source(text: str, path: Path | None, included_at: Token | None = None) -> Source:
    """A source without its byte order mark, and with one kind of line ending."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Source(text, path, included_at)


def scan(source: Source, room: int) -> list[list[Token]]:
    """The tokens of each line that has any, `room` at most. A backslash joins two lines."""
    lines: list[list[Token]] = []
    line: list[Token] = []
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup
        assert kind is not None
        text = match[kind]
        if kind == "newline" or (kind == "skipped" and text[0] == "/" and "\n" in text):
            if line:
                lines.append(line)
                line = []
        elif kind != "skipped":
            token = Token(kind, text, source, match.start(kind))
            line.append(token)
            room -= 1
            if kind == "unclosed":
                raise token.error("this comment is never closed with */")
            if room < 0:
                raise token.error(f"the shader has more than {limits.TOKENS:,} tokens")
            if len(text) > limits.TOKEN_LENGTH and kind != "stray":
                raise token.error(f"a word may have {limits.TOKEN_LENGTH} characters at most")
    return lines


def kind_of(text: str) -> str | None:
    """The kind of token that `text` is, or None if it is not exactly one."""
    match = _TOKEN.match(text)
    return match.lastgroup if match and match.end() == len(text) else None
