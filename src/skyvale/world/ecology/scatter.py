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
from skyvale.gpu.scratch import Scratch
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
_THREADED_CELLS = 1 << 23  # Fewer are listed sooner than threads would start and take turns.
_ROOM_STEP = 1 << 16  # Things. Buffers of a size that was used before need not be allocated.
_CELLS_STEP = 1 << 19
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
        if len(groups) == 1:
            return groups[0]
        return cls(*map(np.concatenate, zip(*groups, strict=True)))

    def where(self, keep: Array) -> Things:
        return self.taken(np.flatnonzero(keep))

    def taken(self, rows: Array) -> Things:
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
        low, high = planted_square(terrain)
        square = np.concatenate([low, high])
        [things] = Scatterer(gpu, biome, high - low).over(commands, land, square[None], terrain)
    if any(origin := terrain_origin(terrain)):
        return things._replace(positions=things.positions + origin)
    return things


class Scatterer:
    """For windows whose `sides` are so many metres. It keeps the buffers that it works in."""

    def __init__(self, gpu: Gpu, biome: Biome, sides: Array) -> None:
        communities = sorted(biome.communities, key=lambda each: (_rank(each), each.name))
        codes = {each.name: code for code, each in enumerate(empty_trees(biome).species_list)}
        self._fields = [_Field(gpu, sides, biome, each, codes) for each in communities]
        self._scratch = Scratch(gpu)

    def over(
        self,
        commands: Commands,
        land: dict[str, Any],
        windows: Array,
        off_paths_of: Terrain | None = None,
    ) -> list[Things]:
        """What stands in each window, which is a row of the least x and z and the greatest.

        The windows and the places count from the terrain's origin. Standing trees come first,
        then lower plants, then stones and logs. Species are numbered as in `empty_trees(biome)`.
        """
        padded, fields = np.pad(windows, ((0, MOST_WINDOWS - len(windows)), (0, 0))), self._fields
        land = land | {"windows": uniform_of(f"{_SCATTER}:Windows", each=padded)}
        starts = np.cumsum([0, *(field.cells_in(len(windows)) for field in fields)]).tolist()
        room = round_up(starts[-1] + 1, _CELLS_STEP)
        buffer = self._scratch.room("counts", room)
        for field, first in zip(fields, starts, strict=False):
            field.count(commands, land | {"counts": buffer}, first, len(windows))
        counted = commands.read(buffer, (room,), np.uint8)
        commands.submit()
        paths = path_index(commands.gpu, off_paths_of)  # While the GPU counts.
        counts = np.split(counted.get(), starts)[1:-1]
        with ThreadPoolExecutor(4) as pool:  # NumPy lets go of the interpreter while it works.
            names = list((pool.map if room > _THREADED_CELLS else map)(_names_in, counts))
        if (count := sum(map(len, names))) > MAX_TREES:
            raise SkyvaleError(
                f"this biome would scatter {count:,} plants and stones, and a scene may have "
                f"{MAX_TREES:,}; lower a community's density or its companions"
            )
        things = self._placed(commands, land, names, paths)
        rows = np.flatnonzero(things.heights > 0)
        if len(windows) == 1:
            return [things.taken(rows)]
        owners = np.concatenate([x.windows_of(own) for x, own in zip(fields, names, strict=True)])
        owners = owners.take(rows)
        ends = np.cumsum(np.bincount(owners, minlength=len(windows)))
        by_window = rows.take(np.argsort(owners, kind="stable"))
        return [things.taken(own) for own in np.split(by_window, ends[:-1])]

    def _placed(
        self, commands: Commands, land: dict[str, Any], names: list[Array], paths: Buffer | None
    ) -> Things:
        starts = np.cumsum([0, *map(len, names)]).tolist()
        room, buffer = round_up(starts[-1] + 1, _ROOM_STEP), self._scratch.room
        shapes = {name: (room, 3) if name == "feet" else (room,) for name in _PLACED}
        made = {name: buffer(name, 4 * math.prod(shape)) for name, shape in shapes.items()}
        listed = buffer("names", 4 * room)
        listed.write(np.concatenate([*names, np.zeros(1, np.uint32)]))
        for field, (first, end) in zip(self._fields, itertools.pairwise(starts), strict=True):
            if end > first:
                field.place(commands, land | made | {"names": listed}, first, end, paths)
        read = [commands.read(made[name], shapes[name], kind) for name, kind in _PLACED.items()]
        commands.submit()
        feet, species, heights, seeds = (each.get()[: starts[-1]] for each in read)
        return Things(feet, species.astype(np.uint8), heights, seeds)


