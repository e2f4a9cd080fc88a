"""Telling the user that a sky gave NaN, which is drawn as black."""

from __future__ import annotations

import enum
import functools
import warnings
import weakref
from collections.abc import Callable

import numpy as np

from skyvale.core.errors import SkyvaleWarning, printable
from skyvale.gpu import Buffer, Commands
from skyvale.sky.language import Program

NANS = "render/sky/nans.wgsl"
_COUNTS = 8  # As in that file.


class Place(enum.Enum):
    """Where a NaN was counted, as the warning says it."""

    SCREEN = "on screen"
    REDUCED = "in the half or quarter pass"
    MAP = "in the radiance map"
    BAKE = "in the bake"
    TABLE = "in a ShaderTexture"
    LIGHT = "from sun_transmittance or cloud_shadow"
    IN_FRONT = "from cloud_in_front"

    @property
    def index(self) -> int:
        return list(Place).index(self)


class NanCounter:
    """The counts come back with the picture, so nothing waits for them. Each sky warns once."""

    def __init__(self, commands: Commands) -> None:
        self._commands = commands
        self._program: weakref.ref[Program] | None = None
        self._told: weakref.WeakSet[Program] = weakref.WeakSet()

    @functools.cached_property
    def buffer(self) -> Buffer:
        return Buffer(self._commands.gpu, 4 * _COUNTS)

    def watch(self, program: Program) -> None:
        """What is drawn from now on, with its ShaderTextures, counts for this sky."""
        if self._program is None or self._program() is not program:
            self._program = weakref.ref(program)
            self._commands.clear(self.buffer)

    def check(self, program: Program, counted: Callable[[], bytes]) -> Callable[[], None]:
        """It warns of what the watched `program` gave. `counted` waits for a copy of `buffer`."""
        told = self._told

        def check() -> None:
            if any(data := counted()) and program not in told:
                told.add(program)
                counts = np.frombuffer(data, np.uint32).tolist()
                warnings.warn(_message(program, counts), SkyvaleWarning, stacklevel=1)

        return check


def _message(program: Program, counts: list[int]) -> str:
    places = [
        f"{count:,} {'sample' if count == 1 else 'samples'} {place.value}"
        for place, count in zip(Place, counts, strict=False)
        if count
    ]
    return printable(
        f"{program.path or 'a sky shader'} gave NaN, which counts as 0: {', '.join(places)}. "
        "Look for acos or asin past 1, pow, sqrt or log of a negative number, or 0 / 0"
    )
