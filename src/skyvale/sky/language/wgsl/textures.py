"""GLSL's texture functions."""

from __future__ import annotations

from skyvale.sky.language import limits
from skyvale.sky.language.constants import stored
from skyvale.sky.language.types import FLOAT, INT, UINT, VEC2, VEC4, Type
from skyvale.sky.language.uniform import Sampling, Uniform
from skyvale.sky.language.variant import TextureBinding, TextureTraits, Variant
from skyvale.sky.language.wgsl import functions
from skyvale.sky.language.wgsl.code import Code, Value, filled, literal, vector_name
from skyvale.sky.language.wgsl.inputs import Inputs
from skyvale.sky.language.wgsl.operators import construct

_UNSET_SIDE = 4  # Of Godot's default textures.

# Mesa's software anisotropic filter reads every texel under a pixel, in the mip that suits the
# footprint's width, which near a horizon takes minutes. This gives a bias under which the footprint
# is at most 32 texels long. The last mip is the same everywhere, so there the place may shrink.
_BOUNDED_FOOTPRINT = """fn glsl_bounded_footprint(place: vec2f, size: vec2f) -> vec3f {
  let reach = vec2f(length(dpdxCoarse(place) * size), length(dpdyCoarse(place) * size));
  let width = max(min(reach.x, reach.y), 1e-9);
  let texel = max(width, max(reach.x, reach.y) / 32.0);
  let side = max(size.x, size.y);
  let shrink = min(side / max(reach.x, reach.y), 1.0);
  let bias = select(0.0, log2(texel / width), texel > 1.0);
  return select(vec3f(place, bias), vec3f(place * shrink, 64.0), texel >= side);
}"""


class Textures:
    def __init__(self, code: Code, inputs: Inputs, variant: Variant) -> None:
        self.bindings: dict[str, TextureBinding] = {}
        self._code = code
        self._inputs = inputs
        self._traits = dict(variant.textures)

    def call(self, name: str, type: Type, sampler: Value, arguments: list[Value]) -> Value:
        code, uniform = self._code, sampler.uniform
        if "Proj" in name:
            point = code.at_run_time(arguments[0])
            size = 2 if sampler.type.dimension == "2d" else 3
            divided = f"{point}.{'xyz'[:size]} / {point}[{point.type.rows - 1}]"
            arguments = [code.let(FLOAT.resized(size), divided), *arguments[1:]]
            name = name.replace("Proj", "")
        if uniform is None:
            return self._radiance(name, type, arguments)
        if sampler.constant:
            return self._element(name, type, uniform, sampler.constant[0], arguments)
        result = code.variable(code.zero(type))
        for index in range(uniform.length or 1):
            with code.aside() as branch:
                code.line(f"{result} = {self._element(name, type, uniform, index, arguments)};")
            code.block(f"if {sampler} == {index}", branch)
        return code.let(type, result)

    def _radiance(self, name: str, type: Type, arguments: list[Value]) -> Value:
        code = self._code
        code.weigh(limits.TEXTURE_WEIGHT)
        if name == "textureSize":  # Godot's map is octahedral, 2.5 faces wide.
            return code.let(
                type, f"vec2i(max((radiance_size() * 5 / 2) >> {_level(code, arguments[0])}, 1))"
            )
        if name == "textureQueryLevels":
            return code.let(type, "firstLeadingBit(radiance_size()) - 1")
        if name == "textureQueryLod":
            return code.zero(type)
        has_level = name in ("texture", "textureLod") and len(arguments) == 2
        texel = code.let(
            type, f"radiance_at({arguments[0]}, {arguments[1] if has_level else '0f'})"
        )
        if name == "textureGather":
            return code.let(type, f"vec4f({texel}[{_component(arguments)}])")
        return texel

    def _element(
        self, name: str, type: Type, uniform: Uniform, index: int, arguments: list[Value]
    ) -> Value:
        assert uniform.sampling is not None
        texture = uniform.texture_names[index]
        if texture not in self._traits:
            return _unset(name, type, uniform.sampling, arguments)
        code, sampling, traits = self._code, uniform.sampling, self._traits[texture]
        code.weigh(limits.TEXTURE_WEIGHT)
        if texture not in self.bindings:
            binding = code.name("u_", uniform.name)
            self.bindings[texture] = TextureBinding(texture, uniform, binding)
            code.declarations[binding] = (
                f"var {binding}: texture_{sampling.dimension}<f32>;\n"
                f"var {binding}_sampler: sampler;"
            )
        needs_slot = traits.scaled or sampling.dimension == "2d_array"
        slot = self._inputs.slot(uniform, literal(INT, (index,))) if needs_slot else ""
        bound = _Bound(code, self.bindings[texture].binding, sampling, traits, slot)
        if name == "textureSize":
            return bound.size(type, arguments[0])
        if name == "textureQueryLevels":
            return code.let(type, bound.levels())
        if name == "textureQueryLod":
            return bound.level_of_detail(arguments[0])
        if name == "textureGather":
            return construct(code, type, [bound.gather(arguments[0], _component(arguments))])
        is_plain = name == "texture" and sampling.dimension == "2d" and len(arguments) == 1
        if is_plain and code.software and sampling.anisotropic and traits.mipmapped:
            arguments = bound.bounded_footprint(arguments[0])
        return construct(code, type, [bound.color(name, *arguments)])


def _component(gather_arguments: list[Value]) -> int:
    return int((gather_arguments[1].constant or ())[0]) if len(gather_arguments) > 1 else 0


