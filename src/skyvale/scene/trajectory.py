"""A body's poses through time, as odometry and SLAM give them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import quaternion_between, rotation_of
from skyvale.core.settings import Array, Frozen, array, number, setting

MOST_POSES = 1_000_000


def _times(value: Any) -> Array:
    times: Array = array(np.float64, None, most=MOST_POSES)(value)
    if not len(times) or (np.diff(times) <= 0).any():
        raise ValueError("one or more times, each later than the one before")
    return times


def _quaternions(value: Any) -> Array:
    quaternions: Array = array(np.float64, None, 4, most=MOST_POSES)(value)
    if not is_unit(quaternions).all():
        raise ValueError("N × 4 quaternions of length 1")
    return quaternions


def is_unit(quaternions: Array) -> Array:
    """But for rounding to two decimals."""
    return np.asarray(abs(np.linalg.norm(quaternions.clip(-2, 2), axis=-1) - 1) < 0.02)


@dataclass(eq=False)
class Trajectory(Frozen):
    """Poses for `scene.camera_path`. The camera is exactly at each, and moves evenly between them.

    Before the first and after the last it stands still.

    Attributes:
        times: N seconds.
        positions: N × 3, in the world.
        rotations: N × 4 quaternions (x, y, z, w). They turn a camera that looks along −Z, with +Y
            up, to each pose.
        epoch: The timestamp that a pose file has for time 0.
    """

    times: Array = setting(_times, repr=False)
    positions: Array = setting(array(np.float64, None, 3, most=MOST_POSES), repr=False)
    rotations: Array = setting(_quaternions, repr=False)
    epoch: float = setting(number(), 0.0)

    def __post_init__(self) -> None:
        counts = len(self.times), len(self.positions), len(self.rotations)
        if len(set(counts)) > 1:
            raise SkyvaleError(
                "a trajectory has {} times, {} positions and {} rotations".format(*counts)
            )
        super().__post_init__()

    def matrices(self) -> Array:
        """N × 4 × 4, from the camera's axes (x right, y up, z back) to the world."""
        lengths = np.linalg.norm(self.rotations, axis=1, keepdims=True)
        poses = np.tile(np.identity(4), (len(self.times), 1, 1))
        poses[:, :3, :3], poses[:, :3, 3] = rotation_of(self.rotations / lengths), self.positions
        return poses


def pose_at(trajectory: Trajectory, time: float) -> tuple[Array, Array]:
    """The position, and right, up and back as rows."""
    times, positions, rotations = trajectory.times, trajectory.positions, trajectory.rotations
    after = int(times.searchsorted(time, "right"))
    first, last = max(after - 1, 0), min(after, len(times) - 1)
    share = float((time - times[first]) / (times[last] - times[first])) if last > first else 0.0
    turn = rotation_of(quaternion_between(rotations[first], rotations[last], share))
    return positions[first] + share * (positions[last] - positions[first]), turn.T
