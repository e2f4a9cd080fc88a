"""Cascaded shadow maps of the first light, for trees and meshes."""

from __future__ import annotations

import math
from collections.abc import Sequence

from skyvale.core.settings import Vector3
from skyvale.gpu import Buffer, Scope, Uniform, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.depth_map import DepthMap
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.feature import Box
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.scene.camera import axes_of, dot

CASCADES = "render/lighting/shadows/cascades.wgsl:Cascades"
MOST_CASCADES = count_of("render/lighting/shadows/cascades.wgsl", "MOST_CASCADES")
# Metres from the camera at which each cascade ends, and its texels for each row of the picture.
_REACHES = {
    "low": (60.0, 500.0),
    "medium": (24.0, 100.0, 420.0, 2600.0),
    "high": (14.0, 50.0, 180.0, 750.0, 4000.0),
}
_TEXELS_A_ROW = {"low": 1.25, "medium": 1.5, "high": 2.2}
_PARALLEL_REACHES = 0.5, 1.5, 4.5  # Diagonals of an orthographic picture, round its subject.
_SMALLEST_SIDE, _LARGEST_SIDE = 256, 2560  # Five of the largest fill a buffer of 128 MiB.
# The reaches of the cascades over meshes that spread far: those that hold something are used.
_LADDER_M = [2.0 * 4.5**step for step in range(10)]
_BEHIND_M = 600.0  # How far towards the light a tree may stand and still cast.
PAST_SPHERE = 1.5  # Radii: a cascade is square, so it holds more than its sphere.

Sphere = tuple[Vector3, float]


def cascade_views(eye: Eye, casters: Sequence[Box | None]) -> list[View]:
    """Fit the cascades to a camera, and give its views `cascade_shadow`.

    `casters` has an entry for each feature that casts: its box, or None if it may be anywhere.
    """
    if not has_cascades(eye, casters):
        return []
    lights, side = eye.world.lights, side_for(eye)
    boxes = [box for box in casters if box]
    spheres = spheres_for(eye, boxes[0] if len(boxes) == len(casters) == 1 else None)
    size, scratch = (side, side), eye.targets.scratch("cascades", (side, len(spheres)))
    depths = scratch.buffer("depths", 4 * side * side * len(spheres), "STORAGE")

    axes = axes_of(lights[0].unit_direction, (0.0, 0.0, 0.0), (0.0, 1.0, 0.0))
    place, (right, up, back) = eye.pose.position, axes
    eye_x, eye_y, eye_z = dot(place, right), dot(place, up), dot(place, back)
    # All cascades begin at one depth, before every caster, and count depth on one scale.
    ends = [dot(centre, back) + sign * r for centre, r in spheres for sign in (-1, 1)]
    ends += [end for box in boxes for end in reach_along(box, back)]
    top, depth_range = depth_span(ends, len(boxes) == len(casters))

    views, each, middle = [], [(0.0, 0.0, 0.0, 0.0)] * MOST_CASCADES, side / 2
    for index, (centre, radius) in enumerate(spheres):
        focal = middle / radius
        # The centre moves by whole texels, so that shadows' edges do not crawl.
        x, y = (round(dot(centre, axis) * focal) / focal for axis in (right, up))
        position = _along(_along(_along((0.0, 0.0, 0.0), right, x), up, y), back, top)
        across, upwards = (eye_x - x) * focal, (eye_y - y) * focal
        # A finer one ends behind its sphere. Under a low sun, miles of forest lie further on.
        near = min((top - dot(centre, back) + PAST_SPHERE * radius) / depth_range, 1.0)
        near = 1.0 if index == len(spheres) - 1 else near
        each[index] = middle + across, middle - upwards, near - (top - eye_z) / depth_range, focal
        pose = Pose(position, axes, focal, (middle, middle), near, depth_range)
        uniforms = eye.uniforms(pose, size, first_texel=index * side * side)
        views.append(View("shadow", size, scratch, uniforms, (DepthMap(depths, index == 0),)))

    cascades = uniform_of(
        CASCADES,
        right=right,
        count=len(spheres),
        up=up,
        origin=place,
        each=each,
        sheets=[(side, index * side * side, 0, 0) for index in range(MOST_CASCADES)],
        reversed_per_metre=1.0 / depth_range,
    )
    eye.scope |= reading(eye, depths, cascades)
    return views


