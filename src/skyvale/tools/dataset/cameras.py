"""Finding places in a valley where a person or a drone could hold a camera."""

from __future__ import annotations

import cmath
import math

import numpy as np
from numpy.random import Generator

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector2
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import direction_from_angles

_RANGE_M = 650.0  # From the valley's viewpoint.
_MARGIN_M = 700.0  # Past that range, for a camera's step and its distance from its subject.
_TRIES = 300  # For a subject, before any view will do.
_CLEARANCE_M = 0.8
_SIGHT_M = np.array([0.0, 2.0, 4.0, 7.0])  # Along the view axis, there is nothing at these.
_RADIANS_A_METRE = math.radians(5.0)
_SLENDER = "spire", "sweeping", "padded", "snag"

# What cameras are aimed at: the share of the samples, and the metres from it to a low camera.
# Places picked evenly would nearly all show open meadow.
_SUBJECTS = {
    "land": (0.25, (30.0, 60.0)),
    "tree": (0.35, (6.0, 45.0)),
    "boulder": (0.15, (4.0, 14.0)),
    "shore": (0.25, (3.0, 60.0)),
}


class Viewpoints:
    """Places on the ground are complex numbers, x + zi."""

    def __init__(self, valley: Scene) -> None:
        assert valley.trees is not None and valley.terrain is not None
        self._valley, self._terrain = valley, valley.terrain
        species, heights, _ = valley.trees.per_tree()
        x, y, z = valley.trees.positions.T
        near = np.flatnonzero(x * x + z * z < (_RANGE_M + _MARGIN_M) ** 2)
        near = near[np.argsort(x[near], kind="stable")]
        species, heights = species[near], heights[near]
        self._x, self._places = x[near].astype(float), x[near] + 1j * z[near]

        # Each thing is taken for a cylinder. Shrubs and stones are wider than they are high.
        listed = valley.trees.species_list
        habits = np.array([each.forms[0].habit if each.forms else "" for each in listed])[species]
        shares = np.select([np.isin(habits, _SLENDER), heights > 6], [0.22, 0.55], 1.2)
        self._radii = shares * heights + _CLEARANCE_M
        self._tops = y[near] + np.where(habits == "log", 1.0, 1.1 * heights) + _CLEARANCE_M
        self._widest = float(self._radii.max(initial=0.0))

        across = np.linspace(-_RANGE_M, _RANGE_M, 128)
        land = (across + 1j * across[:, None]).ravel()
        depths = self._water_depth(land)
        subjects = {
            "land": land[depths == 0],
            "tree": self._places[(heights > 6) & (habits != "log")],
            "boulder": self._places[(heights > 0.9) & (habits == "boulder")],
            "shore": land[(depths > 0) & (depths < 3)],
        }
        self._subjects = {name: p[np.abs(p) < _RANGE_M] for name, p in subjects.items()}

    def pair(self, random: Generator, heights: Vector2, step_m: float) -> tuple[Camera, Camera]:
        """A camera with a clear view, and the same after moving and turning by `step_m`."""
        low, high = heights
        height = low * (high / low) ** (random.random() ** 3)  # At 1.4:120, half are under 2.5 m.
        chosen = random.choice(list(_SUBJECTS), p=[share for share, _ in _SUBJECTS.values()])
        for name in [str(chosen)] * _TRIES + ["land"] * _TRIES:
            if not len(self._subjects[name]):
                continue
            bearing = random.uniform(0.0, 360.0)
            distance = random.uniform(*_SUBJECTS[name][1]) + min(height, 50.0)
            place = random.choice(self._subjects[name]) + distance * 1j * cmath.rect(
                1, math.radians(bearing)
            )
            if height < 5.0 and self._water_depth(place) > 0:
                continue
            eye = np.array(
                [place.real, self._valley.ground_at(place.real, place.imag) + height, place.imag]
            )
            pitch = random.uniform(-8.0, 12.0) - 25.0 * min(height / 100.0, 1.0)
            ahead = np.array(direction_from_angles(pitch, bearing + random.uniform(-15.0, 15.0)))
            step, sway = (_unit(random.normal(size=3) * (1.0, 0.2, 1.0)) for _ in range(2))
            later = eye + step_m * step
            if self._is_clear(eye, ahead, height) and self._is_clear(later, ahead, height):
                turned = ahead + _RADIANS_A_METRE * step_m * sway
                return _camera(eye, ahead), _camera(later, turned)
        raise SkyvaleError(f"no clear view was found from {height:.3g} m above the ground")

    def _water_depth(self, places: Array) -> Array:
        x, z = places.real, places.imag
        return np.asarray(self._valley.ground_at(x, z) - self._terrain.height_at(x, z))

    def _is_clear(self, eye: Array, ahead: Array, height: float) -> bool:
        """Whether the eye is over the ground and outside every plant, and faces neither."""
        x, y, z = (eye + np.outer(_SIGHT_M * min(height, 1.0), ahead)).T
        things = slice(*self._x.searchsorted([x.min() - self._widest, x.max() + self._widest]))
        inside = np.abs(self._places[things] - (x + 1j * z)[:, None]) < self._radii[things]
        if (inside & (y[:, None] < self._tops[things])).any():
            return False
        above = y - self._valley.ground_at(x, z)
        return bool(above[0] > 0.7 * height and above.min() > 0.0)


def _unit(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector))


def _camera(eye: Array, ahead: Array) -> Camera:
    return Camera(tuple(eye), tuple(eye + 100.0 * ahead))
