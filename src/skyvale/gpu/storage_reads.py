"""Textures that are only loaded from are bound as read-only storage, on Mesa's software drivers.

There a load from a sampled texture is a call that finds a mip for each of its eight threads, and
takes three to four times as long. Each texture still has one binding, and so one Vulkan layout.

By `benchmarks/rewrites.py` on Mesa 22.3, it saves 10% of the CPU time of the valley and of meshes.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from skyvale.gpu.resources import FORMATS, Texture
from skyvale.gpu.wgsl import Binding, Module, closing


def storable_formats(module: Module, given: Mapping[str, Any]) -> dict[str, str]:
    """The format of each sampled texture that could be storage, and is given under one name."""
    return {
        binding.name: texture.format
        for binding in module.bindings
        if isinstance(texture := given[binding.name], Texture)
        and binding.type.startswith("texture_2d_array<" if texture.stack else "texture_2d<")
        and texture.mips == 1
        and (texture.stack or texture.layers == 1)
        and FORMATS[texture.format][2]
        and sum(other is texture for other in given.values()) == 1
    }


def with_storage_reads(module: Module, formats: Mapping[str, str], most: int) -> Module:
    """`most` is the device's limit on storage textures."""
    texts, bindings = dict(module.texts), {binding.name: binding for binding in module.bindings}
    room = most - sum(binding.type.startswith("texture_storage") for binding in module.bindings)
    for name, format in formats.items():
        users = [each for each, held in module.declarations.items() if name in held.uses]
        loading = {user: _without_mips(texts[user], name) for user in users}
        if room and all(loading.values()):
            room -= 1
            shape = bindings[name].type.removeprefix("texture_").partition("<")[0]
            bindings[name] = Binding(name, "", f"texture_storage_{shape}<{format},read>")
            texts |= {**loading, name: f"var {name}: {bindings[name].type};"}
    return dataclasses.replace(module, texts=texts, bindings=tuple(bindings.values()))


def _without_mips(text: str, texture: str) -> str:
    """With `textureLoad(texture, at, 0)` as `textureLoad(texture, at)`. Empty if it does more."""
    others = re.sub(rf"\btextureLoad\({texture},|\btextureDimensions\({texture}\)", "", text)
    if re.search(rf"(?<![.\w]){texture}\b", others):
        return ""
    for call in reversed(list(re.finditer(rf"\btextureLoad\({texture},", text))):
        end = closing(text, call.end(), "()")
        at, _, mip = text[call.end() : end].rpartition(",")
        if mip.strip() != "0":
            return ""
        text = text[: call.end()] + at + text[end:]
    return text
