"""What a viewer follows: files on disk, or a scene that Python code edits."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from skyvale.core.errors import FileError, SkyvaleError, SkyvaleWarning
from skyvale.core.files import suffix_of
from skyvale.core.settings import Settings
from skyvale.formats.godot.loading import load_shader
from skyvale.formats.project import SHADER_SUFFIXES
from skyvale.scene.mesh import Mesh
from skyvale.scene.parameters import spelled_type
from skyvale.scene.scene import Scene
from skyvale.scene.sky import Shader, ShaderTexture
from skyvale.tools.viewer.controls import material_of

Stamp = tuple[int, int, int] | None

_UNSETTLED = (0, 0, 0)  # No file has this stamp, so it counts as changed.


@dataclass(frozen=True, eq=False)
class Loaded:
    """A scene that nothing edits, and what its loader warned of."""

    scene: Scene
    warnings: tuple[str, ...] = ()


class Subject(Protocol):
    """`path` is the file that was named, and `files` are all that it led to."""

    path: Path | None
    files: tuple[Path, ...]

    def has_changed(self) -> bool: ...

    def load(self) -> Loaded: ...


class SceneSubject:
    """A scene in memory, which is never changed here."""

    path: Path | None = None
    files: tuple[Path, ...] = ()

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._revisions: list[int] = []

    def has_changed(self) -> bool:
        return list(revisions(self._scene)) != self._revisions

    def load(self) -> Loaded:
        scene = self._scene
        self._revisions = list(revisions(scene))
        return Loaded(
            with_own_sky(scene).replace(
                camera=scene.camera.replace(lens=scene.camera.lens and scene.camera.lens.replace()),
                lights=[light.replace() for light in (*scene.world_lights(), *scene.lamps)],
                wind=scene.wind.replace(),
                weather=scene.weather and scene.weather.replace(),
                meshes=scene.meshes,
            )
        )


class FileSubject:
    """The scene that `read` makes from `path` and from the files that it refers to."""

    def __init__(self, path: Path, read: Callable[[], Scene]) -> None:
        self.path: Path | None = path
        self._read = read
        self._named = path.absolute()
        self.files: tuple[Path, ...] = (self._named,)
        self._stamps: dict[Path, Stamp] = {}
        self._loaded: Loaded | None = None
        self._loaded_stamps: dict[Path, Stamp] = {}

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def load(self) -> Loaded:
        began = time.time_ns()
        before = {path: _stamp(path) for path in (*self.files, *self._stamps)}
        try:
            loaded = self._with_new_shader(before) or self._read_all()
        except SkyvaleError as error:
            # The fault may lie in a file that is new to us, or in one that is yet to be made.
            blamed = [error.path] if isinstance(error, FileError) and error.path else []
            self.files = tuple(dict.fromkeys([*self.files, *blamed]))
            self._follow([*self.files, *(path.parent for path in self.files)], before, began)
            raise
        self.files = tuple(dict.fromkeys([self._named, *loaded.scene.sources]))
        self._follow(self.files, before, began)
        self._loaded, self._loaded_stamps = loaded, self._stamps
        return loaded

    def _follow(self, paths: Iterable[Path], before: dict[Path, Stamp], began: int) -> None:
        """A file that was saved while it was being read is read again."""

        def as_read(path: Path) -> Stamp:
            stamp = before[path] if path in before else _stamp(path)
            is_fresh = path not in before and stamp and began <= stamp[0] <= time.time_ns()
            return _UNSETTLED if is_fresh else stamp

        self._stamps = {path: as_read(path) for path in paths}

    def _read_all(self) -> Loaded:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SkyvaleWarning)
            scene = self._read()
        if self._loaded:
            _keep_unchanged(scene, self._loaded.scene)
        said = (str(each.message) for each in caught if each.category is SkyvaleWarning)
        return Loaded(scene, tuple(dict.fromkeys(said)))

    def _with_new_shader(self, stamps: dict[Path, Stamp]) -> Loaded | None:
        """If only code was edited, textures and terrain need not be made and uploaded again."""
        material = self._loaded and material_of(self._loaded.scene)
        origin = material and material.shader.origin
        if not (self._loaded and material and origin and suffix_of(origin.path) in SHADER_SUFFIXES):
            return None
        edited = {path for path, stamp in self._loaded_stamps.items() if stamps.get(path) != stamp}
        code = {origin.path, *material.shader.program.includes}
        if material.has_computed_textures or not edited or not edited <= code:
            return None
        shader = load_shader(origin.path, origin.project)
        if _signature(shader) != _signature(material.shader):
            return None
        scene = with_own_sky(self._loaded.scene)
        material = material_of(scene)
        assert material is not None
        material.shader = shader
        return Loaded(scene, self._loaded.warnings)


def _keep_unchanged(new: Scene, old: Scene) -> None:
    """A renderer uploads and prepares each object once, which takes longer than comparing them."""
    for name in ("terrain", "trees", "grass", "lake", "meshes"):
        if getattr(new, name) == getattr(old, name):
            setattr(new, name, getattr(old, name))
    if (material := material_of(new)) and (before := material_of(old)):
        for name, value in before.parameters.items():
            if isinstance(value, ShaderTexture) and material.parameters.get(name) == value:
                material.set_shader_parameter(name, value)


def with_own_sky(scene: Scene) -> Scene:
    """A copy whose environment, sky and material can be edited without touching the original."""
    sky = scene.environment.sky
    sky = sky and sky.replace(material=sky.material and sky.material.replace())
    return scene.replace(environment=scene.environment.replace(sky=sky))


def revisions(part: object) -> Iterator[int]:
    """Numbers that stay the same until something in `part` is edited."""
    if isinstance(part, Settings):
        yield part.revision
        for name, value in vars(part).items():
            if name != "_numbers":
                yield from revisions(value)
    elif isinstance(part, list) and part and isinstance(part[0], Mesh):
        # There may be thousands, so they are not looked into.
        for mesh in (each for each in part if isinstance(each, Mesh)):
            yield from (mesh.revision, mesh.material.revision)
    elif isinstance(part, list | tuple | dict):
        for value in part.values() if isinstance(part, dict) else part:
            yield from revisions(value)


def _signature(shader: Shader) -> object:
    uniforms = {name: (spelled_type(u), u.is_global) for name, u in shader.uniforms.items()}
    return uniforms, shader.program.includes


def _stamp(path: Path) -> Stamp:
    """Editors that save by renaming leave a new inode, even within one tick of the clock."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
