"""Seeded walks, drives and flights.

Many travellers set out together, each steering at random. After every step those that are blocked
give way to copies of the others, so the line of any that is left at the end is clear.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skyvale.core.errors import SkyvaleError
from skyvale.core.rotations import quaternion_of
from skyvale.core.settings import (
    Array,
    checked_argument,
    instance_of,
    integer,
    number,
    one_of,
    optional,
)
from skyvale.scene.scene import Scene
from skyvale.scene.trajectory import Trajectory
from skyvale.world.roaming.obstacles import Obstacles

Gait = Literal["walk", "drive", "fly"]

_RATE = 50  # Poses a second.
_TRAVELLERS = 384
_WIDEST_M = 600.0  # From the camera. A longer way winds about within this.
_FARTHEST = 2.5  # Times as far, where there is no way within that.
_SPREADS_M = 0.0, 3.0, 10.0, 30.0, 100.0, 200.0, 400.0, 800.0, 1600.0  # Of the starts, try by try.
_LONGEST_M = 20_000.0
_STEPS_A_TURN = 4  # To the radius of the tightest.
_LOOK_AHEAD = 24  # Steps past the end, so that the way does not end before a wall.
_UNDER_CROWNS = 0.02  # The chance of going on under low branches, beside that in the open.
_OVER_THINGS_M = 6.0  # A flight from this height on climbs over things. A lower one dodges them.
_GRAVITY = 9.81
_STRIDE_M, _BOB_M, _SWAY_RADIANS = 0.75, 0.02, 0.006  # Of a walker's head.
_ROUND = np.array([1, -1, 1j, -1j])


class _Gait(NamedTuple):
    """Metres and seconds. `turn` is the radius of the tightest, and `smoothing` that of heights."""

    speed: float
    height: float
    clearance: float
    turn: float
    steepest_degrees: float
    smoothing: float


_GAITS = {
    "walk": _Gait(1.4, 1.7, 0.4, 2.0, 30.0, 1.0),
    "drive": _Gait(5.0, 1.6, 1.1, 6.0, 22.0, 2.0),
    "fly": _Gait(8.0, 25.0, 1.0, 8.0, 90.0, 3.0),
}


def roam(
    scene: Scene,
    gait: Gait = "walk",
    seconds: float = 30.0,
    seed: int = 0,
    *,
    speed: float | None = None,
    height: float | None = None,
) -> Trajectory:
    """A way for `scene.camera_path`, from the nearest free place to the camera.

    A "walk" or a "drive" keeps to dry and gentle ground, clear of `scene.trees` and the meshes. To
    "fly" is to bank over them, or round them at a `height` under 6 m. `speed` is in m/s, and
    `height` in metres over the ground; they are 1.4 and 1.7, 5 and 1.6, and 8 and 25 by default.
    """
    checked_argument("scene", instance_of(Scene), scene)
    gait = checked_argument("gait", one_of(*_GAITS), gait)
    seconds = checked_argument("seconds", number(0.0, 3600.0, above=True), seconds)
    random = np.random.default_rng(checked_argument("seed", integer(0, 2**63 - 1), seed))
    usual = _GAITS[gait]
    speed = checked_argument("speed", optional(number(0.01, 100.0)), speed) or usual.speed
    height = checked_argument("height", optional(number(0.2, 1e4)), height) or usual.height
    if speed * seconds > _LONGEST_M:
        raise SkyvaleError(f"a way may be {_LONGEST_M:,.0f} m long, not {speed * seconds:,.0f}")
    own = usual._replace(speed=speed, height=height, turn=max(usual.turn, speed**2 / 5))
    climbs = gait == "fly" and height >= _OVER_THINGS_M
    if climbs:
        own = own._replace(clearance=4.0, turn=5 * own.turn, smoothing=3 * speed)
    stride = own.turn / _STEPS_A_TURN
    steps = math.ceil(speed * seconds / stride) + _LOOK_AHEAD
    widest = max(_WIDEST_M, 8 * own.turn)
    for reach in min(steps * stride + 100.0, widest), _FARTHEST * widest:
        obstacles = Obstacles(scene, reach, own.clearance, own.clearance / 2)
        land = _Land(scene, obstacles, own, is_flown=gait == "fly", climbs=climbs)
        if way := _find_way(land, steps, random):
            break
    else:
        raise SkyvaleError(
            "no way was found that keeps clear of the trees, the water and steep ground; "
            "try another seed, fewer seconds, a lower speed or a flight"
        )
    start, heading, curvatures = way

    times = np.arange(math.ceil(seconds * _RATE) + 1) / _RATE
    along = np.arange(len(times) + math.ceil(own.smoothing / speed * _RATE)) * speed / _RATE
    places, headings, bends = _follow(start, heading, curvatures, stride, along)
    window = max(round(own.smoothing / speed * _RATE), 1)
    heights = land.heights(places, window)
    pitch, roll = np.zeros((2, len(along)))
    if gait == "walk":
        pitch = 0.5 * _smoothed(np.arctan(np.gradient(heights, along)), 3 * window)
        heights += _BOB_M * np.cos(math.tau * along / _STRIDE_M)
        roll = _SWAY_RADIANS * np.sin(math.pi * along / _STRIDE_M)
    elif gait == "drive":
        pitch = np.arctan(np.gradient(heights, along))
        beside = 1j * np.exp(1j * headings) * own.clearance
        drop = land.ground(places - beside) - land.ground(places + beside)
        roll = _smoothed(np.arctan2(drop, 2 * own.clearance), window)
    else:
        pitch, roll = (
            pitch - 0.2 * climbs,
            _smoothed(np.arctan(speed**2 * bends / _GRAVITY), _RATE // 2),
        )
    positions = np.column_stack([places.real, heights, places.imag])[: len(times)]
    return Trajectory(times, positions, _rotations(headings, pitch, roll)[: len(times)])


class _Land(NamedTuple):
    """Places are complex numbers, x + zi."""

    scene: Scene
    obstacles: Obstacles
    gait: _Gait
    is_flown: bool
    climbs: bool

    def ground(self, places: Array) -> Array:
        return np.asarray(self.scene.ground_at(places.real, places.imag))

    def ease(self, places: Array) -> Array:
        """0 where the way is barred, and 1 where it is open."""
        obstacles, terrain = self.obstacles, self.scene.terrain
        ease = obstacles.holds(places).astype(float)
        if self.climbs:
            return ease
        ease *= np.isinf(obstacles.at(obstacles.solid, places))
        ease *= np.where(np.isinf(obstacles.at(obstacles.crowns, places)), 1.0, _UNDER_CROWNS)
        if not self.is_flown:
            feet = places[..., None] + self.gait.clearance * _ROUND
            land = terrain.height_at(feet.real, feet.imag) if terrain else np.zeros(feet.shape)
            rise = np.hypot(land[..., 0] - land[..., 1], land[..., 2] - land[..., 3])
            ease *= rise < 2 * self.gait.clearance * math.tan(
                math.radians(self.gait.steepest_degrees)
            )
            ease *= (self.ground(feet) <= land).all(axis=-1)
        return ease

    def heights(self, places: Array, window: int) -> Array:
        """Of the traveller, smoothed over about `window` places to each side."""
        least = self.ground(places) + self.gait.height
        if self.climbs:
            tops = self.obstacles.at(self.obstacles.crowns, places) + self.gait.clearance
            least = np.maximum(least, tops)
        if self.is_flown:  # Then the smoothing never takes it lower.
            least = sliding_window_view(np.pad(least, window, "edge"), 2 * window + 1).max(axis=1)
        return _smoothed(least, window)


def _find_way(
    land: _Land, steps: int, random: np.random.Generator
) -> tuple[complex, float, Array] | None:
    """Its start, its first heading, and its curvature at each step's ends; or None."""
    camera, tightest = land.scene.camera, 1 / land.gait.turn
    stride, (back_x, _, back_z) = land.gait.turn / _STEPS_A_TURN, camera.axes()[2]
    x, z = np.clip(camera.position[::2], land.obstacles.low, land.obstacles.high)
    checked = np.linspace(0, 1, math.ceil(stride / land.obstacles.cell) + 1)[1:]
    for spread in _SPREADS_M:
        starts = complex(x, z) + spread * (random.normal(size=(_TRAVELLERS, 2)) @ [0.5, 0.5j])
        first = math.atan2(-back_z, -back_x) + min(spread, math.pi) * random.uniform(
            -1, 1, _TRAVELLERS
        )
        places, headings, bends = starts, first, np.zeros(_TRAVELLERS)
        alive, history = land.ease(starts) > 0, []
        for _ in range(steps):
            # Most steer gently, and a few hard, which is what gets round a tree.
            turned = np.clip(
                0.8 * bends + 0.06 * tightest * random.standard_t(2, _TRAVELLERS),
                -tightest,
                tightest,
            )
            offsets, headings = _arc(headings, bends, turned, stride, checked)
            ease = alive * land.ease(places[:, None] + offsets).min(axis=1)
            if not ease.any():
                break
            # Systematic resampling: where all are equally free, each goes on.
            ticks = (np.arange(_TRAVELLERS) + random.random()) / _TRAVELLERS
            kept = (
                np.cumsum(ease).searchsorted(ticks * ease.sum(), "right").clip(0, _TRAVELLERS - 1)
            )
            places, headings, bends = (places + offsets[:, -1])[kept], headings[kept], turned[kept]
            alive = ease[kept] > 0
            history.append((kept.astype(np.int16), bends))
        else:
            one, curvatures = int(random.choice(np.flatnonzero(alive))), []
            for kept, bends in reversed(history):
                curvatures.append(bends[one])
                one = kept[one]
            return starts[one], first[one], np.array([0.0, *reversed(curvatures)])
    return None


