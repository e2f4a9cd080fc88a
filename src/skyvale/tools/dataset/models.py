"""Putting the user's models into a camera's view."""

from __future__ import annotations

import functools
import math
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.random import Generator

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import euler_basis
from skyvale.core.settings import Array
from skyvale.formats.gltf import load_model
from skyvale.scene.mesh import Mesh, unit
from skyvale.scene.objects import as_one_object, box_of, matrices_of, points_of
from skyvale.scene.scene import Scene
from skyvale.tools.dataset.conditions import any_of, by_ratio
from skyvale.tools.dataset.plants import Plants
from skyvale.world.carrying import standing

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset

_RAYS = 96  # Through the picture. The best has the object.
_RANGES_M = np.geomspace(1.0, 600.0, 64)
_EDGE = 0.85  # Of the way to the picture's edge, that an object's middle may lie.
_SCREENED = 0.75  # Of a plant's radius, by which a ray passes its stem to be half hidden.
_LENGTHS_A_SECOND = 0.3, 6.0
_TILT_RADIANS = 0.25  # The standard deviation, in the air.
_SNOW_SHARE = 0.8  # Of a season's depth, that an object stands on.


class Model(NamedTuple):
    """Meshes with the middle of their base at the origin, and the sides of their box."""

    parts: list[Mesh]
    sides: Array


class Placed(NamedTuple):
    """An object that goes straight ahead, along its +Z. On the ground it has no `attitude`."""

    model: Model
    scale: float
    position: Array
    heading: float
    speed: float
    attitude: Array | None

    def meshes(self, land: Scene, seconds: float) -> list[Mesh]:
        """As they stand so long after it was placed."""
        ahead = np.array([math.sin(self.heading), 0.0, math.cos(self.heading)])
        position, sides = (
            self.position + seconds * self.speed * ahead,
            self.scale * self.model.sides,
        )
        if self.attitude is None:
            (pose,) = standing(
                land, position[None, ::2], np.array([self.heading]), sides[::2], False
            )
            if (season := land.season) and pose[1, 3] > (season.snow_level or -math.inf):
                pose[1, 3] += _SNOW_SHARE * season.snow_depth
        else:
            pose = np.eye(4)
            pose[:3] = np.column_stack(
                [self.attitude, position - self.attitude[:, 1] * sides[1] / 2]
            )
        pose = pose @ np.diag([self.scale, self.scale, self.scale, 1.0])
        return [part.replace(transform=pose @ part.transform) for part in self.model.parts]


def model_of(file: Path) -> Model:
    return _read(file, file.stat().st_mtime_ns)


@functools.lru_cache(64)
def _read(file: Path, _changed: int) -> Model:
    parts = load_model(file)
    boxes = [box_of(points_of(part), matrices_of(part)) for part in parts if len(part.faces)]
    corners = np.concatenate([np.zeros((0, 2, 3)), *boxes]).reshape(-1, 3)
    if not len(corners) or not np.ptp(corners, axis=0).any():
        raise SkyvaleError(f"{file} has no triangles to place")
    low, high, shift = corners.min(axis=0), corners.max(axis=0), np.eye(4)
    shift[:3, 3] = -(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2
    return Model([part.replace(transform=shift @ part.transform) for part in parts], high - low)


def place_models(dataset: Dataset, scene: Scene, plants: Plants, random: Generator) -> list[Placed]:
    """Each is as far off as gives it its size in the picture, or is scaled if it cannot be."""
    placed: list[Placed] = []
    camera, (width, height) = scene.camera, dataset.size
    half, eye = np.array(camera.half_extents(width / height)), np.array(camera.position)
    least, most = map(round, dataset.objects)
    for _ in range(random.integers(least, most + 1) if dataset.models else 0):
        label = any_of(random, [*dataset.models])
        file = any_of(random, dataset.models[label])
        parts, sides = model_of(file)
        flies, moves, hides = random.random(3) < (dataset.airborne, dataset.moving, dataset.hidden)
        span = by_ratio(random, *dataset.object_size) * 2 * half[1]  # Its length over its depth.
        across = random.uniform(-_EDGE, _EDGE, (_RAYS, 2)) * half
        rays = np.column_stack([across, -np.ones(_RAYS)]) @ camera.axes()
        wanted, reach = sides.max() / span, _depths_of_ground(scene, eye, rays)
        if flies:  # It is a length clear of the ground.
            depths = np.minimum(wanted, reach * 0.6 / (1 + span))
            faults = np.zeros(_RAYS)
        else:
            depths = np.minimum(reach, _RANGES_M[-1])
            x, _, z = (eye + depths[:, None] * rays).T
            assert scene.terrain
            faults = 100.0 * np.isinf(reach) + 3 * (
                scene.ground_at(x, z) > scene.terrain.height_at(x, z)
            )
        spots = eye + depths[:, None] * rays
        passing = _passing(plants, eye, spots)
        faults += np.abs(np.log(depths / wanted))
        faults += 6 * (np.abs(passing - _SCREENED) if hides else (1.3 - passing).clip(0)).clip(
            0, 0.7
        )
        for other in placed:
            apart = np.linalg.norm(unit(rays) - unit(other.position[None] - eye), axis=1)
            faults += 4 * (
                apart
                < span / 2
                + other.scale * other.model.sides.max() / math.dist(other.position, eye) / 2
            )
        best = int(np.argmin(faults))
        if not flies and np.isinf(reach[best]):  # The camera sees no ground nearby.
            continue
        length, heading = span * depths[best], random.uniform(0, math.tau)
        pitch, roll = random.normal(0, _TILT_RADIANS, 2)
        clips = [*parts[0].animations] if moves else []
        own = as_one_object(parts, file.stem, label, any_of(random, clips) if clips else None)
        speed = moves * length * by_ratio(random, *_LENGTHS_A_SECOND)
        attitude = euler_basis((pitch, heading, roll)) if flies else None
        placed.append(
            Placed(Model(own, sides), length / sides.max(), spots[best], heading, speed, attitude)
        )
    return placed


def _depths_of_ground(scene: Scene, eye: Array, rays: Array) -> Array:
    """Along the view axis, to where each ray meets the ground. It is infinite if not nearby."""
    ranges = np.append(0.0, _RANGES_M)
    x, y, z = np.moveaxis(eye + ranges[:, None] * rays[:, None], 2, 0)
    above, rows = y - scene.ground_at(x, z), np.arange(len(rays))
    first = np.argmax(above[:, 1:] < 0, axis=1)
    over, under = above[rows, first], above[rows, first + 1]
    depths = ranges[first] + np.diff(ranges)[first] * over / np.maximum(over - under, 1e-9)
    return np.where(under < 0, depths.clip(0.1), np.inf)


def _passing(plants: Plants, eye: Array, spots: Array) -> Array:
    """How near the line to each spot comes to the stem of a plant, in that plant's radii."""
    places, radii, tops = plants.near(np.vstack([eye, spots]))
    ways = ((spots - eye)[:, ::2] @ (1, 1j))[:, None] + 1e-9
    offsets = places - complex(*eye[::2])
    along = (offsets / ways).real.clip(0, 1)
    is_under = eye[1] + along * (spots[:, 1:2] - eye[1]) < tops
    aside = np.where(is_under, np.abs(offsets - along * ways) / radii.clip(1e-3), np.inf)
    return np.asarray(aside.min(axis=1, initial=np.inf))
