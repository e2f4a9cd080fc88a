"""`landscape()`: any land, with its water, a biome growing on it, and a view."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName
from skyvale.core.settings import (
    checked_argument,
    flag,
    instance_of,
    integer,
    one_of,
    optional,
    vector,
    with_arrays,
)
from skyvale.gpu import Gpu
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import biome_or_name
from skyvale.scene.lake import Lake
from skyvale.scene.recipes import keeps_recipe
from skyvale.scene.scene import Scene
from skyvale.scene.sea import Sea
from skyvale.scene.terrain import Terrain
from skyvale.scene.weather import Weather, weather_or_name
from skyvale.sky.almanac import set_clock, sun_direction
from skyvale.world.daylight import settle_air, under_sky, usual_day
from skyvale.world.detail import dressed
from skyvale.world.ecology import covered, empty_trees, land_cover_of, scatter
from skyvale.world.ecology.land import land_bindings, surface_bindings
from skyvale.world.ecology.land_cover import LandCover
from skyvale.world.grid import land_maker
from skyvale.world.hydrology import watered
from skyvale.world.lands import LANDS, VERSION, make_land
from skyvale.world.lands.forms import RECIPES
from skyvale.world.paths.routing import routed
from skyvale.world.plants import begin_bark, begin_models
from skyvale.world.seasons import check_date, open_on, season_on
from skyvale.world.valley import valley
from skyvale.world.viewpoint import stand_at, viewpoint
from skyvale.world.weather import set_weather_under

LAND_NAMES = (*LANDS, "valley")


@keeps_recipe
def landscape(
    land: Terrain | str = "mountains",
    seed: int = 0,
    *,
    biome: Biome | str | None = None,
    lake: Lake | None = None,
    sea: Sea | None = None,
    land_cover: ArrayLike | FileName | None = None,
    land_cover_classes: Mapping[Any, str] | None = None,
    detail: bool = True,
    dress: bool = True,
    at: ArrayLike | None = None,
    date: datetime.date | str | None = None,
    latitude: float | None = None,
    hour: float | None = None,
    when: datetime.datetime | None = None,
    cloud_cover: float | None = None,
    weather: Weather | str | None = None,
    version: int = VERSION,
    backend: str | None = None,
    adapter: int | str | None = None,
) -> Scene:
    """A land with a biome growing on it, under the built-in sky, and a camera that has a view.

    Plants and stones keep out of the water. The other arguments are as for `valley`.

    Args:
        land: "mountains", "hills", "plains", "coast", "dunes", "canyon", "valley", or a terrain of
            your own. The scene has a copy of that with paths, and maps of canopy, scree and
            wetness; those that it had are kept.
        seed: Chooses the land's shape, the plants, the clouds and the view.
        biome: A `Biome`, or the name of one. By default it is the land's usual one, or "alpine".
        lake: A lake to add.
        sea: A sea to add, or to put in the place of the land's own.
        land_cover: A grid of codes over the terrain, or a file of them, which decides what grows
            where.
        land_cover_classes: Which codes are "forest", "scrub", "grass", "wetland", "bare", "sand",
            "snow", "water" and "unknown". By default they are ESA WorldCover's.
        detail: Whether your own terrain gets eroded detail between its samples. Without it, every
            height within its edge is kept.
        dress: Whether your own terrain gets that detail, lakes, rivers, a sea if it shows one, and
            land beyond its edge.
        at: The latitude and longitude at which the camera stands, on a terrain from a map.
        date: It gives the season and the sun's path, as for `set_date`. By default it is summer.
        latitude: Degrees north, for the `date`. By default it is the terrain's, or the biome's.
        hour: As for `set_time_of_day`. By default the seed chooses a morning or an afternoon.
        when: A time by the clock, as for `set_clock`, in place of `date` and `hour`.
        cloud_cover: From 0 to 1. By default the seed chooses a fair day.
        version: Of the processes that shape the ground. A released version's ground never changes.
    """
    land = checked_argument("land", _land, land)
    seed = checked_argument("a landscape's seed", integer(0, 2**64 - 1), seed)
    version = checked_argument("version", integer(1, VERSION), version)
    checked_argument("lake", optional(instance_of(Lake)), lake)
    checked_argument("sea", optional(instance_of(Sea)), sea)
    checked_argument("weather", optional(weather_or_name), weather)
    detail, dress = checked_argument("detail", flag, detail), checked_argument("dress", flag, dress)
    degrees = checked_argument("at", optional(vector(2)), at)
    check_date(date, latitude)
    for name, given in ("hour", hour), ("date", date):
        if given is not None and when is not None:
            raise SkyvaleError(f"give {name} or when, not both")
    if land_cover is None and land_cover_classes is not None:
        raise SkyvaleError("land_cover_classes needs a land_cover")
    recipe = RECIPES.get(land) if isinstance(land, str) else None
    usual = biome_or_name(recipe.biome if recipe else "alpine")
    own = usual if biome is None else checked_argument("biome", biome_or_name, biome)
    rain = recipe.rain if recipe and own == usual else own.rain
    gpu, day = land_maker(backend, adapter), usual_day(seed, rain)
    begin_bark()
    begin_models([*own.scattered_species(), *(each.species for each in own.undergrowth)])

    if land == "valley":
        scene = valley(seed, hour=hour, cloud_cover=cloud_cover, backend=backend, adapter=adapter)
    else:
        scene = under_sky(seed, hour, cloud_cover, day)
    bare, sea_level = scene.terrain, sea.level if sea else None
    if isinstance(land, Terrain):
        bare = land
    elif recipe:
        shaped = make_land(gpu, land, seed, version)
        bare, sea_level = shaped.terrain, sea.level if sea else shaped.sea_level
    assert bare is not None
    # These may be refused, so they come before the slow steps.
    raster = None if land_cover is None else land_cover_of(bare, land_cover, land_cover_classes)
    if when is not None:
        scene.terrain = bare
        set_clock(scene, when, *degrees or ())

    ground = bare
    if recipe:
        ground = watered(gpu, bare, rain=rain, sea_level=sea_level, seed=seed)
    elif land == "valley":
        ground = _cleared(bare)
    elif dress:
        ground, sea_level = dressed(
            gpu,
            bare,
            seed,
            rain=rain,
            sea_level=sea_level,
            detail=detail,
            around=bare.locate(*degrees) if degrees else None,
            version=version,
        )
    if land != "valley" or own != usual or raster or lake or sea:
        scene.biome, scene.lake = own.replace(seed=seed), lake or scene.lake
        _pour(scene, seed, sea, sea_level)
        _plant(gpu, scene, ground, raster, finds_scree=bare.scree is None)
    if degrees:
        stand_at(scene, *degrees)
    elif land != "valley":
        scene.camera = viewpoint(scene, seed, sun_direction(day.hour))  # At any `hour`.
    latitude = degrees[0] if degrees and latitude is None else latitude
    if date is not None:
        open_on(scene, date, hour, latitude)
    elif when is not None:
        scene.season = season_on(scene, when.date(), latitude)
    if land != "valley":
        settle_air(scene, day)
    set_weather_under(scene, weather, cloud_cover)
    return scene


def _land(value: Any) -> Terrain | str:
    try:
        return value if isinstance(value, Terrain) else one_of(*LAND_NAMES)(value)
    except ValueError as names:
        raise ValueError(f"a Terrain, or {names}") from None


def _cleared(terrain: Terrain) -> Terrain:
    rings = terrain.surroundings and _cleared(terrain.surroundings)
    return terrain.replace(canopy=None, paths=(), surroundings=rings)


def _pour(scene: Scene, seed: int, sea: Sea | None, sea_level: float | None) -> None:
    fresh, salt = scene.biome.fresh_waters, scene.biome.sea_water
    scene.fresh_water = fresh[np.random.default_rng([seed, 2]).integers(len(fresh))]
    scene.sea = sea or (None if sea_level is None else Sea(sea_level, salt.color, salt.absorption))


def _plant(
    gpu: Gpu, scene: Scene, ground: Terrain, raster: LandCover | None, finds_scree: bool
) -> None:
    biome, waters = scene.biome, (scene.lake, scene.sea)
    with gpu.working():
        surfaces = surface_bindings(gpu, ground)
        scene.terrain = covered(gpu, ground, biome, *waters, raster, finds_scree, surfaces)
        land = land_bindings(gpu, scene.terrain, 0, *waters, surfaces)
    scene.terrain.paths = scene.terrain.paths or routed(gpu, land, scene)
    things = scatter(gpu, land, scene.terrain, biome)
    scene.trees = with_arrays(empty_trees(biome), **things._asdict())
    scene.grass = biome.grass and biome.grass.replace(seed=biome.grass.seed ^ biome.seed)
