"""The settings of each process that shapes a land, in the order in which they act.

Lengths are in metres and angles in degrees. A WGSL struct of the same name has the same members.
"""

from __future__ import annotations

from typing import NamedTuple

from skyvale.core.settings import Vector2, Vector3

CLIFF_STEEPENING = 2.0


class Uplift(NamedTuple):
    """Where the land rises fast, which makes all its slopes steeper, and where its river runs."""

    river_offset: Vector2 = (300, 1800)  # The least and the most, from the middle of the land.
    river_slope: float = 0.002  # Fall per metre.
    contrast: float = 0.2  # Of the pattern of uplift, as a share.
    size: float = 9000  # From one of its highs to the next.
    folding: float = 1.0  # Its highs are this many times as long as they are wide.
    rim: float = 1.0  # A factor on the uplift beyond a basin...
    basin: float = 12_000  # ...of about this radius.


class Streams(NamedTuple):
    """Erosion by running water."""

    # Pairs: the side of the square that drains through a place, and the slope there.
    slopes: tuple[Vector2, ...]
    uneven: float = 0.08  # By this share, the rock's strength varies at each scale.
    winding: float = 0.08  # How far valleys swing aside, as a share of...
    bends: float = 900  # ...the length of a bend.


class Creep(NamedTuple):
    """Soil moves downhill, which rounds ridges and fills rills."""

    reach: float = 20
    rills: Vector2 = (0, 0)  # The share of them that is left on gentle ground, and on steep.
    hummocks: float = 0.5  # The height of the bumps that it leaves.


class Floors(NamedTuple):
    """Ice, or a river that swings from side to side, widens a V into a U."""

    radius: float  # Of the floor's curve: hundreds for a trough, thousands for a flood plain.
    depth: float  # The height of the sides that it steepens.
    basins: float = 0  # The depth of the hollows that ice digs in the floor, which hold lakes.


class Cores(NamedTuple):
    """Knots of hard rock that stand above the rest: inselbergs, tors, and the hearts of buttes."""

    spacing: float  # Of the places where one may be.
    share: float  # Of those places.
    radius: float  # These two are of the largest, before beds steepen it.
    height: float
    rounded: float  # From 0, a cone, to 1, a dome.
    lowest: float  # The height under which they dwindle.


class Bed(NamedTuple):
    """A level bed of rock. One that is over twice as steep as the streams left it is a cliff."""

    thickness: float
    steepening: float  # A factor on the slopes that streams left.


class Beds(NamedTuple):
    """A stack of beds, from the top down. Streams may cut through all of it, or only some."""

    stack: tuple[Bed, ...] = ()
    summits: float = 0.0  # The share of the inner square that is above the stack.
    above: float = 1.0  # The steepening there: near 0 for a plateau.
    below: float = 1.0
    buried: float = 0.0  # In places, soil spreads a cliff over this width.
    colorful: float = 0.2  # From 0 to 1, how far their colours differ from the land's rock.


class Rock(NamedTuple):
    """How bare rock breaks."""

    bare: float = 38  # Slopes that are steeper than this have no soil to hide it.
    joints: float = 90  # The width of the blocks between its fractures.
    blocks: float = 0.1  # How far they stand out, as a share of that.
    bedding: float = 60  # The thickness of its thickest tilted beds.
    ledges: float = 0.5  # How far those make steps, up to 1.
    gullies: float = 0.1  # The depth of the smallest, as a share of their spacing.
    rubble: float = 0.0  # The share of scree on all slopes near the angle of repose.


class Shore(NamedTuple):
    """Waves cut the land back to a cliff, and heap sand in the bays."""

    bays: float = 2600  # From one headland to the next.
    coves: float = 70  # How far they reach into the cliff.
    cliff: float = 76  # Its slope.
    bevel: float = 0.15  # The share of its height that has weathered back to a gentler slope.
    beach: float = 0  # How far sand reaches out past the mean line of the cliff.
    stacks: float = 0.2  # The share of the possible places that have one.
    sunk: float = 0  # How far the sea has risen into the valleys.


class Cones(NamedTuple):
    """Debris comes to rest where a stream leaves steep ground: talus, or an alluvial fan."""

    slope: float
    catchment: Vector2  # The sides of the least area that feeds one, and that fills it.
    depth: float  # The most, at its apex.
    reach: float
    scree: float  # About the share of it that is bare.
    overgrown: float = 0  # The height under which plants have covered most of it.


class Dunes(NamedTuple):
    """One train of dunes. Each lies on the backs of those before it."""

    spacing: float
    height: float
    turn: float = 0  # Of the wind that makes it, from the land's heading.
    brink: float = 0.68  # Where the crest is: 0.5 between two winds, more with one.
    sinuosity: float = 0.3  # How far the crest swings, as a share of the spacing.
    lobes: float = 1.0  # The length of a swing, likewise.
    summits: float = 0.5  # How far the crest rises and falls, as a share of the height.
    cover: float = 1.0  # The share of the ground that it has reached.
    forks: float = 0.5  # How often ridges fork and end, up to 1.
    peaked: float = 0.3  # From 0, a rounded back, to 1, a hollow one.
    corridors: float = 0.0  # The share of the ground between ridges that is swept bare.


class Barchans(NamedTuple):
    """Lone crescents, where there is too little sand for ridges."""

    spacing: float  # The largest is about as wide as this, and a tenth as high.
    share: float  # Of the places where one may be.


class Form(NamedTuple):
    """One kind of place. A process that is left out does not act, and costs nothing."""

    name: str
    colors: tuple[Vector3, ...]  # Of its rock, as linear albedos. The seed picks one.
    streams: Streams
    uplift: Uplift = Uplift()
    creep: Creep = Creep()
    floors: Floors | None = None
    beds: Beds = Beds()
    cores: Cores | None = None
    dip: Vector2 = (0, 0)  # The least and the most of the tilted beds.
    rock: Rock = Rock()
    shore: Shore | None = None
    cones: tuple[Cones, ...] = ()
    dunes: tuple[Dunes, ...] = ()
    barchans: tuple[Barchans, ...] = ()
    sand_sheet: float = 0.0  # The depth of the sand between dunes. Without any, there is gravel.
    snow: Vector2 = (-1300, -1300)  # The least and the most by which the top passes the snow line.
    cell: int = 4  # Between the samples of the inner square.
