"""Octahedral images of several sizes in one texture, which OpenGL writes safely, unlike mips."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Texture
from skyvale.gpu.wgsl import count_of

BORDER = count_of("render/sky/octahedron.wgsl", "MAP_BORDER")
MOST_IMAGES = count_of("render/sky/octahedron.wgsl", "MOST_IMAGES")


def bordered(side: int) -> int:
    return side + 2 * BORDER


def octahedral_image(gpu: Gpu, side: int) -> Texture:
    return Texture(gpu, (bordered(side), bordered(side)), "rgba16float")


class Atlas:
    """Images of the given `sides` in rows, the first in the top left corner.

    The last `together` of them stay side by side.
    """

    def __init__(self, gpu: Gpu, sides: Sequence[int], together: int = 1) -> None:
        self.sides = tuple(sides)
        spans = [bordered(side) for side in sides]
        width = max(spans[0] + 2 * BORDER, sum(spans[-together:]), *spans)
        self.corners: list[tuple[int, int]] = []
        x = y = bottom = 0
        for index, span in enumerate(spans):
            needed = sum(spans[index:]) if index == len(spans) - together else span
            if x + needed > width:
                x, y = 0, bottom
            self.corners.append((x, y))
            x, bottom = x + span, max(bottom, y + span)
        self.texture = Texture(gpu, (width, bottom), "rgba16float")

    def places(self) -> Array:
        """Each image's place as a row, for `map_uv`."""
        reach = np.array(self.sides)[:, None] / 2
        centre = np.array(self.corners) + BORDER + reach
        return np.hstack([centre / self.texture.size, reach / self.texture.size])


def padded(rows: Array, columns: int = 4) -> Array:
    """A table with one row for each image, filled up with zeros to the size that WGSL declares."""
    table = np.zeros((MOST_IMAGES, columns))
    table[: rows.shape[0], : rows.shape[1]] = rows
    return table
