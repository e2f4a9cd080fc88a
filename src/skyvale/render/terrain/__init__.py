"""The terrain: traced, not meshed, with its shadows, its sky light and its materials."""

from __future__ import annotations

from skyvale.gpu import Gpu, Texture, uniform_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.terrain.atlas import Atlas
from skyvale.render.terrain.materials import Materials
from skyvale.render.terrain.shade import ShadeMap
from skyvale.render.terrain.tiles import make_tiles

_SHADE_SIDES = {"low": 384, "medium": 2048, "high": 3072}
_CRAG_SHADOW_STEPS = {"low": 0, "medium": 7, "high": 9}


class TerrainFeature(Feature):
    name = "terrain"
    views = ("camera", "mirror")

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self._atlas: Atlas | None = None
        self._shade: ShadeMap | None = None
        self._land: object = None
        self._cover: object = None
        self._tiles: dict[str, Texture] = {}

    def prepare(self, job: Job) -> bool:
        scene, commands, land = job.scene, job.commands, job.land
        if scene.terrain is None:
            return False
        commands.step("terrain maps")
        if self._atlas is None or land != self._land:
            self._tiles = self._tiles or make_tiles(commands)
            self._atlas = self._shade = None  # The new ones take their memory.
            self._atlas = Atlas(job, scene.terrain)
        side = _SHADE_SIDES[job.options.quality]
        if self._shade is None or side != self._shade.texture.width:
            self._shade = ShadeMap(self.gpu, self._atlas.ground, side)
        lake, trees = scene.lake, scene.trees
        water = lake and (lake.centre, lake.radius, lake.level)
        cover = land, water, trees and trees.revision, scene.biome.revision
        if cover != self._cover:
            self._materials = Materials(self.gpu, scene.biome, job.labels)
            self._atlas.survey(job, scene.terrain)
            self._ground = uniform_of("render/terrain/atlas.wgsl:Ground", **self._atlas.ground)
            commands.submit()  # The GPU works on it while the rest is recorded.
        self._land, self._cover = land, cover
        job.resources.update(
            self._atlas.resources, ground=self._ground, ground_shade=self._shade.texture
        )
        commands.step("terrain shadows")
        casts = job.lights and job.lights[0].shadows
        towards = job.lights[0].unit_direction if casts else (0.0, 1.0, 0.0)
        self._shade.aim(commands, job.resources, towards)
        job.resources["shade_map"] = self._shade.uniform
        job.add_hook("render/terrain/lookup.wgsl")
        materials = self._materials
        job.resources.update(self._tiles, palette=materials.palette, layers=materials.layers)
        if materials.coats:
            job.add_hook("render/terrain/coats.wgsl")
        return True

    def rasterize(self, plan: Plan, view: View) -> None:
        plan.commands.step(view.step("terrain trace"))
        kernel = self.gpu.kernel("render/terrain/draw.wgsl", "draw")
        bound = view.resources
        targets = {"solid_depths_out": bound["solid_depths"], "solid_ids_out": bound["solid_ids"]}
        plan.commands.dispatch(kernel, view.size, bound, **targets)

    def resolve(self, plan: Plan, view: View) -> None:
        quality = plan.options.quality
        rich = quality != "low"
        detail = {"CLOSE_DETAIL": rich, "CRAG_SHADOW_STEPS": _CRAG_SHADOW_STEPS[quality]}
        detail |= {"TINTS": self._materials.tints, "HAS_COATS": self._materials.coats > 0}
        sampler = self.gpu.sampler(wrap="repeat", mipmap_filter="linear" if rich else "nearest")
        kernel = "render/terrain/resolve.wgsl", "resolve"
        view.shade(plan, *kernel, "terrain", detail, detail_sampler=sampler)
