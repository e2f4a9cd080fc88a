"""Trees, shrubs, boulders and logs: models near by, and impostors far away."""

from __future__ import annotations

import functools
from typing import Any

from skyvale.gpu import Buffer, Gpu, Indirect, uniform_of
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.scatter.stand import CULL, Stand
from skyvale.render.scatter.tables import Tables

_MOST_ROWS = 65535  # Of workgroups in a dispatch.
_DETAIL_STRUCT = "render/scatter/tree.wgsl:Detail"
_DETAIL = {
    "low": {"impostor_pixels": 190, "spray_pixels": 40, "wood": 0.55, "thinning_pixels": 13},
    "medium": {"impostor_pixels": 190, "spray_pixels": 20, "wood": 0.8, "thinning_pixels": 8},
    "high": {"impostor_pixels": 120, "spray_pixels": 6, "wood": 1.0, "thinning_pixels": 5},
}
_FLOOR_SIDES = {"low": 48, "medium": 96, "high": 128}  # Cells of undergrowth: multiples of 8.


class TreesFeature(Feature):
    name = "trees"

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self._planted: object = None
        self._bindings: dict[str, Any] = {}
        self._culled = 0  # Views, in this frame.
        self._block_lists = Buffer(gpu, 16), Buffer(gpu, 16)

    def prepare(self, job: Job) -> bool:
        trees, terrain = job.scene.trees, job.scene.terrain
        if trees is None or not len(trees.positions):
            return False
        sown = job.scene.biome.undergrowth if terrain and trees.undergrowth else ()
        floor_side = _FLOOR_SIDES[job.options.quality] if sown else 0
        revisions = trees.revision, job.land, job.origin, floor_side, job.scene.biome.revision
        if revisions != self._planted:
            job.commands.step("trees planting")
            trees.per_tree()  # It refuses arrays that do not fit each other.
            tables = Tables(self.gpu, trees, sown, job.labels)
            self._stand = Stand(job, trees, tables, floor_side)
            job.commands.submit()  # A frame that fails later must not take the planting with it.
            self._bindings = tables.drawing | self._lists | self._stand.bindings
            self._skins, self._planted = {"SKINS": tables.has_skins}, revisions
        self._stand.sow(job, trees.undergrowth)
        self._culled = 0
        job.note(self._bindings["places"].key)
        return True

    def rasterize(self, plan: Plan, view: View) -> None:
        if view.sample == 0:
            self._cull(plan, view)
        for offset, entry, constants in (
            (0, "draw_parts", self._skins),
            (16, "draw_impostors", {}),
        ):
            threads = Indirect(self._bindings["lengths"], offset)
            view.rasterize(
                plan, f"render/scatter/{entry}.wgsl", entry, threads, constants, **self._bindings
            )

    def resolve(self, plan: Plan, view: View) -> None:
        kernel, apart = ("render/scatter/resolve.wgsl", "resolve"), view.lists_impostors
        view.shade(plan, *kernel, "tree", {"IMPOSTORS": not apart, **self._skins}, **self._bindings)
        if apart:
            view.shade(plan, *kernel, "impostor", {"MODELS": False}, **self._bindings)

    def _cull(self, plan: Plan, view: View) -> None:
        own, turn, options = self._bindings, self._culled % 2, plan.options
        if not self._culled:
            plan.commands.clear(self._block_lists[0])
            samples = min(options.supersample**0.3, 2.5)
            own["detail"] = uniform_of(_DETAIL_STRUCT, **_DETAIL[options.quality], samples=samples)
        self._culled += 1
        own["block_list"] = own["block_length"] = self._block_lists[turn]
        own["next_block_list"] = self._block_lists[1 - turn]
        hills = view.kind != "shadow" and plan.has_terrain
        files = (CULL, "render/scatter/behind_terrain.wgsl") if hills else CULL
        blocks, trees = self.gpu.kernel(CULL, "cull_blocks"), self.gpu.kernel(files, "cull_trees")
        plan.commands.dispatch(blocks, self._stand.blocks, view.resources, **own)
        plan.commands.dispatch(trees, Indirect(own["block_list"]), view.resources, **own)

    @functools.cached_property
    def _lists(self) -> dict[str, Buffer]:
        across = int(constants_of("render/scatter/lists.wgsl", "GROUPS_")["across"])
        work = Buffer(self.gpu, 32)
        return {
            "emptied_work": work,
            "work_lists": work,
            "lengths": work,
            "chunks": Buffer(self.gpu, 8 * across * _MOST_ROWS),
        }
