"""The six lands. A seed picks one of a land's forms, and one pipeline shapes them all."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.cache import cached_arrays, code_digest
from skyvale.core.settings import Array, checked_argument, integer, one_of, with_arrays
from skyvale.gpu import Gpu
from skyvale.scene.terrain import Terrain
from skyvale.world.lands.forms import RECIPES
from skyvale.world.lands.forms.rocks import BEDDING
from skyvale.world.lands.layout import Layout, lay_out
from skyvale.world.lands.shaping import shape_land, sizes_of
from skyvale.world.lands.strata import beds_of

LANDS = tuple(RECIPES)
VERSION = 1  # Saved scenes stand on the ground of a released version, so that never changes.
_LOWEST_SNOW_M = 850.0  # Above the river, which then has trees along it.


class Land(NamedTuple):
    """A dry terrain, with the sea, the biome and the rain (from 0 to 1) that usually go with it."""

    terrain: Terrain
    sea_level: float | None
    biome: str
    rain: float


def make_land(gpu: Gpu, name: str, seed: int = 0, version: int = VERSION) -> Land:
    """One of the `LANDS`, from the cache if it is there."""
    layout = layout_of(name, seed, version)
    code = code_digest("world/*.*", "world/lands/**/*.wgsl", "world/lands/**/*.py", "gpu/library/*")
    maker = str(gpu.adapter), gpu.adapter.driver  # Each rounds in its own way.
    grids = cached_arrays((name, seed, version, code, maker), lambda: shape_land(gpu, layout))
    sea_level = 0.0 if layout.form.shore else None
    return Land(_terrain(layout, grids), sea_level, RECIPES[name].biome, RECIPES[name].rain)


def layout_of(name: str, seed: int, version: int = VERSION) -> Layout:
    forms = RECIPES[checked_argument("a land", one_of(*LANDS), name)].forms
    seed = checked_argument("a land's seed", integer(0, 2**64 - 1), seed)
    checked_argument("a land's version", integer(1, VERSION), version)
    return lay_out(forms[seed % len(forms)], f"{name} {seed}")


def _terrain(layout: Layout, grids: dict[str, Array]) -> Terrain:
    def square(index: int, size: float) -> Terrain:
        scree, sand = grids[f"scree{index}"], grids[f"sand{index}"]
        is_sandy = layout.form.shore or layout.form.dunes
        own = {
            "heights": grids[f"heights{index}"],
            "scree": scree,
            "sand": sand if is_sandy else None,
        }
        return with_arrays(Terrain(np.zeros((2, 2)), (size, size)), **own)

    inner, middle, far = map(square, range(3), sizes_of(layout.form))
    inner.snow_line = max(float(inner.heights[::8, ::8].max()) - layout.snow, _LOWEST_SNOW_M)
    inner.rock_color, inner.strata_dip = layout.rock_color, layout.dip
    inner.bedding = BEDDING[layout.rock_color]
    inner.beds = beds_of(layout, grids["bed tops"].tolist())
    inner.surroundings, middle.surroundings = middle, far
    return inner
