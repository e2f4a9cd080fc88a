"""Compiling pipelines side by side, while the host records on.

A frame of land has over a hundred, and a driver with an empty cache takes up to seconds for one.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from skyvale.gpu.memory import require_memory
from skyvale.gpu.native import address_of, handle_of

_MOST_THREADS = 8  # The largest kernel is over an eighth of a frame's work, so more gain nothing.


class Compiled:
    """wgpu's pipeline, or the promise of it."""

    def __init__(self, create: Callable[[], Any], started: Future[Any] | None) -> None:
        self._create, self._started = create, started

    @functools.cached_property
    def raw(self) -> Any:
        """It waits for the driver. After a failure, asking again compiles again."""
        started, self._started = self._started, None
        pipeline = self._create() if started is None or started.cancelled() else started.result()
        del self._create  # It holds the shader's text.
        return pipeline

    @functools.cached_property
    def address(self) -> int:
        return address_of(handle_of(self.raw))


class Compiler:
    """One device's threads. Without `has_threads`, a pipeline is compiled where it is first used.

    Attributes:
        finished: How many pipelines any device has compiled, for a display of progress.
    """

    finished = 0

    def __init__(self, has_threads: bool) -> None:
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._pool = ThreadPoolExecutor(threads, "skyvale compiler") if has_threads else None
        self._unfinished: set[Future[Any]] = set()

    def start(self, create: Callable[[], Any]) -> Compiled:
        def counted() -> Any:
            require_memory()
            pipeline = create()
            Compiler.finished += 1
            return pipeline

        if self._pool is None:
            return Compiled(counted, None)
        self._unfinished.add(started := self._pool.submit(counted))
        started.add_done_callback(self._unfinished.discard)
        return Compiled(counted, started)

    def cancel(self) -> None:
        """Drop what has not begun, which the process would otherwise wait for as it ends."""
        for started in self._unfinished.copy():
            started.cancel()
