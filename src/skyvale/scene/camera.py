"""The camera, with its lens, its shutter and its sensor."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import rigid_motion, rotations_between
from skyvale.core.settings import (
    Array,
    Settings,
    Vector2,
    Vector3,
    array,
    checked_argument,
    instance_of,
    integer,
    number,
    one_of,
    optional,
    picture_size,
    setting,
    vector,
)
from skyvale.scene.calibration import Calibration, Model

SENSOR_HEIGHT_M = 0.024
OPTICAL_AXES = np.array([[1.0], [-1.0], [-1.0]])  # Turns right, up, back into right, down, ahead.
_TARGET_M = 10.0  # How far ahead a camera that is given only a direction has its target.

Axes = tuple[Vector3, Vector3, Vector3]
Projection = Literal["perspective", "equirectangular", "orthographic"]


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


def _odd(value: Any) -> int:
    if not (count := int(integer(1, 255)(value))) % 2:
        raise ValueError("an odd number from 1 to 255")
    return count


@dataclass(eq=False)
class Shutter(Settings):
    """How long the sensor gathers light, which blurs what moves. It does not change the brightness.

    A frame's time is the middle of its middle row's exposure. Ground truth is never blurred: each
    row has that of the middle of its own exposure.

    Attributes:
        seconds: How long each row is exposed. For a film's 180° shutter it is `0.5 / fps`.
        readout: The seconds from the top row's exposure to the bottom row's, which makes it a
            rolling shutter. If it is negative, the bottom row is first.
        instants: How many times the world is drawn during a frame, an odd number. Between those,
            things move in straight lines. By default it is 1, 3 or 7, by the renderer's quality.
    """

    seconds: float = setting(number(0.0, 3600.0), 1 / 50)
    readout: float = setting(number(-10.0, 10.0), 0.0)
    instants: int | None = setting(optional(_odd), None)


@dataclass(eq=False)
class Sensor(Settings):
    """The flaws of a real sensor. They are in the picture, and never in ground truth.

    Attributes:
        noise: The standard deviation of the photons' noise where the exposed light is 1. It goes
            as the root of the light, so it is 1/√n for a pixel that then holds n electrons.
        read_noise: That of the electronics, which is the same in any light.
        vignetting: The share of the light that the picture's corners lose.
        seed: The noise follows from this, the frame's time and the camera's position.
    """

    noise: float = setting(number(0.0, 1.0), 0.0)
    read_noise: float = setting(number(0.0, 1.0), 0.0)
    vignetting: float = setting(number(0.0, 0.99), 0.0)
    seed: int = setting(integer(0, (1 << 63) - 1), 0)


@dataclass(eq=False)
class Camera(Settings):
    """A camera at `position` that looks at `target`, held upright by `up`.

    `fov` is in degrees, across the picture's height or, with `fov_axis="horizontal"`, its
    width. `shift` moves the picture's centre, in tangents of the view angle. Nothing nearer than
    `near` metres is drawn; there is no far limit. With no `lens` it is a pinhole.

    Attributes:
        projection: "perspective"; "equirectangular", which shows all directions with `target` in
            the middle; or "orthographic", whose parallel rays start level with `position`.
        extent: The metres that an orthographic camera takes in, across its `fov_axis`.
        calibration: For a perspective camera, it takes the place of `fov` and `shift`.
        shutter: Without one, a frame is a single instant.
        sensor: Its noise and vignetting.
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
    projection: Projection = setting(one_of(*get_args(Projection)), "perspective")
    extent: float = setting(number(1e-3, 1e5), 100.0)
    calibration: Calibration | None = setting(optional(instance_of(Calibration)), None)
    shutter: Shutter | None = setting(optional(instance_of(Shutter)), None)
    sensor: Sensor | None = setting(optional(instance_of(Sensor)), None)

    @classmethod
    def from_opencv(
        cls,
        intrinsics: ArrayLike,
        world_to_camera: ArrayLike,
        size: tuple[int, int],
        distortion: ArrayLike | None = None,
        model: Model = "pinhole",
    ) -> Camera:
        """The camera that OpenCV's matrices describe. It is the inverse of `opencv_matrices`.

        `intrinsics` is the 3 × 3 matrix K, and `world_to_camera` is 4 × 4 or 3 × 4. The rest are as
        for a `Calibration`, which the camera gets unless its `fov` and `shift` can say it all.
        """
        matrix = checked_argument("intrinsics", array(np.float64, 3, 3), intrinsics)
        (fx, skew, cx), (below, fy, cy), last = matrix.tolist()
        if not np.allclose([below, *last], [0, 0, 0, 1]):
            raise SkyvaleError("intrinsics must have the rows (fx, s, cx), (0, fy, cy), (0, 0, 1)")
        moved = checked_argument("world_to_camera", rigid_motion, world_to_camera)
        terms: Any = () if distortion is None else distortion
        calibration = Calibration(size, (fx, fy), (cx, cy), terms, model, skew)
        position = -moved[:3, :3].T @ moved[:3, 3]
        return posed(calibrated(cls(), calibration), position, OPTICAL_AXES * moved[:3, :3])

    @property
    def is_pinhole(self) -> bool:
        """Whether `fov` and `shift` alone say where each pixel looks."""
        return self.projection == "perspective" and self.calibration is None

    def axes(self) -> Array:
        """Right, up and back in the world, as the rows of a 3 × 3 array."""
        return np.array(axes_of(self.position, self.target, self.up))

    def half_extents(self, aspect: float) -> Vector2:
        """Tangents of half the horizontal and vertical view angles, at width ÷ height."""
        tangent = math.tan(math.radians(self.fov) / 2)
        if self.fov_axis == "vertical":
            return tangent * aspect, tangent
        return tangent, tangent / aspect


