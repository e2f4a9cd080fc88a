"""Each land's kinds of place, as settings of the processes. Seeds take them in turn."""

from __future__ import annotations

from typing import NamedTuple

from skyvale.world.lands.forms import canyon, coast, dunes, hills, mountains, plains
from skyvale.world.lands.processes import Form


class Recipe(NamedTuple):
    forms: tuple[Form, ...]
    biome: str
    rain: float


RECIPES = {
    "mountains": Recipe(mountains.FORMS, "alpine", 0.8),
    "hills": Recipe(hills.FORMS, "temperate", 0.7),
    "plains": Recipe(plains.FORMS, "steppe", 0.3),
    "coast": Recipe(coast.FORMS, "temperate", 0.6),
    "dunes": Recipe(dunes.FORMS, "desert", 0.0),
    "canyon": Recipe(canyon.FORMS, "desert", 0.15),
}
