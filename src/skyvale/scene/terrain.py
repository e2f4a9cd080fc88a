"""The ground: a grid of heights, and what covers it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.files import FileName, checked_path
from skyvale.core.settings import (
    Array,
    Settings,
    Vector2,
    Vector3,
    instance_of,
    number,
    optional,
    setting,
    several,
    shaped,
    vector,
)
from skyvale.formats.elevation.grid import MAX_SIDE, is_terrain_shape
from skyvale.formats.elevation.reading import read_elevation
from skyvale.scene.bed import MAX_BEDS, Bed
from skyvale.scene.color import linear_color
from skyvale.scene.footpath import Footpath, footpaths
from skyvale.scene.georeference import Georeference, shares_at
from skyvale.scene.holes import fill_dry, fill_holes
from skyvale.scene.sources import remember_sources

MAX_LEVELS = 3
_MAX_METRES = 1e7
CoverName = Literal["canopy", "scree", "wetness", "sand", "snow"]
COVER_NAMES: tuple[CoverName, ...] = ("canopy", "scree", "wetness", "sand", "snow")


def _grid(value: Any) -> Array:
    wanted = f"a grid of numbers with 2 to {MAX_SIDE} rows and columns"
    given = shaped(value, is_terrain_shape, wanted)
    if given.dtype.kind not in "iubf":
        raise ValueError(wanted)
    return given


def _metres(value: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(np.ma.filled(_grid(value).astype(np.float32, order="C"), np.nan))


def _water(value: Any) -> Array:
    levels = _metres(value)
    is_whole = levels.min() >= -_MAX_METRES and levels.max() <= _MAX_METRES
    if not is_whole and (np.abs(levels) > _MAX_METRES).any():
        raise ValueError("heights within 10,000 km of zero, with NaN for dry land")
    levels.flags.writeable = False
    return levels


def _heights(value: Any) -> Array:
    heights = _metres(value)
    is_whole = heights.min() >= -_MAX_METRES and heights.max() <= _MAX_METRES
    if not is_whole and (np.isnan(heights).all() or (np.abs(heights) > _MAX_METRES).any()):
        raise ValueError("heights within 10,000 km of zero, with NaN for holes only")
    heights.flags.writeable = False
    return heights


def _shares(value: Any) -> Array:
    given = np.asarray(_grid(value))
    if given.dtype != np.uint8:
        if not (given.min() >= 0 and given.max() <= 1):
            raise ValueError("a grid of shares from 0 to 1, or of uint8 from 0 to 255")
        given = np.rint(given * np.float32(255))
    shares = np.array(given, np.uint8, order="C")
    shares.flags.writeable = False
    return shares


def _mask(value: Any) -> Array:
    mask = np.array(_grid(value), bool, order="C")
    mask.flags.writeable = False
    return mask


def _size(value: Any) -> tuple[float, ...]:
    sides = vector(2)((value, value) if np.isscalar(value) else value)
    if not all(1e-3 <= side <= _MAX_METRES for side in sides):
        raise ValueError("one or two lengths from 1 mm up to 10,000 km")
    return tuple(sides)


def _centre(value: Any) -> tuple[float, ...]:
    place = vector(2)(value)
    if max(map(abs, place)) > 2 * _MAX_METRES:
        raise ValueError("within 20,000 km of the origin")
    return tuple(place)


def _terrain(value: Any) -> Terrain:
    if not isinstance(value, Terrain):
        raise ValueError("a Terrain")
    return value


class Bedrock(NamedTuple):
    """The settings that surroundings take from the terrain inside them, with their usual values."""

    snow_line: float = 2800.0
    rock_color: Vector3 = (0.235, 0.232, 0.225)  # Weathered limestone.
    strata_dip: Vector2 = (0.2, 0.1)
    bedding: float = 0.6


@dataclass(eq=False)
class Terrain(Settings):
    """Ground from a grid of `heights` in metres, whose columns run along +X and rows along +Z.

    `size` is the distance in metres from the first sample to the last, as one number or as
    (x, z), and `centre` is the (x, z) of the grid's middle. Holes, given as NaN or masked, are
    filled smoothly, and marked in `holes`, where `landscape` grows land of its own.

    Rock, turf and snow follow from slope, height and curvature; snow lies above about `snow_line`,
    where turf ends. `rock_color` is a linear albedo, and the rock's beds rise by `strata_dip`
    metres a metre along x and z. `bedding` runs from 0, for massive rock such as granite, to 1,
    for plain layers. Left as None, these four are 2,800 m, limestone, (0.2, 0.1) and 0.6, or in
    surroundings those of the terrain inside. `beds` gives the rock different colours at different
    heights; the innermost terrain's run on through its surroundings.

    `canopy`, `scree`, `wetness`, `sand` and `snow` are optional maps over the same area, of any
    resolution, from 0 to 1 (or uint8, as they are stored). `sand` marks dunes and beaches, which
    the biome colours. With a map of `snow`, snow lies only there. `surroundings` is a larger,
    coarser terrain that is drawn where this one ends, and may have its own.

    `water` is an optional grid over the same area too: the height of the surface of rivers and
    lakes, which lie wherever it is above the ground. Its flat parts are lakes, and rivers flow down
    its slopes. NaN marks dry land, and is stored as a level under the ground.

    `paths` are its footpaths and tracks, which may run on over its surroundings.

    `georeference` says where on a map the terrain lies, for `locate` and `set_clock`.
    """

    heights: Array = setting(_heights, repr=False)
    size: Vector2 = setting(_size, (1000.0, 1000.0))
    centre: Vector2 = setting(_centre, (0.0, 0.0))
    snow_line: float | None = setting(optional(number()), None)
    rock_color: Vector3 | None = setting(optional(linear_color), None)
    strata_dip: Vector2 | None = setting(optional(vector(2)), None)
    bedding: float | None = setting(optional(number(0.0, 1.0)), None, kw_only=True)
    beds: tuple[Bed, ...] = setting(several(Bed, MAX_BEDS), (), repr=False, kw_only=True)
    canopy: Array | None = setting(optional(_shares), None, repr=False)
    scree: Array | None = setting(optional(_shares), None, repr=False)
    wetness: Array | None = setting(optional(_shares), None, repr=False)
    sand: Array | None = setting(optional(_shares), None, repr=False, kw_only=True)
    snow: Array | None = setting(optional(_shares), None, repr=False, kw_only=True)
    surroundings: Terrain | None = setting(optional(_terrain), None)
    georeference: Georeference | None = setting(
        optional(instance_of(Georeference)), None, repr=False
    )
    water: Array | None = setting(optional(_water), None, repr=False)
    paths: tuple[Footpath, ...] = setting(footpaths, (), repr=False, kw_only=True)
    holes: Array | None = setting(optional(_mask), None, repr=False, init=False)

    def _assigned(self, name: str) -> None:
        if name == "heights":
            holes = np.isnan(self.heights) if np.isnan(self.heights.min()) else None
            if holes is not None:
                self.heights = fill_holes(self.heights)
            self.holes = holes
        if name == "water" and self.water is not None and np.isnan(self.water.min()):
            v, u = np.meshgrid(*(np.linspace(0, 1, n) for n in self.water.shape), indexing="ij")
            self.water = fill_dry(self.water, self.heights, _bilinear(self.heights, u, v, _ARRAYS))

    @classmethod
    def from_file(
        cls,
        path: FileName,
        size: float | Vector2 | None = None,
        height_range: Vector2 | None = None,
        **settings: Any,
    ) -> Terrain:
        """Read a GeoTIFF, an ASCII grid (.asc), an SRTM tile (.hgt), a grey PNG or a `.npy` array.

        The map's north, or else the top of the picture, lies towards -Z. The first three know their
        `size` and `georeference`; the others need a size. A PNG also needs `height_range`, the
        heights of black and white; for other files it rescales the lowest and highest sample.
        """
        read = read_elevation(checked_path("path", path), height_range)
        if size is None and read.size is None:
            raise SkyvaleError(f"{path} {read.why_no_size}: give its size in metres")
        terrain = cls(read.heights, georeference=Georeference(*read.place) if read.place else None)
        remember_sources(terrain, read.sources)
        return terrain.replace(size=read.size if size is None else size, **settings)

    def levels(self) -> list[Terrain]:
        """This terrain and its surroundings, finest first."""
        levels = [self]
        while (outer := levels[-1].surroundings) is not None:
            check_rings(len(levels))
            levels.append(outer)
        return levels

    @property
    def has_water(self) -> bool:
        """Whether it or its surroundings have a grid of `water`."""
        return any(level.water is not None for level in self.levels())

    def bedrocks(self) -> list[Bedrock]:
        """The snow line and the rock that each of `levels()` is drawn with."""
        rocks = [Bedrock()]
        for level in self.levels():
            given = {name: getattr(level, name) for name in Bedrock._fields}
            rocks.append(rocks[-1]._replace(**{k: v for k, v in given.items() if v is not None}))
        return rocks[1:]

    def height_at(self, x: ArrayLike, z: ArrayLike) -> Any:
        """The height of the drawn surface, for numbers or arrays. Past the edge, the edge's."""
        return self._sample("heights", x, z)

    def water_at(self, x: ArrayLike, z: ArrayLike) -> Any:
        """The level in `water`, which is under the ground on dry land. It is -inf without one."""
        return self._sample("water", x, z)

    def cover_at(self, name: CoverName, x: ArrayLike, z: ArrayLike) -> Any:
        """The map of that name, from 0 to 1, for numbers or arrays. It is 0 without a map."""
        if not isinstance(name, str) or name not in COVER_NAMES:
            raise SkyvaleError(f"a terrain's maps are {', '.join(COVER_NAMES)}, not {name!r}")
        return self._sample(name, x, z) / 255

    def locate(self, latitude: float, longitude: float) -> Vector2:
        """The (x, z) of a place in WGS 84 degrees north and east, by the `georeference`.

        It may lie beyond the terrain's edge.
        """
        u, v = shares_at(self.georeference, latitude, longitude)
        return self.centre[0] + u * self.size[0], self.centre[1] + v * self.size[1]

    def _sample(self, name: str, x: ArrayLike, z: ArrayLike) -> Any:
        xs, zs = ground_places(x, z)
        if isinstance(xs, float):
            return np.float64(_sample_levels(self.levels(), name, xs, zs, _NUMBERS))
        if any(float(np.float32(each)) != each for each in self.centre):  # Map coordinates.
            xs, zs = np.asarray(xs, np.float64), np.asarray(zs, np.float64)
        return _sample_levels(self.levels(), name, xs.ravel(), zs.ravel()).reshape(xs.shape)[()]


