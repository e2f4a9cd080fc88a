"""Scattering trees, shrubs, boulders and logs over a terrain, by its maps of canopy and scree."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from skyvale.landscape.forms import MIXTURES, Mixture
from skyvale.landscape.site import (
    BEECH,
    BOULDER,
    LARCH,
    LOG,
    NEAR_M,
    PINE,
    REED,
    SHRUB,
    SNAG,
    SPRUCE,
    Site,
    Things,
    families,
    in_view,
)
from skyvale.landscape.waterside import reed_beds, river_banks, shore
from skyvale.scene.camera import Camera
from skyvale.scene.settings import Array
from skyvale.scene.terrain import Terrain
from skyvale.scene.trees import Trees

_USUAL_M = np.array([29.0, 23.0, 23.0, 29.0, 21.0], np.float32)  # Of the kinds of tree, in a stand.
_STRIPS = 16  # Of the canopy map, each with its own random numbers.
_STRIPS_A_JOB = 4  # Threads gain only on large arrays, as each call hands the interpreter over.
_DENSE_M = 1000.0  # Stands have 310 stems a hectare this far from the viewpoint, then thin to half.
_OVERTOPPED = 0.27  # Young trees to each grown one, where the stands have thinned.
_DARK_GROUP_M = 135.0  # Only conifers stand this near the viewpoint.


class _Spots(NamedTuple):
    """Where something grows. `nearby` is the mean canopy of nine texels."""

    x: Array
    z: Array
    nearby: Array
    clump: Array  # Its neighbours share it. The higher, the later they came up.
    young: Array
    overtopped: Array


class _Strips(NamedTuple):
    """A list that runs through some strips: their generators, and where each starts and ends."""

    rngs: list[Generator]
    edges: Array

    def only(self, kept: Array) -> _Strips:
        return _Strips(self.rngs, np.searchsorted(kept, self.edges.astype(kept.dtype)))

    def split(self, values: Array) -> list[Array]:
        return np.split(values, self.edges[1:-1])

    def chances(self, kinds: int) -> Array:
        """Numbers from 0 to 1 in steps of a byte, four times as quick to draw as floats."""
        drawn = [
            rng.bit_generator.random_raw(size // 8 + 1).view(np.uint8)[:size].reshape(kinds, -1)
            for rng, size in zip(self.rngs, kinds * np.diff(self.edges), strict=True)
        ]
        return np.asarray(np.hstack(drawn) * np.float32(1 / 256))


def _spots(site: Site, strips: _Strips) -> tuple[_Spots, _Strips]:
    """The forest and its fringe on some rows of the canopy map, at up to two spots a texel."""
    first, end = int(strips.edges[0]), int(strips.edges[-1])
    rows = np.arange(first - 1, end + 1).clip(0, len(site.canopy) - 1)
    wide = site.canopy[rows].astype(np.uint16)
    wide = wide[:-2] + wide[1:-1] + wide[2:]
    wide += np.roll(wide, 1, 1) + np.roll(wide, -1, 1)
    texels = np.flatnonzero(wide > 30).astype(np.int32)
    row = texels // wide.shape[1]
    column = texels - row * wide.shape[1]
    x, z = site.to_metres(column.astype(np.float32), row.astype(np.float32) + first)
    strips = strips.only(row + first)
    (luck,) = strips.chances(1)
    dense = site.distance(x, z) < _DENSE_M * (1 + 1.5 * luck)
    twice = np.flatnonzero(dense | (luck < _OVERTOPPED))
    again = strips.only(twice)

    def both(once: Array, seconds: Array) -> Array:
        pairs = zip(strips.split(once), again.split(seconds), strict=True)
        return np.concatenate([part for pair in pairs for part in pair])

    overtopped = both(np.zeros(len(x), bool), ~dense.take(twice))
    texel = site.terrain.size[0] / wide.shape[1]
    x, z = (both(v - 0.6 * texel, v.take(twice) - 0.1 * texel) for v in (x, z))
    texels = both(texels, texels.take(twice))
    doubled = _Strips(strips.rngs, strips.edges + again.edges)
    canopy = site.canopy[first:end].take(texels) * np.float32(1 / 255)
    nearby = wide.take(texels) * np.float32(1 / (9 * 255))
    dx, dz, chance = doubled.chances(3)
    x, z = x + 0.75 * texel * dx, z + 0.75 * texel * dz

    clump = site.patches(x + 12 * chance, z, 19.0)
    grown = (0.75 * canopy + 0.25 * nearby > 0.45 * chance + 0.5 * clump + 0.05) & (clump < 0.95)
    sprouts = dx * dz < 0.22 * _edge(nearby) + 0.1 * canopy
    kept = np.flatnonzero(grown | sprouts)
    columns = x, z, nearby, clump, ~grown, overtopped & grown
    return _Spots(*(values.take(kept) for values in columns)), doubled.only(kept)


def _edge(nearby: Array) -> Array:
    return np.asarray(1 - np.abs(2 * nearby - 1))


def _stands(site: Site, rows: _Strips) -> Things:
    """Each spot's species and height, by its altitude and by the age and mixture of its stand."""
    (x, z, nearby, clump, young, overtopped), strips = _spots(site, rows)
    y = site.terrain.height_at(x, z)
    off_x, off_z, vigour, kind = strips.chances(4)
    # Looked up a random way off, patches mingle at their borders.
    age = site.patches(x + 60 * off_x, z + 60 * off_z, 110.0)
    mixture = site.patches(x + 170 * off_z, z + 170 * off_x, 190.0)
    altitude = (y - site.water_level) / (site.tree_line - site.water_level)
    edge, favour = _edge(nearby), site.mixture

    pine = (kind < 0.02) | ((kind < 0.52) & (mixture > 1 - 0.16 * favour.pine))
    larch = np.abs(kind - 0.5) < (mixture * (altitude + 0.25)) ** 2 * (0.6 * favour.larch)
    broad = 0.08 + 0.6 * edge + np.float32(2) * (mixture < 0.22 * favour.beech)
    beech = np.flatnonzero(1 - kind < (0.45 - altitude) * broad)
    beech = beech[site.distance(x[beech], z[beech]) > _DARK_GROUP_M]
    species = np.maximum(pine * PINE, larch * LARCH)
    species[beech] = BEECH
    species[np.flatnonzero(np.abs(vigour - 0.315) < 0.015)] = SNAG
    stands = y > site.water_level + 0.2
    stands[beech] &= young[beech] | (off_x[beech] < 0.6)  # A broad crown takes the room of two.

    heights = _USUAL_M.take(species) * np.clip((1.35 - altitude) * 1.25, 0.3, 1)
    heights *= 0.68 + 0.44 * age - np.float32(0.26) * (age < 0.14)
    heights *= (1.4 - 0.62 * vigour - 0.42 * clump * clump) * (1 - 0.4 * edge * off_z)
    heights += overtopped * (4 + 5.9 * vigour - heights)
    young = np.flatnonzero(young)
    heights[young] = 1.5 + 11 * vigour[young] ** 2
    bush = young[(species[young] == SNAG) | (off_z[young] < 0.6 - 0.5 * nearby[young])]
    species[bush], heights[bush] = SHRUB, 1.2 + 2.6 * vigour[bush]
    return Things(x, y, z, species, heights).where(stands)


