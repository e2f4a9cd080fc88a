"""The Alps: spruce forest and hay meadows, under pasture, scree and snow."""

from __future__ import annotations

from math import inf

from skyvale.scene.biome import Biome, Community, Member, Undergrowth, Woodland
from skyvale.scene.biomes.common import (
    BANKS,
    BELOW_TREE_LINE,
    FOREST_EDGE,
    IN_FOREST,
    IN_THE_OPEN,
    OFF_SCREE,
    STILL_SHALLOWS,
    STRAND,
    above,
    beach,
    below,
)
from skyvale.scene.biomes.herbs import HAY_MEADOW
from skyvale.scene.biomes.stony import BARE_GROUND, FIELD_STONES, SHINGLE
from skyvale.scene.flora.alpine import (
    BEECH,
    BOULDER,
    FERN,
    LARCH,
    LOG,
    MOSS,
    PINE,
    REED,
    SHRUB,
    SNAG,
    SPRUCE,
    TWIGS,
    WOOD_SORREL,
)
from skyvale.scene.ground import Ground, GroundLayer
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.water import water

_VALLEY_FLOOR = (-inf, -inf, -1080.0, -840.0)  # Bands of height above the snow line.
_HIGH_PASTURE = (-1150.0, -550.0, inf, inf)

# Pine, beech and larch each favour their own patches of one pattern.
_MIXTURE_M = 190.0
_PINEWOOD = Habitat(patches=(0.75, 0.9, inf, inf), patch_size=_MIXTURE_M)
_LARCHWOOD = Habitat(
    patches=(0.2, 1.0, inf, inf), patch_size=_MIXTURE_M, above_snow_line=(-1300, -550, inf, inf)
)
_BEECHWOOD = Habitat(
    patches=(-inf, -inf, 0.15, 0.3), patch_size=_MIXTURE_M, above_snow_line=_VALLEY_FLOOR
)
_LOW_EDGES = Habitat(canopy=(-inf, -inf, 0.6, 1.0), above_snow_line=_VALLEY_FLOOR)
# Storms and bark beetles fell whole stands, which grow up again together.
_STAND_M = 85.0
_MATURE = Habitat(patches=above(0.14, 0.24), patch_size=_STAND_M)
_YOUNG = Habitat(patches=below(0.14, 0.24), patch_size=_STAND_M)
_DYING = Habitat(patches=above(0.95, 0.99), patch_size=_STAND_M)

_TREES = (
    Community(
        "forest",
        (
            Member(SPRUCE, 0.7, (20, 39), 1.2, _MATURE),
            Member(SPRUCE, 0.3, (10, 20)),
            Member(SPRUCE, 1.5, (9, 18), habitat=_YOUNG),
            Member(BEECH, 0.35, (9, 16), habitat=_YOUNG.replace(above_snow_line=_VALLEY_FLOOR)),
            Member(SNAG, 0.6, (16, 30), habitat=_DYING),
            Member(PINE, 0.03, (14, 30)),
            Member(PINE, 1.1, (14, 30), habitat=_PINEWOOD),
            Member(LARCH, 1.5, (18, 38), habitat=_LARCHWOOD),
            Member(BEECH, 1.2, (14, 30), habitat=_BEECHWOOD),
            Member(BEECH, 0.25, (14, 30), habitat=_LOW_EDGES),
            Member(SNAG, 0.03, (13, 27)),
        ),
        density=270,
        habitat=Habitat(canopy=(0.1, 0.95, inf, inf), patches=(0.0, 0.94), patch_size=19),
        clumping=0.5,
        age_spread=0.25,
        stunted=True,
    ),
    Community(
        "seedlings",
        (Member(SPRUCE, heights=(0.6, 5.6), skew=3),),
        density=70,
        habitat=Habitat(canopy=IN_FOREST, patches=(0.75, 1.0), patch_size=23),
    ),
    Community(
        "lone trees",
        (
            Member(SPRUCE, 2.0, (9, 27), 2),
            Member(PINE, 1.0, (9, 27), 2),
            Member(BEECH, 1.0, (9, 27), 2, Habitat(above_snow_line=_VALLEY_FLOOR)),
        ),
        density=0.4,
        habitat=Habitat(above_snow_line=BELOW_TREE_LINE, slope=(0, 28), scree=OFF_SCREE),
        companions=2.5,
        companion_spread=0.35,
    ),
)

