"""Commands as they were recorded once, to be recorded again without the code that chose them."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from skyvale.gpu.compiling import Compiled
from skyvale.gpu.resources import Uniform
from skyvale.gpu.uniforms import LEAD, padding_after


class Dispatch(NamedTuple):
    """Its estimate, and the arguments of wgpu's three calls, which hold addresses of `owners`."""

    ms: float
    pipeline: Compiled
    group: int
    offset_count: int
    offsets: Any  # A C array.
    launch: Callable[..., None]
    counts: tuple[int, ...]
    owners: tuple[Any, ...]


class Clear(NamedTuple):
    buffer: Any


class Tape:
    """Of its uniforms, those in `varying` are replaced at each playing, by their place in it.

    Attributes:
        steps: The names of its steps, in order.
        is_whole: False if the recording code did more than dispatch and clear.
        result: What the recording code returned.
    """

    result: Any

    def __init__(self, varying: Sequence[Uniform]) -> None:
        self.commands: list[Clear | Dispatch] = []
        self.is_whole = True
        self.steps: dict[str, None] = {}
        self._places = {uniform: place for place, uniform in enumerate(varying)}
        self._varying = len(varying)
        # Places in the varying bytes and, after them, the fixed. `itemgetter` needs two.
        self._fixed, self._pieces = [b"", b""], [len(varying), len(varying) + 1]
        self._offsets: list[tuple[Any, int]] = []
        self._joined: dict[tuple[int | bytes, ...], int] = {}
        self._size, self._start = 0, -1

    def add(self, dispatch: Dispatch, uniforms: Sequence[Uniform]) -> None:
        self.commands.append(dispatch)
        if not uniforms:
            return
        # Dispatches that read the same uniforms read the same bytes.
        parts = tuple([self._places.get(uniform, uniform.data) for uniform in uniforms])
        if parts not in self._joined:
            self._joined[parts] = self._size
            self._size += len(LEAD) + sum(len(uniform.data) for uniform in uniforms)
            padding = bytes(padding_after(self._size))
            self._size += len(padding)
            for part in (LEAD, *parts, padding):
                self._append(part)
        self._offsets.append((dispatch.offsets, self._joined[parts]))

    def uniforms(self, varying: Sequence[Uniform]) -> bytes:
        """The bytes that all its dispatches read."""
        return b"".join(self._pick([uniform.data for uniform in varying] + self._fixed))

    def read_from(self, start: int) -> None:
        """Point the dispatches at `uniforms` that lie at this offset."""
        if start != self._start:
            self._start = start
            for offsets, offset in self._offsets:
                offsets[0] = start + offset

    @functools.cached_property
    def _pick(self) -> Callable[[list[bytes]], Sequence[bytes]]:
        return operator.itemgetter(*self._pieces)

    def _append(self, part: int | bytes) -> None:
        if isinstance(part, int):
            self._pieces.append(part)
        elif self._pieces[-1] >= self._varying:
            self._fixed[-1] += part
        else:
            self._pieces.append(self._varying + len(self._fixed))
            self._fixed.append(part)
