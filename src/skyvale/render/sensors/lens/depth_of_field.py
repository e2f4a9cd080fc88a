"""The passes of depth of field. `optics.wgsl` explains the method."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Gpu, Texture, uniform_of
from skyvale.gpu.scratch import Scratch, Size, shrunk
from skyvale.scene.camera import SENSOR_HEIGHT_M, Lens

if TYPE_CHECKING:
    from skyvale.render.frame.options import Options
    from skyvale.render.frame.plan import Plan
    from skyvale.render.frame.view import View
    from skyvale.render.frame.world import Job

_FOLDER = "render/sensors/lens/"
_LARGEST_BLUR = 32 / 1080  # A disc's radius, as a share of the picture's height.
_RINGS = {"low": 4, "medium": 6, "high": 12}  # Cells from a disc's centre to its rim, at most.


class DepthOfField:
    """Blurs a view as the camera's thin lens does."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._scratch = Scratch(gpu)

    def prepare(self, job: Job) -> None:
        lens = job.scene.camera.lens
        if lens and lens.f_number < math.inf:
            job.resources["optics"] = uniform_of(
                _FOLDER + "optics.wgsl:Optics", **_optics(job, lens)
            )

    def add_sample(self, plan: Plan, view: View) -> None:
        """Call after each drawing of a view that is drawn several times.

        A pixel's mean colour goes with its nearest sample's depth. With any other, a part of a
        sharp outline's light would be spread over the background.
        """
        if "optics" in plan.resources and view.has_depth:
            plan.commands.step("dof")
            plan.commands.dispatch(
                self._gpu.kernel(_FOLDER + "nearest.wgsl", "keep_nearest"),
                view.size,
                sample_depth=view.depth,
                earlier_depth=self._nearest(view, view.sample - 1) if view.sample else view.depth,
                nearest_out=self._nearest(view, view.sample),
            )

    def apply(self, plan: Plan, view: View, color: Texture) -> Texture:
        """`color` itself at a pinhole; otherwise a texture that the next call writes again."""
        if "optics" not in plan.resources:
            return color
        depth = color  # Bound but not read, in a view of sky alone.
        if view.has_depth:
            depth = self._nearest(view, view.sample) if view.sample else view.depth
        size, scratch, commands = color.size, self._scratch, plan.commands
        half, (_, rings, levels) = shrunk(size, 2), _discs(plan.options)
        tile_slots = math.prod(shrunk(half, rings + 1)) * levels
        resources = {
            "optics": plan.resources["optics"],
            "scene_light": color,
            "scene_depth": depth,
            "linear_clamp": self._gpu.sampler(),
        }
        written = {
            "focus": scratch.buffer("focus", 8),
            "tile_blurs": scratch.buffer("tile blurs", 4 * tile_slots),
            "cells": scratch.texture("cells", (_width_of(levels, half[0]), half[1]), "rgba32uint"),
            **{name: scratch.texture(name, half) for name in ("blurred", "veil", "opacity")},
        }
        lensed = scratch.texture("lensed", size)
        resources |= written | {f"{name}_out": each for name, each in written.items()}

        def run(file: str, entry: str, threads: Size | int, **constants: int) -> None:
            kernel = self._gpu.kernel(
                _FOLDER + file, entry, "", HAS_DEPTH=view.has_depth, **constants
            )
            commands.dispatch(kernel, threads, resources, lensed_out=lensed)

        commands.step("dof")
        run("optics.wgsl", "set_focus", tile_slots)
        for level in range(levels):
            run("sort.wgsl", "sort_level", shrunk(size, 2 << level), LEVEL=level)
        run("gather.wgsl", "gather", half)
        run("combine.wgsl", "combine", size)
        return lensed

    def _nearest(self, view: View, sample: int) -> Texture:
        return self._scratch.texture(("nearest", sample % 2), view.size, "r32float")


def _discs(options: Options) -> tuple[float, int, int]:
    """The radius of the largest in pixels, the rings of each, and how many sizes of cell."""
    largest, rings = _LARGEST_BLUR * options.drawn_size[1], _RINGS[options.quality]
    return largest, rings, max(math.ceil(math.log2(largest / rings) - 1e-9), 1)


def _optics(job: Job, lens: Lens) -> dict[str, Any]:
    width, height = size = job.options.drawn_size
    focal_length = 0.5 * SENSOR_HEIGHT_M / job.scene.camera.half_extents(width / height)[1]
    if lens.focus_pixel is None and lens.focus_distance <= focal_length:
        raise SkyvaleError(
            f"a lens of {1000 * focal_length:.0f} mm cannot focus at {lens.focus_distance:g} m: "
            "Lens.focus_distance must be beyond its focal length"
        )
    largest, rings, levels = _discs(job.options)
    return {
        "size": size,
        "focus_pixel": _focus_pixel(lens, job.options.size, size),
        "focus_distance": lens.focus_distance,
        "focal_length": focal_length,
        "aperture": 0.5 * focal_length / lens.f_number * height / SENSOR_HEIGHT_M,
        "largest_blur": largest,
        "rings": rings,
        "levels": levels,
    }


def _focus_pixel(lens: Lens, picture: Size, drawn: Size) -> Size:
    """The drawn pixel that lies under the picture's, or (-1, -1)."""
    if lens.focus_pixel is None:
        return -1, -1
    x, y = map(math.floor, lens.focus_pixel)
    if not (0 <= x < picture[0] and 0 <= y < picture[1]):
        raise SkyvaleError(
            f"Lens.focus_pixel ({x}, {y}) is outside the picture of {picture[0]} × {picture[1]}"
        )
    return int((x + 0.5) * drawn[0] / picture[0]), int((y + 0.5) * drawn[1] / picture[1])


def _width_of(levels: int, first_width: int) -> int:
    """Of levels side by side, each half as wide as the one before, with room for rounding."""
    return 2 * first_width - (2 * first_width >> levels) + levels
