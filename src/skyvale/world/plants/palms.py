"""Plants of one unbranched stem: palms, bananas and yuccas, and the columns of a cactus."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import (
    GOLDEN_ANGLE,
    UP,
    Limbs,
    Plant,
    Sprays,
    column,
    grow,
    sideways,
    trunk,
)

_STALK = 0.14  # The share of a frond's length that is bare.
_DOME = np.radians([0, 25, 45, 62, 76, 88])  # The rings that round off a cactus's column.


def palm(rng: Generator, form: Form) -> Plant:
    """A head of arching fronds. Each is folded along its rib, with a chain of cards each side."""
    height, crown, crook, splay, droop, wear = form.numbers("height crown crook splay droop wear")
    tall = max(1 - crown, 0.05) * height
    stem = trunk(rng, tall, form.stem_radius, 0.02 * crook * tall, taper=0.0)
    t = np.linspace(0, 1, stem.radius.shape[1])
    stem.points[0, :, 0] += (
        0.35 * crook * tall * (1 - (1 - t) ** 1.8)
    )  # It leans, then rights itself.
    stem.radius *= 0.72 + 0.28 * (1 - t) ** 3 + 0.4 * np.exp(-(((0.98 - t) * 25) ** 2))

    count, kind = form.clumps, form.cards("foliage")
    age = (np.arange(count) + 0.5) / count
    sheath = min(3 * form.stem_radius / tall, 0.5)
    buds = stem.at(np.zeros(count, int), 1 - sheath * age, np.arange(count))
    angle = 1.4 * splay * age**0.75 + 90 * wear * age**6 + rng.normal(0, 4, count)
    heading = buds.heading(angle, GOLDEN_ANGLE * buds.ordinal + rng.normal(0, 10, count))
    length = form.radius * rng.uniform(0.85, 1.15, count) * np.minimum(0.75 + age, 1)
    stalks = grow(rng, buds, heading, _STALK * length, 1, stoutness=0.06, wander=0.0)
    stalks.radius[:, 1] = 0.5 * stalks.radius[:, 0]
    links, sag = len(kind.tiles), -droop * rng.uniform(1.6, 3.2, count) * (1.2 - 0.5 * age)
    ends, length = stalks.tips(), (1 - _STALK) * length
    ribs = grow(rng, ends, heading, length, links, stoutness=0, rise=sag, wander=0.02)

    along = np.diff(ribs.points, axis=1)
    side = sideways(heading)[:, None]
    over = np.cross(side, unit(along))
    roll = rng.normal(0, 0.3, (count, 1, 1)) * np.linspace(0.4, 1.3, links)[:, None]
    fold = 0.5 - 1.9 * droop * (0.3 + age[:, None, None])  # Young leaflets rise, and old ones hang.
    breadth = (length * kind.size[0] / (links * kind.size[1]))[:, None, None]
    halves = []
    for sign in (-1, 1):
        tilt = fold + sign * roll
        half = (sign * side * np.cos(tilt) + over * np.sin(tilt) + 0.3 * unit(along)) * breadth / 2
        halves.append(
            Sprays(
                (ribs.points[:, :-1] + half).reshape(-1, 3),
                1.04 * along.reshape(-1, 3),
                half.reshape(-1, 3),
                np.tile(kind.tiles, count),
                ribs.flex[:, :-1].ravel(),
                np.repeat(ribs.phase, links),
            )
        )
    cards = halves[0] + halves[1]
    dead = np.tile(np.repeat(age > 1 - wear, links), 2)
    return Plant([stem, stalks], cards, 0.1, withered=dead)


def _column(path: Array, radii: Array) -> Limbs:
    """A limb through `path` that ends in a dome."""
    way = unit(path[-1] - path[-2])
    points = np.concatenate([path, path[-1] + radii[-1] * column(np.sin(_DOME[1:])) * way])
    radii = np.concatenate([radii, radii[-1] * np.cos(_DOME[1:])])
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum(keepdims=True)
    return Limbs(points[None], radii[None], 0 * radii[None], np.zeros(1), length)


def columns(rng: Generator, form: Form) -> Plant:
    """A thick stem, whose arms leave it level and turn upright."""
    height, radius = form.height, form.stem_radius
    t = np.linspace(-0.04, 1, 17)
    sway = column(np.sin(4 * t)) * rng.normal(0, 0.008 * height, 3)
    girth = 0.8 + 0.22 * np.sin(0.85 * np.pi * t) + rng.normal(0, 0.015, len(t))
    wood = [_column(column(t) * (height - radius) * UP + sway, radius * girth)]
    bend = np.linspace(0, np.pi / 2, 9)
    for arm in range(form.clumps - 1):
        turn = np.radians(GOLDEN_ANGLE * arm + rng.normal(0, 20))
        out = np.array([np.cos(turn), 0, np.sin(turn)]) * max(form.radius, 2.5 * radius)
        out *= rng.uniform(0.7, 1.0)
        start, elbow = rng.uniform(0.28, 0.55) * height, 0.8 * np.linalg.norm(out)
        path = column(np.sin(bend)) * out + column(start + elbow * (1 - np.cos(bend))) * UP
        rise = max(0.9 * height - path[-1, 1], radius) * rng.uniform(0.15, 1.0)
        path = np.concatenate(
            [path, path[-1] + column(np.arange(1, 4) / 3) * (rise * UP + 0.05 * out)]
        )
        wood.append(_column(path, radius * np.interp(np.arange(12), (2, 7, 11), (0.5, 0.74, 0.68))))
    none, no_numbers = np.zeros((0, 3)), np.zeros(0)
    return Plant(wood, Sprays(none, none, none, np.zeros(0, int), no_numbers, no_numbers), give=0.0)
