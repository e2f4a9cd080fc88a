"""Where a model stands, in the terms that people write."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from skyvale.core.rotations import euler_basis
from skyvale.core.settings import Arguments, Array, Vector3, number, setting, vector
from skyvale.scene.mesh import Mesh


def _scale(value: Any) -> Any:
    try:
        return (
            vector(3)(value)
            if isinstance(value, list | tuple | np.ndarray)
            else (number()(value),) * 3
        )
    except ValueError:
        raise ValueError("one finite number, or three") from None


@dataclass(eq=False)
class Placement(Arguments):
    """`scale`, then `rotation` in degrees about Z, then X, then Y, then a move to `position`."""

    position: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    rotation: Vector3 = setting(vector(3), (0.0, 0.0, 0.0))
    scale: Vector3 = setting(_scale, (1.0, 1.0, 1.0))

    @classmethod
    def of(cls, mesh: Mesh) -> Placement | None:
        """One that gives exactly the mesh's transform, if such is known."""
        last: Placement = getattr(mesh, "_placement", None) or cls()
        moved = last.replace(position=mesh.transform[:3, 3])
        return moved if np.array_equal(moved.matrix(), mesh.transform) else None

    def matrix(self) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3] = euler_basis(tuple(np.radians(self.rotation))) * self.scale
        matrix[:3, 3] = self.position
        return matrix

    def move(self, meshes: Iterable[Mesh]) -> None:
        matrix = self.matrix()
        for mesh in meshes:
            mesh.transform, mesh._placement = matrix @ mesh.transform, self
