"""A raster of land cover, which overrules the ecology where it knows what grows."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.files import FileName, checked_path
from skyvale.core.settings import Array, checked_argument, one_of, shaped
from skyvale.formats.elevation.codes import read_codes
from skyvale.formats.elevation.grid import MAX_SIDE, MapPlace, is_terrain_shape
from skyvale.scene.terrain import Terrain

MAP_NAMES = "known", "canopy", "scree", "wetness", "sand", "snow"
# What each class makes of those maps. Scrub has the canopy of a forest's edge, and water is
# gravel so wet that a stream covers it.
CLASSES = {
    "forest": (1, 1.0, 0, 0, 0, 0),
    "scrub": (1, 0.3, 0, 0, 0, 0),
    "grass": (1, 0, 0, 0, 0, 0),
    "wetland": (1, 0, 0, 0.8, 0, 0),
    "bare": (1, 0, 1, 0, 0, 0),
    "sand": (1, 0, 0, 0, 1, 0),
    "snow": (1, 0, 1, 0, 0, 1),
    "water": (1, 0, 1, 1.0, 0, 0),
    "unknown": (0, 0, 0, 0, 0, 0),
}
# ESA WorldCover's legend. Cropland (40), towns (50) and moss (100) are drawn as grass.
WORLD_COVER = {
    **{0: "unknown", 10: "forest", 20: "scrub", 30: "grass", 40: "grass", 50: "grass"},
    **{60: "bare", 70: "snow", 80: "water", 90: "wetland", 95: "forest", 100: "grass"},
}
_LISTED_CODES = 12  # At most, in a message.
_HIGHEST_TURF = 0.98  # The quantile of the heights of plants that counts as their limit.


class LandCover(NamedTuple):
    """`maps` are `MAP_NAMES` × rows × columns of bytes, `over` a terrain from corner to corner."""

    maps: Array
    sources: tuple[Path, ...]
    over: Terrain

    def highest_plants(self) -> float:
        """The height up to which it has anything growing, or -inf."""
        terrain, step = self.over, max(self.maps.shape) // 256 + 1
        known, _, scree, *_ = self.maps[:, ::step, ::step]
        rows, columns = np.nonzero((known > 0) & (scree == 0))
        u, v = step * columns / (self.maps.shape[2] - 1), step * rows / (self.maps.shape[1] - 1)
        x, z = (terrain.centre + (np.column_stack([u, v]) - 0.5) * terrain.size).T
        return float(np.quantile(terrain.height_at(x, z), _HIGHEST_TURF)) if len(x) else -np.inf


def land_cover_of(
    terrain: Terrain, raster: ArrayLike | FileName, classes: Mapping[Any, str] | None = None
) -> LandCover:
    """From a grid or a file of codes, and the class of each code: by default WorldCover's."""
    table = checked_argument(
        "land_cover_classes", _table, WORLD_COVER if classes is None else classes
    )
    name, sources = "land_cover", tuple[Path, ...]()
    if isinstance(raster, str | os.PathLike):
        path, at = checked_path(name, raster), terrain.georeference
        place = MapPlace(at.middle, at.along_x, at.along_z, at.crs, at.north) if at else None
        (raster, sources), name = read_codes(path, place), str(path)
    codes = checked_argument(name, _codes, raster)
    found = np.unique(codes)
    found = found[~np.isnan(found)]
    if strange := [f"{code:g}" for code in found.tolist() if code not in table]:
        whose = "land_cover_classes" if classes is not None else "ESA WorldCover's legend"
        raise SkyvaleError(
            f"{name} has codes that are not in {whose}: {', '.join(strange[:_LISTED_CODES])}"
            f"{' and more' * (len(strange) > _LISTED_CODES)}; give the class of each in "
            f"land_cover_classes, from {', '.join(CLASSES)}"
        )
    names = [*(table[code] for code in found.tolist()), "unknown"]  # NaN sorts last.
    values = np.rint(255 * np.array([CLASSES[each] for each in names])).astype(np.uint8)
    return LandCover(values.T.take(np.searchsorted(found, codes), axis=1), sources, terrain)


def _codes(value: Any) -> Array:
    wanted = f"a grid of codes with 2 to {MAX_SIDE} rows and columns"
    given = shaped(value, is_terrain_shape, wanted)
    if given.dtype.kind not in "iubf":
        raise ValueError(wanted)
    return np.asarray(np.ma.filled(given.astype(np.float32), np.nan))


def _table(value: Any) -> dict[float, str]:
    """Keys may be text, as a scene file's are."""
    if not isinstance(value, Mapping):
        raise ValueError("a mapping from codes to classes, such as {5: 'forest'}")
    table = {}
    for code, name in value.items():
        try:
            key = float(code)
        except (TypeError, ValueError):
            raise SkyvaleError(f"a code of land cover is a number, not {brief(code)}") from None
        table[key] = checked_argument(f"the class of code {key:g}", one_of(*CLASSES), name)
    return table
