"""A biome's plants and stones, scattered over a terrain that has its maps of cover."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, digest_of
from skyvale.gpu import Buffer, Commands, Gpu, Uniform, uniform_of
from skyvale.gpu.layout import round_up, struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.scene.biome import Biome, Community, Member
from skyvale.scene.habitat import Habitat
from skyvale.scene.origin import terrain_origin
from skyvale.scene.species import Species
from skyvale.scene.terrain import Terrain
from skyvale.scene.trees import MAX_TREES, Trees
from skyvale.world.ecology.land import PLANTED_M, planted_square
from skyvale.world.grid import recording
from skyvale.world.habitat import fields_of, habitat_record, seed_of
from skyvale.world.paths.index import path_index, room_of

_SCATTER = "world/ecology/scatter.wgsl"
_FAMILY_BITS, _MOST_MEMBERS = count_of(_SCATTER, "FAMILY_BITS"), count_of(_SCATTER, "MOST_MEMBERS")
_OFF_PATHS = "world/ecology/off_paths.wgsl"
MOST_WINDOWS = count_of(_SCATTER, "MOST_WINDOWS")
_THREAD_NS = 0.6  # Of an H100, to count four cells or to place one thing.
_MOST_CELLS = 1 << 26
_ROOM_STEP = 1 << 16  # Things. Buffers of a size that was used before need not be allocated.
_PLACED = {"feet": "f4", "new_species": "u4", "new_heights": "f4", "new_seeds": "u4"}
_HECTARE_M2 = 1e4
_DRY_LAND = (0.1, 0.2, math.inf, math.inf)  # Metres above water.
_USUAL_HEIGHTS = np.array([0.7, 1.2])  # Of a member that gives none, as shares of its species'.


class Things(NamedTuple):
    """The arrays of a `Trees`."""

    positions: Array
    species: Array
    heights: Array
    seeds: Array

    @classmethod
    def joined(cls, groups: Sequence[Things]) -> Things:
        return cls(*map(np.concatenate, zip(*groups, strict=True)))

    def where(self, keep: Array) -> Things:
        rows = np.flatnonzero(keep)
        return Things(*(values.take(rows, axis=0) for values in self))


def empty_trees(biome: Biome) -> Trees:
    """One whose `species_list` has the biome's species, and so gives them their numbers."""
    species = biome.scattered_species()
    each_once = Trees(np.zeros((len(species), 3)), np.array(species, object), undergrowth=1.0)
    return each_once.replace(positions=np.zeros((0, 3)), species=0, scatter_beyond=PLANTED_M)


def tallest_in(biome: Biome) -> float:
    """Metres that nothing scattered passes."""
    members = ((each, member) for each in biome.communities for member in each.members)
    return max(float(_heights_of(member)[1]) * (1 + each.age_spread) for each, member in members)


def scatter(gpu: Gpu, land: dict[str, Any], terrain: Terrain, biome: Biome) -> Things:
    """All of the terrain's `planted_square` but its paths. `land` are its `land_bindings`."""
    with recording(gpu) as commands:
        square = np.concatenate(planted_square(terrain))
        [things] = scatter_over(commands, land, biome, square[None], terrain)
    if any(origin := terrain_origin(terrain)):
        return things._replace(positions=things.positions + origin)
    return things


def scatter_over(
    commands: Commands,
    land: dict[str, Any],
    biome: Biome,
    windows: Array,
    off_paths_of: Terrain | None = None,
) -> list[Things]:
    """What stands in each window, which is a row of the least x and z and the greatest.

    Windows are of one size, and they and the places count from the terrain's origin.
    Standing trees come first, then lower plants, then stones and logs. Species are numbered as in
    `empty_trees(biome)`.
    """
    communities = sorted(biome.communities, key=lambda each: (_rank(each), each.name))
    codes = {each.name: code for code, each in enumerate(empty_trees(biome).species_list)}
    padded = np.pad(windows, ((0, MOST_WINDOWS - len(windows)), (0, 0)))
    land = land | {"windows": uniform_of(f"{_SCATTER}:Windows", each=padded)}
    fields = [_Field(commands, land, windows, biome, each) for each in communities]
    commands.submit()
    paths = path_index(commands.gpu, off_paths_of)  # While the GPU counts.
    with ThreadPoolExecutor(4) as pool:  # NumPy lets go of the interpreter while it works.
        names = list(pool.map(_names_in, [field.counts.get() for field in fields]))
    if (count := sum(map(len, names))) > MAX_TREES:
        raise SkyvaleError(
            f"this biome would scatter {count:,} plants and stones, and a scene may have "
            f"{MAX_TREES:,}; lower a community's density or its companions"
        )
    things = _placed(commands, fields, names, codes, paths)
    if len(windows) == 1:
        return [things.where(things.heights > 0)]
    owners = np.concatenate([x.windows_of(own) for x, own in zip(fields, names, strict=True)])
    stands = things.heights[:count] > 0
    return [things.where(stands & (owners == index)) for index in range(len(windows))]


def _names_in(counts: Array) -> Array:
    """Of all the things in a field, in the order of their cells."""
    cells = np.flatnonzero(counts != 0).astype(np.uint32)
    sizes = counts.take(cells)
    starts = np.cumsum(sizes, dtype=np.uint32) - sizes
    firsts = np.repeat((cells << _FAMILY_BITS) - starts, sizes)
    return np.asarray(firsts + np.arange(len(firsts), dtype=np.uint32))


