"""The season's uniform, and its hooks on the sward, meshes and stones.

The ground's are in terrain/, the trees' in scatter/ and the ice's in water/. All of them read
frame/year.wgsl.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.leafage import leafage_of
from skyvale.render.frame.world import World
from skyvale.scene.biome import Biome
from skyvale.scene.habitat import Habitat
from skyvale.scene.season import SNOW_BELT_M

_EVERYWHERE = -1e9  # As a level.
_CARVING_WIND_M_S = 7.0
_FULL_SUNNY_SIDE = 30.0  # Degrees of latitude, from which slopes differ in full.
_FRESH_SNOW = 1.06  # A factor on the albedo of the biome's clean snow.
_WHITE_DEPTH_M = 0.12  # Of snow, which hides the grass.
_SNOW_STOPS = 0.55  # How much brighter a white land is shown, which the meter would make grey.
_LOWEST_CROWN_M = 6.0  # Lower plants do not count as the woods.


class SeasonRenderer:
    def __init__(self) -> None:
        self._woods_of = 0  # A biome's revision.

    def prepare(self, world: World) -> None:
        """Before the features, whose kernels may call its hooks."""
        if (season := world.season) is None:
            return
        scene, ground = world.scene, world.scene.biome.ground
        if scene.biome.revision != self._woods_of:
            self._woods, self._woods_of = _woods(scene.biome), scene.biome.revision
        wind, up = np.array(scene.wind.direction), world.origin[1]
        aged = _FRESH_SNOW + season.thaw * (np.power(ground.old_snow, 0.4) - _FRESH_SNOW)
        uniform = uniform_of(
            "render/frame/year.wgsl:Season",
            spring=season.spring,
            autumn=season.autumn,
            spring_lag=season.spring_lag / 1000,
            autumn_lead=season.autumn_lead / 1000,
            height=season.height - up,
            dryness=season.dryness,
            snow_depth=season.snow_depth,
            snow_level=_EVERYWHERE if season.snow_level is None else season.snow_level - up,
            snow_belt=SNOW_BELT_M,
            thaw=season.thaw,
            ice=season.ice,
            ice_level=_EVERYWHERE if season.ice_level is None else season.ice_level - up,
            sunny_side=min(max(season.latitude / _FULL_SUNNY_SIDE, -1.0), 1.0),
            wind=wind / np.hypot(*wind),
            windiness=min(scene.wind.speed / _CARVING_WIND_M_S, 1.0),
            snow_color=np.minimum(aged * ground.snow, 1.0),
            **self._woods,
        )
        world.scope |= Scope(
            "render/season/sward.wgsl", "render/season/things.wgsl", season=uniform
        )
        under = float(scene.ground_at(*world.viewpoint[::2]))
        above = math.inf if season.snow_level is None else under - season.snow_level
        depth = season.snow_depth * min(max(above / SNOW_BELT_M, 0.0), 1.0)
        whiteness = min(depth / _WHITE_DEPTH_M, 1.0) * (1 - season.thaw / 2)
        world.meter_bias *= 2 ** (_SNOW_STOPS * whiteness)
        world.wants_shelter |= bool(season.snow_depth and scene.meshes)


def _woods(biome: Biome) -> dict[str, Any]:
    """The share of the trees that have a phenology, and their mean one, for far woods."""
    weights, rows = [], []
    for community in biome.communities:
        # A member that keeps to a habitat of its own has about half of the ground.
        shares = [
            each.share * (1.0 if each.habitat == Habitat() else 0.5) for each in community.members
        ]
        for member, share in zip(community.members, shares, strict=True):
            tallest = member.heights[1] if member.heights else member.species.usual_height
            if tallest > _LOWEST_CROWN_M and member.species.light_stopped:
                crown = (member.species.crown_radius * tallest) ** 2
                weights.append(community.density * crown * share / sum(shares))
                rows.append(leafage_of(member.species))
    turning = np.multiply(weights, [bool(row.summer_luminance) for row in rows])
    if not turning.any():
        return {"deciduous": 0.0, "woods": leafage_of(None)}
    mean = [np.average(column, axis=0, weights=turning) for column in zip(*rows, strict=True)]
    return {"deciduous": turning.sum() / sum(weights), "woods": mean}
