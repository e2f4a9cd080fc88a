"""The light that a lens loses towards the picture's corners."""

from __future__ import annotations

import math

from skyvale.gpu import Scope, Uniform, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage

_WGSL = "render/sensors/lens/vignetting.wgsl"


class Vignetting(Stage):
    falloff: Uniform

    @classmethod
    def of(cls, eye: Eye) -> Vignetting | None:
        """None for a panorama too, which has no corners."""
        sensor = eye.camera.sensor
        if not (sensor and sensor.vignetting) or eye.camera.projection == "equirectangular":
            return None
        at_corner = 1 / math.sqrt(1 - sensor.vignetting) - 1
        rate = at_corner / (math.hypot(*eye.drawn_size) / 2) ** 2
        return cls(uniform_of(f"{_WGSL}:Falloff", centre=eye.pose.centre, rate=rate))

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("vignetting")
        dimmed = drawing.view.texture("vignetted")
        own = Scope(_WGSL, falloff=self.falloff, scene_light=drawing.color, dimmed_out=dimmed)
        drawing.run(own, "vignette", drawing.view.size)
        drawing.color = dimmed
