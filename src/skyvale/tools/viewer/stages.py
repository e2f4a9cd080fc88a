"""The scene that is drawn: the author's, on a stage, with the controls applied."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.formats.godot.environments import DAYLIGHT_EXPOSURE
from skyvale.formats.godot.loading import LoadedSky
from skyvale.scene.camera import Camera, Lens
from skyvale.scene.keyframes import without_keys
from skyvale.scene.light import DirectionalLight, Light
from skyvale.scene.mesh import Material, Mesh
from skyvale.scene.scene import Scene
from skyvale.scene.sky import ShaderMaterial, ShaderTexture
from skyvale.sky.almanac import set_time_of_day, supply_sun
from skyvale.sky.physical_sky import has_physical_sky
from skyvale.tools.viewer.controls import PINHOLE, Controls, material_of
from skyvale.tools.viewer.subjects import with_own_sky
from skyvale.world.animation import scene_at
from skyvale.world.landscape import landscape
from skyvale.world.seasons import set_date
from skyvale.world.valley import valley
from skyvale.world.weather import set_weather

_SPHERE_DISTANCE_M = 4.0
_SPHERE_RINGS = 40


def has_world(scene: Scene) -> bool:
    return any((scene.terrain, scene.meshes, scene.trees, scene.grass, scene.lake, scene.sea))


def camera_name(scene: Scene, controls: Controls) -> str:
    """The control that holds this stage's camera."""
    return "valley_camera" if _borrows_valley(scene, controls) else "camera"


def _borrows_valley(scene: Scene, controls: Controls) -> bool:
    return controls.stage == "world" and (controls.land is not None or not has_world(scene))


def apply_tuning(material: ShaderMaterial, tuned: Mapping[str, Any]) -> None:
    """A value whose uniform is gone, or has another type, waits for it to come back."""
    for name, value in tuned.items():
        with contextlib.suppress(SkyvaleError):
            material.set_shader_parameter(name, value)


def moves(scene: Scene, controls: Controls) -> bool:
    """Whether the picture of a staged scene depends on the time."""
    material = material_of(scene)
    names = _builtins(material) if material else set()
    swayed = any((scene.grass, scene.trees, scene.lake, scene.sea, controls.debug == "wind"))
    weather = scene.weather
    if weather and (weather.rain or weather.snow or weather.lightning):
        return True
    if any(mesh.playing for mesh in scene.meshes):
        return True
    return "TIME" in names or (scene.wind.speed > 0 and (swayed or "WIND_OFFSET" in names))


def _builtins(material: ShaderMaterial) -> set[str]:
    computed = (each for each in material.textures().values() if isinstance(each, ShaderTexture))
    return set(material.shader.program.builtins).union(*(_builtins(t.material) for t in computed))


class Stages:
    """Keeps the objects that it hands out, since a renderer uploads each new one."""

    def __init__(self, adapter: int | None = None) -> None:
        self._source: Scene | None = None
        self._dressed = Scene()
        self._dress: object = None
        self._land = functools.lru_cache(1)(functools.partial(_made_land, adapter=adapter))

    def compose(
        self, source: Scene, controls: Controls, time: float, size: tuple[int, int]
    ) -> Scene:
        scene = scene_at(self._dressed_for(source, controls), time).replace()
        scene.lights = _lights(scene, controls)
        camera = getattr(controls, camera_name(source, controls))
        if _borrows_valley(source, controls):
            land = self._land(controls.land or "valley", controls.valley_seed, controls.biome)
            scene = _over_land(scene, land, controls)
        elif controls.stage != "world":
            scene = scene.replace(terrain=None, trees=None, grass=None, lake=None, meshes=[])
        scene = _on_day(scene, controls)
        scene.camera = (camera or scene.camera).replace(lens=_lens(scene.camera, controls, size))
        scene.wind = controls.wind or scene.wind
        scene.environment = scene.environment.replace(
            exposure=scene.environment.exposure * 2.0**controls.stops,
            tonemap=controls.tonemap or scene.environment.tonemap,
        )
        if controls.stage == "spheres":
            scene.lights = [light.replace(shadows=False) for light in scene.suns]
            scene.meshes = _held_before(self._spheres, scene.camera, size[0] / size[1])
        return scene

    def _dressed_for(self, source: Scene, controls: Controls) -> Scene:
        """The source with its tuned values and its hour."""
        if source is not self._source:
            self._source, self._dressed, self._dress = source, with_own_sky(source), None
        scene, dress = self._dressed, (controls.tuned, controls.hour)
        if dress != self._dress:
            self._dress = dress
            material, original = material_of(scene), material_of(source)
            if material and original:
                untuned = dict.fromkeys(material.parameters) | dict(original.parameters)
                apply_tuning(material, untuned)
                apply_tuning(material, controls.tuned)
            scene.lights = [*(light.replace() for light in source.world_lights()), *source.lamps]
            scene.hours = source.hours
            tuned = (f"sky.{name}" for name in controls.tuned)
            scene.keyframes = without_keys(source.keyframes, *tuned)
            if controls.hour is not None and source.hours:  # It keeps its date and latitude.
                scene.hours = source.hours.replace(start=controls.hour, end=None)
            elif controls.hour is not None:
                supply_sun(scene)
                set_time_of_day(scene, controls.hour)
        return scene

    @functools.cached_property
    def _spheres(self) -> list[Mesh]:
        """A mirror, a rough metal and a white matte one."""
        count = _SPHERE_RINGS
        tilt, turn = np.mgrid[0 : np.pi : (count + 1) * 1j, 0 : 2 * np.pi : (2 * count + 1) * 1j]
        points = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)])
        points = points.reshape(3, -1).T
        index = np.arange(len(points)).reshape(tilt.shape)
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
        faces = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)
        materials = (
            Material(albedo=(1.0, 1.0, 1.0), roughness=0.0, metallic=1.0),
            Material(albedo=(1.0, 1.0, 1.0), roughness=0.4, metallic=1.0),
            Material(albedo=(0.8, 0.8, 0.8), specular=0.0),
        )
        return [Mesh(points, faces, each, normals=points) for each in materials]