def _understorey(site: Site, rng: Generator) -> Things:
    """Seedlings, logs and stones under the crowns, most of them near the viewpoint."""
    x, z = site.around(rng, 36_000, 20.0, NEAR_M)
    wooded = site.terrain.cover_at("canopy", x, z) > 0.5
    x, z = x[wooded], z[wooded]
    kind, size = rng.random((2, len(x)))
    # Seedlings come up in thickets.
    kind[site.patches(x, z, 23.0) < 0.7] *= 0.55
    choices = [kind < 0.22, kind < 0.55]
    heights = np.select(choices, [3 + 9 * size, 0.2 + 0.8 * size**3], 0.6 + 5 * size**3)
    return site.place(x, z, np.select(choices, [LOG, BOULDER], SPRUCE), heights)


def _rockfall(site: Site, rng: Generator) -> Things:
    """Blocks that have rolled to the rims of the scree."""
    rows, columns = site.canopy.shape
    across, down = rng.random((2, 30_000), np.float32)
    x, z = site.to_metres(across * (columns - 1), down * (rows - 1))
    scree = site.terrain.cover_at("scree", x, z)
    keep = rng.random(len(x)) < 3 * scree * (1.05 - scree)
    x, z, sizes = families(rng, x[keep], z[keep], 1.0 + 4 * rng.random(keep.sum()) ** 4, 4.0)
    return site.place(x, z, BOULDER, sizes)


