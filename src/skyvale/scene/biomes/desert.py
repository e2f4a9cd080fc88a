"""Hot desert: bare dunes, and creosote, cactus and juniper far apart on gravel and red earth."""

from __future__ import annotations

from skyvale.scene.biome import Biome, Community, Member, PathNetwork, Undergrowth
from skyvale.scene.biomes.common import (
    BANKS,
    OFF_SAND,
    ON_SAND,
    above,
    beach,
    below,
    far_boulders,
    rockfall,
    shore_stones,
)
from skyvale.scene.biomes.stony import BARE_GROUND
from skyvale.scene.flora.dry import (
    ACACIA,
    BUNCH_GRASS,
    CREOSOTE,
    DRY_BRUSH,
    JUNIPER,
    PRICKLY_PEAR,
    ROCK,
    SAGE,
    SAGUARO,
    YUCCA,
)
from skyvale.scene.flora.northern import DEAD_TREE
from skyvale.scene.flora.tropical import PALM
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.phenology import Climate
from skyvale.scene.stones import Stones
from skyvale.scene.water import water

_FIRM = Habitat(above_snow_line=below(-650, -500), slope=below(26, 38), sand=OFF_SAND)
_PROVINCE_M = 1100.0  # Cactus has one end of this pattern, and juniper and sage have the other.
_HOT = Habitat(patches=above(0.4, 0.7), patch_size=_PROVINCE_M)
_COOL = Habitat(patches=below(0.3, 0.6), patch_size=_PROVINCE_M)

_PLANTS = (
    Community(
        "scrub",
        (
            Member(CREOSOTE, 1.0, (0.9, 2.6), 1.3),
            Member(SAGE, 1.2, (0.6, 1.3), habitat=_COOL),
            Member(DRY_BRUSH, 0.5, (0.4, 0.9)),
            Member(BUNCH_GRASS, 0.3, (0.4, 0.8)),
            Member(PRICKLY_PEAR, 0.2, (0.5, 1.3), habitat=_HOT),
            Member(YUCCA, 0.08, (0.7, 2.8), 3),
        ),
        density=85,
        habitat=_FIRM.replace(patches=above(-0.3, 0.7), patch_size=140),
        clumping=0.25,
        companions=0.6,
        companion_spread=2.5,
        companion_heights=(0.4, 0.9),
    ),
    Community(
        "dune grass",
        (
            Member(BUNCH_GRASS, 1.0, (0.35, 0.9)),
            Member(DRY_BRUSH, 0.5, (0.4, 1.1)),
            Member(CREOSOTE, 0.12, (0.8, 2.2)),
        ),
        density=22,
        habitat=Habitat(sand=ON_SAND, slope=below(7, 17), patches=above(0.4, 0.95), patch_size=110),
        clumping=0.6,
        companions=1.6,
        companion_spread=2.2,
        companion_heights=(0.4, 0.9),
    ),
    Community(
        "saguaros",
        (Member(SAGUARO, heights=(2, 11)),),
        density=3.5,
        habitat=_FIRM.replace(patches=_HOT.patches, patch_size=_PROVINCE_M, sun=above(-14, 4)),
        clumping=0.4,
    ),
    Community(
        "junipers",
        (Member(JUNIPER, 1.0, (1.6, 5.5), 1.5), Member(DEAD_TREE, 0.08, (2.5, 5))),
        density=6,
        habitat=_FIRM.replace(patches=_COOL.patches, patch_size=_PROVINCE_M, sun=below(-4, 16)),
        clumping=0.5,
    ),
    Community(
        "woods",  # Only where a terrain's own map or its land cover has them.
        (Member(JUNIPER, 1.0, (2, 7)), Member(CREOSOTE, 0.5, (1, 2.4))),
        density=120,
        habitat=Habitat(canopy=above(0.05, 0.9)),
        stunted=True,
    ),
    Community(
        "washes",
        (Member(ACACIA, 1.0, (2.5, 7), 2), Member(CREOSOTE, 2.5, (1.3, 2.8))),
        density=26,
        habitat=_FIRM.replace(wetness=above(0.4, 0.8), slope=below(8, 16)),
        clumping=0.5,
    ),
    Community(
        "oasis",
        (Member(PALM, 0.5, (6, 17)), Member(ACACIA, 0.5, (4, 9)), Member(CREOSOTE, 2, (1.5, 3))),
        density=70,
        habitat=BANKS.replace(patches=above(0.3, 0.8), patch_size=120),
        clumping=0.5,
    ),
    Community(
        "stones",
        (Member(ROCK, heights=(0.3, 2.2), skew=5),),
        density=12,
        habitat=_FIRM.replace(patches=above(0.55, 1.0), patch_size=90),
        clumping=0.5,
        companions=2.5,
        companion_spread=3.5,
    ),
)

