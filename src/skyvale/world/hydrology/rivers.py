"""Rivers as smooth lines of points, with a width, a depth and a surface that only falls."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.world.hydrology.basins import Drainage
from skyvale.world.hydrology.cells import Cells
from skyvale.world.hydrology.downstream import (
    ends_of,
    least_above,
    most_below,
    stopping_at,
    total_below,
)

Ground = Callable[[Array], Array]  # From places to heights.

# Bankfull width and depth in metres, as powers of the catchment in km² (Leopold and Maddock 1953).
_WIDTH, _WIDTH_POWER = 3.6, 0.42
_DEPTH, _DEPTH_POWER = 0.45, 0.25
_SMALLEST_KM2 = 0.9  # In full rain, a smaller catchment has only a damp hollow.
_LEAST_FLOW = (
    0.25  # A dry land's rivers and washes are shaped by floods of this share of that rain.
)
_NARROWEST_SAMPLES = 1.5  # A narrower bed would break up between the samples of its grid.
_MOST_WIDENED = 4.0  # A stream is left out where its grid would widen it by more.
_SHORTEST = 1.35  # A stream whose catchment grows by less before it ends is a stub.
_HALVINGS = 2  # Of the steps between cells.
_MEANDER_WIDTHS = 13.0  # A wavelength is 10 to 14 widths (Leopold and Wolman 1960).
_MEANDER_SWING = 0.24  # To each side, in wavelengths.
_MEANDER_SLOPE = 0.03  # A river this steep swings half as far.
_BANK_CLIMB_M = 1.5  # A bend reaches no further into the valley's side than this above its floor.
_TOUCH_POINTS = 20  # A tributary and its river are compared this far from their junction.
_LEAST_SLOPE = 3e-4
_CUT_EASES = 0.12  # Metres per metre, by which a cut grows shallower upstream.
_UNDER_SEA_M = 0.05  # A mouth dips under the sea, so that one surface is on top.


class Rivers(NamedTuple):
    """Points, each with the next one `down`.

    `bends` are 1 in a full turn towards (-z, x) of the flow, and `cuts` are the metres by which
    the water lies under the old ground.
    """

    down: Array
    places: Array
    surfaces: Array
    widths: Array
    depths: Array
    bends: Array
    cuts: Array


class _Lines(NamedTuple):
    """`up` is the point before on the larger river, and `cells` are those that points came from."""

    down: Array
    up: Array
    cells: Array

    def eased(self, values: Array, rounds: int) -> Array:
        """Smoothed along each river. Heads and mouths stay, and no tributary pulls on its river."""
        own = np.arange(len(self.down))
        is_end = (self.down == own) | (self.up == own)
        up, down = stopping_at(self.up, is_end), stopping_at(self.down, is_end)
        for _ in range(rounds):
            values = 0.5 * values + 0.25 * (values.take(up, 0) + values.take(down, 0))
        return values

    def stem_ends(self) -> Array:
        """The last point of each point's river, before it joins a larger one."""
        return ends_of(stopping_at(self.down, self.up[self.down] != np.arange(len(self.down))))


def head_catchments(cells: Cells, rain: float) -> Array:
    """The m² that each cell must drain for a river to begin in it."""
    drawable = (_NARROWEST_SAMPLES * cells.spacings / _MOST_WIDENED / _WIDTH) ** (1 / _WIDTH_POWER)
    return np.asarray(1e6 * np.maximum(drawable, _SMALLEST_KM2) / max(rain, _LEAST_FLOW))


