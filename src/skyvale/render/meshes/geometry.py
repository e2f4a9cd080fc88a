"""The triangles of all meshes, in shared textures and cut into clusters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Work
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.meshes.records import most_records, record_texture, write_records
from skyvale.render.meshes.room import Room
from skyvale.scene.mesh import FAR_OUT, Mesh, unit

CULL = "render/meshes/cull.wgsl"
CLUSTER = count_of("render/meshes/data.wgsl", "CLUSTER")
_MOST_PIECES = 64 * 65535  # One dispatch.


def shape_of(mesh: Mesh) -> tuple[Any, ...]:
    """What cannot change without an upload. None of it can be edited, so identity tells."""
    arrays = mesh.normals, mesh.uvs, mesh.colors, mesh.tangents, mesh.second_uvs
    return mesh.vertices, mesh.faces, *arrays, mesh.playing


def starts_of(counts: Any) -> Array:
    """Where each run begins, and then the total."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def runs_of(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each item's run, and its place in it."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - starts_of(counts)[run]


class _Slot(NamedTuple):
    """Where a shape lies, and how many it has: of vertices, triangles and clusters."""

    firsts: list[int]
    counts: list[int]
    extent: Array  # Its anchor, and its lowest and highest corner from there.
    shape: tuple[Any, ...]  # It keeps the ids in use.


class Bounding(Work[None]):
    """Finds the spheres round some clusters, from their vertices as they are on the GPU."""

    scope: Scope
    count: int

    def record(self, commands: Commands) -> None:
        commands.dispatch(commands.gpu.kernel(CULL, "bound_clusters"), self.count, self.scope)


