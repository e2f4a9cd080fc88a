"""Which pinhole faces cover a camera's picture."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.gpu.scratch import Size
from skyvale.render.frame.optics import MODELS, Optics
from skyvale.render.frame.options import LONGEST_SIDE, MOST_PIXELS
from skyvale.scene.camera import OPTICAL_AXES, Axes, Camera
from skyvale.scene.origin import relative_to

OVERLAP = 0.1  # Faces of a cube fade into each other this far, as a tangent, each side of an edge.
_FILTER_PIXELS = 3  # How far resampling reads past a point.
_PROBES = 129  # Rays along each side of the picture, from which its outline is known.
_DENSEST = 1.5  # The most by which a face's focal length may pass the lens's own.
# An orthographic camera is drawn from this many of its half diagonals further back. From nearer
# it would see the sides of things, and from further 32 bits would not hold a tenth of a pixel.
_SETBACK = 400.0
_AHEAD: Axes = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_CUBE: tuple[Axes, ...] = (
    _AHEAD,
    ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
    ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
    ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
)


class Face(NamedTuple):
    """A pinhole view. `axes` are its right, down and ahead, in those of the camera.

    `setback` is that of `Pose`. Its pixels are the camera's at a depth of `setback + focus`.
    """

    axes: Axes
    size: Size
    focal: float
    centre: Vector2
    setback: float = 0.0
    focus: float = 0.0

    def widened(self, pixels: int) -> Face:
        """With more pixels on each side, as far as a picture's limits allow."""
        (width, height), (x, y) = self.size, self.centre
        while pixels and _shrinkage((width + 2 * pixels, height + 2 * pixels)) < 1:
            pixels //= 2
        size = width + 2 * pixels, height + 2 * pixels
        return self._replace(size=size, centre=(x + pixels, y + pixels))

    def axes_on(self, camera: Camera) -> Axes:
        """Its right, up and back in the world."""
        right, up, back = (OPTICAL_AXES * (self.axes @ (OPTICAL_AXES * camera.axes()))).tolist()
        return right, up, back

    def camera_on(self, camera: Camera) -> Camera:
        (width, height), (x, y), (_, up, back) = self.size, self.centre, self.axes_on(camera)
        return Camera(
            camera.position,
            relative_to(back, camera.position),
            math.degrees(2 * math.atan(0.5 * height / self.focal)),
            up,
            shift=((width / 2 - x) / self.focal, (y - height / 2) / self.focal),
            near=camera.near,
        )


def pinhole_face(optics: Optics) -> Face:
    return Face(_AHEAD, optics.size, optics.focal[0], optics.centre)


def parallel_face(optics: Optics, focus: float) -> Face:
    """For an orthographic camera whose subject is about `focus` metres away."""
    pixels = math.hypot(*optics.size) / 2
    setback = max(_SETBACK * pixels / optics.focal[0], 4 * focus)
    focal = optics.focal[0] * (setback + focus)
    # What is nearer than the subject spreads outwards. In steps, as a new size needs new targets.
    spread = 1 << math.ceil(math.log2(pixels * focus / setback + _FILTER_PIXELS))
    return Face(_AHEAD, optics.size, focal, optics.centre, setback, focus).widened(spread)


def lens_faces(optics: Optics, density: float, rays: Callable[[Array], Array]) -> tuple[Face, ...]:
    """One face, or those of a cube if they have fewer pixels. All have one focal length.

    `optics` looks along its own axes, and `rays` gives the directions through its pixels. With a
    `density` of 1, a face's pixels are about as fine as the picture's.
    """
    across, down = (np.linspace(0, side, _PROBES) for side in optics.size)
    pixels = np.stack(np.meshgrid(across, down), axis=-1)
    found = rays(pixels)
    seen = np.isfinite(found[..., 0])
    ways = np.where(seen[..., None], found, _rim(optics, pixels))
    step = max(float(np.linalg.norm(np.diff(ways, axis=k), axis=-1).max()) for k in (0, 1))
    sides = np.gradient(found, down, across, axis=(0, 1))
    solid_angles = np.linalg.norm(np.cross(*sides), axis=-1)  # Of a pixel.

    def focal_for(cosines: Array) -> float:
        own, needed = max(optics.focal), np.sqrt(cosines**3 / np.maximum(solid_angles, 1e-30))
        needed = needed[np.isfinite(needed)]
        if optics.model == MODELS["equirectangular"] or not needed.size:
            return density * own  # Its poles are stretched, and hold no more detail for that.
        return density * float(np.clip(np.percentile(needed, 90), own, _DENSEST * own))

    layouts = [_cube(ways, step, focal_for(np.abs(ways).max(axis=-1)))]
    if ways[..., 2].min() > 0.2:
        tangents, focal = (ways[..., :2] / ways[..., 2:]).reshape(-1, 2), focal_for(ways[..., 2])
        # A focal length that is nearly the lens's own only blurs, so the pixels are lined up.
        focal = max(optics.focal) if focal < 1.01 * max(optics.focal) else focal
        layouts.insert(0, (_over(_AHEAD, *_bounds(tangents), focal, optics.centre),))
    faces = min(layouts, key=lambda each: sum(math.prod(face.size) for face in each))
    shrinkage = min(_shrinkage(face.size) for face in faces)
    return faces if shrinkage == 1 else lens_faces(optics, 0.98 * density * shrinkage, rays)


def _cube(ways: Array, step: float, focal: float) -> tuple[Face, ...]:
    """Each is cut to the unit vectors `ways`, which are up to `step` apart."""
    faces, rim, between = [], 1 + OVERLAP, 2 * min(step, 0.1)
    for axes in _CUBE:
        local = ways.reshape(-1, 3) @ np.transpose(axes)
        local = local[np.abs(local[:, :2]).max(axis=1) < (rim + between) * local[:, 2]]
        if len(local):
            low, high = _bounds(local[:, :2] / local[:, 2:])
            low, high = np.clip([low - between, high + between], -rim, rim)
            faces.append(_over(axes, low, high, focal, (0.0, 0.0)))
    return tuple(faces)


def _over(axes: Axes, low: Array, high: Array, focal: float, phase: Vector2) -> Face:
    """The face between two tangents, whose centre is whole pixels from `phase`."""
    first = np.floor(low * focal + phase) - _FILTER_PIXELS
    width, height = (np.ceil(high * focal + phase) + _FILTER_PIXELS - first).astype(int).tolist()
    x, y = (phase - first).tolist()
    return Face(axes, (width, height), focal, (x, y))


def _bounds(points: Array) -> tuple[Array, Array]:
    return points.min(axis=0), points.max(axis=0)


def _rim(optics: Optics, pixels: Array) -> Array:
    """The direction at the edge of the image circle that is nearest to each pixel."""
    angle = optics.reach if optics.model == MODELS["fisheye"] else math.atan(optics.reach)
    x, y = np.moveaxis((pixels - optics.centre) / optics.focal, -1, 0)
    aside = math.sin(angle) * np.exp(1j * np.arctan2(y, x))
    return np.stack([aside.real, aside.imag, np.full_like(x, math.cos(angle))], axis=-1)


def _shrinkage(size: Size) -> float:
    """The scale at which a face is within a picture's limits."""
    return min(1.0, LONGEST_SIDE / max(size), math.sqrt(MOST_PIXELS / math.prod(size)))
