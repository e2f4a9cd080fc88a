"""The tree of nodes in a scene, with instanced and inherited scenes filled in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.godot.project import suffix_of
from skyvale.godot.resources import Resource
from skyvale.godot.syntax import MAX_NODES, Section
from skyvale.godot.values import quaternion_basis
from skyvale.scene.environment import euler_basis
from skyvale.scene.settings import Array

_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
_UNKNOWN = "Node3D"  # Stands in for the nodes of a scene that cannot be read, such as a model's.
# The 3D nodes whose class names do not end in "3D".
_OTHER_SPATIAL = ("GridMap", "VoxelGI", "LightmapGI", "ReflectionProbe", "Decal", "FogVolume")


@dataclass(eq=False)
class Node:
    """Every instance of a scene shares its nodes, so a `scene` copies those that it changes."""

    scene: Resource
    properties: Resource
    children: dict[str, Node] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)

    @classmethod
    def new(cls, kind: str, scene: Resource) -> Node:
        return cls(scene, replace(scene, type=kind, entries={}))

    def owned_by(self, scene: Resource) -> Node:
        if self.scene is scene:
            return self
        properties = replace(self.properties, entries=dict(self.properties.entries))
        return Node(scene, properties, dict(self.children), list(self.order))

    def apply(self, section: Section) -> None:
        """Later properties win, and go last, as a position can follow a transform."""
        for name, entry in section.entries.items():
            self.properties.entries.pop(name, None)
            self.properties.entries[name] = entry

    def add(self, name: str, child: Node, index: object = None) -> Node:
        if name in self.children:
            name = f"{name}/{len(self.order)}"  # Godot renames it too.
        self.children[name] = child
        placed = re.fullmatch(r"[0-9]{1,9}", str(index))
        self.order.insert(int(placed[0]) if placed else len(self.order), name)
        return child

    def at(self, path: str) -> Node:
        """The node at a path below this one, ready to be changed."""
        node = self
        for name in path.split("/"):
            if name not in (".", ""):
                child = node.children.get(name) or node.add(name, Node.new(_UNKNOWN, self.scene))
                node.children[name] = child = child.owned_by(self.scene)
                node = child
        return node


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
    for name in node.entries:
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
        elif name in ("rotation", "rotation_degrees"):
            angles = node.numbers(name, (0, 0, 0))
            x, y, z = angles if name == "rotation" else np.radians(angles)
            basis = euler_basis((x, y, z)) * scale
    return np.vstack([np.column_stack([basis, origin]), [0.0, 0.0, 0.0, 1.0]])


def placed_nodes(scene: Resource) -> Iterator[Placed]:
    """Every node, in the order in which it enters Godot's tree."""
    root, _ = _tree(scene, {})
    pending: list[tuple[Node, Placed | None]] = [(root, None)]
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


def _tree(scene: Resource, built: dict[Path, tuple[Node, int]]) -> tuple[Node, int]:
    """The root of a scene, and how many nodes it has."""
    if scene.path in built:
        return built[scene.path]
    root, count = None, 0
    for section in (s for s in scene.library.text_file(scene.path).body if s.tag == "node"):
        here = replace(scene, line=section.line)
        node, size = _new_node(section, here, built)
        count += size
        if count > MAX_NODES:
            here.fail(f"the scene has more than {MAX_NODES:,} nodes, with those it instances")
        node = node and node.owned_by(scene)
        name = section.text("name")
        if root is None:
            node = root = node or Node.new(_UNKNOWN, scene)
        elif node is None:
            node = root.at(f"{section.text('parent')}/{name}")
        else:
            root.at(section.text("parent")).add(name, node, section.attributes.get("index"))
        node.apply(section)
    if root is None:
        scene.fail("the scene has no nodes")
    built[scene.path] = root, count
    return root, count


def _new_node(
    section: Section, here: Resource, built: dict[Path, tuple[Node, int]]
) -> tuple[Node | None, int]:
    """The node that a section creates, and its size. None if it changes one that exists."""
    library = here.library
    declaration = here.declaration(section.attributes.get("instance"), "")
    if declaration is None:
        kind = section.text("type") or ("Node" if section.text("instance_placeholder") else "")
        return Node.new(kind, here) if kind else None, 1
    try:
        path = library.project.find(declaration.text("path"), here.path, declaration.text("uid"))
    except SkyvaleError:
        path = None
    if path is None or suffix_of(path) != ".tscn":
        library.leave_out("instanced scenes that are missing or not .tscn files")
        return Node.new(_UNKNOWN, here), 1
    return _tree(here.using(library.open(path), ""), built)
