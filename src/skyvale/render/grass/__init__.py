"""Grass and flowers: grown anew on the GPU for each frame, and drawn as strokes."""

from __future__ import annotations

import functools
import math
import random

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Buffer, Indirect, Texture, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.grass.herbs import herb_tables
from skyvale.render.grass.stands import blade_breadth, closure, plan_stands, sample_width
from skyvale.render.grass.tiles import make_tiles
from skyvale.render.raster.rasterizer import Threads
from skyvale.scene.grass import Grass

_WORK = "render/grass/work.wgsl"
_DRAW = "render/grass/draw.wgsl"
_BLEND = "render/grass/blend.wgsl"
_PASTURE = Grass(flowers=0.0)  # What colours a terrain's soil in a scene without grass.
_STROKE_BYTES = struct_type("render/grass/stroke.wgsl:Stroke").itemsize


class GrassFeature(Feature):
    name = "grass"
    views = ("camera",)
    _herbs_of = 0  # The revision of the meadow whose herbs are uploaded.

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
            "listed_tiles": Buffer(self.gpu, 8 * count_of(_WORK, "MOST_TILES")),
            "strokes": Buffer(self.gpu, 0),
        }

    def prepare(self, job: Job) -> bool:
        scene, options = job.scene, job.options
        if scene.grass is None and scene.terrain is None:
            return False
        crowded = self._prepare_plants(job, scene.grass) if scene.grass else 0.0
        grass, flora = scene.grass or _PASTURE, scene.biome.meadow
        offset, seed = _chosen_by(grass.seed)
        job.resources.update(self._tiles)
        job.resources["meadow"] = uniform_of(
            "render/frame/meadow.wgsl:Meadow",
            green=grass.color,
            height=grass.height,
            offset=offset,
            dryness=grass.dryness,
            flowers=grass.flowers,
            seed_heads=grass.seed_heads,
            crowded=crowded,
            closure=closure(grass),
            sample_width=sample_width(options),
            seed=seed,
            drift_colors=[(*color, 0.0) for color in flora.drift_colors],
            straw=flora.straw,
            thatch=flora.thatch,
            seed_head=flora.seed_head,
            rust=flora.rust,
            pollen=flora.pollen,
        )
        return scene.grass is not None

    def rasterize(self, plan: Plan, view: View) -> None:
        if view.sample == 0:
            self._grow(plan, view)
            if self._counts_first:
                work = plan.commands.read(self._buffers["stroke_work"], (4,), "u4")
                plan.commands.submit()
                if self._hold_strokes(int(work.get()[3]) + 1):
                    self._grow(plan, view)
        strokes = Indirect(self._buffers["stroke_work"])
        view.rasterize(plan, _DRAW, "draw_strokes", strokes, **self._buffers)
        if not plan.has_terrain:
            view.rasterize(plan, _DRAW, "draw_plane", view.size)

    def resolve(self, plan: Plan, view: View) -> None:
        constants = {"ON_PLANE": not plan.has_terrain}
        view.shade(
            plan, "render/grass/resolve.wgsl", "resolve", "grass", constants, **self._buffers
        )

    def blend(self, plan: Plan, view: View) -> None:
        if sample_width(plan.options) == 1:
            plan.commands.step("grass blending")
            blended = view.spare
            view.shade(plan, _BLEND, "blend", "grass", lit=view.color, color_out=blended)
            view.shade(plan, _BLEND, "copy_back", "grass", lit=blended)

    def _prepare_plants(self, job: Job, grass: Grass) -> float:
        """Plan the stands, and give the metres within which every blade is drawn."""
        scene, options = job.scene, job.options
        if scene.biome.meadow.revision != self._herbs_of:
            self._buffers.update(herb_tables(self.gpu, scene.biome.meadow))
            self._herbs_of = scene.biome.meadow.revision
        x, altitude, z = scene.camera.position
        if scene.terrain is not None:
            altitude -= float(scene.terrain.height_at(x, z))
        stands = plan_stands(grass, options, job.pose, altitude)
        blades, stalks = stands.blades, stands.stalks
        # In steps, so that a turning camera seldom changes the plan.
        across, along = (round_up(side, 16) for side in map(max, blades.tiles, stalks.tiles))
        self._tile_threads = across, along, blades.grids + stalks.grids

        pixels = math.prod(options.drawn_size)
        profile = self.gpu.profile
        share = profile.grass_pixels_a_thread * max(pixels / 2.5e6, 1.0)
        # Lying in the grass, the camera sees some 4 strokes a plant, and 30 over each pixel.
        most = 4 * stands.plants + 30 * pixels / share + 200_000
        self._counts_first = most > min(profile.uncounted_grass_strokes, self._most_strokes)
        if not self._counts_first:
            self._hold_strokes(most)
        job.resources["stands"] = uniform_of(
            "render/grass/plants.wgsl:Stands",
            each=[blades, stalks],
            breadth=blade_breadth(grass, options),
            hidden=stands.hidden,
            pixels_a_thread=share,
            largest_team=profile.grass_threads_a_plant,
        )
        job.note(
            self._tile_threads, self._counts_first, self._buffers["strokes"].key, self._herbs_of
        )
        return blades.tile * blades.reach

    @property
    def _most_strokes(self) -> int:
        return self.gpu.limits["max-storage-buffer-binding-size"] // _STROKE_BYTES

    def _hold_strokes(self, count: float) -> bool:
        """Whether their buffer had to grow."""
        if count > self._most_strokes:
            raise SkyvaleError(
                f"this grass takes {count:,.0f} strokes, and {self.gpu.adapter} holds "
                f"{self._most_strokes:,}; lower its density, the quality, supersample or the size"
            )
        size = 1 << math.ceil(math.log2(count * _STROKE_BYTES))
        size = min(size, self.gpu.limits["max-storage-buffer-binding-size"])
        if grows := self._buffers["strokes"].size < size:
            self._buffers["strokes"] = Buffer(self.gpu, size, "STORAGE")
        return grows

    def _grow(self, plan: Plan, view: View) -> None:
        def run(path: str, entry: str, threads: Threads) -> None:
            kernel = self.gpu.kernel((path, *plan.hooks), entry)
            plan.commands.dispatch(kernel, threads, view.resources, **self._buffers)

        run(_WORK, "start_work", 1)
        run("render/grass/cull.wgsl", "list_tiles", self._tile_threads)
        plan.commands.step("grass blades")
        run("render/grass/blades.wgsl", "grow_blades", Indirect(self._buffers["tile_work"]))
        plan.commands.step("grass stalks")
        run("render/grass/stalks.wgsl", "grow_stalks", Indirect(self._buffers["tile_work"], 16))
        run(_WORK, "count_strokes", 1)


@functools.lru_cache(maxsize=16)
def _chosen_by(seed: int) -> tuple[tuple[float, float], int]:
    """Where the tiles lie, and the seed of the plants' hashes."""
    chance = random.Random(seed)
    return (chance.random(), chance.random()), chance.getrandbits(32)
