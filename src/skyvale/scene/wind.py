"""The one wind that moves grass, crowns, water and clouds."""

from __future__ import annotations

import math
from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector2, number, setting, vector


@dataclass(eq=False)
class Wind(Settings):
    """A breeze of `speed` m/s that blows towards `direction`, which is world (x, z).

    Gust fronts cross it, `wavelength` metres from crest to crest, travelling downwind at
    `front_speed` m/s. At `speed` 0 nothing moves.

    At time 0 the air has already moved by `offset`, in metres along x and z, and the fronts by
    `phase` wavelengths. `scene_at` sets both while the wind is keyed, so that nothing jumps.
    """

    speed: float = setting(number(0.0, 100.0), 6.0)
    direction: Vector2 = setting(vector(2, nonzero=True), (1.0, 0.0))
    wavelength: float = setting(number(0.0, above=True), 74.0)
    front_speed: float = setting(number(0.0), 30.0)
    offset: Vector2 = setting(vector(2), (0.0, 0.0))
    phase: float = setting(number(), 0.0)

    def blown(self, time: float) -> Vector2:
        """Metres that the air has moved along x and z at `time` seconds."""
        (x, z), travel = self.direction, self.speed * time / math.hypot(*self.direction)
        return self.offset[0] + x * travel, self.offset[1] + z * travel
