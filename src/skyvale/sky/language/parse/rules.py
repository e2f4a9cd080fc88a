"""The typing rules: each function builds a checked expression, or says why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from skyvale.core.errors import near_miss
from skyvale.sky.language import constants
from skyvale.sky.language.parse.library import Signature
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import (
    Assign,
    Binary,
    Choice,
    Construct,
    Expression,
    Index,
    Member,
    Name,
    Number,
    Swizzle,
    Unary,
)
from skyvale.sky.language.types import BOOL, FLOAT, INT, UINT, VOID, Type

_SWIZZLE_LETTERS = ("xyzw", "rgba", "stpq")


def require(value: Expression, type: Type, what: str) -> Expression:
    if value.type is not type:
        advice = _conversion_advice(value, type) or _size_advice(value.type, type)
        raise value.token.error(f"{what} must be {type}, not {value.type}{advice}")
    return value


def _conversion_advice(value: Expression, type: Type) -> str:
    if not (value.type.is_numeric and type.is_numeric) or value.type.scalar == type.scalar:
        return ""
    if isinstance(value, Number) and value.constant and type.scalar == "float":
        return f"; write {value.constant[0]}.0"
    return f"; convert it with {type.resized(value.type.rows)}()"


def _size_advice(given: Type, wanted: Type) -> str:
    if given.scalar != wanted.scalar or given.is_matrix or wanted.is_matrix:
        return ""
    if given.rows > wanted.rows:
        return f"; take .{'xyz'[: wanted.rows]} of it"
    return f"; write {wanted}(…)" if given.is_scalar else ""


def converted(value: Expression, type: Type) -> Expression:
    """`value` as `type` if it is an integer literal that can be one, else as it is."""
    if not (isinstance(value, Number) and value.type.is_integer and value.constant):
        return value
    if type.is_scalar and type.is_numeric:
        constant = constants.stored(type, value.constant)
        if type is FLOAT or constant == value.constant:
            return Number(value.token, type, constant)
    return value


def unary(operator: Token, operand: Expression) -> Expression:
    symbol, type = operator.text, operand.type
    fits = type is BOOL if symbol == "!" else type.is_integer if symbol == "~" else type.is_numeric
    if not fits or type.is_matrix:
        advice = "; use not()" if type.scalar == "bool" and symbol == "!" else ""
        raise operator.error(f"'{symbol}' cannot be applied to {type}{advice}")
    constant = constants.fold_unary(symbol, type, operand.constant)
    if isinstance(operand, Number) and symbol in "+-":
        return Number(operator, type, constant)
    return Unary(operator, type, constant, operand)


def _result(symbol: str, a: Type, b: Type) -> Type | None:
    if symbol in ("==", "!="):
        comparable = a is b and a.element is None and a is not VOID and not a.is_sampler
        return BOOL if comparable else None
    if symbol in ("&&", "||"):
        return BOOL if a is b is BOOL else None
    if a.scalar != b.scalar or not a.is_numeric:
        return None
    if symbol in constants.COMPARISONS:
        return BOOL if a is b and a.rows == 1 else None
    if symbol not in "+-*/" and not a.is_integer:
        return None
    if a is b or b.rows == 1:
        return a
    if a.rows == 1:
        return None if symbol in ("%", "<<", ">>") else b
    return a.resized(a.rows) if symbol == "*" and a.rows == b.rows else None


def _operation(operator: Token, symbol: str, left: Expression, right: Expression) -> Type:
    type = _result(symbol, left.type, right.type)
    if type is None:
        if symbol == "%" and "float" in (left.type.scalar, right.type.scalar):
            advice = "; use mod() for floats"
        elif symbol in constants.COMPARISONS and left.type is right.type and left.type.is_vector:
            advice = "; compare vectors with lessThan() and its kin"
        elif left.type.scalar == "float":
            advice = _conversion_advice(right, left.type)
        else:
            advice = _conversion_advice(left, right.type)
        raise operator.error(
            f"'{operator.text}' cannot be applied to {left.type} and {right.type}{advice}"
        )
    if symbol in "/%" and type.is_integer and left.constant and 0 in (right.constant or ()):
        raise operator.error("division by zero")
    return type


def binary(operator: Token, left: Expression, right: Expression) -> Binary:
    type = _operation(operator, operator.text, left, right)
    constant = constants.fold_binary(operator.text, type, left.constant, right.constant)
    return Binary(operator, type, constant, left, right)


def mark_written(target: Expression, use: str = "assigned") -> None:
    while isinstance(target, Swizzle | Member | Index):
        if isinstance(target, Swizzle) and len(set(target.components)) < len(target.components):
            raise target.token.error(f"a swizzle that repeats a component cannot be {use}")
        target = target.base
    if not isinstance(target, Name):
        raise target.token.error(f"only a variable, or a part of one, can be {use}")
    symbol = target.symbol
    if not symbol.writable:
        kind = {"local": "constant", "built-in": "read-only built-in"}.get(symbol.kind, symbol.kind)
        kind = "sampler" if symbol.type.is_sampler else kind
        raise target.token.error(f"'{symbol.name}' is a {kind} and cannot be {use}")
    symbol.writes += 1


def assign(operator: Token, target: Expression, value: Expression) -> Assign:
    mark_written(target)
    symbol = operator.text[:-1]
    if not symbol:
        require(value, target.type, "the assigned value")
    elif (type := _operation(operator, symbol, target, value)) is not target.type:
        raise operator.error(f"'{operator.text}' gives {type}, which does not fit {target.type}")
    return Assign(operator, target.type, None, target, symbol, value)


def without_brackets(node: Binary) -> Assign | None:
    """`(a = b) * c` as Godot runs it, which is `a = b * c`, if that has the same type."""
    left, symbol = node.left, node.token.text
    if not isinstance(left, Assign) or left.token.text in ("++", "--"):
        return None
    type = _result(symbol, left.value.type, node.right.type)
    assigned = _result(left.operator, left.type, type) if left.operator and type else type
    if type is None or assigned is not left.type or assigned is not node.type:
        return None
    value = Binary(node.token, type, None, left.value, node.right)
    return Assign(left.token, left.type, None, left.target, left.operator, value)


def increment(operator: Token, target: Expression, postfix: bool) -> Assign:
    mark_written(target)
    if not target.type.is_numeric or target.type.is_matrix:
        raise operator.error(f"'{operator.text}' cannot be applied to {target.type}")
    scalar = target.type.resized(1)
    one = Number(operator, scalar, constants.stored(scalar, [1]))
    return Assign(operator, target.type, None, target, operator.text[0], one, postfix)


def choice(mark: Token, condition: Expression, chosen: Expression, otherwise: Expression) -> Choice:
    require(condition, BOOL, "the condition")
    require(otherwise, chosen.type, "like the first, the second choice")
    if chosen.type is VOID or chosen.type.is_sampler:
        raise mark.error(f"'?:' cannot choose between values of type {chosen.type}")
    constant = condition.constant and (chosen if condition.constant[0] else otherwise).constant
    return Choice(mark, chosen.type, constant, condition, chosen, otherwise)


def member(base: Expression, name: Token) -> Expression:
    type = base.type
    if name.text in type.members:
        return Member(name, type.members[name.text], None, base)
    if type.is_vector and len(name.text) <= 4:
        for letters in _SWIZZLE_LETTERS:
            components = tuple(map(letters[: type.rows].find, name.text))
            if -1 not in components:
                constant = base.constant and tuple(base.constant[at] for at in components)
                return Swizzle(name, type.resized(len(components)), constant, base, components)
    raise name.error(f"{type} has no member '{name.text}'{near_miss(name.text, type.members)}")


def index(bracket: Token, base: Expression, position: Expression) -> Index:
    if base.type.element is None and base.type.rows == 1:
        raise bracket.error(f"{base.type} cannot be indexed")
    if position.type is not UINT:
        require(position, INT, "an index")
    type, count = base.type.item()
    constant = None
    if position.constant and 0 <= position.constant[0] < count:
        constant = base.constant and (base.constant[position.constant[0]],)
    elif position.constant:
        raise position.token.error(f"index {position.constant[0]} is outside 0 to {count - 1}")
    return Index(bracket, type, constant, base, position)


def construct(name: Token, type: Type, arguments: Sequence[Expression]) -> Construct:
    if type.element is not None or type.members:
        wanted = [type.element] * type.length if type.element else [*type.members.values()]
        if len(arguments) != len(wanted):
            raise name.error(f"{type} needs {len(wanted)} values, not {len(arguments)}")
        for at, (argument, part) in enumerate(zip(arguments, wanted, strict=True), 1):
            require(argument, part, f"value {at} of {type}")
        return Construct(name, type, None, arguments)
    if type.scalar is None:
        raise name.error(f"a {type} cannot be constructed")
    if type.rows > 1:
        arguments = [converted(argument, type.resized(1)) for argument in arguments]
    types = [argument.type for argument in arguments]
    if not _can_construct(type, types):
        advice = f"; give it {type.rows} columns" if type.is_matrix else ""
        raise name.error(f"{type} cannot be made from ({_listed(types)}){advice}")
    constant = constants.fold_construct(type, [argument.constant for argument in arguments])
    return Construct(name, type, constant, arguments)


def _can_construct(type: Type, parts: list[Type]) -> bool:
    if len(parts) == 1:
        (part,) = parts
        if type.is_matrix:
            return part is FLOAT or part.is_matrix
        same_shape = part.scalar is not None and not part.is_matrix and part.rows == type.rows
        return part is type.resized(1) or same_shape
    if type.is_matrix:
        return parts == [type.resized(type.rows)] * type.rows
    alike = all(part.scalar == type.scalar and part.columns == 1 for part in parts)
    return alike and sum(part.rows for part in parts) == type.rows


def overload(
    name: Token,
    overloads: Mapping[tuple[Type, ...], Signature],
    arguments: Sequence[Expression],
) -> tuple[Signature, Sequence[Expression]]:
    """The overload that fits exactly, or else the first that integer literals convert to."""
    given = tuple([argument.type for argument in arguments])
    if given in overloads:
        return overloads[given], arguments
    candidates = [each for each in overloads.values() if len(each.parameters) == len(given)]
    for signature in candidates:
        adapted = list(map(converted, arguments, signature.parameters))
        if tuple([argument.type for argument in adapted]) == signature.parameters:
            return signature, adapted
    nearest = sorted(
        candidates or overloads.values(),
        key=lambda each: -sum(a is b for a, b in zip(each.parameters, given, strict=False)),
    )
    takes = " or ".join(f"({_listed(each.parameters)})" for each in nearest[:3])
    more = ", among others" if len(nearest) > 3 else ""
    raise name.error(f"{name.text}() cannot take ({_listed(given)}); it takes {takes}{more}")


def _listed(types: Iterable[Type]) -> str:
    return ", ".join(map(str, types))
