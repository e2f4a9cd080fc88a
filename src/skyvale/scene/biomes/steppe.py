"""Dry grassland: grass, sage and lone flat-crowned trees, with woods in shade and by water."""

from __future__ import annotations

from skyvale.scene.biome import Biome, Community, Member, PathNetwork, Undergrowth, Woodland
from skyvale.scene.biomes.common import (
    BANKS,
    DRIFTWOOD,
    FLOOD_WOOD,
    OPEN_GROUND,
    REED_BEDS,
    above,
    beach,
    below,
    far_boulders,
    rockfall,
    shore_stones,
)
from skyvale.scene.biomes.herbs import DRY_GRASSLAND
from skyvale.scene.biomes.stony import BARE_GROUND, FIELD_STONES
from skyvale.scene.flora.alpine import PINE, SHRUB
from skyvale.scene.flora.dry import ACACIA, BUNCH_GRASS, DRY_BRUSH, JUNIPER, ROCK, SAGE
from skyvale.scene.flora.northern import DEAD_TREE
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.phenology import Climate
from skyvale.scene.water import water

_SAGELAND = OPEN_GROUND.replace(
    scree=below(0.4, 0.8), wetness=below(0.4, 0.7), patches=above(0.35, 0.7), patch_size=260
)
_HIGH = Habitat(above_snow_line=above(-1700, -1200))
_LOW_AND_LEVEL = Habitat(above_snow_line=below(-1700, -1200), slope=below(8, 16))

_PLANTS = (
    Community(
        "lone trees",
        (Member(ACACIA, 1.0, (5, 13)), Member(DEAD_TREE, 0.06, (4, 8))),
        density=0.7,
        habitat=OPEN_GROUND.replace(
            above_snow_line=_LOW_AND_LEVEL.above_snow_line,
            slope=_LOW_AND_LEVEL.slope,
            patches=above(-0.1, 1.2),
            patch_size=420,
        ),
        companions=0.8,
        companion_spread=1.6,
        companion_heights=(0.25, 0.8),
    ),
    Community(
        "groves",
        (
            Member(ACACIA, 3.0, (4, 13), 1.5, _LOW_AND_LEVEL),
            Member(JUNIPER, 1.0, (2, 7), 1.5, Habitat(slope=above(4, 12))),
            Member(PINE, 2.0, (8, 20), habitat=_HIGH),
            Member(SHRUB, 0.3, (1.2, 3)),
            Member(DEAD_TREE, 0.06, (3, 8)),
        ),
        density=80,
        habitat=Habitat(canopy=above(0.05, 0.9)),
        clumping=0.4,
        stunted=True,
    ),
    Community(
        "sage",
        (Member(SAGE, 1.0, (0.5, 1.3), 1.5), Member(DRY_BRUSH, 0.12, (0.4, 0.8))),
        density=70,
        habitat=_SAGELAND,
        clumping=0.3,
        companions=1.5,
        companion_spread=4.0,
        companion_heights=(0.6, 1.0),
    ),
    Community(
        "willows",
        (Member(SHRUB, heights=(1.2, 4.5), skew=2),),
        density=70,
        habitat=BANKS.replace(patches=(0.45, 1.0), patch_size=45),
        clumping=0.5,
    ),
    REED_BEDS,
    Community(
        "outcrops",
        (Member(ROCK, heights=(0.4, 2.6), skew=4),),
        density=5,
        habitat=OPEN_GROUND.replace(patches=above(0.85, 1.0), patch_size=130),
        clumping=0.5,
        companions=4,
        companion_spread=2.5,
    ),
)

_ON_LAND = _SAGELAND.replace(above_water=above(0.3, 0.8))
_UNDERGROWTH = (
    Undergrowth(
        BUNCH_GRASS,
        1,
        1.0,
        (0.3, 0.65),
        odds=-0.1,
        clumps=0.7,
        habitat=_ON_LAND.replace(patches=None),
    ),
    Undergrowth(SAGE, 2, 1.0, (0.4, 0.95), 1.5, odds=-0.05, clumps=0.8, habitat=_ON_LAND),
)

_LAYERS = (
    GroundLayer(
        "green draws", Habitat(wetness=above(0.15, 0.7)), tint=(0.7, 0.8, 0.7), dryness=-0.25
    ),
    GroundLayer(
        "bleached grass",
        Habitat(wetness=below(0.1, 0.4), patches=above(0.5, 0.8), patch_size=520),
        tint=(1.2, 1.1, 1.4),
        dryness=0.2,
    ),
    GroundLayer("sage", _SAGELAND, tint=(0.84, 0.86, 1.0), beyond=50),
    GroundLayer(
        "red grass",
        Habitat(patches=below(0.1, 0.4), patch_size=170),
        tint=(0.74, 0.66, 0.76),
    ),
    GroundLayer("far bushes", _SAGELAND, (0.055, 0.062, 0.04), grain="stipple", mottling=0.7),
    GroundLayer(
        "far tussocks",
        OPEN_GROUND.replace(patches=above(-0.1, 1.6), patch_size=37),
        (0.1, 0.09, 0.04),
        grain="stipple",
        mottling=1.5,
    ),
    far_boulders(7, above(0.2, 1.2)),
    GroundLayer(
        "bare earth",
        OPEN_GROUND.replace(wetness=below(0.2, 0.5), patches=above(0.35, 1.4), patch_size=14),
        (0.29, 0.205, 0.115),
        roughness=1.0,
        grass=0.3,
        stones=1,
        bedrock=0.15,
    ),
    beach((0.45, 0.36, 0.24)),
)

STEPPE = Biome(
    "steppe",
    (*_PLANTS, rockfall(ROCK), shore_stones(ROCK), DRIFTWOOD, FLOOD_WOOD),
    Woodland(
        cover=0.002,
        stand_size=380,
        on_slopes=0.25,
        by_water=0.6,
        scrub=0.16,
        in_shade=0.6,
        on_wet=0.3,
        fringe=0.8,
    ),
    Grass(1500, 0.3, 0.9, 0.08, 0.45, (0.115, 0.14, 0.05)),
    _LAYERS,
    Ground(
        lichen=(0.36, 0.27, 0.13),
        lichen_share=0.4,
        scars=0.4,
        gullies=1.2,
        outcrops=1.2,
        terracettes=0.6,
        soil=(0.25, 0.18, 0.11),
        mud=(0.17, 0.125, 0.078),
        moss=(0.19, 0.15, 0.08),
        litter=(0.15, 0.11, 0.062),
        far_forest=(0.06, 0.062, 0.03),
        mean=(0.18, 0.145, 0.075),
        steepest_soil=(0.85, 0.7),
    ),
    Meadow(
        DRY_GRASSLAND,
        ((0.78, 0.5, 0.01), (0.75, 0.74, 0.66), (0.16, 0.13, 0.42), (0.6, 0.08, 0.03)),
        straw=(0.41, 0.295, 0.175),
        thatch=(0.26, 0.19, 0.11),
        seed_head=(0.46, 0.35, 0.23),
    ),
    _UNDERGROWTH,
    paths=PathNetwork(footpaths=0.3, tracks=0.35),
    warmth=900,
    rain=0.25,
    stones=(*BARE_GROUND, FIELD_STONES),
    fresh_waters=(water("silty"), water("green")),
    climate=Climate(
        21, 26, 300, 108, 288, (0, 0, -0.3, -0.8, -0.9, -0.5, 0, 0, 0.4, 0.6, 0.4, 0.1), latitude=45
    ),
)
