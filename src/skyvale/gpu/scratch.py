"""The textures and buffers that a pass works in."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from skyvale.gpu.device import Gpu
from skyvale.gpu.resources import ANY_USAGE, Buffer, Sealed, StackedTexture, Texture

Size = tuple[int, int]


class Scratch(Sealed):
    """Each is made on first use, and again when its size changes. With `stack`, all are stacked."""

    def __init__(self, gpu: Gpu, stack: int = 0) -> None:
        self._gpu, self.stack = gpu, stack
        self._kept: dict[Hashable, tuple[Any, Any]] = {}

    def texture(self, name: Hashable, size: Size, format: str = "rgba16float") -> Texture:
        if self._kept.get(name, (None,))[0] != size:
            gpu, stack = self._gpu, self.stack
            made = StackedTexture(gpu, size, format, stack) if stack else Texture(gpu, size, format)
            self._kept[name] = size, made
        texture: Texture = self._kept[name][1]
        return texture

    def buffer(self, name: Hashable, size: int, usage: str = ANY_USAGE) -> Buffer:
        if self._kept.get(name, (None,))[0] != size:
            self._kept[name] = size, Buffer(self._gpu, size, usage, self.stack)
        buffer: Buffer = self._kept[name][1]
        return buffer

    def room(self, name: Hashable, size: int) -> Buffer:
        """A storage buffer of at least `size` bytes, which never shrinks."""
        return self.buffer(name, max(size, self._kept.get(name, (0,))[0]), "STORAGE")


def shrunk(size: Size, factor: int) -> Size:
    """The size of a grid whose cells of `factor` × `factor` pixels cover a picture."""
    return -(-size[0] // factor), -(-size[1] // factor)
