"""A `Habitat` as habitat.wgsl reads it."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np

from skyvale.scene.biome import Biome
from skyvale.scene.habitat import FADES, Habitat

# The order of the bands in `suitability`.
_BANDS = (
    *("elevation", "above_snow_line", "above_water", "slope"),
    *("wetness", "canopy", "scree", "patches"),
    *("sand", "sun", "fields", "field_border"),
)
_ENDLESS = 1e12
_SHARPEST = 1e-5  # The narrowest fade, in a band's own unit.


def seed_of(*names: object) -> int:
    """32 bits that follow from names and numbers, and from no table's order."""
    return zlib.crc32(repr(names).encode())


def fields_of(biome: Biome) -> dict[str, Any]:
    """The members of WGSL's `Fields`."""
    return {"size": biome.field_size, "seed": seed_of(biome.seed, "fields")}


def habitat_record(habitat: Habitat, seed: int) -> tuple[Any, ...]:
    """The members of WGSL's `Habitat`. `seed` is the biome's."""
    edges = np.array([_edges(habitat, name) for name in _BANDS])
    starts, risen, falling, ends = edges.T.reshape(4, -1, 4)
    rises, falls = (1 / np.maximum(gap, _SHARPEST) for gap in (risen - starts, ends - falling))
    middles = edges[_BANDS.index("patches")].reshape(2, 2).mean(axis=1).clip(0, 1)
    return (
        starts,
        rises,
        ends,
        falls,
        1 / habitat.patch_size,
        habitat.slope_lift,
        seed_of(seed, habitat.patch_size),
        middles[1] - middles[0],
    )


def _edges(habitat: Habitat, name: str) -> list[float]:
    """Where a band starts, is whole, starts to fall, and ends."""
    band = getattr(habitat, name) or (-np.inf, np.inf)
    edges = [min(max(float(x), -_ENDLESS), _ENDLESS) for x in band]
    if len(edges) == 2:
        edges = [edges[0] - FADES[name], *edges, edges[1] + FADES[name]]
    if name == "slope":  # As minus the normal's y, which costs no arc cosine. Level ground is -1.
        edges = [-np.cos(np.radians(min(x, 180))) if x > 0 else x - 1.001 for x in edges]
    if name == "sun":  # As the normal's z.
        edges = [np.sin(np.radians(x)) if abs(x) < 90 else x for x in edges]
    return list(edges)
