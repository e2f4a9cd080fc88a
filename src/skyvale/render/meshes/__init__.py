"""Users' meshes."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.gpu import Buffer, Gpu, Indirect, uniform_of
from skyvale.render.feature import Feature
from skyvale.render.job import Job
from skyvale.render.meshes.geometry import CULL, Geometry, shape_of
from skyvale.render.meshes.images import ImageKey, Images, image_key, textures_of
from skyvale.render.meshes.tables import Tables
from skyvale.render.plan import Plan
from skyvale.render.view import View
from skyvale.scene.mesh import Mesh, MeshPart
from skyvale.scene.scene import refuse_strangers
from skyvale.scene.textures import Texture

_ONE_BY_ONE = 16  # With more edited meshes than this, one write of them all is faster.


class _Uploaded:
    """One list of meshes on the GPU."""

    def __init__(self, job: Job, meshes: list[Mesh]) -> None:
        refuse_strangers("meshes", meshes, Mesh)
        self.meshes, self._latest = list(meshes), MeshPart.edits[-1]
        # Indices, by a mesh's or material's id.
        self._users: dict[int, set[int]] = defaultdict(set)
        self._shapes = [shape_of(mesh) for mesh in meshes]
        self._textures: dict[ImageKey, Texture] = {}
        self.slots = 0
        self.cuts_out = False
        for index in range(len(meshes)):
            self._textures |= self._note(index)
        self.geometry = Geometry(job.commands, meshes)
        self.images = Images(job.gpu, self._textures)
        self.tables = Tables(job.gpu, self.geometry, self.images)
        self.tables.write(0, self.meshes)
        self.box = self.tables.box()
        self.motions = Buffer(job.gpu, 48 * len(meshes))

    def follow(self, meshes: list[Mesh]) -> bool:
        """Take in edits to transforms and materials. False if more than that has changed."""
        if len(meshes) != len(self.meshes) or not all(map(operator.is_, meshes, self.meshes)):
            return False
        if any(texture.revision != key[0] for key, texture in self._textures.items()):
            return False
        edited = self._edited()
        if not edited:
            return True
        for index in edited:
            known = self._note(index).keys() <= self._textures.keys()
            if not known or shape_of(meshes[index])[0] != self._shapes[index][0]:
                return False
        if len(edited) > _ONE_BY_ONE:
            self.tables.write(0, meshes)
        else:
            for index in edited:
                self.tables.write(index, [meshes[index]])
        self.box = self.tables.box()
        return True

    def _edited(self) -> Collection[int]:
        if MeshPart.edits[-1] is self._latest:
            return ()
        edits = list(MeshPart.edits)
        seen, self._latest = self._latest, edits[-1]
        if seen not in edits:
            return range(len(self.meshes))
        newer = edits[edits.index(seen) + 1 :]
        return {index for _, part in newer for index in self._users.get(part, ())}

    def _note(self, index: int) -> dict[ImageKey, Texture]:
        """Watch a mesh and its material, and give its textures."""
        mesh, found = self.meshes[index], {}
        self._users[id(mesh)].add(index)
        self._users[id(mesh.material)].add(index)
        for slot, texture in enumerate(textures_of(mesh.material)):
            if texture is not None:
                if mesh.uvs is None:
                    raise SkyvaleError("a mesh whose material has a texture needs uvs")
                found[image_key(texture, slot)] = texture
                self.slots |= 1 << slot
                self.cuts_out |= slot == 0 and mesh.material.alpha_cutoff > 0.0
        return found


class MeshFeature(Feature):
    name = "mesh"

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self._uploaded: _Uploaded | None = None
        self._resources: dict[str, Any] = {}

    def prepare(self, job: Job) -> bool:
        meshes = job.scene.meshes
        if not (self._uploaded and self._uploaded.follow(meshes)):
            self._uploaded, self._resources = None, {}
            if not meshes:
                return False
            self._uploaded = _Uploaded(job, meshes)
        held = self._uploaded
        if "flow" in job.options.outputs:
            held.motions.write(_motions(meshes, job.previous.transforms))
        self._resources = {
            **held.geometry.resources,
            "mesh_tables": held.tables.texture,
            "mesh_texels": held.images.texels,
            "mesh_motions": held.motions,
            "mesh_layout": uniform_of(
                "render/meshes/data.wgsl:MeshLayout",
                meshes=held.tables.meshes_at,
                attributes=held.geometry.attributes_at,
                pieces=held.geometry.piece_count,
            ),
        }
        job.note(held.geometry.resources["drawn"].key, held.slots, held.cuts_out)
        return held.geometry.piece_count > 0

    def casters(self) -> tuple[Any, Any] | None:
        assert self._uploaded
        return self._uploaded.box if np.isfinite(self._uploaded.box).all() else None

    def splat(self, plan: Plan, view: View) -> None:
        assert self._uploaded
        own = self._resources
        if view.sample == 0:
            pieces = self._uploaded.geometry.piece_count
            for entry, threads in (
                ("empty_list", 1),
                ("cull_clusters", pieces),
                ("count_groups", 1),
            ):
                plan.commands.dispatch(self.gpu.kernel(CULL, entry), threads, view.resources, **own)
        path = f"render/meshes/{'cut_out' if self._uploaded.cuts_out else 'draw'}.wgsl"
        entry = "draw_narrow" if self.gpu.profile.has_few_threads else "draw_wide"
        view.splat(plan, path, entry, Indirect(own["drawn"]), {"SPLAT_LONG_EDGES": True}, **own)

    def resolve(self, plan: Plan, view: View) -> None:
        assert self._uploaded
        constants = {
            "HAS_COLORS": self._uploaded.geometry.has_colors,
            "TEXTURE_SLOTS": self._uploaded.slots,
        }
        path = "render/meshes/resolve.wgsl"
        view.shade(plan, path, "resolve_meshes", "mesh", constants, **self._resources)


def _motions(meshes: list[Mesh], earlier: tuple[tuple[Mesh, Any], ...]) -> Any:
    """For each mesh, the rows of the matrix that takes a point to how far it has moved."""
    was = {id(mesh): transform for mesh, transform in earlier}
    motions = np.zeros((len(meshes), 3, 4), np.float32)
    for index, mesh in enumerate(meshes):
        if was.get(id(mesh), mesh.transform) is not mesh.transform:
            motions[index] = (np.eye(4) - was[id(mesh)] @ np.linalg.pinv(mesh.transform))[:3]
    return motions
