"""Where the sun, the moon and the stars are, to within about a degree, and the sun to a tenth.

The series are the Astronomical Almanac's low-precision ones, cut to their largest terms.
"""

from __future__ import annotations

import datetime
import math
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector2, Vector3, checked_argument, number
from skyvale.scene.camera import dot
from skyvale.scene.georeference import checked_degrees, degrees_of_middle
from skyvale.scene.light import SUN_DIAMETER, DirectionalLight
from skyvale.scene.motion import DEFAULT_DATE, DEFAULT_LATITUDE, calendar_date
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain

_EPOCH = datetime.date(2000, 1, 1)
_EPOCH_NOON = datetime.datetime(2000, 1, 1, 12, tzinfo=datetime.UTC)
_MERIDIAN_STEP = 1e-3  # Degrees of latitude, over which true north is measured.
_NEAR_DEGREES = 3.0  # A map need not be true further than this from its terrain.
_OBLIQUITY = math.radians(23.44)
MOON_DIAMETER = 0.52
MOON_COLOR = (1.0, 0.92, 0.8)
FULL_MOON_ENERGY = 1 / 500  # Nature's 1/400,000 is lost in half floats.
DUSK = 0.03  # The sine of the sun's elevation below which a scene has a moon.


def angles_of(direction: Vector3 | Array) -> Vector2:
    """Elevation and bearing in degrees: the inverse of `direction_from_angles`."""
    x, y, z = direction
    return math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(x, -z)) % 360


def direction_from_angles(elevation: float, bearing: float, *, north: float = 0.0) -> Vector3:
    """The unit vector `elevation` degrees up, and `bearing` degrees clockwise from north.

    North is −Z and east is +X, unless `north` turns them clockwise by that many degrees.
    """
    up = math.radians(checked_argument("elevation", number(-90.0, 90.0), elevation))
    turn = math.radians(checked_argument("bearing", number(), bearing))
    turn += math.radians(checked_argument("north", number(), north))
    return math.cos(up) * math.sin(turn), math.sin(up), -math.cos(up) * math.cos(turn)


def sun_direction(
    hour: float,
    date: datetime.date | str = DEFAULT_DATE,
    latitude: float = DEFAULT_LATITUDE,
    north: float = 0.0,
) -> Vector3:
    """The unit vector towards the sun. The arguments are those of `set_time_of_day`."""
    return _at_solar_time(hour, date, latitude, north).sun


def set_time_of_day(
    scene: Scene,
    hour: float,
    date: datetime.date | str = DEFAULT_DATE,
    latitude: float = DEFAULT_LATITUDE,
    north: float = 0.0,
) -> None:
    """Place a scene's sun, moon and stars. It is cheap enough for every frame.

    The sun is the scene's first light, which is added if there is none, and keeps its energy and
    colour. From dusk to dawn a moon is put after it.

    Args:
        hour: Solar time, so the sun is highest at 12. Hours past 24 run into the next days.
        date: A date, or its text as "2024-08-19". It gives the sun's path and the moon's phase.
        latitude: Degrees north of the equator; south is negative.
        north: Degrees by which north is turned clockwise from −Z, seen from above.
    """
    if not isinstance(scene, Scene):
        raise SkyvaleError(f"set_time_of_day takes a Scene, not a {type(scene).__name__}")
    _place_lights(scene, _at_solar_time(hour, date, latitude, north))


def set_clock(
    scene: Scene,
    when: datetime.datetime,
    latitude: float | None = None,
    longitude: float | None = None,
) -> None:
    """Place a scene's sun, moon and stars as they are at a time by the clock, and at a place.

    The lights change as in `set_time_of_day`. True north is that of the terrain's `georeference`,
    or else −Z.

    Args:
        when: A date and time with its time zone.
        latitude: Degrees north. Leave out both this and `longitude` for the terrain's middle.
        longitude: Degrees east.
    """
    if not isinstance(scene, Scene):
        raise SkyvaleError(f"set_clock takes a Scene, not a {type(scene).__name__}")
    days = (checked_argument("when", _zoned, when) - _EPOCH_NOON) / datetime.timedelta(1)
    if latitude is None and longitude is None and scene.terrain:
        try:
            latitude, longitude = degrees_of_middle(scene.terrain.georeference)
        except SkyvaleError as error:
            raise SkyvaleError(f"set_clock needs a latitude and a longitude: {error}") from None
    if latitude is None or longitude is None:
        raise SkyvaleError("set_clock needs both a latitude and a longitude")
    latitude, longitude = checked_degrees(latitude, longitude)
    sidereal = math.radians(280.46062 + 360.98564737 * days + longitude)  # Greenwich's, and ours.
    north = _true_north(scene.terrain, latitude, longitude)
    _place_lights(scene, _Heavens(days, sidereal, latitude, north))


def _zoned(value: Any) -> datetime.datetime:
    if not isinstance(value, datetime.datetime) or value.utcoffset() is None:
        example = 'datetime.fromisoformat("2025-07-01T19:30-06:00")'
        raise ValueError(f"a datetime with a time zone, such as {example}")
    return value


