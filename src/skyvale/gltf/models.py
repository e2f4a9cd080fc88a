"""A model's triangles and nodes. trimesh decodes the accessors and the nodes' transforms."""

from __future__ import annotations

import io
import json
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.errors import FileError, SkyvaleError, SkyvaleWarning, printable
from skyvale.extras import import_extra
from skyvale.files import FileName
from skyvale.gltf.container import MODEL_SUFFIXES, Container
from skyvale.gltf.materials import Json, Materials
from skyvale.gltf.placement import Placement
from skyvale.godot.project import Project, existing_file, suffix_of
from skyvale.scene.mesh import Mesh
from skyvale.scene.settings import Array, Vector3

MAX_ELEMENTS = 500_000_000  # Of all accessors, counted once for each use.

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_EXTENSIONS = (
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
# trimesh passes attributes whose names begin with "_" through untouched.
_RAW = {"vertices": "_POSITION", "normals": "_NORMAL", "uvs": "_UV", "colors": "_COLOR"}


def load_model(
    path: FileName,
    project: FileName | Project | None = None,
    *,
    position: Vector3 = (0.0, 0.0, 0.0),
    rotation: Vector3 = (0.0, 0.0, 0.0),
    scale: float | Vector3 = 1.0,
) -> list[Mesh]:
    """The meshes of a .glb or .gltf file, for `scene.meshes += ...`. It needs `skyvale[gltf]`.

    A mesh that several nodes show has them as its `instances`. Each mesh's `transform` places the
    whole model: by `scale`, then `rotation` in degrees about Z, X and Y, then `position`. No file
    outside the folder `project` is read. What is not drawn is named in one `SkyvaleWarning`.
    """
    placement = Placement(position, rotation, scale)  # type: ignore[arg-type]
    file = existing_file(path)
    if suffix_of(file) not in MODEL_SUFFIXES:
        raise SkyvaleError(f"cannot open {path}: a model is one of {' '.join(MODEL_SUFFIXES)}")
    decoder = import_extra("trimesh.exchange.gltf", "gltf", f"read {file.name}")
    undrawn: dict[str, None] = {}
    try:
        meshes = _meshes(Container(file, Project.of(file, project)), decoder, undrawn)
    except (FileError, MemoryError):
        raise
    except (SkyvaleError, ValueError, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"the model cannot be read: {reason}", file) from None
    except Exception as error:  # JSON that breaks the schema fails in many ways.
        raise FileError(f"the model is damaged or not glTF: {error!r:.200}", file) from None
    if not meshes:
        raise FileError("the model shows no triangles", file)
    if undrawn:
        message = f"{file.name}: not drawn: {'; '.join(undrawn)}"
        warnings.warn(printable(message), SkyvaleWarning, stacklevel=2)
    for index, mesh in enumerate(meshes):
        mesh._origin = file, index
    placement.move(meshes)
    return meshes


def origin_of(mesh: Mesh) -> tuple[Path, int] | None:
    """The file that a mesh was loaded from and its place there, whatever has changed since."""
    return getattr(mesh, "_origin", None)


def _meshes(container: Container, decoder: Any, undrawn: dict[str, None]) -> list[Mesh]:
    tree, materials = container.tree, Materials(container, undrawn)
    _survey(tree, undrawn)
    for mesh in tree.get("meshes", ()):
        drawn = [p for p in mesh["primitives"] if p.get("mode", _TRIANGLES) >= _TRIANGLES]
        if len(drawn) < len(mesh["primitives"]):
            undrawn["points and lines"] = None
        mesh["primitives"] = [_plain(p, tree, materials) for p in drawn]
    for node in tree.get("nodes", ()):
        node.pop("camera", None)  # trimesh would skip such a node's mesh and children.
    buffers = {str(n): container.buffer(n) for n in range(len(tree.get("buffers", ())))}
    request = tree | {"buffers": [{"uri": name} for name in buffers]}
    decoded = decoder.load_gltf(io.StringIO(json.dumps(request)), buffers, skip_materials=True)
    primitives = [p for mesh in tree.get("meshes", ()) for p in mesh["primitives"]]
    places = _places(decoded["graph"], decoded["base_frame"])
    return [
        _mesh(parts, primitive, tree["accessors"], materials, places[name])
        for (name, parts), primitive in zip(decoded["geometry"].items(), primitives, strict=True)
        if places[name]
    ]


def _survey(tree: Json, undrawn: dict[str, None]) -> None:
    """Refuse what cannot be decoded, and note what is left out."""
    for name in tree.get("extensionsRequired", ()):
        if name not in _EXTENSIONS and not name.startswith(("KHR_lights", "KHR_materials")):
            raise ValueError(f"it needs the extension {name}; export it without that")
    undrawn |= dict.fromkeys(n for n in tree.get("extensionsUsed", ()) if n not in _EXTENSIONS)
    undrawn |= dict.fromkeys(name for name in ("animations", "skins") if tree.get(name))
    children = [child for node in tree.get("nodes", ()) for child in node.get("children", ())]
    roots = {root for scene in tree.get("scenes", ()) for root in scene.get("nodes", ())}
    if len(set(children)) < len(children) or not roots.isdisjoint(children):
        raise ValueError("its nodes do not form a tree")
    counts = [abs(accessor["count"]) for accessor in tree.get("accessors", ())]
    primitives = [p for mesh in tree.get("meshes", ()) for p in mesh["primitives"]]
    uses = [i for p in primitives for i in (*p["attributes"].values(), p.get("indices", 0))]
    if max(sum(counts), sum(counts[index] for index in uses)) > MAX_ELEMENTS:
        raise ValueError(f"it has more than the limit of {MAX_ELEMENTS:,} vertices and indices")
    if any(p.get("targets") for p in primitives):
        undrawn["morph targets"] = None


def _plain(primitive: Json, tree: Json, materials: Materials) -> Json:
    """A primitive that trimesh decodes without changing its numbers."""
    given, uv_set = primitive["attributes"], materials.mapping(primitive.get("material"))[0]
    names = ("POSITION", "NORMAL", f"TEXCOORD_{uv_set}", "COLOR_0")
    raw = {
        key: given[name] for key, name in zip(_RAW.values(), names, strict=True) if name in given
    }
    used = [*raw.values(), primitive.get("indices", given["POSITION"])]
    if any(
        "sparse" in tree["accessors"][i] or "bufferView" not in tree["accessors"][i] for i in used
    ):
        raise ValueError("its vertices are sparse or compressed; export it without that")
    if primitive.get("mode") == _FAN:
        raise ValueError("it has triangle fans; export it as triangles")
    kept = {key: primitive[key] for key in ("indices", "mode", "material") if key in primitive}
    return kept | {"attributes": {"POSITION": given["POSITION"], **raw}}


def _places(edges: Any, base: str) -> dict[str, list[Array]]:
    """The matrices that each geometry is shown with. A node's edge comes after its parent's."""
    matrices, places = {base: np.eye(4)}, defaultdict(list)
    for edge in edges:
        matrices[edge["frame_to"]] = matrix = matrices[edge["frame_from"]] @ edge["matrix"]
        if "geometry" in edge:
            places[edge["geometry"]].append(matrix)
    return places


def _mesh(
    parts: Json, primitive: Json, accessors: list[Json], materials: Materials, places: list[Array]
) -> Mesh:
    arrays: dict[str, Any] = {}
    for name, key in _RAW.items():
        if (values := parts["vertex_attributes"].get(key)) is not None:
            if accessors[primitive["attributes"][key]].get("normalized"):
                values = np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1)
            arrays[name] = values[:, :3].astype(np.float32)
    if "uvs" in arrays:
        matrix = materials.mapping(primitive.get("material"))[1]
        arrays["uvs"] = arrays["uvs"] @ matrix[:, :2].T + matrix[:, 2]
    if len(places) > 1:
        arrays["instances"] = places
    elif not np.array_equal(places[0], np.eye(4)):  # Folded in, so `instances` is free for copies.
        basis, offset = places[0][:3, :3], places[0][:3, 3]
        arrays["vertices"] = arrays["vertices"] @ basis.T + offset
        if "normals" in arrays:
            normals = arrays["normals"] @ np.linalg.pinv(basis)
            arrays["normals"] = normals / np.linalg.norm(normals, axis=1)[:, None].clip(1e-30)
    material = materials.material(primitive.get("material"))
    return Mesh(faces=parts["faces"], material=material, **arrays)
