"""Names, types and expressions."""

from __future__ import annotations

from array import array
from collections.abc import Iterable

from skyvale.core.errors import ShaderError, near_miss
from skyvale.sky.language import constants, limits
from skyvale.sky.language.parse import library, rules
from skyvale.sky.language.parse.cursor import KEYWORDS, PRECEDENCE, PRECISIONS, Cursor, read_number
from skyvale.sky.language.parse.library import Signature
from skyvale.sky.language.parse.notes import Called, Notes
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import (
    Assign,
    Call,
    Expression,
    Function,
    Loop,
    Name,
    Number,
    Switch,
    Symbol,
    Unary,
)
from skyvale.sky.language.types import BOOL, FLOAT, INT, TYPES, VOID, Type

_ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="}
_POSTFIX = {".", "[", "++", "--"}
_PREFIX = {"+", "-", "!", "~", "++", "--"}
_MOST_WARNINGS = 20
_LOST_BRACKETS = "Godot drops the brackets around an assignment, so this operator is part of it"
_LOST_MINUS = "Godot reads two minus signs in a row as one"
UNSIZED = 0  # The length of `float[]` until its initialiser is seen.


class ExpressionParser(Cursor):
    def __init__(self, tokens: list[Token], start: Token) -> None:
        super().__init__(tokens, start)
        self.types = dict(TYPES)
        self.scopes = [library.global_variables()]
        self.overloads: dict[str, dict[tuple[Type, ...], Signature]] = {}
        self.functions: dict[tuple[str, tuple[Type, ...]], Function] = {}
        self.function: Function | None = None
        """The one being read."""
        self.enclosing: list[Loop | Switch] = []
        self.warnings: list[str] = []
        self.builtins: set[str] = set()
        self.notes = Notes()
        self.exact_floats = False
        self.in_constant = False
        self._extensions = library.built_in_variables(library.EXTENSIONS)

    def warn(self, place: Token, text: str) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(f"{place.place}: {text}")

    def type(self, what: str = "a type") -> Type:
        """A type, with the size of an array if one follows."""
        if self.token.text in PRECISIONS:
            self.take()
        name = self.token
        if name.text not in self.types:
            if name.kind != "name" or name.text in KEYWORDS:
                raise self.unexpected(what)
            raise name.error(f"unknown type '{name.text}'{near_miss(name.text, self.types)}")
        return self.array_suffix(self.types[self.take().text])

    def array_suffix(self, type: Type) -> Type:
        bracket = self.token
        if not self.accept("["):
            return type
        if type.element is not None or type is VOID:
            raise bracket.error(f"there are no arrays of {type}")
        if self.accept("]"):
            return type.array(UNSIZED)
        size = self.expression()
        self.expect("]")
        if not (size.constant and size.type.is_scalar and size.type.is_integer):
            raise size.token.error("an array's size must be a constant integer")
        self.notes.constants.append(("size", size))
        return self.array_of(size.token, type, size.constant[0])

    def array_of(self, place: Token, element: Type, length: int) -> Type:
        if element.element is not None or element is VOID:
            raise place.error(f"there are no arrays of {element}")
        most = limits.SAMPLER_ARRAY if element.is_sampler else limits.VALUE_SIZE // element.size
        if not 0 < length <= most:
            raise place.error(f"an array of {element} has 1 to {most:,} elements, not {length:,}")
        return element.array(length)

    def array_values(self, place: Token, type: Type, closing: str) -> Expression:
        """The rest of `{a, b}` or `float[](a, b)`."""
        assert type.element is not None
        if type.is_sampler:
            raise place.error("an array of samplers cannot be constructed")
        values = self.values_until(closing)
        sized = type if type.length else self.array_of(place, type.element, len(values))
        return rules.construct(place, sized, values)

    def value_for(self, type: Type) -> Expression:
        """An expression, or a list in braces if `type` is an array."""
        if self.token.text == "{" and type.element is not None:
            return self.array_values(self.take(), type, "}")
        return self.expression()

    def count_storage(self, type: Type) -> None:
        """Copying an array or a struct takes as much code as it has numbers."""
        if self.function is not None and type.scalar is None:
            self.function.size += type.size

    def count_loops(self, place: Token, depth: int) -> None:
        """Note `depth` levels of loops within those that enclose `place`."""
        assert self.function is not None
        self.function.loop_depth = max(self.function.loop_depth, len(self.enclosing) + depth)
        if self.function.loop_depth > limits.LOOP_DEPTH:
            raise place.error(f"loops and switches are nested more than {limits.LOOP_DEPTH} deep")

    def expression(self) -> Expression:
        self.descend(1)
        start = self.position
        value = self._binary(0)
        token = self.token
        if token.text == "?":
            self.take()
            chosen = self.expression()
            self.expect(":")
            value = rules.choice(token, value, chosen, self.expression())
        elif token.text in _ASSIGNMENTS:
            self.take()
            value = rules.assign(token, value, self.value_for(value.type))
            self.notes.assignments.append(value)
        self.nesting -= 1
        self.notes.spans[value.token] = self.span_from(start)
        return value

    def _binary(self, tighter_than: int) -> Expression:
        start, left = self.position, self._unary()
        while (level := PRECEDENCE.get(self.token.text, 0)) > tighter_than:
            operator = self.take()
            self.descend(1)
            left = rules.binary(operator, left, self._binary(level))
            self.notes.operations.append((left, self.span_from(start)))
            if isinstance(left.left, Assign) and (misread := rules.without_brackets(left)):
                self.warn(operator, _LOST_BRACKETS)
                left = misread
            self.nesting -= 1
        return left

    def _unary(self) -> Expression:
        if self.token.text in _PREFIX:
            operator = self.take()
            self.descend(1)
            operand = self._unary()
            self.nesting -= 1
            if len(operator.text) == 2:
                return rules.increment(operator, operand, postfix=False)
            if isinstance(operand, Unary) and operand.token.text == operator.text == "-":
                self.warn(operator, _LOST_MINUS)
                return operand
            return rules.unary(operator, operand)
        value = self._primary()
        outer = self.nesting
        while self.token.text in _POSTFIX:
            self.descend(1)
            value = self._postfix(self.take(), value)
        self.nesting = outer
        self.count_storage(value.type)
        return value

    def _postfix(self, operator: Token, base: Expression) -> Expression:
        if operator.text == "[":
            position = self.expression()
            self.expect("]")
            return rules.index(operator, base, position)
        if operator.text != ".":
            return rules.increment(operator, base, postfix=True)
        name = self.name("a member's name")
        if base.type.element is not None and name.text == "length" and self.accept("("):
            self.expect(")")
            return Expression(name, INT, (base.type.length,))
        return rules.member(base, name)

    def _primary(self) -> Expression:
        token = self.token
        if token.kind == "number":
            return self._number(self.take())
        if self.accept("("):
            value = self.expression()
            self.expect(")")
            return value
        if token.text in self.types or token.text in PRECISIONS:
            type = self.type()
            self.expect("(")
            if type.element is not None:
                return self.array_values(token, type, ")")
            built = rules.construct(token, type, self.values_until(")", type.members.values()))
            self.notes.constructs.append(built)
            return built
        if token.text in ("true", "false"):
            return Number(self.take(), BOOL, (token.text == "true",))
        self.name("a value")
        if self.accept("("):
            return self._call(token)
        return self._variable(token)

    def _number(self, token: Token) -> Number:
        type, value = read_number(token)
        if type is FLOAT and value < 1e-6 and not self.exact_floats:
            value = round(array("f", [value])[0], 14)  # Godot prints literals with 14 decimals.
        return Number(token, type, constants.stored(type, [value]))

    def values_until(self, closing: str, types: Iterable[Type] = ()) -> list[Expression]:
        """Values between commas. `types` says what lists in braces among them would be."""
        if self.accept(closing):
            return []
        expected = iter(types)
        values = [self.value_for(next(expected, VOID))]
        while self.accept(","):
            values.append(self.value_for(next(expected, VOID)))
        if not self.accept(closing):
            raise self.unexpected(f"',' or '{closing}'")
        return values

    def find(self, name: str) -> Symbol | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return None

    def _variable(self, name: Token) -> Name:
        symbol = self.find(name.text) or self._extensions.get(name.text)
        if symbol is None:
            raise self._unknown_variable(name)
        if symbol.kind == "built-in":
            self.builtins.add(name.text)
        if (self.function is None or self.in_constant) and (
            symbol.writable or symbol.kind == "uniform"
        ):
            raise name.error(f"a constant is needed here, and '{name.text}' is not one")
        self.notes.names.append(Name(name, symbol.type, symbol.constant, symbol))
        return self.notes.names[-1]

    def _unknown_variable(self, name: Token) -> ShaderError:
        text = name.text
        if text in library.SKY_ONLY:
            if self.function is not None and self.function.token.text == "fragment":
                return name.error(f"'{text}' exists only in sky(); rename fragment() to sky()")
            return name.error(f"'{text}' exists only in sky(); pass it to other functions")
        if text in self.overloads or text in library.FUNCTIONS:
            return name.error(f"'{text}' is a function, not a variable")
        if self.token.kind == "name":
            return name.error(f"unknown type '{text}'{near_miss(text, self.types)}")
        known = [each for scope in reversed(self.scopes) for each in scope]
        return name.error(f"unknown name '{text}'{_advice(text, known)}")

    def _call(self, name: Token) -> Call:
        overloads = self.overloads.get(name.text)
        is_built_in = overloads is None
        if overloads is None:
            if name.text not in library.FUNCTIONS and self.defines_later(name.text):
                raise name.error(f"{name.text}() is defined further down; move it above its use")
            if name.text in library.LAND_FUNCTIONS:
                self.builtins.add(name.text)
            elif name.text not in library.FUNCTIONS:
                advice = _advice(name.text, [*library.FUNCTIONS, *self.overloads, *self.types])
                raise name.error(f"unknown function '{name.text}'{advice}")
            overloads = library.signatures(name.text)
        given = self.values_until(")")
        signature, arguments = rules.overload(name, overloads, given)
        for argument, direction in zip(arguments, signature.directions, strict=True):
            if direction != "in":
                rules.mark_written(argument, f"passed as an '{direction}' argument")
        call = Call(name, signature.result, None, arguments, signature.directions, None)
        hider = self.find(name.text)
        self.notes.calls.append(Called(call, given, self.function, len(overloads), hider))
        if not is_built_in:
            call.function = self.functions[name.text, signature.parameters]
            self._count_call(name, call.function)
            return call
        if name.text == "textureGather" and len(arguments) == 3:
            component = arguments[2]
            if component.constant not in ((0,), (1,), (2,), (3,)):
                raise component.token.error("the component must be a constant from 0 to 3")
            self.notes.constants.append(("component", component))
        call.constant = constants.fold_call(name.text, call.type, [a.constant for a in arguments])
        return call

    def _count_call(self, name: Token, callee: Function) -> None:
        caller = self.function
        if caller is None or self.in_constant:
            raise name.error(f"a constant is needed here, so {name.text}() cannot be called")
        if callee is caller:
            raise name.error(f"{name.text}() calls itself; recursion is not allowed")
        if name.text == "sky":
            raise name.error("sky() cannot be called")
        callee.calls += 1
        self.count_loops(name, callee.loop_depth)
        caller.size += callee.size
        caller.nesting = max(caller.nesting, self.nesting + callee.nesting)
        if caller.nesting > limits.CALL_NESTING:
            raise name.error(
                f"calls are nested too deeply: the limit is {limits.CALL_NESTING} levels of code"
            )


def _advice(name: str, known: list[str]) -> str:
    if name in library.OTHER_SPELLINGS:
        return f"; a Godot 4 sky uses {library.OTHER_SPELLINGS[name]}"
    return near_miss(name, known)
