"""The built-in variables, and the signatures of the built-in functions."""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

from skyvale.sky.language import extensions
from skyvale.sky.language.constants import stored
from skyvale.sky.language.tree import Direction, Symbol
from skyvale.sky.language.types import BOOL, FLOAT, TYPES, VEC2, VEC3, VEC4, Type, vector

_LIGHT = {"ENABLED": BOOL, "DIRECTION": VEC3, "COLOR": VEC3, "ENERGY": FLOAT, "SIZE": FLOAT}
_EVERYWHERE = {
    "TIME": FLOAT,
    "POSITION": VEC3,
    "RADIANCE": TYPES["samplerCube"],
    **dict.fromkeys(("AT_CUBEMAP_PASS", "AT_HALF_RES_PASS", "AT_QUARTER_RES_PASS"), BOOL),
    **{f"LIGHT{slot}_{part}": type for slot in range(4) for part, type in _LIGHT.items()},
}
_OUTPUTS = {"COLOR": VEC3, "ALPHA": FLOAT, "FOG": VEC4}
SKY_ONLY = {
    "EYEDIR": VEC3,
    **dict.fromkeys(("SKY_COORDS", "SCREEN_UV"), VEC2),
    **dict.fromkeys(("FRAGCOORD", "HALF_RES_COLOR", "QUARTER_RES_COLOR"), VEC4),
    **_OUTPUTS,
}
EXTENSIONS = {name: TYPES[each.form] for name, each in extensions.VARIABLES.items()}
LAND_FUNCTIONS = {name: each.form for name, each in extensions.FUNCTIONS.items()}
# What a shader may define for the renderer to call, each from a vec3.
EXTENSION_FUNCTIONS = {"sun_transmittance": VEC3, "cloud_shadow": FLOAT, "cloud_in_front": VEC4}
# What Godot 3, GLSL, HLSL and Shadertoy call things.
OTHER_SPELLINGS = {
    "iTime": "TIME",
    "gl_FragCoord": "FRAGCOORD",
    "gl_FragColor": "COLOR",
    "ALBEDO": "COLOR",
    "UV": "SKY_COORDS or SCREEN_UV",
    "SCREEN_PIXEL_SIZE": "SCREEN_UV / FRAGCOORD.xy",
    "CAMERA_MATRIX": "EYEDIR and POSITION",
    "texture2D": "texture",
    "textureCube": "texture",
    "saturate": "clamp(x, 0.0, 1.0)",
    "lerp": "mix",
    "frac": "fract",
    "fmod": "mod",
    "atan2": "atan(y, x)",
}


def built_in_variables(types: dict[str, Type]) -> dict[str, Symbol]:
    return {name: Symbol(name, type, "built-in", name in _OUTPUTS) for name, type in types.items()}


def global_variables() -> dict[str, Symbol]:
    numbers = {"PI": math.pi, "TAU": math.tau, "E": math.e}
    return built_in_variables(_EVERYWHERE) | {
        name: Symbol(name, FLOAT, "built-in", constant=stored(FLOAT, [value]))
        for name, value in numbers.items()
    }


class Signature(NamedTuple):
    result: Type
    parameters: tuple[Type, ...]
    directions: tuple[Direction, ...]


