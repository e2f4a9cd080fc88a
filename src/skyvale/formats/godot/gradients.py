"""Godot's Gradient, and the textures made from one."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from skyvale.core.settings import Array
from skyvale.core.srgb import linear_to_srgb, srgb_to_linear, to_bytes
from skyvale.formats.godot.resources import Resource
from skyvale.formats.godot.sizes import sides_of

BAND_TEXELS = 1 << 18  # Large textures are made in bands, to bound the temporaries.

# Ottosson, "A perceptual color space for image processing" (2020): linear sRGB to cone responses.
# Oklab is a linear map of their cube roots, so blending the roots blends in Oklab.
_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
# Into and out of each `interpolation_color_space`.
_SPACES: tuple[tuple[Callable[[Array], Array], Callable[[Array], Array]], ...] = (
    (np.asarray, np.asarray),
    (srgb_to_linear, linear_to_srgb),
    (
        lambda rgb: np.cbrt(srgb_to_linear(rgb) @ _CONES.T),
        lambda roots: linear_to_srgb(roots**3 @ np.linalg.inv(_CONES).T),
    ),
)


def sample_gradient(gradient: Resource, at: Array) -> Array:
    """The sRGB colour and alpha at each offset in `at`, along a new last axis.

    The sums are in float32 and in Godot's order, since a noise's ramp truncates them.
    """
    offsets, colors = gradient_points(gradient)
    if not len(offsets):
        return np.broadcast_to(np.array([0, 0, 0, 1], np.float32), (*at.shape, 4))
    at = at.astype(np.float32)
    left = np.searchsorted(offsets, at, side="right") - 1
    before, first, second, after = (np.clip(left + n, 0, len(offsets) - 1) for n in (-1, 0, 1, 2))
    mode = gradient.choice("interpolation_mode", ("linear", "constant", "cubic"))
    into, out_of = gradient.choice("interpolation_color_space", _SPACES)
    with np.errstate(all="ignore"):  # Outside the points t is not finite, and is not used.
        points = np.column_stack([into(colors[:, :3]), colors[:, 3]])
        t = ((at - offsets[first]) / (offsets[second] - offsets[first]))[..., None]
        p1, p2 = points[first], points[second]
        if mode == "cubic":  # Catmull–Rom
            p0, p3 = points[before], points[after]
            square, cube = 2 * p0 - 5 * p1 + 4 * p2 - p3, 3 * (p1 - p2) + p3 - p0
            blended = p1 + 0.5 * t * (p2 - p0 + t * (square + t * cube))
        else:
            blended = p1 + (p2 - p1) * t
        blended[..., :3] = out_of(blended[..., :3])
        blended = np.nan_to_num(blended.astype(np.float32))
    on_point = offsets[first] == at
    first[on_point] = _bisected(offsets, at[on_point])
    unblended = on_point | (first == second) | (mode == "constant")
    return np.where(unblended[..., None], colors[first], blended)


def _bisected(offsets: Array, wanted: Array) -> Array:
    """Where a binary search first meets each of `wanted`: Godot's pick among equal offsets."""
    low, high = np.zeros(len(wanted), int), np.full(len(wanted), len(offsets) - 1)
    while (offsets[middle := (low + high) // 2] != wanted).any():
        low = np.where(offsets[middle] < wanted, middle + 1, low)
        high = np.where(offsets[middle] > wanted, middle - 1, high)
    return np.asarray(middle)


def gradient_points(gradient: Resource) -> tuple[Array, Array]:
    """Offsets and colours in order. Whichever list comes last in the file sets their number."""
    offsets = gradient.numbers("offsets") if "offsets" in gradient.entries else [0.0, 1.0]
    flat = gradient.numbers("colors") if "colors" in gradient.entries else [0, 0, 0, 1, 1, 1, 1, 1]
    lengths = {"offsets": len(offsets), "colors": len(flat) // 4}
    count = lengths.get(gradient.last_of(*lengths), 2)
    places = np.array((offsets + [0.0] * count)[:count], np.float32)
    colors = np.array((flat[: len(flat) // 4 * 4] + [0, 0, 0, 1] * count)[: 4 * count], "f4")
    order = np.argsort(places, kind="stable")
    return places[order], colors.reshape(count, 4)[order]


def gradient_1d(texture: Resource, gradient: Resource) -> Array:
    (width,) = sides_of(texture)
    return _stored(texture, sample_gradient(gradient, np.linspace(0.0, 1.0, width)[None]))


def gradient_2d(texture: Resource, gradient: Resource) -> Array:
    height, width = sides_of(texture)
    across, down = np.linspace(0.0, 1.0, width), np.linspace(0.0, 1.0, height)
    bands = np.array_split(down, -(-width * height // BAND_TEXELS))
    offsets = (_fill_offsets(texture, across + 1j * band[:, None]) for band in bands)
    return np.concatenate([_stored(texture, sample_gradient(gradient, at)) for at in offsets])


def _fill_offsets(texture: Resource, places: Array) -> Array:
    """The gradient's offset at `places`, which are x + iy."""
    start = complex(*texture.numbers("fill_from", (0.0, 0.0)))
    axis = complex(*texture.numbers("fill_to", (1.0, 0.0))) - start
    if abs(axis) < 1e-30:
        return np.zeros(places.shape)
    away = places - start
    match texture.choice("fill", ("linear", "radial", "square", "conic")):
        case "linear":
            offsets = (away / axis).real
        case "radial":
            offsets = np.abs(away) / abs(axis)
        case "square":
            reach = max(abs(axis.real), abs(axis.imag))
            offsets = np.maximum(abs(away.real), abs(away.imag)) / reach
        case _:
            offsets = np.angle(away / axis) / (2 * np.pi) % 1.0
    match texture.choice("repeat", ("clamp", "repeat", "mirror")):
        case "clamp":
            return np.asarray(np.clip(offsets, 0.0, 1.0))
        case "repeat":
            return np.asarray(offsets % 1.0)
        case _:
            return np.asarray(1.0 - np.abs(offsets % 2.0 - 1.0))


def _stored(texture: Resource, colors: Array) -> Array:
    return colors if texture.flag("use_hdr") else to_bytes(colors)