def has_cascades(eye: Eye, casters: Sequence[Box | None]) -> bool:
    lights = eye.world.lights
    return bool(casters and lights and lights[0].shadows)


def side_for(eye: Eye) -> int:
    side = round_up(int(_TEXELS_A_ROW[eye.options.quality] * eye.rows), 64)
    return min(max(side, _SMALLEST_SIDE), _LARGEST_SIDE)


def depth_span(ends: list[float], are_bounded: bool) -> tuple[float, float]:
    """Where cascades begin along the light, and their range, for casters between these `ends`."""
    low, high = min(ends), max(ends) + (0.0 if are_bounded else _BEHIND_M)
    return high + 0.01 * (high - low), 1.02 * (high - low)


def reading(eye: Eye, depths: Buffer, cascades: Uniform | Buffer) -> Scope:
    """The hooks and bindings of `cascade_shadow`."""
    smoothing = "penumbra" if eye.world.lights[0].angular_diameter else "tent"
    name = "cascades" if eye.options.quality == "low" else smoothing
    return Scope(f"render/lighting/shadows/{name}.wgsl", shadow_depths=depths, cascades=cascades)


def _along(start: Vector3, way: Vector3, metres: float) -> Vector3:
    return start[0] + metres * way[0], start[1] + metres * way[1], start[2] + metres * way[2]


def reach_along(box: Box, axis: Vector3) -> list[float]:
    """The least and greatest coordinate of a box along an axis."""
    (x, y, z) = (sorted((low * a, high * a)) for low, high, a in zip(*box, axis, strict=True))
    return [x[0] + y[0] + z[0], x[1] + y[1] + z[1]]


def spheres_for(eye: Eye, box: Box | None) -> list[Sphere]:
    """What each cascade holds, finest first. Given the `box` of all casters, they fit that."""
    camera, (width, height) = eye.camera, eye.drawn_size
    place, back = eye.pose.position, eye.pose.axes[2]
    spread = math.hypot(*camera.half_extents(width / height)) + math.hypot(*camera.shift)

    def slice_to(far: float) -> Sphere:
        """Round all that the camera sees within `far` metres. Its size ignores turning."""
        if eye.role.sees_all_round:
            return place, far
        along = far / math.hypot(1.0, spread)  # Where the corners of the picture end.
        if spread > 1.0:
            return _along(place, back, -along), along * spread
        radius = 0.5 * far * math.hypot(1.0, spread)
        return _along(place, back, -radius), radius

    reaches = _REACHES[eye.options.quality]
    if focus := eye.role.focus:
        diagonal = math.hypot(width, height) * (eye.role.setback + focus) / eye.pose.focal
        return [(_along(place, back, -focus), diagonal * each) for each in _PARALLEL_REACHES]
    if box is None:
        return [slice_to(far) for far in reaches]
    low, high = box
    # Steps of 9% keep the texels still while a mesh moves, and the rim is left empty.
    radius = 2.0 ** (math.ceil(8 * math.log2(max(0.57 * math.dist(low, high), 1e-6))) / 8)
    gap = math.dist(place, map(min, map(max, place, low), high))
    finer = [radius / 3.0**k for k in range(len(reaches) - 1, 0, -1)]
    if finer[0] > 3.0 * _LADDER_M[0]:  # Then what lies far off must not coarsen what lies near.
        finer = [far for far in _LADDER_M if far < 0.5 * radius]
    finer = [far for far in finer if far > 3.0 * gap][: MOST_CASCADES - 1]
    x, y, z = ((least + most) / 2 for least, most in zip(low, high, strict=True))
    return [*map(slice_to, finer), ((x, y, z), radius)]
