"""Showing a stage of the sky's making in the sky's place."""

from __future__ import annotations

from collections.abc import Sequence

from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.sky.paint import Pass
from skyvale.render.sky.screen import ScreenCanvas

_WGSL = "render/sky/debug.wgsl"
_SCALES = {"half_res": 2, "quarter_res": 4}


def show_stage(plan: Plan, view: View, canvas: ScreenCanvas, passes: Sequence[Pass]) -> None:
    """Paint over the view's sky pixels. A reduced pass that nothing reads is black."""
    shown = plan.options.debug or ""
    if shown == "radiance":
        view.shade(
            plan, _WGSL, "show_radiance", "sky", lobe={"roughness": plan.options.debug_roughness}
        )
    elif scale := _SCALES.get(shown.removesuffix("_alpha")):
        is_read = any(scale in each.reads.values() for each in passes)
        constants = {"SHOWS_ALPHA": shown.endswith("_alpha"), "PASS_RAN": is_read}
        view.shade(plan, _WGSL, "show_reduced", "sky", constants, reduced_image=canvas.image(scale))
