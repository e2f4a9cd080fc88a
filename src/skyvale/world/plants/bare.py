"""What is left of a spray of foliage when its leaves have fallen."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.cache import cached_arrays
from skyvale.core.settings import Array
from skyvale.scene.species import Species
from skyvale.world.plants import Arrays, foliage_mips, key_of
from skyvale.world.plants.foliage import Canvas, paint_leaf, turn

_LEAF_CARD_M = 0.13
_FINEST_TWIG_M, _THICKER_A_METRE = 0.0022, 0.007  # Diameters: at the tip, and back from it.
_INTERNODE = 0.075  # Of the card's length.
_FORKS = 0.55  # The odds that a bud has grown a side shoot.


def sheds(species: Species) -> bool:
    return bool(species.phenology and species.phenology.sheds) and not species.is_solid


def has_falling_leaves(species: Species) -> bool:
    """Whether its leaves are broad enough to be seen one by one in the air."""
    return bool(species.forms) and species.leaves.shape == "leaves"


def bare_tiles_of(species: Species) -> Arrays:
    """The mips `foliageN` of two tiles: bare twigs, and one leaf."""

    def paint() -> Arrays:
        foliage, rng = species.leaves, np.random.default_rng(0)
        twigs, leaf = Canvas(foliage.value("spray")), Canvas((_LEAF_CARD_M, _LEAF_CARD_M))
        bark = species.forms[0].bark if species.forms else None
        color = np.array((bark.twig_color or bark.color) if bark else foliage.color)
        for angle in (-24, 0, 24):
            _twig(twigs, rng, 0j, 1j * turn(angle), 0.95 * twigs.length, color)
        paint_leaf(leaf, rng, 0.02j, 0.1j, 0.7, np.array(foliage.color))
        return foliage_mips([twigs.texels(), leaf.texels()])

    return cached_arrays(("bare tiles", key_of(species)), paint)


def _twig(
    canvas: Canvas, rng: Generator, start: complex, heading: complex, length: float, color: Array
) -> None:
    """It zigzags from bud to bud, and some of those fork to alternate sides."""
    side = rng.choice((-1, 1))
    while length > 0:
        step = _INTERNODE * canvas.length * rng.uniform(0.7, 1.3)
        heading *= turn(rng.normal(-7 * side, 5))
        if not canvas.holds(end := start + heading * step, 0.004):
            return
        tilt = complex(*rng.normal(0, 0.4, 2))
        ink = canvas.ink(color * rng.uniform(0.8, 1.3), 0.0, tilt)
        canvas.line([start, end], _FINEST_TWIG_M + _THICKER_A_METRE * length, ink)
        start, length, side = end, length - step, -side
        if rng.random() < _FORKS:
            aside = heading * turn(side * rng.normal(38, 8))
            _twig(canvas, rng, start, aside, length * rng.uniform(0.35, 0.7), color)
