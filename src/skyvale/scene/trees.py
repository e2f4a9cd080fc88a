"""Trees, and the shrubs, boulders and logs between them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from skyvale.core.errors import SkyvaleError, brief, near_miss
from skyvale.core.settings import (
    Array,
    Settings,
    array,
    checked_argument,
    number,
    optional,
    refuse_twins,
    setting,
    several,
    shaped,
)
from skyvale.scene.flora import BUILT_IN, NUMBERED
from skyvale.scene.species import MAX_HEIGHT_M, Species, distinct_species

MAX_TREES = 8_000_000
MAX_SPECIES = 256  # A tree's is stored in a byte.
_MAX_METRES = 1e7
_MAX_SQUARE_M = 50_000.0
_NUMBERED = tuple(NUMBERED[code] for code in range(len(NUMBERED)))


def _positions(value: Any) -> Array:
    is_single = getattr(value, "dtype", None) == np.float32  # Map coordinates need 64 bits.
    precision = np.float32 if is_single else np.float64
    positions: Array = array(precision, None, 3, most=MAX_TREES)(value)
    if max(positions.max(initial=0), -positions.min(initial=0)) > _MAX_METRES:
        raise ValueError("within 10,000 km of the origin")
    return positions


def _one_or_many(value: Any) -> Any:
    return [value] if np.isscalar(value) or isinstance(value, Species) else value


def _choices(listed: tuple[Species, ...]) -> str:
    names = ", ".join(each.name for each in listed)
    return f"names from {names}, their places in that list, or Species objects"


def _codes(value: Any) -> Array:
    try:
        codes: Array = array(np.uint8, None, most=MAX_TREES)(_one_or_many(value))
    except ValueError:
        raise ValueError(_choices(_NUMBERED)) from None
    return codes


def _own_species(value: Any) -> tuple[Species, ...]:
    own: tuple[Species, ...] = several(Species, MAX_SPECIES - len(_NUMBERED))(value)
    refuse_twins("Trees.own_species", own)
    return own


def _heights(value: Any) -> Array:
    heights: Array = array(np.float32, None, most=MAX_TREES)(_one_or_many(value))
    if not 0 < heights.min(initial=1) <= heights.max(initial=1) <= MAX_HEIGHT_M:
        raise ValueError(f"above 0 and up to {MAX_HEIGHT_M:g} metres")
    return heights


def _seeds(value: Any) -> Array:
    seeds: Array = array(np.uint32, None, most=MAX_TREES)(_one_or_many(value))
    return seeds


@dataclass(eq=False)
class Trees(Settings):
    """Any number of plants and stones, each with its foot at one of N × 3 `positions`.

    The other settings take one value for all, or one each. `species` are `Species` objects or
    names, and are stored as their places in `species_list`; a snag is a dead tree. `heights` are in
    metres (a log's is its length), and are usual for the species if left out. `seeds` pick the
    variant, turn, lean and shade of green; without them each tree's index does.

    `own_species` holds those that are not among the ten of `Trees.SPECIES`, and is filled when
    `species` are given as objects. One that has the name of one of the ten takes its place.

    Low trees are drawn as saplings, and those with close neighbours lose their lower branches.
    Reeds lower than about 1.3 m are tussocks of rushes and hair grass.
    `undergrowth`, from 0 to 1, covers the terrain with the small plants of
    `scene.biome`, wherever the camera goes. Above 0, it also brings the biome's `stones`.

    `scatter_beyond` is the side in metres of a square on the terrain's middle, which these trees
    cover. Beyond it, or beyond the terrain's edge if that is nearer, the communities of
    `scene.biome` are scattered round the camera. With None there are only these.
    """

    SPECIES: ClassVar[tuple[str, ...]] = tuple(each.name for each in _NUMBERED)

    # It is assigned first, since `species` may name what it holds.
    own_species: tuple[Species, ...] = field(
        default=(), repr=False, kw_only=True, metadata={"check": _own_species}
    )
    positions: Array = setting(_positions, repr=False)
    species: Array = setting(_codes, 0, repr=False)
    heights: Array | None = setting(optional(_heights), None, repr=False)
    seeds: Array | None = setting(optional(_seeds), None, repr=False)
    undergrowth: float = setting(number(0, 1), 0.0)
    scatter_beyond: float | None = setting(optional(number(0.0, _MAX_SQUARE_M)), None, kw_only=True)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "species":
            value = checked_argument("Trees.species", _codes, self._numbered(value))
            self._check_codes(value)
        super().__setattr__(name, value)

    def __post_init__(self) -> None:
        self._check_arrays()

    @property
    def species_list(self) -> tuple[Species, ...]:
        """The species that each number in `species` stands for."""
        by_name = {each.name: each for each in (*_NUMBERED, *self.own_species)}
        return tuple(by_name.values())

    def per_tree(self) -> tuple[Array, Array, Array]:
        """Species, heights and seeds, with one value for each tree."""
        self._check_arrays()
        count = len(self.positions)
        heights, seeds = self.heights, self.seeds
        if heights is None:
            heights = np.array([each.usual_height for each in self.species_list], "f4")[
                self.species
            ]
        if seeds is None:
            seeds = np.arange(count, dtype=np.uint32)
        return (
            np.broadcast_to(self.species, count),
            np.broadcast_to(heights, count),
            np.broadcast_to(seeds, count),
        )

    def _numbered(self, value: Any) -> Any:
        """Names and objects as numbers. The new species among them join `own_species`."""
        try:
            given = shaped(_one_or_many(value), lambda shape: math.prod(shape) <= MAX_TREES, "")
        except ValueError:
            return value
        if given.dtype.kind not in "UOT" or given.ndim != 1:
            return value
        if given.dtype.kind == "O":
            objects = {id(each): each for each in given if isinstance(each, Species)}
            self._adopt(list(objects.values()))
            given = np.array([getattr(each, "name", each) for each in given], str)
        typed, which = np.unique(given.astype(str), return_inverse=True)
        names = [" ".join(name.lower().split()) for name in typed.tolist()]
        known = [each.name for each in self.species_list]
        self._adopt([BUILT_IN[name] for name in names if name in BUILT_IN and name not in known])
        known = [each.name for each in self.species_list]
        for name in set(names) - set(known):
            raise SkyvaleError(
                f"Trees.species must be {_choices(self.species_list)}, "
                f"not {brief(name)}{near_miss(name, known)}"
            )
        return np.array([known.index(name) for name in names], np.uint8)[which]

    def _adopt(self, given: list[Species]) -> None:
        own = {each.name: each for each in self.own_species}
        for each in distinct_species(given):
            if each.name in own or each not in _NUMBERED:
                own[each.name] = each
        self.own_species = tuple(own.values())

    def _check_codes(self, codes: Array) -> None:
        if (last := codes.max(initial=0)) >= len(self.species_list):
            raise SkyvaleError(f"Trees.species must be {_choices(self.species_list)}, not {last}")

    def _check_arrays(self) -> None:
        self._check_codes(self.species)
        count = len(self.positions)
        for name in ("species", "heights", "seeds"):
            values = getattr(self, name)
            if values is not None and len(values) not in (1, count):
                raise SkyvaleError(f"Trees has {count} positions but {len(values)} {name}")
