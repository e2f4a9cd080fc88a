"""Where each instance stands and what each mesh is made of: what changes without an upload."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Gpu
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.frame.feature import Box
from skyvale.render.meshes.geometry import Geometry
from skyvale.render.meshes.images import IMAGE_RECORDS_A_MESH, Images, uses_of
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.scene.mesh import Material, Mesh

_DATA = "render/meshes/data.wgsl"
_FLAGS = {name: int(bit) for name, bit in constants_of(_DATA, "INSTANCE_").items()}
_MATERIAL_RECORDS = count_of(_DATA, "MATERIAL_RECORDS")
_UNREACHED = 2.0  # An alpha that nothing has.
ONCE = np.eye(4)[None]  # The instances of a mesh that has none.


def anchored(rows: Array, anchors: Array) -> Array:
    """N × 3 × 4 matrices, changed in place to take vertices that are measured from `anchors`."""
    if anchors.any():
        rows[..., 3] += np.einsum("...ij,...j->...i", rows[..., :3], anchors)
    return rows


class Tables:
    """`mesh_tables` of data.wgsl, and each mesh's box. Places are measured from `origin`."""

    def __init__(self, gpu: Gpu, geometry: Geometry, images: Images, origin: Vector3) -> None:
        self._geometry, self._images, self.origin = geometry, images, origin
        count = len(geometry.boxes)
        self.meshes_at = 4 * int(geometry.first_instances[-1])
        self.records_a_mesh = _MATERIAL_RECORDS + (IMAGE_RECORDS_A_MESH if images.gains else 0)
        records = self.meshes_at + self.records_a_mesh * count
        self.texture = record_texture(gpu, records, "instances")
        self._lows, self._highs = np.empty((2, 3, count))

    def box(self) -> Box | None:
        """The box round all meshes that cast shadows, if any do."""
        low, high = self._lows.min(axis=1), self._highs.max(axis=1)
        return (low.tolist(), high.tolist()) if np.isfinite((low, high)).all() else None

    def write(self, first: int, meshes: list[Mesh]) -> None:
        """Update a run of meshes that begins at the index `first`."""
        run = slice(first, first + len(meshes))
        starts = self._geometry.first_instances[first : run.stop + 1]
        owner = np.repeat(np.arange(len(meshes)), np.diff(starts))
        local = np.concatenate([ONCE if m.instances is None else m.instances for m in meshes])
        transforms = np.array([mesh.transform for mesh in meshes])[:, :3]
        transforms[..., 3] -= self.origin
        matrices = anchored(transforms[owner] @ local, self._geometry.anchors[run][owner])
        flags = np.array([_flags(mesh) for mesh in meshes])[owner]
        instances = np.zeros((len(owner), 16), np.uint32)
        instances[:, :12].view(np.float32)[:] = matrices.reshape(-1, 12)
        instances[:, 12], instances[:, 13] = first + owner, flags
        write_records(self.texture, instances, 4 * int(starts[0]))
        materials_at = self.meshes_at + self.records_a_mesh * first
        write_records(self.texture, self._materials(meshes), materials_at)

        low, high = self._geometry.boxes[run][owner].swapaxes(0, 1)
        centres = np.einsum("nij,nj->ni", matrices[..., :3], (low + high) / 2) + matrices[..., 3]
        reaches = np.einsum("nij,nj->ni", np.abs(matrices[..., :3]), (high - low) / 2)
        reaches[flags & _FLAGS["shadows"] == 0] = -np.inf
        self._lows[:, run], self._highs[:, run] = np.inf, -np.inf
        np.minimum.at(self._lows.T, first + owner, centres - reaches)
        np.maximum.at(self._highs.T, first + owner, centres + reaches)

    def _materials(self, meshes: list[Mesh]) -> Array:
        records = np.zeros((len(meshes), self.records_a_mesh, 4), np.uint32)
        numbers = records[:, :_MATERIAL_RECORDS].view(np.float32)
        numbers[:] = [
            (
                (*m.albedo, m.roughness),
                (*m.emission, m.metallic),
                (m.specular, _least_alpha(m), m.normal_scale, m.occlusion_strength),
            )
            for mesh in meshes
            for m in (mesh.material,)
        ]
        for index, mesh in enumerate(meshes if self._images.gains else ()):
            for use in uses_of(mesh.material):
                self._images.describe(use, records[index, _MATERIAL_RECORDS:])
                if use.key.is_color:
                    numbers[index, use.slot, :3] *= self._images.gains[use.key]
        return records


def _flags(mesh: Mesh) -> int:
    return (
        _FLAGS["shadows"] * (mesh.shadows and len(mesh.faces) > 0)
        | _FLAGS["one_sided"] * (not mesh.material.double_sided)
        | _FLAGS["unlit"] * mesh.material.unlit
    )


def _least_alpha(material: Material) -> float:
    if material.alpha < material.alpha_cutoff:
        return _UNREACHED
    return material.alpha_cutoff and material.alpha_cutoff / material.alpha
