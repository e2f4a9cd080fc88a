"""Haze, fog and far rain between the view and what it shows."""

from __future__ import annotations

import math
from typing import NamedTuple

from skyvale.gpu import Scope, Texture, Uniform, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Kind, Stage, View
from skyvale.render.frame.world import World
from skyvale.render.lighting.air.veil import Veil, prepare_veil, veil_of
from skyvale.scene.haze import Haze

# The distances of a fair day's haze and mist, which any sky shows by itself.
_FAIR_M = 15_000.0, 50_000.0
_NO_HAZE = Haze((1e30, 1e30, 1e30))
_OVER_SKY = "render/lighting/air/over_sky.wgsl"
_SHAFTS = "render/lighting/air/shafts.wgsl"
# Rays up the picture, and slices along each: a multiple of SLICES_A_ROW.
_SHAFT_DETAIL = {"low": (18, 16), "medium": (90, 48), "high": (180, 96)}


class Air(NamedTuple):
    """A world's air. `over_sky` is the share of its haze, and of its mist, that covers the sky."""

    haze: Haze | None
    veil: Veil | None
    over_sky: tuple[float, float]

    @classmethod
    def of(cls, world: World) -> Air:
        haze, veil = world.scene.environment.haze, veil_of(world)
        if veil and haze and veil.haze_share < 1.0:
            haze = haze.replace(
                distance=[each / veil.haze_share for each in haze.distance],
                mist_distance=haze.mist_distance and haze.mist_distance / veil.haze_share,
            )
        distances = (haze.distance[1], haze.mist_distance or math.inf) if haze else _FAIR_M
        x, y = (max(1.0 - own / fair, 0.0) for own, fair in zip(distances, _FAIR_M, strict=True))
        return cls(haze or (_NO_HAZE if veil else None), veil, (x, y))

    @property
    def covers_sky(self) -> bool:
        return bool(self.veil or any(self.over_sky))

    def sky_stages(self, eye: Eye, kind: Kind) -> list[Stage]:
        """They follow a view's sky."""
        if not self.covers_sky or (eye.options.transparent and kind == "camera"):
            return []
        return [_OverSky(uniform_of(f"{_OVER_SKY}:OverSky", shares=self.over_sky))]


def prepare_air(world: World, air: Air) -> None:
    haze, fog = air.haze, world.scene.environment.fog
    if air.veil:
        prepare_veil(world, air.veil)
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


def shaft_views(eye: Eye, air: Air) -> list[View]:
    """The view that finds how much of the haze is sunlit, if any. It comes after the cascades."""
    lights = eye.world.lights
    if not (air.haze and lights and lights[0].shadows) or eye.role.setback:
        return []
    (width, height), (most_rows, slices) = eye.drawn_size, _SHAFT_DETAIL[eye.options.quality]
    spacing = max(min(width, height) / most_rows, max(width, height) / 512, 4.0)
    rays = max(round(width / spacing), 1), max(round(height / spacing), 1)
    scratch, uniforms = eye.targets.scratch("shafts", rays), eye.uniforms(eye.pose_at(rays), rays)
    table = scratch.texture("shafts", (8 * rays[0], slices // 8 * rays[1]), "rgba8unorm")
    shafts = uniform_of(f"{_SHAFTS}:Shafts", rays=rays, slices=slices)
    eye.scope |= Scope(_SHAFTS, shafts=shafts, shaft_view=uniforms[0], shaft_table=table)
    return [View("camera", rays, scratch, uniforms, (_Shafts(table),))]


class _OverSky(Stage):
    shares: Uniform

    def record(self, drawing: Drawing) -> None:
        drawing.step("fog over sky")
        own = Scope(_OVER_SKY, over_sky=self.shares)
        color, spare = drawing.color, drawing.view.spare
        drawing.shade(own | Scope(sky_color=color, color_out=spare), "veil_sky", "sky")
        drawing.shade(own | Scope(sky_color=spare, color_out=color), "copy_veiled_sky", "sky")


class _Shafts(Stage):
    table: Texture

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("light shafts")
        own = Scope(shaft_table_out=self.table)
        drawing.run(own, "trace_shafts", drawing.view.size, hooked=True)
