"""Lighting the surfaces that the features stored."""

from __future__ import annotations

from skyvale.render.job import Job
from skyvale.render.view import View


def prepare_lighting(job: Job) -> None:
    if job.scene.terrain is not None:
        job.add_hook("render/lighting/land.wgsl")
    if job.options.debug == "wind":
        job.add_hook("render/lighting/paint_wind.wgsl")


def light_surfaces(job: Job, view: View, has_water: bool) -> None:
    """Light solids into the view's colour, and those under water into its "bed" texture."""
    job.commands.step(view.step("lighting"))
    kernel = "render/lighting/light.wgsl", "light"
    constants = {"LIGHT_COUNT": len(job.lights)}
    view.shade(job, *kernel, "dry", constants, medium={"air": 1.0})
    if has_water:
        view.shade(job, *kernel, "bed", constants, medium={"air": 0.0}, color_out=view.texture("bed"))
