"""The habits of broadleaved trees, bushes and ferns."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit
from skyvale.world.plants.form import Cards, Form
from skyvale.world.plants.limbs import (
    GOLDEN_ANGLE,
    UP,
    Limbs,
    Plant,
    Sprays,
    column,
    grow,
    roots,
    sideways,
    sprays,
    trunk,
)

_LIMB_ANGLES = np.array([86, 64, 46, 16])  # Degrees off the stem, from the lowest limb up.


def _to_outline(start: Array, heading: Array, centre: Array, radii: Array) -> Array:
    """How far each ray goes before it leaves an ellipsoid."""
    p, d = (start - centre) / radii, unit(heading) / radii
    a, b, c = (d * d).sum(1), (p * d).sum(1), (p * p).sum(1) - 1
    return np.asarray(np.maximum(np.sqrt(np.maximum(b * b - a * c, 0)) - b, 0.05) / a)


def _leaves(
    rng: Generator,
    twigs: list[Limbs],
    centre: Array,
    kind: Cards,
    gap: float,
    scale: float = 1.0,
    droop: float = 0.0,
) -> Sprays:
    """Sprays along the outer part of twigs, that turn their faces up and out to the light."""
    buds = twigs[0].buds(rng, gap, 0.25)
    heading = buds.heading(48, 180 * buds.ordinal + rng.normal(0, 25, len(buds)))
    for limbs in twigs:
        ends = limbs.tips(0.1)
        buds, heading = buds + ends, np.concatenate([heading, ends.tangent])
    heading = heading * (1.0, 0.55, 1.0) - (0.32 + 2.2 * droop) * UP
    facing = unit((1 - droop) * UP + 1.5 * unit(buds.point - centre))
    return sprays(rng, buds, heading, kind.size, kind.tiles, facing=facing, twist=35, scale=scale)


def broadleaf(rng: Generator, form: Form) -> Plant:
    """Rising limbs, each of which ends in its own billow of layered sprays."""
    height, width, crown, splay, droop, wear = form.numbers("height width crown splay droop wear")
    sway = 0.06 * form.growth.value("crook") * height
    stem = trunk(rng, (1 - 0.3 * crown) * height, form.stem_radius, sway, taper=0.9)
    centre = np.array([0.0, height * (1 - 0.55 * crown), 0.0])
    radii = np.array([width / 2, 0.55 * crown, width / 2]) * height
    buds = stem.buds(rng, 0.0062 * height * crown + 0.05, (1.06 - crown) / (1 - 0.3 * crown), 0.97)
    count = len(buds)
    level = np.linspace(0, 1, count)
    angle = np.interp(
        level, (0, 0.3, 0.7, 1), np.minimum(_LIMB_ANGLES * splay / _LIMB_ANGLES[1], 100)
    ) + rng.normal(0, 11, count)
    heading = buds.heading(angle, GOLDEN_ANGLE * buds.ordinal + rng.normal(0, 20, count))
    length = _to_outline(buds.point, heading, centre, radii) * rng.uniform(0.74, 1.0, count)
    limbs = grow(
        rng, buds, heading, length, 8,
        stoutness=0.012, rise=0.25 * level + 0.1, tip_rise=-0.6, wander=0.1,
    )  # fmt: skip

    size = (height / 24) ** 0.4
    forks = limbs.buds(rng, 0.38 * size, 0.4)
    count = len(forks)
    heading = forks.heading(rng.normal(52, 10, count), GOLDEN_ANGLE * forks.ordinal)
    heading = unit(heading * (1.0, 0.6, 1.0) + 0.25 * unit(forks.point - centre))
    reach = (0.8 * size + forks.reach * (1 - forks.t) * 0.36) * rng.uniform(0.6, 1.25, count)
    branches = grow(
        rng, forks, heading, reach, 4, stoutness=0.009, tip_rise=-0.35 - 2.5 * droop, wander=0.16
    )
    forks = branches.buds(rng, 0.3 * size, 0.3)
    count = len(forks)
    heading = forks.heading(48, 180 * forks.ordinal + rng.normal(0, 25, count))
    reach = (0.25 * size + forks.reach * (1 - forks.t) * 0.42) * rng.uniform(0.6, 1.3, count)
    reach *= 1 + 1.5 * droop
    twigs = grow(
        rng, forks, heading, reach, 2, stoutness=0.006, rise=-0.25 - 4 * droop, wander=0.18
    )
    kind = form.cards("foliage")
    gap = 0.22 * kind.size[1] / 0.74  # Sprays overlap as much, whatever their size.
    cards = _leaves(rng, [twigs, branches, limbs], centre, kind, gap, droop=droop)
    cards = cards[cards.phase * 613 % 1 >= 0.6 * wear]  # Whole limbs are bare.
    return Plant([stem, roots(rng, stem), limbs, branches, twigs], cards, 1.0, withered=0.1 * wear)


def bush(rng: Generator, form: Form) -> Plant:
    """Many stems in leaf to the ground. A low one is a mat of them, with small leaves."""
    height, width = form.numbers("height width")
    stool = trunk(rng, 0.1 * height, 0.02 * height, 0.0)
    spread = max(width - 2, 0) * height / 2
    buds = stool.buds(rng, 0.0022 * height / (1 + 3 * spread**2), 0.0, 0.6)
    count = len(buds)
    buds.point += rng.normal(0, 0.55 * spread, (count, 3)).clip(-spread, spread) * (1, 0, 1)
    angle = 80 * np.sqrt(np.linspace(1, 0.01, count))
    heading = buds.heading(angle, GOLDEN_ANGLE * buds.ordinal)
    radii = np.array([min(width, 2) / 2, 0.85, min(width, 2) / 2]) * height
    length = _to_outline(0 * heading, heading, 0 * UP, radii) * rng.uniform(0.55, 1.05, count)
    stems = grow(rng, buds, heading, length, 5, stoutness=0.007, rise=0.4, tip_rise=-0.5)
    forks = stems.buds(rng, 0.2, 0.25)
    heading = forks.heading(45, GOLDEN_ANGLE * forks.ordinal)
    reach = height * rng.uniform(0.1, 0.24, len(forks))
    twigs = grow(rng, forks, heading, reach, 2, stoutness=0.006, wander=0.2)
    scale = min(0.45 + 0.3 * height, 1.0)
    cards = _leaves(rng, [twigs, stems], 0.1 * height * UP, form.cards("foliage"), 0.13, scale)
    return Plant([stool, stems, twigs], cards, 0.8)


def rosette(rng: Generator, form: Form) -> Plant:
    """Rosettes of fronds. Each is a stalk, then a chain of cards."""
    (height, splay, wear), rosettes = form.numbers("height splay wear"), form.clumps
    stool = trunk(rng, 0.1 * height, 0.01, 0.0)
    buds = stool.buds(rng, 0.012 * height / rosettes)
    count, kind = len(buds), form.cards("foliage")
    buds.point += (rng.normal(0, 0.55 * height, (rosettes, 3)) * (1, 0, 1))[buds.ordinal % rosettes]
    heading = buds.heading(rng.uniform(min(10, splay), splay, count), rng.uniform(0, 360, count))
    stalks = grow(rng, buds, heading, height * rng.uniform(0.15, 0.6, count), 1, stoutness=0.008)
    links, scale = len(kind.tiles), rng.uniform(0.55, 1.2, count)
    ends, sag = stalks.tips(), rng.uniform(-1.9, -0.8, count)
    length = links * kind.size[1] * scale
    ribs = grow(rng, ends, ends.tangent, length, links, stoutness=0, rise=sag, wander=0.06)
    cards = Sprays(
        ribs.points[:, :-1].reshape(-1, 3),
        np.diff(ribs.points, axis=1).reshape(-1, 3),
        np.repeat(sideways(ends.tangent) * column(scale) * kind.size[0] / 2, links, axis=0),
        np.tile(kind.tiles, count),
        ribs.flex[:, :-1].ravel(),
        np.repeat(ribs.phase, links),
    )
    return Plant([stool, stalks], cards, 0.1, withered=wear)
