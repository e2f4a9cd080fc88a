"""What a terrain tells the water: the levels and currents of its rivers, and the sea's shore."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Scope, Texture, uniform_of
from skyvale.render.frame.world import World
from skyvale.render.terrain.atlas import Atlas, for_each_level, lay_out
from skyvale.scene.terrain import Terrain
from skyvale.world.ecology.land import grid_texture

_WATERS = "render/terrain/waters.wgsl"
_SHORE = "render/terrain/shore.wgsl"
_SHORE_SIDES = 1024, 512, 256  # At most, for each level.
_SHORE_CELL_M = 2.0  # At least.
# Metres, and whether the step only blurs. They reach as far as a wave runs in half a minute.
_SHORE_STEPS = (
    (120.0, False),
    (60.0, False),
    (30.0, False),
    (14.0, False),
    (7.0, False),
    (6.0, True),
)


def fresh_water_maps(world: World, terrain: Terrain, atlas: Atlas) -> Scope:
    """The hooks and bindings of fresh_water.wgsl, if the terrain has any water."""
    if not terrain.has_water:
        return Scope()
    gpu, dry = world.gpu, np.full((1, 1), atlas.lowest - 1000.0)
    levels, currents = (Texture(gpu, atlas.map_size, each) for each in ("r32float", "rgba8unorm"))
    place, find = gpu.kernel(_WATERS, "place_water"), gpu.kernel(_WATERS, "find_currents")
    for level, plot in zip(terrain.levels(), atlas.map_plots, strict=True):
        given = grid_texture(gpu, dry if level.water is None else level.water, "r32float")
        own = atlas.scope | Scope(ground=atlas.ground, plot=plot)
        world.commands.dispatch(place, plot["size"], own, given_water=given, new_levels=levels)
        world.commands.dispatch(find, plot["size"], own, water_levels=levels, new_map=currents)
    return Scope("render/terrain/fresh_water.wgsl", water_levels=levels, water_currents=currents)


def shore_map(world: World, terrain: Terrain, atlas: Atlas) -> Scope:
    """The hook and bindings of shore.wgsl, if the scene has a sea."""
    if world.scene.sea is None:
        return Scope()
    shapes = []
    for level, most in zip(terrain.levels(), _SHORE_SIDES, strict=False):
        cell = max(max(level.size) / most, _SHORE_CELL_M)
        shapes.append(tuple(max(round(side / cell), 2) for side in level.size[::-1]))
    plots, size = lay_out(world, terrain, shapes)
    to_map = for_each_level([plot["to_atlas"] for plot in plots])
    shores = uniform_of(f"{_SHORE}:Shores", to_map=to_map, texel=1 / np.array(size))
    maps = [Texture(world.gpu, size, "rgba16float") for _ in range(2)]

    def step(entry: str, own: Scope) -> None:
        own |= Scope(ground=atlas.ground, shores=shores, shore_map=maps[0], new_shore=maps[1])
        for plot in plots:
            kernel = world.gpu.kernel(_WATERS, entry)
            world.commands.dispatch(kernel, plot["size"], atlas.scope | own, plot=plot)
        maps.reverse()

    step("start_shore", Scope())
    for metres, blur in _SHORE_STEPS:
        step("spread_shore", Scope(spread={"metres": metres, "blur": blur}))
    return Scope(_SHORE, shores=shores, shore_map=maps[0])
