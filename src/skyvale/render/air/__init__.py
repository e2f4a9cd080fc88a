"""Haze and fog between the view and what it shows."""

from __future__ import annotations

from skyvale.render.job import Job


def prepare_air(job: Job) -> None:
    haze, fog = job.scene.environment.haze, job.scene.environment.fog
    if haze:
        job.add_hook("render/air/haze.wgsl")
        job.resources["haze"] = job.commands.uniform(
            "render/air/haze.wgsl:Haze",
            extinction=[1.0 / distance for distance in haze.distance],
            thinning=1.0 / haze.scale_height,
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
