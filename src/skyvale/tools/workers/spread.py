"""Spreading work over any `concurrent.futures` executor.

An executor's workers only draw and encode. The caller's process writes their files, so a cluster
needs no shared disk, and a worker that dies leaves nothing behind.
"""

from __future__ import annotations

import concurrent.futures
import contextlib
import os
import platform
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
)
from typing import Any, TypeVar

from skyvale.core.cache import cache_folder
from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import checked_argument, instance_of, integer, optional
from skyvale.gpu.adapters import choose_adapter, list_adapters
from skyvale.render.renderer import Renderer
from skyvale.tools.workers.dask_watch import LOOK_EVERY_S, DaskWatch
from skyvale.tools.workers.processes import ProcessPool

T = TypeVar("T")
Task = Callable[[], T]
Progress = Callable[[int, int], object]

_USUAL_WORKERS = 8
_MOST_ENCODERS = 16
_BATCH_PIXELS = 1 << 22

_worker = threading.local()


def batch_length(size: tuple[int, int], most: int) -> int:
    """How many pictures a task draws: enough to outweigh its trip, and little memory."""
    return max(min(_BATCH_PIXELS // (size[0] * size[1]), most), 1)


def check_workers(executor: Executor | None, workers: int | None) -> bool:
    """Whether these arguments ask for work to be spread."""
    checked_argument("executor", optional(instance_of(Executor)), executor)
    checked_argument("workers", optional(integer(1, 100_000)), workers)
    return executor is not None or (workers or 1) > 1


def on_threads(tasks: Iterable[Task[T]], most: int = _MOST_ENCODERS) -> Generator[T, None, None]:
    """The results in order. The next tasks are made, as by drawing, while earlier ones run."""
    threads = min(os.cpu_count() or 1, most)
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(pool, tasks, threads + 1)


def on_workers(
    executor: Executor | None,
    workers: int | None,
    tasks: Iterable[Task[T | None]],
    fuller: Callable[[Any], Task[T | None]] | None = None,
) -> Generator[T, None, None]:
    """The results in order, from `executor`, or else from `workers` new processes.

    A task that gives `None` lacked something on its worker, and `fuller(task)` runs in its place.
    """
    with contextlib.nullcontext(executor) if executor else ProcessPool(workers or 1) as pool:
        watch = DaskWatch(pool)
        try:
            with watch.explaining():
                yield from _in_order(pool, tasks, 2 * (workers or _USUAL_WORKERS), fuller, watch)
        except CancelledError:
            raise SkyvaleError("the executor was shut down, or its tasks were cancelled") from None
        except BrokenExecutor:
            raise SkyvaleError(
                "a worker of the executor died. It may have run out of memory; or, if a script "
                "starts it, that script lacks: if __name__ == '__main__':"
            ) from None


def worker_renderer(settings: dict[str, Any]) -> Renderer:
    """This worker's one renderer. Unless `settings` name an adapter, it has a GPU to itself."""
    if getattr(_worker, "settings", None) != settings:
        adapter = settings.get("adapter")
        adapter = _claim_gpu(settings.get("backend")) if adapter is None else adapter
        _worker.renderer = Renderer(**{**settings, "adapter": adapter})
        _worker.settings = settings
    renderer: Renderer = _worker.renderer
    return renderer


def worker_keeps(key: object, make: Callable[[], T | None]) -> T | None:
    """What this worker made for `key`, if that was its last; else what `make` gives now."""
    if getattr(_worker, "key", None) != key:
        _worker.key = _worker.kept = None  # It is large, so it goes before the next is made.
        _worker.kept = make()
        _worker.key = None if _worker.kept is None else key
    kept: T | None = _worker.kept
    return kept


def _in_order(
    executor: Executor,
    tasks: Iterable[Task[T | None]],
    window: int,
    fuller: Callable[[Any], Task[T | None]] | None = None,
    watch: DaskWatch | None = None,
) -> Iterator[T]:
    rest = iter(tasks)
    running: deque[tuple[Task[T | None], Future[Any]]] = deque()
    try:
        while True:
            coming = next(rest, None) if len(running) < window else None
            if coming:
                running.append((coming, executor.submit(coming)))
            if not running:
                return
            waiting = {future for _, future in running if not future.done()}
            for place, (task, future) in enumerate(list(running)):
                if fuller and future not in waiting and future.result() is None:
                    running[place] = task, executor.submit(fuller(task))
                    waiting.add(running[place][1])
            if running[0][1] not in waiting:
                yield running.popleft()[1].result()
            elif not coming:
                _wait_for_one(waiting, watch)
    finally:
        for _, future in running:
            future.cancel()


def _wait_for_one(futures: set[Future[Any]], watch: DaskWatch | None) -> None:
    # `wait` alone would miss a future that was cancelled before a worker took it.
    while not any(future.done() for future in futures):
        if not concurrent.futures.wait(futures, LOOK_EVERY_S, FIRST_COMPLETED).done and watch:
            watch.look()
    if watch:
        watch.note_progress()


def _claim_gpu(backend: str | None) -> int:
    """The adapter for this worker, by the first seat that no living worker on the machine has."""
    from filelock import FileLock, Timeout

    best = choose_adapter(backend)
    alike = [a.index for a in list_adapters() if (a.backend, a.kind) == (best.backend, best.kind)]
    if len(alike) == 1:
        return best.index
    seat = 0
    while not hasattr(_worker, "seat"):
        # The cache may be on a disk that several machines share.
        lock = FileLock(cache_folder() / "seats" / f"{platform.node()}-{seat}.lock")
        try:
            lock.acquire(blocking=False)
            _worker.seat = seat, lock
        except Timeout:
            seat += 1
        except OSError:  # With no cache to agree in, processes spread by their ids.
            _worker.seat = os.getpid(), None
    return int(alike[_worker.seat[0] % len(alike)])
