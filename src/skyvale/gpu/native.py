"""All that reaches under wgpu-py, to its private names and its C interface.

Read this file again whenever wgpu's pin moves.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import ctypes
import functools
import hashlib
import importlib.machinery
import importlib.util
import io
import logging
import sys
import threading
import types
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.cache import cached_arrays
from skyvale.gpu.memory import require_memory

Offsets = ctypes.c_uint32 * 1  # A bind group has one dynamic offset at most.

_BINDING = "wgpu.backends.wgpu_native._ffi"


class ComputeCalls:
    """`begin` gives the pass that the others take. A dispatch's three calls take an `address_of`.

    wgpu's wrappers spend several times a call's own cost on catching its errors, and a frame makes
    hundreds of these calls. They report nothing until the encoder finishes, which is wrapped.
    cffi would also give up the GIL for each, and then wait for it behind a film's encoders.
    """

    def __init__(self) -> None:
        from wgpu.backends.wgpu_native import ffi, lib

        self._ffi, self._lib = ffi, lib
        pointer, word = ctypes.c_void_p, ctypes.c_uint32

        def call(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
            function = address_of(getattr(lib, f"wgpu{name}"))
            return ctypes.PYFUNCTYPE(result, pointer, *arguments)(function)

        def of_pass(name: str, *arguments: Any) -> Callable[..., None]:
            return call(f"ComputePassEncoder{name}", None, *arguments)

        self._begin = call("CommandEncoderBeginComputePass", pointer, pointer)
        self._end, self._release = of_pass("End"), of_pass("Release")
        self.set_pipeline = of_pass("SetPipeline", pointer)
        self.set_bind_group = of_pass("SetBindGroup", word, pointer, ctypes.c_size_t, pointer)
        self.dispatch = of_pass("DispatchWorkgroups", word, word, word)
        self.dispatch_indirect = of_pass("DispatchWorkgroupsIndirect", pointer, ctypes.c_uint64)

    def begin(self, encoder: Any, timestamps: dict[str, Any] | None) -> int:
        descriptor = self._ffi.NULL
        if timestamps:
            members = {
                "querySet": handle_of(timestamps["query_set"]),
                "beginningOfPassWriteIndex": timestamps["beginning_of_pass_write_index"],
                "endOfPassWriteIndex": timestamps["end_of_pass_write_index"],
            }
            writes = self._ffi.new("WGPUPassTimestampWrites *", members)
            descriptor = self._ffi.new("WGPUComputePassDescriptor *", {"timestampWrites": writes})
        return int(self._begin(address_of(handle_of(encoder)), address_of(descriptor)))

    def end(self, compute_pass: int) -> None:
        self._end(compute_pass)
        self._release(compute_pass)

    def clear(self, encoder: Any, buffer: Any) -> None:
        self._lib.wgpuCommandEncoderClearBuffer(
            handle_of(encoder), handle_of(buffer), 0, buffer.size
        )


class QueueCalls:
    """Call these while holding the device's lock.

    wgpu's wrapper for mapping waits for all submitted work, which would leave the GPU idle between
    frames, so `read` waits for one submission. An upload must first `catch_up`.

    When a driver reports a lost device to a submission or a wait, wgpu-native has no way to return
    the error, and aborts the process.
    """

    def __init__(self, device: Any) -> None:
        from wgpu.backends.wgpu_native import ffi, lib
        from wgpu.backends.wgpu_native._api import libf

        self._device, self._ffi, self._lib, self._checked = device, ffi, lib, libf
        self._sender = ThreadPoolExecutor(1, "skyvale sender")
        self._sending: Future[list[int]] | None = None
        self._statuses: list[int] = []
        # Ctrl-C during a wait is raised in the callback, where cffi would print it and carry on.
        self._interrupts: list[BaseException] = []
        self._on_mapped = ffi.callback(
            "void(WGPUMapAsyncStatus, WGPUStringView, void *, void *)",
            lambda status, *_: self._statuses.append(status),
            onerror=lambda _, error, __: self._interrupts.append(error),
        )
        told = {"mode": lib.WGPUCallbackMode_AllowProcessEvents, "callback": self._on_mapped}
        self._tell = ffi.new("WGPUBufferMapCallbackInfo *", told)

    def is_alive(self) -> bool:
        """wgpu-native has no call for this, but a lost device makes nothing."""
        import wgpu

        try:
            self._device.create_buffer(size=4, usage="COPY_DST")
        except wgpu.GPUError as error:
            return "device is lost" not in str(error)
        return True

    def nanoseconds_a_tick(self) -> float:
        return float(self._lib.wgpuQueueGetTimestampPeriod(handle_of(self._device.queue)))

    def send(self, encoders: Sequence[Any], in_background: bool) -> Callable[[], list[int]]:
        """Submit each alone. What it gives waits for their numbers."""
        self.catch_up()
        if in_background:
            self._sending = self._sender.submit(list, map(self.submit, encoders))
            return self._sending.result
        return [*map(self.submit, encoders)].copy

    def catch_up(self) -> None:
        """Wait until all that was sent is in the queue."""
        if self._sending:
            self._sending.exception()  # It is raised by whoever asks for the numbers.
            self._sending = None

    def submit(self, *encoders: Any) -> int:
        """The number of the submission."""
        recorded = [encoder.finish() for encoder in encoders]
        require_memory()
        queue, handles = handle_of(self._device.queue), [*map(handle_of, recorded)]
        return int(self._checked.wgpuQueueSubmitForIndex(queue, len(handles), handles))

    def flush(self) -> None:
        """Submit the uploads so far."""
        self.catch_up()
        self.submit()

    def wait(self) -> None:
        self.catch_up()
        self._poll(self._ffi.NULL)

    def read(self, buffer: Any, submission: int, copy: Callable[[Any], None]) -> None:
        """Give `copy` the bytes of a buffer, once the submission that wrote it is done."""
        import wgpu

        handle, checked, lib = handle_of(buffer), self._checked, self._lib
        self._statuses.clear()
        self._interrupts.clear()
        try:
            checked.wgpuBufferMapAsync(handle, lib.WGPUMapMode_Read, 0, buffer.size, self._tell[0])
            if self._sending:
                self._poll(self._ffi.NULL, waits=False)
            if not self._statuses:
                self.catch_up()  # wgpu would hold that submission back until this wait ends.
                self._poll([submission])
            if self._interrupts:
                raise self._interrupts.pop()
            if self._statuses != [lib.WGPUMapAsyncStatus_Success]:
                raise wgpu.GPUError("a result could not be read")
            start = checked.wgpuBufferGetConstMappedRange(handle, 0, buffer.size)
            copy(self._ffi.buffer(start, buffer.size))
        finally:
            with contextlib.suppress(wgpu.GPUError):  # It may never have been mapped.
                checked.wgpuBufferUnmap(handle)

    def _poll(self, submission: Any, waits: bool = True) -> None:
        self._checked.wgpuDevicePoll(handle_of(self._device), waits, submission)


class Releases:
    """Frees the objects that one OpenGL device makes only while holding `lock`.

    wgpu frees an object wherever its last reference goes, and aborts the process if it then has to
    wait some seconds for OpenGL's one context. So the object waits, until the other thread is done.
    """

    def __init__(self, device: Any, lock: threading.RLock) -> None:
        self._lock = lock
        self._waiting: list[Callable[[], None]] = []
        for name in dir(device):
            if name.startswith("create_"):
                setattr(device, name, functools.partial(self._create, getattr(device, name)))

    def adopt(self, thing: Any) -> None:
        """For what the device does not make itself: a texture's view."""
        release = functools.partial(type(thing)._release_function, handle_of(thing))
        thing._release = functools.cache(lambda: self._add(release))  # It must happen only once.

    def run(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                while self._waiting:
                    self._waiting.pop()()
            finally:
                self._lock.release()

    def _create(self, create: Callable[..., Any], **descriptor: Any) -> Any:
        self.adopt(thing := create(**descriptor))
        return thing

    def _add(self, release: Callable[[], None]) -> None:
        self._waiting.append(release)
        self.run()


def module_without_counters(device: Any, code: str) -> Any:
    """wgpu otherwise adds a 64-bit counter to each loop, which keeps drivers from unrolling it.

    That guards against endless loops: ours all end, and a sky's count their own turns. Indices are
    still checked.
    """
    from wgpu.backends.wgpu_native import ffi, lib
    from wgpu.backends.wgpu_native._api import GPUShaderModule, libf

    text = ffi.new("char[]", code.encode())
    source = ffi.new("WGPUShaderSourceWGSL *", {"code": {"data": text, "length": len(text) - 1}})
    source.chain.sType = lib.WGPUSType_ShaderSourceWGSL
    descriptor = ffi.new(
        "WGPUShaderModuleDescriptor *", {"nextInChain": ffi.addressof(source[0], "chain")}
    )
    checks = lib.WGPUShaderRuntimeChecks_BoundsChecks
    made = libf.wgpuDeviceCreateShaderModuleTrusted(handle_of(device), descriptor, checks)
    return GPUShaderModule("", made, device)


def handle_of(wrapped: Any) -> Any:
    """It is valid while `wrapped` lives."""
    return wrapped._internal


def address_of(handle: Any) -> int:
    return int(sys.modules[_BINDING].ffi.cast("uintptr_t", handle))


def import_back_end() -> Any:
    """`wgpu.backends.wgpu_native`, without the parsing of its C header.

    wgpu gives cffi the header as text in every process. cffi can also load declarations that it has
    compiled ("out-of-line ABI mode" in its manual), so those are kept in the cache, as plain data.
    That saves over half the CPU time of a process that draws one heavy sky on a software driver.
    """
    if "wgpu" not in sys.modules:  # Its import fails if the program has asked for its logger.
        logging.root.manager.loggerDict.pop("wgpu", None)
    if _BINDING not in sys.modules:
        sys.modules.setdefault(_BINDING, _binding_from_cache())
    return importlib.import_module("wgpu.backends.wgpu_native")


def _binding_from_cache() -> types.ModuleType:
    """wgpu's own module, run so that it alone gets the compiled declarations as `cffi.FFI`."""
    import _cffi_backend
    import cffi
    import wgpu

    package = Path(wgpu.__file__).parent
    header = (package / "resources" / "combined_header.h").read_bytes()
    key = "wgpu header", hashlib.sha256(header).hexdigest(), cffi.__version__
    text = cached_arrays(key, lambda: _compile(header))["text"].tobytes().decode()

    class Compiled(_cffi_backend.FFI):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__("wgpu", **ast.literal_eval(text))

        def cdef(self, *_: object) -> None:
            """The declarations are already in."""

        set_source = cdef

    def importing(name: str, *more: Any) -> Any:
        if name == "cffi":
            return types.SimpleNamespace(**{**vars(cffi), "FFI": Compiled})
        return builtins.__import__(name, *more)

    folder = str(package / "backends" / "wgpu_native")
    spec = importlib.machinery.PathFinder.find_spec(_BINDING, [folder])
    assert spec and spec.loader
    binding = importlib.util.module_from_spec(spec)
    vars(binding)["__builtins__"] = {**vars(builtins), "__import__": importing}
    spec.loader.exec_module(binding)
    return binding


def _compile(header: bytes) -> dict[str, Any]:
    """The keyword arguments of the one call in the module that cffi writes, as a literal."""
    import cffi

    builder, module = cffi.FFI(), io.StringIO()
    builder.cdef(header.decode())
    builder.set_source("wgpu", None)
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_python_code(module)
    call = next(
        node for node in ast.walk(ast.parse(module.getvalue())) if isinstance(node, ast.Call)
    )
    tables = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
    return {"text": np.frombuffer(repr(tables).encode(), np.uint8)}
