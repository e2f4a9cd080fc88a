"""How much of the sky, and of the land's light, meshes hide from everything round them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from skyvale.core.settings import Vector3
from skyvale.gpu import Buffer, Gpu, Scope, uniform_of
from skyvale.gpu.scratch import Scratch
from skyvale.render.contact.fan import RADII_M, Maps, axes_buffer, spheres_round
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.placed import Placed
from skyvale.render.frame.view import Stage, View

_SHADE = "render/contact/shade.wgsl"
# Axes, and texels a side. Three spheres of the most fit a buffer of 128 MiB.
_DETAIL = {"low": (16, 160), "medium": (32, 256), "high": (64, 288)}
_SOFTENING = 4.0  # Maps that fitted a small object would show each axis's shadow apart.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class MeshShade:
    """Its maps are drawn again only when a mesh has changed, or the camera has gone far."""

    def __init__(self, gpu: Gpu) -> None:
        self._memory = Scratch(gpu)
        self._axes = {count: axes_buffer(gpu, _upwards(count)) for count, _ in _DETAIL.values()}
        self._drawn: object = None

    def views(self, eye: Eye, placed: Placed) -> list[View]:
        """Give a camera's views `among_meshes`."""
        (count, side), (low, high) = _DETAIL[eye.options.quality], placed.box
        spheres = spheres_round(eye.subject, placed)
        if not spheres:
            return []
        if spheres[0].radius < RADII_M[0]:
            spheres = [spheres[0]._replace(radius=min(_SOFTENING * spheres[0].radius, RADII_M[0]))]
        texels, axes = 2 * count * side * side, self._axes[count]
        outermost = self._memory.room("outermost", 4 * texels * len(spheres))
        lights = self._memory.buffer("end lights", 8 * count)
        each = [(*centre, 1 / radius) for centre, radius, _ in spheres]
        maps = uniform_of(
            f"{_SHADE}:ShadeMaps",
            spheres=each + [(0.0, 0.0, 0.0, 0.0)] * (len(RADII_M) - len(each)),
            low=low.tolist(),
            high=high.tolist(),
            axes=count,
            side=side,
            whole=len(spheres) - 1 if spheres[-1].holds_all else len(RADII_M),
        )
        eye.scope |= Scope(
            _SHADE, shade_maps=maps, shade_axes=axes, outermost=outermost, end_lights=lights
        )
        uniforms = eye.uniforms(eye.pose, eye.drawn_size)
        views = [View("contact", eye.drawn_size, self._memory, uniforms, (_Weigh(lights),))]
        if (state := (placed, spheres, count)) != self._drawn:
            self._drawn = state
            store = Scope("render/contact/both_ends.wgsl", fan_axes=axes, outermost_out=outermost)
            drawing = Maps("contact", side, count, store, outermost)
            views += [drawing.view(eye, x, index * texels) for index, x in enumerate(spheres)]
        return views


class _Weigh(Stage):
    lights: Buffer

    def record(self, drawing: Drawing) -> None:
        drawing.step("light")
        drawing.run(Scope(end_lights_out=self.lights), "weigh_ends", 1, hooked=True)


def _upwards(count: int) -> Iterator[Vector3]:
    """Directions spread evenly over the upper half of a sphere, on a Fibonacci spiral."""
    for index in range(count):
        up, turn = (index + 0.5) / count, index * _GOLDEN_ANGLE
        level = math.sqrt(1 - up * up)
        yield level * math.cos(turn), up, level * math.sin(turn)
