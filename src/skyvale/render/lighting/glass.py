"""See-through meshes, peeled from front to back (Everitt 2001) and laid over the lit picture.

Each layer is drawn as a small view of its own, by the stages that draw solids. So glass is lit by
all that lights them, and needs no sorting.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from skyvale.gpu import Scope
from skyvale.gpu.scratch import Scratch, shrunk
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.view import Stage

_GLASS = "render/lighting/glass.wgsl"
_FROST_CELL = count_of(_GLASS, "FROST_CELL")
_LAYERS = {"low": 4, "medium": 4, "high": 8}  # Two windows take four, if they have a thickness.


class Glazing(Stage):
    """`stages` find and light one layer, in `scratch`. Layers past the last are left out."""

    stages: tuple[Stage, ...]
    scratch: Scratch
    layers: int

    @classmethod
    def of(cls, eye: Eye, solids: Sequence[Solids], *stages: Stage) -> Glazing | None:
        if not any(each.has_glass for each in solids):
            return None
        scratch = eye.targets.scratch("glass", eye.drawn_size)
        return cls(stages, scratch, _LAYERS[eye.options.quality])

    def record(self, drawing: Drawing) -> None:
        size, scratch = drawing.view.size, self.scratch
        light = scratch.buffer("glazed light", 16 * math.prod(size), "STORAGE")
        rays = scratch.buffer("glazed rays", 8 * math.prod(size), "STORAGE")
        glass = Scope(_GLASS, glazed_light=light, glazed_rays=rays)
        drawing.commands.step("glass")
        drawing.commands.clear(light)
        drawing.commands.clear(rays)
        for index in range(self.layers):
            layer = drawing.layer(scratch, index)
            for stage in self.stages:
                stage.record(layer)
            drawing.commands.step("glass")
            layer.shade(glass | Scope(lit=layer.color), "add_layer", "mesh")
        coarse = scratch.texture("coarse", shrunk(size, _FROST_CELL))
        glazed = layer.color  # The last layer is done with it.
        glass |= Scope(lit=drawing.color, coarse=coarse, coarse_out=coarse, color_out=glazed)
        drawing.run(glass, "shrink", coarse.size)
        drawing.run(glass, "lay_over", size)
        drawing.color = glazed
