"""GLSL's operators and constructors."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence

from skyvale.sky.language import constants
from skyvale.sky.language.types import BOOL, FLOAT, UINT, Type
from skyvale.sky.language.wgsl.code import Code, Value, filled, literal, vector_name, widened


def parts(value: Value) -> list[Value]:
    """The members, elements, columns or components of `value`."""
    if value.type.members:
        types = value.type.members.values()
        return [Value(type, f"{value}.m{at}") for at, type in enumerate(types)]
    type, count = value.type.item()
    if value.constant:
        return [literal(type, (number,)) for number in value.constant]
    return [Value(type, f"{value}[{at}]") for at in range(count)]


def assembled(code: Code, type: Type, pieces: Iterable[Value | str]) -> Value:
    return code.let(type, f"{code.type_name(type)}({', '.join(map(str, pieces))})")


def unary(code: Code, symbol: str, value: Value) -> Value:
    if constant := constants.fold_unary(symbol, value.type, value.constant):
        return literal(value.type, constant)
    if symbol == "+":
        return value
    zero = "0u " if symbol == "-" and value.type.scalar == "uint" else ""
    result = code.let(value.type, f"{zero}{symbol}{value}")
    result.is_approximate, result.multiple_of = value.is_approximate, multiple(value, -1)
    return result


def multiple(value: Value, factor: float) -> tuple[Value, float]:
    """`value` times `factor`, with any factor that it already has taken in."""
    base, earlier = value.multiple_of or (value, 1.0)
    return base, earlier * factor


def moderate(factor: float) -> bool:
    """Using it, or its reciprocal, neither overflows nor underflows a sensible value."""
    return 1e-15 < abs(factor) < 1e15


def binary(code: Code, symbol: str, type: Type, a: Value, b: Value) -> Value:
    """Any but `&&` and `||`."""
    if constant := constants.fold_binary(symbol, type, a.constant, b.constant):
        return literal(type, constant)
    if symbol in ("==", "!=") and not a.type.is_scalar:
        equal = _equal(code, a, b)
        return equal if symbol == "==" else unary(code, "!", equal)
    if type.is_matrix and symbol != "*":
        return by_column(code, symbol, type, a, b)
    if type.is_integer:
        return _integer(code, symbol, type, widened(a, type.rows), widened(b, type.rows))
    if symbol == "/" and b.constant and 0 in b.constant:
        return code.let(type, f"{a} * {_reciprocal(code, b)}")
    if symbol == "*" and a.constant and a.type is FLOAT:
        a, b = b, a
    factor = b.constant[0] if b.constant and b.type is FLOAT and moderate(b.constant[0]) else None
    if factor and symbol == "/" and a.is_approximate:
        return binary(code, "*", type, a, filled(FLOAT, 1 / factor))
    result = code.apply(type, f"{{}} {symbol} {{}}", a, b)
    result.is_approximate = a.is_approximate or b.is_approximate
    if factor and symbol in ("*", "/"):
        result.multiple_of = multiple(a, factor if symbol == "*" else 1 / factor)
    return result


def _reciprocal(code: Code, divisor: Value) -> Value:
    """By its bits, as it holds an infinity. Mesa leaves a division by a plain zero undefined."""
    numbers = array(
        "f", [1 / n if n else math.copysign(math.inf, n) for n in divisor.constant or ()]
    )
    bits = literal(UINT.resized(len(numbers)), tuple(array("I", numbers.tobytes())))
    return code.apply(divisor.type, f"bitcast<{vector_name(divisor.type)}>({{}})", bits)


def by_column(code: Code, symbol: str, type: Type, a: Value, b: Value) -> Value:
    left, right = (parts(each) if each.type.is_matrix else [each] * type.rows for each in (a, b))
    return assembled(code, type, (f"{x} {symbol} {y}" for x, y in zip(left, right, strict=True)))


def _integer(code: Code, symbol: str, type: Type, a: Value, b: Value) -> Value:
    if symbol in ("<<", ">>"):
        unsigned = UINT.resized(type.rows)
        b = binary(code, "&", unsigned, construct(code, unsigned, [b]), filled(unsigned, 31))
    elif symbol in "/%":
        b = _divisor(code, a, b)
    if symbol != "%" or type.scalar == "uint":
        return code.let(type, f"{a} {symbol} {b}")
    # Godot's SPIR-V asks for the divisor's sign. On OpenGL, % of a negative is undefined.
    rest, zero = code.let(type, f"{a} - {b} * ({a} / {b})"), filled(type, 0)
    differs = f"({rest} != {zero}) & (({rest} ^ {b}) < {zero})"
    return code.let(type, f"select({rest}, {rest} + {b}, {differs})")


def _divisor(code: Code, a: Value, b: Value) -> Value:
    """1 where a / b has no value, as in WGSL. On OpenGL, Mesa would stop the process."""
    type = b.type
    if b.constant and -1 not in b.constant:
        return literal(type, tuple(number or 1 for number in b.constant))
    b = code.at_run_time(b)
    undefined = f"{b} == {filled(type, 0)}"
    if type.scalar == "int":
        overflows = f"({a} == {filled(type, -(2**31))}) & ({b} == {filled(type, -1)})"
        undefined = f"({undefined}) | ({overflows})"
    return code.let(type, f"select({b}, {filled(type, 1)}, {undefined})")


def _equal(code: Code, a: Value, b: Value) -> Value:
    if a.type.scalar is not None and not a.type.is_matrix:
        return code.let(BOOL, f"all({a} == {b})" if a.type.is_vector else f"{a} == {b}")
    result, *others = [_equal(code, x, y) for x, y in zip(parts(a), parts(b), strict=True)]
    for other in others:
        result = code.let(BOOL, f"{result} & {other}")
    return result


def construct(code: Code, type: Type, arguments: Sequence[Value]) -> Value:
    if constant := constants.fold_construct(type, [each.constant for each in arguments]):
        return literal(type, constant)
    first = arguments[0]
    if len(arguments) > 1 or type.scalar is None:
        return assembled(code, type, arguments)
    if first.type is type:
        return first
    if type.scalar == "uint" and first.type.scalar == "float":  # OpenGL would wrap a negative.
        first = code.let(first.type, f"max({first}, {filled(first.type, 0)})")
    if not type.is_matrix:
        return code.let(type, f"{vector_name(type)}({first})")
    diagonal = first if first.type is FLOAT else filled(FLOAT, 1)
    kept = first.type.rows if first.type.is_matrix else 0

    def cell(column: int, row: int) -> Value | str:
        if max(column, row) < kept:
            return f"{first}[{column}][{row}]"
        return diagonal if column == row else "0f"

    sides = range(type.rows)
    return assembled(code, type, (cell(column, row) for column in sides for row in sides))
