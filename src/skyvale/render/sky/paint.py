"""A material as it is at one moment, ready to draw with, and the passes that it takes."""

from __future__ import annotations

import dataclasses
import functools
import warnings
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleWarning
from skyvale.gpu import Buffer, Commands, Gpu, Uniform
from skyvale.render.sky.inputs import Inputs, names_lights
from skyvale.render.sky.nans import NanCounter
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

Check = Callable[[], None]

# By how much each reduced pass divides the size: its render mode, and its name in WGSL.
_REDUCED = {4: ("use_quarter_res_pass", "quarter_res"), 2: ("use_half_res_pass", "half_res")}
_READ_REDUCED = "\n@hook fn {0}_at(ray: SkyRay) -> vec4f {{ return read_reduced({0}_image, ray); }}"
_MANY_PIXELS = 800_000
_KEPT_VARIANTS = 32

_plans: weakref.WeakKeyDictionary[Program, dict[Variant, tuple[Pass, ...]]]
_plans = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Pass:
    """One run of a shader, at 1 / `scale` of the size. `reads` names the reduced passes' images."""

    scale: int
    cubemap: bool
    translation: Translation
    source: str
    reads: Mapping[str, int]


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
        self.parameters = Uniform(pack_uniforms(program, numbers, scales, layers))
        self.texture_keys = tuple(upload.texture.key for upload in textures.values())
        self._variant = Variant(
            constants=tuple(constants.items()),
            textures=tuple((name, upload.traits) for name, upload in textures.items()),
            software=gpu.profile.translates_skies_for_cpu,
        )
        self._passes: dict[tuple[object, ...], tuple[Pass, ...]] = {}
        self._bound: dict[Pass, dict[str, Any]] = {}

    def passes(
        self, inputs: Inputs, root: Root = "sky", *, cubemap: bool = False, pixels: int = 0
    ) -> tuple[Pass, ...]:
        """In the order that they run, with the full-size one last."""
        lights = len(inputs.slots) if names_lights(self.program.builtins) else 0
        quality = inputs.quality if "QUALITY" in self.program.builtins else 0
        many = pixels >= _MANY_PIXELS and self._variant.software
        if (key := (root, cubemap, lights, quality, many)) not in self._passes:
            variant = dataclasses.replace(
                self._variant,
                root=root,
                cubemap=cubemap,
                lights=lights,
                quality=quality,
                many_pixels=many,
            )
            plans = _plans.setdefault(self.program, {})
            if len(plans) > _KEPT_VARIANTS:
                plans.clear()
            plan = plans.get(variant) or _plan(self.program, variant)
            self._passes[key] = plans[variant] = plan
        return self._passes[key]

    def bindings(self, each: Pass) -> Mapping[str, Any]:
        """Everything that a pass's translation declares, but `sky_fault`."""
        if each not in self._bound:
            bound = self._bound[each] = {"sky_parameters": self.parameters}
            for texture in each.translation.textures:
                sampling = texture.uniform.sampling
                assert sampling is not None
                bound[texture.binding] = self.textures[texture.name].texture
                sampler = sampler_for(self._gpu, sampling, cubemap=each.cubemap)
                bound[f"{texture.binding}_sampler"] = sampler
        return self._bound[each]


class ReadyPaint(NamedTuple):
    """A paint whose ShaderTextures are drawn. `key` stays equal while it and they do."""

    paint: Paint
    key: tuple[object, ...]
    checks: list[Check]


def _plan(program: Program, variant: Variant) -> tuple[Pass, ...]:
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
        done[scale] = Pass(scale, variant.cubemap, translation, source, reads)

    add(1, ())
    if variant.cubemap and any("RADIANCE" in each.translation.builtins for each in done.values()):
        warnings.warn(
            f"{program.path or 'a sky shader'} reads RADIANCE while that map is drawn, and gets "
            "black there; read it only when AT_CUBEMAP_PASS is false",
            SkyvaleWarning,
            stacklevel=1,
        )
    return tuple(done.values())


class LoopGuard:
    """Finds out whether a shader's loops were cut short, or it gave NaN: its picture is wrong."""

    def __init__(self, commands: Commands) -> None:
        self.commands = commands
        self.nans = NanCounter(commands)

    @functools.cached_property
    def _fault(self) -> Buffer:
        return Buffer(self.commands.gpu, 4)

    def run(self, translation: Translation, record: Callable[..., None]) -> list[Check]:
        """Call `record` with the guard's binding. The checks raise what the GPU has found."""
        if not translation.loops:
            record()
            return []
        self.commands.clear(self._fault)
        record(sky_fault=self._fault)
        found = self.commands.read(self._fault, (1,), np.uint32)

        def check() -> None:
            if number := int(found.get()[0]):
                raise translation.loops[number - 1].with_traceback(None)

        return [check]
