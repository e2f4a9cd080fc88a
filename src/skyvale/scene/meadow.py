"""What grows among the blades of a biome's grass."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import (
    Frozen,
    Vector2,
    Vector3,
    integer,
    name_text,
    number,
    one_of,
    optional,
    refuse_twins,
    setting,
    several,
    vector,
)
from skyvale.scene.color import linear_color

DRIFTS = 4
_TISSUES = "stem", "seed", "rust"


@dataclass(eq=False)
class Herb(Frozen):
    """A flower or a seeding grass: a stem with a head of like parts in a spiral. Metres.

    The parts are petals, florets or spikelets. A pair of numbers is for the highest part and for
    the lowest, unless it says otherwise.

    Attributes:
        name: What it is.
        drift: Which of the meadow's `drift_colors` it has, and grows in. None for a seeding grass.
        share: Its weight among the herbs of its drift.
        tallness: The stem's length, in lengths of a blade.
        parts: How many the head has.
        spread: Their radians from the stem's direction.
        part_length: Of one.
        radii: Of one, at its foot and at its end.
        blur_radius: Of the one dab that stands for the head from afar.
        pedicel: The stalks of the parts.
        bunch: Parts on each pedicel.
        along: The share of the stem that bears parts.
        turn: Turns from one part to the next.
        flatness: 1 for a petal, which is thin from the side.
        core_radius: Of the head's middle.
        stamens: On that middle.
        leaves: On the stem.
        nod: How far the head may turn from the stem's direction.
        arch: How far the stem hangs over.
        stem_radius: Of the stem.
        tissue: The colour of a seeding grass's parts: "seed" or "rust".
        core_tissue: That of the head's middle: "stem", "seed" or "rust".
        stem_tissue: That of the stem, likewise.
    """

    name: str = setting(name_text)
    drift: int | None = setting(optional(integer(0, DRIFTS - 1)), None)
    share: float = setting(number(0.0, above=True), 1.0)
    tallness: float = setting(number(0.2, 2.0), 1.5)
    parts: int = setting(integer(1, 100), 5)
    spread: Vector2 = setting(vector(2), (0.95, 1.1))
    part_length: float = setting(number(0.0, 0.1, above=True), 0.01)
    radii: Vector2 = setting(vector(2), (0.0015, 0.004))
    blur_radius: float = setting(number(0.0, 0.1), 0.008)
    pedicel: Vector2 = setting(vector(2), (0.0, 0.0))
    bunch: int = setting(integer(1, 16), 1)
    along: float = setting(number(0.0, 1.0), 0.0)
    turn: float = setting(number(0.0, 1.0), 0.382)
    flatness: float = setting(number(0.0, 1.0), 0.0)
    core_radius: float = setting(number(0.0, 0.1), 0.0)
    stamens: int = setting(integer(0, 100), 0)
    leaves: int = setting(integer(0, 8), 3)
    nod: float = setting(number(0.0, 1.0), 0.0)
    arch: float = setting(number(0.0, 0.5), 0.1)
    stem_radius: float = setting(number(0.0, 0.01, above=True), 0.0009)
    tissue: str = setting(one_of("seed", "rust"), "seed")
    core_tissue: str = setting(one_of(*_TISSUES), "stem")
    stem_tissue: str = setting(one_of(*_TISSUES), "stem")


def _drift_colors(value: Any) -> tuple[Any, ...]:
    try:
        if len(value) == DRIFTS:
            return tuple(map(linear_color, value))
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{DRIFTS} colours")


@dataclass(eq=False)
class Meadow(Frozen):
    """The herbs in a biome's grass, and the albedos of all but its living blades.

    Attributes:
        herbs: Its flowers and seeding grasses.
        drift_colors: Those of the four drifts that flowers grow in. The first is commonest.
        straw: Dead blades.
        thatch: The ground between the blades.
        seed_head: Grass that has gone to seed.
        rust: The heads of docks and sorrel.
        pollen: Stamens.
    """

    herbs: tuple[Herb, ...] = setting(several(Herb, 256), ())
    drift_colors: tuple[Vector3, ...] = setting(
        _drift_colors,
        ((0.8, 0.48, 0.004), (0.82, 0.82, 0.78), (0.125, 0.075, 0.4), (0.42, 0.11, 0.25)),
    )
    straw: Vector3 = setting(linear_color, (0.32, 0.235, 0.12))
    thatch: Vector3 = setting(linear_color, (0.085, 0.07, 0.032))
    seed_head: Vector3 = setting(linear_color, (0.25, 0.205, 0.13))
    rust: Vector3 = setting(linear_color, (0.26, 0.08, 0.04))
    pollen: Vector3 = setting(linear_color, (0.78, 0.48, 0.03))

    def __post_init__(self) -> None:
        refuse_twins("Meadow.herbs", self.herbs)
        super().__post_init__()
