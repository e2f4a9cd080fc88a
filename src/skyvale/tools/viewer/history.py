"""Undo and redo of what the author sets."""

from __future__ import annotations

from collections import deque
from dataclasses import fields
from typing import Any

from skyvale.tools.viewer.controls import Controls

_MOST_STEPS = 200
# Where one stands, and how one looks at the picture, are no edits.
_LOOKING = (
    *("stage", "camera", "valley_camera", "debug", "roughness"),
    *("quality", "render_scale", "times_passes"),
)
_EDITED = [each.name for each in fields(Controls) if each.name not in _LOOKING]


class History:
    """All that changes between two calls of `mark` is one step."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._now = self._state()
        self.past: deque[dict[str, Any]] = deque(maxlen=_MOST_STEPS)
        self.future: deque[dict[str, Any]] = deque()

    def mark(self) -> None:
        state = self._state()
        if any(state[name] is not self._now[name] for name in _EDITED):
            self.past.append(self._now)
            self.future.clear()
            self._now = state

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: deque[dict[str, Any]], trail: deque[dict[str, Any]]) -> None:
        self.mark()
        if source:
            trail.append(self._now)
            for name, value in source.pop().items():
                setattr(self._controls, name, value)
            self._now = self._state()

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self._controls, name) for name in _EDITED}
