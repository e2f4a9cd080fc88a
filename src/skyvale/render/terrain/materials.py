"""A biome's ground as the terrain's kernels read it."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Buffer, Gpu, Scope, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.scene.biome import Biome
from skyvale.scene.ground import GRAINS
from skyvale.scene.habitat import FADES, Habitat
from skyvale.scene.terrain import Terrain
from skyvale.world.habitat import fields_of, habitat_record

_PALETTE = "render/terrain/palette.wgsl:Palette"
_HIGHEST_RIPPLES = 1.5  # So that they stay within a centimetre of `height_at`.


class Materials:
    """A biome's ground on one terrain, without the layers that cannot show there.

    Attributes:
        scope: The bindings `palette` and `layers`, with the files that answer for the ground.
        shading: What resolve.wgsl needs besides.
        surveying: What survey.wgsl needs of it.
        has_ripples: Whether any layer has that grain.
        maps_shapes: Whether the survey maps sand and hollows, as it must for sand or a season.
    """

    def __init__(
        self, gpu: Gpu, biome: Biome, terrain: Terrain, labels: tuple[str, ...], has_season: bool
    ) -> None:
        names = struct_type(_PALETTE).names or ()
        palette = uniform_of(_PALETTE, **{n: getattr(biome.ground, n) for n in names})
        has_sand = any(level.sand is not None for level in terrain.levels())
        self.maps_shapes = has_sand or has_season
        shown = [each for each in biome.layers if has_sand or not _needs_sand(each.habitat)]
        tints = [layer for layer in shown if layer.tint]
        stipples = [layer for layer in shown if layer.grain == "stipple"]
        coats = [layer for layer in shown if layer.color and layer.grain != "stipple"]
        habitats = [each.habitat for each in shown]

        table = np.zeros(1, struct_type("render/terrain/layers.wgsl:Layers"))
        table["field_size"], table["field_seed"] = fields_of(biome).values()
        for name in ("scars", "terracettes", "gullies", "outcrops"):
            table[name] = getattr(biome.ground, name)
        for index, layer in enumerate(tints + coats + stipples):
            table["each"][0, index] = (
                habitat_record(layer.habitat, biome.seed),
                layer.color or layer.tint,
                layer.beyond,
                [layer.relief * (grain == layer.grain) for grain in GRAINS[:4]],
                layer.mottling,
                layer.roughness,
                layer.grass,
                labels.index(layer.label),
                layer.dryness,
                layer.bedrock,
                layer.is_soil,
                layer.stones,
                min(layer.relief, _HIGHEST_RIPPLES) * (layer.grain == "ripples"),
            )

        sown = [each.habitat for each in biome.undergrowth if each.habitat]
        has_fields = any(each.heeds_fields for each in habitats + sown)
        layers = Scope(*["render/terrain/fields.wgsl"] * has_fields, layers=Buffer(gpu, table))
        counts = Scope("render/terrain/albedo.wgsl", TINTS=len(tints), COATS=len(coats))
        self.scope = counts | layers | Scope(palette=palette)
        self.has_ripples = any(each.grain == "ripples" for each in coats)
        has_lies = any(each.sand or each.sun or each.heeds_fields for each in habitats)
        self.shading = _beds(gpu, terrain) | Scope(
            LIES=has_lies,
            RIPPLES=self.has_ripples,
            STIPPLES=len(stipples),
            ROCKY_COATS=any(each.grain == "rock" for each in coats),
        )
        drying = max((k + 1 for k, each in enumerate(tints) if each.dryness), default=0)
        self.surveying = layers | Scope(SHAPES=self.maps_shapes, DRYING_TINTS=drying)


def _beds(gpu: Gpu, terrain: Terrain) -> Scope:
    table = np.zeros(1, struct_type("render/terrain/rock.wgsl:Beds"))
    for index, bed in enumerate(sorted(terrain.beds, key=lambda each: each.top)):
        table["tops"][0, index, 0], table["looks"][0, index] = bed.top, (*bed.tint, bed.hardness)
    return Scope(BEDS=len(terrain.beds), beds=Buffer(gpu, table))


def _needs_sand(habitat: Habitat) -> bool:
    return habitat.sand is not None and habitat.sand[0] > FADES["sand"]
