"""Finding out that memory is short before a driver does.

Under a cap on the process's memory, a shader compiler or a submission that runs out aborts the
process, and OpenGL carries on with a texture that holds nothing.
"""

from __future__ import annotations

import mmap

_HEADROOM = 256 << 20  # For the compiler, the driver's threads and wgpu's blocks of memory.


def require_memory(size: int = 0) -> None:
    """Raise `MemoryError` unless `size` bytes and some headroom can be had. No page is touched."""
    try:
        mmap.mmap(-1, size + _HEADROOM, access=mmap.ACCESS_COPY).close()
    except OSError:
        raise MemoryError from None
