"""Small scenes for the tests of lamps and of meshes in their surroundings."""

import functools
import itertools

import numpy as np
from shapes import RAW, grid_faces, matte, moved, rays

import skyvale as sv

SIZE = 64, 64


@functools.cache
def renderer(backend="vulkan"):
    return sv.Renderer(SIZE, backend, outputs=("depth", "labels"), **RAW)


def from_above(height, half, **scene):
    """A scene whose camera shows `half` metres each way of the ground, with x to the right."""
    fov = 2 * np.degrees(np.arctan(half / height))
    return sv.Scene(sv.Camera((0, height, 0), (0, 0, 0), fov, up=(0, 0, -1)), **scene)


def seen(scene, backend="vulkan"):
    """The green light of each pixel, and the point that it shows or, for the sky, that at y = 0."""
    frame = renderer(backend).render(scene)
    ways, eye = rays(scene.camera, SIZE), scene.camera.position
    depth = np.where(np.isfinite(frame.depth), frame.depth, -eye[1] / ways[..., 1])
    return frame.linear[..., 1].astype(float), eye + ways * depth[..., None]


def box(low, high, material=None, **more):
    corners = list(itertools.product(*zip(low, high, strict=True)))
    sides = [(0, 1, 2, 3), (4, 5, 6, 7), (0, 1, 4, 5), (2, 3, 6, 7), (0, 2, 4, 6), (1, 3, 5, 7)]
    faces = [face for a, b, c, d in sides for face in ((a, b, c), (c, b, d))]
    return sv.Mesh(corners, faces, material or matte(), **more)


def ball(centre, radius, material=None):
    tilt, turn = np.mgrid[0 : np.pi : 25j, 0 : 2 * np.pi : 49j].reshape(2, -1)
    normals = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)], 1)
    faces = grid_faces(25, 49)
    return sv.Mesh(radius * normals, faces, material or matte(), normals, transform=moved(*centre))
