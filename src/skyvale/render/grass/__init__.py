"""Grass and flowers: grown anew on the GPU for each frame, and drawn as strokes."""

from __future__ import annotations

import functools
import math
import random
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Gpu, Indirect, Scope, Threads, Uniform, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.stack import Stack
from skyvale.render.frame.world import World
from skyvale.render.grass.herbs import herb_tables
from skyvale.render.grass.stands import (
    FULLER_ALTITUDES_M,
    Stands,
    blade_breadth,
    closure,
    plan_stands,
    sample_width,
)
from skyvale.render.grass.tiles import make_tiles
from skyvale.scene.grass import Grass

_WORK = "render/grass/work.wgsl"
_MEADOW = "render/frame/meadow.wgsl:Meadow"
_DRAW = "render/grass/draw.wgsl"
_BLEND = "render/grass/blend.wgsl"
_ALTITUDE_STEP_M = 0.25  # A stack's cameras share their plans within this.
_PASTURE = Grass(flowers=0.0)  # What colours a terrain's soil in a scene without grass.
_STROKE_BYTES = struct_type("render/grass/stroke.wgsl:Stroke").itemsize
# In 700 random views of meadows in full flower, a camera over the stalks with a lens that is not
# narrow had at most 0.24 of the estimated strokes, and a narrow one among the blades up to 1.9.
_AMONG_BLADES, _OVER_STALKS = 1.5, 3.3  # Heights of the grass.
_NARROW_CONE = 0.55  # Radians.
_SHARE_FROM_ABOVE = 0.4


class _Lists(NamedTuple):
    """The tiles that a view shows, and the strokes that grow on them."""

    tile_work: Buffer
    stroke_work: Buffer
    tiles: Buffer
    scratch: Scratch

    @classmethod
    def kept_in(cls, memory: Scratch) -> _Lists:
        tiles = memory.buffer("tiles", 8 * count_of(_WORK, "MOST_TILES"))
        return cls(memory.buffer("tile work", 32), memory.buffer("stroke work", 16), tiles, memory)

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
        self._gpu, self._memory = gpu, Scratch(gpu)
        self._herbs_of = 0  # The revision of the meadow whose herbs are uploaded.

    @functools.cached_property
    def _tiles(self) -> Scope:
        return Scope(**make_tiles(self._gpu))

    def prepare(self, world: World) -> bool:
        scene = world.scene
        if scene.grass is None:
            if scene.terrain:
                world.scope |= self._tiles | Scope(meadow=_meadow(world, _PASTURE, crowded=0.0))
            return False
        if scene.biome.meadow.revision != self._herbs_of:
            self._herbs = Scope(**herb_tables(self._gpu, scene.biome.meadow))
            self._herbs_of = scene.biome.meadow.revision
        world.scope |= self._tiles
        return True

    def plan(self, eye: Eye) -> Solids:
        world, profile, gpu = eye.world, self._gpu.profile, self._gpu
        grass, terrain, pixels = world.scene.grass, world.scene.terrain, math.prod(eye.drawn_size)
        assert grass is not None
        share = profile.grass_pixels_a_thread * max(pixels / 2.5e6, 1.0)
        kinds, kind_of = _kinds_of_stands(grass, eye)
        crowded = [each.blades.tile * each.blades.reach for each in kinds]
        meadow = _meadow(world, grass, crowded[0])
        uniforms = [
            uniform_of(
                "render/grass/plants.wgsl:Stands",
                each=[each.blades, each.stalks],
                breadth=blade_breadth(grass, eye.options),
                hidden=each.hidden,
                pixels_a_thread=share,
                largest_team=profile.grass_threads_a_plant,
            )
            for each in kinds
        ]
        # Lying in the grass, the camera sees some 4 strokes a plant, and 30 over each pixel.
        most = 4 * max(each.plants for each in kinds) + 30 * pixels / share
        stroke_bytes: int | None
        if isinstance(eye, Stack):
            rows = np.array([np.frombuffer(each.data, np.uint8) for each in uniforms])
            plants = Scope(stands=eye.stacked("stands", rows[kind_of]))
            own = eye.each("meadow", _MEADOW, meadow, crowded=np.take(crowded, kind_of))
            eye.scope |= Scope(meadow=own)
            memory, stroke_bytes = eye.targets.scratch("grass", ()), _bytes_for(gpu, most + pixels)
        else:
            eye.scope |= Scope(meadow=meadow)
            plants, memory, most = Scope(stands=uniforms[0]), self._memory, most + 200_000
            stroke_bytes = _uncounted_bytes(gpu, kinds[0], most)
        sides = zip(*(x.tiles for each in kinds for x in (each.blades, each.stalks)), strict=True)
        # In steps, so that a turning camera seldom changes the plan.
        across, along = (round_up(max(side), 8 if eye.stack else 16) for side in sides)
        grids = max(each.blades.grids + each.stalks.grids for each in kinds)
        return _Grass(
            self._herbs | plants,
            _Lists.kept_in(memory),
            tile_threads=(across, along, grids),
            stroke_bytes=stroke_bytes,
            on_plane=terrain is None,
            blends=sample_width(eye.options) == 1,
        )

    def plan_rays(self, bundle: Bundle) -> Solids | None:
        """Rays meet no blades, so the ground is the sward, as it is far from a camera."""
        world = bundle.world
        assert world.scene.grass is not None
        solids = None if world.scene.terrain else self.plan(bundle)
        bundle.scope |= Scope(meadow=_meadow(world, world.scene.grass, crowded=1e-6))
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


