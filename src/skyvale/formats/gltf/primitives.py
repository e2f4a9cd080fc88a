"""A primitive as a mesh (glTF 2.0, sections 3.7.2 to 3.7.4)."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.accessors import read_faces, read_floats
from skyvale.formats.gltf.animations import Animations
from skyvale.formats.gltf.container import Container, Json
from skyvale.formats.gltf.materials import Layout, Materials
from skyvale.formats.gltf.nodes import Nodes, Shape, Weights
from skyvale.formats.gltf.tangents import smooth_tangents
from skyvale.scene.armature import Skin
from skyvale.scene.mesh import Material, Mesh, unit

_UV_SETS = ("uvs", "second_uvs")
_PER_VERTEX = ("vertices", "normals", "colors", "tangents", *_UV_SETS)
_MORPHED = {"vertices": "POSITION", "normals": "NORMAL", "tangents": "TANGENT"}
_SKIN_SETS = ("JOINTS_0", "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1")
_SKIN_VECTORS = 8  # About what a skin adds to a vertex, with its matrix at rest.


class Primitives:
    def __init__(
        self, container: Container, materials: Materials, nodes: Nodes, animations: Animations
    ) -> None:
        self._container, self._materials = container, materials
        self._nodes, self._animations = nodes, animations

    def count_elements(self, primitive: Json, shape: Shape) -> int:
        """The vertices and indices that `mesh` would read or make."""
        given = primitive["attributes"]
        sources = [given, *(target for _, target in _morphs(primitive, shape.weights))]
        names = [*self._attributes(primitive).values(), *(_SKIN_SETS if shape.skin >= 0 else ())]
        used = [source[name] for source in sources for name in names if name in source]
        used.append(primitive.get("indices", given["POSITION"]))
        copies = 1
        if self._animations.moves(shape):
            vectors = _SKIN_VECTORS + len(_MORPHED) * self._animations.count_targets(shape)
            used, copies = used + [given["POSITION"]] * vectors, self._nodes.uses[shape]
        return copies * sum(abs(int(self._container.item("accessors", n)["count"])) for n in used)

    def mesh(self, primitive: Json, shape: Shape) -> Mesh:
        index, attributes = primitive.get("material"), self._attributes(primitive)
        material, layout = self._materials.material(index), self._materials.layout(index)
        weights = shape.weights if shape.morpher < 0 else ()
        arrays = {ours: self._read(primitive, name, weights) for ours, name in attributes.items()}
        if "colors" in arrays:
            has_alpha = material.alpha_cutoff or material.blend
            arrays["colors"] = arrays["colors"][:, : 4 if has_alpha else 3].clip(0, 1)
        _lay_textures(arrays, layout)
        count = len(arrays["vertices"])
        faces = read_faces(self._container, primitive, count)
        mesh = Mesh(faces=faces, material=material, **arrays)  # type: ignore[arg-type]
        rows = np.arange(count)  # The file's row for each vertex.
        if material.normal_texture is not None and mesh.tangents is None:
            rows = rows[_complete_frames(mesh, material)]
        is_skinned = shape.skin >= 0 and _SKIN_SETS[0] in primitive["attributes"]
        if is_skinned or (shape.skin < 0 and self._animations.moves(shape)):
            self._bind(mesh, primitive, shape, rows)
        elif len(places := self._nodes.places(shape)) > 1:
            mesh.instances, mesh.repeats = places, len(places)
        elif not np.array_equal(places[0], np.eye(4)):  # Folded in, so `instances` stays free.
            _move(mesh, places[0, :3])
        return mesh

    def _bind(self, mesh: Mesh, primitive: Json, shape: Shape, rows: Array) -> None:
        """Put a mesh in its pose at rest, and give it a `Skin` if some animation moves it."""
        nodes = self._animations.followed(shape)
        if shape.skin >= 0:
            binds, influences, weights = self._skin(primitive, shape, rows)
        else:  # A copy for each place, all of whose vertices follow one node.
            places = [self._nodes.instances(node) for node in nodes]
            nodes = np.repeat(nodes, [len(each) for each in places]).tolist()
            binds, count = np.concatenate(places), len(rows)
            faces = mesh.faces + count * np.arange(len(nodes))[:, None, None]
            rows = rows[_take_vertices(mesh, np.tile(np.arange(count), len(nodes)), faces)]
            influences = np.outer(np.arange(len(nodes)).repeat(count), (1, 0, 0, 0))
            weights = np.tile(np.eye(4, dtype=np.float32)[0], (len(rows), 1))
        bound = mesh.vertices, mesh.normals, mesh.tangents
        morphs = self._targets(primitive, rows) if shape.morpher >= 0 else None
        if morphs is not None:
            _morph(mesh, morphs, shape.weights)
        bones = (np.array([self._nodes.matrices[node] for node in nodes]) @ binds)[:, :3]
        pairs = zip(influences.T, weights.T, strict=True)
        _move(mesh, np.asarray(sum(w[:, None, None] * bones[n] for n, w in pairs if w.any())))
        if self._animations.moves(shape):
            mesh.skin = Skin(
                self._animations.armature,
                np.array([self._animations.joints[node] for node in nodes]),
                binds[:, :3],
                influences,
                weights,
                *bound,
                morphs,
                self._animations.first_morphs.get(shape.morpher, 0),
                self._animations.reach(nodes, mesh.vertices),
            )

    def _skin(self, primitive: Json, shape: Shape, rows: Array) -> tuple[Array, Array, Array]:
        """Each joint's inverse bind matrix; and each vertex's joints, and their weights."""
        skin, given = self._container.item("skins", shape.skin), primitive["attributes"]
        binds = np.tile(np.eye(4), (len(skin["joints"]), 1, 1))
        if "inverseBindMatrices" in skin:
            columns = read_floats(self._container, skin["inverseBindMatrices"])[: len(binds)]
            binds[:] = columns.reshape(len(binds), 4, 4).swapaxes(1, 2)
        sets = [read_floats(self._container, given[n])[rows] for n in _SKIN_SETS if n in given]
        weights = np.hstack(sets[1::2]).clip(0)
        influences = np.where(weights > 0, np.hstack(sets[::2]), 0).astype(np.int64)
        if not 0 <= influences.min() <= influences.max() < len(binds):
            raise ValueError(f"a vertex follows a joint that skins[{shape.skin}] does not have")
        weights[:, 0] += ~weights.any(axis=1)
        return binds, influences, weights / weights.sum(axis=1, keepdims=True)

    def _targets(self, primitive: Json, rows: Array) -> Array:
        """As `Skin.morphs`."""
        targets = primitive.get("targets", ())
        morphs = np.zeros((len(targets), len(rows), len(_MORPHED), 3), np.float32)
        for morph, target in zip(morphs, targets, strict=True):
            for column, name in enumerate(_MORPHED.values()):
                if name in target and name in primitive["attributes"]:
                    morph[:, column] = read_floats(self._container, target[name])[rows, :3]
        return morphs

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
        values = read_floats(self._container, primitive["attributes"][name])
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


def _complete_frames(mesh: Mesh, material: Material) -> Array | slice:
    """Give a mesh with a normal map the tangents or normals that it lacks. It says which of its
    vertices it now has.
    """
    rows: Array | slice = slice(None)
    if mesh.normals is not None:
        mapping = material.normal_mapping
        uvs = mesh.second_uvs if mapping and mapping.uv_set else mesh.uvs
        assert uvs is not None
        uvs = _mapped(uvs, mapping.matrix()) if mapping else uvs
        mesh.tangents = smooth_tangents(mesh.vertices, mesh.faces, mesh.normals, uvs)
    elif material.double_sided:  # Normals tell which side is the back, where bumps are dents.
        rows = _take_vertices(mesh, mesh.faces.ravel(), np.arange(mesh.faces.size))
        a, b, c = mesh.vertices.reshape(-1, 3, 3).swapaxes(0, 1)
        mesh.normals = unit(np.cross(b - a, c - a)).repeat(3, axis=0)
    return rows


def _take_vertices(mesh: Mesh, rows: Array, faces: Array) -> Array:
    for name in _PER_VERTEX:
        if (values := getattr(mesh, name)) is not None:
            setattr(mesh, name, values[rows])
    mesh.faces = faces.reshape(-1, 3)
    return rows


def _morph(mesh: Mesh, morphs: Array, weights: Weights) -> None:
    for column, name in enumerate(_MORPHED):
        if (values := getattr(mesh, name)) is not None:
            values = values.copy()
            values[:, :3] += sum(w * morphs[n, :, column] for n, w in weights if n < len(morphs))
            setattr(mesh, name, values)


def _move(mesh: Mesh, matrices: Array) -> None:
    """By one 3 × 4 matrix, or by one for each vertex."""
    basis = matrices[..., :3]
    cofactors = np.cross(basis[..., [1, 2, 0], :], basis[..., [2, 0, 1], :])
    signs = np.where((basis * cofactors)[..., 0, :].sum(axis=-1) < 0, -1, 1)

    def turned(vectors: Array, by: Array) -> Array:
        return np.asarray(vectors @ by.T if by.ndim == 2 else np.einsum("nij,nj->ni", by, vectors))

    if mesh.material.thickness:  # It is in the units of the vertices.
        scale = np.sqrt(np.mean(basis**2) * 3)
        mesh.material = mesh.material.replace(thickness=mesh.material.thickness * scale)
    mesh.vertices = turned(mesh.vertices, basis) + matrices[..., 3]
    if (signs < 0).any():
        is_mirrored = np.broadcast_to(signs, len(mesh.vertices))[mesh.faces[:, :1]] < 0
        mesh.faces = np.where(is_mirrored, mesh.faces[:, ::-1], mesh.faces)
    if mesh.normals is not None:
        mesh.normals = unit(turned(mesh.normals, cofactors) * signs[..., None])
    if mesh.tangents is not None:
        along = unit(turned(mesh.tangents[:, :3], basis))
        mesh.tangents = np.column_stack([along, signs * mesh.tangents[:, 3]])
