"""Making a whole place of any terrain: detail below its grid, water, and land beyond its edge."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector2, checked_argument, integer
from skyvale.gpu import Gpu
from skyvale.scene.georeference import Georeference, degrees_of_middle
from skyvale.scene.terrain import Terrain
from skyvale.world.detail.flats import Flats, find_flats
from skyvale.world.detail.frames import cell_of, frames_for
from skyvale.world.detail.shaping import Samples, shape_frames
from skyvale.world.hydrology import Measured, watered

VERSION = 1  # Saved scenes stand on the ground of a released version, so that never changes.
# Latitudes, and roughly where snow outlasts the summer there. It is highest in the dry subtropics.
_SNOW_LINES = (
    *((-90, 0), (-65, 100), (-55, 800), (-45, 1900), (-35, 3800), (-25, 5800), (-10, 5100)),
    *((0, 4800), (20, 5200), (30, 5300), (38, 4100), (47, 3000), (60, 1700), (70, 1000), (90, 200)),
)


class Place(NamedTuple):
    """A terrain with its rings and its water, and the level of its sea if it has one."""

    terrain: Terrain
    sea_level: float | None


def dressed(
    gpu: Gpu,
    terrain: Terrain,
    seed: int,
    *,
    rain: float = 0.7,
    sea_level: float | None = None,
    detail: bool = True,
    around: Vector2 | None = None,
    version: int = VERSION,
) -> Place:
    """The terrain with eroded detail, lakes, rivers and surroundings. Its samples stay.

    Only under level water does the ground sink: there the samples are the water's surface. Without
    `detail`, or with `water` of its own, no height within its edge changes. Its own surroundings
    are kept. A large terrain has its finest detail `around` an (x, z), by default its centre.
    """
    checked_argument("a landscape's version", integer(1, VERSION), version)
    detail, cell = detail and terrain.water is None, cell_of(terrain)
    holes = terrain.holes if detail else None
    if holes is not None and holes.shape != terrain.heights.shape:
        raise SkyvaleError("Terrain.holes must have the shape of its heights")
    flats = find_flats(terrain.heights, holes, cell) if detail else Flats(terrain.heights)
    if sea_level is None and flats.has_sea:
        sea_level = 0.0
    frames = frames_for(terrain, detail, around or terrain.centre)
    bits = int(np.random.default_rng(seed).integers(1 << 32))
    grids = shape_frames(gpu, Samples(flats.heights, holes, cell, sea_level), frames, bits)
    lakes = flats.lakes
    del flats  # Its heights are as large as the file.

    outer = None
    for frame, heights in zip(frames[:0:-1], grids[:0:-1], strict=True):
        outer = Terrain(heights, *frame.place_on(terrain), surroundings=outer)
    size, centre = frames[0].place_on(terrain)
    land = terrain.replace(heights=grids[0], size=size, centre=centre, surroundings=outer)
    land.georeference = _georeference_of(land, terrain)
    land.snow_line = _snow_line(terrain)
    if terrain.water is None:
        kept = Measured(terrain.replace(holes=holes), lakes)
        land = watered(gpu, land, rain=rain, sea_level=sea_level, keep_samples=kept, seed=seed)
    return Place(land.replace(surroundings=terrain.surroundings or land.surroundings), sea_level)


def _georeference_of(land: Terrain, terrain: Terrain) -> Georeference | None:
    """The terrain's, for another area of it."""
    if (place := terrain.georeference) is None:
        return None
    along = np.array([place.along_x, place.along_z])
    middle = place.middle + np.subtract(land.centre, terrain.centre) / terrain.size @ along
    along_x, along_z = along * np.divide(land.size, terrain.size)[:, None]
    return place.replace(middle=middle, along_x=along_x, along_z=along_z)


def _snow_line(terrain: Terrain) -> float | None:
    if terrain.snow_line is None:
        with contextlib.suppress(SkyvaleError):  # Its place on Earth is not known.
            latitude, _ = degrees_of_middle(terrain.georeference)
            latitudes, heights = np.transpose(_SNOW_LINES)
            return float(np.interp(latitude, latitudes, heights))
    return terrain.snow_line
