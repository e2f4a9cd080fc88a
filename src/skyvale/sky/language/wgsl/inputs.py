"""What a shader reads from outside: uniforms and built-in variables."""

from __future__ import annotations

from skyvale.sky.language.constants import stored
from skyvale.sky.language.extensions import WEATHER
from skyvale.sky.language.packing import first_slots
from skyvale.sky.language.program import Program
from skyvale.sky.language.tree import Symbol
from skyvale.sky.language.types import INT, Type
from skyvale.sky.language.uniform import Uniform
from skyvale.sky.language.variant import Variant
from skyvale.sky.language.wgsl.code import Code, Fragment, Value, literal, vector_name
from skyvale.sky.language.wgsl.operators import assembled

_FROM_HOST = ("TIME", "POSITION", "WIND", "WIND_OFFSET", "PIXEL_ANGLE", *WEATHER)


class Inputs:
    def __init__(self, code: Code, program: Program, variant: Variant) -> None:
        self.builtins: set[str] = set()
        self.first_reads = Fragment()
        """To be run before anything else."""
        self._code = code
        self._read_first: dict[str, str] = {}
        self._uniforms = program.uniforms
        self._lights = variant.lights
        self._constants = dict(variant.constants)
        self._starts, self._slots = first_slots(program)
        self._known: dict[str, float] = {
            "QUALITY": variant.quality,
            "AT_CUBEMAP_PASS": variant.cubemap,
            "AT_HALF_RES_PASS": variant.half_res,
            "AT_QUARTER_RES_PASS": variant.quarter_res,
            **{f"LIGHT{slot}_ENABLED": slot < variant.lights for slot in range(4)},
            **dict.fromkeys(() if variant.weather else WEATHER, 0.0),
        }

    def built_in(self, symbol: Symbol) -> Value:
        """A read-only built-in variable."""
        name, type = symbol.name, symbol.type
        if name in self._known:
            return literal(type, (self._known[name],))
        if name.startswith("LIGHT") and int(name[5]) >= self._lights:
            return self._code.zero(type)
        self.builtins.add(name)
        if name == "RADIANCE":
            return Value(type, "0i", (0,))
        if name.startswith("LIGHT"):
            return self._fetch(type, f"host_light_{name[7:].lower()}({name[5]}i)")
        if name in _FROM_HOST:
            return self._fetch(type, f"host_{name.lower()}()")
        return Value(type, f"input.{name.lower()}")

    def uniform(self, uniform: Uniform, type: Type) -> Value:
        """The whole of a uniform."""
        if uniform.name in self._constants:
            return literal(type, stored(type, [self._constants[uniform.name]]) or ())
        element = type.element
        if element is None or type.is_sampler:
            return self.element(uniform, type, literal(INT, (0,)))

        def write() -> Value:
            indices = (literal(INT, (at,)) for at in range(type.length))
            return assembled(self._code, type, [self.element(uniform, element, i) for i in indices])

        heading = f"() -> {self._code.type_name(type)}"
        helper = self._code.helper(f"glsl_uniform{self._starts[uniform.name]}", heading, write)
        return self._code.let(type, f"{helper}()")

    def element(self, uniform: Uniform, type: Type, index: Value) -> Value:
        """One element of a uniform array or a table. `index` is an int within range."""
        if type.is_sampler:
            return Value(type, index.text, index.constant, uniform)
        if index.constant and uniform.name not in self._uniforms:
            start = index.constant[0] * type.rows
            return literal(type, uniform.default[start : start + type.rows])
        if not type.is_matrix:
            read = self._read(type, self.slot(uniform, index))
            return self._code.let(type, read) if uniform.length else self._fetch(type, read)
        column = type.resized(type.rows)
        slots = (self.slot(uniform, index, type.columns, at) for at in range(type.columns))
        return assembled(self._code, type, (self._read(column, slot) for slot in slots))

    def slot(self, uniform: Uniform, index: Value, stride: int = 1, offset: int = 0) -> str:
        """A `vec4u` of `sky_parameters`."""
        self._code.declarations["sky_parameters"] = (
            f"struct SkyParameters {{ slots: array<vec4u, {self._slots}> }}\n"
            "var<uniform> sky_parameters: SkyParameters;"
        )
        start = self._starts[uniform.name] + offset
        at = (
            start + stride * index.constant[0]
            if index.constant
            else f"{start} + {stride} * {index}"
        )
        return f"sky_parameters.slots[{at}]"

    def _fetch(self, type: Type, read: str) -> Value:
        """The software driver repeats a buffer's read on every turn of a loop, so it reads once."""
        if not self._code.software:
            return self._code.let(type, read)
        if read not in self._read_first:
            name = self._read_first[read] = self._code.name("glsl_input")
            self._code.declarations[name] = f"var<private> {name}: {vector_name(type)};"
            self.first_reads.lines.append(f"{name} = {read};")
        return Value(type, self._read_first[read])

    @staticmethod
    def _read(type: Type, slot: str) -> str:
        words = f"{slot}.{'xyzw'[: type.rows]}"
        if type.scalar in ("bool", "uint"):
            return f"{vector_name(type)}({words})"
        return f"bitcast<{vector_name(type)}>({words})"
