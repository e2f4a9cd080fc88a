"""The tree of nodes that places a model's meshes (glTF 2.0, section 3.5)."""

from __future__ import annotations

from collections import Counter, defaultdict

import numpy as np

from skyvale.core.rotations import quaternion_basis
from skyvale.core.settings import Array
from skyvale.formats.gltf.container import Container, Json

Weights = tuple[tuple[int, float], ...]  # Each morph target in use, with its weight.
Shape = tuple[int, Weights]  # A mesh's index, and how it is morphed.


class Nodes:
    """Those of the file's default scene. `uses` counts how many show each shape."""

    def __init__(self, container: Container) -> None:
        scene = container.tree.get("scene", 0)
        roots = (
            container.item("scenes", scene).get("nodes", ()) if "scenes" in container.tree else ()
        )
        coming: list[tuple[int, int | None]] = [(root, None) for root in dict.fromkeys(roots)]
        self._parents_first: dict[int, tuple[Json, int | None]] = {}
        while coming:
            index, parent = coming.pop()
            if index in self._parents_first:
                raise ValueError(f"its nodes do not form a tree: nodes[{index}] is reached twice")
            node = container.item("nodes", index)
            self._parents_first[index] = node, parent
            coming += [(child, index) for child in node.get("children", ())]
        nodes = {index: node for index, (node, _) in self._parents_first.items() if "mesh" in node}
        usual = {
            mesh: _in_use(container.item("meshes", mesh).get("weights", ()))
            for mesh in {node["mesh"] for node in nodes.values()}
        }
        self._shapes: dict[int, Shape] = {
            index: (n["mesh"], _in_use(n["weights"]) if "weights" in n else usual[n["mesh"]])
            for index, n in nodes.items()
        }
        self.uses = Counter(self._shapes.values())

    def places(self) -> dict[Shape, list[Array]]:
        """The 4 × 4 matrices that each shape is shown with."""
        matrices: dict[int | None, Array] = {None: np.eye(4)}
        places = defaultdict(list)
        for index, (node, parent) in self._parents_first.items():
            matrices[index] = matrices[parent] @ _matrix(node)
            if "mesh" in node:
                places[self._shapes[index]].append(matrices[index])
        return places


def _in_use(weights: list[float]) -> Weights:
    return tuple((index, float(weight)) for index, weight in enumerate(weights) if weight)


def _matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4), order="F")
    matrix = np.eye(4)
    if "rotation" in node:
        matrix[:3, :3] = quaternion_basis(node["rotation"])
    matrix[:3, :3] *= node.get("scale", 1.0)
    matrix[:3, 3] = node.get("translation", 0.0)
    return matrix
