"""Loops that every pixel leaves together.

Direct3D's compiler must unroll any other loop that takes derivatives, and gives up on a long one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from skyvale.sky.language import limits
from skyvale.sky.language.types import BOOL, INT
from skyvale.sky.language.wgsl.code import Code, Fragment, literal

_CALL = re.compile(r"(\w+)\(")
_DERIVATIVE = re.compile(r"(dpd[xy]|fwidth)(Coarse|Fine)?|textureSample(Bias)?")


def takes_derivatives(code: Code, lines: Iterable[str]) -> bool:
    """In `lines`, or in any function that they reach."""
    called, waiting = set[str](), list(lines)
    while waiting:
        for name in set(_CALL.findall(waiting.pop())) - called:
            called.add(name)
            waiting.append(code.declarations.get(name, ""))
    return any(map(_DERIVATIVE.fullmatch, called))


def write_even_loop(code: Code, turns: int, turn: Fragment, step: Fragment) -> None:
    """A pixel that breaks out of `turn` idles through the rest of the `turns`."""
    goes_on, count = code.variable(literal(BOOL, (True,))), code.variable(literal(INT, (0,)))
    code.line(f"while {count} < {turns} {{")
    code.line(f"{count}++;")
    code.line(f"if {goes_on} {{")
    code.line(f"{goes_on} = false;")
    code.line("loop {")  # Of one turn, so that `break` and `continue` keep their meaning.
    code.weigh(2 * limits.LOOP_WEIGHT)
    code.block("", turn)
    code.block("continuing", step, Fragment([f"{goes_on} = true;", "break if true;"]))
    for _ in range(3):
        code.line("}")
