"""The radiance maps, and when they are drawn again."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from skyvale.gpu import Commands, Gpu, Plan, Scope, Work
from skyvale.gpu.pacing import Area
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame import Check
from skyvale.render.sky.atlas import BORDER, bordered, padded
from skyvale.render.sky.canvas import Canvas, canvas_uniform
from skyvale.render.sky.inputs import Inputs, Vector4
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import LoopGuard, Paint, ReadyPaint, Shading
from skyvale.render.sky.prefilter import Prefilter, Reductions
from skyvale.render.sky.structs import static_struct
from skyvale.scene.environment import Environment
from skyvale.scene.sky import REALTIME_RADIANCE_SIZE, Sky
from skyvale.scene.textures import HALF_FLOAT_MAX

_LEVELS = "render/sky/radiance_levels.wgsl"
_LIGHT = "render/sky/map_light.wgsl"
_FINEST_SAMPLES = 0.0012  # Radians apart: 40 of them fall on a sun of half a degree.
_BANDS = 8  # Of an incremental update.
_HAZE_ALPHA = 1 / 16
_LOOP = re.compile(r"\b(?:loop|for|while)\b")


def map_size(sky: Sky) -> int:
    return REALTIME_RADIANCE_SIZE if sky.process_mode == "realtime" else sky.radiance_size


class Subject(NamedTuple):
    """All that a map is drawn from. It is up to date while `key` stays equal."""

    paint: Paint
    inputs: Inputs
    suns: tuple[Vector4, ...]
    key: tuple[object, ...]

    @classmethod
    def of(
        cls,
        environment: Environment,
        ready: ReadyPaint,
        inputs: Inputs,
        suns: tuple[Vector4, ...] = (),
    ) -> Subject:
        """As in Godot, a built-in counts wherever it is named, and sun scatter needs lights."""
        fog = environment.fog and environment.fog.sun_scatter
        scattered = environment.scatters_sun and inputs.slots
        revision = environment.sky and environment.sky.revision
        seen = inputs.seen_by(ready.paint.program.builtins)
        return cls(ready.paint, inputs, suns, (revision, ready.key, seen, suns, fog, scattered))

    @property
    def unit(self) -> float:
        """The light that a stored 1 stands for. A photograph's sun gets room to be brightened."""
        return max(1.0, 8 * self.paint.peak / HALF_FLOAT_MAX)


