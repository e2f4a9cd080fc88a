"""The tables that tie a scene's species and its undergrowth to a library's models."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Buffer, Gpu, Scope
from skyvale.gpu.layout import struct_type
from skyvale.render.frame.solids import Rasterizer
from skyvale.render.scatter.library import library_for
from skyvale.scene.biome import Undergrowth
from skyvale.scene.species import Species
from skyvale.scene.trees import Trees

# `Tree.rank` of a thing in the open. Solids have no impostors, and go sooner, as do thin blades.
_LEAST_RANK, _COSTLY_RANK = 0.09, 0.14
_LOG_RANK = 0.9  # A log is some 25 times as long as it is thick.


class Tables:
    """Those of one `Trees`.

    Attributes:
        drawing: The bindings that draw the trees.
        planting: `species_rows` and `undergrowth`, which place them.
        has_skins: Whether any is made of a user's meshes.
    """

    def __init__(
        self,
        gpu: Gpu,
        trees: Trees,
        sown: tuple[Undergrowth, ...],
        labels: tuple[str, ...],
        rasterizer: type[Rasterizer],
    ) -> None:
        listed = trees.species_list
        codes = np.flatnonzero(np.bincount(trees.species)).tolist()
        used = [listed[code] for code in codes] + [each.species for each in sown]
        library = library_for(gpu, used, rasterizer)
        self.has_skins = any(each.meshes for each in used)
        models = library.models([(each, labels.index(each.label)) for each in used])
        self.drawing = Scope(**library.bindings, models=models)

        rows = np.zeros(len(listed), struct_type("render/scatter/types.wgsl:SpeciesRow"))
        for code in codes:
            own = listed[code]
            rows[code] = library.models_of(own), _least_rank(own), own.light_stopped > 0

        floor = np.zeros(len(sown) or 1, struct_type("render/scatter/sow.wgsl:Undergrowth"))
        taken = dict.fromkeys((each.tier for each in sown), 0.0)
        for index, each in enumerate(sorted(sown, key=lambda x: (x.share, x.species.name))):
            start = taken[each.tier] / sum(x.share for x in sown if x.tier == each.tier)
            taken[each.tier] += each.share
            leanings = each.odds, each.damp, each.clumps, each.gloom
            models_of = library.models_of(each.species)
            floor[index] = leanings, models_of, each.heights, each.skew, each.tier, start
        self.planting = Scope(species_rows=Buffer(gpu, rows), undergrowth=Buffer(gpu, floor))


def _least_rank(species: Species) -> float:
    habits = {form.habit for form in species.forms}
    if "log" in habits:
        return _LOG_RANK
    return _COSTLY_RANK if habits & {"boulder", "cushion", "sheaf"} else _LEAST_RANK
