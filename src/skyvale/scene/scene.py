"""A world."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Check, Settings, instance_of, optional, setting
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import ALPINE, biome_or_name
from skyvale.scene.camera import Camera
from skyvale.scene.environment import Environment
from skyvale.scene.grass import Grass
from skyvale.scene.keyframes import Keyframes, checked_keyframes
from skyvale.scene.lake import Lake
from skyvale.scene.light import DirectionalLight, Light, PointLight
from skyvale.scene.mesh import Mesh
from skyvale.scene.motion import CameraPath, Hours
from skyvale.scene.rig import Rig
from skyvale.scene.sea import Sea
from skyvale.scene.season import Season
from skyvale.scene.sources import remember_sources, sources_of
from skyvale.scene.terrain import Terrain, ground_places
from skyvale.scene.trajectory import Trajectory
from skyvale.scene.trees import Trees
from skyvale.scene.water import Water, water_or_name
from skyvale.scene.weather import Weather, weather_or_name
from skyvale.scene.wind import Wind


def _names_of(kind: Any) -> str:
    return " or ".join(each.__name__ for each in get_args(kind) or [kind])


def _list_of(kind: Any) -> Check:
    def check(value: Any) -> list[Any]:
        if not isinstance(value, list | tuple) or not all(isinstance(x, kind) for x in value):
            raise ValueError(f"a list of {_names_of(kind)} objects")
        return list(value)

    return check


@dataclass(eq=False)
class Scene(Settings):
    """Everything that a frame shows. The empty one is black, with a camera that looks along −Z.

    The world is right-handed with +Y up, in metres and seconds.

    Attributes:
        camera: The point of view.
        environment: The sky, the air, and how the picture is finished.
        lights: Suns, moons and lamps.
        wind: Moves the grass, the trees, the water and the clouds.
        meshes: Triangles of your own.
        terrain: The ground.
        grass: A meadow on the ground.
        trees: Trees, shrubs and boulders.
        lake: Water over the low ground.
        sea: Water to the horizon. Rivers and other lakes are in `terrain.water`.
        fresh_water: The colour of those: a `Water`, or the name of a built-in one.
        biome: The colours of the ground, the flowers and the undergrowth. It is alpine by default.
        weather: Rain, snow, fog and lightning: a `Weather`, or the name of one.
        season: The leaves, the snow and the ice. None is summer.
        camera_path: Moves the camera by the time that a frame is drawn for.
        hours: Moves the sun and the moon in the same way.
        rig: Sensors that the camera carries, for `Renderer.render_rig` and `save_recording`.
        keyframes: Moves any other number: for a path like "weather.rain", pairs of seconds and
            a value. See the manual's page on films.
    """

    camera: Camera = setting(instance_of(Camera), default_factory=Camera)
    environment: Environment = setting(instance_of(Environment), default_factory=Environment)
    lights: list[Light] = setting(_list_of(Light), default_factory=list)
    wind: Wind = setting(instance_of(Wind), default_factory=Wind)
    meshes: list[Mesh] = setting(_list_of(Mesh), default_factory=list)
    terrain: Terrain | None = setting(optional(instance_of(Terrain)), None)
    grass: Grass | None = setting(optional(instance_of(Grass)), None)
    trees: Trees | None = setting(optional(instance_of(Trees)), None)
    lake: Lake | None = setting(optional(instance_of(Lake)), None)
    camera_path: CameraPath | Trajectory | None = setting(
        optional(instance_of(CameraPath, Trajectory)), None
    )
    hours: Hours | None = setting(optional(instance_of(Hours)), None)
    biome: Biome = setting(biome_or_name, default_factory=lambda: ALPINE, repr=False)
    sea: Sea | None = setting(optional(instance_of(Sea)), None)
    fresh_water: Water = setting(water_or_name, default_factory=Water)
    season: Season | None = setting(optional(instance_of(Season)), None, kw_only=True)
    weather: Weather | None = setting(optional(weather_or_name), None)
    rig: Rig | None = setting(optional(instance_of(Rig)), None, kw_only=True)
    keyframes: Keyframes = setting(checked_keyframes, default_factory=dict, kw_only=True)

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that the scene was read from, with those of its textures and terrain."""
        return sources_of(self)

    @sources.setter
    def sources(self, paths: tuple[Path, ...]) -> None:
        remember_sources(self, tuple(paths))

    @property
    def has_water(self) -> bool:
        """Whether it has a lake, a sea, or a terrain with `water`."""
        return bool(self.lake or self.sea or (self.terrain and self.terrain.has_water))

    def ground_at(self, x: ArrayLike, z: ArrayLike) -> Any:
        """The height of the terrain, or of water where that covers it. With neither it is 0."""
        x, z = ground_places(x, z)
        ground = self.terrain.height_at(x, z) if self.terrain else np.zeros(np.shape(x))[()]
        return flooded(self, x, z, ground)

    @property
    def suns(self) -> tuple[DirectionalLight, ...]:
        """The suns and moons among `lights`."""
        refuse_strangers("lights", self.lights, Light)
        return tuple(each for each in self.lights if isinstance(each, DirectionalLight))

    @property
    def lamps(self) -> tuple[PointLight, ...]:
        """The point and spot lights among `lights`."""
        return tuple(each for each in self.lights if isinstance(each, PointLight))

    def world_lights(self) -> list[DirectionalLight]:
        """The suns and moons, with copies in world space for those that turn with the sky."""
        turned = any(self.environment.sky_rotation)
        return [
            light.replace(
                direction=self.environment.sky_basis() @ light.direction, turns_with_sky=False
            )
            if turned and light.turns_with_sky
            else light
            for light in self.suns
        ]


def rig_of(scene: Scene) -> Rig:
    if scene.rig is None:
        raise SkyvaleError("the scene has no rig; give it one, like Rig.stereo(0.2)")
    return scene.rig


def refuse_strangers(name: str, items: list[Any], kind: Any) -> None:
    """A list is checked when assigned, and again when drawn, for what was appended."""
    for item in items:
        if not isinstance(item, kind):
            found = type(item).__name__
            raise SkyvaleError(f"Scene.{name} holds a {found}, not a {_names_of(kind)}")


def flooded(scene: Scene, x: Any, z: Any, ground: Any) -> Any:
    """`Scene.ground_at` for places where the terrain's height is known."""
    if scene.terrain and scene.terrain.has_water:
        ground = np.maximum(ground, scene.terrain.water_at(x, z))
    if scene.sea:
        ground = np.maximum(ground, scene.sea.level)
    if lake := scene.lake:
        wet = np.hypot(x - lake.centre[0], z - lake.centre[1]) < lake.radius
        return np.where(wet, np.maximum(ground, lake.level), ground)[()]
    return ground
