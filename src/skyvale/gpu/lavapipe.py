"""Keeps clear of two faults in the software Vulkan driver of Mesa 22 and 23.0.

When a condition reads a shader's nth uniform buffer, `lvp_inline_uniforms.c` takes a note of it at
eight times the right distance. From the 4th buffer on, that overwrites other memory. So after the
3rd, the uniforms that are read least become storage buffers, which have the same layout.

Having lost its note, the driver compiles the buffer's first word in as a constant, and may then
compile the shader again for every dispatch. So the host's uniforms begin with unused words.
"""

from __future__ import annotations

import dataclasses
import re

from skyvale.gpu.adapters import Adapter
from skyvale.gpu.wgsl import Module

_MOST_UNIFORMS = 3


def is_llvmpipe(adapter: Adapter) -> bool:
    """Mesa's software driver, under either back end."""
    return "llvmpipe" in adapter.name


def misplaces_uniforms(adapter: Adapter) -> bool:
    old = re.search(r"Mesa (22|23\.0)\.", adapter.driver)
    return adapter.backend == "vulkan" and is_llvmpipe(adapter) and old is not None


def with_safe_uniforms(module: Module) -> Module:
    code, texts, bindings = module.code, dict(module.texts), list(module.bindings)
    later = [binding for binding in bindings if binding.space == "uniform"][1:]
    later.sort(key=lambda each: -len(re.findall(rf"\b{each.name}\b", code)))
    for binding in later[_MOST_UNIFORMS - 1 :]:
        texts[binding.name] = f"var<storage, read> {binding.name}: {binding.type};"
        bindings[bindings.index(binding)] = dataclasses.replace(binding, space="storage,read")
    return dataclasses.replace(module, texts=texts, bindings=tuple(bindings))
