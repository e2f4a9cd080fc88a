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
    texts, values, readings = dict(module.texts), {}, {}
    for name, declaration in module.declarations.items():
        if declaration.mark == "varied":
            ((kind, value),) = _CONSTANT.findall(texts[name])
            values[name] = Uniform(struct.pack("<I", int(_TRUTHS.get(value, value))))
            # OpenGL would pack plain numbers closer than `join_uniforms` says.
            texts[name], readings[name] = f"var<uniform> {name}: vec4u;", f"{kind}({name}.x)"
    for name, declaration in module.declarations.items():
        for used in declaration.uses & readings.keys():
            texts[name] = re.sub(rf"\b{used}\b", readings[used], texts[name])
    bindings = *module.bindings, *(Binding(name, "uniform", "vec4u") for name in values)
    return replace(module, texts=texts, bindings=bindings), values
