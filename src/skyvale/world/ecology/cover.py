"""A terrain's maps of canopy, scree and wetness, from its shape and a biome."""

from __future__ import annotations

import dataclasses
import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from PIL import Image

from skyvale.core.settings import Array, with_arrays
from skyvale.gpu import Commands, Gpu, Readback, Texture
from skyvale.scene.biome import Biome, Woodland
from skyvale.scene.lake import Lake
from skyvale.scene.sea import Sea
from skyvale.scene.sources import remember_sources, sources_of
from skyvale.scene.terrain import COVER_NAMES, Terrain
from skyvale.world.ecology.land import corner_of, grid_texture, land_bindings
from skyvale.world.ecology.land_cover import MAP_NAMES, LandCover
from skyvale.world.grid import Grid, recording, turn_of
from skyvale.world.habitat import fields_of

_COVER = "world/ecology/cover.wgsl"
# The most samples along a side, for each level; and the finest cell in metres, unless that leaves
# under 64 of them.
_DRAINAGE_SIDES, _DRAINAGE_CELL_M = (512, 256, 256), 16.0
_COVER_SIDES, _COVER_CELL_M = (1024, 768, 512), 2.0
_RASTER_SIDES = 2048, 1024, 512  # Under a land cover, which may be finer.
_SHORE_STRIDES = 16, 8, 4, 2, 1  # Cells: they reach past the widest belt round a lake.
_STRIP_ROWS = 512
_STANDS_DEVIATION = 0.31  # Of the pattern of stands.
_NO_FOREST = Woodland(cover=0.0, on_slopes=0.0, by_water=0.0, scrub=0.0)


def covered(
    gpu: Gpu,
    terrain: Terrain,
    biome: Biome,
    lake: Lake | None,
    sea: Sea | None = None,
    land_cover: LandCover | None = None,
    adds_scree: bool = False,
    surfaces: dict[str, Texture] | None = None,
) -> Terrain:
    """A copy of the terrain and its surroundings, with their maps, in the biome's climate.

    A `canopy` or a `scree` that it has already is kept. A `wetness` is added to, and so is `sand`
    along a sea. With `adds_scree`, so is `scree`. `land_cover` overrules them all where it lies.
    `surfaces` are the terrain's `surface_bindings`.
    """
    warmth = biome.warmth
    if land_cover:  # The snow line must lie well above all that it has growing.
        lowest = land_cover.highest_plants() + biome.ground.turf_ends
        warmth = max(warmth, lowest - terrain.bedrocks()[0].snow_line)
    terrain = _warmed(terrain, warmth)
    levels = terrain.levels()
    with recording(gpu) as commands:
        found = []
        for k in range(len(levels)):
            land = land_bindings(gpu, terrain, k, lake, sea, None if k else surfaces)
            found.append(
                _lay_cover(commands, terrain, k, land, biome, (lake, sea), land_cover, adds_scree)
            )
        commands.submit()
        maps = [[grid for each in own for grid in np.moveaxis(each.get(), 2, 0)] for own in found]

    def with_maps(level: Terrain, grids: list[Array]) -> Terrain:
        made: dict[str, Array] = dict(zip(COVER_NAMES, grids, strict=False))
        if not land_cover:
            kept = [name for name in ("canopy", "scree") if getattr(level, name) is not None]
            kept = [name for name in kept if not (adds_scree and name == "scree")]
            for name in kept if sea else [*kept, "sand"]:
                del made[name]
        for name in made.keys() & ("wetness", "sand"):
            made[name] = _with_detail(made[name], getattr(level, name))
        return with_arrays(level, **made)

    with ThreadPoolExecutor() as pool:
        done = list(pool.map(with_maps, levels, maps))
    for inner, outer in itertools.pairwise(done):
        inner.surroundings = outer
    if land_cover:
        remember_sources(done[0], (*sources_of(terrain), *land_cover.sources))
    return done[0]


