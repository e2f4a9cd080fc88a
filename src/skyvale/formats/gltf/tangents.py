"""Tangents for a normal map whose file brings none.

glTF asks for Mikkelsen's (2008), against which most maps are baked: at each corner, the triangle's
direction of rising u is laid into the plane of the vertex's normal, and weighed by the angle.
"""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit


def smooth_tangents(vertices: Array, faces: Array, normals: Array, uvs: Array) -> Array:
    """As `Mesh.tangents`. Where the image is mirrored about a vertex, its sign is 0."""
    first, second = (vertices[faces[:, k]] - vertices[faces[:, 0]] for k in (1, 2))
    (u1, v1), (u2, v2) = ((uvs[faces[:, k]] - uvs[faces[:, 0]]).T[..., None] for k in (1, 2))
    handed = np.sign(u1 * v2 - v1 * u2)
    rightwards, upwards = (first * v2 - second * v1) * handed, (first * u2 - second * u1) * handed
    sums = np.zeros((len(vertices), 3))
    has_sign = np.zeros((len(vertices), 3), bool)  # Of 0, 1 and −1.
    for corner in range(3):
        here, *others = (faces[:, (corner + k) % 3] for k in range(3))
        normal = unit(normals[here])
        tangent = _laid_flat(rightwards, normal)
        one, other = (_laid_flat(vertices[each] - vertices[here], normal) for each in others)
        np.add.at(sums, here, tangent * np.arccos(_dot(one, other).clip(-1, 1)))
        signs = np.sign(_dot(np.cross(normal, tangent), upwards))
        has_sign[here, np.nan_to_num(signs[:, 0]).astype(int)] = True
    return np.column_stack([unit(sums), 1.0 * has_sign[:, 1] - has_sign[:, -1]])


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", a, b)[:, None])


def _laid_flat(vectors: Array, normals: Array) -> Array:
    return unit(vectors - normals * _dot(vectors, normals))
