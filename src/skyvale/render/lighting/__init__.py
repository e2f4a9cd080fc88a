"""Lighting the surfaces that the features stored."""

from __future__ import annotations

from skyvale.gpu import uniform_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.horizon import FADE, has_ground, has_set
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import MOST_LIGHTS, Job
from skyvale.scene.light import DirectionalLight

_NEARBY = "render/lighting/occlusion.wgsl"
_OCCLUSION_PAIRS = {"low": 0, "medium": 3, "high": 8}
_RIDGES = "render/lighting/ridges.wgsl"
_RIDGE_STEPS = {"low": 24, "medium": 48, "high": 96}


def prepare_lighting(job: Job) -> None:
    if job.scene.terrain is not None:
        job.add_hook("render/lighting/land.wgsl")
        albedo = job.scene.biome.ground.mean
        job.resources["land_light"] = uniform_of(
            "render/lighting/land.wgsl:LandLight", albedo=albedo
        )
        _prepare_ridges(job)
    if has_ground(job.scene):
        job.add_hook("render/lighting/setting.wgsl")
    if job.options.debug == "wind":
        job.add_hook("render/lighting/paint_wind.wgsl")


def _prepare_ridges(job: Job) -> None:
    shares = [_blocked_share(light, index) for index, light in enumerate(job.lights)]
    if any(shares):
        steps = _RIDGE_STEPS[job.options.quality]
        shares += [0.0] * (MOST_LIGHTS - len(shares))
        each = [(share, steps if share else 0, 0.0, 0.0) for share in shares]
        job.add_hook(_RIDGES)
        job.resources["ridges"] = uniform_of(f"{_RIDGES}:Ridges", each=each)


def _blocked_share(light: DirectionalLight, index: int) -> float:
    """How much of a light the march may take. One without shadows meets the land as it sets."""
    if has_set(light):
        return 0.0
    if light.shadows:
        return float(index > 0)
    return min(max(1.0 - light.unit_direction[1] / FADE, 0.0), 1.0)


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
        view.onward = (*paths, "render/lighting/forward.wgsl"), constants
        view.resources["medium"] = {"air": 1.0}
        unresolved.resolve(plan, view)
        return
    view.shade(plan, *kernel, "dry", constants, medium={"air": 1.0})
    if has_water:
        view.shade(plan, *kernel, "bed", constants, medium={"air": 0.0}, color_out=view.spare)
