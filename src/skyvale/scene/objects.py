"""Which meshes make one object, the number that it has in `frame.instances`, and where it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.scene.light import PointLight, SpotLight
from skyvale.scene.mesh import Mesh, unit

ONCE = np.eye(4)[None]  # The instances of a mesh that has none.
_MOST_EXACT = 1 << 24  # Points of all instances together. Past this, a box round them stands in.


class Group(NamedTuple):
    """The meshes of one model. Its copies have the numbers from `first_id` on."""

    parts: range
    first_id: int
    copies: int


def groups_of(meshes: Sequence[Mesh]) -> Iterator[Group]:
    start, first_id, copies = 0, 1, 0
    for end, mesh in enumerate(meshes, 1):
        copies = max(copies, -(-mesh.instance_count // mesh.repeats))
        if end == len(meshes) or not _continues(meshes[end], mesh):
            yield Group(range(start, end), first_id, copies)
            start, first_id, copies = end, first_id + copies, 0


def _continues(mesh: Mesh, before: Mesh) -> bool:
    if mesh.name is None or mesh.name != before.name:
        return False
    return mesh.rank is None or before.rank is None or mesh.rank > before.rank


def instances_of(mesh: Mesh) -> Array:
    """N × 4 × 4: its `instances`, or the one that a mesh without any has."""
    return ONCE if mesh.instances is None else mesh.instances


def matrices_of(mesh: Mesh) -> Array:
    """N × 4 × 4: from its vertices to the world, for each instance."""
    return mesh.transform[None] if mesh.instances is None else mesh.transform @ mesh.instances


def points_of(mesh: Mesh, vertices: Array | None = None) -> Array:
    """Those of its vertices, or of `vertices` in their place, that its triangles use."""
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.faces] = True
    return np.asarray((mesh.vertices if vertices is None else vertices)[used])


def corners_of(low: Array, high: Array) -> Array:
    """The eight of a box. Corner 4x + 2y + z is high on the axes whose digit is 1."""
    return np.where(np.indices((2, 2, 2)).reshape(3, 8).T, high, low)


def box_of(points: Array, matrices: Array) -> Array:
    """N × 2 × 3: the lowest and highest coordinates of some points, after each of N matrices."""
    if len(points) * len(matrices) > _MOST_EXACT and len(matrices) > 1:
        points = corners_of(points.min(axis=0), points.max(axis=0))
    turned = matrices[:, :3, :3] @ points.T
    ends = np.stack([turned.min(axis=2), turned.max(axis=2)], axis=1)
    return np.asarray(ends + matrices[:, None, :3, 3])


def as_one_object(
    parts: Sequence[Mesh], name: str | None, label: str | None, animation: str | int | None
) -> list[Mesh]:
    """Copies of meshes that make one object. For an argument of None, they keep their own."""
    if animation is not None and not any(part.skin for part in parts):
        raise SkyvaleError(f"the model has no animation {animation!r}, nor any other")
    given = {"label": label, "animation": animation}
    changes = {key: value for key, value in given.items() if value is not None}
    if name is None:
        name = next((part.name for part in parts if part.name), label or "model")
    whole = [part.replace(name=name, rank=rank, **changes) for rank, part in enumerate(parts)]
    for part in whole if animation is not None else ():
        part.check()
    return whole


def moved_lamp(lamp: PointLight, matrix: Array) -> PointLight:
    """A copy where a 4 × 4 matrix puts it. As in glTF, a scale changes neither energy nor range."""
    moved = lamp.replace(position=(matrix @ (*lamp.position, 1.0))[:3])
    if isinstance(moved, SpotLight) and (direction := matrix[:3, :3] @ moved.direction).any():
        moved.direction = tuple(unit(direction))
    return moved