def _names_in(counts: Array) -> Array:
    """Of all the things in a field, in the order of their cells."""
    cells = np.flatnonzero(counts != 0).astype(np.uint32)
    sizes = counts.take(cells)
    starts = np.cumsum(sizes, dtype=np.uint32) - sizes
    firsts = np.repeat((cells << _FAMILY_BITS) - starts, sizes)
    return np.asarray(firsts + np.arange(len(firsts), dtype=np.uint32))


def is_standing_tree(species: Species) -> bool:
    return species.label == "tree" and not species.is_solid


def _rank(community: Community) -> int:
    species = [member.species for member in community.members]
    return max(2 if each.is_solid else 1 - is_standing_tree(each) for each in species)


class _Field:
    """One community's grid of cells."""

    def __init__(
        self, gpu: Gpu, sides: Array, biome: Biome, own: Community, codes: dict[str, int]
    ) -> None:
        cell = math.sqrt(_HECTARE_M2 / own.density)
        columns, rows = (sides // cell + 2).astype(int).tolist()
        self._cells = round_up(columns, 4), round_up(rows, 8)  # Of one window.
        self._name, self._area, self._member_count = own.name, sides.prod(), len(own.members)
        members = np.zeros(_MOST_MEMBERS, struct_type(f"{_SCATTER}:Member"))
        for index, each in enumerate(own.members):
            members[index] = (*_member_row(each, codes, biome.seed), room_of(each.species), 0)
        self._bindings = {
            "community": _uniform(own, biome, self._cells, cell),
            "fields": uniform_of("world/fields.wgsl:Fields", **fields_of(biome)),
            "members": Buffer(gpu, members),
        }
        habitats = own.habitat, *(member.habitat for member in own.members)
        self._heeds_fields = own.is_hedge or any(each.heeds_fields for each in habitats)

    def cells_in(self, windows: int) -> int:
        if (cells := math.prod(self._cells) * windows) > _MOST_CELLS:
            raise SkyvaleError(
                f"the community '{self._name}' is too dense for so large a terrain: it may have "
                f"{_MOST_CELLS * _HECTARE_M2 / self._area:,.0f} a hectare"
            )
        return int(cells)

    def count(self, commands: Commands, shared: dict[str, Any], first: int, windows: int) -> None:
        """Record the count of what each cell holds, into `counts` from the byte `first` on."""
        kernel = commands.gpu.kernel(_SCATTER, "count", FIELDS=self._heeds_fields)
        threads = self._cells[0] // 4, self._cells[1] * windows
        run = {"first": first // 4, "last": 0, "members": 0}
        with commands.pace.each_thread(_THREAD_NS):
            commands.dispatch(kernel, threads, shared | self._bindings, run=run)

    def windows_of(self, names: Array) -> Array:
        return np.asarray((names >> _FAMILY_BITS) // math.prod(self._cells), np.uint8)

    def place(
        self, commands: Commands, shared: dict[str, Any], first: int, end: int, paths: Buffer | None
    ) -> None:
        """Record the placing of its things, which are those from `first` to `end` of all."""
        files, count = (_SCATTER, _OFF_PATHS) if paths else _SCATTER, end - first
        with commands.pace.each_thread(_THREAD_NS):
            commands.dispatch(
                commands.gpu.kernel(files, "place", FIELDS=self._heeds_fields),
                (min(count, 1 << 16), -(-count >> 16)),
                shared | self._bindings,
                run={"first": first, "last": end - 1, "members": self._member_count},
                path_index=paths,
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
