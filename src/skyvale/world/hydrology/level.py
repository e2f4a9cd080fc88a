"""One level of a terrain, as level.wgsl reads it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Gpu, uniform_of
from skyvale.scene.terrain import Terrain
from skyvale.world.ecology.land import grid_texture

DRY = -1e9  # The level of water where there is none.
_NOWHERE = np.array([1e9, 1e9, 2e9, 2e9])
_CELLS = 192, 144, 128  # Along the longer side of each level: 43 m on an inner square of 8 km.
_FINEST_CELL_M = 16.0  # Unless that leaves fewer cells than `_FEWEST_CELLS`.
_FEWEST_CELLS = 48


class Measured(NamedTuple):
    """A grid of real heights, whose samples no river may move, and its lakes.

    `lakes` has a lake's level at each sample on it, and `DRY` elsewhere.
    """

    terrain: Terrain
    lakes: Array | None = None


class Level:
    """`bounds` count from the terrain's centre. `cells` are the coarse grid's, along x and z.

    Where it `is_dry`, its loose sand swallows the floods that would cut washes.
    """

    def __init__(
        self,
        gpu: Gpu,
        terrain: Terrain,
        index: int,
        measured: Measured | None,
        sea_level: float,
        seed: int,
        is_dry: bool,
    ) -> None:
        levels = terrain.levels()
        self.terrain = own = levels[index]
        self.bounds = bounds_of(own, terrain)
        gaps = gaps_of(own)
        self.spacing = float(np.max(np.divide(own.size, gaps)))
        longest = max(own.size)
        cell = max(longest / _CELLS[index], min(_FINEST_CELL_M, longest / _FEWEST_CELLS))
        self.cells = np.clip(np.rint(np.divide(own.size, cell)), 1, gaps).astype(int)
        self.cell = np.divide(own.size, self.cells)
        self.measured = bounds_of(measured.terrain, terrain) if measured else _NOWHERE
        measured_cells = gaps_of(measured.terrain) if measured else np.ones(2)
        self.measured_cell = (self.measured[2:] - self.measured[:2]) / measured_cells
        holes, lakes = (measured.terrain.holes, measured.lakes) if measured else (None, None)
        self._holes, self.has_lakes = holes, lakes is not None
        self.bindings: dict[str, Any] = {
            "level": uniform_of(
                "world/hydrology/level.wgsl:Level",
                bounds=self.bounds,
                hidden=bounds_of(levels[index - 1], terrain) if index else _NOWHERE,
                measured=self.measured,
                measured_cells=measured_cells,
                cells=self.cells,
                sea_level=sea_level,
                seed=seed,
            ),
            "ground": grid_texture(gpu, own.heights, "r32float"),
            "loose_sand": grid_texture(gpu, own.sand if is_dry else None, "r8unorm"),
        }

    def is_measured(self, places: Array) -> Array:
        """Whether the nearest sample of the measured grid is there, and no hole."""
        inside = is_within(self.measured, places)
        if self._holes is not None:
            steps = (places[inside] - self.measured[:2]) / self.measured_cell
            column, row = np.rint(steps).astype(np.intp).T
            inside[inside] = ~self._holes[row, column]
        return inside


def measured_bindings(gpu: Gpu, measured: Measured | None) -> dict[str, Any]:
    """Those that all levels share."""
    holes, lakes = (measured.terrain.holes, measured.lakes) if measured else (None, None)
    unmeasured = None if holes is None else holes * np.uint8(255)
    known = np.full((1, 1), DRY, np.float32) if lakes is None else lakes
    return {
        "unmeasured": grid_texture(gpu, unmeasured, "r8unorm"),
        "known_lakes": grid_texture(gpu, known, "r32float"),
    }


def bounds_of(level: Terrain, terrain: Terrain) -> Array:
    """The least x and z, then the greatest, from the centre of `terrain`."""
    middle, half = np.subtract(level.centre, terrain.centre), np.divide(level.size, 2)
    return np.concatenate([middle - half, middle + half])


def gaps_of(level: Terrain) -> Array:
    """How many cells lie between its samples, along x and z."""
    return np.subtract(level.heights.shape[::-1], 1)


def is_within(bounds: Array, places: Array) -> Array:
    """For places whose last axis is x and z."""
    x, z = places[..., 0], places[..., 1]
    return np.asarray((x >= bounds[0]) & (z >= bounds[1]) & (x <= bounds[2]) & (z <= bounds[3]))
