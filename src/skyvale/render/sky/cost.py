"""How long a pass of a sky shader may take, for gpu/pacing.py."""

from __future__ import annotations

from skyvale.sky.language import Translation
from skyvale.sky.language.limits import TURNS

# An H100 issues 29 billion multiply-adds in a millisecond, by benchmarks/adapter.py. `work` counts
# every branch and every turn that may be taken, so a real shader runs fewer.
_OPERATIONS_A_MS = 2.9e10
_MARGIN = 2  # On the most turns so far, for a sky that grows heavier from frame to frame.


class Cost:
    """Loops without a known bound are taken to run to their limit, until a pass has shown less."""

    def __init__(self, translation: Translation) -> None:
        self._work, self._work_a_turn = translation.work, translation.work_a_turn
        self._most_turns: int | None = None

    @property
    def is_measured(self) -> bool:
        return self._most_turns is not None

    @property
    def ms_a_call(self) -> float:
        turns = TURNS if self._most_turns is None else min(_MARGIN * self._most_turns, TURNS)
        return (self._work + turns * self._work_a_turn) / _OPERATIONS_A_MS

    def note(self, fault: int, turns: int) -> None:
        """From `sky_fault`. A runaway's turns say nothing of the sky once that has been mended."""
        self._most_turns = None if fault else max(self._most_turns or 0, turns)
