"""Drawing the meshes round a camera along many axes, in a few spheres of growing size."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Buffer, Gpu, Scope, Uniform, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.placed import Placed
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import Kind, Stage, View
from skyvale.scene.camera import axes_of

_FAN = "render/contact/fan.wgsl"
RADII_M = 16.0, 64.0, 256.0
_FITTED = 1.25  # Meshes that all lie within this many times a radius get a sphere of their own.
_CULLED = 4.0  # Radii from a centre, past which meshes are left out.


class Sphere(NamedTuple):
    centre: Vector3
    radius: float
    holds_all: bool = False


def spheres_round(
    viewpoint: Vector3, placed: Placed, margin: float = 0.0, *, level: bool = False
) -> list[Sphere]:
    """Finest first. They move in steps, so that their maps serve many frames.

    A sphere that holds all meshes has `margin` metres to spare. If `level`, heights do not count.
    """
    axes = 1.0, float(not level), 1.0
    place, low, high = np.array([viewpoint, *placed.box]) * axes
    whole = 2.0 ** (math.ceil(4 * math.log2(0.6 * math.dist(low, high) + margin + 1e-6)) / 4)
    gap = math.dist(place, np.clip(place, low, high))
    spheres: list[Sphere] = []
    for radius in RADII_M:
        if whole <= _FITTED * radius:
            return [*spheres, Sphere(_snapped((low + high) / 2, whole / 8), whole, True)]
        if gap < radius:
            spheres.append(Sphere(_snapped(place, radius / 8), radius))
    return spheres


def axes_buffer(gpu: Gpu, backs: Iterable[Vector3]) -> Buffer:
    """WGSL's `fan_axes`. The one that looks straight down has x across, and z down."""
    axes: Array = np.array([axes_of(back, (0.0, 0.0, 0.0), (0.0, 0.0, -1.0)) for back in backs])
    axes[:, 1] *= -1
    return Buffer(gpu, np.pad(axes, ((0, 0), (0, 0), (0, 1))).astype(np.float32))


class Maps(NamedTuple):
    """`store` has a hook for `raster_diverts`, and `fan_axes`."""

    kind: Kind
    side: int
    axes: int
    store: Scope
    target: Buffer

    def view(self, eye: Eye, sphere: Sphere, first_texel: int, *after: Stage) -> View:
        """The view that draws one sphere. That whose `first_texel` is 0 clears the target."""
        (x, y, z), radius, _ = sphere
        size, half = (self.side, self.side), _CULLED * radius
        pose = Pose.from_above((x, y + half, z), self.side, self.side / 2 / half, 2 * half)
        # A pass has a bit for each axis. A software driver must also stay within its loops' limit.
        step = 4 if eye.world.gpu.profile.cuts_long_loops else 32
        passes = tuple(
            uniform_of(
                f"{_FAN}:Fan",
                centre=sphere.centre,
                radius=radius,
                first_axis=first,
                axes=min(step, self.axes - first),
            )
            for first in range(0, self.axes, step)
        )
        stage = _Fan(self.store | Scope(_FAN), self.target, passes, first_texel == 0)
        uniforms = eye.uniforms(pose, size, first_texel=first_texel)
        return View(
            self.kind, size, eye.targets.scratch(self.kind, size), uniforms, (stage, *after)
        )


class _Fan(Stage):
    hooks: Scope
    target: Buffer
    passes: tuple[Uniform, ...]
    clears: bool

    def record(self, drawing: Drawing) -> None:
        if self.clears:
            drawing.commands.clear(self.target)
        step = drawing.view.step("mesh raster")
        drawing.commands.step(step)
        batches = [(step, batch) for solids in drawing.solids for batch in solids.cull(drawing)]
        for fan in self.passes:
            scope = drawing.scope | self.hooks | Scope(fan=fan)
            drawing.rasterizer.draw(drawing.commands, scope, batches, self.target, None)


def _snapped(place: Iterable[float], step: float) -> Vector3:
    x, y, z = (round(float(each) / step) * step for each in place)
    return x, y, z
