"""Godot works out less of a constant than we do, and how much depends on where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from skyvale.sky.language.godot.printing import printed
from skyvale.sky.language.godot.reading import Edit, Reading, Refusal
from skyvale.sky.language.parse.notes import Declared
from skyvale.sky.language.tree import (
    Binary,
    Call,
    Choice,
    Construct,
    Expression,
    Index,
    Member,
    Name,
    Number,
    Swizzle,
    Symbol,
    Unary,
)
from skyvale.sky.language.types import Type

_Values = dict[Symbol, Expression | None]

# The functions that Godot's GLSL compiler does not work out beforehand.
_AT_RUN_TIME = re.compile(
    r"a?(sin|cos|tan)h|bit|find|\w+BitsTo|(un)?pack|(fma|determinant|inverse|transpose)$|land_"
)


def refused_constants(reading: Reading) -> Iterator[Refusal]:
    values = {each.symbol: each.value for each in reading.notes.declared}

    for role, value in reading.notes.constants:
        span = reading.span(value)
        if role == "default" and not _is_plain(value):
            message = "Godot takes only plain numbers as a default, with no arithmetic or names"
        elif role in ("size", "range", "component") and not _folds(reading, value, values):
            message = f"Godot cannot work out this {role}; write it as a number"
        elif role == "label" and not _is_label(reading, value, values):
            message = f"Godot takes only a literal {value.type} or a simple constant as a label"
        else:
            continue
        yield Refusal(value.token, message, (Edit(span, _literal(value)),))
    for declared in reading.notes.declared:
        if declared.value and declared.symbol.kind == "constant":
            yield from _global(reading, declared, declared.value)
        if declared.value and not declared.symbol.writable:
            yield from _initial_value(reading, declared.value)


def _global(reading: Reading, declared: Declared, value: Expression) -> Iterator[Refusal]:
    for part in parts_of(value):
        is_input = isinstance(part, Name) and part.symbol.kind == "built-in" and not part.constant
        name = part.token.text
        if (is_input and name != "QUALITY") or (
            isinstance(part, Call) and _AT_RUN_TIME.match(name)
        ):
            message = f"in Godot, a global constant cannot use '{name}'"
            yield Refusal(part.token, message, _written_out(reading, declared, value))
            return
    if value.type.element and not isinstance(value, Construct):
        message = "in Godot, a global array needs a list of its elements"
        yield Refusal(value.token, message, _written_out(reading, declared, value))


def _written_out(reading: Reading, declared: Declared, value: Expression) -> tuple[Edit, ...]:
    """The value in place of each use, if the constant has a declaration to itself."""
    span = reading.span(value) if value.token in reading.notes.spans else None
    name = reading.place[declared.name]
    if not span or reading.text_at(name - 1) == "," or reading.text_at(span.stop) != ";":
        return ()
    text = f"({printed(reading, (), span).strip()})"
    uses = (reading.replacing(use, text) for use in reading.uses.get(declared.symbol, ()))
    return Edit(range(reading.last_of("const", name), span.stop + 1), ""), *uses


def _initial_value(reading: Reading, value: Expression) -> Iterator[Refusal]:
    if value.type.element and isinstance(value, Construct):
        for element in (each for each in value.arguments if isinstance(each, Call)):
            message = f"in Godot, an array of constants needs {element.type}(…) round a call"
            yield Refusal(element.token, message, reading.wrapping(element, element.type))
    elif isinstance(value, Call) and any(map(_takes_a_part, parts_of(value))):
        message = f"in Godot, this constant needs {value.type}(…) round the call"
        yield Refusal(value.token, message, reading.wrapping(value, value.type))


def _takes_a_part(value: Expression) -> bool:
    """Or is a constructor that Godot keeps as a call."""
    is_constructor = isinstance(value, Construct) and not _is_plain(value)
    return is_constructor or isinstance(value, Swizzle | Member)


def parts_of(value: Expression) -> Iterator[Expression]:
    """A constant expression and all within it."""
    pending = [value]
    while pending:
        yield (part := pending.pop())
        pending += _operands(part)


def _operands(value: Expression) -> Sequence[Expression]:
    match value:
        case Unary():
            return [value.operand]
        case Binary():
            return [value.left, value.right]
        case Choice():
            return [value.condition, value.chosen, value.otherwise]
        case Swizzle() | Member():
            return [value.base]
        case Index():
            return [value.base, value.index]
        case Construct() | Call():
            return value.arguments
    return []


def _is_plain(value: Expression) -> bool:
    """Literals, minus signs, and constructors that convert nothing but an integer."""
    for part in parts_of(value):
        if isinstance(part, Construct):
            given = [each.type for each in part.arguments]
            is_plain = all(
                type.scalar == part.type.scalar
                or (type.is_integer and type.is_scalar and part.type.is_numeric)
                for type in given
            )
        else:
            is_plain = isinstance(part, Number) or (
                isinstance(part, Unary) and part.token.text in "+-"
            )
        if not is_plain:
            return False
    return True


def _folds(reading: Reading, value: Expression, values: _Values) -> bool:
    """Godot follows binary operators and the constants that they make, and little else."""
    pending, seen = [value], set[Symbol]()
    while pending:
        part = pending.pop()
        if isinstance(part, Name):
            initial = values.get(part.symbol)  # In a sky, not even PI has one.
            if initial is None or isinstance(initial, Name):
                return False
            if part.symbol not in seen:
                pending.append(initial)
            seen.add(part.symbol)
        elif isinstance(part, Binary):
            pending += _operands(part)
        elif not _is_plain(part) or (
            part.token.text == "-" and part.token not in reading.notes.spans
        ):
            return False
    return True


def _is_label(reading: Reading, value: Expression, values: _Values) -> bool:
    words = [reading.text_at(at) for at in reading.span(value)]
    if isinstance(value, Name):
        return len(words) == 1 and _folds(reading, value, values)
    is_unsigned = words[-1][-1] in "uU"
    is_literal = isinstance(value, Number) and words[:-1] in ([], ["-"])
    return is_literal and is_unsigned == (value.type.scalar == "uint")


def _literal(value: Expression) -> str:
    if value.constant is None:
        return f"{value.type}({', '.join(map(_literal, _operands(value)))})"
    numbers = ", ".join(_number(value.type, each) for each in value.constant)
    return numbers if value.type.is_scalar else f"{value.type}({numbers})"


def _number(type: Type, number: float) -> str:
    if type.scalar == "float":
        return str(np.float32(number))
    return str(number).lower() + "u" * (type.scalar == "uint")
