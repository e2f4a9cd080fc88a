"""Faster uniforms on Mesa's software drivers.

Inside any branch or loop they fetch a uniform once for each of their eight threads, every time.
So a kernel begins by copying the members that it names, and reads the copies.

By `benchmarks/rewrites.py` on Mesa 22.3, it saves 11% of the valley's CPU time at medium quality,
and 5% at low.
"""

from __future__ import annotations

import re
from dataclasses import replace

from skyvale.gpu.layout import type_of
from skyvale.gpu.wgsl import Module

_COPY = "__copy"
_LARGEST_BYTES = 2048  # Mesa takes seconds to compile away the rest of a large table's copy.


def with_early_uniforms(module: Module, entry: str) -> Module:
    """What is indexed by a variable, or has its address taken, is still read from its buffer."""
    kinds = {each.name: each.type for each in module.bindings if each.space == "uniform"}
    kinds = {
        name: kind
        for name, kind in kinds.items()
        if type_of(kind, module.declarations)[0].itemsize <= _LARGEST_BYTES
    }
    texts, members = dict(module.texts), set[tuple[str, str]]()
    for user, declaration in module.declarations.items():
        if names := "|".join(declaration.uses & kinds.keys()):
            fixed = re.compile(rf"(?<![.\w@&])({names})(\.\w+\b(?:\[\d+u?\])?)(?![\w.]*\[)")
            members.update(fixed.findall(texts[user]))
            texts[user] = fixed.sub(rf"\1{_COPY}\2", texts[user])
    copied = {name for name, _ in members}
    copies = "".join(f"var<private> {name}{_COPY}: {kinds[name]};\n" for name in sorted(copied))
    copying = "".join(f"{name}{_COPY}{part} = {name}{part};" for name, part in sorted(members))
    texts[entry] = copies + texts[entry].replace("{", "{" + copying, 1)
    start = module.declarations[entry]
    declarations = {**module.declarations, entry: replace(start, uses=start.uses | copied)}
    return replace(module, texts=texts, declarations=declarations)
