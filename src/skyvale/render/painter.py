"""The order of a frame, from the sky's light to the finished bytes."""

from __future__ import annotations

from typing import Any

from skyvale.gpu import Gpu, Readback, Texture
from skyvale.render.air import prepare_air, trace_shafts
from skyvale.render.feature import Feature
from skyvale.render.features import FEATURES
from skyvale.render.finish import Finisher
from skyvale.render.job import Job
from skyvale.render.lens import DepthOfField
from skyvale.render.lighting import light_surfaces, prepare_lighting
from skyvale.render.rasterizer import Rasterizer
from skyvale.render.shadows import Cascades
from skyvale.render.sky import SkyRenderer
from skyvale.render.truth import expect_motion, read_truths, wanted_truths
from skyvale.render.view import Pose, View
from skyvale.render.visibility import find_visible
from skyvale.render.visibility.samples import CENTRE, Sampling
from skyvale.render.water import Water


class Painter:
    """Records frames. It keeps what it has uploaded, and nothing of earlier pictures."""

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
        self._aimed: list[dict[str, Any]] = []

    def paint(self, job: Job, keep_linear: bool) -> dict[str, Readback]:
        """Record a frame, and the read-back of its "picture" and other outputs."""
        for resources in self._aimed:  # Or the last scene's maps would outlive it by a frame.
            resources.clear()
        self._aimed = job.aimed
        with self._rasterizer.watching(job):
            return self._paint(job, keep_linear)

    def _paint(self, job: Job, keep_linear: bool) -> dict[str, Readback]:
        options, commands = job.options, job.commands
        features = [feature for feature in self._features if feature.prepare(job)]
        has_water = self._water.prepare(job)
        has_solids = bool(features) or has_water
        self.sky.prepare(job, lit=has_solids or options.debug == "radiance")
        if has_solids:
            prepare_air(job)
            prepare_lighting(job)
            self._cascades.draw(job, features)
            trace_shafts(job, self._shaft_view)
        if has_water:
            self._draw(job, self._water.aim_mirror(job), features)

        sampling = Sampling(job, has_solids)
        color = self._draw_samples(job, features, sampling)
        results = self._truths(job, features, sampling) if wanted_truths(job) else {}
        color = self._lens.apply(job, self._view, color)
        if keep_linear:
            results["linear"] = commands.read_texture(color)
        width, height = options.size
        picture = self._finisher.apply(job, color, options.size)
        results["picture"] = commands.read(picture, (height, width, 3 + options.transparent), "u1")
        return results

    def _draw_samples(self, job: Job, features: list[Feature], sampling: Sampling) -> Texture:
        view, size = self._view, job.options.drawn_size
        pose = Pose.of_camera(job.scene.camera, size)
        for view.sample, jitter in enumerate(sampling.jitters):
            view.aim(job, size, pose, jitter=jitter)
            view.color = view.resources["color_out"] = sampling.begin(view, view.sample)
            if self._is_own_truth(job, sampling):
                expect_motion(job, view)
            self._draw(job, view, features, sampling.hooks)
            color = sampling.end(view, view.sample)
            if len(sampling.jitters) > 1:
                self._lens.add_sample(job, view)
        return color

    def _draw(
        self, job: Job, view: View, features: list[Feature], hooks: tuple[str, ...] = ()
    ) -> None:
        has_water = self._water.shows_in(view)
        if features or self._water.shows:
            self._find_surfaces(job, view, features, hooks)
        self.sky.draw(job, view)
        if features:
            light_surfaces(job, view, has_water)
        if has_water:
            self._water.shade(job, view)
        for feature in features:
            if view.kind in feature.views:
                feature.blend(job, view)

    def _find_surfaces(
        self, job: Job, view: View, features: list[Feature], hooks: tuple[str, ...] = ()
    ) -> None:
        find_visible(job, view, features, hooks + self._water.hooks_for(view))
        for feature in features:
            if view.kind in feature.views:
                job.commands.step(view.step(f"{feature.name} surfaces"))
                feature.resolve(job, view)

    def _is_own_truth(self, job: Job, sampling: Sampling) -> bool:
        return sampling.jitters == (CENTRE,) and job.options.drawn_size == job.options.size

    def _truths(self, job: Job, features: list[Feature], sampling: Sampling) -> dict[str, Readback]:
        """Ground truth needs a sample at the centre of every pixel of the finished picture."""
        view = self._view
        if not self._is_own_truth(job, sampling):
            view, size = self._truth_view, job.options.size
            view.aim(job, size, Pose.of_camera(job.scene.camera, size))
            expect_motion(job, view)
            if features or self._water.shows:
                self._find_surfaces(job, view, features)
        if self._water.shows:
            self._water.resolve(job, view)
        return read_truths(job, view)
