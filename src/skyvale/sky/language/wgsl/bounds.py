"""How many turns a loop can take."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice

from skyvale.sky.language import constants, tree
from skyvale.sky.language.constants import Constant
from skyvale.sky.language.tree import Expression, Loop, Symbol
from skyvale.sky.language.types import Type

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
_TRIED_COUNTERS = 4
_TRIED_COMPARISONS = 4  # Of each counter.
_TRIED_TURNS = 256  # Of a counter that has no formula.

ConstantOf = Callable[[Expression], Constant | None]


def most_turns(loop: Loop, constant_of: ConstantOf) -> tuple[int, bool] | None:
    """A proven bound on the turns, and whether the condition allows exactly that many."""
    if len(loop.conditions) != 1:
        return None
    terms = list(_terms(loop.conditions[0]))
    for counter in loop.counters[:_TRIED_COUNTERS]:
        symbol = counter.symbol
        step = _step_of(loop, symbol)
        if not (step and symbol.writes == 1 and symbol.type.is_scalar and counter.value):
            continue
        start, stride = constant_of(counter.value), constant_of(step.value)
        comparisons = filter(None, (_comparison(term, symbol) for term in terms))
        for test, other in islice(comparisons, _TRIED_COMPARISONS):
            if start and stride and (end := constant_of(other)):
                turns = _count(symbol.type, start[0], test, end[0], step.operator, stride[0])
                if turns is not None:
                    return turns, len(terms) == 1
    return None


def _terms(condition: Expression) -> Iterator[Expression]:
    while isinstance(condition, tree.Binary) and condition.token.text == "&&":
        yield condition.right
        condition = condition.left
    yield condition


def _names(node: Expression, symbol: Symbol) -> bool:
    return isinstance(node, tree.Name) and node.symbol is symbol


def _step_of(loop: Loop, counter: Symbol) -> tree.Assign | None:
    steps = (step for step in loop.steps if isinstance(step, tree.Assign) and step.operator)
    return next((step for step in steps if _names(step.target, counter)), None)


def _comparison(term: Expression, symbol: Symbol) -> tuple[str, Expression] | None:
    """How the counter, put on the left, is compared, and with what."""
    if isinstance(term, tree.Binary) and term.token.text in _MIRRORED:
        if _names(term.left, symbol):
            return term.token.text, term.right
        if _names(term.right, symbol):
            return _MIRRORED[term.token.text], term.left
    return None


def _count(
    type: Type, start: float, test: str, end: float, operator: str, stride: float
) -> int | None:
    holds = constants.COMPARISONS[test]
    if not holds(start, end):
        return 0
    if operator in "+-" and stride and _is_exact(type, start, stride):
        stride = stride if operator == "+" else -stride
        turns = math.ceil((end - start) / stride)
        turns += holds(start + turns * stride, end)
        last = start + turns * stride
        is_reached = turns > 0 and not holds(last, end) and _is_exact(type, last, abs(stride))
        return turns if is_reached else None
    if type.scalar == "float":  # Rounding may differ between adapters.
        return None
    value: Constant | None = (start,)
    for turns in range(1, _TRIED_TURNS):
        value = constants.fold_binary(operator, type, value, (stride,))
        if value and not holds(value[0], end):
            return turns
    return None


def _is_exact(type: Type, value: float, stride: float) -> bool:
    """A counter can pass through `value` in steps of `stride` without wrapping or rounding."""
    if type.scalar == "float":
        return all(abs(number) < 2**16 and number % 2**-8 == 0 for number in (value, stride))
    low, high = constants.INTEGER_RANGES[type.scalar or ""]
    return low <= value <= high
