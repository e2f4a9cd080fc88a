"""Tokens as text again, with the author's layout and comments, and without directives."""

from __future__ import annotations

import re
from collections.abc import Iterable

from skyvale.sky.language.godot.reading import Edit, Reading
from skyvale.sky.language.tokens import Source, Token

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_LAYOUT = re.compile(rf"(?:\s|{_COMMENT})*+", re.DOTALL)
_PIECE = re.compile(rf"(?:\s|{_COMMENT})++|(.)", re.DOTALL)


def printed(reading: Reading, edits: Iterable[Edit], span: range | None = None) -> str:
    """The tokens in `span`, or all. The edits must not overlap."""
    inserted: dict[int, str] = {}
    replaced: dict[int, str] = {}
    for where, text in edits:
        if where:
            replaced |= dict.fromkeys(where, "") | {where.start: text}
        else:
            inserted[where.start] = inserted.get(where.start, "") + text
    span = span or range(len(reading.tokens))
    first = reading.tokens[span.start]
    reached = {first.source: first.offset} if span.start else {}
    parts = []
    for at in span:
        token = reading.tokens[at]
        gap, new = _gap_before(token, reached), inserted.get(at, "")
        if replaced.get(at) == "":  # Its comments go with it.
            gap = ""
        parts += [new, gap] if new.startswith((")", "\n")) else [gap, new]
        parts.append(replaced.get(at, token.text))
    return re.sub(r"\n\s*\n", "\n\n", "".join(parts)).strip() + "\n"


def _gap_before(token: Token, reached: dict[Source, int]) -> str:
    """`reached` is how far each file has been printed. A macro's tokens all lie at its name."""
    text, start = token.source.text, reached.get(token.source, 0)
    if token.offset < start:
        return " "
    reached[token.source] = token.offset + 1
    if text.startswith(token.text, token.offset):
        reached[token.source] = token.offset + len(token.text)
    gap = text[start : token.offset]
    if not _LAYOUT.fullmatch(gap):  # It holds a directive, or what is left of a macro's call.
        *_, last = _PIECE.finditer(gap)
        gap = " " if last[1] else last[0]
    return gap if start else "\n\n" + gap