class _Band(Canvas):
    """One of some bands of the octahedral map for a radiance size."""

    def __init__(self, scratch: Scratch, size: int, band: tuple[int, int] = (0, 1)) -> None:
        super().__init__(scratch, "render/sky/map.wgsl", (bordered(2 * size),) * 2, Place.MAP)
        self.side, self._band = 2 * size, band

    def _size_at(self, scale: int) -> tuple[int, int]:
        return (bordered(self.side // scale),) * 2

    def area(self, scale: int) -> Area:
        (index, count), (width, height) = self._band, self._size_at(scale)
        rows = self.side // scale // count
        top, bottom = BORDER + index * rows, BORDER + (index + 1) * rows
        # The bands of reduced passes overlap, since their readers' taps cross the edges.
        above, below = (BORDER if scale > 1 or index == end else 0 for end in (0, count - 1))
        return (0, top - above), (width, min(bottom + below, height))


class _MapDrawing(Plan):
    """The cubemap pass of a subject, into the map that `scratch` holds."""

    scratch: Scratch
    size: int
    shading: Shading
    scope: Scope

    @classmethod
    def of(
        cls, scratch: Scratch, size: int, guard: LoopGuard, subject: Subject, own: Scope
    ) -> _MapDrawing:
        """`own` has `sky_canvas`."""
        paint, inputs = subject.paint, subject.inputs
        own |= Scope(SKY_CUBEMAP=True, HIDDEN_SUNS=len(subject.suns), sky_inputs=inputs.uniform)
        return cls(scratch, size, guard.shading(paint, paint.passes(inputs, cubemap=True)), own)

    def draw(self, commands: Commands, part: tuple[int, int] = (0, 1)) -> list[Check]:
        """`part` is the band to draw, and of how many."""
        commands.step("radiance")
        return _Band(self.scratch, self.size, part).draw(commands, self.shading, self.scope)


class _Redrawing(Work[list[Check]]):
    drawing: _MapDrawing
    filter: Prefilter

    def record(self, commands: Commands) -> list[Check]:
        checks = self.drawing.draw(commands)
        for _ in self.filter.run(commands):
            pass
        return checks


class ShaderMap:
    """The map that a shader reads as RADIANCE, which is Godot's, quirks and all."""

    def __init__(self, gpu: Gpu, size: int) -> None:
        self.size = size
        self._scratch = Scratch(gpu)
        self._reductions = Reductions(gpu, _Band(self._scratch, size).image(), size)
        self._key: object = None
        self.checks: list[Check] = []
        self.scope = Scope()
        self._unit = 0.0

    def update(self, guard: LoopGuard, subject: Subject, gain: float, *, dither: float) -> None:
        if self._key == (key := (subject.key, gain, dither)):
            return
        commands, levels = guard.commands, self._reductions.levels
        unit = subject.unit * max(abs(gain), 1.0)
        canvas = canvas_uniform(gain, unit=unit, dither=dither)
        own = Scope(SKY_DEBANDING=dither > 0, sky_canvas=canvas)
        self.checks = _MapDrawing.of(self._scratch, self.size, guard, subject, own).draw(commands)
        self._reductions.run(commands)
        if unit != self._unit:
            table = static_struct(
                commands.gpu,
                f"{_LEVELS}:RadianceLevels",
                places=padded(levels.places()),
                last=len(levels.sides) - 1,
                unit=unit,
            )
            self.scope = Scope(_LEVELS, radiance_levels=table, radiance_atlas=levels.texture)
        self._key, self._unit = key, unit


class LightingMap:
    """The prefiltered map that lights the world. Background energy is applied when it is read."""

    def __init__(
        self, gpu: Gpu, size: int, *, fast: bool, alphas: tuple[float, ...] | None = None
    ) -> None:
        self.size, self.fast = size, fast
        alphas = alphas or tuple(2**level / size for level in range(2, size.bit_length()))
        self._scratch = Scratch(gpu)
        self.filter = Prefilter(gpu, _Band(self._scratch, size).image(), size, alphas, fast=fast)
        places = self.filter.levels.places()
        table = static_struct(
            gpu,
            f"{_LIGHT}:SkyLevels",
            places=padded(places),
            diffuse_place=places[-1],
            haze_place=places[1 + sum(alpha < _HAZE_ALPHA for alpha in alphas)],
            first_alpha=alphas[0],
            last=len(alphas),
        )
        self.texture = self.filter.levels.texture
        self.scope = Scope(_LIGHT, sky_levels=table, sky_map=self.texture)
        self.unit = 1.0
        self.checks: list[Check] = []
        self._key: object = None
        self._schedule: object = None
        self._unfinished: Iterator[None] | None = None

    def update(self, guard: LoopGuard, subject: Subject, schedule: object = None) -> None:
        """Bring the map up to date at once, or by one step if `schedule` is as the last time.

        A change that comes during an incremental update waits for that to end.
        """
        if schedule is None or schedule != self._schedule:
            self._schedule = schedule
            if self._key != subject.key or self._unfinished is not None:
                self._unfinished = None
                work = _Redrawing(self._drawing(guard, subject), self.filter)
                self._take(subject, guard.commands.run(work))
            return
        if self._unfinished is None and self._key != subject.key:
            self._unfinished = self._redraw_in_parts(guard, subject)
        if self._unfinished is not None and next(self._unfinished, True):
            self._unfinished = None

    def _redraw_in_parts(self, guard: LoopGuard, subject: Subject) -> Iterator[None]:
        """Pauses between parts of about equal cost. The map in use changes in the last part."""
        commands, drawing, checks = guard.commands, self._drawing(guard, subject), []
        for band in range(_BANDS):
            checks += drawing.draw(commands, (band, _BANDS))
            yield
        commands.step("radiance")
        for _ in self.filter.run(commands):
            yield
            commands.step("radiance")
        self._take(subject, checks)

    def _drawing(self, guard: LoopGuard, subject: Subject) -> _MapDrawing:
        canvas = canvas_uniform(unit=subject.unit, suns=subject.suns)
        own = Scope(MAP_LIGHTS=True, MAP_SAMPLES=self._samples(subject), sky_canvas=canvas)
        return _MapDrawing.of(self._scratch, self.size, guard, subject, own)

    def _take(self, subject: Subject, checks: list[Check]) -> None:
        self._key, self.unit, self.checks = subject.key, subject.unit, checks

    def _samples(self, subject: Subject) -> int:
        """A photograph's sun may be smaller than a texel, so its texels take many samples."""
        paint = subject.paint
        if self.fast or not paint.sun_width:
            return 1
        if paint.program.builtins & {"TIME", "POSITION", "WIND_OFFSET"}:
            return 1
        *reduced, full = paint.passes(subject.inputs, cubemap=True)
        if reduced or _LOOP.search(full.source):  # Repeated loops would outrun their guard.
            return 1
        spacing = max(_FINEST_SAMPLES, 0.3 * math.tau / paint.sun_width)
        return math.ceil(math.sqrt(4 * math.pi) / (2 * self.size) / spacing)
