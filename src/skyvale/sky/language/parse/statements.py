"""Statements, and the declarations of variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from skyvale.core.errors import ShaderError
from skyvale.sky.language import limits
from skyvale.sky.language.parse import library, rules
from skyvale.sky.language.parse.cursor import PRECISIONS
from skyvale.sky.language.parse.expressions import UNSIZED, ExpressionParser
from skyvale.sky.language.parse.notes import Declared
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import (
    Declare,
    Evaluate,
    Expression,
    If,
    Jump,
    Loop,
    Return,
    Statement,
    Switch,
    Symbol,
)
from skyvale.sky.language.types import BOOL, INT, UINT, VOID, Type

T = TypeVar("T")


class StatementParser(ExpressionParser):
    """Names are resolved here, so the tree needs no blocks: each body is a flat list."""

    def __init__(self, tokens: list[Token], start: Token) -> None:
        super().__init__(tokens, start)
        self.has_returned = False
        self.composites: list[Declare] = []
        """Every array and struct that is a variable, a parameter or a constant."""

    def declare(self, name: Token, symbol: Symbol, value: Expression | None = None) -> Symbol:
        """A local may hide an outer local or a function. Nothing else may be hidden."""
        earlier = self.find(name.text)
        is_global = len(self.scopes) == 1
        if earlier is not None and (earlier.kind != "local" or name.text in self.scopes[-1]):
            kind = "variable" if earlier.kind == "local" else earlier.kind
            raise name.error(f"'{name.text}' is already the name of a {kind}")
        if name.text in self.types:
            raise name.error(f"'{name.text}' is already the name of a struct")
        if is_global and name.text in library.SKY_ONLY:
            raise name.error(f"'{name.text}' is already the name of a built-in")
        if is_global and name.text in self.overloads:
            raise name.error(f"'{name.text}' is already the name of a function")
        self.scopes[-1][name.text] = symbol
        self.notes.declared.append(Declared(name, symbol, value))
        self.count_storage(symbol.type)
        if symbol.type.scalar is None and symbol.kind != "uniform":
            self.composites.append(Declare(name, symbol, value))
        return symbol

    def declarators(self, is_const: bool) -> Iterator[tuple[Token, Type, Expression | None]]:
        """The name, type and value of each variable in `float a = 1.0, b[2];`."""
        start = self.token
        base = self.type()
        if self.function and self.token.kind == "name" and self.following.text == "(":
            outer = self.function.token.text
            raise start.error(f"a function cannot stand inside {outer}(); is a '}}' missing above?")
        if base is VOID or base.is_sampler:
            raise start.error(f"a variable cannot have the type {base}")
        while True:
            name = self.name()
            type = self.array_suffix(base)
            value = None
            if self.accept("="):
                value = self.value_for(type)
                if type.element and type.length == UNSIZED and value.type.element is type.element:
                    type = value.type
                rules.require(value, type, f"the value of '{name.text}'")
            elif is_const:
                raise name.error(f"the constant '{name.text}' needs a value")
            yield name, self.sized(name, type), value
            if self.accept(";"):
                return
            if not self.accept(","):
                raise self.unexpected(f"',' or ';'{self.line_before()}")

    def sized(self, place: Token, type: Type) -> Type:
        if type.element is not None and type.length == UNSIZED:
            raise place.error("this array needs a size")
        return type

    def statements(self, *ends: str) -> list[Statement]:
        """Everything before one of `ends`."""
        body: list[Statement] = []
        while self.token.text not in ends:
            if self.token.kind == "end":
                raise self.unexpected("'}'")
            body += self.recovering(self._statement) or []
        return body

    def recovering(self, read: Callable[[], T]) -> T | None:
        """What `read` gives. If it meets a fault, that is noted and the text is passed over."""
        start, scopes, enclosing = self.position, len(self.scopes), len(self.enclosing)
        nesting, function = self.nesting, self.function
        try:
            return read()
        except ShaderError as error:
            self.skip_fault(error, start)
        del self.scopes[scopes:], self.enclosing[enclosing:]
        self.nesting, self.function = nesting, function
        self.in_constant = self.exact_floats = False
        self.has_returned = True  # It may have been in what was passed over.
        return None

    def _scoped(self, *ends: str) -> list[Statement]:
        """A body with its own scope: up to one of `ends`, or else a block or one statement."""
        self.descend(limits.STATEMENT_NESTING)
        self.scopes.append({})
        if ends:
            body = self.statements(*ends)
        elif self.accept("{"):
            body = self.statements("}")
            self.take()
        else:
            body = self._statement()
        self.scopes.pop()
        self.nesting -= limits.STATEMENT_NESTING
        return body

    def _statement(self) -> list[Statement]:
        token = self.token
        match token.text:
            case "{":
                return self._scoped()
            case ";":
                self.take()
                return []
            case "if":
                return [self._if()]
            case "for" | "while" | "do":
                return self._loop()
            case "switch":
                return [self._switch()]
            case "break" | "continue":
                return [self._jump()]
            case "return":
                return [self._return()]
            case "discard":
                raise token.error("a sky cannot discard")
        if self._at_declaration():
            return [*self._variables()]
        self.notes.statements.append(token)
        statement = Evaluate(token, self.expression())
        self.expect(";")
        return [statement]

    def _at_declaration(self) -> bool:
        text = self.token.text
        return (
            text == "const"
            or text in PRECISIONS
            or (text in self.types and self.following.text != "(")
        )

    def _variables(self) -> Iterator[Declare]:
        is_const = self.in_constant = self.accept("const")
        for name, type, value in self.declarators(is_const):
            constant = value.constant if is_const and value else None
            symbol = self.declare(
                name, Symbol(name.text, type, "local", not is_const, constant), value
            )
            yield Declare(name, symbol, value)
        self.in_constant = False

    def _bracketed(self) -> Expression:
        self.expect("(")
        value = self.expression()
        self.expect(")")
        return value

    def _condition(self) -> Expression:
        return rules.require(self._bracketed(), BOOL, "the condition")

    def _if(self) -> If:
        chain = If(self.token, [], [])
        while self.accept("if"):
            chain.branches.append((self._condition(), self._scoped()))
            if not self.accept("else"):
                return chain
        chain.otherwise = self._scoped()
        return chain

    def _loop(self) -> list[Statement]:
        loop = Loop(self.take())
        self.count_loops(loop.token, 1)
        self.enclosing.append(loop)
        self.scopes.append({})
        if loop.token.text == "for":
            self.expect("(")
            if self._at_declaration():
                loop.counters = [*self._variables()]
            elif not self.accept(";"):
                raise self.unexpected("a declaration such as 'int i = 0', or ';'")
            loop.conditions = self._clause(";")
            if loop.conditions:
                rules.require(loop.conditions[-1], BOOL, "the condition")
            self.notes.conditions += loop.conditions
            loop.steps = self._clause(")")
        elif loop.token.text == "while":
            loop.conditions = [self._condition()]
        loop.body = self._scoped()
        if loop.token.text == "do":
            self.expect("while")
            loop.conditions = [self._condition()]
            self.expect(";")
        self.enclosing.pop()
        self.scopes.pop()
        return [*loop.counters, loop]

    def _clause(self, closing: str) -> list[Expression]:
        self.descend(limits.STATEMENT_NESTING)
        values = self.values_until(closing)
        self.nesting -= limits.STATEMENT_NESTING
        return values

    def _switch(self) -> Switch:
        switch = Switch(self.take(), self._bracketed(), [])
        if switch.selector.type is not UINT:
            rules.require(switch.selector, INT, "the value of a switch")
        self.expect("{")
        self.count_loops(switch.token, 1)
        self.enclosing.append(switch)
        seen: set[int | None] = set()
        while not self.accept("}"):
            labels: list[int | None] = []
            while not labels or self.token.text in ("case", "default"):
                start = self.token
                labels.append(self._label(switch.selector.type))
                if labels[-1] in seen:
                    raise start.error("this switch has the same label twice")
                seen.add(labels[-1])
            switch.cases.append((labels, self._scoped("case", "default", "}")))
        self.enclosing.pop()
        return switch

    def _label(self, type: Type) -> int | None:
        label = None
        if self.accept("case"):
            value = rules.require(rules.converted(self.expression(), type), type, "the label")
            if value.constant is None:
                raise value.token.error("a label must be a constant")
            self.notes.constants.append(("label", value))
            label = value.constant[0]
        elif not self.accept("default"):
            raise self.unexpected("'case', 'default' or '}'")
        self.expect(":")
        return label

    def _jump(self) -> Jump:
        token = self.take()
        is_break = token.text == "break"
        targets = [each for each in self.enclosing if is_break or isinstance(each, Loop)]
        if not targets:
            raise token.error(f"'{token.text}' outside a loop{' or a switch' * is_break}")
        if targets[-1] is not self.enclosing[-1]:
            self.notes.continues.append(token)
        if isinstance(targets[-1], Loop):
            targets[-1].has_jumps = True
        self.expect(";")
        return Jump(token)

    def _return(self) -> Return:
        assert self.function is not None
        token, name, result = self.take(), self.function.token.text, self.function.result
        if name == "sky":
            raise token.error("sky() cannot use 'return'; put the rest under an 'else'")
        value = None
        if self.token.text != ";":
            if result is VOID:
                raise token.error(f"{name}() is void, so it cannot return a value")
            value = rules.require(self.value_for(result), result, f"the result of {name}()")
        elif result is not VOID:
            raise token.error(f"{name}() must return a value of type {result}")
        self.expect(";")
        self.has_returned = True
        return Return(token, value)
