"""Which Python values a uniform takes, and the numbers that the shader then sees."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from skyvale.core.settings import Check, flag, integer, number
from skyvale.core.srgb import srgb_to_linear
from skyvale.scene.color import Color
from skyvale.sky.language import INTEGER_RANGES, Number, Uniform

FLOAT32_MAX = float(np.finfo(np.float32).max)

_SCALARS: dict[str | None, tuple[Check, str]] = {
    "bool": (flag, "True or False"),
    "int": (integer(*INTEGER_RANGES["int"]), "a whole number that fits 32 bits"),
    "uint": (integer(*INTEGER_RANGES["uint"]), "a whole number from 0 that fits 32 bits"),
    "float": (number(-FLOAT32_MAX, FLOAT32_MAX), "a finite number"),
}


def spelled_type(uniform: Uniform) -> str:
    """The type as a shader spells it, such as "vec3[4]"."""
    return uniform.type if uniform.length is None else f"{uniform.type}[{uniform.length}]"


def matrix_side(uniform: Uniform) -> int:
    """The rows of a matrix uniform; 0 for any other."""
    return int(uniform.type[3]) if uniform.type.startswith("mat") else 0


def takes_color(uniform: Uniform) -> bool:
    return uniform.type in ("vec3", "vec4")


def checked_value(uniform: Uniform, value: Any, texture: Callable[[Uniform, Any], Any]) -> Any:
    """`value` in the form that is stored. A ValueError says what the uniform takes instead."""

    def element(item: Any) -> Any:
        return texture(uniform, item) if uniform.sampling else _checked_element(uniform, item)

    if uniform.length is None:
        return element(value)
    wanted = f"a list of up to {uniform.length} values"
    if not _is_sequence(value) or len(value) > uniform.length:
        raise ValueError(wanted)
    try:
        return tuple(None if item is None else element(item) for item in value)
    except ValueError as each:
        raise ValueError(f"{wanted}, each {each}") from None


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _checked_element(uniform: Uniform, value: Any) -> Any:
    if isinstance(value, Color) and takes_color(uniform):
        return value
    check, wanted = _SCALARS[uniform.scalar]
    shape: tuple[int, ...] = ()
    if side := matrix_side(uniform):
        shape, wanted = (side, side), f"{side} rows of {side} finite numbers"
    elif uniform.components > 1:
        shape, wanted = (uniform.components,), f"{uniform.components} values, each {wanted}"

    def nested(part: Any, sides: tuple[int, ...]) -> Any:
        if _is_sequence(part) != bool(sides) or (sides and len(part) != sides[0]):
            raise ValueError
        return tuple(nested(item, sides[1:]) for item in part) if sides else check(part)

    try:
        return nested(value, shape)
    except (ValueError, TypeError):
        raise ValueError(f"a Color or {wanted}" if takes_color(uniform) else wanted) from None


def flat_numbers(uniform: Uniform, value: Any) -> tuple[Number, ...]:
    """Every number of a uniform with a stored `value`, or None; matrices column by column."""
    size = uniform.components
    given = (value,) if uniform.length is None else value or ()
    numbers: list[Number] = []
    for index in range(uniform.length or 1):
        element = given[index] if index < len(given) else None
        if element is None:
            default = uniform.default[index * size : (index + 1) * size]
            numbers += _linear(default) if uniform.source_color else default
        elif isinstance(element, Color):
            channels = (element.r, element.g, element.b, element.a)[:size]
            numbers += (
                channels if "color_conversion_disabled" in uniform.hints else _linear(channels)
            )
        elif matrix_side(uniform):
            numbers += [entry for column in zip(*element, strict=True) for entry in column]
        else:
            numbers += element if size > 1 else [element]
    return tuple(numbers)


def _linear(channels: tuple[Number, ...]) -> list[Number]:
    return [*srgb_to_linear(channels[:3]).tolist(), *channels[3:]]
