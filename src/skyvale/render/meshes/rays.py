"""Meshes as rays meet them."""

from __future__ import annotations

import operator

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Gpu, Scope
from skyvale.render.frame.hierarchies import Hierarchies
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Geometry
from skyvale.scene.mesh import Mesh
from skyvale.scene.objects import instances_of

TRACE = "render/meshes/trace.wgsl"


class MeshHierarchies:
    """Triangles are sorted when their faces change, and instances whenever they move."""

    def __init__(self) -> None:
        self._sorted: list[object] = []
        self._layout = -1

    def follow(self, world: World, geometry: Geometry, data: Scope, are_playing: bool) -> Scope:
        """Fit the boxes to the meshes as `data` has them, and give the bindings of trace.wgsl."""
        commands, meshes = world.commands, world.scene.meshes
        faces: list[object] = [geometry, *(mesh.faces for mesh in meshes)]
        if geometry.layout != self._layout or not _are_same(faces, self._sorted):
            self._sort(world.gpu, meshes, geometry)
            self._sorted, self._layout = faces, geometry.layout
        scope = data | self._scope | Scope(TRACE, nodes_out=self._nodes)
        vertices: list[object] = [mesh.vertices for mesh in meshes]
        placed = world.origin, [mesh.revision for mesh in meshes]
        commands.step("mesh hierarchies")
        if has_moved := are_playing or not _are_same(vertices, self._fitted):
            self._triangles.fit(commands, scope)
        if has_moved or placed != self._placed:
            instances = self._of_instances(meshes)
            self._nodes.write(instances.nodes)
            instances.fit(commands, scope | Scope(FITS_INSTANCES=True))
        self._fitted: list[object] = [] if are_playing else vertices
        self._placed: object = placed
        return self._scope

    def _sort(self, gpu: Gpu, meshes: list[Mesh], geometry: Geometry) -> None:
        firsts, counts = geometry.firsts[:, 1], geometry.counts[:, 1]
        runs = list(map(range, firsts, firsts + counts))
        centres, self._middles = np.zeros(((firsts + counts).max(), 3)), np.zeros((len(runs), 3))
        for mesh, run, middle in zip(meshes, runs, self._middles, strict=True):
            own = sum(mesh.vertices[corner] for corner in mesh.faces.T) / 3
            middle[:] = np.sum(own, axis=0) / max(len(run), 1)
            centres[run.start : run.stop] = own - middle
        top = self._of_instances(meshes).nodes
        self._triangles, self._fitted = Hierarchies(centres, runs, len(top)), []
        self._nodes = Buffer(gpu, np.concatenate([top, self._triangles.nodes], dtype=top.dtype))
        self._scope = Scope(nodes=self._nodes, mesh_nodes=Buffer(gpu, self._triangles.firsts))

    def _of_instances(self, meshes: list[Mesh]) -> Hierarchies:
        centres = np.concatenate(list(map(_centres, meshes, self._middles)))
        return Hierarchies(centres - centres[0], [range(len(centres))])


def _are_same(these: list[object], those: list[object]) -> bool:
    return len(these) == len(those) and all(map(operator.is_, these, those))


def _centres(mesh: Mesh, middle: Array) -> Array:
    return np.asarray(instances_of(mesh) @ np.append(middle, 1.0) @ mesh.transform[:3].T)
