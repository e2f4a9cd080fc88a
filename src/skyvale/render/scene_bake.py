"""A panorama of all that lights the camera's place.

An equirectangular camera draws it without the suns' discs, which half floats cannot hold and which
a shader need not draw at their lights' energy. Then what reaches that place of each light is added.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Gpu, Scope
from skyvale.gpu.scratch import Size
from skyvale.render.frame import Pending
from skyvale.render.frame.eye import Shot
from skyvale.render.frame.lights import MOST_LIGHTS, has_ground, has_set
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.options import Options
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.world import World
from skyvale.render.pipeline import Keeper, Pipeline
from skyvale.render.sky.bake import Bake
from skyvale.scene.camera import Camera
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene
from skyvale.sky.panorama import SunDisc
from skyvale.sky.physical_sky import without_own_discs

_WHOLE = 4096, 2048  # A larger panorama is drawn in tiles.
_TILE = 2048, 1024
_FADE = 32  # Pixels on each side of a tile's edge, over which it gives way to its neighbour.
_LIGHT_FLOATS = 8  # In a `Light` of lights.wgsl.
_PROBE = 192, 192  # The picture whose shadow maps say how much of the sun arrives, at any size.


class SceneBaker:
    """It takes scenes as they are at the time, and keeps their uploads between bakes."""

    def __init__(self, gpu: Gpu, settings: Bake) -> None:
        self._keeper, self._settings = Keeper(gpu), settings

    def panorama_strips(self, scene: Scene, size: Size, time: float) -> Iterator[Array]:
        suns, lamps = self._arriving(scene, time)
        shown = [*suns, *lamps] if self._settings.with_suns else lamps
        discs, top = [SunDisc(light, size) for light in shown], 0
        for strip in self._sunless_strips(self._staged(scene, "equirectangular"), size, time):
            for disc in discs:
                disc.add_to(strip, top)
            top += len(strip)
            yield strip

    def suns(self, scene: Scene, time: float) -> list[DirectionalLight]:
        is_whole = self._settings.sky_pass == "scene"
        return self._arriving(scene if is_whole else _sky_of(scene), time)[0]

    def _arriving(
        self, scene: Scene, time: float
    ) -> tuple[list[DirectionalLight], list[DirectionalLight]]:
        """The suns and the lamps, as the camera's place has them, in the bake's directions."""
        staged, count = self._staged(scene, "perspective"), MOST_LIGHTS + len(scene.lamps)
        with self._frame(staged, time) as (pipeline, world):
            camera, found = staged.camera, Buffer(world.gpu, 4 * _LIGHT_FLOATS * count)
            (pending,) = pipeline.record(world, [Shot(camera, _PROBE, camera)], unread=["linear"])
            pose = Pose.of_camera(camera, _PROBE, world.origin)
            scope = pipeline.last_scope | Scope(
                "render/lighting/arriving.wgsl", view=pose.uniform(_PROBE, pose), arriving_out=found
            )
            world.commands.dispatch(scope.kernel(world.gpu, "measure_lights"), 1, scope)
            read = world.commands.read(found, (count, _LIGHT_FLOATS), np.float32)
        rows, turn = read.get().astype(float), self._settings.to_bake(scene.environment)
        _check(pending)
        return _lights_in(rows[:MOST_LIGHTS], turn), _lights_in(rows[MOST_LIGHTS:], turn)

    def _staged(self, scene: Scene, projection: str) -> Scene:
        """With an upright camera that faces the bake's +Z, and no effects of the screen."""
        position, environment = scene.camera.position, scene.environment
        ahead = self._settings.to_bake(environment)[2]
        camera = Camera(position, np.add(position, 10 * ahead), near=scene.camera.near)
        plain = environment.replace(sky_custom_fov=0.0, auto_exposure=False, bloom=0.0, glow=None)
        staged = scene.replace(camera=camera.replace(projection=projection), environment=plain)
        return without_own_discs(staged)

    def _sunless_strips(self, scene: Scene, size: Size, time: float) -> Iterator[Array]:
        width, height = size
        if width <= _WHOLE[0] and height <= _WHOLE[1]:
            yield self._draw(scene, time, Shot(scene.camera, size, scene.camera))
            return
        lefts, tops = (_edges(side, most) for side, most in zip(size, _TILE, strict=True))
        fading = np.zeros((0, width, 3), np.float32)  # What the strip above leaves to this one.
        for top, bottom in itertools.pairwise(tops):
            first, end = max(top - _FADE, 0), min(bottom + _FADE, height)
            strip = np.zeros((end - first, width, 3), np.float32)
            for left, right in itertools.pairwise(lefts):
                columns = np.arange(left - _FADE, right + _FADE)
                window = size, (left - _FADE, first)
                shot = Shot(scene.camera, (len(columns), len(strip)), scene.camera, window=window)
                tile = self._draw(scene, time, shot)
                tile *= _shares(columns, left, right)[:, None]
                for part in (slice(_FADE), slice(_FADE, -_FADE), slice(-_FADE, None)):
                    start = columns[part][0] % width  # The outer margins go round the back.
                    strip[:, start : start + len(columns[part])] += tile[:, part]
            ends = top or -math.inf, bottom if bottom < height else math.inf
            strip *= _shares(np.arange(first, end), *ends)[:, None, None]
            strip[: len(fading)] += fading
            done = len(strip) - 2 * _FADE * (bottom < height)
            fading = strip[done:].copy()
            yield strip[:done]

    def _draw(self, scene: Scene, time: float, shot: Shot) -> Array:
        with self._frame(scene, time) as (pipeline, world):
            (pending,) = pipeline.record(world, [shot], unread=())
        light = pending.arrays["linear"].get()
        _check(pending)
        return light[..., :3].astype(np.float32)

    @contextlib.contextmanager
    def _frame(self, scene: Scene, time: float) -> Iterator[tuple[Pipeline, World]]:
        samples, camera = self._settings.supersample**2, scene.camera
        options = Options(
            quality=self._settings.quality,
            antialiasing="msaa4" if samples == 1 else "none",
            supersample=samples,
        )
        with self._keeper.working() as pipeline:
            earlier = Moment(camera, time)
            world = World(pipeline.commands, options, scene, time, camera.position, earlier)
            world.hides_suns = True
            yield pipeline, world
            world.commands.submit()


