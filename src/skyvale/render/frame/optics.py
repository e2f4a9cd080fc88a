"""Where each pixel of a camera looks, for any projection."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.gpu import Buffer, Commands, Uniform, uniform_of
from skyvale.gpu.scratch import Size
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.pose import Pose
from skyvale.scene.calibration import distortion_terms, reach_of
from skyvale.scene.camera import Camera

OPTICS = "render/frame/optics.wgsl"
MODELS = {name: int(code) for name, code in constants_of(OPTICS, "OPTICS_").items()}
_NONE = (0.0, 0.0, 0.0, 0.0)
_RAYS_AT_ONCE = 1 << 21


class Optics(NamedTuple):
    """The members of WGSL's `CameraOptics`, which its `camera_ray` and `camera_pixel` take."""

    position: Vector3
    right: Vector3
    down: Vector3
    forward: Vector3
    near: float
    size: Size
    model: int
    focal: Vector2
    centre: Vector2
    skew: float = 0.0
    reach: float = 0.0
    numerator: tuple[float, ...] = _NONE
    denominator: tuple[float, ...] = _NONE
    tangential: tuple[float, ...] = _NONE[:2]
    prism: tuple[float, ...] = _NONE

    @classmethod
    def of(cls, camera: Camera, size: Size, origin: Vector3) -> Optics:
        """For a picture of `size`, with positions measured from `origin`."""
        pose = Pose.of_camera(camera, size, origin)
        right, (ux, uy, uz), (bx, by, bz) = pose.axes
        axes = right, (-ux, -uy, -uz), (-bx, -by, -bz)
        return cls(pose.position, *axes, camera.near, size, **_lens(camera, size, pose))

    def uniform(self) -> Uniform:
        return uniform_of(f"{OPTICS}:CameraOptics", **self._asdict())


def _lens(camera: Camera, size: Size, pose: Pose) -> dict[str, Any]:
    (width, height), calibration = size, camera.calibration
    if camera.is_pinhole:
        return {"model": MODELS["pinhole"], "focal": (pose.focal,) * 2, "centre": pose.centre}
    if calibration is None:
        scale = size[camera.fov_axis == "vertical"] / camera.extent
        is_round = camera.projection == "equirectangular"
        focal = (width / math.tau, height / math.pi) if is_round else (scale, scale)
        return {
            "model": MODELS[camera.projection],
            "focal": focal,
            "centre": (width / 2, height / 2),
        }
    if camera.projection != "perspective":
        raise SkyvaleError(f"an {camera.projection} camera cannot have a calibration")
    (fx, skew, cx), (_, fy, cy), _ = calibration.matrix(size, camera.fov_axis).tolist()
    numerator, denominator, tangential, prism = distortion_terms(calibration)
    return {
        "model": MODELS["fisheye" if calibration.model == "fisheye" else "distorted"],
        "focal": (fx, fy),
        "centre": (cx + 0.5, cy + 0.5),
        "skew": skew,
        "reach": reach_of(calibration),
        "numerator": numerator,
        "denominator": denominator,
        "tangential": tangential[:2],
        "prism": prism,
    }


def rays_through(commands: Commands, optics: Optics, pixels: Array) -> Array:
    """The origin and direction of the ray through each point of a picture, as ... × 2 × 3.

    Both are NaN outside the lens's image circle. It submits the commands, and waits.
    """
    gpu, points, found = commands.gpu, np.asarray(pixels, np.float32).reshape(-1, 2), []
    kernel = gpu.kernel("render/frame/probe_rays.wgsl", "probe_rays")
    for first in range(0, len(points), _RAYS_AT_ONCE):
        part = points[first : first + _RAYS_AT_ONCE]
        rays, given = Buffer(gpu, 32 * len(part)), Buffer(gpu, part)
        commands.dispatch(kernel, len(part), optics=optics.uniform(), points=given, rays_out=rays)
        result = commands.read(rays, (len(part), 2, 4), np.float32)
        commands.submit()
        found.append(np.where(result.get()[..., 3:] > 0, result.get()[..., :3], np.nan))
    return np.concatenate(found).reshape(*pixels.shape[:-1], 2, 3)
