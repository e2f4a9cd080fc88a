"""The course of each river over the ground: its bends, and where it joins another."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from skyvale.core.settings import Array
from skyvale.world.hydrology.downstream import total_below
from skyvale.world.hydrology.level import Level
from skyvale.world.hydrology.lines import Lines

Ground = Callable[[Array], Array]  # From places to heights.

_WAVE_WIDTHS = 14.0  # A meander is 10 to 14 widths long (Leopold and Wolman 1960).
_SWING = 0.24  # To each side, in wavelengths.
_HALF_SWING_SLOPE = 0.03  # A river this steep swings half as far.
_STIFFNESS = 3.5  # A river ignores the turns of its valley that are shorter than so many widths.
_LOOPING = 0.2  # A second harmonic, along the flow, rounds bends into loops.
_BANK_CLIMB_M = 1.2  # A bend reaches no further up the valley's side.
_NOISE_KNOTS = 4096
_TOUCH_POINTS = 20  # A tributary and its river are compared this far from their junction.
_SEARCHES = np.array([0.0, -0.4, 0.4, -0.8, 0.8])  # Across the flow, in steps along it.
_STRAYING_SLOPE = 0.02  # Ground that falls less to one side does not draw a river over.


def in_the_lowest_ground(lines: Lines, places: Array, ground: Ground) -> Array:
    """Each point moved sideways towards the bottom of its valley."""
    aside = np.multiply.outer(_SEARCHES, lines.steps(places))
    tried = places + aside[..., None] * lines.across(places)
    best = np.argmin(ground(tried) + _STRAYING_SLOPE * np.abs(aside), axis=0)
    return lines.eased(tried[best, np.arange(len(places))], 2)


def meandering(
    lines: Lines,
    places: Array,
    widths: Array,
    ground: Ground,
    stills: Array,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """The places swung from side to side as far as the valley allows, and a factor on the width.

    Where the ground is under `stills`, the level of a lake or the sea, they do not swing.
    """
    points = widths / np.maximum(lines.eased(lines.steps(places), 8), 1e-3)  # In a width.
    places = lines.eased_over(places, _STIFFNESS * points)
    stems, steps = lines.stem_ends(), lines.steps(places)
    mouths, wavelengths = lines.down[stems], _WAVE_WIDTHS * widths
    waves = total_below(steps / wavelengths, lines.down)
    waves -= waves[mouths]
    knots, starts = random.uniform(-1, 1, _NOISE_KNOTS), random.uniform(0, _NOISE_KNOTS, len(stems))

    def noise(knots_a_wave: float) -> Array:
        part, whole = np.modf(knots_a_wave * (waves + starts[stems]))
        before, after = (knots.take(whole.astype(int) + n, mode="wrap") for n in (0, 1))
        return np.asarray(before + (after - before) * part * part * (3 - 2 * part))

    # Trains of bends come and go, vary in length, and ride on a longer wandering.
    phases = 2 * np.pi * (waves + 0.4 * noise(0.7) + 0.8 * noise(0.21))
    trains = np.clip(0.65 + 0.55 * noise(0.37) + 0.35 * noise(1.1), 0.1, None)
    across, floors = lines.across(places), ground(places)
    along = across[:, ::-1] * (1, -1)
    offsets = across * (trains * np.sin(phases) + 0.8 * noise(0.55))[:, None]
    offsets += along * (_LOOPING * trains * np.sin(2 * phases))[:, None]
    slopes = np.abs(lines.eased((floors - floors[lines.down]) / np.maximum(steps, 1.0), 12))
    swings = _SWING * wavelengths * (floors > stills) / (1 + slopes / _HALF_SWING_SLOPE)
    offsets *= swings[:, None]
    climbs = np.abs(ground(places + offsets) - floors)
    offsets *= np.minimum(_BANK_CLIMB_M / np.maximum(climbs, 1e-9), 1.0)[:, None]
    # A tributary's last bend follows the river that it joins.
    own = np.minimum(waves / 0.6, 1.0)[:, None]
    offsets = joined = own * lines.eased(offsets, 1)
    for _ in range(3):
        joined = offsets + (1 - own) * joined[mouths]
    return lines.eased_over(places + joined, 0.5 * _STIFFNESS * points), 1 + 0.25 * lines.eased(
        noise(2.5), 2
    )


def round_samples(lines: Lines, places: Array, radii: Array, level: Level) -> Array:
    """The places moved clear of the measured samples, as far as there is room."""
    corner, cell = level.measured[:2], level.measured_cell
    radii = np.minimum(radii, 0.45 * cell.min())
    across, nearest = lines.across(places), np.rint((places - corner) / cell)
    off = places - corner - nearest * cell
    aside = np.sum(off * across, axis=1)
    ahead = np.sqrt(np.maximum(np.sum(off * off, axis=1) - aside**2, 0.0))
    pulls = level.is_measured(places) * np.clip(2 - ahead / (0.25 * cell.min()), 0, 1)
    # All the points that pass one sample pass it on the same side.
    _, samples = np.unique(nearest @ (1, 1j), return_inverse=True)
    sides = np.where(np.bincount(samples, pulls * aside)[samples] < 0, -1.0, 1.0)
    pushes = pulls * sides * np.maximum(radii - sides * aside, 0.0)
    return np.asarray(places + across * pushes[:, None])


def joined_at_first_touch(lines: Lines, places: Array, radii: Array) -> tuple[Lines, Array]:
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
