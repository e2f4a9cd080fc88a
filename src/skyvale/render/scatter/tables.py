"""The tables that tie a scene's species and its undergrowth to a library's models."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Buffer, Scope
from skyvale.gpu.layout import struct_type
from skyvale.render.frame.solids import Rasterizer
from skyvale.render.frame.world import World
from skyvale.render.scatter.library import library_for
from skyvale.scene.biome import Undergrowth
from skyvale.scene.habitat import Habitat
from skyvale.scene.species import Species
from skyvale.scene.trees import Trees
from skyvale.world.ecology.tiles import far_species
from skyvale.world.habitat import habitat_record

# `Tree.rank` of a thing in the open. Solids have no impostors, and go sooner, as do thin blades.
LEAST_RANK, _COSTLY_RANK = 0.09, 0.14
_LOG_RANK = 0.9  # A log is some 25 times as long as it is thick.
_NARROW_CROWN = 0.3  # A radius, in heights.


class Tables:
    """Those of one `Trees`.

    Attributes:
        drawing: The bindings that draw the trees.
        planting: `species_rows` and `undergrowth`, which place them.
        far_species, far_planting: What the numbers in far tiles stand for, and their rows.
        has_skins: Whether any is made of a user's meshes.
    """

    def __init__(
        self,
        world: World,
        trees: Trees,
        sown: tuple[Undergrowth, ...],
        rasterizer: type[Rasterizer],
    ) -> None:
        gpu, terrain = world.gpu, world.scene.terrain
        rock = terrain.bedrocks()[0].rock_color if terrain else None
        listed = trees.species_list
        codes = np.flatnonzero(np.bincount(trees.species)).tolist()
        self.far_species = far = far_species(world.scene)
        names = {each.name for each in world.scene.biome.scattered_species()} if far else ()
        far_codes = [code for code, each in enumerate(far) if each.name in names]
        used = [listed[code] for code in codes] + [far[code] for code in far_codes]
        used += [each.species for each in sown]
        self.library = library = library_for(gpu, used, rasterizer, world.season is not None)
        self.has_skins = any(each.meshes for each in used)
        models = library.models([(each, world.labels.index(each.label)) for each in used], rock)
        self.drawing = Scope(**library.bindings, models=models)
        if world.season:
            self.drawing |= Scope("render/scatter/leaves.wgsl", leafages=library.leafages(used))

        def rows_of(listed: tuple[Species, ...], codes: list[int]) -> Scope:
            rows = np.zeros(len(listed), struct_type("render/scatter/types.wgsl:SpeciesRow"))
            for code in codes:
                own = listed[code]
                rows[code] = library.models_of(own), _least_rank(own), _crowds(own)
            return Scope(species_rows=Buffer(gpu, rows))

        floor = np.zeros(len(sown) or 1, struct_type("render/scatter/sow.wgsl:Undergrowth"))
        taken = dict.fromkeys((each.tier for each in sown), 0.0)
        for index, each in enumerate(sorted(sown, key=lambda x: (x.share, x.species.name))):
            start = taken[each.tier] / sum(x.share for x in sown if x.tier == each.tier)
            taken[each.tier] += each.share
            leanings = each.odds, each.damp, each.clumps, each.gloom
            models_of = library.models_of(each.species)
            habitat = habitat_record(each.habitat or Habitat(), world.scene.biome.seed)
            row = habitat, leanings, models_of, each.heights, each.skew, each.tier, start
            floor[index] = (*row, each.habitat is not None)
        self.planting = rows_of(listed, codes) | Scope(undergrowth=Buffer(gpu, floor))
        self.far_planting = rows_of(far, far_codes)


def _crowds(species: Species) -> float:
    """A broad, dense crown closes the canopy with fewer stems."""
    shade = min(species.light_stopped, 1.0) * (species.crown_radius / _NARROW_CROWN) ** 2
    return max(shade, 1.0) if species.light_stopped else 0.0


def _least_rank(species: Species) -> float:
    habits = {form.habit for form in species.forms}
    if "log" in habits:
        return _LOG_RANK
    return _COSTLY_RANK if habits & {"boulder", "cushion", "sheaf"} else LEAST_RANK
