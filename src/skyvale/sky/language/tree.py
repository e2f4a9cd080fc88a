"""The checked syntax tree. Every expression has a type, and every node a place in the source."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from collections.abc import Sequence

    from skyvale.sky.language.constants import Constant
    from skyvale.sky.language.tokens import Token
    from skyvale.sky.language.types import Type
    from skyvale.sky.language.uniform import Uniform

Direction = Literal["in", "out", "inout"]


@dataclass(eq=False, repr=False, slots=True)
class Symbol:
    """A named value."""

    name: str
    type: Type
    kind: Literal["local", "constant", "uniform", "built-in"]
    """A "constant" is global."""
    writable: bool = False
    constant: Constant | None = None
    writes: int = 0
    """How many places assign to it, its declaration aside."""
    direction: Direction = "in"
    uniform: Uniform | None = None
    """Also of an array of constants that is kept beside the uniforms."""
    initializer: Expression | None = None
    """Of a global constant."""
    order: int = 0
    """Global constants use only those of a lower order."""


@dataclass(eq=False, repr=False, slots=True)
class Function:
    token: Token
    result: Type
    parameters: list[Symbol]
    body: list[Statement] = field(default_factory=list)
    size: int = 0
    """Tokens and stored numbers, with every call inlined."""
    nesting: int = 0
    """The deepest, calls included."""
    loop_depth: int = 0
    """Of loops and switches within each other, calls included."""
    calls: int = 0
    """How many places call it."""


@dataclass(eq=False, repr=False, slots=True)
class Expression:
    token: Token
    type: Type
    constant: Constant | None
    """The value of a scalar or vector that is the same in every variant."""


class Number(Expression):
    """A literal, perhaps negated: the one kind of value that changes type to suit a call."""

    __slots__ = ()


@dataclass(eq=False, repr=False, slots=True)
class Name(Expression):
    symbol: Symbol


@dataclass(eq=False, repr=False, slots=True)
class Unary(Expression):
    """`token` is the operator, here and in the next three."""

    operand: Expression


@dataclass(eq=False, repr=False, slots=True)
class Binary(Expression):
    left: Expression
    right: Expression


@dataclass(eq=False, repr=False, slots=True)
class Assign(Expression):
    """Also `++` and `--`, whose `value` is 1."""

    target: Expression
    operator: str
    """What combines the old value with `value`; empty for `=`."""
    value: Expression
    gives_old_value: bool = False


@dataclass(eq=False, repr=False, slots=True)
class Choice(Expression):
    condition: Expression
    chosen: Expression
    otherwise: Expression


@dataclass(eq=False, repr=False, slots=True)
class Swizzle(Expression):
    base: Expression
    components: tuple[int, ...]


@dataclass(eq=False, repr=False, slots=True)
class Member(Expression):
    """`token` is the member's name."""

    base: Expression


@dataclass(eq=False, repr=False, slots=True)
class Index(Expression):
    base: Expression
    index: Expression


@dataclass(eq=False, repr=False, slots=True)
class Construct(Expression):
    arguments: Sequence[Expression]


@dataclass(eq=False, repr=False, slots=True)
class Call(Expression):
    """`token` is the function's name."""

    arguments: Sequence[Expression]
    directions: Sequence[Direction]
    function: Function | None
    """None for a built-in function."""


@dataclass(eq=False, repr=False, slots=True)
class Statement:
    token: Token


@dataclass(eq=False, repr=False, slots=True)
class Declare(Statement):
    symbol: Symbol
    value: Expression | None


@dataclass(eq=False, repr=False, slots=True)
class Evaluate(Statement):
    value: Expression


class Jump(Statement):
    """`break` or `continue`, as `token` says."""

    __slots__ = ()


@dataclass(eq=False, repr=False, slots=True)
class Return(Statement):
    value: Expression | None


@dataclass(eq=False, repr=False, slots=True)
class If(Statement):
    """A whole chain of `else if`."""

    branches: list[tuple[Expression, list[Statement]]]
    otherwise: list[Statement]


@dataclass(eq=False, repr=False, slots=True)
class Loop(Statement):
    """`for`, `while` or `do`, as `token` says."""

    conditions: list[Expression] = field(default_factory=list)
    """All are evaluated; the last decides."""
    steps: list[Expression] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    counters: list[Declare] = field(default_factory=list)
    """The declarations just before it, from the first clause of `for`."""
    has_jumps: bool = False


@dataclass(eq=False, repr=False, slots=True)
class Switch(Statement):
    selector: Expression
    cases: list[tuple[list[int | None], list[Statement]]]
    """The labels of each run of statements; None is `default`."""
