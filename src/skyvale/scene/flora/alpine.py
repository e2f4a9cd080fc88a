"""The plants and stones of mountain forest. Other biomes use them too."""

from __future__ import annotations

from typing import Any

from skyvale.scene.flora.tables import forms, low_plant
from skyvale.scene.phenology import Phenology
from skyvale.scene.species import Bark, Foliage, Growth, Species

_SPRUCE_BARK = Bark("scaly", (0.108, 0.083, 0.064), (0.1, 0.068, 0.048), (0.062, 0.052, 0.04))
_SPRUCE_NEEDLES = Foliage("needles", (0.041, 0.059, 0.027), (0.07, 0.096, 0.032))
_CULM = Bark("smooth", (0.2, 0.17, 0.08))
_FOREST_FLOOR: dict[str, Any] = {"label": "ground", "gloss": 0.0, "shade": 0.0}

SPRUCE = Species(
    "spruce",
    forms(
        "spire",
        "height crowding width crown droop wear seed",
        [
            (28, 0.1, 0.44, 0.97, 0.8, 0.4, 0),
            (21, 0.1, 0.54, 0.98, 0.35, 0.2, 1),
            (32, 0.3, 0.34, 0.92, 1.0, 0.6, 2),
            (25, 0.3, 0.42, 0.84, 0.9, 1.0, 3),
            (30, 0.8, 0.39, 0.62, 0.7, 0.5, 4),
            (23, 0.7, 0.47, 0.72, 0.4, 0.3, 5),
            (33, 0.9, 0.31, 0.56, 1.0, 0.9, 6),
            (11, 0.4, 0.56, 0.98, 0.2, 0.3, 7),
            (3.2, 0.4, 0.72, 0.97, 0.0, 0.0, 8),
        ],
        bark=_SPRUCE_BARK,
        foliage=_SPRUCE_NEEDLES,
        hanging_foliage=_SPRUCE_NEEDLES.replace(
            spray=(0.3, 0.62), fork_angle=25, variants=1, seed=2
        ),
    ),
    height=27,
    crown_radius=0.2,
    shade=1.7,
)

PINE = Species(
    "pine",
    forms(
        "padded",
        "height crowding width crown seed",
        [
            (22, 0.5, 0.42, 0.44, 9),
            (18, 0.1, 0.54, 0.62, 10),
            (25, 0.9, 0.36, 0.36, 11),
            (5, 0.4, 0.7, 0.88, 12),
        ],
        bark=Bark("plated", (0.12, 0.092, 0.075), (0.22, 0.12, 0.062), (0.1, 0.07, 0.048)),
        foliage=Foliage("tufts", (0.052, 0.07, 0.034), seed=3),
    ),
    height=21,
    crown_radius=0.22,
    shade=1.1,
)

BEECH = Species(
    "beech",
    forms(
        "forking",
        "height crowding width crown bole stem clumps leaf_area seed",
        [
            (24, 0.2, 0.66, 0.86, 0.22, 0.036, 64, 6.6, 13),
            (17, 0.1, 0.8, 0.88, 0.16, 0.04, 56, 6.0, 14),
            (27, 0.9, 0.46, 0.56, 0.42, 0.024, 44, 4.2, 15),
            (7, 0.4, 0.62, 0.86, 0.22, 0.02, 26, 4.5, 16),
        ],
        crook=0.4,
        droop=0.05,
        bark=Bark("smooth", (0.125, 0.125, 0.1), (0.15, 0.142, 0.12), (0.075, 0.066, 0.054)),
        foliage=Foliage(
            "leaves", (0.068, 0.108, 0.028), spray=(0.38, 0.5), leaf_length=0.075, seed=5
        ),
    ),
    height=22,
    crown_radius=0.34,
    shade=1.5,
    phenology=Phenology(
        (0.44, 0.25, 0.03),
        (0.38, 0.115, 0.02),
        (0.2, 0.075, 0.025),
        (0.16, 0.235, 0.045),
        sheds=0.97,
    ),
)

LARCH = Species(
    "larch",
    forms(
        "sweeping",
        "height crowding width crown seed",
        [(26, 0.3, 0.44, 0.82, 17), (29, 0.85, 0.36, 0.52, 18), (13, 0.3, 0.52, 0.92, 19)],
        bark=_SPRUCE_BARK.replace(texture="furrowed"),
        foliage=Foliage("strands", (0.072, 0.094, 0.036), seed=11),
    ),
    height=25,
    crown_radius=0.22,
    shade=1.1,
    phenology=Phenology(
        (0.47, 0.32, 0.04),
        (0.45, 0.24, 0.03),
        (0.3, 0.14, 0.04),
        (0.125, 0.185, 0.055),
        leafing=-0.5,
        turning=0.2,
    ),
)

