"""Uniforms' values as text, as in `--set name=value`."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, printable
from skyvale.formats.godot.loading import ProjectName, load_texture
from skyvale.scene.color import Color
from skyvale.scene.parameters import matrix_side, spelled_type, takes_color
from skyvale.scene.sky import ShaderMaterial
from skyvale.sky.language import Uniform

_DEFAULT = ("", "default", "none", "null")
_TRUTH = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0"), False)
_HEX_COLOR = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_BRACKETS = re.compile(r"(?:[biu]?vec\d|vector\di?|color)?\s*[(\[]|[)\]]")


def apply_assignments(
    material: ShaderMaterial | None, assignments: Iterable[str], project: ProjectName = None
) -> None:
    """Set a uniform for each "name=value", reading the value by the uniform's type.

    `project` is as for `load_texture`.
    """
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise SkyvaleError(printable(f"'{assignment}' must read name=value"))
        if material is None:
            raise SkyvaleError(printable(f"cannot set '{name}': the scene has no sky material"))
        value = parse_uniform_value(material.uniform(name), text, project)
        material.set_shader_parameter(name, value)


def parse_uniform_value(uniform: Uniform, text: str, project: ProjectName = None) -> Any:
    """The Python value that `text` spells. Semicolons part the elements of an array."""
    if text.lower() in _DEFAULT and text.lower() not in _choices(uniform):
        return None
    try:
        if uniform.length is None:
            return _element(uniform, text, project)
        parts = _words(text) if uniform.components == 1 else text.split(";")
        return [_element(uniform, part.strip(), project) for part in parts]
    except (ValueError, KeyError):
        message = f"'{uniform.name}' is a {spelled_type(uniform)} and takes {_wanted(uniform)}"
        raise SkyvaleError(printable(f"{message}, not '{text}'")) from None


def parse_uniform_element(uniform: Uniform, text: str) -> Any:
    """The same for one element of an array."""
    return parse_uniform_value(dataclasses.replace(uniform, length=None), text)


def parse_color(text: str) -> Color | None:
    """The colour that reads "#rrggbb" or "Color(r, g, b)", each with or without alpha."""
    text = text.strip().lower()
    if found := _HEX_COLOR.fullmatch(text):
        digits = found[1] if len(found[1]) > 4 else "".join(2 * digit for digit in found[1])
        return Color(*(channel / 255 for channel in bytes.fromhex(digits)))
    try:
        return Color(*map(float, _words(text))) if text.startswith("color") else None
    except (ValueError, TypeError):
        return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", _BRACKETS.sub(" ", text.lower()))


def _choices(uniform: Uniform) -> dict[str, int]:
    return {name.lower(): value for name, value in enum_choices(uniform).items()}


def enum_choices(uniform: Uniform) -> dict[str, int]:
    """The names in a `hint_enum`. As in Godot, "Name:5" numbers itself and those after it."""
    values, value = {}, -1
    for choice in uniform.choices or ():
        name, _, number = choice.partition(":")
        value = int(number) if re.fullmatch(r"-?[0-9]{1,10}", number) else value + 1
        values[name] = value
    return values


def _element(uniform: Uniform, text: str, project: ProjectName) -> Any:
    if uniform.sampling:
        return None if text.lower() in _DEFAULT else load_texture(text, project)
    text = text.lower()
    if text in _choices(uniform):
        return _choices(uniform)[text]
    if takes_color(uniform) and (color := parse_color(text)):
        return color
    readers = {"bool": _TRUTH.__getitem__, "float": float}
    numbers = [readers.get(uniform.scalar or "", int)(word) for word in _words(text)]
    if len(numbers) != uniform.components:
        raise ValueError(text)
    if side := matrix_side(uniform):
        return np.reshape(numbers, (side, side))
    return numbers if len(numbers) > 1 else numbers[0]


def _wanted(uniform: Uniform) -> str:
    kinds = {"bool": "true or false", "float": "a number"}
    wanted = kinds.get(uniform.scalar or "", "a whole number")
    if uniform.choices:
        wanted += " or one of " + ", ".join(_choices(uniform))
    if uniform.components > 1:
        wanted = f"{uniform.components} values with commas between them, each {wanted}"
    if takes_color(uniform):
        wanted = f"#rrggbb, Color(r, g, b) or {wanted}"
    return wanted if uniform.length is None else f"elements with ';' between them: {wanted}"