def opencv_matrices(camera: Camera, size: tuple[int, int]) -> tuple[Array, Array]:
    """The 3 × 3 intrinsics and the 4 × 4 world-to-camera matrix, for pictures of that size.

    As in OpenCV, the camera's x is right, y down and z ahead, and (0, 0) is the centre of the top
    left pixel. The distortion, if any, is `camera.calibration.distortion`.
    """
    checked_argument("camera", instance_of(Camera), camera)
    size = checked_argument("size", picture_size(1 << 20), size)
    if camera.projection != "perspective":
        raise SkyvaleError(f"OpenCV has no matrices for an {camera.projection} camera")
    if camera.calibration:
        intrinsics = camera.calibration.matrix(size, camera.fov_axis)
    else:
        focal, centre = pinhole_of(camera, size)
        intrinsics = np.diag([focal, focal, 1.0])
        intrinsics[:2, 2] = np.subtract(centre, 0.5)
    world_to_camera = np.eye(4)
    world_to_camera[:3, :3] = OPTICAL_AXES * camera.axes()
    world_to_camera[:3, 3] = -world_to_camera[:3, :3] @ camera.position
    return intrinsics, world_to_camera


def pinhole_of(camera: Camera, size: tuple[int, int]) -> tuple[float, Vector2]:
    """The focal length in pixels that `fov` gives, and where `shift` puts the axis."""
    width, height = size
    focal = 0.5 * height / camera.half_extents(width / height)[1]
    return focal, (0.5 * width - focal * camera.shift[0], 0.5 * height + focal * camera.shift[1])


def shutter_seconds(angle: float, fps: float) -> float:
    """The exposure of a rotary shutter that is open for `angle` degrees of each frame."""
    return float(checked_argument("shutter_angle", number(0.0, 360.0), angle)) / 360 / fps


def calibrated(camera: Camera, calibration: Calibration) -> Camera:
    """A copy with that calibration, and with the `fov` and `shift` that come nearest to it."""
    (width, height), (fx, fy), (cx, cy) = calibration.size, calibration.focal, calibration.centre
    return camera.replace(
        projection="perspective",
        fov=min(math.degrees(2 * math.atan(0.5 * height / fy)), 179.0),
        fov_axis="vertical",
        shift=(((width - 1) / 2 - cx) / fx, (cy - (height - 1) / 2) / fy),
        calibration=None if calibration.is_ideal else calibration,
    )


def posed(camera: Camera, position: ArrayLike, axes: Array, target_m: float = _TARGET_M) -> Camera:
    """A copy at `position`, whose right, up and back are the rows of `axes`."""
    target = np.subtract(position, target_m * axes[2])
    position, target, up = np.array([position, target, axes[1]]).tolist()
    return camera.replace(position=position, target=target, up=up)


def camera_between(first: Camera, last: Camera, share: float) -> Camera:
    """`last`, moved and turned evenly to where it is as `first` at a share of 0."""
    if (first.position, first.target, first.up) == (last.position, last.target, last.up):
        return last
    position = first.position + share * np.subtract(last.position, first.position)
    axes = rotations_between(first.axes().T, last.axes().T, share).T
    return posed(last, position, axes, math.dist(last.position, last.target))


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
