"""Godot's Curve, and the textures made from one."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.godot.resources import Resource
from skyvale.formats.godot.sizes import sides_of
from skyvale.formats.godot.syntax import Call


def curve_texture(texture: Resource) -> Array:
    """The pixels of a CurveTexture or a CurveXYZTexture."""
    (width,) = sides_of(texture)
    if texture.type == "CurveXYZTexture":
        names = ["curve_x", "curve_y", "curve_z"]
    else:
        names = texture.choice("texture_mode", (["curve"] * 3, ["curve"]))
    pixels = np.zeros((1, width, 3), np.float32)
    for channel, name in enumerate(names):
        if curve := texture.link(name, "Curve"):
            pixels[0, :, channel] = np.clip(_baked(curve, np.arange(width) / width), -3e38, 3e38)
    return pixels


def _baked(curve: Resource, at: Array) -> Array:
    """Godot reads a curve through a table of evenly spaced samples."""
    points = curve_points(curve)
    if not len(points):
        return np.zeros_like(at)
    limits = curve.value("_limits")
    domain = limits[2:] if isinstance(limits, list) and len(limits) == 4 else [0.0, 1.0]
    resolution = curve.integer("bake_resolution", 100)
    start, end = _numbers(curve, domain, "_limits")
    places = np.linspace(start, end, min(max(resolution, 1), 1000))
    table = sample_curve(points, places)
    table[0], table[-1] = points[0, 1], points[-1, 1]
    return np.asarray(np.interp(at, places, table))


def curve_points(curve: Resource) -> Array:
    """Rows of x, y, left tangent and right tangent."""
    data = curve.value("_data")
    rows = []
    for start in range(0, len(data) - 4, 5) if isinstance(data, list) else ():
        place = data[start]
        position = curve.arguments(place, "_data") if isinstance(place, Call) else []
        if len(position) != 2:
            curve.fail("each point of a Curve begins with a Vector2", "_data")
        rows.append(_numbers(curve, position + data[start + 1 : start + 3], "_data"))
    return np.array(rows).reshape(-1, 4)


def _numbers(curve: Resource, values: list[float], name: str) -> list[float]:
    if not all(isinstance(value, int | float) for value in values):
        curve.fail(f"'{name}' holds something other than a number where one belongs", name)
    return curve.finite([float(value) for value in values], name)


def sample_curve(points: Array, at: Array) -> Array:
    """Cubic Béziers in y, with x running evenly between each two points."""
    x, y, left, right = points.T
    index = np.searchsorted(x, at, side="right") - 1
    a, b = np.clip(index, 0, len(x) - 1), np.clip(index + 1, 0, len(x) - 1)
    span = x[b] - x[a]
    t = np.divide(at - x[a], span, np.zeros_like(at), where=span > 1e-5)
    near_a, near_b = y[a] + span * right[a] / 3, y[b] - span * left[b] / 3
    rest = 1 - t
    return np.asarray(rest**3 * y[a] + 3 * rest * t * (rest * near_a + t * near_b) + t**3 * y[b])
