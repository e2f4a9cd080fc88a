"""The order of a frame, from the sky's light to the finished bytes."""

from __future__ import annotations

from typing import Any

from skyvale.gpu import Gpu, Readback, Texture
from skyvale.render.features import FEATURES
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import CENTRE, Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.lighting import light_surfaces, prepare_lighting
from skyvale.render.lighting.air import aim_shafts, prepare_air, trace_shafts
from skyvale.render.lighting.shadows import Cascades
from skyvale.render.post import Finisher
from skyvale.render.raster.rasterizer import Rasterizer
from skyvale.render.raster.samples import Sampling
from skyvale.render.raster.visibility import find_visible
from skyvale.render.sensors.aovs import (
    Output,
    expect_motion,
    look_back,
    wanted_truths,
    write_truths,
)
from skyvale.render.sensors.lens import DepthOfField
from skyvale.render.sky import SkyRenderer
from skyvale.render.water import Water


class Painter:
    """Records frames. It keeps uploads and commands, and nothing of earlier pictures."""

    def __init__(self, gpu: Gpu) -> None:
        rasterizer = self._rasterizer = Rasterizer(gpu)
        self.sky = SkyRenderer(gpu)
        self._features = [kind(gpu) for kind in FEATURES]
        self._view = View("camera", "camera", rasterizer)
        self._truth_view = View("truth", "camera", rasterizer)
        self._shaft_view = View("shafts", "camera", rasterizer)
        self._cascades = Cascades(rasterizer)
        self._water = Water(rasterizer)
        self._lens = DepthOfField(gpu)
        self._finisher = Finisher(gpu)
        self._begun: list[dict[str, Any]] = []

    def paint(self, job: Job, keep_linear: bool) -> dict[str, Readback]:
        """Record a frame, and the read-back of its "picture" and other outputs."""
        for resources in self._begun:  # Or the last scene's maps would outlive it by a frame.
            resources.clear()
        self._begun = job.begun
        with self._rasterizer.watching(job):
            self._prepare(job)
            color, outputs = job.draw(self._draw_frame)
        results = {name: job.commands.read(*x) for name, x in outputs.items() if name != "picture"}
        results["picture"] = self.sky.read_checked(job, outputs["picture"])
        if keep_linear:
            results["linear"] = job.commands.read_texture(color)
        return results

    def _prepare(self, job: Job) -> None:
        """Bring what lasts up to date, aim the views, and so complete the plan."""
        options, water = job.options, self._water
        self._shown = [feature for feature in self._features if feature.prepare(job)]
        job.note(*self._shown)
        has_solids = water.prepare(job) or bool(self._shown)
        self.sky.prepare(job, lit=has_solids or options.debug == "radiance")
        if has_solids:
            prepare_air(job)
            prepare_lighting(job)
            self._cascades.aim(job, self._shown)
            aim_shafts(job, self._shaft_view)
        if water.shows:
            self.sky.aim(job, water.mirror, water.mirror_pose)
        self._sampling = Sampling(options, has_solids)
        self._view.aim(job, options.drawn_size, job.pose, jitters=self._sampling.jitters)
        self.sky.aim(job, self._view, job.pose)
        self._lens.prepare(job)
        # Ground truth needs a sample at the centre of every pixel of the finished picture.
        is_centred = self._sampling.jitters == (CENTRE,) and options.drawn_size == options.size
        self._truthful = self._view if is_centred else self._truth_view
        if wanted_truths(job):
            if not is_centred:
                pose = Pose.of_camera(job.scene.camera, options.size, job.origin)
                self._truth_view.aim(job, options.size, pose)
            look_back(job, self._truthful)

    def _draw_frame(self, plan: Plan) -> tuple[Texture, dict[str, Output]]:
        """The linear light, and the outputs."""
        self._cascades.draw(plan, self._shown)
        trace_shafts(plan, self._shaft_view)
        if self._water.shows:
            mirror = self._water.mirror
            mirror.begin(plan)
            mirror.color = mirror.resources["color_out"] = mirror.texture("color")
            self._draw(plan, mirror)
        color = self._draw_samples(plan)
        outputs = self._truths(plan) if wanted_truths(plan) else {}
        color = self._lens.apply(plan, self._view, color)
        width, height = size = plan.options.size
        picture = self._finisher.apply(plan, color, size, lambda: self._view.spare)
        outputs["picture"] = picture, (height, width, 3 + plan.options.transparent), "u1"
        return color, outputs

    def _draw_samples(self, plan: Plan) -> Texture:
        view, sampling = self._view, self._sampling
        for sample in range(len(sampling.jitters)):
            view.begin(plan, sample)
            view.color = view.resources["color_out"] = sampling.begin(view)
            if view is self._truthful:
                expect_motion(plan, view)
            self._draw(plan, view, sampling.hooks)
            color = sampling.end(plan, view)
            if len(sampling.jitters) > 1:
                self._lens.add_sample(plan, view)
        return color

    def _draw(self, plan: Plan, view: View, hooks: tuple[str, ...] = ()) -> None:
        has_water = self._water.shows_in(view)
        keeps_surfaces = self._water.shows or (view is self._truthful and wanted_truths(plan))
        at_once = [feature.name for feature in self._shown] == ["mesh"] and not keeps_surfaces
        if at_once:
            find_visible(plan, view, self._shown, hooks)
        else:
            self._find_surfaces(plan, view, hooks)
        self.sky.draw(plan, view)
        if self._shown:
            light_surfaces(plan, view, has_water, self._shown[0] if at_once else None)
        if has_water:
            self._water.shade(plan, view)
        for feature in self._shown:
            if view.kind in feature.views:
                feature.blend(plan, view)

    def _find_surfaces(self, plan: Plan, view: View, hooks: tuple[str, ...] = ()) -> None:
        if self._shown or self._water.shows:
            find_visible(plan, view, self._shown, hooks + self._water.hooks_for(view))
        for feature in self._shown:
            if view.kind in feature.views:
                plan.commands.step(view.step(f"{feature.name} surfaces"))
                feature.resolve(plan, view)

    def _truths(self, plan: Plan) -> dict[str, Output]:
        view = self._truthful
        if view is self._truth_view:
            view.begin(plan)
            expect_motion(plan, view)
            self._find_surfaces(plan, view)
        if self._water.shows:
            self._water.resolve(plan, view)
        return write_truths(plan, view)