_WEATHERED = Bark("scaly", (0.1, 0.088, 0.072), (0.105, 0.094, 0.08), (0.11, 0.098, 0.082))
SNAG = Species("snag", (Growth("snag", 22, 0.5, _WEATHERED, seed=20),), height=20, shade=0.0)

SHRUB = Species(
    "shrub",
    forms(
        "bush",
        "height crowding width seed",
        [(3.0, 0.3, 1.3, 21), (1.4, 0.3, 1.9, 22), (0.35, 0.8, 9.0, 23)],  # The last is bilberry.
        bark=Bark("smooth", (0.09, 0.075, 0.058)),
        foliage=Foliage(
            "leaves", (0.056, 0.086, 0.032), spray=(0.3, 0.4), leaf_length=0.055, variants=1, seed=7
        ),
    ),
    height=2.2,
    label="shrub",
    crown_radius=0.7,
    shade=0.7,
    gloss=0.35,
    phenology=Phenology(
        (0.2, 0.04, 0.025),
        (0.27, 0.16, 0.03),
        (0.14, 0.05, 0.03),
        (0.095, 0.145, 0.035),
        leafing=-0.5,
        turning=-0.3,
    ),
)

FERN = Species(
    "fern",
    forms(
        "rosette",
        "height crowding clumps splay seed",
        [(0.7, 0.5, 3, 50, 24), (0.7, 0.5, 2, 75, 25)],
        bark=Bark("smooth", (0.07, 0.09, 0.03)),
        foliage=Foliage("frond", (0.058, 0.09, 0.03), seed=8),
    ),
    **low_plant(),
    phenology=Phenology(
        (0.3, 0.2, 0.04),
        (0.24, 0.1, 0.03),
        (0.16, 0.075, 0.032),
        sheds=0.0,
        leafing=0.6,
        turning=-0.7,
    ),
)

BOULDER = Species(
    "boulder",
    forms(
        "boulder",
        "width depth seed",
        [(2.6, 2.0, 31), (2.2, 1.9, 32), (3.2, 2.2, 33), (2.4, 1.8, 34)],
        height=1.0,
        bark=Bark("stone", (0.14, 0.137, 0.125)),
    ),
    label="boulder",
)

LOG = Species(
    "log",
    forms(
        "log",
        "height crowding width seed",
        [(10, 0.5, 0.044, 37), (5, 0.5, 0.068, 38)],
        bark=Bark("fallen", (0.12, 0.095, 0.07)),
    ),
    height=9,
)

REED = Species(
    "reed",
    forms(
        "sheaf",
        "height crowding width clumps splay wear seed",
        [(2.3, 0.1, 3.4 / 2.3, 48, 9.09, 0.12, 28)],
        bark=_CULM,
        foliage=Foliage("reeds", (0.076, 0.11, 0.034), seed=13),
    )
    + forms(  # Tussocks of rushes and of hair grass.
        "sheaf",
        "height crowding width clumps wear seed",
        [(0.8, 0.1, 2.5, 6, 0.1, 29), (0.9, 0.1, 1.6 / 0.9, 4, 0.55, 30)],
        bark=_CULM,
        foliage=Foliage("tussock", (0.042, 0.07, 0.022), seed=15),
    ),
    height=2.2,
    **low_plant(),
    phenology=Phenology(
        (0.24, 0.17, 0.05), None, (0.22, 0.155, 0.075), (0.1, 0.15, 0.035), sheds=0.0, leafing=0.8
    ),
)

_SORREL_LEAVES = Foliage("trefoils", (0.06, 0.102, 0.036), seed=12)
_STALK = Bark("smooth", (0.07, 0.08, 0.03))
WOOD_SORREL = Species(
    "wood sorrel",
    (Growth("carpet", 0.16, 0.5, _STALK, _SORREL_LEAVES, width=9.375, seed=26),),
    **low_plant(),
)

_ROTTING = Bark("scaly", (0.07, 0.058, 0.04), (0.09, 0.072, 0.05), (0.125, 0.1, 0.072))
TWIGS = Species("twigs", (Growth("litter", 0.2, 0.5, _ROTTING, seed=27),), **_FOREST_FLOOR)

MOSS = Species(
    "moss",
    forms(
        "cushion",
        "height crowding width depth seed",
        [(0.2, 0.5, 7.5, 5.5, 35), (0.2, 0.5, 5.5, 4.5, 36)],
        bark=Bark("moss", (0.085, 0.105, 0.03)),
    ),
    **_FOREST_FLOOR,
)
