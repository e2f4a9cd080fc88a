"""A material as it is at one moment, ready to draw with, and the passes that it takes."""

from __future__ import annotations

import dataclasses
import warnings
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleWarning
from skyvale.gpu import Buffer, Commands, Gpu, Plan, Scope, Sealed, Uniform
from skyvale.render.frame import Check
from skyvale.render.sky.cost import Cost
from skyvale.render.sky.inputs import Inputs, names_lights, names_weather
from skyvale.render.sky.nans import NANS, NanCounter
from skyvale.render.sky.uploads import Upload, sampler_for
from skyvale.sky.language import (
    Number,
    Program,
    Root,
    Translation,
    Variant,
    pack_uniforms,
    write_wgsl,
)

# By how much each reduced pass divides the size: its render mode, and its name in WGSL.
_REDUCED = {4: ("use_quarter_res_pass", "quarter_res"), 2: ("use_half_res_pass", "half_res")}
_READ_REDUCED = "\n@hook fn {0}_at(ray: SkyRay) -> vec4f {{ return read_reduced({0}_image, ray); }}"
_MANY_PIXELS = 800_000
_KEPT_VARIANTS = 32

_pass_lists: weakref.WeakKeyDictionary[Program, dict[Variant, tuple[Pass, ...]]]
_pass_lists = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Pass(Sealed):
    """One run of a shader, at 1 / `scale` of the size. `reads` names the reduced passes' images."""

    scale: int
    cubemap: bool
    translation: Translation
    source: str
    reads: Mapping[str, int]
    cost: Cost


class Paint:
    """A program with its values and textures, which never change.

    `sun_width` is that of its widest texture that may hold a sun, or 0.
    """

    def __init__(
        self,
        gpu: Gpu,
        program: Program,
        numbers: Mapping[str, tuple[Number, ...]],
        constants: Mapping[str, Number],
        textures: Mapping[str, Upload],
    ) -> None:
        self._gpu, self.program, self.textures = gpu, program, textures
        self.sun_width = max((u.texture.width for u in textures.values() if u.holds_sun), default=0)
        self.peak = max((upload.peak for upload in textures.values()), default=1.0)
        scales = {name: upload.scale for name, upload in textures.items()}
        layers = {name: upload.layers for name, upload in textures.items()}
        self.numbers = numbers
        self.parameters = Uniform(pack_uniforms(program, numbers, scales, layers))
        self._variant = Variant(
            constants=tuple(constants.items()),
            textures=tuple((name, upload.traits) for name, upload in textures.items()),
            software=gpu.profile.translates_skies_for_cpu,
        )
        self._passes: dict[tuple[object, ...], tuple[Pass, ...]] = {}
        self._scopes: dict[tuple[Pass, ...], Scope] = {}

    def passes(
        self, inputs: Inputs, root: Root = "sky", *, cubemap: bool = False, pixels: int = 0
    ) -> tuple[Pass, ...]:
        """In the order that they run, with the full-size one last."""
        lights = len(inputs.slots) if names_lights(self.program.builtins) else 0
        quality = inputs.quality if "QUALITY" in self.program.builtins else 0
        many = pixels >= _MANY_PIXELS and self._variant.software
        weather = bool(inputs.weather) and names_weather(self.program.builtins)
        if (key := (root, cubemap, lights, quality, weather, many)) not in self._passes:
            variant = dataclasses.replace(
                self._variant,
                root=root,
                cubemap=cubemap,
                lights=lights,
                quality=quality,
                weather=weather,
                many_pixels=many,
            )
            lists = _pass_lists.setdefault(self.program, {})
            if len(lists) > _KEPT_VARIANTS:
                lists.clear()
            passes = lists.get(variant) or _passes_of(self.program, variant)
            self._passes[key] = lists[variant] = passes
        return self._passes[key]

    def scope(self, passes: tuple[Pass, ...]) -> Scope:
        """Everything that their translations declare, but `sky_fault`."""
        if passes not in self._scopes:
            bound: dict[str, Any] = {"sky_parameters": self.parameters}
            for each in passes:
                for texture in each.translation.textures:
                    sampling = texture.uniform.sampling
                    assert sampling is not None
                    bound[texture.binding] = self.textures[texture.name].texture
                    sampler = sampler_for(self._gpu, sampling, cubemap=each.cubemap)
                    bound[f"{texture.binding}_sampler"] = sampler
            self._scopes[passes] = Scope(**bound)
        return self._scopes[passes]


class ReadyPaint(NamedTuple):
    """A paint whose ShaderTextures are drawn. `key` stays equal while it and they do."""

    paint: Paint
    key: tuple[object, ...]
    checks: list[Check]


def _passes_of(program: Program, variant: Variant) -> tuple[Pass, ...]:
    """Only the passes whose results are read. A reduced pass runs before the one that reads it."""
    done: dict[int, Pass] = {}

    def add(scale: int, waiting: tuple[int, ...]) -> None:
        own = dataclasses.replace(variant, half_res=scale == 2, quarter_res=scale == 4)
        translation = write_wgsl(program, own)
        source, reads = translation.wgsl, {}
        for other, (mode, name) in _REDUCED.items():
            is_read = f"{name.upper()}_COLOR" in translation.builtins
            if is_read and mode in program.render_modes and other not in waiting:
                if other not in done:
                    add(other, (*waiting, other))
                reads[f"{name}_image"] = other
                source += _READ_REDUCED.format(name)
        done[scale] = Pass(scale, variant.cubemap, translation, source, reads, Cost(translation))

    add(1, ())
    if variant.cubemap and any("RADIANCE" in each.translation.builtins for each in done.values()):
        warnings.warn(
            f"{program.path or 'a sky shader'} reads RADIANCE while that map is drawn, and gets "
            "black there; read it only when AT_CUBEMAP_PASS is false",
            SkyvaleWarning,
            stacklevel=1,
        )
    return tuple(done.values())


class Shading(Plan):
    """Passes of a paint, with what they bind, and the buffers in which they report faults."""

    passes: tuple[Pass, ...]
    paint: Scope
    nan_counts: Buffer
    fault: Buffer

    def run(
        self,
        commands: Commands,
        each: Pass,
        calls: int,
        scope: Scope,
        record: Callable[[Scope], None],
    ) -> list[Check]:
        """Call `record` with all that a pass binds. The checks raise what the GPU has found.

        It dispatches one kernel, which `calls` the shader so many times at most.
        """
        loops = each.translation.loops
        scope |= self.paint | Scope(NANS, nan_counts=self.nan_counts, sky_fault=self.fault)
        if loops:
            commands.clear(self.fault)
        with commands.pace.each_dispatch(calls * each.cost.ms_a_call, varies=bool(loops)):
            record(scope)
        if not loops:
            return []
        found = commands.read(self.fault, (2,), np.uint32)
        if commands.pace.is_limited and not each.cost.is_measured:
            commands.submit()  # Or all that is recorded before the check is split for the worst.
            each.cost.note(*found.get().tolist())

        def check() -> None:
            number, turns = found.get().tolist()
            each.cost.note(number, turns)
            if number:
                raise loops[number - 1].with_traceback(None)

        return [check]


class LoopGuard:
    """Finds out whether a shader's loops were cut short, or it gave NaN: its picture is wrong."""

    def __init__(self, commands: Commands) -> None:
        self.commands = commands
        self.nans = NanCounter(commands)
        self._fault = Buffer(commands.gpu, 8)

    def shading(self, paint: Paint, passes: tuple[Pass, ...]) -> Shading:
        return Shading(passes, paint.scope(passes), self.nans.buffer, self._fault)
