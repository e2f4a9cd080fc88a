"""Water on any terrain: lakes in its hollows, and rivers in beds from their heads to their ends.

The GPU reduces the terrain to coarse cells, NumPy routes water over those and traces the rivers as
lines, and the GPU draws them into the terrain's grids.
"""

from __future__ import annotations

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Gpu
from skyvale.scene.terrain import Terrain
from skyvale.world.grid import recording
from skyvale.world.hydrology.basins import Drainage, drain
from skyvale.world.hydrology.beds import cut_beds
from skyvale.world.hydrology.cells import Cells
from skyvale.world.hydrology.downstream import ends_of, stopping_at
from skyvale.world.hydrology.level import DRY, Level, Measured, measured_bindings
from skyvale.world.hydrology.rivers import head_catchments, trace

__all__ = ["Measured", "watered"]

_FAR_ABOVE_M = 100.0  # Of land that drains to no water.


def watered(
    gpu: Gpu,
    terrain: Terrain,
    *,
    rain: float,
    sea_level: float | None,
    keep_samples: bool | Measured = False,
    seed: int,
) -> Terrain:
    """A copy of the terrain and its rings with `water`, river beds, and gravel and wetness by them.

    `rain` is from 0, which leaves no new water and dry washes that end at loose sand, to 1. With
    `keep_samples`, the terrain's own samples or those of a coarser grid keep their heights, and get
    no new lakes.
    """
    measured = Measured(terrain) if keep_samples is True else keep_samples or None
    sea, random = DRY if sea_level is None else sea_level, np.random.default_rng(seed)

    def ground(places: Array) -> Array:
        x, z = np.moveaxis(places + terrain.centre, -1, 0)
        return np.asarray(terrain.height_at(x, z))

    with recording(gpu) as commands:
        count, bits = len(terrain.levels()), int(random.integers(1 << 32))
        levels = [Level(gpu, terrain, n, measured, sea, bits, not rain) for n in range(count)]
        shared = measured_bindings(gpu, measured)
        for level in levels:
            level.bindings |= shared
        cells = Cells(commands, levels)
        heads = head_catchments(cells, rain)
        drainage = drain(cells, rain, sea, heads, random)
        rivers, sources = trace(cells, drainage, heads, ground, rain, sea, random)
        tables = _water_tables(cells, drainage, sources, rivers.surfaces, sea)
        lakes = np.where(cells.is_lake, DRY, drainage.lakes)
        finishers = []
        for index, level in enumerate(levels):
            shown = np.append(lakes, DRY)[cells.grids[index]]
            waters = np.stack([_with_shores(shown), tables[cells.map_of(index)]], axis=-1)
            finishers.append(cut_beds(commands, level, rivers, waters, rain))
        commands.submit()
        del levels, level, cells, shared  # Their textures make room for what is read back.
    with ThreadPoolExecutor() as pool:  # The time goes on copies, which run side by side.
        made: list[Terrain] = list(pool.map(lambda finish: finish(), finishers))
    for inner, outer in itertools.pairwise(made):
        inner.surroundings = outer
    return made[0]


def _water_tables(
    cells: Cells, drainage: Drainage, sources: Array, surfaces: Array, sea_level: float
) -> Array:
    """The level of the first water that each cell drains to (Rennó et al. 2008)."""
    levels = np.where(cells.heights < sea_level, sea_level, DRY)
    np.maximum.at(levels, sources, surfaces)
    levels = np.where(drainage.lakes > DRY, drainage.lakes, levels)
    ends = ends_of(stopping_at(drainage.down, levels > DRY))
    tables = np.where(levels > DRY, levels, cells.heights - _FAR_ABOVE_M)[ends]
    tables[0] = tables[1:].min()
    return tables


def _with_shores(lakes: Array) -> Array:
    """Each lake's level in the dry cells round it too, whose ground is all above it."""
    lowest = np.pad(np.where(lakes > DRY, lakes, -DRY), 1, "edge")
    lowest = np.minimum(np.minimum(lowest[:-2], lowest[2:]), lowest[1:-1])
    lowest = np.minimum(np.minimum(lowest[:, :-2], lowest[:, 2:]), lowest[:, 1:-1])
    return np.where((lakes > DRY) | (lowest == -DRY), lakes, lowest)
