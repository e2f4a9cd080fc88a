"""One device an adapter, shared by the process, with its compiled programs."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
from collections.abc import Iterator
from typing import Any

from skyvale.errors import SkyvaleError
from skyvale.gpu.adapters import Adapter, choose_adapter
from skyvale.gpu.native import QueueCalls
from skyvale.gpu.programs import Kernel, Raster
from skyvale.gpu.resources import Sampler
from skyvale.gpu.wgsl import Constant, assemble

_OPTIONAL_FEATURES = ("timestamp-query",)
_KEPT_PROGRAMS = 512
_KEPT_GENERATED_PROGRAMS = 48  # Sky shaders come and go with every edit.

Paths = str | tuple[str, ...]


class Gpu:
    """A device with all of its adapter's limits. Asking again for a program is a look-up."""

    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        features = [name for name in _OPTIONAL_FEATURES if name in adapter.handle.features]
        try:
            self.device: Any = adapter.handle.request_device_sync(required_features=features)
        except RuntimeError as error:
            raise SkyvaleError(f"{adapter} could not be opened: {error}") from None
        self.queue = QueueCalls(self.device)
        self.features = frozenset(features)
        self.limits: dict[str, int] = self.device.limits
        self._lock = threading.RLock()
        self._programs = functools.lru_cache(_KEPT_PROGRAMS)(self._compile)
        self._generated_programs = functools.lru_cache(_KEPT_GENERATED_PROGRAMS)(self._compile)
        self._samplers = functools.cache(functools.partial(Sampler, self))

    def kernel(self, paths: Paths, entry: str, source: str = "", **constants: Constant) -> Kernel:
        """A compute shader from WGSL files of the package and generated `source`."""
        cache = self._generated_programs if source else self._programs
        kernel: Kernel = cache(paths, (entry,), source, None, **constants)
        return kernel

    def raster(
        self,
        paths: Paths,
        entries: tuple[str, str],
        target: str,
        source: str,
        **constants: Constant,
    ) -> Raster:
        """A vertex shader, and a fragment shader that writes the format `target`."""
        raster: Raster = self._generated_programs(paths, entries, source, target, **constants)
        return raster

    def sampler(self, filter: str = "linear", wrap: str = "clamp-to-edge", **more: Any) -> Sampler:
        options = dict.fromkeys(("mag_filter", "min_filter", "mipmap_filter"), filter)
        options |= {f"address_mode_{axis}": wrap for axis in "uvw"}
        return self._samplers(**(options | more))

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Have the device for this thread, and turn the machine's faults into `SkyvaleError`.

        wgpu panics when a thread waits long for OpenGL's one context, so threads take turns.
        """
        import wgpu

        _refuse_after_fork()
        with self._lock:
            try:
                yield
            except (wgpu.GPUError, MemoryError, RuntimeError) as error:
                words = " ".join(str(error).split())
                if isinstance(error, MemoryError) or "memory" in words.lower():
                    raise SkyvaleError(f"{self.adapter} ran out of memory") from error
                if "lost" in words.lower():
                    _devices.pop(self.adapter.index, None)
                    raise SkyvaleError(f"{self.adapter} was lost: {words}") from error
                raise

    def _compile(
        self,
        paths: Paths,
        entries: tuple[str, ...],
        source: str,
        target: str | None,
        **constants: Constant,
    ) -> Any:
        module = assemble((paths,) if isinstance(paths, str) else paths, entries, source, constants)
        if target is None:
            return Kernel(self, module, entries[0])
        return Raster(self, module, entries, target)


_devices: dict[int, Gpu] = {}
_opening = threading.Lock()
_opened_by: int | None = None


def _refuse_after_fork() -> None:
    if _opened_by not in (None, os.getpid()):
        raise SkyvaleError(
            "graphics drivers do not survive a fork, and the parent process has used one; "
            "start workers with multiprocessing's 'spawn' method"
        )


def open_gpu(backend: str | None = None, adapter: int | str | None = None) -> Gpu:
    """The device of the best adapter that fits."""
    global _opened_by
    _refuse_after_fork()
    with _opening:
        _opened_by = os.getpid()
        chosen = choose_adapter(backend, adapter)
        if chosen.index not in _devices:
            _devices[chosen.index] = Gpu(chosen)
        return _devices[chosen.index]
