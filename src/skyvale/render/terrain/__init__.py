"""The terrain: traced, not meshed, with its shadows, its sky light and its materials."""

from __future__ import annotations

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.solids import Batch, Solids
from skyvale.render.frame.world import World
from skyvale.render.terrain.atlas import Atlas
from skyvale.render.terrain.materials import Materials
from skyvale.render.terrain.shade import ShadeMap
from skyvale.render.terrain.tiles import make_tiles
from skyvale.render.terrain.waters import fresh_water_maps, shore_map
from skyvale.world.grid import free_staging
from skyvale.world.paths.index import path_index

_SHADE_SIDES = {"low": 384, "medium": 2048, "high": 3072}
_CRAG_SHADOW_STEPS = {"low": 0, "medium": 5, "high": 9}
_STONE_SHADOW_STEPS = {"low": 0, "medium": 4, "high": 5}
# Waves blur a reflection, so the finest detail would be lost on it.
_MIRRORED = Scope(CLOSE_DETAIL=False, STONE_SHADOW_STEPS=0, STIPPLES=0)


class TerrainFeature(Feature):
    """`survey` is a new object whenever what lies on the ground has been worked out again."""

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
        if self._atlas is None:  # Most programs make one land. Those that make more keep the next.
            free_staging()
        self._tiles = self._tiles or Scope(**make_tiles(commands))
        if self._atlas is None or land != self._land:
            self._atlas, self._shade, self._maps = None, None, Scope()  # To free their memory.
            self._paths = path_index(world.gpu, scene.terrain)
            self._atlas = Atlas(world, scene.terrain)
            self._atlas.scope |= fresh_water_maps(world, scene.terrain, self._atlas)
        world.paths = self._paths
        side = _SHADE_SIDES[world.options.quality]
        if self._shade is None or side != self._shade.texture.width:
            self._shade = ShadeMap(world.gpu, self._atlas, side)
        lake, trees = scene.lake, scene.trees
        water = lake and (lake.centre, lake.radius, lake.level), scene.sea and scene.sea.level
        cover = land, water, trees and trees.revision, scene.biome.revision, world.season is None
        if cover != self._cover:
            materials = Materials(
                world.gpu, scene.biome, scene.terrain, world.labels, world.season is not None
            )
            self._atlas.survey(world, scene.terrain, materials, self._tiles)
            ground = uniform_of("render/terrain/atlas.wgsl:Ground", **self._atlas.ground)
            self._maps = self._atlas.scope | self._tiles | materials.scope | Scope(ground=ground)
            self._maps |= shore_map(world, scene.terrain, self._atlas)
            self._materials, self.survey = materials, object()
            commands.submit()  # The GPU works on it while the rest is recorded.
        self._land, self._cover = land, cover
        commands.step("terrain shadows")
        casts = world.lights and world.lights[0].shadows
        towards = world.lights[0].unit_direction if casts else (0.0, 1.0, 0.0)
        self._shade.aim(commands, self._maps, towards)
        shade = Scope(ground_shade=self._shade.texture, shade_map=self._shade.uniform)
        world.ground = self._maps | shade
        world.ground_cover = self.survey, world.season and world.season.revision
        world.scope |= world.ground
        if self._paths:
            world.scope |= Scope("render/terrain/wear.wgsl", path_index=self._paths)
        if world.season:
            world.scope |= Scope("render/terrain/snow_ground.wgsl")
        return True

    def summit(self, world: World) -> float:
        """The outermost of three levels is a far backdrop, unless the camera is out there."""
        assert self._atlas
        bounds, place = self._atlas.bounds[1], world.local(world.viewpoint[::2])
        is_inside = all(bounds[axis] <= place[axis] <= bounds[axis + 2] for axis in (0, 1))
        return max(self._atlas.summits[:2]) if is_inside else self._atlas.highest

    def plan(self, eye: Eye) -> Solids:
        paths = Scope(f"render/terrain/{'paths' if self._paths else 'resolve'}.wgsl")
        season, reliefs = eye.world.season, ["draw_ripples"] * self._materials.has_ripples
        if season:
            paths |= Scope("render/terrain/seasons.wgsl")
            reliefs += ["draw_snow"] * bool(season.snow_depth)
        return _Terrain(paths | self.shading(eye), tuple(reliefs))

    def shading(self, eye: Eye) -> Scope:
        """The constants and the sampler of resolve.wgsl, which shades stones too."""
        quality, world = eye.options.quality, eye.world
        rich = quality != "low"
        return self._materials.shading | Scope(
            CLOSE_DETAIL=rich,
            CRAG_SHADOW_STEPS=_CRAG_SHADOW_STEPS[quality],
            STONE_SHADOW_STEPS=_STONE_SHADOW_STEPS[quality] * world.has_stones,
            detail_sampler=world.gpu.sampler(
                wrap="repeat", mipmap_filter="linear" if rich else "nearest"
            ),
        )


class _Terrain(Solids):
    """`reliefs` name the files by which the camera's rays meet more than the heights."""

    name = "terrain"
    views = ("camera", "mirror", "lamp")

    shading: Scope
    reliefs: tuple[str, ...]

    def cull(self, drawing: Drawing) -> list[Batch]:
        if drawing.view.kind == "lamp":
            return [Batch(Scope("render/terrain/cast.wgsl"), "cast_shadow", drawing.view.size)]
        drawing.step("terrain trace")
        reliefs = self.reliefs if drawing.view.kind == "camera" else ()
        own = Scope(*(f"render/terrain/{name}.wgsl" for name in reliefs or ["draw"]))
        drawing.run(own, "draw", drawing.view.size, hooked=bool(reliefs))
        return []

    def trace(self, drawing: Drawing) -> None:
        self.cull(drawing)

    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        plain = _MIRRORED if drawing.view.kind == "mirror" else Scope()
        drawing.shade(self.shading | plain | sink, "resolve", "terrain")
