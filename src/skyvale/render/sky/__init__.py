"""The background, and the light that it gives."""

from __future__ import annotations

import math
import warnings
from typing import Any, NamedTuple

from skyvale.core.errors import SkyvaleWarning
from skyvale.gpu import Buffer, Gpu, Readback, uniform_of
from skyvale.render.frame.horizon import has_ground
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.sky.canvas import (
    canvas_uniform,
    debands,
    dither_share,
    screen_effects,
    suns_to_hide,
    world_to_sky,
)
from skyvale.render.sky.debug import show_stage
from skyvale.render.sky.inputs import Inputs, Vector4
from skyvale.render.sky.materials import Kept, Materials
from skyvale.render.sky.paint import LoopGuard, Paint, Pass, ReadyPaint
from skyvale.render.sky.radiance import LightingMap, ShaderMap, Subject, map_size
from skyvale.render.sky.screen import SCREEN, ScreenCanvas, view_rays
from skyvale.render.sky.sunlight import Sunlight
from skyvale.scene.environment import Environment
from skyvale.scene.sky import Sky
from skyvale.sky.language import Program

_LOW_QUALITY_SIZE = 64
_BLACK = (0.0, 0.0, 0.0)


class _Shown(NamedTuple):
    """The sky on screen. `hidden_suns` counts those that a mirror leaves out."""

    paint: Paint
    passes: tuple[Pass, ...]
    hidden_suns: int


