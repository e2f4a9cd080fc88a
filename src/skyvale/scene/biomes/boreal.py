"""The taiga: narrow spruces and birches, pine on dry knolls, and bog wherever water stands."""

from __future__ import annotations

from skyvale.scene.biome import Biome, Community, Member, Undergrowth, Woodland
from skyvale.scene.biomes.common import (
    BANKS,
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
from skyvale.scene.biomes.herbs import BOG
from skyvale.scene.biomes.stony import BARE_GROUND, FIELD_STONES, SHINGLE
from skyvale.scene.flora.alpine import BOULDER, LOG, MOSS, PINE, REED, SHRUB, SNAG, TWIGS
from skyvale.scene.flora.northern import BIRCH, BLACK_SPRUCE, HEATHER
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.phenology import Climate
from skyvale.scene.water import water

_BOG = OPEN_GROUND.replace(slope=below(3, 7))
_HEATH = OPEN_GROUND.replace(above_snow_line=below(-400, -200), wetness=below(0.3, 0.6))
_BURN_M = 330.0  # Birch comes first where fire has been, and its dead still stand.
_REGROWTH = Habitat(patches=above(0.78, 0.86), patch_size=_BURN_M)
_DRY_KNOLLS = Habitat(patches=below(0.2, 0.4), patch_size=_BURN_M, wetness=below(0.2, 0.5))

_PLANTS = (
    Community(
        "taiga",
        (
            Member(BLACK_SPRUCE, 1.0, (15, 27), 1.3),
            Member(BLACK_SPRUCE, 0.45, (6, 15)),
            Member(BIRCH, 0.14, (9, 19)),
            Member(BIRCH, 4.0, (8, 17), habitat=_REGROWTH),
            Member(SNAG, 0.3, (10, 20), habitat=_REGROWTH),
            Member(PINE, 2.0, (13, 24), habitat=_DRY_KNOLLS),
            Member(SNAG, 0.06, (8, 19)),
        ),
        density=230,
        habitat=Habitat(canopy=above(0.0, 0.85)),
        clumping=0.4,
        age_spread=0.25,
        stunted=True,
    ),
    Community(
        "forest edge",
        (
            Member(BLACK_SPRUCE, 1.0, (1.5, 9), 2),
            Member(BIRCH, 0.5, (2, 9), 2),
            Member(SHRUB, 0.4, (0.9, 2.4)),
        ),
        density=75,
        habitat=Habitat(canopy=FOREST_EDGE),
        clumping=0.4,
    ),
    Community(
        "bog trees",
        (
            Member(BLACK_SPRUCE, 1.0, (1.2, 7), 2),
            Member(PINE, 0.4, (1.5, 6), 2),
            Member(SNAG, 0.2, (2.5, 7)),
        ),
        density=9,
        habitat=OPEN_GROUND.replace(patches=above(0.3, 0.9), patch_size=90),
        companions=1.5,
        companion_spread=1.0,
        companion_heights=(0.3, 0.9),
    ),
    Community(
        "heath",
        (Member(HEATHER, 1.0, (0.3, 0.6)), Member(SHRUB, 0.25, (0.5, 1.4), 2)),
        density=40,
        habitat=_HEATH.replace(patches=above(0.45, 0.7), patch_size=34),
        companions=1.5,
        companion_spread=6.0,
        companion_heights=(0.7, 1.0),
    ),
    Community(
        "sedges",
        (Member(REED, heights=(0.45, 0.95)),),
        density=40,
        habitat=_BOG.replace(patches=below(0.2, 0.5), patch_size=34),
        companions=2,
        companion_spread=3.0,
        companion_heights=(0.7, 1.0),
    ),
    Community(
        "willows",
        (Member(SHRUB, 1.0, (1.0, 3.5), 2), Member(BIRCH, 0.3, (3, 11))),
        density=50,
        habitat=BANKS.replace(patches=(0.4, 0.75), patch_size=38),
    ),
    REED_BEDS,
)

_STONES_AND_DEAD_WOOD = (
    Community(
        "forest floor",
        (Member(LOG, 0.6, (3, 11)), Member(BOULDER, 0.4, (0.3, 1.6), 3)),
        density=16,
        habitat=Habitat(canopy=IN_FOREST),
    ),
    Community(
        "erratics",
        (Member(BOULDER, heights=(0.5, 2.8), skew=3),),
        density=3,
        habitat=_HEATH.replace(slope=(3, 7, 30, 35)),
        clumping=0.6,
        companions=2.5,
        companion_spread=2.8,
    ),
    rockfall(BOULDER),
    shore_stones(BOULDER),
    DRIFTWOOD,
    FLOOD_WOOD,
)

_UNDERGROWTH = (
    Undergrowth(TWIGS, 0, 0.3, (0.1, 0.2), odds=0.3, gloom=0.8),
    Undergrowth(SHRUB, 0, 0.7, (0.1, 0.2), odds=-0.5, clumps=1.6),
    Undergrowth(MOSS, 1, 0.35, (0.14, 0.3), 2, odds=0.4, damp=0.7),
    Undergrowth(SHRUB, 1, 0.65, (0.18, 0.38), odds=-0.4, damp=-0.4, clumps=2.4),
    Undergrowth(HEATHER, 2, 0.35, (0.3, 0.5), odds=0.3, damp=-1.4, clumps=1.6),
    Undergrowth(SHRUB, 2, 0.65, (0.28, 0.55), odds=-0.2, clumps=2.0),
)

_LAYERS = (
    GroundLayer("sedge", _BOG, tint=(1.15, 0.9, 0.8)),
    GroundLayer(
        "red peat moss", _BOG.replace(patches=(0.62, 1.0), patch_size=21), tint=(1.05, 0.52, 0.62)
    ),
    GroundLayer(
        "heath", _HEATH.replace(patches=above(0.45, 0.7), patch_size=34), tint=(0.6, 0.54, 0.7)
    ),
    GroundLayer(
        "reindeer lichen",
        _HEATH.replace(slope=above(5, 10), patches=below(-0.1, 0.35), patch_size=7),
        tint=(1.15, 1.15, 2.0),
    ),
    GroundLayer(
        "peat",
        _BOG.replace(wetness=above(0.3, 0.6), patches=(0.0, 0.16), patch_size=21),
        (0.022, 0.016, 0.01),
        roughness=0.3,
        grass=0.1,
    ),
    beach((0.26, 0.22, 0.16)),
    *STRAND,
    far_boulders(4, above(0.55, 1.3)),
)

BOREAL = Biome(
    "boreal",
    (*_PLANTS, *_STONES_AND_DEAD_WOOD),
    Woodland(
        cover=0.45,
        stand_size=480,
        on_slopes=0.3,
        by_water=0.1,
        scrub=0.2,
        on_wet=-0.9,
        fringe=0.6,
        gaps=0.08,
    ),
    Grass(height=0.26, dryness=0.36, flowers=0.25, seed_heads=0.4, color=(0.085, 0.125, 0.032)),
    _LAYERS,
    Ground(
        scars=0.2,
        gullies=0.7,
        outcrops=1.2,
        moss=(0.06, 0.082, 0.018),
        litter=(0.058, 0.056, 0.024),
        silt=(0.06, 0.042, 0.02),
    ),
    Meadow(
        BOG,
        ((0.8, 0.8, 0.76), (0.5, 0.1, 0.3), (0.75, 0.52, 0.01), (0.7, 0.7, 0.6)),
        straw=(0.27, 0.195, 0.09),
    ),
    _UNDERGROWTH,
    stones=(*BARE_GROUND, FIELD_STONES, SHINGLE),
    fresh_waters=(water("peaty"), water("clear")),
    sea_water=water("coastal"),
    climate=Climate(15.5, 27, 550, leaves_out=135, leaves_turn=268, latitude=55),
)
