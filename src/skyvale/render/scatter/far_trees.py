"""The tiles of trees that each camera sees beyond the scene's own."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.gpu import Scope, uniform_of
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.stack import Hub
from skyvale.render.frame.world import World
from skyvale.render.scatter.nursery import Nursery, Seedlings
from skyvale.render.scatter.planted import ROW
from skyvale.render.scatter.stand import MOST_ROWS, Stand, far_id_table
from skyvale.render.scatter.tables import Tables
from skyvale.world.ecology import Things
from skyvale.world.ecology.scatter import tallest_in
from skyvale.world.ecology.tiles import Tile, Tiles, first_id
from skyvale.world.grid import land_maker

_FAR = "render/scatter/far_trees.wgsl"
_WHOLE_M, _REACH_M, _BELT_M = (constants_of(_FAR, "FAR_")[x] for x in ("whole", "reach", "belt"))
_CASTS_M = 600.0  # From how far outside the picture a tree may cast into it.
_ROUNDING = 1.1  # A tree's rank is stored in a byte.
_KEPT_ROWS = 1000  # Of tiles that are not in view: 74 MB.
# A camera is known only so finely, so that its tiles seldom change.
_STEP_M, _STEP_RADIANS, _STEPS_A_DOUBLING = 128.0, math.tau / 48, 2
_TARGETS = 2, 9  # Lines of sight across a tile. Its corners alone settle most tiles.
_ALONG = np.linspace(0.1, 0.95, 20)  # The places on a line where the ground is looked up.


class _Sight(NamedTuple):
    """What a camera can see at most, in steps: from where, how far, and between which angles."""

    eye: tuple[int, ...]
    reach: int
    angles: tuple[int, int] | None


class FarTrees:
    """Tiles are scattered and planted when first seen, and copied into the stand while in view.

    Attributes:
        scope: The hooks of far_trees.wgsl, with their bindings.
        things: Those of the tiles that it keeps, by the id of each tile's first.
    """

    def __init__(
        self, world: World, side: float, tables: Tables, stand: Stand, nursery: Nursery
    ) -> None:
        # The same device as for `scene.trees`, so that both back ends have the same trees.
        maker = land_maker(None, world.gpu.adapter.index)
        self._tiles, self._tallest = Tiles(maker, world.scene, side), tallest_in(world.scene.biome)
        low, high = self._tiles.height_range()
        self._heights = low - _STEP_M, high + _STEP_M + self._tallest
        self._tables, self._stand, self._ids = tables, stand, far_id_table(world)
        self._nursery = nursery
        nursery.empty()
        self._kept: dict[Tile, Seedlings] = {}  # The least recently seen is first.
        self.things: dict[int, Things] = {}
        self._shown: tuple[Tile, ...] | None = None
        skyline = functools.lru_cache(8)(functools.partial(_Skyline, self._tiles, self._tallest))
        self._tiles_in = functools.lru_cache(64)(functools.partial(_tiles_in, self._tiles, skyline))
        far = {"square": self._tiles.square, "first": stand.first_far * ROW, "row": ROW}
        self.scope = Scope(_FAR, far_trees=uniform_of(f"{_FAR}:FarTrees", **far), far_ids=self._ids)

    def show(self, eye: Eye, least_pixels: float) -> None:
        """Give the stand this camera's tiles. No tree lower than `least_pixels` is ever drawn."""
        if isinstance(eye, Hub):
            metres = _ROUNDING * eye.pinholes.focals(eye.size).max() * self._tallest / least_pixels
            wanted = _tiles_near(self._tiles, eye.places[:, ::2], min(metres, _REACH_M))
        else:
            wanted = self._tiles_in(_sight_of(eye, self._tallest / least_pixels, self._heights))
        self._show(eye.world, wanted)

    def show_near(self, world: World, bounds: Array, places: Array, metres: float) -> object:
        """Give the stand at least the tiles within `metres` of N × 3 `places` in the world.

        `bounds` are their least and greatest x and z. The result is None if there are no such
        tiles, and otherwise stands for those that are shown.
        """
        low, high = np.split(np.subtract(bounds, self._tiles.square), 2)
        if low.min() > metres and high.max() < -metres:
            return None
        wanted = _tiles_near(self._tiles, places[:, ::2] - world.origin[::2], metres)
        if not {*wanted} <= {*(self._shown or ())}:
            self._show(world, wanted)
        return self._shown if wanted else None

    def _show(self, world: World, wanted: tuple[Tile, ...]) -> None:
        if wanted == self._shown:
            return
        world.commands.step("trees far tiles")
        new = [tile for tile in wanted if tile not in self._kept]
        made = {
            tile: Seedlings.of(*each)
            for tile, each in zip(new, self._tiles.scattered(new), strict=True)
        }
        seen = {tile: made.get(tile) or self._kept[tile] for tile in wanted}
        unseen = {tile: each for tile, each in self._kept.items() if tile not in seen}
        excess = sum(each.rows or 1 for each in unseen.values()) - _KEPT_ROWS
        while excess > 0:
            excess -= unseen.pop(next(iter(unseen))).rows or 1
        self._kept, self._shown = unseen | seen, wanted
        if made:
            self.things = {first_id(tile): each.things for tile, each in self._kept.items()}
        self._fill_stand(world, seen)

    def _fill_stand(self, world: World, seen: dict[Tile, Seedlings]) -> None:
        """With each in turn that still fits."""
        nursery, fitting, free = self._nursery, {}, MOST_ROWS - self._stand.first_far
        for tile, each in seen.items():
            if 0 < each.rows <= free:
                fitting[tile], free = each, free - each.rows
        is_first = not nursery.has_served  # A still needs no more tiles, and so keeps no buffers.
        if is_first:
            self._tiles.free_buffers()
        moves = nursery.hold(world, self._tables, fitting, self._ids, _KEPT_ROWS)
        if is_first:
            nursery.free_buffers()
        self._stand.take_in(world.commands, nursery.planted, moves, self._ids)
        world.commands.submit()  # A frame that fails later must not take the planting with it.


