"""Drops, flakes and bolts, drawn over a camera's lit picture."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Vector2
from skyvale.gpu import Scope, Uniform, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage
from skyvale.render.frame.world import World
from skyvale.scene.origin import relative_to
from skyvale.world.lightning import BOLT_HEIGHT_M, bolt_of, flash_at
from skyvale.world.weather import falling_at

_STREAKS = "render/weather/streaks.wgsl"
_FALLING = "render/weather/falling.wgsl"
_BOLT = "render/weather/bolt.wgsl"
_BOXES, _IN_A_BOX = count_of(_FALLING, "BOXES"), count_of(_FALLING, "IN_A_BOX")
_PERIOD_S = count_of(_FALLING, "FALL_PERIOD")
_SEGMENTS = count_of(_BOLT, "BOLT_SEGMENTS")
_THREADS = count_of(_STREAKS, "STREAK_GROUPS") * count_of(_STREAKS, "STREAK_LANES")
_STREAK_BYTES = 48
_AT_EYE_LEVEL = 0.55  # The share of the wind's speed that is left near the ground.
_GUSTING = 1.1  # How much that speed changes with `gust`, as a share of itself.
_LEAST_SLIP_M_S = 10.0  # Between the fronts and what drifts, or a drop would ride one for ever.
_LONGEST_STREAK_S = 0.1  # A longer one would outgrow the smallest box.
_BOLT_LIGHT = 14.0  # The sun gives a white surface 1.


class _Kind(NamedTuple):
    """What falls. The rest are members of WGSL's `Falling`.

    Attributes:
        full_rate: The mm/h at which every one of a box is there.
        widths: Of the smallest box and of the largest, in metres.
        swirl: In a calm, and more for each m/s of wind.
    """

    name: str
    full_rate: float
    widths: Vector2
    swirl: Vector2
    radii: Vector2
    speeds: Vector2
    growth: float
    seconds: float
    opacity: float
    brightness: float
    forwards: float


# Speeds are terminal ones (Gunn and Kinzer 1949; Locatelli and Hobbs 1974). Only the larger drops
# are drawn, so each is more opaque than water, and stands for the small ones round it.
_RAIN = _Kind(
    name="rain",
    full_rate=40.0,
    widths=(5.0, 90.0),
    swirl=(0.1, 0.04),
    radii=(0.0006, 0.0016),
    speeds=(5.0, 9.0),
    growth=1.5,
    seconds=1 / 50,
    opacity=4.0,
    brightness=1.15,
    forwards=0.6,
)
_SNOW = _Kind(
    name="snow",
    full_rate=1.5,
    widths=(5.0, 80.0),
    swirl=(0.35, 0.1),
    radii=(0.001, 0.004),
    speeds=(0.7, 1.4),
    growth=1.3,
    seconds=1 / 500,
    opacity=2.2,
    brightness=1.2,
    forwards=0.3,
)


class Streaks(Stage):
    """Each of `falling` is a step's name and WGSL's `Falling`."""

    falling: tuple[tuple[str, Uniform], ...]
    bolt: Scope | None

    def record(self, drawing: Drawing) -> None:
        view, commands = drawing.view, drawing.commands
        count = view.scratch.buffer("streak count", 4)
        sums = view.scratch.buffer("streak sums", 16 * math.prod(view.size))
        most = len(self.falling) * _BOXES * _IN_A_BOX + _SEGMENTS
        listed = Scope(
            streak_count=count, streaks=view.scratch.room("streaks", _STREAK_BYTES * most)
        )
        drawing.step("weather streaks")
        commands.clear(count)
        commands.clear(sums)
        for name, falling in self.falling:
            drawing.step(name)
            own = listed | Scope(_FALLING, falling=falling)
            drawing.run(own, "list_falling", (_IN_A_BOX, _BOXES), hooked=True)
        if self.bolt:
            drawing.step("lightning")
            drawing.run(listed | self.bolt, "list_bolt", _SEGMENTS, hooked=True)
        drawing.step("weather streaks")
        path = "render/weather/behind_solids.wgsl" if drawing.depth else _STREAKS
        drawing.run(listed | Scope(path, streak_sums_out=sums), "sum_streaks", _THREADS)
        result = view.texture("with streaks")
        own = Scope(_STREAKS, streak_sums=sums, behind_streaks=drawing.color, color_out=result)
        drawing.run(own, "lay_streaks", view.size, hooked=True)
        drawing.color = result


def streak_stages(eye: Eye) -> tuple[Stage, ...]:
    """They come after the last sample, and before the lens."""
    world, (x, y, z) = eye.world, eye.camera.position
    scene, weather = world.scene, world.scene.weather
    if weather is None or not (weather.rain or weather.snow or weather.lightning):
        return ()
    if scene.has_water and y < scene.ground_at(x, z):
        return ()
    kinds = [_RAIN, _SNOW]
    if shutter := eye.camera.shutter:
        kinds = [x._replace(seconds=min(shutter.seconds, _LONGEST_STREAK_S)) for x in kinds]
    rates = zip(kinds, falling_at(scene, y), strict=True)
    falling = tuple((kind.name, _falling(world, kind, rate)) for kind, rate in rates if rate)
    return (Streaks(falling, _bolt(world) if weather.lightning else None),)


def _falling(world: World, kind: _Kind, rate: float) -> Uniform:
    wind, (x, y, z) = world.scene.wind, world.origin
    east, south = (_AT_EYE_LEVEL * each for each in wind.blown(world.time))
    widths = np.geomspace(*kind.widths, _BOXES).tolist()
    speed = _AT_EYE_LEVEL * wind.speed
    slip = wind.front_speed - speed
    seconds_a_radian = wind.wavelength / math.tau * slip / (slip**2 + _LEAST_SLIP_M_S**2)
    # Heavier rain has more drops and larger ones (Marshall and Palmer 1948).
    fullness = rate / kind.full_rate
    return uniform_of(
        f"{_FALLING}:Falling",
        boxes=[((east - x) / w % 1, -y / w % 1, (south - z) / w % 1, w) for w in widths],
        drift=[speed * each / math.hypot(*wind.direction) for each in wind.direction],
        gusting=_GUSTING * speed,
        surge=_GUSTING * speed * seconds_a_radian,
        radii=[each * max(fullness, 0.01) ** 0.1 for each in kind.radii],
        speeds=kind.speeds,
        clock=world.time / _PERIOD_S % 1,
        share=fullness**0.6,
        swirl=kind.swirl[0] + kind.swirl[1] * wind.speed,
        growth=kind.growth,
        seconds=kind.seconds,
        opacity=kind.opacity * max(fullness, 1.0) ** 0.5,
        brightness=kind.brightness,
        forwards=kind.forwards,
        seed=kind.name == "snow",
    )


def _bolt(world: World) -> Scope:
    """Between flashes it has no light, so that all frames share their commands."""
    flash = flash_at(world.scene, world.time, world.viewpoint)
    foot = relative_to(world.origin, flash.position if flash else world.origin)
    light = _BOLT_LIGHT * flash.light * world.scene.environment.camera_exposure if flash else 0.0
    scale = flash.height / BOLT_HEIGHT_M if flash else 1.0
    bolt = uniform_of(f"{_BOLT}:Bolt", foot=foot, light=light, scale=scale)
    return Scope(_BOLT, bolt=bolt, bolt_shape=_shape(flash.seed if flash else (0, 0)))


@functools.lru_cache(2)
def _shape(seed: tuple[int, int]) -> Uniform:
    return Uniform(bolt_of(seed).astype(np.float32).tobytes())
