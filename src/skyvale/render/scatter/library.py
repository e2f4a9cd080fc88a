"""The models of a scene's species on the GPU, with their textures and their impostors."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from skyvale.gpu import Buffer, Gpu
from skyvale.render.frame.solids import Rasterizer
from skyvale.render.scatter.impostors import impostor_bindings, impostors_of
from skyvale.render.scatter.shelves import Shelves, mipped_texture, mips_of
from skyvale.scene.species import Species
from skyvale.world.plants import bark_mips, key_of

_KEPT_LIBRARIES = 3  # Of each device, so that scenes can take turns.


class Library:
    """All renderers of a device share it. `bindings` are all that draw it, but for `models`."""

    def __init__(self, gpu: Gpu, species: Sequence[Species], rasterizer: type[Rasterizer]) -> None:
        self._gpu, self.keys = gpu, {key_of(each) for each in species}
        # A plant's model is its place in the atlas of impostors, so solids go last.
        species = sorted(species, key=lambda each: bool(each.forms) and each.is_solid)
        self._shelves = shelves = Shelves(gpu, species)
        self.bindings = shelves.bindings | _bark(gpu)
        pictured = [each for each in species if not (each.forms and each.is_solid)]
        self.bindings |= impostor_bindings(
            gpu, [impostors_of(gpu, each, _bark(gpu), rasterizer) for each in pictured]
        )

    def models_of(self, species: Species) -> tuple[int, int]:
        """The first of its models, and the one after its last."""
        return self._shelves.ranges[key_of(species)]

    def models(self, labelled: Sequence[tuple[Species, int]]) -> Buffer:
        """The binding `models`, with each species' label."""
        table = self._shelves.models.copy()
        for species, label in labelled:
            table["each"]["label"][0, slice(*self.models_of(species))] = label
        return Buffer(self._gpu, table)


def library_for(gpu: Gpu, species: Sequence[Species], rasterizer: type[Rasterizer]) -> Library:
    """One that holds at least these species."""
    wanted, kept = {key_of(each): each for each in species}, _libraries(gpu)
    for library in kept:
        if library.keys >= wanted.keys():
            return library
    del kept[: 1 - _KEPT_LIBRARIES]
    kept.append(Library(gpu, list(wanted.values()), rasterizer))
    return kept[-1]


@functools.cache
def _libraries(_: Gpu) -> list[Library]:
    return []


@functools.cache
def _bark(gpu: Gpu) -> dict[str, Any]:
    return {"bark_textures": mipped_texture(gpu, mips_of(bark_mips(), "bark"))}
