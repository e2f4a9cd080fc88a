"""A network of rivers as points, each linked to the next downstream."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.world.hydrology.basins import Drainage
from skyvale.world.hydrology.downstream import ends_of, stopping_at


class Lines(NamedTuple):
    """`up` is the point before on the larger river, and `cells` are those that points came from."""

    down: Array
    up: Array
    cells: Array

    @classmethod
    def through(cls, drainage: Drainage, cells: Array) -> Lines:
        """A point for each of these cells, which are in order and include all below them."""
        down = np.searchsorted(cells, drainage.down[cells])
        inflows = np.flatnonzero(down != np.arange(len(down)))
        inflows = inflows[np.argsort(-drainage.catchments[cells[inflows]], kind="stable")]
        fed, largest = np.unique(down[inflows], return_index=True)
        up = np.arange(len(down))
        up[fed] = inflows[largest]
        return cls(down, up, cells)

    def halved(self, places: Array) -> tuple[Lines, Array]:
        """With a new point in the middle of every step."""
        own = np.arange(len(places))
        starts = np.flatnonzero(self.down != own)
        after = own.copy()
        after[starts] = len(own) + np.arange(len(starts))
        halved = Lines(
            np.append(after, self.down[starts]),
            np.append(np.where(self.up == own, own, after[self.up]), starts),
            np.append(self.cells, self.cells[starts]),
        )
        return halved, np.concatenate([places, 0.5 * (places[starts] + places[self.down[starts]])])

    def eased(self, values: Array, rounds: int) -> Array:
        """Smoothed along each river. Heads and mouths stay, and no tributary pulls on its river."""
        up, down = self._either_side()
        for _ in range(rounds):
            values = 0.5 * values + 0.25 * (values.take(up, 0) + values.take(down, 0))
        return values

    def eased_over(self, pairs: Array, points: Array) -> Array:
        """Smoothed over about so many points, which may differ from place to place."""
        (up, down), stride = self._either_side(), 1
        while stride < points.max(initial=0):
            pull = 0.25 * np.clip(points / stride - 1, 0, 1)[:, None]
            pairs = pairs + pull * (pairs.take(up, 0) + pairs.take(down, 0) - 2 * pairs)
            up, down, stride = up[up], down[down], 2 * stride
        return self.eased(pairs, 1)

    def stem_ends(self) -> Array:
        """The last point of each point's river, before it joins a larger one."""
        return ends_of(stopping_at(self.down, self.up[self.down] != np.arange(len(self.down))))

    def steps(self, places: Array) -> Array:
        """Metres from each point to the next."""
        return np.asarray(np.hypot(*(places[self.down] - places).T))

    def across(self, places: Array) -> Array:
        """Unit vectors at a right angle to the flow: (-z, x) for a flow along (x, z)."""
        x, z = (places[self.down] - places[self.up]).T
        return np.asarray(np.column_stack([-z, x]) / np.maximum(np.hypot(x, z), 1e-9)[:, None])

    def _either_side(self) -> tuple[Array, Array]:
        own = np.arange(len(self.down))
        is_end = (self.down == own) | (self.up == own)
        return stopping_at(self.up, is_end), stopping_at(self.down, is_end)
