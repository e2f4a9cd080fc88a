"""The host's side of the wind: its clocks, and sampling its field."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Scope, Uniform, uniform_of
from skyvale.gpu.wgsl import constants_of
from skyvale.scene.wind import Wind

_BATCH = 1 << 21  # Points; well within one dispatch and one buffer.


def winds_uniform(wind: Wind, now: float, before: float) -> Uniform:
    struct = "render/frame/wind.wgsl:Winds"
    return uniform_of(struct, now=wind_members(wind, now), before=wind_members(wind, before))


def wind_members(wind: Wind, time: float) -> tuple[Any, ...]:
    """The members of WGSL's `Wind` at `time` seconds."""
    periods = constants_of("render/frame/wind.wgsl", "WIND_")
    x, z = wind.direction
    length = math.hypot(x, z)
    time = time if wind.speed else 0.0
    east, south = wind.offset
    drift = east * x + south * z + time * wind.speed * length, south * x - east * z
    return (
        (x / length, z / length),
        wind.speed,
        wind.wavelength,
        (wind.phase + time * wind.front_speed / wind.wavelength) % periods["travel_period"],
        time % periods["clock_period"],
        [each / length % periods["drift_period"] for each in drift],
    )


def sample_gusts(commands: Commands, scope: Scope, points: Array) -> Array:
    """Gust strength at N × 2 ground points."""
    gpu, gusts = commands.gpu, np.empty(len(points), np.float32)
    kernel = gpu.kernel("render/frame/sample_wind.wgsl", "sample_wind")
    for start in range(0, len(points), _BATCH):
        batch = points[start : start + _BATCH]
        found = Buffer(gpu, 4 * len(batch))
        commands.dispatch(kernel, len(batch), scope, points=Buffer(gpu, batch), gusts=found)
        result = commands.read(found, (len(batch),), np.float32)
        commands.submit()
        gusts[start : start + _BATCH] = result.get()
    return gusts
