"""The ground that things are scattered over, and what the ways of scattering share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from skyvale.landscape.forms import Mixture
from skyvale.scene.camera import Camera
from skyvale.scene.settings import Array
from skyvale.scene.terrain import Terrain
from skyvale.scene.trees import SPECIES

SPRUCE, PINE, BEECH, LARCH, SNAG, SHRUB, FERN, BOULDER, LOG, REED = np.arange(
    len(SPECIES), dtype=np.uint8
)
NEAR_M = 2200.0  # Seedlings and logs are planted this far from the viewpoint.


class Things(NamedTuple):
    x: Array
    y: Array
    z: Array
    species: Array
    heights: Array

    def where(self, keep: Array) -> Things:
        rows = np.flatnonzero(keep)
        return Things(*(values.take(rows) for values in self))


@dataclass(frozen=True)
class Site:
    terrain: Terrain
    camera: Camera
    water_level: float
    tree_line: float
    mixture: Mixture
    canopy: Array
    noise: Array

    def place(self, x: Array, z: Array, species: Array | np.uint8, heights: Array) -> Things:
        """Things on the ground, without those that would stand in the water."""
        x, z = x.astype(np.float32), z.astype(np.float32)
        y = self.terrain.height_at(x, z).astype(np.float32)
        kinds = np.broadcast_to(species, x.shape)
        things = Things(x, y, z, kinds, heights.astype(np.float32))
        wades = np.select([kinds == BOULDER, kinds == REED], [0.7, 0.9], -0.1)
        return things.where(y > self.water_level - wades)

    def patches(self, x: Array, z: Array, metres: float) -> Array:
        """A value from 0 to 1 that is the same over patches of about that size."""
        a, b, shift = 0.8 / metres, 0.6 / metres, 4096 + metres
        column, row = ((v + shift).astype(np.int32) & 127 for v in (a * x + b * z, a * z - b * x))
        return np.asarray(self.noise.take(row * 128 + column))

    def distance(self, x: Array, z: Array) -> Array:
        """From the viewpoint."""
        return np.sqrt((x - self.camera.position[0]) ** 2 + (z - self.camera.position[2]) ** 2)

    def to_metres(self, column: Array, row: Array) -> tuple[Array, Array]:
        (width, depth), (x, z) = self.terrain.size, self.terrain.centre
        rows, columns = self.canopy.shape
        return (column / (columns - 1) - 0.5) * width + x, (row / (rows - 1) - 0.5) * depth + z

    def around(self, rng: Generator, count: int, near: float, far: float) -> tuple[Array, Array]:
        """Places round the viewpoint, evenly by distance and so denser near it."""
        out, turn = rng.random((2, count), np.float32)
        out, turn, (x, _, z) = near + (far - near) * out, 2 * np.pi * turn, self.camera.position
        return x + out * np.cos(turn), z + out * np.sin(turn)


def families(rng: Generator, x: Array, z: Array, sizes: Array, spread: float) -> tuple[Array, ...]:
    """Each thing, and a few smaller ones within some `spread` times its size."""
    parent = np.repeat(np.arange(len(x)), rng.integers(0, 6, len(x)))
    dx, dz = rng.normal(0, spread, (2, len(parent))) * sizes[parent]
    smaller = sizes[parent] * rng.uniform(0.15, 0.65, len(parent))
    return np.append(x, x[parent] + dx), np.append(z, z[parent] + dz), np.append(sizes, smaller)


def in_view(site: Site, x: Array, z: Array) -> tuple[Array, Array]:
    """Metres to the right of the camera, and ahead of it."""
    right, _, back = site.camera.axes()
    dx, dz = x - site.camera.position[0], z - site.camera.position[2]
    return dx * right[0] + dz * right[2], -(dx * back[0] + dz * back[2])