def _with_detail(made: Array, given: Array | None) -> Array:
    """The greater of two maps, so that a stream or a dune's foot keeps its resolution."""
    if given is None or given.size <= made.size:
        return made
    edged, sides = Image.fromarray(np.pad(made, 1, "edge")), np.array(given.shape[::-1])
    last = np.subtract(made.shape[::-1], 1)
    half = last / (sides - 1) / 2  # Pillow's pixels are areas, and ours are points.
    left, top = np.maximum(1.5 - half, 0)
    right, bottom = np.minimum(1.5 + last + half, edged.size)
    joined = np.empty_like(given)

    def join(first: int) -> None:
        rows = given[first : first + _STRIP_ROWS]
        above, below = np.interp((first, first + len(rows)), (0, len(given)), (top, bottom))
        box = left, above, right, below
        finer = edged.resize(rows.shape[::-1], Image.Resampling.BILINEAR, box)
        np.maximum(np.asarray(finer), rows, out=joined[first : first + _STRIP_ROWS])

    with ThreadPoolExecutor() as pool:  # Pillow lets go of the interpreter while it works.
        list(pool.map(join, range(0, len(given), _STRIP_ROWS)))
    return joined


def _warmed(terrain: Terrain, metres: float) -> Terrain:
    """With its snow line so much higher."""
    outer = None
    for level, rock in zip(terrain.levels()[::-1], terrain.bedrocks()[::-1], strict=True):
        outer = level.replace(snow_line=rock.snow_line + metres, surroundings=outer)
    return outer if metres and outer else terrain


def _lay_cover(
    commands: Commands,
    terrain: Terrain,
    index: int,
    land: dict[str, Any],
    biome: Biome,
    waters: tuple[Lake | None, Sea | None],
    land_cover: LandCover | None,
    adds_scree: bool,
) -> list[Readback]:
    """The level's maps in the order of `COVER_NAMES`, four in each."""
    level, (lake, sea) = terrain.levels()[index], waters

    def grid_of(most: int, finest_m: float) -> Grid:
        longest = max(level.size)
        cell = max(longest / (most - 1), min(finest_m, longest / 63))
        columns, rows = (max(round(side / cell), 1) + 1 for side in level.size)
        seed = (biome.seed ^ biome.seed >> 32) & 0xFFFFFFFF
        grid = Grid(commands, corner_of(terrain, level), cell, (columns, rows), seed)
        grid.shared = land
        grid.step(_COVER, "take_heights")
        return grid

    coarse = _DRAINAGE_SIDES[index], _DRAINAGE_CELL_M
    drainage = grid_of(*coarse)
    loads = drainage.route()
    shores = _distances(drainage, "find_fresh_water", bool(lake) or level.water is not None)
    coasts = _distances(grid_of(*coarse), "find_sea", True) if sea else shores

    cover = grid_of((_RASTER_SIDES if land_cover else _COVER_SIDES)[index], _COVER_CELL_M)
    covers = cover.buffer()
    flags = {"finds_scree": adds_scree or level.scree is None, "has_sea": sea is not None}
    own = {"woodland": _members(biome.woodland or _NO_FOREST) | flags, "covers": covers}
    drained = {"drainage_grid": drainage.grid, "loads": loads, "shores": shores, "coasts": coasts}
    cover.run(_COVER, "lay_cover", fields=fields_of(biome), **drained, **own)
    made = [covers]
    if land_cover:
        made.append(cover.buffer())
        own["raster"] = {
            "corner": corner_of(terrain, land_cover.over),
            "size": land_cover.over.size,
        }
        for name, grid in zip(MAP_NAMES, land_cover.maps, strict=True):
            own[f"raster_{name}"] = grid_texture(commands.gpu, grid, "r8unorm")
        cover.run("world/ecology/land_cover.wgsl", "obey_raster", snows=made[1], **own)
    return [commands.read(each, (*cover.sides[::-1], 4), np.uint8) for each in made]


def _distances(grid: Grid, find: str, is_there: bool) -> Texture:
    """Metres to the water that the kernel `find` marks. They take the place of the heights."""
    grid.step(_COVER, find)
    for stride in _SHORE_STRIDES if is_there else ():
        grid.step(_COVER, "spread_shores", turn=turn_of(stride))
    return grid.heights


def _members(woodland: Woodland) -> dict[str, Any]:
    cover = min(max(woodland.cover, 1e-9), 1 - 1e-9)
    same = {each.name: getattr(woodland, each.name) for each in dataclasses.fields(woodland)}
    del same["cover"]
    return same | {
        "favour": _STANDS_DEVIATION * math.log(cover / (1 - cover)) / 1.7,  # The logistic fit.
        "steepest": math.tan(math.radians(woodland.steepest)),
    }