def check_rings(count: int) -> None:
    if count >= MAX_LEVELS:
        raise SkyvaleError(f"a terrain has at most {MAX_LEVELS - 1} rings of surroundings")


def ground_places(x: ArrayLike, z: ArrayLike) -> tuple[Any, Any]:
    """Two floats, or two arrays of one shape, in 32 bits if both come so."""
    if isinstance(x, float) and isinstance(z, float) and not math.isnan(x + z):
        return float(x), float(z)
    single = getattr(x, "dtype", None) == getattr(z, "dtype", None) == np.float32
    precision = np.float32 if single else np.float64
    try:
        xs, zs = np.broadcast_arrays(np.asarray(x, precision), np.asarray(z, precision))
    except (TypeError, ValueError):
        given = f"{brief(x)} and {brief(z)}"
        raise SkyvaleError(
            f"x and z must be numbers, or arrays of one shape, not {given}"
        ) from None
    if np.isnan(xs).any() or np.isnan(zs).any():
        raise SkyvaleError("a place on the ground cannot be NaN")
    return xs, zs


class _Maths(NamedTuple):
    """NumPy takes ten times as long over one place, and a frame asks for the camera's."""

    clip: Callable[..., Any]
    floor: Callable[..., Any]
    least: Callable[..., Any]
    index: Callable[..., Any]
    take: Callable[..., Any]


