"""Several sensors on one body."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.settings import (
    Settings,
    checked_argument,
    instance_of,
    number,
    optional,
    picture_size,
    refuse_twins,
    setting,
)
from skyvale.scene.camera import Camera, axes_of, posed
from skyvale.scene.lidar import Lidar

MOST_MOUNTS = 64
Unit = TypeVar("Unit", Camera, Lidar)


def _name(value: Any) -> str:
    """It names a folder of a recording."""
    if not (isinstance(value, str) and re.fullmatch(r"\w[\w-]{0,63}", value)):
        raise ValueError("a name of up to 64 letters, digits, underscores and hyphens")
    return value


@dataclass(eq=False)
class Mount(Settings):
    """A `camera` or a `lidar` on a rig, whose `position`, `target` and `up` are in the body's axes.

    Those are x to the right, y up and z backwards, so `Camera()` looks where the body does. Its
    pictures have `size`, or else the renderer's. `name` is its key in `render_rig`, and its
    folder in a recording.
    """

    name: str = setting(_name)
    camera: Camera | None = setting(optional(instance_of(Camera)), None)
    size: tuple[int, int] | None = setting(optional(picture_size(1 << 20)), None)
    lidar: Lidar | None = setting(optional(instance_of(Lidar)), None)

    def __post_init__(self) -> None:
        if (self.camera is None) == (self.lidar is None):
            raise SkyvaleError(f"the mount '{self.name}' needs a camera or a lidar, and not both")


def _mounts(value: Any) -> tuple[Mount, ...]:
    mounts = tuple(value) if isinstance(value, list | tuple) else ()
    if not 0 < len(mounts) <= MOST_MOUNTS or not all(isinstance(each, Mount) for each in mounts):
        raise ValueError(f"a list of 1 to {MOST_MOUNTS} Mount objects")
    refuse_twins("the rig", mounts)
    return mounts


@dataclass(eq=False)
class Rig(Settings):
    """Sensors that move as one. Their body is the scene's camera, on its path if it has one.

    `rig["left"]` is the one of its `mounts` that has that name.
    """

    mounts: tuple[Mount, ...] = setting(_mounts)

    @classmethod
    def stereo(cls, baseline: float, camera: Camera | None = None) -> Rig:
        """Two cameras like `camera`: "left" on the body, and "right" `baseline` metres away."""
        baseline = checked_argument("baseline", number(0.0, above=True), baseline)
        like = checked_argument("camera", optional(instance_of(Camera)), camera) or Camera()
        return cls((Mount("left", on_body(like)), Mount("right", on_body(like, baseline))))

    def __getitem__(self, name: str) -> Mount:
        named = {mount.name: mount for mount in self.mounts}
        if name not in named:
            hint = near_miss(str(name), named) or f"; it has {', '.join(named)}"
            raise SkyvaleError(f"the rig has no '{name}'{hint}")
        return named[name]


def mounted_on(body: Camera, unit: Unit) -> Unit:
    """A copy in the world of a sensor whose places are given in the axes of `body`."""
    axes = body.axes()
    position, target = np.array([unit.position, unit.target]) @ axes + body.position
    up = axes_of(unit.position, unit.target, unit.up)[1] @ axes
    return unit.replace(position=position, target=target, up=up)


def on_body(camera: Camera, right: float = 0.0) -> Camera:
    """A copy that looks where a rig's body does, from so many metres to its right."""
    return posed(camera, (right, 0.0, 0.0), np.identity(3))
