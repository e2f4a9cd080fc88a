"""Finding a place in a landscape that has a view."""

from __future__ import annotations

import numpy as np

from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene

_EYE_HEIGHT_M = 1.7
_CANDIDATES = 48  # Along each side of the terrain.
_WIDEST_M = 10_000.0  # Of the square that they lie in, which is planted.
_SIGHT_STEPS = np.linspace(0.02, 0.95, 24)[:, None]
_CLEAR_M = 45.0  # A tree this near along the view would fill the picture.
_FOOTING_M = (8, 0), (-8, 0), (0, 8), (0, -8)  # The ground should be level this far round.
_FOV = 45.0


def viewpoint(scene: Scene) -> Camera:
    """At eye height on open, dry ground, with a clear view of the highest hill."""
    terrain, trees = scene.terrain, scene.trees
    assert terrain is not None and trees is not None
    sides = np.minimum(terrain.size, _WIDEST_M)
    across = np.linspace(-0.42, 0.42, _CANDIDATES)
    x, z = (np.stack(np.meshgrid(across, across), -1).reshape(-1, 2) * sides + terrain.centre).T
    ground = terrain.height_at(x, z)
    top = np.argmax(ground - 1e-6 * np.hypot(x - x.mean(), z - z.min()))  # Level land: look north.
    eyes = np.column_stack([x, np.maximum(ground, scene.ground_at(x, z)) + _EYE_HEIGHT_M, z])
    sights = eyes[top] - eyes
    reach = np.maximum(np.hypot(sights[:, 0], sights[:, 2]), 1e-6)

    line_x, line_y, line_z = (eyes[:, k] + _SIGHT_STEPS * sights[:, k] for k in range(3))
    hidden = (terrain.height_at(line_x, line_z) > line_y).mean(axis=0)
    steps = np.linspace(-0.2, 3.0, 9)[:, None] * _CLEAR_M / reach
    wooded = terrain.cover_at("canopy", x + steps * sights[:, 0], z + steps * sights[:, 2])
    faults = 4 * hidden + 3 * wooded.mean(axis=0) + 2 * (scene.ground_at(x, z) > ground)
    faults += np.abs(reach / sides.min() - 0.45) + 5 * np.maximum(sights[:, 1] / reach - 0.3, 0)
    rises = [terrain.height_at(x + dx, z + dz) - ground for dx, dz in _FOOTING_M]
    faults += 0.5 * np.abs(rises).max(axis=0)
    faults[top] = np.inf

    feet, (_, heights, _) = trees.positions[:, ::2], trees.per_tree()
    shortlist = np.argsort(faults, kind="stable")[:12]
    for index in shortlist:
        ahead = eyes[index, ::2] + sights[index, ::2] / reach[index] * 3.0
        near = np.flatnonzero(np.abs(feet[:, 0] - ahead[0]) < _CLEAR_M)
        gaps = np.linalg.norm(feet[near] - ahead, axis=1)
        faults[index] += np.max(heights[near] / (gaps + 1e-3), initial=0.0)
    best = shortlist[np.argmin(faults[shortlist])]
    target = eyes[best] + sights[best] * (1.0, 0.4, 1.0)  # The summit lies in the upper third.
    return Camera(eyes[best], target, _FOV)
