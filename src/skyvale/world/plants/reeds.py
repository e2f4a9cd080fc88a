"""Reed beds, and the tussocks of rough pasture."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.world.plants.floor import strewn
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import UP, Plant, column, grow, sprays

_MOST_SHEAVES, _SHEAVES_A_STOOL = 96, 9


def sheaf(rng: Generator, form: Form) -> Plant:
    """Sheaves that splay from some stools. Those that are worn are last year's straw."""
    height, splay, bleached = form.numbers("height splay wear")
    kind, radius, stools = form.cards("foliage"), form.radius, form.clumps
    buds = strewn(rng, min(_SHEAVES_A_STOOL * stools, _MOST_SHEAVES), 0.08, -0.04 * height)
    stool = buds.ordinal % stools
    buds.point += strewn(rng, stools, radius, 0.0).point[stool]
    vigour = rng.uniform(0.6, 1.0, stools)[stool] * height / kind.size[1]
    heading = UP + buds.tangent * column(
        rng.uniform(0, np.tan(np.radians(min(splay, 80))), len(buds))
    )
    culms = grow(rng, buds, heading, 0.3 * vigour * kind.size[1], 1, stoutness=0.002, wander=0.02)
    buds.phase = culms.phase
    cards = sprays(
        rng, buds, heading, kind.size, kind.tiles, facing=buds.tangent, twist=50, scale=vigour
    )
    cards.tile = np.take(kind.tiles, rng.random(len(cards)) < bleached, mode="clip")
    return Plant([culms], cards, flutter=0.3, give=2.5)
