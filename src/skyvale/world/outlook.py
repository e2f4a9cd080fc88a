"""How good the view from a place is, in each direction. It is judged along rays over the land.

The weights were chosen by looking at the pictures that they lead to.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.scene.scene import Scene, flooded
from skyvale.scene.terrain import Terrain

BEARINGS = np.radians(np.arange(0.0, 360.0, 12.0))
_FAN = np.arange(-2, 3)  # The bearings that one picture spans.
_FANS = (_FAN[:, None] + np.arange(len(BEARINGS))) % len(BEARINGS)
_FAN_WEIGHTS = (3.0 - abs(_FAN))[:, None, None]
_RANGES_M = np.geomspace(4.0, 30_000.0, 36, dtype=np.float32)
_DEPTHS_M = 0, 25, 150, 900, 5000  # Where the foreground and each farther plane begin.
_FOREGROUND = (0, 0.25, 0.4, 1), (0, 1.0, 1.0, -2.0)  # Its share of the land, and its merit.
_CROWNS_M = 18.0  # The height of a closed canopy.
_NEAR_M = 70.0  # Single plants matter within this.
_CLIFF = 0.85  # The rise per metre past which ground is mostly bare rock.
_PEAKS_UNDER_SNOW_M = 500.0
_SHADOW_STEPS_M = 50.0, 250.0, 900.0  # Towards the sun.


class Outlook(NamedTuple):
    """For each eye and each of the `BEARINGS`."""

    merit: Array
    skyline: Array  # The highest, in radians.
    subject: Array  # The share of the land in view that is sea or, without one, far peaks.


class _Rays(NamedTuple):
    """For each eye, bearing and range."""

    x: Array
    z: Array
    top: Array  # Of the ground or the water.
    filled: Array  # Its share of the land in a picture's column.

    def mean(self, values: Array) -> Array:
        """Over the land in a picture, whose middle counts most."""
        columns = _fanned((self.filled * values).sum(axis=2))
        return np.asarray((columns * _FAN_WEIGHTS).sum(axis=0) / _FAN_WEIGHTS.sum())


def _fanned(values: Array) -> Array:
    return values[:, _FANS].swapaxes(0, 1)


def lens_for(skyline: Array, wider: float = 4.0) -> tuple[Array, Array]:
    """The vertical field of view and the pitch that suit a skyline, all in degrees."""
    fov = np.clip(21 + 1.05 * skyline + wider, 24, 46)
    sky_share = np.interp(skyline, (-3, 0, 12), (0.22, 0.34, 0.2))
    return fov, skyline - (0.5 - sky_share) * fov


def peak_line(terrain: Terrain) -> float:
    """The height above which the land is mostly rock and snow."""
    return terrain.bedrocks()[0].snow_line - _PEAKS_UNDER_SNOW_M


def outlook(scene: Scene, eyes: Array, sun: Vector3, best_water: float) -> Outlook:
    """A view is good for its planes of depth, overlapping ridges, skyline, water and light."""
    terrain = scene.terrain
    assert terrain is not None
    x = eyes[:, :1, None] + np.sin(BEARINGS)[:, None] * _RANGES_M
    z = eyes[:, 2:, None] - np.cos(BEARINGS)[:, None] * _RANGES_M
    ground = terrain.height_at(x, z)
    top = flooded(scene, x, z, ground)
    crowns = _CROWNS_M * np.clip(2 * terrain.cover_at("canopy", x, z) - 0.4, 0, 1)
    angles = np.arctan2(top + crowns - eyes[:, 1:2, None], _RANGES_M)
    skylines = _fanned(angles.max(axis=2))
    fov, pitch = lens_for(np.degrees(skylines.max(axis=0)))
    bottom = np.radians(pitch - fov / 2)[..., None]
    reached = np.maximum.accumulate(np.maximum(angles, bottom), axis=2)
    filled = np.diff(reached, axis=2, prepend=bottom)
    rays = _Rays(x, z, top, filled / (filled.sum(axis=2, keepdims=True) + 1e-9))

    merit = _depth(rays) + _form_and_light(scene, rays, ground, sun)
    merit += 0.5 * np.tanh(np.ptp(skylines, axis=0) / 0.06)
    merit += np.interp(skylines.max(axis=0), (0, 0.18, 0.3, 0.55), (0, 0.5, 0.3, -2.5))
    merit += np.interp(rays.mean(top > ground), (0, best_water, 1), (0, 4 * best_water, -1.5))
    peaks = (top > peak_line(terrain)) & (_DEPTHS_M[3] < _RANGES_M)
    subject = rays.mean(top == scene.sea.level if scene.sea else peaks)
    merit += np.interp(subject, (0, 0.45, 0.65, 1), (0, 3.0, 3.0, 0))
    off_sun = np.abs((BEARINGS - np.arctan2(sun[0], -sun[2]) + np.pi) % (2 * np.pi) - np.pi)
    merit += np.interp(np.degrees(off_sun), (25, 50, 110, 170), (-2.5, 0, 0, -1.0))
    return Outlook(merit, skylines.max(axis=0), subject)


def _depth(rays: _Rays) -> Array:
    planes = np.add.reduceat(rays.filled, np.searchsorted(_RANGES_M, _DEPTHS_M), axis=2)
    planes = _fanned(planes).mean(axis=0)
    evenness = -(planes * np.log(planes + 1e-9)).sum(axis=2) + np.interp(
        planes[..., 0], *_FOREGROUND
    )
    is_seen = rays.filled > 0.002
    ridges = (is_seen[..., 1:] & ~is_seen[..., :-1] & (_RANGES_M[1:] > 100)).sum(axis=2)
    return np.asarray(evenness + 0.25 * np.minimum(_fanned(ridges).mean(axis=0), 3))


def _form_and_light(scene: Scene, rays: _Rays, ground: Array, sun: Vector3) -> Array:
    terrain, (x, z, top, filled) = scene.terrain, rays
    assert terrain is not None
    step, is_dry = 2.0 + 0.01 * _RANGES_M, top <= ground
    seen = np.flatnonzero(filled > 0)  # Hidden places have no weight, so they are not looked up.
    xs = np.array([x + step, x, *(x + far * sun[0] for far in _SHADOW_STEPS_M)])
    zs = np.array([z, z + step, *(z + far * sun[2] for far in _SHADOW_STEPS_M)])
    heights = np.tile(ground.ravel(), (len(xs), 1))
    heights[:, seen] = terrain.height_at(*(each.reshape(len(xs), -1)[:, seen] for each in (xs, zs)))
    to_east, to_south, *to_sun = heights.reshape(xs.shape)

    east, south = ((each - ground) / step * is_dry for each in (to_east, to_south))
    slope = np.hypot(east, south)
    light = np.maximum(sun[1] - east * sun[0] - south * sun[2], 0) / np.hypot(1, slope)
    for far, height in zip(_SHADOW_STEPS_M, to_sun, strict=True):
        light *= height < top + far * sun[1]
    light /= max(sun[1], 0.1)  # 1 on level ground.

    # Most of the land is in the sun, and shade shows the form of what lies further off.
    is_near, is_far = _DEPTHS_M[2] > _RANGES_M, _RANGES_M > 600
    merit = np.interp(rays.mean(light > 0.3), (0, 0.75, 0.9, 1), (-3, 0, 0, -0.3))
    merit -= 1.5 * rays.mean(is_near & (light < 0.3))
    merit += rays.mean(np.abs(light - rays.mean(light)[..., None]).clip(0, 1) * ~is_near)
    # The land's character is in its cliffs and its highest ground, seen whole from a way off.
    is_bare = (slope > _CLIFF) | (top > terrain.bedrocks()[0].snow_line)
    summits = (top - top.min()) / (np.ptp(top) + 1e-6)
    drama = 2.5 * is_far * summits + ~is_near * (1.5 * is_bare + slope.clip(0, 1))
    usual_slope = np.median(slope.take(seen)) if len(seen) else 0.0
    merit += rays.mean(drama) * np.interp(usual_slope, (0.03, 0.12), (0.2, 1))  # Not a plain's.
    return np.asarray(merit - 5.0 * rays.mean(is_near & is_bare))


def framing(scene: Scene, eyes: Array) -> Array:
    """For each eye and bearing: a gain for things near the sides, and a loss for any in the way."""
    merit = np.zeros((len(eyes), len(BEARINGS)))
    if scene.trees is None:
        return merit
    feet, (_, heights, _) = scene.trees.positions, scene.trees.per_tree()
    east = np.ascontiguousarray(feet[:, 0])
    for row, eye in zip(merit, eyes, strict=True):
        near = np.flatnonzero((east > eye[0] - _NEAR_M) & (east < eye[0] + _NEAR_M))
        near = near[np.abs(feet[near, 2] - eye[2]) < _NEAR_M]
        x, y, z = (feet[near] - eye).T
        ranges, tall = np.hypot(x, z) + 0.1, heights[near]
        aside = np.abs((np.arctan2(x, -z) - BEARINGS[:, None] + np.pi) % (2 * np.pi) - np.pi)
        span = np.arctan(tall / ranges) * (y + tall > -0.4 * ranges)  # If it reaches the picture.
        # How far it stands up into the view, which begins a little under the horizon.
        rise = np.clip(np.arctan((y + tall) / ranges) + 0.14, 0, span)
        in_way = np.interp(aside - 0.4 * span, (0.1, 0.45), (1, 0))
        row -= np.minimum(6 * (in_way * rise).max(axis=1, initial=0), 4)
        row -= 2.0 * np.any((ranges < 1.5) & (tall > 0.7))
        frames = np.interp(aside, (0.1, 0.3, 0.5, 0.6), (0.4, 1, 1, 0)) * np.minimum(span, 0.3)
        row += 1.5 * frames.max(axis=1, initial=0)
    return merit