def _true_north(terrain: Terrain | None, latitude: float, longitude: float) -> float:
    """Degrees clockwise from −Z. On a map it turns by about half a degree in 50 km."""
    if terrain is None or (place := terrain.georeference) is None:
        return 0.0
    if place.crs is None:
        return place.north
    middle = degrees_of_middle(place)
    turn = math.remainder(longitude - middle[1], 360.0) * math.cos(math.radians(latitude))
    if math.hypot(latitude - middle[0], turn) > _NEAR_DEGREES:
        latitude, longitude = middle
    latitude = min(latitude, 90.0 - 2 * _MERIDIAN_STEP)
    x, z = terrain.locate(latitude, longitude)
    ahead_x, ahead_z = terrain.locate(latitude + _MERIDIAN_STEP, longitude)
    return math.degrees(math.atan2(ahead_x - x, z - ahead_z))


def _place_lights(scene: Scene, heavens: _Heavens) -> None:
    lights = [light for light in scene.suns if not _is_moon(light)]
    lights = lights or [DirectionalLight(angular_diameter=SUN_DIAMETER)]
    sun = lights[0]
    sun.direction, sun.turns_with_sky = heavens.sun, False
    if heavens.sun[1] < DUSK:
        moon = heavens.moon()
        energy = sun.energy * _moonlight(heavens.sun, moon)
        lights.insert(1, DirectionalLight(moon, energy, MOON_COLOR, MOON_DIAMETER))
        lights[1].dims_with_sky = sun.dims_with_sky
        material = scene.environment.sky and scene.environment.sky.material
        if material and "star_axes" in material.shader.uniforms:
            material.set_shader_parameter("star_axes", heavens.star_axes)
    scene.lights[:] = [*lights, *scene.lamps]


def supply_sun(scene: Scene) -> None:
    """Before an hour is set. A sun whose energy nobody chose must suit the sky that it is under."""
    material = scene.environment.sky and scene.environment.sky.material
    if not scene.suns and material and "sun_transmittance" not in material.shader.program.roots:
        sun = DirectionalLight(angular_diameter=SUN_DIAMETER, dims_with_sky=True)
        scene.lights = [sun, *scene.lamps]


def _is_moon(light: DirectionalLight) -> bool:
    return (light.color, light.angular_diameter) == (MOON_COLOR, MOON_DIAMETER)


def _moonlight(sun: Vector3, moon: Vector3) -> float:
    """As a share of sunlight. It comes up as the twilight ends, when the sun yields the shadows."""
    phase = math.degrees(math.acos(max(-1.0, min(-dot(sun, moon), 1.0))))
    magnitudes = 0.026 * phase + 4e-9 * phase**4  # Allen 1976, Astrophysical Quantities.
    night = max(0.0, min((-sun[1] - 0.1) / 0.08, 1.0))
    return FULL_MOON_ENERGY * math.pow(10.0, -0.4 * magnitudes) * night * night * (3 - 2 * night)


def _sin(degrees: float) -> float:
    return math.sin(math.radians(degrees))


def _on_ecliptic(longitude: float, latitude: float = 0.0) -> Vector3:
    """From degrees to equatorial axes: x to the March equinox, z to the north pole."""
    run, up = _sin(90 - latitude), _sin(latitude)
    x, y = run * _sin(90 - longitude), run * _sin(longitude)
    cosine, sine = math.cos(_OBLIQUITY), math.sin(_OBLIQUITY)
    return x, y * cosine - up * sine, y * sine + up * cosine


def _sun_among_stars(days: float) -> Vector3:
    return _on_ecliptic(280.460 + 0.9856474 * days + 1.915 * _sin(357.528 + 0.9856003 * days))


def _at_solar_time(hour: float, date: Any, latitude: float, north: float) -> _Heavens:
    hour = checked_argument("hour", number(-1e6, 1e6), hour)
    latitude = checked_argument("latitude", number(-90.0, 90.0), latitude)
    days = checked_argument("date", calendar_date, date).toordinal() - _EPOCH.toordinal()
    days += (hour - 12) / 24
    x, y, _ = _sun_among_stars(days)
    return _Heavens(days, math.atan2(y, x) + math.radians(15 * (hour - 12)), latitude, north)


class _Heavens:
    """The sky `days` after noon on the epoch, at a `sidereal` time in radians.

    The rows of `star_axes` are the equatorial axes.
    """

    def __init__(self, days: float, sidereal: float, latitude: float, north: float) -> None:
        self._days = days
        pole = direction_from_angles(latitude, 0.0, north=north)
        west = direction_from_angles(0.0, 270.0, north=north)
        meridian = direction_from_angles(90 - abs(latitude), 180 * (latitude >= 0), north=north)
        cosine, sine = math.cos(sidereal), math.sin(sidereal)
        self.star_axes = (
            [cosine * m + sine * w for m, w in zip(meridian, west, strict=True)],
            [sine * m - cosine * w for m, w in zip(meridian, west, strict=True)],
            list(pole),
        )
        self.sun = self._in_world(_sun_among_stars(days))

    def moon(self) -> Vector3:
        days = self._days
        longitude = 218.32 + 13.176396 * days + 6.29 * _sin(135.0 + 13.064993 * days)
        longitude += 0.66 * _sin(235.7 + 24.381498 * days) - 1.27 * _sin(259.3 - 11.316505 * days)
        return self._in_world(_on_ecliptic(longitude, 5.13 * _sin(93.3 + 13.229350 * days)))

    def _in_world(self, equatorial: Vector3) -> Vector3:
        x, y, z = (dot(equatorial, column) for column in zip(*self.star_axes, strict=True))
        return x, y, z
