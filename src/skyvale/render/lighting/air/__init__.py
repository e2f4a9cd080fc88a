"""Haze and fog between the view and what it shows."""

from __future__ import annotations

from skyvale.gpu import Scope, Texture, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage, View
from skyvale.render.frame.world import World

_SHAFTS = "render/lighting/air/shafts.wgsl"
# Rays up the picture, and slices along each: a multiple of SLICES_A_ROW.
_SHAFT_DETAIL = {"low": (18, 16), "medium": (90, 48), "high": (180, 96)}


def prepare_air(world: World) -> None:
    haze, fog = world.scene.environment.haze, world.scene.environment.fog
    if haze:
        layers = uniform_of(
            "render/lighting/air/layers.wgsl:Haze",
            extinction=[1.0 / distance for distance in haze.distance],
            mist_extinction=1.0 / haze.mist_distance if haze.mist_distance else 0.0,
            thinning=(1.0 / haze.scale_height, 1.0 / haze.mist_height),
            base=haze.base_height - world.origin[1],
        )
        hooks = f"render/lighting/air/{'banks' if haze.mist_distance else 'haze'}.wgsl"
        world.scope |= Scope(hooks, haze=layers)
    if fog:
        settings = uniform_of(
            "render/lighting/air/fog.wgsl:Fog",
            color=[channel * fog.energy for channel in fog.color],
            density=fog.density,
            by_depth=fog.mode == "depth",
            depth_begin=fog.depth_begin,
            depth_end=fog.depth_end,
            depth_curve=fog.depth_curve,
            height=fog.height - world.origin[1],
            height_density=fog.height_density,
            aerial_perspective=fog.aerial_perspective,
            sun_scatter=fog.sun_scatter,
        )
        world.scope |= Scope("render/lighting/air/fog.wgsl", fog_settings=settings)


def shaft_views(eye: Eye) -> list[View]:
    """The view that finds how much of the haze is sunlit, if any. It comes after the cascades."""
    lights = eye.world.lights
    if not (eye.world.scene.environment.haze and lights and lights[0].shadows):
        return []
    (width, height), (most_rows, slices) = eye.drawn_size, _SHAFT_DETAIL[eye.options.quality]
    spacing = max(min(width, height) / most_rows, max(width, height) / 512, 4.0)
    rays = max(round(width / spacing), 1), max(round(height / spacing), 1)
    scratch, uniforms = eye.targets.scratch("shafts", rays), eye.uniforms(eye.pose_at(rays), rays)
    table = scratch.texture("shafts", (8 * rays[0], slices // 8 * rays[1]), "rgba8unorm")
    shafts = uniform_of(f"{_SHAFTS}:Shafts", rays=rays, slices=slices)
    eye.scope |= Scope(_SHAFTS, shafts=shafts, shaft_view=uniforms[0], shaft_table=table)
    return [View("camera", rays, scratch, uniforms, (_Shafts(table),))]


class _Shafts(Stage):
    table: Texture

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("light shafts")
        own = Scope(shaft_table_out=self.table)
        drawing.run(own, "trace_shafts", drawing.view.size, hooked=True)
