"""A material as it is at one moment, ready to draw with, and the passes that it takes."""

from __future__ import annotations

import dataclasses
import functools
import warnings
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.errors import SkyvaleWarning
from skyvale.gpu import Buffer, Commands
from skyvale.language import Number, Program, Root, Translation, Variant, write_wgsl
from skyvale.render.sky.inputs import Inputs, names_lights
from skyvale.render.sky.uploads import Upload, sampler_for

Check = Callable[[], None]

# By how much each reduced pass divides the size: its render mode, and its name in WGSL.
_REDUCED = {4: ("use_quarter_res_pass", "quarter_res"), 2: ("use_half_res_pass", "half_res")}
_KEPT_VARIANTS = 32

_plans: weakref.WeakKeyDictionary[Program, dict[Variant, tuple[Pass, ...]]]
_plans = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Pass:
    """One run of a shader, at 1 / `scale` of the size. `reads` names the reduced passes' images."""

    scale: int
    translation: Translation
    source: str
    reads: Mapping[str, int]


@dataclass(frozen=True)
class Paint:
    """`key` is equal for equal values and textures. `checks` are those of computed textures."""

    program: Program
    parameters: bytes
    constants: tuple[tuple[str, Number], ...]
    textures: Mapping[str, Upload]
    key: tuple[object, ...]
    checks: tuple[Check, ...]

    @property
    def holds_sun(self) -> bool:
        """Whether a texture is as bright as a photograph with a sun in it."""
        return any(upload.holds_sun for upload in self.textures.values())

    def passes(
        self, commands: Commands, inputs: Inputs, root: Root = "sky", *, cubemap: bool = False
    ) -> tuple[Pass, ...]:
        """In the order that they run, with the full-size one last."""
        variant = Variant(
            root,
            cubemap,
            lights=len(inputs.slots) if names_lights(self.program.builtins) else 0,
            constants=self.constants,
            textures=tuple([(name, upload.traits) for name, upload in self.textures.items()]),
            quality=inputs.quality if "QUALITY" in self.program.builtins else 0,
            software=commands.gpu.adapter.is_software,
        )
        plans = _plans.setdefault(self.program, {})
        plan = plans.get(variant)
        if plan is None:
            if len(plans) >= _KEPT_VARIANTS:
                plans.clear()
            plan = plans[variant] = _plan(self.program, variant)
        return plan

    def bindings(self, commands: Commands, translation: Translation) -> dict[str, Any]:
        """Everything that a translation declares, but `sky_fault`."""
        bound: dict[str, Any] = {"sky_parameters": commands.raw_uniform(self.parameters)}
        for texture in translation.textures:
            assert texture.uniform.sampling is not None
            upload = self.textures[texture.name]
            bound[texture.binding] = upload.texture
            bound[f"{texture.binding}_sampler"] = sampler_for(
                commands.gpu, texture.uniform.sampling
            )
        return bound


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
                source += f"\nfn {name}_at(r: SkyRay) -> vec4f {{ return read_reduced({name}_image, r); }}"
        done[scale] = Pass(scale, translation, source, reads)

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
    """Finds out whether a shader's loops were cut short, which would make its picture wrong."""

    def __init__(self, commands: Commands) -> None:
        self.commands = commands

    @functools.cached_property
    def _fault(self) -> Buffer:
        return Buffer(self.commands.gpu, 4)

    def run(self, translation: Translation, record: Callable[..., None]) -> list[Check]:
        """Call `record` with the guard's binding. The checks raise once the GPU has found a fault."""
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
