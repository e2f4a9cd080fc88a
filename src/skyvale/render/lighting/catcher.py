"""The shadow catcher, which seats meshes on the ground of a photographed sky."""

from __future__ import annotations

from skyvale.gpu import Scope, Uniform, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.view import Stage
from skyvale.render.frame.world import World
from skyvale.render.lighting.repaint import repaint

_CATCHER = "render/lighting/catcher.wgsl"


class Catcher(Stage):
    """Darkens the background of a view that has been lit."""

    plane: Uniform

    @classmethod
    def of(cls, world: World) -> Catcher | None:
        height = world.scene.environment.shadow_catcher
        if height is None:
            return None
        return cls(uniform_of(f"{_CATCHER}:Catcher", height=height - world.origin[1]))

    @property
    def in_probes(self) -> Scope:
        return Scope("render/lighting/probes/caught.wgsl", catcher=self.plane)

    def record(self, drawing: Drawing) -> None:
        drawing.step("shadow catcher")
        repaint(drawing, Scope(_CATCHER, catcher=self.plane), "catch_shadows")
