"""The season and the sun of a date, from the latitude, the land's heights and the biome."""

from __future__ import annotations

import contextlib
import datetime
import math
import numbers
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector3, checked_argument, instance_of, number, optional
from skyvale.scene.camera import dot
from skyvale.scene.georeference import degrees_of_middle
from skyvale.scene.motion import calendar_date
from skyvale.scene.phenology import Climate
from skyvale.scene.recipes import recipe_of
from skyvale.scene.scene import Scene
from skyvale.scene.season import SNOW_BELT_M, Season
from skyvale.sky.almanac import set_time_of_day, sun_direction, supply_sun
from skyvale.world.daylight import open_clouds
from skyvale.world.snowpack import LAPSE, RISES, WARMEST_DAY, YEAR, Snowpack, rise_of, snowpack_on

_LATITUDE = number(-90.0, 90.0)
_FLOOR_SHARE = 0.1  # Of a terrain, that lies below its floor.
_SUMMER_AT_SNOW_LINE = 4.0  # °C, in the warmest month.
_NO_WINTER_ABOVE = 14.0  # °C, in the coldest month.
_FULL_SWING_LATITUDE = 35.0
_DAYS_OF_CHANGE = 60.0  # That spring takes, and autumn.
_SPRING_DAYS_A_METRE, _AUTUMN_DAYS_A_METRE = 0.03, 0.015  # Of height, by which they climb and sink.
_SPRING_AT_LEAFING, _AUTUMN_AT_COLOR = 0.3, 0.5
_COLDEST_DAY = WARMEST_DAY - YEAR / 2
_TRACE_M = 0.02  # Of snow.
_DEEPEST_M = 0.5  # That a date gives, so that a camera at the height of an eye stays above it.
_SNOWFALL_M, _SHORE_ICE = 0.2, 0.6  # What falling snow brings.
_GLARES = math.cos(math.radians(45))  # Of the angle between the sun and the view.
_FADES_M = 450.0, 100.0  # Under the terrain's `snow_line`, where its own snow takes over.
_ICE_FROST = 25.0  # Degree-days, which grow 10 cm of ice by Stefan's law.
_HIGHEST_SUN = 0.76  # Of its height at noon, when no hour is given: shadows then fall aslant.


class _Land(NamedTuple):
    floor: float
    top: float
    snow_line: float


def season_on(
    scene: Scene, date: datetime.date | str | float, latitude: float | None = None
) -> Season:
    """The season that a scene's land and biome usually have on a date. It is cheap for every frame.

    Args:
        date: A date, or its text as "2025-10-15", or days since the 1st of January began, with any
            fraction. The season changes smoothly with those, and repeats after 365.
        latitude: Degrees north; south is negative. By default it is that of the scene's season, or
            of its terrain's place on Earth, or the usual one of its biome.
    """
    checked_argument("scene", instance_of(Scene), scene)
    latitude = _latitude_of(scene, latitude)
    day = (checked_argument("date", _day_of_year, date) + (latitude < 0) * YEAR / 2) % YEAR
    climate, land = scene.biome.climate, _land_of(scene)
    summer = min(climate.summer, _SUMMER_AT_SNOW_LINE + LAPSE * (land.snow_line - land.floor))
    usual = min(abs(climate.latitude), _FULL_SWING_LATITUDE)
    swing = climate.swing * (min(abs(latitude) / usual, 1.0) if usual else 1.0) ** 2
    months = (np.arange(12) + 0.5) * YEAR / 12
    dryness = float(np.interp(day, months, climate.dryness, period=YEAR))
    season = Season(dryness=dryness, height=land.floor, latitude=latitude)
    if climate.summer - swing < _NO_WINTER_ABOVE:
        _turn_leaves(season, day, climate, land, (climate.summer - summer) / LAPSE)
    _lay_snow_and_ice(season, snowpack_on(day, summer, swing, climate.precipitation), land)
    return season


def set_date(
    scene: Scene,
    date: datetime.date | str,
    hour: float | None = None,
    latitude: float | None = None,
) -> None:
    """Give a scene the season of a date, and the sun of an `hour` on it, in solar time.

    Without an `hour`, the sun stays on its side of noon, and about as high as it is if the day
    allows. `latitude` is as for `season_on`.
    """
    date = checked_argument("date", calendar_date, date)
    season = season_on(scene, date, latitude)
    place = scene.terrain.georeference if scene.terrain else None
    if hour is None:
        suns = (light.direction for light in scene.world_lights())
        hour = _hour_like(next(suns, (0.0, 1.0, 0.0)), date, season.latitude)
    supply_sun(scene)
    set_time_of_day(scene, hour, date, season.latitude, place.north if place else 0.0)
    scene.season = season
    let_snow_lie(scene)
    scene.hours = scene.hours and scene.hours.replace(date=date, latitude=season.latitude)


def set_hour(scene: Scene, hour: float) -> None:
    """`set_time_of_day`, on the date that the scene was made with."""
    if date := (recipe_of(scene) or {}).get("date"):
        season = scene.season
        set_date(scene, date, hour)
        scene.season = season
    else:
        supply_sun(scene)
        set_time_of_day(scene, hour)


