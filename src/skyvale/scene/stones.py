"""The stones and ledges that are sown round the camera."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.settings import (
    Frozen,
    Vector2,
    Vector3,
    flag,
    instance_of,
    name_text,
    number,
    one_of,
    setting,
    span,
)
from skyvale.scene.color import linear_color
from skyvale.scene.habitat import Habitat

FOOTINGS = "soil", "scree", "rock", "cliff foot", "any"
SIZES_M = 0.06, 28.0


@dataclass(eq=False)
class Stones(Frozen):
    """Pieces of the terrain's own rock, each with a shape of its own, wherever the camera goes.

    Attributes:
        name: What they are.
        on: The ground that they lie on: "soil", "scree", "rock", "cliff foot" or "any".
        habitat: Where on that ground they lie.
        sizes: The least and the greatest length, in metres.
        cover: About the share of the ground that they would cover side by side. Above 1, they lie
            on each other.
        skew: Stones of half the length cover this many times as much.
        sorting: How much the large ones keep to a slope's foot, and to tongues that run down it.
        clumping: From 0, evenly spread, to 1, in families with bare ground between them.
        thickness: The least and the greatest, as shares of the length.
        roundness: From 0, freshly broken, to 1, a river's cobble.
        sunk: The share of the thickness that is under the ground.
        tumble: Degrees by which they may be tilted.
        is_bedded: Whether they are still in place, as ledges and blocks that follow the rock's
            beds. On a cliff, those grow taller with its slope.
        tint: A factor on the rock's colour.
        variety: How much their brightness differs, in stops.
    """

    name: str = setting(name_text)
    on: str = setting(one_of(*FOOTINGS), "any")
    habitat: Habitat = setting(instance_of(Habitat), default_factory=Habitat)
    sizes: Vector2 = setting(span(*SIZES_M), (0.1, 0.8))
    cover: float = setting(number(0.0, 4.0), 0.1)
    skew: float = setting(number(0.1, 10.0), 1.0)
    sorting: float = setting(number(0.0, 4.0), 0.0)
    clumping: float = setting(number(0.0, 1.0), 0.0)
    thickness: Vector2 = setting(span(0.05, 1.0), (0.35, 0.7))
    roundness: float = setting(number(0.0, 1.0), 0.1)
    sunk: float = setting(number(0.0, 0.9), 0.35)
    tumble: float = setting(number(0.0, 90.0), 25.0)
    is_bedded: bool = setting(flag, False)
    tint: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    variety: float = setting(number(0.0, 4.0), 0.5)