def _sight_of(eye: Eye, metres_a_focal: float, heights: Vector2) -> _Sight:
    """`heights` are those of the lowest ground and the highest crown."""
    pose, (width, height), (low, high) = eye.pose, eye.drawn_size, heights
    (right, up, back), (across, down) = pose.axes, pose.centre
    rays = [
        [(x - across) * right[k] - (y - down) * up[k] - pose.focal * back[k] for k in range(3)]
        for x in (0, width)
        for y in (0, height)
    ]
    metres = _ROUNDING * pose.focal * max(eye.size[1] / height, 1.0) * metres_a_focal
    all_round = eye.role.sees_all_round
    # Without a horizon, even mirrored rays leave.
    if not all_round and all(y * rays[0][1] > 0 for _, y, _ in rays):
        run = max(math.hypot(x, z) / abs(y) for x, y, z in rays)
        metres = min(metres, run * (abs(pose.position[1] - low) + high - low) + _CASTS_M)
    place = tuple(round(each / _STEP_M) for each in pose.position)
    reach = math.ceil(_STEPS_A_DOUBLING * math.log2(metres))
    return _Sight(place, reach, None if all_round else _angles([complex(x, z) for x, _, z in rays]))


def _angles(corners: list[complex]) -> tuple[int, int] | None:
    """From +X towards +Z, or None for all round. A level mirror shows no others."""
    middle = sum(corners)
    turned = [corner * middle.conjugate() for corner in corners]
    if min(each.real for each in turned) <= 0:
        return None
    angles = [math.atan2(middle.imag, middle.real) + math.atan2(x.imag, x.real) for x in turned]
    return math.floor(min(angles) / _STEP_RADIANS), math.ceil(max(angles) / _STEP_RADIANS)


def _tiles_in(tiles: Tiles, skyline: Callable[..., _Skyline], sight: _Sight) -> tuple[Tile, ...]:
    """Those with trees that the sight may show, nearest first."""
    eye, square = _STEP_M * np.array(sight.eye[::2]), tiles.square
    round_eye = np.tile(eye, 2), _REACH_M + _STEP_M
    near = [_around(tiles, *each) for each in (round_eye, (square, _BELT_M))]
    found = _each_once(np.concatenate(near))
    bounds = tiles.bounds(found)
    gaps = _gaps(bounds, np.tile(eye, 2))
    shows = tiles.levels_under(bounds).any(axis=0)
    shows &= gaps - _STEP_M < 2 ** (sight.reach / _STEPS_A_DOUBLING)
    if sight.angles:
        least, most = _STEP_RADIANS * np.array(sight.angles)
        x, z = ((bounds[:, :2] + bounds[:, 2:]) / 2 - eye).T
        aside = np.abs((np.arctan2(z, x) - (least + most) / 2 + np.pi) % math.tau - np.pi)
        outside = np.hypot(x, z) * np.sin(np.clip(aside - (most - least) / 2, 0, np.pi / 2))
        shows &= outside < math.hypot(*tiles.size) / 2 + _CASTS_M + _STEP_M
    nearest = sorted(zip(gaps[shows].tolist(), map(tuple, found[shows].tolist()), strict=True))
    hidden = skyline(sight.eye).hidden([tile for gap, tile in nearest if gap > _WHOLE_M])
    return tuple(tile for _, tile in nearest if tile not in hidden)


