"""Faces of any number of corners, as triangles. trimesh makes only fans, which fill notches."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array


def triangles_of(vertices: Array, polygons: Array) -> Array:
    """For N × K indices of vertices: N × (K − 2) × 3 places among each polygon's corners."""
    fan = np.broadcast_to(
        _fan(list(range(polygons.shape[1]))), (len(polygons), polygons.shape[1] - 2, 3)
    )
    if polygons.shape[1] == 3:
        return fan
    spokes = vertices[polygons] - vertices[polygons[:, :1]]
    blades = np.cross(spokes[:, 1:-1], spokes[:, 2:])
    normals, triangles = blades.sum(1), fan.copy()
    for index in np.flatnonzero((np.einsum("nki,ni->nk", blades, normals) < 0).any(1)):
        axis = abs(normals[index]).argmax()
        x, y = spokes[index, :, axis - 2], spokes[index, :, axis - 1]
        triangles[index] = _ears(x + 1j * y * np.sign(normals[index, axis]))
    return triangles


def _fan(ring: list[int]) -> list[tuple[int, int, int]]:
    return [(ring[0], ring[n - 1], ring[n]) for n in range(2, len(ring))]


def _ears(points: Array) -> list[tuple[int, int, int]]:
    """Ear clipping of an anticlockwise outline in the complex plane.

    A cut changes only whether its two neighbours are ears. What is left of an outline that crosses
    itself becomes a fan.
    """
    count, triangles = len(points), []
    links = {n: [(n - 1) % count, (n + 1) % count] for n in range(count)}
    waiting = list(links)
    for tip in waiting:
        if len(links) > 3 and tip in links:
            before, after = links[tip]
            if _is_ear(points, *points[[before, tip, after]]):
                triangles.append((before, tip, after))
                del links[tip]
                links[before][1], links[after][0] = after, before
                waiting += before, after
    return triangles + _fan(list(links))


def _is_ear(points: Array, a: complex, b: complex, c: complex) -> bool:
    if ((c - b) * (b - a).conjugate()).imag <= 0:
        return False
    for start, end in (c, a), (a, b), (b, c):
        # An outline that reaches in to a hole passes some points twice.
        points = points[
            (((points - start) * (end - start).conjugate()).imag >= 0) & (points != start)
        ]
    return not len(points)