def _arc(
    headings: Array, first: Array, last: Array, metres: float, shares: Array
) -> tuple[Array, Array]:
    """Offsets at `shares` of a step whose curvature changes evenly, and the heading at its end."""

    def heading_at(share: Array | float) -> Array:
        turned = metres * share * (first[:, None] + 0.5 * share * (last - first)[:, None])
        return np.asarray(headings[:, None] + turned)

    # Two-point Gauss quadrature, whose error is far under a millimetre for such turns.
    ways = sum(np.exp(1j * heading_at(shares * (0.5 + each / 12**0.5))) for each in (-1, 1))
    return 0.5 * metres * shares * ways, heading_at(shares)[:, -1]


def _follow(
    start: complex, heading: float, curvatures: Array, stride: float, along: Array
) -> tuple[Array, Array, Array]:
    """The place, the heading and the curvature so many metres `along` a way."""
    first, last = curvatures[:-1], curvatures[1:]
    headings = heading + stride * np.cumsum(np.append(0, (first + last)[:-1] / 2))
    moves = _arc(headings, first, last, stride, np.ones(1))[0][:, 0]
    step = np.minimum(along // stride, len(first) - 1).astype(int)
    share = along / stride - step
    offsets, turned = _arc(headings[step], first[step], last[step], stride, share[:, None])
    places = start + np.cumsum(np.append(0, moves))[step] + offsets[:, 0]
    return places, turned, first[step] + share * (last - first)[step]


def _smoothed(values: Array, window: int) -> Array:
    weights = np.hanning(2 * window + 3)[1:-1]
    return np.convolve(np.pad(values, window, "edge"), weights / weights.sum(), "valid")


def _rotations(headings: Array, pitch: Array, roll: Array) -> Array:
    """Headings turn from +X towards +Z, and a positive roll lowers the right side."""
    level = np.column_stack([np.cos(headings), np.zeros(len(headings)), np.sin(headings)])
    ahead = np.cos(pitch)[:, None] * level + np.outer(np.sin(pitch), (0, 1, 0))
    across = np.cross(level, (0, 1, 0))
    right = np.cos(roll)[:, None] * across - np.sin(roll)[:, None] * np.cross(across, ahead)
    return quaternion_of(np.dstack([right, np.cross(right, ahead), -ahead]))
