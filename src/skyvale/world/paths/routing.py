"""A sparse network of tracks and footpaths over a land.

Tracks lead from the land's edges to a few meeting places, and footpaths from heights and shores to
the tracks. The GPU walks many ways of each kind, and those that keep apart are laid.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Buffer, Commands, Gpu, uniform_of
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.scene.footpath import Footpath
from skyvale.scene.origin import terrain_origin
from skyvale.scene.scene import Scene
from skyvale.scene.terrain import Terrain
from skyvale.world.ecology.land import planted_square
from skyvale.world.grid import recording
from skyvale.world.habitat import seed_of

_GUIDE, _WALK = "world/paths/guide.wgsl", "world/paths/walk.wgsl"
_SIDE, _NO_GOAL = count_of(_GUIDE, "GUIDE_SIDE"), count_of(_GUIDE, "NO_GOAL")
_STRIDE_M, _STRIDES = constants_of(_WALK, "WALK_")["stride"], count_of(_WALK, "WALK_STRIDES")
_FINEST_CELL_M = 24.0  # Of the guide. It sets the length of a switchback's legs.
_SWEEPS = ((0, 1), (1, 0), (0, -1), (-1, 0)) * 3  # Each round lets a way double back once more.
_PLACES = 512  # Drawn at random, to choose starts and meeting places from.
_KM2_A_MEETING_PLACE = 23.0
_SPARE_WALKERS, _MOST_WALKERS = 3, 256
_SHORTEST_M = 300.0
_LEAST_STRIDES = _SHORTEST_M / _STRIDE_M
_TANGLE = 40, 28.0  # So many strides that get less far than these metres are a tangle, and are cut.
_JOINS_M = 4.0  # A way ends on an earlier one that it passes within this.
_APART_M = 70.0  # And it is left out if it runs for long within one or two times this of one.
_LONGEST_BESIDE_M = 330.0


class _Kind(NamedTuple):
    name: str
    widths: tuple[float, float]
    metres_a_walker: float  # Of way that gets laid, about.
    side_slope: float  # No bench is cut into the hillside.
    stiffness: float
    sharpest: float

    def handling(self) -> dict[str, float]:
        """Its members of WGSL's `Ways`."""
        return {name: getattr(self, name) for name in ("side_slope", "stiffness", "sharpest")}


_TRACK = _Kind("track", (2.4, 2.9), 1200.0, side_slope=0.36, stiffness=2.5, sharpest=0.5)
_FOOTPATH = _Kind("trodden", (0.55, 1.1), 900.0, side_slope=0.85, stiffness=1.0, sharpest=3.0)


def routed(
    gpu: Gpu, land: dict[str, Any], scene: Scene, kept_clear: Vector3 = (0.0, 0.0, 0.0)
) -> tuple[Footpath, ...]:
    """The paths that `scene.biome` asks for. `land` are the terrain's `land_bindings`.

    They keep out of the circle with the x, z and radius `kept_clear`.
    """
    terrain, wanted = scene.terrain, scene.biome.paths
    assert terrain is not None
    low, high = planted_square(terrain)
    if wanted is None or min(high - low) < _SHORTEST_M:
        return ()
    random = np.random.default_rng(seed_of(scene.biome.seed, "paths"))
    origin, km2 = np.array(terrain_origin(terrain)[::2]), math.prod(high - low) / 1e6
    meeting_places, starts = _places(scene, low + origin, high + origin, random)
    goals = meeting_places[: math.ceil(km2 / _KM2_A_MEETING_PLACE)] - origin
    network = _Network(terrain, random)
    with recording(gpu) as commands:
        for kind, density, grade in (
            (_TRACK, wanted.tracks, wanted.track_grade),
            (_FOOTPATH, wanted.footpaths, wanted.footpath_grade),
        ):
            if metres := 1000 * density * km2:
                walkers = min(round(metres / kind.metres_a_walker) + _SPARE_WALKERS, _MOST_WALKERS)
                ways = {"grade": grade, "kept_clear": kept_clear, "seed": random.integers(1 << 32)}
                ends = starts[kind][:walkers] - origin, np.concatenate([goals, network.points])
                trails = _walk(commands, land, (low, high), *ends, ways | kind.handling())
                network.lay(trails, kind, grade, metres)
    return tuple(network.paths)


def _places(
    scene: Scene, low: Array, high: Array, random: np.random.Generator
) -> tuple[Array, dict[_Kind, Array]]:
    """Meeting places, and the starts of each kind of way, with the best first."""
    terrain = scene.terrain
    assert terrain is not None
    shares = random.uniform(-1, 1, (_PLACES, 2))
    outwards = np.abs(shares).max(axis=1)
    on_edge = np.arange(_PLACES) % 2 == 0
    shares[on_edge] *= 0.99 / outwards[on_edge, None]
    places = (low + high) / 2 + shares * (high - low) / 2
    x, z = places.T
    east, south = np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    ground = terrain.height_at(x, z)
    slope = np.abs(terrain.height_at(x + 20 * east, z + 20 * south) - ground).max(axis=0) / 20
    over = ground - terrain.height_at(x + 400 * east, z + 400 * south).mean(axis=0)
    is_wet = scene.ground_at(x, z) > ground - 1
    lowland = np.argsort(np.argsort(ground)) / _PLACES + 4 * slope + 9 * is_wet
    lowland += 9 * terrain.cover_at("sand", x, z)
    sights = np.argsort(np.argsort(-over)) / _PLACES * ~is_wet  # A walker from water finds a shore.
    luck = random.uniform(size=_PLACES)
    return places[np.argsort(lowland + luck + 9 * on_edge + np.maximum(outwards, 0.5))], {
        _TRACK: places[np.argsort(0.3 * lowland + luck - 0.15 * on_edge)],
        _FOOTPATH: places[np.argsort(sights + luck + 0.3 * on_edge + 0.3 * is_wet)],
    }


