"""Hearing of a save as it happens."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterable
from pathlib import Path

from skyvale.core.extras import import_extra

_QUIET_MS = 10  # A save is several events. They have ended when none comes for this long.
_LONGEST_BURST_MS = 100


class Watcher:
    """Watches folders, not files: an editor that saves by renaming puts a new file in place."""

    def __init__(self) -> None:
        self._watch = import_extra("watchfiles", "viewer", "open a window").watch
        self._folders: set[Path] = set()
        self._stirred = threading.Event()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def follow(self, files: Iterable[Path]) -> None:
        folders = {path.parent for path in files}
        if folders != self._folders:
            self.close()
            self._folders, self._stop = folders, threading.Event()
            self._thread = threading.Thread(target=self._listen, daemon=True)
            self._thread.start()

    def heard_something(self) -> bool:
        """Whether a folder has changed since the last call."""
        stirred = self._stirred.is_set()
        if stirred:
            self._stirred.clear()
        return stirred

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _listen(self) -> None:
        # Where the system cannot watch, the window's own slower look at the files remains.
        with contextlib.suppress(OSError, RuntimeError):
            for _ in self._watch(
                *self._folders,
                watch_filter=None,
                step=_QUIET_MS,
                debounce=_LONGEST_BURST_MS,
                stop_event=self._stop,
                recursive=False,
            ):
                self._stirred.set()
