"""GLSL's built-in functions, but for those of textures."""

from __future__ import annotations

from collections.abc import Callable

from skyvale.sky.language import constants, limits
from skyvale.sky.language.parse.library import LAND_FUNCTIONS
from skyvale.sky.language.types import FLOAT, INT, UINT, Type
from skyvale.sky.language.wgsl.code import Code, Value, filled, literal, vector_name, widened
from skyvale.sky.language.wgsl.exponentials import exp
from skyvale.sky.language.wgsl.operators import (
    assembled,
    binary,
    by_column,
    construct,
    moderate,
    parts,
)

_DERIVATIVES = {
    f"{name}{control}": f"{renamed}{control}"
    for name, renamed in (("dFdx", "dpdx"), ("dFdy", "dpdy"), ("fwidth", "fwidth"))
    for control in ("", "Coarse", "Fine")
}
_RENAMED = {
    **_DERIVATIVES,
    **{
        f"{verb}{kind}{shape}": f"{verb}{shape}{renamed}"
        for verb in ("pack", "unpack")
        for kind, renamed in (("Half", "float"), ("Unorm", "unorm"), ("Snorm", "snorm"))
        for shape in ("2x16", "4x8")
    },
    **{name: f"host_{name}" for name in LAND_FUNCTIONS},
    "inversesqrt": "inverseSqrt",
    "roundEven": "round",
    "faceforward": "faceForward",
    "bitCount": "countOneBits",
    "bitfieldReverse": "reverseBits",
    "findLSB": "firstTrailingBit",
    "findMSB": "firstLeadingBit",
}
# T is the result's type, and U the unsigned type of its size.
_TEMPLATES = {
    "clamp": "min(max({0}, {1}), {2})",
    "mod": "{0} - {1} * floor({0} / {1})",
    "lessThan": "({0}) < {1}",
    "lessThanEqual": "{0} <= {1}",
    "greaterThan": "{0} > {1}",
    "greaterThanEqual": "{0} >= {1}",
    "equal": "{0} == {1}",
    "notEqual": "{0} != {1}",
    "not": "!{0}",
    # Mesa 22 folds the second half of a constant to zero.
    "unpackHalf2x16": "T(unpack2x16float({0}).x, unpack2x16float({0} >> 16u).x)",
    # By their bits, as drivers may fold x != x away.
    "isnan": "(bitcast<U>({0}) & U(0x7fffffffu)) > U(0x7f800000u)",
    "isinf": "(bitcast<U>({0}) & U(0x7fffffffu)) == U(0x7f800000u)",
    **dict.fromkeys(
        ("floatBitsToInt", "floatBitsToUint", "intBitsToFloat", "uintBitsToFloat"),
        "bitcast<T>({0})",
    ),
}
_SCALAR_TEMPLATES = {"dot": "{0} * {1}", "normalize": "sign({0})"}
_TAKE_SCALARS_BESIDE_VECTORS = {"min", "max", "clamp", "step", "smoothstep", "mix"}
_APPROXIMATE = {"length", "distance", "sqrt", "inversesqrt", "exp", "acos", "asin", "atan"}
_CONTINUOUS = {"abs", "min", "max", "clamp"}


def call(code: Code, name: str, type: Type, arguments: list[Value]) -> Value:
    """A function without `out` parameters."""
    if constant := constants.fold_call(name, type, [each.constant for each in arguments]):
        return literal(type, constant)
    result = _call(code, name, type, arguments)
    code.weigh(limits.FUNCTION_WEIGHTS.get(name, 0) * type.size)
    result.is_approximate = name in _APPROXIMATE or (
        name in _CONTINUOUS and any(each.is_approximate for each in arguments)
    )
    return result


def _call(code: Code, name: str, type: Type, arguments: list[Value]) -> Value:
    if name in _TAKE_SCALARS_BESIDE_VECTORS:
        arguments = [widened(each, type.rows) for each in arguments]
    if name in _SPECIAL:
        return _SPECIAL[name](code, type, *arguments)
    code.needs_derivatives |= name in _DERIVATIVES
    if name in _TEMPLATES:
        template = _TEMPLATES[name].replace("T", vector_name(type))
        template = template.replace("U", vector_name(UINT.resized(type.rows)))
        # Each operand may meet only constants in some part of the template.
        return code.apply(type, template, code.at_run_time(arguments[0]), *arguments[1:])
    if name in _SCALAR_TEMPLATES and arguments[0].type is FLOAT:
        return code.apply(type, _SCALAR_TEMPLATES[name], *arguments)
    name = "atan2" if name == "atan" and len(arguments) == 2 else _RENAMED.get(name, name)
    return code.apply(type, f"{name}({', '.join(['{}'] * len(arguments))})", *arguments)


def _smoothstep(code: Code, type: Type, low: Value, high: Value, x: Value) -> Value:
    """Written out, because skies rely on edges in either order. Equal edges make a step."""
    offset, span = binary(code, "-", type, x, low), binary(code, "-", type, high, low)
    if span.constant and all(map(moderate, span.constant)):
        t = code.apply(
            type, "saturate({} * {})", offset, binary(code, "/", type, filled(type, 1), span)
        )
    else:
        offset, span, zero = code.at_run_time(offset), code.at_run_time(span), filled(type, 0)
        step = f"{vector_name(type)}({offset} > {zero})"
        t = code.let(type, f"select(saturate({offset} / {span}), {step}, {span} == {zero})")
    return code.let(type, f"{t} * {t} * (3f - 2f * {t})")


