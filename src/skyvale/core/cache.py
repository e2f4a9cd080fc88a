"""Generated arrays, kept on disk between runs."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import hashlib
import os
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import replacing

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CACHE_BYTES = 1 << 30
_WORTH_KEEPING_BYTES_A_SECOND = 2e8  # What is made faster than this is made again, not stored.
_caching = contextvars.ContextVar("caching", default=True)


@contextlib.contextmanager
def without_cache() -> Iterator[None]:
    """Have `cached_arrays` neither read nor write, in this thread."""
    token = _caching.set(False)
    try:
        yield
    finally:
        _caching.reset(token)


def cache_folder() -> Path:
    """`SKYVALE_CACHE`, or the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SKYVALE_CACHE") or user_cache_path("skyvale"))


@functools.cache
def code_digest(*patterns: str) -> str:
    """A hash of the package's files that match, for the key of what they generate."""
    package = Path(__file__).parent.parent
    paths = sorted(path for pattern in patterns for path in package.glob(pattern) if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def cached_arrays(
    key: object, generate: Callable[[], dict[str, NDArray[Any]]]
) -> dict[str, NDArray[Any]]:
    """What `generate` returns, kept on disk under the `repr` of `key`, which names all inputs.

    A cache that is damaged, full or read-only only costs time. It stays under 1 GiB.
    """
    import numpy as np

    if not _caching.get():
        return generate()
    path = cache_folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.npz"
    with (
        contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile),
        path.open("rb") as stream,
    ):
        return dict(np.load(stream))
    started = time.perf_counter()
    arrays = generate()
    size = sum(array.nbytes for array in arrays.values())
    if time.perf_counter() - started < size / _WORTH_KEEPING_BYTES_A_SECOND:
        return arrays
    with contextlib.suppress(OSError, SkyvaleError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, allow_pickle=False, **arrays)
        _trim(path.parent)
    return arrays


def _trim(folder: Path) -> None:
    ours = folder.glob("[0-9a-f]" * 32 + ".npz")
    total = 0
    for status, path in sorted(((p.stat(), p) for p in ours), key=lambda e: -e[0].st_mtime):
        total += status.st_size
        if total > _CACHE_BYTES:
            path.unlink(missing_ok=True)
