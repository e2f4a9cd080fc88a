"""A model's meshes. What a file claims is counted before any of it is decoded."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from skyvale.core.errors import FileError, SkyvaleError, SkyvaleWarning, printable, reason_of
from skyvale.core.files import FileName, existing_file, suffix_of
from skyvale.core.settings import Vector3
from skyvale.formats.gltf.accessors import FAN, STRIP, TRIANGLES
from skyvale.formats.gltf.container import MODEL_SUFFIXES, Container, Json
from skyvale.formats.gltf.materials import Materials
from skyvale.formats.gltf.nodes import Nodes, Shape
from skyvale.formats.gltf.placement import Placement
from skyvale.formats.gltf.primitives import Primitives
from skyvale.formats.project import Project
from skyvale.scene.mesh import MAX_INSTANCES, Mesh
from skyvale.scene.sources import remember_sources

MAX_ELEMENTS = 500_000_000  # Vertices and indices, counted once for each primitive.
MAX_MORPHS = 100_000  # Weights that are not 0, counted in the same way.
MAX_TEXELS = 1 << 28  # A gibibyte as RGBA.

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
        parts: Each primitive that is shown, with its mesh and morph. Scene files number them in
            this order.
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
            materials, uses = Materials(self._container, self._undrawn), self._nodes.uses
            self._primitives = Primitives(self._container, materials)
            shown = {n: list(self._shown_primitives(n)) for n in {mesh for mesh, _ in uses}}
            self.instances = sum(count * len(shown[mesh]) for (mesh, _), count in uses.items())
            _refuse_past(MAX_INSTANCES, self.instances, "instances")
            morphs = sum(len(weights) * len(shown[mesh]) for mesh, weights in uses)
            _refuse_past(MAX_MORPHS, morphs, "morph targets in use")
            self.parts = [(shape, each) for shape in _in_order(uses) for each in shown[shape[0]]]
            count = self._primitives.count_elements
            self.elements = sum(count(each, weights) for (_, weights), each in self.parts)
            _refuse_past(MAX_ELEMENTS, self.elements, "vertices and indices")
            self.texels = materials.count_texels(each.get("material") for _, each in self.parts)
            _refuse_past(MAX_TEXELS, self.texels, "texels")
        if not self.parts:
            raise FileError("the model shows no triangles", path)

    def meshes(self) -> list[Mesh]:
        """A mesh for each of `parts`."""
        with self._blamed(), np.errstate(all="ignore"):  # `Mesh` refuses what is not finite.
            places = {shape: np.array(own) for shape, own in self._nodes.places().items()}
            meshes = [
                self._primitives.mesh(each, shape[1], places[shape]) for shape, each in self.parts
            ]
        files = self._container.files
        for index, mesh in enumerate(meshes):
            mesh._origin = self._path, index
            remember_sources(mesh, files)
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

    def _shown_primitives(self, mesh: int) -> Iterator[Json]:
        for primitive in self._container.item("meshes", mesh)["primitives"]:
            if primitive.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN):
                self._undrawn["points and lines"] = None
            elif "POSITION" in primitive["attributes"]:
                yield primitive


def _in_order(shapes: Iterable[Shape]) -> list[Shape]:
    """One of each mesh, then its other morphs, so that morphing renumbers no part."""
    ordered = sorted(shapes)
    firsts = dict(reversed(ordered))
    return sorted(ordered, key=lambda shape: shape[1] != firsts[shape[0]])


def _refuse_past(most: int, count: int, things: str) -> None:
    if count > most:
        raise ValueError(f"it has more than the limit of {most:,} {things}")