_LOWER_PLANTS = (
    Community(
        "forest edge",
        (
            Member(SHRUB, 0.8, (1.2, 3.8)),
            Member(SPRUCE, 1.0, (1.5, 12.5), 2),
            Member(LARCH, 1.5, (1.5, 12.5), 2, _LARCHWOOD),
            Member(BEECH, 0.4, (1.5, 12.5), 2, _LOW_EDGES),
        ),
        density=110,
        habitat=Habitat(canopy=FOREST_EDGE),
        clumping=0.3,
        companions=0.8,
        companion_spread=0.7,
        companion_heights=(0.3, 0.8),
    ),
    Community(
        "juniper",
        (Member(SHRUB, heights=(1.0, 3.6), skew=3),),
        density=7,
        habitat=Habitat(
            above_snow_line=(-inf, -inf, -900, -700),
            slope=(0, 32),
            canopy=IN_THE_OPEN,
            scree=OFF_SCREE,
            patches=(0.35, 1.2, inf, inf),
            patch_size=110,
        ),
        companions=2.5,
        companion_spread=2.5,
    ),
    Community(
        "tussocks",
        (Member(REED, heights=(0.6, 1.2), skew=1.5),),
        density=45,
        habitat=Habitat(
            above_snow_line=(-inf, -inf, -1000, -800),
            slope=(0, 25),
            canopy=IN_THE_OPEN,
            scree=OFF_SCREE,
            patches=(0.65, 1.1, inf, inf),
            patch_size=45,
        ),
        clumping=0.5,
        companions=3,
        companion_spread=3.0,
        companion_heights=(0.7, 1.0),
    ),
    Community(
        "reed beds",
        (Member(REED, heights=(1.5, 2.7)),),
        density=260,
        habitat=STILL_SHALLOWS.replace(
            above_water=(-0.9, -0.6, 0.1, 0.9), patches=(0.55, 1.0), patch_size=38
        ),
        stunted=True,
        companions=6,
        companion_spread=1.2,
        companion_heights=(0.7, 1.0),
    ),
    Community(
        "shore willows",
        (Member(SHRUB, heights=(1.0, 5.0), skew=2),),
        density=260,
        habitat=BANKS.replace(above_water=(0.1, 0.2, 0.6, 1.6), patches=(0.4, 0.75), patch_size=38),
        companions=1,
        companion_spread=1.0,
    ),
    Community(
        "stream willows",
        (Member(SHRUB, heights=(1.0, 5.0), skew=4),),
        density=40,
        habitat=Habitat(wetness=(0.81, 0.83, inf, inf), scree=(0.0, 0.45), slope=(0, 20)),
        companions=2,
        companion_spread=2.0,
        companion_heights=(0.5, 0.9),
    ),
)

_STONES_AND_DEAD_WOOD = (
    Community(
        "forest floor",
        (Member(LOG, 0.45, (3, 12)), Member(BOULDER, 0.55, (0.2, 1.0), 3)),
        density=28,
        habitat=Habitat(canopy=IN_FOREST),
    ),
    Community(
        "rockfall",
        (Member(BOULDER, heights=(1.0, 5.0), skew=4),),
        density=3.5,
        habitat=Habitat(scree=(0.0, 0.5, 0.55, 1.1)),
        companions=2.5,
        companion_spread=4.0,
    ),
    Community(
        "erratics",
        (
            Member(BOULDER, 1.0, (0.6, 2.0), 2),
            Member(BOULDER, 1.0, (1.2, 3.6), 3, Habitat(patches=(0.0, 0.2), patch_size=110)),
        ),
        density=7,
        habitat=Habitat(
            above_snow_line=BELOW_TREE_LINE,
            slope=(0, 30),
            canopy=IN_THE_OPEN,
            patches=(-inf, -inf, -0.3, 1.3),
            patch_size=110,
        ),
        companions=2.5,
        companion_spread=2.8,
    ),
    Community(
        "shore stones",
        (Member(BOULDER, 1.0, (0.25, 1.75), 5), Member(LOG, 0.12, (5, 17))),
        density=330,
        habitat=Habitat(
            above_water=(-0.7, -0.4, 0.2, 0.9), patches=(-inf, -inf, 0.25, 0.6), patch_size=38
        ),
        companions=2,
        companion_spread=4.0,
        companion_heights=(0.3, 0.9),
    ),
    Community(
        "stream stones",
        (Member(BOULDER, heights=(0.3, 1.6), skew=5),),
        density=90,
        habitat=Habitat(wetness=(0.81, 0.83, inf, inf), scree=(0.45, 1.0), slope=(0, 20)),
        companions=2.5,
        companion_spread=3.5,
    ),
)

# Herbs, moss and ferns share the damp patches; bilberry and bare litter have the rest.
_UNDERGROWTH = (
    Undergrowth(TWIGS, 0, 0.45, (0.1, 0.22), odds=0.4, gloom=1.0),
    Undergrowth(WOOD_SORREL, 0, 0.55, (0.12, 0.22), odds=-1.0, damp=1.8, clumps=1.6),
    Undergrowth(MOSS, 1, 0.45, (0.1, 0.26), 2, odds=0.2, damp=0.7),
    Undergrowth(SHRUB, 1, 0.55, (0.18, 0.4), odds=-0.9, damp=-0.6, clumps=2.6),
    Undergrowth(FERN, 2, 0.45, (0.5, 1.1), odds=-0.8, damp=1.8, clumps=1.2),
    Undergrowth(SHRUB, 2, 0.55, (0.28, 0.6), odds=-0.5, damp=-0.6, clumps=2.2),
)

_HIGH_OR_STEEP = Habitat(above_snow_line=_HIGH_PASTURE, slope_lift=900)
_LAYERS = (
    GroundLayer("alpine turf", _HIGH_OR_STEEP, tint=(0.82, 0.67, 1.0), dryness=0.15),
    GroundLayer(
        "rushes",
        Habitat(patches=(0.68, 0.78, inf, inf), patch_size=70),
        tint=(0.72, 0.62, 0.7),
        beyond=50,
        dryness=0.14,
    ),
    GroundLayer(
        "dwarf shrubs",
        _HIGH_OR_STEEP.replace(patches=(0.5, 0.62, inf, inf), patch_size=70),
        tint=(0.5, 0.47, 0.65),
    ),
    beach((0.32, 0.29, 0.24)),
    *STRAND,
)

ALPINE = Biome(
    "alpine",
    (*_TREES, *_LOWER_PLANTS, *_STONES_AND_DEAD_WOOD),
    Woodland(fringe=0.55, gaps=0.1),
    layers=_LAYERS,
    ground=Ground(scars=0.35, terracettes=1.0, gullies=1.0, outcrops=0.8),
    meadow=Meadow(HAY_MEADOW),
    undergrowth=_UNDERGROWTH,
    stones=(*BARE_GROUND, FIELD_STONES, SHINGLE),
    fresh_waters=(water("glacial"), water("clear")),
)
