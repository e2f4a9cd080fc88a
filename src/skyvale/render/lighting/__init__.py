"""Lighting the surfaces that the features stored, with shadows and through the air."""

from __future__ import annotations

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.lights import FADE, MOST_LIGHTS, has_ground, has_set
from skyvale.render.frame.view import Kind, Stage
from skyvale.render.frame.world import World
from skyvale.scene.light import DirectionalLight

_OCCLUSION = "render/lighting/occlusion.wgsl"
_OCCLUSION_PAIRS = {"low": 0, "medium": 3, "high": 8}
_RIDGES = "render/lighting/ridges.wgsl"
_RIDGE_STEPS = {"low": 24, "medium": 48, "high": 96}


def prepare_lighting(world: World) -> None:
    if world.scene.terrain is not None:
        _prepare_ridges(world)
    if has_ground(world.scene):
        world.scope |= Scope("render/lighting/setting.wgsl")
    if world.options.debug == "wind":
        world.scope |= Scope("render/lighting/paint_wind.wgsl")


def _prepare_ridges(world: World) -> None:
    shares = [_blocked_share(light, index) for index, light in enumerate(world.lights)]
    if any(shares):
        steps = _RIDGE_STEPS[world.options.quality]
        shares += [0.0] * (MOST_LIGHTS - len(shares))
        each = [(share, steps if share else 0, 0.0, 0.0) for share in shares]
        world.scope |= Scope(_RIDGES, ridges=uniform_of(f"{_RIDGES}:Ridges", each=each))


def _blocked_share(light: DirectionalLight, index: int) -> float:
    """How much of a light the march may take. One without shadows meets the land as it sets."""
    if has_set(light):
        return 0.0
    if light.shadows:
        return float(index > 0)
    return min(max(1.0 - light.unit_direction[1] / FADE, 0.0), 1.0)


class Lighting(Stage):
    """Lights solids into the drawing's colour.

    Attributes:
        occlusion_pairs: The taps of ambient occlusion; 0 is none.
        has_bed: Whether some lie under water. They are lit into the view's spare texture.
        forward: Whether no surfaces were stored, so that each is lit as it is found.
    """

    light_count: int
    occlusion_pairs: int
    has_bed: bool
    forward: bool
    hooks: Scope

    @classmethod
    def of(cls, eye: Eye, kind: Kind, *, has_bed: bool = False, forward: bool = False) -> Lighting:
        occludes = kind == "camera" and eye.world.scene.environment.ambient_occlusion
        pairs = _OCCLUSION_PAIRS[eye.options.quality] if occludes else 0
        return cls(len(eye.world.lights), pairs, has_bed, forward, eye.lighting)

    def record(self, drawing: Drawing) -> None:
        view = drawing.view
        light = self.hooks | Scope(
            "render/lighting/light.wgsl",
            LIGHT_COUNT=self.light_count,
            medium={"air": 1.0},
            color_out=drawing.color,
        )
        if self.occlusion_pairs:
            nearby = view.texture("nearby", "r32uint")
            drawing.commands.step("ambient occlusion")
            find = Scope(_OCCLUSION, PAIRS=self.occlusion_pairs, nearby_out=nearby)
            drawing.run(find, "find_occlusion", view.size)
            light |= Scope(_OCCLUSION, nearby_map=nearby)
        drawing.step("lighting")
        if self.forward:
            for solids in drawing.solids:
                solids.resolve(drawing, light | Scope("render/lighting/forward.wgsl"))
            return
        drawing.shade(light, "light", "dry")
        if self.has_bed:
            drawing.shade(light | Scope(medium={"air": 0.0}, color_out=view.spare), "light", "bed")
