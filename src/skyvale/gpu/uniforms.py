"""The ring buffer that holds every uniform struct, so that a frame uploads them in one write."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.gpu.resources import Buffer, Uniform

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

_HALF_BYTES = 2 << 20  # A uniform stays valid until at least this much more has been packed.
_ALIGNMENT = 256  # WebGPU's default limit on offsets.


class UniformRing:
    def __init__(self, gpu: Gpu) -> None:
        self.buffer = Buffer(gpu, 2 * _HALF_BYTES, "UNIFORM|STORAGE")
        self._bytes = np.zeros(2 * _HALF_BYTES, np.uint8)
        self._uploaded = self._filled = 0
        self._half_end = _HALF_BYTES
        self._known: dict[Any, Uniform] = {}  # What this half holds, by its contents.

    def pack(self, dtype: np.dtype[Any], members: Mapping[str, Any]) -> Uniform:
        names = dtype.names or ()
        if len(members) != len(names):
            raise KeyError(f"a uniform struct has {names}, not {tuple(members)}")
        uniform = self._reserve(dtype.itemsize)
        np.ndarray(1, dtype, self._bytes, uniform.offset)[0] = tuple([members[n] for n in names])
        return uniform

    def add(self, data: bytes) -> Uniform:
        uniform = self._known.get(data)
        if uniform is None:
            uniform = self._reserve(len(data))
            self._bytes.data[uniform.offset : uniform.offset + len(data)] = data
            self._known[data] = uniform
        return uniform

    def upload(self) -> None:
        self.buffer.write(self._bytes[self._uploaded : self._filled], self._uploaded)
        self._uploaded = self._filled

    def _reserve(self, size: int) -> Uniform:
        if self._filled + size > self._half_end:
            self.upload()
            self._known.clear()
            self._uploaded = self._filled = self._half_end % (2 * _HALF_BYTES)
            self._half_end = self._filled + _HALF_BYTES
        uniform = Uniform(self._filled, size + -size % 16)
        self._filled += size + -size % _ALIGNMENT
        return uniform
