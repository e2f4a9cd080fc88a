"""The terrain: traced, not meshed, with its shadows, its sky light and its materials."""

from __future__ import annotations

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.options import Quality
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.world import World
from skyvale.render.terrain.atlas import Atlas
from skyvale.render.terrain.materials import Materials
from skyvale.render.terrain.shade import ShadeMap
from skyvale.render.terrain.tiles import make_tiles

_SHADE_SIDES = {"low": 384, "medium": 2048, "high": 3072}
_CRAG_SHADOW_STEPS = {"low": 0, "medium": 7, "high": 9}


class TerrainFeature(Feature):
    def __init__(self) -> None:
        self._atlas: Atlas | None = None
        self._shade: ShadeMap | None = None
        self._land: object = None
        self._cover: object = None
        self._tiles: Scope | None = None

    def prepare(self, world: World) -> bool:
        scene, commands, land = world.scene, world.commands, world.land
        if scene.terrain is None:
            return False
        commands.step("terrain maps")
        self._tiles = self._tiles or Scope(**make_tiles(commands))
        if self._atlas is None or land != self._land:
            self._atlas, self._shade, self._maps = None, None, Scope()  # To free their memory.
            self._atlas = Atlas(world, scene.terrain)
        side = _SHADE_SIDES[world.options.quality]
        if self._shade is None or side != self._shade.texture.width:
            self._shade = ShadeMap(world.gpu, self._atlas, side)
        lake, trees = scene.lake, scene.trees
        water = lake and (lake.centre, lake.radius, lake.level)
        cover = land, water, trees and trees.revision, scene.biome.revision
        if cover != self._cover:
            materials = self._materials = Materials(world.gpu, scene.biome, world.labels)
            self._atlas.survey(world, scene.terrain)
            own = Scope(
                f"render/terrain/{'coats' if materials.coats else 'lookup'}.wgsl",
                ground=uniform_of("render/terrain/atlas.wgsl:Ground", **self._atlas.ground),
                palette=materials.palette,
                layers=materials.layers,
            )
            self._maps = self._atlas.scope | self._tiles | own
            commands.submit()  # The GPU works on it while the rest is recorded.
        self._land, self._cover = land, cover
        commands.step("terrain shadows")
        casts = world.lights and world.lights[0].shadows
        towards = world.lights[0].unit_direction if casts else (0.0, 1.0, 0.0)
        self._shade.aim(commands, self._maps, towards)
        shade = Scope(ground_shade=self._shade.texture, shade_map=self._shade.uniform)
        world.scope |= self._maps | shade
        return True

    def plan(self, eye: Eye) -> Solids:
        return _Terrain(eye.options.quality, self._materials.tints, self._materials.coats > 0)


class _Terrain(Solids):
    name = "terrain"
    views = ("camera", "mirror")

    quality: Quality
    tints: int
    has_coats: bool

    def cull(self, drawing: Drawing) -> list[Batch]:
        drawing.step("terrain trace")
        drawing.run(Scope("render/terrain/draw.wgsl"), "draw", drawing.view.size)
        return []

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        rich = self.quality != "low"
        mip_filter = "linear" if rich else "nearest"
        own = Scope(
            "render/terrain/resolve.wgsl",
            CLOSE_DETAIL=rich,
            CRAG_SHADOW_STEPS=_CRAG_SHADOW_STEPS[self.quality],
            TINTS=self.tints,
            HAS_COATS=self.has_coats,
            detail_sampler=drawing.gpu.sampler(wrap="repeat", mipmap_filter=mip_filter),
        )
        drawing.shade(own | sink, "resolve", "terrain")
