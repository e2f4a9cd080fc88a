"""How far each instance and vertex has moved since an earlier moment, for optical flow."""

from __future__ import annotations

import itertools

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Scope, Texture
from skyvale.render.frame.moment import Stance, moved_since
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Geometry
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.render.meshes.tables import anchored
from skyvale.scene.mesh import Mesh
from skyvale.scene.objects import ONCE
from skyvale.world.carrying import carriages, uncarried


class Motions:
    """The records that motion.wgsl reads."""

    def __init__(self, gpu: Gpu, geometry: Geometry) -> None:
        self._gpu, self._geometry = gpu, geometry
        self._deforms = False
        self._motions = record_texture(gpu, 3 * int(geometry.first_instances[-1]), "instances")
        self._shifts = record_texture(gpu, 0, "vertices")
        self._moved: set[int] = set()
        self._deformed: set[int] = set()

    def scope(self) -> Scope:
        return Scope(
            "render/meshes/motion.wgsl",
            DEFORMS=self._deforms,
            mesh_motions=self._motions,
            mesh_shifts=self._shifts,
        )

    def shifts(self) -> Texture:
        """`mesh_shifts`, which has room for all vertices once it has been asked for."""
        if not self._deforms:
            self._deforms = True
            self._shifts = record_texture(self._gpu, self._geometry.vertex_room, "vertices")
        return self._shifts

    def write(self, world: World) -> None:
        """Only meshes that have moved are written, and those that had moved the last time."""
        geometry, meshes, moved = self._geometry, world.scene.meshes, _earlier_stances(world)
        for run in _runs(self._moved | moved.keys()):
            rows = [anchored(_change(meshes[n], moved.get(n)), geometry.anchors[n]) for n in run]
            _write(self._motions, rows, 3 * geometry.first_instances[run[0]])
        deformed = {
            index: was.vertices
            for index, was in moved.items()
            if was.vertices is not (now := meshes[index].vertices) and len(was.vertices) == len(now)
        }
        for index in self._deformed | deformed.keys():
            if not meshes[index].playing:
                shifts = _shifts(meshes[index].vertices, deformed.get(index))
                _write(self.shifts(), [shifts], geometry.firsts[index, 0])
        self._moved, self._deformed = set(moved), set(deformed)


def _earlier_stances(world: World) -> dict[int, Stance]:
    """Of the meshes that have moved since the world's earlier moment, by hand or on a route."""
    meshes = [uncarried(mesh) for mesh in world.scene.meshes]
    moved, time = moved_since(world.previous, meshes), world.previous.time
    carry = carriages(world.scene, time * world.options.time_scale, meshes)
    for index, (mesh, drawn) in enumerate(zip(meshes, world.scene.meshes, strict=True)):
        if mesh.route and mesh is not drawn:
            was = moved.get(index) or Stance.of(mesh)
            if was.mesh.route:  # In a moment of a scene from `scene_at`, it is carried already.
                moved[index] = was._replace(transform=carry[id(mesh.route)] @ was.transform)
    return moved


def _write(texture: Texture, records: list[Array], first: int) -> None:
    write_records(texture, np.concatenate(records, dtype=np.float32), int(first))


def _runs(indices: set[int]) -> list[list[int]]:
    """In order, and cut wherever one is missing."""
    groups = itertools.groupby(enumerate(sorted(indices)), lambda pair: pair[1] - pair[0])
    return [[index for _, index in group] for _, group in groups]


def _shifts(now: Array, before: Array | None) -> Array:
    shifts = np.zeros((len(now), 4), np.float32)
    if before is not None:
        shifts[:, :3] = now - before
    return shifts


def _change(mesh: Mesh, was: Stance | None) -> Array:
    """Each instance's 3 × 4 matrix, less its earlier one."""
    if was is None:
        return np.zeros((mesh.instance_count, 3, 4))
    now, before = (ONCE if each is None else each for each in (mesh.instances, was.instances))
    if len(before) != len(now):
        before = _paired(now, before)
    return np.asarray(mesh.transform[:3] @ now - was.transform[:3] @ before)


def _paired(now: Array, before: Array) -> Array:
    """Where instances were, when some have come or gone.

    One that stands where one stood is that one. Others go by their index, if that is still free.
    """
    new, old = (each.reshape(-1, 16).view(np.dtype((np.void, 128)))[:, 0] for each in (now, before))
    common = min(len(now), len(before))
    moved = np.flatnonzero(~np.isin(new[:common], old) & ~np.isin(old[:common], new))
    paired = now.copy()
    paired[moved] = before[moved]
    return paired
