"""Reading tokens one by one."""

from __future__ import annotations

import re

from skyvale.core.errors import ShaderError
from skyvale.sky.language import limits
from skyvale.sky.language.parse.recovery import Faults
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.types import FLOAT, INT, TYPES, UINT, Type

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {symbol: at for at, level in enumerate(_LEVELS, 1) for symbol in level.split()}
PRECISIONS = ("lowp", "mediump", "highp")
KEYWORDS = {
    *TYPES,
    *PRECISIONS,
    *("true", "false", "const", "struct", "uniform", "varying", "group_uniforms"),
    *("shader_type", "render_mode", "in", "out", "inout", "if", "else", "for", "while", "do"),
    *("switch", "case", "default", "break", "continue", "return", "discard"),
}
_NO_TYPE = KEYWORDS - TYPES.keys()
_INTEGER = re.compile(r"(?:0x([0-9a-f]+)|(\d+))(u?)")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+)f?")
LARGEST_FLOAT = 3.4028234663852886e38


class Cursor:
    def __init__(self, tokens: list[Token], start: Token) -> None:
        """`start` is where a fault is reported if there are no tokens."""
        last = tokens[-1] if tokens else start
        self._tokens = [*tokens, *[Token("end", "", last.source, last.offset)] * 2]
        self.position = 0
        self.token = self._tokens[0]
        self.nesting = 0
        self.deepest = 0
        self.faults = Faults()

    @property
    def following(self) -> Token:
        return self._tokens[self.position + 1]

    def take(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.position += 1
            self.token = self._tokens[self.position]
        return token

    def span_from(self, start: int) -> range:
        return range(start, self.position)

    def skip_fault(self, error: ShaderError, start: int) -> None:
        """Go on after the statement or declaration that begins at `start`."""
        self.position = self.faults.skip(error, self._tokens, start)
        self.token = self._tokens[self.position]

    def accept(self, text: str) -> bool:
        if self.token.text != text:
            return False
        self.take()
        return True

    def expect(self, text: str) -> Token:
        if self.token.text != text:
            raise self.unexpected(f"'{text}'{self.line_before() if text == ';' else ''}")
        return self.take()

    def line_before(self) -> str:
        """Words for where a forgotten ';' belongs, if that is on an earlier line."""
        last = self._tokens[self.position - 1]
        is_earlier = last.source is self.token.source and last.line < self.token.line
        return f" at the end of line {last.line}" if is_earlier else ""

    def defines_later(self, name: str) -> bool:
        """Whether a function of this name is defined in the tokens that are left."""
        rest = self._tokens[self.position :]
        return any(
            (type.kind, word.text, bracket.text) == ("name", name, "(")
            and type.text not in _NO_TYPE
            for type, word, bracket in zip(rest, rest[1:], rest[2:], strict=False)
        )

    def name(self, what: str = "a name") -> Token:
        if self.token.kind != "name" or self.token.text in KEYWORDS:
            raise self.unexpected(what)
        return self.take()

    def unexpected(self, wanted: str) -> ShaderError:
        token = self.token
        if token.kind == "stray":
            if token.text[0] == '"':
                return token.error("this string is never closed")
            return token.error(f"unexpected character {token.text!r} (U+{ord(token.text):04X})")
        found = "the end" if token.kind == "end" else f"'{token.text}'"
        if token.text in KEYWORDS:
            found = f"the keyword {found}"
        return token.error(f"expected {wanted}, found {found}")

    def descend(self, levels: int) -> None:
        """Go deeper. The caller takes `levels` off `nesting` again."""
        self.nesting += levels
        if self.nesting > self.deepest:
            if self.nesting > limits.NESTING:
                raise self.token.error(
                    f"the code is nested too deeply: the limit is {limits.NESTING} levels, "
                    f"of which a block takes {limits.STATEMENT_NESTING}"
                )
            self.deepest = self.nesting


def read_number(token: Token) -> tuple[Type, float]:
    text = token.text.lower()
    if match := _FLOAT.fullmatch(text):
        return FLOAT, min(float(match[1]), LARGEST_FLOAT)
    if match := _INTEGER.fullmatch(text):
        value = int(match[1], 16) if match[1] else int(match[2])
        if value >= 2**32:
            raise token.error(f"{token.text} does not fit in 32 bits")
        return UINT if match[3] else INT, value
    hint = f"; write {text[:-1]}.0" if text[-1] == "f" and text[:-1].isdigit() else ""
    raise token.error(f"'{token.text}' is not a number{hint}")
