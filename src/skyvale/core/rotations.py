"""Rotations as 3 × 3 matrices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Vector3, array, shaped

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
    x, y, z, w = np.array(quaternion) / (math.hypot(*quaternion) or 1.0)
    cross = np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])
    return np.asarray(np.identity(3) + 2 * w * cross + 2 * cross @ cross)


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
