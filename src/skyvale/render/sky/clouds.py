"""Clouds that stand in the world: where their layer is, and drawing them in front of solids."""

from __future__ import annotations

import math
from typing import NamedTuple

from skyvale.gpu import Scope
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.view import Stage
from skyvale.render.frame.world import World
from skyvale.render.sky.canvas import area_uniform
from skyvale.render.sky.inputs import Inputs
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import Paint, Shading

_USUAL_THICKNESS_M = 1000.0  # For a sky that does not say.
_SAG_M = 300.0  # A cloud may hang this far below its base.
_OVER_GROUND_M = 50.0  # A camera up to this high sees the sky that the ground sees.
_DARK_SHARE = 0.25  # Of the layer, from its base: there the light is still that from under it.


class CloudLayer(NamedTuple):
    """The heights between which a sky with `cloud_in_front` has its clouds, as it measures them.

    Attributes:
        highest: The height of the highest solid, or of the camera.
        has_peaks: Whether any solid rises above the base.
        is_among: Whether a cloud, or what falls from one, may be in front of a solid.
    """

    base: float
    top: float
    highest: float
    has_peaks: bool
    is_among: bool

    @classmethod
    def of(cls, world: World, paint: Paint, inputs: Inputs, summit: float) -> CloudLayer | None:
        if "cloud_in_front" not in paint.program.roots:
            return None
        base = float(paint.numbers.get("cloud_base", (0.0,))[0])
        thickness = float(paint.numbers.get("cloud_thickness", (_USUAL_THICKNESS_M,))[0])
        eye, summit, weather = inputs.position[1], summit + world.origin[1], world.scene.weather
        falls = bool(weather and (weather.rain or weather.snow))
        is_among = falls or summit > base or eye > base - _SAG_M
        return cls(base, base + max(thickness, 1.0), max(summit, eye), summit > base, is_among)

    @property
    def brightening(self) -> tuple[float, float]:
        """The heights over which the light changes from that under it to that over it."""
        return self.base + _DARK_SHARE * (self.top - self.base), self.top

    def height_under(self, world: World) -> float:
        """From where the sky lights what is under the clouds, however high the camera flies."""
        (x, y, z), terrain = world.viewpoint, world.scene.terrain
        ground = float(terrain.height_at(x, z)) if terrain else 0.0
        sea = world.scene.sea.level if world.scene.sea else -math.inf
        return min(y, max(ground, sea) + _OVER_GROUND_M, self.base - _SAG_M)


class CloudsInFront(Stage):
    """Draws the cloud before a view's solids at 1 / `scale` of its size, for `through_air`."""

    scope: Scope
    shading: Shading
    scale: int

    def record(self, drawing: Drawing) -> None:
        view, (only,) = drawing.view, self.shading.passes
        width, height = (max(side // self.scale, 1) for side in view.size)
        size = width, height
        clouds = view.scratch.texture("clouds", (3 * width, height), "rgba16float")
        if not (view.shares_shading and drawing.sample):
            drawing.step("clouds in front")
            own = Scope(
                "render/sky/draw_clouds.wgsl",
                NAN_PLACE=Place.IN_FRONT.index,
                sky_area=area_uniform(((0, 0), size), size),
                front_clouds_out=clouds,
            )

            def draw(scope: Scope) -> None:
                kernel = scope.kernel(drawing.gpu, "draw_clouds", only.source)
                drawing.commands.dispatch(kernel, size, drawing.scope | scope)

            scope, rays = self.scope | own, 2 * width * height * max(view.scratch.stack, 1)
            drawing.recording.checks += self.shading.run(drawing.commands, only, rays, scope, draw)
        drawing.scope |= Scope("render/sky/through_clouds.wgsl", front_clouds=clouds)
