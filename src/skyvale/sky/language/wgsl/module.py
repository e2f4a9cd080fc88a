"""Functions, global constants and the root: a whole variant."""

from __future__ import annotations

from collections import defaultdict

from skyvale.sky.language import limits
from skyvale.sky.language.constants import Constant
from skyvale.sky.language.parse.library import EXTENSION_FUNCTIONS
from skyvale.sky.language.program import Program
from skyvale.sky.language.tree import Function, Symbol
from skyvale.sky.language.types import FLOAT, VEC3, VOID
from skyvale.sky.language.variant import Translation, Variant
from skyvale.sky.language.wgsl.chains import longest_chain
from skyvale.sky.language.wgsl.code import Fragment, TooLarge, Value, filled, literal
from skyvale.sky.language.wgsl.expressions import Place
from skyvale.sky.language.wgsl.marches import forgo_votes
from skyvale.sky.language.wgsl.statements import StatementWriter

_SKY_TYPES = """\
struct SkyInput {
  eyedir: vec3f, sky_coords: vec2f, screen_uv: vec2f, fragcoord: vec4f,
  half_res_color: vec4f, quarter_res_color: vec4f,
}
struct SkyOutput { color: vec3f, alpha: f32, fog: vec4f }
var<private> glsl_output: SkyOutput;"""
_COPIES = 8  # Of one function, for different constant arguments.

# For each argument: its constant if that is compiled in, and a sampler's uniform.
_Key = tuple[tuple[Constant | None, str | None], ...]


def write_module(program: Program, variant: Variant, may_grow: bool = True) -> Translation:
    function = program.roots.get(variant.root)
    writer = _ModuleWriter(program, variant, may_grow)
    try:
        return writer.write(variant.root, function)
    except TooLarge as excess:
        if writer.has_grown:  # That was our choice, so it is no reason to refuse.
            return write_module(program, variant, may_grow=False)
        assert function is not None
        raise function.token.error(
            f"{variant.root}() is too large: with its calls inlined it has more than {excess}"
        ) from None


class _ModuleWriter(StatementWriter):
    def __init__(self, program: Program, variant: Variant, may_grow: bool) -> None:
        super().__init__(program, variant, may_grow)
        self._copies: defaultdict[Function, dict[_Key, tuple[str, Fragment]]] = defaultdict(dict)
        self._constants: dict[Symbol, Place] = {}
        self._unwritten: list[Symbol] = []

    def write(self, root: str, function: Function | None) -> Translation:
        code = self.code
        with code.aside() as call:
            if root == "sky":
                name, heading, result = "sky_main", "(input: SkyInput) -> SkyOutput", "glsl_output"
                code.declarations["SkyInput"] = _SKY_TYPES
                code.line("glsl_output = SkyOutput(vec3f(0f), 1f, vec4f(0f));")
                self.statements(function.body if function else [])
            else:
                type = EXTENSION_FUNCTIONS[root]
                name, heading = f"sky_{root}", f"(input: vec3f) -> {code.type_name(type)}"
                argument = Value(VEC3, "input")
                value = self.call_function(function, [argument]) if function else filled(type, 1)
                result = value.text
        with code.aside() as constants:
            self._set_constants()
        code.place(self.inputs.first_reads)
        code.place(constants)
        code.place(call)
        if code.needs_derivatives:
            forgo_votes(code)
        loops = self.watchdog.watch_root()
        code.line(f"return {result};")
        code.define(name, heading, code.current)
        if code.current.size > limits.CHAIN and longest_chain(code.function_lines) > limits.CHAIN:
            raise TooLarge(f"{limits.CHAIN:,} operations that each use the last; write a loop")
        return Translation(
            wgsl="\n".join(code.declarations.values()) + "\n",
            builtins=frozenset(self.inputs.builtins),
            textures=tuple(self.textures.bindings.values()),
            needs_derivatives=code.needs_derivatives,
            loops=loops,
            work=code.current.work,
            work_a_turn=self.watchdog.work_a_turn,
        )

    def global_variable(self, symbol: Symbol) -> Place:
        if symbol.kind == "built-in":
            self.inputs.builtins.add(symbol.name)
            return Place(symbol.type, f"glsl_output.{symbol.name.lower()}")
        if symbol not in self._constants:
            name = self.code.name("c_", symbol.name)
            self.code.declarations[name] = (
                f"var<private> {name}: {self.code.type_name(symbol.type)};"
            )
            self._constants[symbol] = Place(symbol.type, name)
            self._unwritten.append(symbol)
        return self._constants[symbol]

    def _set_constants(self) -> None:
        """Those that are used and not folded are computed first, in the author's order."""
        settings: dict[int, Fragment] = {}
        while self._unwritten:
            symbol = self._unwritten.pop()
            assert symbol.initializer is not None
            with self.code.aside() as settings[symbol.order]:
                self.code.line(
                    f"{self._constants[symbol].text} = {self.value(symbol.initializer)};"
                )
        for order in sorted(settings):
            self.code.place(settings[order])

    def call_function(self, function: Function, arguments: list[Value]) -> Value:
        copies = self._copies[function]
        key = _key(function, arguments, specialise=True)
        if key not in copies and len(copies) >= _COPIES:
            key = _key(function, arguments, specialise=False)
        if key not in copies:
            copies[key] = self._write_function(function, arguments, key)
        name, body = copies[key]
        passed = (each.text for each, (fixed, _) in zip(arguments, key, strict=True) if not fixed)
        call = f"{name}({', '.join(passed)})"
        self.code.place(Fragment([], body.size, body.weight, body.turns, body.repeated))
        if function.result is VOID:
            self.code.line(f"{call};")
            return Value(VOID, "")
        return self.code.let(function.result, call)

    def _write_function(
        self, function: Function, arguments: list[Value], key: _Key
    ) -> tuple[str, Fragment]:
        code = self.code
        outer = self.bound, self.is_main_path, self.returns
        self.bound = {}
        self.is_main_path &= function.calls <= 1
        declared = []
        with code.aside() as body:
            for symbol, argument, (fixed, _) in zip(
                function.parameters, arguments, key, strict=True
            ):
                name, type = code.name("p", symbol.name), code.type_name(symbol.type)
                if fixed:
                    self.bind(
                        symbol, argument if symbol.type.is_sampler else literal(symbol.type, fixed)
                    )
                elif symbol.direction == "in":
                    declared.append(f"{name}: {type}")
                    self.bind(symbol, Value(symbol.type, name, uniform=argument.uniform))
                else:
                    declared.append(f"{name}: ptr<function, {type}>")
                    self.bound[symbol] = Place(symbol.type, f"(*{name})")
            returns = self.statements(function.body)
            if function.result is not VOID and not returns:
                code.line(f"return {code.zero(function.result)};")
        self.bound, self.is_main_path, self.returns = outer
        name = code.name("f_", function.token.text)
        result = "" if function.result is VOID else f" -> {code.type_name(function.result)}"
        code.define(name, f"({', '.join(declared)}){result}", body)
        return name, body


def _key(function: Function, arguments: list[Value], specialise: bool) -> _Key:
    """Drivers inline and fold by themselves. A copy is for what steers branches and loops."""

    def is_fixed(argument: Value) -> bool:
        steers = argument.type.is_scalar and (argument.type is not FLOAT or function.loop_depth > 0)
        return argument.type.is_sampler or (specialise and steers)

    return tuple(
        (each.constant if is_fixed(each) else None, each.uniform.name if each.uniform else None)
        for each in arguments
    )