class Geometry:
    """Room for some meshes, which `update` puts in. `scope` holds its bindings.

    Attributes:
        firsts: For each mesh, where its vertices, triangles and clusters begin. `counts` is alike.
        anchors: The point of each mesh that its vertices are measured from on the GPU.
        boxes: Each mesh's lowest and highest corner, from its anchor.
        vertex_room: The records in each block of `vertices`.
        drawn: The clusters that culling has left, after their indirect arguments.
        layout: It counts the updates after which a mesh or an instance lay somewhere else.
        uploaded: The indices of the meshes that the last update wrote.
    """

    def __init__(self, gpu: Gpu, meshes: list[Mesh], outgrown: bool) -> None:
        self._gpu, self._blocks, most = gpu, _blocks(meshes), most_records(gpu)
        _instances(meshes, counts := _counts(meshes))
        limits = most // self._blocks, most, _MOST_PIECES
        totals = zip(counts.sum(axis=0).tolist(), limits, strict=True)
        self._rooms = [Room(count, limit, outgrown) for count, limit in totals]
        self.vertex_room, face_room, cluster_room = (room.size for room in self._rooms)
        # These refuse what is too large, before any of it is copied.
        self.vertices = record_texture(gpu, self._blocks * self.vertex_room, "vertices")
        self._faces = record_texture(gpu, face_room, "triangles")
        self._cluster = struct_type(f"{CULL}:Cluster")
        self._clusters = Buffer(gpu, cluster_room * self._cluster.itemsize)
        self._slots: dict[Hashable, _Slot] = {}
        self._laid_out, self.layout = np.zeros(0), 0
        self._bounded: tuple[Array, Buffer] | None = None

    def update(self, commands: Commands, meshes: list[Mesh]) -> bool:
        """Upload the shapes that it lacks. If they do not fit, it says False and is spent."""
        instances = _instances(meshes, counts := _counts(meshes))
        shapes, seen, keys = [shape_of(mesh) for mesh in meshes], Counter[Hashable](), []
        for shape in shapes:  # Each mesh has its own copy, which may be posed or may have moved.
            seen[ids := tuple(map(id, shape))] += 1
            keys.append((ids, seen[ids]))
        kept = set(keys)
        for key in [key for key in reversed(self._slots) if key not in kept]:
            gone = self._slots.pop(key)
            for room, first, count in zip(self._rooms, gone.firsts, gone.counts, strict=True):
                room.give_back(first, count)
        self.uploaded = [index for index, key in enumerate(keys) if key not in self._slots]
        for index in self.uploaded:
            meshes[index].check()
            own = counts[index].tolist()
            firsts = [room.take(count) for room, count in zip(self._rooms, own, strict=True)]
            self._slots[keys[index]] = _Slot(firsts, own, np.zeros((3, 3)), shapes[index])
        if _blocks(meshes) > self._blocks or any(room.overflows for room in self._rooms):
            return False

        slots = [self._slots[key] for key in keys]
        self.firsts, self.counts = np.array([slot.firsts for slot in slots]), counts
        if new := self.uploaded:
            apart = (self.firsts[new[1:]] != (self.firsts + counts)[new[:-1]]).any(axis=1)
            for run in np.split(np.array(new), np.flatnonzero(apart) + 1):
                extents = self._write([meshes[index] for index in run], run)
                for index, extent in zip(run, extents, strict=True):
                    slots[index].extent[:] = extent
            clusters = self.clusters_of(new)
            # A buffer's end has the tapes recorded again, so that of the last update may serve.
            if self._bounded is None or not np.array_equal(self._bounded[0], clusters):
                self._bounded = clusters, Buffer(self._gpu, clusters)
            commands.step("mesh bounds")
            self.bounding(self._bounded[1]).record(commands)
        extents = np.array([slot.extent for slot in slots])
        self.anchors, self.boxes = extents[:, 0], extents[:, 1:]
        colors = [mesh.colors for mesh in meshes if mesh.colors is not None]
        self.has_colors = bool(colors)
        self.has_alphas = any(each.shape[1] == 4 for each in colors)
        self.has_tangents = any(mesh.tangents is not None for mesh in meshes)
        self._lay_out(instances)
        return True

    def clusters_of(self, indices: list[int]) -> Array:
        owner, place = runs_of(self.counts[indices, 2])
        return np.asarray(self.firsts[indices, 2][owner] + place, np.uint32)

    def bounding(self, clusters: Buffer) -> Bounding:
        shapes = Scope(mesh_faces=self._faces, mesh_vertices=self.vertices, clusters=self._clusters)
        return Bounding(shapes | Scope(bounded=clusters), clusters.size // 4)

    def _lay_out(self, instances: Array) -> None:
        """List each instance with each of its clusters."""
        layout = np.column_stack([self.firsts, self.counts, instances])
        if np.array_equal(layout, self._laid_out):
            return
        self._laid_out, self.layout = layout, self.layout + 1
        self.first_instances = starts_of(instances)
        self.face_shifts = starts_of(self.counts[:, 1])[:-1] - self.firsts[:, 1]
        mesh_of_instance = runs_of(instances)[0]
        instance, place = runs_of(self.counts[mesh_of_instance, 2])
        pieces = np.stack([instance, self.firsts[mesh_of_instance[instance], 2] + place], axis=1)
        self.piece_count = len(pieces)
        self.drawn = Buffer(self._gpu, 16 * (1 + self.piece_count))
        self.scope = Scope(
            mesh_faces=self._faces,
            mesh_vertices=self.vertices,
            clusters=self._clusters,
            pieces=Buffer(self._gpu, pieces.astype(np.uint32)),
            drawn=self.drawn,
            drawn_out=self.drawn,
        )

    def _write(self, meshes: list[Mesh], indices: Array) -> Array:
        """Upload meshes that lie end to end, and give the `extent` of each."""
        firsts, (vertex_counts, triangles, clusters) = self.firsts[indices], self.counts[indices].T
        starts = starts_of(vertex_counts)
        vertices = _vertices(meshes, starts.tolist(), self._blocks)
        extents, filled = np.zeros((len(meshes), 3, 3)), np.flatnonzero(vertex_counts)
        positions = vertices[0, :, :3]
        for side, extreme in enumerate((np.minimum, np.maximum), 1):
            extents[filled, side] = extreme.reduceat(positions, starts[filled])
        for index in np.flatnonzero(abs(extents).max(axis=(1, 2)) > FAR_OUT):
            if not meshes[index].playing:
                anchor, own = _anchor(*extents[index, 1:]), slice(*starts[index : index + 2])
                positions[own] = meshes[index].vertices - anchor
                extents[index] = anchor, positions[own].min(axis=0), positions[own].max(axis=0)
        for block, words in enumerate(vertices):
            write_records(self.vertices, words, block * self.vertex_room + int(firsts[0, 0]))

        faces = np.zeros((triangles.sum(), 4), np.uint32)
        np.concatenate([mesh.faces for mesh in meshes], out=faces[:, :3])
        faces += np.repeat(firsts[:, 0].astype(np.uint32), triangles)[:, None]
        write_records(self._faces, faces, int(firsts[0, 1]))
        owner, place = runs_of(clusters)
        table = np.zeros(len(owner), self._cluster)
        table["first"] = firsts[owner, 1] + CLUSTER * place
        table["count"] = np.minimum(triangles[owner] - CLUSTER * place, CLUSTER)
        self._clusters.write(table, table.itemsize * int(firsts[0, 2]))
        return extents


def _counts(meshes: list[Mesh]) -> Array:
    counts = np.array([(len(mesh.vertices), len(mesh.faces)) for mesh in meshes])
    return np.column_stack([counts, -(-counts[:, 1] // CLUSTER)])


def _instances(meshes: list[Mesh], counts: Array) -> Array:
    """How many each has, unless they are too many."""
    instances = np.array([mesh.instance_count for mesh in meshes])
    if (pieces := int(np.maximum(instances, 1) @ counts[:, 2])) > _MOST_PIECES:
        raise SkyvaleError(
            f"the meshes and their instances make {pieces:,} clusters of up to "
            f"{CLUSTER} triangles, and the limit is {_MOST_PIECES:,}"
        )
    return instances


def _blocks(meshes: list[Mesh]) -> int:
    """How many of those of `mesh_vertices` they need."""
    if any(mesh.tangents is not None or mesh.second_uvs is not None for mesh in meshes):
        return 3
    return 1 + any(mesh.uvs is not None or mesh.colors is not None for mesh in meshes)


def _anchor(low: Array, high: Array) -> Array:
    """A point near a box, on the axes where that is far out for its size.

    It is a multiple of a power of two, so subtracting it from 32-bit vertices rounds nothing, and
    meshes that met still meet.
    """
    step = 2.0 ** np.ceil(np.log2(np.maximum(high - low, 1.0)))
    steps = np.round((low + high) / 2 / step)
    return np.where(abs(steps) > 2, steps * step, 0.0)


def _vertices(meshes: list[Mesh], firsts: list[int], blocks: int) -> Array:
    """The first `blocks` of `mesh_vertices` in data.wgsl."""
    words = np.zeros((blocks, firsts[-1], 4), np.float32)
    np.concatenate([mesh.vertices for mesh in meshes], out=words[0, :, :3])
    normals = np.zeros((firsts[-1], 3), np.float32)
    columns = {"normals": normals}
    if blocks > 1:
        columns |= {"colors": words[1].view(np.float16)[:, :4], "uvs": words[1, :, 2:]}
        columns["colors"][:] = 1.0
    if blocks > 2:
        columns["second_uvs"] = words[2, :, 2:]
    for mesh, start, end in zip(meshes, firsts, firsts[1:], strict=False):
        for name, column in columns.items():
            if (values := getattr(mesh, name)) is not None:
                column[start:end, : values.shape[1]] = values
        if mesh.tangents is not None:
            tangents = words[2, start:end].view(np.float16)
            tangents[:, :3], tangents[:, 3] = (
                unit(mesh.tangents[:, :3]),
                np.sign(mesh.tangents[:, 3]),
            )
    if normals.any():
        x, y, z = (
            np.rint(unit(normals) * np.array([1023, 1023, 511], np.float32)).astype(np.int32).T
        )
        words[0].view(np.int32)[:, 3] = (x & 2047) | (y & 2047) << 11 | z << 22
    return words
