"""The textures and buffers that a pass works in."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from skyvale.gpu.device import Gpu
from skyvale.gpu.resources import Buffer, Texture

Size = tuple[int, int]


class Scratch:
    """Each is made on first use, and again when its size changes."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._kept: dict[Hashable, tuple[Size | int, Any]] = {}

    def texture(self, name: Hashable, size: Size, format: str = "rgba16float") -> Texture:
        if self._kept.get(name, (None,))[0] != size:
            self._kept[name] = size, Texture(self._gpu, size, format)
        texture: Texture = self._kept[name][1]
        return texture

    def buffer(self, name: Hashable, size: int) -> Buffer:
        if self._kept.get(name, (None,))[0] != size:
            self._kept[name] = size, Buffer(self._gpu, size)
        buffer: Buffer = self._kept[name][1]
        return buffer


def shrunk(size: Size, factor: int) -> Size:
    """The size of a grid whose cells of `factor` × `factor` pixels cover a picture."""
    return -(-size[0] // factor), -(-size[1] // factor)
