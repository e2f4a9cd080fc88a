"""Putting a model into a scene: at a height, on the ground, in many places or along a path."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Arguments,
    Array,
    Vector2,
    flag,
    integer,
    number,
    optional,
    setting,
    vector,
)
from skyvale.scene.mesh import Mesh
from skyvale.scene.objects import box_of, matrices_of, points_of
from skyvale.scene.route import Route, route_points
from skyvale.scene.scene import Scene
from skyvale.world.carrying import standing
from skyvale.world.free_ground import free_places

MAX_COPIES = 100_000


@dataclass(eq=False)
class Placing(Arguments):
    """The arguments of `place`, which describes them."""

    at: Vector2 | None = setting(optional(vector(2)), None)
    height: float | None = setting(optional(number(0.0, above=True)), None)
    heading: float | None = setting(optional(number()), None)
    upright: bool = setting(flag, False)
    sink: float = setting(number(), 0.0)
    count: int | None = setting(optional(integer(1, MAX_COPIES)), None)
    radius: float = setting(number(0.0, 1e6, above=True), 50.0)
    seed: int = setting(integer(0, (1 << 63) - 1), 0)
    path: Array | None = setting(optional(route_points), None)
    speed: float = setting(number(0.0, above=True), Route.speed)
    loop: bool = setting(flag, False)

    def placed(self, scene: Scene, parts: Sequence[Mesh]) -> list[Mesh]:
        """New meshes, which share the arrays of `parts`."""
        if self.path is not None and (self.at or self.count):
            raise SkyvaleError("a model with a path cannot also have 'at' or 'count'")
        fit, footprint = self._fit(parts)
        if self.path is not None:
            route = Route(self.path, self.speed, 0.0, self.loop, footprint, self.upright)
            turn = standing(Scene(), np.zeros((1, 2)), self._headings(1), np.ones(2), True)[0]
            return [p.replace(transform=turn @ fit @ p.transform, route=route) for p in parts]
        if self.count is None:
            places = np.array([self.at or (0.0, 0.0)])
            (stand,) = standing(scene, places, self._headings(1), np.array(footprint), self.upright)
            return [part.replace(transform=stand @ fit @ part.transform) for part in parts]

        random = np.random.default_rng(self.seed)
        centre, reach = self.at or scene.camera.position[::2], math.hypot(*footprint) / 2
        places = free_places(scene, centre, self.radius, self.count, reach, random)
        turns = random.uniform(0, 2 * math.pi, self.count)
        headings = turns if self.heading is None else self._headings(self.count)
        stands = standing(scene, places, headings, np.array(footprint), self.upright) @ fit
        if not any(part.playing for part in parts):
            return [_copies(part, stands) for part in parts]
        # Each starts at another point of its animation, so each has vertices of its own.
        skin, clip = next((part.skin, part.animation) for part in parts if part.playing)
        assert skin and clip is not None
        seconds = skin.armature.clips[skin.armature.clip_index(clip)].seconds
        return [
            part.replace(
                transform=stand @ part.transform, animation_start=part.animation_start - lead
            )
            for stand, lead in zip(stands, random.uniform(0, seconds, self.count), strict=True)
            for part in parts
        ]

    def _headings(self, count: int) -> Array:
        return np.full(count, math.radians(self.heading or 0.0))

    def _fit(self, parts: Sequence[Mesh]) -> tuple[Array, Vector2]:
        """The matrix that scales a model and puts the middle of its base at 0; its footprint."""
        boxes = [box_of(points_of(part), matrices_of(part)) for part in parts if len(part.faces)]
        if not sum(map(len, boxes)):
            raise SkyvaleError("the model has no triangles to place")
        corners = np.concatenate(boxes).reshape(-1, 3)
        low, high = corners.min(axis=0), corners.max(axis=0)
        if self.height and high[1] - low[1] <= 1e-9 * np.ptp(corners, axis=0).max():
            raise SkyvaleError("the model is flat, so it cannot be scaled to a height")
        scale = self.height / (high[1] - low[1]) if self.height else 1.0
        fit = np.diag([scale, scale, scale, 1.0])
        fit[:3, 3] = -scale * np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
        fit[1, 3] -= self.sink
        width, _, length = scale * (high - low)
        return fit, (width, length)


def _copies(part: Mesh, stands: Array) -> Mesh:
    own = matrices_of(part)
    instances = (stands[:, None] @ own).reshape(-1, 4, 4)
    return part.replace(transform=np.eye(4), instances=instances, repeats=max(len(own), 1))
