"""Finding a place in a landscape that has a view, as a photographer does.

Many places of one kind are surveyed along rays. The best few views are then looked at closely, for
the plants and stones that would frame them or block them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector3
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import direction_from_angles
from skyvale.world.paths.stands import stands_on_paths

_WIDEST_M = 6000.0  # Of the square that is searched, which keeps off a fine grid's edge.
_PLACES, _STANDS, _SHORTLIST = 4096, 28, 6  # Drawn at random; surveyed; looked at closely.
_BEARINGS = np.radians(np.arange(0.0, 360.0, 12.0))
_FAN = np.arange(-2, 3)  # The bearings that one picture spans.
_RANGES_M = np.geomspace(4.0, 30_000.0, 36)
_DEPTHS_M = 0, 25, 150, 900, 5000  # Where the foreground and each farther plane begin.
_CROWNS_M = 18.0  # The height of a closed canopy.
_NEAR_M = 70.0  # Single plants matter within this.


class _Places(NamedTuple):
    x: Array
    z: Array
    top: Array  # Of the ground or the water.
    is_open: Array  # Dry, with a level footing and no crowns above.
    prominence: Array  # Its rank by height over the land round it, from 0 to 1.
    by_water: Array
    by_sea: Array
    near_sea: Array  # Within a short walk of it.
    way: Array  # The bearing of the path that it lies on, or NaN.


class _Stance(NamedTuple):
    suits: Callable[[_Places], Array]
    height: float  # Of the eye, in metres.
    water: float  # The share of the land in view that is best filled by water.
    follows_way: bool = False


STANCES = {
    "ridge": _Stance(lambda at: at.is_open & (at.prominence > 0.9), 1.7, 0.15),
    "bank": _Stance(lambda at: at.is_open & at.by_water & ~at.by_sea, 1.7, 0.4),
    "air": _Stance(lambda at: at.prominence > 0.7, 80.0, 0.25),
    "field": _Stance(lambda at: at.is_open & (at.prominence < 0.55), 1.6, 0.1),
    "shore": _Stance(lambda at: at.is_open & at.by_sea, 1.7, 0.45),
    "slope": _Stance(lambda at: at.is_open & (at.prominence > 0.55), 1.7, 0.15),
    "path": _Stance(lambda at: at.is_open & np.isfinite(at.way), 1.7, 0.1, follows_way=True),
}


class _Views(NamedTuple):
    """For each stand and each of the `_BEARINGS`."""

    merit: Array
    skyline: Array  # The highest, in radians.


def viewpoint(scene: Scene, seed: int, sun: Vector3) -> Camera:
    """A good view from the kind of place whose turn it is, with the sun to one side."""
    random = np.random.default_rng(seed)
    places = _places(scene, random)
    on_coast = places.near_sea | (places.near_sea.sum() < _STANDS)  # If there is one.
    suited = [(each, np.flatnonzero(each.suits(places) & on_coast)) for each in STANCES.values()]
    suited = [pair for pair in suited if pair[1].size >= 4] or [(STANCES["air"], np.arange(64))]
    # Lands take their forms in turn too, and the second term keeps the two out of step.
    stance, stands = suited[(seed + seed // len(STANCES)) % len(suited)]
    stands = stands[:_STANDS]
    assert scene.terrain is not None
    height = min(stance.height, max(0.05 * min(scene.terrain.size), 1.7))
    eyes = np.column_stack([places.x[stands], places.top[stands] + height, places.z[stands]])
    return _best_view(scene, eyes, stance, sun, random.uniform(0, 8), places.way[stands])


def stand_at(scene: Scene, latitude: float, longitude: float) -> None:
    """Give the scene the best view at eye height from one place on Earth."""
    if scene.terrain is None:
        raise SkyvaleError("a latitude and a longitude need a terrain to lie on")
    x, z = scene.terrain.locate(latitude, longitude)
    beyond = np.abs(np.subtract((x, z), scene.terrain.centre)) - np.divide(scene.terrain.size, 2)
    if beyond.max() > 0:
        raise SkyvaleError(
            f"latitude {latitude:g}, longitude {longitude:g} lies {beyond.max() / 1000:,.1f} km "
            "beyond the terrain's edge"
        )
    stance = STANCES["slope"]
    eye = np.array([[x, scene.ground_at(x, z) + stance.height, z]])
    sun = scene.lights[0].direction if scene.lights else (0.0, 1.0, 0.0)
    scene.camera = _best_view(scene, eye, stance, sun, 6).replace(lens=scene.camera.lens)
    scene.camera_path = None


def _best_view(
    scene: Scene,
    eyes: Array,
    stance: _Stance,
    sun: Vector3,
    wider: float,
    ways: Array | None = None,
) -> Camera:
    views = _survey(scene, eyes, stance, sun)
    off_sun = np.abs((_BEARINGS - math.atan2(sun[0], -sun[2]) + np.pi) % (2 * np.pi) - np.pi)
    merit = views.merit + np.interp(np.degrees(off_sun), (25, 60, 120, 170), (-1.5, 0, 0, -0.8))
    merit += 0.8 * (np.sin(views.skyline[:, [np.argmin(off_sun)]]) < sun[1])  # Stand in the sun.
    if stance.follows_way and ways is not None:
        merit -= 20.0 * (np.cos(_BEARINGS - ways[:, None]) < math.cos(0.2))

    shortlist = np.argsort(-merit.max(axis=1), kind="stable")[:_SHORTLIST]
    merit = merit[shortlist] + _framing(scene, eyes[shortlist])
    stand, bearing = np.unravel_index(np.argmax(merit), merit.shape)
    eye, skyline = eyes[shortlist[stand]], math.degrees(views.skyline[shortlist[stand], bearing])
    fov = float(np.clip(30 + 1.1 * skyline + wider, 34, 55))
    sky_share = 0.2 if stance.height > 10 else float(np.interp(skyline, (0, 12), (0.4, 0.2)))
    pitch = skyline - (0.5 - sky_share) * fov
    if stance.follows_way:
        pitch = min(pitch, fov / 2 - 21)  # The path comes into the picture 4.5 m ahead.
    ahead = direction_from_angles(pitch, math.degrees(_BEARINGS[bearing]))
    target = eye + 100 * np.array(ahead)
    return Camera(eye.round(2), target.round(2), round(fov, 1))


def _places(scene: Scene, random: np.random.Generator) -> _Places:
    terrain = scene.terrain
    assert terrain is not None
    sides = np.minimum(0.84 * np.array(terrain.size), _WIDEST_M)
    x, z = (random.uniform(-0.5, 0.5, (_PLACES, 2)) * sides + terrain.centre).T
    x, z = _to_the_water(scene, x, z)
    on_paths = stands_on_paths(terrain, random, sides)
    x, z, way = np.hstack([[x, z, np.full_like(x, np.nan)], on_paths])
    ground, top = terrain.height_at(x, z), scene.ground_at(x, z)

    def around(metres: float) -> tuple[Array, Array]:
        east, south = np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None] * metres
        return x + east, z + south

    is_level = np.abs(terrain.height_at(*around(3.0)) - ground).max(axis=0) < 1.5
    is_open = is_level & (top <= ground) & (terrain.cover_at("canopy", x, z) < 0.25)
    beyond = terrain.height_at(*around(0.06 * sides.min()))
    over = ground - beyond.mean(axis=0)
    beside = around(14.0)
    water = scene.ground_at(*beside)
    is_wet = water > terrain.height_at(*beside)
    by_sea = (is_wet & (water == (scene.sea.level if scene.sea else np.nan))).any(axis=0)
    sea_level = scene.sea.level if scene.sea else -math.inf
    near_sea = (ground > sea_level) & (beyond < sea_level).any(axis=0)
    prominence = np.argsort(np.argsort(over)) / len(over)
    return _Places(x, z, top, is_open, prominence, is_wet.any(axis=0), by_sea, near_sea, way)


def _to_the_water(scene: Scene, x: Array, z: Array) -> tuple[Array, Array]:
    """Banks are too narrow to be met by chance: move some wet places to one, by bisection."""
    terrain = scene.terrain
    assert terrain is not None

    def is_wet(at: Array) -> Array:
        return np.asarray(scene.ground_at(*at) > terrain.height_at(*at))

    places = np.stack([x, z])
    wetness = is_wet(places)
    moved = np.flatnonzero(wetness)[:256]
    if moved.size and not wetness.all():
        wet, dry = places[:, moved], places[:, np.resize(np.flatnonzero(~wetness), moved.size)]
        inland = (dry - wet) / np.linalg.norm(dry - wet, axis=0)
        for _ in range(11):
            middle = (wet + dry) / 2
            sunk = is_wet(middle)
            wet, dry = np.where(sunk, middle, wet), np.where(sunk, dry, middle)
        places[:, moved] = dry + 4.0 * inland
    return places[0], places[1]


def _survey(scene: Scene, eyes: Array, stance: _Stance, sun: Vector3) -> _Views:
    """A view is good for its planes of depth, overlapping ridges, skyline, water and light."""
    terrain = scene.terrain
    assert terrain is not None
    x = eyes[:, :1, None] + np.sin(_BEARINGS)[:, None] * _RANGES_M
    z = eyes[:, 2:, None] - np.cos(_BEARINGS)[:, None] * _RANGES_M
    top = scene.ground_at(x, z)
    is_water = top > terrain.height_at(x, z)
    crowns = _CROWNS_M * np.clip(2 * terrain.cover_at("canopy", x, z) - 0.4, 0, 1)
    angles = np.arctan2(top + crowns - eyes[:, 1:2, None], _RANGES_M)
    skyline = angles.max(axis=2)
    bottom = np.minimum(skyline, 0.15)[..., None] - 0.5  # Of the picture, about.
    reached = np.maximum.accumulate(np.maximum(angles, bottom), axis=2)
    filled = np.diff(reached, axis=2, prepend=bottom)
    filled /= filled.sum(axis=2, keepdims=True)

    def fanned(values: Array) -> Array:
        return np.stack([np.roll(values, -step, axis=1) for step in _FAN])

    planes = np.add.reduceat(filled, np.searchsorted(_RANGES_M, _DEPTHS_M), axis=2)
    planes = fanned(planes).mean(axis=0)
    merit = -(planes * np.log(planes + 1e-9)).sum(axis=2) - 1.5 * planes[..., 0] ** 2
    is_seen = filled > 0.002
    ridges = (is_seen[..., 1:] & ~is_seen[..., :-1] & (_RANGES_M[1:] > 100)).sum(axis=2)
    merit += 0.25 * np.minimum(fanned(ridges).mean(axis=0), 3)
    skylines = fanned(skyline)
    merit += 0.5 * np.tanh(np.ptp(skylines, axis=0) / 0.06)
    merit += np.interp(skylines.max(axis=0), (0, 0.2, 0.35, 0.7), (0, 0.5, 0.4, -2))
    water = fanned((filled * is_water).sum(axis=2)).mean(axis=0)
    merit += np.interp(water, (0, stance.water, 1), (0, 0.4 + 2 * stance.water, -0.5))
    if scene.sea:
        sea = fanned((filled * (top == scene.sea.level)).sum(axis=2)).mean(axis=0)
        merit += np.interp(sea, (0, 0.4, 0.7, 1), (0, 2.5, 2.5, 0))
    # One step towards the sun finds most slopes that are turned away from it, or are in shadow.
    step = 6.0 + 0.06 * _RANGES_M
    is_lit = terrain.height_at(x + step * sun[0], z + step * sun[2]) < top + 0.8 * step * sun[1]
    lit = fanned((filled * is_lit).sum(axis=2)).mean(axis=0)
    merit += np.interp(lit, (0, 0.75, 0.9, 1), (-2, 0, 0, -0.3))  # Some shade shows the form.
    # The land's own character is in its highest ground, seen whole from a little way off.
    summits = (top - top.min()) / (np.ptp(top) + 1e-6) * (_RANGES_M > 600)
    merit += 2.0 * fanned((filled * summits).sum(axis=2)).mean(axis=0)
    relief = fanned((filled * np.abs(np.gradient(top, _RANGES_M, axis=2)).clip(0, 1)).sum(axis=2))
    return _Views(merit + relief.mean(axis=0), skylines.max(axis=0))


def _framing(scene: Scene, eyes: Array) -> Array:
    """For each eye and bearing: a gain for things near the sides, and a loss for any in the way."""
    merit = np.zeros((len(eyes), len(_BEARINGS)))
    if scene.trees is None:
        return merit
    feet, (_, heights, _) = scene.trees.positions, scene.trees.per_tree()
    east = np.ascontiguousarray(feet[:, 0])
    for row, eye in zip(merit, eyes, strict=True):
        near = np.flatnonzero((east > eye[0] - _NEAR_M) & (east < eye[0] + _NEAR_M))
        near = near[np.abs(feet[near, 2] - eye[2]) < _NEAR_M]
        x, y, z = (feet[near] - eye).T
        ranges, tall = np.hypot(x, z) + 0.1, heights[near]
        aside = np.abs((np.arctan2(x, -z) - _BEARINGS[:, None] + np.pi) % (2 * np.pi) - np.pi)
        span = np.arctan(tall / ranges) * (y + tall > -0.4 * ranges)  # If it reaches the picture.
        # How far it stands up into the view, which begins a little under the horizon.
        rise = np.clip(np.arctan((y + tall) / ranges) + 0.14, 0, span)
        in_way = np.interp(aside - 0.4 * span, (0.1, 0.45), (1, 0))
        row -= np.minimum(6 * (in_way * rise).max(axis=1, initial=0), 4)
        row -= 2.0 * np.any((ranges < 1.5) & (tall > 0.7))
        frames = np.interp(aside, (0.1, 0.3, 0.5, 0.6), (0.4, 1, 1, 0)) * np.minimum(span, 0.3)
        row += 1.5 * frames.max(axis=1, initial=0)
    return merit
