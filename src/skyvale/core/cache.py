"""Generated arrays: kept on disk between runs, and made side by side ahead of their use."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import hashlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import replacing

if TYPE_CHECKING:
    from numpy.typing import NDArray

Arrays = dict[str, "NDArray[Any]"]


class _Ahead(NamedTuple):
    pool: ThreadPoolExecutor
    begun: dict[Path, Future[Arrays]]


_CACHE_BYTES = 1 << 30
_WORTH_KEEPING_BYTES_A_SECOND = 2e8  # What is made faster than this is made again, not stored.
_SUFFIXES = ".arrays", ".npz"  # Earlier versions wrote the second, which is only trimmed.
_ALIGNMENT = 64  # Bytes.
_MOST_THREADS = 4  # More would queue for the interpreter, and each keeps memory of its own.
_caching = contextvars.ContextVar("caching", default=True)
_ahead = contextvars.ContextVar[_Ahead | None]("ahead", default=None)


@contextlib.contextmanager
def without_cache() -> Iterator[None]:
    """Have the cache neither read nor written, by this thread or for it."""
    token = _caching.set(False)
    try:
        yield
    finally:
        _caching.reset(token)


@contextlib.contextmanager
def working_ahead() -> Iterator[None]:
    """Let `begin_arrays` work, in this thread, for a caller that will go on to ask for them.

    The threads end with the outermost such block, so none is left over for a fork or an exit.
    What they have not begun by then is dropped.
    """
    if _ahead.get():
        yield
        return
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "skyvale cache")
    token = _ahead.set(_Ahead(pool, {}))
    try:
        yield
    finally:
        _ahead.reset(token)
        pool.shutdown(cancel_futures=True)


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


def cached_arrays(key: object, generate: Callable[[], Arrays], *, is_dear: bool = False) -> Arrays:
    """What `generate` returns, kept on disk under the `repr` of `key`, which names all inputs.

    A cache that is damaged, full or read-only only costs time. It stays under 1 GiB. What
    is quickly generated is not kept, unless it `is_dear` for work that was done beforehand.
    """
    ahead = _ahead.get()
    begun = ahead.begun.pop(_path_of(key), None) if ahead else None
    if begun and not begun.cancel():
        return begun.result()
    found = stored_arrays(key)
    return _generated(key, generate, is_dear) if found is None else found


def begin_arrays(key: object, generate: Callable[[], Arrays], *, is_dear: bool = False) -> None:
    """While `working_ahead`, have another thread make what `cached_arrays` will not find on disk.

    `generate` must not use the GPU. If it fails, `cached_arrays` raises its error.
    """
    if ahead := _ahead.get():
        path, context = _path_of(key), contextvars.copy_context()
        if path not in ahead.begun and not (_caching.get() and os.access(path, os.R_OK)):
            ahead.begun[path] = ahead.pool.submit(context.run, _generated, key, generate, is_dear)


def stored_arrays(key: object) -> Arrays | None:
    """Those on disk, as views of one block, unless they are missing or damaged."""
    import numpy as np

    if not _caching.get():
        return None
    try:
        with _path_of(key).open("rb") as stream:
            header, block = stream.readline(), np.fromfile(stream, np.uint8)
    except OSError:
        return None
    if _checksum([header, block[:-4]]) != block[-4:].tobytes():
        return None
    return {
        name: np.ndarray(shape, np.lib.format.descr_to_dtype(kind), block, offset)
        for name, kind, shape, offset in json.loads(header)
    }


def _store(key: object, arrays: Arrays) -> None:
    """As a line of JSON, their bytes and a checksum, which load in a fraction of a .npz's time."""
    import numpy as np

    if not _caching.get():
        return
    path, index, pieces, offset = _path_of(key), [], list[Any](), 0
    for name, array in arrays.items():
        index.append((name, np.lib.format.dtype_to_descr(array.dtype), array.shape, offset))
        padding = bytes(-array.nbytes % _ALIGNMENT)
        pieces += [array.ravel().view(np.uint8), padding]
        offset += array.nbytes + len(padding)
    pieces.insert(0, f"{json.dumps(index)}\n".encode())
    with contextlib.suppress(OSError, SkyvaleError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as stream:
            stream.writelines([*pieces, _checksum(pieces)])
        _trim(path.parent)


def _generated(key: object, generate: Callable[[], Arrays], is_dear: bool) -> Arrays:
    started = time.perf_counter()
    arrays = generate()
    size = sum(array.nbytes for array in arrays.values())
    if is_dear or time.perf_counter() - started >= size / _WORTH_KEEPING_BYTES_A_SECOND:
        _store(key, arrays)
    return arrays


def _path_of(key: object) -> Path:
    return cache_folder() / (hashlib.sha256(repr(key).encode()).hexdigest()[:32] + _SUFFIXES[0])


def _checksum(pieces: list[Any]) -> bytes:
    return functools.reduce(lambda so_far, each: zlib.crc32(each, so_far), pieces, 0).to_bytes(4)


def _trim(folder: Path) -> None:
    ours = (path for path in folder.glob("[0-9a-f]" * 32 + ".*") if path.suffix in _SUFFIXES)
    total = 0
    for status, path in sorted(((p.stat(), p) for p in ours), key=lambda e: -e[0].st_mtime):
        total += status.st_size
        if total > _CACHE_BYTES:
            path.unlink(missing_ok=True)
