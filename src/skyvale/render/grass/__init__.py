"""Grass and flowers: grown anew on the GPU for each frame, and drawn as strokes."""

from __future__ import annotations

import functools
import math
import random
from typing import NamedTuple

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Buffer, Gpu, Indirect, Scope, Threads, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.world import World
from skyvale.render.grass.herbs import herb_tables
from skyvale.render.grass.stands import blade_breadth, closure, plan_stands, sample_width
from skyvale.render.grass.tiles import make_tiles
from skyvale.scene.grass import Grass

_WORK = "render/grass/work.wgsl"
_DRAW = "render/grass/draw.wgsl"
_BLEND = "render/grass/blend.wgsl"
_PASTURE = Grass(flowers=0.0)  # What colours a terrain's soil in a scene without grass.
_STROKE_BYTES = struct_type("render/grass/stroke.wgsl:Stroke").itemsize


class _Lists(NamedTuple):
    """The tiles that a view shows, and the strokes that grow on them."""

    tile_work: Buffer
    stroke_work: Buffer
    tiles: Buffer
    scratch: Scratch

    def strokes(self, size: int = 0) -> Buffer:
        return self.scratch.room("strokes", size)

    def scope(self) -> Scope:
        return Scope(
            tile_work=self.tile_work,
            tile_counts=self.tile_work,
            stroke_work=self.stroke_work,
            stroke_count=self.stroke_work,
            listed_tiles=self.tiles,
            strokes=self.strokes(),
        )


class GrassFeature(Feature):
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._herbs_of = 0  # The revision of the meadow whose herbs are uploaded.

    @functools.cached_property
    def _tiles(self) -> Scope:
        return Scope(**make_tiles(self._gpu))

    @functools.cached_property
    def _lists(self) -> _Lists:
        gpu, tile_bytes = self._gpu, 8 * count_of(_WORK, "MOST_TILES")
        return _Lists(Buffer(gpu, 32), Buffer(gpu, 16), Buffer(gpu, tile_bytes), Scratch(gpu))

    def prepare(self, world: World) -> bool:
        scene = world.scene
        if scene.grass is None:
            if scene.terrain:
                world.scope |= self._tiles | _meadow(world, _PASTURE, crowded=0.0)
            return False
        if scene.biome.meadow.revision != self._herbs_of:
            self._herbs = Scope(**herb_tables(self._gpu, scene.biome.meadow))
            self._herbs_of = scene.biome.meadow.revision
        world.scope |= self._tiles
        return True

    def plan(self, eye: Eye) -> Solids:
        grass, terrain, profile = eye.world.scene.grass, eye.world.scene.terrain, self._gpu.profile
        assert grass is not None
        x, altitude, z = eye.camera.position
        if terrain is not None:
            altitude -= float(terrain.height_at(x, z))
        stands = plan_stands(grass, eye, altitude)
        blades, stalks = stands.blades, stands.stalks
        eye.scope |= _meadow(eye.world, grass, crowded=blades.tile * blades.reach)
        # In steps, so that a turning camera seldom changes the plan.
        across, along = (round_up(side, 16) for side in map(max, blades.tiles, stalks.tiles))

        pixels = math.prod(eye.drawn_size)
        share = profile.grass_pixels_a_thread * max(pixels / 2.5e6, 1.0)
        # Lying in the grass, the camera sees some 4 strokes a plant, and 30 over each pixel.
        most = 4 * stands.plants + 30 * pixels / share + 200_000
        counts_first = most > min(profile.uncounted_grass_strokes, _most_strokes(self._gpu))
        uniform = uniform_of(
            "render/grass/plants.wgsl:Stands",
            each=[blades, stalks],
            breadth=blade_breadth(grass, eye.options),
            hidden=stands.hidden,
            pixels_a_thread=share,
            largest_team=profile.grass_threads_a_plant,
        )
        return _Grass(
            self._herbs | Scope(stands=uniform),
            self._lists,
            tile_threads=(across, along, blades.grids + stalks.grids),
            stroke_bytes=None if counts_first else _bytes_for(self._gpu, most),
            on_plane=terrain is None,
            blends=sample_width(eye.options) == 1,
        )

    def plan_rays(self, bundle: Bundle) -> Solids | None:
        """Rays meet no blades, so the ground is the sward, as it is far from a camera."""
        world = bundle.world
        assert world.scene.grass is not None
        solids = None if world.scene.terrain else self.plan(bundle)
        bundle.scope |= _meadow(world, world.scene.grass, crowded=1e-6)
        return solids


