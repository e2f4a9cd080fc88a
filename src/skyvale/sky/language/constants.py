"""Arithmetic on constant scalars and vectors, in 32 bits as on the adapter.

A constant is a tuple of its components. A result that is not finite is left to run time: None.
"""

from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skyvale.sky.language.types import Type

Constant = tuple[Any, ...]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
INTEGER_RANGES = {"int": (-(2**31), 2**31 - 1), "uint": (0, 2**32 - 1)}


def _divide(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return a / b if b else math.nan
    return int(a / b) if b else a


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda a, b: a % b if b else 0,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&&": operator.and_,
    "||": operator.or_,
}
UNARY: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": operator.not_,
}
# Those that are exact on every adapter, and that loop bounds are made of.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "clamp": lambda x, low, high: min(max(x, low), high),
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
}


def stored(type: Type, numbers: Iterable[Any]) -> Constant | None:
    """`numbers` rounded or wrapped to the components of `type`."""
    if type.scalar == "float":
        rounded = tuple(array("f", numbers))
        return rounded if math.isfinite(sum(rounded)) else None
    if type.scalar == "bool":
        return tuple(map(bool, numbers))
    return tuple(wrapped(type.scalar, number) for number in numbers)


def wrapped(scalar: str | None, number: float) -> int:
    """The low 32 bits of `number`, as an "int" or a "uint"."""
    low = -(2**31) if scalar == "int" else 0
    return (int(number) - low) % 2**32 + low


def _each(function: Callable[..., Any], type: Type, *operands: Constant) -> Constant | None:
    spread = (each * type.rows if len(each) == 1 else each for each in operands)
    return stored(type, map(function, *spread))


def fold_unary(symbol: str, type: Type, value: Constant | None) -> Constant | None:
    return None if value is None else _each(UNARY[symbol], type, value)


def fold_binary(symbol: str, type: Type, a: Constant | None, b: Constant | None) -> Constant | None:
    if a is None or b is None:
        return None
    if symbol in COMPARISONS:
        return (COMPARISONS[symbol](a, b),)
    return _each(ARITHMETIC[symbol], type, a, b)


def fold_construct(type: Type, parts: Sequence[Constant | None]) -> Constant | None:
    if type.scalar is None or type.is_matrix or None in parts:
        return None
    numbers = [number for part in parts for number in part or ()]
    if type.scalar in INTEGER_RANGES and isinstance(numbers[0], float):
        low, high = INTEGER_RANGES[type.scalar]
        numbers = [min(max(number, low), high) for number in numbers]
    return stored(type, numbers * type.rows if len(numbers) == 1 else numbers)


def fold_call(name: str, type: Type, arguments: Sequence[Constant | None]) -> Constant | None:
    if name not in _FUNCTIONS or None in arguments:
        return None
    return _each(_FUNCTIONS[name], type, *(argument or () for argument in arguments))
