"""`exp`, on which skies spend most of their time."""

from __future__ import annotations

import math

from skyvale.sky.language.types import FLOAT, Type
from skyvale.sky.language.wgsl.code import Code, Value, filled
from skyvale.sky.language.wgsl.operators import moderate, multiple

_MOST_PRODUCTS = 6  # The software driver's exp2 takes 15 operations.
_HIGHEST_POWER = 32


def exp(code: Code, type: Type, x: Value) -> Value:
    """Adapters have only exp2, so exp(-h / 8.0) takes one product instead of three operations."""
    base, factor = multiple(x, math.log2(math.e))
    if base.constant or not moderate(factor):
        return code.apply(type, "exp({})", x)
    if code.software and (shared := _shared(code, type, base, factor)):
        return shared
    result = code.let(type, f"exp2({base} * {filled(FLOAT, factor)})")
    code.current.exponentials[base.text] = (len(code.current.lines) - 1, factor, result)
    return result


def _shared(code: Code, type: Type, base: Value, factor: float) -> Value | None:
    """Rewrite an earlier exponential of `base` so that both are powers of one.

    The densities of air and haze, exp(-h / 8.0) and exp(-h / 1.2), are the 3rd and the 20th power
    of exp(-h / 24.0).
    """
    if base.text not in code.current.exponentials:
        return None
    line, earlier_factor, earlier = code.current.exponentials[base.text]
    for first in range(1, _HIGHEST_POWER + 1):
        exact = first * factor / earlier_factor
        if 0.5 < exact < _HIGHEST_POWER and math.isclose(exact, round(exact), rel_tol=2e-7):
            break
    else:
        return None
    with code.aside() as both:
        powers = {1: code.let(type, f"exp2({base} * {filled(FLOAT, earlier_factor / first)})")}
        for exponent in sorted((first, round(exact))):
            _power(code, powers, exponent)
        code.line(f"let {earlier} = {powers[first]};")
    if len(powers) - 1 > _MOST_PRODUCTS:
        return None
    code.current.lines[line] = " ".join(both.lines)
    del code.current.exponentials[base.text]
    return powers[round(exact)]


def _power(code: Code, powers: dict[int, Value], exponent: int) -> Value:
    """Add a power to those known, as the product of two lower ones."""
    if exponent not in powers:
        part = next((known for known in powers if exponent - known in powers), exponent // 2)
        a, b = _power(code, powers, part), _power(code, powers, exponent - part)
        powers[exponent] = code.let(a.type, f"{a} * {b}")
    return powers[exponent]