def trace(
    cells: Cells,
    drainage: Drainage,
    heads: Array,
    ground: Ground,
    rain: float,
    sea_level: float,
    random: np.random.Generator,
) -> tuple[Rivers, Array]:
    """The rivers, and the cell that each of their points came from."""
    lines = _lines_through(drainage, np.flatnonzero(_has_river(drainage, heads)))
    places = lines.eased(cells.outflows(lines.cells), 1)
    for _ in range(_HALVINGS):
        lines, places = _halved(lines, places)
        places = lines.eased(places, 2)
    km2 = lines.eased(drainage.catchments[lines.cells], 4) * 1e-6 * max(rain, _LEAST_FLOW)
    spacings = lines.eased(cells.spacings[lines.cells], 12)
    widths = np.maximum(_WIDTH * km2**_WIDTH_POWER, _NARROWEST_SAMPLES * spacings)
    depths = _DEPTH * km2**_DEPTH_POWER

    lakes = np.maximum(drainage.lakes, drainage.lakes[drainage.down])[lines.cells]
    lakes = np.maximum(lakes, lakes[lines.up])
    stills = np.maximum(lakes, sea_level - _UNDER_SEA_M)
    places, swell = _meandering(lines, places, widths, ground, stills, random)
    widths = np.maximum(widths * swell, _NARROWEST_SAMPLES * spacings)
    radii = 0.5 * widths + spacings  # To the top of a bank.
    lines, places = _joined_at_first_touch(lines, places, radii)
    across = _across(lines, places)
    to_bank = across * radii[:, None]
    middle, left, right = ground(np.stack([places, places - to_bank, places + to_bank]))
    brims = np.minimum(np.minimum(left, right) - 0.6 * depths, middle + 0.5 * depths)
    surfaces = _falling(lines, places, radii, brims, most_below(stills, lines.down))

    turns = np.sum(across * (places[lines.down] + places[lines.up] - 2 * places), axis=1)
    curvatures = lines.eased(turns / np.maximum(_steps(lines, places), spacings) ** 2, 3)
    bends = np.clip(3 * widths * curvatures, -1, 1)  # Few bends are tighter than three widths.
    cuts = np.maximum(np.maximum(left, right) - surfaces, 0.0)
    return Rivers(lines.down, places, surfaces, widths, depths, bends, cuts), lines.cells


def _has_river(drainage: Drainage, heads: Array) -> Array:
    fullness = drainage.catchments / heads
    has_river = np.zeros(len(heads), bool)
    flowing = np.flatnonzero(fullness >= 1)
    while len(flowing):  # It runs on over coarser levels, where none so small would begin.
        has_river[flowing] = True
        flowing = drainage.down[flowing]
        flowing = flowing[~has_river[flowing]]
    lines = _lines_through(drainage, np.flatnonzero(has_river))
    stems = lines.stem_ends()
    fullest = np.zeros(len(stems))
    np.maximum.at(fullest, stems, fullness[lines.cells])
    has_river[lines.cells] = -least_above(-fullest[stems], lines.down) >= _SHORTEST
    return has_river


def _lines_through(drainage: Drainage, cells: Array) -> _Lines:
    down = np.searchsorted(cells, drainage.down[cells])
    inflows = np.flatnonzero(down != np.arange(len(down)))
    inflows = inflows[np.argsort(-drainage.catchments[cells[inflows]], kind="stable")]
    fed, largest = np.unique(down[inflows], return_index=True)
    up = np.arange(len(down))
    up[fed] = inflows[largest]
    return _Lines(down, up, cells)


def _halved(lines: _Lines, places: Array) -> tuple[_Lines, Array]:
    """With a new point in the middle of every step."""
    own = np.arange(len(places))
    starts = np.flatnonzero(lines.down != own)
    after = own.copy()
    after[starts] = len(own) + np.arange(len(starts))
    up = np.where(lines.up == own, own, after[lines.up])
    halved = _Lines(
        np.append(after, lines.down[starts]),
        np.append(up, starts),
        np.append(lines.cells, lines.cells[starts]),
    )
    return halved, np.concatenate([places, 0.5 * (places[starts] + places[lines.down[starts]])])


def _steps(lines: _Lines, places: Array) -> Array:
    return np.asarray(np.hypot(*(places[lines.down] - places).T))


