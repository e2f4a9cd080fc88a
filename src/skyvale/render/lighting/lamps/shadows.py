"""Shadow maps for the lamps nearest to a camera."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Scope, uniform_of
from skyvale.gpu.layout import round_up
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.render.frame.depth_map import DepthMap
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import CUBE_FACES, Pose
from skyvale.render.frame.view import View
from skyvale.scene.camera import axes_of

_SHADOWS = "render/lighting/lamps/shadows.wgsl"
_MOST_MAPS = count_of(_SHADOWS, "MOST_LAMP_MAPS")
_RIM = constants_of(_SHADOWS, "LAMP_MAP_")["rim"]
_NOBODY = count_of(_SHADOWS, "NO_LAMP_MAP")
_LAMPS = {"low": 4, "medium": 4, "high": _MOST_MAPS}
_TEXELS_A_ROW = {"low": 0.5, "medium": 0.6, "high": 0.8}
_SMALLEST_SIDE, _LARGEST_SIDE = 128, 768  # The most faces then fit a buffer of 128 MiB.
_WIDEST_BEAM = 0.5  # The cosine of a cone's edge, past which one face would be too coarse.
_UNUSED = (0.0, 0.0, 0.0), 0, (0.0, 0.0, 0.0), 1.0, (0.0, 0.0, 0.0), 0


def nearest_casters(eye: Eye, table: Array, casts: Array) -> list[int]:
    """The rows of `table` that get shadow maps, of those that `casts` lists."""
    away = np.linalg.norm(table["position"][casts] - eye.subject, axis=1)
    return sorted(casts[np.argsort(away, kind="stable")[: _LAMPS[eye.options.quality]]].tolist())


def slots_of(chosen: list[int]) -> list[list[int]]:
    """As WGSL's `array<vec4u, 2>`."""
    padded = chosen + [_NOBODY] * (_MOST_MAPS - len(chosen))
    return [padded[:4], padded[4:]]


def shadow_views(eye: Eye, table: Array, chosen: list[int]) -> list[View]:
    """The faces of the chosen lamps' maps, which it offers to the camera's views."""
    side = round_up(int(_TEXELS_A_ROW[eye.options.quality] * eye.rows), 32)
    side = min(max(side, _SMALLEST_SIDE), _LARGEST_SIDE)
    size, middle = (side, side), side / 2
    faces: list[tuple[Pose, float]] = []
    maps: list[Any] = [_UNUSED] * _MOST_MAPS
    for slot, index in enumerate(chosen):
        position, reach, _, near, axis, rim, *_ = table[index].item()
        frames, focal = CUBE_FACES, middle - _RIM
        if rim >= _WIDEST_BEAM:
            frames = (axes_of((0.0, 0.0, 0.0), tuple(axis.tolist()), (0.0, 1.0, 0.0)),)
            focal /= math.tan(max(math.acos(rim), 1e-3))
        right, up, back = frames[0]
        maps[slot] = right, len(faces) * side * side, up, focal, back, len(frames)
        place = tuple(position.tolist())
        faces += [(Pose(place, axes, focal, (middle, middle), near), reach) for axes in frames]

    scratch = eye.targets.scratch("lamps", (side, len(faces)))
    depths = scratch.buffer("depths", 4 * side * side * len(faces), "STORAGE")
    members = {"lamps": slots_of(chosen), "each": maps, "count": len(chosen), "side": side}
    eye.scope |= Scope(
        _SHADOWS,
        lamp_maps=uniform_of(f"{_SHADOWS}:LampMaps", **members),
        lamp_depths=depths,
    )
    views = []
    for index, (pose, reach) in enumerate(faces):
        lamp_view = uniform_of("render/frame/lamps.wgsl:LampView", reach=reach)
        face = DepthMap(depths, index == 0, Scope(lamp_view=lamp_view))
        uniforms = eye.uniforms(pose, size, first_texel=index * side * side)
        views.append(View("lamp", size, scratch, uniforms, (face,)))
    return views
