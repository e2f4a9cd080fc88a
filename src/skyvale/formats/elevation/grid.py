"""What an elevation file holds, and the shapes that a grid of heights may have."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from skyvale.core.settings import Array, Vector2

MAX_SIDE = 8192  # WebGPU's default limit on a texture's side.


class MapPlace(NamedTuple):
    """The settings of a `Georeference`, which describes them."""

    middle: Vector2
    along_x: Vector2
    along_z: Vector2
    crs: str | None
    north: float


class Elevation(NamedTuple):
    """Heights with NaN in the holes, the files that were read, and the size in metres if known."""

    heights: Array
    sources: tuple[Path, ...]
    size: Vector2 | None = None
    place: MapPlace | None = None
    why_no_size: str = "does not say how large it is"


def is_terrain_shape(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and 2 <= min(shape) <= max(shape) <= MAX_SIDE


def check_shape(shape: tuple[int, ...]) -> None:
    if not is_terrain_shape(shape):
        sides = " × ".join(map(str, shape))
        raise ValueError(f"it is {sides}, and a terrain is one band of 2 to {MAX_SIDE} a side")
