"""One list of meshes on the GPU, kept up to date with edits to them."""

from __future__ import annotations

import itertools
import operator
from collections import defaultdict
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Geometry, shape_of
from skyvale.render.meshes.images import ImageKey, Images, uses_of
from skyvale.render.meshes.motion import Motions
from skyvale.render.meshes.poses import Poses, play_of
from skyvale.render.meshes.tables import Tables, has_finish
from skyvale.scene.mesh import Mesh, MeshPart
from skyvale.scene.scene import refuse_strangers
from skyvale.scene.textures import Texture

_ONE_BY_ONE = 16  # With more edited meshes than this, one write of them all is faster.
_role_of = operator.attrgetter("instance_count", "repeats", "name", "rank", "label")


class Upload:
    """Of what is edited, added or swapped, it uploads no more than has changed.

    Attributes:
        slots: A bit for each slot that some material fills with a texture.
        has_mappings: Whether some texture has one. `cuts_out` and `one_sided` are alike.
        see_through: The indices of the meshes that are so, and in `finished` of those that have a
            `Finish`.
        motions: They are made when flow is first asked for.
    """

    def __init__(self, world: World, meshes: list[Mesh]) -> None:
        refuse_strangers("meshes", meshes, Mesh)
        self._latest = MeshPart.edits[-1]
        materials = {id(mesh.material): mesh.material for mesh in meshes}.values()
        textures = {use.key: use.texture for each in materials for use in uses_of(each)}
        self.images = Images(world.gpu, textures, outgrown=False)
        self.geometry = Geometry(world.gpu, meshes, outgrown=False)
        self.poses = Poses(world.gpu)
        self.motions: Motions | None = None
        self._take_list(world, meshes)

    def follow(self, world: World, meshes: list[Mesh]) -> None:
        """Take in all that has changed since the last frame."""
        edited = self._edited()
        if len(meshes) != len(self._meshes):
            return self._take_list(world, meshes)
        if not all(map(operator.is_, meshes, self._meshes)):
            swaps = map(operator.is_not, meshes, self._meshes)
            for index in list(itertools.compress(range(len(meshes)), swaps)):
                refuse_strangers("meshes", [meshes[index]], Mesh)
                self._swap(index, meshes[index])
                edited.add(index)
        before = {index: self._states[index] for index in edited}
        for index in edited:
            self._states[index] = _state_of(meshes[index])
        changed = {
            part
            for index, was in before.items()
            for part, now in self._states[index].items()
            if now != was[part]
        }
        if "role" in changed:
            return self._take_list(world, meshes)
        if "shape" in changed:
            if self._take_shapes(world):
                return self._take_materials(world)
            edited.update(self.geometry.uploaded)
        elif "play" in changed:
            self.poses.take(self._meshes, self.geometry)
        return self._take_edits(world, edited)

    def _take_list(self, world: World, meshes: list[Mesh]) -> None:
        refuse_strangers("meshes", meshes, Mesh)
        self._meshes, self._states = list(meshes), [_state_of(mesh) for mesh in meshes]
        self._take_shapes(world)
        self._take_materials(world)

    def _take_shapes(self, world: World) -> bool:
        """True if that has moved any mesh or instance to another place on the GPU."""
        before = self.geometry, self.geometry.layout
        if not self.geometry.update(world.commands, self._meshes):
            self.geometry = Geometry(world.gpu, self._meshes, outgrown=True)
            self.geometry.update(world.commands, self._meshes)
        moved = before != (self.geometry, self.geometry.layout)
        if moved or self.poses.are_playing:
            self.motions = None
        self.poses.take(self._meshes, self.geometry)
        return moved

    def _take_edits(self, world: World, edited: set[int]) -> None:
        known = len(self._textures), self.slots, bool(self.finished)
        for index in edited:
            self._note(index)
        if (
            known != (len(self._textures), self.slots, bool(self.finished))
            or any(each.revision != key.revision for key, each in self._textures.items())
            or world.origin != self.tables.origin
            or self.tables.labels not in ((), self._labels(world))
        ):
            self._take_materials(world)
        elif edited:
            if len(edited) > _ONE_BY_ONE:
                self.tables.write(0, self._meshes)
            else:
                for index in edited:
                    self.tables.write(index, [self._meshes[index]])
            self.box = self.tables.box()

    def _take_materials(self, world: World) -> None:
        self._users: dict[int, set[int]] = defaultdict(set)  # Indices, by a `MeshPart`'s id.
        self._textures: dict[ImageKey, Texture] = {}
        self.see_through: set[int] = set()
        self.finished: set[int] = set()
        self.slots = 0
        self.has_mappings = self.cuts_out = self.one_sided = self._is_labelled = False
        for index in range(len(self._meshes)):
            self._note(index)
        if not self.images.update(self._textures):
            self.images = Images(world.gpu, self._textures, outgrown=True)
            self.images.update(self._textures)
        self.tables = Tables(
            world,
            self._meshes,
            self.geometry,
            self.images,
            self.slots,
            bool(self.finished),
            self._labels(world),
        )
        self.box = self.tables.box()

    def _labels(self, world: World) -> tuple[str, ...]:
        return world.labels if self._is_labelled else ()

    def _edited(self) -> set[int]:
        if MeshPart.edits[-1] is self._latest:
            return set()
        edits = list(MeshPart.edits)
        seen, self._latest = self._latest, edits[-1]
        if seen not in edits:
            return set(range(len(self._meshes)))
        newer = edits[edits.index(seen) + 1 :]
        return {index for _, part in newer for index in self._users.get(part, ())}

    def _swap(self, index: int, mesh: Mesh) -> None:
        gone, self._meshes[index] = id(self._meshes[index]), mesh
        self._users[gone].discard(index)
        if not self._users[gone]:
            del self._users[gone]

    def _note(self, index: int) -> None:
        """Watch a mesh and its parts, and add what its material needs."""
        mesh = self._meshes[index]
        material = mesh.material
        self._users[id(mesh)].add(index)
        self._users[id(material)].add(index)
        self.one_sided |= not material.double_sided
        self._is_labelled |= mesh.label is not None
        has_alphas = mesh.colors is not None and mesh.colors.shape[1] == 4
        self.cuts_out |= material.alpha_cutoff > (0.0 if has_alphas else material.alpha)
        (self.see_through.add if material.is_see_through else self.see_through.discard)(index)
        (self.finished.add if has_finish(material) else self.finished.discard)(index)
        for use in uses_of(material):
            coordinates = "second_uvs" if use.mapping and use.mapping.uv_set else "uvs"
            if getattr(mesh, coordinates) is None:
                raise SkyvaleError(f"a mesh whose material has a texture needs {coordinates}")
            self._textures[use.key] = use.texture
            self.slots |= 1 << use.slot
            self.cuts_out |= use.key.by_alpha
            if use.mapping:
                self.has_mappings = True
                self._users[id(use.mapping)].add(index)


def _state_of(mesh: Mesh) -> dict[str, Any]:
    """What takes more than a new row of the tables. `Geometry` keeps the shape's ids in use."""
    return {"shape": [*map(id, shape_of(mesh))], "role": _role_of(mesh), "play": play_of(mesh)}
