"""Finding out that memory is short before a driver does.

Under a cap on the process's memory, a shader compiler or a submission that runs out aborts the
process, and OpenGL carries on with a texture that holds nothing.
"""

from __future__ import annotations

import mmap
import subprocess

_HEADROOM = 256 << 20  # For the compiler, the driver's threads and wgpu's blocks of memory.
_USUAL_BYTES = 6 << 30


def free_memory(adapter_name: str) -> int:
    """Bytes on the fullest GPU of that name. wgpu cannot say, and only NVIDIA's driver is asked."""
    query = "nvidia-smi", "--query-gpu=name,memory.free", "--format=csv,noheader,nounits"
    try:
        lines = subprocess.check_output(query, text=True, timeout=10).splitlines()
        rows = (line.rpartition(", ") for line in lines)
        return min(int(mebibytes) for name, _, mebibytes in rows if name in adapter_name) << 20
    except (OSError, subprocess.SubprocessError, ValueError):
        return _USUAL_BYTES


def require_memory(size: int = 0) -> None:
    """Raise `MemoryError` unless `size` bytes and some headroom can be had. No page is touched."""
    try:
        mmap.mmap(-1, size + _HEADROOM, access=mmap.ACCESS_COPY).close()
    except OSError:
        raise MemoryError from None
