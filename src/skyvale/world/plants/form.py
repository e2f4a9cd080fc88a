"""A `Growth` as a habit reads it."""

from __future__ import annotations

from typing import NamedTuple

from skyvale.core.settings import Array
from skyvale.scene.species import Foliage, Growth
from skyvale.world.plants.foliage import paint_foliage


class Cards(NamedTuple):
    size: tuple[float, float]  # Metres across and along.
    tiles: tuple[int, ...]


class Sheet:
    """The tiles of foliage that one species uses, each painted when it is first asked for."""

    def __init__(self) -> None:
        self.tiles: list[tuple[Array, Array]] = []
        self._painted: list[tuple[Foliage, Cards]] = []

    def cards(self, foliage: Foliage) -> Cards:
        for known, cards in self._painted:
            if known == foliage:
                return cards
        first = len(self.tiles)
        self.tiles += paint_foliage(foliage)
        cards = Cards(foliage.value("spray"), tuple(range(first, len(self.tiles))))
        self._painted.append((foliage, cards))
        return cards


class Form(NamedTuple):
    growth: Growth
    sheet: Sheet

    @property
    def height(self) -> float:
        return self.growth.height

    @property
    def radius(self) -> float:
        return float(self.growth.value("width") * self.height / 2)

    @property
    def stem_radius(self) -> float:
        return float(self.growth.value("stem") * self.height / 2)

    @property
    def clumps(self) -> int:
        return int(self.growth.value("clumps"))

    def numbers(self, names: str) -> list[float]:
        """The settings that are named, with spaces between."""
        return [self.growth.value(name) for name in names.split()]

    def cards(self, name: str) -> Cards:
        return self.sheet.cards(self.growth.value(name) or self.growth.value("foliage"))
