"""The background, and the light that it gives."""

from __future__ import annotations

import math
import warnings
from typing import Any, NamedTuple

from skyvale.core.errors import SkyvaleWarning
from skyvale.gpu import Buffer, Commands, Gpu, Readback, Scope, uniform_of
from skyvale.gpu.scratch import Size
from skyvale.render.frame import Check
from skyvale.render.frame.drawing import Output
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.lights import has_ground
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import Kind
from skyvale.render.frame.world import World
from skyvale.render.sky.canvas import (
    Columns,
    canvas_uniform,
    debands,
    dither_share,
    screen_effects,
    suns_to_hide,
    world_to_sky,
)
from skyvale.render.sky.clouds import CloudLayer, CloudsInFront
from skyvale.render.sky.debug import SkyDebug
from skyvale.render.sky.inputs import INPUTS, Inputs, Vector4
from skyvale.render.sky.materials import Kept, Materials
from skyvale.render.sky.paint import LoopGuard, Paint, ReadyPaint
from skyvale.render.sky.radiance import LightingMap, ShaderMap, Subject, map_size
from skyvale.render.sky.screen import ScreenSky, view_rays
from skyvale.render.sky.sunlight import Sunlight
from skyvale.scene.environment import Environment
from skyvale.scene.sky import Sky
from skyvale.sky.language import Program
from skyvale.sky.physical_sky import draws_discs

_LAND = "render/sky/land.wgsl"
_OVER = "render/sky/over_clouds.wgsl"
_LOW_QUALITY_SIZE = 64
_BLACK = (0.0, 0.0, 0.0)


class Background(NamedTuple):
    """A world's sky, ready for any of its views.

    Attributes:
        program: The shader that has run for this world, if any.
        shown: Its paint, unless the background is one colour.
        radiance: What that reads as RADIANCE.
        suns: Those that a mirror leaves to the water's glitter.
        night: The `NightSky` of frame/night.wgsl, if the sky was surveyed.
        land: With solids among the clouds, what the shader may ask about them. Otherwise None.
    """

    guard: LoopGuard
    inputs: Inputs
    program: Program | None
    shown: Paint | None
    radiance: ShaderMap | None
    suns: tuple[Vector4, ...]
    night: Buffer | None
    land: Scope | None

    def plan(self, eye: Eye, kind: Kind, pose: Pose, size: Size) -> ScreenSky:
        scene, options = eye.world.scene, eye.options
        environment, is_clear = scene.environment, options.transparent and kind == "camera"
        paint = None if is_clear else self.shown
        gain: Any = environment.background_scale
        if paint is None:
            gain = 0.0 if is_clear or environment.shows_sky else environment.flat_background()
        rays = view_rays(pose, size, environment, zooms=not eye.role.sees_all_round)
        hides = eye.world.hides_suns
        canvas = canvas_uniform(
            gain,
            rays=rays,
            suns=self.suns if kind == "mirror" or hides else (),
            environment=environment,
            dither=0.0 if hides else dither_share(environment),
            has_ground=has_ground(scene),
        )
        scope = Scope(
            SKY_OPACITY=0.0 if is_clear else 1.0,
            # The count serves the camera's view too, so that both share their kernels.
            HIDDEN_SUNS=len(self.suns) if paint and (scene.has_water or hides) else 0,
            SKY_DEBANDING=debands(paint),
            sky_inputs=eye.at_camera(self.inputs.uniform, INPUTS, "position"),
            sky_canvas=canvas,
        )
        if not is_clear:
            scope |= screen_effects(paint, environment)
        in_front = None
        if self.land is not None and self.shown:
            scope = self.land | scope
            if not pose.setback:  # The sky knows only rays from its viewpoint.
                in_front = self._in_front(eye, self.shown, scope, rays)
        if paint is None:
            return ScreenSky(scope, in_front=in_front)
        if self.radiance:
            scope |= self.radiance.scope | Scope(RADIANCE_SIZE=self.radiance.size)
        passes = paint.passes(self.inputs, pixels=math.prod(eye.drawn_size))
        debug = None
        if options.debug == "nan":
            scope |= Scope(SHOWS_NAN=True)
        elif options.debug and kind == "camera":
            debug = SkyDebug(options.debug, options.debug_roughness)
        return ScreenSky(scope, self.guard.shading(paint, passes), debug, in_front)

    def _in_front(self, eye: Eye, paint: Paint, scope: Scope, rays: Columns) -> CloudsInFront:
        canvas = canvas_uniform(eye.world.scene.environment.background_scale, rays=rays)
        shading = self.guard.shading(paint, paint.passes(self.inputs, "cloud_in_front"))
        scale = 1 if eye.options.quality == "high" else 2
        return CloudsInFront(scope | Scope(sky_canvas=canvas), shading, scale)

    def read_checked(self, picture: Output) -> tuple[Readback, list[Check]]:
        """Read a finished picture, with a check that warns of any NaN that the sky gave."""
        commands, nans = self.guard.commands, self.guard.nans
        if self.program is None:
            return commands.read(*picture), []
        result = commands.read(*picture, footnote=nans.buffer)
        return result, [nans.check(self.program, result.footnote)]


