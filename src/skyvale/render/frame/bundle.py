"""Rays that are cast together. They are drawn as the pixels of one view: see ray.wgsl."""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector3, checked_argument, number, optional, shaped
from skyvale.render.frame.eye import Eye, Shot, Targets
from skyvale.render.frame.world import World
from skyvale.scene.camera import Camera

_RAYS_A_ROW = 128


def _vectors(value: Any) -> Array:
    """Unlike `array`, it makes no copy, which would take longer than the casting."""
    wanted = "an array of N × 3 finite numbers"
    given = shaped(value, lambda shape: len(shape) in (1, 2) and shape[-1] == 3, wanted)
    if given.dtype.kind not in "iuf":
        raise ValueError(wanted)
    if given.size and not max(-float(given.min()), float(given.max())) < np.finfo("f4").max:
        raise ValueError(wanted)
    return np.asarray(given).reshape(-1, 3)


class Rays(NamedTuple):
    """`origins` has a row for each of `directions`, or one for all. `farthest` is in metres."""

    origins: Array
    directions: Array
    farthest: float

    @classmethod
    def checked(cls, origins: Any, directions: Any, max_distance: Any) -> Rays:
        origins = checked_argument("origins", _vectors, origins)
        directions = checked_argument("directions", _vectors, directions)
        if len(origins) not in (1, len(directions)):
            raise SkyvaleError(
                f"there are {len(origins):,} origins for {len(directions):,} directions; "
                "give as many, or one"
            )
        farthest = checked_argument("max_distance", optional(number(0.0)), max_distance)
        origins = origins if len(origins) else np.zeros((1, 3))
        return cls(origins, directions, math.inf if farthest is None else farthest)

    @property
    def viewpoint(self) -> Vector3:
        x, y, z = map(float, self.origins[0])
        return x, y, z


class Bundle(Eye):
    """It stands in for a camera while features plan. Its pixels are the rays of one pass."""

    def __init__(self, world: World, targets: Targets, rays: Rays) -> None:
        x, y, z = world.viewpoint
        camera = Camera((x, y, z), (x, y, z - max(1.0, abs(z) * 1e-6)))
        room = min(1 << (len(rays.directions) - 1).bit_length(), world.gpu.profile.rays_a_pass)
        size = _RAYS_A_ROW, max(room // _RAYS_A_ROW, 2)
        super().__init__(world, Shot(camera, size, camera), targets)
        self.rays, self.drawn_size = rays, size

    @functools.cached_property
    def bounds(self) -> Array:
        """The least and greatest x and z of the origins, as the GPU knows them."""
        origins = self.rays.origins
        # NumPy is twenty times faster down the columns of a wide array than of a narrow one.
        whole = len(origins) // _RAYS_A_ROW * _RAYS_A_ROW
        wide = origins[:whole].reshape(-1, 3 * _RAYS_A_ROW)
        ends = [end(wide, axis=0).reshape(-1, 3) for end in (np.min, np.max) if whole]
        x, _, z = np.concatenate([*ends, origins[whole:]]).T
        return np.concatenate([self.world.local((end(x), end(z))) for end in (np.min, np.max)])
