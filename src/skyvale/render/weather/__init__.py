"""Rain, snow and bolts, and what the rain wets. Their fog is in lighting/air/."""

from __future__ import annotations

from skyvale.gpu import Scope, uniform_of
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.world import World

_WET = "render/weather/wet.wgsl"
_RINGS = "render/weather/rings.wgsl"
_ALL_RINGED_MM_H = 10.0


def prepare_weather(world: World) -> None:
    weather = world.scene.weather
    if weather is None:
        return
    world.wants_shelter |= bool(weather.rain or weather.snow or weather.soaking)
    if weather.soaking:
        world.scope |= Scope(_WET, wet=uniform_of(f"{_WET}:Wet", soaking=weather.soaking))
    if weather.rain:
        ring = constants_of(_RINGS, "RING_")
        rings = uniform_of(
            f"{_RINGS}:Raindrops",
            clock=world.time / ring["seconds"] % ring["lives"],
            share=min(weather.rain / _ALL_RINGED_MM_H, 1.0) ** 0.5,
        )
        world.scope |= Scope(_RINGS, raindrops=rings)
