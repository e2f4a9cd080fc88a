"""Imports wgpu's native back end without parsing its C header, which would take half a second.

wgpu gives cffi the header as text in every process. cffi can also load declarations that it has
compiled ("out-of-line ABI mode" in its manual), so those are kept in the cache, as plain data.
"""

from __future__ import annotations

import ast
import contextlib
import hashlib
import importlib
import io
import logging
import sys
from pathlib import Path
from typing import Any

from skyvale.cache import cached_arrays

_BINDING = "wgpu.backends.wgpu_native._ffi"


def import_native_wgpu() -> None:
    if _BINDING in sys.modules:
        return
    if "wgpu" not in sys.modules:  # Its import fails if the program has asked for its logger.
        logging.root.manager.loggerDict.pop("wgpu", None)
    import _cffi_backend
    import cffi
    import wgpu

    header = (Path(wgpu.__file__).parent / "resources" / "combined_header.h").read_bytes()
    key = "wgpu header", hashlib.sha256(header).hexdigest(), cffi.__version__
    tables = ast.literal_eval(
        cached_arrays(key, lambda: _compile(header))["text"].tobytes().decode()
    )

    class Compiled(_cffi_backend.FFI):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__("wgpu", **tables)

        def cdef(self, *_: object) -> None:
            """The declarations are already in."""

        set_source = cdef

    parsing, cffi.FFI = cffi.FFI, Compiled
    try:
        importlib.import_module(_BINDING)
    finally:
        cffi.FFI = parsing


def _compile(header: bytes) -> dict[str, Any]:
    """The keyword arguments of the one call in the module that cffi writes, as a literal."""
    import cffi
    import numpy as np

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
