"""A world's lamps as arrays for table.wgsl."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Uniform, uniform_of
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.scene.light import PointLight, SpotLight

TABLE = "render/lighting/lamps/table.wgsl"
_STRIPS = count_of(TABLE, "LAMP_STRIPS")
_FAINTEST = 2.5e-4  # An eighth of full moonlight. A lamp without a range ends there.
_NO_CONE = -2.0


def lamp_records(lamps: Sequence[PointLight], origin: Vector3, exposure: float) -> Array:
    """WGSL's `lamps`."""
    rows = np.array([_numbers(lamp) for lamp in lamps])
    position, color, axis = rows[:, 0:3] - origin, rows[:, 3:6] * exposure, rows[:, 6:9]
    radius, reach, rim, inner = rows[:, 9:].T
    table = np.zeros(len(lamps), struct_type(f"{TABLE}:Lamp"))
    table["position"], table["color"], table["radius"] = position, color, radius
    table["axis"] = axis = axis / np.linalg.norm(axis, axis=1, keepdims=True)
    # The square of a range must fit 32 bits.
    natural = np.sqrt(np.abs(color).max(axis=1) / _FAINTEST)
    table["range"] = reach = np.clip(np.where(reach > 0, reach, natural), 1e-3, 1e6)
    table["rim"], table["sharpness"] = rim, 1 / np.maximum(inner - rim, 1e-5)
    # The least sphere round a cone passes through its tip, unless it is wider than 45°.
    along = np.where(rim > math.sqrt(0.5), 0.5 / np.maximum(rim, 0.5), np.maximum(rim, 0.0))
    table["bounds"] = position + axis * (along * reach)[:, None]
    table["reach"] = reach * np.sqrt(1 + along * (along - 2 * rim))
    return table


def lamp_strips(table: Array) -> tuple[Array, Uniform]:
    """WGSL's `lamp_strips` and `lamp_grid`."""
    middles, reach, words = table["bounds"].T[::2], table["reach"], -(-len(table) // 32)
    corner = (middles - reach).min(axis=1, keepdims=True)
    scale = _STRIPS / np.maximum((middles + reach).max(axis=1, keepdims=True) - corner, 1e-3)
    first, last = (((middles + x - corner) * scale).astype(np.int16) for x in (-reach, reach))
    strips = np.arange(_STRIPS, dtype=np.int16)[:, None]
    bits = np.zeros((2, _STRIPS, 32 * words), bool)
    bits[..., : len(table)] = (first[:, None] <= strips) & (strips <= last[:, None])
    grid = uniform_of(
        f"{TABLE}:LampGrid",
        corner=corner[:, 0],
        strips_a_metre=scale[:, 0],
        words=words,
        count=len(table),
    )
    return np.packbits(bits, axis=-1, bitorder="little"), grid


def _numbers(lamp: PointLight) -> tuple[float, ...]:
    (red, green, blue), energy = lamp.color, lamp.energy
    axis, rim, inner = (0.0, -1.0, 0.0), _NO_CONE, -1.0
    if isinstance(lamp, SpotLight):
        fades_at = lamp.angle / 2 if lamp.inner_angle is None else lamp.inner_angle
        axis = lamp.direction
        rim, inner = math.cos(math.radians(lamp.angle)), math.cos(math.radians(fades_at))
    color = red * energy, green * energy, blue * energy
    return *lamp.position, *color, *axis, lamp.radius, lamp.range or 0.0, rim, inner
