"""The one wind that moves grass, crowns, water and clouds."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector2, number, setting, vector


@dataclass(eq=False)
class Wind(Settings):
    """A breeze of `speed` m/s that blows towards `direction`, which is world (x, z).

    Gust fronts cross it, `wavelength` metres from crest to crest, travelling downwind at
    `front_speed` m/s. At `speed` 0 nothing moves.
    """

    speed: float = setting(number(0.0, 100.0), 6.0)
    direction: Vector2 = setting(vector(2, nonzero=True), (1.0, 0.0))
    wavelength: float = setting(number(0.0, above=True), 74.0)
    front_speed: float = setting(number(0.0), 30.0)
