"""`valley()`: a landform, the alpine biome, and a foreground that is composed for its camera."""

from __future__ import annotations

import datetime
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skyvale.core.cache import cached_arrays, code_digest
from skyvale.core.settings import Array, checked_argument, integer, optional
from skyvale.gpu import Gpu
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import ALPINE
from skyvale.scene.camera import Camera
from skyvale.scene.footpath import Footpath
from skyvale.scene.grass import Grass
from skyvale.scene.haze import Haze
from skyvale.scene.lake import Lake
from skyvale.scene.recipes import keeps_recipe
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import COVER_NAMES, Terrain
from skyvale.scene.water import water
from skyvale.scene.weather import Weather, weather_or_name
from skyvale.world.daylight import under_sky
from skyvale.world.ecology import Things, covered, empty_trees, scatter
from skyvale.world.ecology.land import land_bindings
from skyvale.world.grid import land_maker
from skyvale.world.paths.routing import routed
from skyvale.world.seasons import check_date, open_on
from skyvale.world.valley.foreground import composed_canopy, composed_things
from skyvale.world.valley.land import CENTRE, SIZES_M, generate_land
from skyvale.world.valley.plan import Plan, plan_valley
from skyvale.world.weather import set_weather_under

_EYE_HEIGHT_M = 1.7
_PITCH = math.radians(3.5)
_PATHLESS = 0.0, -30.0, 110.0  # The x, z and radius of the composed foreground.
_BAYS_M = 220.0  # How far the shore may stray from the plan's oval.


@keeps_recipe
def valley(
    seed: int = 0,
    *,
    date: datetime.date | str | None = None,
    latitude: float | None = None,
    hour: float | None = None,
    cloud_cover: float | None = None,
    weather: Weather | str | None = None,
    backend: str | None = None,
    adapter: int | str | None = None,
) -> Scene:
    """An alpine valley with a lake, meadows and forest, all made from `seed`.

    The origin lies on the meadow above the lake. The camera stands there, and looks north along -Z.
    `date` and `latitude` give the season and the sun's path, as for `set_date`.
    `hour` is as for `set_time_of_day`, and by default a quarter past four. `cloud_cover` runs from
    0, clear, to 1, overcast, and by default shades a quarter of the ground. `weather` is as for
    `set_weather`. The land is generated on the adapter that `backend` and `adapter` choose, as for
    a `Renderer`.
    """
    seed = checked_argument("a valley's seed", integer(0, 2**64 - 1), seed)
    check_date(date, latitude)
    checked_argument("weather", optional(weather_or_name), weather)
    scene, plan = under_sky(seed, hour, cloud_cover), plan_valley(seed)
    scene.biome = _biome(plan)
    scene.terrain, scene.lake, things = _planted(
        land_maker(backend, adapter), seed, plan, scene.biome
    )
    scene.trees = empty_trees(scene.biome).replace(**things._asdict())
    scene.grass = Grass(seed=seed ^ 10)  # Seed 0 gets tussocks and daisies in front.
    scene.environment.haze = Haze(base_height=scene.lake.level)
    scene.camera = Camera(
        (0, _EYE_HEIGHT_M, 0), (0, _EYE_HEIGHT_M + 100 * math.tan(_PITCH), -100), fov=40
    )
    if date is not None:
        open_on(scene, date, hour, latitude)
    set_weather_under(scene, weather, cloud_cover)
    return scene


def _biome(plan: Plan) -> Biome:
    """The alpine one, with the plan's mixture of trees."""
    communities = []
    for each in ALPINE.communities:
        factors = [plan.mixture.get(member.species.name, 1.0) for member in each.members]
        pairs = zip(each.members, factors, strict=True)
        members = [member.replace(share=member.share * factor) for member, factor in pairs]
        communities.append(each.replace(members=members))
    return ALPINE.replace(communities=communities, seed=plan.seed)


