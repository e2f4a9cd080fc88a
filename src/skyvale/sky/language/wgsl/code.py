"""The WGSL being written: values, lines and top-level declarations."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from skyvale.sky.language import limits
from skyvale.sky.language.constants import Constant, stored
from skyvale.sky.language.types import Type
from skyvale.sky.language.uniform import Uniform

_SCALARS = {"float": "f32", "int": "i32", "uint": "u32", "bool": "bool"}


class TooLarge(Exception):
    """The code is more than a driver can compile. The text says what it has too many of."""


@dataclass(eq=False, slots=True)
class Value:
    """`text` is cheap to repeat, and means the same for as long as it is in scope."""

    type: Type
    text: str
    constant: Constant | None = None
    uniform: Uniform | None = None
    """Of a sampler, whose `text` is then its index in the uniform's array. None for RADIANCE."""
    is_approximate: bool = False
    """It comes from a function whose last bits differ between adapters, so no shader can rely on
    them, and it may be rounded another way."""
    multiple_of: tuple[Value, float] | None = None
    """Of a float that is another times a known factor."""

    def __str__(self) -> str:
        return self.text


Mark = tuple[int, int, int, int, int]  # The lines of a fragment so far, and its four counts.


class Fork(NamedTuple):
    """An `if` with two sides, each with whether it always jumps away."""

    start: Mark
    end: Mark
    condition: str
    sides: tuple[tuple[Fragment, bool], tuple[Fragment, bool]]


@dataclass(slots=True)
class Fragment:
    """A run of statements."""

    lines: list[str] = field(default_factory=list)
    called_lines: int = 0
    weight: int = 0
    """What its heavy lines, and those of its calls, add to `operations`."""
    turns: int = 0
    """At most, of the loops in it and in its calls that do not count their own turns."""
    repeated: int = 0
    """At most, the operations that those loops run after their first turn."""
    exponentials: dict[str, tuple[int, float, Value]] = field(default_factory=dict)
    """By x, the line, the k and the result of each exp2(x * k) that is not within a block."""
    forks: list[Fork] = field(default_factory=list)
    """Those that are not within a block."""

    @property
    def size(self) -> int:
        """Lines, with every call inlined."""
        return len(self.lines) + self.called_lines

    @property
    def operations(self) -> int:
        """How much the driver has to compile, in additions of two floats."""
        return self.size + self.weight

    @property
    def work(self) -> int:
        """The most operations that it runs, with one turn of each loop that counts its own."""
        return self.operations + self.repeated

    def __add__(self, later: Fragment) -> Fragment:
        _, called_lines, weight, turns, repeated = map(operator.add, self.mark(), later.mark())
        return Fragment(self.lines + later.lines, called_lines, weight, turns, repeated)

    def mark(self) -> Mark:
        return len(self.lines), self.called_lines, self.weight, self.turns, self.repeated

    def between(self, start: Mark, end: Mark) -> Fragment:
        _, called_lines, weight, turns, repeated = map(operator.sub, end, start)
        return Fragment(self.lines[start[0] : end[0]], called_lines, weight, turns, repeated)


def _number(scalar: str | None, number: float) -> str:
    if scalar == "bool":
        return "true" if number else "false"
    if scalar == "int" and number == -(2**31):
        return "i32(-2147483648)"
    text = f"{number:.9g}f" if scalar == "float" else f"{number}{'i' if scalar == 'int' else 'u'}"
    return f"({text})" if text[0] == "-" else text


def vector_name(type: Type) -> str:
    scalar = _SCALARS[type.scalar or ""]
    return scalar if type.rows == 1 else f"vec{type.rows}<{scalar}>"


def literal(type: Type, constant: Constant) -> Value:
    if type.rows == 1:
        return Value(type, _number(type.scalar, constant[0]), constant)
    numbers = ", ".join([_number(type.scalar, number) for number in constant])
    return Value(type, f"{vector_name(type)}({numbers})", constant)


def filled(type: Type, number: float) -> Value:
    """The scalar or vector whose every component is `number`."""
    return literal(type, stored(type, [number] * type.rows) or ())


def widened(value: Value, rows: int) -> Value:
    """A scalar repeated `rows` times; anything else as it is."""
    if value.type.rows > 1 or rows == 1:
        return value
    type = value.type.resized(rows)
    if value.constant:
        return literal(type, value.constant * rows)
    return Value(type, f"{vector_name(type)}({value})")


