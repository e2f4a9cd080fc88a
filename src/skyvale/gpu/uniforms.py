"""Uniform structs from the host.

A kernel may read any number of them. They are joined into one binding, since WebGPU promises only
twelve, and all of a frame's are uploaded in one write.
"""

from __future__ import annotations

import functools
import math
import re
import struct
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from skyvale.gpu.layout import struct_type
from skyvale.gpu.resources import Buffer, Uniform
from skyvale.gpu.wgsl import Binding, Module

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

JOINED = "host_uniforms"
LEAD = bytes(16)  # Nothing reads it; see lavapipe.py.

_STORE_BYTES = 4 << 20  # Far more than a frame takes.
_LARGEST = float(np.finfo(np.float32).max)
_ALIGNMENT = 256  # WebGPU's default limit on offsets.

# Of each part of a value: a number, a flat run of numbers, rows of such runs, or more parts.
_Nesting: TypeAlias = list['Literal["number", "run", "rows"] | _Nesting']


class Packer:
    """Packs one type of struct. NumPy takes several times as long."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._names = dtype.names or ()
        self._nesting = _nesting_of(dtype)
        self._pack = struct.Struct(f"<{_format_of(dtype)}{-dtype.itemsize % 16}x").pack

    def __call__(self, members: Mapping[str, Any]) -> Uniform:
        """A vector, an array, a matrix or an inner struct is a sequence of its parts."""
        if len(members) != len(self._names):
            raise KeyError(f"a uniform struct has {self._names}, not {tuple(members)}")
        numbers: list[Any] = []
        _flatten(map(members.__getitem__, self._names), self._nesting, numbers)
        try:
            return Uniform(self._pack(*numbers))
        except OverflowError:  # Shaders make an infinity finite.
            large = (math.inf * each if abs(each) > _LARGEST else each for each in numbers)
            return Uniform(self._pack(*large))


def _format_of(dtype: np.dtype[Any]) -> str:
    if dtype.shape:
        return _format_of(dtype.base) * math.prod(dtype.shape)
    if dtype.fields is None:
        return {"f": "f", "i": "i", "u": "I"}[dtype.kind]
    format, end = "", 0
    for member, offset, *_ in dtype.fields.values():
        format += f"{offset - end}x{_format_of(member)}"
        end = offset + member.itemsize
    return f"{format}{dtype.itemsize - end}x"


def _nesting_of(dtype: np.dtype[Any]) -> _Nesting:
    if dtype.shape:
        parts = [np.dtype((dtype.base, dtype.shape[1:]))] * dtype.shape[0]
    else:
        parts = [dtype[name] for name in dtype.names or ()]
    flat: _Nesting = ["number", "run", "rows"]
    return [
        _nesting_of(part) if part.base.names or part.ndim > 2 else flat[part.ndim] for part in parts
    ]


def _flatten(parts: Iterable[Any], nesting: _Nesting, numbers: list[Any]) -> None:
    for part, kind in zip(parts, nesting):  # noqa: B905  A keyword slows the call.
        if kind == "number":
            numbers.append(part)
        elif kind == "run":
            numbers.extend(part)
        elif kind == "rows":
            for row in part:
                numbers.extend(row)
        else:
            _flatten(part, kind, numbers)


@functools.cache
def _packer(struct: str) -> Packer:
    return Packer(struct_type(struct))


def uniform_of(struct: str, **members: Any) -> Uniform:
    """Pack a struct, named as `render/frame/view.wgsl:View`, for any number of uses."""
    return _packer(struct)(members)


def padding_after(size: int) -> int:
    """The bytes from the end of one binding to where the next may begin."""
    return -size % _ALIGNMENT


def join_uniforms(module: Module, sizes: Mapping[str, int]) -> Module:
    """The module with the named uniforms as members of its first binding, `sizes` bytes apart."""
    if not sizes:
        return module
    kinds = {binding.name: binding.type for binding in module.bindings}
    members = "".join(f"@size({size}) {name}: {kinds[name]}, " for name, size in sizes.items())
    texts = {
        "HostUniforms": f"struct HostUniforms {{ lead: vec4u, {members}}}",
        JOINED: f"var<uniform> {JOINED}: HostUniforms;",
    }
    for name, text in module.texts.items():
        if used := "|".join(sorted(module.declarations[name].uses & sizes.keys())):
            text = re.sub(rf"(?<![.\w@])(?:{used})\b", rf"{JOINED}.\g<0>", text)
        if name not in sizes:
            texts[name] = text
    others = (binding for binding in module.bindings if binding.name not in sizes)
    bindings = (Binding(JOINED, "uniform", "HostUniforms"), *others)
    return Module(module.directives, texts, bindings, module.declarations)


class UniformStore:
    """The uniforms of one submission. The queue runs its upload after the submission before."""

    def __init__(self, gpu: Gpu) -> None:
        self.buffer = Buffer(gpu, _STORE_BYTES, "UNIFORM")
        self._bytes = np.zeros(_STORE_BYTES, np.uint8)
        self._memory = self._bytes.data
        self._filled = 0

    def add(self, data: bytes) -> int | None:
        """The offset at which `data` will lie, or None if there is no room."""
        offset, size = self._filled, len(data)
        if offset + size > _STORE_BYTES:
            return None
        self._memory[offset : offset + size] = data
        self._filled += size + padding_after(size)
        return offset

    def upload(self) -> None:
        self.buffer.write(self._bytes[: self._filled])
        self._filled = 0
