"""The one view that water mirrors: its level, and the rows that it needs.

Its level is a smooth function of the camera. As another water comes to matter more, the level
slides away from the first, which fades to its echoes. So a film needs no history, and has no jump.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu.layout import round_up
from skyvale.gpu.scratch import Size
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.world import World
from skyvale.scene.camera import dot
from skyvale.scene.lake import Lake
from skyvale.scene.origin import relative_to
from skyvale.scene.terrain import Terrain

_SCALES = {"low": 0.5, "medium": 0.5, "high": 1.0}  # Its pixels for each of the picture's, a side.
_SMEAR = 0.05  # Radians past the water's outline from which ripples take their light.
_PROBES = 96  # Across the lake, to find where it has water.
_BLOCKS = 128, 32, 16  # Across each level of a terrain. The water in one is a patch.
_BAND_M = 0.4  # Waters whose levels are this close can share a mirror.
_SEA_WORTH = 0.3  # Waves blur what a sea mirrors,
_ROUGH_SEA_M = 0.3, 0.6  # and between these heights its echoes come to look the same.
_WORTH = 0.015, 0.04  # Of the water that a mirror serves: too little for one, and enough.


class Mirror(NamedTuple):
    """A camera's image under water. `strength` is from 0 to 1."""

    pose: Pose
    size: Size
    level: float
    strength: float


class MirrorPlanner:
    """It knows where a world has water."""

    def __init__(self, world: World) -> None:
        scene, origin = world.scene, world.origin
        lake, terrain, self._outline = scene.lake, scene.terrain, None
        levels = [each.level - origin[1] for each in (lake, scene.sea) if each]
        self._only_level, self._sea_level = None, scene.sea.level - origin[1] if scene.sea else None
        if len(levels) == 1 and not (terrain and terrain.has_water):
            self._only_level = levels[0]
            if lake:
                self._outline = [relative_to(origin, at) for at in _outline(lake, terrain)]
            return
        x, y, z, self._areas, worth = _patches(world).T
        self._places = np.stack([x, y, z]) - np.array(origin)[:, None]
        self._worth = worth * self._areas
        # Patches are sorted by level, so those in each one's band are a run.
        self._bands = np.searchsorted(y, [y - _BAND_M, y + _BAND_M])

    def plan(self, eye: Eye, wave_height: float) -> Mirror | None:
        """None if the camera sees no water that is worth one."""
        pose, calm = eye.pose, float(np.interp(wave_height, _ROUGH_SEA_M, (1, 0)))
        only = self._only_level
        level, strength = self._choose(eye, calm) if only is None else (only, calm)
        if strength <= 0 or pose.setback or pose.position[1] <= level:
            return None
        rows = _rows_covered(self._outline or _whole_plane(pose, level), pose, eye.drawn_size)
        return rows and Mirror(*_image(eye, level, rows), level, strength)

    def _choose(self, eye: Eye, calm: float) -> tuple[float, float]:
        """Water ahead is worth the angle that it spans, times the doublings of distance."""
        offsets = self._places - np.array(eye.pose.position)[:, None]
        squares = (offsets**2).sum(axis=0) + self._areas
        ahead = -(np.array(eye.pose.axes[2]) @ offsets) / np.sqrt(squares)
        ahead = np.ones_like(ahead) if eye.role.sees_all_round else ahead
        worth = self._worth / squares * np.clip(0.3 + ahead, 0, 1) ** 2
        worth *= np.clip(-2 * offsets[1], 0, 1)
        worth[self._places[1] == self._sea_level] *= calm
        sums = np.concatenate([[0.0], np.cumsum(worth)])
        shared = sums[self._bands[1]] - sums[self._bands[0]]
        if not shared.size or shared.max() < _WORTH[0]:
            return 0.0, 0.0
        votes = worth * (shared / shared.max()) ** 12
        level = float(votes @ self._places[1] / votes.sum())
        served = worth @ np.clip(2 - np.abs(self._places[1] - level) / _BAND_M, 0, 1)
        return level, float(np.interp(served, _WORTH, (0, 1)))


def _patches(world: World) -> Array:
    """Rows of x, level, z, area and the worth of a square metre, from the lowest to the highest."""
    scene, rows = world.scene, [np.zeros((0, 5))]
    terrain, lake, sea = scene.terrain, scene.lake, scene.sea

    def add_square(centre: Array, sides: Array, count: int, level: float, worth: float) -> None:
        steps = (np.arange(count) + 0.5) / count - 0.5
        x, z = (np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * sides + centre).T
        wet = terrain.height_at(x, z) < level if terrain else np.ones(len(x), bool)
        columns = x[wet], level, z[wet], sides.prod() / count**2, worth
        rows.append(np.column_stack(np.broadcast_arrays(*columns)))

    if lake:
        add_square(np.array(lake.centre), np.full(2, 1.77 * lake.radius), 24, lake.level, 1.0)
    if sea:
        middle = terrain.centre if terrain else lake.centre if lake else (0.0, 0.0)
        sides = np.array(terrain.size if terrain else (0.0, 0.0)) + 1000.0
        add_square(np.array(middle), sides, 40, sea.level, _SEA_WORTH)
    inner: Terrain | None = None
    for level, blocks in zip(terrain.levels() if terrain else (), _BLOCKS, strict=False):
        patches = _fresh_patches(level, blocks)
        if inner:
            beyond = np.abs(patches[:, [0, 2]] - inner.centre) > np.divide(inner.size, 2)
            patches = patches[beyond.any(axis=1)]
        rows.append(patches)
        inner = level
    found = np.concatenate(rows)
    return found[np.argsort(found[:, 1])]


def _fresh_patches(level: Terrain, blocks: int) -> Array:
    """The water of one level, as `_patches`."""
    if level.water is None:
        return np.zeros((0, 5))
    count = 4 * blocks  # Probes along a side.

    def probed(grid: Array) -> Array:
        rows, columns = (np.rint(np.linspace(0, n - 1, count)).astype(int) for n in grid.shape)
        return np.asarray(grid[np.ix_(rows, columns)])

    water = probed(level.water)
    row, column = np.nonzero(water > probed(level.heights))
    _, first, counts = np.unique(row // 4 * blocks + column // 4, True, return_counts=True)
    row, column = row[first], column[first]
    x, z = ((np.column_stack([column, row]) / (count - 1) - 0.5) * level.size + level.centre).T
    areas = counts * math.prod(level.size) / count**2
    return np.column_stack([x, water[row, column], z, areas, np.ones(len(x))])


def _whole_plane(pose: Pose, level: float) -> list[Vector3]:
    (x, _, z), far = pose.position, 1e7
    return [(x + a * far, level, z + b * far) for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


def _image(eye: Eye, level: float, wet_rows: tuple[float, float]) -> tuple[Pose, Size]:
    """It is cut to the rows in which there is water."""
    pose, (width, height) = eye.pose, eye.drawn_size
    scale = _SCALES[eye.options.quality]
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
    return Pose(below, axes, pose.focal * scale, centre, pose.near, floor=level), size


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
