"""Boulders and fallen logs: the faces of a cube, wrapped round a shape."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from skyvale.render.trees.models.growth import column, unit
from skyvale.scene.settings import Array

LEVELS = 6  # Level k has 12 × 4^k triangles.


@dataclass
class Solid:
    """`shape` takes points on the cube from -1 to 1 to metres."""

    shape: Callable[[Array], Array]
    texture: str
    albedo: tuple[float, float, float]

    def triangles(self) -> tuple[Array, Array]:
        """N × 3 corners, with their normals and openness, of all levels from the coarsest."""
        ticks = np.linspace(-1, 1, 2 ** (LEVELS - 1) + 1)
        face = np.stack([*np.meshgrid(ticks, ticks), np.ones((len(ticks),) * 2)], axis=-1)
        faces = [np.roll(face, shift, axis=-1) for shift in range(3)]
        points = self.shape(np.stack([*faces, *(-f[::-1] for f in faces)]))
        normals = unit(np.cross(np.gradient(points, axis=2), np.gradient(points, axis=1)))
        bulge = sum(np.gradient(np.gradient(points, axis=k), axis=k) for k in (1, 2))
        cell = np.linalg.norm(np.gradient(points, axis=2), axis=-1, keepdims=True) + 1e-6
        openness = np.clip(1 - 2.5 * (bulge * normals).sum(-1, keepdims=True) / cell, 0.35, 1)
        levels = []
        for level in range(LEVELS):
            step = 2 ** (LEVELS - 1 - level)
            grid = np.concatenate([points, normals, openness], axis=-1)[:, ::step, ::step]
            a, b, c, d = grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, :-1], grid[:, 1:, 1:]
            levels += [np.stack(three, -2).reshape(-1, 3, 7) for three in ((a, b, c), (d, c, b))]
        corners = np.concatenate(levels)
        return corners[..., :3], corners[..., 3:]


def _lumps(rng: Generator, points: Array, longest: float, octaves: int) -> Array:
    """Creased noise whose amplitude follows its wavelength, in metres."""
    lengths = np.repeat(longest / 2.0 ** np.arange(octaves), 5)
    waves = unit(rng.normal(size=(len(lengths), 3))) * column(np.pi / lengths)
    phases = (points @ waves.T + rng.uniform(0, 7, len(lengths))).astype(np.float32)
    return np.asarray((np.abs(np.sin(phases)) - 2 / np.pi) @ lengths)


def _chips(rng: Generator, points: Array, count: int, slope: float) -> Array:
    """The relief left by flakes that have split off round the unit sphere, each at its own tilt."""
    sites, tilts = unit(rng.normal(size=(count, 3))), rng.normal(0, slope, (count, 3))
    nearest = (unit(points) @ sites.T).argmax(-1)
    return np.asarray(((unit(points) - sites[nearest]) * tilts[nearest]).sum(-1))


def boulder(rng: Generator, height: float, length: float, width: float) -> Solid:
    """A block broken along joints and worn at the edges, and sunk in the ground."""
    joints = np.linalg.qr(np.eye(3) + rng.normal(0, 0.3, (3, 3)))[0]
    planes = unit(np.concatenate([joints, -joints, rng.normal(size=(26, 3))]))
    distances = np.concatenate([rng.uniform(0.8, 1.0, 6), rng.uniform(0.72, 1.1, 26)])

    def shape(cube: Array) -> Array:
        rays = unit(cube)
        nearness = np.maximum(rays @ planes.T, 0) / distances
        points = rays / column((nearness**60).sum(-1) ** (1 / 60))
        crooked = points + 0.04 * column(_lumps(rng, points, 1.2, 3))
        relief = 0.016 * _lumps(rng, points, 1.1, 4)
        relief += _chips(rng, crooked, 22, 0.13) + _chips(rng, crooked, 160, 0.13)
        for joint, offset in zip(joints, rng.uniform(-0.5, 0.5, 3), strict=True):
            beyond = crooked @ joint - offset
            relief += 0.02 * np.tanh(40 * beyond) - 0.045 * np.exp(-((beyond / 0.03) ** 2))
        points += rays * column(relief)
        low, top = points[..., 1].min(), points[..., 1].max()
        points[..., 1] = 1.75 * (points[..., 1] - low) / (top - low) - 0.75
        return np.asarray(points * (length / 2, 1, width / 2) * height)

    return Solid(shape, "stone", (0.215, 0.2, 0.172))


def log(rng: Generator, length: float, radius: float) -> Solid:
    """A trunk with splintered ends that lies along X."""

    def shape(cube: Array) -> Array:
        x, ring = cube[..., :1], cube * (0, 1, 1)
        ring = unit(ring) * np.abs(ring).max(-1, keepdims=True)
        splinters = 0.35 * column(_lumps(rng, ring + x * (5, 0, 0), 0.9, 3)) * x**9
        points = ring * radius * (1 - 0.25 * x) + (x * length / 2 + splinters) * (1, 0, 0)
        points += ring * column(0.035 * _lumps(rng, points * (0.25, 1, 1), 0.5, 3))
        return np.asarray(points + radius * (np.array([0, 0.6, 0]) + x**2 * (0, 0, 0.7)))

    return Solid(shape, "fallen", (0.12, 0.095, 0.07))
