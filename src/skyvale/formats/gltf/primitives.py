"""A primitive as a mesh (glTF 2.0, sections 3.7.2 and 3.7.4)."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.accessors import read_faces, read_floats
from skyvale.formats.gltf.container import Container, Json
from skyvale.formats.gltf.materials import Layout, Materials
from skyvale.formats.gltf.nodes import Weights
from skyvale.formats.gltf.tangents import smooth_tangents
from skyvale.scene.mesh import Material, Mesh, unit

_UV_SETS = ("uvs", "second_uvs")
_PER_VERTEX = ("vertices", "normals", "colors", "tangents", *_UV_SETS)


class Primitives:
    def __init__(self, container: Container, materials: Materials) -> None:
        self._container, self._materials = container, materials

    def count_elements(self, primitive: Json, weights: Weights) -> int:
        """The vertices and indices that `mesh` would read."""
        given = primitive["attributes"]
        sources = [given, *(target for _, target in _morphs(primitive, weights))]
        names = self._attributes(primitive).values()
        used = [source[name] for source in sources for name in names if name in source]
        used.append(primitive.get("indices", given["POSITION"]))
        return sum(abs(int(self._container.item("accessors", n)["count"])) for n in used)

    def mesh(self, primitive: Json, weights: Weights, places: Array) -> Mesh:
        """`places` holds the 4 × 4 matrix of each node that shows it."""
        index, attributes = primitive.get("material"), self._attributes(primitive)
        material, layout = self._materials.material(index), self._materials.layout(index)
        arrays = {ours: self._read(primitive, name, weights) for ours, name in attributes.items()}
        if "colors" in arrays:
            arrays["colors"] = arrays["colors"][:, : 4 if material.alpha_cutoff else 3].clip(0, 1)
        _lay_textures(arrays, layout)
        faces = read_faces(self._container, primitive, len(arrays["vertices"]))
        mesh = Mesh(faces=faces, material=material, **arrays)  # type: ignore[arg-type]
        if material.normal_texture is not None and mesh.tangents is None:
            _complete_frames(mesh, material)
        if len(places) > 1:
            mesh.instances = places
        elif not np.array_equal(places[0], np.eye(4)):  # Folded in, so `instances` stays free.
            _move(mesh, places[0])
        return mesh

    def _attributes(self, primitive: Json) -> dict[str, str]:
        """The names of those that are drawn, by their names in a `Mesh`."""
        given, layout = primitive["attributes"], self._materials.layout(primitive.get("material"))
        names = {"vertices": "POSITION", "normals": "NORMAL", "colors": "COLOR_0"}
        names |= {ours: f"TEXCOORD_{n}" for ours, n in zip(_UV_SETS, layout.uv_sets, strict=False)}
        if "normal" in layout.uses and "NORMAL" in given:
            names["tangents"] = "TANGENT"
        return {ours: theirs for ours, theirs in names.items() if theirs in given}

    def _read(self, primitive: Json, name: str, weights: Weights) -> Array:
        """An attribute, with its morph targets added."""
        index = primitive["attributes"][name]
        is_compressed = "KHR_draco_mesh_compression" in primitive.get("extensions", ())
        if is_compressed and "bufferView" not in self._container.item("accessors", index):
            raise ValueError(f"accessors[{index}] has no data; export it without compression")
        values = read_floats(self._container, index)
        for weight, target in _morphs(primitive, weights):
            if name in target:
                shifts = read_floats(self._container, target[name])
                if len(shifts) != len(values):
                    raise ValueError(f"a morph target has {len(shifts)} rows for {len(values)}")
                values, width = values.astype(np.float64), min(values.shape[1], shifts.shape[1])
                values[:, :width] += weight * shifts[:, :width]
        return values


def _morphs(primitive: Json, weights: Weights) -> list[tuple[float, Json]]:
    targets = primitive.get("targets", ())
    return [(weight, targets[index]) for index, weight in weights if index < len(targets)]


def _lay_textures(arrays: dict[str, Array], layout: Layout) -> None:
    """Coordinates that a texture reads and the file lacks are 0, as in Khronos's viewer."""
    for name in _UV_SETS[: len(layout.uv_sets)] if layout.uses else ():
        arrays.setdefault(name, np.zeros((len(arrays["vertices"]), 2), np.float32))
    if layout.shared is not None:
        arrays["uvs"] = _mapped(arrays["uvs"], layout.shared)


def _mapped(uvs: Array, matrix: Array) -> Array:
    return np.asarray(uvs @ matrix[:, :2].T + matrix[:, 2])


def _complete_frames(mesh: Mesh, material: Material) -> None:
    """Give a mesh with a normal map the tangents or normals that it lacks."""
    if mesh.normals is not None:
        mapping = material.normal_mapping
        uvs = mesh.second_uvs if mapping and mapping.uv_set else mesh.uvs
        assert uvs is not None
        uvs = _mapped(uvs, mapping.matrix()) if mapping else uvs
        mesh.tangents = smooth_tangents(mesh.vertices, mesh.faces, mesh.normals, uvs)
    elif material.double_sided:  # Normals tell which side is the back, where bumps are dents.
        for name in _PER_VERTEX:
            if (values := getattr(mesh, name)) is not None:
                setattr(mesh, name, values[mesh.faces.ravel()])
        mesh.faces = np.arange(mesh.faces.size).reshape(-1, 3)
        a, b, c = mesh.vertices.reshape(-1, 3, 3).swapaxes(0, 1)
        mesh.normals = unit(np.cross(b - a, c - a)).repeat(3, axis=0)


def _move(mesh: Mesh, matrix: Array) -> None:
    basis = matrix[:3, :3]
    handedness = -1 if np.linalg.det(basis) < 0 else 1
    mesh.vertices = mesh.vertices @ basis.T + matrix[:3, 3]
    if handedness < 0:
        mesh.faces = mesh.faces[:, ::-1]
    if mesh.normals is not None:
        mesh.normals = unit(mesh.normals @ np.linalg.pinv(basis))
    if mesh.tangents is not None:
        along, signs = unit(mesh.tangents[:, :3] @ basis.T), handedness * mesh.tangents[:, 3]
        mesh.tangents = np.column_stack([along, signs])