def check_date(date: object, latitude: float | None) -> None:
    """The arguments of `valley` and `landscape`, before their slow steps."""
    checked_argument("date", optional(calendar_date), date)
    checked_argument("latitude", optional(_LATITUDE), latitude)
    if date is None and latitude is not None:
        raise SkyvaleError("latitude needs a date")


def open_on(
    scene: Scene, date: datetime.date | str, hour: float | None, latitude: float | None
) -> None:
    """`set_date` for a new scene, whose view was chosen under the summer's sun.

    If a lower sun would glare into it, and no `hour` is given, it is the other half of the day.
    """
    set_date(scene, date, hour, latitude)
    if hour is None:
        sun, back = scene.suns[0], scene.camera.axes()[2]
        x, y, z = sun.direction
        if -dot((x, y, z), back) > max(_GLARES, -dot((-x, y, z), back)):
            sun.direction = -x, y, z
            set_date(scene, date, None, latitude)
    open_clouds(scene)


def let_snow_lie(scene: Scene) -> None:
    """If it is snowing, lay fresh snow on all of the land. Without a season, it becomes winter."""
    if scene.weather and scene.weather.snow:
        season = scene.season or Season(autumn=1.0, ice=_SHORE_ICE, latitude=_latitude_of(scene))
        depth = max(season.snow_depth, _SNOWFALL_M)
        scene.season = season.replace(snow_depth=depth, snow_level=None, thaw=0.0)


def _latitude_of(scene: Scene, given: float | None = None) -> float:
    """See `season_on`."""
    if given is not None:
        return float(checked_argument("latitude", _LATITUDE, given))
    if scene.season:
        return scene.season.latitude
    with contextlib.suppress(SkyvaleError):  # Its place on Earth is not known.
        return degrees_of_middle(scene.terrain.georeference if scene.terrain else None)[0]
    return scene.biome.climate.latitude


def _hour_like(sun: Vector3, date: datetime.date, latitude: float) -> float:
    noon, midnight = (sun_direction(each, date, latitude)[1] for each in (12, 0))
    wanted = min(sun[1] / math.hypot(*sun), _HIGHEST_SUN * noon)
    cosine = (2 * wanted - noon - midnight) / max(noon - midnight, 1e-9)
    return 12 + math.copysign(math.acos(min(max(cosine, -1.0), 1.0)) * 12 / math.pi, -sun[0])


def _day_of_year(value: Any) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return float(number()(value))
    return day_in_year(calendar_date(value).toordinal())


def day_in_year(ordinal: float) -> float:
    """A day as `date.toordinal` counts, with any fraction, as `season_on` counts."""
    year = datetime.date.fromordinal(int(ordinal)).year
    first, last = (datetime.date(year, *day).toordinal() for day in ((1, 1), (12, 31)))
    return (ordinal - first) * YEAR / (last - first + 1)


def _land_of(scene: Scene) -> _Land:
    if scene.terrain is None:
        return _Land(0.0, 0.0, math.inf)
    near, *rings = (each.heights for each in scene.terrain.levels())
    near, *rings = (h[:: len(h) // 64 + 1, :: h.shape[1] // 64 + 1] for h in (near, *rings))
    floor = max(float(np.quantile(near, _FLOOR_SHARE)), scene.sea.level if scene.sea else -math.inf)
    top = max(float(each.max()) for each in (near, *rings))
    return _Land(floor, top, scene.terrain.bedrocks()[0].snow_line)


def _turn_leaves(season: Season, day: float, climate: Climate, land: _Land, upland: float) -> None:
    """The floor is as cold as `upland` metres above the biome's lowlands."""
    day += YEAR * (day < _COLDEST_DAY)
    relief = max(min(land.top, land.snow_line) - land.floor, 0.0)
    lag = _SPRING_DAYS_A_METRE / _DAYS_OF_CHANGE
    spring = _SPRING_AT_LEAFING + (day - climate.leaves_out) / _DAYS_OF_CHANGE - lag * upland
    if spring - lag * relief < 1:
        season.spring, season.spring_lag = spring, 1000 * lag
    lead = _AUTUMN_DAYS_A_METRE / _DAYS_OF_CHANGE
    autumn = _AUTUMN_AT_COLOR + (day - climate.leaves_turn) / _DAYS_OF_CHANGE + lead * upland
    if autumn + lead * relief > 0:
        season.autumn, season.autumn_lead = autumn, 1000 * lead


def _lay_snow_and_ice(season: Season, pack: Snowpack, land: _Land) -> None:
    rise = rise_of(pack.depth, _TRACE_M)
    first, last = (land.snow_line - each - land.floor for each in _FADES_M)
    kept = 1.0 if math.isinf(first) else min(max((last - rise) / (last - first), 0.0), 1.0)
    if kept and rise < min(land.top - land.floor + 2 * SNOW_BELT_M, RISES[-1]):
        whole = max(rise + SNOW_BELT_M, 0.0)
        depth, deepest = (float(np.interp(whole, RISES, each)) for each in pack[:2])
        season.snow_depth = kept * _DEEPEST_M * math.tanh(depth / _DEEPEST_M)
        season.snow_level = land.floor + rise
        season.thaw = min(3 * (1 - depth / deepest), 1.0)
    rise = rise_of(pack.frost, _ICE_FROST)
    if kept and rise < min(land.top - land.floor + SNOW_BELT_M, RISES[-1]):
        season.ice, season.ice_level = kept, land.floor + rise
