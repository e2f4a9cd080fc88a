"""Looking, walking and flying. Each function gives a new camera."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Vector2, Vector3
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import angles_of, direction_from_angles

EYE_HEIGHT_M = 1.7
FOV_RANGE = (5.0, 130.0)

_STEEPEST = 89.9
_CLEARANCE_M = 0.2


def ray_through(camera: Camera, point: Vector2, aspect: float) -> Vector3:
    """The direction that `point` shows, in shares of the picture from its top left."""
    half_x, half_y = camera.half_extents(aspect)
    across = (2 * point[0] - 1) * half_x + camera.shift[0]
    upwards = (1 - 2 * point[1]) * half_y + camera.shift[1]
    x, y, z = (np.array([across, upwards, -1.0]) @ camera.axes()).tolist()
    return x, y, z


def dragged(camera: Camera, by: Vector2, aspect: float) -> Camera:
    """Turned so that the picture's middle follows a pointer that moved `by` shares of it."""
    half_x, half_y = camera.half_extents(aspect)
    elevation, bearing = angles_of(-camera.axes()[2])
    elevation = max(-_STEEPEST, min(elevation + math.degrees(2 * half_y * by[1]), _STEEPEST))
    forward = direction_from_angles(elevation, bearing - math.degrees(2 * half_x * by[0]))
    return camera.replace(target=np.add(camera.position, forward), up=(0.0, 1.0, 0.0))


def zoomed(camera: Camera, notches: float) -> Camera:
    return camera.replace(fov=max(FOV_RANGE[0], min(camera.fov * 0.9**notches, FOV_RANGE[1])))


def moved(camera: Camera, metres: Vector3, scene: Scene, *, flying: bool) -> Camera:
    """Moved rightwards, upwards and forwards. A walker's eye keeps its height over the ground."""
    right, _, back = camera.axes()
    forward = -back
    if not flying:
        forward = np.array(direction_from_angles(0.0, angles_of(forward)[1]))
    position = np.array(camera.position) + metres[0] * right + metres[2] * forward
    position[1] += metres[1] * flying
    if scene.terrain:
        ground = float(scene.ground_at(position[0], position[2]))
        position[1] = max(position[1], ground + _CLEARANCE_M) if flying else ground + EYE_HEIGHT_M
    return camera.replace(position=position, target=position - back)