def _level(code: Code, level: Value) -> str:
    return f"u32({functions.call(code, 'clamp', INT, [level, filled(INT, 0), filled(INT, 31)])})"


def _unset(name: str, type: Type, sampling: Sampling, arguments: list[Value]) -> Value:
    numbers: tuple[float, ...] = sampling.unset_color
    if name == "textureGather":
        numbers = (numbers[_component(arguments)],) * 4
    elif name == "textureSize":
        numbers = (_UNSET_SIDE, _UNSET_SIDE, _UNSET_SIDE if sampling.dimension == "3d" else 1)
    elif name.startswith("textureQuery"):
        numbers = (1,) if name == "textureQueryLevels" else (0, 0)
    return literal(type, stored(type, numbers[: type.rows]) or ())


class _Bound:
    """A texture with a binding. `slot` holds its scale and its number of layers."""

    def __init__(
        self, code: Code, name: str, sampling: Sampling, traits: TextureTraits, slot: str
    ) -> None:
        self._code, self._name, self._traits = code, name, traits
        self._dimension = sampling.dimension
        self._anisotropic = sampling.anisotropic
        self._filters_mips = traits.mipmapped and sampling.mipmaps
        self._scale = f"bitcast<f32>({slot}.x)"
        self._layers = {
            "2d_array": f"i32({slot}.y)",
            "cube_array": f"i32(textureNumLayers({name}))",
        }.get(sampling.dimension)

    def _place(self, point: Value) -> str:
        """WGSL takes an array's layer apart from the coordinates."""
        if self._layers is None:
            return point.text
        point = self._code.at_run_time(point)
        last = point.type.rows - 1
        layer = f"round({point}[{last}])" if point.type.scalar == "float" else f"{point}[{last}]"
        return f"{point}.{'xyz'[:last]}, clamp(i32({layer}), 0, {self._layers} - 1)"

    def bounded_footprint(self, point: Value) -> list[Value]:
        code = self._code
        code.declarations["glsl_bounded_footprint"] = _BOUNDED_FOOTPRINT
        size = f"vec2f(textureDimensions({self._name}))"
        both = code.let(FLOAT.resized(3), f"glsl_bounded_footprint({point}, {size})")
        return [code.let(VEC2, f"{both}.xy"), code.let(FLOAT, f"{both}.z")]

    def color(self, name: str, point: Value, *rest: Value) -> Value:
        code, place = self._code, self._place(point)
        if name == "texelFetch":
            read = f"textureLoad({self._name}, {place}, {code.at_run_time(rest[0])})"
        elif not (self._filters_mips or self._anisotropic):
            read = f"textureSampleLevel({self._name}, {self._name}_sampler, {place}, 0f)"
        else:
            # The software driver's anisotropic filter takes derivatives even at a given level.
            code.needs_derivatives |= name == "texture" or self._anisotropic
            form = {"textureLod": "Level", "textureGrad": "Grad"}.get(name, "Bias" if rest else "")
            listed = ", ".join([self._name, f"{self._name}_sampler", place, *map(str, rest)])
            read = f"textureSample{form}({listed})"
        texel = code.let(VEC4, read)
        if self._traits.grey:
            texel = code.let(VEC4, f"vec4f({texel}.xxx, 1f)")
        if self._traits.scaled:
            texel = code.let(VEC4, f"vec4f({texel}.xyz * {self._scale}, {texel}.w)")
        return texel

    def gather(self, point: Value, component: int) -> Value:
        if self._traits.grey and component == 3:
            return filled(VEC4, 1)
        channel = 0 if self._traits.grey else component
        read = f"textureGather({channel}, {self._name}, {self._name}_sampler, {self._place(point)})"
        is_scaled = self._traits.scaled and component < 3
        return self._code.let(VEC4, f"{read} * {self._scale}" if is_scaled else read)

    def size(self, type: Type, level: Value) -> Value:
        sides = f"textureDimensions({self._name}, {_level(self._code, level)})"
        if self._layers is None:
            return self._code.let(type, f"{vector_name(type)}({sides})")
        return self._code.let(type, f"vec3i(vec2i({sides}), {self._layers})")

    def levels(self) -> str:
        if not self._traits.mipmapped:
            return "1i"
        rows = 3 if self._dimension == "3d" else 2
        sides = self._code.let(UINT.resized(rows), f"textureDimensions({self._name})")
        depth = f"{sides}.z" if rows == 3 else "1u"
        return f"i32(firstLeadingBit({sides}.x | {sides}.y | {depth})) + 1"

    def level_of_detail(self, point: Value) -> Value:
        """The level that would be read, and the level before clamping."""
        code = self._code
        code.needs_derivatives = True
        point = code.at_run_time(point)
        sides = f"textureDimensions({self._name})"
        if self._dimension.startswith("cube"):
            major = f"max(max(abs({point}.x), abs({point}.y)), abs({point}.z))"
            texels = code.let(point.type, f"{point} * (0.5f * f32({sides}.x) / {major})")
        else:
            texels = code.let(point.type, f"{point} * {vector_name(point.type)}({sides})")
        level = code.let(FLOAT, f"log2(max(length(dpdx({texels})), length(dpdy({texels}))))")
        last = f"f32({self.levels()} - 1)" if self._filters_mips else "0f"
        return code.let(VEC2, f"vec2f(clamp({level}, 0f, {last}), {level})")
