"""What becomes of a valley's trees when its scene file gives it other ground."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array, same
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain
from skyvale.scene.trees import Trees


def on_new_ground(trees: Trees | None, old: Terrain | None, scene: Scene) -> Trees | None:
    """Trees that stood on `old`, raised or lowered to the scene's terrain.

    Those are left out that would stand beyond its edge, or newly in water.
    """
    new = scene.terrain
    if trees is None or old is None or new is None or same(_shape_of(old), _shape_of(new)):
        return trees
    positions = trees.positions.copy()
    x, y, z = positions.T
    before, after = old.height_at(x, z), new.height_at(x, z)
    y += after - before
    kept = _is_over(new, x, z)
    kept &= (scene.ground_at(x, z) <= after) | (scene.replace(terrain=old).ground_at(x, z) > before)
    given = {name: getattr(trees, name) for name in ("species", "heights", "seeds")}
    per_tree = {name: values[kept] for name, values in given.items() if np.size(values) > 1}
    return trees.replace(positions=positions[kept], **per_tree)


def _shape_of(terrain: Terrain) -> dict[object, Array]:
    levels = enumerate(terrain.levels())
    return {(ring, level.size, level.centre): level.heights for ring, level in levels}


def _is_over(terrain: Terrain, x: Array, z: Array) -> Array:
    within = [
        (abs(x - level.centre[0]) <= level.size[0] / 2)
        & (abs(z - level.centre[1]) <= level.size[1] / 2)
        for level in terrain.levels()
    ]
    return np.asarray(np.any(within, axis=0))
