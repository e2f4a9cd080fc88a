"""Finding places in a land where a person or a drone could hold a camera, and what to aim it at."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.random import Generator

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import euler_basis
from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.scene.camera import Camera, posed
from skyvale.scene.scene import Scene, flooded
from skyvale.tools.dataset.conditions import any_of, by_ratio, weighted
from skyvale.tools.dataset.plants import Plants
from skyvale.world.outlook import BEARINGS, outlook
from skyvale.world.viewpoint import STANCES, places_in

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset

_TRIES = 40  # For a subject.
_SUBJECTS_TRIED = 3  # Before any clear view will do.
_STANDS = 3  # That are compared for a far view.
_SIGHT_M = 12.0  # Along the view axis, nothing is nearer, unless the subject is.
_SIGHT_SHARES = np.linspace(0, 1, 7)[:, None]  # Where along it that is checked.
_RADIANS_A_METRE = math.radians(5.0)
_SPEEDS_M_S = 0.2, 25.0  # From a stroll to a car.
_LOW_M = 5.0  # Under this, a camera is held by someone who stands on dry land.
_STEEPEST = 0.7  # The rise per metre, 35°, of ground that such a person can stand on.
_OFF_CENTRE = 0.2  # Of the field of view, by which a subject may lie to any side of the middle.
_SIDE_ROOM_M = 0.5  # Beside a clear eye, this much is clear too.
_WATER_SHARE = 0.25  # Of the land in a view, that is best filled by water.


class _Subject(NamedTuple):
    """Places picked evenly would nearly all show a slope of open ground."""

    share: float
    heights: Vector2  # A part of the range of heights, by ratio.
    metres: Vector2 = (0.0, 0.0)  # To the subject.
    aim: float = 0.0  # The share of its height at which the camera looks.
    fovs: Vector2 = (0.0, 1.0)  # A part of their range, by ratio.


_LONG_LENSES = 0.0, 0.6  # A wide one would fill a far view with the ground at the camera's feet.
_SUBJECTS = {
    "view": _Subject(0.27, (0.0, 0.15), fovs=_LONG_LENSES),
    "view from the air": _Subject(0.13, (0.5, 1.0)),
    "shore": _Subject(0.14, (0.0, 0.3)),
    "tree": _Subject(0.14, (0.0, 0.2), (15.0, 50.0), 0.3),
    "wood": _Subject(0.09, (0.0, 0.05), (5.0, 14.0), 0.15),
    "boulder": _Subject(0.06, (0.0, 0.05), (4.0, 12.0), 0.6),
    "crowns": _Subject(0.06, (0.0, 0.05), (4.0, 10.0), 0.8),
    "ground": _Subject(0.04, (0.0, 0.1), (2.5, 5.0)),
    "from above": _Subject(0.07, (0.8, 1.0), (0.0, 90.0)),
}


class Viewpoints:
    """Places on the ground are complex numbers, x + zi."""

    def __init__(self, land: Scene, plants: Plants, random: Generator) -> None:
        assert land.terrain
        self._land, self._terrain, self._plants = land, land.terrain, plants
        at = places_in(land, random)
        every = self._anywhere = at.x + 1j * at.z
        corners = np.array([at.x, at.z])
        trees, boulders = plants.some(random, corners.min(axis=1), corners.max(axis=1))
        in_woods = land.terrain.cover_at("canopy", trees.real, trees.imag) > 0.5
        views = [every[STANCES[name].suits(at)] for name in ("ridge", "field", "slope", "path")]
        shores = [every[STANCES[name].suits(at)] for name in ("bank", "shore")]
        choices = {
            "view": views,
            "view from the air": [every[STANCES["air"].suits(at)], *shores],
            "shore": shores,
            "tree": [trees[~in_woods]],
            "wood": [trees[in_woods]],
            "boulder": [boulders],
            "crowns": [trees[in_woods]],  # Round a lone tree there would be only sky.
            "ground": [boulders],  # Bare snow or sand would be blank.
            "from above": [trees, *shores],
        }
        kept = {name: [each for each in sets if len(each)] for name, sets in choices.items()}
        self._places = {name: sets for name, sets in kept.items() if sets}

    def pair(
        self, dataset: Dataset, sun: Vector3, baseline: float, random: Generator
    ) -> tuple[Camera, Camera, str]:
        """A camera with a clear view, the same one `interval` later, and what it looks at.

        There is room for another, `baseline` metres to its right.
        """
        odds = {name: _SUBJECTS[name].share for name in self._places}
        low, high = dataset.camera_height
        lean = np.interp(random.uniform(-1, 1) ** 5, (-1, 1), dataset.roll)
        step_m = speed_of(dataset, random) * dataset.interval
        for tries in range(20 * _TRIES):
            if tries % _TRIES == 0:
                is_free = not odds or tries >= _SUBJECTS_TRIED * _TRIES
                name = "view" if is_free else weighted(random, odds)
                fov = by_ratio(random, *dataset.fov, _SUBJECTS[name].fovs)
            height = by_ratio(random, low, high, _SUBJECTS[name].heights)
            places = None if is_free else self._places[name]
            own = any_of(random, places) if places else self._anywhere
            eye, bearing, pitch = self._aim(random, _SUBJECTS[name], own, height, fov, sun)
            if places and height < _LOW_M and self._slope_under(eye) > _STEEPEST:
                continue
            pitch = random.uniform(*dataset.pitch) if dataset.pitch else pitch
            axes = euler_basis((math.radians(pitch), -bearing, math.radians(lean))).T
            step, sway = (_unit(random.normal(size=3) * (1.0, 0.2, 1.0)) for _ in range(2))
            later = eye + step_m * step
            sight = _SUBJECTS[name].metres[0] / 2 if is_near(name) else _SIGHT_M
            eyes = [(eye, height), (later, height)]
            if baseline > min(_SIDE_ROOM_M, height / 2):
                eyes.append((eye + baseline * axes[0], min(height, _SIDE_ROOM_M)))
            if all(self._is_clear(x, -sight * axes[2], least) for x, least in eyes):
                x, y, z = _RADIANS_A_METRE * step_m * sway
                turned = euler_basis((y, x, 0.3 * z)).T @ axes
                return posed(Camera(fov=fov), eye, axes), posed(Camera(), later, turned), name
        raise SkyvaleError(f"no clear view was found from {low:g} to {high:g} m above the ground")

    def _aim(
        self,
        random: Generator,
        subject: _Subject,
        places: Array,
        height: float,
        fov: float,
        sun: Vector3,
    ) -> tuple[Array, float, float]:
        """An eye, its bearing in radians, and its pitch in degrees."""
        if subject.metres[1]:
            place, metres = places[random.integers(len(places))], random.uniform(*subject.metres)
            bearing = random.uniform(0.0, math.tau)
            eye = self._eye(place + 1j * cmath.rect(metres, bearing), height)
            foot = self._eye(place, 0.0)
            rise = foot[1] + subject.aim * self._plants.height_over(foot) - eye[1]
            right, up = fov * random.uniform(-_OFF_CENTRE, _OFF_CENTRE, 2)
            pitch = min(max(math.degrees(math.atan2(rise, metres)) + up, -90.0), 90.0)
            return eye, bearing + math.radians(right), pitch
        aside = random.normal(0.0, 1.0 + height / 4, (_STANDS, 2)) @ (1, 1j)
        eyes = np.array([self._eye(x, height) for x in random.choice(places, _STANDS) + aside])
        merit, skylines, _ = outlook(self._land, eyes, sun, _WATER_SHARE)
        stand, way = np.unravel_index(
            np.argmax(merit + random.gumbel(0, 0.25, merit.shape)), merit.shape
        )
        sky_share = random.uniform(0.12, 0.5)
        pitch = math.degrees(skylines[stand, way]) - (0.5 - sky_share) * fov
        return eyes[stand], BEARINGS[way] + random.uniform(-0.1, 0.1), pitch

    def _eye(self, place: complex, height: float) -> Array:
        x, z = place.real, place.imag
        return np.array([x, self._land.ground_at(x, z) + height, z])

    def _slope_under(self, eye: Array) -> float:
        (x, _, z), height_at = eye.tolist(), self._terrain.height_at
        east, west = height_at(x + 1, z), height_at(x - 1, z)
        south, north = height_at(x, z + 1), height_at(x, z - 1)
        return math.hypot(east - west, south - north) / 2

    def _is_clear(self, eye: Array, sight: Array, height: float) -> bool:
        """Whether the eye is over the ground and outside every plant, and faces neither."""
        points, rise = eye + min(height, 1.0) * _SIGHT_SHARES * sight, _unit(sight)[1]
        (x, y, z), *ahead = points.tolist()
        ground = self._terrain.height_at(x, z)
        surface = flooded(self._land, x, z, ground)
        if y - surface < 0.7 * height or (surface > ground and height < _LOW_M):
            return False
        if self._plants.hold(points if abs(rise) < 0.3 else points[:2]):
            return False
        return rise <= -0.15 or all(y >= self._land.ground_at(x, z) for x, y, z in ahead)


def is_near(subject: str) -> bool:
    return _SUBJECTS[subject].metres[0] > 0


def speed_of(dataset: Dataset, random: Generator) -> float:
    given = dataset.camera_speed
    return random.uniform(*given) if given else by_ratio(random, *_SPEEDS_M_S)


def _unit(vector: Array) -> Array:
    return vector / math.sqrt(vector @ vector)
