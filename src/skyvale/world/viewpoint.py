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
from skyvale.scene.georeference import degrees_of_middle
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import beyond_edge
from skyvale.sky.almanac import direction_from_angles
from skyvale.world.outlook import BEARINGS, framing, lens_for, outlook, peak_line
from skyvale.world.paths.stands import stands_on_paths

_WIDEST_M = 6000.0  # Of the square that is searched, which keeps off a fine grid's edge.
_PLACES, _STANDS, _SHORTLIST = 4096, 36, 6  # Drawn at random; surveyed; looked at closely.
_LEAST_SEA, _LEAST_PEAKS = 0.33, 0.13  # Shares of the land in view, where it has them.
_PATH_ASIDE = 0.1, 0.32  # Radians: a path leads into the picture from a side, not up its middle.
_PATH_DIP = 13.0  # Degrees to the picture's lower edge, so a path comes into it 7 m ahead.


class Places(NamedTuple):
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
    suits: Callable[[Places], Array]
    height: float  # Of the eye, in metres.
    water: float  # The share of the land in view that is best filled by water.
    follows_way: bool = False


STANCES = {
    "ridge": _Stance(lambda at: at.is_open & (at.prominence > 0.9), 1.7, 0.08),
    "bank": _Stance(lambda at: at.is_open & at.by_water & ~at.by_sea, 1.7, 0.3),
    "air": _Stance(lambda at: (at.prominence > 0.7) | at.near_sea, 140.0, 0.08),
    "field": _Stance(lambda at: at.is_open & (at.prominence < 0.55), 1.6, 0.1),
    "shore": _Stance(lambda at: at.is_open & at.by_sea, 1.7, 0.45),
    "slope": _Stance(lambda at: at.is_open & (at.prominence > 0.55), 1.7, 0.08),
    "path": _Stance(lambda at: at.is_open & np.isfinite(at.way), 1.7, 0.1, follows_way=True),
}


def viewpoint(scene: Scene, seed: int, sun: Vector3) -> Camera:
    """A good view from the kind of place whose turn it is, with the sun to one side."""
    random = np.random.default_rng(seed)
    places = places_in(scene, random)
    on_coast = places.near_sea | (places.near_sea.sum() < _STANDS)  # If there is one.
    suited = [(each, np.flatnonzero(each.suits(places) & on_coast)) for each in STANCES.values()]
    suited = [pair for pair in suited if pair[1].size >= 4] or [(STANCES["air"], np.arange(64))]
    # Lands take their forms in turn too, and the second term keeps the two out of step.
    turn = (seed + seed // len(STANCES)) % len(suited)
    assert scene.terrain is not None
    has_peaks = not scene.sea and (places.top > peak_line(scene.terrain)).mean() > 0.02
    least = _LEAST_PEAKS * has_peaks if on_coast.all() else _LEAST_SEA
    wider = random.uniform(0, 8)
    for stance, stands in suited[turn:] + suited[:turn]:
        stands = stands[:_STANDS]
        height = min(stance.height, max(0.05 * min(scene.terrain.size), 1.7))
        eyes = np.column_stack([places.x[stands], places.top[stands] + height, places.z[stands]])
        camera, subject = _best_view(scene, eyes, stance, sun, wider, places.way[stands])
        if subject >= least:
            break
    return camera


def stand_at(scene: Scene, latitude: float, longitude: float) -> None:
    """Give the scene the best view at eye height from one place on Earth."""
    if scene.terrain is None:
        raise SkyvaleError("a latitude and a longitude need a terrain to lie on")
    x, z = scene.terrain.locate(latitude, longitude)
    if (beyond := beyond_edge(scene.terrain, x, z)) > 0:
        middle = "{:.3f},{:.3f}".format(*degrees_of_middle(scene.terrain.georeference))
        raise SkyvaleError(
            f"latitude {latitude:g}, longitude {longitude:g} lies {beyond / 1000:,.1f} km "
            f"beyond the terrain's edge; its middle is at {middle}"
        )
    stance = STANCES["slope"]
    eye = np.array([[x, scene.ground_at(x, z) + stance.height, z]])
    sun = scene.suns[0].direction if scene.suns else (0.0, 1.0, 0.0)
    scene.camera = _best_view(scene, eye, stance, sun, 8)[0].replace(lens=scene.camera.lens)
    scene.camera_path = None


def _best_view(
    scene: Scene,
    eyes: Array,
    stance: _Stance,
    sun: Vector3,
    wider: float,
    ways: Array | None = None,
) -> tuple[Camera, float]:
    """The camera, and its `Outlook.subject`."""
    merit, skylines, subjects = outlook(scene, eyes, sun, stance.water)
    if stance.follows_way and ways is not None:
        aside = np.arccos(np.cos(BEARINGS - ways[:, None]))
        merit -= 20.0 * ((aside < _PATH_ASIDE[0]) | (aside > _PATH_ASIDE[1]))

    shortlist = np.argsort(-merit.max(axis=1), kind="stable")[:_SHORTLIST]
    merit = merit[shortlist] + framing(scene, eyes[shortlist])
    best, bearing = np.unravel_index(np.argmax(merit), merit.shape)
    stand = shortlist[best]
    eye = eyes[stand]
    fov, pitch = map(float, lens_for(np.degrees(skylines[stand, bearing]), wider))
    if stance.follows_way:
        pitch = min(pitch, fov / 2 - _PATH_DIP)
    target = eye + 100 * np.array(direction_from_angles(pitch, math.degrees(BEARINGS[bearing])))
    return Camera(eye.round(2), target.round(2), round(fov, 1)), float(subjects[stand, bearing])


def places_in(scene: Scene, random: np.random.Generator) -> Places:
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
    is_level &= (terrain.height_at(*around(22.0)) - ground).max(axis=0) < 14  # Clear of rockfall.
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
    return Places(x, z, top, is_open, prominence, is_wet.any(axis=0), by_sea, near_sea, way)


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
