"""A biome's ground as the terrain's kernels read it."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Buffer, Gpu, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.scene.biome import Biome
from skyvale.scene.ground import GRAINS
from skyvale.world.habitat import habitat_record

_PALETTE = "render/terrain/resolve.wgsl:Palette"


class Materials:
    """`palette` and `layers` are the bindings of those names."""

    def __init__(self, gpu: Gpu, biome: Biome, labels: tuple[str, ...]) -> None:
        names = struct_type(_PALETTE).names or ()
        self.palette = uniform_of(_PALETTE, **{n: getattr(biome.ground, n) for n in names})
        tints = [layer for layer in biome.layers if layer.tint]
        coats = [layer for layer in biome.layers if layer.color]
        self.tints, self.coats = len(tints), len(coats)
        table = np.zeros(1, struct_type("render/terrain/layers.wgsl:Layers"))
        table["tints"], table["all"] = len(tints), len(biome.layers)
        for index, layer in enumerate(tints + coats):
            table["each"][0, index] = (
                habitat_record(layer.habitat, biome.seed),
                layer.color or layer.tint,
                layer.beyond,
                [layer.relief * (grain == layer.grain) for grain in GRAINS],
                layer.mottling,
                layer.roughness,
                layer.grass,
                labels.index(layer.label),
            )
        self.layers = Buffer(gpu, table)