class SkyRenderer:
    """It remembers what it has recorded, so after abandoned commands it must be replaced."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self._materials = Materials(gpu)
        self._sunlight = Sunlight(gpu)
        self._guard: LoopGuard | None = None
        self._lighting: LightingMap | None = None
        self._shader_map: ShaderMap | None = None
        self._shown: _Shown | None = None
        self._program: Program | None = None
        self._suns: tuple[Vector4, ...] = ()
        self._warned: Kept[set[int]] = Kept()

    def _loop_guard(self, plan: Plan) -> LoopGuard:
        if self._guard is None or self._guard.commands is not plan.commands:
            self._guard = LoopGuard(plan.commands)
        return self._guard

    def prepare(self, job: Job, lit: bool) -> None:
        """Update the maps that are due. If the scene is `lit`, bind frame/skylight.wgsl."""
        environment = job.scene.environment
        inputs = Inputs.of(job.scene, job.time, job.options.quality)
        sky, unit, ready = environment.sky, 0.0, None
        self._shown, self._suns, self._program = None, (), None
        job.resources["sky_inputs"] = inputs.uniform
        shown = environment.shows_sky and (lit or not job.options.transparent)
        lights = lit and any(_sky_shares(environment))
        if sky and sky.material and (shown or lights):
            self._warn_of_size(sky)
            self._program = sky.material.shader.program
            self._loop_guard(job).nans.watch(self._program)
            ready = self._materials.ready(self._loop_guard(job), sky.material, inputs)
            paint = ready.paint
            job.checks += ready.checks
            suns = suns_to_hide(paint, inputs, environment.sky_rotation) if lit else ()
            if shown:
                self._show(job, paint, inputs, suns)
                self._update_shader_map(job, sky, ready, inputs)
            if lights:
                unit = self._light_world(job, sky, Subject.of(environment, ready, inputs, suns))
        if lit:
            members = _skylight(environment, unit * environment.background_scale)
            struct = "render/frame/skylight.wgsl:Skylight"
            job.resources["skylight"] = uniform_of(struct, **members)
            if ready:
                self._sunlight.prepare(job, self._loop_guard(job), ready, inputs)

    def _show(self, job: Job, paint: Paint, inputs: Inputs, suns: tuple[Vector4, ...]) -> None:
        passes = paint.passes(inputs, pixels=math.prod(job.options.drawn_size))
        # The count serves the camera's view too, so that both share their kernels.
        self._shown, self._suns = _Shown(paint, passes, len(suns) if job.scene.lake else 0), suns
        job.note(passes, self._shown.hidden_suns, paint.texture_keys)
        job.vary(paint.parameters)

    def _update_shader_map(self, job: Job, sky: Sky, ready: ReadyPaint, inputs: Inputs) -> None:
        if "RADIANCE" not in ready.paint.program.builtins:
            self._shader_map = None
            return
        if self._shader_map is None or self._shader_map.size != map_size(sky):
            self._shader_map = ShaderMap(self.gpu, map_size(sky))
        environment = job.scene.environment
        seen, gain = Subject.of(environment, ready, inputs), environment.background_scale
        dither = dither_share(environment) * debands(ready.paint)
        self._shader_map.update(self._loop_guard(job), seen, gain, dither=dither)
        job.checks += self._shader_map.checks
        job.note(*[each.key for each in self._shader_map.bindings.values()])

    def _light_world(self, job: Job, sky: Sky, seen: Subject) -> float:
        """Returns the light that a 1 in the map stands for."""
        mode = sky.effective_process_mode(job.scene.environment.scatters_sun)
        size, fast = map_size(sky), mode == "realtime"
        if job.options.quality == "low":
            size, fast = min(size, _LOW_QUALITY_SIZE), fast or not seen.paint.sun_width
        if self._lighting is None or (self._lighting.size, self._lighting.fast) != (size, fast):
            self._lighting = LightingMap(self.gpu, size, fast=fast)
        spread = mode == "incremental" and job.options.live
        self._lighting.update(self._loop_guard(job), seen, sky.revision if spread else None)
        job.checks += self._lighting.checks
        job.resources.update(self._lighting.bindings)
        job.add_hook("render/sky/map_light.wgsl")
        return self._lighting.unit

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

    def aim(self, job: Job, view: View, pose: Pose) -> None:
        """Once the view is aimed. In a mirror the suns are left to the water's glitter."""
        environment, clear = job.environment, _is_clear(job, view)
        gain: Any = environment.background_scale
        if self._shown is None or clear:
            gain = 0.0 if clear or environment.shows_sky else environment.flat_background()
        canvas = canvas_uniform(
            gain,
            rays=view_rays(pose, view.size, environment),
            suns=self._suns if view.kind == "mirror" else (),
            environment=environment,
            dither=dither_share(environment),
            has_ground=has_ground(job.scene),
        )
        view.uniforms["sky_canvas"] = job.vary(canvas)

    def draw(self, plan: Plan, view: View) -> None:
        """Fill the view's sky pixels."""
        commands, shown, clear = plan.commands, self._shown, _is_clear(plan, view)
        commands.step(view.step("sky"))
        effects = screen_effects(shown.paint if shown else None, plan.environment)
        constants = {"SKY_OPACITY": 0.0} if clear else effects
        bound = {name: view.resources[name] for name in ("sky_inputs", "sky_canvas")}
        canvas = ScreenCanvas(plan, view)
        if shown is None or clear:
            canvas.record(
                commands, 1, (SCREEN, "render/sky/flat.wgsl"), "", constants, False, **bound
            )
            return
        constants["HIDDEN_SUNS"] = shown.hidden_suns
        constants["SKY_DEBANDING"] = debands(shown.paint)
        if self._shader_map:
            bound |= self._shader_map.bindings
            constants["RADIANCE_SIZE"] = self._shader_map.size
        passes = canvas.due(shown.passes)
        plan.checks += canvas.draw(self._loop_guard(plan), shown.paint, passes, constants, bound)
        if plan.options.debug and view.kind == "camera":
            show_stage(plan, view, canvas, passes)

    def read_checked(self, job: Job, picture: tuple[Buffer, tuple[int, ...], Any]) -> Readback:
        """Read the finished picture, with a check that warns of any NaN that the sky gave."""
        if self._program is None:
            return job.commands.read(*picture)
        nans = self._loop_guard(job).nans
        result = job.commands.read(*picture, footnote=nans.buffer)
        job.checks.append(nans.check(self._program, result.footnote))
        return result


def _is_clear(plan: Plan, view: View) -> bool:
    return plan.options.transparent and view.kind == "camera"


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
