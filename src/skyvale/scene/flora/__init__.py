"""The built-in species: all those of the modules in this folder."""

from __future__ import annotations

from typing import Any

from skyvale.core.settings import checked_argument, one_of
from skyvale.scene.flora import alpine, dry, northern, tropical
from skyvale.scene.species import Species

# Scene files and users' arrays hold these numbers, so they never change.
NUMBERED = {
    0: alpine.SPRUCE,
    1: alpine.PINE,
    2: alpine.BEECH,
    3: alpine.LARCH,
    4: alpine.SNAG,
    5: alpine.SHRUB,
    6: alpine.FERN,
    7: alpine.BOULDER,
    8: alpine.LOG,
    9: alpine.REED,
}
BUILT_IN = {
    each.name: each
    for region in (alpine, northern, dry, tropical)
    for each in vars(region).values()
    if isinstance(each, Species)
}


def species(name: str) -> Species:
    """The built-in `Species` of that name. Change it with its `replace`."""
    found: str = checked_argument("a species' name", one_of(*BUILT_IN), name)
    return BUILT_IN[found]


def species_or_name(value: Any) -> Species:
    if isinstance(value, Species):
        return value
    try:
        return BUILT_IN[one_of(*BUILT_IN)(value)]
    except ValueError as names:
        raise ValueError(f"a Species, or {names}") from None
