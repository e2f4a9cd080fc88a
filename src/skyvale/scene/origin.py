"""The origin that a scene is drawn from.

The GPU computes in 32 bits, which at a northing of 4,000 km are a quarter of a metre apart. So the
host keeps positions in 64 bits, and subtracts an origin near the scene from each.
"""

from __future__ import annotations

from skyvale.core.settings import Vector3
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain

ZERO = (0.0, 0.0, 0.0)
_NEAR_M = 10_000.0  # Up to here, 32 bits tell millimetres apart.


def terrain_origin(terrain: Terrain) -> Vector3:
    x, z = terrain.centre
    return (x, 0.0, z) if max(abs(x), abs(z)) > _NEAR_M else ZERO


def land_origin(scene: Scene) -> Vector3 | None:
    """An origin that the camera does not move, if the scene has terrain, a lake or trees.

    The patterns of the ground, the wind and the clouds are laid out from it.
    """
    if scene.terrain:
        return terrain_origin(scene.terrain)
    if scene.lake:
        x, z = scene.lake.centre
    elif scene.trees and len(scene.trees.positions):
        x, _, z = scene.trees.positions[0].tolist()
    else:
        return None
    return _round_place(x), 0.0, _round_place(z)


def origin_of(scene: Scene, viewpoint: Vector3) -> Vector3:
    """What is subtracted from every position before it goes to the GPU."""
    x, y, z = map(_round_place, viewpoint)
    return land_origin(scene) or (x, 0.0 if scene.grass else y, z)  # Grass stands on y = 0.


def relative_to(origin: Vector3, position: Vector3) -> Vector3:
    return position[0] - origin[0], position[1] - origin[1], position[2] - origin[2]


def _round_place(metres: float) -> float:
    return round(metres / _NEAR_M) * _NEAR_M if abs(metres) > _NEAR_M else 0.0
