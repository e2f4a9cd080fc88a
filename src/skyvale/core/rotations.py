"""Rotations as 3 × 3 matrices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Vector3, array, shaped

_IDENTITY = np.identity(3)
# Where a vector's components stand in the matrix of its cross product, and with which signs.
_CROSS_PLACES = np.array([[0, 2, 1], [2, 0, 0], [1, 0, 0]])
_CROSS_SIGNS = np.array([[0.0, -1.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 1.0, 0.0]])
_ROUNDING = 0.01  # How far from a rotation a matrix may be that was printed with few digits.


def euler_basis(angles: Vector3) -> Array:
    """The rotation about Z, then X, then Y by `angles` in radians, which is Godot's order."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    about_x = np.array([[1.0, 0.0, 0.0], [0.0, cx, -sx], [0.0, sx, cx]])
    about_y = np.array([[cy, 0.0, sy], [0.0, 1.0, 0.0], [-sy, 0.0, cy]])
    about_z = np.array([[cz, -sz, 0.0], [sz, cz, 0.0], [0.0, 0.0, 1.0]])
    return np.asarray(about_y @ about_x @ about_z)


def quaternion_basis(quaternion: list[float]) -> Array:
    """The rotation of (x, y, z, w)."""
    return rotation_of(np.array(quaternion) / (math.hypot(*quaternion) or 1.0))


def nearest_rotation(matrix: Array) -> Array:
    """The orthogonal factor of a 3 × 3 matrix, or of each of many."""
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def is_rotation(matrix: Array) -> Array:
    """Whether a 3 × 3 matrix, or each of many, is one but for rounding."""
    with np.errstate(all="ignore"):
        error = np.abs(matrix @ matrix.mT - np.identity(3)).max(axis=(-2, -1))
        return np.asarray((error < _ROUNDING) & (np.linalg.det(matrix) > 0))


def rigid_motion(value: Any) -> Array:
    """The check of a rotation and a translation. It gives 4 × 4, with the rounding mended."""
    wanted = "a 4 × 4 or 3 × 4 matrix of a rotation and a translation"
    given = array(np.float64, None, 4)(
        shaped(value, lambda found: found in ((3, 4), (4, 4)), wanted)
    )
    if not is_rotation(given[:3, :3]) or not np.allclose(given[3:], [0, 0, 0, 1]):
        raise ValueError(wanted)
    motion = np.identity(4)
    motion[:3, :3], motion[:3, 3] = nearest_rotation(given[:3, :3]), given[:3, 3]
    return motion


def rotation_of(quaternions: Array) -> Array:
    """The matrices of unit quaternions (x, y, z, w), which lie along the last axis."""
    cross = quaternions[..., _CROSS_PLACES] * _CROSS_SIGNS
    return np.asarray(_IDENTITY + 2 * quaternions[..., 3:, None] * cross + 2 * cross @ cross)


def quaternion_of(rotations: Array) -> Array:
    """The inverse of `rotation_of`, with w from 0 on."""
    m, trace = rotations, np.trace(rotations, axis1=-2, axis2=-1)[..., None, None]
    products = np.empty((*m.shape[:-2], 4, 4))  # 4 q qᵀ, whose longest row is rounded least.
    products[..., :3, :3] = m + m.mT + (1 - trace) * np.identity(3)
    products[..., 3, :3] = products[..., :3, 3] = (m - m.mT)[..., [2, 0, 1], [1, 2, 0]]
    products[..., 3:, 3:] = 1 + trace
    longest = np.argmax(np.diagonal(products, axis1=-2, axis2=-1), axis=-1)
    row = np.take_along_axis(products, longest[..., None, None], axis=-2)[..., 0, :]
    return np.asarray(row / np.copysign(np.linalg.norm(row, axis=-1, keepdims=True), row[..., 3:]))


def quaternion_between(first: Array, last: Array, share: float) -> Array:
    """Turned evenly, the short way: `first` at a share of 0, `last` at 1, and on past either."""
    first, last = (each / np.sqrt(np.vecdot(each, each))[..., None] for each in (first, last))
    cosine = np.vecdot(first, last)[..., None]
    angle = np.maximum(np.arccos(np.minimum(abs(cosine), 1.0)), 1e-9)
    ends = (
        np.sin((1 - share) * angle) * first
        + np.sin(share * angle) * np.copysign(1.0, cosine) * last
    )
    return np.asarray(ends / np.sin(angle))


def rotations_between(first: Array, last: Array, share: float) -> Array:
    """As `quaternion_between`, for matrices."""
    start, end = quaternion_of(np.stack([first, last]))
    return rotation_of(quaternion_between(start, end, share))


def matrices_between(first: Array, last: Array, share: float) -> Array:
    """As `rotations_between`, for 4 × 4 matrices. What is not rotation changes linearly."""
    ends = np.stack([first, last])[..., :3, :3]
    turns = nearest_rotation(ends)
    turns *= np.sign(np.linalg.det(turns))[..., None, None]  # A mirroring is left to the stretch.
    before, after = turns.mT @ ends
    mixed = first + share * (last - first)
    mixed[..., :3, :3] = rotations_between(turns[0], turns[1], share) @ (
        before + share * (after - before)
    )
    return np.asarray(mixed)
