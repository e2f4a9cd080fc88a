"""Boulders, hummocks and fallen logs: the faces of a cube, wrapped round a shape."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit
from skyvale.world.plants.form import Form
from skyvale.world.plants.limbs import UP, column

LEVELS = 6  # Level k has 12 × 4^k triangles.


@dataclass
class Solid:
    """`shape` takes points on the cube from -1 to 1 to metres."""

    shape: Callable[[Array], Array]
    faceted_levels: int = 0

    def triangles(self) -> tuple[Array, Array]:
        """N × 3 corners, with their normals and openness, of all levels from the coarsest."""
        ticks = np.linspace(-1, 1, 2 ** (LEVELS - 1) + 1)
        face = np.stack([*np.meshgrid(ticks, ticks), np.ones((len(ticks),) * 2)], axis=-1)
        faces = [np.roll(face, shift, axis=-1) for shift in range(3)]
        points = self.shape(np.stack([*faces, *(-f[::-1] for f in faces)]))
        normals = unit(np.cross(np.gradient(points, axis=2), np.gradient(points, axis=1)))
        bulge = sum(np.gradient(np.gradient(points, axis=k), axis=k) for k in (1, 2))
        cell = np.linalg.norm(np.gradient(points, axis=2), axis=-1, keepdims=True) + 1e-6
        openness = np.clip(1 - 1.2 * (bulge * normals).sum(-1, keepdims=True) / cell, 0.35, 1)
        levels = []
        for level in range(LEVELS):
            step = 2 ** (LEVELS - 1 - level)
            grid = np.concatenate([points, normals, openness], axis=-1)[:, ::step, ::step]
            a, b, c, d = grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, :-1], grid[:, 1:, 1:]
            levels += [np.stack(three, -2).reshape(-1, 3, 7) for three in ((a, b, c), (d, c, b))]
        corners = np.concatenate(levels)
        # A far stone's few facets stand for its faces, and would make an egg of it if smoothed.
        coarse = corners[: sum(map(len, levels[: 2 * self.faceted_levels]))]
        flat = unit(np.cross(*(coarse[:, k, :3] - coarse[:, 0, :3] for k in (1, 2))))
        coarse[..., 3:6] = unit(coarse[..., 3:6] + 2 * flat[:, None])
        return corners[..., :3], corners[..., 3:]


def _lumps(rng: Generator, points: Array, longest: float, octaves: int) -> Array:
    """Creased noise whose amplitude follows its wavelength, in metres."""
    lengths = np.repeat(longest / 2.0 ** np.arange(octaves), 5)
    waves = unit(rng.normal(size=(len(lengths), 3))) * column(np.pi / lengths)
    phases = (points @ waves.T + rng.uniform(0, 7, len(lengths))).astype(np.float32)
    return np.asarray((np.abs(np.sin(phases)) - 2 / np.pi) @ lengths)


def _block(rng: Generator, joints: Array, rays: Array) -> Array:
    """How far each ray runs in a block whose corners are knocked off and whose edges are worn."""
    sides = unit(np.concatenate([joints, -joints]) + rng.normal(0, 0.2, (6, 3)))
    breaks = unit(rng.normal(size=(15, 3)))
    corners = np.abs(breaks @ joints.T).sum(1) * rng.uniform(0.52, 0.8, len(breaks))
    faces = np.concatenate([sides, breaks / column(corners)])
    return np.asarray((np.maximum(rays @ faces.T, 0) ** 48).sum(-1) ** (-1 / 48))


def _scars(rng: Generator, points: Array, joints: Array, count: int) -> Array:
    """Flat, tilted scars where about `count` flakes have come away, as a change of radius."""
    on_surface = points.reshape(-1, 3)[rng.choice(points[..., 0].size, count, replace=False)]
    grain = joints.T * (0.7, 1.7, 1.0)  # Flakes are long, and lie along the bedding.
    at, sites = (points @ grain).astype(np.float32), (on_surface @ grain).astype(np.float32)
    size = 2.5 / np.sqrt(count)
    nearness = (2 * at @ sites.T - (sites**2).sum(1)) * np.float32(30 / size**2)
    weights = np.exp(np.maximum(nearness - nearness.max(-1, keepdims=True), -30))
    tilts = rng.normal(0, 0.06, (count, 3))
    planes = np.column_stack([tilts, rng.normal(0, 0.035 * size, count) - (tilts * sites).sum(1)])
    plane = weights @ planes.astype(np.float32) / weights.sum(-1, keepdims=True)
    return np.asarray((plane[..., :3] * at).sum(-1) + plane[..., 3])


def boulder(rng: Generator, form: Form) -> Solid:
    """A block that frost has flaked and cracked along its joints, sunk in the ground."""
    height, length, width = form.numbers("height width depth")
    (rng,) = rng.spawn(1)  # Chosen by eye, for the shapes that it gives.
    joints = np.linalg.qr(np.eye(3) + rng.normal(0, 0.4, (3, 3)))[0]

    def shape(cube: Array) -> Array:
        rays = unit(unit(cube) + 0.5 * UP)  # Most facets go to the part that shows.
        points = rays * column(_block(rng, joints, rays))
        relief = sum(_scars(rng, points, joints, count) for count in (20, 130))
        for joint in joints[:2]:
            across = points @ joint - rng.uniform(-0.4, 0.4) + 0.07 * _lumps(rng, points, 0.9, 3)
            gape = np.clip(0.5 + 0.7 * _lumps(rng, points, 1.5, 1), 0, 1)
            relief += gape * (0.03 * np.tanh(across / 0.03) - 0.08 * np.exp(-np.abs(across) / 0.03))
        points *= column(1 + relief + 0.012 * _lumps(rng, points, 0.25, 2))
        low, high = points.min((0, 1, 2)), points.max((0, 1, 2))
        points = ((points - low) / (high - low) - (0.5, 0.41, 0.5)) * (length, 1.7, width)
        # Its underside is drawn down, so that it lies in the ground instead of perching on it.
        points[..., 1] -= np.interp(points[..., 1], (-0.7, 0, 0.35, 0.7), (0, 0.55, 0.14, 0))
        return np.asarray(points * height)

    return Solid(shape, faceted_levels=3)


def cushion(rng: Generator, form: Form) -> Solid:
    """Cushions that have grown over a stone or a stump, and spread thinly round it."""
    height, length, width = (
        form.height,
        *(form.height * side for side in form.numbers("width depth")),
    )

    def shape(cube: Array) -> Array:
        rays = unit(cube)
        points = rays * (length / 2, 0, width / 2) * column(1 + 0.3 * _lumps(rng, rays, 1.0, 2))
        rise = np.maximum(rays[..., 1], 0) ** 3 * (1 + 1.5 * _lumps(rng, points, 0.5, 3))
        points[..., 1] = height * (1.15 * rise / rise.max() - 0.15 + np.minimum(rays[..., 1], 0))
        return np.asarray(points)

    return Solid(shape)


def log(rng: Generator, form: Form) -> Solid:
    """A trunk with splintered ends that lies along X."""
    length, radius = form.height, form.radius

    def shape(cube: Array) -> Array:
        x, ring = cube[..., :1], cube * (0, 1, 1)
        ring = unit(ring) * np.abs(ring).max(-1, keepdims=True)
        splinters = 0.35 * column(_lumps(rng, ring + x * (5, 0, 0), 0.9, 3)) * x**9
        points = ring * radius * (1 - 0.25 * x) + (x * length / 2 + splinters) * (1, 0, 0)
        points += ring * column(0.035 * _lumps(rng, points * (0.25, 1, 1), 0.5, 3))
        return np.asarray(points + radius * (np.array([0, 0.6, 0]) + x**2 * (0, 0, 0.7)))

    return Solid(shape)
