"""Trees, and the shrubs, boulders and logs between them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.scene.settings import Array, Settings, array, number, optional, setting, shaped

MAX_TREES = 8_000_000
_MAX_HEIGHT_M = 200.0
_MAX_METRES = 1e7

# In the order of their codes, with the metres that each gets when no height is given.
USUAL_HEIGHTS = {
    "spruce": 27.0,
    "pine": 21.0,
    "beech": 22.0,
    "larch": 25.0,
    "snag": 20.0,
    "shrub": 2.2,
    "fern": 0.7,
    "boulder": 1.0,
    "log": 9.0,
    "reed": 2.2,
}
SPECIES = tuple(USUAL_HEIGHTS)


def _positions(value: Any) -> Array:
    is_single = getattr(value, "dtype", None) == np.float32  # Map coordinates need 64 bits.
    precision = np.float32 if is_single else np.float64
    positions: Array = array(precision, None, 3, most=MAX_TREES)(value)
    if max(positions.max(initial=0), -positions.min(initial=0)) > _MAX_METRES:
        raise ValueError("within 10,000 km of the origin")
    return positions


def _one_or_many(value: Any) -> Any:
    return [value] if np.isscalar(value) else value


def _species(value: Any) -> Array:
    try:
        given = shaped(_one_or_many(value), lambda shape: math.prod(shape) <= MAX_TREES, "")
        if given.dtype.kind in "UOT":
            names, which = np.unique(given.astype(str), return_inverse=True)
            given = np.array([SPECIES.index(name.strip().lower()) for name in names], int)[which]
        codes: Array = array(np.uint8, None)(given)
        if codes.max(initial=0) < len(SPECIES):
            return codes
    except ValueError:
        pass
    raise ValueError(f"names from {', '.join(SPECIES)}, or their places in that list")


def _heights(value: Any) -> Array:
    heights: Array = array(np.float32, None, most=MAX_TREES)(_one_or_many(value))
    if not 0 < heights.min(initial=1) <= heights.max(initial=1) <= _MAX_HEIGHT_M:
        raise ValueError(f"above 0 and up to {_MAX_HEIGHT_M:g} metres")
    return heights


def _seeds(value: Any) -> Array:
    seeds: Array = array(np.uint32, None, most=MAX_TREES)(_one_or_many(value))
    return seeds


@dataclass(eq=False)
class Trees(Settings):
    """Any number of plants and stones, each with its foot at one of N × 3 `positions`.

    The other settings take one value for all, or one each. `species` are names from
    `Trees.SPECIES`, and are stored as their places in it; a snag is a dead tree. `heights` are in
    metres (a log's is its length), and are usual for the species if left out. `seeds` pick the
    variant, turn, lean and shade of green; without them each tree's index does.

    Low trees are drawn as saplings, and those with close neighbours lose their lower branches.
    Reeds lower than about 1.3 m are tussocks of rushes and hair grass.
    `undergrowth`, from 0 to 1, covers the terrain under the crowns with ferns, bilberry, herbs,
    moss and fallen twigs, wherever the camera goes.
    """

    SPECIES: ClassVar[tuple[str, ...]] = SPECIES

    positions: Array = setting(_positions, repr=False)
    species: Array = setting(_species, "spruce", repr=False)
    heights: Array | None = setting(optional(_heights), None, repr=False)
    seeds: Array | None = setting(optional(_seeds), None, repr=False)
    undergrowth: float = setting(number(0, 1), 0.0)

    def __post_init__(self) -> None:
        self._check_lengths()

    def per_tree(self) -> tuple[Array, Array, Array]:
        """Species, heights and seeds, with one value for each tree."""
        self._check_lengths()
        count = len(self.positions)
        heights, seeds = self.heights, self.seeds
        if heights is None:
            heights = np.array(list(USUAL_HEIGHTS.values()), np.float32)[self.species]
        if seeds is None:
            seeds = np.arange(count, dtype=np.uint32)
        return (
            np.broadcast_to(self.species, count),
            np.broadcast_to(heights, count),
            np.broadcast_to(seeds, count),
        )

    def _check_lengths(self) -> None:
        count = len(self.positions)
        for name in ("species", "heights", "seeds"):
            values = getattr(self, name)
            if values is not None and len(values) not in (1, count):
                raise SkyvaleError(f"Trees has {count} positions but {len(values)} {name}")
