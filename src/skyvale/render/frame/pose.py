"""Where a view is, and what it takes in."""

from __future__ import annotations

from typing import NamedTuple

from skyvale.core.settings import Vector2, Vector3
from skyvale.gpu import Uniform, uniform_of
from skyvale.scene.camera import Axes, Camera, axes_of, pinhole_of
from skyvale.scene.origin import relative_to

CENTRE = (0.0, 0.0)  # Of a pixel.
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
# Right, up and back of views along +x, -x, +y, -y, +z and -z, as frame/cube.wgsl finds them.
CUBE_FACES: tuple[Axes, ...] = tuple(
    axes_of((0.0, 0.0, 0.0), (sign * x, sign * y, sign * z), up)
    for (x, y, z), up in ((_X, _Y), (_Y, _Z), (_Z, _Y))
    for sign in (1, -1)
)


class Pose(NamedTuple):
    """The members are those of WGSL's `View`.

    `axes` are right, up and back. `depth_range` is that of an orthographic view, in
    metres, and `floor` a height below which nothing is drawn by a view from under it. For an
    orthographic camera the rays meet `setback` metres behind `position`, so are nearly parallel.
    """

    position: Vector3
    axes: Axes
    focal: float
    centre: Vector2
    near: float = 1.0
    depth_range: float | None = None
    floor: float | None = None
    setback: float = 0.0

    @classmethod
    def of_camera(
        cls, camera: Camera, size: tuple[int, int], origin: Vector3, setback: float = 0.0
    ) -> Pose:
        focal, centre = pinhole_of(camera, size)
        axes = axes_of(camera.position, camera.target, camera.up)
        return cls(
            relative_to(origin, camera.position), axes, focal, centre, camera.near, setback=setback
        )

    @classmethod
    def from_above(cls, top: Vector3, side: int, texels_a_metre: float, metres: float) -> Pose:
        """Of a square map, with x across and z down, of all within `metres` below `top`."""
        downwards = _X, (0.0, 0.0, -1.0), _Y
        return cls(top, downwards, texels_a_metre, (side / 2, side / 2), 1.0, metres)

    def uniform(
        self, size: tuple[int, int], eye: Pose, jitter: Vector2 = CENTRE, first_texel: int = 0
    ) -> Uniform:
        """WGSL's `View`. `eye` is the camera, for which every view chooses its detail."""
        right, up, back = self.axes
        (x, y, z), behind = self.position, self.setback
        position = x + behind * back[0], y + behind * back[1], z + behind * back[2]
        centre = self.centre[0] - jitter[0], self.centre[1] - jitter[1]
        nearest = (0.0, 0.0, 1.0)
        if self.floor is not None:
            # A ray meets the floor at a reversed depth that is linear in the pixel, as its rise is.
            scale = self.near / (self.floor - self.position[1]) / self.focal
            x, y = right[1] * scale, -up[1] * scale
            nearest = x, y, -back[1] * self.focal * scale - x * centre[0] - y * centre[1]
        return uniform_of(
            "render/frame/view.wgsl:View",
            position=position,
            near=self.near + behind,
            right=right,
            orthographic=self.depth_range is not None,
            up=up,
            reversed_per_metre=-1.0 / self.depth_range if self.depth_range else 0.0,
            forward=(-back[0], -back[1], -back[2]),
            focal=self.focal,
            size=size,
            centre=centre,
            nearest=nearest,
            first_texel=first_texel,
            eye=eye.position,
            eye_focal=eye.focal,
        )
