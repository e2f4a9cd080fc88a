"""Small meshes and scenes with known answers."""

import numpy as np

import skyvale as sv

RAW = {"antialiasing": "none", "sharpen": 0.0}


def glow(*color):
    return sv.Material(albedo=(0, 0, 0), specular=0.0, emission=color * (3 // len(color)))


def matte(albedo=1.0):
    return sv.Material(albedo=(albedo,) * 3, specular=0.0)


def quad(corner, first, second, material, **more):
    corner, first, second = (np.array(v, float) for v in (corner, first, second))
    vertices = [corner, corner + first, corner + second, corner + first + second]
    return sv.Mesh(vertices, [(0, 1, 2), (2, 1, 3)], material, **more)


def floor(half, material, height=0.0, **more):
    return quad((-half, height, -half), (2 * half, 0, 0), (0, 0, 2 * half), material, **more)


def wall(half, depth, material, **more):
    """It faces the empty scene's camera, and its first corner is the top left."""
    return quad((-half, half, -depth), (2 * half, 0, 0), (0, -2 * half, 0), material, **more)


def grid_faces(rows, columns):
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    return np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)


def moved(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def rays(camera, size):
    """Height × width × 3: from the camera to what each pixel shows at a depth of 1."""
    width, height = size
    half_x, half_y = camera.half_extents(width / height)
    y, x = np.indices((height, width)) + 0.5
    local = [(2 * x / width - 1) * half_x, (1 - 2 * y / height) * half_y, -np.ones_like(x)]
    return np.stack(local, axis=-1) @ camera.axes()
