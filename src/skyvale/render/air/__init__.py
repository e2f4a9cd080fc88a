"""Haze and fog between the view and what it shows."""

from __future__ import annotations

from skyvale.render.job import Job
from skyvale.render.view import Pose, View

_SHAFTS = "render/air/shafts.wgsl"
# Rays up the picture, and slices along each: a multiple of SLICES_A_ROW.
_SHAFT_DETAIL = {"low": (18, 16), "medium": (90, 48), "high": (180, 96)}


def prepare_air(job: Job) -> None:
    haze, fog = job.scene.environment.haze, job.scene.environment.fog
    if haze:
        job.add_hook("render/air/haze.wgsl")
        if haze.mist_distance:
            job.add_hook("render/air/banks.wgsl")
        job.resources["haze"] = job.commands.uniform(
            "render/air/layers.wgsl:Haze",
            extinction=[1.0 / distance for distance in haze.distance],
            mist_extinction=1.0 / haze.mist_distance if haze.mist_distance else 0.0,
            thinning=(1.0 / haze.scale_height, 1.0 / haze.mist_height),
            base=haze.base_height,
        )
    if fog:
        job.add_hook("render/air/fog.wgsl")
        job.resources["fog_settings"] = job.commands.uniform(
            "render/air/fog.wgsl:Fog",
            color=[channel * fog.energy for channel in fog.color],
            density=fog.density,
            by_depth=fog.mode == "depth",
            depth_begin=fog.depth_begin,
            depth_end=fog.depth_end,
            depth_curve=fog.depth_curve,
            height=fog.height,
            height_density=fog.height_density,
            aerial_perspective=fog.aerial_perspective,
            sun_scatter=fog.sun_scatter,
        )


def trace_shafts(job: Job, view: View) -> None:
    """Once the shadows are drawn, find how much of the haze is sunlit. `view` is for this alone."""
    if not (job.scene.environment.haze and job.lights and job.lights[0].shadows):
        return
    (width, height), (most_rows, slices) = (
        job.options.drawn_size,
        _SHAFT_DETAIL[job.options.quality],
    )
    spacing = max(min(width, height) / most_rows, max(width, height) / 512, 4.0)
    rays = max(round(width / spacing), 1), max(round(height / spacing), 1)
    view.aim(job, rays, Pose.of_camera(job.scene.camera, rays))
    size = 8 * rays[0], slices // 8 * rays[1]
    table = view.scratch.texture("shafts", size, "rgba8unorm")
    shafts = job.commands.uniform(f"{_SHAFTS}:Shafts", rays=rays, slices=slices)
    job.commands.step("light shafts")
    kernel = job.gpu.kernel((_SHAFTS, *job.hooks), "trace_shafts")
    job.commands.dispatch(kernel, rays, view.resources, shafts=shafts, shaft_table_out=table)
    job.add_hook(_SHAFTS)
    job.resources.update(shafts=shafts, shaft_view=view.resources["view"], shaft_table=table)
