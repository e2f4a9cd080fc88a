"""A value from a Godot file, coerced to a uniform's type as leniently as Godot does it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.rotations import quaternion_basis
from skyvale.core.settings import Array
from skyvale.core.srgb import srgb_to_linear
from skyvale.formats.godot.resources import Resource
from skyvale.formats.godot.syntax import Call
from skyvale.scene.color import Color
from skyvale.scene.parameters import FLOAT32_MAX, matrix_side, takes_color
from skyvale.sky.language import Number, Uniform, wrapped

# The numbers in one element of each packed array whose elements are not plain numbers.
_PACKED = {
    "PackedVector2Array": ("Vector2", 2),
    "PackedVector3Array": ("Vector3", 3),
    "PackedVector4Array": ("Vector4", 4),
    "PackedColorArray": ("Color", 4),
}
_REFERENCES = ("ExtResource", "SubResource", "Resource", "Object", "NodePath", "PackedStringArray")


def coerced(uniform: Uniform, value: Any, owner: Resource, name: str) -> Any:
    """What `ShaderMaterial` takes for `value`, the property `name` of `owner`."""

    def numbers_of(item: Any) -> list[float]:
        if isinstance(item, Call) and item.name not in _REFERENCES:
            return [_float32(number) for number in owner.arguments(item, name)]
        parts = item if isinstance(item, list) else []
        return [_float32(part) for part in parts if isinstance(part, int | float)]

    def element(item: Any) -> Any:
        return _element(uniform, item, numbers_of(item))

    if uniform.length is None:
        return element(value)
    if isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        items = value
    else:
        kind, size = _PACKED.get(getattr(value, "name", ""), ("", uniform.components))
        flat = numbers_of(value)[: size * uniform.length]
        groups = [flat[start : start + size] for start in range(0, len(flat) - size + 1, size)]
        items = flat if size == 1 else [Call(kind, tuple(group)) for group in groups]
    padded = items[: uniform.length] + [None] * (uniform.length - len(items))
    return tuple(element(item) for item in padded)


def _element(uniform: Uniform, value: Any, numbers: list[float]) -> Any:
    kind = value.name if isinstance(value, Call) else ""
    plain = _float32(value) if isinstance(value, int | float) else 0.0
    size = uniform.components
    if side := matrix_side(uniform):
        return _matrix(kind, numbers, side)[:side, :side].tolist()
    if size == 1:
        return _scalar(uniform, plain)
    if uniform.scalar == "bool" and not numbers:
        return tuple(bool(int(plain) >> bit & 1) for bit in range(size))
    if kind == "Color" and len(numbers) == 4:
        if takes_color(uniform):
            return Color(*numbers)
        numbers = [_float32(channel) for channel in srgb_to_linear(numbers[:3])] + numbers[3:]
    return tuple(_scalar(uniform, number) for number in (numbers + [0.0] * size)[:size])


def _float32(number: float) -> float:
    return 0.0 if math.isnan(number) else min(max(float(number), -FLOAT32_MAX), FLOAT32_MAX)


def _scalar(uniform: Uniform, number: float) -> Number:
    if uniform.scalar in ("int", "uint"):
        return wrapped(uniform.scalar, number)
    return bool(number) if uniform.scalar == "bool" else number


def _matrix(kind: str, numbers: list[float], side: int) -> Array:
    """A 4 × 4 matrix, of which the uniform takes the top left."""
    matrix = np.identity(4)
    match kind, len(numbers):
        case ("Basis", 9) | ("Transform3D", 12):
            matrix[:3, :3] = np.reshape(numbers[:9], (3, 3))
            matrix[:3, 3] = numbers[9:] or 0.0
        case "Transform2D", 6:
            matrix[:2, [0, 1, 3]] = np.reshape(numbers, (3, 2)).T
        case "Quaternion", 4:
            matrix[:3, :3] = quaternion_basis(numbers)
        case "Projection", 16:
            matrix = np.reshape(numbers, (4, 4)).T
        case _, count if count == side * side:
            matrix = np.reshape(numbers, (side, side)).T
    return matrix