def _kinds_of_stands(grass: Grass, eye: Eye) -> tuple[list[Stands], Array]:
    """A camera's; or those of a stack's few kinds of camera, and each camera's kind."""
    terrain = eye.world.scene.terrain
    x, altitude, z = eye.pinholes.positions.T if isinstance(eye, Stack) else eye.camera.position
    if terrain is not None:
        altitude = altitude - terrain.height_at(x, z)
    if not isinstance(eye, Stack):
        return [plan_stands(grass, eye, eye.pose, float(altitude))], np.zeros(1, int)
    steps = np.round(np.clip(altitude, *FULLER_ALTITUDES_M) / _ALTITUDE_STEP_M)
    kinds, kind_of = np.unique(
        eye.pinholes.focals(eye.drawn_size) + 1j * steps, return_inverse=True
    )
    poses = [(eye.pose._replace(focal=x.real), x.imag * _ALTITUDE_STEP_M) for x in kinds.tolist()]
    return [plan_stands(grass, eye, *each) for each in poses], kind_of


def _meadow(world: World, grass: Grass, crowded: float) -> Uniform:
    """Within `crowded` metres of the camera, every blade is drawn."""
    flora, (offset, seed) = world.scene.biome.meadow, _chosen_by(grass.seed)
    return uniform_of(
        _MEADOW,
        green=grass.color,
        height=grass.height,
        offset=offset,
        dryness=grass.dryness,
        flowers=grass.flowers,
        seed_heads=grass.seed_heads,
        crowded=crowded,
        closure=closure(grass),
        sample_width=sample_width(world.options),
        grain_width=sample_width(world.options) * world.options.grain_scale,
        seed=seed,
        drift_colors=[(*color, 0.0) for color in flora.drift_colors],
        straw=flora.straw,
        thatch=flora.thatch,
        seed_head=flora.seed_head,
        rust=flora.rust,
        pollen=flora.pollen,
    )


def _most_strokes(gpu: Gpu) -> int:
    return gpu.limits["max-storage-buffer-binding-size"] // _STROKE_BYTES


def _uncounted_bytes(gpu: Gpu, stands: Stands, most: float) -> int | None:
    """Room for a camera's estimate of `most` strokes, or None if they must be counted."""
    is_narrow = stands.cone < _NARROW_CONE
    if most > min(gpu.profile.uncounted_grass_strokes, _most_strokes(gpu)):
        return None
    if is_narrow and stands.altitude < _AMONG_BLADES:
        return None
    if is_narrow or stands.altitude < _OVER_STALKS:
        return _bytes_for(gpu, most)
    return _bytes_for(gpu, _SHARE_FROM_ABOVE * most, steps_a_doubling=4)


def _bytes_for(gpu: Gpu, strokes: float, steps_a_doubling: int = 1) -> int:
    """It is rounded up, so that a moving camera seldom needs a new buffer."""
    if strokes > _most_strokes(gpu):
        raise SkyvaleError(
            f"this grass takes {strokes:,.0f} strokes, and {gpu.adapter} holds "
            f"{_most_strokes(gpu):,}; lower its density, the quality, supersample or the size"
        )
    steps = math.ceil(steps_a_doubling * math.log2(strokes * _STROKE_BYTES))
    size = round_up(int(2 ** (steps / steps_a_doubling)), 16)
    return min(size, gpu.limits["max-storage-buffer-binding-size"])


@functools.lru_cache(maxsize=16)
def _chosen_by(seed: int) -> tuple[tuple[float, float], int]:
    """Where the tiles lie, and the seed of the plants' hashes."""
    chance = random.Random(seed)
    return (chance.random(), chance.random()), chance.getrandbits(32)
