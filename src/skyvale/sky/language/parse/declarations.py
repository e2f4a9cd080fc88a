"""A whole shader: its top-level declarations."""

from __future__ import annotations

from pathlib import Path

from skyvale.core.errors import near_miss
from skyvale.sky.language import limits
from skyvale.sky.language.packing import slot_count
from skyvale.sky.language.parse import library
from skyvale.sky.language.parse.cursor import PRECISIONS
from skyvale.sky.language.parse.preprocess import Preprocessor
from skyvale.sky.language.parse.statements import StatementParser
from skyvale.sky.language.parse.tables import gather_tables
from skyvale.sky.language.parse.uniforms import read_uniform
from skyvale.sky.language.program import Program, ReadInclude
from skyvale.sky.language.tokens import Token, open_source
from skyvale.sky.language.tree import Direction, Function, Symbol
from skyvale.sky.language.types import VEC3, VOID, Type
from skyvale.sky.language.uniform import Uniform

OTHER_SHADER_TYPES = ("spatial", "canvas_item", "particles", "fog", "texture_blit")
_RENDER_MODES = ("use_half_res_pass", "use_quarter_res_pass", "disable_fog", "use_debanding")
_DIRECTIONS: dict[str, Direction] = {"in": "in", "out": "out", "inout": "inout"}


def check_shader(code: str, path: Path | None, read_include: ReadInclude | None) -> Program:
    source = open_source(code, path)
    preprocessor = Preprocessor(read_include)
    preprocessor.read(source)
    parser = ShaderParser(preprocessor.tokens, Token("end", "", source, 0))
    parser.read()
    return Program(
        path=path,
        uniforms=parser.uniforms,
        render_modes=frozenset(parser.render_modes),
        builtins=frozenset(parser.builtins),
        includes=tuple(preprocessor.includes),
        warnings=tuple(parser.warnings),
        tables=gather_tables(parser.composites, limits.UNIFORM_SLOTS - parser.slots),
        roots=parser.roots(),
    )


