"""The tree of nodes in a scene, with instanced and inherited scenes filled in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.godot.project import suffix_of
from skyvale.godot.resources import Resource
from skyvale.godot.syntax import Section
from skyvale.godot.values import quaternion_basis
from skyvale.scene.environment import euler_basis
from skyvale.scene.settings import Array

MAX_NODES = 500_000

_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
_UNKNOWN = "Node3D"  # Stands in for the nodes of a scene that cannot be read, such as a model's.
# The 3D nodes whose class names do not end in "3D".
_OTHER_SPATIAL = ("GridMap", "VoxelGI", "LightmapGI", "ReflectionProbe", "Decal", "FogVolume")


@dataclass(eq=False)
class Node:
    """A node of `type`. Each of `layers` is one file's properties, and later ones win.

    Every instance of a scene shares its nodes; a file copies those that it changes.
    """

    type: str
    owner: Resource
    layers: tuple[Resource, ...] = ()
    children: dict[str, Node] = field(default_factory=dict)

    def holder(self, name: str) -> Resource:
        """The layer that decides the property `name`."""
        return next((layer for layer in reversed(self.layers) if name in layer.entries), self.owner)

    def merged(self) -> Resource:
        """All properties, for reading those that refer to no resource."""
        entries = {name: e for layer in self.layers for name, e in layer.entries.items()}
        return replace(self.layers[-1] if self.layers else self.owner, entries=entries)

    def link(self, name: str, *types: str) -> Resource | None:
        return self.holder(name).link(name, *types)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.holder(name).flag(name, default)

    @property
    def spatial(self) -> bool:
        return self.type.endswith("3D") or self.type in _OTHER_SPATIAL

    def local_transform(self) -> Array:
        basis, origin = np.identity(3), np.zeros(3)
        for layer, name in ((each, key) for each in self.layers for key in each.entries):
            scale = np.linalg.norm(basis, axis=0)
            if name == "transform":
                numbers = np.array(layer.numbers(name, _IDENTITY), float)
                basis, origin = numbers[:9].reshape(3, 3), numbers[9:]
            elif name == "position":
                origin = np.array(layer.numbers(name, (0, 0, 0)), float)
            elif name == "scale":
                basis = basis / np.where(scale > 0, scale, 1.0) * layer.numbers(name, (1, 1, 1))
            elif name == "quaternion":
                basis = quaternion_basis(layer.numbers(name, (0, 0, 0, 1))) * scale
            elif name in ("rotation", "rotation_degrees"):
                angles = layer.numbers(name, (0, 0, 0))
                x, y, z = angles if name == "rotation" else np.radians(angles)
                basis = euler_basis((x, y, z)) * scale
        return np.vstack([np.column_stack([basis, origin]), [0.0, 0.0, 0.0, 1.0]])


@dataclass(eq=False, slots=True)
class Placed:
    """A node at one place in the tree, in a viewport and a world. None is the main one."""

    node: Node
    parent: Placed | None
    viewport: Placed | None
    world: Placed | None
    visible: bool
    _transform: Array | None = None

    def transform(self) -> Array:
        """The 4 × 4 world transform. A parent that is not a 3D node passes none on."""
        chain: list[Placed] = []
        above: Placed | None = self
        while above and above.node.spatial and above._transform is None:
            chain.append(above)
            above = None if above.node.flag("top_level") else above.parent
        matrix = np.identity(4) if above is None or above._transform is None else above._transform
        for placed in reversed(chain):
            with np.errstate(all="ignore"):  # A result that is not finite is refused where used.
                placed._transform = matrix = matrix @ placed.node.local_transform()
        return matrix


def placed_nodes(scene: Resource) -> Iterator[Placed]:
    """Every node, in the order in which it enters Godot's tree."""
    root, _ = _tree(scene)
    pending: list[tuple[Node, Placed | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        viewport, world = (parent.viewport, parent.world) if parent else (None, None)
        if parent and parent.node.type in ("SubViewport", "Window"):
            viewport = parent
            own = parent.node.flag("own_world_3d") or parent.node.holder("world_3d").value(
                "world_3d"
            )
            world = parent if own else world
        inherited = parent is None or not parent.node.spatial or parent.visible
        placed = Placed(node, parent, viewport, world, inherited and node.flag("visible", True))
        yield placed
        pending += [(child, placed) for child in reversed(node.children.values())]


def _tree(scene: Resource) -> tuple[Node, int]:
    """The root of a scene and how many nodes it has, built once for each load."""
    library = scene.library
    if scene.key in library.built:
        return library.built[scene.key]  # type: ignore[no-any-return]
    scene = replace(scene, entries={})
    root, count = None, 0
    for section in (s for s in library.text_file(scene.path).body if s.tag == "node"):
        layer = replace(scene, line=section.line, entries=section.entries)
        node, size = _new_node(section, scene)
        count += size
        if count > MAX_NODES:
            layer.fail(f"the scene has more than {MAX_NODES:,} nodes, with those it instances")
        if root is None:
            node = root = node or Node(_UNKNOWN, scene)
        else:
            parent, name = _descend(root, section.text("parent").split("/")), section.text("name")
            node = _add(parent, name, node, section) if node else _descend(parent, [name])
        node.layers += (layer,)
    if root is None:
        scene.fail("the scene has no nodes")
    library.built[scene.key] = root, count
    return root, count


def _new_node(section: Section, scene: Resource) -> tuple[Node | None, int]:
    """The node that a section creates, and its size. None if it changes one that exists."""
    here = replace(scene, line=section.line)
    reference = section.attributes.get("instance")
    declaration = here.declaration(reference, "")
    if declaration is None:
        kind = section.text("type") or ("Node" if section.text("instance_placeholder") else "")
        return Node(kind, scene) if kind else None, 1
    name = declaration.text("path")
    try:
        path = scene.library.project.find(name, scene.path, declaration.text("uid"))
    except SkyvaleError:
        path = None
    if path is None or suffix_of(path) != ".tscn":
        scene.library.leave_out("instanced scenes that are missing or not .tscn files")
        return Node(_UNKNOWN, scene), 1
    root, size = _tree(here.using(scene.library.open(path), ""))
    return _owned(root, scene), size


def _owned(node: Node, scene: Resource) -> Node:
    return node if node.owner is scene else Node(node.type, scene, node.layers, dict(node.children))


def _descend(node: Node, names: list[str]) -> Node:
    """The node at a path below `node`, made this file's own so that it can be changed."""
    for name in names:
        if name not in (".", ""):
            child = node.children.get(name) or Node(_UNKNOWN, node.owner)
            node.children[name] = child = _owned(child, node.owner)
            node = child
    return node


def _add(parent: Node, name: str, node: Node, section: Section) -> Node:
    if name in parent.children:
        name = f"{name}/{section.line}/{len(parent.children)}"  # Godot renames it too.
    index = section.text("index")
    if index.isdecimal() and len(index) < 10 and int(index) < len(parent.children):
        siblings = list(parent.children.items())
        siblings.insert(int(index), (name, node))
        parent.children = dict(siblings)
    else:
        parent.children[name] = node
    return node
