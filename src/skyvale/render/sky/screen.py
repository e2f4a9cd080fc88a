"""The background of a view."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from skyvale.gpu import Commands, Indirect, Texture
from skyvale.gpu.scratch import shrunk
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.sky.canvas import Canvas, Columns, as_columns, world_to_sky
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import Pass
from skyvale.scene.environment import Environment

SCREEN = "render/sky/screen.wgsl"
_OPEN_CELLS = "render/sky/open_cells.wgsl"


class ScreenCanvas(Canvas):
    """It draws only what shows: the view's sky pixels, and the reduced texels that they read."""

    def __init__(self, plan: Plan, view: View) -> None:
        super().__init__(plan.gpu, SCREEN, view.size, Place.SCREEN)
        self._plan, self._view = plan, view
        self._cell = 0
        self._groups: dict[int, Indirect] = {}

    def image(self, scale: int = 1) -> Texture:
        if scale == 1:
            return self._view.color
        return self._view.scratch.texture(("sky", scale), self._size_at(scale), self.format)

    def due(self, passes: Sequence[Pass]) -> Sequence[Pass]:
        """The passes that this sample of the view needs. Multisampling shares the reduced ones."""
        options, view = self._plan.options, self._view
        if options.antialiasing == "msaa4" and options.supersample == 1 and view.kind == "camera":
            return passes[-1:] if view.sample else passes
        if view.has_depth and len(passes) > 1:
            # A tap reaches one texel of its pass, which is a little over `scale` pixels.
            self._cell = 2 * sum(each.scale for each in passes[:-1]) + 2
            cells, groups = self._cells(), view.scratch.buffer("sky groups", 32)
            commands, counts = self._plan.commands, self.gpu.profile.runs_both_branches
            if counts:  # There a texel that is left out still costs the shader's whole length.
                commands.clear(groups)
                self._groups = {2: Indirect(groups), 4: Indirect(groups, 16)}
            find = self.gpu.kernel(
                _OPEN_CELLS, "find_open_cells", CELL=self._cell, COUNTS_GROUPS=counts
            )
            targets = {"open_cells_out": cells, "open_groups": groups}
            commands.dispatch(find, cells.size, view.resources, **targets)
        return passes

    def _threads(self, scale: int) -> tuple[int, int] | Indirect:
        return self._groups.get(scale) or super()._threads(scale)

    def _cells(self) -> Texture:
        size = shrunk(self._view.size, self._cell)
        return self._view.scratch.texture("sky cells", size, "rgba8unorm")

    def record(
        self,
        commands: Commands,
        scale: int,
        files: tuple[str, ...],
        source: str,
        constants: Mapping[str, Any],
        derivatives: bool,
        /,
        **bound: Any,
    ) -> None:
        view = self._view
        if scale == 1 and not derivatives:
            bound.update(sky_area=self.area_uniform(1), color_out=view.color)
            view.shade(self._plan, files, "draw_pixels", "sky", constants, source, **bound)
            return
        if view.has_depth:
            bound["depth_map"] = view.depth
            if scale == 1:
                files += ("render/sky/open_pixels.wgsl",)
            elif self._cell:
                files += (_OPEN_CELLS,)
                constants = {**constants, "CELL": self._cell}
                bound["open_cells"] = self._cells()
        bound["view"] = view.resources["view"]
        super().record(commands, scale, files, source, constants, derivatives, **bound)


def view_rays(pose: Pose, size: tuple[int, int], environment: Environment) -> Columns:
    """The matrix from the view's rays to EYEDIR."""
    if not environment.sky_custom_fov:
        return world_to_sky(environment.sky_rotation)
    (width, height), focal, (x, y) = size, pose.focal, pose.centre
    zoom = math.tan(math.radians(min(environment.sky_custom_fov, 179.9)) / 2) * 2 * focal / height
    # In the view's own axes: take the shift out, then scale the tangents.
    lens = np.diag([zoom, zoom, 1.0])
    lens[:2, 2] = zoom * (width / 2 - x) / focal, zoom * (y - height / 2) / focal
    axes = np.array(pose.axes)
    return as_columns(environment.sky_basis().T @ axes.T @ lens @ axes)