def _planted(gpu: Gpu, seed: int, plan: Plan, biome: Biome) -> tuple[Terrain, Lake, Things]:
    """The land and what stands on it, from the cache if they are there."""
    made: list[Terrain] = []

    def generate() -> dict[str, Array]:
        land = generate_land(gpu, plan)
        level = -_height_at_origin(land["heights0"])
        for index in range(len(SIZES_M)):
            land[f"heights{index}"] += level  # So the origin lies on the ground.
            land[f"scree{index}"], land[f"wetness{index}"] = np.moveaxis(
                land[f"deposits{index}"], 2, 0
            )[:2]
        lake = _lake(plan, level)
        terrain = covered(gpu, _terrain(plan, land, level), biome, lake)
        terrain.canopy = composed_canopy(terrain, plan, level)
        bound = land_bindings(gpu, terrain, 0, lake, None)
        terrain.paths = routed(
            gpu, bound, Scene(terrain=terrain, lake=lake, biome=biome), _PATHLESS
        )
        things = composed_things(scatter(gpu, bound, terrain, biome), terrain, plan)
        made.append(terrain)
        grids = {
            f"{name}{index}": getattr(each, name)
            for index, each in enumerate(terrain.levels())
            for name in ("heights", *COVER_NAMES)
            if getattr(each, name) is not None
        }
        return grids | things._asdict() | _stored(terrain.paths) | {"level": np.array(level)}

    code = code_digest(
        "world/*.*",
        "world/valley/*.*",
        "world/ecology/*.*",
        "world/paths/*.*",
        "gpu/library/*noise.wgsl",
        "scene/biome*.py",
        "scene/biomes/*.py",
    )
    maker = str(gpu.adapter), gpu.adapter.driver  # Each rounds in its own way.
    arrays = cached_arrays(("valley", seed, code, maker), generate)
    level = float(arrays["level"])
    terrain = made[0] if made else _terrain(plan, arrays, level).replace(paths=_paths(arrays))
    return terrain, _lake(plan, level), Things(*(arrays[name] for name in Things._fields))


def _stored(paths: tuple[Footpath, ...]) -> dict[str, Array]:
    rows = [(len(each.points), each.width, each.kind == "track") for each in paths]
    points = np.concatenate([np.zeros((0, 2)), *(each.points for each in paths)])
    return {"paths": np.array(rows, float).reshape(-1, 3), "path_points": points}


def _paths(arrays: dict[str, Array]) -> list[Footpath]:
    counts, widths, are_tracks = arrays["paths"].T
    lines = np.split(arrays["path_points"], np.cumsum(counts, dtype=int))[:-1]
    kinds = np.where(are_tracks, "track", "trodden").tolist()
    return list(map(Footpath, lines, widths, kinds))


def _lake(plan: Plan, level: float) -> Lake:
    lake = Lake(level, centre=plan.lake_centre, radius=max(plan.lake.radii) + _BAYS_M)
    kind = water(plan.lake.water) if plan.lake.water else lake
    return lake.replace(color=kind.color, absorption=kind.absorption)


def _terrain(plan: Plan, grids: dict[str, Array], lake_level: float) -> Terrain:
    def square(index: int) -> Terrain:
        maps = {name: grids.get(f"{name}{index}") for name in COVER_NAMES}
        return Terrain(grids[f"heights{index}"], (SIZES_M[index],) * 2, CENTRE).replace(**maps)

    with ThreadPoolExecutor() as pool:  # The time goes on copies, which run side by side.
        near, middle, far = pool.map(square, range(len(SIZES_M)))
    near.snow_line = plan.snow_line + lake_level
    near.rock_color, near.strata_dip = plan.rock.color, plan.dip
    near.surroundings, middle.surroundings = middle, far
    return near


def _height_at_origin(heights: Array) -> float:
    spacing = SIZES_M[0] / (len(heights) - 1)
    x, z = ((SIZES_M[0] / 2 - centre) / spacing for centre in CENTRE)
    cell = Terrain(
        heights[int(z) : int(z) + 2, int(x) : int(x) + 2], size=(1, 1), centre=(0.5, 0.5)
    )
    return float(cell.height_at(x % 1, z % 1))
