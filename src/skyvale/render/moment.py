"""What optical flow is measured from."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

from skyvale.animation import camera_at
from skyvale.scene.camera import Camera
from skyvale.scene.mesh import Mesh
from skyvale.scene.scene import Scene, refuse_strangers
from skyvale.scene.settings import Array, checked_argument, instance_of, number


class Moment(NamedTuple):
    """What optical flow is measured from: a camera, a time in seconds, and where meshes stood."""

    camera: Camera
    time: float
    transforms: tuple[tuple[Mesh, Array], ...] = ()
    moving: Scene | None = None  # With the path that the camera is on, for any `time_scale`.

    @classmethod
    def of(cls, scene: Scene, time: float) -> Moment:
        """The scene as it is now, whatever is done to it later. `time` is as for `render`."""
        checked_argument("scene", instance_of(Scene), scene)
        time = checked_argument("time", number(), time)
        refuse_strangers("meshes", scene.meshes, Mesh)
        moving = None
        if path := scene.camera_path:
            moving = scene.replace(camera=scene.camera.replace(), camera_path=copy.deepcopy(path))
        transforms = tuple((mesh, mesh.transform) for mesh in scene.meshes)
        return cls(camera_at(scene, time).replace(), time, transforms, moving)


def scaled_moment(previous: Any, time_scale: float) -> Moment:
    """The argument `previous`, checked, with its camera where a renderer would have drawn it."""
    moment: Moment = checked_argument("previous", instance_of(Moment), previous)
    checked_argument("previous.camera", instance_of(Camera), moment.camera)
    checked_argument("previous.time", number(), moment.time)
    if moment.moving and time_scale != 1.0:
        return moment._replace(camera=camera_at(moment.moving, moment.time * time_scale))
    return moment