def _placed(
    commands: Commands,
    fields: list[_Field],
    names: list[Array],
    codes: dict[str, int],
    paths: Buffer | None,
) -> Things:
    gpu, starts = commands.gpu, np.cumsum([0, *map(len, names)]).tolist()
    room = round_up(starts[-1] + 1, _ROOM_STEP)
    shapes = {name: (room, 3) if name == "feet" else (room,) for name in _PLACED}
    made = {name: Buffer(gpu, 4 * math.prod(shape)) for name, shape in shapes.items()}
    listed = Buffer(gpu, np.concatenate([*names, np.zeros(1, np.uint32)]))
    for field, (first, end) in zip(fields, itertools.pairwise(starts), strict=True):
        if end > first:
            field.place(first, end, codes, paths, names=listed, **made)
    read = [commands.read(made[name], shapes[name], kind) for name, kind in _PLACED.items()]
    commands.submit()
    feet, species, heights, seeds = (each.get() for each in read)
    return Things(feet, species.astype(np.uint8), heights, seeds)


def is_standing_tree(species: Species) -> bool:
    return species.label == "tree" and not species.is_solid


def _rank(community: Community) -> int:
    species = [member.species for member in community.members]
    return max(2 if each.is_solid else 1 - is_standing_tree(each) for each in species)


class _Field:
    """One community's grid of cells. Making it records the count of what each cell holds."""

    def __init__(
        self,
        commands: Commands,
        land: dict[str, Any],
        windows: Array,
        biome: Biome,
        own: Community,
    ) -> None:
        self._commands, self._seed, self._members = commands, biome.seed, own.members
        cell = math.sqrt(_HECTARE_M2 / own.density)
        sides = windows[0, 2:] - windows[0, :2]
        columns, rows = (sides // cell + 2).astype(int).tolist()
        in_window = round_up(columns, 4), round_up(rows, 8)
        cells, self._cells_a_window = (
            (in_window[0], in_window[1] * len(windows)),
            math.prod(in_window),
        )
        if math.prod(cells) > _MOST_CELLS:
            raise SkyvaleError(
                f"the community '{own.name}' is too dense for so large a terrain: it may have "
                f"{_MOST_CELLS * _HECTARE_M2 / sides.prod():,.0f} a hectare"
            )
        self._bindings = land | {
            "community": _uniform(own, biome, in_window, cell),
            "fields": fields_of(biome),
        }
        habitats = own.habitat, *(member.habitat for member in own.members)
        self._heeds_fields = own.is_hedge or any(each.heeds_fields for each in habitats)
        counts = Buffer(commands.gpu, math.prod(cells))
        kernel = commands.gpu.kernel(_SCATTER, "count", FIELDS=self._heeds_fields)
        with commands.pace.each_thread(_THREAD_NS):
            commands.dispatch(kernel, (cells[0] // 4, cells[1]), self._bindings, counts=counts)
        self.counts = commands.read(counts, (math.prod(cells),), np.uint8)

    def windows_of(self, names: Array) -> Array:
        return np.asarray((names >> _FAMILY_BITS) // self._cells_a_window, np.uint8)

    def place(
        self, first: int, end: int, codes: dict[str, int], paths: Buffer | None, **buffers: Buffer
    ) -> None:
        """Record the placing of its things, which are those from `first` to `end` of all."""
        gpu, count = self._commands.gpu, end - first
        rows = np.zeros(_MOST_MEMBERS, struct_type(f"{_SCATTER}:Member"))
        for index, each in enumerate(self._members):
            rows[index] = (*_member_row(each, codes, self._seed), room_of(each.species), 0)
        files = (_SCATTER, _OFF_PATHS) if paths else _SCATTER
        with self._commands.pace.each_thread(_THREAD_NS):
            self._commands.dispatch(
                gpu.kernel(files, "place", FIELDS=self._heeds_fields),
                (min(count, 1 << 16), -(-count >> 16)),
                self._bindings,
                run={"first": first, "last": end - 1, "members": len(self._members)},
                members=Buffer(gpu, rows),
                path_index=paths,
                **buffers,
            )


def _uniform(
    own: Community,
    biome: Biome,
    cells: tuple[int, int],
    cell: float,
) -> Uniform:
    habitat = own.habitat
    if habitat.above_water is None:
        habitat = habitat.replace(above_water=_DRY_LAND)
    same = (
        "companion_heights",
        "clumping",
        "age_spread",
        "stunted",
        "companions",
        "companion_spread",
        "is_hedge",
    )
    return uniform_of(
        f"{_SCATTER}:Community",
        habitat=habitat_record(habitat, biome.seed),
        cells=cells,
        cell=cell,
        seed=seed_of(biome.seed, own.name),
        tree_line=biome.woodland.tree_line if biome.woodland else 0.0,
        **{name: getattr(own, name) for name in same},
    )


def _given(habitat: Habitat) -> list[Any]:
    """Its settings up to the last one that is given, so that a new kind of band moves no tree."""
    values = [getattr(habitat, each.name) for each in dataclasses.fields(habitat)]
    while values[-1] is None:
        values.pop()
    return values


def _heights_of(member: Member) -> Array:
    return np.asarray(member.heights or member.species.usual_height * _USUAL_HEIGHTS)


def _member_row(member: Member, codes: dict[str, int], seed: int) -> tuple[Any, ...]:
    return (
        habitat_record(member.habitat, seed),
        _heights_of(member),
        member.skew,
        member.share,
        codes[member.species.name],
        seed_of(member.species.name, digest_of([_given(member.habitat), member.heights])),
    )
