"""What each sample shows."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.random import Generator, default_rng

from skyvale.core.cache import without_cache
from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Settings
from skyvale.scene.camera import Camera, Lens, posed
from skyvale.scene.mesh import Mesh
from skyvale.scene.rig import mounted_on
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain
from skyvale.scene.trajectory import Trajectory
from skyvale.tools.dataset import conditions
from skyvale.tools.dataset.cameras import Viewpoints, is_near
from skyvale.tools.dataset.choices import SUMMER
from skyvale.tools.dataset.conditions import Recipe, by_ratio, stream
from skyvale.tools.dataset.models import place_models
from skyvale.tools.dataset.plants import Plants
from skyvale.tools.workers import spread
from skyvale.world.animation import camera_at
from skyvale.world.landscape import landscape
from skyvale.world.roaming import roam
from skyvale.world.trajectories import place_poses

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset

MOST_SAMPLES = 100_000_000
_LATEST_S = 30.0  # The moment varies, and with it the gusts. Later, the clouds' gap has moved on.
_SPELL = 5  # Samples in a row with one kind of weather, since each kind has its own passes.
_WALKS_UNDER_M = 3.0
_WEATHER, _VIEW, _OBJECTS, _EDIT, _BASELINE = range(3, 8)  # Streams of random numbers.


class Shot(NamedTuple):
    """One sample: `scene` at `time` seconds, and then `next_scene` at `next_time`."""

    scene: Scene
    time: float
    next_camera: Camera
    next_time: float
    conditions: dict[str, Any]
    next_meshes: list[Mesh]

    @property
    def next_scene(self) -> Scene:
        return self.scene.replace(camera=self.next_camera, meshes=self.next_meshes)


def samples_a_land(dataset: Dataset) -> int:
    """A land holds whole sequences."""
    return math.ceil(dataset.samples_per_valley / dataset.frames) * dataset.frames


def location_of(dataset: Dataset, index: int, adapter: int) -> Location:
    """That of a sample. Each thread keeps its last."""
    recipe = conditions.recipe_for(dataset, index // samples_a_land(dataset))
    location = spread.worker_keeps((recipe, adapter), lambda: Location(recipe, adapter))
    assert location
    return location


class Location:
    """A land on one date, and the shots in it."""

    def __init__(self, recipe: Recipe, adapter: int) -> None:
        land, seed, biome, date = self._recipe = recipe
        with without_cache():  # It is used once, and would push out what is used often.
            self._land = landscape(
                Terrain.from_file(land) if isinstance(land, Path) else land,
                seed,
                biome=biome,
                date=None if date == SUMMER else date,
                adapter=adapter,
            )
        assert self._land.trees
        self._plants = Plants(self._land.trees)
        self._viewpoints = Viewpoints(self._land, self._plants, default_rng(seed))
        self._way: tuple[object, Trajectory] | None = None

    def shot(self, dataset: Dataset, index: int) -> Shot:
        take, frame = divmod(index, dataset.frames)
        scene, random = self._own_scene(), stream(dataset, _VIEW, take)
        land, seed, biome, date = self._recipe
        name = land if isinstance(land, str) else getattr(land, "name", "own")
        facts: dict[str, Any] = {"land": name, "valley_seed": seed, "date": date}
        facts["biome"] = biome if isinstance(biome, str) else "own"
        facts["hour"] = conditions.set_sun(dataset, scene, date, random)
        if dataset.stereo:
            facts["baseline"] = by_ratio(stream(dataset, _BASELINE, take), *dataset.stereo)
        first, later, facts["subject"] = self._viewpoints.pair(
            dataset, scene.suns[0].direction, facts.get("baseline", 0.0), random
        )
        scene.camera, start = _fitted(dataset, first), random.uniform(0.0, _LATEST_S)
        if dataset.frames > 1 or dataset.path:
            facts |= {"sequence": take, "frame": frame}
            scene.camera_path = self._way_from(dataset, scene, start, int(random.integers(1 << 62)))
            scene.camera = camera_at(scene, start)

        into_land = take * dataset.frames % samples_a_land(dataset)
        spell = stream(dataset, _WEATHER, take * dataset.frames - into_land % _SPELL)
        weather = conditions.weather_for(dataset, scene, spell)
        facts |= conditions.set_air(dataset, scene, weather, not is_near(facts["subject"]), random)
        placed = place_models(dataset, scene, self._plants, stream(dataset, _OBJECTS, take))
        seconds = frame * dataset.interval, (frame + 1) * dataset.interval
        now, then = ([x for each in placed for x in each.meshes(scene, t)] for t in seconds)
        scene.meshes = now
        if dataset.edit:
            self._edit(dataset, scene, stream(dataset, _EDIT, take))
        moved = {
            id(a): b.transform
            for a, b in zip(now, then, strict=True)
            if (a.transform != b.transform).any()
        }
        next_meshes = [
            x.replace(transform=moved[id(x)]) if id(x) in moved else x for x in scene.meshes
        ]

        time, next_time = start + seconds[0], start + seconds[1]
        if scene.camera_path:
            scene.camera, next_camera = camera_at(scene, time), camera_at(scene, next_time)
            scene.camera_path = None
        else:  # It takes its step from wherever an edit has put it.
            step = first.axes() @ [
                b - a for a, b in zip(first.position, later.position, strict=True)
            ]
            next_camera = mounted_on(
                scene.camera, posed(scene.camera, step, later.axes() @ first.axes().T)
            )
        facts |= {"wind_speed": scene.wind.speed, "wind_direction": scene.wind.direction}
        return Shot(scene, time, next_camera, next_time, facts, next_meshes)

    def _own_scene(self) -> Scene:
        """The land, with copies of the parts that vary."""
        land, sky = self._land, self._land.environment.sky
        assert sky and sky.material
        return land.replace(
            environment=land.environment.replace(sky=sky.replace(material=sky.material.replace())),
            lights=[light.replace() for light in land.lights],
            season=land.season and land.season.replace(),
            keyframes={},
        )

    def _way_from(self, dataset: Dataset, scene: Scene, start: float, seed: int) -> Trajectory:
        """The sequence's, from the scene's camera at `start` seconds. The last one is kept."""
        key = (
            dataset.path,
            dataset.frames,
            dataset.interval,
            dataset.camera_speed,
            scene.camera,
            seed,
        )
        if self._way and self._way[0] == key:
            return self._way[1]
        x, y, z = scene.camera.position
        height, given = y - scene.ground_at(x, z), dataset.camera_speed
        if isinstance(dataset.path, Trajectory):
            way = place_poses(scene, dataset.path, height)
        else:
            gait = dataset.path or ("walk" if height < _WALKS_UNDER_M else "fly")
            speed = max(default_rng(seed).uniform(*given), 0.01) if given else None
            seconds, own = dataset.frames * dataset.interval, None if dataset.path else height
            try:
                way = roam(scene, gait, seconds, seed, speed=speed, height=own)
            except SkyvaleError:  # There is no way on foot from here, as on a crag.
                way = roam(scene, "fly", seconds, seed, speed=speed)
        self._way = key, way.replace(times=way.times - way.times[0] + start)
        return self._way[1]

    def _edit(self, dataset: Dataset, scene: Scene, random: Generator) -> None:
        assert dataset.edit
        shared = [(name, part, part.revision) for name, part in _parts(self._land, "scene")]
        dataset.edit(scene, random)
        for name, part, revision in shared:
            if part.revision != revision:
                spread.worker_keeps(object(), lambda: None)  # The land is spoilt.
                raise SkyvaleError(
                    f"edit changed {name}, which other samples share; assign a copy instead, as "
                    f"in {name} = {name}.replace(...)"
                )


def _parts(settings: Any, path: str) -> Iterator[tuple[str, Settings]]:
    for field in dataclasses.fields(settings):
        if isinstance(part := getattr(settings, field.name), Settings):
            yield f"{path}.{field.name}", part
            yield from _parts(part, f"{path}.{field.name}")


def _fitted(dataset: Dataset, camera: Camera) -> Camera:
    """With the data set's lens and sensor."""
    if given := dataset.camera:
        fov = camera.fov if given.is_pinhole and given.fov == Camera.fov else given.fov
        camera = posed(given.replace(fov=fov), camera.position, camera.axes())
    if dataset.f_number:
        centre = dataset.size[0] // 2, dataset.size[1] // 2
        camera = camera.replace(lens=Lens(dataset.f_number, focus_pixel=centre))
    return camera
