"""Measures of a terrain's water, taken from its grids alone."""

import numpy as np

STEPS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]


def neighbours(grid, beyond):
    edged, (rows, columns) = np.pad(grid, 1, constant_values=beyond), grid.shape
    return np.stack([edged[1 + r : 1 + r + rows, 1 + c : 1 + c + columns] for r, c in STEPS])


def is_wet(terrain):
    return terrain.water > terrain.heights


def is_still(terrain):
    """Where the water is level for two samples round."""
    level = is_wet(terrain) & (neighbours(terrain.water, np.nan) == terrain.water).all(axis=0)
    return level & neighbours(level, False).all(axis=0)


def climbs(terrain, ends):
    """For each wet sample, how far its water must rise on the way to one of the `ends` or the
    edge. It is infinite where no water leads there."""
    wet = is_wet(terrain)
    numbers = np.where(wet, np.cumsum(wet).reshape(wet.shape) - 1, -2)
    around, surface = neighbours(numbers, -1)[:, wet], terrain.water[wet]
    needed = np.append(np.where(ends[wet], surface, np.inf), [np.inf, -np.inf])
    while True:
        lower = np.minimum(needed[:-2], np.maximum(surface, needed[around].min(axis=0)))
        if np.array_equal(lower, needed[:-2]):
            return lower - surface
        needed[:-2] = lower


def overhangs(terrain):
    """For each wet sample, how far its water stands above the dry ground next to it, beyond what
    the water itself falls to its wet neighbours."""
    wet = is_wet(terrain)
    banks = neighbours(np.where(wet, np.inf, terrain.heights), np.inf).min(axis=0)
    rises = np.abs(neighbours(np.where(wet, terrain.water, np.nan), np.nan) - terrain.water)
    return (terrain.water - banks - 1.5 * np.nan_to_num(rises).max(axis=0))[wet]
