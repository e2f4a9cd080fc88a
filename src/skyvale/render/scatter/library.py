"""The models of a scene's species on the GPU, with their textures and their impostors."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from skyvale.core.cache import working_ahead
from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Buffer, Commands, Gpu
from skyvale.gpu.layout import struct_type
from skyvale.render.frame.leafage import leafage_of
from skyvale.render.frame.solids import Rasterizer
from skyvale.render.scatter.impostors import impostor_bindings
from skyvale.render.scatter.shelves import Shelves, mipped_texture
from skyvale.scene.species import Species
from skyvale.world.plants import bark_mips, begin_models, key_of, model_count
from skyvale.world.plants.bare import has_falling_leaves, sheds
from skyvale.world.plants.mips import mips_of
from skyvale.world.plants.parts import PART

_KEPT_LIBRARIES = 3  # Of each device, so that scenes can take turns.


class Library:
    """All renderers of a device share it. `bindings` are all that draw it, but for `models`.

    With `has_bare`, it has the twigs and the bare impostors of the species that shed their leaves.
    """

    def __init__(
        self, gpu: Gpu, species: Sequence[Species], rasterizer: type[Rasterizer], has_bare: bool
    ) -> None:
        self._gpu, self.keys, self.has_bare = gpu, [key_of(each) for each in species], has_bare
        bare = [each for each in species if has_bare and sheds(each)]
        species = [*bare, *(each for each in species if not (has_bare and sheds(each)))]
        # A plant's model is its place in the atlas of impostors, so solids go last.
        species = sorted(species, key=lambda each: bool(each.forms) and each.is_solid)
        with working_ahead():
            begin_models(species)
            bark = _bark(gpu)
            self._shelves = Shelves(gpu, species, bare)
        pictured = [each for each in species if not (each.forms and each.is_solid)]
        self._first_bare_row = sum(map(model_count, pictured))
        sitters = [(each, False) for each in pictured] + [(each, True) for each in bare]
        impostors = impostor_bindings(gpu, sitters, bark, rasterizer)
        self.bindings: dict[str, Any] = self._shelves.bindings | bark | impostors

    def models_of(self, species: Species) -> tuple[int, int]:
        """The first of its models, and the one after its last."""
        return self._shelves.ranges[key_of(species)]

    @functools.cached_property
    def shapes(self) -> tuple[Array, Array]:
        """Its models and all their parts, which are read back when they are first wanted."""
        count = max(end for _, end in self._shelves.ranges.values())
        commands, models = Commands(self._gpu), self._shelves.models["each"][0, :count]
        last = int((models["first_spray"] + models["sprays"]).max())
        parts = commands.read(self.bindings["parts"], (last,), PART)
        commands.submit()
        return models, parts.get()

    def models(self, labelled: Sequence[tuple[Species, int]], rock: Vector3 | None) -> Buffer:
        """The binding `models`, with each species' label, and `rock` on its stones."""
        table = self._shelves.models.copy()
        for species, label in labelled:
            own = table["each"][0, slice(*self.models_of(species))]
            own["label"] = label
            if species.is_bedrock and rock:
                own["tint"] = (
                    rock / np.maximum([each.bark.color for each in species.forms], 1e-3) - 1
                )
        return Buffer(self._gpu, table)

    def leafages(self, species: Sequence[Species]) -> Buffer:
        """The binding of that name."""
        table = np.zeros(1, struct_type("render/scatter/leaves.wgsl:Leafages"))
        table["first_bare_row"] = self._first_bare_row
        for each in species:
            own = slice(*self.models_of(each))
            if not each.is_solid:
                table["each"][0, own] = tuple(leafage_of(each))
            if sheds(each):
                tile = self._shelves.bare_tiles[key_of(each)]
                table["bare"][0, own, :2] = tile, has_falling_leaves(each)
        return Buffer(self._gpu, table)


def library_for(
    gpu: Gpu, species: Sequence[Species], rasterizer: type[Rasterizer], has_bare: bool
) -> Library:
    """One of just these species, in this order.

    A larger one would hold them elsewhere in its atlas, which rounds differently, and a picture's
    last bits would then depend on the scenes that were drawn before it.
    """
    wanted, kept = {key_of(each): each for each in species}, _libraries(gpu)
    for library in kept:
        if library.keys == [*wanted] and library.has_bare == has_bare:
            kept.remove(library)
            kept.append(library)  # The least recently used goes first.
            return library
    del kept[: 1 - _KEPT_LIBRARIES]
    kept.append(Library(gpu, list(wanted.values()), rasterizer, has_bare))
    return kept[-1]


@functools.cache
def _libraries(_: Gpu) -> list[Library]:
    return []


@functools.cache
def _bark(gpu: Gpu) -> dict[str, Any]:
    return {"bark_textures": mipped_texture(gpu, mips_of(bark_mips(), "bark"))}
