"""The kinds of mountain, lake, rock and forest that seeds choose between.

Sightings are a bearing towards the main peak's side, a distance and an elevation, in degrees and
metres from the viewpoint. Erosion takes some 2° off a summit.
"""

from __future__ import annotations

from typing import NamedTuple

from skyvale.core.settings import Vector2, Vector3

Line = list[Vector3]


class Massif(NamedTuple):
    crest: Line  # From the main peak outwards.
    arete: Line  # From the peak down to the valley.
    rib: Line  # From the peak towards the viewpoint.
    bend: float  # How far the valley swings away from it: 1 is 12°.


class LakeForm(NamedTuple):
    """Places are metres from its centre, towards the main peak's side and towards the south."""

    radii: Vector2
    point: Vector2  # The tip of a wooded point.
    island: Vector3 = (0.0, 0.0, -500.0)  # Its place and radius.
    water: str | None = None  # A built-in one, in place of a `Lake`'s usual colour.


class Rock(NamedTuple):
    color: Vector3  # Linear albedo, weathered.
    bedding: float  # How strongly its beds stand out as cliffs and ledges.


MASSIFS = (
    Massif(  # A horn.
        [(11.5, 4300, 20.2), (15.5, 4400, 16.2), (20.5, 4700, 12.0), (26, 4500, 14.2)],
        [(6, 4450, 14.2), (2.5, 4650, 13.6), (-6, 5000, 4.5)],
        [(9, 3750, 11.6), (3, 3000, 4.0)],
        1.0,
    ),
    Massif(  # A wall.
        [(3, 4300, 17.0), (10, 4100, 17.8), (18, 4000, 16.6), (28, 3900, 17.2)],
        [(-3, 4450, 15.5), (-6, 4700, 9.5), (-12, 5000, 3.5)],
        [(3, 3800, 8.0), (1, 3100, 3.0)],
        2.4,
    ),
    Massif(  # Twins.
        [(20, 3900, 20.0), (24, 4100, 15.0), (28, 4300, 11.0), (33, 4200, 12.5)],
        [(13.5, 4100, 12.0), (6.5, 4200, 18.6), (-4, 4700, 4.5)],
        [(17, 3300, 10.5), (11, 2700, 4.0)],
        1.7,
    ),
    Massif(  # A snowy giant, further off.
        [(3, 5200, 19.5), (9, 5400, 16.0), (15, 5300, 16.6), (27, 4800, 9.5)],
        [(-2, 5300, 16.0), (-7, 5500, 13.5), (-15, 5700, 5.0)],
        [(5, 4300, 10.0), (8, 3300, 4.0)],
        2.8,
    ),
    Massif(  # Towers, close by.
        [(18, 3300, 20.5), (22, 3400, 13.5), (26, 3500, 18.0), (32, 3500, 12.5)],
        [(13.5, 3500, 12.5), (9.5, 3700, 15.5), (2, 4300, 5.0)],
        [(17, 2800, 11.0), (11, 2300, 4.0)],
        0.7,
    ),
)
# The range at the head of a valley whose bend is 1: a crest, and a rib from its third point.
HEADS: tuple[tuple[Line, Line], ...] = (
    (
        [(-27, 9000, 10.0), (-21, 9400, 8.8), (-15, 9200, 11.8), (-9, 9900, 7.4)],
        [(-14, 7600, 7.0), (-9, 6700, 2.5)],
    ),
    (
        [(-27, 9000, 6.5), (-19, 9000, 8.5), (-12, 8600, 15.0), (-4, 9600, 7.0)],
        [(-13, 7400, 7.5), (-14, 6600, 2.5)],
    ),
    (
        [(-26, 9400, 9.0), (-18, 9700, 12.5), (-11, 9600, 10.5), (-4, 9300, 12.8)],
        [(-9, 8200, 6.0), (-8, 7000, 2.5)],
    ),
)
LAKES = (
    LakeForm((360, 430), (170, 10)),
    LakeForm((420, 660), (130, -160), (-90, 230, 30), "glacial"),
    LakeForm((540, 400), (420, 60), (130, 20, 48), "green"),
    LakeForm((400, 560), (290, 270), water="clear"),
)
ROCKS = (
    Rock((0.235, 0.232, 0.225), 0.3),  # Limestone.
    Rock((0.29, 0.25, 0.205), 0.42),  # Dolomite.
    Rock((0.165, 0.16, 0.148), 0.2),  # Gneiss.
    Rock((0.27, 0.258, 0.24), 0.08),  # Granite.
    Rock((0.2, 0.152, 0.125), 0.38),  # Red sandstone.
    Rock((0.28, 0.28, 0.275), 0.4),  # Reef limestone.
    Rock((0.13, 0.135, 0.14), 0.25),  # Slate.
)
# Factors on the shares that species have in the alpine biome.
MIXTURES: tuple[dict[str, float], ...] = (
    {},
    {"pine": 0.5, "beech": 3.5, "larch": 0.3},
    {"pine": 0.6, "beech": 0.2, "larch": 4.0},
    {"pine": 3.5, "beech": 0.6, "larch": 0.8},
)
