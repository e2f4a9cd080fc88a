"""One device an adapter, shared by the process, with its compiled programs."""

from __future__ import annotations

import contextlib
import functools
import threading
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, printable
from skyvale.gpu.adapters import Adapter, choose_adapter, refuse_after_fork
from skyvale.gpu.compiling import Compiler
from skyvale.gpu.memory import require_memory
from skyvale.gpu.native import QueueCalls, Releases, module_without_counters
from skyvale.gpu.profile import profile_for
from skyvale.gpu.programs import Kernel, Raster
from skyvale.gpu.resources import NoRoomError, Sampler, Uniform
from skyvale.gpu.varied import with_varied_uniforms
from skyvale.gpu.wgsl import Constant, assemble

_OPTIONAL_FEATURES = ("timestamp-query",)
_WIDE_ATOMICS = "shader-int64", "shader-int64-atomic-min-max"
_NO_MEMORY = "Not enough memory left"  # wgpu reports some of these as validation errors.
_KEPT_PROGRAMS = 4096  # Many of them share a kernel.
_KEPT_GENERATED_PROGRAMS = 48  # Sky shaders come and go with every edit.

Paths = str | tuple[str, ...]


class DeviceLostError(SkyvaleError):
    """The same work may succeed on a new device."""


class Gpu:
    """A device with its adapter's limits, or `limits`. Asking again for a program is a look-up."""

    def __init__(self, adapter: Adapter, limits: dict[str, int] | None = None) -> None:
        self.adapter = adapter
        self.profile = profile_for(adapter)
        self.is_lost = False
        self.unsettled = 0  # Bytes of the process reserved since `Commands.settle`.
        require_memory()
        features = [name for name in _OPTIONAL_FEATURES if name in adapter.handle.features]
        offered = adapter.handle.features >= {*_WIDE_ATOMICS}
        self.has_wide_atomics = offered and adapter.backend == "vulkan"  # Untested elsewhere.
        if self.has_wide_atomics:
            features += _WIDE_ATOMICS
        try:
            self.device: Any = adapter.handle.request_device_sync(
                required_features=features, required_limits=limits
            )
        except RuntimeError as error:
            raise SkyvaleError(f"{adapter} could not be opened: {_words(error)}") from None
        self.queue = QueueCalls(self.device)
        self.features = frozenset(features)
        self.limits: dict[str, int] = self.device.limits
        self._lock = threading.RLock()
        self.releases = Releases(self.device, self._lock) if adapter.backend == "gl" else None
        self.compiler = Compiler(has_threads=adapter.backend != "gl")  # It has one context.
        self._programs = functools.lru_cache(_KEPT_PROGRAMS)(self._compile)
        self._generated_programs = functools.lru_cache(_KEPT_GENERATED_PROGRAMS)(self._compile)
        self._kernels = weakref.WeakValueDictionary[tuple[str, str], Kernel]()
        self._samplers = functools.cache(self._make_sampler)

    @property
    def has_helpers(self) -> bool:
        """Whether other threads send its commands and copy its results.

        A software driver needs every core, OpenGL has one context, and a program that is ending
        can give its threads no more work.
        """
        is_ending = not threading.main_thread().is_alive()
        return not (self.profile.shares_process_memory or self.adapter.backend == "gl" or is_ending)

    def kernel(self, paths: Paths, entry: str, source: str = "", **constants: Constant) -> Kernel:
        """A compute shader from WGSL files of the package and generated `source`."""
        cache = self._generated_programs if source else self._programs
        shares = not self.profile.runs_both_branches
        kernel: Kernel = cache(paths, (entry,), source, None, shares, **constants)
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
        raster: Raster = self._generated_programs(
            paths, entries, source, target, False, **constants
        )
        return raster

    def shader(self, code: str) -> Any:
        if self.adapter.backend == "vulkan":  # OpenGL gets no counters, and the rest are untested.
            return module_without_counters(self.device, code)
        return self.device.create_shader_module(code=code)

    def sampler(self, filter: str = "linear", wrap: str = "clamp-to-edge", **more: Any) -> Sampler:
        return self._samplers(filter, wrap, **more)

    def reserve(self, size: int) -> None:
        """Call before making a buffer or a texture. A software driver's are in the process."""
        own = size if self.profile.shares_process_memory else 0
        require_memory(own)
        self.unsettled += own

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Have the device for this thread, and turn the machine's faults into `SkyvaleError`.

        wgpu panics when a thread waits long for OpenGL's one context, so threads take turns.
        """
        import wgpu

        refuse_after_fork()
        with self._lock, np.errstate(over="ignore"):  # Shaders make an infinity finite.
            try:
                yield
            except (wgpu.GPUError, MemoryError) as error:
                raise self._diagnose(error) from error
            finally:
                self.compiler.cancel()
                if self.releases:
                    self.releases.run()

    def _make_sampler(self, filter: str, wrap: str, **more: Any) -> Sampler:
        options = dict.fromkeys(("mag_filter", "min_filter", "mipmap_filter"), filter)
        options |= {f"address_mode_{axis}": wrap for axis in "uvw"}
        return Sampler(self, **(options | more))

    def _diagnose(self, error: Exception) -> SkyvaleError:
        import wgpu

        if not self.queue.is_alive():
            self.is_lost = True
            _lost.append(self)
            return DeviceLostError(
                f"{self.adapter} was lost, as when a driver resets or runs out of memory; "
                "draw the frame again"
            )
        words = _words(error)
        if isinstance(error, MemoryError | wgpu.GPUOutOfMemoryError) or _NO_MEMORY in words:
            return NoRoomError(f"{self.adapter} ran out of memory")
        return SkyvaleError(f"{self.adapter} refused the work: {words[:600]}")

    def _compile(
        self,
        paths: Paths,
        entries: tuple[str, ...],
        source: str,
        target: str | None,
        shares_varied: bool,
        **constants: Constant,
    ) -> Any:
        files = (paths,) if isinstance(paths, str) else paths
        traits = {"WIDE_ATOMICS": self.has_wide_atomics}
        module = assemble(files, entries, source, constants, traits)
        if target is not None:
            return Raster(self, module, entries, target)
        varied: dict[str, Uniform] = {}
        if shares_varied:
            module, varied = with_varied_uniforms(module)
        # Most kernels do not reach a hook or a constant that has changed, and come out the same.
        key = entries[0], module.code
        kernel = self._kernels.get(key) or Kernel(self, module, entries[0])
        self._kernels[key] = kernel
        return kernel.with_values(varied) if varied else kernel


def _words(error: Exception) -> str:
    return " ".join(printable(str(error)).split())


# None is ever freed: OpenGL's devices share a context, and freeing one stops the others' draws.
_devices: dict[int, Gpu] = {}
_lost: list[Gpu] = []  # Never freed: wgpu would wait for each, and abort when that fails.
_opening = threading.Lock()


def open_gpu(backend: str | None = None, adapter: int | str | None = None) -> Gpu:
    """The device of the best adapter that fits. One that was lost is replaced."""
    refuse_after_fork()
    with _opening:
        try:
            chosen = choose_adapter(backend, adapter)
            if chosen.index not in _devices or _devices[chosen.index].is_lost:
                _devices[chosen.index] = Gpu(chosen)
        except MemoryError:
            raise SkyvaleError("there is not enough memory to start a graphics driver") from None
        return _devices[chosen.index]
