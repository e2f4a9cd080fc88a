"""The camera and its lens."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Array,
    Settings,
    Vector2,
    Vector3,
    instance_of,
    number,
    one_of,
    optional,
    setting,
    vector,
)

SENSOR_HEIGHT_M = 0.024

Axes = tuple[Vector3, Vector3, Vector3]


def _f_number(value: Any) -> float:
    shut = isinstance(value, float) and value == math.inf
    return math.inf if shut else float(number(0.0, above=True)(value))


@dataclass(eq=False)
class Lens(Settings):
    """A thin lens on a sensor 24 mm high, so the camera's `fov` gives its focal length.

    `focus_distance` is in metres along the view axis. With `focus_pixel`, (x, y) from the
    picture's top left, each frame is instead focused on whatever that pixel shows. An `f_number`
    of `math.inf` shuts the aperture to a pinhole.
    """

    f_number: float = setting(_f_number, 2.8)
    focus_distance: float = setting(number(0.0, above=True), 10.0)
    focus_pixel: Vector2 | None = setting(optional(vector(2)), None)


@dataclass(eq=False)
class Camera(Settings):
    """A perspective camera at `position` that looks at `target`, held upright by `up`.

    `fov` is in degrees, across the picture's height or, with `fov_axis="horizontal"`, its
    width. `shift` moves the picture's centre, in tangents of the view angle. Nothing nearer than
    `near` metres is drawn; there is no far limit. With no `lens` it is a pinhole.
    """

    position: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    target: Vector3 = setting(vector(3), (0.0, 0.0, -1.0))
    fov: float = setting(number(0.0, 179.0, above=True), 75.0)
    up: Vector3 = setting(vector(3, nonzero=True), (0.0, 1.0, 0.0))
    lens: Lens | None = setting(optional(instance_of(Lens)), None)
    fov_axis: Literal["vertical", "horizontal"] = setting(
        one_of("vertical", "horizontal"), "vertical"
    )
    shift: Vector2 = setting(vector(2), (0.0, 0.0))
    near: float = setting(number(0.0, above=True), 0.05)

    def axes(self) -> Array:
        """Right, up and back in the world, as the rows of a 3 × 3 array."""
        return np.array(axes_of(self.position, self.target, self.up))

    def half_extents(self, aspect: float) -> Vector2:
        """Tangents of half the horizontal and vertical view angles, at width ÷ height."""
        tangent = math.tan(math.radians(self.fov) / 2)
        if self.fov_axis == "vertical":
            return tangent * aspect, tangent
        return tangent, tangent / aspect


@functools.lru_cache(8)
def axes_of(position: Vector3, target: Vector3, up: Vector3) -> Axes:
    """As `Camera.axes`."""
    back = _unit((position[0] - target[0], position[1] - target[1], position[2] - target[2]))
    if back is None:
        raise SkyvaleError(f"the camera's position and target are both {position}")
    # Looking straight along `up`, keep the right hand where a tilt from -Z would leave it.
    hints = (up, (0.0, 0.0, -back[1]), (0.0, 1.0, 0.0))
    right = next(filter(None, (_unit(_cross(hint, back)) for hint in hints)))
    return right, _cross(back, right), back


def dot(a: Vector3, b: Vector3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector3, b: Vector3) -> Vector3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(v: Vector3) -> Vector3 | None:
    length = math.hypot(*v)
    return (v[0] / length, v[1] / length, v[2] / length) if length > 1e-9 else None
