"""Python's own settings while a shader is compiled."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from skyvale.sky.language import limits

_FRAMES_PER_LEVEL = 12
_lock = threading.RLock()


@contextmanager
def compiling() -> Iterator[None]:
    """Make room on the stack for the deepest shader allowed, wherever the caller stands.

    The collector waits meanwhile: scanning a growing tree makes time grow faster than the text.
    """
    with _lock:
        depth, collects = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(depth + _FRAMES_PER_LEVEL * limits.CALL_NESTING)
        gc.disable()
        try:
            yield
        finally:
            sys.setrecursionlimit(depth)
            if collects:
                gc.enable()
