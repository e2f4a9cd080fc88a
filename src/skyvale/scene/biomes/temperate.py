"""Lowland Europe: hedged fields and pasture, between woods of oak, beech and birch."""

from __future__ import annotations

from skyvale.scene.biome import Biome, Community, Member, PathNetwork, Undergrowth, Woodland
from skyvale.scene.biomes.common import (
    BANKS,
    BELOW_TREE_LINE,
    DRIFTWOOD,
    FLOOD_WOOD,
    FOREST_EDGE,
    IN_FOREST,
    OPEN_GROUND,
    REED_BEDS,
    STRAND,
    above,
    beach,
    below,
    far_boulders,
    rockfall,
    shore_stones,
)
from skyvale.scene.biomes.herbs import HAY_MEADOW
from skyvale.scene.biomes.stony import BARE_GROUND, FIELD_STONES, SHINGLE
from skyvale.scene.flora.alpine import (
    BEECH,
    BOULDER,
    FERN,
    LOG,
    MOSS,
    REED,
    SHRUB,
    TWIGS,
    WOOD_SORREL,
)
from skyvale.scene.flora.northern import BIRCH, DEAD_TREE, FALLEN_LEAVES, GORSE, HAWTHORN, OAK
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.phenology import Climate
from skyvale.scene.water import water

_FARMLAND = OPEN_GROUND.replace(
    above_snow_line=below(-1100, -900), slope=below(16, 23), above_water=above(0.5, 1.2)
)
_ROUGH = OPEN_GROUND.replace(slope=(13, 20, 36, 44))  # Too steep to mow.
_UNMOWN = Habitat(slope=above(12, 22))
_HEDGEROW = _FARMLAND.replace(canopy=below(0.3, 0.6), patches=above(0.1, 0.2), patch_size=85)
_BEECHWOOD = Habitat(patches=below(0.2, 0.4), patch_size=240, wetness=below(0.3, 0.6))
_BIRCHWOOD = Habitat(patches=above(0.75, 0.9), patch_size=240)
_UPLAND = Habitat(above_snow_line=above(-1100, -700))

_TREES = (
    Community(
        "woods",
        (
            Member(OAK, 1.0, (14, 27)),
            Member(OAK, 0.3, (7, 14)),
            Member(BEECH, 2.0, (15, 30), habitat=_BEECHWOOD),
            Member(BIRCH, 0.15, (9, 21)),
            Member(BIRCH, 2.0, (9, 21), habitat=_BIRCHWOOD),
            Member(BIRCH, 4.0, (8, 18), habitat=_UPLAND),
            Member(DEAD_TREE, 0.04, (9, 18)),
        ),
        density=100,
        habitat=Habitat(canopy=above(0.2, 0.85)),
        clumping=0.3,
        age_spread=0.2,
        stunted=True,
    ),
    Community(
        "hedgerow trees",
        (Member(OAK, 1.0, (8, 22)), Member(BIRCH, 0.12, (7, 15)), Member(DEAD_TREE, 0.02)),
        density=17,
        habitat=_HEDGEROW,
        clumping=0.75,
        is_hedge=True,
    ),
    Community(
        "lone oaks",
        (Member(OAK, 1.0, (12, 23)), Member(DEAD_TREE, 0.04)),
        density=0.14,
        habitat=OPEN_GROUND,
        companions=0.5,
        companion_spread=0.8,
        companion_heights=(0.4, 0.9),
    ),
    Community(
        "riverside",
        (Member(BIRCH, 1.0, (5, 17)), Member(OAK, 0.5, (6, 16)), Member(SHRUB, 2.0, (1.5, 5))),
        density=50,
        habitat=BANKS.replace(above_snow_line=BELOW_TREE_LINE, patches=(0.5, 1), patch_size=45),
        clumping=0.5,
    ),
)

_LOWER_PLANTS = (
    Community(
        "hedges",
        (Member(HAWTHORN, 1.0, (2.4, 5.2), 2), Member(SHRUB, 0.6, (2.2, 3.6))),
        density=300,
        habitat=_HEDGEROW,
        age_spread=0.3,
        is_hedge=True,
    ),
    Community(
        "woodland edge",
        (
            Member(HAWTHORN, 1.0, (1.5, 6), 1.5),
            Member(SHRUB, 0.6, (1.2, 3.5)),
            Member(BIRCH, 0.5, (2.5, 11), 2),
            Member(OAK, 0.3, (3, 10), 2),
        ),
        density=120,
        habitat=Habitat(canopy=FOREST_EDGE),
        clumping=0.3,
    ),
    Community(
        "understorey",
        (Member(HAWTHORN, 1.0, (2, 6)), Member(BEECH, 0.7, (2, 8), 2), Member(LOG, 0.6, (3, 12))),
        density=50,
        habitat=Habitat(canopy=IN_FOREST),
        clumping=0.6,
    ),
    Community(
        "gorse",
        (Member(GORSE, 1.0, (0.7, 2.0)), Member(HAWTHORN, 0.1, (1.5, 4.5))),
        density=45,
        habitat=_ROUGH.replace(patches=above(0.5, 0.95), patch_size=75, sun=above(-25, 5)),
        clumping=0.6,
        companions=2,
        companion_spread=2.0,
        companion_heights=(0.5, 1.0),
    ),
    Community(
        "rushes",
        (Member(REED, heights=(0.6, 1.1)),),
        density=50,
        habitat=OPEN_GROUND.replace(wetness=above(0.35, 0.7), patches=(0.5, 1), patch_size=45),
        companions=2,
        companion_spread=3.0,
        companion_heights=(0.7, 1.0),
    ),
    REED_BEDS,
)