_ARRAYS = _Maths(np.ndarray.clip, np.floor, np.minimum, np.intp, np.ndarray.take)
_NUMBERS = _Maths(
    lambda x, low, high: low if x < low else high if x > high else x,
    math.floor,
    min,
    int,
    np.ndarray.item,
)


def beyond_edge(terrain: Terrain, x: float, z: float) -> float:
    """Metres by which a place lies outside the grid, along x or z. It is negative inside."""
    (middle_x, middle_z), (width, depth) = terrain.centre, terrain.size
    return max(abs(x - middle_x) - width / 2, abs(z - middle_z) - depth / 2)


def _sample_levels(
    levels: list[Terrain], name: str, x: Any, z: Any, maths: _Maths = _ARRAYS
) -> Any:
    level, *outer = levels
    u = (x - level.centre[0]) / level.size[0] + 0.5
    v = (z - level.centre[1]) / level.size[1] + 0.5
    inside_u, inside_v = maths.clip(u, 0, 1), maths.clip(v, 0, 1)
    grid = getattr(level, name)
    if grid is None:
        result = inside_u * 0.0 - (math.inf if name == "water" else 0.0)
    else:
        result = _bilinear(grid, inside_u, inside_v, maths)
    is_beyond = bool(outer) and (u != inside_u) | (v != inside_v)
    if maths is _NUMBERS:
        return _sample_levels(outer, name, x, z, maths) if is_beyond else result
    if (beyond := np.flatnonzero(is_beyond)).size:
        result[beyond] = _sample_levels(outer, name, x[beyond], z[beyond])
    return result


def _bilinear(grid: Array, u: Any, v: Any, maths: _Maths) -> Any:
    (rows, columns), (_, floor, least, index, take) = grid.shape, maths
    x, z = u * (columns - 1), v * (rows - 1)
    column, row = least(floor(x), columns - 2), least(floor(z), rows - 2)
    first = index(row) * columns + index(column)
    x -= column
    z -= row
    flat, rest = grid.ravel(), 1 - x
    near = take(flat, first) * rest + take(flat[1:], first) * x
    far = take(flat[columns:], first) * rest + take(flat[columns + 1 :], first) * x
    return near + (far - near) * z