def _walk(
    commands: Commands,
    land: dict[str, Any],
    corners: tuple[Array, Array],
    starts: Array,
    goals: Array,
    ways: dict[str, Any],
) -> list[Array]:
    """The longer unbroken parts of the walkers' ways to the goals."""
    low, high = corners
    gpu, cell = commands.gpu, max(float(max(high - low)) / _SIDE, _FINEST_CELL_M)
    cells = ((high - low) / cell + 1e-6).astype(int)
    by_cell = np.full((cells[1], cells[0], 2), _NO_GOAL, np.float32)
    column, row = np.minimum((goals - low) / cell, cells - 1).astype(int).T
    by_cell[row, column] = goals
    trails, lengths = Buffer(gpu, 8 * _STRIDES * len(starts)), Buffer(gpu, 4 * len(starts))
    shared = land | {
        "ways": uniform_of(f"{_GUIDE}:Ways", corner=low, cells=cells, cell=cell, **ways),
        "goals": Buffer(gpu, by_cell),
        "waypoints": Buffer(gpu, 2 * by_cell.nbytes),
        "costs": Buffer(gpu, by_cell.nbytes // 2),
        "onward": Buffer(gpu, by_cell.nbytes // 2),
    }
    commands.dispatch(gpu.kernel(_GUIDE, "survey_cells"), tuple(cells.tolist()), shared)
    for x, z in _SWEEPS:
        sweep = {"along": (x, z), "across": (abs(z), abs(x))}
        commands.dispatch(gpu.kernel(_GUIDE, "sweep_costs"), 1, shared, sweep=sweep)
    commands.dispatch(gpu.kernel(_GUIDE, "link_cells"), tuple(cells.tolist()), shared)
    walk = gpu.kernel(_WALK, "walk")
    own = {"starts": Buffer(gpu, starts.astype("f4")), "trails": trails, "trail_lengths": lengths}
    commands.dispatch(walk, len(starts) * walk.group_size[0], shared, **own)
    places = commands.read(trails, (len(starts), _STRIDES, 2), np.float32)
    counts = commands.read(lengths, (len(starts),), np.uint32)
    commands.submit()
    walked = zip(places.get(), counts.get().tolist(), strict=True)
    return [part for trail, count in walked for part in _parts(trail[:count].view("c8")[:, 0])]


def _parts(trail: Array) -> list[Array]:
    """Of a walker's places, as x + iz. It may begin on any ground, so a first place is left out."""
    (strides, metres), is_break = _TANGLE, trail.real == _NO_GOAL
    is_tangled = np.abs(trail[strides:] - trail[:-strides]) < metres
    is_break[strides // 4 :][: len(is_tangled)] |= is_tangled
    breaks = itertools.pairwise([-1, *np.flatnonzero(is_break).tolist(), len(trail)])
    return [trail[a + 2 : b] for a, b in breaks if b - a > _LEAST_STRIDES]


class _Network:
    """The ways that are laid. Places are x + iz, from the terrain's origin."""

    def __init__(self, terrain: Terrain, random: np.random.Generator) -> None:
        self.paths: list[Footpath] = []
        self._terrain, self._random, self._laid = terrain, random, np.zeros(0, np.complex64)
        self._origin = np.array(terrain_origin(terrain)[::2])
        low, high = planted_square(terrain)
        self._corner, self._across = complex(*low), int(max(high - low) / _APART_M) + 3
        self._is_near = np.zeros(self._across**2, bool)  # By cells of `_APART_M`, with a margin.
        self._around = np.add.outer((-self._across, 0, self._across), (-1, 0, 1)).reshape(-1, 1)

    @property
    def points(self) -> Array:
        return _pairs(self._laid)

    def lay(self, trails: list[Array], kind: _Kind, grade: float, metres: float) -> None:
        """About so many `metres` of them. Those that get farthest come first."""
        for trail in sorted(trails, key=lambda each: -abs(each[-1] - each[0])):
            if metres > 0 and len(line := self._joined(trail, grade)) >= _LEAST_STRIDES:
                width = round(self._random.uniform(*kind.widths), 2)
                self.paths.append(Footpath(_pairs(line) + self._origin, width, kind.name))
                self._laid = np.concatenate([self._laid, line])
                self._is_near[self._cells(line[::4]) + self._around] = True
                metres -= _STRIDE_M * len(line)

    def _joined(self, trail: Array, grade: float) -> Array:
        """Up to where it first meets the network. It is empty if it runs beside that for long."""
        beside = np.flatnonzero(self._is_near[self._cells(trail)])
        near = beside[: round(_LONGEST_BESIDE_M / _STRIDE_M)]
        if not len(near):
            return trail
        others = self._laid[np.abs(self._laid - trail[near[-1]]) < _LONGEST_BESIDE_M]
        steps, met = np.nonzero(np.abs(trail[near, None] - others) < _JOINS_M)
        if not len(steps):
            return trail if len(near) == len(beside) else trail[:0]
        line = np.append(trail[: max(near[steps[0]], 1)], others[met[0]])
        last, junction = (_pairs(line[-2:]) + self._origin).tolist()
        rise = self._terrain.height_at(*junction) - self._terrain.height_at(*last)
        return line if abs(rise) <= grade * math.dist(last, junction) else trail[:0]

    def _cells(self, places: Array) -> Array:
        column, row = (_pairs(places - self._corner) / _APART_M + 1).astype(int).T
        return np.asarray(row * self._across + column)


def _pairs(places: Array) -> Array:
    return places.view(np.float32).reshape(-1, 2)