class _Grass(Solids):
    """Without `stroke_bytes`, the host waits for the count of strokes, and then makes room."""

    name = "grass"
    views = ("camera",)

    plants: Scope
    lists: _Lists
    tile_threads: tuple[int, int, int]
    stroke_bytes: int | None
    on_plane: bool
    blends: bool

    def cull(self, drawing: Drawing) -> list[Batch]:
        lists = self.lists
        if drawing.sample == 0:
            room = lists.strokes(self.stroke_bytes or 0).size
            self._grow(drawing)
            if self.stroke_bytes is None:
                work = drawing.commands.read(lists.stroke_work, (4,), "u4")
                drawing.commands.submit()
                if lists.strokes(_bytes_for(drawing.gpu, int(work.get()[3]) + 1)).size > room:
                    self._grow(drawing)
        own = self._scope(_DRAW)
        batches = [Batch(own, "draw_strokes", Indirect(lists.stroke_work))]
        if self.on_plane:
            batches.append(Batch(own, "draw_plane", drawing.view.size))
        return batches

    def trace(self, drawing: Drawing) -> None:
        drawing.run(Scope("render/grass/trace.wgsl"), "trace_plane", drawing.view.size)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._scope("render/grass/resolve.wgsl") | Scope(ON_PLANE=self.on_plane)
        drawing.shade(own | sink, "resolve", "grass")

    def blend(self, drawing: Drawing) -> None:
        if self.blends:
            drawing.commands.step("grass blending")
            own, lit, blended = self._scope(_BLEND), drawing.color, drawing.view.spare
            drawing.shade(own | Scope(lit=lit, color_out=blended), "blend", "grass")
            drawing.shade(own | Scope(lit=blended, color_out=lit), "copy_back", "grass")

    def _grow(self, drawing: Drawing) -> None:
        def run(path: str, entry: str, threads: Threads) -> None:
            drawing.run(self._scope(path), entry, threads, hooked=True)

        run(_WORK, "start_work", 1)
        run("render/grass/cull.wgsl", "list_tiles", self.tile_threads)
        drawing.commands.step("grass blades")
        run("render/grass/blades.wgsl", "grow_blades", Indirect(self.lists.tile_work))
        drawing.commands.step("grass stalks")
        run("render/grass/stalks.wgsl", "grow_stalks", Indirect(self.lists.tile_work, 16))
        run(_WORK, "count_strokes", 1)

    def _scope(self, path: str) -> Scope:
        return Scope(path) | self.plants | self.lists.scope()


def _meadow(world: World, grass: Grass, crowded: float) -> Scope:
    """Within `crowded` metres of the camera, every blade is drawn."""
    flora, (offset, seed) = world.scene.biome.meadow, _chosen_by(grass.seed)
    uniform = uniform_of(
        "render/frame/meadow.wgsl:Meadow",
        green=grass.color,
        height=grass.height,
        offset=offset,
        dryness=grass.dryness,
        flowers=grass.flowers,
        seed_heads=grass.seed_heads,
        crowded=crowded,
        closure=closure(grass),
        sample_width=sample_width(world.options),
        seed=seed,
        drift_colors=[(*color, 0.0) for color in flora.drift_colors],
        straw=flora.straw,
        thatch=flora.thatch,
        seed_head=flora.seed_head,
        rust=flora.rust,
        pollen=flora.pollen,
    )
    return Scope(meadow=uniform)


def _most_strokes(gpu: Gpu) -> int:
    return gpu.limits["max-storage-buffer-binding-size"] // _STROKE_BYTES


def _bytes_for(gpu: Gpu, strokes: float) -> int:
    if strokes > _most_strokes(gpu):
        raise SkyvaleError(
            f"this grass takes {strokes:,.0f} strokes, and {gpu.adapter} holds "
            f"{_most_strokes(gpu):,}; lower its density, the quality, supersample or the size"
        )
    size: int = 1 << math.ceil(math.log2(strokes * _STROKE_BYTES))
    return min(size, gpu.limits["max-storage-buffer-binding-size"])


@functools.lru_cache(maxsize=16)
def _chosen_by(seed: int) -> tuple[tuple[float, float], int]:
    """Where the tiles lie, and the seed of the plants' hashes."""
    chance = random.Random(seed)
    return (chance.random(), chance.random()), chance.getrandbits(32)