_UNDERGROWTH = (
    Undergrowth(FALLEN_LEAVES, 0, 0.5, (0.06, 0.1), odds=0.4, gloom=0.6),
    Undergrowth(TWIGS, 1, 0.2, (0.1, 0.22), odds=0.3, gloom=0.5),
    Undergrowth(WOOD_SORREL, 0, 0.6, (0.14, 0.26), odds=-0.7, damp=1.6, clumps=1.6),
    Undergrowth(MOSS, 1, 0.3, (0.1, 0.22), 2, odds=-0.1, damp=0.7),
    Undergrowth(FERN, 1, 0.7, (0.4, 0.8), odds=-0.9, damp=0.6, clumps=2.2),
    Undergrowth(FERN, 2, 0.6, (0.7, 1.3), odds=-0.6, damp=1.2, clumps=1.6),
    Undergrowth(SHRUB, 2, 0.4, (0.35, 1.2), 2, odds=-0.5, damp=-0.4, clumps=2.0),
)

_LAYERS = (
    GroundLayer("hay", _FARMLAND.replace(fields=(0, 0.42)), tint=(1.05, 1.0, 0.9), dryness=0.33),
    GroundLayer("barley", _FARMLAND.replace(fields=(0, 0.2)), tint=(1.3, 1.12, 1.0), dryness=0.4),
    GroundLayer(
        "silage", _FARMLAND.replace(fields=(0.72, 1)), tint=(0.84, 0.9, 0.85), dryness=-0.15
    ),
    GroundLayer("rough grazing", _UNMOWN, tint=(0.92, 0.84, 1.0), dryness=0.22),
    GroundLayer(
        "far hedges",  # They stand in for bushes that are too small to draw.
        _HEDGEROW.replace(field_border=below(3, 9)),
        tint=(0.25, 0.3, 0.35),
        beyond=1000,
    ),
    GroundLayer(
        "bracken", _UNMOWN.replace(patches=below(0.24, 0.3), patch_size=90), tint=(0.5, 0.58, 0.5)
    ),
    GroundLayer(
        "heather",
        _UNMOWN.replace(wetness=below(0.2, 0.5), patches=above(0.66, 0.76), patch_size=130),
        tint=(0.45, 0.37, 0.62),
    ),
    GroundLayer("moor", Habitat(above_snow_line=above(-1000, -600)), tint=(0.85, 0.6, 0.75)),
    beach((0.4, 0.305, 0.185)),
    *STRAND,
    GroundLayer(
        "far gorse",
        _ROUGH.replace(patches=above(0.45, 0.95), patch_size=75),
        (0.022, 0.032, 0.012),
        grain="stipple",
    ),
    GroundLayer(
        "far rushes",
        OPEN_GROUND.replace(fields=(0.42, 0.72), patches=above(0.1, 1.2), patch_size=45),
        (0.05, 0.058, 0.02),
        mottling=1.2,
        grain="stipple",
    ),
    far_boulders(15, above(0.7, 1.3)),
)

TEMPERATE = Biome(
    "temperate",
    (*_TREES, *_LOWER_PLANTS, rockfall(BOULDER), shore_stones(BOULDER), DRIFTWOOD, FLOOD_WOOD),
    Woodland(
        cover=0.1,
        stand_size=520,
        on_slopes=0.36,
        by_water=0.12,
        scrub=0.14,
        by_fields=0.55,
        from_sea=300,
        fringe=0.15,
        gaps=0.07,
    ),
    Grass(height=0.24, dryness=0.28, flowers=0.3, seed_heads=0.35, color=(0.102, 0.138, 0.032)),
    _LAYERS,
    Ground(
        scars=0.25,
        gullies=0.9,
        outcrops=1.2,
        terracettes=1.0,
        litter=(0.095, 0.062, 0.03),
        far_forest=(0.024, 0.04, 0.013),
    ),
    Meadow(HAY_MEADOW),
    _UNDERGROWTH,
    paths=PathNetwork(footpaths=0.6, tracks=0.45),
    warmth=700,
    stones=(*BARE_GROUND, FIELD_STONES, SHINGLE),
    fresh_waters=(water("green"), water("peaty"), water("clear")),
    sea_water=water("coastal"),
    climate=Climate(17.5, 16, 800, leaves_out=110, leaves_turn=292, latitude=48),
)
