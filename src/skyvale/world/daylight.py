"""The sky and the finish that every generated scene starts with."""

from __future__ import annotations

import math

import numpy as np

from skyvale.scene.environment import Environment
from skyvale.scene.haze import Haze
from skyvale.scene.origin import relative_to, terrain_origin
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import set_time_of_day
from skyvale.sky.physical_sky import DEFAULT_CLOUD_COVER, physical_sky

_HOUR = 16.25  # The sun is 27° high, and shines up the valley's western side valley.
_AFTERNOON = (
    15.2,
    17.6,
)  # Hours between which the sun is 37° to 13° high, and shows the land's form.
_FLOOR_SHARE = 0.1  # Of a terrain, that lies below its floor.
_AIR_HEIGHT_M = 8400.0  # The air thins by a factor of e in this.
_FLOORS_M = -500.0, 9000.0  # The heights of land on Earth.
_OVER_SUMMITS_M = 200.0
_CLOUDS_OVER_EYE_M = 900.0  # At least.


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
    _open_clouds(scene)
    return scene


def usual_day(seed: int, rain: float) -> tuple[float, float]:
    """The hour and the cloud cover of a fair afternoon, which is clearer in a dry country."""
    when, cover = np.random.default_rng([seed, 1]).random(2)
    return float(np.interp(when, (0, 1), _AFTERNOON)), float(cover * (0.12 + 0.35 * rain))


def settle_air(scene: Scene) -> None:
    """Lay the haze on the land's floor and the clouds over it, and put the camera in the sun."""
    assert scene.terrain and scene.environment.sky and scene.environment.sky.material
    levels, clouds = scene.terrain.levels(), scene.environment.sky.material
    near, *rings = (each.heights[:: len(each.heights) // 64 + 1] for each in levels)
    floor = max(float(np.quantile(near, _FLOOR_SHARE)), scene.sea.level if scene.sea else -math.inf)
    clearer = math.exp(np.clip(floor, *_FLOORS_M) / _AIR_HEIGHT_M)
    scene.environment.haze = Haze(tuple(np.multiply(Haze().distance, clearer)), base_height=floor)
    # The sky's clouds are drawn behind all land, so no summit may reach into them.
    summit = max(float(each.max()) for each in (near, *rings[:1]))
    least = max(summit + _OVER_SUMMITS_M, scene.camera.position[1] + _CLOUDS_OVER_EYE_M)
    base = max(clouds.get_shader_parameter("cloud_base") + floor, least)
    clouds.set_shader_parameter("cloud_base", base)
    eye = relative_to(terrain_origin(scene.terrain), scene.camera.position)
    clouds.set_shader_parameter("cloud_gap_origin", eye)
    _open_clouds(scene)


def _open_clouds(scene: Scene) -> None:
    assert scene.environment.sky and scene.environment.sky.material
    highest = max(scene.lights, key=lambda light: light.direction[1] * bool(light.energy))
    scene.environment.sky.material.set_shader_parameter("cloud_gap", highest.direction)
