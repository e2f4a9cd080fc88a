"""Where each instance stands and what each mesh is made of: what changes without an upload."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.frame.feature import Box
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.placed import Placed, is_glossy
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Geometry, runs_of
from skyvale.render.meshes.images import IMAGE_RECORDS, Images, uses_of
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.scene.mesh import HALF_OPAQUE, USUAL_IOR, Material, Mesh
from skyvale.scene.objects import groups_of, instances_of

_DATA = "render/meshes/data.wgsl"
FLAGS = {name: int(bit) for name, bit in constants_of(_DATA, "INSTANCE_").items()}
_MATERIAL_RECORDS = count_of(_DATA, "MATERIAL_RECORDS")
_FINISH_RECORDS, _LABEL_SHIFT = count_of(_DATA, "FINISH_RECORDS"), count_of(_DATA, "LABEL_SHIFT")
_UNLABELLED = label_names().index("mesh")
# The record that holds each colour which a texture multiplies.
_TINTED = {"albedo": 0, "emission": 1, "sheen": -2, "specular_color": -1}
_DARKEST = 1e-9  # Of an attenuation colour, whose logarithm is taken.
_UNREACHED = 2.0  # An alpha that nothing has.


def anchored(rows: Array, anchors: Array) -> Array:
    """N × 3 × 4 matrices, changed in place to take vertices that are measured from `anchors`."""
    if anchors.any():
        rows[..., 3] += np.einsum("...ij,...j->...i", rows[..., :3], anchors)
    return rows


def has_finish(material: Material) -> bool:
    """Whether it is more than a `Surface` holds."""
    return (
        material.is_see_through
        or material.clearcoat > 0
        or any(material.sheen)
        or (material.ior, material.specular_color) != (USUAL_IOR, (1.0, 1.0, 1.0))
        or material.specular_texture is not None
        or material.specular_color_texture is not None
    )


class Tables:
    """`mesh_tables` of data.wgsl, and each mesh's box. Places are measured from `origin`.

    `slots` has a bit for each that holds images, and `labels` is empty if no mesh has one.
    """

    def __init__(
        self,
        world: World,
        meshes: list[Mesh],
        geometry: Geometry,
        images: Images,
        slots: int,
        finishes: bool,
        labels: tuple[str, ...],
    ) -> None:
        self._geometry, self._images, self._finishes = geometry, images, finishes
        self.origin, self.labels = world.origin, labels
        self.meshes_at = 4 * int(geometry.first_instances[-1])
        more = IMAGE_RECORDS * slots.bit_length() + _FINISH_RECORDS * finishes
        self.records_a_mesh = _MATERIAL_RECORDS + more
        records = self.meshes_at + self.records_a_mesh * len(meshes)
        self.texture = record_texture(world.gpu, records, "instances")
        self._lows, self._highs = np.empty((2, 3, len(meshes)))
        count = int(geometry.first_instances[-1])
        self._corners = np.empty((2, 3, count), np.float32)
        self._objects, self._glossy = np.empty(count, np.uint32), np.empty(count, bool)
        self.placed: Placed | None = None
        self._first_ids = np.array([g.first_id for g in groups_of(meshes) for _ in g.parts])
        self.write(0, meshes)

    def box(self) -> Box | None:
        """The box round all meshes that cast shadows, if any do."""
        low, high = self._lows.min(axis=1), self._highs.max(axis=1)
        return (low.tolist(), high.tolist()) if np.isfinite((low, high)).all() else None

    def places(self) -> Placed:
        """The same object, until something is written or `placed` is cleared."""
        lows, highs = self._corners
        self.placed = self.placed or Placed(lows, highs, self._objects, self._glossy)
        return self.placed

    def write(self, first: int, meshes: list[Mesh]) -> None:
        """Update a run of meshes that begins at the index `first`."""
        run = slice(first, first + len(meshes))
        starts = self._geometry.first_instances[first : run.stop + 1]
        owner, place = runs_of(np.diff(starts))
        local = np.concatenate([instances_of(mesh) for mesh in meshes])
        transforms = np.array([mesh.transform for mesh in meshes])[:, :3]
        transforms[..., 3] -= self.origin
        matrices = anchored(transforms[owner] @ local, self._geometry.anchors[run][owner])
        flags = np.array([_flags(mesh) | self._label(mesh) << _LABEL_SHIFT for mesh in meshes])
        flags, repeats = flags[owner], np.array([mesh.repeats for mesh in meshes])[owner]
        instances = np.zeros((len(owner), 16), np.uint32)
        instances[:, :12].view(np.float32)[:] = matrices.reshape(-1, 12)
        instances[:, 12], instances[:, 13] = first + owner, flags
        instances[:, 14] = self._first_ids[run][owner] + place // repeats
        instances.view(np.int32)[:, 15] = self._geometry.face_shifts[run][owner]
        write_records(self.texture, instances, 4 * int(starts[0]))
        materials_at = self.meshes_at + self.records_a_mesh * first
        write_records(self.texture, self._materials(meshes), materials_at)

        boxes = self._geometry.boxes[run].copy()
        for index, mesh in enumerate(meshes):
            if skin := mesh.playing:
                boxes[index] += [[-skin.reach], [skin.reach]]
        low, high = boxes[owner].swapaxes(0, 1)
        centres = np.einsum("nij,nj->ni", matrices[..., :3], (low + high) / 2) + matrices[..., 3]
        reaches = np.einsum("nij,nj->ni", np.abs(matrices[..., :3]), (high - low) / 2)
        own, self.placed = slice(starts[0], starts[-1]), None
        self._corners[..., own] = (centres - reaches).T, (centres + reaches).T
        self._objects[own] = instances[:, 14]
        self._glossy[own] = np.array([is_glossy(mesh.material) for mesh in meshes])[owner]
        reaches[flags & FLAGS["shadows"] == 0] = -np.inf
        self._lows[:, run], self._highs[:, run] = np.inf, -np.inf
        np.minimum.at(self._lows.T, first + owner, centres - reaches)
        np.maximum.at(self._highs.T, first + owner, centres + reaches)

    def _label(self, mesh: Mesh) -> int:
        return _UNLABELLED if mesh.label is None else self.labels.index(mesh.label)

    def _materials(self, meshes: list[Mesh]) -> Array:
        records = np.zeros((len(meshes), self.records_a_mesh, 4), np.uint32)
        numbers = records.view(np.float32)
        numbers[:, :_MATERIAL_RECORDS] = [
            (
                (*m.albedo, m.roughness),
                (*m.emission, m.metallic),
                (m.specular, _least_alpha(m), m.normal_scale, m.occlusion_strength),
            )
            for mesh in meshes
            for m in (mesh.material,)
        ]
        if self._finishes:
            numbers[:, -_FINISH_RECORDS:] = [_finish(mesh.material) for mesh in meshes]
        for index, mesh in enumerate(meshes if self._images.gains else ()):
            for use in uses_of(mesh.material):
                self._images.describe(use, records[index, _MATERIAL_RECORDS:])
                record = _TINTED.get(use.name.removesuffix("_texture"))
                if record is not None and (record >= 0 or self._finishes):
                    numbers[index, record, :3] *= self._images.gains[use.key]
        return records


def _finish(m: Material) -> tuple[tuple[float, ...], ...]:
    """The records that `load_glass` and finish.wgsl read."""
    absorption = (-math.log(min(max(left, _DARKEST), 1.0)) for left in m.attenuation_color)
    f0 = ((m.ior - 1) / (m.ior + 1)) ** 2
    return (
        (m.transmission, m.ior, m.thickness, m.alpha),
        (*(min(each / m.attenuation_distance, 1 / _DARKEST) for each in absorption), m.blend),
        (m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale, 0.0),
        (*m.sheen, m.sheen_roughness),
        (*(f0 * channel for channel in m.specular_color), 0.0),
    )


def _flags(mesh: Mesh) -> int:
    material = mesh.material
    least_passing = material.transmission if material.transmission_texture is None else 0.0
    opacity = (material.alpha if material.blend else 1.0) * (1.0 - least_passing)
    return (
        FLAGS["shadows"] * (mesh.shadows and len(mesh.faces) > 0)
        | FLAGS["treads"] * mesh.flattens_grass
        | FLAGS["one_sided"] * (not material.double_sided)
        | FLAGS["unlit"] * material.unlit
        | FLAGS["see_through"] * material.is_see_through
        | FLAGS["clear"] * (opacity < HALF_OPAQUE)
    )


def _least_alpha(material: Material) -> float:
    if material.alpha < material.alpha_cutoff:
        return _UNREACHED
    return material.alpha_cutoff and material.alpha_cutoff / material.alpha