def member_name(type: Type, member: str) -> str:
    return f"m{list(type.members).index(member)}"


class Code:
    def __init__(self, software: bool) -> None:
        self.software = software
        self.current = Fragment()
        self.declarations: dict[str, str] = {}
        self.function_lines: dict[str, list[str]] = {}
        self.needs_derivatives = False
        self.types: dict[str, Type] = {}
        """Of each `let` and `var` in a function."""
        self._structs: dict[Type, str] = {}
        self._names = 0

    def name(self, prefix: str, original: str = "") -> str:
        """A new name. The author's is kept in it only for those who read the WGSL."""
        self._names += 1
        return f"{prefix}{self._names}{'_' + original[:32] if original else ''}"

    def type_name(self, type: Type) -> str:
        if type.is_sampler:
            return "i32"
        if type.element is not None:
            return f"array<{self.type_name(type.element)}, {type.length}>"
        if type.scalar is not None:
            return f"mat{type.rows}x{type.rows}<f32>" if type.is_matrix else vector_name(type)
        if type not in self._structs:
            name = self._structs[type] = self.name("S_", type.name)
            members = (
                f"m{at}: {self.type_name(of)}" for at, of in enumerate(type.members.values())
            )
            self.declarations[name] = f"struct {name} {{ {', '.join(members)} }}"
        return self._structs[type]

    def zero(self, type: Type) -> Value:
        if type.scalar is not None and not type.is_matrix:
            return filled(type, 0)
        return self.let(type, f"{self.type_name(type)}()")  # Hidden from constant evaluation.

    def line(self, text: str) -> None:
        self.current.lines.append(text)

    def weigh(self, operations: int) -> None:
        """Count what a line costs to compile beyond one operation."""
        self.current.weight += operations
        if self.current.operations > limits.OPERATIONS:
            raise TooLarge(
                f"{limits.OPERATIONS:,} operations; call heavy functions from one place, in a loop"
            )

    def let(self, type: Type, text: str) -> Value:
        name = self.name("t")
        self.types[name] = type
        self.line(f"let {name} = {text};")
        self.weigh(type.size - 1)
        return Value(type, name)

    def variable(self, initial: Value, original: str = "") -> str:
        name = self.name("v", original)
        self.types[name] = initial.type
        self.line(f"var {name} = {initial};")
        return name

    def at_run_time(self, value: Value) -> Value:
        """`value`, hidden from WGSL's constant evaluation."""
        return self.let(value.type, value.text) if value.constant else value

    def apply(self, type: Type, template: str, *operands: Value) -> Value:
        """`template` with its `{}` filled in, evaluated here and at run time."""
        if operands[0].constant and all(operand.constant for operand in operands):
            operands = (self.at_run_time(operands[0]), *operands[1:])
        return self.let(type, template.format(*operands))

    @contextmanager
    def aside(self) -> Iterator[Fragment]:
        """Collect what is written meanwhile, to be placed later or dropped."""
        outer, self.current = self.current, Fragment()
        try:
            yield self.current
        finally:
            self.current = outer

    def place(self, fragment: Fragment) -> None:
        self.current.lines += fragment.lines
        self.current.called_lines += fragment.called_lines
        self.current.turns += fragment.turns
        self.current.repeated += fragment.repeated
        self.weigh(fragment.weight)

    def block(self, opening: str, *fragments: Fragment) -> None:
        self.line(f"{opening} {{".lstrip())
        for fragment in fragments:
            self.place(fragment)
        self.line("}")

    def define(self, name: str, heading: str, body: Fragment) -> None:
        """Declare `fn name heading { body }`."""
        self.function_lines[name] = body.lines
        lines, depth = [f"fn {name}{heading} {{"], 1
        for line in body.lines:
            depth -= line[0] == "}"
            lines.append("  " * depth + line)
            depth += line[-1] == "{"
        self.declarations[name] = "\n".join([*lines, "}"])

    def helper(self, name: str, heading: str, write_result: Callable[[], Value]) -> str:
        """Declare a function on its first use."""
        if name not in self.declarations:
            with self.aside() as body:
                self.line(f"return {write_result()};")
            self.define(name, heading, body)
        return name
