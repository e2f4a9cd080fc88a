"""The built-in biomes."""

from __future__ import annotations

from typing import Any

from skyvale.core.settings import checked_argument, one_of
from skyvale.scene.biome import Biome
from skyvale.scene.biomes.alpine import ALPINE

__all__ = ["ALPINE", "BIOMES", "biome", "biome_or_name"]

BIOMES = {each.name: each for each in (ALPINE,)}


def biome(name: str) -> Biome:
    """The built-in `Biome` of that name. Change it with its `replace`."""
    found: str = checked_argument("a biome's name", one_of(*BIOMES), name)
    return BIOMES[found]


def biome_or_name(value: Any) -> Biome:
    if isinstance(value, Biome):
        return value
    try:
        return BIOMES[one_of(*BIOMES)(value)]
    except ValueError as names:
        raise ValueError(f"a Biome, or {names}") from None
