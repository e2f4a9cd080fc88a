"""What is done through wgpu's C interface: compute passes, and waiting for one submission.

wgpu's Python wrappers spend several times a call's own cost on catching its errors, and a frame
makes hundreds of these calls. They report nothing until the encoder finishes, which is wrapped.
Its wrapper for mapping waits for all submitted work, which would leave the GPU idle between frames.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

from skyvale.gpu.memory import require_memory


class DeviceLostError(Exception):
    """A buffer could not be mapped, for which wgpu gives no error of its own."""


class ComputeCalls:
    """`begin` gives the pass that the others take. They take handles, from `handle_of`."""

    def __init__(self) -> None:
        from wgpu.backends.wgpu_native import ffi, lib

        self._ffi, self._lib = ffi, lib
        self.set_pipeline = lib.wgpuComputePassEncoderSetPipeline
        self.set_bind_group = lib.wgpuComputePassEncoderSetBindGroup
        self.dispatch = lib.wgpuComputePassEncoderDispatchWorkgroups
        self.dispatch_indirect = lib.wgpuComputePassEncoderDispatchWorkgroupsIndirect

    def begin(self, encoder: Any, timestamps: dict[str, Any] | None) -> Any:
        descriptor = self._ffi.NULL
        if timestamps:
            members = {
                "querySet": handle_of(timestamps["query_set"]),
                "beginningOfPassWriteIndex": timestamps["beginning_of_pass_write_index"],
                "endOfPassWriteIndex": timestamps["end_of_pass_write_index"],
            }
            writes = self._ffi.new("WGPUPassTimestampWrites *", members)
            descriptor = self._ffi.new("WGPUComputePassDescriptor *", {"timestampWrites": writes})
        began = self._lib.wgpuCommandEncoderBeginComputePass(handle_of(encoder), descriptor)
        return self._ffi.gc(began, self._lib.wgpuComputePassEncoderRelease)

    def end(self, compute_pass: Any) -> None:
        self._lib.wgpuComputePassEncoderEnd(compute_pass)

    def clear(self, encoder: Any, buffer: Any) -> None:
        self._lib.wgpuCommandEncoderClearBuffer(
            handle_of(encoder), handle_of(buffer), 0, buffer.size
        )


class QueueCalls:
    """Call these while holding the device's lock.

    When a driver reports a lost device to a submission or a wait, wgpu-native has no way to return
    the error, and aborts the process.
    """

    def __init__(self, device: Any) -> None:
        from wgpu.backends.wgpu_native import ffi, lib
        from wgpu.backends.wgpu_native._api import libf

        self._device, self._ffi, self._lib, self._checked = device, ffi, lib, libf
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

    def submit(self, *encoders: Any) -> int:
        """The number of the submission."""
        recorded = [encoder.finish() for encoder in encoders]
        require_memory()
        queue, handles = handle_of(self._device.queue), [*map(handle_of, recorded)]
        return int(self._checked.wgpuQueueSubmitForIndex(queue, len(handles), handles))

    def wait(self) -> None:
        self._poll(self._ffi.NULL)

    def read(self, buffer: Any, submission: int, copy: Callable[[Any], None]) -> None:
        """Give `copy` the bytes of a buffer, once the submission that wrote it is done."""
        import wgpu

        handle, checked, lib = handle_of(buffer), self._checked, self._lib
        self._statuses.clear()
        self._interrupts.clear()
        try:
            checked.wgpuBufferMapAsync(handle, lib.WGPUMapMode_Read, 0, buffer.size, self._tell[0])
            self._poll([submission])
            if self._interrupts:
                raise self._interrupts.pop()
            if self._statuses != [lib.WGPUMapAsyncStatus_Success]:
                raise DeviceLostError
            start = checked.wgpuBufferGetConstMappedRange(handle, 0, buffer.size)
            copy(self._ffi.buffer(start, buffer.size))
        finally:
            with contextlib.suppress(wgpu.GPUError):  # It may never have been mapped.
                checked.wgpuBufferUnmap(handle)

    def _poll(self, submission: Any) -> None:
        self._checked.wgpuDevicePoll(handle_of(self._device), True, submission)


def handle_of(wrapped: Any) -> Any:
    """It is valid while `wrapped` lives."""
    return wrapped._internal
