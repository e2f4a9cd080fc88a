"""Bringing results to NumPy, through buffers and arrays that are used again."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

_SPARE_BYTES = 128 << 20


class _Pool:
    """Spare things by their size in bytes. The longest unused go first when it is full."""

    def __init__(self, create: Callable[[int], Any]) -> None:
        self._create = create
        self._spare: list[tuple[int, Any]] = []

    def take(self, size: int) -> Any:
        for index, (found, _) in enumerate(self._spare):
            if found == size:
                return self._spare.pop(index)[1]
        while sum(found for found, _ in self._spare) > _SPARE_BYTES:
            self._spare.pop(0)
        return self._create(size)

    def give(self, size: int, thing: Any) -> None:
        if size <= _SPARE_BYTES:
            self._spare.append((size, thing))


class Staging:
    """Mappable buffers, and host memory whose pages are already in place."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        device = gpu.device
        self.buffers = _Pool(
            lambda size: device.create_buffer(size=size, usage="MAP_READ|COPY_DST")
        )
        self._memory = _Pool(lambda size: np.empty(size, np.uint8).data)

    def array(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
        """Its memory comes back when the array and all views of it are gone."""
        size = math.prod(shape) * dtype.itemsize
        memory = self._memory.take(size)
        owner = np.frombuffer(memory, dtype)
        weakref.finalize(owner, self._memory.give, size, memory)
        return owner.reshape(shape)


class Readback:
    """An array on its way from the GPU. It stays right whatever is drawn later."""

    def __init__(
        self,
        staging: Staging,
        size: int,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        strides: tuple[int, ...] | None = None,
    ) -> None:
        self._staging, self._shape, self._strides = staging, shape, strides
        self._dtype = np.dtype(dtype)
        self.buffer = staging.buffers.take(size)
        self._release = weakref.finalize(self, staging.buffers.give, size, self.buffer)
        self._mapping: Any = None
        self._array: NDArray[Any] | None = None

    def start(self) -> None:
        """Once its commands are submitted, begin to wait for this and nothing later."""
        if self._mapping is None:
            self._release.detach()  # A buffer that is dropped while mapped is of no more use.
            self._mapping = self.buffer.map_async("READ_NOSYNC")
            if self._staging.gpu.adapter.backend == "gl":
                self._mapping.sync_wait()  # wgpu's polling thread must not wait for the context.

    def get(self) -> NDArray[Any]:
        """Wait for the array. Its commands must have been submitted."""
        if self._array is None:
            with self._staging.gpu.working():
                self.start()
                self._mapping.sync_wait()
                mapped = self.buffer.read_mapped(copy=False)
                array = self._staging.array(self._shape, self._dtype)
                array[...] = np.ndarray(self._shape, self._dtype, mapped, strides=self._strides)
                self.buffer.unmap()
                self._staging.buffers.give(self.buffer.size, self.buffer)
                self._array, self.buffer = array, None
        return self._array