def _rough_grazing(site: Site, rng: Generator) -> Things:
    """Fields of erratics and of juniper on the open floor, away from the viewpoint."""
    x, z = site.around(rng, 16_000, 260.0, 3200.0)
    field = site.patches(x + rng.normal(0, 25, len(x)), z + rng.normal(0, 25, len(x)), 90.0)
    keep = rng.random(len(x)) < 0.04 + field**6
    keep &= site.terrain.cover_at("canopy", x, z) < 0.3
    keep &= site.terrain.height_at(x, z) < 0.4 * site.tree_line
    x, z, sizes = families(rng, x[keep], z[keep], 1.2 + 2.4 * rng.random(keep.sum()) ** 3, 3.5)
    return site.place(x, z, np.where(site.patches(x, z, 140.0) < 0.55, BOULDER, SHRUB), sizes)


def _tussocks(site: Site, rng: Generator) -> Things:
    """Rushes and hair grass, in drifts over open ground."""
    x, z = site.around(rng, 60_000, 32.0, 700.0)
    off_x, off_z, chance, size = rng.random((4, len(x)), np.float32)
    drift = site.patches(x + 9 * off_x, z + 9 * off_z, 11.0)
    drift *= site.patches(x + 45 * off_z, z + 45 * off_x, 53.0)
    odds = (0.012 + 4 * drift**4) * np.minimum(site.distance(x, z) / 200, 1) ** 1.5
    keep = np.flatnonzero(chance < odds)
    x, z, heights = x[keep], z[keep], 0.6 + 0.3 * size[keep] + 0.35 * drift[keep]
    cover = site.terrain.cover_at
    keep = np.maximum(cover("canopy", x, z), cover("scree", x, z)) < 0.3
    things = site.place(x[keep], z[keep], REED, heights[keep])
    return things.where(things.y > site.water_level)


def _pasture(site: Site, rng: Generator) -> Iterator[Things]:
    """Erratics, bushes and lone trees on gentle, open ground, clear of the view to the lake."""
    for kinds, count, low, high, spread, clear in (
        ((BOULDER,), 300, 0.6, 2.0, 2.2, 0.0),
        ((SHRUB,), 200, 1.0, 3.6, 1.3, 130.0),
        ((SPRUCE, SPRUCE, BEECH, PINE), 260, 9.0, 27.0, 0.35, 420.0),
    ):
        x, z = site.around(rng, count, 16.0 + 2 * high, 60 * high + 700)
        aside, ahead = in_view(site, x, z)
        height = site.terrain.height_at
        rise = np.hypot(height(x + 4, z) - height(x - 4, z), height(x, z + 4) - height(x, z - 4))
        keep = (rise < 4.5) & ((np.abs(aside) > 0.62 * ahead + 2 * high) | (ahead > clear))
        keep &= (height(x, z) < site.tree_line) & (site.terrain.cover_at("scree", x, z) < 0.2)
        sizes = low + (high - low) * rng.random(keep.sum()) ** 2
        x, z, sizes = families(rng, x[keep], z[keep], sizes, spread)
        yield site.place(x, z, rng.choice(kinds, len(x)), sizes)