def _tiles_near(tiles: Tiles, places: Array, metres: float) -> tuple[Tile, ...]:
    """Those on the land that come within so many metres of any of N × 2 places."""
    corners = _STEP_M * np.unique(places // _STEP_M @ (1, 1j))[:, None].view(float)
    reach = math.ceil((metres + _STEP_M) / tiles.size.min())
    steps = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    found = ((corners - tiles.square[:2]) // tiles.size)[:, None] + steps
    found = found.astype(int).reshape(-1, 2)
    squares = np.repeat(np.hstack([corners, corners + _STEP_M]), len(steps), axis=0)
    near = _each_once(found[_gaps(tiles.bounds(found), squares) < metres])
    return tuple(map(tuple, near[tiles.levels_under(tiles.bounds(near)).any(axis=0)].tolist()))


def _each_once(tiles: Array) -> Array:
    return np.unique(tiles @ (1, 1j))[:, None].view(float).astype(int)


class _Skyline:
    """A tile is hidden if mountains stand well above every line from the eye to its crowns."""

    def __init__(self, tiles: Tiles, tallest: float, eye: tuple[int, ...]) -> None:
        x, y, z = _STEP_M * np.array(eye)
        self._eye = np.reshape([x, max(y, float(tiles.height_at(x, z))), z], (3, 1, 1, 1))
        self._tiles, self._tallest = tiles, tallest
        self._judged: set[Tile] = set()
        self._hidden: set[Tile] = set()

    def hidden(self, tiles: list[Tile]) -> set[Tile]:
        """Among these, and those that it was asked about before."""
        new = np.array([each for each in tiles if each not in self._judged], int).reshape(-1, 2)
        if len(new):
            depths = self._depths(self._crowns(new, _TARGETS[0]), _ALONG)
            behind = depths.max(axis=2).min(axis=1) > 0
            new, ridges = new[behind], _ALONG[depths[behind].min(axis=1).argmax(axis=1)]
        if len(new):
            # What hides a tile's corners hides most lines to it. Only the rest are followed whole.
            crowns = self._crowns(new, _TARGETS[1])
            blocked = self._depths(crowns, ridges[:, None, None])[..., 0] > 0
            rest = crowns[:, ~blocked][:, None]
            blocked[~blocked] = (self._depths(rest, _ALONG)[0] > 0).any(axis=1)
            new = new[blocked.all(axis=1)]
        self._judged.update(tiles)
        self._hidden.update(map(tuple, new.tolist()))
        return self._hidden

    def _crowns(self, tiles: Array, across: int) -> Array:
        """The ends of the lines: 3 × tiles × lines × 1."""
        shares = np.indices((across, across)).reshape(2, 1, -1) / (across - 1)
        x, z = self._tiles.bounds(tiles).T[:2, :, None] + shares * self._tiles.size[:, None, None]
        return np.stack([x, self._tiles.height_at(x, z) + self._tallest, z])[..., None]

    def _depths(self, crowns: Array, along: Array) -> Array:
        """How far under the ground, less a step, the lines are at these shares of their way."""
        x, y, z = self._eye + (crowns - self._eye) * along
        return np.asarray(self._tiles.height_at(x, z) - (y + _STEP_M))


def _around(tiles: Tiles, bounds: Array, metres: float) -> Array:
    """The tiles that come within so many metres of a rectangle."""
    corners = bounds[:2] - metres, bounds[2:] + metres
    low, high = (((each - tiles.square[:2]) // tiles.size).astype(int) for each in corners)
    found = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1).T
    return np.asarray(found[_gaps(tiles.bounds(found), bounds) < metres])


def _gaps(bounds: Array, other: Array) -> Array:
    apart = np.maximum(
        np.maximum(bounds[:, :2] - other[..., 2:], other[..., :2] - bounds[:, 2:]), 0
    )
    return np.asarray(np.hypot(*apart.T))
