"""Keeps clear of a memory fault in the software Vulkan driver of Mesa 22 and 23.0.

When a condition reads a shader's nth uniform buffer, `lvp_inline_uniforms.c` takes a note of it at
eight times the right distance. For the 4th that overwrites a count, and the driver crashes; from
the 8th on it overwrites the heap. So the 4th is left unused, and after the 7th the uniforms that
are read least become storage buffers, which have the same layout.
"""

from __future__ import annotations

import dataclasses
import re

from skyvale.gpu.adapters import Adapter
from skyvale.gpu.wgsl import UNUSED_SLOT, Binding, Module

_BAD_SLOT = 3  # Counting from 0.
_MOST_UNIFORMS = 6


def misplaces_uniforms(adapter: Adapter) -> bool:
    old = re.search(r"Mesa (22|23\.0)\.", adapter.driver)
    return adapter.backend == "vulkan" and adapter.is_software and old is not None


def with_safe_uniforms(module: Module) -> Module:
    code, bindings = module.code, list(module.bindings)
    uniforms = [binding for binding in bindings if binding.space == "uniform"]
    if len(uniforms) <= _BAD_SLOT:
        return module
    by_use = sorted(uniforms, key=lambda each: -len(re.findall(rf"\b{each.name}\b", module.code)))
    for binding in by_use[_MOST_UNIFORMS:]:
        code = re.sub(
            rf"var<uniform>\s*{binding.name}\b", f"var<storage, read> {binding.name}", code
        )
        bindings[bindings.index(binding)] = dataclasses.replace(binding, space="storage,read")
        uniforms.remove(binding)
    gap = bindings.index(uniforms[_BAD_SLOT])
    bindings.insert(gap, Binding(UNUSED_SLOT, "uniform", "vec4f"))
    code = re.sub(r"(?<=@binding\()\d+", lambda n: str(int(n[0]) + (int(n[0]) >= gap)), code)
    return Module(code, tuple(bindings), module.declarations)
