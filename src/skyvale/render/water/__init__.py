"""Lakes, rivers and the sea, from above and from within."""

from __future__ import annotations

from statistics import NormalDist
from typing import Any

from skyvale.gpu import Scope, Uniform, uniform_of
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.stack import Stack
from skyvale.render.frame.view import View
from skyvale.render.frame.world import World
from skyvale.render.water.mirror import Mirror, MirrorPlanner
from skyvale.render.water.spectrum import SeaState, octaves_uniform, sea_state
from skyvale.render.water.stages import Waters, WaterShading
from skyvale.render.water.tiles import foam_tile, wave_tiles
from skyvale.scene.lake import Lake
from skyvale.scene.sea import Sea
from skyvale.scene.water import Water

_BODIES = "render/water/bodies.wgsl"
_CREST = 1.7  # Significant heights from the level, which the surf's highest wave stays within.
_NO_LAKE, _NO_SEA = Lake(), Sea(waves=0.0)


class WaterRenderer:
    def __init__(self) -> None:
        self._wave_tiles: Scope | None = None
        self._foam_tile: Scope | None = None
        self._planned_for: object = None

    def prepare(self, world: World) -> bool:
        """False if the scene has no water."""
        scene, gpu = world.scene, world.gpu
        if not scene.has_water:
            return False
        lake, sea = scene.lake or _NO_LAKE, scene.sea or _NO_SEA
        places = lake.level, lake.centre, lake.radius, sea.level, lake is _NO_LAKE, sea is _NO_SEA
        if self._planned_for != (key := (places, world.land, world.origin)):
            self._mirrors, self._planned_for = MirrorPlanner(world), key
        self._wave_tiles = self._wave_tiles or wave_tiles(gpu)
        state = self._state = sea_state(scene.wind.speed, sea.waves)
        world.scope |= self._wave_tiles | Scope(
            waters=_waters_uniform(world, lake, sea),
            octaves=octaves_uniform(scene.wind, state, world.time, world.origin),
        )
        if scene.sea or (scene.terrain and scene.terrain.has_water):
            self._foam_tile = self._foam_tile or foam_tile(gpu)
            sampler = gpu.sampler(wrap="repeat", mipmap_filter="linear")
            world.scope |= self._foam_tile | Scope(foam_sampler=sampler)
        if world.season and world.season.ice:
            world.scope |= Scope("render/water/ice.wgsl")
        if scene.sea:
            world.scope |= Scope(sea=_sea_uniform(state, world.time))
            if scene.terrain:
                world.scope |= Scope("render/water/wash.wgsl")
        return True

    def plan(self, eye: Eye) -> tuple[Waters | None, Mirror | None]:
        """Neither, if the camera can see no water. A stack has echoes in place of a mirror."""
        if isinstance(eye, Stack):
            scene, (xs, ys, zs) = eye.world.scene, eye.pinholes.positions.T
            margin = _CREST * self._state.height + 0.01
            return waters_of(eye.world, bool((ys < scene.ground_at(xs, zs) + margin).any())), None
        scene, (x, y, z) = eye.world.scene, eye.camera.position
        lake, sea, terrain = scene.lake, scene.sea, scene.terrain
        has_fresh = bool(terrain and terrain.has_water)
        wading = bool(sea and y < sea.level + _CREST * self._state.height + 0.01)
        if lake and y < lake.level:
            wading |= (x - lake.centre[0]) ** 2 + (z - lake.centre[1]) ** 2 < lake.radius**2
        if terrain and has_fresh:
            wading |= bool(y < terrain.water_at(x, z) + 0.01)
        mirror = self._mirrors.plan(eye, self._state.height)
        if not (mirror or wading or sea or has_fresh or eye.pose.setback):
            return None, None
        return waters_of(eye.world, wading), mirror

    def plan_rays(self, world: World) -> Waters:
        """Any ray may start under water."""
        return waters_of(world, wading=True)


def waters_of(world: World, wading: bool) -> Waters:
    lake, sea, terrain = world.scene.lake, world.scene.sea, world.scene.terrain
    kinds = bool(lake), bool(terrain and terrain.has_water), bool(sea), bool(sea and terrain)
    return Waters(world.options.quality, *kinds, wading)


def water_shading(eye: Eye, waters: Waters, mirrored: tuple[Mirror, View] | None) -> WaterShading:
    """For the camera's view. `mirrored` is the mirror, and the view that draws it."""
    scope, sea = Scope(), eye.world.scene.sea or _NO_SEA
    if mirrored:
        mirror, view = mirrored
        scope = Scope(
            "render/water/mirror.wgsl",
            mirror=uniform_of(
                "render/water/mirror.wgsl:Mirror",
                level=mirror.level,
                strength=mirror.strength,
                sea_level=sea.level - eye.world.origin[1],
            ),
            mirror_view=view.uniforms[0],
            mirror_color=view.color(),
            mirror_depth=view.depth,
        )
    has_echoes = waters.has_fresh or waters.has_sea or bool(eye.stack)
    return WaterShading(waters, scope, has_echoes, bool(eye.world.lights))


def _tint(water: Water | Lake | Sea) -> tuple[Any, ...]:
    """WGSL's `WaterTint`. About 1% of the light comes back from its clear depth."""
    return water.color, 2.0 / max(min(water.absorption), 1e-3), water.absorption


def _waters_uniform(world: World, lake: Lake, sea: Sea) -> Uniform:
    river = constants_of("render/water/rivers.wgsl", "RIVER_")
    return uniform_of(
        f"{_BODIES}:Waters",
        lake_tint=_tint(lake),
        fresh_tint=_tint(world.scene.fresh_water),
        sea_tint=_tint(sea),
        lake_centre=world.local(lake.centre),
        lake_radius=lake.radius,
        lake_level=lake.level - world.origin[1],
        lake_ripples=lake.ripples,
        sea_level=sea.level - world.origin[1],
        river_clock=world.time / river["period"] % river["cycles"],
    )


def _sea_uniform(state: SeaState, time: float) -> Uniform:
    surf = constants_of("render/water/sea.wgsl", "SURF_")
    return uniform_of(
        "render/water/sea.wgsl:Sea",
        height=state.height,
        crest=_CREST * state.height,
        peak_length=state.peak_length,
        slope_variance=(state.slopes**2).sum(),
        whitecaps=state.whitecaps,
        breaks_at=-NormalDist().inv_cdf(max(state.whitecaps, 1e-9)),
        first=state.first,
        surf_clock=time / surf["period"] % surf["waves"],
    )
