"""Places on paths from which a camera sees them lead away."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.terrain import Terrain

_SEEN_M = np.array([8.0, 16.0, 28.0, 44.0])  # Along the path, which must be in sight at each.
_MOST_BEND = 0.3  # Radians between the bearings of those.
_SIGHT = -0.2, 0.06  # The least and greatest rise of the line of sight to each, in a metre.
_EYE_M = 1.7
_TRIES = 512


def stands_on_paths(terrain: Terrain, random: np.random.Generator, sides: Array) -> Array:
    """Rows of x, z and the bearing of the path ahead, within `sides` about the land's middle."""
    if not terrain.paths:
        return np.zeros((3, 0))
    points = np.concatenate([each.points for each in terrain.paths])
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    lasts = np.cumsum([len(each.points) for each in terrain.paths]) - 1
    starts = along[random.integers(len(points), size=_TRIES)]
    reached = starts + random.choice([-1, 1], _TRIES) * np.append(0, _SEEN_M)[:, None]
    x, z = (np.interp(reached, along, each) for each in points.T)
    owners = np.searchsorted(along[lasts], reached)
    is_whole = (owners[0] == owners[-1]) & (reached[-1] >= 0)
    is_whole &= (np.abs(np.column_stack([x[0], z[0]]) - terrain.centre) < sides / 2).all(axis=1)

    ahead = (z[0] - z[1:]) + 1j * (x[1:] - x[0])  # Its angle is a bearing.
    heights = terrain.height_at(x, z)
    rises = (heights[1:] - heights[0] - _EYE_M) / _SEEN_M[:, None]
    is_seen = (np.diff(rises, axis=0) > 0).all(axis=0)  # No crest hides it.
    is_seen &= (rises[1] > _SIGHT[0]) & (rises[-1] < _SIGHT[1])
    is_straight = (np.abs(np.angle(ahead * ahead[1].conj())) < _MOST_BEND).all(axis=0)
    return np.stack([x[0], z[0], np.angle(ahead[1])])[:, is_whole & is_seen & is_straight]
