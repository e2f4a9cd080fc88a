"""Cameras that are drawn together, each in a layer of its own: see gpu/stacking.py."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.gpu import Buffer, Gpu, Uniform
from skyvale.gpu.layout import struct_type
from skyvale.gpu.scratch import Size
from skyvale.render.frame.eye import Eye, Shot, Targets
from skyvale.render.frame.pose import CENTRE, Pose
from skyvale.scene.camera import Camera

VIEW = "render/frame/view.wgsl:View"


class Pinholes(NamedTuple):
    """N cameras as arrays.

    Attributes:
        positions: N × 3, in the world.
        axes: N × 3 × 3: right, up and back.
        tangents: Of half of each one's `fov`.
        are_horizontal: Whether that is across the picture's width.
    """

    positions: Array
    axes: Array
    tangents: Array
    are_horizontal: Array
    shifts: Array
    nears: Array

    @classmethod
    def of(cls, cameras: Sequence[Camera]) -> Pinholes:
        rows = [
            (*x.position, *x.target, *x.up, *x.shift, x.fov, x.near, x.fov_axis == "horizontal")
            for x in cameras
        ]
        table = np.array(rows)
        positions, targets, ups, shifts = np.split(table[:, :11], (3, 6, 9), axis=1)
        fovs, nears, are_horizontal = table[:, 11:].T
        back = positions - targets
        right = np.cross(ups, back)
        lengths = np.linalg.norm([back, right], axis=2, keepdims=True)
        is_plain = (lengths[0, :, 0] > 1e-6) & (lengths[1, :, 0] > 1e-6 * lengths[0, :, 0])
        back, right = [back, right] / np.where(is_plain[:, None], lengths, 1.0)
        axes = np.stack([right, np.cross(back, right), back], axis=1)
        for index in np.flatnonzero(~is_plain).tolist():  # It looks along its `up`.
            axes[index] = cameras[index].axes()
        return cls(positions, axes, np.tan(np.radians(fovs) / 2), are_horizontal > 0, shifts, nears)

    def take(self, indices: Array) -> Pinholes:
        return Pinholes(*(each[indices] for each in self))

    def focals(self, size: Size) -> Array:
        return np.asarray(0.5 * np.where(self.are_horizontal, *size) / self.tangents)


class Hub(Eye):
    """The middle of a batch, for which the views that all its cameras share are planned.

    Its camera has the widest of their lenses.

    Attributes:
        places: Theirs, N × 3, as the GPU knows them.
    """

    def gather(self, pinholes: Pinholes) -> Hub:
        self.pinholes, self.places = pinholes, pinholes.positions - self.world.origin
        self.spread = float(abs(self.places - self.pose.position)[:, ::2].max())
        return self


class Stack(Eye):
    """Some cameras of a hub. Features plan for them as for the hub's camera, in stacked memory."""

    def __init__(self, hub: Hub, pinholes: Pinholes, targets: Targets) -> None:
        super().__init__(hub.world, Shot(hub.camera, hub.size, hub.camera), targets)
        self.hub, self.pinholes, self.stack = hub, pinholes, targets.stack
        self.scope, self.lighting = hub.scope, hub.lighting
        self.places = pinholes.positions - self.world.origin

    def uniforms(
        self, pose: Pose, size: Size, jitters: Sequence[Vector2] = (CENTRE,), first_texel: int = 0
    ) -> tuple[Buffer, ...]:
        """`pose` is the hub camera's at that size, and stands for each camera's own."""
        cameras, focals = self.pinholes, self.pinholes.focals(size)
        centres = np.divide(size, 2) + focals[:, None] * cameras.shifts * (-1, 1)
        (right, up, back), plain = cameras.axes.swapaxes(0, 1), pose.uniform(size, self.pose)
        own = {"right": right, "up": up, "forward": -back, "focal": focals, "near": cameras.nears}
        return tuple(
            self.views((size, jitter), plain, position=self.places, centre=centres - jitter, **own)
            for jitter in jitters
        )

    def cones(self) -> Array:
        """N × 4: the axis of a cone that holds each view, and the cosine of its half angle."""
        cameras = self.pinholes
        corners = np.divide(self.size, 2) / cameras.focals(self.size)[:, None] + abs(cameras.shifts)
        return np.column_stack([-cameras.axes[:, 2], 1 / np.hypot(1.0, np.hypot(*corners.T))])

    def earlier_view(self) -> Buffer:
        return self.uniforms(self.pose_at(self.size), self.size)[0]

    def at_camera(self, uniform: Uniform, struct: str, member: str) -> Buffer:
        place = np.frombuffer(uniform.data, struct_type(struct), 1)[member]
        offsets = self.places - self.pose.position
        moved = place + (offsets if place.shape[1] == 3 else offsets[:, ::2])
        return self.each(struct, struct, uniform, **{member: moved})

    def views(self, name: Hashable, plain: Uniform, **members: Any) -> Buffer:
        """As `each`, for WGSL's `View`. Each chooses its detail for its own camera."""
        focals = self.pinholes.focals(self.drawn_size)
        return self.each(name, VIEW, plain, eye=self.places, eye_focal=focals, **members)

    def each(self, name: Hashable, struct: str, plain: Uniform, **members: Any) -> Buffer:
        """A uniform for each camera: `plain`, with its own row of each of `members`."""
        rows = np.tile(np.frombuffer(plain.data, np.uint8), (self.stack, 1))
        dtype = struct_type(struct)
        for member, values in members.items():
            np.ndarray(self.stack, dtype, rows, strides=rows.strides[:1])[member] = values
        return self.stacked(name, rows)

    def stacked(self, name: Hashable, rows: Array) -> Buffer:
        """A row of bytes for each camera, in a buffer that is written again for the next stack."""
        buffer = self.targets.scratch("uniforms", ()).buffer(name, rows.shape[1])
        padded = np.zeros((self.stack, buffer.size), np.uint8)
        padded[:, : rows.shape[1]] = rows
        buffer.write(padded)
        return buffer


def stack_size(gpu: Gpu, pixels: int, count: int, most: int) -> int:
    """How many of `count` cameras are drawn at once. All stacks are alike, to share memory."""
    fitting = gpu.profile.stack_pixels // pixels
    stacks = -(-count // max(min(fitting, most), 1))
    return -(-count // stacks)


def stacks_of(pinholes: Pinholes, size: int) -> Iterator[Pinholes]:
    """The last is filled up with its last camera."""
    count = len(pinholes.positions)
    for first in range(0, count, size):
        yield pinholes.take(np.minimum(np.arange(first, first + size), count - 1))


def middle_of(positions: Array) -> Vector3:
    x, _, z = ((positions.min(axis=0) + positions.max(axis=0)) / 2).tolist()
    return x, float(np.median(positions[:, 1])), z
