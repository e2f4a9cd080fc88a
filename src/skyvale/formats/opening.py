"""Opening any file as a scene, by its suffix."""

from __future__ import annotations

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, existing_file, suffix_of
from skyvale.formats.godot.loading import SKY_SUFFIXES, read_resource, read_world
from skyvale.formats.toml import SCENE_SUFFIX
from skyvale.gpu.adapters import choose_adapter
from skyvale.scene.scene import Scene


def load_scene(
    path: FileName,
    project: FileName | None = None,
    *,
    backend: str | None = None,
    adapter: int | str | None = None,
) -> Scene:
    """A scene from a .toml scene file, a .tscn, a .tres, a sky shader or a panorama image.

    A .tscn gives its environment, camera and suns. The others get a default camera and sun.
    `project` is the folder that `res://` means, if not the nearest one with a project.godot, and
    nothing outside it is read. Without either, a .toml reads nothing outside its own folder.
    Whatever the file asks for and is not drawn is named in one `SkyvaleWarning`.
    `backend` and `adapter` are for `valley`, if a .toml holds one.
    """
    file = existing_file(path)
    if backend is not None or adapter is not None:
        choose_adapter(backend, adapter)  # A wrong choice is no fault of the file's.
    if suffix_of(file) == SCENE_SUFFIX:
        from skyvale.formats.toml.reader import read_scene  # It imports every land and format.

        return read_scene(file, project, backend=backend, adapter=adapter)
    if suffix_of(file) not in SKY_SUFFIXES:
        _refuse_part_of_scene(path, suffix_of(file))
    world, sources = read_resource(path, project, read_world)
    scene = Scene(environment=world.environment, camera=world.camera, lights=[*world.lights])
    scene.sources = sources
    return scene


def _refuse_part_of_scene(path: FileName, suffix: str) -> None:
    from skyvale.formats.elevation.reading import ELEVATION_SUFFIXES
    from skyvale.formats.gltf import MODEL_SUFFIXES

    if suffix in MODEL_SUFFIXES:
        raise SkyvaleError(
            f"{path} is a model: add it to a scene with load_model, or [[models]] in a .toml"
        )
    if suffix in ELEVATION_SUFFIXES:
        raise SkyvaleError(
            f"{path} is no scene: if it holds elevations, give it to --land or Terrain.from_file"
        )
