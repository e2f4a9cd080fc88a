"""Users' meshes."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.gpu import Gpu, Indirect, uniform_of
from skyvale.gpu.wgsl import Constant
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.meshes.geometry import CULL
from skyvale.render.meshes.upload import Upload


class MeshFeature(Feature):
    name = "mesh"

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self._upload: Upload | None = None
        self._resources: dict[str, Any] = {}

    def prepare(self, job: Job) -> bool:
        meshes = job.scene.meshes
        if not (self._upload and self._upload.follow(job, meshes)):
            images = self._upload.images if self._upload else None
            self._upload, self._resources = None, {}
            if not meshes:
                return False
            self._upload = Upload(job, meshes, images)
        held = self._upload
        self._resources = {
            **held.geometry.resources,
            "mesh_tables": held.tables.texture,
            "mesh_texels": held.images.texels,
            "mesh_layout": uniform_of(
                "render/meshes/data.wgsl:MeshLayout",
                meshes=held.tables.meshes_at,
                records_a_mesh=held.tables.records_a_mesh,
                vertices=int(held.geometry.first_vertices[-1]),
                pieces=held.geometry.piece_count,
                image_row_bits=held.images.row_bits,
            ),
        }
        job.note(held.tables.texture.key, held.slots, held.has_mappings)
        job.note(held.cuts_out, held.one_sided)
        if "flow" in job.options.outputs:
            held.motions.write(meshes, job.previous)
            self._resources |= held.motions.resources
            job.note(held.motions.deforms)
        return held.geometry.piece_count > 0

    def casters(self) -> tuple[Any, Any] | None:
        assert self._upload
        return self._upload.box if np.isfinite(self._upload.box).all() else None

    def rasterize(self, plan: Plan, view: View) -> None:
        assert self._upload
        held, own = self._upload, self._resources
        if view.sample == 0:
            for entry, threads in (
                ("empty_list", 1),
                ("cull_clusters", held.geometry.piece_count),
                ("count_groups", 1),
            ):
                plan.commands.dispatch(self.gpu.kernel(CULL, entry), threads, view.resources, **own)
        path = "render/meshes/draw.wgsl"
        constants: dict[str, Constant] = {"RASTER_LONG_EDGES": True, "ONE_SIDED": held.one_sided}
        if held.cuts_out:
            path = "render/meshes/cut_out.wgsl"
            constants |= {**_image_constants(held), "HAS_ALPHAS": held.geometry.has_alphas}
        entry = "draw_narrow" if self.gpu.profile.has_few_threads else "draw_wide"
        view.rasterize(plan, path, entry, Indirect(own["drawn"]), constants, **own)

    def resolve(self, plan: Plan, view: View) -> None:
        assert self._upload
        held, path = self._upload, "render/meshes/resolve.wgsl"
        constants = _image_constants(held)
        constants |= {"HAS_COLORS": held.geometry.has_colors}
        constants |= {"HAS_TANGENTS": held.geometry.has_tangents}
        if "flow" in plan.options.outputs:
            path, constants["DEFORMS"] = "render/meshes/motion.wgsl", held.motions.deforms
        view.shade(plan, path, "resolve_meshes", "mesh", constants, **self._resources)


def _image_constants(held: Upload) -> dict[str, Constant]:
    return {"TEXTURE_SLOTS": held.slots, "MAPPINGS": held.has_mappings, "CUTS_OUT": held.cuts_out}
