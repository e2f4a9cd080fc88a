"""How much of the sky each place in a crown sees, and on which side the crown opens."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.mesh import unit

_CELLS = 44  # Along the side of a cube of the crown's volume.
_DIRECTIONS = 32
_STEPS = (1, 2, 3, 4, 6, 8, 11, 14, 18, 22)  # In cells.
_SCATTERED = 0.07  # The share of the light that leaves pass on to the darkest places.
_CLUMPING = 0.95  # Of the depth that even foliage would have.


def _even_directions() -> Array:
    y = 1 - (2 * np.arange(_DIRECTIONS) + 1) / _DIRECTIONS
    turn, ring = np.arange(_DIRECTIONS) * np.pi * (3 - 5**0.5), np.sqrt(1 - y * y)
    return np.stack([ring * np.cos(turn), y, ring * np.sin(turn)], axis=1)


def crown_light(leaves: Array, areas: Array, points: Array) -> Array:
    """At each of `points`: the direction out of the crown, and the share of the sky that is seen.

    It is Beer's law through a grid of the `areas` (m²) that stand at `leaves`.
    """
    everything = np.asfortranarray(np.concatenate([leaves, points]))  # For quick column extremes.
    low, extent = everything.min(0), np.ptp(everything, axis=0)
    cell = max(float(extent.prod()) ** (1 / 3) / _CELLS, 0.1)
    shape = (extent / cell).astype(int) + 2 * _STEPS[-1] + 1
    strides = np.array([shape[1] * shape[2], shape[2], 1])
    cells = (((everything - low) / cell).astype(int) + _STEPS[-1]) @ strides
    # Leaves that face all ways show half their area to a ray.
    depths = _CLUMPING * 0.5 * areas / cell**2
    depth = np.bincount(cells[: len(leaves)], depths, shape.prod()).astype(np.float32)
    asked, answer = np.unique(cells[len(leaves) :], return_inverse=True)

    directions = _even_directions()
    passed = np.zeros((_DIRECTIONS, len(asked)), np.float32)
    for step, length in zip(_STEPS, np.diff(_STEPS, prepend=0).tolist(), strict=True):
        offsets = np.rint(directions * step).astype(int) @ strides
        passed += length * depth.take(offsets[:, None] + asked)
    seen = np.exp(-passed).T
    sky = np.maximum(directions[:, 1] + 0.5, 0.1)
    # A leaf on the surface has the crown behind it, which its normal already accounts for.
    openness = np.clip(_SCATTERED + 1.2 * seen @ (sky / sky.sum()), 0, 1)
    return np.column_stack([unit(seen @ directions + np.array([0, 0.3, 0])), openness])[answer]
