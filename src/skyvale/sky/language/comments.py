"""What an author wrote about a declaration."""

from __future__ import annotations

import re

from skyvale.sky.language.tokens import Token

_MOST_LINES = 40
_TAGS = re.compile(r"\[/?(?:b|i|u|s|code|codeblock|center|color|url)(?:=[^\]]*)?\]")  # BBCode.


def comment_on(token: Token) -> str:
    """The /** */ before the token's line, as Godot shows it. Else the // above it or after it."""
    text, starts = token.source.text, token.source.line_starts
    above = text[starts[max(token.line - 1 - _MOST_LINES, 0)] : starts[token.line - 1]]
    rest = text[token.offset : starts[token.line]]
    before, _, declaration = (above + text[starts[token.line - 1] : token.offset]).rpartition("*/")
    _, opening, block = before.rpartition("/*")
    if opening and block.startswith("*") and not re.search("[;{}]", declaration):
        lines = [line.strip().removeprefix("*") for line in block.split("\n")]
    else:
        lines = rest.split("//", 1)[1:]
        for line in reversed(above.split("\n")[:-1]):
            if not line.lstrip().startswith("//") or line.rstrip().endswith(";"):
                break
            lines.insert(0, line.strip().lstrip("/"))
    return _TAGS.sub("", " ".join(" ".join(lines).split())).replace("[br]", "\n")
