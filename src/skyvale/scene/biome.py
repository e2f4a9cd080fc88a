"""What grows on a land and what its ground is made of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import (
    Frozen,
    Vector2,
    flag,
    frozen,
    instance_of,
    integer,
    name_text,
    number,
    optional,
    refuse_twins,
    setting,
    several,
    span,
)
from skyvale.scene.flora import species_or_name
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.phenology import Climate
from skyvale.scene.species import MAX_HEIGHT_M, Species, distinct_species
from skyvale.scene.stones import Stones
from skyvale.scene.water import WATERS, Water, water_or_name

MAX_LAYERS = 32
MAX_UNDERGROWTH = 32
MAX_STONES = 32
_HEIGHTS = span(0.01, MAX_HEIGHT_M)


@dataclass(eq=False)
class Member(Frozen):
    """A species in a `Community`.

    Attributes:
        species: A `Species`, or the name of a built-in one.
        share: Its weight among the members that a place suits.
        heights: The least and the greatest, in metres. None is about the species' usual height.
        skew: Above 1, low ones are commoner: with 3, half are in the lowest eighth of the range.
        habitat: Where it takes part. Where no member does, nothing grows.
    """

    species: Species = setting(species_or_name)
    share: float = setting(number(0.0, above=True), 1.0)
    heights: Vector2 | None = setting(optional(_HEIGHTS), None)
    skew: float = setting(number(0.1, 10.0), 1.0)
    habitat: Habitat = setting(instance_of(Habitat), default_factory=Habitat)


def _members(value: Any) -> tuple[Member, ...]:
    given = value if isinstance(value, list | tuple) else [value]
    members = [
        Member(species_or_name(each)) if isinstance(each, Species | str) else each for each in given
    ]
    if not members:
        raise ValueError("a list of one or more Member or Species objects")
    checked: tuple[Member, ...] = several(Member, 64)(members)
    return checked


@dataclass(eq=False)
class Community(Frozen):
    """Plants or stones that are scattered together, with at most one to a cell of a grid.

    Attributes:
        name: It seeds the scatter, so other communities do not change where these stand.
        members: `Member`s, or species with equal shares.
        density: How many stand on a hectare where the habitat is at its best.
        habitat: Where they stand. Without a band of `above_water` they keep to dry land.
        clumping: From 0, where they thin evenly towards the habitat's edge, to 1, where they
            keep together in clumps.
        age_spread: By what share whole stands are taller or lower.
        stunted: Whether they are lower at their habitat's edge and towards the tree line.
        companions: The mean number of others round each.
        companion_spread: How far off those stand, as a multiple of its height.
        companion_heights: Their least and greatest height, as a share of its own.
        is_hedge: Whether they line the borders of the biome's fields. A hedge gathers what would
            stand within 10 m of it, so a `density` of 500 is one to a metre.
    """

    name: str = setting(name_text)
    members: tuple[Member, ...] = setting(_members)
    density: float = setting(number(0.001, 10_000.0), 100.0)
    habitat: Habitat = setting(instance_of(Habitat), default_factory=Habitat)
    clumping: float = setting(number(0.0, 1.0), 0.0)
    age_spread: float = setting(number(0.0, 0.9), 0.0)
    stunted: bool = setting(flag, False)
    companions: float = setting(number(0.0, 15.0), 0.0)
    companion_spread: float = setting(number(0.0, 100.0), 2.0)
    companion_heights: Vector2 = setting(span(0.01, 1.0), (0.15, 0.65))
    is_hedge: bool = setting(flag, False)


@dataclass(eq=False)
class Undergrowth(Frozen):
    """A small plant that is sown under the crowns or in a habitat, wherever the camera goes.

    The odds that a cell has it are `odds` plus the three leanings, each times a pattern of 0 to 1.

    Attributes:
        species: A `Species`, or the name of a built-in one.
        tier: 0, 1 or 2, for cells of 0.7, 1.15 or 2.3 m. Larger cells are drawn farther.
        share: Its weight among the plants of its tier.
        heights: The least and the greatest, in metres.
        skew: As for a `Member`.
        odds: Anywhere.
        damp: Its leaning to damp patches.
        clumps: Its leaning to grow in clumps, which avoid the gloom.
        gloom: Its leaning to the darkest places.
        habitat: Where it grows, if that is not under the crowns.
    """

    species: Species = setting(species_or_name)
    tier: int = setting(integer(0, 2), 1)
    share: float = setting(number(0.0, above=True), 1.0)
    heights: Vector2 = setting(_HEIGHTS, (0.2, 0.4))
    skew: float = setting(number(0.1, 10.0), 1.0)
    odds: float = setting(number(), 0.5)
    damp: float = setting(number(), 0.0)
    clumps: float = setting(number(), 0.0)
    gloom: float = setting(number(), 0.0)
    habitat: Habitat | None = setting(optional(instance_of(Habitat)), None)


@dataclass(eq=False)
class Woodland(Frozen):
    """Where forest stands. It gives a terrain its map of `canopy`.

    Attributes:
        tree_line: Metres below the terrain's `snow_line` at which forest ends; less on spurs.
        cover: About the share of level, dry ground that is wooded.
        stand_size: Metres across the larger stands and clearings.
        on_slopes: How much it prefers slopes, which nobody farms, to level ground.
        by_water: How much it prefers the banks of rivers and lakes.
        steepest: Degrees of slope at which it ends.
        scrub: The canopy of the scrub that creeps out from the stands and lines the streams.
        in_shade: How much it prefers slopes that face north, which stay moist.
        on_wet: How much it prefers wet ground. Below 0 it leaves that to bog.
        by_fields: How much its stands follow the biome's fields, with straight borders.
        from_sea: Metres of coast that salt winds keep clear of it.
        fringe: How gradually a stand gives out: 0 is a wall, and 1 a wide belt of groves.
        gaps: The share of a stand where old trees have fallen and young ones take their place.
    """

    tree_line: float = setting(number(), 575.0)
    cover: float = setting(number(0.0, 1.0), 0.25)
    stand_size: float = setting(number(10.0, 1e5), 640.0)
    on_slopes: float = setting(number(), 0.6)
    by_water: float = setting(number(), 0.38)
    steepest: float = setting(number(1.0, 89.0), 53.0)
    scrub: float = setting(number(0.0, 1.0), 0.27)
    in_shade: float = setting(number(), 0.0)
    on_wet: float = setting(number(), 0.0)
    by_fields: float = setting(number(), 0.0)
    from_sea: float = setting(number(0.0, 400.0), 60.0)
    fringe: float = setting(number(0.0, 1.0), 0.0)
    gaps: float = setting(number(0.0, 1.0), 0.0)


@dataclass(eq=False)
class PathNetwork(Frozen):
    """The ways that `landscape` lays over a land. Ground that is steep, wet or sandy gets fewer.

    Attributes:
        footpaths: Kilometres of them on a square kilometre.
        tracks: Likewise.
        footpath_grade: The most that one rises in a metre.
        track_grade: Likewise.
    """

    footpaths: float = setting(number(0.0, 5.0), 0.6)
    tracks: float = setting(number(0.0, 5.0), 0.25)
    footpath_grade: float = setting(number(0.02, 1.0), 0.25)
    track_grade: float = setting(number(0.02, 1.0), 0.14)


def _grass(value: Any) -> Grass:
    grass: Grass = frozen(instance_of(Grass)(value))
    return grass


def _waters(value: Any) -> tuple[Water, ...]:
    given = value if isinstance(value, list | tuple) else [value]
    if not given:
        raise ValueError("a list of one or more Water objects, or their names")
    checked: tuple[Water, ...] = several(Water, 64)([water_or_name(each) for each in given])
    return checked


@dataclass(eq=False)
class Biome(Frozen):
    """A kind of country. `landscape` plants it, and as `scene.biome` it colours the ground.

    Attributes:
        name: What it is.
        communities: The plants and stones that `landscape` scatters.
        woodland: Where it lets forest stand. None for no forest.
        grass: The meadow that it gives the scene. None for no blades.
        layers: What lies on the ground, from the bottom up.
        ground: The materials under and over those layers.
        meadow: The flowers and seed heads in the scene's grass.
        undergrowth: What `Trees.undergrowth` sows.
        seed: Chooses the patches of all its habitats.
        field_size: Metres across the fields that habitats and hedges follow.
        warmth: Metres by which `landscape` raises the terrain's snow line, and with it the tree
            line. So the mountains of a hot country have no snow.
        rain: How much water `landscape` gives a terrain, from 0 for dry washes to 1 for many
            streams and lakes.
        stones: The loose stones and the ledges, which show with any `Trees.undergrowth` above 0.
        paths: The footpaths and tracks that `landscape` lays. None for no paths.
        fresh_waters: The kinds of water in its rivers and lakes, of which `landscape` takes one by
            the seed. Each is a `Water`, or the name of a built-in one.
        sea_water: Likewise, that of a sea that `landscape` makes.
        climate: Its usual year, which gives the season of a date.
    """

    name: str = setting(name_text, "own")
    communities: tuple[Community, ...] = setting(several(Community, 256), (), repr=False)
    woodland: Woodland | None = setting(optional(instance_of(Woodland)), default_factory=Woodland)
    grass: Grass | None = setting(optional(_grass), default_factory=Grass, repr=False)
    layers: tuple[GroundLayer, ...] = setting(several(GroundLayer, MAX_LAYERS), (), repr=False)
    ground: Ground = setting(instance_of(Ground), default_factory=Ground, repr=False)
    meadow: Meadow = setting(instance_of(Meadow), default_factory=Meadow, repr=False)
    undergrowth: tuple[Undergrowth, ...] = setting(
        several(Undergrowth, MAX_UNDERGROWTH), (), repr=False
    )
    seed: int = setting(integer(0, 2**64 - 1), 0)
    field_size: float = setting(number(10.0, 1e4), 170.0)
    warmth: float = setting(number(-1e4, 1e4), 0.0)
    rain: float = setting(number(0.0, 1.0), 0.8)
    stones: tuple[Stones, ...] = setting(several(Stones, MAX_STONES), (), repr=False)
    paths: PathNetwork | None = setting(
        optional(instance_of(PathNetwork)), default_factory=PathNetwork, repr=False
    )
    fresh_waters: tuple[Water, ...] = setting(_waters, (WATERS["clear"],), repr=False)
    sea_water: Water = setting(water_or_name, default_factory=lambda: WATERS["ocean"], repr=False)
    climate: Climate = setting(instance_of(Climate), default_factory=Climate, repr=False)

    def __post_init__(self) -> None:
        refuse_twins("Biome.communities", self.communities)
        self.scattered_species()
        super().__post_init__()

    def scattered_species(self) -> list[Species]:
        """Those of its communities, each once, by name."""
        members = (each for community in self.communities for each in community.members)
        return distinct_species(member.species for member in members)
