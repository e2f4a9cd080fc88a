"""The sky and the finish that every generated scene starts with."""

from __future__ import annotations

from skyvale.scene.environment import Environment
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import set_time_of_day
from skyvale.sky.physical_sky import DEFAULT_CLOUD_COVER, physical_sky

_HOUR = 16.25  # The sun is 27° high, and shines up the valley's western side valley.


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
