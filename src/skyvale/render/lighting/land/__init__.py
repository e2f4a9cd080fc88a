"""Light from the land: snow, sand and canyon walls light what faces them."""

from __future__ import annotations

import numpy as np

from skyvale.gpu import Scope, Texture, Uniform, uniform_of
from skyvale.render.frame.world import World

_GATHER = "render/lighting/land/gather.wgsl"
_SIDES = {"low": 128, "medium": 384, "high": 640}  # Multiples of a workgroup's.


class LandLight:
    """Its maps are drawn again only when the ground has changed, or the first light has moved."""

    def __init__(self) -> None:
        self._side = 0
        self._key: object = None

    def prepare(self, world: World) -> None:
        scene, side = world.scene, _SIDES[world.options.quality]
        if scene.terrain is None:
            return
        if side != self._side:
            self._lit = Texture(world.gpu, (side, side), "rgba32uint")
            self._light, self._side = Texture(world.gpu, (side, 3 * side), "rgba16float"), side
        sun = world.lights and (world.lights[0].unit_direction, world.lights[0].shadows)
        if (key := (side, sun, world.ground_cover)) != self._key:
            self._layout = _layout(world, side)
            world.commands.step("light from the land")
            scope = world.scope | Scope(_GATHER, land_map=self._layout)
            for entry, images in (
                ("light_land", {"lit_land_out": self._lit}),
                ("gather_light", {"lit_land": self._lit, "land_light_out": self._light}),
            ):
                world.commands.dispatch(
                    scope.kernel(world.gpu, entry), (side, side), scope, **images
                )
            self._key = key
        world.scope |= Scope(
            "render/lighting/land/light.wgsl", land_map=self._layout, land_light=self._light
        )


def _layout(world: World, side: int) -> Uniform:
    assert world.scene.terrain
    levels = world.scene.terrain.levels()
    centre, core = levels[0].centre, max(levels[0].size) / 2
    reach = max(
        (np.abs(np.subtract(each.centre, centre)) + np.divide(each.size, 2)).max()
        for each in levels
    )
    return uniform_of(
        "render/lighting/land/layout.wgsl:LandMap",
        centre=world.local(centre),
        core=core,
        squeeze=1 - (core / reach) ** 2,
        side=side,
    )
