"""One list of meshes on the GPU, kept up to date with edits to them."""

from __future__ import annotations

import functools
import operator
from collections import defaultdict
from collections.abc import Collection

from skyvale.core.errors import SkyvaleError
from skyvale.render.frame.world import World
from skyvale.render.meshes.geometry import Geometry, shape_of
from skyvale.render.meshes.images import ImageKey, Images, uses_of
from skyvale.render.meshes.motion import Motions
from skyvale.render.meshes.tables import Tables
from skyvale.scene.mesh import Mesh, MeshPart
from skyvale.scene.scene import refuse_strangers
from skyvale.scene.textures import Texture

_ONE_BY_ONE = 16  # With more edited meshes than this, one write of them all is faster.


class Upload:
    """It takes over the `images` of an earlier one, if they are those that it needs.

    Attributes:
        slots: A bit for each slot that some material fills with a texture.
        has_mappings: Whether some texture has one. `cuts_out` and `one_sided` are alike.
    """

    def __init__(self, world: World, meshes: list[Mesh], images: Images | None) -> None:
        refuse_strangers("meshes", meshes, Mesh)
        self._gpu, self._meshes, self._latest = world.gpu, list(meshes), MeshPart.edits[-1]
        self._shapes = [shape_of(mesh) for mesh in meshes]
        self.geometry = Geometry(world.commands, meshes)
        self._take_materials(world, images)

    @functools.cached_property
    def motions(self) -> Motions:
        return Motions(self._gpu, self.geometry)

    def follow(self, world: World, meshes: list[Mesh]) -> bool:
        """Take in edits to places and materials. False if more than that has changed."""
        if len(meshes) != len(self._meshes) or not all(map(operator.is_, meshes, self._meshes)):
            return False
        edited = self._edited()
        if any(shape_of(meshes[index])[0] != self._shapes[index][0] for index in edited):
            return False
        known = len(self._textures)
        for index in edited:
            self._note(index)
        repainted = any(each.revision != key.revision for key, each in self._textures.items())
        if repainted or len(self._textures) > known or world.origin != self.tables.origin:
            self._take_materials(world, self.images)
        elif edited:
            if len(edited) > _ONE_BY_ONE:
                self.tables.write(0, meshes)
            else:
                for index in edited:
                    self.tables.write(index, [meshes[index]])
            self.box = self.tables.box()
        return True

    def _take_materials(self, world: World, images: Images | None) -> None:
        self._users: dict[int, set[int]] = defaultdict(set)  # Indices, by a `MeshPart`'s id.
        self._textures: dict[ImageKey, Texture] = {}
        self.slots = 0
        self.has_mappings = self.cuts_out = self.one_sided = False
        for index in range(len(self._meshes)):
            self._note(index)
        if images is None or images.gains.keys() != self._textures.keys():
            images = Images(world.gpu, self._textures)
        self.images: Images = images
        self.tables = Tables(world.gpu, self.geometry, images, world.origin)
        self.tables.write(0, self._meshes)
        self.box = self.tables.box()

    def _edited(self) -> Collection[int]:
        if MeshPart.edits[-1] is self._latest:
            return ()
        edits = list(MeshPart.edits)
        seen, self._latest = self._latest, edits[-1]
        if seen not in edits:
            return range(len(self._meshes))
        newer = edits[edits.index(seen) + 1 :]
        return {index for _, part in newer for index in self._users.get(part, ())}

    def _note(self, index: int) -> None:
        """Watch a mesh and its parts, and add what its material needs."""
        mesh = self._meshes[index]
        material = mesh.material
        self._users[id(mesh)].add(index)
        self._users[id(material)].add(index)
        self.one_sided |= not material.double_sided
        has_alphas = mesh.colors is not None and mesh.colors.shape[1] == 4
        self.cuts_out |= material.alpha_cutoff > (0.0 if has_alphas else material.alpha)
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
