"""Where each cell's water goes, and which hollows hold lakes.

A basin is all that drains to one pit. Basins are joined over their lowest passes by a minimum
spanning tree, and the flow from each pass to its pit is reversed (Cordonnier et al. 2019).
"""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.world.hydrology.cells import Cells
from skyvale.world.hydrology.downstream import ends_of, most_below, stopping_at, total_above
from skyvale.world.hydrology.level import DRY

_DEEPEST_M = 30.0  # A deeper hollow never overflows: its rivers end in its lake.
_DEEPEST_DRY_M = 2.5  # The same without rain.
_DEEPEST_MEASURED_M, _BRIM_PER_WALL = 4.0, 2.0  # And so much more for each metre of its walls.
_POND_CELLS = 25  # Where a river ends on measured ground, which has no lakes but its own.
_OUTLET_M = 0.6  # A lake's outflow has worn its sill down by this much.
_LAKE_M2_PER_CELL_M = 5.5e4  # The largest lake in full rain: 2.4 km² among cells of 43 m.
_LAKE_SHARE = 0.2  # Of its catchment, at most: a larger lake would evaporate faster than it fills.
_FEWEST_LAKE_CELLS = 7
_SHALLOWEST_LAKE_M = 1.2
_MOST_LAKES = 24  # In full rain, besides those that stop a river.
_DEEPEST_BREACH_M = 8.0  # A river fills a deeper hollow: to drain it would cut a gorge far down.
# The samples of surroundings miss the floor of a narrow valley, which leaves false dams.
_FALSE_DAM = 0.4  # Their usual height, in spacings.
_COARSEST_DAM_M = 32.0  # With a wider spacing, every dam is taken to be false.


class Drainage(NamedTuple):
    """For each cell: the one it drains to, its catchment in m², and its lake's level or `DRY`."""

    down: Array
    catchments: Array
    lakes: Array


class _Tree(NamedTuple):
    """Each basin's outflow: over a pass of that height, from a cell of its own to the next's."""

    next: Array
    passes: Array
    leaves: Array
    enters: Array


def drain(
    cells: Cells, rain: float, sea_level: float, heads: Array, random: np.random.Generator
) -> Drainage:
    """`heads` are the catchments at which each cell has a river."""
    down = cells.steepest(random)
    is_outlet = (down == 0) | (cells.heights < sea_level) | cells.is_sandy
    down = stopping_at(down, is_outlet)
    pits = np.flatnonzero((down == np.arange(len(down))) & ~is_outlet)
    numbers = np.zeros(len(down), np.intp)  # The sea, loose sand and the edge are basin 0.
    numbers[pits] = 1 + np.arange(len(pits))
    basins = numbers[ends_of(down)]
    tree = _join(cells, basins, np.append(DRY, _brims(cells, pits, rain)))
    _reverse(down, tree.leaves[tree.leaves > 0], tree.enters[tree.leaves > 0])
    _capture(cells, down, total_above(cells.sides**2, down), heads)
    catchments = total_above(cells.sides**2, down)
    lakes = np.where(cells.is_lake, cells.heights, DRY)
    if rain:
        lakes = np.maximum(lakes, _fill(cells, basins, tree, catchments, heads, rain, sea_level))
    return Drainage(down, catchments, lakes)


def _brims(cells: Cells, pits: Array, rain: float) -> Array:
    """How high water may rise over each pit to find a way out."""
    floors = cells.heights[pits]
    deepest = np.full(len(pits), _DEEPEST_M if rain else _DEEPEST_DRY_M)
    # In a measured gorge a pit is the grid's error, and on a measured plain it is real.
    real = np.flatnonzero(cells.levels[0].is_measured(cells.places[pits]))
    walls = cells.heights[cells.around(pits[real])].max(axis=1) - floors[real]
    deepest[real] = np.minimum(
        _DEEPEST_MEASURED_M + _BRIM_PER_WALL * np.maximum(walls, 0), _DEEPEST_M
    )
    return np.asarray(floors + deepest)


def _join(cells: Cells, basins: Array, brims: Array) -> _Tree:
    """By Prim's method. A basin with no pass under its brim is left without an outflow."""
    first, second = cells.borders(basins)
    heights = np.maximum(cells.heights[first], cells.heights[second])
    order = np.argsort(heights, kind="stable")
    low, high = np.minimum(basins[first], basins[second]), np.maximum(basins[first], basins[second])
    lowest = order[np.unique((low * len(brims) + high)[order], return_index=True)[1]]
    # Each pass both ways, and then one from each brim to cell 0.
    nowhere = np.zeros(len(brims), np.intp)
    leaves = np.concatenate([first[lowest], second[lowest], nowhere])
    enters = np.concatenate([second[lowest], first[lowest], nowhere])
    heights = np.concatenate([heights[lowest], heights[lowest], brims])
    order = np.argsort(heights, kind="stable")
    upper = np.append(basins[leaves[: -len(brims)]], np.arange(len(brims)))[order]
    lower = basins[enters[order]]

    by_lower = np.argsort(lower, kind="stable")
    starts = np.searchsorted(lower[by_lower], np.arange(len(brims) + 1)).tolist()
    inflows, uppers, chosen = by_lower.tolist(), upper.tolist(), [-1] * len(brims)
    waiting = [0]  # Passes are numbered from the lowest, which is basin 0's own brim.
    while waiting:
        number = heapq.heappop(waiting)
        if chosen[basin := uppers[number]] < 0:
            chosen[basin] = number
            for inflow in inflows[starts[basin] : starts[basin + 1]]:
                if chosen[uppers[inflow]] < 0:
                    heapq.heappush(waiting, inflow)
    taken = order[chosen]
    return _Tree(lower[chosen], heights[taken], leaves[taken], enters[taken])