class _Lighting:
    """A map of the sky's light, from a viewpoint that need not be the camera's."""

    def __init__(self, gpu: Gpu, materials: Materials) -> None:
        self._materials = Materials(gpu, materials)
        self._map: LightingMap | None = None

    def seen_from(
        self, height: float, world: World, guard: LoopGuard, sky: Sky, seen: Subject
    ) -> LightingMap:
        """`seen` is the sky as the camera has it."""
        environment, inputs = world.scene.environment, seen.inputs.at_height(height)
        if inputs is not seen.inputs:
            assert sky.material
            ready = self._materials.ready(guard, sky.material, inputs)
            seen = Subject.of(environment, ready, inputs, seen.suns)
            world.checks += ready.checks
        mode = sky.effective_process_mode(environment.scatters_sun)
        size, fast = map_size(sky), mode == "realtime"
        if world.options.quality == "low":
            size, fast = min(size, _LOW_QUALITY_SIZE), fast or not seen.paint.sun_width
        if self._map is None or (self._map.size, self._map.fast) != (size, fast):
            self._map = LightingMap(world.gpu, size, fast=fast)
        spread = mode == "incremental" and world.options.live
        self._map.update(guard, seen, sky.revision if spread else None)
        world.checks += self._map.checks
        return self._map


class SkyRenderer:
    """It remembers what it has recorded, so after abandoned commands it must be replaced."""

    def __init__(self, commands: Commands) -> None:
        self._guard = LoopGuard(commands)
        self._materials = Materials(commands.gpu)
        self._sunlight = Sunlight(commands.gpu)
        self._low, self._high = (_Lighting(commands.gpu, self._materials) for _ in range(2))
        self._shader_map: ShaderMap | None = None
        self._warned: Kept[set[int]] = Kept()

    def prepare(self, world: World, lit: bool, summit: float = -math.inf) -> Background:
        """Update the maps that are due. If the scene is `lit`, offer frame/skylight.wgsl.

        `summit` is the height of the highest solid.
        """
        environment, guard = world.scene.environment, self._guard
        inputs = Inputs.of(world.scene, world.time, world.viewpoint, world.options.quality)
        sky, unit = environment.sky, 0.0
        ready = program = shown = radiance = night = layer = land = None
        suns: tuple[Vector4, ...] = ()
        shows = environment.shows_sky and (lit or not world.options.transparent)
        lights = lit and any(_sky_shares(environment))
        if sky and sky.material and (shows or lights):
            self._warn_of_size(sky)
            program = sky.material.shader.program
            guard.nans.watch(program)
            ready = self._materials.ready(guard, sky.material, inputs)
            world.checks += ready.checks
            if lit:
                if draws_discs(sky.material):
                    suns = suns_to_hide(ready.paint, inputs, environment.sky_rotation)
                layer = CloudLayer.of(world, ready.paint, inputs, summit)
            if layer and layer.is_among:
                land = world.ground | Scope(_LAND) if layer.has_peaks else Scope()
            if shows:
                shown, radiance = ready.paint, self._updated_shader_map(world, sky, ready, inputs)
            if lights:
                seen = Subject.of(environment, ready, inputs, suns)
                unit = self._light_world(world, sky, seen, layer)
        if lit:
            members = _skylight(environment, unit * environment.background_scale)
            struct = "render/frame/skylight.wgsl:Skylight"
            world.scope |= Scope(skylight=uniform_of(struct, **members))
            if ready:
                night = self._sunlight.prepare(world, guard, ready, inputs, layer, land)
        return Background(guard, inputs, program, shown, radiance, suns, night, land)

    def _updated_shader_map(
        self, world: World, sky: Sky, ready: ReadyPaint, inputs: Inputs
    ) -> ShaderMap | None:
        if "RADIANCE" not in ready.paint.program.builtins:
            self._shader_map = None
            return None
        if self._shader_map is None or self._shader_map.size != map_size(sky):
            self._shader_map = ShaderMap(world.gpu, map_size(sky))
        environment = world.scene.environment
        seen, gain = Subject.of(environment, ready, inputs), environment.background_scale
        dither = dither_share(environment) * debands(ready.paint)
        self._shader_map.update(self._guard, seen, gain, dither=dither)
        world.checks += self._shader_map.checks
        return self._shader_map

    def _light_world(
        self, world: World, sky: Sky, seen: Subject, layer: CloudLayer | None
    ) -> float:
        """Returns the light that a 1 in the map stands for."""
        eye = seen.inputs.position[1]
        low = self._low.seen_from(
            layer.height_under(world) if layer else eye, world, self._guard, sky, seen
        )
        world.scope |= low.scope
        if layer and layer.highest > layer.brightening[0]:
            high = self._high.seen_from(layer.top, world, self._guard, sky, seen)
            heights = [each - world.origin[1] for each in (*layer.brightening, eye)]
            over = uniform_of(f"{_OVER}:OverClouds", heights=heights[:2], eye=heights[2])
            world.scope |= Scope(_OVER, over_clouds=over, high_sky_map=high.texture)
        return low.unit

    def _warn_of_size(self, sky: Sky) -> None:
        warned = self._warned.get(sky, set)
        if sky.radiance_size != map_size(sky) and sky.radiance_size not in warned:
            warned.add(sky.radiance_size)
            warnings.warn(
                f"a realtime sky has a radiance size of {map_size(sky)}, "
                f"so {sky.radiance_size} is not used",
                SkyvaleWarning,
                stacklevel=1,
            )


