"""An executor of new processes, which replaces one that dies and does its task again.

`ProcessPoolExecutor` ends all its processes when one dies, and cannot say whose task was to blame.
Here each has a pipe of its own and a thread that waits on it, and they share no lock.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from typing import Any, NamedTuple, TypeVar

from skyvale.core.errors import SkyvaleError, SkyvaleWarning
from skyvale.gpu.device import DeviceLostError

T = TypeVar("T")

_MOST_TRIES = 3  # Two deaths may be bad luck, as when one task's reset also ends another's worker.
_SPAWN = multiprocessing.get_context("spawn")  # Graphics drivers do not survive a fork.

_starting = threading.Lock()  # Starting a process also collects the exit codes of the others.
_stop: Any = None  # In a worker: the shared flag that ends its run early.


class _Reply(NamedTuple):
    result: Any
    error: Exception | None
    warnings: list[str]


class _WorkerDiedError(Exception):
    """Its text says how."""


class ProcessPool(Executor):
    """Up to `workers` processes, which start when they are needed."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers, "skyvale worker", _hold_back_ctrl_c)
        self._own = threading.local()  # Each thread's `worker`.
        self._hired: list[_Worker] = []
        self._stop = _SPAWN.RawValue("b", False)
        self._warned: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._topics: set[str] = set()

    def submit(self, task: Callable[..., T], /, *arguments: Any, **more: Any) -> Future[T]:
        self._pass_on_warnings()
        return self._threads.submit(self._run, functools.partial(task, *arguments, **more))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """It always waits, and tasks that use `until_stopped` end early."""
        self._stop.value = True
        self._threads.shutdown(cancel_futures=cancel_futures)
        for worker in self._hired:
            worker.dismiss()
        for worker in self._hired:
            worker.wait()
        self._pass_on_warnings()

    def _run(self, task: Callable[[], T]) -> T:
        pickled = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        for tries in itertools.count(1):
            worker = self._own.worker = getattr(self._own, "worker", None) or self._hire()
            try:
                reply = worker.run(pickled)
                break
            except _WorkerDiedError as death:
                self._own.worker = None
                if self._stop.value:
                    raise CancelledError from None
                if tries == _MOST_TRIES:
                    raise SkyvaleError(
                        f"{tries} worker processes in a row died on the same task ({death}). "
                        "It may need more memory than there is, or make the graphics driver "
                        "reset; try fewer workers, or smaller pictures"
                    ) from None
                self._warned.put(f"a worker process died, and another takes its place: {death}")
        for message in reply.warnings:
            self._warned.put(message)
        if reply.error:
            raise reply.error
        result: T = reply.result
        return result

    def _hire(self) -> _Worker:
        self._hired.append(worker := _Worker(self._stop))
        return worker

    def _pass_on_warnings(self) -> None:
        """Each worker finds the same faults, with counts of its own after the colon."""
        while not self._warned.empty():
            message = self._warned.get()
            if (topic := message.partition(": ")[0]) not in self._topics:
                self._topics.add(topic)
                warnings.warn(message, SkyvaleWarning, stacklevel=1)


class _Worker:
    """One process, as its parent sees it."""

    def __init__(self, stop: Any) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(theirs, stop), daemon=True)
        self._has_started = False
        with _starting, theirs:  # With our copy of its end closed, its death ends any read.
            self._process.start()

    def run(self, pickled: bytes) -> _Reply:
        try:
            self._has_started = self._has_started or self._pipe.recv()
            self._pipe.send_bytes(pickled)
            reply: _Reply = self._pipe.recv()
        except (EOFError, OSError):
            raise self._explain_death() from None
        if isinstance(reply.error, DeviceLostError):  # The reset may have been another's doing.
            self._process.kill()
            self.dismiss()
            self.wait()
            raise _WorkerDiedError("its graphics device was lost")
        return reply

    def dismiss(self) -> None:
        self._pipe.close()

    def wait(self) -> int:
        """Its exit code, which is a signal's number below zero."""
        with _starting:
            self._process.join()
            return self._process.exitcode or 0

    def _explain_death(self) -> Exception:
        self.dismiss()
        if (code := self.wait()) < 0:
            return _WorkerDiedError(f"signal {-code}, {signal.strsignal(-code)}")
        if self._has_started:
            return _WorkerDiedError(f"exit status {code}")
        return SkyvaleError(
            "a worker process could not start. If a script starts it, that script may lack: "
            "if __name__ == '__main__':"
        )


def until_stopped(items: Iterable[T]) -> Iterator[T]:
    """In a worker: `items`, until the run is given up and nobody waits for them."""
    return itertools.takewhile(lambda _: _stop is None or not _stop.value, items)


def _hold_back_ctrl_c() -> None:
    """For this thread. The processes that it starts inherit that, and so miss an early Ctrl-C."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Its start would lift the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _serve(pipe: Any, stop: Any) -> None:
    """A worker's life, until its parent closes the pipe."""
    global _stop
    _stop, show = stop, warnings.showwarning
    warned: list[str] = []

    def keep(message: Warning | str, *place: Any) -> None:
        if isinstance(message, SkyvaleWarning):
            warned.append(str(message))
        else:
            show(message, *place)

    warnings.showwarning = keep  # type: ignore[assignment]
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        pipe.send(True)
        while True:
            pipe.send(_Reply(*_attempt(pipe.recv_bytes()), warned))
            warned.clear()


def _attempt(pickled: bytes) -> tuple[Any, Exception | None]:
    try:
        return pickle.loads(pickled)(), None
    except Exception as error:
        if not isinstance(error, SkyvaleError):  # A traceback is not pickled.
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