class ShaderParser(StatementParser):
    def __init__(self, tokens: list[Token], start: Token) -> None:
        super().__init__(tokens, start)
        self.uniforms: dict[str, Uniform] = {}
        self.render_modes: set[str] = set()
        self._group = ""
        self.slots = 1

    def read(self) -> None:
        start = self.token
        if not self.accept("shader_type"):
            raise self.unexpected("'shader_type sky;' first")
        kind = self.name("'sky'")
        if kind.text not in ("sky", *OTHER_SHADER_TYPES):
            advice = near_miss(kind.text, ("sky", *OTHER_SHADER_TYPES)) or "; a sky's is 'sky'"
            raise kind.error(f"there is no shader type '{kind.text}'{advice}")
        if kind.text != "sky":
            raise kind.error(f"this is a '{kind.text}' shader; only 'shader_type sky' is drawn")
        self.expect(";")
        while self.token.kind != "end":
            self.recovering(self._declaration)
        if self.faults.found:
            raise self.faults.together()
        if "sky" not in self.overloads:
            self.warn(start, "the shader has no sky() function, so the sky is black")

    def roots(self) -> dict[str, Function]:
        """A function that the shader itself calls is its own helper, whatever its name."""
        found = {"sky": self.functions.get(("sky", ()))}
        for name, result in library.EXTENSION_FUNCTIONS.items():
            function = self.functions.get((name, (VEC3,)))
            if function and function.result is result and not function.calls:
                found[name] = function if function.parameters[0].direction == "in" else None
        return {name: function for name, function in found.items() if function}

    def _declaration(self) -> None:
        token = self.token
        if token.text in ("varying", "instance"):
            raise token.error(f"a sky cannot use '{token.text}'")
        if token.text == "precision" and self.following.text in PRECISIONS:
            raise token.error("Godot has no 'precision' statement; remove this line")
        if token.text == "shader_type":
            raise token.error("the shader's type is given twice")
        if self.accept("render_mode"):
            self._render_modes()
        elif self.accept("group_uniforms"):
            self._group = "" if self.token.text == ";" else self.name().text
            if self._group and self.accept("."):
                self._group += "." + self.name().text
            self.expect(";")
        elif token.text in ("uniform", "global"):
            self._uniform()
        elif self.accept("struct"):
            self._struct()
        elif self.accept("const"):
            for name, type, value in self.declarators(is_const=True):
                assert value is not None
                symbol = Symbol(name.text, type, "constant", constant=value.constant)
                symbol.initializer, symbol.order = value, self.position
                self.declare(name, symbol, value)
        elif not self.accept(";"):
            self._function()

    def _render_modes(self) -> None:
        while True:
            mode = self.name("a render mode")
            if mode.text not in _RENDER_MODES:
                advice = near_miss(mode.text, _RENDER_MODES) or f"; use {', '.join(_RENDER_MODES)}"
                raise mode.error(f"a sky has no render mode '{mode.text}'{advice}")
            if mode.text in self.render_modes:
                raise mode.error(f"the render mode '{mode.text}' is given twice")
            self.render_modes.add(mode.text)
            if not self.accept(","):
                break
        self.expect(";")

    def _uniform(self) -> None:
        is_global = self.accept("global")
        start = self.expect("uniform")
        uniform = read_uniform(self, self._group, is_global)
        self.uniforms[uniform.name] = uniform
        self.slots += slot_count(uniform)
        if self.slots > limits.UNIFORM_SLOTS:
            raise start.error(f"the uniforms hold more than {limits.UNIFORM_SLOTS - 1:,} vectors")
        if "hint_screen_texture" in uniform.hints:
            self.warn(start, f"a sky has no screen texture, so '{uniform.name}' is an ordinary one")

    def _new_name(self) -> Token:
        name = self.name()
        if name.text in self.types or self.find(name.text) or name.text in library.SKY_ONLY:
            raise name.error(f"the name '{name.text}' is already in use")
        if name.text in library.FUNCTIONS:
            raise name.error(f"'{name.text}' is already the name of a built-in function")
        return name

    def _struct(self) -> None:
        name = self._new_name()
        if name.text in self.overloads:
            raise name.error(f"'{name.text}' is already the name of a function")
        self.expect("{")
        members: dict[str, Type] = {}
        while not members or not self.accept("}"):
            start = self.token
            base = self.type("a member's type")
            if base is VOID or base.is_sampler:
                raise start.error(f"a member cannot have the type {base}")
            while True:
                member = self.name()
                if member.text in members:
                    raise member.error(f"{name.text} already has a member '{member.text}'")
                members[member.text] = self.sized(member, self.array_suffix(base))
                if not self.accept(","):
                    break
            self.expect(";")
        self.expect(";")
        size = sum(type.size for type in members.values())
        depth = 1 + max(type.depth for type in members.values())
        if size > limits.VALUE_SIZE:
            raise name.error(f"a struct may hold {limits.VALUE_SIZE:,} numbers at most")
        if depth > limits.STRUCT_DEPTH:
            raise name.error(f"structs are nested more than {limits.STRUCT_DEPTH} deep")
        self.types[name.text] = Type(name.text, size=size, members=members, depth=depth)

    def _function(self) -> None:
        start, first_position = self.token, self.position
        result = self.sized(start, self.type("a declaration"))
        if self.token.kind == "name" and self.following.text in ("=", ";", ",", "["):
            raise self.token.error("a global variable must be 'const' or 'uniform'")
        if result.is_sampler:
            raise start.error("a function cannot return a sampler")
        name = self._new_name()
        self.function = function = Function(name, result, [])
        self.scopes.append(
            library.built_in_variables(library.SKY_ONLY if name.text == "sky" else {})
        )
        self.expect("(")
        while not self.accept(")"):
            if function.parameters and not self.accept(","):
                raise self.unexpected("',' or ')'")
            position = self.position
            function.parameters.append(self._parameter())
            self.notes.spans[function.parameters[-1]] = self.span_from(position)
        self._register(function)
        self.expect("{")
        self.has_returned, self.deepest = False, 0
        function.body = self.statements("}")
        closing = self.take()
        if result is not VOID and not self.has_returned:
            raise closing.error(f"{name.text}() must return a value of type {result}")
        self.notes.spans[function] = self.span_from(first_position)
        function.nesting = max(function.nesting, self.deepest)
        function.size += self.position - first_position
        if function.size > limits.INLINED_SIZE:
            raise name.error(
                f"{name.text}() is too large: with its calls inlined and its arrays counted, "
                f"it has more than {limits.INLINED_SIZE:,} tokens"
            )
        self.scopes.pop()
        self.function = None

    def _parameter(self) -> Symbol:
        start = self.token
        is_const = self.accept("const")
        direction = _DIRECTIONS[self.take().text] if self.token.text in _DIRECTIONS else "in"
        type = self.type("a parameter's type")
        if type is VOID:
            raise start.error("a parameter cannot be void; write () for none")
        name = self.name()
        type = self.sized(name, self.array_suffix(type))
        if direction != "in" and (is_const or type.is_sampler):
            raise start.error(
                f"a {'const' if is_const else type} parameter cannot be '{direction}'"
            )
        writable = not is_const and not type.is_sampler
        return self.declare(name, Symbol(name.text, type, "local", writable, direction=direction))

    def _register(self, function: Function) -> None:
        name = function.token
        if name.text == "sky" and (function.parameters or function.result is not VOID):
            raise name.error("sky() must be declared as 'void sky()'")
        if len(function.parameters) > limits.PARAMETERS:
            raise name.error(f"a function may have {limits.PARAMETERS} parameters at most")
        types = tuple(parameter.type for parameter in function.parameters)
        overloads = self.overloads.setdefault(name.text, {})
        if types in overloads:
            raise name.error(f"{name.text}() is already defined with these parameters")
        if len(overloads) >= limits.OVERLOADS:
            raise name.error(f"a function may have {limits.OVERLOADS} overloads at most")
        directions = tuple(parameter.direction for parameter in function.parameters)
        overloads[types] = library.Signature(function.result, types, directions)
        self.functions[name.text, types] = function
