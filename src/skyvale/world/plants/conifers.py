"""The habits of conifers, after Norway spruce, European larch and Scots pine."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import (
    GOLDEN_ANGLE,
    UP,
    Buds,
    Limbs,
    Plant,
    Sprays,
    collars,
    column,
    grow,
    roots,
    sideways,
    sprays,
    trunk,
)


def _whorls(rng: Generator, stem: Limbs, start: float, spacing: float, size: int) -> Buds:
    """Rings of about `size` buds above a share of the stem. Ordinals count turns round it."""
    rings = stem.buds(rng, spacing, start, 1 - 0.6 * spacing / stem.length[0])
    t = np.linspace(rings.t[0], rings.t[-1], len(rings)) * 0.7 + rings.t * 0.3
    turns = (np.arange(size) + rng.normal(0, 0.2, (len(t), size))) / size + rng.random((len(t), 1))
    heights = np.repeat(t, size) + rng.normal(0, 0.05 * spacing / stem.length[0], turns.size)
    buds = stem.at(np.zeros(turns.size, int), heights, turns.ravel())
    return buds[rng.random(len(buds)) > 0.1]


def _lopsided(rng: Generator, buds: Buds, strength: float) -> Array:
    """Factors on length that swell and dent the crown over some metres."""
    turn, height = 2 * np.pi * buds.ordinal, buds.point[:, 1]
    waves = (
        np.sin(k * turn + height * rng.uniform(0.3, 1.3) + rng.uniform(0, 7)) for k in (0, 1, 1, 2)
    )
    return np.asarray(1 + strength * sum(waves) / 2)


def _dead_limbs(
    rng: Generator, form: Form, buds: Buds, length: Array
) -> tuple[list[Limbs], Sprays]:
    """Bare, drooping limbs, many of them broken short."""
    length = np.maximum(length * rng.random(len(buds)) ** 1.3, buds.radius + 0.12)
    heading = buds.heading(rng.normal(97, 9, len(buds)), 360 * buds.ordinal)
    limbs = grow(rng, buds, heading, length, 4, stoutness=0.009, rise=-0.6, tip_rise=0.4)
    limbs.radius += 0.006 * np.exp(-column(length))  # A stub is as thick as the limb that it was.
    low = buds.point[:, 1] < 7
    forks = limbs[length > 0.7].buds(rng, 0.4, 0.3)
    heading = forks.heading(55, 180 * forks.ordinal + rng.normal(0, 30, len(forks)))
    reach = forks.reach * (1.15 - forks.t) * 0.5
    twigs = grow(rng, forks, heading, reach, 2, stoutness=0.005, rise=-0.9, wander=0.2)
    ends = twigs.buds(rng, 0.6)
    kind = form.cards("dead_foliage")
    cards = sprays(rng, ends, ends.tangent - 0.5 * UP, kind.size, kind.tiles, twist=60)
    return [limbs, collars(limbs[low], buds.radius[low]), twigs], cards


def spire(rng: Generator, form: Form) -> Plant:
    """Whorls of boughs, whose side branches spread flat or hang in curtains."""
    height, width, crown, droop, wear = form.numbers("height width crown droop wear")
    stem = trunk(rng, height, form.stem_radius, 0.004 * height)
    spacing = 0.2 + 0.021 * height
    base = 1.02 - crown
    main, between = _whorls(rng, stem, base, spacing, 6), _whorls(rng, stem, base, spacing, 3)
    leader = _whorls(rng, stem, 1 - min(2.5 / height, 0.5), 0.4, 2)
    main = main[_lopsided(rng, main, 1.0) + 2 * (main.t > 0.88) > 0.9 * wear - 0.25]
    buds = main + between + leader
    count = len(buds)
    depth = np.clip((1 - buds.t) / crown, 0, 1)
    age = np.clip((1 - buds.t) * height / 16, 0, 1)
    outline = np.interp(depth, (0, 0.1, 0.35, 0.8, 1), (0.01, 0.15, 0.49, 0.9, 0.55 + 0.28 * crown))
    length = outline * width * height / 2 * rng.uniform(0.72, 1.16, count)
    length *= _lopsided(rng, buds, 0.12 + 0.14 * wear)
    length[len(main) : len(main) + len(between)] *= 0.5
    angle = np.interp(age, (0, 0.2, 0.5, 1), (50, 76, 96, 104 + 10 * droop)) + rng.normal(
        0, 4.5, count
    )
    heading = buds.heading(angle, 360 * buds.ordinal)
    boughs = grow(
        rng, buds, heading, length, 6,
        stoutness=0.006, rise=-1.15 * age, tip_rise=0.25 + 1.9 * age, wander=0.05,
    )  # fmt: skip

    forks = boughs.buds(rng, min(0.06 + 0.006 * height, 0.18), 0.12, 0.96)
    forks = forks[forks.t > 0.07 * forks.reach]  # Needles last some seven years: old wood is bare.
    # In a stand, the shaded part of the crown has shed much of its foliage.
    shade = np.clip(4 * (0.88 - crown), 0, 1) * np.sqrt(1 - forks.point[:, 1] / height)
    forks = forks[rng.random(len(forks)) > 1.3 * shade]
    count = len(forks)
    hang = droop * np.clip(forks.reach / 2.5, 0, 1) * rng.uniform(0.3, 1.3, count)
    reach = np.minimum(forks.reach * (1.02 - forks.t) * 0.45, 0.8) * rng.uniform(0.5, 1.2, count)
    heading = forks.heading(50, 180 * forks.ordinal + rng.normal(0, 12, count))
    heading -= column(0.2 + 0.7 * hang * (1.15 - forks.t)) * UP
    branches = grow(rng, forks, heading, reach, 2, stoutness=0.005, rise=-0.2 - 1.3 * hang)

    def youth(buds: Buds) -> Array:
        """Shoots near the top have had fewer years to fork."""
        return np.clip(
            0.36 + 0.11 * (height - buds.point[:, 1]), 0.36, min(0.55 + 0.04 * height, 1.0)
        )

    kind, strands = form.cards("foliage"), form.cards("hanging_foliage")
    ends = branches.tips(0.38) + boughs.tips(0.3)
    cards = sprays(rng, ends, ends.tangent, kind.size, kind.tiles, twist=42, scale=youth(ends))
    spine = boughs.buds(rng, 0.36, 0.08 if crown > 0.8 else 0.4) + boughs.tips(0.3)
    spine += stem.buds(rng, 0.12, 1 - 1.5 / height)
    facing, size = sideways(spine.tangent), strands.size
    cards += sprays(
        rng, spine, spine.tangent, size, strands.tiles, facing=facing, scale=youth(spine)
    )
    twigs = branches[branches.length > 0.3].buds(rng, 0.55, 0.0, 0.7)
    heading = twigs.heading(35, 180 * twigs.ordinal) - (0.5 + 1.8 * droop) * UP
    facing = sideways(twigs.tangent)
    cards += sprays(rng, twigs, heading, size, strands.tiles, facing=facing, twist=60)

    wood = [stem, roots(rng, stem), boughs, branches]
    if crown < 0.85:
        low = _whorls(rng, stem, 0.05, 0.75 * spacing, 5)
        low = low[low.t < base]
        bare, dead = _dead_limbs(rng, form, low, width * height / 2 * (0.45 + 0.5 * low.t / base))
        wood, cards = wood + bare, cards + dead
    return Plant(wood, cards, withered=0.03 * wear)


def sweeping(rng: Generator, form: Form) -> Plant:
    """An open crown of long, sweeping boughs, which stand singly and trail their twigs."""
    height, width, crown = form.numbers("height width crown")
    stem = trunk(rng, height, form.stem_radius, 0.008 * height)
    buds = stem.buds(rng, 0.13, 1 - crown, 0.99)
    buds.ordinal = buds.ordinal * GOLDEN_ANGLE / 360
    count, depth = len(buds), (1 - buds.t) / crown
    outline = np.interp(depth, (0, 0.15, 0.75, 1), (0.04, 0.33, 1.0, 0.85))
    length = (
        outline * width * height / 2 * rng.uniform(0.5, 1.15, count) * _lopsided(rng, buds, 0.2)
    )
    heading = buds.heading(66 + 36 * depth**0.5 + rng.normal(0, 7, count), 360 * buds.ordinal)
    boughs = grow(
        rng, buds, heading, length, 6, stoutness=0.01, rise=-0.8 * depth, tip_rise=0.4 + depth
    )
    forks = boughs.buds(rng, 0.2, 0.2)
    count = len(forks)
    heading = forks.heading(55, 180 * forks.ordinal + rng.normal(0, 20, count))
    reach = np.minimum(forks.reach * (1.1 - forks.t) * 0.45, 1.1) * rng.uniform(0.5, 1.2, count)
    branches = grow(rng, forks, heading, reach, 2, stoutness=0.005, rise=-0.8)

    kind = form.cards("foliage")
    ends, twigs = branches.tips(0.35) + boughs.tips(0.3) + stem.tips(0.4), branches.buds(rng, 0.6)
    cards = sprays(rng, ends, ends.tangent, kind.size, kind.tiles, twist=60)
    cards += sprays(rng, twigs, twigs.tangent - 1.5 * UP, kind.size, kind.tiles, twist=90)
    low = stem.buds(rng, 0.3, 0.3 * (1 - crown), 1 - crown)
    low.ordinal = rng.random(len(low))
    bare, dead = _dead_limbs(rng, form, low, np.full(len(low), 0.3 * width * height))
    wood = [stem, roots(rng, stem), boughs, branches, *bare]
    return Plant(wood, cards + dead)


def snag(rng: Generator, form: Form) -> Plant:
    """A conifer that died standing."""
    height, width = form.numbers("height width")
    stem = trunk(rng, height, form.stem_radius, 0.005 * height, taper=0.65)
    buds = _whorls(rng, stem, 0.1, 0.4, 6)
    outline = np.interp(buds.t, (0, 0.45, 1), (0.6, 1.0, 0.12))
    wood, cards = _dead_limbs(rng, form, buds, width / 2 * height * outline)
    return Plant([stem, roots(rng, stem), *wood], cards)


def padded(rng: Generator, form: Form) -> Plant:
    """Crooked limbs that carry their needles in pads, above a bare stem."""
    height, width, crown = form.numbers("height width crown")
    stem = trunk(rng, height * 0.96, form.stem_radius, 0.014 * height, taper=0.62)
    buds = _whorls(rng, stem, 1 - crown, 0.3 + 0.018 * height, 4)
    count = len(buds)
    depth = np.clip((1 - buds.t) / crown, 0, 1)
    outline = np.interp(depth, (0, 0.2, 0.6, 1), (0.22, 0.62, 1.0, 0.8))
    length = outline * width * height / 2 * rng.uniform(0.55, 1.2, count)
    length *= _lopsided(rng, buds, 0.3)
    angle = np.interp(depth, (0, 0.3, 1), (40, 68, 98)) + rng.normal(0, 8, count)
    heading = buds.heading(angle, 360 * buds.ordinal)
    limbs = grow(
        rng, buds, heading, length, 7,
        stoutness=0.017, rise=-0.45 * depth, tip_rise=0.9, wander=0.17,
    )  # fmt: skip

    forks = limbs.buds(rng, 0.2, 0.42)
    count = len(forks)
    heading = forks.heading(50, 180 * forks.ordinal + rng.normal(0, 22, count))
    reach = (0.25 + forks.reach * (1.05 - forks.t) * 0.6) * rng.uniform(0.6, 1.2, count)
    branches = grow(rng, forks, heading, reach, 3, stoutness=0.011, tip_rise=0.6, wander=0.2)
    forks = branches.buds(rng, 0.15, 0.35)
    count = len(forks)
    heading = forks.heading(48, GOLDEN_ANGLE * forks.ordinal) + 0.25 * UP
    twigs = grow(rng, forks, heading, rng.uniform(0.15, 0.4, count), 1, stoutness=0.012)

    kind = form.cards("foliage")
    ends = twigs.tips(0.1) + twigs.tips(0.2) + branches.tips(0.1) + limbs.tips(0.1) + stem.tips()
    heading = ends.tangent + 0.35 * UP + rng.normal(0, 0.3, (len(ends), 3))
    cards = sprays(rng, ends, heading, kind.size, kind.tiles, twist=90)

    low = stem.buds(rng, 0.45, (1 - crown) * 0.5, 1 - crown)
    low.ordinal = rng.random(len(low))
    bare, dead = _dead_limbs(rng, form, low, np.full(len(low), 0.3 * width * height))
    wood = [stem, roots(rng, stem), limbs, branches, twigs, *bare]
    return Plant(wood, cards + dead)
