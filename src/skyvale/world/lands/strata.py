"""The colours of a land's beds."""

from __future__ import annotations

from random import Random

import numpy as np

from skyvale.scene.bed import Bed
from skyvale.world.lands.forms import rocks
from skyvale.world.lands.layout import Layout
from skyvale.world.lands.processes import CLIFF_STEEPENING


def beds_of(layout: Layout, tops: list[float]) -> tuple[Bed, ...]:
    """`tops` are those of the beds that the streams reach, and then the foot of the last."""
    form, random, own = layout.form.beds, Random(layout.seed), np.array(layout.rock_color)
    if not form.stack:
        return ()
    steepenings = [bed.steepening for bed in form.stack[: len(tops) - 1]] + [form.below]
    beds = []
    for index, (top, steepening) in enumerate(zip(tops, steepenings, strict=True)):
        is_cliff = steepening > CLIFF_STEEPENING
        others = rocks.WALLS if is_cliff else rocks.SHALES
        other = others[int(random.random() * len(others))]
        # Every other wall keeps the land's own colour.
        share = form.colorful * random.uniform(0.5, 1.0) * (0.25 if index % 4 == 2 else 1.0)
        tint = 1 + share * (np.divide(other, own) - 1)
        beds.append(Bed(top, tuple(tint), random.uniform(0.65, 1.0) if is_cliff else 0.1))
    return tuple(beds)
