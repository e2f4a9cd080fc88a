"""The mountains' shadow map."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from skyvale.core.settings import Vector3
from skyvale.gpu import Buffer, Commands, Gpu, Scope, Texture, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.terrain.atlas import Atlas

_SHADE = "render/terrain/shade.wgsl"
_RUN = count_of(_SHADE, "RUN_TEXELS")
_SUN_RADIUS = math.radians(0.27)
_STEEPEST = 50.0  # A sun nearer the zenith than this slope shades nothing that a grid can hold.


class ShadeMap:
    """It is redrawn only when the light has moved. `uniform` is that of shade_map.wgsl."""

    def __init__(self, gpu: Gpu, atlas: Atlas, side: int) -> None:
        self.texture = Texture(gpu, (side, side), "r32uint")
        self._scratch = {
            "run_peaks": Buffer(gpu, 8 * side * side // _RUN),
            "new_shade": self.texture,
        }
        inner, every = atlas.bounds[0], atlas.bounds
        centre = (inner[:2] + inner[2:]) / 2
        reach = math.hypot(*np.maximum(centre - every[:, :2], every[:, 2:] - centre).max(axis=0))
        core = min(math.hypot(*(inner[2:] - centre)), reach)
        self._layout: dict[str, Any] = {
            "centre": tuple(centre),
            "core": core,
            "squeeze": 1 - (core / reach) ** 2,
            "lowest": atlas.lowest,
            "relief": max(atlas.highest - atlas.lowest, core / 100),
            "side": side,
        }
        self._towards: Vector3 | None = None

    def aim(self, commands: Commands, maps: Scope, towards: Vector3) -> None:
        """`towards` is the unit direction to the light."""
        if towards == self._towards:
            return
        x, y, z = towards
        level = math.hypot(x, z)
        fall = y / max(level, 1 / _STEEPEST)
        away = (-x / level, -z / level) if level > 1e-6 else (1.0, 0.0)
        self._layout.update(away=away, fall=fall, blur=_SUN_RADIUS * min(1 + fall * fall, 4.0))
        side = self._layout["side"]
        self.uniform = uniform_of("render/terrain/shade_map.wgsl:ShadeMap", **self._layout)
        for entry in ("find_peaks", "cast_shade"):
            kernel = commands.gpu.kernel(_SHADE, entry)
            threads = side, side // _RUN
            commands.dispatch(kernel, threads, maps, shade_map=self.uniform, **self._scratch)
        self._towards = towards
