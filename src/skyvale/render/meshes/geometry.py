"""The triangles of all meshes, uploaded together and cut into clusters."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Scope
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.scene.mesh import FAR_OUT, Mesh, unit

CULL = "render/meshes/cull.wgsl"
_CLUSTER = count_of("render/meshes/data.wgsl", "CLUSTER")
_MOST_PIECES = 64 * 65535  # One dispatch.


def shape_of(mesh: Mesh) -> tuple[Any, ...]:
    """What cannot change without a new upload. The arrays are read-only, so identity tells."""
    arrays: tuple[Array | None, ...] = (
        mesh.vertices,
        mesh.faces,
        mesh.normals,
        mesh.uvs,
        mesh.colors,
    )
    arrays += (mesh.tangents, mesh.second_uvs)
    return (instance_count(mesh), *map(id, arrays)), arrays  # The arrays keep their ids in use.


def instance_count(mesh: Mesh) -> int:
    return 1 if mesh.instances is None else len(mesh.instances)


def _starts(counts: Any) -> Array:
    """Where each run begins, and then the total."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def _runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each item's run, and its place in it."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - _starts(counts)[run]


class Geometry:
    """`scope` holds its bindings.

    Attributes:
        anchors: The point of each mesh that its vertices are measured from on the GPU.
        boxes: Each mesh's lowest and highest corner, from its anchor.
        drawn: The clusters that culling has left, after their indirect arguments.
    """

    def __init__(self, commands: Commands, meshes: list[Mesh]) -> None:
        gpu = commands.gpu
        for mesh in meshes:
            mesh.check()
        triangles = np.array([len(mesh.faces) for mesh in meshes])
        instances = np.array([instance_count(mesh) for mesh in meshes])
        clusters = -(-triangles // _CLUSTER)
        self.piece_count = int(instances @ clusters)
        if self.piece_count > _MOST_PIECES:
            raise SkyvaleError(
                f"the meshes and their instances make {self.piece_count:,} clusters of up to "
                f"{_CLUSTER} triangles, and the limit is {_MOST_PIECES:,}"
            )
        self.first_instances = _starts(instances)
        self.first_vertices = first_vertices = _starts([len(mesh.vertices) for mesh in meshes])
        colors = [mesh.colors for mesh in meshes if mesh.colors is not None]
        self.has_colors = bool(colors)
        self.has_alphas = any(each.shape[1] == 4 for each in colors)
        self.has_tangents = any(mesh.tangents is not None for mesh in meshes)
        blocks = 2 if colors or any(mesh.uvs is not None for mesh in meshes) else 1
        if self.has_tangents or any(mesh.second_uvs is not None for mesh in meshes):
            blocks = 3
        # These refuse what is too large, before any of it is copied.
        face_records = record_texture(gpu, int(triangles.sum()), "triangles")
        vertex_records = record_texture(gpu, blocks * int(first_vertices[-1]), "vertices")

        vertices = _vertices(meshes, first_vertices.tolist(), blocks)
        self.boxes, self.anchors = np.zeros((len(meshes), 2, 3)), np.zeros((len(meshes), 3))
        filled = np.flatnonzero(np.diff(first_vertices))
        positions = vertices[0, :, :3]
        for side, extreme in enumerate((np.minimum, np.maximum)):
            self.boxes[filled, side] = extreme.reduceat(positions, first_vertices[filled])
        for index in np.flatnonzero(abs(self.boxes).max(axis=(1, 2)) > FAR_OUT):
            self.anchors[index] = _anchor(*self.boxes[index])
            own = positions[first_vertices[index] : first_vertices[index + 1]]
            own[:] = meshes[index].vertices - self.anchors[index]
            self.boxes[index] = own.min(axis=0), own.max(axis=0)

        owner, place = _runs(clusters)
        table = np.zeros(len(owner), struct_type(f"{CULL}:Cluster"))
        table["first"] = _starts(triangles)[owner] + _CLUSTER * place
        table["count"] = np.minimum(triangles[owner] - _CLUSTER * place, _CLUSTER)
        mesh_of_instance = _runs(instances)[0]
        instance, place = _runs(clusters[mesh_of_instance])
        pieces = np.stack([instance, _starts(clusters)[mesh_of_instance[instance]] + place], axis=1)
        faces = np.zeros((triangles.sum(), 4), np.uint32)
        np.concatenate([mesh.faces for mesh in meshes], out=faces[:, :3])
        faces += np.repeat(first_vertices[:-1].astype(np.uint32), triangles)[:, None]

        self.drawn = Buffer(gpu, 16 * (1 + self.piece_count))
        self.scope = Scope(
            mesh_faces=write_records(face_records, faces),
            mesh_vertices=write_records(vertex_records, vertices),
            clusters=Buffer(gpu, table),
            pieces=Buffer(gpu, pieces.astype(np.uint32)),
            drawn=self.drawn,
            drawn_out=self.drawn,
        )
        commands.step("mesh bounds")
        commands.dispatch(gpu.kernel(CULL, "bound_clusters"), len(table), self.scope)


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
