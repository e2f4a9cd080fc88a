"""Where each node of a scene stands: its viewport, its world and its transform."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skyvale.core.rotations import euler_basis, quaternion_basis
from skyvale.core.settings import Array
from skyvale.formats.godot.nodes import Node, node_tree
from skyvale.formats.godot.resources import Resource

_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
_PLACING = ("transform", "position", "scale", "quaternion", "rotation", "rotation_degrees")
# The 3D nodes whose class names do not end in "3D".
_OTHER_SPATIAL = ("GridMap", "VoxelGI", "LightmapGI", "ReflectionProbe", "Decal", "FogVolume")


@dataclass(eq=False, slots=True)
class Placed:
    """A node at one place in the tree, in a viewport and a world. None is the main one."""

    node: Resource
    parent: Placed | None
    viewport: Placed | None
    world: Placed | None
    visible: bool
    _transform: Array | None = None

    @property
    def spatial(self) -> bool:
        return self.node.type.endswith("3D") or self.node.type in _OTHER_SPATIAL

    def transform(self) -> Array:
        """The 4 × 4 world transform. A parent that is not a 3D node passes none on."""
        chain: list[Placed] = []
        above: Placed | None = self
        while above and above.spatial and above._transform is None:
            chain.append(above)
            above = None if above.node.flag("top_level") else above.parent
        matrix = np.identity(4) if above is None or above._transform is None else above._transform
        for placed in reversed(chain):
            with np.errstate(all="ignore"):  # A result that is not finite is refused where used.
                placed._transform = matrix = matrix @ _local_transform(placed.node)
        return matrix


def _local_transform(node: Resource) -> Array:
    basis, origin = np.identity(3), np.zeros(3)
    for name in (name for name in node.entries if name in _PLACING):
        scale = np.linalg.norm(basis, axis=0)
        if name == "transform":
            numbers = np.array(node.numbers(name, _IDENTITY), float)
            basis, origin = numbers[:9].reshape(3, 3), numbers[9:]
        elif name == "position":
            origin = np.array(node.numbers(name, (0, 0, 0)), float)
        elif name == "scale":
            basis = basis / np.where(scale > 0, scale, 1.0) * node.numbers(name, (1, 1, 1))
        elif name == "quaternion":
            basis = quaternion_basis(node.numbers(name, (0, 0, 0, 1))) * scale
        else:
            angles = node.numbers(name, (0, 0, 0))
            x, y, z = angles if name == "rotation" else np.radians(angles)
            basis = euler_basis((x, y, z)) * scale
    return np.vstack([np.column_stack([basis, origin]), [0.0, 0.0, 0.0, 1.0]])


def placed_nodes(scene: Resource) -> Iterator[Placed]:
    """Every node, in the order in which it enters Godot's tree."""
    pending: list[tuple[Node, Placed | None]] = [(node_tree(scene), None)]
    while pending:
        node, parent = pending.pop()
        viewport, world = (parent.viewport, parent.world) if parent else (None, None)
        if parent and parent.node.type in ("SubViewport", "Window"):
            viewport = parent
            own = parent.node.flag("own_world_3d") or parent.node.value("world_3d")
            world = parent if own else world
        inherited = parent is None or not parent.spatial or parent.visible
        visible = inherited and node.properties.flag("visible", True)
        placed = Placed(node.properties, parent, viewport, world, visible)
        yield placed
        pending += [(node.children[name], placed) for name in reversed(node.order)]
