"""Godot's files and images, opened as skies, shaders and textures."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from skyvale.core.errors import FileError, SkyvaleError, SkyvaleWarning, printable
from skyvale.core.files import FileName, existing_file, suffix_of
from skyvale.core.settings import checked_argument, instance_of
from skyvale.formats.godot.environments import DAYLIGHT_EXPOSURE
from skyvale.formats.godot.materials import SHADERS, STOCK_MATERIALS, build_shader
from skyvale.formats.godot.resources import BINARY_SUFFIXES, IMAGE_FILE, Library, Resource
from skyvale.formats.godot.textures import build_texture
from skyvale.formats.godot.world import World, build_world
from skyvale.formats.images.reading import read_pixels
from skyvale.formats.project import IMAGE_SUFFIXES, RESOURCE_SUFFIXES, SHADER_SUFFIXES, Project
from skyvale.scene.environment import Environment
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene
from skyvale.scene.sky import Shader, ShaderMaterial, Sky
from skyvale.scene.sources import remember_sources
from skyvale.scene.textures import Texture
from skyvale.sky.panorama import find_sun, suns_of_panorama
from skyvale.sky.shaders import built_in_shader

T = TypeVar("T")
ProjectName = FileName | Project | None

SKY_SUFFIXES = (*SHADER_SUFFIXES, *RESOURCE_SUFFIXES, *IMAGE_SUFFIXES)

# What an environment says about its sky, rather than about the world or the camera.
_SKY_SETTINGS = (
    "sky",
    "sky_rotation",
    "sky_custom_fov",
    "time_rollover",
    "ambient_source",
    "ambient_color",
    "ambient_energy",
    "ambient_sky_contribution",
    "reflection_source",
)


@dataclass(frozen=True, eq=False)
class LoadedSky:
    """A file's `environment`, its own suns if it has any, and the files that were read."""

    environment: Environment
    lights: tuple[DirectionalLight, ...]
    sources: tuple[Path, ...]

    def apply_to(self, scene: Scene) -> None:
        """Put this sky over `scene`, which keeps its camera, haze and tone mapping.

        The file's suns, if any, replace the scene's and cast shadows. If it has none, the
        scene's lights get `dims_with_sky`. Its fog covers the sky as it did, but not the scene,
        for whose size it was not made.
        """
        checked_argument("scene", instance_of(Scene), scene)
        theirs = self.environment
        scene.environment = scene.environment.replace(
            **{name: getattr(theirs, name) for name in _SKY_SETTINGS},
            background="sky",
            background_energy=theirs.background_scale,
            background_intensity=1.0,
            fog=theirs.fog and theirs.fog.replace(density=0.0, height_density=0.0),
        )
        if self.lights:
            scene.lights = [
                *(
                    sun.replace(energy=sun.energy * theirs.camera_exposure, shadows=True)
                    for sun in self.lights
                ),
                *scene.lamps,
            ]
        else:
            for light in scene.suns:
                light.dims_with_sky = True
        scene.sources = tuple(dict.fromkeys((*scene.sources, *self.sources)))


def load_sky(path: FileName, project: ProjectName = None) -> LoadedSky:
    """The sky of any file but a .toml that `load_scene` takes, to be put over another scene."""
    world, sources = read_resource(path, project, read_world)
    if world.environment.sky is None:
        raise FileError("the file has no sky; if a script makes one, it does not run", sources[0])
    if world.in_nits and world.environment.camera_exposure == 1.0:
        world.environment.camera_exposure = DAYLIGHT_EXPOSURE  # Or all would be white.
    suns = [] if world.default_sun else world.lights or suns_of_panorama(world.environment)
    return LoadedSky(world.environment, tuple(suns), sources)


def load_shader(path: FileName, project: ProjectName = None, resource: str | None = None) -> Shader:
    """A shader file with its includes, or the shader with the id `resource` in a Godot file."""

    def read(source: Resource) -> Shader:
        if source.type not in (*SHADERS, *STOCK_MATERIALS):
            source.fail(f"this {source.type} is not a shader; load_scene and load_sky take more")
        shader = build_shader(source)
        remember_sources(shader, source.library.project.sources)
        return shader

    return read_resource(path, project, read, resource)[0]


def load_texture(
    path: FileName, project: ProjectName = None, resource: str | None = None
) -> Texture:
    """An image as its .import file has it, a .tres texture, or the one with the id `resource`."""

    def read(source: Resource) -> Texture:
        texture = build_texture(source) or source.fail(f"this {source.type} is not a known texture")
        remember_sources(texture, source.library.project.sources)
        return texture

    return read_resource(path, project, read, resource)[0]


def open_resource(path: FileName, project: ProjectName, resource: str | None = None) -> Resource:
    """A file that the user named, at the start of a new load."""
    file = existing_file(path)
    if suffix_of(file) not in (*SKY_SUFFIXES, *BINARY_SUFFIXES):
        raise SkyvaleError(
            printable(f"cannot open {path}: a sky is one of {' '.join(SKY_SUFFIXES)}")
        )
    return Library(Project.of(file, project)).open(file, resource)


def read_world(source: Resource) -> World:
    if source.type == IMAGE_FILE:
        return _panorama_world(source)
    world = build_world(source)
    if world.default_sun and (suns := suns_of_panorama(world.environment)):
        world.lights, world.default_sun = suns, False
    return world


def read_resource(
    path: FileName,
    project: ProjectName,
    read: Callable[[Resource], T],
    resource: str | None = None,
) -> tuple[T, tuple[Path, ...]]:
    """What `read` makes of a file, and all the files that this took. It warns of what is left."""
    source = open_resource(path, project, resource)
    result = read(source)
    if undrawn := source.library.undrawn:
        message = f"{source.path.name}: not drawn: {'; '.join(undrawn)}"
        warnings.warn(printable(message), SkyvaleWarning, stacklevel=3)
    return result, tuple(source.library.project.sources)


def _panorama_world(image: Resource) -> World:
    pixels = read_pixels(image.path, as_godot=False)
    if pixels.shape[2] < 3:  # Unlike a grey texture in Godot, a grey photograph is sRGB.
        pixels = np.repeat(pixels[..., :1], 3, axis=2)
    pixels.flags.writeable = False
    texture = Texture(pixels)
    texture._origin = image.origin
    sky = Sky(ShaderMaterial(built_in_shader("photograph"), {"panorama": texture}))
    # An 8-bit picture has clipped its sun, so there is no telling how bright that was.
    return World(
        Environment(sky=sky), lights=[find_sun(pixels)] if pixels.dtype.kind == "f" else []
    )
