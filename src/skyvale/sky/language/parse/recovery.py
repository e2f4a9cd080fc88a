"""Reading on after a fault, so that one check finds several."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from skyvale.core.errors import ShaderError
from skyvale.sky.language.tokens import Token

_MOST_FAULTS = 20
_UNKNOWN = re.compile(r"unknown (?:name|function|type) '(\w+)'")


class Faults:
    def __init__(self) -> None:
        self.found: list[ShaderError] = []
        self.skips = 0
        self._lost_names: set[str] = set()

    def skip(self, error: ShaderError, tokens: Sequence[Token], start: int) -> int:
        """Note the fault of the statement or declaration at `start`, and say where the next begins.

        Where that cannot be told, all the faults so far are raised.
        """
        if error in self.found:  # An inner block gave up.
            raise error
        unknown = _UNKNOWN.match(error.message)
        if not (unknown and unknown[1] in self._lost_names):
            self.found.append(error)
        self.skips += 1
        end = _end_of(tokens, start)
        if end is None or self.skips >= _MOST_FAULTS or "is a '}' missing" in error.message:
            raise self.together()
        for before, name in pairwise(tokens[start:end]):  # Any that it may have declared.
            if name.kind == "name" and (before.kind == "name" or before.text in (",", "]")):
                self._lost_names.add(name.text)
        return end

    def together(self) -> ShaderError:
        first, *others = self.found
        first.others = tuple(others)
        return first


def _end_of(tokens: Sequence[Token], start: int) -> int | None:
    braces = brackets = 0
    for at in range(start, len(tokens) - 1):
        text = tokens[at].text
        braces += (text == "{") - (text == "}")
        brackets += (text == "(") - (text == ")")
        if braces < 0:
            return at if at > start else None
        in_header = brackets > 0 and tokens[start].text == "for"
        goes_on = ("else", ";", ",", ")") if text == "}" else ("else",)
        is_last = text in (";", "}") and not braces and not in_header
        if is_last and tokens[at + 1].text not in goes_on:
            return at + 1
    return None