def _sky_shares(environment: Environment) -> tuple[float, float, float]:
    """How much of the sky is in ambient light, in reflections and in the background."""
    sources = ("sky", "background") if environment.shows_sky else ("sky",)
    return (
        environment.ambient_sky_contribution * (environment.ambient_source in sources),
        float(environment.reflection_source in sources),
        float(environment.shows_sky),
    )


def _skylight(environment: Environment, gain: float) -> dict[str, Any]:
    """The members of WGSL's `Skylight`, for a map whose 1 stands for `gain`."""
    flat = _BLACK if environment.shows_sky else environment.flat_background()
    shares, source = _sky_shares(environment), environment.ambient_source
    scale = environment.ambient_energy * environment.camera_exposure * (1.0 - shares[0])
    ambient: Any = [channel * scale for channel in environment.ambient_color]
    if source == "disabled" or (source == "background" and not environment.shows_sky):
        ambient = _BLACK if source == "disabled" else flat
    return {
        "to_sky": world_to_sky(environment.sky_rotation),
        "ambient": ambient,
        "ambient_gain": gain * shares[0],
        "reflected": flat if environment.reflection_source == "background" else _BLACK,
        "reflected_gain": gain * shares[1],
        "background": flat,
        "background_gain": gain * shares[2],
    }
