"""Crowns that fork again and again, as an oak's, an acacia's or a sagebrush's does.

The foliage is laid out first, in billows. The wood then finds it: each limb parts the twigs that it
bears into two groups, and sends a branch some of the way towards each (after Rodkaew et al. 2003).
"""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit
from skyvale.world.plants.floor import strewn
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import (
    GOLDEN_ANGLE,
    UP,
    Buds,
    Limbs,
    Plant,
    Sprays,
    column,
    roots,
    sprays,
    trunk,
)

_SPRAYS_A_TWIG = 6
_SHADE_LEAVES = 0.16  # The share of the twigs that grow inside the crown.
_MOST_TWIGS = 30_000
_PIPE_EXPONENT = 2.15  # A limb's radius to this power is the sum of its branches'.
_SEGMENTS = 5, 5, 4, 4, 3, 3, 2, 2  # Of a limb of each order. Later ones have one.
_BOUGH_ORDER = 4  # From this order on, all that a limb bears sways with it.


def _means(values: Array, group: Array) -> Array:
    sums = np.column_stack([np.bincount(group, each) for each in values.T])
    return np.asarray(sums / column(np.bincount(group)))


def _halves(rng: Generator, twigs: Array, group: Array, forks: Array) -> Array:
    """Which side of its group each twig falls on. Groups part unevenly, across their widest way."""
    centres = _means(twigs, group)
    offset, way = twigs - centres[group], unit(centres - forks)[group]
    offset -= 0.5 * way * column((offset * way).sum(1))
    axis = rng.normal(size=centres.shape)
    for _ in range(2):  # Power iteration, stopped while some chance is left in it.
        axis = unit(_means(offset * column((offset * axis[group]).sum(1)), group))
    along = (offset * axis[group]).sum(1)
    spread = np.sqrt(_means(column(along**2), group))[:, 0]
    return np.asarray(along > (spread * rng.uniform(-0.7, 0.7, len(spread)))[group])


def _limbs(
    rng: Generator, forks: Buds, ends: Array, radius: Array, order: int, crook: float
) -> Limbs:
    """From each fork to its end. A thick one leaves along its parent, and all wander on the way."""
    t = np.linspace(0, 1, (_SEGMENTS[order] if order < len(_SEGMENTS) else 1) + 1)
    chord = ends - forks.point
    length = np.linalg.norm(chord, axis=1) + 1e-4
    bow = (forks.tangent * column(length) - chord) * column(0.9 * radius / forks.radius)
    kinks = rng.normal(0, 0.09 * crook, (len(forks), len(t), 3)) * length[:, None, None]
    points = forks.point[:, None] + chord[:, None] * column(t)
    points += bow[:, None] * column(t * (1 - t) ** 2) + kinks * column(np.sin(np.pi * t))
    swelling = np.minimum(forks.radius, 1.3 * radius) - radius
    radii = column(radius) + column(swelling) * (1 - t) ** 2
    flex = column(forks.flex) + column(length**0.7 * min(order / 12, 0.45)) * t
    phase = forks.phase if order > _BOUGH_ORDER else rng.random(len(forks))
    return Limbs(points, radii, flex, phase, length)


