"""Rotations as 3 × 3 matrices."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Array, Vector3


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
