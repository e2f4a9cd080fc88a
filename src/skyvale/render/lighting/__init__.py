"""Lighting the surfaces that the features stored."""

from __future__ import annotations

from skyvale.render.feature import Feature
from skyvale.render.job import Job
from skyvale.render.plan import Plan
from skyvale.render.view import View

_NEARBY = "render/lighting/nearby.wgsl"
_OCCLUSION_PAIRS = {"low": 0, "medium": 3, "high": 8}


def prepare_lighting(job: Job) -> None:
    if job.scene.terrain is not None:
        job.add_hook("render/lighting/land.wgsl")
    if job.options.debug == "wind":
        job.add_hook("render/lighting/paint_wind.wgsl")


def light_surfaces(plan: Plan, view: View, has_water: bool, unresolved: Feature | None) -> None:
    """Light solids into the view's colour, and those under water into its spare texture.

    An `unresolved` feature is all that the view shows. Its surfaces are lit as they are found.
    """
    paths: tuple[str, ...] = ("render/lighting/light.wgsl",)
    pairs = _OCCLUSION_PAIRS[plan.options.quality]
    if pairs and view.kind == "camera" and plan.environment.ambient_occlusion:
        paths += (_NEARBY,)
        view.resources["nearby_map"] = nearby = view.texture("nearby", "r32uint")
        plan.commands.step("ambient occlusion")
        find = plan.gpu.kernel(_NEARBY, "find_occlusion", PAIRS=pairs)
        plan.commands.dispatch(find, view.size, view.resources, nearby_out=nearby)
    plan.commands.step(view.step("lighting"))
    kernel = paths, "light"
    constants = {"LIGHT_COUNT": plan.light_count}
    if unresolved:
        view.onward = (*paths, "render/lighting/at_once.wgsl"), constants
        view.resources["medium"] = {"air": 1.0}
        unresolved.resolve(plan, view)
        return
    view.shade(plan, *kernel, "dry", constants, medium={"air": 1.0})
    if has_water:
        view.shade(plan, *kernel, "bed", constants, medium={"air": 0.0}, color_out=view.spare)
