"""Trees, shrubs, boulders and logs: models near by, and impostors far away."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Indirect, Scope, Uniform, uniform_of
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.options import Quality
from skyvale.render.frame.solids import Batch, Rasterizer, Solids
from skyvale.render.frame.world import World
from skyvale.render.scatter.collision import CollisionShapes, shapes_of
from skyvale.render.scatter.far_trees import FarTrees
from skyvale.render.scatter.nursery import Nursery
from skyvale.render.scatter.planted import CHUNK, CULL
from skyvale.render.scatter.rays import TracedPlants, crown_grid, model_hierarchies
from skyvale.render.scatter.stand import Sowing, Stand, most_floors
from skyvale.render.scatter.tables import LEAST_RANK, Tables
from skyvale.world.ecology import Things
from skyvale.world.ecology.tiles import far_trees_side

_MOST_ROWS = 65535  # Of workgroups in a dispatch.
_GROUPS_ACROSS = count_of("render/scatter/lists.wgsl", "GROUPS_ACROSS")
_STACKED_CHUNKS, _STACKED_IMPOSTORS = 1 << 16, 1 << 18  # For a view, besides its pixels' share.
# At 1920 × 1080, the valley's densest woods list a tile of a large impostor for each 52 pixels.
_PIXELS_AN_IMPOSTOR_TILE, _LEAST_IMPOSTOR_TILES = 32, 1 << 15
_DETAIL_STRUCT = "render/scatter/tree.wgsl:Detail"
_DETAIL = {
    "low": {"impostor_pixels": 190, "spray_pixels": 40, "wood": 0.55, "thinning_pixels": 13},
    "medium": {"impostor_pixels": 190, "spray_pixels": 20, "wood": 0.8, "thinning_pixels": 8},
    "high": {"impostor_pixels": 120, "spray_pixels": 6, "wood": 1.0, "thinning_pixels": 5},
}
_NAMED_PIXELS = 2.0  # With `instances`, no tree that is higher stands in for another.
_FAR_RAYS_M = 1000.0  # From a ray's origin, to the last of the trees that are made by tile.
_WIDEST_CROWN_M = 30.0
_FLOOR_SIDES = {"low": 48, "medium": 96, "high": 128}  # Cells of undergrowth: multiples of 8.


class ScatterFeature(Feature):
    """A `rasterizer` is made whenever a species' impostors must be drawn."""

    _stand: Stand

    def __init__(self, gpu: Gpu, rasterizer: type[Rasterizer]) -> None:
        self._gpu, self._rasterizer = gpu, rasterizer
        self._planted: object = None
        self._far: FarTrees | None = None
        self._waters: object = None
        self._gridded: object = None
        self._memory, self._floors = Scratch(gpu), 1
        self._nursery = Nursery(gpu)

    def prepare(self, world: World) -> bool:
        scene, trees = world.scene, world.scene.trees
        side = far_trees_side(scene)
        if trees is None or not (len(trees.positions) or side is not None):
            return False
        sown = scene.biome.undergrowth if scene.terrain and trees.undergrowth else ()
        floor_side = _FLOOR_SIDES[world.options.quality] if sown else 0
        self._floors = max(self._floors, world.stack) if sown else 1
        revisions = (
            self._floors,
            trees.revision,
            world.land,
            world.origin,
            floor_side,
            scene.biome.revision,
            world.season is None,
        )
        if revisions != self._planted:
            world.commands.step("trees planting")
            trees.per_tree()  # It refuses arrays that do not fit each other.
            # The next land is likely to need as much, and growing makes every pass bind anew.
            far_room = self._stand.far_room if self._far and side is not None else (0, 0)
            self._planted = self._far = None
            self._tables = Tables(world, trees, sown, self._rasterizer)
            self._stand = Stand(world, trees, self._tables, floor_side, self._floors, far_room)
            world.commands.submit()  # A frame that fails later must not take the planting with it.
            self._planted = revisions
        if side is not None:
            lake, sea = scene.lake, scene.sea
            waters = lake and (lake.centre, lake.radius, lake.level), sea and sea.level
            if self._far is None or waters != self._waters:
                self._gpu.queue.wait()  # It frees the uploads so far. Scattering would wait anyway.
                self._far = FarTrees(world, side, self._tables, self._stand, self._nursery)
                self._waters = waters
            world.scope |= self._far.scope
        return True

    @property
    def far_things(self) -> dict[int, Things]:
        """As `FarTrees.things`."""
        return self._far.things if self._far else {}

    def most_stacked(self, world: World) -> float:
        trees, side = world.scene.trees, _FLOOR_SIDES[world.options.quality]
        return most_floors(len(trees.positions), side) if trees else math.inf

    def plan(self, eye: Eye) -> Solids:
        stand, options, far = self._stand, eye.options, self._far
        thinning = _DETAIL[options.quality]["thinning_pixels"]
        if "instances" in options.outputs:
            thinning = _NAMED_PIXELS
        if far and not eye.stack:  # Its hub has asked for all that it needs.
            far.show(eye, LEAST_RANK * thinning / _samples(options.detail_samples))
        return _Scatter(
            stand.scope | far.scope if far else stand.scope,
            stand.blocks,
            stand.sowing_for(eye),
            self._lists_for(eye),
            self._tables.has_skins,
            eye.world.season is not None,
            eye.world.scene.terrain is not None,
            _detail(options.quality, options.detail_samples, thinning),
            max(math.prod(eye.drawn_size) // _PIXELS_AN_IMPOSTOR_TILE, _LEAST_IMPOSTOR_TILES),
        )

    def plan_rays(self, bundle: Bundle) -> Solids:
        world, stand, far = bundle.world, self._stand, self._far
        reach = min(bundle.rays.farthest, _FAR_RAYS_M) + _WIDEST_CROWN_M
        tiles = far and far.show_near(world, bundle.bounds, bundle.rays.origins, reach)
        scope = stand.scope | model_hierarchies(self._gpu, self._tables.library)
        if self._gridded != (key := (self._planted, tiles and (self._waters, tiles))):
            world.commands.step("trees grid")
            self._grid = crown_grid(world.commands, scope, *stand.planted_blocks(bool(tiles)))
            self._gridded = key
        looks, floor = _looks(world.season is not None), stand.floor_for_rays()
        return TracedPlants(scope, self._grid, floor, self._tables.has_skins, looks)

    def collision_shapes(self, world: World, trees: Array, thinnest: float) -> CollisionShapes:
        return shapes_of(world, self._stand.scope, self._tables.library, trees, thinnest)

    def _lists_for(self, eye: Eye) -> _Lists:
        memory, blocks = self._memory, self._stand.blocks
        chunks, impostors = _GROUPS_ACROSS * _MOST_ROWS, CHUNK * blocks
        if eye.stack:
            memory, pixels = eye.targets.scratch("trees", ()), math.prod(eye.drawn_size)
            chunks = min(chunks, _STACKED_CHUNKS + 2 * pixels)
            impostors = min(impostors, _STACKED_IMPOSTORS + 8 * pixels)
        lists = Scope(
            chunks=memory.buffer("chunks", 8 * chunks),
            seen_blocks=memory.room("seen blocks", 4 * blocks + 16),
            impostors=memory.room("impostors", 4 * impostors),
        )
        turns = memory.buffer("blocks", 16), memory.buffer("next blocks", 16)
        return _Lists(memory.buffer("lengths", 32), lists, turns)


class _Lists(NamedTuple):
    """Culling's. Views take turns at the two lists of `blocks`, and each empties the other."""

    lengths: Buffer
    entries: Scope
    blocks: tuple[Buffer, Buffer]


class _Scatter(Solids):
    name = "trees"

    stand: Scope
    blocks: int
    sowing: Sowing | None
    lists: _Lists
    has_skins: bool
    has_season: bool
    has_terrain: bool
    detail: Uniform
    impostor_tiles: int

    def begin(self, commands: Commands, scope: Scope) -> None:
        commands.clear(self.lists.blocks[0])
        if self.sowing:
            self.sowing.record(commands, scope | self.stand)

    def cull(self, drawing: Drawing) -> list[Batch]:
        own, lengths = self._scope(), self.lists.lengths
        if drawing.sample == 0:
            turn = drawing.recording.culled_views[self.name] % 2
            listed, other = self.lists.blocks[turn], self.lists.blocks[1 - turn]
            cull = own | Scope(CULL, block_list=listed, block_length=listed, next_block_list=other)
            drawing.run(cull, "cull_blocks", self.blocks)
            casts = drawing.view.kind == "shadow"
            if drawing.view.kind == "lamp":
                cull |= Scope("render/scatter/past_lamp.wgsl")
            elif self.has_terrain and drawing.view.kind != "shelter":
                cull |= Scope(f"render/scatter/{'in_shade' if casts else 'behind_terrain'}.wgsl")
            drawing.run(cull, "cull_trees", Indirect(listed), hooked=casts and self.has_terrain)
        parts = own | Scope("render/scatter/draw_parts.wgsl", SKINS=self.has_skins)
        impostors = own | Scope("render/scatter/draw_impostors.wgsl")
        return [
            Batch(parts, "draw_parts", Indirect(lengths)),
            Batch(impostors, "draw_impostors", Indirect(lengths, 16), self.impostor_tiles),
        ]

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        own = self._scope() | Scope(_looks(self.has_season)) | sink
        apart = drawing.lists_impostors
        drawing.shade(own | Scope(IMPOSTORS=not apart, SKINS=self.has_skins), "resolve", "tree")
        if apart:
            drawing.shade(own | Scope(MODELS=False), "resolve", "impostor")

    def _scope(self) -> Scope:
        lengths = self.lists.lengths
        return (
            self.stand
            | self.lists.entries
            | Scope(
                detail=self.detail,
                emptied_work=lengths,
                work_lists=lengths,
                lengths=lengths,
            )
        )


def _looks(has_season: bool) -> str:
    return f"render/scatter/{'seasons' if has_season else 'resolve'}.wgsl"


@functools.lru_cache(16)
def _detail(quality: Quality, samples: float, thinning: float) -> Uniform:
    members = _DETAIL[quality] | {"thinning_pixels": thinning}
    return uniform_of(_DETAIL_STRUCT, **members, samples=_samples(samples))


def _samples(samples: float) -> float:
    return min(math.pow(samples, 0.3), 2.5)