def _lights_in(rows: Array, turn: Array) -> list[DirectionalLight]:
    """Those of WGSL's `Light`s that give any light."""
    return [
        DirectionalLight(
            direction=(turn @ row[:3]).tolist(),
            energy=energy,
            color=(row[4:7].clip(0.0) / energy).tolist(),
            angular_diameter=min(round(math.degrees(2 * row[3]), 4), 180.0),
        )
        for row in rows
        if (energy := float(row[4:7].max())) > 0 and row[:3].any()
    ]


def _check(pending: Pending) -> None:
    for check in pending.checks:
        check()


def _sky_of(scene: Scene) -> Scene:
    """With nothing between the camera and the sky."""
    suns = [sun for sun in scene.suns if not (has_ground(scene) and has_set(sun))]
    return Scene(
        camera=scene.camera,
        environment=scene.environment,
        lights=[sun if sun in suns else sun.replace(sky_mode="sky_only") for sun in scene.suns],
        wind=scene.wind,
        weather=scene.weather,
    )


def _edges(length: int, most: int) -> list[int]:
    count = -(-length // most)
    return [length * index // count for index in range(count + 1)]


def _shares(pixels: Array, first: float, end: float) -> Array:
    """A tile's share of each pixel. It is a half at its edges."""
    inside = np.minimum(pixels + 0.5 - first, end - pixels - 0.5)
    return np.clip(0.5 + inside / (2 * _FADE), 0.0, 1.0).astype(np.float32)
