"""What the parser meets on its way that the tree does not keep, and that Godot's rules need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import Binary, Call, Construct, Expression, Function, Name, Symbol

Role = Literal["size", "range", "component", "default", "label"]


class Declared(NamedTuple):
    name: Token
    symbol: Symbol
    value: Expression | None


class Called(NamedTuple):
    call: Call
    given: Sequence[Expression]
    """The arguments before any literal was converted."""
    caller: Function | None
    overloads: int
    hidden_by: Symbol | None
    """A variable in scope that has the function's name."""


@dataclass(eq=False)
class Notes:
    spans: dict[Token | Symbol | Function, range] = field(default_factory=dict)
    """The places among all tokens of each whole expression, by its token, of each parameter and
    of each function."""
    declared: list[Declared] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    calls: list[Called] = field(default_factory=list)
    operations: list[tuple[Binary, range]] = field(default_factory=list)
    assignments: list[Expression] = field(default_factory=list)
    constructs: list[Construct] = field(default_factory=list)
    constants: list[tuple[Role, Expression]] = field(default_factory=list)
    conditions: list[Expression] = field(default_factory=list)
    """Of `for` loops."""
    statements: list[Token] = field(default_factory=list)
    """The first token of each that is an expression."""
    continues: list[Token] = field(default_factory=list)
    """Those whose nearest loop lies outside a switch."""
