"""Where the sun, the moon and the stars are, to within about a degree.

The series are the Astronomical Almanac's low-precision ones, cut to their largest terms.
"""

from __future__ import annotations

import datetime
import math
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector3, checked_argument, number
from skyvale.scene.camera import dot
from skyvale.scene.light import SUN_DIAMETER, DirectionalLight
from skyvale.scene.motion import DEFAULT_DATE, DEFAULT_LATITUDE, calendar_date
from skyvale.scene.scene import Scene

_EPOCH = datetime.date(2000, 1, 1)
_OBLIQUITY = math.radians(23.44)
_MOON_DIAMETER = 0.52
_MOON_COLOR = (1.0, 0.92, 0.8)
_FULL_MOON_ENERGY = 1 / 500  # Nature's 1/400,000 is lost in half floats.
_DUSK = 0.03  # The sine of the sun's elevation below which a scene has a moon.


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
    return _Heavens(hour, date, latitude, north).sun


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
        date: A date, or its text as "2024-08-19". It gives the season and the moon's phase.
        latitude: Degrees north of the equator; south is negative.
        north: Degrees by which north is turned clockwise from −Z, seen from above.
    """
    if not isinstance(scene, Scene):
        raise SkyvaleError(f"set_time_of_day takes a Scene, not a {type(scene).__name__}")
    heavens = _Heavens(hour, date, latitude, north)
    lights = [light for light in scene.lights if not _is_moon(light)]
    lights = lights or [DirectionalLight(angular_diameter=SUN_DIAMETER)]
    sun = lights[0]
    sun.direction, sun.turns_with_sky = heavens.sun, False
    if heavens.sun[1] < _DUSK:
        moon = heavens.moon()
        energy = sun.energy * _moonlight(heavens.sun, moon)
        lights.insert(1, DirectionalLight(moon, energy, _MOON_COLOR, _MOON_DIAMETER))
        lights[1].dims_with_sky = sun.dims_with_sky
        material = scene.environment.sky and scene.environment.sky.material
        if material and "star_axes" in material.shader.uniforms:
            material.set_shader_parameter("star_axes", heavens.star_axes)
    scene.lights[:] = lights


def supply_sun(scene: Scene) -> None:
    """Before an hour is set. A sun whose energy nobody chose must suit the sky that it is under."""
    material = scene.environment.sky and scene.environment.sky.material
    if not scene.lights and material and "sun_transmittance" not in material.shader.program.roots:
        scene.lights = [DirectionalLight(angular_diameter=SUN_DIAMETER, dims_with_sky=True)]


def _is_moon(light: DirectionalLight) -> bool:
    return (light.color, light.angular_diameter) == (_MOON_COLOR, _MOON_DIAMETER)


def _moonlight(sun: Vector3, moon: Vector3) -> float:
    """As a share of sunlight. It comes up as the twilight ends, when the sun yields the shadows."""
    phase = math.degrees(math.acos(max(-1.0, min(-dot(sun, moon), 1.0))))
    magnitudes = 0.026 * phase + 4e-9 * phase**4  # Allen 1976, Astrophysical Quantities.
    night = max(0.0, min((-sun[1] - 0.1) / 0.08, 1.0))
    return _FULL_MOON_ENERGY * math.pow(10.0, -0.4 * magnitudes) * night * night * (3 - 2 * night)


def _sin(degrees: float) -> float:
    return math.sin(math.radians(degrees))


def _on_ecliptic(longitude: float, latitude: float = 0.0) -> Vector3:
    """From degrees to equatorial axes: x to the March equinox, z to the north pole."""
    run, up = _sin(90 - latitude), _sin(latitude)
    x, y = run * _sin(90 - longitude), run * _sin(longitude)
    cosine, sine = math.cos(_OBLIQUITY), math.sin(_OBLIQUITY)
    return x, y * cosine - up * sine, y * sine + up * cosine


class _Heavens:
    """The sky at one time and place. The rows of `star_axes` are the equatorial axes."""

    def __init__(self, hour: float, date: Any, latitude: float, north: float) -> None:
        hour = checked_argument("hour", number(-1e6, 1e6), hour)
        latitude = checked_argument("latitude", number(-90.0, 90.0), latitude)
        days = checked_argument("date", calendar_date, date).toordinal() - _EPOCH.toordinal()
        self._days = days = days + (hour - 12) / 24
        sun = _on_ecliptic(280.460 + 0.9856474 * days + 1.915 * _sin(357.528 + 0.9856003 * days))

        pole = direction_from_angles(latitude, 0.0, north=north)
        west = direction_from_angles(0.0, 270.0, north=north)
        meridian = direction_from_angles(90 - abs(latitude), 180 * (latitude >= 0), north=north)
        sidereal = math.atan2(sun[1], sun[0]) + math.radians(15 * (hour - 12))
        cosine, sine = math.cos(sidereal), math.sin(sidereal)
        self.star_axes = (
            [cosine * m + sine * w for m, w in zip(meridian, west, strict=True)],
            [sine * m - cosine * w for m, w in zip(meridian, west, strict=True)],
            list(pole),
        )
        self.sun = self._in_world(sun)

    def moon(self) -> Vector3:
        days = self._days
        longitude = 218.32 + 13.176396 * days + 6.29 * _sin(135.0 + 13.064993 * days)
        longitude += 0.66 * _sin(235.7 + 24.381498 * days) - 1.27 * _sin(259.3 - 11.316505 * days)
        return self._in_world(_on_ecliptic(longitude, 5.13 * _sin(93.3 + 13.229350 * days)))

    def _in_world(self, equatorial: Vector3) -> Vector3:
        x, y, z = (dot(equatorial, column) for column in zip(*self.star_axes, strict=True))
        return x, y, z
