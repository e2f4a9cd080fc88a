"""Rivers as smooth lines of points, with a width, a depth and a surface that only falls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu.wgsl import count_of
from skyvale.world.hydrology import courses
from skyvale.world.hydrology.basins import Drainage
from skyvale.world.hydrology.cells import Cells
from skyvale.world.hydrology.downstream import (
    least_above,
    most_below,
    total_below,
)
from skyvale.world.hydrology.lines import Lines

# Bankfull width and depth in metres, as powers of the catchment in km² (Leopold and Maddock 1953).
_WIDTH, _WIDTH_POWER = 3.6, 0.42
_DEPTH, _DEPTH_POWER = 0.45, 0.25
_SMALLEST_KM2 = 0.9  # In full rain, a smaller catchment has only a damp hollow.
_LEAST_FLOW = 0.25  # A dry land's rivers and washes are shaped by floods of this share of that.
_NARROWEST_SAMPLES = 1.5  # A narrower bed would break up between the samples of its grid.
_MOST_WIDENED = 4.0  # A stream is left out where its grid would widen it by more.
_SHORTEST = 1.35  # A stream whose catchment grows by less before it ends is a stub.
_HALVINGS = 2  # Of the steps between cells.
_FREEBOARD, _MEASURED_FREEBOARD = 0.6, 0.25  # From the water up to its banks, in its depths.
_BAR_WIDTHS, _MEASURED_BARS = 1.1, 0.3  # Of gravel inside a full bend, and the share on real land.
_MARGIN_M = 14.0  # The least ground that a river shapes beside its bars,
_MARGIN_PER_CUT = 2.2  # and more for each metre that it has cut down.
# A river cuts its bed between measured samples that leave room. Closer ones it flows over.
_ROOMY = count_of("world/hydrology/level.wgsl", "ROOMY")
_TIGHT_SEARCHES = 3  # For the very bottom of the valley.
_FILM_M = 0.2
_DAMMING_M, _DAMMING_SLOPE = 0.6, 0.08  # The most that it rises for that; more on a coarse grid.
_LEAST_SLOPE = 3e-4
_CUT_EASES = 0.12  # Metres per metre, by which a cut grows shallower upstream.
_UNDER_SEA_M = 0.05  # A mouth dips under the sea, so that one surface is on top.


class Rivers(NamedTuple):
    """Points, each with the next one `down`.

    `bends` are 1 in a full turn towards (-z, x) of the flow. The last two are as in beds.wgsl.
    """

    down: Array
    places: Array
    surfaces: Array
    widths: Array
    depths: Array
    bends: Array
    margins: Array
    bars: Array


def head_catchments(cells: Cells, rain: float) -> Array:
    """The m² that each cell must drain for a river to begin in it."""
    drawable = (_NARROWEST_SAMPLES * cells.spacings / _MOST_WIDENED / _WIDTH) ** (1 / _WIDTH_POWER)
    return np.asarray(1e6 * np.maximum(drawable, _SMALLEST_KM2) / max(rain, _LEAST_FLOW))


def trace(
    cells: Cells,
    drainage: Drainage,
    heads: Array,
    ground: courses.Ground,
    rain: float,
    sea_level: float,
    random: np.random.Generator,
) -> tuple[Rivers, Array]:
    """The rivers, and the cell that each of their points came from."""
    lines = Lines.through(drainage, np.flatnonzero(_has_river(drainage, heads)))
    places = lines.eased(cells.outflows(lines.cells), 1)
    for _ in range(_HALVINGS):
        lines, places = lines.halved(places)
        places = courses.in_the_lowest_ground(lines, lines.eased(places, 1), ground)
    km2 = lines.eased(drainage.catchments[lines.cells], 4) * 1e-6 * max(rain, _LEAST_FLOW)
    spacings = lines.eased(cells.spacings[lines.cells], 12)
    widths = np.maximum(_WIDTH * km2**_WIDTH_POWER, _NARROWEST_SAMPLES * spacings)
    depths = _DEPTH * km2**_DEPTH_POWER

    lakes = np.maximum(drainage.lakes, drainage.lakes[drainage.down])[lines.cells]
    lakes = np.maximum(lakes, lakes[lines.up])
    stills = np.maximum(lakes, sea_level - _UNDER_SEA_M)
    places, swell = courses.meandering(lines, places, widths, ground, stills, random)
    widths = np.maximum(widths * swell, _NARROWEST_SAMPLES * spacings)
    radii = 0.5 * widths + spacings  # To the top of a bank.
    level = cells.levels[0]
    is_tight = level.measured_cell.min() < (_ROOMY - 0.5) * cells.spacings[cells.at(places)]
    is_tight &= level.is_measured(places)
    for _ in range(_TIGHT_SEARCHES * is_tight.any()):
        places[is_tight] = courses.in_the_lowest_ground(lines, places, ground)[is_tight]
    if level.is_measured(places).any():
        cleared = courses.round_samples(lines, places, radii, level)
        places = np.where(is_tight[:, None], places, cleared)
    lines, places = courses.joined_at_first_touch(lines, places, radii)

    across, is_measured = lines.across(places), level.is_measured(places)
    to_bank = across * radii[:, None]
    middle, left, right = ground(np.stack([places, places - to_bank, places + to_bank]))
    freeboards = np.where(is_measured, _MEASURED_FREEBOARD, _FREEBOARD) * depths
    brims = np.minimum(np.minimum(left, right) - freeboards, middle + 0.5 * depths)
    if is_tight.any():
        np.maximum(
            stills, _sills(lines, places, brims, spacings, ground), out=stills, where=is_tight
        )
    surfaces = _falling(lines, places, radii, brims, most_below(stills, lines.down))

    turns = np.sum(across * (places[lines.down] + places[lines.up] - 2 * places), axis=1)
    curvatures = lines.eased(turns / np.maximum(lines.steps(places), spacings) ** 2, 3)
    bends = np.clip(3 * widths * curvatures, -1, 1)  # Few bends are tighter than three widths.
    bars = _BAR_WIDTHS * widths * np.where(is_measured, _MEASURED_BARS, 1.0)
    cuts = np.maximum(np.maximum(left, right) - surfaces, 0.0) * ~is_measured
    margins = np.maximum(3.5 * spacings, _MARGIN_M * ~is_measured) + _MARGIN_PER_CUT * cuts
    margins += bars
    rivers = Rivers(lines.down, places, surfaces, widths, depths, bends, margins, bars)
    return rivers, lines.cells


def _sills(
    lines: Lines, places: Array, brims: Array, spacings: Array, ground: courses.Ground
) -> Array:
    """The surface with which a river flows over the ground to its next point, if that is not so
    high that it would spill from the valley behind. Else it passes under, as at a road's culvert.
    """
    along = places + np.linspace(0, 1, 5)[:, None, None] * (places[lines.down] - places)
    highest = least_above(brims, lines.down) + _DAMMING_M + _DAMMING_SLOPE * spacings
    return np.asarray(np.minimum(ground(along).max(axis=0) + _FILM_M, highest))


def _has_river(drainage: Drainage, heads: Array) -> Array:
    fullness = drainage.catchments / heads
    has_river = np.zeros(len(heads), bool)
    flowing = np.flatnonzero(fullness >= 1)
    while len(flowing):  # It runs on over coarser levels, where none so small would begin.
        has_river[flowing] = True
        flowing = drainage.down[flowing]
        flowing = flowing[~has_river[flowing]]
    lines = Lines.through(drainage, np.flatnonzero(has_river))
    stems = lines.stem_ends()
    fullest = np.zeros(len(stems))
    np.maximum.at(fullest, stems, fullness[lines.cells])
    has_river[lines.cells] = -least_above(-fullest[stems], lines.down) >= _SHORTEST
    return has_river


def _falling(lines: Lines, places: Array, radii: Array, brims: Array, bases: Array) -> Array:
    """The highest smooth surface that falls all the way, is under `brims` and not under `bases`."""
    to_end = total_below(lines.steps(places), lines.down)
    fall, mouths = _LEAST_SLOPE * to_end, lines.down[lines.stem_ends()]
    # Where a tributary shares its river's banks, it shares its level.
    is_joined = np.hypot(*(places - places[mouths]).T) < 1.3 * (radii + radii[mouths])
    level_with = np.where(is_joined, mouths, np.arange(len(mouths)))

    def under(limits: Array) -> Array:
        falling = least_above(np.maximum(limits, bases) - fall, lines.down) + fall
        return np.maximum(falling[level_with], bases)

    cuts = np.maximum(brims - under(brims), 0.0)
    cuts = most_below(cuts + _CUT_EASES * to_end, lines.down) - _CUT_EASES * to_end
    surfaces = under(brims - cuts)
    return under(np.minimum(surfaces, lines.eased(surfaces, 8)))