def _foreground(site: Site, rng: Generator) -> Things:
    """A dark group of trees on the side that has more forest, and a boulder on the other."""
    right, _, back = site.camera.axes()
    eye = np.array(site.camera.position)
    probes = eye + np.outer((-55.0, 55.0), right) - 86.0 * back
    left_canopy, right_canopy = site.terrain.cover_at("canopy", probes[:, 0], probes[:, 2])
    side = -1.0 if left_canopy >= right_canopy else 1.0
    aside, ahead, heights, kinds = np.array(
        [
            (40.0, 66.0, 27.0, SPRUCE),
            (35.5, 72.0, 20.0, SPRUCE),
            (43.0, 61.0, 23.0, SPRUCE),
            (31.0, 70.0, 9.5, SPRUCE),
            (33.0, 62.0, 5.0, SPRUCE),
            (27.0, 69.0, 2.8, SPRUCE),
            (35.0, 58.0, 2.6, SHRUB),
            (30.0, 63.0, 1.5, SHRUB),
            (-4.3, 11.0, 1.2, BOULDER),
            (-2.4, 12.6, 0.75, BOULDER),
            (-6.9, 14.5, 0.9, BOULDER),
        ]
    ).T
    # Stones may lie anywhere on their side, but the trees must frame the view.
    play = 1 + rng.uniform(-1, 1, (3, len(kinds))) * np.where(
        kinds == BOULDER, [[0.4], [0.12], [0.2]], [[0.05], [0.05], [0.14]]
    )
    points = eye + np.outer(side * aside * play[0], right) - np.outer(ahead * play[1], back)
    return site.place(points[:, 0], points[:, 2], kinds.astype(np.uint8), heights * play[2])


def plant_forest(
    terrain: Terrain,
    camera: Camera,
    seed: int,
    *,
    water_level: float,
    tree_line: float,
    mixture: Mixture = MIXTURES[0],
) -> Trees:
    """The valley's trees and stones, composed for `camera`. The canopy map has texels of 8 m."""
    assert terrain.canopy is not None
    near, *far = np.random.default_rng([seed, 1]).spawn(_STRIPS + 5)
    noise = near.random(128 * 128, np.float32)
    site = Site(terrain, camera, water_level, tree_line, mixture, terrain.canopy, noise)
    rows = np.linspace(0, len(site.canopy), _STRIPS + 1).astype(int)
    with ThreadPoolExecutor(4) as pool:  # NumPy lets go of the interpreter while it works.
        jobs = [
            pool.submit(scatter, site, far.pop())
            for scatter in (_understorey, _rockfall, shore, _rough_grazing)
        ]
        for first in range(0, _STRIPS, _STRIPS_A_JOB):
            rngs = [far.pop() for _ in range(_STRIPS_A_JOB)]
            jobs.append(pool.submit(_stands, site, _Strips(rngs, rows[first:][: len(rngs) + 1])))
        # Scene files and data sets name things by their index, so new kinds go last.
        for stream, scatter in enumerate((_tussocks, river_banks, reed_beds), 2):
            jobs.append(pool.submit(scatter, site, np.random.default_rng([seed, stream])))
        groups = [_foreground(site, near), *_pasture(site, near), *(job.result() for job in jobs)]
    *places, species, heights = zip(*groups, strict=True)
    positions = np.empty((sum(map(len, species)), 3), np.float32)
    for parts, column in zip(places, positions.T, strict=True):
        np.concatenate(parts, out=column)
    seeds = np.arange(len(positions), dtype=np.uint32) + near.integers(1 << 31, dtype=np.uint32)
    return Trees(
        positions, np.concatenate(species), np.concatenate(heights), seeds, undergrowth=1.0
    )
