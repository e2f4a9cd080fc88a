"""A model's meshes. What a file claims is counted before any of it is decoded."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from skyvale.core.errors import FileError, SkyvaleError, SkyvaleWarning, printable, reason_of
from skyvale.core.files import FileName, existing_file, suffix_of
from skyvale.core.settings import Vector3, checked_argument, flag
from skyvale.formats.gltf.accessors import FAN, STRIP, TRIANGLES
from skyvale.formats.gltf.animations import Animations
from skyvale.formats.gltf.compression import BASIS, DRACO, Compressed
from skyvale.formats.gltf.container import GLTF_SUFFIXES, MESHOPT, Container, Json, refuse_past
from skyvale.formats.gltf.lights import LIGHTS, lamps_of
from skyvale.formats.gltf.materials import MATERIAL_EXTENSIONS, MAX_TEXELS, Materials
from skyvale.formats.gltf.nodes import INSTANCING, VISIBILITY, Nodes, Shape
from skyvale.formats.gltf.placement import Placement
from skyvale.formats.gltf.plain import PLAIN_SUFFIXES, PlainFile
from skyvale.formats.gltf.primitives import Primitives
from skyvale.formats.project import Project
from skyvale.scene.mesh import MAX_INSTANCES, Mesh
from skyvale.scene.objects import as_one_object, matrices_of
from skyvale.scene.sources import remember_sources

MODEL_SUFFIXES = (*GLTF_SUFFIXES, *PLAIN_SUFFIXES)
MAX_ELEMENTS = 500_000_000  # Vertices and indices, counted once for each primitive.
MAX_MORPHS = 100_000  # Weights that are not 0, counted in the same way.
MAX_BONES = 1 << 22  # Each part keeps a matrix for every joint of its skin.

_EXTENSIONS = (
    *MATERIAL_EXTENSIONS,
    *MESHOPT,
    *(BASIS, DRACO, INSTANCING, LIGHTS, VISIBILITY, "KHR_mesh_quantization"),
)
_METADATA = ("KHR_xmp", "KHR_xmp_json_ld")  # There is nothing to draw.


def load_model(
    path: FileName,
    project: FileName | None = None,
    *,
    position: Vector3 = (0.0, 0.0, 0.0),
    rotation: Vector3 = (0.0, 0.0, 0.0),
    scale: float | Vector3 = 1.0,
    label: str | None = None,
    name: str | None = None,
    animation: str | int | None = None,
    lights: bool = True,
) -> list[Mesh]:
    """The meshes of a .glb, .gltf, .obj, .ply or .stl file, for `scene.meshes += ...`.

    They are one object, with the file's name unless `name` is given, and with the class `label` in
    `frame.labels`. `animation` is the name or index of one that it plays. The first mesh carries
    the file's lamps, if `lights` is true.

    A mesh that several nodes show has them as its `instances`, unless they are animated. Each
    mesh's `transform` places the whole model: by `scale`, then `rotation` in degrees about Z, X and
    Y, then `position`. No file is read outside the folder `project`, or else the nearest one with a
    project.godot, or else the model's own. What is not drawn is named in one `SkyvaleWarning`.
    """
    placement = Placement(position, rotation, scale)  # type: ignore[arg-type]
    lights, file = checked_argument("lights", flag, lights), existing_file(path)
    if suffix_of(file) not in MODEL_SUFFIXES:
        raise SkyvaleError(f"cannot open {path}: a model is one of {' '.join(MODEL_SUFFIXES)}")
    meshes = as_one_object(
        Model(file, Project.fixed(file, project)).meshes(), name, label, animation
    )
    if not lights:
        meshes[0].lights = ()
    placement.move(meshes)
    return meshes


def origin_of(mesh: Mesh) -> tuple[Path, int] | None:
    """The file that a mesh was loaded from and its place there, whatever has changed since."""
    return getattr(mesh, "_origin", None)


class Model:
    """An open file that is within the limits.

    Attributes:
        part_count: How many meshes it has. Scene files number them in their order.
        elements: Its vertices and indices.
        instances: How often parts are shown, in all.
        texels: Those of the images that they use.
    """

    def __init__(self, path: Path, project: Project) -> None:
        self._path = path
        self._undrawn: dict[str, None] = {}
        self._plain: PlainFile | None = None
        with self._blamed():
            if suffix_of(path) in PLAIN_SUFFIXES:
                plain = self._plain = PlainFile(path, project, self._undrawn)
                self.part_count = self.instances = len(plain.meshes)
                self.elements = sum(len(mesh.vertices) + mesh.faces.size for mesh in plain.meshes)
                self.texels = plain.texels
            else:
                self._open(Container(path, project))
        if not self.part_count:
            raise FileError("the model shows no triangles", path)

    def meshes(self) -> list[Mesh]:
        """They make one object, which is named after the file."""
        with self._blamed(), np.errstate(all="ignore"):  # `Mesh` refuses what is not finite.
            meshes = self._plain.meshes if self._plain else self._decode()
        files = tuple(self._plain.files if self._plain else self._container.files)
        name = printable(self._path.stem).strip()[:100] or "model"
        for index, mesh in enumerate(meshes):
            mesh.name, mesh.rank, mesh._origin = name, index, (self._path, index)
            remember_sources(mesh, files)
        if self._undrawn:
            message = f"{self._path.name}: not drawn: {'; '.join(self._undrawn)}"
            warnings.warn(printable(message), SkyvaleWarning, stacklevel=3)
        return meshes

    def _open(self, container: Container) -> None:
        self._container = container
        self._note_features()
        self._nodes = Nodes(container)
        materials, uses = Materials(container, self._undrawn), self._nodes.uses
        shown = {n: list(self._shown_primitives(n)) for n in {shape.mesh for shape in uses}}
        self.instances = sum(count * len(shown[shape.mesh]) for shape, count in uses.items())
        refuse_past(MAX_INSTANCES, self.instances, "instances")
        morphs = sum(len(shape.weights) * len(shown[shape.mesh]) for shape in uses)
        refuse_past(MAX_MORPHS, morphs, "morph targets in use")
        skinned = (shape for shape in uses if shape.skin >= 0)
        bones = (
            len(container.item("skins", x.skin)["joints"]) * len(shown[x.mesh]) for x in skinned
        )
        refuse_past(MAX_BONES, sum(bones), "joints of skins, counted for each part")
        animations = Animations(container, self._nodes)
        self._primitives = Primitives(container, materials, self._nodes, animations)
        self._parts = [(each, shape) for shape in _in_order(uses) for each in shown[shape.mesh]]
        self.part_count = len(self._parts)
        self.elements = sum(self._primitives.count_elements(*part) for part in self._parts)
        refuse_past(MAX_ELEMENTS, self.elements, "vertices and indices")
        used = [each.get("material") for each, _ in self._parts]
        self.texels = materials.count_texels(used)
        refuse_past(MAX_TEXELS, self.texels, "texels")
        primitives = (each for each, _ in self._parts)
        self._compressed = Compressed(container, primitives, materials.images(used))

    def _decode(self) -> list[Mesh]:
        self._compressed.decode()
        meshes = [self._primitives.mesh(*part) for part in self._parts]
        carrier = matrices_of(meshes[0])[0]
        meshes[0].lights = tuple(lamps_of(self._container, self._nodes, carrier, self._undrawn))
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
            kind = (
                "glTF" if suffix_of(self._path) in GLTF_SUFFIXES else self._path.suffix[1:].upper()
            )
            message = f"the model is damaged or not {kind}: {error!r:.200}"
            raise FileError(message, self._path) from None

    def _note_features(self) -> None:
        """Refuse what cannot be decoded, and note what is left out."""
        tree = self._container.tree
        for name in tree.get("extensionsRequired", ()):
            if name not in _EXTENSIONS and not name.startswith(("KHR_materials", *_METADATA)):
                raise ValueError(f"it needs the extension {name}; export it without that")
        names = map(str, tree.get("extensionsUsed", ()))
        self._undrawn |= dict.fromkeys(n for n in names if n not in (*_EXTENSIONS, *_METADATA))

    def _shown_primitives(self, mesh: int) -> Iterator[Json]:
        for primitive in self._container.item("meshes", mesh)["primitives"]:
            if primitive.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN):
                self._undrawn["points and lines"] = None
            elif "POSITION" in primitive["attributes"]:
                yield primitive


def _in_order(shapes: Iterable[Shape]) -> list[Shape]:
    """One of each mesh, then its other morphs, so that morphing renumbers no part."""
    ordered = sorted(shapes)
    firsts = {shape.mesh: shape for shape in reversed(ordered)}
    return sorted(ordered, key=lambda shape: shape != firsts[shape.mesh])
