"""The lake, and the view that it mirrors."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Vector3
from skyvale.gpu import Scope, Texture, Uniform, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.gpu.scratch import Size
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import Stage, View
from skyvale.render.frame.world import World
from skyvale.scene.camera import dot
from skyvale.scene.lake import Lake
from skyvale.scene.origin import relative_to
from skyvale.scene.terrain import Terrain

LAKE = ("render/water/lake.wgsl",)  # The hooks that tell a view which of its pixels are water.
_SHADE = "render/water/shade.wgsl"
# The mirror's pixels for each of the picture's, along a side; its taps; trains of waves.
_DETAIL = {"low": (0.5, 4, 10), "medium": (0.5, 10, 20), "high": (1.0, 20, 32)}
_SMEAR = 0.05  # Radians past the lake's outline from which ripples take their light.
_PROBES = 96  # Across the lake, to find where it has water.


class Mirror(NamedTuple):
    """A camera's image under the lake."""

    pose: Pose
    size: Size


class Water:
    def __init__(self) -> None:
        self._outline: list[Vector3] = []
        self._outlined: object = None

    def prepare(self, world: World) -> bool:
        """False if the scene has no lake."""
        lake = world.scene.lake
        if lake is None:
            return False
        if self._outlined != (key := (lake.revision, world.land, world.origin)):
            corners = _outline(lake, world.scene.terrain)
            self._outline, self._outlined = [relative_to(world.origin, at) for at in corners], key
        uniform = uniform_of(
            "render/water/lake.wgsl:Lake",
            color=lake.color,
            level=lake.level,
            absorption=lake.absorption,
            radius=lake.radius,
            centre=world.local(lake.centre),
            ripples=lake.ripples,
            clear_depth=2.0 / max(min(lake.absorption), 1e-3),  # About 1% of it comes back.
        )
        world.scope |= Scope(lake=uniform)
        return True

    def mirror(self, eye: Eye) -> Mirror | None:
        """None if the camera cannot see the lake."""
        lake = eye.world.scene.lake
        if lake is None or eye.camera.position[1] <= lake.level:
            return None
        rows = _rows_covered(self._outline, eye.pose, eye.drawn_size)
        return rows and _mirror(eye, lake.level, rows)


class WaterShading(Stage):
    """Draws the water's pixels, after the mirror and the bed are lit."""

    mirror_view: Uniform
    mirror_color: Texture
    mirror_depth: Texture
    taps: int
    trains: int
    has_sun: bool

    @classmethod
    def of(cls, eye: Eye, mirror: View) -> WaterShading:
        (_, taps, trains), has_sun = _DETAIL[eye.options.quality], bool(eye.world.lights)
        return cls(mirror.uniforms[0], mirror.color(), mirror.depth, taps, trains, has_sun)

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("water")
        own = Scope(
            _SHADE,
            MIRROR_TAPS=self.taps,
            WAVE_TRAINS=self.trains,
            HAS_SUN=self.has_sun,
            refraction={"shift": not (drawing.view.shares_shading and drawing.sample > 0)},
            mirror_view=self.mirror_view,
            mirror_color=self.mirror_color,
            mirror_depth=self.mirror_depth,
            bed_color=drawing.view.spare,
            color_out=drawing.color,
        )
        drawing.shade(own, "shade_water", "water")


class WaterSurfaces(Stage):
    """Stores the water's normals and label, over those of its bed."""

    sink: Scope
    trains: int

    @classmethod
    def of(cls, eye: Eye, sink: Scope) -> WaterSurfaces:
        return cls(sink, _DETAIL[eye.options.quality][2])

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("ground truth")
        drawing.shade(Scope(_SHADE, WAVE_TRAINS=self.trains) | self.sink, "resolve_water", "water")


def _mirror(eye: Eye, level: float, wet_rows: tuple[float, float]) -> Mirror:
    """It is cut to the rows in which there is water."""
    pose, (width, height) = eye.pose, eye.drawn_size
    scale = _DETAIL[eye.options.quality][0]
    margin = _SMEAR * pose.focal
    top, bottom = wet_rows[0] - 0.3 * margin, wet_rows[1] + margin
    first = math.floor(max(top, -0.05 * height) * scale)  # Whole rows, so nothing shimmers.
    rows = math.ceil(min(bottom, 1.05 * height) * scale) - first
    # The height changes in steps, since a new one needs new targets.
    size = math.ceil(width * scale), round_up(max(rows, 1), math.ceil(height * scale / 12))
    x, y, z = pose.position
    centre = pose.centre[0] * scale, pose.centre[1] * scale - first
    right, up, back = ((x, -y, z) for x, y, z in pose.axes)
    below, axes = (x, 2 * level - y, z), (right, up, back)
    return Mirror(Pose(below, axes, pose.focal * scale, centre, pose.near, floor=level), size)


def _outline(lake: Lake, terrain: Terrain | None) -> list[Vector3]:
    """The corners of a polygon round the water, in order."""
    headings = np.arange(12) * np.pi / 6
    normals = np.stack([np.cos(headings), np.sin(headings)], axis=1)
    reaches = np.full(12, lake.radius)
    if terrain is not None:
        steps, spacing = np.linspace(-lake.radius, lake.radius, _PROBES, retstep=True)
        x, z = np.meshgrid(steps, steps)
        heights = np.asarray(terrain.height_at(x + lake.centre[0], z + lake.centre[1]))
        # Water between two probes is missed only if the banks beside it are this steep.
        wet = (heights < lake.level + 0.05 * spacing) & (np.hypot(x, z) < lake.radius + spacing)
        if wet.any():
            reaches = (normals @ [x[wet], z[wet]]).max(axis=1) + 2 * spacing
    sides = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    limits = np.stack([reaches, np.roll(reaches, -1)], axis=1)
    corners = np.linalg.solve(sides, limits[..., None])[..., 0] + lake.centre
    return [(x, lake.level, z) for x, z in corners.tolist()]


def _rows_covered(
    outline: list[Vector3], pose: Pose, size: tuple[int, int]
) -> tuple[float, float] | None:
    """The first and last row of the picture that a convex polygon reaches, if it shows."""
    (width, height), (left, top) = size, pose.centre
    (right, up, back), focal, points = pose.axes, pose.focal, []
    for corner in outline:
        offset = relative_to(pose.position, corner)
        w = -dot(back, offset)
        points.append((left * w + focal * dot(right, offset), top * w - focal * dot(up, offset), w))
    for a, b, c in ((1, 0, 0), (-1, 0, width), (0, 1, 0), (0, -1, height)):
        inside = [a * x + b * y + c * w for x, y, w in points]
        if min(inside, default=0.0) >= 0:
            continue
        clipped = []
        for k, point in enumerate(points):
            if (inside[k - 1] < 0) != (inside[k] < 0):
                t = inside[k] / (inside[k] - inside[k - 1])
                (x, y, w), (to_x, to_y, to_w) = point, points[k - 1]
                clipped.append((x + t * (to_x - x), y + t * (to_y - y), w + t * (to_w - w)))
            if inside[k] >= 0:
                clipped.append(point)
        points = clipped
    rows = [y / w for _, y, w in points if w > 0]
    return (min(rows), max(rows)) if rows else None