_PAVEMENT = Habitat(wetness=below(0.15, 0.45), patches=above(0.2, 1.0), patch_size=60)
_LAYERS = (
    GroundLayer("no turf", tint=(3.2, 1.25, 2.6)),
    GroundLayer(
        "earth",
        color=(0.33, 0.21, 0.125),
        relief=1.3,
        mottling=0.35,
        bedrock=0.55,
        is_soil=True,
        stones=1,
    ),
    GroundLayer(
        "pavement",  # The wind has left only stones, which time has varnished.
        _PAVEMENT,
        (0.17, 0.115, 0.08),
        grain="stones",
        relief=0.5,
        bedrock=0.45,
        is_soil=True,
        stones=1,
    ),
    GroundLayer(
        "gravel",  # On level ground, scree is finer than talus.
        Habitat(scree=above(0.2, 0.45), slope=below(8, 20)),
        (0.25, 0.19, 0.135),
        relief=1.6,
        mottling=0.45,
        stones=0.35,
        bedrock=0.45,
    ),
    GroundLayer(
        "wash",
        Habitat(wetness=above(0.35, 0.95), slope=below(6, 14)),
        (0.42, 0.29, 0.18),
        relief=0.7,
        mottling=0.25,
        bedrock=0.3,
        stones=0.4,
        is_soil=True,
    ),
    GroundLayer(
        "far scrub",  # It stands in for the undergrowth, which is sown only near the camera.
        _FIRM.replace(slope=below(34, 46), patches=above(-0.3, 1.3), patch_size=140),
        (0.075, 0.075, 0.04),
        grain="stipple",
        mottling=0.8,
    ),
    far_boulders(8, above(-0.1, 1.0)),
    beach((0.56, 0.32, 0.165)).replace(relief=1.1, mottling=0.12, bedrock=0.3),
    GroundLayer(
        "coarse sand",  # The wind leaves it in the troughs.
        Habitat(
            sand=above(0.35, 0.65), slope=below(1, 13), patches=above(0.0, 0.9), patch_size=160
        ),
        (0.47, 0.32, 0.2),
        grain="ripples",
        relief=1.3,
        mottling=0.25,
        roughness=0.95,
        bedrock=0.35,
    ),
)

_OPEN = _FIRM.replace(above_water=above(0.2, 0.5), patches=above(-0.3, 0.7), patch_size=140)
_UNDERGROWTH = (
    Undergrowth(
        BUNCH_GRASS, 1, 1.0, (0.15, 0.45), 2, odds=-0.15, damp=0.3, clumps=0.3, habitat=_OPEN
    ),
    Undergrowth(DRY_BRUSH, 2, 0.6, (0.25, 0.6), odds=0.06, clumps=0.2, habitat=_OPEN),
    Undergrowth(SAGE, 2, 0.4, (0.25, 0.6), odds=0.04, clumps=0.2, habitat=_OPEN),
)

_STONES = (
    Stones(
        "pavement",
        "soil",
        _PAVEMENT,
        (0.06, 0.3),
        0.3,
        2.0,
        clumping=0.5,
        sunk=0.4,
        tint=(0.7, 0.7, 0.75),
        variety=0.9,
    ),
    Stones("grit", "soil", sizes=(0.06, 0.25), cover=0.07, skew=2.5, clumping=0.7, variety=1.0),
    Stones(
        "plates",
        "soil",
        sizes=(0.1, 1.8),
        cover=0.07,
        skew=1.2,
        clumping=1.0,
        thickness=(0.1, 0.3),
        tumble=12,
    ),
)

DESERT = Biome(
    "desert",
    (*_PLANTS, rockfall(ROCK), shore_stones(ROCK)),
    None,
    None,
    _LAYERS,
    Ground(
        soil=(0.32, 0.19, 0.11),
        mud=(0.26, 0.16, 0.095),
        moss=(0.28, 0.18, 0.1),
        litter=(0.22, 0.145, 0.085),
        far_forest=(0.15, 0.11, 0.06),
        silt=(0.25, 0.17, 0.1),
        stream=(0.05, 0.045, 0.022),
        lichen_share=0.0,
        gullies=1.4,
        outcrops=1.0,
        stain=(1.2, 1.0, 0.8),
        mean=(0.33, 0.21, 0.12),
        steepest_soil=(0.62, 0.6),
    ),
    undergrowth=_UNDERGROWTH,
    paths=PathNetwork(footpaths=0.25, tracks=0.2),
    warmth=3000,
    rain=0.0,
    stones=(*BARE_GROUND, *_STONES),
    fresh_waters=(water("silty"), water("green")),
    sea_water=water("tropical"),
    climate=Climate(
        32,
        19,
        120,
        60,
        330,
        (-0.2, -0.6, -0.9, -0.4, 0.4, 0.8, 0, 0, 0, 0.3, 0.4, 0.1),
        latitude=32,
    ),
)
