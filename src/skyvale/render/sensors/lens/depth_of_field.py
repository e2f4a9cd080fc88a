"""The passes of depth of field. `optics.wgsl` explains the method."""

from __future__ import annotations

import math
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Scope, Texture, Uniform, uniform_of
from skyvale.gpu.scratch import Size, shrunk
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage, View
from skyvale.scene.camera import SENSOR_HEIGHT_M, Lens

_FOLDER = "render/sensors/lens/"
_LARGEST_BLUR = 32 / 1080  # A disc's radius, as a share of the picture's height.
_RINGS = {"low": 4, "medium": 6, "high": 12}  # Cells from a disc's centre to its rim, at most.


class DepthOfField(Stage):
    """Blurs a view as the camera's thin lens does. `_discs` explains the numbers."""

    optics: Uniform
    rings: int
    levels: int

    @classmethod
    def of(cls, eye: Eye) -> DepthOfField | None:
        """None for a pinhole."""
        lens = eye.camera.lens
        if lens is None or lens.f_number == math.inf:
            return None
        _, rings, levels = _discs(eye)
        return cls(uniform_of(_FOLDER + "optics.wgsl:Optics", **_optics(eye, lens)), rings, levels)

    def record(self, drawing: Drawing) -> None:
        size, scratch, levels = drawing.view.size, drawing.view.scratch, self.levels
        half = shrunk(size, 2)
        tile_slots = math.prod(shrunk(half, self.rings + 1)) * levels
        written = {
            "focus": scratch.buffer("focus", 8),
            "tile_blurs": scratch.buffer("tile blurs", 4 * tile_slots),
            "cells": scratch.texture("cells", (_width_of(levels, half[0]), half[1]), "rgba32uint"),
            **{name: scratch.texture(name, half) for name in ("blurred", "veil", "opacity")},
        }
        lensed = drawing.view.texture("lensed")
        scope = Scope(
            HAS_DEPTH=drawing.depth is not None,
            optics=self.optics,
            scene_light=drawing.color,
            scene_depth=drawing.depth or drawing.color,  # Not read, in a view of sky alone.
            lensed_out=lensed,
            **written,
            **{f"{name}_out": each for name, each in written.items()},
        )

        def run(file: str, entry: str, threads: Size | int, **constants: int) -> None:
            drawing.run(scope | Scope(_FOLDER + file, **constants), entry, threads)

        drawing.commands.step("dof")
        run("optics.wgsl", "set_focus", tile_slots)
        for level in range(levels):
            run("sort.wgsl", "sort_level", shrunk(size, 2 << level), LEVEL=level)
        run("gather.wgsl", "gather", half)
        run("combine.wgsl", "combine", size)
        drawing.color = lensed


class NearestDepth(Stage):
    """Makes the drawing's depth the nearest of the samples so far.

    A pixel's mean colour goes with its nearest sample's depth. With any other, a part of a sharp
    outline's light would be spread over the background.
    """

    def record(self, drawing: Drawing) -> None:
        view, sample, depth = drawing.view, drawing.sample, drawing.depth
        if depth:
            drawing.commands.step("dof")
            drawing.depth = _nearest(view, sample)
            drawing.dispatch(
                drawing.gpu.kernel(_FOLDER + "nearest.wgsl", "keep_nearest"),
                view.size,
                sample_depth=depth,
                earlier_depth=_nearest(view, sample - 1) if sample else depth,
                nearest_out=drawing.depth,
            )


def _nearest(view: View, sample: int) -> Texture:
    return view.texture(f"nearest {sample % 2}", "r32float")


def _discs(eye: Eye) -> tuple[float, int, int]:
    """The radius of the largest in pixels, the rings of each, and how many sizes of cell."""
    largest, rings = _LARGEST_BLUR * eye.drawn_size[1], _RINGS[eye.options.quality]
    return largest, rings, max(math.ceil(math.log2(largest / rings) - 1e-9), 1)


def _optics(eye: Eye, lens: Lens) -> dict[str, Any]:
    width, height = size = eye.drawn_size
    focal_length = 0.5 * SENSOR_HEIGHT_M / eye.camera.half_extents(width / height)[1]
    if lens.focus_pixel is None and lens.focus_distance <= focal_length:
        raise SkyvaleError(
            f"a lens of {1000 * focal_length:.0f} mm cannot focus at {lens.focus_distance:g} m: "
            "Lens.focus_distance must be beyond its focal length"
        )
    largest, rings, levels = _discs(eye)
    return {
        "size": size,
        "focus_pixel": _focus_pixel(lens, eye.size, size),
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