def _pow(code: Code, type: Type, x: Value, y: Value) -> Value:
    """Drivers turn small whole powers into products, and skies rely on it for negative x."""
    if not (y.constant and len(set(y.constant)) == 1 and y.constant[0] in (1, 2, 3, 4)):
        return code.apply(type, "pow({}, {})", x, y)
    template = ("{0}", "{0} * {0}", "{0} * {0} * {0}", "({0} * {0}) * ({0} * {0})")
    return code.apply(type, template[int(y.constant[0]) - 1], x)


def _mix(code: Code, type: Type, a: Value, b: Value, t: Value) -> Value:
    name = "select" if t.type.scalar == "bool" else "mix"
    return code.apply(type, f"{name}({{}}, {{}}, {{}})", a, b, t)


def _ldexp(code: Code, type: Type, x: Value, exponent: Value) -> Value:
    return code.apply(type, "ldexp({}, {})", x, code.at_run_time(exponent))


def _bit_field(code: Code, type: Type, *arguments: Value) -> Value:
    *values, offset, count = arguments
    offset, count = (code.at_run_time(construct(code, UINT, [each])) for each in (offset, count))
    name = "extractBits" if len(values) == 1 else "insertBits"
    return code.let(type, f"{name}({', '.join(map(str, (*values, offset, count)))})")


def _outer_product(code: Code, type: Type, column: Value, row: Value) -> Value:
    column = code.at_run_time(column)
    return assembled(code, type, (f"{column} * {factor}" for factor in parts(row)))


def _inverse(code: Code, type: Type, matrix: Value) -> Value:
    """The adjugate over the determinant."""
    size, name = type.rows, code.type_name(type)

    def cofactor(column: int, row: int) -> str:
        others = [(c, r) for c in range(size) for r in range(size) if c != row and r != column]
        cells = ", ".join(f"m[{c}][{r}]" for c, r in others)
        minor = cells if size == 2 else f"determinant(mat{size - 1}x{size - 1}<f32>({cells}))"
        return "-" * ((column + row) % 2) + minor

    def write() -> Value:
        cells = (cofactor(column, row) for column in range(size) for row in range(size))
        return code.let(type, f"{assembled(code, type, cells)} * (1f / determinant(m))")

    helper = code.helper(f"glsl_inverse{size}", f"(m: {name}) -> {name}", write)
    return code.let(type, f"{helper}({matrix})")


_SPECIAL: dict[str, Callable[..., Value]] = {
    "smoothstep": _smoothstep,
    "pow": _pow,
    "exp": exp,
    "mix": _mix,
    "ldexp": _ldexp,
    "bitfieldExtract": _bit_field,
    "bitfieldInsert": _bit_field,
    "matrixCompMult": lambda code, type, a, b: by_column(code, "*", type, a, b),
    "outerProduct": _outer_product,
    "inverse": _inverse,
}


def call_with_outputs(code: Code, name: str, inputs: list[Value]) -> tuple[Value, list[Value]]:
    """The result of a function that has `out` parameters, and the value of each."""
    a, *others = [code.at_run_time(each) for each in inputs]
    type, spelled = a.type, vector_name(a.type)
    if name == "modf":
        whole = code.let(type, f"trunc({a})")
        return code.let(type, f"{a} - {whole}"), [whole]
    if name == "frexp":
        exponent = code.let(INT.resized(type.rows), f"frexp({a}).exp")
        return code.let(type, f"frexp({a}).fract"), [exponent]
    (b,) = others
    if name == "uaddCarry":
        total = code.let(type, f"{a} + {b}")
        return total, [code.let(type, f"{spelled}({a} > {total})")]
    if name == "usubBorrow":
        return code.let(type, f"{a} - {b}"), [code.let(type, f"{spelled}({b} > {a})")]
    low = code.let(type, f"{a} * {b}")
    return low, [_high_product(code, a, b), low]


def _high_product(code: Code, a: Value, b: Value) -> Value:
    """The upper half of a 64-bit product, from four products of 16-bit halves."""
    unsigned = UINT.resized(a.type.rows)
    mask, half = filled(unsigned, 0xFFFF), filled(unsigned, 16)
    x, y = (construct(code, unsigned, [each]) for each in (a, b))
    low = f"(({x} & {mask}) * ({y} & {mask})) >> {half}"
    first = code.let(unsigned, f"({x} >> {half}) * ({y} & {mask}) + ({low})")
    second = code.let(unsigned, f"({x} & {mask}) * ({y} >> {half}) + ({first} & {mask})")
    high = f"({x} >> {half}) * ({y} >> {half}) + ({first} >> {half}) + ({second} >> {half})"
    if a.type is unsigned:
        return code.let(unsigned, high)
    sign = filled(unsigned, 31)
    correction = f"(({a} >> {sign}) & {b}) + (({b} >> {sign}) & {a})"
    return code.let(a.type, f"{vector_name(a.type)}({high}) - ({correction})")
