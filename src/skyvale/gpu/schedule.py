"""The order in which recorded commands go to wgpu, so that a GPU can run several at once.

Most of a frame's dispatches are too small to fill a large GPU, and wgpu drains it before each one
that touches what an earlier one of its pass wrote. But all that a pass needs from earlier passes is
waited for once, at its start. So dispatches that do not depend on each other begin a pass together.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skyvale.gpu.compiling import Compiled

_RUN_SHARE = 0.25  # Of a submission. Each run costs Python a little.
_KEPT_SCHEDULES = 16


class Use(NamedTuple):
    """The ids of the buffers and textures that a command reads and writes, and its estimate."""

    reads: frozenset[int]
    writes: frozenset[int]
    ms: float = 0.0
    is_clear: bool = False


class Clear(NamedTuple):
    use: Use
    buffer: Any


class Dispatch(NamedTuple):
    """The arguments of wgpu's three calls, with addresses in place of their `owners`."""

    use: Use
    pipeline: Compiled
    group: int
    offset_count: int
    offsets: Any  # A C array.
    launch: Callable[..., None]
    counts: tuple[Any, ...]
    owners: tuple[Any, ...]


@dataclass(slots=True)
class Run:
    """The places of commands: clears, and then dispatches that go into one submission."""

    begins_pass: bool
    clears: list[int] = field(default_factory=list)
    dispatches: list[int] = field(default_factory=list)
    ms: float = 0.0


@functools.lru_cache(_KEPT_SCHEDULES)
def runs_of(uses: tuple[Use, ...], overlaps: bool, submission_ms: float) -> list[Run]:
    """Without `overlaps`, commands keep their order."""
    runs = [Run(begins_pass=False)]
    for level in _levels(uses) if overlaps else ([place] for place in range(len(uses))):
        clears = [place for place in level if uses[place].is_clear]
        dispatches = [place for place in level if not uses[place].is_clear]
        if clears or len(dispatches) > 1:
            runs.append(Run(begins_pass=True, clears=clears))
        for place in dispatches:
            ms = uses[place].ms
            if runs[-1].dispatches and runs[-1].ms + ms > _RUN_SHARE * submission_ms:
                runs.append(Run(begins_pass=False))
            runs[-1].dispatches.append(place)
            runs[-1].ms += ms
    return runs


def _levels(uses: Sequence[Use]) -> list[list[int]]:
    """Each command is in the first level after all that it must wait for."""
    levels: list[list[int]] = []
    written = frozenset[int]().union(*(use.writes for use in uses))
    readable, writable = defaultdict[int, int](int), defaultdict[int, int](int)  # From that level.
    for place, (reads, writes, *_) in enumerate(uses):
        reads &= written
        level = max([0, *map(readable.__getitem__, reads), *map(writable.__getitem__, writes)])
        for each in reads:
            writable[each] = max(writable[each], level + 1)
        for each in writes:
            readable[each] = writable[each] = level + 1
        if level == len(levels):
            levels.append([])
        levels[level].append(place)
    return levels
