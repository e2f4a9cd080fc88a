"""What a sky does to the world's lights: it tints them, dims them, and casts clouds' shadows."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from skyvale.core.settings import Vector3
from skyvale.gpu import Buffer, Gpu, Scope, Texture, uniform_of
from skyvale.render.frame import Check
from skyvale.render.frame.lights import MOST_LIGHTS
from skyvale.render.frame.world import World
from skyvale.render.sky.clouds import CloudLayer
from skyvale.render.sky.inputs import Inputs
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import LoopGuard, ReadyPaint
from skyvale.scene.camera import dot
from skyvale.scene.origin import relative_to
from skyvale.sky.language import Root

_TINTS = "render/sky/tints.wgsl"
_DIMMING = "render/sky/dimming.wgsl"
_TRANSMITTANCE = "render/sky/transmittance.wgsl"
_CLOUD_SHADOW = "render/sky/cloud_shadow.wgsl"
_SHADOW_SIDES = {"low": 96, "medium": 256, "high": 512}
_SHADOW_REACH = 12_000.0  # Metres across the map.
_MOST_CALLS = 4  # Of the shader, for a texel of that map among clouds.
_LEAST_SUN_HEIGHT = 0.02  # The sine below which rays would meet the ground too far away.


class Sunlight:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self._drawn: dict[Root, tuple[object, list[Check]]] = {}
        self._shadows: Texture | None = None

    @functools.cached_property
    def _tints(self) -> Buffer:
        return Buffer(self.gpu, 16 * MOST_LIGHTS)

    @functools.cached_property
    def _night_sky(self) -> Buffer:
        return Buffer(self.gpu, 16)

    def prepare(
        self,
        world: World,
        guard: LoopGuard,
        ready: ReadyPaint,
        inputs: Inputs,
        layer: CloudLayer | None,
        land: Scope | None,
    ) -> Buffer | None:
        """Returns the `NightSky` of frame/night.wgsl, if the sky was surveyed to dim the lights.

        `land` is that of `Background`.
        """
        if not world.lights:
            return None
        night_sky = None
        run = functools.partial(self._run, world, guard, ready, inputs)
        if "sun_transmittance" in ready.paint.program.roots:
            world.scope |= Scope(_TINTS, light_tints=self._tints)
            directions = [light.direction for light in world.lights]
            kernel = _TRANSMITTANCE, "tint_lights"
            run("sun_transmittance", kernel, directions, 1, Scope(light_tints_out=self._tints))
        elif world.scene.environment.shows_sky and any(
            light.dims_with_sky for light in world.lights
        ):
            night_sky = self._dim(world)
        if "cloud_shadow" in ready.paint.program.roots:
            among = layer if layer and layer.has_peaks else None
            self._cast_shadows(world, run, inputs, among, land or Scope())
        return night_sky

    def _cast_shadows(
        self,
        world: World,
        run: Callable[..., None],
        inputs: Inputs,
        layer: CloudLayer | None,
        land: Scope,
    ) -> None:
        """With a `layer`, solids stand among the clouds, and their shadow depends on height."""
        side, sun = _SHADOW_SIDES[world.options.quality], world.lights[0].unit_direction
        if self._shadows is None or self._shadows.width != side:
            self._shadows = Texture(self.gpu, (side, side), "rgba8unorm")
        to_uv, to_ground = _shadow_matrices(sun, inputs.position, side)
        # Without land, the sky's positions are the world's, and the GPU's may not be.
        shift = relative_to(relative_to(world.origin, world.viewpoint), inputs.position)
        base, top = (layer.base, layer.top) if layer else (0.0, 1.0)
        cloud_map = uniform_of(
            f"{_CLOUD_SHADOW}:CloudMap",
            to_uv=[(*row[:3], row[3] + dot(row[:3], shift)) for row in to_uv],
            to_ground=to_ground,
            lean=_lean(sun),
            layer=(base, top - base),
            lift=world.origin[1],
        )
        world.scope |= Scope(
            _CLOUD_SHADOW,
            AMONG_CLOUDS=bool(layer),
            cloud_map=cloud_map,
            cloud_shadows=self._shadows,
            cloud_sampler=self.gpu.sampler(wrap="mirror-repeat"),
        )
        own = land | Scope(AMONG_CLOUDS=bool(layer), cloud_shadows_out=self._shadows)
        kernel = _CLOUD_SHADOW, "draw_cloud_shadows"
        run("cloud_shadow", kernel, (to_ground, layer and world.land), (side, side), own)

    def _dim(self, world: World) -> Buffer:
        """In each frame, from the radiance map, so that the lights follow a sky that changes."""
        world.scope |= Scope(_TINTS, light_tints=self._tints)
        self._drawn.pop("sun_transmittance", None)  # Its tints are overwritten.
        flags = [float(light.dims_with_sky) for light in world.lights]
        each = [(flag, 0.0, 0.0, 0.0) for flag in flags + [0.0] * (MOST_LIGHTS - len(flags))]
        dimming = uniform_of(f"{_DIMMING}:Dimming", each=each)
        world.commands.step("sun dimming")
        dim = self.gpu.kernel(_DIMMING, "dim_lights")
        results = {"light_tints_out": self._tints, "night_sky_out": self._night_sky}
        world.commands.dispatch(dim, 1, world.scope, dimming=dimming, **results)
        return self._night_sky

    def _run(
        self,
        world: World,
        guard: LoopGuard,
        ready: ReadyPaint,
        inputs: Inputs,
        root: Root,
        kernel: tuple[str, str],
        argument: object,
        threads: int | tuple[int, int],
        own: Scope,
    ) -> None:
        """Evaluate `root`, unless nothing that it depends on has changed."""
        commands, paint = world.commands, ready.paint
        (only,) = passes = paint.passes(inputs, root)
        key = ready.key, inputs.seen_by(only.translation.builtins), only, argument, threads
        if root not in self._drawn or self._drawn[root][0] != key:
            commands.step(root.replace("_", " "))
            path, entry = kernel

            def record(scope: Scope) -> None:
                compiled = scope.kernel(self.gpu, entry, only.source)
                commands.dispatch(compiled, threads, world.scope | scope)

            scope = own | Scope(path, NAN_PLACE=Place.LIGHT.index, sky_inputs=inputs.uniform)
            calls = _MOST_CALLS * (math.prod(threads) if isinstance(threads, tuple) else threads)
            checks = guard.shading(paint, passes).run(commands, only, calls, scope, record)
            self._drawn[root] = key, checks
        world.checks += self._drawn[root][1]


def _lean(sun: Vector3) -> tuple[float, float]:
    """How far a ray of the map moves in x and z as it climbs a metre."""
    rise, heading = max(sun[1], _LEAST_SUN_HEIGHT), math.atan2(sun[2], sun[0])
    run = math.sqrt(1.0 - min(rise**2, 1.0)) / rise
    return run * math.cos(heading), run * math.sin(heading)


def _shadow_matrices(sun: Vector3, eye: Vector3, side: int) -> tuple[list[Any], list[Any]]:
    """The members of `CloudMap`. The map moves with the eye by whole texels, so it stays calm."""
    rise = max(sun[1], _LEAST_SUN_HEIGHT)
    run, heading = math.sqrt(1.0 - min(rise**2, 1.0)), math.atan2(sun[2], sun[0])
    x, z = math.cos(heading), math.sin(heading)
    # A low sun sees the ground foreshortened, and then the map need only be as tall as the peaks.
    width, height = _SHADOW_REACH, _SHADOW_REACH * (0.3 + 0.7 * rise)
    across = -z / width, 0.0, x / width
    upward = -x * rise / height, run / height, -z * rise / height
    u, v = (
        0.5 - round(side * sum(a * e for a, e in zip(axis, eye, strict=True))) / side
        for axis in (across, upward)
    )
    along = height / rise
    to_ground = [
        (-z * width, -x * along, 0.0, z * width * u + x * along * v),
        (x * width, -z * along, 0.0, -x * width * u + z * along * v),
    ]
    return [(*across, u), (*upward, v)], to_ground
