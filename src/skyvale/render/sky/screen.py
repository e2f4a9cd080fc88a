"""The background of a view."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from skyvale.gpu import Commands, Indirect, Scope, Texture
from skyvale.gpu.scratch import shrunk
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import Stage
from skyvale.render.sky.canvas import Canvas, Columns, as_columns, world_to_sky
from skyvale.render.sky.clouds import CloudsInFront
from skyvale.render.sky.debug import SkyDebug
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import Pass, Shading
from skyvale.scene.environment import Environment

_SCREEN = "render/sky/screen.wgsl"
_OPEN_CELLS = "render/sky/open_cells.wgsl"


class ScreenSky(Stage):
    """Fills a view's sky pixels: with a shader, or without `shading` with one colour."""

    scope: Scope
    shading: Shading | None = None
    debug: SkyDebug | None = None
    in_front: CloudsInFront | None = None

    def record(self, drawing: Drawing) -> None:
        if self.in_front and drawing.depth:
            self.in_front.record(drawing)
        drawing.step("sky")
        canvas = _ScreenCanvas(drawing)
        if self.shading is None:
            canvas.shade(self.scope | Scope(_SCREEN, "render/sky/flat.wgsl"))
            return
        shading = replace(self.shading, passes=canvas.due(self.shading.passes))
        drawing.recording.checks += canvas.draw(drawing.commands, shading, self.scope)
        if self.debug:
            self.debug.record(drawing, canvas, shading.passes)


class _ScreenCanvas(Canvas):
    """It draws only what shows: the view's sky pixels, and the reduced texels that they read."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing.view.scratch, _SCREEN, drawing.view.size, Place.SCREEN)
        self._drawing = drawing
        self._cell = 0
        self._groups: dict[int, Indirect] = {}

    def image(self, scale: int = 1) -> Texture:
        return self._drawing.color if scale == 1 else super().image(scale)

    def due(self, passes: tuple[Pass, ...]) -> tuple[Pass, ...]:
        """The passes that this sample of the view needs. Multisampling shares the reduced ones."""
        drawing = self._drawing
        if drawing.view.shares_shading:
            return passes[-1:] if drawing.sample else passes
        if drawing.depth and len(passes) > 1:
            # A tap reaches one texel of its pass, which is a little over `scale` pixels.
            self._cell = 2 * sum(each.scale for each in passes[:-1]) + 2
            cells, groups = self._cells(), self.scratch.buffer("sky groups", 32)
            counts = drawing.gpu.profile.runs_both_branches
            if counts:  # There a texel that is left out still costs the shader's whole length.
                drawing.commands.clear(groups)
                self._groups = {2: Indirect(groups), 4: Indirect(groups, 16)}
            find = drawing.gpu.kernel(
                _OPEN_CELLS, "find_open_cells", CELL=self._cell, COUNTS_GROUPS=counts
            )
            drawing.dispatch(find, cells.size, open_cells_out=cells, open_groups=groups)
        return passes

    def shade(self, scope: Scope, source: str = "") -> None:
        scope |= Scope(sky_area=self.area_uniform(1), color_out=self.image())
        self._drawing.shade(scope, "draw_pixels", "sky", source)

    def record(self, commands: Commands, each: Pass, scope: Scope) -> None:
        drawing = self._drawing
        if each.scale == 1 and not each.translation.needs_derivatives:
            self.shade(scope, each.source)
            return
        scope |= Scope(view=drawing.view.uniforms[drawing.sample])
        if drawing.depth:
            scope |= Scope(depth_map=drawing.depth)
            if each.scale == 1:
                scope |= Scope("render/sky/open_pixels.wgsl")
            elif self._cell:
                scope |= Scope(_OPEN_CELLS, CELL=self._cell, open_cells=self._cells())
        super().record(commands, each, scope)

    def _threads(self, scale: int) -> tuple[int, int] | Indirect:
        return self._groups.get(scale) or super()._threads(scale)

    def _cells(self) -> Texture:
        return self.scratch.texture("sky cells", shrunk(self.size, self._cell), "rgba8unorm")


def view_rays(pose: Pose, size: tuple[int, int], environment: Environment, zooms: bool) -> Columns:
    """The matrix from the view's rays to EYEDIR. Only if it `zooms` does a custom fov count."""
    if not (zooms and environment.sky_custom_fov):
        return world_to_sky(environment.sky_rotation)
    (width, height), focal, (x, y) = size, pose.focal, pose.centre
    zoom = math.tan(math.radians(min(environment.sky_custom_fov, 179.9)) / 2) * 2 * focal / height
    # In the view's own axes: take the shift out, then scale the tangents.
    lens = np.diag([zoom, zoom, 1.0])
    lens[:2, 2] = zoom * (width / 2 - x) / focal, zoom * (y - height / 2) / focal
    axes = np.array(pose.axes)
    return as_columns(environment.sky_basis().T @ axes.T @ lens @ axes)
