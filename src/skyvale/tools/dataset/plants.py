"""A land's plants and boulders as upright cylinders, for keeping cameras and objects clear."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.scene.trees import Trees
from skyvale.world.roaming.obstacles import shape_of

_ACROSS = 256  # They are sorted into cells, whose numbers fit 16 bits.
_CLEARANCE_M = 0.8
_TREE_M, _BOULDER_M = 6.0, 0.9  # The least heights of subjects.
_SOME = 20_000


class Plants:
    def __init__(self, trees: Trees) -> None:
        self._trees, (self._species, self._heights, _) = trees, trees.per_tree()
        self._widths, self._rises, _ = np.array([*map(shape_of, trees.species_list)]).T
        x, z = (np.ascontiguousarray(each) for each in trees.positions.T[::2])
        self._corner = [float(each.min()) if len(each) else 0.0 for each in (x, z)]
        x, z = x - self._corner[0], z - self._corner[1]
        self._cell = max(float(x.max(initial=1.0)), float(z.max(initial=1.0))) / (_ACROSS - 1)
        column, row = ((each * (1 / self._cell)).astype(np.uint16) for each in (x, z))
        cells = column * _ACROSS + row
        self._order = np.argsort(cells, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(cells, minlength=_ACROSS**2)))
        self._widest = 0.5 * float(self._heights.max(initial=0.0))

    def some(self, random: Generator, low: Array, high: Array) -> tuple[Array, Array]:
        """Places, x + zi, of trees and of boulders between two corners."""
        count = len(self._heights)
        rows = random.integers(max(count, 1), size=_SOME if count else 0)
        feet, heights = self._trees.positions[rows], self._heights[rows]
        inside = ((feet[:, ::2] > low) & (feet[:, ::2] < high)).all(axis=1)
        listed, species = self._trees.species_list, self._species[rows]
        is_tree = np.array([not each.is_solid for each in listed])[species] & (heights > _TREE_M)
        is_boulder = np.array([each.label == "boulder" for each in listed])[species]
        places = _places(feet)
        return places[inside & is_tree], places[inside & is_boulder & (heights > _BOULDER_M)]

    def hold(self, points: Array) -> bool:
        """Whether any of N × 3 points lies in one, or close by."""
        places, radii, tops = self.near(points)
        inside = np.abs(places - _places(points)[:, None]) < radii + _CLEARANCE_M
        return bool((inside & (points[:, 1:2] < tops + _CLEARANCE_M)).any())

    def height_over(self, point: Array) -> float:
        """How far those that cover a point rise above it."""
        places, radii, tops = self.near(point[None])
        covers = np.abs(places - complex(*point[::2])) <= radii
        return float((tops[covers] - point[1]).max(initial=0.0))

    def near(self, points: Array) -> tuple[Array, Array, Array]:
        """The places, radii and tops of those that may reach into the box round N × 3 points."""
        x, _, z = points.T.tolist()
        (west, east), (north, south) = map(self._cells_round, (x, z), self._corner)
        columns = range(west * _ACROSS, east * _ACROSS, _ACROSS)
        starts, order = self._starts, self._order
        rows = np.concatenate([order[starts[at + north] : starts[at + south]] for at in columns])
        feet, heights, species = (
            self._trees.positions[rows],
            self._heights[rows],
            self._species[rows],
        )
        tops = feet[:, 1] + self._rises[species] * heights
        return _places(feet), self._widths[species] * heights, tops

    def _cells_round(self, metres: Sequence[float], corner: float) -> tuple[int, int]:
        """Along one axis: the first, and the one after the last."""
        ends = min(metres) - self._widest, max(metres) + self._widest
        first, last = (min(max(int((each - corner) / self._cell), 0), _ACROSS - 1) for each in ends)
        return first, last + 1


def _places(points: Array) -> Array:
    return np.ascontiguousarray(points[:, ::2], float).view(complex)[:, 0]