# Each form is a result and its parameters; "&" marks an `out`. F, I, U and B are float, int, uint
# and bool scalars or vectors of one size, and M is the matrix of that size; "v:" rules out scalars.
# A sampler S is read at P, projected from Q, with gradients G, fetched at X, sized Z and gives T.
_FORMS = {
    "radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt "
    "inversesqrt floor trunc round roundEven ceil fract normalize dFdx dFdy fwidth dFdxCoarse "
    "dFdyCoarse fwidthCoarse dFdxFine dFdyFine fwidthFine": "F F",
    "atan": "F F, F F F",
    "pow": "F F F",
    "fma": "F F F F",
    "mod": "F F F, F F float",
    "modf": "F F &F",
    "step": "F F F, F float F",
    "smoothstep": "F F F F, F float float F",
    "mix": "F F F F, F F F float, F F F B",
    "ldexp": "F F I",
    "frexp": "F F &I",
    "abs sign": "F F, I I",
    "min max": "F F F, F F float, I I I, I I int, U U U, U U uint",
    "clamp": "F F F F, F F float float, I I I I, I I int int, U U U U, U U uint uint",
    "length": "float F",
    "distance dot": "float F F",
    "cross": "vec3 vec3 vec3",
    "reflect": "v: F F F",
    "refract": "v: F F F float",
    "faceforward": "v: F F F F",
    "matrixCompMult": "v: M M M",
    "outerProduct": "v: M F F",
    "transpose inverse": "v: M M",
    "determinant": "v: float M",
    "isnan isinf": "B F",
    "lessThan lessThanEqual greaterThan greaterThanEqual": "v: B F F, B I I, B U U",
    "equal notEqual": "v: B F F, B I I, B U U, B B B",
    "any all": "v: bool B",
    "not": "v: B B",
    "floatBitsToInt": "I F",
    "floatBitsToUint": "U F",
    "intBitsToFloat": "F I",
    "uintBitsToFloat": "F U",
    "packHalf2x16 packUnorm2x16 packSnorm2x16": "uint vec2",
    "packUnorm4x8 packSnorm4x8": "uint vec4",
    "unpackHalf2x16 unpackUnorm2x16 unpackSnorm2x16": "vec2 uint",
    "unpackUnorm4x8 unpackSnorm4x8": "vec4 uint",
    "bitfieldExtract": "I I int int, U U int int",
    "bitfieldInsert": "I I I int int, U U U int int",
    "bitfieldReverse bitCount findLSB findMSB": "I I, U U",
    "uaddCarry usubBorrow": "U U U &U",
    "umulExtended": "void U U &U &U",
    "imulExtended": "void I I &I &I",
    "texture": "T S P, T S P float",
    "textureLod": "T S P float",
    "textureGrad": "T S P G G",
    "textureProj": "T S Q, T S Q float, T S Q4, T S Q4 float",
    "textureProjLod": "T S Q float, T S Q4 float",
    "textureProjGrad": "T S Q G G, T S Q4 G G",
    "texelFetch": "T S X int",
    "textureGather": "T S2 P, T S2 P int",
    "textureSize": "Z S int",
    "textureQueryLod": "vec2 S G",
    "textureQueryLevels": "int S",
}
FUNCTIONS = {name: forms for names, forms in _FORMS.items() for name in names.split()}
_SAMPLER_LETTERS = {
    "2d": {"P": "vec2", "G": "vec2", "Z": "ivec2", "X": "ivec2", "Q": "vec3", "Q4": "vec4"},
    "2d_array": {"P": "vec3", "G": "vec2", "Z": "ivec3", "X": "ivec3"},
    "3d": {"P": "vec3", "G": "vec3", "Z": "ivec3", "X": "ivec3", "Q": "vec4"},
    "cube": {"P": "vec3", "G": "vec3", "Z": "ivec2"},
    "cube_array": {"P": "vec4", "G": "vec3", "Z": "ivec3"},
}


def _meanings(forms: str) -> list[dict[str, str]]:
    """Each way to read the letters of `forms`."""
    if "S" in forms:
        return [
            {"S": name, "T": vector(type.texel, 4).name, **_SAMPLER_LETTERS[type.dimension]}
            | ({} if type.dimension == "3d" else {"S2": name})
            for name, type in TYPES.items()
            if type.dimension is not None
        ]
    return [
        {scalar[0].upper(): vector(scalar, n).name for scalar in ("float", "int", "uint", "bool")}
        | {"M": f"mat{n}"}
        for n in range(2 if forms.startswith("v:") else 1, 5)
    ]


@cache
def signatures(name: str) -> dict[tuple[Type, ...], Signature]:
    """The overloads of a built-in function by their parameters, float forms first."""
    found = {}
    forms = (FUNCTIONS | LAND_FUNCTIONS)[name]
    meanings = _meanings(forms)
    for form in forms.removeprefix("v:").split(","):
        directions: tuple[Direction, ...] = tuple(
            "out" if word[0] == "&" else "in" for word in form.split()[1:]
        )
        for letters in meanings:
            words = [letters.get(word, word) for word in form.replace("&", "").split()]
            if all(word in TYPES for word in words):
                parameters = tuple(TYPES[word] for word in words[1:])
                found[parameters] = Signature(TYPES[words[0]], parameters, directions)
    return found
