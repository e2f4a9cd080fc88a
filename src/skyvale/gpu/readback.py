"""Bringing results to NumPy, through buffers and arrays that are used again."""

from __future__ import annotations

import functools
import math
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from skyvale.gpu.memory import require_memory

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

_BAND_BYTES, _MOST_BANDS = 3 << 19, 4
_SPARE_BYTES = 128 << 20
_MOST_SPARES = 64  # Each is looked at by every call, and small ones of odd sizes would pile up.

_copiers = ThreadPoolExecutor(_MOST_BANDS - 1, "skyvale copier")


class _Pool:
    """Spare things by their size in bytes. The longest unused go first when it is full."""

    def __init__(self, create: Callable[[int], Any]) -> None:
        self._create = create
        self._spare: list[tuple[int, Any]] = []

    def take(self, size: int) -> Any:
        for index, (found, _) in enumerate(self._spare):
            if found == size:
                return self._spare.pop(index)[1]
        while len(self._spare) > _MOST_SPARES or self._held() > _SPARE_BYTES:
            self._spare.pop(0)
        return self._create(size)

    def lend(self, size: int, thing: Any, holder: Any) -> Callable[[], None]:
        """It comes back when `holder` is gone, or when the result is called."""
        finalizer = weakref.finalize(holder, self._give, size, thing)
        finalizer.atexit = False  # The holder may still be in use then.
        return finalizer

    def _give(self, size: int, thing: Any) -> None:
        """Finalizers call it at any moment, so it only ever appends."""
        if size <= _SPARE_BYTES and self._held() + size <= 2 * _SPARE_BYTES:
            self._spare.append((size, thing))

    def _held(self) -> int:
        return sum(size for size, _ in self._spare)


def _mappable(gpu: Gpu, size: int) -> Any:
    require_memory(size)
    return gpu.device.create_buffer(size=size, usage="MAP_READ|COPY_DST")


class Staging:
    """Mappable buffers, and host memory whose pages are already in place."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.unsubmitted: list[Readback] = []
        self.buffers = _Pool(functools.partial(_mappable, gpu))
        self._memory = _Pool(lambda size: np.empty(size, np.uint8).data)

    def array(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
        """Its memory comes back when the array and all views of it are gone."""
        size = math.prod(shape) * dtype.itemsize
        memory = self._memory.take(size)
        owner = np.frombuffer(memory, dtype)
        self._memory.lend(size, memory, owner)
        return owner.reshape(shape)


def _copy(target: NDArray[Any], source: NDArray[Any], has_idle_cores: bool) -> None:
    """One core copies what a GPU has just written at only 6 GB/s, so large arrays go in bands."""
    count = min(target.nbytes // _BAND_BYTES, _MOST_BANDS, len(target)) if has_idle_cores else 1
    rows = -(-len(target) // max(count, 1)) or 1
    starts = range(rows, len(target), rows)
    others = [_copiers.submit(np.copyto, target[k:][:rows], source[k:][:rows]) for k in starts]
    try:
        target[:rows] = source[:rows]
    finally:
        wait(others)  # The source is unmapped next.


class Readback:
    """An array on its way from the GPU. It stays right whatever is drawn later."""

    def __init__(
        self,
        staging: Staging,
        size: int,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        strides: tuple[int, ...] | None = None,
        footnote_bytes: int = 0,
    ) -> None:
        self._footnote, self._footnote_start = b"", size - footnote_bytes
        self._staging, self.shape, self._strides = staging, shape, strides
        self.dtype = np.dtype(dtype)
        self.buffer = staging.buffers.take(size)
        self._release = staging.buffers.lend(size, self.buffer, self)
        self.submission: Callable[[], int] | None = None  # It waits for the number.
        staging.unsubmitted.append(self)
        self._array: NDArray[Any] | None = None

    def get(self) -> NDArray[Any]:
        """Wait for the array. Its commands must have been submitted."""
        return self._fetch() if self._array is None else self._array

    def copy_to(self, array: NDArray[Any]) -> None:
        """In place of `get`: wait for it, and put it, or its first rows, straight into an array."""
        self._fetch(array)

    def footnote(self) -> bytes:
        """Wait for the bytes that were read along with the array."""
        self.get()
        return self._footnote

    def _fetch(self, target: NDArray[Any] | None = None) -> NDArray[Any]:
        assert self.submission is not None
        gpu = self._staging.gpu

        def copy(mapped: Any) -> None:
            found = np.ndarray(self.shape, self.dtype, mapped, strides=self._strides)
            _copy(array, found[: len(array)], gpu.has_helpers)
            self._footnote = bytes(mapped[self._footnote_start :])

        with gpu.working():
            if self._array is None:  # Another thread may have been first.
                array = self._staging.array(self.shape, self.dtype) if target is None else target
                gpu.queue.read(self.buffer, self.submission(), copy)
                self._array, self.buffer = array, None
                self._release()
            return self._array
