"""The coarse cells of all a terrain's levels as one network, so that rivers cross between them."""

from __future__ import annotations

import itertools

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands
from skyvale.world.hydrology.level import Level

_HIDDEN = 1e8  # A cell under a finer level is higher than this.
_STEPS = (0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)  # Rows and columns.
_TIE_M = 1e-3  # Chance decides between heights this near.
_LEAN = 0.55  # As in world/drainage.wgsl.


class Cells:
    """Each cell is known by its lowest point. Cell 0 stands for all that is beyond the land.

    Attributes:
        places: The x and z of those points.
        heights: Of the ground, or of a known lake.
        is_lake: Whether it is a known lake.
        is_sandy: Whether it has loose sand that swallows water.
        sides: Metres along a cell's side.
        spacings: Metres between the samples of its level.
        grids: For each level, the numbers of its cells with a border of those around. Under a
            finer level they are -1.
    """

    def __init__(self, commands: Commands, levels: list[Level]) -> None:
        self.levels = levels
        found = _find_lowest(commands, levels)
        shown = [each[..., 2] < _HIDDEN for each in found]
        counts = [int(each.sum()) for each in shown]
        beyond = np.array([[0.0, 0.0, -_HIDDEN, 0.0]])
        rows = np.concatenate([beyond, *(f[s] for f, s in zip(found, shown, strict=True))])
        self.places, self.heights = rows[:, :2], rows[:, 2].copy()
        self.is_lake, self.is_sandy = rows[:, 3] > 0, rows[:, 3] < 0
        self.sides = np.repeat([1.0, *(np.sqrt(each.cell.prod()) for each in levels)], [1, *counts])
        self.spacings = np.repeat([1.0, *(each.spacing for each in levels)], [1, *counts])
        self.grids = [np.pad(np.full(each.shape, -1), 1) for each in shown]
        for grid, is_shown, first in zip(self.grids, shown, np.cumsum([1, *counts]), strict=False):
            grid[1:-1, 1:-1][is_shown] = first + np.arange(is_shown.sum())
        for index, (level, outer) in enumerate(itertools.pairwise(levels)):
            border = self.grids[index] == 0
            places = self._middles(index, border)
            # A coarser cell is shown only if it has a sample beyond the edge.
            outwards = np.sign(places - np.clip(places, level.bounds[:2], level.bounds[2:]))
            self.grids[index][border] = self.at(places + outer.spacing * outwards, index + 1)

    def at(self, places: Array, finest: int = 0) -> Array:
        """The numbers of the cells at these places, on the levels from `finest` outwards."""
        numbers = np.zeros(len(places), np.intp)
        for level, grid in list(zip(self.levels, self.grids, strict=True))[finest:][::-1]:
            steps = np.floor((places - level.bounds[:2]) / level.cell).astype(np.intp)
            column, row = np.clip(steps, 0, level.cells - 1).T
            found = grid[row + 1, column + 1]
            is_on = (steps[:, 0] == column) & (steps[:, 1] == row) & (found > 0)
            numbers = np.where(is_on, found, numbers)
        return numbers

    def is_outer(self, numbers: Array) -> Array:
        """Whether these cells lie in the surroundings."""
        return np.asarray(numbers > self.levels[0].cells.prod())

    def around(self, numbers: Array) -> Array:
        """The eight neighbours of each of these cells."""
        steps = np.multiply.outer(self.sides[numbers], _STEPS)
        return self.at((self.places[numbers, None] + steps).reshape(-1, 2)).reshape(-1, len(_STEPS))

    def map_of(self, index: int) -> Array:
        """A level's grid, with the nearest finer cell where its own is hidden."""
        grid = self.grids[index].copy()
        grid[grid < 0] = self.at(self._middles(index, grid < 0))
        return grid

    def outflows(self, numbers: Array) -> Array:
        """The places of these cells, moved out to the land's edge in those that lie along it."""
        places, level = self.places[numbers], self.levels[-1]
        first, last = level.bounds[:2], level.bounds[2:]
        places = np.where(places < first + level.cell, first, places)
        return np.where(places > last - level.cell, last, places)

    def steepest(self, random: np.random.Generator) -> Array:
        """The lower neighbour that each cell drains to, or itself in a pit.

        Chance decides between near equals, or streams would keep to the grid's eight directions
        (Fairfield and Leymarie 1991).
        """
        down = np.arange(len(self.heights))
        heights = np.append(self.heights + _TIE_M * random.random(len(down)), _HIDDEN)
        for grid in self.grids:
            around, own = heights[grid], grid[1:-1, 1:-1]
            lean_z, lean_x = _LEAN * (random.random((2, *own.shape), np.float32) - 0.5)
            best, links = np.zeros(own.shape, np.float32), own.copy()
            for row, column in _STEPS:
                fall = (around[1:-1, 1:-1] - _shifted(around, row, column)).astype(np.float32)
                fall *= (1 + row * lean_z + column * lean_x) / (row**2 + column**2) ** 0.5
                np.copyto(links, _shifted(grid, row, column), where=fall > best)
                np.maximum(best, fall, out=best)
            down[own[own > 0]] = links[own > 0]
        return down

    def borders(self, labels: Array) -> tuple[Array, Array]:
        """All pairs of neighbours whose labels differ."""
        pairs = []
        for grid in self.grids:
            around, own = labels[grid], grid[1:-1, 1:-1]
            is_border = np.pad(np.zeros(own.shape, bool), 1, constant_values=True)
            for number, (row, column) in enumerate(_STEPS):
                differs = around[1:-1, 1:-1] != _shifted(around, row, column)
                if number >= len(_STEPS) // 2:  # Within a level, the first four find each pair.
                    differs &= _shifted(is_border, row, column)
                pairs.append([own[differs], _shifted(grid, row, column)[differs]])
        first, second = np.concatenate(pairs, axis=1)
        shown = (first >= 0) & (second >= 0)
        return first[shown], second[shown]

    def _middles(self, index: int, chosen: Array) -> Array:
        level = self.levels[index]
        return np.asarray(level.bounds[:2] + (np.argwhere(chosen)[:, ::-1] - 0.5) * level.cell)


def _find_lowest(commands: Commands, levels: list[Level]) -> list[Array]:
    kernel, reads = commands.gpu.kernel("world/hydrology/cells.wgsl", "find_lowest"), []
    for level in levels:
        columns, rows = level.cells.tolist()
        lowest = Buffer(commands.gpu, 16 * columns * rows)
        commands.dispatch(kernel, (columns, rows), level.bindings, lowest=lowest)
        reads.append(commands.read(lowest, (rows, columns, 4), np.float32))
    commands.submit()
    return [each.get() for each in reads]


def _shifted(bordered: Array, row: int, column: int) -> Array:
    rows, columns = bordered.shape
    return bordered[1 + row : rows - 1 + row, 1 + column : columns - 1 + column]
