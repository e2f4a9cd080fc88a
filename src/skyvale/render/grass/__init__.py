"""Grass and flowers: grown anew on the GPU for each frame, and drawn as strokes."""

from __future__ import annotations

import functools
import random

from skyvale.gpu import Buffer, Indirect, Texture
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of
from skyvale.render.feature import Feature
from skyvale.render.grass.herbs import herb_table
from skyvale.render.grass.stands import blade_breadth, plan_stands, sample_width
from skyvale.render.grass.tiles import make_tiles
from skyvale.render.job import Job
from skyvale.render.rasterizer import Threads
from skyvale.render.view import Pose, View
from skyvale.scene.grass import Grass

_WORK = "render/grass/work.wgsl"
_DRAW = "render/grass/draw.wgsl"
_BLEND = "render/grass/blend.wgsl"
_UNMOWN = Grass(flowers=0.0)  # What colours a terrain's soil in a scene without grass.


class GrassFeature(Feature):
    name = "grass"
    views = ("camera",)

    @functools.cached_property
    def _tiles(self) -> dict[str, Texture]:
        return make_tiles(self.gpu)

    @functools.cached_property
    def _buffers(self) -> dict[str, Buffer]:
        tile_work, stroke_work = Buffer(self.gpu, 32), Buffer(self.gpu, 16)
        return {
            "tile_work": tile_work,
            "tile_counts": tile_work,
            "stroke_work": stroke_work,
            "stroke_count": stroke_work,
            "listed_tiles": Buffer(self.gpu, 8 * int(constants_of(_WORK, "MOST_")["tiles"])),
            "herbs": Buffer(self.gpu, herb_table()),
        }

    def prepare(self, job: Job) -> bool:
        scene, options, commands = job.scene, job.options, job.commands
        if scene.grass is None and scene.terrain is None:
            return False
        grass = scene.grass or _UNMOWN
        x, altitude, z = scene.camera.position
        if scene.terrain is not None:
            altitude -= float(scene.terrain.height_at(x, z))
        pose = Pose.of_camera(scene.camera, options.drawn_size)
        self._stands = plan_stands(grass, options, pose, altitude)
        blades = self._stands[0]
        offset, seed = _chosen_by(grass.seed)
        job.resources.update(self._tiles)
        job.resources["meadow"] = commands.uniform(
            "render/common/meadow.wgsl:Meadow",
            green=grass.color,
            height=grass.height,
            offset=offset,
            dryness=grass.dryness,
            flowers=grass.flowers,
            seed_heads=grass.seed_heads,
            crowded=blades.tile * blades.reach if scene.grass else 0.0,
            sample_width=sample_width(options),
            seed=seed,
        )
        if scene.grass is None:
            return False
        job.resources["stands"] = commands.uniform(
            "render/grass/plants.wgsl:Stands",
            each=list(self._stands),
            breadth=blade_breadth(grass, options),
        )
        return True

    def splat(self, job: Job, view: View) -> None:
        own = {**self._buffers, "strokes": view.keep("grass strokes", lambda: self._strokes(view))}
        if view.sample == 0:
            self._grow(job, view, own)
        view.splat(job, _DRAW, "draw_strokes", Indirect(own["stroke_work"]), **own)
        if job.scene.terrain is None:
            view.splat(job, _DRAW, "draw_plane", view.size)

    def resolve(self, job: Job, view: View) -> None:
        constants = {"ON_PLANE": job.scene.terrain is None}
        view.shade(job, "render/grass/resolve.wgsl", "resolve", "grass", constants, **self._buffers)

    def blend(self, job: Job, view: View) -> None:
        if sample_width(job.options) == 1:
            job.commands.step("grass blending")
            blended = view.texture("blended grass")
            view.shade(job, _BLEND, "blend", "grass", lit=view.color, color_out=blended)
            view.shade(job, _BLEND, "copy_back", "grass", lit=blended)

    def _strokes(self, view: View) -> Buffer:
        count = 3_000_000
        return Buffer(self.gpu, count * struct_type("render/grass/stroke.wgsl:Stroke").itemsize)

    def _grow(self, job: Job, view: View, own: dict[str, Buffer]) -> None:
        def run(path: str, entry: str, threads: Threads, **constants: float) -> None:
            kernel = self.gpu.kernel((path, *job.hooks), entry, "", **constants)
            job.commands.dispatch(kernel, threads, view.resources, **own)

        # A GPU waits for its slowest thread; a CPU has few threads, and pays for each start.
        share = {"PIXELS_A_THREAD": 96.0 if self.gpu.adapter.is_software else 64.0}
        blades, stalks = self._stands
        across, along = map(max, blades.tiles, stalks.tiles)
        run(_WORK, "start_work", 1)
        run("render/grass/cull.wgsl", "list_tiles", (across, along, blades.grids + stalks.grids))
        job.commands.step("grass blades")
        run("render/grass/blades.wgsl", "grow_blades", Indirect(own["tile_work"]), **share)
        job.commands.step("grass stalks")
        run("render/grass/stalks.wgsl", "grow_stalks", Indirect(own["tile_work"], 16), **share)
        run(_WORK, "count_strokes", 1)


@functools.lru_cache(maxsize=16)
def _chosen_by(seed: int) -> tuple[tuple[float, float], int]:
    """Where the tiles lie, and the seed of the plants' hashes."""
    chance = random.Random(seed)
    return (chance.random(), chance.random()), chance.getrandbits(32)