def _made_land(name: str, seed: int, biome: str | None, adapter: int | None) -> Scene:
    if (name, biome) == ("valley", None):
        return valley(seed, adapter=adapter)
    return landscape(name, seed, biome=biome, adapter=adapter)


def _over_land(scene: Scene, land: Scene, controls: Controls) -> Scene:
    """The land, with the scene's sky, suns, wind and weather."""
    staged, own = land.replace(wind=scene.wind, weather=scene.weather), scene.environment
    if has_world(scene) and has_physical_sky(scene):  # Its clouds and haze suit only its own land.
        staged = with_own_sky(staged).replace(lights=scene.suns)
        _tune(staged, controls)
        return staged
    if own.background_intensity > 1.0 and own.camera_exposure == 1.0:
        own = own.replace(camera_exposure=DAYLIGHT_EXPOSURE)  # It is in nits.
    LoadedSky(own, scene.suns, ()).apply_to(staged)
    return staged


def _on_day(scene: Scene, controls: Controls) -> Scene:
    """With the controls' date and weather, which yield to a sun or a cloud that was set by hand."""
    if controls.date is None and controls.weather is None:
        return scene
    scene = with_own_sky(scene).replace(lights=[light.replace() for light in scene.lights])
    if controls.date:
        set_date(scene, controls.date, controls.hour)
        scene.lights = _lights(scene, controls)
    if controls.weather:
        set_weather(scene, controls.weather)
    _tune(scene, controls)
    return scene


def _tune(scene: Scene, controls: Controls) -> None:
    if material := material_of(scene):
        apply_tuning(material, controls.tuned)


def _lights(scene: Scene, controls: Controls) -> list[Light]:
    if controls.sun is None and controls.sun_energy is None:
        return scene.lights
    first, *others = scene.suns or [DirectionalLight(angular_diameter=0.5, dims_with_sky=True)]
    if controls.sun_energy is not None:
        first = first.replace(energy=controls.sun_energy, dims_with_sky=False)
    return [first.replace(direction=controls.sun or first.direction), *others, *scene.lamps]


def _lens(camera: Camera, controls: Controls, size: tuple[int, int]) -> Lens | None:
    lens = (camera.lens or Lens(PINHOLE)).replace()
    lens.f_number = controls.f_number or lens.f_number
    if controls.focus_point:
        lens.focus_pixel = controls.focus_point[0] * size[0], controls.focus_point[1] * size[1]
    elif controls.focus_distance:
        lens.focus_distance, lens.focus_pixel = controls.focus_distance, None
    return None if lens.f_number == PINHOLE else lens


def _held_before(spheres: list[Mesh], camera: Camera, aspect: float) -> list[Mesh]:
    """In a row across the lower half of the picture, wherever the camera looks."""
    right, up, back = camera.axes()
    half_width, half_height = (_SPHERE_DISTANCE_M * side for side in camera.half_extents(aspect))
    radius = min(0.27 * half_height, 0.2 * half_width, _SPHERE_DISTANCE_M * math.tan(0.2))
    for place, sphere in enumerate(spheres, -1):
        offset = 2.3 * radius * place * right - radius * up - _SPHERE_DISTANCE_M * back
        transform = np.diag([radius, radius, radius, 1.0])
        transform[:3, 3] = offset + camera.position
        if not np.array_equal(transform, sphere.transform):
            sphere.transform = transform
    return spheres
