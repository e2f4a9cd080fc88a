"""One level of a terrain, as land.wgsl reads it."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.gpu import Gpu, Texture, uniform_of
from skyvale.scene.lake import Lake
from skyvale.scene.origin import terrain_origin
from skyvale.scene.sea import Sea
from skyvale.scene.terrain import COVER_NAMES, Terrain

PLANTED_M = 12_000.0  # The widest square that is planted. It has up to 3.6 million trees.
_NO_WATER = -1e9  # Metres: a level under all ground.


def grid_texture(gpu: Gpu, grid: Array | None, format: str) -> Texture:
    """A terrain's heights or one of its maps. One that it lacks is 0."""
    if grid is None:
        return Texture(gpu, (1, 1), format)
    return Texture(gpu, grid.shape[::-1], format).write(grid)


def corner_of(terrain: Terrain, level: Terrain) -> Vector2:
    """Where a level's first sample lies, from the origin that the terrain is drawn from."""
    x, z = np.subtract(level.centre, terrain_origin(terrain)[::2]) - np.divide(level.size, 2)
    return x, z


def planted_square(terrain: Terrain, side: float = PLANTED_M) -> tuple[Array, Array]:
    """The least and the greatest corner of the terrain's middle, measured as in `corner_of`."""
    sides = np.minimum(terrain.size, side)
    low = corner_of(terrain, terrain) + (terrain.size - sides) / 2
    return low, low + sides


def surface_bindings(gpu: Gpu, level: Terrain) -> dict[str, Texture]:
    """Those of `land_bindings` that are large, and stay the same while a level is planted."""
    rivers = np.full((1, 1), _NO_WATER, np.float32) if level.water is None else level.water
    return {
        "land_heights": grid_texture(gpu, level.heights, "r32float"),
        "land_water": grid_texture(gpu, rivers, "r32float"),
    }


def land_bindings(
    gpu: Gpu,
    terrain: Terrain,
    index: int,
    lake: Lake | None,
    sea: Sea | None,
    surfaces: dict[str, Texture] | None = None,
) -> dict[str, Any]:
    """For the level at `index` of `terrain.levels()`, whose `surface_bindings` may be given."""
    level, origin = terrain.levels()[index], terrain_origin(terrain)[::2]
    water = (*np.subtract(lake.centre, origin), lake.radius, lake.level) if lake else (0.0,) * 4
    return {
        "land": uniform_of(
            "world/ecology/land.wgsl:Land",
            corner=corner_of(terrain, level),
            size=level.size,
            lake=water,
            sea_level=sea.level if sea else _NO_WATER,
            snow_line=terrain.bedrocks()[index].snow_line,
        ),
        **(surfaces or surface_bindings(gpu, level)),
        **{f"land_{n}": grid_texture(gpu, getattr(level, n), "r8unorm") for n in COVER_NAMES},
    }
