"""Limits on what a shader may ask for, far above what real skies bring."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

CHARACTERS = 1_000_000  # Of a shader and its includes together.
TOKENS = 250_000  # Read from files, and again produced by macros.
TOKEN_LENGTH = 1000
INCLUDE_DEPTH = 25  # As in Godot.
MACRO_DEPTH = 50  # As in Godot.
NESTING = 100  # In one function. WGSL allows 127 levels of braces.
STATEMENT_NESTING = 3  # What a statement adds to the nesting: it becomes up to three levels.
CALL_NESTING = 600  # The nesting of a chain of calls, added up.
LOOP_DEPTH = 12  # Loops and switches, calls included. Each doubles Mesa's OpenGL compile time.
STRUCT_DEPTH = 16
PARAMETERS = 200  # WGSL allows 255.
VALUE_SIZE = 16_384  # Numbers in one array or struct.
SAMPLER_ARRAY = 64
UNIFORM_SLOTS = 4096  # 64 KiB, the uniform buffer that WebGPU guarantees.
INLINED_SIZE = 500_000  # Tokens and stored numbers of a function, with every call inlined.
DRIVER_TURNS = 60_000  # Mesa's software driver silently ends a pixel's loops after 65,535.
TURNS = 1 << 20  # Of all the loops of one pixel, on any adapter.

_FRAMES_PER_LEVEL = 12
_recursion_lock = threading.RLock()


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Give Python's stack room for the deepest shader allowed, wherever the caller stands."""
    with _recursion_lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(before + _FRAMES_PER_LEVEL * CALL_NESTING)
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
