"""Showing a stage of the sky's making in the sky's place."""

from __future__ import annotations

from collections.abc import Sequence

from skyvale.gpu import Plan, Scope
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.options import Debug
from skyvale.render.sky.canvas import Canvas
from skyvale.render.sky.paint import Pass

_WGSL = "render/sky/debug.wgsl"
_SCALES = {"half_res": 2, "quarter_res": 4}


class SkyDebug(Plan):
    shown: Debug
    roughness: float

    def record(self, drawing: Drawing, canvas: Canvas, passes: Sequence[Pass]) -> None:
        """Paint over the view's sky pixels. A reduced pass that nothing reads is black."""
        own = Scope(_WGSL, color_out=drawing.color)
        if self.shown == "radiance":
            drawing.shade(own | Scope(lobe={"roughness": self.roughness}), "show_radiance", "sky")
        elif scale := _SCALES.get(self.shown.removesuffix("_alpha")):
            own |= Scope(
                SHOWS_ALPHA=self.shown.endswith("_alpha"),
                PASS_RAN=any(scale in each.reads.values() for each in passes),
                reduced_image=canvas.image(scale),
            )
            drawing.shade(own, "show_reduced", "sky")
