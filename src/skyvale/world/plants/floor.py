"""What lies and grows on a forest's floor."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import UP, Buds, Limbs, Plant, column, grow, sprays


def strewn(rng: Generator, count: int, radius: float, heights: float | Array) -> Buds:
    """Buds on a disc that thins towards its rim. Each points its own level way."""
    out, ways = np.exp(2j * np.pi * rng.random((2, count)))
    out *= radius * rng.random(count) ** 0.7
    zeros = np.zeros(count)
    point = np.column_stack([out.real, zeros + heights, out.imag])
    tangent = np.column_stack([ways.real, zeros, ways.imag])
    return Buds(point, tangent, zeros + 1, zeros, zeros, zeros, zeros, np.arange(count))


def _lying(rng: Generator, buds: Buds, length: Array, segments: int, stoutness: float) -> Limbs:
    """Crooked sticks that keep close to the height of their buds."""
    sticks = grow(rng, buds, buds.tangent, length, segments, stoutness=stoutness, wander=0.16)
    start = sticks.points[:, :1, 1]
    sticks.points[..., 1] = start + 0.25 * (sticks.points[..., 1] - start)
    return sticks


def carpet(rng: Generator, form: Form) -> Plant:
    """Low herbs, which hold their leaves level."""
    height, radius = form.height, form.radius
    buds, kind = strewn(rng, 60, radius, 0.0), form.cards("foliage")
    heading = UP + 0.3 * buds.tangent
    stalks = grow(rng, buds, heading, height * rng.uniform(0.25, 0.8, len(buds)), 1, stoutness=0)
    heading = buds.tangent + column(rng.uniform(-0.15, 0.45, len(buds))) * UP
    cards = sprays(rng, stalks.tips(), heading, kind.size, kind.tiles, twist=22)
    return Plant([stalks], cards, 0.2)


def litter(rng: Generator, form: Form) -> Plant:
    """Fallen branches and cones, among roots that break the surface."""
    height, radius = form.height, form.radius
    buds = strewn(rng, 4, 0.6 * radius, 0.03)
    branches = _lying(rng, buds, rng.uniform(0.5, 1.3, 4) * radius, 6, 0.014)
    forks = branches.buds(rng, 0.2, 0.25)
    heading = forks.heading(50, 180 * forks.ordinal) + column(rng.random(len(forks)) - 0.15) * UP
    reach = height * rng.uniform(0.5, 1.6, len(forks))
    sides = grow(rng, forks, heading, reach, 2, stoutness=0.014, rise=-0.5, wander=0.2)
    sticks = _lying(rng, strewn(rng, 34, radius, 0.015), rng.uniform(0.15, 0.5, 34), 2, 0.016)
    cones = _lying(rng, strewn(rng, 16, radius, 0.018), rng.uniform(0.09, 0.14, 16), 3, 0.0)
    cones.radius += (0.008, 0.018, 0.016, 0.005)
    roots = _lying(rng, strewn(rng, 2, 0.4 * radius, 0.0), np.full(2, radius), 7, 0.04)
    roots.points[..., 1] = np.array([-7, 0, 1.5, 0, 1, 0.5, -0.5, -3]) * 0.01
    ends, kind = strewn(rng, 12, 0.7 * radius, 0.015), form.cards("dead_foliage")
    cards = sprays(rng, ends, ends.tangent + 0.12 * UP, kind.size, kind.tiles, twist=12, scale=0.8)
    wood = [branches, sides, sticks, cones, roots]
    for limbs in wood:
        limbs.flex[:] = 0
    return Plant(wood, cards, flutter=0.0, give=0.0)
