"""What each sample shows. It follows from the settings and the sample's number alone."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.cache import without_cache
from skyvale.core.settings import (
    Check,
    Settings,
    Vector2,
    check_of,
    checked_argument,
    integer,
    number,
    optional,
    setting,
    vector,
)
from skyvale.render.frame.options import Antialiasing, Options, Quality
from skyvale.scene.camera import Camera, Lens
from skyvale.scene.motion import Hours
from skyvale.scene.scene import Scene
from skyvale.sky.physical_sky import set_cloud_cover
from skyvale.tools.dataset.cameras import Viewpoints
from skyvale.world.animation import scene_at
from skyvale.world.valley import valley

MOST_SAMPLES = 100_000_000
_LATEST_S = 1800.0  # The moment varies too, and with it the gusts and the clouds overhead.


def _span(low: float, high: float) -> Check:
    def check(value: Any) -> Any:
        try:
            least, most = vector(2)((value, value) if np.isscalar(value) else value)
            if low <= least <= most <= high:
                return least, most
        except ValueError:
            pass
        raise ValueError(f"a number from {low:g} to {high:g}, or a lower and a higher one")

    return check


class Shot(NamedTuple):
    """One sample: `scene` at `time` seconds, and then from `next_camera` at `next_time`."""

    scene: Scene
    time: float
    next_camera: Camera
    next_time: float
    conditions: dict[str, Any]


@dataclass(eq=False)
class Dataset(Settings):
    """An endless series of samples. Each pair is a range that samples are spread over.

    Attributes:
        size: Width and height in pixels. It, `quality` and `antialiasing` go to the `Renderer`.
        samples_per_valley: How many samples in a row show one valley.
        seed: Chooses the valleys, and all that varies in them.
        hour: Solar time. For a range over midnight, go past 24.
        cloud_cover: From 0, clear, to 1, overcast.
        wind_speed: Metres a second, from any direction.
        fov: Degrees across the picture's height.
        camera_height: Metres above the ground or the lake. Low ones are the likeliest.
        camera_speed: Metres a second. The camera also turns, by 5° a second for each.
        interval: Seconds from a sample's picture to its next one.
        f_number: That of a lens focused on the picture's centre. With none, all is sharp.
    """

    size: tuple[int, int] = setting(check_of(Options, "size"), (640, 480))
    seed: int = setting(integer(0, 2**64 - 1), 0)
    samples_per_valley: int = setting(integer(1, MOST_SAMPLES), 10)
    hour: Vector2 = setting(_span(0.0, 48.0), (6.0, 18.5))
    cloud_cover: Vector2 = setting(_span(0.0, 1.0), (0.0, 0.9))
    wind_speed: Vector2 = setting(_span(0.0, 100.0), (0.0, 12.0))
    fov: Vector2 = setting(_span(1.0, 150.0), (35.0, 75.0))
    camera_height: Vector2 = setting(_span(0.2, 3000.0), (1.4, 120.0))
    camera_speed: Vector2 = setting(_span(0.0, 50.0), (0.0, 3.0))
    interval: float = setting(number(0.0, 10.0, above=True), 1 / 30)
    f_number: float | None = setting(optional(number(0.0, above=True)), None)
    quality: Quality = setting(check_of(Options, "quality"), "medium")
    antialiasing: Antialiasing = setting(check_of(Options, "antialiasing"), "fxaa")

    def shot(
        self, index: int, *, backend: str | None = None, adapter: int | str | None = None
    ) -> Shot:
        """The scene of a sample, to look into or to draw in another way.

        `backend` and `adapter` are for `valley`.
        """
        index = checked_argument("index", integer(0, MOST_SAMPLES - 1), index)
        return Location(self, index // self.samples_per_valley, backend, adapter).shot(index)


class Location:
    """The data set's valley with that `number`, and the shots in it."""

    def __init__(
        self,
        dataset: Dataset,
        number: int,
        backend: str | None = None,
        adapter: int | str | None = None,
    ) -> None:
        self._dataset = dataset
        self._seed = int(_random(dataset, 0, number).integers(1 << 53))  # It is exact in JSON.
        with without_cache():  # It is used once, and would push out what is used often.
            self._valley = valley(self._seed, backend=backend, adapter=adapter)
        assert self._valley.trees is not None
        self._valley.trees.scatter_beyond = None  # The ids of far trees would not fit a PNG.
        self._viewpoints = Viewpoints(self._valley)

    def shot(self, index: int) -> Shot:
        dataset, random = self._dataset, _random(self._dataset, 1, index)
        hour, cloud_cover, wind_speed, fov, speed, turn, time = (
            random.uniform(*span)
            for span in (
                dataset.hour,
                dataset.cloud_cover,
                dataset.wind_speed,
                dataset.fov,
                dataset.camera_speed,
                (0.0, math.tau),
                (0.0, _LATEST_S),
            )
        )
        environment, sky = self._valley.environment, self._valley.environment.sky
        assert sky is not None and sky.material is not None
        scene = self._valley.replace(
            environment=environment.replace(sky=sky.replace(material=sky.material.replace())),
            wind=self._valley.wind.replace(
                speed=wind_speed, direction=(math.cos(turn), math.sin(turn))
            ),
            hours=Hours(hour),
        )
        set_cloud_cover(scene, cloud_cover)
        cameras = self._viewpoints.pair(random, dataset.camera_height, speed * dataset.interval)
        centre = dataset.size[0] // 2, dataset.size[1] // 2
        for camera in cameras:
            camera.fov = fov
            camera.lens = Lens(dataset.f_number, focus_pixel=centre) if dataset.f_number else None
        scene.camera = cameras[0]
        conditions = {
            "valley_seed": self._seed,
            "hour": hour,
            "cloud_cover": cloud_cover,
            "wind_speed": wind_speed,
            "wind_direction": scene.wind.direction,
        }
        return Shot(scene_at(scene, time), time, cameras[1], time + dataset.interval, conditions)


def _random(dataset: Dataset, stream: int, number: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(dataset.seed, spawn_key=(stream, number)))
