"""Constants that a GPU reads as uniforms.

Biomes, rocks and waters come in hundreds of combinations, and a data set meets most of them. A GPU
skips a branch that no thread takes, so it needs no kernel for each. A software driver does.
"""

from __future__ import annotations

import re
import struct
from dataclasses import replace

from skyvale.gpu.resources import Uniform
from skyvale.gpu.wgsl import Binding, Module

_CONSTANT = re.compile(r"const \w+: (bool|u32) = (true|false|\d+)u?;")
_TRUTHS = {"false": 0, "true": 1}


def with_varied_uniforms(module: Module) -> tuple[Module, dict[str, Uniform]]:
    """The module with a uniform for each `@varied` constant, and their values."""
    texts, values, flags = dict(module.texts), {}, set()
    for name, declaration in module.declarations.items():
        if declaration.mark == "varied":
            ((kind, value),) = _CONSTANT.findall(texts[name])
            values[name] = Uniform(struct.pack("<I12x", int(_TRUTHS.get(value, value))))
            texts[name] = f"var<uniform> {name}: u32;"
            if kind == "bool":  # A uniform cannot be one.
                flags.add(name)
    for name, declaration in module.declarations.items():
        if used := "|".join(declaration.uses & flags):
            texts[name] = re.sub(rf"\b(?:{used})\b", r"bool(\g<0>)", texts[name])
    bindings = *module.bindings, *(Binding(name, "uniform", "u32") for name in values)
    return replace(module, texts=texts, bindings=bindings), values
