"""The tree of nodes that places a model's meshes (glTF 2.0, section 3.5)."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skyvale.core.rotations import quaternion_basis
from skyvale.core.settings import Array
from skyvale.formats.gltf.accessors import read_floats
from skyvale.formats.gltf.container import Container, Json

INSTANCING, VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
Weights = tuple[tuple[int, float], ...]  # Each morph target in use, with its weight.


class Shape(NamedTuple):
    """A mesh as some nodes show it. −1 is none.

    Attributes:
        morpher: The node whose weights are animated.
    """

    mesh: int
    weights: Weights
    skin: int
    morpher: int


class Nodes:
    """Those of the file's default scene.

    Attributes:
        parents: Of every node that is in a tree, with parents first.
        shown: The nodes that are in the scene and not hidden.
        showing: The nodes that show each shape, and in `uses` how often they do.
        animated: For each node that some animation moves, which of its properties.
    """

    def __init__(self, container: Container) -> None:
        self._container, tree = container, container.tree
        scene = container.item("scenes", tree.get("scene", 0)) if "scenes" in tree else {}
        self.parents: dict[int, int | None] = {}
        self.shown: dict[int, Json] = {}
        self._walk(scene.get("nodes", ()), is_scene=True)
        if tree.get("skins"):  # Their joints may lie outside the scene.
            children = {child for node in tree["nodes"] for child in node.get("children", ())}
            self._walk([n for n in range(len(tree["nodes"])) if n not in children], is_scene=False)
        self.animated: dict[int, set[str]] = defaultdict(set)
        for animation in tree.get("animations", ()):
            for target in (channel["target"] for channel in animation["channels"]):
                if target.get("node") in self.parents:
                    self.animated[target["node"]].add(target["path"])

        nodes = {index: node for index, node in self.shown.items() if "mesh" in node}
        usual = {
            mesh: _in_use(container.item("meshes", mesh).get("weights", ()))
            for mesh in {node["mesh"] for node in nodes.values()}
        }
        self.showing: dict[Shape, list[int]] = defaultdict(list)
        self.uses = Counter[Shape]()
        for index, node in nodes.items():
            weights = _in_use(node["weights"]) if "weights" in node else usual[node["mesh"]]
            morpher = index if "weights" in self.animated.get(index, ()) else -1
            shape = Shape(node["mesh"], weights, node.get("skin", -1), morpher)
            self.showing[shape].append(index)
            counts = (container.item("accessors", n)["count"] for n in _instancing(node).values())
            self.uses[shape] += max(map(abs, counts), default=1)

    @cached_property
    def matrices(self) -> dict[int | None, Array]:
        """From each node to the model, while nothing is animated."""
        matrices: dict[int | None, Array] = {None: np.eye(4)}
        for index, parent in self.parents.items():
            matrices[index] = matrices[parent] @ matrix_of(self._container.item("nodes", index))
        return matrices

    def instances(self, index: int) -> Array:
        """N × 4 × 4: where a node shows its mesh, in its own space."""
        given = _instancing(self.shown[index])
        columns = {name.lower(): read_floats(self._container, n) for name, n in given.items()}
        rows = zip(*columns.values(), strict=True) if columns else [()]
        return np.array([matrix_of(dict(zip(columns, row, strict=True))) for row in rows])

    def places(self, shape: Shape) -> Array:
        """The 4 × 4 matrices that a shape is shown with."""
        return np.concatenate([self.matrices[n] @ self.instances(n) for n in self.showing[shape]])

    def _walk(self, roots: list[int], is_scene: bool) -> None:
        coming: list[tuple[int, int | None]] = [(root, None) for root in dict.fromkeys(roots)]
        while coming:
            index, parent = coming.pop()
            if index in self.parents:
                if not is_scene:
                    continue
                raise ValueError(f"its nodes do not form a tree: nodes[{index}] is reached twice")
            node, self.parents[index] = self._container.item("nodes", index), parent
            is_visible = node.get("extensions", {}).get(VISIBILITY, {}).get("visible", True)
            if is_scene and is_visible and (parent is None or parent in self.shown):
                self.shown[index] = node
            coming += [(child, index) for child in node.get("children", ())]


def _instancing(node: Json) -> dict[str, int]:
    given = node.get("extensions", {}).get(INSTANCING, {}).get("attributes", {})
    return {name: given[name] for name in ("TRANSLATION", "ROTATION", "SCALE") if name in given}


def _in_use(weights: list[float]) -> Weights:
    return tuple((index, float(weight)) for index, weight in enumerate(weights) if weight)


def matrix_of(node: Json) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4), order="F")
    matrix = np.eye(4)
    if "rotation" in node:
        matrix[:3, :3] = quaternion_basis(node["rotation"])
    matrix[:3, :3] *= node.get("scale", 1.0)
    matrix[:3, 3] = node.get("translation", 0.0)
    return matrix
