"""Outliving the calls in which wgpu aborts the process.

When a driver reports a lost device to a submission or a wait, wgpu-native has no way to return the
error. It panics, after letting go of its locks, and Rust calls `abort`. POSIX lets the process live
on if the handler of SIGABRT does not return. So those calls run on a thread that can be spared, and
a handler, which is in place only during them, leaves that thread asleep for good.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_SIGACTION_BYTES = 256  # Room for any system's `struct sigaction`, which is only kept and put back.


class DeviceLostError(Exception):
    def __str__(self) -> str:
        return "the device was lost, as when a driver resets"


class Shelter:
    """Takes one call at a time. After an abort, that call and all later ones raise."""

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        self.has_aborted = False
        threading.Thread(target=self._serve, name="skyvale queue", daemon=True).start()

    def run(self, call: Callable[[], T]) -> T:
        if self.has_aborted:
            raise DeviceLostError
        if sys.is_finalizing():  # The thread no longer runs.
            return call()
        outcome: Future[T] = Future()
        self._calls.put((outcome, call))
        try:
            return outcome.result()
        finally:
            outcome.exception()  # After Ctrl-C too, the device is busy until the call has ended.

    def _serve(self) -> None:
        while True:
            self._answer(*self._calls.get())

    def _answer(self, outcome: Future[Any], call: Callable[[], Any]) -> None:
        def give_up() -> None:
            self.has_aborted = True
            outcome.set_exception(DeviceLostError())

        try:
            with _catcher.catching(give_up):
                result = call()
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(result)


class _Catcher:
    """Python's own handlers run later and on the main thread, so this one is given to libc."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._threads: dict[int, Callable[[], None]] = {}
        self._earlier = ctypes.create_string_buffer(_SIGACTION_BYTES)
        self._handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(self._on_abort)
        self._libc = ctypes.CDLL(None) if os.name == "posix" else None

    @contextlib.contextmanager
    def catching(self, give_up: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            if self._libc and not self._threads:
                self._libc.sigaction(signal.SIGABRT, None, self._earlier)
                self._libc.signal(signal.SIGABRT, self._handler)
            self._threads[threading.get_ident()] = give_up
        try:
            yield
        finally:
            self._leave()

    def _leave(self) -> Callable[[], None]:
        with self._lock:
            give_up = self._threads.pop(threading.get_ident())
            if not self._threads:
                self._restore()
        return give_up

    def _restore(self) -> None:
        if self._libc:
            self._libc.sigaction(signal.SIGABRT, self._earlier, None)

    def _on_abort(self, number: int) -> None:
        if threading.get_ident() in self._threads:
            self._leave()()
            threading.Event().wait()
        self._restore()  # Any other abort takes its course.
        signal.raise_signal(number)


_catcher = _Catcher()
