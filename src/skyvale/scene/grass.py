"""A meadow."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import Settings, Vector3, integer, number, setting
from skyvale.scene.color import linear_color


@dataclass(eq=False)
class Grass(Settings):
    """Grass and flowers on the terrain's open soil or, without a terrain, on the plane y = 0.

    Attributes:
        density: Blades a square metre beside the camera, at medium quality.
        height: The mean length of a blade, in metres: 0.08 for a lawn, 0.35 for a hay meadow.
            Tussocks are half as tall again, and seed stalks twice as tall.
        dryness: From 0, all green, to 1, all straw. The terrain and patches vary it.
        flowers: How many flowers grow in the drifts, from 0 to 1.
        seed_heads: How much of the grass has gone to seed, from 0 to 1.
        color: The albedo of a living blade.
        seed: Chooses the clumps, patches and drifts, and every plant.
    """

    density: float = setting(number(1.0, 10_000.0), 2400.0)
    height: float = setting(number(0.01, 2.0), 0.35)
    dryness: float = setting(number(0.0, 1.0), 0.2)
    flowers: float = setting(number(0.0, 1.0), 0.5)
    seed_heads: float = setting(number(0.0, 1.0), 0.5)
    color: Vector3 = setting(linear_color, (0.078, 0.138, 0.032))
    seed: int = setting(integer(0, 2**64 - 1), 0)
