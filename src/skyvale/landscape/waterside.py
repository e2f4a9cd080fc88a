"""What lies and grows along the lake and the streams."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.landscape.site import (
    BOULDER,
    LOG,
    NEAR_M,
    REED,
    SHRUB,
    Site,
    Things,
    families,
    in_view,
)
from skyvale.scene.settings import Array

_LANDING_M = 22.0  # Half the width of the open beach that lies straight ahead.


def _water_line(site: Site) -> Array:
    """N × 2 places on the lake's edge."""
    heights = site.terrain.heights[::2, ::2]
    wet = heights < site.water_level + 0.15
    row, column = np.divmod(np.flatnonzero(wet[:-1, :-1] != wet[1:, 1:]), len(wet) - 1)
    start, end = heights[row, column], heights[row + 1, column + 1]
    crossings = np.array([column, row]) + (site.water_level + 0.15 - start) / (end - start)
    shares = crossings.T * 2 / (len(site.terrain.heights) - 1) - 0.5
    return np.asarray(shares * site.terrain.size + site.terrain.centre)


def shore(site: Site, rng: Generator) -> Things:
    """Stones, driftwood and thickets along the water's edge, in stretches."""
    places = np.repeat(_water_line(site), 7, axis=0)
    x, z = (places + rng.laplace(0, 3.5, places.shape)).T
    kind, size = rng.random((2, len(x)))
    stretch = site.patches(x + 20 * kind, z + 20 * size, 27.0)
    choices = [kind < 0.04, (stretch < 0.35) | (kind < 0.15)]
    sizes = np.select(
        choices, [5 + 12 * size, 0.25 + 1.5 * size**5], 0.7 + 9 * size**2 * (stretch - 0.4)
    )
    keep = choices[1] | (stretch > 0.68)
    return site.place(
        x[keep], z[keep], np.select(choices, [LOG, BOULDER], SHRUB)[keep], sizes[keep]
    )


def reed_beds(site: Site, rng: Generator) -> Things:
    """Reeds in the shallows, sedge on the bank, and willows beside them."""
    places = np.repeat(_water_line(site), 24, axis=0)
    x, z = (places + rng.normal(0, 6.0, places.shape)).T
    off_x, off_z, chance, size = rng.random((4, len(x)))
    stretch = site.patches(x + 16 * off_x, z + 16 * off_z, 38.0)
    above = site.terrain.height_at(x, z) - site.water_level
    aside, ahead = in_view(site, x, z)
    is_willow = (chance < 0.25) & (np.abs(stretch - 0.52) < 0.1)
    keep = is_willow | ((stretch > 0.55) & (above < 1.4 * chance**2))
    keep &= (np.abs(aside) > _LANDING_M) | (ahead > 400)
    reeds = np.clip(2.3 - 1.6 * above, 0.9, 2.7) * (0.6 + 0.35 * stretch + 0.2 * size)
    heights = np.where(is_willow, 1.2 + 4 * size**2, reeds)
    return site.place(x[keep], z[keep], np.where(is_willow, SHRUB, REED)[keep], heights[keep])


def river_banks(site: Site, rng: Generator) -> Things:
    """Stones in the streams and on their bars, and willow scrub beside them."""
    x, z = site.around(rng, 60_000, 60.0, NEAR_M)
    wet = np.flatnonzero(site.terrain.cover_at("wetness", x, z) > 0.81)
    x, z = np.repeat([x[wet], z[wet]], 3, axis=1) + rng.normal(0, 4, (2, 3 * len(wet)))
    x, z, sizes = families(rng, x, z, 0.3 + 1.3 * rng.random(len(x)) ** 5, 3.5)
    is_gravel = site.terrain.cover_at("scree", x, z) > 0.45
    kinds = np.where(is_gravel, BOULDER, SHRUB)
    things = site.place(x, z, kinds, np.where(is_gravel, sizes, 3.2 * sizes))
    return things.where((things.species == BOULDER) | (things.heights > 1.0))
