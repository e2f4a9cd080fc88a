"""Which glossy objects get a probe, and where it stands."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.placed import Placed

_PROBES = {"low": 2, "medium": 2, "high": 4}
_LEAST_SHARE = 0.08  # Of the picture's height, that an object's diameter spans.
_FLATTEST = 0.03  # Height over size. One viewpoint cannot stand for a floor or a road.
_LARGEST_HOST = 3.0  # Sizes of a glossy part: what holds it is then the rest of its object.
_LOWEST_M = 0.1  # Over the terrain.


class Probe(NamedTuple):
    """WGSL's `Probe`."""

    position: Vector3
    low: Vector3
    high: Vector3


def probes_for(eye: Eye, placed: Placed) -> list[Probe]:
    """For the glossy objects that are largest in the picture."""
    pose, (width, height) = eye.pose, eye.drawn_size
    lows, highs = placed.lows[:, placed.glossy].T, placed.highs[:, placed.glossy].T
    middles, sizes = (lows + highs) / 2, np.linalg.norm(highs - lows, axis=1)
    offsets = middles - pose.position - np.multiply(pose.axes[2], pose.setback)
    away = np.maximum(np.linalg.norm(offsets, axis=1), 1e-9)
    spans = 2 * np.arcsin(np.minimum(sizes / 2 / away, 1.0))
    corner = math.hypot(*(max(x, n - x) for x, n in zip(pose.centre, (width, height), strict=True)))
    off_axis = np.arccos(np.clip(-offsets @ pose.axes[2] / away, -1.0, 1.0))
    shows = (off_axis - spans / 2 < math.atan2(corner, pose.focal)) | (away < sizes / 2)
    shows |= eye.role.sees_all_round and not pose.setback  # Its faces share their probes.
    shows &= spans * pose.focal > _LEAST_SHARE * eye.rows
    shows &= (highs - lows)[:, 1] > _FLATTEST * sizes

    probes: list[Probe] = []
    while shows.any() and len(probes) < _PROBES[eye.options.quality]:
        chosen = int(np.argmax(spans * shows))
        low, high = _object_round(placed, int(placed.glossy[chosen]))
        shows &= ((middles < low) | (middles > high)).any(axis=1)
        x, y, z = ((low + high) / 2).tolist()
        if terrain := eye.world.scene.terrain:
            east, up, south = eye.world.origin
            ground = float(terrain.height_at(x + east, z + south)) - up
            y = max(y, ground + min(_LOWEST_M, sizes[chosen] / 4))
        probes.append(Probe((x, y, z), tuple(low.tolist()), tuple(high.tolist())))
    return probes


def _object_round(placed: Placed, part: int) -> tuple[Array, Array]:
    """The box of a part's model, with whatever unnamed mesh of a like size holds the part."""
    lows, highs = placed.lows, placed.highs
    middle, sizes = (lows + highs)[:, [part]] / 2, np.linalg.norm(highs - lows, axis=0)
    holds = ((lows < middle) & (middle < highs)).all(axis=0) & (sizes < _LARGEST_HOST * sizes[part])
    members = holds | (placed.objects == placed.objects[part])
    return lows[:, members].min(axis=1), highs[:, members].max(axis=1)
