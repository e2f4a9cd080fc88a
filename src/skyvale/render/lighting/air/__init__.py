"""Haze and fog between the view and what it shows."""

from __future__ import annotations

from skyvale.gpu import uniform_of
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job

_SHAFTS = "render/lighting/air/shafts.wgsl"
# Rays up the picture, and slices along each: a multiple of SLICES_A_ROW.
_SHAFT_DETAIL = {"low": (18, 16), "medium": (90, 48), "high": (180, 96)}


def prepare_air(job: Job) -> None:
    haze, fog = job.scene.environment.haze, job.scene.environment.fog
    if haze:
        job.add_hook("render/lighting/air/haze.wgsl")
        if haze.mist_distance:
            job.add_hook("render/lighting/air/banks.wgsl")
        job.resources["haze"] = uniform_of(
            "render/lighting/air/layers.wgsl:Haze",
            extinction=[1.0 / distance for distance in haze.distance],
            mist_extinction=1.0 / haze.mist_distance if haze.mist_distance else 0.0,
            thinning=(1.0 / haze.scale_height, 1.0 / haze.mist_height),
            base=haze.base_height - job.origin[1],
        )
    if fog:
        job.add_hook("render/lighting/air/fog.wgsl")
        job.resources["fog_settings"] = uniform_of(
            "render/lighting/air/fog.wgsl:Fog",
            color=[channel * fog.energy for channel in fog.color],
            density=fog.density,
            by_depth=fog.mode == "depth",
            depth_begin=fog.depth_begin,
            depth_end=fog.depth_end,
            depth_curve=fog.depth_curve,
            height=fog.height - job.origin[1],
            height_density=fog.height_density,
            aerial_perspective=fog.aerial_perspective,
            sun_scatter=fog.sun_scatter,
        )


def aim_shafts(job: Job, view: View) -> None:
    """Give the frame its table of how much of the haze is sunlit. `view` is for this alone."""
    if not (job.scene.environment.haze and job.lights and job.lights[0].shadows):
        return
    (width, height), (most_rows, slices) = (
        job.options.drawn_size,
        _SHAFT_DETAIL[job.options.quality],
    )
    spacing = max(min(width, height) / most_rows, max(width, height) / 512, 4.0)
    rays = max(round(width / spacing), 1), max(round(height / spacing), 1)
    view.aim(job, rays, Pose.of_camera(job.scene.camera, rays, job.origin))
    size = 8 * rays[0], slices // 8 * rays[1]
    table = view.scratch.texture("shafts", size, "rgba8unorm")
    shafts = uniform_of(f"{_SHAFTS}:Shafts", rays=rays, slices=slices)
    job.add_hook(_SHAFTS)
    job.resources.update(shafts=shafts, shaft_view=view.jittered[0], shaft_table=table)


def trace_shafts(plan: Plan, view: View) -> None:
    """Fill that table, once the shadows are drawn."""
    if table := plan.resources.get("shaft_table"):
        view.begin(plan)
        plan.commands.step("light shafts")
        kernel = plan.gpu.kernel(plan.hooks, "trace_shafts")
        plan.commands.dispatch(kernel, view.size, view.resources, shaft_table_out=table)
