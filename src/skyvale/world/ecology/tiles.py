"""The biome's plants and stones beyond a terrain's planted square, a tile at a time."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.gpu import Commands, Gpu
from skyvale.scene.origin import terrain_origin
from skyvale.scene.scene import Scene
from skyvale.scene.species import Species
from skyvale.scene.trees import MAX_TREES
from skyvale.world.ecology.land import corner_of, land_bindings, planted_square
from skyvale.world.ecology.scatter import MOST_WINDOWS, Scatterer, Things, empty_trees
from skyvale.world.grid import recording

Tile = tuple[int, int]  # Its column and row, from the planted square's least corner.

MOST_IN_A_TILE = 1 << 17  # As dense as the most trees that a scene may have on 8 km.
FIRST_FAR_ID = 1 << 25  # After those of `scene.trees`.
_IDS_ACROSS = math.isqrt((2**32 - FIRST_FAR_ID) // MOST_IN_A_TILE)  # Tiles, before ids repeat.
_USUAL_TILE_M = 1024.0
_MARGIN_M = 48.0  # Trees this far outside a tile crowd those in it, and have companions there.
_SLIVER_M = 0.01  # Rounding, where a tile's edge lies on that of a level.


def far_trees_side(scene: Scene) -> float | None:
    """`Trees.scatter_beyond`, if the scene has anything to scatter and a land for it."""
    trees = scene.trees
    return trees.scatter_beyond if trees and scene.terrain and scene.biome.communities else None


def far_species(scene: Scene) -> tuple[Species, ...]:
    """What each number in the tiles stands for. The trees' own take the place of the biome's."""
    if scene.trees is None or far_trees_side(scene) is None:
        return ()
    own = {each.name: each for each in scene.trees.own_species}
    return tuple(own.get(each.name, each) for each in empty_trees(scene.biome).species_list)


def first_id(tile: Tile) -> int:
    """That of its first thing in `frame.instances`. The others follow in order."""
    column, row = (each % _IDS_ACROSS for each in tile)
    return FIRST_FAR_ID + (row * _IDS_ACROSS + column) * MOST_IN_A_TILE


class Tiles:
    """Those of a scene as it is now. Places count from the terrain's origin.

    Attributes:
        square: The least x and z of what `scene.trees` cover, and the greatest.
        size: Of a tile. A whole number of them fill a large square.
    """

    def __init__(self, gpu: Gpu, scene: Scene, side: float) -> None:
        terrain = scene.terrain
        assert terrain is not None
        self._gpu, self._biome, self._terrain = gpu, scene.biome, terrain
        self._bind = functools.partial(land_bindings, gpu, terrain, lake=scene.lake, sea=scene.sea)
        self._lands: dict[int, dict[str, Any]] = {}
        self._commands: Commands | None = None
        self._scatterer: Scatterer | None = None
        low, high = planted_square(terrain, side)
        self.square, across = np.concatenate([low, high]), np.rint((high - low) / _USUAL_TILE_M)
        self.size = np.where(across > 1, (high - low) / np.maximum(across, 1), _USUAL_TILE_M)
        corners = [(corner_of(terrain, level), level.size) for level in terrain.levels()]
        self._levels = [np.concatenate([least, np.add(least, size)]) for least, size in corners]

    def bounds(self, tiles: Array) -> Array:
        """For N × 2 tiles, N × 4 as in `square`."""
        corners = self.square[:2] + np.stack([tiles, tiles + 1], axis=1) * self.size
        return np.reshape(corners, (-1, 4))

    def height_at(self, x: Array, z: Array) -> Array:
        east, _, south = terrain_origin(self._terrain)
        return np.asarray(self._terrain.height_at(x + east, z + south))

    def height_range(self) -> Vector2:
        """Of every fourth row."""
        grids = [level.heights[::4] for level in self._terrain.levels()]
        return float(min(map(np.min, grids))), float(max(map(np.max, grids)))

    def levels_under(self, bounds: Array) -> Array:
        """For each level and each of these tiles, whether anything is scattered there."""
        levels = np.array(self._levels)[:, None]
        lows = np.maximum(bounds[:, :2], levels[..., :2]) + _SLIVER_M
        highs = np.minimum(bounds[:, 2:], levels[..., 2:]) - _SLIVER_M
        found = (lows < highs).all(axis=2)
        for index, finer in enumerate([self.square, *self._levels[:-1]]):
            is_covered = (lows[index:] >= finer[:2]) & (highs[index:] < finer[2:])
            found[index:] &= ~is_covered.all(axis=2)
        return np.asarray(found)

    def scattered(self, tiles: Sequence[Tile]) -> Iterator[tuple[Things, int]]:
        """For each: its things and then those of its margin, and how many are its own.

        Species are numbered as in `empty_trees(biome)`.
        """
        window_hectares = math.prod(self.size + 2 * _MARGIN_M) / 1e4
        most = (
            sum(x.density * (1 + x.companions) for x in self._biome.communities) * window_hectares
        )
        batch = int(np.clip(0.9 * MAX_TREES / most, 1, MOST_WINDOWS))
        for first in range(0, len(tiles), batch):
            yield from self._batch(self.bounds(np.array(tiles[first : first + batch])))

    def free_buffers(self) -> None:
        """Those that scattering works in. The next tiles make them again."""
        self._commands = self._scatterer = None

    def _batch(self, bounds: Array) -> list[tuple[Things, int]]:
        under, windows = self.levels_under(bounds), bounds + _MARGIN_M * np.array([-1, -1, 1, 1])
        parts: list[list[Things]] = [[] for _ in bounds]
        with recording(self._gpu, self._commands) as commands:
            sides = self.size + 2 * _MARGIN_M
            scatterer = self._scatterer or Scatterer(self._gpu, self._biome, sides)
            self._commands, self._scatterer = commands, scatterer
            for level in np.flatnonzero(under.any(axis=1)).tolist():
                if level not in self._lands:
                    self._lands[level] = self._bind(level)
                which = np.flatnonzero(under[level])
                made = scatterer.over(commands, self._lands[level], windows[which])
                for tile, things in zip(which, made, strict=True):
                    for finer in np.flatnonzero(under[:level, tile]):
                        things = things.where(
                            ~_within(things.positions[:, ::2], self._levels[finer])
                        )
                    parts[tile].append(things)
        return [
            self._own_first(Things.joined(x), own) for x, own in zip(parts, bounds, strict=True)
        ]

    def _own_first(self, things: Things, bounds: Array) -> tuple[Things, int]:
        places = np.asfortranarray(things.positions[:, ::2])  # Its columns compare faster.
        is_own = _within(places, bounds) & ~_within(places, self.square)
        if np.count_nonzero(is_own) > MOST_IN_A_TILE:  # They are thinned evenly.
            is_own &= things.seeds < np.sort(things.seeds[is_own])[MOST_IN_A_TILE]
        return things.taken(np.argsort(~is_own, kind="stable")), int(np.count_nonzero(is_own))


def _within(places: Array, bounds: Array) -> Array:
    (x, z), (west, north, east, south) = places.T, bounds
    return np.asarray((x >= west) & (x < east) & (z >= north) & (z < south))
