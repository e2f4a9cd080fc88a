"""Choosing a land and its date, and the weather, the wind and the hour of each sample."""

from __future__ import annotations

import datetime
import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Vector2
from skyvale.formats.godot.loading import load_sky
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import BIOMES
from skyvale.scene.motion import DEFAULT_DATE, DEFAULT_LATITUDE, calendar_date
from skyvale.scene.origin import relative_to, terrain_origin
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain
from skyvale.scene.weather import Weather
from skyvale.sky.almanac import set_time_of_day, sun_direction
from skyvale.sky.physical_sky import set_cloud_cover
from skyvale.tools.dataset.choices import FAIR, SUMMER
from skyvale.world.daylight import open_clouds
from skyvale.world.landscape import LAND_NAMES
from skyvale.world.weather import set_weather

if TYPE_CHECKING:
    from skyvale.tools.dataset.settings import Dataset

T = TypeVar("T")

_BIOMES = {  # The odds of each on a land.
    "valley": {"alpine": 4, "boreal": 1},
    "mountains": {"alpine": 4, "boreal": 2, "tropical": 2, "steppe": 1, "desert": 1},
    "hills": {"temperate": 4, "boreal": 3, "tropical": 2, "steppe": 1},
    "plains": {"steppe": 4, "temperate": 2, "boreal": 2, "desert": 1, "tropical": 1},
    "coast": {"temperate": 3, "tropical": 3, "boreal": 2, "desert": 1},
    "dunes": {"desert": 5, "steppe": 1},
    "canyon": {"desert": 4, "steppe": 2, "temperate": 1, "tropical": 1},
}
_DRY_DAYS = {FAIR: 9.0, "clear": 1.5, "cloudy": 2.0}
_WET_DAYS = {"overcast": 2.5, "fog": 2.5, "rain": 1.5, "storm": 0.5}  # Where the biome's rain is 1.
_COLD_DAYS = {"overcast": 2.5, "fog": 2.0, "snow": 4.0}
_FIRST_DAY = datetime.date(2025, 1, 1)
_LOWEST_SUN = math.sin(math.radians(4.0))  # Under it, most valleys lie in shade.
_MOST_FAIR_COVER = (0.0, 0.5), (0.35, 0.7)  # By the biome's rain.
_WINDS_M_S = 0.0, 12.0
_FOG_M = 200.0, 1200.0
_FAR_FOG_M = 2000.0, 8000.0  # A thicker one would leave nothing of a far view.
_FOG_HEIGHTS = 20.0  # A camera sees at least so many times as far as it is high.
_SUNLIT_SHARE = 0.8  # Of the samples, that have a gap in the clouds over their foreground.
_GAP_AHEAD_M = 200.0

_sky = functools.lru_cache(8)(lambda path, _changed: load_sky(path))


class Recipe(NamedTuple):
    """All that a land is made from."""

    land: str | Path | Terrain
    seed: int
    biome: str | Biome
    date: str


def stream(dataset: Dataset, purpose: int, number: int) -> Generator:
    """Random numbers that no other choice uses, so that one setting moves no other's choices."""
    return np.random.default_rng(np.random.SeedSequence(dataset.seed, spawn_key=(purpose, number)))


def weighted(random: Generator, odds: Mapping[T, float]) -> T:
    shares = np.array([*odds.values()], float)
    return [*odds][random.choice(len(odds), p=shares / shares.sum())]


def any_of(random: Generator, values: Sequence[T]) -> T:
    return values[int(random.integers(len(values)))]


def by_ratio(random: Generator, low: float, high: float, part: Vector2 = (0.0, 1.0)) -> float:
    """Each doubling is as likely as any other, within a `part` of them."""
    return float(low * (high / low) ** random.uniform(*part))


def recipe_for(dataset: Dataset, number: int) -> Recipe:
    """The lands are dealt like cards, so that a short run has them all."""
    lands, random = dataset.land or LAND_NAMES, stream(dataset, 0, number)
    seed = int(random.integers(1 << 53))  # It is exact in JSON.
    deal, card = divmod(number, len(lands))
    land = lands[stream(dataset, 2, deal).permutation(len(lands))[card]]
    odds = _BIOMES[land] if isinstance(land, str) else dict.fromkeys(BIOMES, 1)
    biome = any_of(random, dataset.biome) if dataset.biome else weighted(random, odds)
    day = str(_FIRST_DAY + datetime.timedelta(int(random.integers(365))))
    return Recipe(land, seed, biome, any_of(random, dataset.date) if dataset.date else day)


