"""A model's meshes. What a file claims is counted before any of it is decoded."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.errors import FileError, SkyvaleError, SkyvaleWarning, printable, reason_of
from skyvale.files import FileName
from skyvale.gltf.accessors import FAN, STRIP, TRIANGLES, read_faces, read_floats
from skyvale.gltf.container import MODEL_SUFFIXES, Container, Json
from skyvale.gltf.materials import Materials
from skyvale.gltf.nodes import Nodes
from skyvale.gltf.placement import Placement
from skyvale.godot.project import Project, existing_file, suffix_of
from skyvale.godot.sizes import MAX_TEXELS
from skyvale.scene.mesh import MAX_INSTANCES, Mesh
from skyvale.scene.settings import Array, Vector3

MAX_ELEMENTS = 500_000_000  # Vertices and indices, counted once for each primitive.

_EXTENSIONS = (
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)


def load_model(
    path: FileName,
    project: FileName | None = None,
    *,
    position: Vector3 = (0.0, 0.0, 0.0),
    rotation: Vector3 = (0.0, 0.0, 0.0),
    scale: float | Vector3 = 1.0,
) -> list[Mesh]:
    """The meshes of a .glb or .gltf file, for `scene.meshes += ...`.

    A mesh that several nodes show has them as its `instances`. Each mesh's `transform` places the
    whole model: by `scale`, then `rotation` in degrees about Z, X and Y, then `position`. No file
    is read outside the folder `project`, or else the nearest one with a project.godot, or else
    the model's own. What is not drawn is named in one `SkyvaleWarning`.
    """
    placement = Placement(position, rotation, scale)  # type: ignore[arg-type]
    file = existing_file(path)
    if suffix_of(file) not in MODEL_SUFFIXES:
        raise SkyvaleError(f"cannot open {path}: a model is one of {' '.join(MODEL_SUFFIXES)}")
    meshes = Model(file, Project.fixed(file, project)).meshes()
    placement.move(meshes)
    return meshes


def origin_of(mesh: Mesh) -> tuple[Path, int] | None:
    """The file that a mesh was loaded from and its place there, whatever has changed since."""
    return getattr(mesh, "_origin", None)


class Model:
    """An open file that is within the limits.

    Attributes:
        parts: Each primitive that is shown, with the index of its mesh. Scene files number them
            in this order.
        elements: Its vertices and indices.
        instances: How often parts are shown, in all.
        texels: Those of the images that they use.
    """

    def __init__(self, path: Path, project: Project) -> None:
        self._path = path
        self._undrawn: dict[str, None] = {}
        with self._blamed():
            self._container = Container(path, project)
            self._note_features()
            self._nodes = Nodes(self._container)
            self._materials = Materials(self._container, self._undrawn)
            self.parts = list(self._shown_primitives())
            self.elements = sum(self._elements_of(primitive) for _, primitive in self.parts)
            self.instances = sum(self._nodes.uses[index] for index, _ in self.parts)
            self.texels = self._materials.count_texels(p.get("material") for _, p in self.parts)
            for count, most, things in (
                (self.elements, MAX_ELEMENTS, "vertices and indices"),
                (self.instances, MAX_INSTANCES, "instances"),
                (self.texels, MAX_TEXELS, "texels"),
            ):
                if count > most:
                    raise ValueError(f"it has more than the limit of {most:,} {things}")
        if not self.parts:
            raise FileError("the model shows no triangles", path)

    def meshes(self) -> list[Mesh]:
        """A mesh for each of `parts`."""
        with self._blamed(), np.errstate(all="ignore"):  # `Mesh` refuses what is not finite.
            places = {index: np.array(own) for index, own in self._nodes.places().items()}
            meshes = [self._mesh(primitive, places[index]) for index, primitive in self.parts]
        for index, mesh in enumerate(meshes):
            mesh._origin = self._path, index
        if self._undrawn:
            message = f"{self._path.name}: not drawn: {'; '.join(self._undrawn)}"
            warnings.warn(printable(message), SkyvaleWarning, stacklevel=3)
        return meshes

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (FileError, MemoryError):
            raise
        except (SkyvaleError, ValueError, OSError) as error:
            raise FileError(f"the model cannot be read: {reason_of(error)}", self._path) from None
        except Exception as error:  # JSON that breaks the schema fails in many ways.
            message = f"the model is damaged or not glTF: {error!r:.200}"
            raise FileError(message, self._path) from None

    def _note_features(self) -> None:
        """Refuse what cannot be decoded, and note what is left out."""
        tree = self._container.tree
        for name in tree.get("extensionsRequired", ()):
            if name not in _EXTENSIONS and not name.startswith(("KHR_lights", "KHR_materials")):
                raise ValueError(f"it needs the extension {name}; export it without that")
        names = [str(name) for name in tree.get("extensionsUsed", ()) if name not in _EXTENSIONS]
        names += [name for name in ("animations", "skins") if tree.get(name)]
        self._undrawn |= dict.fromkeys(names)

    def _shown_primitives(self) -> Iterator[tuple[int, Json]]:
        for index in sorted(self._nodes.uses):
            for primitive in self._container.item("meshes", index)["primitives"]:
                if primitive.get("targets"):
                    self._undrawn["morph targets"] = None
                if primitive.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN):
                    self._undrawn["points and lines"] = None
                elif "POSITION" in primitive["attributes"]:
                    yield index, primitive

    def _accessors_of(self, primitive: Json) -> dict[str, int]:
        """Those of the attributes that are drawn, by their names in a `Mesh`."""
        given, uv_set = (
            primitive["attributes"],
            self._materials.mapping(primitive.get("material"))[0],
        )
        names = {"vertices": "POSITION", "normals": "NORMAL", "colors": "COLOR_0"}
        names["uvs"] = f"TEXCOORD_{uv_set}"
        return {ours: given[theirs] for ours, theirs in names.items() if theirs in given}

    def _elements_of(self, primitive: Json) -> int:
        used = self._accessors_of(primitive)
        used["faces"] = primitive.get("indices", used["vertices"])
        return sum(abs(int(self._container.item("accessors", n)["count"])) for n in used.values())

    def _mesh(self, primitive: Json, places: Array) -> Mesh:
        material = primitive.get("material")
        arrays: dict[str, Any] = {
            name: read_floats(self._container, index)[:, :3]
            for name, index in self._accessors_of(primitive).items()
        }
        arrays["faces"] = read_faces(self._container, primitive, len(arrays["vertices"]))
        if "uvs" in arrays:
            matrix = self._materials.mapping(material)[1]
            arrays["uvs"] = arrays["uvs"] @ matrix[:, :2].T + matrix[:, 2]
        if len(places) > 1:
            arrays["instances"] = places
        elif not np.array_equal(places[0], np.eye(4)):  # Folded in, so `instances` stays free.
            basis, offset = places[0, :3, :3], places[0, :3, 3]
            arrays["vertices"] = arrays["vertices"] @ basis.T + offset
            if "normals" in arrays:
                normals = arrays["normals"] @ np.linalg.pinv(basis)
                arrays["normals"] = normals / np.linalg.norm(normals, axis=1)[:, None].clip(1e-30)
        return Mesh(material=self._materials.material(material), **arrays)
