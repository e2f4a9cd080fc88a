"""The lake, and the view that it mirrors."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Vector3
from skyvale.gpu import uniform_of
from skyvale.gpu.layout import round_up
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job
from skyvale.render.raster.rasterizer import Rasterizer
from skyvale.scene.lake import Lake
from skyvale.scene.origin import relative_to
from skyvale.scene.terrain import Terrain

_SHADE = "render/water/shade.wgsl"
# The mirror's pixels for each of the picture's, along a side; its taps; trains of waves.
_DETAIL = {"low": (0.5, 4, 10), "medium": (0.5, 10, 20), "high": (1.0, 20, 32)}
_SMEAR = 0.05  # Radians past the lake's outline from which ripples take their light.
_PROBES = 96  # Across the lake, to find where it has water.


class Water:
    def __init__(self, rasterizer: Rasterizer) -> None:
        self.mirror = View("mirror", "mirror", rasterizer)
        self._outline: tuple[object, list[Vector3]] = (None, [])
        self.shows = False

    def prepare(self, job: Job) -> bool:
        """Whether the lake may show in this frame."""
        lake, terrain, camera = job.scene.lake, job.scene.terrain, job.scene.camera
        self.shows = False
        if lake is None or camera.position[1] <= lake.level:
            return False
        key = lake.revision, job.land, job.origin
        if self._outline[0] != key:
            self._outline = key, [relative_to(job.origin, at) for at in _outline(lake, terrain)]
        rows = _rows_covered(self._outline[1], job.pose, job.options.drawn_size)
        if rows is None:
            return False
        self.shows = True
        self._aim_mirror(job, lake.level, rows)
        job.resources["lake"] = uniform_of(
            "render/water/lake.wgsl:Lake",
            color=lake.color,
            level=lake.level,
            absorption=lake.absorption,
            radius=lake.radius,
            centre=job.local(lake.centre),
            ripples=lake.ripples,
            clear_depth=2.0 / max(min(lake.absorption), 1e-3),  # About 1% of it comes back.
        )
        return True

    def shows_in(self, view: View) -> bool:
        return self.shows and view.kind == "camera"

    def hooks_for(self, view: View) -> tuple[str, ...]:
        """What tells the view's pixels that they are water."""
        return ("render/water/lake.wgsl",) if self.shows_in(view) else ()

    def _aim_mirror(self, job: Job, level: float, wet_rows: tuple[float, float]) -> None:
        """The camera's image under the lake, cut to the rows in which there is water."""
        pose, (width, height) = job.pose, job.options.drawn_size
        scale = _DETAIL[job.options.quality][0]
        margin = _SMEAR * pose.focal
        top, bottom = wet_rows[0] - 0.3 * margin, wet_rows[1] + margin
        first = math.floor(max(top, -0.05 * height) * scale)  # Whole rows, so nothing shimmers.
        rows = math.ceil(min(bottom, 1.05 * height) * scale) - first
        # The height changes in steps, since a new one needs new targets.
        size = math.ceil(width * scale), round_up(max(rows, 1), math.ceil(height * scale / 12))
        x, y, z = pose.position
        centre = pose.centre[0] * scale, pose.centre[1] * scale - first
        right, up, back = ((x, -y, z) for x, y, z in pose.axes)
        self.mirror_pose = Pose(
            (x, 2 * level - y, z),
            (right, up, back),
            pose.focal * scale,
            centre,
            pose.near,
            None,
            level,
        )
        self.mirror.aim(job, size, self.mirror_pose)

    def shade(self, plan: Plan, view: View) -> None:
        """Draw the water's pixels, after the mirror's view and the bed are lit."""
        _, taps, trains = _DETAIL[plan.options.quality]
        shares_shading = "sample_names" in view.resources and view.sample > 0
        plan.commands.step("water")
        view.shade(
            plan,
            _SHADE,
            "shade_water",
            "water",
            {"MIRROR_TAPS": taps, "WAVE_TRAINS": trains, "HAS_SUN": plan.light_count > 0},
            refraction={"shift": not shares_shading},
            mirror_view=self.mirror.jittered[0],
            mirror_color=self.mirror.color,
            mirror_depth=self.mirror.depth,
            bed_color=view.spare,
        )

    def resolve(self, plan: Plan, view: View) -> None:
        """Store the water's normals and label, over those of its bed."""
        plan.commands.step("ground truth")
        constants = {"WAVE_TRAINS": _DETAIL[plan.options.quality][2]}
        view.shade(plan, (_SHADE, *view.onward[0]), "resolve_water", "water", constants)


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
    (eye_x, eye_y, eye_z), points = pose.position, []
    for x, y, z in outline:
        x, y, z = x - eye_x, y - eye_y, z - eye_z
        right, up, back = [a * x + b * y + c * z for a, b, c in pose.axes]
        points.append((left * -back + pose.focal * right, top * -back - pose.focal * up, -back))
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