def weather_for(dataset: Dataset, land: Scene, random: Generator) -> str | Weather:
    if dataset.weather or dataset.cloud_cover:
        return any_of(random, dataset.weather or (FAIR,))
    season, rain = land.season, land.biome.rain
    is_cold = season and (season.snow_depth or season.spring < 0.1 or season.autumn > 0.9)
    others = _COLD_DAYS if is_cold else _WET_DAYS
    return weighted(random, _DRY_DAYS | {name: odds * rain for name, odds in others.items()})


def set_sun(dataset: Dataset, scene: Scene, date: str, random: Generator) -> float:
    """Place the lights of `scene`, which are its own, as is its sky. It gives the hour."""
    day = DEFAULT_DATE if date == SUMMER else calendar_date(date)
    latitude = scene.season.latitude if scene.season else DEFAULT_LATITUDE
    hour = random.uniform(*dataset.hour or _daylight(day, latitude))
    place = scene.terrain.georeference if scene.terrain else None
    set_time_of_day(scene, hour, day, latitude, place.north if place else 0.0)
    return hour


def set_air(
    dataset: Dataset, scene: Scene, weather: str | Weather, looks_far: bool, random: Generator
) -> dict[str, Any]:
    """Give `scene`, which has its camera, a wind, a weather and a sky. It says what they are."""
    sky = scene.environment.sky
    assert sky and sky.material and scene.terrain
    speed, turn = random.uniform(*dataset.wind_speed or _WINDS_M_S), random.uniform(0, math.tau)
    scene.wind = scene.wind.replace(speed=speed, direction=(math.cos(turn), math.sin(turn)))
    most = float(np.interp(scene.biome.rain, *_MOST_FAIR_COVER))
    cover = random.uniform(*dataset.cloud_cover or (0.0, most))
    set_cloud_cover(scene, cover)
    ahead = scene.camera.position - _GAP_AHEAD_M * scene.camera.axes()[2]
    if random.random() < _SUNLIT_SHARE:
        origin = relative_to(terrain_origin(scene.terrain), tuple(ahead.tolist()))
        sky.material.set_shader_parameter("cloud_gap_origin", origin)
        open_clouds(scene)
    if weather != FAIR:
        set_weather(scene, weather if isinstance(weather, str) else weather.replace())
        if isinstance(weather, str):
            _vary_amounts(scene, looks_far, random)
        if dataset.cloud_cover:
            set_cloud_cover(scene, cover)
        if dataset.wind_speed:
            scene.wind.speed = speed

    facts: dict[str, Any] = {"sky": "built-in"}
    (facts["cloud_cover"],) = sky.material.uniform_values()["cloud_cover"]
    if dataset.skies and random.random() < dataset.sky_share:
        file = any_of(random, dataset.skies)
        _sky(file, file.stat().st_mtime_ns).apply_to(scene)
        facts["sky"] = file.name
    return facts | {"weather": weather if isinstance(weather, str) else "own"}


@functools.lru_cache(8)
def _daylight(day: datetime.date, latitude: float) -> tuple[float, float]:
    noon, midnight = (sun_direction(hour, day, latitude)[1] for hour in (12, 0))
    cosine = (2 * min(_LOWEST_SUN, noon) - noon - midnight) / max(noon - midnight, 1e-9)
    half = math.acos(min(max(cosine, -1.0), 1.0)) * 12 / math.pi
    return 12 - half, 12 + half


def _vary_amounts(scene: Scene, looks_far: bool, random: Generator) -> None:
    """A name stands for a range of amounts, none of which hides the whole view."""
    assert scene.weather
    weather, share = scene.weather, by_ratio(random, 0.3, 1.3)
    weather.rain, weather.snow = share * weather.rain, share * weather.snow
    weather.overcast = 1.0 if weather.rain or weather.snow else weather.overcast
    weather.seed = int(random.integers(1 << 32))
    if weather.visibility:
        x, y, z = scene.camera.position
        least = _FOG_HEIGHTS * (y - scene.ground_at(x, z))
        weather.visibility = max(by_ratio(random, *_FAR_FOG_M if looks_far else _FOG_M), least)