def _branching(
    rng: Generator, forks: Buds, twigs: Array, group: Array, crook: float, stool: int = 0
) -> tuple[list[Limbs], Buds]:
    """The limbs of each order that join each of `twigs` to its `group`'s fork, and their tips.

    The first `stool` orders are short, so that their stems rise side by side.
    """
    wood, tips = list[Limbs](), forks[np.zeros(0, int)]
    while len(twigs):
        borne = np.bincount(group)
        halves = 2 * group + _halves(rng, twigs, group, forks.point)
        halves, group = np.unique(halves, return_inverse=True)
        forks, count = forks[halves // 2], np.bincount(group)
        chord, goes_on = _means(twigs, group) - forks.point, count > 1
        reach = rng.uniform(0.26, 0.5, len(count)) * (0.15 if len(wood) < stool else 1.0)
        chord *= column(np.where(goes_on, reach, 1.0))
        stray = rng.normal(0, 0.2 * crook, chord.shape) * column(np.linalg.norm(chord, axis=1))
        radius = forks.radius * (count / borne[halves // 2]) ** (1 / _PIPE_EXPONENT)
        ends = forks.point + chord + stray * column(goes_on)
        wood.append(_limbs(rng, forks, ends, radius, len(wood), crook))
        forks = wood[-1].tips()
        wood[-1].radius[~goes_on, -1] = 0.0015
        tips, forks = tips + forks[~goes_on], forks[goes_on]
        twigs, group = twigs[goes_on[group]], (np.cumsum(goes_on) - 1)[group[goes_on[group]]]
    return wood, tips


def _billows(rng: Generator, count: int, radius: float, depth: float, twigs: int) -> Array:
    """The places of twigs, in `count` billows on a dome whose foot is at 0."""
    rank = (np.arange(count) + rng.random(count)) / count
    turn = np.radians(GOLDEN_ANGLE * np.arange(count) + rng.normal(0, 25, count))
    # A deep crown is an egg, in leaf down its sides; a shallow one is a parasol.
    lowest = -0.75 * min(depth / (1.6 * radius), 1.0) ** 2
    up = 1 - (1 - lowest) * rank
    out = np.sqrt(1 - up**2) if lowest < -0.1 else np.sqrt(rank)
    reach = 1 + 0.13 * np.sin(turn + rng.uniform(0, 7)) + 0.1 * np.sin(2 * turn + rng.uniform(0, 7))
    reach *= 1.05 - 0.45 * rng.random(count) ** 2
    size = 1.25 * np.sqrt(radius * (radius + depth) / (2 * count)) * rng.lognormal(0, 0.3, count)
    size = np.minimum(size, 0.6 * radius)
    thickness = np.minimum(0.62 * size, 0.4 * depth)
    wide = (radius - 0.7 * size.mean()) * reach * out
    high = (depth - thickness) * (up * np.minimum(reach, 1) - lowest) / (1 - lowest)
    centres = np.column_stack([wide * np.cos(turn), high, wide * np.sin(turn)])

    own = rng.choice(count, twigs, p=size**2 / (size**2).sum())
    # Twigs crowd to the side of their billow that has the light.
    rays = unit(rng.normal(size=(twigs, 3)) + 0.7 * UP + 0.5 * unit(centres * (1, 0, 1))[own])
    radii = np.column_stack([size, thickness, size])[own]
    places = centres[own] + rays * radii * column(rng.uniform(0.4, 1.05, twigs))
    places[:, 1] -= 0.3 * np.linalg.norm(rays[:, ::2], axis=1) ** 2 * thickness[own]
    heart, is_inner = places.mean(0), rng.random(twigs) < _SHADE_LEAVES
    inward = column(is_inner * rng.uniform(0.3, 0.75, twigs))
    return np.asarray(places + (heart - places) * inward)


def _twig_count(form: Form, radius: float) -> int:
    """So many that a crown of this radius has its `leaf_area`."""
    kind = form.cards("foliage")
    painted = np.mean([form.sheet.tiles[tile][0].mean() for tile in kind.tiles])
    a_twig = _SPRAYS_A_TWIG * kind.size[0] * kind.size[1] * max(painted, 0.02)
    return int(np.clip(form.growth.value("leaf_area") * np.pi * radius**2 / a_twig, 6, _MOST_TWIGS))


def _foliage(rng: Generator, form: Form, tips: Buds, outward: Array, lift: float) -> Sprays:
    """A fan of sprays from each tip. `lift` turns them up, or lets them hang."""
    kind, each = form.cards("foliage"), np.repeat(np.arange(len(tips)), _SPRAYS_A_TWIG)
    buds, outward = tips[each], outward[each]
    buds.point = buds.point - buds.tangent * column(rng.random(len(each)) * 1.2 * kind.size[1])
    heading = unit(0.7 * buds.tangent + rng.normal(0, 0.6, (len(each), 3))) * (1, 0.6, 1)
    facing = unit(max(1 - abs(lift), 0) * UP + 1.2 * outward)
    cards = sprays(rng, buds, heading + lift * UP, kind.size, kind.tiles, facing=facing, twist=38)
    return cards[cards.phase * 613 % 1 >= 0.6 * form.growth.value("wear")]  # Whole boughs are bare.


def forking(rng: Generator, form: Form) -> Plant:
    """A bole that parts into crooked limbs, under a crown of billows."""
    height, crown, bole, crook, droop, wear = form.numbers("height crown bole crook droop wear")
    stem = trunk(rng, bole * height, form.stem_radius, 0.07 * crook * bole * height, taper=0.0)
    lean = rng.normal(0, 0.13 * crook, 3) * (1, 0, 1)
    stem.points += stem.points[..., 1:2] * lean
    stem.points[0, 0, 1] = -0.02 * height
    buttresses, (xs, ys, zs) = roots(rng, stem), stem.points[0].T
    y = buttresses.points[..., 1]
    y *= min(0.8 * ys[-1] / y.max(), 0.7)
    buttresses.points += np.stack([np.interp(y, ys, xs), 0 * y, np.interp(y, ys, zs)], -1)
    stem.radius *= np.linspace(1.0, 1.0 - 0.45 * bole, stem.radius.shape[1])

    count = _twig_count(form, form.radius)
    twigs = _billows(rng, form.clumps, form.radius, crown * height, count)
    twigs += stem.points[0, -1] * (1, 0, 1) + (1 - crown) * height * UP
    wood, tips = _branching(rng, stem.tips(), twigs, np.zeros(count, int), crook)
    cards = _foliage(rng, form, tips, unit(tips.point - twigs.mean(0)), -0.15 - 2.0 * droop)
    return Plant([stem, buttresses, *wood], cards, 0.9, withered=0.1 * wear)


def thicket(rng: Generator, form: Form) -> Plant:
    """Bushes of several sizes, each of which forks from the ground."""
    (height, crown, crook, wear), bushes = form.numbers("height crown crook wear"), form.clumps
    radius = min(form.radius, 0.85 * height) if bushes > 1 else form.radius
    sizes = np.concatenate([[1.0], rng.uniform(0.45, 0.95, bushes - 1)])
    stools = strewn(rng, bushes, form.radius - radius, -0.05 * height)
    stools.tangent[:], stools.radius[:] = UP, 0.028 * height * sizes
    crowns = [
        size * _billows(rng, 18, radius, crown * height, _twig_count(form, size * radius))
        + (size * (1.05 - crown) * height * UP + foot)
        for size, foot in zip(sizes, stools.point, strict=True)
    ]
    group = np.repeat(np.arange(bushes), list(map(len, crowns)))
    wood, tips = _branching(rng, stools, np.concatenate(crowns), group, crook, stool=3)
    cards = _foliage(rng, form, tips, tips.tangent, 0.45)
    return Plant(wood, cards, 0.5, withered=0.2 * wear)
