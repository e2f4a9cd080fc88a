"""A checked shader as its tokens, and edits to them."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import NamedTuple

from skyvale.sky.language.parse.declarations import ShaderParser
from skyvale.sky.language.parse.preprocess import Preprocessor
from skyvale.sky.language.program import ReadInclude
from skyvale.sky.language.tokens import Token, open_source
from skyvale.sky.language.tree import Expression, Symbol


class Edit(NamedTuple):
    """`text` replaces the tokens in `span`. If there are none, it goes before its start."""

    span: range
    text: str


class Refusal(NamedTuple):
    """Something that Godot would not compile, and edits that keep its meaning, if any are known."""

    token: Token
    message: str
    repair: tuple[Edit, ...] = ()


class Reading:
    def __init__(self, code: str, path: Path | None, read_include: ReadInclude | None) -> None:
        self.source = open_source(code, path)
        self.preprocessor = Preprocessor(read_include)
        self.preprocessor.read(self.source)
        self.tokens = list(map(copy, self.preprocessor.tokens))  # A macro may repeat a token.
        self.place = {token: at for at, token in enumerate(self.tokens)}
        self.parser = ShaderParser(self.tokens, Token("end", "", self.source, 0))
        self.parser.read()
        self.notes = self.parser.notes
        self.uses: dict[Symbol, list[Token]] = {}
        for name in self.notes.names:
            self.uses.setdefault(name.symbol, []).append(name.token)

    def text_at(self, at: int) -> str:
        return self.tokens[at].text if at < len(self.tokens) else ""

    def span(self, value: Expression) -> range:
        """Of an argument, an initial value or any other expression that is not part of one."""
        return self.notes.spans[value.token]

    def next_of(self, text: str, start: int) -> int:
        return next(at for at in range(start, len(self.tokens)) if self.text_at(at) == text)

    def last_of(self, text: str, end: int) -> int:
        return next(at for at in reversed(range(end)) if self.text_at(at) == text)

    def closing(self, at: int) -> int:
        """The place of the bracket that closes the one `at`."""
        opening, depth = self.text_at(at), 0
        closing = {"(": ")", "{": "}"}[opening]
        while depth := depth + (self.text_at(at) == opening) - (self.text_at(at) == closing):
            at += 1
        return at

    def replacing(self, token: Token, text: str) -> Edit:
        return Edit(range(self.place[token], self.place[token] + 1), text)

    def wrapping(self, value: Expression, type: object) -> tuple[Edit, ...]:
        span = self.span(value)
        return before(span.start, f"{type}("), before(span.stop, ")")

    def renaming(self, name: Token, symbol: Symbol) -> tuple[Edit, ...]:
        """Of a variable. A uniform's name is what its values go by, so that stays."""
        tokens: Iterable[Token] = (name, *self.uses.get(symbol, ()))
        new = f"{name.text}_{self.place[name]}"
        return () if symbol.kind == "uniform" else tuple(self.replacing(t, new) for t in tokens)


def before(at: int, text: str) -> Edit:
    return Edit(range(at, at), text)
