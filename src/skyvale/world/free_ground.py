"""Places where a model can stand: dry, not steep, and clear of trees, meshes and each other."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector2
from skyvale.scene.objects import box_of, corners_of, matrices_of
from skyvale.scene.scene import Scene

_STEEPEST = math.tan(math.radians(30.0))
_TRIES_A_COPY, _LEAST_TRIES = 8, 1000  # In one round.
_ROUNDS = 12
_CROWN = 0.2  # The share of its height by which a tree, shrub or boulder reaches out.
_LOW_STEP_M = 0.05  # A mesh that rises less above the ground is a floor, and no obstacle.
_ROUND = np.array([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0), (0.0, 0.0)])


def free_places(
    scene: Scene,
    centre: Vector2,
    radius: float,
    count: int,
    reach: float,
    random: np.random.Generator,
) -> Array:
    """`count` × 2 places within `radius` of `centre`, each with `reach` metres free round it."""
    taken = _Taken(max(2 * reach, radius / 64))
    for low, high in _obstacles(scene, np.array(centre), radius + reach):
        taken.add(low - reach, high + reach)
    eye = np.array(scene.camera.position[::2])
    taken.add(eye - reach, eye + reach)
    found: list[Array] = []
    for _ in range(_ROUNDS):
        away, turn = random.random((2, max(_TRIES_A_COPY * count, _LEAST_TRIES)))
        ways = np.column_stack([np.cos(math.tau * turn), np.sin(math.tau * turn)])
        tries = centre + radius * np.sqrt(away)[:, None] * ways
        for place in tries[_bears(scene, tries, reach)]:
            if not taken.holds(place):
                taken.add(place - 2 * reach, place + 2 * reach)
                found.append(place)
            if len(found) == count:
                return np.array(found)
    raise SkyvaleError(
        f"there is free ground for only {len(found):,} of {count:,} copies within {radius:g} m; "
        "give a larger radius, or another place"
    )


def meshes_in_the_way(scene: Scene) -> Array:
    """N × 2 × 3: the lowest and highest corner of each instance that stays, and is no floor."""
    boxes = [np.zeros((0, 2, 3))]
    for mesh in scene.meshes:
        if len(mesh.faces) and not mesh.route:
            corners = corners_of(mesh.vertices.min(axis=0), mesh.vertices.max(axis=0))
            own = box_of(corners, matrices_of(mesh))
            ground = scene.ground_at(*own.mean(axis=1).T[::2])
            boxes.append(own[own[:, 1, 1] > ground + _LOW_STEP_M])
    return np.concatenate(boxes)


def _bears(scene: Scene, places: Array, reach: float) -> Array:
    """Whether the ground round each is dry and gentle."""
    step = max(reach, 0.5)
    x, z = (places[:, None] + step * _ROUND).transpose(2, 0, 1)
    surface = scene.ground_at(x, z)
    land = scene.terrain.height_at(x, z) if scene.terrain else np.zeros(x.shape)
    slope = np.hypot(land[:, 0] - land[:, 1], land[:, 2] - land[:, 3]) / (2 * step)
    bears = (surface <= land).all(axis=1) & (slope < _STEEPEST)
    if scene.terrain:
        widest = scene.terrain.levels()[-1]
        bears &= (abs(places - widest.centre) + reach < np.array(widest.size) / 2).all(axis=1)
    return np.asarray(bears)


def _obstacles(scene: Scene, centre: Array, radius: float) -> Array:
    """N × 2 × 2: the lowest and highest (x, z) of each, cut to the square round a circle."""
    boxes = [meshes_in_the_way(scene)[..., ::2]]
    if trees := scene.trees:
        feet, reaches = trees.positions[:, ::2], _CROWN * trees.per_tree()[1][:, None]
        boxes.append(np.stack([feet - reaches, feet + reaches], axis=1))
    cut = np.concatenate(boxes).clip(centre - radius, centre + radius)
    is_near = (cut[:, 1] > centre - radius) & (cut[:, 0] < centre + radius)
    return np.asarray(cut[is_near.all(axis=1)])


class _Taken:
    """Rectangles, listed in each cell of a grid that they touch."""

    def __init__(self, side: float) -> None:
        self._side = side
        self._cells: dict[tuple[int, int], list[list[float]]] = defaultdict(list)

    def add(self, low: Array, high: Array) -> None:
        box = [*low.tolist(), *high.tolist()]
        left, top, right, bottom = (math.floor(each / self._side) for each in box)
        for x in range(left, right + 1):
            for z in range(top, bottom + 1):
                self._cells[x, z].append(box)

    def holds(self, place: Array) -> bool:
        x, z = place.tolist()
        near = self._cells.get((math.floor(x / self._side), math.floor(z / self._side)), ())
        return any(left < x < right and top < z < bottom for left, top, right, bottom in near)
