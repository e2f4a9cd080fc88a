"""The background, and the light that it gives."""

from __future__ import annotations

from skyvale.gpu import Gpu
from skyvale.render.job import Job
from skyvale.render.view import View

_FLAT = "render/sky/flat.wgsl"


class SkyRenderer:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu

    def prepare(self, job: Job, lit: bool) -> None:
        job.add_hook(_FLAT)
        color = job.scene.environment.flat_background()
        job.resources["flat_sky"] = job.commands.uniform(f"{_FLAT}:FlatSky", color=color)

    def draw(self, job: Job, view: View) -> None:
        job.commands.step(view.step("sky"))
        view.shade(job, _FLAT, "draw_flat_sky", "sky")
