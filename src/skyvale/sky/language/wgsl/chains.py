"""The longest run of operations in which each uses the result of the one before.

Mesa's OpenGL compiler joins such a run into one tree, and walks it recursively. Its time grows with
the square of the length, and before 16,000 it overflows the stack.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

_NAME = re.compile(r"(?<![\w.])(?!let |var )[a-z]\w*")
_POINTER = re.compile(r"&(\w+)")


def longest_chain(functions: Mapping[str, Sequence[str]]) -> int:
    """`functions` has the lines of each, after those of the functions that it calls."""
    within: dict[str, int] = {}
    for function, lines in functions.items():
        lengths: dict[str, int] = {}
        for line in lines:
            names = _NAME.findall(line)
            length = 1 + max((lengths.get(name, 0) for name in names), default=0)
            length += sum(within.get(name, 0) for name in names)
            written = _POINTER.findall(line) + (names[:1] if " = " in line else [])
            lengths |= dict.fromkeys(written, length)
        within[function] = max(lengths.values(), default=0)
    return max(within.values())
