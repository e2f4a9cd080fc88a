"""Bringing recorded poses into a scene, and recording its camera's."""

from __future__ import annotations

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleWarning
from skyvale.core.rotations import euler_basis, quaternion_of
from skyvale.core.settings import Array, array, checked_argument, instance_of, number, optional
from skyvale.scene.camera import Camera
from skyvale.scene.rig import mounted_on
from skyvale.scene.scene import Scene, rig_of
from skyvale.scene.trajectory import MOST_POSES, Trajectory
from skyvale.world.animation import camera_at


def place_poses(scene: Scene, trajectory: Trajectory, height: float | None = None) -> Trajectory:
    """The trajectory, moved and turned about the vertical so that it starts as the camera stands.

    With a `height`, each pose is then put so many metres over the ground. Without one, poses that
    are under the ground give a warning.
    """
    checked_argument("scene", instance_of(Scene), scene)
    poses = checked_argument("trajectory", instance_of(Trajectory), trajectory).matrices()
    height = checked_argument("height", optional(number()), height)
    turn = euler_basis((0.0, _heading(scene.camera.axes()) - _heading(poses[0, :3, :3].T), 0.0))
    positions = (trajectory.positions - trajectory.positions[0]) @ turn.T + scene.camera.position
    ground = scene.ground_at(positions[:, 0], positions[:, 2])
    if height is not None:
        positions[:, 1] = ground + height
    elif scene.terrain and (under := positions[:, 1] < ground).any():
        warnings.warn(
            f"{under.sum():,} of the {len(under):,} poses are under the ground or the water, from "
            f"{trajectory.times[under.argmax()]:g} s on; give them a height, which follows it",
            SkyvaleWarning,
            stacklevel=2,
        )
    return trajectory.replace(positions=positions, rotations=quaternion_of(turn @ poses[:, :3, :3]))


def trajectory_of(scene: Scene, times: ArrayLike, sensor: str | None = None) -> Trajectory:
    """The poses of the scene's camera at these times, or those of one `sensor` of its rig."""
    checked_argument("scene", instance_of(Scene), scene)
    seconds = checked_argument("times", array(np.float64, None, most=MOST_POSES), times)
    cameras = [camera_at(scene, time) for time in seconds.tolist()]
    if checked_argument("sensor", optional(instance_of(str)), sensor) is not None:
        mount = rig_of(scene)[sensor or ""]
        unit = mount.camera or mount.lidar
        assert unit
        own = Camera(unit.position, unit.target, up=unit.up)
        cameras = [mounted_on(body, own) for body in cameras]
    turns = np.reshape([camera.axes().T for camera in cameras], (-1, 3, 3))
    epoch = scene.camera_path.epoch if isinstance(scene.camera_path, Trajectory) else 0.0
    return Trajectory(seconds, np.array([x.position for x in cameras]), quaternion_of(turns), epoch)


def _heading(axes: Array) -> float:
    """Radians about +Y. A camera that looks straight down is headed as its picture's top is."""
    _, up, back = axes
    x, _, z = back if abs(back[1]) < 0.99 else -up * back[1]
    return math.atan2(x, z)
