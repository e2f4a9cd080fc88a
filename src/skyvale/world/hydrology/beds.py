"""Drawing rivers and lakes into a level's grids."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from skyvale.core.settings import Array, with_arrays
from skyvale.gpu import Buffer, Commands, Gpu, Texture
from skyvale.gpu.wgsl import count_of
from skyvale.scene.terrain import Terrain
from skyvale.world.ecology.land import grid_texture
from skyvale.world.hydrology.level import Level, gaps_of
from skyvale.world.hydrology.rivers import Rivers

_BEDS = "world/hydrology/beds.wgsl"
_TILE, _ROW = count_of(_BEDS, "TILE"), count_of(_BEDS, "ROW")
_MAP_SIDE = 1024  # Of gravel and wetness, at most, unless the terrain's own maps are finer.


def cut_beds(
    commands: Commands, level: Level, rivers: Rivers, waters: Array, rain: float
) -> Callable[[], Terrain]:
    """Record the work, and give what makes the new level once that is submitted.

    `waters` are as in beds.wgsl.
    """
    gpu, terrain = commands.gpu, level.terrain
    reaches = _reaches(rivers)
    listed, tiles = _lists(reaches, level)
    has_water = bool(rain or level.has_lakes)
    if not (has_water or len(tiles)):
        return terrain.replace
    sides = terrain.heights.shape[::-1]
    given = [grid.shape[::-1] for grid in (terrain.scree, terrain.wetness) if grid is not None]
    map_sides = tuple(np.max([np.minimum(sides, _MAP_SIDE), *given], axis=0).tolist())
    heights, water = Texture(gpu, sides, "r32float"), Texture(gpu, sides, "r32float")
    river_covers = Texture(gpu, sides, "rgba8unorm")
    words, rows = -(-map_sides[0] // 4), map_sides[1]
    covers = Buffer(gpu, 8 * words * rows)
    shared = level.bindings | {
        "climate": {"rain": rain},
        "maps": {"sides": map_sides},
        "reaches": _table(gpu, reaches.reshape(-1, 4), "rgba32float"),
        "listed": _table(gpu, listed[:, None], "r32uint"),
        "tiles": _table(gpu, tiles, "rgba32uint"),
        "waters": Texture(gpu, waters.shape[1::-1], "rgba32float").write(np.tile(waters, 2)),
        "given_scree": grid_texture(gpu, terrain.scree, "r8unorm"),
        "given_wetness": grid_texture(gpu, terrain.wetness, "r8unorm"),
        "new_ground": heights,
        "new_water": water,
    }
    in_tiles = _TILE * _ROW, _TILE * (len(tiles) // _ROW + 1)
    commands.dispatch(gpu.kernel(_BEDS, "fill_lakes"), sides, shared)
    commands.dispatch(gpu.kernel(_BEDS, "cut_beds"), in_tiles, shared, new_covers=river_covers)
    join = gpu.kernel(_BEDS, "join_covers")
    commands.dispatch(join, (words, rows), shared, river_covers=river_covers, joined_covers=covers)
    new_ground = commands.read_texture(heights)
    new_covers = commands.read(covers, (2, rows, 4 * words), np.uint8)
    new_water = commands.read_texture(water) if has_water else None

    def finished() -> Terrain:
        return with_arrays(
            terrain,
            heights=new_ground.get()[..., 0],
            water=new_water.get()[..., 0] if new_water else None,
            scree=new_covers.get()[0, :, : map_sides[0]],
            wetness=new_covers.get()[1, :, : map_sides[0]],
        )

    return finished


def _reaches(rivers: Rivers) -> Array:
    """Rows of `Reach`."""
    water = rivers.surfaces, rivers.widths / 2
    values = *water, rivers.depths, rivers.bends, rivers.margins, rivers.bars
    pairs = [end for each in values for end in (each, each[rivers.down])]
    rows = np.column_stack([rivers.places, rivers.places[rivers.down], *pairs])
    return np.asarray(rows[rivers.down != np.arange(len(rows))], np.float32)


def _lists(reaches: Array, level: Level) -> tuple[Array, Array]:
    """`listed` and `tiles` of beds.wgsl."""
    gaps = gaps_of(level.terrain)
    tile, tiles = _TILE * np.divide(level.terrain.size, gaps), gaps // _TILE + 1
    start, end = reaches[:, 0:2] - level.bounds[:2], reaches[:, 2:4] - level.bounds[:2]
    half_widths = np.maximum(reaches[:, 6:8], level.spacing)
    extents = (half_widths + reaches[:, 12:14]).max(axis=1, keepdims=True)
    first = np.clip(np.floor((np.minimum(start, end) - extents) / tile), 0, tiles).astype(int)
    past = np.clip(np.ceil((np.maximum(start, end) + extents) / tile), 0, tiles).astype(int)
    counts = np.prod(past - first, axis=1)
    owners = np.repeat(np.arange(len(reaches)), counts)
    nth = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    rows, columns = np.divmod(nth, (past - first)[owners, 0])
    numbers = (first[owners, 1] + rows) * tiles[0] + first[owners, 0] + columns
    sizes = np.bincount(numbers)
    used = np.flatnonzero(sizes)
    ends = np.cumsum(sizes[used])
    entries = np.column_stack([used % tiles[0], used // tiles[0], ends - sizes[used], ends])
    return np.sort(numbers << 32 | owners) & 0xFFFFFFFF, entries


def _table(gpu: Gpu, entries: Array, format: str) -> Texture:
    """A software driver reads a texture faster than a buffer."""
    rows = len(entries) // _ROW + 1
    padded = np.pad(entries, ((0, rows * _ROW - len(entries)), (0, 0)))
    return Texture(gpu, (_ROW, rows), format).write(padded.reshape(rows, _ROW, -1))
