"""`landscape()`: any terrain, with a biome growing on it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName
from skyvale.core.settings import checked_argument, flag, instance_of, integer, optional
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import biome_or_name
from skyvale.scene.lake import Lake
from skyvale.scene.origin import relative_to, terrain_origin
from skyvale.scene.scene import Scene
from skyvale.scene.sea import Sea
from skyvale.scene.terrain import Terrain
from skyvale.world.daylight import settle_air, under_sky
from skyvale.world.detail import dressed
from skyvale.world.ecology import covered, empty_trees, land_cover_of, scatter
from skyvale.world.grid import land_maker
from skyvale.world.viewpoint import viewpoint


def landscape(
    land: Terrain,
    seed: int = 0,
    *,
    biome: Biome | str = "alpine",
    lake: Lake | None = None,
    sea: Sea | None = None,
    land_cover: ArrayLike | FileName | None = None,
    land_cover_classes: Mapping[Any, str] | None = None,
    detail: bool = True,
    dress: bool = True,
    hour: float | None = None,
    cloud_cover: float | None = None,
    backend: str | None = None,
    adapter: int | str | None = None,
) -> Scene:
    """A scene in which `biome` grows on the terrain `land`, under the built-in sky.

    The scene has a copy of the terrain with maps of canopy, scree and wetness; those that it had
    are kept. Plants and stones stand on its middle 12 km, and keep out of its water, the `lake`
    and the `sea`. `seed` chooses them and the clouds. The other arguments are as for `valley`.

    The terrain is dressed with eroded detail between its samples, lakes, rivers, a sea if it shows
    one, and land beyond its edge. `detail=False` keeps every height within its edge, and
    `dress=False` adds none of these.

    `land_cover` decides what grows where. It is a grid of codes over the terrain, or a file of
    them. `land_cover_classes` says which are "forest", "scrub", "grass", "wetland", "bare", "sand",
    "snow", "water" and "unknown"; by default the codes are ESA WorldCover's.
    """
    checked_argument("land", instance_of(Terrain), land)
    checked_argument("lake", optional(instance_of(Lake)), lake)
    checked_argument("sea", optional(instance_of(Sea)), sea)
    seed = checked_argument("a landscape's seed", integer(0, 2**64 - 1), seed)
    if land_cover is None and land_cover_classes is not None:
        raise SkyvaleError("land_cover_classes needs a land_cover")
    raster = None if land_cover is None else land_cover_of(land, land_cover, land_cover_classes)
    scene = under_sky(seed, hour, cloud_cover)
    scene.biome = own = checked_argument("biome", biome_or_name, biome).replace(seed=seed)
    gpu = land_maker(backend, adapter)
    finds_scree, detail = land.scree is None, checked_argument("detail", flag, detail)
    if checked_argument("dress", flag, dress):
        given = sea.level if sea else None
        land, sea_level = dressed(gpu, land, seed, rain=own.rain, sea_level=given, detail=detail)
        sea = sea or (None if sea_level is None else Sea(sea_level))
    scene.terrain = covered(gpu, land, own, lake, sea, raster, finds_scree)
    scene.lake, scene.sea = lake, sea
    scene.trees = empty_trees(own).replace(**scatter(gpu, scene.terrain, own, lake, sea)._asdict())
    scene.grass = own.grass and own.grass.replace(seed=own.grass.seed ^ seed)
    scene.camera = viewpoint(scene)
    settle_air(scene)
    clouds = scene.environment.sky.material if scene.environment.sky else None
    assert clouds is not None
    eye = relative_to(terrain_origin(land), scene.camera.position)
    clouds.set_shader_parameter("cloud_gap_origin", eye)
    return scene
