"""How much of the sky each place in a crown sees, and on which side the crown opens."""

from __future__ import annotations

import numpy as np

from skyvale.render.trees.models.growth import unit
from skyvale.scene.settings import Array

_CELLS = 28  # Along the side of a cube of the crown's volume.
_DIRECTIONS = 32
_STEPS = (1, 2, 3, 4, 6, 8, 11, 15)  # In cells.
_SCATTERED = 0.1  # The share of the light that leaves pass on to the darkest places.


def _even_directions() -> Array:
    y = 1 - (2 * np.arange(_DIRECTIONS) + 1) / _DIRECTIONS
    turn, ring = np.arange(_DIRECTIONS) * np.pi * (3 - 5**0.5), np.sqrt(1 - y * y)
    return np.stack([ring * np.cos(turn), y, ring * np.sin(turn)], axis=1)


class CrownLight:
    """Beer's law through a grid of the leaf `areas` (m²) that stand at `points`."""

    def __init__(self, points: Array, areas: Array) -> None:
        extent = np.ptp(points, axis=0)
        self._cell = max(float(extent.prod()) ** (1 / 3) / _CELLS, 0.08)
        self._origin = points.min(0) - 2 * self._cell
        shape = (extent / self._cell).astype(int) + 5
        cells = np.ravel_multi_index(((points - self._origin) / self._cell).astype(int).T, shape)
        # Leaves that face all ways show half their area to a ray.
        depth = np.bincount(cells, areas, shape.prod()).reshape(shape) * 0.5 / self._cell**2
        for axis in range(3):
            depth = (2 * depth + np.roll(depth, 1, axis) + np.roll(depth, -1, axis)) / 4

        margin = _STEPS[-1]
        padded = np.pad(depth.astype(np.float32), margin)
        directions = _even_directions()
        seen = np.zeros((_DIRECTIONS, *shape), np.float32)
        for total, direction in zip(seen, directions, strict=True):
            for step, stride in zip(_STEPS, np.diff(_STEPS, prepend=0).tolist(), strict=True):
                start = margin + np.rint(direction * step).astype(int)
                total -= stride * padded[tuple(map(slice, start, start + shape))]
        seen = np.exp(seen)
        sky = np.maximum(directions[:, 1] + 0.6, 0.15)
        weights = np.column_stack([directions / _DIRECTIONS, sky / sky.sum()])
        self._light = np.tensordot(seen, weights.astype(np.float32), (0, 0))

    def at(self, points: Array) -> Array:
        """N × 4: the direction out of the crown, and the share of the sky that is seen."""
        last = np.array(self._light.shape[:3]) - 1.001
        place = np.clip((points - self._origin) / self._cell - 0.5, 0, last)
        low, share = place.astype(int), place % 1
        light = np.zeros((len(points), 4))
        for corner in np.ndindex(2, 2, 2):
            weight = np.where(corner, share, 1 - share).prod(1, keepdims=True)
            light += weight * self._light[tuple((low + corner).T)]
        # A leaf on the surface has half of the sky behind it, which its normal accounts for.
        openness = np.clip(_SCATTERED + 1.25 * light[:, 3], 0, 1)
        return np.column_stack([unit(light[:, :3] + np.array([0, 0.01, 0])), openness])
