"""Point and spot lights: on surfaces, in shadow maps and in fog."""

from __future__ import annotations

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.gpu import Gpu, Scope, Uniform, uniform_of
from skyvale.gpu.scratch import Scratch, shrunk
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage, View
from skyvale.render.frame.world import World
from skyvale.render.lighting.lamps.shadows import nearest_casters, shadow_views, slots_of
from skyvale.render.lighting.lamps.table import TABLE, lamp_records, lamp_strips
from skyvale.render.lighting.repaint import repaint
from skyvale.scene.scene import Scene

MOST_LAMPS = 4096  # A software driver ends loops after 65,535 turns, and a halo takes 9 a lamp.
_GLOW = "render/lighting/lamps/glow.wgsl"
_SHADOWED_STEPS = {"low": 12, "medium": 24, "high": 48}


class Lamps:
    """Keeps a world's lamps on the GPU."""

    def __init__(self, gpu: Gpu) -> None:
        self._memory = Scratch(gpu)
        self._written: object = None
        self._count = 0

    def prepare(self, world: World) -> None:
        lamps = [lamp for lamp in world.scene.lamps if lamp.energy]
        if len(lamps) > MOST_LAMPS:
            raise SkyvaleError(f"a scene may have {MOST_LAMPS:,} lamps, not {len(lamps):,}")
        self._count = len(lamps)
        if not lamps:
            return
        exposure = world.scene.environment.camera_exposure
        state = [lamp.revision for lamp in lamps], world.origin, exposure
        if state != self._written:
            self._table = table = lamp_records(lamps, world.origin, exposure)
            self._casts = np.flatnonzero([lamp.shadows for lamp in lamps])
            strips, grid = lamp_strips(table)
            self._scope = Scope(TABLE, lamp_grid=grid)
            for name, array in ("lamps", table), ("lamp_strips", strips):
                buffer = self._memory.room(name, array.nbytes)
                buffer.write(array)
                self._scope |= Scope(**{name: buffer})
            self._written = state
        world.scope |= self._scope

    def plan(self, eye: Eye, has_solids: bool) -> tuple[list[View], tuple[Stage, ...]]:
        """The views of their shadows, and what adds their glow to a view that has been lit."""
        if not self._count:
            return [], ()
        chosen = nearest_casters(eye, self._table, self._casts) if has_solids else []
        views = shadow_views(eye, self._table, chosen) if chosen else []
        eye.lighting |= Scope(f"render/lighting/lamps/{'penumbra' if chosen else 'surfaces'}.wgsl")
        if not _is_foggy(eye.world.scene):
            return views, ()
        plan = uniform_of(f"{_GLOW}:GlowPlan", shadowed=slots_of(chosen))
        return views, (_Glow(plan, self._count, _SHADOWED_STEPS[eye.options.quality]),)


def _is_foggy(scene: Scene) -> bool:
    """Haze alone is too thin for a halo to show."""
    haze, weather = scene.environment.haze, scene.weather
    is_veiled = weather and (weather.rain or weather.snow or weather.visibility)
    return bool(scene.environment.fog or (haze and haze.mist_distance) or is_veiled)


class _Glow(Stage):
    plan: Uniform
    count: int
    shadowed_steps: int

    def record(self, drawing: Drawing) -> None:
        view, words = drawing.view, -(-self.count // 32)
        across, down = shrunk(view.size, count_of(_GLOW, "GLOW_TILE"))
        own = Scope(
            _GLOW,
            SHADOWED_STEPS=self.shadowed_steps,
            glow_plan=self.plan,
            glow_tiles=view.scratch.buffer("glow tiles", 4 * across * down * words),
            lamp_fogs=view.scratch.buffer("lamp fogs", 4 * self.count),
        )
        drawing.step("lamp glow")
        drawing.run(own, "measure_fog", self.count, hooked=True)
        drawing.run(own, "list_glows", (across, down, words))
        repaint(drawing, own, "add_glow")
