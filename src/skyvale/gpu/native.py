"""Compute passes through wgpu's C interface.

wgpu's Python wrappers spend several times a call's own cost on catching its errors, and a frame
makes hundreds of these calls. They report nothing until the encoder finishes, which is wrapped.
"""

from __future__ import annotations

from typing import Any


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


def handle_of(wrapped: Any) -> Any:
    """It is valid while `wrapped` lives."""
    return wrapped._internal