def _reverse(down: Array, here: Array, onward: Array) -> None:
    """Turn the flow from each cell in `here` to its pit, so that it runs out to `onward`."""
    while len(here):
        below = down[here]
        down[here] = onward
        onward, here = here[below != here], below[below != here]


def _capture(cells: Cells, down: Array, catchments: Array, heads: Array) -> None:
    """A stream that runs beside a larger, lower one joins it."""
    streams = np.flatnonzero((catchments > 0.5 * heads) & (down != np.arange(len(down))))
    around = cells.around(streams)
    pulls = np.where(cells.heights[around] <= cells.heights[streams, None], catchments[around], 0)
    is_taken = pulls.max(axis=1) > catchments[down[streams]]
    down[streams[is_taken]] = around[is_taken, pulls[is_taken].argmax(axis=1)]


def _fill(
    cells: Cells,
    basins: Array,
    tree: _Tree,
    catchments: Array,
    heads: Array,
    rain: float,
    sea_level: float,
) -> Array:
    """The level of each cell's lake. Hollows that get none are breached by their rivers."""
    spills, hollows = _levels_behind(tree.passes, tree)
    sunk = np.flatnonzero(cells.heights < spills[basins])
    sunk = sunk[np.lexsort((cells.heights[sunk], hollows[basins[sunk]]))]
    hollow = hollows[basins[sunk]]
    areas = np.cumsum(cells.sides[sunk] ** 2)
    areas -= np.append(0.0, areas)[np.searchsorted(hollow, hollow)]  # Under each cell's height.
    largest = _LAKE_SHARE * _most(catchments[sunk], hollow, len(spills))[hollow]
    largest = rain * np.minimum(largest, _LAKE_M2_PER_CELL_M * cells.sides[sunk])
    is_closed, is_measured = tree.leaves == 0, cells.levels[0].is_measured(cells.places[sunk])
    ponds = _POND_CELLS * cells.sides[sunk] ** 2 * is_closed[hollow]
    stays_dry = areas > np.where(is_measured, ponds, largest)
    cuts = _most((spills[hollow] - cells.heights[sunk]) * stays_dry, hollow, len(spills))
    levels, lakes = _levels_behind(tree.passes - np.maximum(cuts[hollows], _OUTLET_M), tree)

    wet = np.flatnonzero(cells.heights < levels[basins] - 1e-3)
    lake, depths = lakes[basins[wet]], levels[basins[wet]] - cells.heights[wet]
    deepest = _most(depths, lake, len(levels))
    is_fit = (np.bincount(lake, None, len(levels)) >= _FEWEST_LAKE_CELLS) & (levels > sea_level)
    is_fit &= deepest >= _SHALLOWEST_LAKE_M
    is_fit[lake[cells.levels[0].is_measured(cells.places[wet])]] = False
    sills = cells.spacings[tree.leaves] * cells.is_outer(tree.leaves)
    is_fit &= (deepest > _FALSE_DAM * sills) & (sills < _COARSEST_DAM_M)
    sizes = np.bincount(lake, np.sqrt(depths), len(levels)) * is_fit
    is_kept = np.zeros(len(levels), bool)
    is_kept[np.argsort(-sizes, kind="stable")[: round(rain * _MOST_LAKES)]] = True
    has_river = _most(catchments[wet] / heads[wet], lake, len(levels)) >= 1
    is_kept = is_kept & is_fit | has_river & (is_closed | (deepest > _DEEPEST_BREACH_M))
    found = np.full(len(basins), DRY)
    found[wet] = np.where(is_kept[lake], levels[basins[wet]], DRY)
    return found


def _levels_behind(sills: Array, tree: _Tree) -> tuple[Array, Array]:
    """How high water stands in each basin, and the basin whose sill holds it there."""
    levels = most_below(sills, tree.next)
    return levels, ends_of(stopping_at(tree.next, levels > levels[tree.next]))


def _most(values: Array, groups: Array, count: int) -> Array:
    """The largest value in each group, and at least 0."""
    most = np.zeros(count)
    np.maximum.at(most, groups, values)
    return most
