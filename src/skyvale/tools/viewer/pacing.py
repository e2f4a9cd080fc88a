"""The viewer's clock, and the render scale that keeps moving pictures smooth."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, flag, number, setting

SCALES = (1.0, 0.7, 0.5, 0.35, 0.25)  # Each has half the pixels of the one before.

_FRAMES_TO_JUDGE = 3  # The quickest of them counts, since the first at any size may compile.
_LONGEST_TICK_S = 1.0  # After a longer gap nobody was watching.


@dataclass(eq=False)
class Clock(Settings):
    """The scene's `time` in seconds. Unless `paused`, a window runs it at `speed`."""

    time: float = setting(number(), 0.0)
    speed: float = setting(number(), 1.0)
    paused: bool = setting(flag, False)

    def advance(self, seconds: float) -> None:
        if not self.paused:
            self.time = max(self.time + self.speed * min(seconds, _LONGEST_TICK_S), 0.0)


class Pace:
    """Steps through `SCALES` until a frame takes less than `budget` seconds."""

    def __init__(self, budget: float, scale: float = 1.0) -> None:
        self._budget, self._step = budget, SCALES.index(scale)
        self._seconds: list[float] = []

    @property
    def scale(self) -> float:
        return SCALES[self._step]

    def record(self, seconds: float) -> None:
        self._seconds.append(seconds)
        if len(self._seconds) < _FRAMES_TO_JUDGE:
            return
        if min(self._seconds) > self._budget:
            self._step = min(self._step + 1, len(SCALES) - 1)
        elif 2.2 * max(self._seconds) < self._budget:  # With a margin, or it would hunt.
            self._step = max(self._step - 1, 0)
        self._seconds = []
