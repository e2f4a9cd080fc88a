"""The time of year, as amounts."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, number, optional, setting
from skyvale.scene.motion import DEFAULT_LATITUDE

SNOW_BELT_M = 300.0  # From the level of the snow up to where it has its whole depth.
_PROGRESS = number(-10.0, 10.0)


@dataclass(eq=False)
class Season(Settings):
    """The state of the leaves, the grass, the snow and the ice. By default it is high summer.

    `season_on` gives that of a date. Heights are metres along Y.

    Attributes:
        spring: From 0, where trees are still bare, through young leaves at 0.5, to summer at 1.
        autumn: From summer at 0, through full colour at 0.5, to bare trees and straw at 1.
        snow_depth: Metres of snow on level, open ground. The wind drifts it.
        ice: From 0, through a rim along the shore, to 1, where all still water is frozen.
        thaw: From 0, for fresh snow that lies on boughs, stones and roofs, to 1, for old snow that
            has left them, and keeps to hollows and shady slopes.
        snow_level: The height at which the snow begins. It has its whole depth from 300 m higher.
            None lets it lie everywhere.
        ice_level: The height above which waters are frozen. None is everywhere.
        dryness: From -1, for the green and the flowers after rains, to 1, for a drought.
        spring_lag: How much less `spring` is for each kilometre above `height`. It may then pass
            0 and 1.
        autumn_lead: How much more `autumn` is, likewise.
        height: Where `spring` and `autumn` hold as they are given.
        latitude: Degrees north. It says which slopes are the sunny ones.
    """

    spring: float = setting(_PROGRESS, 1.0)
    autumn: float = setting(_PROGRESS, 0.0)
    snow_depth: float = setting(number(0.0, 3.0), 0.0)
    ice: float = setting(number(0.0, 1.0), 0.0)
    thaw: float = setting(number(0.0, 1.0), 0.0)
    snow_level: float | None = setting(optional(number()), None)
    ice_level: float | None = setting(optional(number()), None)
    dryness: float = setting(number(-1.0, 1.0), 0.0)
    spring_lag: float = setting(number(0.0, 10.0), 0.0)
    autumn_lead: float = setting(number(0.0, 10.0), 0.0)
    height: float = setting(number(), 0.0)
    latitude: float = setting(number(-90.0, 90.0), DEFAULT_LATITUDE)

    @property
    def is_summer(self) -> bool:
        """Whether it changes nothing, so that the scene is drawn as one without a season."""
        changes = self.snow_depth or self.ice or self.dryness or self.spring_lag or self.autumn_lead
        return not changes and self.spring >= 1 and self.autumn <= 0
