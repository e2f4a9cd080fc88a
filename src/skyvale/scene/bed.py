"""A layer of a terrain's rock."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Frozen, Vector3, number, setting
from skyvale.scene.color import linear_color

MAX_BEDS = 32


@dataclass(eq=False)
class Bed(Frozen):
    """Rock of one kind, down to the next bed's top. The highest and the lowest have no end.

    Attributes:
        top: Its height in metres at the terrain's middle, from where it rises by `strata_dip`.
        tint: A factor on the terrain's `rock_color`. Its rubble has it too.
        hardness: From 0, a shale of thin layers, to 1, a massive wall with dark streaks.
    """

    top: float = setting(number(-1e7, 1e7))
    tint: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    hardness: float = setting(number(0.0, 1.0), 0.5)
