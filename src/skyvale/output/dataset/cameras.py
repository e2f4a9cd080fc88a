"""Finding places in a valley where a person or a drone could hold a camera."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from skyvale.errors import SkyvaleError
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.scene.settings import Array, Vector2
from skyvale.scene.trees import SPECIES
from skyvale.skies.almanac import direction_from_angles

_RANGE_M = 700.0  # From the valley's viewpoint. Further out there is no undergrowth.
_TRIES = 2000
_CLEARANCE_M = 1.0
_CROWN_SHARE = 0.3  # A conifer's radius over its tree's height, at most.
_SLENDER = [SPECIES.index(name) for name in ("spruce", "pine", "larch", "snag")]
_LOG = SPECIES.index("log")
_SIGHT_M = np.array([0.0, 2.0, 4.0, 7.0])  # Along the view axis, there is nothing at these.
_RADIANS_A_METRE = math.radians(5.0)


class Viewpoints:
    def __init__(self, valley: Scene) -> None:
        assert valley.trees is not None and valley.terrain is not None
        self._valley, self._terrain = valley, valley.terrain
        species, heights, _ = valley.trees.per_tree()
        x, y, z = valley.trees.positions.T
        near = np.flatnonzero(x * x + z * z < (_RANGE_M + 600.0) ** 2)
        near = near[np.argsort(x[near], kind="stable")]
        species, heights = species[near], heights[near]
        # Each thing is taken for a cylinder. Shrubs and stones are wider than they are high.
        shares = np.select([np.isin(species, _SLENDER), heights > 6], [_CROWN_SHARE, 0.55], 1.2)
        self._x, self._z, self._radii = x[near], z[near], shares * heights + _CLEARANCE_M
        self._tops = y[near] + np.where(species == _LOG, 1.0, 1.1 * heights) + _CLEARANCE_M
        self._widest = float(self._radii.max(initial=0.0))

    def pair(self, random: Generator, heights: Vector2, step_m: float) -> tuple[Camera, Camera]:
        """A camera with a clear view, and the same after moving and turning by `step_m`."""
        low, high = heights
        height = low * (high / low) ** (random.random() ** 3)  # Half are within 1.8 × the lowest.
        downwards = 25.0 * min(height / 100.0, 1.0)
        for _ in range(_TRIES):
            reach, turn = _RANGE_M * math.sqrt(random.random()), random.uniform(0.0, math.tau)
            x, z = reach * math.cos(turn), reach * math.sin(turn)
            ground = float(self._valley.ground_at(x, z))
            eye = np.array([x, ground + height, z])
            pitch, bearing = random.uniform(-12.0, 10.0) - downwards, random.uniform(0.0, 360.0)
            ahead = np.array(direction_from_angles(pitch, bearing))
            step, sway = (_unit(random.normal(size=3) * (1.0, 0.2, 1.0)) for _ in range(2))
            later = eye + step_m * step
            afloat = ground > self._terrain.height_at(x, z)
            if afloat and height < 5.0 and random.random() > 0.15:  # Few are taken from a boat.
                continue
            if self._is_clear(eye, ahead, height) and self._is_clear(later, ahead, height):
                turned = ahead + _RADIANS_A_METRE * step_m * sway
                return _camera(eye, ahead), _camera(later, turned)
        raise SkyvaleError(f"no clear view was found from {height:.3g} m above the ground")

    def _is_clear(self, eye: Array, ahead: Array, height: float) -> bool:
        """Whether the eye is over the ground and outside every plant, and faces neither."""
        x, y, z = (eye + np.outer(_SIGHT_M * min(height, 1.0), ahead)).T
        above = y - self._valley.ground_at(x, z)
        if above[0] < 0.7 * height or above.min() < 0.0:
            return False
        first, last = self._x.searchsorted(
            np.float32([x.min() - self._widest, x.max() + self._widest])
        )
        things = slice(first, last)
        away = np.hypot(self._x[things] - x[:, None], self._z[things] - z[:, None])
        return not ((away < self._radii[things]) & (y[:, None] < self._tops[things])).any()


def _unit(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector))


def _camera(eye: Array, ahead: Array) -> Camera:
    return Camera(tuple(eye), tuple(eye + 100.0 * ahead))
