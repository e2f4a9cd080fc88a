"""Faster `textureLoad` on Mesa's software drivers.

There a load from a sampled texture is a call that finds a mip for each of its eight threads, and
takes three to four times as long as one from a storage texture. So a texture that has one mip is
bound again as read-only storage, and the loads go to that. Vulkan's validation objects, since
the two bindings want two layouts of one image, but this driver has only one.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from skyvale.gpu.resources import FORMATS, Texture
from skyvale.gpu.wgsl import Binding, Module, closing

AS_IMAGE = "__image"  # Ends the name of the second binding.


def loadable_formats(module: Module, given: Mapping[str, Any]) -> dict[str, str]:
    """The format of each sampled texture that may be bound as storage."""
    return {
        binding.name: texture.format
        for binding in module.bindings
        if binding.type.startswith("texture_2d<")
        and type(texture := given[binding.name]) is Texture
        and texture.mips == texture.layers == 1
        and FORMATS[texture.format][2]
    }


def with_image_loads(module: Module, formats: Mapping[str, str], most: int) -> Module:
    """`most` is the device's limit on storage textures."""
    texts, bindings = dict(module.texts), list(module.bindings)
    room = most - sum(binding.type.startswith("texture_storage") for binding in bindings)
    for name, format in formats.items():
        users = [each for each, held in module.declarations.items() if name in held.uses]
        image = Binding(name + AS_IMAGE, "", f"texture_storage_2d<{format},read>")
        loading = {user: _loading(texts[user], name, image.name) for user in users}
        if room and any(text != texts[user] for user, text in loading.items()):
            room -= 1
            texts |= {**loading, image.name: f"var {image.name}: {image.type};"}
            bindings.append(image)
    return dataclasses.replace(module, texts=texts, bindings=tuple(bindings))


def _loading(text: str, texture: str, image: str) -> str:
    """The text with `textureLoad(texture, at, 0)` as `textureLoad(image, at)`."""
    for call in reversed(list(re.finditer(rf"\btextureLoad\({texture},", text))):
        end = closing(text, call.end(), "()")
        at, _, mip = text[call.end() : end].rpartition(",")
        if mip.strip() == "0":
            text = f"{text[: call.start()]}textureLoad({image},{at}{text[end:]}"
    return text
