"""Uniform structs from the host.

A kernel may read any number of them. They are joined into one binding, since WebGPU promises only
twelve, and all of a frame's are uploaded in one write.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.gpu.layout import struct_type
from skyvale.gpu.resources import Buffer, Uniform
from skyvale.gpu.wgsl import Binding, Module

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

JOINED = "host_uniforms"
LEAD = bytes(16)  # Nothing reads it; see lavapipe.py.

_STORE_BYTES = 4 << 20  # Far more than a frame takes.
_ALIGNMENT = 256  # WebGPU's default limit on offsets.


def pack(dtype: np.dtype[Any], members: Mapping[str, Any]) -> Uniform:
    names = dtype.names or ()
    if len(members) != len(names):
        raise KeyError(f"a uniform struct has {names}, not {tuple(members)}")
    record = np.zeros(1, dtype)
    record[0] = tuple([members[name] for name in names])
    return Uniform(record.tobytes())


def uniform_of(struct: str, **members: Any) -> Uniform:
    """Pack a struct, named as `render/common/view.wgsl:View`, for any number of uses."""
    return pack(struct_type(struct), members)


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
