"""The triangles of all meshes, uploaded together and cut into clusters."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.gpu import Buffer, Commands
from skyvale.gpu.layout import struct_type
from skyvale.gpu.resources import check_buffer_size
from skyvale.gpu.wgsl import count_of
from skyvale.render.meshes.records import record_texture, write_records
from skyvale.scene.mesh import Mesh
from skyvale.scene.settings import Array

CULL = "render/meshes/cull.wgsl"
_CLUSTER = count_of("render/meshes/data.wgsl", "CLUSTER")
_MOST_PIECES = 64 * 65535  # One dispatch.


def shape_of(mesh: Mesh) -> tuple[Any, ...]:
    """What cannot change without a new upload. The arrays are read-only, so identity tells."""
    arrays = (mesh.vertices, mesh.faces, mesh.normals, mesh.uvs, mesh.colors)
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
    """`resources` holds its bindings, and `boxes` each mesh's lowest and highest corner."""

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
        first_vertices = _starts([len(mesh.vertices) for mesh in meshes])
        self.attributes_at = int(first_vertices[-1])
        check_buffer_size(gpu, 16 * max(self.attributes_at, int(triangles.sum())))  # Before copies.
        self.has_colors = any(mesh.colors is not None for mesh in meshes)
        vertices = _vertices(meshes, first_vertices.tolist())
        self.boxes = np.zeros((len(meshes), 2, 3))
        filled = np.flatnonzero(np.diff(first_vertices))
        positions = vertices[: self.attributes_at, :3]
        for side, extreme in enumerate((np.minimum, np.maximum)):
            self.boxes[filled, side] = extreme.reduceat(positions, first_vertices[filled])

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

        drawn = Buffer(gpu, 16 * (1 + self.piece_count))
        self.resources = {
            "mesh_faces": write_records(record_texture(gpu, len(faces), "triangles"), faces),
            "mesh_vertices": write_records(
                record_texture(gpu, len(vertices), "vertices"), vertices
            ),
            "clusters": Buffer(gpu, table),
            "pieces": Buffer(gpu, pieces.astype(np.uint32)),
            "drawn": drawn,
            "drawn_out": drawn,
        }
        commands.step("mesh bounds")
        commands.dispatch(gpu.kernel(CULL, "bound_clusters"), len(table), self.resources)


def _vertices(meshes: list[Mesh], firsts: list[int]) -> Array:
    """`mesh_vertices` of data.wgsl."""
    count = firsts[-1]
    has_more = any(mesh.colors is not None or mesh.uvs is not None for mesh in meshes)
    words = np.zeros((count * (1 + has_more), 4), np.float32)
    np.concatenate([mesh.vertices for mesh in meshes], out=words[:count, :3])
    colors, uvs = words[count:].view(np.float16)[:, :3], words[count:, 2:]
    colors[:] = 1.0
    normals = np.zeros((count, 3), np.float32)
    for mesh, start, end in zip(meshes, firsts, firsts[1:], strict=False):
        for column, values in ((normals, mesh.normals), (colors, mesh.colors), (uvs, mesh.uvs)):
            if values is not None:
                column[start:end] = values
    if normals.any():
        normals /= np.maximum(np.sqrt(np.einsum("ij,ij->i", normals, normals)), 1e-30)[:, None]
        x, y, z = np.rint(normals * np.array([1023, 1023, 511], np.float32)).astype(np.int32).T
        words.view(np.int32)[:count, 3] = (x & 2047) | (y & 2047) << 11 | z << 22
    return words
