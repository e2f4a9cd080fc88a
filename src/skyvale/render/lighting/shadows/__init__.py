"""Cascaded shadow maps of the first light, for trees and meshes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Buffer, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.raster.rasterizer import Rasterizer
from skyvale.render.raster.visibility import draw_shapes
from skyvale.scene.camera import axes_of, dot

_MOST_CASCADES = count_of("render/lighting/shadows/cascades.wgsl", "MOST_CASCADES")
# Metres from the camera at which each cascade ends, and its texels for each row of the picture.
_REACHES = {
    "low": (60.0, 500.0),
    "medium": (24.0, 100.0, 420.0, 2600.0),
    "high": (14.0, 50.0, 180.0, 750.0, 4000.0),
}
_TEXELS_A_ROW = {"low": 1.25, "medium": 1.5, "high": 2.2}
_SMALLEST_SIDE, _LARGEST_SIDE = 256, 2560  # Five of the largest fill a buffer of 128 MiB.
# The reaches of the cascades over meshes that spread far: those that hold something are used.
_LADDER_M = [2.0 * 4.5**step for step in range(10)]
_BEHIND_M = 600.0  # How far towards the light a tree may stand and still cast.

Sphere = tuple[Vector3, float]


class Cascades:
    def __init__(self, rasterizer: Rasterizer) -> None:
        self._views = [View(f"cascade {k}", "shadow", rasterizer) for k in range(_MOST_CASCADES)]
        self._depths: Buffer | None = None
        self._aimed: list[View] = []

    def aim(self, job: Job, features: Sequence[Feature]) -> None:
        """If anything casts, give the frame `cascade_shadow`."""
        self._aimed = []
        casting = [feature for feature in features if "shadow" in feature.views]
        if not (casting and job.lights and job.lights[0].shadows):
            return
        quality, size = job.options.quality, job.options.drawn_size
        side = round_up(int(_TEXELS_A_ROW[quality] * min(size)), 64)
        side = min(max(side, _SMALLEST_SIDE), _LARGEST_SIDE)
        boxes = [box for feature in casting if (box := feature.casters())]
        spheres = _spheres(job, boxes[0] if len(boxes) == len(casting) == 1 else None)
        if self._depths is None or self._depths.size != 4 * side * side * len(spheres):
            self._depths = Buffer(job.gpu, 4 * side * side * len(spheres), "STORAGE")

        axes = axes_of(job.lights[0].unit_direction, (0.0, 0.0, 0.0), (0.0, 1.0, 0.0))
        eye, (right, up, back) = job.pose.position, axes
        eye_x, eye_y, eye_z = dot(eye, right), dot(eye, up), dot(eye, back)
        # All cascades span the same depths, which take in every caster.
        ends = [dot(centre, back) + sign * r for centre, r in spheres for sign in (-1, 1)]
        ends += [end for box in boxes for end in _reach_along(*box, back)]
        behind = 0.0 if len(boxes) == len(casting) else _BEHIND_M
        low, high = min(ends), max(ends) + behind
        top, depth_range = high + 0.01 * (high - low), 1.02 * (high - low)

        each, middle = [(0.0, 0.0, 0.0, 0.0)] * _MOST_CASCADES, side / 2
        for index, (centre, radius) in enumerate(spheres):
            focal = middle / radius
            # The centre moves by whole texels, so that shadows' edges do not crawl.
            x, y = (round(dot(centre, axis) * focal) / focal for axis in (right, up))
            position = _along(_along(_along((0.0, 0.0, 0.0), right, x), up, y), back, top)
            across, upwards = (eye_x - x) * focal, (eye_y - y) * focal
            each[index] = middle + across, middle - upwards, 1 - (top - eye_z) / depth_range, focal
            pose = Pose(position, axes, focal, (middle, middle), 1.0, depth_range)
            view = self._views[index]
            view.aim(job, (side, side), pose, first_texel=index * side * side)
            self._aimed.append(view)

        smoothing = "penumbra" if job.lights[0].angular_diameter else "tent"
        job.add_hook(
            f"render/lighting/shadows/{'cascades' if quality == 'low' else smoothing}.wgsl"
        )
        job.resources["shadow_depths"] = self._depths
        job.resources["cascades"] = uniform_of(
            "render/lighting/shadows/cascades.wgsl:Cascades",
            right=right,
            count=len(spheres),
            up=up,
            side=side,
            origin=eye,
            each=each,
            reversed_per_metre=1.0 / depth_range,
        )

    def draw(self, plan: Plan, features: Sequence[Feature]) -> None:
        if depths := plan.resources.get("shadow_depths"):
            plan.commands.clear(depths)
            for view in self._aimed:
                view.begin(plan)
                draw_shapes(plan, view, features, depths, None)


def _along(start: Vector3, way: Vector3, metres: float) -> Vector3:
    return start[0] + metres * way[0], start[1] + metres * way[1], start[2] + metres * way[2]


def _reach_along(low: Array, high: Array, axis: Vector3) -> list[float]:
    """The least and greatest coordinate of a box along an axis."""
    return list(np.sort([low * axis, high * axis], axis=0).sum(axis=1))


def _spheres(job: Job, box: tuple[Array, Array] | None) -> list[Sphere]:
    """What each cascade holds, finest first. Given the `box` of all casters, they fit that."""
    camera, (width, height) = job.scene.camera, job.options.drawn_size
    eye, back = job.pose.position, job.pose.axes[2]
    spread = math.hypot(*camera.half_extents(width / height)) + math.hypot(*camera.shift)

    def slice_to(far: float) -> Sphere:
        """Round all that the camera sees within `far` metres. Its size ignores turning."""
        along = far / math.hypot(1.0, spread)  # Where the corners of the picture end.
        if spread > 1.0:
            return _along(eye, back, -along), along * spread
        radius = 0.5 * far * math.hypot(1.0, spread)
        return _along(eye, back, -radius), radius

    reaches = _REACHES[job.options.quality]
    if box is None:
        return [slice_to(far) for far in reaches]
    low, high = box
    # Steps of 9% keep the texels still while a mesh moves, and the rim is left empty.
    radius = 2.0 ** (math.ceil(8 * math.log2(max(0.57 * math.dist(low, high), 1e-6))) / 8)
    gap = math.dist(eye, np.clip(eye, low, high))
    finer = [radius / 3.0**k for k in range(len(reaches) - 1, 0, -1)]
    if finer[0] > 3.0 * _LADDER_M[0]:  # Then what lies far off must not coarsen what lies near.
        finer = [far for far in _LADDER_M if far < 0.5 * radius]
    finer = [far for far in finer if far > 3.0 * gap][: _MOST_CASCADES - 1]
    return [*map(slice_to, finer), (tuple(((low + high) / 2).tolist()), radius)]
