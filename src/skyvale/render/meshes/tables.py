"""Where each instance stands and what each mesh is made of: what changes without an upload."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Gpu
from skyvale.render.meshes.geometry import Geometry
from skyvale.render.meshes.images import Images, image_key, textures_of
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.scene.mesh import Mesh
from skyvale.scene.settings import Array

_ONCE = np.eye(4, dtype=np.float32)[None]


class Tables:
    """`mesh_tables` of data.wgsl, and each mesh's box in the world."""

    def __init__(self, gpu: Gpu, geometry: Geometry, images: Images) -> None:
        self._geometry, self._images = geometry, images
        count = len(geometry.boxes)
        self.meshes_at = 4 * int(geometry.first_instances[-1])
        self.texture = record_texture(gpu, self.meshes_at + 7 * count, "instances")
        self._lows, self._highs = np.empty((2, 3, count))

    def box(self) -> tuple[Array, Array]:
        """The lowest and highest corner round all meshes that cast shadows."""
        return self._lows.min(axis=1), self._highs.max(axis=1)

    def write(self, first: int, meshes: list[Mesh]) -> None:
        """Update a run of meshes that begins at the index `first`."""
        run = slice(first, first + len(meshes))
        starts = self._geometry.first_instances[first : run.stop + 1]
        owner = np.repeat(np.arange(len(meshes)), np.diff(starts))
        local = np.concatenate([_ONCE if m.instances is None else m.instances for m in meshes])
        matrices = np.array([mesh.transform for mesh in meshes])[owner, :3] @ local
        shadows = np.array([mesh.shadows and len(mesh.faces) > 0 for mesh in meshes])
        instances = np.zeros((len(owner), 16), np.uint32)
        instances[:, :12].view(np.float32)[:] = matrices.reshape(-1, 12)
        instances[:, 12], instances[:, 13] = first + owner, shadows[owner]
        write_records(self.texture, instances, 4 * int(starts[0]))
        write_records(self.texture, self._materials(meshes), self.meshes_at + 7 * first)

        low, high = self._geometry.boxes[run][owner].swapaxes(0, 1)
        centres = np.einsum("nij,nj->ni", matrices[..., :3], (low + high) / 2) + matrices[..., 3]
        reaches = np.einsum("nij,nj->ni", np.abs(matrices[..., :3]), (high - low) / 2)
        reaches[~shadows[owner]] = -np.inf
        self._lows[:, run], self._highs[:, run] = np.inf, -np.inf
        np.minimum.at(self._lows.T, first + owner, centres - reaches)
        np.maximum.at(self._highs.T, first + owner, centres + reaches)

    def _materials(self, meshes: list[Mesh]) -> Array:
        records = np.zeros((len(meshes), 7, 4), np.uint32)
        numbers = records[:, :3].view(np.float32)
        numbers[:] = [
            (
                (*m.albedo, m.roughness),
                (*m.emission, m.metallic),
                (m.specular, m.alpha_cutoff, 0.0, 0.0),
            )
            for mesh in meshes
            for m in (mesh.material,)
        ]
        for index, mesh in enumerate(meshes if self._images.records else ()):
            for slot, texture in enumerate(textures_of(mesh.material)):
                if texture is not None and mesh.uvs is not None:
                    key = image_key(texture, slot)
                    records[index, 3 + slot] = self._images.records[key]
                    if slot < 2:
                        numbers[index, slot, :3] *= self._images.gains[key]
        return records
