"""A land's plants and boulders as upright cylinders, for keeping cameras and objects clear."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.trees import Trees
from skyvale.world.roaming.obstacles import shape_of

_STRIP_M = 8.0  # They are sorted into strips along z, whose numbers fit 16 bits.
_CLEARANCE_M = 0.8
_TREE_M, _BOULDER_M = 6.0, 0.9  # The least heights of subjects.
_SOME = 20_000


class Plants:
    def __init__(self, trees: Trees) -> None:
        self._trees, (self._species, self._heights, _) = trees, trees.per_tree()
        self._widths, self._rises, _ = np.array([*map(shape_of, trees.species_list)]).T
        x = trees.positions[:, 0]
        self._west = float(x.min()) if len(x) else 0.0
        strips = ((x - self._west) * (1 / _STRIP_M)).astype(np.uint16)
        self._order = np.argsort(strips, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(strips)))
        self._widest = 0.5 * float(self._heights.max(initial=0.0))

    def some(self, random: Generator, low: Array, high: Array) -> tuple[Array, Array]:
        """Places, x + zi, of trees and of boulders between two corners."""
        count = len(self._heights)
        rows = random.integers(max(count, 1), size=_SOME if count else 0)
        feet, heights = self._trees.positions[rows, ::2], self._heights[rows]
        inside = ((feet > low) & (feet < high)).all(axis=1)
        listed, species = self._trees.species_list, self._species[rows]
        is_tree = np.array([not each.is_solid for each in listed])[species] & (heights > _TREE_M)
        is_boulder = np.array([each.label == "boulder" for each in listed])[species]
        places = feet @ (1, 1j)
        return places[inside & is_tree], places[inside & is_boulder & (heights > _BOULDER_M)]

    def hold(self, points: Array) -> bool:
        """Whether any of N × 3 points lies in one, or close by."""
        places, radii, tops = self.near(points)
        inside = np.abs(places - (points[:, ::2] @ (1, 1j))[:, None]) < radii + _CLEARANCE_M
        return bool((inside & (points[:, 1:2] < tops + _CLEARANCE_M)).any())

    def height_over(self, point: Array) -> float:
        """How far those that cover a point rise above it."""
        places, radii, tops = self.near(point[None])
        covers = np.abs(places - complex(*point[::2])) <= radii
        return float((tops[covers] - point[1]).max(initial=0.0))

    def near(self, points: Array) -> tuple[Array, Array, Array]:
        """The places, radii and tops of those that may reach into the box round N × 3 points."""
        low, high = points.min(axis=0) - self._widest, points.max(axis=0) + self._widest
        strips = (np.array([low[0], high[0]]) - self._west) // _STRIP_M + (0, 1)
        first, last = self._starts[strips.clip(0, len(self._starts) - 1).astype(int)]
        rows = self._order[first:last]
        z = self._trees.positions[rows, 2]
        rows = rows[(z > low[2]) & (z < high[2])]
        feet, heights, species = (
            self._trees.positions[rows],
            self._heights[rows],
            self._species[rows],
        )
        tops = feet[:, 1] + self._rises[species] * heights
        return feet[:, ::2] @ (1, 1j), self._widths[species] * heights, tops
