"""The sky and the finish that every generated scene starts with."""

from __future__ import annotations

import math

import numpy as np

from skyvale.scene.environment import Environment
from skyvale.scene.haze import Haze
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import set_time_of_day
from skyvale.sky.physical_sky import DEFAULT_CLOUD_COVER, physical_sky

_HOUR = 16.25  # The sun is 27° high, and shines up the valley's western side valley.
_FLOOR_SHARE = 0.1  # Of a terrain, that lies below its floor.
_AIR_HEIGHT_M = 8400.0  # The air thins by a factor of e in this.
_FLOORS_M = -500.0, 9000.0  # The heights of land on Earth.
_OVER_SUMMITS_M = 200.0


def under_sky(seed: int, hour: float | None, cloud_cover: float | None) -> Scene:
    """An empty scene whose origin is in the sun, or the moonlight, at time 0."""
    sky = physical_sky(DEFAULT_CLOUD_COVER if cloud_cover is None else cloud_cover, seed=seed)
    scene = Scene(
        environment=Environment(
            sky=sky,
            tonemap="aces",
            white=2.0,
            auto_exposure=True,
            bloom=0.03,
            ambient_occlusion=True,
        )
    )
    set_time_of_day(scene, _HOUR if hour is None else hour)
    highest = max(scene.lights, key=lambda light: light.direction[1] * bool(light.energy))
    assert sky.material is not None
    sky.material.set_shader_parameter("cloud_gap", highest.direction)
    return scene


def settle_air(scene: Scene) -> None:
    """Lay the haze on the terrain's floor, thinner at a high one, and lift the clouds over it."""
    terrain, sky = scene.terrain, scene.environment.sky
    assert terrain and sky and sky.material
    near, *rings = (each.heights[:: len(each.heights) // 64 + 1] for each in terrain.levels())
    floor = max(float(np.quantile(near, _FLOOR_SHARE)), scene.sea.level if scene.sea else -math.inf)
    clearer = math.exp(np.clip(floor, *_FLOORS_M) / _AIR_HEIGHT_M)
    distances = np.multiply(Haze().distance, clearer)
    scene.environment.haze = Haze(tuple(distances), base_height=floor)
    # The sky's clouds are drawn behind all land, so no summit may reach into them.
    summit = max(float(each.max()) for each in (near, *rings[:1]))
    base = max(sky.material.get_shader_parameter("cloud_base") + floor, summit + _OVER_SUMMITS_M)
    sky.material.set_shader_parameter("cloud_base", base)
