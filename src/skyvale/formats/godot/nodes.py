"""The tree of nodes in a scene, with instanced and inherited scenes filled in."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import suffix_of
from skyvale.formats.godot.resources import Resource
from skyvale.formats.godot.syntax import MAX_NODES, Section
from skyvale.formats.project import MAX_PATH_LENGTH

_UNKNOWN = "Node3D"  # Stands in for the nodes of a scene that cannot be read, such as a model's.
_IMPLIED_WEIGHT = 10
_PROPERTIES_A_NODE = 10  # Copying so many from an instanced scene counts as one more node.


@dataclass(eq=False)
class Node:
    """Every instance of a scene shares its nodes, so a `scene` copies those that it changes."""

    scene: Resource
    properties: Resource
    children: dict[str, Node] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)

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


def node_tree(scene: Resource) -> Node:
    return _Tree(scene, {}).root


class _Tree:
    """One scene's `root`, and the `size` of all under it. `built` has the load's other scenes."""

    def __init__(self, scene: Resource, built: dict[Path, _Tree]) -> None:
        self._scene = self._here = scene
        self._built = built
        self.size = 0
        sections = [s for s in scene.library.text_file(scene.path).body if s.tag == "node"]
        if not sections:
            scene.fail("the scene has no nodes")
        self.root = self._created(sections[0]) or self._new(_UNKNOWN)
        self.root.apply(sections[0])
        for section in sections[1:]:
            name, parent = section.text("name"), section.text("parent")
            if node := self._created(section):
                self._at(parent).add(name, node, section.attributes.get("index"))
            else:
                node = self._at(f"{parent}/{name}")
            node.apply(section)

    def _created(self, section: Section) -> Node | None:
        """The node that a section creates. None if it changes one that exists."""
        self._here = here = replace(self._scene, line=section.line)
        library = here.library
        declared = here.declaration(section.attributes.get("instance"), "")
        if declared is None:
            kind = section.text("type") or ("Node" if section.text("instance_placeholder") else "")
            return self._new(kind) if kind else None
        try:
            path = library.project.find(declared.text("path"), here.path, declared.text("uid"))
        except SkyvaleError:
            path = None
        if path is None or suffix_of(path) != ".tscn":
            library.leave_out("instanced scenes that are missing or not .tscn files")
            return self._new(_UNKNOWN)
        instanced = here.using(library.open(path), "")
        if path not in self._built:
            self._built[path] = _Tree(instanced, self._built)
        self._grow(self._built[path].size)
        return self._own(self._built[path].root)

    def _at(self, path: str) -> Node:
        """The node at a path, ready to be changed. Those that are missing on the way are made."""
        if len(path) > MAX_PATH_LENGTH:
            self._here.fail(f"a path may have {MAX_PATH_LENGTH} characters, not {len(path):,}")
        node = self.root
        for name in path.split("/"):
            if name not in (".", ""):
                child = node.children.get(name) or node.add(name, self._implied())
                node.children[name] = child = self._own(child)
                node = child
        return node

    def _implied(self) -> Node:
        """One that no section creates, as in an imported model. Two bytes can name it."""
        self._grow(_IMPLIED_WEIGHT - 1)
        return self._new(_UNKNOWN)

    def _new(self, kind: str) -> Node:
        self._grow(1)
        here = self._here
        return Node(
            self._scene, Resource(here.library, kind, here.path, None, here.line, {}, here.users)
        )

    def _own(self, node: Node) -> Node:
        if node.scene is self._scene:
            return node
        self._grow(len(node.properties.entries) // _PROPERTIES_A_NODE)
        properties = replace(node.properties, entries=dict(node.properties.entries))
        return Node(self._scene, properties, dict(node.children), list(node.order))

    def _grow(self, nodes: int) -> None:
        self.size += nodes
        if self.size > MAX_NODES:
            self._here.fail(f"the scene has more than {MAX_NODES:,} nodes, with those it instances")
