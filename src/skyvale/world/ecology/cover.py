"""A terrain's maps of canopy, scree and wetness, from its shape and a biome."""

from __future__ import annotations

import dataclasses
import math
from typing import Any

import numpy as np
from PIL import Image

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Gpu, Readback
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
) -> Terrain:
    """A copy of the terrain and its surroundings, with their maps, in the biome's climate.

    A `canopy` or a `scree` that it has already is kept. A `wetness` is added to, and so is `sand`
    along a sea. With `adds_scree`, so is `scree`. `land_cover` overrules them all where it lies.
    """
    warmth = biome.warmth
    if land_cover:  # The snow line must lie well above all that it has growing.
        lowest = land_cover.highest_plants() + biome.ground.turf_ends
        warmth = max(warmth, lowest - terrain.bedrocks()[0].snow_line)
    terrain = _warmed(terrain, warmth)
    levels = terrain.levels()
    with recording(gpu) as commands:
        found = [
            _lay_cover(commands, terrain, k, biome, lake, sea, land_cover, adds_scree)
            for k in range(len(levels))
        ]
        commands.submit()
        maps = [[grid for each in own for grid in np.moveaxis(each.get(), 2, 0)] for own in found]
    outer = None
    for level, grids in zip(levels[::-1], maps[::-1], strict=True):
        made = dict(zip(COVER_NAMES, grids, strict=False))
        if not land_cover:
            kept = [name for name in ("canopy", "scree") if getattr(level, name) is not None]
            kept = [name for name in kept if not (adds_scree and name == "scree")]
            for name in kept if sea else [*kept, "sand"]:
                del made[name]
        for name in made.keys() & ("wetness", "sand"):
            made[name] = _with_detail(made[name], getattr(level, name))
        outer = level.replace(**made, surroundings=outer)
    assert outer is not None
    if land_cover:
        remember_sources(outer, (*sources_of(terrain), *land_cover.sources))
    return outer


def _with_detail(made: Array, given: Array | None) -> Array:
    """The greater of two maps, so that a stream or a dune's foot keeps its resolution."""
    if given is None or given.size <= made.size:
        return made
    edged, sides = Image.fromarray(np.pad(made, 1, "edge")), np.array(given.shape[::-1])
    last = np.subtract(made.shape[::-1], 1)
    half = last / (sides - 1) / 2  # Pillow's pixels are areas, and ours are points.
    box = (*np.maximum(1.5 - half, 0), *np.minimum(1.5 + last + half, edged.size))
    finer = edged.resize(given.shape[::-1], Image.Resampling.BILINEAR, box)
    return np.asarray(np.maximum(np.asarray(finer), given))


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
    biome: Biome,
    lake: Lake | None,
    sea: Sea | None,
    land_cover: LandCover | None,
    adds_scree: bool,
) -> list[Readback]:
    """The level's maps in the order of `COVER_NAMES`, four in each."""
    level, shared = terrain.levels()[index], land_bindings(commands.gpu, terrain, index, lake, sea)

    def grid_of(most: int, finest_m: float) -> Grid:
        longest = max(level.size)
        cell = max(longest / (most - 1), min(finest_m, longest / 63))
        columns, rows = (max(round(side / cell), 1) + 1 for side in level.size)
        seed = (biome.seed ^ biome.seed >> 32) & 0xFFFFFFFF
        grid = Grid(commands, corner_of(terrain, level), cell, (columns, rows), seed)
        grid.shared = shared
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


def _distances(grid: Grid, find: str, is_there: bool) -> Buffer:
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
