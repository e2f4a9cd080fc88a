"""Boulders, hummocks and fallen logs: the faces of a cube, wrapped round a shape."""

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
    crease: float = 0.0  # An edge is sharp where normals differ by more than this cosine.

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
        flat = unit(np.cross(*(corners[:, k, :3] - corners[:, 0, :3] for k in (1, 2))))[:, None]
        agreement = (flat * corners[..., 3:6]).sum(-1, keepdims=True)
        corners[..., 3:6] = np.where(agreement < self.crease, flat, corners[..., 3:6])
        return corners[..., :3], corners[..., 3:]


def _lumps(rng: Generator, points: Array, longest: float, octaves: int) -> Array:
    """Creased noise whose amplitude follows its wavelength, in metres."""
    lengths = np.repeat(longest / 2.0 ** np.arange(octaves), 5)
    waves = unit(rng.normal(size=(len(lengths), 3))) * column(np.pi / lengths)
    phases = (points @ waves.T + rng.uniform(0, 7, len(lengths))).astype(np.float32)
    return np.asarray((np.abs(np.sin(phases)) - 2 / np.pi) @ lengths)


def _block(rng: Generator, joints: Array, middle: Array, half: Array) -> Array:
    """The faces of a block with its corners knocked off, each as its normal ÷ its distance."""
    sides = unit(np.concatenate([joints, -joints]) + rng.normal(0, 0.13, (6, 3)))
    breaks = unit(rng.normal(size=(30, 3)))
    corners = np.abs(breaks @ joints.T) @ half
    reach = np.append(np.tile(half, 2), corners * rng.uniform(0.68, 0.92, len(breaks)))
    normals = np.concatenate([sides, breaks])
    return np.asarray(normals / column(np.maximum(reach + normals @ middle, 0.3)))


def _meet(rays: Array, blocks: Array) -> tuple[Array, Array]:
    """The face through which each ray leaves the blocks, and two that may share an edge with it."""
    nearness = np.tensordot(rays, blocks, (-1, -1))
    faces = np.argsort(nearness)[..., -2:]
    order = np.argsort(nearness.max(-1))[..., :2]
    faces = np.take_along_axis(faces, column(order), -2)
    met = blocks[column(order), faces]
    return met[..., 0, 1, :], np.stack([met[..., 0, 0, :], met[..., 1, 1, :]])


def _onto_edges(rays: Array, blocks: Array) -> Array:
    """Each ray that passes close by an edge is turned to meet it."""
    face, neighbours = _meet(rays, blocks)
    across = unit(face - neighbours)
    miss = (rays * across).sum(-1, keepdims=True)
    turn = np.take_along_axis(across * miss, np.abs(miss).argmin(0)[None], 0)[0]
    return unit(rays - turn * (np.abs(miss).min(0) < 0.85 / 2 ** (LEVELS - 1)))


def boulder(rng: Generator, height: float, length: float, width: float) -> Solid:
    """Blocks that have split along the same joints, sunk in the ground."""
    joints = np.linalg.qr(np.eye(3) + rng.normal(0, 0.28, (3, 3)))[0]
    middles = np.array([(0, 0.15, 0), (0.5, -0.05, 0.1), (-0.4, -0.15, 0.35), (-0.2, 0.05, -0.45)])
    halves = rng.uniform(0.55, 0.75, (4, 3)) + column(np.array([0.05, 0, 0, 0]))
    blocks = np.stack([_block(rng, joints, *each) for each in zip(middles, halves, strict=True)])

    def shape(cube: Array) -> Array:
        rays = _onto_edges(unit(cube), blocks)
        points = rays / (rays * _meet(rays, blocks)[0]).sum(-1, keepdims=True)
        points *= column(
            1 + 0.016 * _lumps(rng, points, 0.9, 3) + 0.05 * _lumps(rng, points, 0.14, 1)
        )
        low, high = points.min((0, 1, 2)), points.max((0, 1, 2))
        return np.asarray(
            ((points - low) / (high - low) - (0.5, 0.41, 0.5)) * (length, 1.7, width) * height
        )

    return Solid(shape, "stone", (0.155, 0.146, 0.128), crease=0.975)


def moss(rng: Generator, height: float, length: float, width: float) -> Solid:
    """Cushions that have grown over a stone or a stump, and spread thinly round it."""

    def shape(cube: Array) -> Array:
        rays = unit(cube)
        points = rays * (length / 2, 0, width / 2) * column(1 + 0.3 * _lumps(rng, rays, 1.0, 2))
        rise = np.maximum(rays[..., 1], 0) ** 3 * (1 + 1.5 * _lumps(rng, points, 0.5, 3))
        points[..., 1] = height * (1.15 * rise / rise.max() - 0.15 + np.minimum(rays[..., 1], 0))
        return np.asarray(points)

    return Solid(shape, "moss", (0.085, 0.105, 0.03))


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
