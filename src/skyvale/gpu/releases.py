"""Keeps a thread from freeing OpenGL's objects while another has its one context.

wgpu frees an object wherever its last reference goes, and aborts the process if it then has to wait
some seconds for the context. So the object waits instead, until the other thread is done.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from typing import Any


class Releases:
    """Those of one device's objects, which happen only while holding `lock`."""

    def __init__(self, device: Any, lock: threading.RLock) -> None:
        self._lock = lock
        self._waiting: list[Callable[[], None]] = []
        _route_releases()
        device.skyvale_releases = self

    def add(self, release: Callable[[], None]) -> None:
        self._waiting.append(release)
        self.run()

    def run(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                while self._waiting:
                    self._waiting.pop()()
            finally:
                self._lock.release()


@functools.cache
def _route_releases() -> None:
    from wgpu.backends.wgpu_native._api import GPUObjectBase

    release = GPUObjectBase._release

    def routed(thing: Any) -> None:
        if releases := getattr(thing._device, "skyvale_releases", None):
            releases.add(lambda: release(thing))
        else:
            release(thing)

    GPUObjectBase._release = routed