def _across(lines: _Lines, places: Array) -> Array:
    """Unit vectors at a right angle to the flow."""
    x, z = (places[lines.down] - places[lines.up]).T
    return np.asarray(np.column_stack([-z, x]) / np.maximum(np.hypot(x, z), 1e-9)[:, None])


def _meandering(
    lines: _Lines,
    places: Array,
    widths: Array,
    ground: Ground,
    stills: Array,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """The places swung from side to side as far as the valley allows, and a factor on the width."""
    stems, steps = lines.stem_ends(), _steps(lines, places)
    mouths, wavelengths = lines.down[stems], _MEANDER_WIDTHS * widths
    waves = total_below(steps / wavelengths, lines.down)
    waves -= waves[mouths]
    knots = random.uniform(-1, 1, 4096)

    def noise(per_wave: float, layer: int) -> Array:
        along = (per_wave * waves + 37.3 * stems + 997 * layer) % (len(knots) - 1)
        return lines.eased(np.interp(along, np.arange(len(knots)), knots), 2)

    phases = 2 * np.pi * (waves + 0.45 * noise(0.7, 0))
    across, floors = _across(lines, places), ground(places)
    slopes = lines.eased((floors - floors[lines.down]) / np.maximum(steps, 1.0), 12)
    swings = _MEANDER_SWING * wavelengths * (0.75 + 0.6 * noise(0.8, 1))
    swings *= (floors > stills) / (1 + np.abs(slopes) / _MEANDER_SLOPE)
    # The second harmonic, along the flow, rounds the bends into loops. A longer wave wanders.
    sideways = np.sin(phases) + 1.1 * noise(0.45, 2)
    offsets = (
        across * sideways[:, None] - across[:, ::-1] * (-1, 1) * 0.2 * np.sin(2 * phases)[:, None]
    )
    offsets *= swings[:, None]
    climbs = np.abs(ground(places + offsets) - floors)
    offsets *= lines.eased(np.minimum(_BANK_CLIMB_M / np.maximum(climbs, 1e-9), 1.0), 2)[:, None]
    # A tributary's last bend follows the river that it joins.
    own = np.minimum(waves / 0.6, 1.0)[:, None]
    offsets = joined = own * lines.eased(offsets, 1)
    for _ in range(3):
        joined = offsets + (1 - own) * joined[mouths]
    return places + joined, 1 + 0.25 * noise(2.5, 3)


def _joined_at_first_touch(lines: _Lines, places: Array, radii: Array) -> tuple[_Lines, Array]:
    """A tributary ends where it first meets its river, which may swing out to it in a bend."""

    def walk(starts: Array, links: Array) -> Array:
        points = [starts]
        for _ in range(_TOUCH_POINTS):
            points.append(links[points[-1]])
        return np.stack(points, axis=1)

    last = np.flatnonzero(lines.up[lines.down] != np.arange(len(places)))
    last = last[lines.down[last] != last]
    own = walk(last, lines.up)[:, ::-1]
    others = np.hstack([walk(lines.down[last], links) for links in (lines.down, lines.up)])
    points = places.view(np.complex128)[:, 0].astype(np.complex64)
    gaps = np.abs(points[own][..., None] - points[others][:, None])
    gaps -= radii[others][:, None]
    touches = gaps.min(axis=2) < radii[own]
    touches[:, -1] = True
    rows, first = np.arange(len(last)), touches.argmax(axis=1)
    mouths = others[rows, gaps[rows, first].argmin(axis=1)]
    rows, later = np.nonzero(np.arange(own.shape[1]) > first[:, None])
    down, places = lines.down.copy(), places.copy()
    down[last], places[own[rows, later]] = mouths, places[mouths[rows]]
    return lines._replace(down=down), places


def _falling(lines: _Lines, places: Array, radii: Array, brims: Array, bases: Array) -> Array:
    """The highest smooth surface that falls all the way, is under `brims` and not under `bases`."""
    to_end = total_below(_steps(lines, places), lines.down)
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
