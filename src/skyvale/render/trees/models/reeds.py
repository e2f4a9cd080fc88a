"""Reed beds, and the tussocks of rough pasture."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.render.trees.models.floor import strewn
from skyvale.render.trees.models.foliage import FOLIAGE
from skyvale.render.trees.models.growth import UP, Plant, column, grow, sprays

_CULM = ((0.2, 0.17, 0.08),) * 3
_TALLEST_TUSSOCK_M = 1.4


def reed(rng: Generator, height: float, radius: float, stools: int, bleached: float) -> Plant:
    """Sheaves that splay from `stools` places. A low stand is of rushes and hair grass.

    `bleached` is the share of them that are last year's straw.
    """
    is_tall = height > _TALLEST_TUSSOCK_M
    kind = FOLIAGE["reed" if is_tall else "tussock"]
    buds = strewn(rng, 96 if is_tall else 9 * stools, 0.08, -0.04 * height)
    stool = buds.ordinal % stools
    buds.point += strewn(rng, stools, radius, 0.0).point[stool]
    vigour = rng.uniform(0.6, 1.0, stools)[stool] * height / kind.size[1]
    heading = UP + buds.tangent * column(rng.uniform(0, 0.16 if is_tall else 0.6, len(buds)))
    culms = grow(rng, buds, heading, 0.3 * vigour * kind.size[1], 1, stoutness=0.002, wander=0.02)
    buds.phase = culms.phase
    cards = sprays(
        rng, buds, heading, kind.size, kind.tiles, facing=buds.tangent, twist=50, scale=vigour
    )
    cards.tile = np.take(kind.tiles, rng.random(len(cards)) < bleached)
    return Plant([culms], cards, "smooth", _CULM, flutter=0.3, give=2.5)
