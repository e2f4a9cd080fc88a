"""What is left of a spray of foliage when its leaves have fallen."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from skyvale.core.cache import Arrays, cached_arrays
from skyvale.core.settings import Array
from skyvale.core.srgb import to_bytes
from skyvale.scene.species import Species
from skyvale.world.plants import foliage_mips, key_of
from skyvale.world.plants.foliage import Canvas, paint_leaf, turn
from skyvale.world.plants.mips import mips_of

_LEAF_CARD_M = 0.13
_FINEST_TWIG_M, _THICKER_A_METRE = 0.0022, 0.007  # Diameters: at the tip, and back from it.
_INTERNODE = 0.075  # Of the card's length.
_FORKS = 0.55  # The odds that a bud has grown a side shoot.
_FIRST_PRUNED_MIP = 2
_COVERAGE = 0.11  # Of a card, in those mips.
_STROKE_TEXELS = 1.15  # So wide, a line stays whole when its mask is filtered and cut.


def sheds(species: Species) -> bool:
    return bool(species.phenology and species.phenology.sheds) and not species.is_solid


def has_falling_leaves(species: Species) -> bool:
    """Whether its leaves are broad enough to be seen one by one in the air."""
    return bool(species.forms) and species.leaves.shape == "leaves"


def bare_tiles_of(species: Species) -> Arrays:
    """The `foliage_mips` of two tiles: bare twigs, and one leaf."""
    return cached_arrays(("bare tiles", key_of(species)), lambda: _paint(species))


def _paint(species: Species) -> Arrays:
    foliage, rng = species.leaves, np.random.default_rng(0)
    twigs, leaf = Canvas(foliage.value("spray")), Canvas((_LEAF_CARD_M, _LEAF_CARD_M))
    bark = species.forms[0].bark if species.forms else None
    color = np.array((bark.twig_color or bark.color) if bark else foliage.color)
    shoots = [
        shoot
        for angle, share in ((0, 0.97), (-27, 0.8), (27, 0.7))
        for shoot in _shoots(twigs, rng, 0j, 1j * turn(angle), share * twigs.length)
    ]
    shoots.sort(key=len, reverse=True)
    for shoot in shoots:
        ink = twigs.ink(color * rng.uniform(0.8, 1.3), 0.0, complex(*rng.normal(0, 0.4, 2)))
        for k in range(len(shoot) - 1):
            twigs.line(
                shoot[k : k + 2], _FINEST_TWIG_M + _THICKER_A_METRE * abs(shoot[-1] - shoot[k]), ink
            )
    paint_leaf(leaf, rng, 0.02j, 0.1j, 0.7, np.array(foliage.color))
    mips = foliage_mips([twigs.texels(), leaf.texels()])
    for tiles in mips_of(mips, "masks")[_FIRST_PRUNED_MIP:]:
        tiles[0, ..., 0] = to_bytes(_pruned_mask(twigs, shoots, *tiles.shape[1:3]))
    return mips


def _shoots(
    canvas: Canvas, rng: Generator, start: complex, heading: complex, length: float
) -> Iterator[list[complex]]:
    """A twig that zigzags from bud to bud, and those that fork from it to alternate sides."""
    points, side = [start], rng.choice((-1, 1))
    while length > 0:
        step = _INTERNODE * canvas.length * rng.uniform(0.7, 1.3)
        heading *= turn(rng.normal(-7 * side, 5))
        if not canvas.holds(end := points[-1] + heading * step, 0.004):
            break
        points.append(end)
        length, side = length - step, -side
        if rng.random() < _FORKS:
            aside = heading * turn(side * rng.normal(38, 8))
            yield from _shoots(canvas, rng, end, aside, length * rng.uniform(0.35, 0.7))
    yield points


def _pruned_mask(canvas: Canvas, shoots: list[list[complex]], rows: int, columns: int) -> Array:
    """The longest shoots as whole lines. A mean of all of them would be cut into dots."""
    texels = np.arange(columns) + 0.5 + 1j * (np.arange(rows)[:, None] + 0.5)
    mask = np.zeros(texels.shape)
    for shoot in shoots:
        points = np.array(shoot)
        ends = (
            points.real / canvas.width + 0.5
        ) * columns + 1j * points.imag / canvas.length * rows
        for start, end in itertools.pairwise(ends):
            along = ((texels - start) / (end - start)).real.clip(0, 1)
            mask = np.maximum(
                mask, 1 - abs(texels - start - along * (end - start)) / _STROKE_TEXELS
            )
        if mask.mean() >= _COVERAGE:
            break
    return mask
