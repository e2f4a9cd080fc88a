"""A uniform's value as Godot writes it: the inverse of `values.coerced`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from skyvale.formats.godot.syntax import Call
from skyvale.scene.color import Color
from skyvale.scene.parameters import flat_numbers, matrix_side
from skyvale.sky.language import Number, Uniform, wrapped


def quoted(text: str) -> str:
    """A string literal. Line breaks stay as they are, as in Godot's own files."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def spelled(value: Any) -> str:
    """The text that the parser reads as `value`."""
    if isinstance(value, Call):
        return f"{value.name}({', '.join(map(spelled, value.arguments)) or value.text})"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    if isinstance(value, str):
        return quoted(value)
    return "null" if value is None else str(value).lower()


def literal(uniform: Uniform, value: Any) -> str:
    """The text for a value that a `ShaderMaterial` holds for any uniform but a sampler."""
    if value is None:
        return "null"
    if uniform.length is not None:
        return _array(uniform, value)
    if isinstance(value, Color):
        return _call("Color", (value.r, value.g, value.b, value.a))
    numbers = flat_numbers(uniform, value)
    match matrix_side(uniform):
        case 2:
            return _call("Transform2D", (*numbers, 0.0, 0.0))
        case 3:  # The only one that is written row by row.
            return _call("Basis", np.ravel(value).tolist())
        case 4:
            return _call("Projection", numbers)
    if uniform.components == 1:
        return repr(value).lower()
    if uniform.scalar == "bool":
        return str(sum(bit << index for index, bit in enumerate(value)))
    return _call(f"Vector{uniform.components}{'' if uniform.scalar == 'float' else 'i'}", numbers)


def _array(uniform: Uniform, elements: tuple[Any, ...]) -> str:
    if len(elements) == uniform.length and all(isinstance(each, Color) for each in elements):
        return _call("PackedColorArray", (x for c in elements for x in (c.r, c.g, c.b, c.a)))
    kind = "PackedFloat32Array" if uniform.scalar == "float" else "PackedInt32Array"
    return _call(kind, flat_numbers(uniform, elements))


def _call(name: str, numbers: Iterable[Number]) -> str:
    """Godot's integer containers are signed, so a large uint is written as its bits."""
    whole = name.endswith(("i", "Int32Array"))
    words = (repr(wrapped("int", x) if whole else float(x)) for x in numbers)
    return f"{name}({', '.join(word.removesuffix('.0') for word in words)})"
