"""The built-in biomes."""

from __future__ import annotations

import importlib
from typing import Any

from skyvale.core.settings import checked_argument, one_of
from skyvale.scene.biome import Biome
from skyvale.scene.biomes.alpine import ALPINE

__all__ = ["ALPINE", "BIOMES", "biome", "biome_or_name"]

# Each is the constant of that name in the module of that name, which is imported when it is needed.
BIOMES = "alpine", "temperate", "boreal", "steppe", "desert", "tropical"


def _built_in(name: str) -> Biome:
    found: Biome = getattr(importlib.import_module(f"{__name__}.{name}"), name.upper())
    return found


def biome(name: str) -> Biome:
    """The built-in `Biome` of that name. Change it with its `replace`."""
    return _built_in(checked_argument("a biome's name", one_of(*BIOMES), name))


def biome_or_name(value: Any) -> Biome:
    if isinstance(value, Biome):
        return value
    try:
        return _built_in(one_of(*BIOMES)(value))
    except ValueError as names:
        raise ValueError(f"a Biome, or {names}") from None
