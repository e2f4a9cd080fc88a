"""Rain forest under a closed canopy, with bananas in its gaps and palms along its shores."""

from __future__ import annotations

from skyvale.scene.biome import Biome, Community, Member, Undergrowth, Woodland
from skyvale.scene.biomes.common import (
    BANKS,
    DRIFTWOOD,
    FLOOD_WOOD,
    FOREST_EDGE,
    IN_FOREST,
    OPEN_GROUND,
    above,
    beach,
    rockfall,
    shore_stones,
)
from skyvale.scene.biomes.herbs import TROPICAL_GRASSLAND
from skyvale.scene.biomes.stony import BARE_GROUND, FIELD_STONES
from skyvale.scene.flora.alpine import BOULDER, FERN, LOG
from skyvale.scene.flora.northern import DEAD_TREE, FALLEN_LEAVES
from skyvale.scene.flora.tropical import BANANA, BROAD_BUSH, DWARF_PALM, FIG, KAPOK, PALM
from skyvale.scene.grass import Grass
from skyvale.scene.ground import Ground
from skyvale.scene.habitat import Habitat
from skyvale.scene.meadow import Meadow
from skyvale.scene.phenology import Climate
from skyvale.scene.water import water

_PLANTS = (
    Community(
        "canopy",
        (
            Member(FIG, 1.0, (19, 33)),
            Member(FIG, 0.15, (10, 19)),
            Member(KAPOK, 0.3, (21, 31)),
            Member(KAPOK, 0.06, (38, 50)),
            Member(PALM, 0.3, (22, 34)),
            Member(PALM, 0.5, (14, 25), habitat=Habitat(wetness=above(0.4, 0.8))),
            Member(DEAD_TREE, 0.015, (18, 30)),
        ),
        density=58,
        habitat=Habitat(canopy=above(0.25, 0.85)),
        age_spread=0.15,
        stunted=True,
    ),
    Community(
        "shore palms",
        (Member(PALM, 1.0, (7, 22)), Member(DWARF_PALM, 0.3, (2, 4)), Member(BROAD_BUSH, 0.5)),
        density=170,
        habitat=Habitat(above_water=(1.2, 2.0, 8, 14), sand=(0.01, 0.08, 0.6, 0.98)),
        clumping=0.4,
    ),
    Community(
        "palm groves",
        (Member(PALM, 1.0, (8, 22)), Member(FIG, 0.1, (9, 20))),
        density=4,
        habitat=OPEN_GROUND.replace(patches=above(0.3, 1.0), patch_size=110),
        companions=2,
        companion_spread=0.4,
        companion_heights=(0.5, 1.0),
    ),
    Community(
        "understorey",
        (Member(FIG, 0.6, (4, 11)), Member(DWARF_PALM, 1.0, (3, 8)), Member(LOG, 0.2, (5, 16))),
        density=36,
        habitat=Habitat(canopy=IN_FOREST),
    ),
    Community(
        "forest edge",
        (
            Member(BROAD_BUSH, 1.0, (1.5, 5.5)),
            Member(BANANA, 0.6, (2.5, 6)),
            Member(FIG, 0.3, (4, 14)),
            Member(DWARF_PALM, 0.4, (2, 7)),
            Member(PALM, 0.2, (7, 18)),
        ),
        density=115,
        habitat=Habitat(canopy=FOREST_EDGE),
        clumping=0.3,
    ),
    Community(
        "riverside",
        (Member(BROAD_BUSH, 1.0, (1.2, 4.5)), Member(BANANA, 0.5, (2, 5)), Member(DWARF_PALM, 0.5)),
        density=80,
        habitat=BANKS,
    ),
)

_UNDERGROWTH = (
    Undergrowth(FALLEN_LEAVES, 0, 1.0, (0.09, 0.15), odds=0.25, gloom=0.5),
    Undergrowth(FERN, 1, 0.6, (0.5, 1.0), odds=-0.5, damp=0.8, clumps=1.4),
    Undergrowth(BANANA, 1, 0.4, (0.5, 1.3), odds=-0.4, damp=0.6, clumps=1.0),
    Undergrowth(BROAD_BUSH, 2, 0.5, (0.7, 2.2), 2, odds=0.0, clumps=1.4),
    Undergrowth(DWARF_PALM, 2, 0.5, (1.2, 3.2), odds=0.0, damp=0.4, clumps=0.6),
)

TROPICAL = Biome(
    "tropical",
    (*_PLANTS, rockfall(BOULDER), shore_stones(BOULDER), DRIFTWOOD, FLOOD_WOOD),
    Woodland(
        cover=0.75,
        on_slopes=0.6,
        by_water=0.2,
        steepest=72,
        scrub=0.4,
        from_sea=0,
        fringe=0.3,
        gaps=0.05,
    ),
    Grass(height=0.38, dryness=0.08, flowers=0.06, seed_heads=0.3, color=(0.08, 0.15, 0.028)),
    (beach((0.54, 0.44, 0.29)),),
    Ground(
        scars=0.25,
        gullies=1.2,
        outcrops=0.3,
        terracettes=0.4,
        soil=(0.2, 0.09, 0.045),
        mud=(0.1, 0.05, 0.026),
        moss=(0.052, 0.046, 0.018),
        litter=(0.075, 0.046, 0.024),
        far_forest=(0.018, 0.036, 0.011),
        silt=(0.3, 0.26, 0.18),
        mean=(0.05, 0.08, 0.025),
        steepest_soil=(1.9, 0.9),
    ),
    Meadow(TROPICAL_GRASSLAND),
    _UNDERGROWTH,
    warmth=3000,
    rain=1.0,
    stones=(*BARE_GROUND, FIELD_STONES),
    fresh_waters=(water("green"), water("silty")),
    sea_water=water("tropical"),
    climate=Climate(
        27, 3, 2400, dryness=(0.3, 0.5, 0.55, 0.3, 0, 0, 0, 0, 0, 0, 0, 0.1), latitude=10
    ),
)
