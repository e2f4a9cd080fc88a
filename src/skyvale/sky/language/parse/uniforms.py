"""`uniform` declarations: their hints and their defaults."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from skyvale.core.errors import near_miss
from skyvale.sky.language.comments import comment_on
from skyvale.sky.language.constants import Constant
from skyvale.sky.language.parse import rules
from skyvale.sky.language.parse.statements import StatementParser
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import Construct, Expression, Symbol
from skyvale.sky.language.types import FLOAT, INT, VEC3, VEC4, VOID, Type
from skyvale.sky.language.uniform import Sampling, Uniform

_BLACK = (0.0, 0.0, 0.0, 1.0)
_FLAT_NORMAL = {"unset_color": (128 / 255, 128 / 255, 1.0, 1.0)}
# Each sampler hint: the family of which a uniform takes one, and what it sets.
_SAMPLER_HINTS: dict[str, tuple[str, dict[str, Any]]] = {
    **{
        f"filter_{kind}{suffix}": (
            "filter",
            {
                "nearest": kind == "nearest",
                "mipmaps": bool(suffix),
                "anisotropic": "aniso" in suffix,
            },
        )
        for kind in ("nearest", "linear")
        for suffix in ("", "_mipmap", "_mipmap_anisotropic")
    },
    "repeat_enable": ("repeat", {"repeat": True}),
    "repeat_disable": ("repeat", {"repeat": False}),
    "hint_default_white": ("default", {"unset_color": (1.0, 1.0, 1.0, 1.0)}),
    "hint_default_black": ("default", {"unset_color": _BLACK}),
    "hint_default_transparent": ("default", {"unset_color": (0.0, 0.0, 0.0, 0.0)}),
    "hint_normal": ("default", _FLAT_NORMAL),
    "hint_roughness_normal": ("default", _FLAT_NORMAL),
    "hint_anisotropy": ("default", {"unset_color": (1.0, 128 / 255, 1.0, 1.0)}),
    **{f"hint_roughness_{channel}": ("default", {}) for channel in (*"rgba", "gray")},
    "hint_screen_texture": ("default", {}),
}
_VALUE_HINTS = {
    "source_color": (VEC3, VEC4),
    "color_conversion_disabled": (VEC3, VEC4),
    "hint_range": (FLOAT, INT),
    "hint_enum": (INT,),
}
_RENAMED_HINTS = {
    "hint_color": "source_color",
    "hint_albedo": "source_color",
    "hint_black_albedo": "source_color, hint_default_black",
    "hint_black": "hint_default_black",
    "hint_white": "hint_default_white",
    "hint_aniso": "hint_anisotropy",
}
HINTS = (*_SAMPLER_HINTS, *_VALUE_HINTS, "instance_index")
_SCENE_HINTS = re.compile(r"hint_(depth_texture|normal_roughness_texture|blit_source[0-3])")


def read_uniform(parser: StatementParser, group: str, is_global: bool) -> Uniform:
    """Read and declare what follows the word `uniform`."""
    start = parser.token
    type = parser.type()
    name = parser.name()
    type = parser.sized(name, parser.array_suffix(type))
    element = type.element or type
    if element is VOID or element.members:
        raise start.error(f"a uniform cannot have the type {element}")
    if is_global and type.element:
        raise name.error("a global uniform cannot be an array")
    symbol = parser.declare(name, Symbol(name.text, type, "uniform"))
    uniform = Uniform(
        name=name.text,
        type=element.name,
        scalar=element.scalar,
        components=element.size if element.scalar else 0,
        length=type.length or None,
        default=(),
        sampling=Sampling(element.dimension) if element.dimension else None,
        group=group,
        is_global=is_global,
        line=name.line,
        doc=comment_on(name),
    )
    if element.dimension == "cube_array":
        uniform = replace(uniform, sampling=Sampling("cube_array", unset_color=_BLACK))
    if parser.accept(":"):
        uniform = _read_hint(parser, uniform, element)
        while parser.accept(","):
            uniform = _read_hint(parser, uniform, element)
    default = _implicit_default(element, uniform.source_color) * (type.length or 1)
    if parser.token.text == "=":
        default = _read_default(parser, name, type)
    parser.expect(";")
    symbol.uniform = replace(uniform, default=default)
    return symbol.uniform


def _read_hint(parser: StatementParser, uniform: Uniform, type: Type) -> Uniform:
    token = parser.name("a hint")
    _check_hint(token, uniform, type)
    changes: dict[str, Any] = {}
    if token.text in _SAMPLER_HINTS and uniform.sampling is not None:
        changes["sampling"] = replace(uniform.sampling, **_SAMPLER_HINTS[token.text][1])
    elif token.text in ("source_color", "color_conversion_disabled"):
        changes["source_color"] = token.text == "source_color"
    elif token.text == "hint_enum":
        changes["choices"] = _read_choices(parser)
    else:
        parser.expect("(")
        values = parser.values_until(")")
        numbers = [_number(value) for value in values]
        parser.notes.constants += [("range", value) for value in values]
        if token.text == "hint_range":
            if len(numbers) not in (2, 3):
                raise token.error("hint_range takes a minimum, a maximum and perhaps a step")
            changes["range"] = tuple(numbers)
    return replace(uniform, hints=(*uniform.hints, token.text), **changes)


def _check_hint(token: Token, uniform: Uniform, type: Type) -> None:
    hint = token.text
    if hint in _RENAMED_HINTS:
        raise token.error(f"'{hint}' is Godot 3's spelling; write '{_RENAMED_HINTS[hint]}'")
    if _SCENE_HINTS.fullmatch(hint):
        raise token.error(f"a sky cannot use '{hint}'")
    if hint in uniform.hints:
        raise token.error(f"'{hint}' is given twice")
    if hint in _SAMPLER_HINTS:
        if not type.is_sampler:
            raise token.error(f"'{hint}' is for samplers, not {type}")
        for earlier in uniform.hints:
            if earlier in _SAMPLER_HINTS and _SAMPLER_HINTS[earlier][0] == _SAMPLER_HINTS[hint][0]:
                raise token.error(f"'{hint}' conflicts with '{earlier}'")
    elif hint in _VALUE_HINTS:
        takes_samplers = hint == "source_color"
        if type not in _VALUE_HINTS[hint] and not (takes_samplers and type.is_sampler):
            takes = " or ".join([*map(str, _VALUE_HINTS[hint]), *["samplers"] * takes_samplers])
            raise token.error(f"'{hint}' is for {takes}, not {type}")
        if hint == "color_conversion_disabled" and not uniform.source_color:
            raise token.error(f"'{hint}' must follow 'source_color'")
    elif hint not in HINTS:
        raise token.error(f"unknown hint '{hint}'{near_miss(hint, HINTS)}")


def _number(value: Expression) -> float:
    if not (value.constant and value.type.is_scalar and value.type.is_numeric):
        raise value.token.error("expected a constant number")
    return float(f"{value.constant[0]:.7g}") if value.type is FLOAT else value.constant[0]


def _read_choices(parser: StatementParser) -> tuple[str, ...]:
    parser.expect("(")
    choices: list[str] = []
    while not choices or parser.accept(","):
        if parser.token.kind != "string":
            raise parser.unexpected("a name in quotes")
        choices.append(re.sub(r"\\(.)", r"\1", parser.take().text[1:-1]))
    parser.expect(")")
    return tuple(choices)


def _implicit_default(type: Type, is_color: bool) -> Constant:
    if type.scalar is None:
        return ()
    if type.is_matrix:
        return _diagonal(type, 1.0)
    if is_color:
        return _BLACK[: type.rows]
    return ({"float": 0.0, "bool": False}.get(type.scalar, 0),) * type.rows


def _diagonal(type: Type, value: float) -> Constant:
    return tuple(0.0 if at % (type.rows + 1) else value for at in range(type.size))


def _read_default(parser: StatementParser, name: Token, type: Type) -> Constant:
    equals = parser.take()
    if type.scalar is None:
        raise equals.error(f"a uniform of type {type} takes no default")
    parser.exact_floats = True
    value = rules.converted(parser.expression(), type)
    parser.exact_floats = False
    rules.require(value, type, f"the default of '{name.text}'")
    numbers = value.constant
    if type.is_matrix and isinstance(value, Construct):
        parts = [argument.constant for argument in value.arguments]
        if None not in parts:
            numbers = tuple(number for part in parts for number in part or ())
            numbers = _diagonal(type, numbers[0]) if len(numbers) == 1 else numbers
    if numbers is None:
        raise value.token.error("a uniform's default must be made of plain numbers")
    parser.notes.constants.append(("default", value))
    return numbers
