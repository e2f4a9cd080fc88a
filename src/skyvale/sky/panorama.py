"""Finding the sun in a panorama of the whole sky, and putting one there."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.environment import Environment
from skyvale.scene.light import SUN_DIAMETER, DirectionalLight
from skyvale.scene.textures import Texture, as_rgba
from skyvale.sky.stock import stock_code

LEAST_SUN_CONE = math.radians(1.5)
"""The least radius round a light that is left out of the sky's own light."""

_CONES = LEAST_SUN_CONE * np.array([1.0, 1.5, 2.0, 3.0, 4.0])
_SUN_CONTRAST = 50.0  # Times the median. A white cloud has about 10, a clear sun thousands.
_LEAST_SHARE = 0.02  # Of all the light in the picture; less casts no shadow that shows.
_WORKING_WIDTH = 2048
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)


def brightest(pixels: Array) -> float:
    if pixels.dtype == np.float16:  # NumPy compares halves slowly, and their bits sort alike.
        return float(np.int16(max(pixels.view(np.int16).max(), 0)).view(np.float16))
    return float(pixels.max())


def may_hold_sun(pixels: Array, peak: float) -> bool:
    """Whether the `peak` of float pixels, height × width × channels, stands far above the rest."""
    height, width, _ = pixels.shape
    sample = pixels[:: max(height // 64, 1), :: max(width // 64, 1), :3]
    levels = np.sort(sample.max(axis=2), axis=None)  # `np.median` is slow to import.
    return peak > _SUN_CONTRAST * float(levels[len(levels) // 2])


def suns_of_panorama(environment: Environment) -> list[DirectionalLight]:
    """`find_sun`'s light, if the sky is Godot's panorama material with a picture in floats."""
    material = environment.sky.material if environment.sky else None
    if material is None or not material.shader.code.endswith(stock_code("panorama")):
        return []
    texture = material.get_shader_parameter("panorama")
    if not isinstance(texture, Texture) or texture.pixels.dtype.kind != "f":
        return []
    pixels = texture.layers()[0]
    sun = find_sun(pixels if pixels.shape[2] >= 3 else as_rgba(pixels))
    (multiplier,) = material.uniform_values()["energy_multiplier"]
    gain = multiplier * environment.background_energy * environment.background_intensity
    return [sun.replace(energy=sun.energy * gain)]


def find_sun(pixels: Array) -> DirectionalLight:
    """The light that stands for the sun of an equirectangular picture in linear floats.

    It has what a small cone round the sun holds beyond the sky at the cone's rim, which is just
    what the renderer leaves out of the radiance map. With no sun its energy is 0.
    """
    sunless = DirectionalLight(direction=(0.0, 1.0, 0.0), energy=0.0)
    if not may_hold_sun(pixels, brightest(pixels)):
        return sunless
    picture = _shrunk(pixels[..., :3], max(pixels.shape[1] // _WORKING_WIDTH, 1))
    height, width, _ = picture.shape
    tilts = (np.arange(height) + 0.5) * math.pi / height
    solid_angles = np.sin(tilts) * (math.pi / height) * (math.tau / width)
    luminance = picture @ _LUMINANCE
    total = float(luminance.sum(axis=1) @ solid_angles)

    # The brightest patch of about a degree, so that one hot pixel is no sun.
    patch = max(width // 360, 1)
    patches = _shrunk(luminance[..., None], patch)[..., 0]
    row, column = np.unravel_index(patches.argmax(), patches.shape)
    tilt = (row + 0.5) * patch * math.pi / height
    centre = _directions(np.array([tilt]), np.array([(column + 0.5) * patch * math.tau / width]))[0]

    # Pixels narrower than the rim are made by repeating those of a small picture.
    repeat = max(_WORKING_WIDTH // 2 // width, 1)
    fine_tilts = (np.arange(height * repeat) + 0.5) * math.pi / (height * repeat)
    rows = np.flatnonzero(np.abs(fine_tilts - tilt) < 1.5 * _CONES[-1] + math.pi / height)
    directions = _directions(
        fine_tilts[rows], (np.arange(width * repeat) + 0.5) * math.tau / (width * repeat)
    )
    colors = np.repeat(picture[rows // repeat], repeat, axis=1).reshape(-1, 3)
    areas = np.repeat(solid_angles[rows // repeat] / repeat**2, width * repeat)
    near = directions @ centre > math.cos(1.5 * _CONES[-1])
    directions, colors, areas = directions[near], colors[near], areas[near]
    if not near.any():
        return sunless

    pull = (
        areas * np.maximum(colors @ _LUMINANCE, 0.0) * (directions @ centre > math.cos(_CONES[2]))
    )
    if not pull.any():
        return sunless
    centre = pull @ directions
    centre /= np.linalg.norm(centre)
    angles = np.arccos(np.clip(directions @ centre, -1.0, 1.0))
    excesses = [_excess(colors, areas, angles, cone) for cone in _CONES]
    most = max(float(excess @ _LUMINANCE) for excess in excesses)
    if most <= _LEAST_SHARE * total:
        return sunless
    cone, excess = next(
        pair for pair in zip(_CONES, excesses, strict=True) if pair[1] @ _LUMINANCE >= 0.8 * most
    )
    return DirectionalLight(
        direction=centre,
        energy=excess.max() / math.pi,
        color=excess / excess.max(),
        angular_diameter=math.degrees(cone) if cone > LEAST_SUN_CONE else SUN_DIAMETER,
        turns_with_sky=True,
    )


class SunDisc:
    """A light as pixels of a panorama of `size`. A surface that faces them gets just its energy."""

    def __init__(self, sun: DirectionalLight, size: tuple[int, int]) -> None:
        (width, height), self._towards = size, np.array(sun.unit_direction)
        self._tilts = (np.arange(height) + 0.5) * math.pi / height
        self._turns = (np.arange(width) + 0.5) * math.tau / width
        self._pixel = max(math.pi / height, math.tau / width)
        radius = math.radians(sun.angular_diameter or SUN_DIAMETER) / 2
        self._radius = max(radius, self._pixel)  # A smaller one would move to a pixel's centre.
        tilt = math.acos(min(max(self._towards[1], -1.0), 1.0))
        self._rows = np.flatnonzero(np.abs(self._tilts - tilt) < self._radius + self._pixel)
        edges = np.cos(np.arange(height + 1) * math.pi / height)
        areas = -np.diff(edges) * math.tau / width
        facing = sum(areas[row] * np.dot(*self._row(row)) for row in self._rows.tolist())
        self._radiance = math.pi * sun.energy * np.array(sun.color) / max(facing, 1e-12)

    def add_to(self, strip: Array, top: int) -> None:
        """`strip` holds the rows from `top` on."""
        for row in self._rows[(self._rows >= top) & (self._rows < top + len(strip))]:
            strip[row - top] += np.outer(self._row(row)[0], self._radiance)

    def _row(self, row: int) -> tuple[Array, Array]:
        """How much of each pixel the disc covers, and the cosine from its middle."""
        cosines = np.clip(_directions(self._tilts[[row]], self._turns) @ self._towards, -1.0, 1.0)
        covered = np.clip(0.5 + (self._radius - np.arccos(cosines)) / self._pixel, 0.0, 1.0)
        return covered * (cosines > 0), cosines


def _excess(colors: Array, areas: Array, angles: Array, cone: float) -> Array:
    rim = np.argsort(np.abs(angles - cone))[:64]
    inside = angles < cone
    return np.asarray(np.maximum(areas[inside] @ (colors[inside] - colors[rim].mean(axis=0)), 0.0))


def _directions(tilts: Array, turns: Array) -> Array:
    """Those of a grid of a panorama's rows and columns, as N × 3."""
    ring, height = np.sin(tilts)[:, None], np.cos(tilts)[:, None]
    parts = np.broadcast_arrays(ring * np.sin(turns), height, -ring * np.cos(turns))
    return np.stack(parts, axis=-1).reshape(-1, 3)


def _shrunk(pixels: Array, factor: int) -> Array:
    """Means of squares of `factor` pixels, as float32. What is left at the edges is dropped."""
    height, width = (max(side // factor, 1) for side in pixels.shape[:2])
    down, across = min(factor, pixels.shape[0]), min(factor, pixels.shape[1])
    rows = pixels[: height * down, : width * across].reshape(height, down, width * across, -1)
    sums = rows.sum(axis=1, dtype=np.float32).reshape(height, width, across, -1).sum(axis=2)
    return np.asarray(sums / (down * across))
