"""The plants of lowland Europe and of the taiga."""

from __future__ import annotations

from skyvale.scene.flora.tables import forms, low_plant
from skyvale.scene.phenology import Phenology
from skyvale.scene.species import Bark, Foliage, Species

OAK = Species(
    "oak",
    forms(
        "forking",
        "height crowding width crown bole stem crook clumps leaf_area wear seed",
        [
            (19, 0.05, 1.1, 0.82, 0.2, 0.056, 0.9, 60, 3.7, 0.05, 40),
            (15, 0.1, 1.0, 0.76, 0.24, 0.052, 1.0, 36, 3.6, 0.3, 41),
            (24, 0.6, 0.62, 0.58, 0.34, 0.032, 0.75, 34, 3.2, 0.1, 42),
            (20, 0.45, 0.72, 0.7, 0.26, 0.034, 0.9, 40, 3.2, 0.0, 43),
            (8, 0.3, 0.74, 0.8, 0.24, 0.026, 0.8, 22, 3.4, 0.0, 44),
        ],
        bark=Bark("furrowed", (0.085, 0.07, 0.05), (0.082, 0.07, 0.052), (0.07, 0.06, 0.048)),
        foliage=Foliage(
            "leaves", (0.056, 0.094, 0.023), spray=(0.38, 0.48), leaf_length=0.085, seed=21
        ),
    ),
    height=19,
    crown_radius=0.42,
    shade=1.5,
    gloss=0.7,
    give=0.7,
    phenology=Phenology(
        (0.33, 0.2, 0.028),
        (0.3, 0.11, 0.022),
        (0.16, 0.075, 0.03),
        (0.2, 0.235, 0.035),
        leafing=0.6,
        turning=0.15,
    ),
)

BIRCH = Species(
    "birch",
    forms(
        "forking",
        "height crowding width crown bole droop crook clumps seed",
        [
            (18, 0.15, 0.46, 0.74, 0.36, 0.7, 0.4, 44, 45),
            (19, 0.7, 0.34, 0.56, 0.52, 0.5, 0.4, 30, 46),
            (11, 0.3, 0.44, 0.74, 0.34, 0.4, 0.6, 30, 47),
            (5, 0.3, 0.5, 0.8, 0.28, 0.15, 0.5, 20, 48),
        ],
        stem=0.018,
        leaf_area=4.6,
        bark=Bark("papery", (0.36, 0.35, 0.31), (0.52, 0.5, 0.45), (0.06, 0.04, 0.032)),
        foliage=Foliage(
            "leaves",
            (0.088, 0.13, 0.032),
            spray=(0.22, 0.44),
            leaf_length=0.05,
            leaf_width=0.5,
            seed=23,
        ),
    ),
    height=16,
    crown_radius=0.24,
    shade=0.9,
    give=1.3,
    phenology=Phenology(
        (0.62, 0.42, 0.035),
        (0.58, 0.3, 0.025),
        (0.3, 0.16, 0.04),
        (0.18, 0.26, 0.05),
        leafing=-0.6,
        turning=-0.4,
    ),
)

HAWTHORN = Species(
    "hawthorn",
    forms(
        "thicket",
        "height crowding width crown leaf_area seed",
        [
            (2.6, 0.2, 1.6, 0.95, 3.4, 50),
            (3.2, 0.2, 1.35, 0.92, 3.6, 51),
            (5, 0.2, 1.1, 0.8, 3.4, 52),
        ],
        crook=0.9,
        bark=Bark("scaly", (0.085, 0.072, 0.058)),
        foliage=Foliage(
            "leaves",
            (0.056, 0.092, 0.028),
            spray=(0.26, 0.34),
            leaf_length=0.05,
            variants=1,
            seed=25,
        ),
    ),
    height=3,
    label="shrub",
    crown_radius=0.6,
    shade=0.7,
    gloss=0.4,
    give=0.5,
    phenology=Phenology(
        (0.34, 0.21, 0.03),
        (0.25, 0.05, 0.022),
        (0.13, 0.055, 0.028),
        (0.11, 0.165, 0.03),
        (0.74, 0.72, 0.64),
        leafing=-0.8,
    ),
)

GORSE = Species(
    "gorse",
    forms(
        "thicket",
        "height width clumps wear seed",
        [(1.5, 3.2, 4, 0.3, 53), (0.8, 5.0, 7, 0.5, 54)],
        crown=0.95,
        bark=Bark("smooth", (0.1, 0.075, 0.05)),
        foliage=Foliage(
            "needles", (0.045, 0.066, 0.024), (0.17, 0.15, 0.02), (0.26, 0.36), variants=1, seed=26
        ),
    ),
    height=1.3,
    give=0.3,
    **low_plant(),
)

HEATHER = Species(
    "heather",
    forms(
        "thicket",
        "height width clumps seed",
        [(0.4, 7.0, 16, 55)],
        bark=Bark("smooth", (0.07, 0.05, 0.04)),
        foliage=Foliage(
            "needles", (0.055, 0.06, 0.03), (0.16, 0.085, 0.11), (0.16, 0.24), 0.012, None, 24, 1
        ),
        crown=0.95,
        leaf_area=1.8,
        wear=0.4,
    ),
    give=0.3,
    **low_plant(),
    phenology=Phenology(
        (0.13, 0.06, 0.04), None, (0.09, 0.052, 0.035), (0.06, 0.07, 0.03), sheds=0.0, leafing=0.5
    ),
)

FALLEN_LEAVES = Species(
    "fallen leaves",
    forms(
        "carpet",
        "height width seed",
        [(0.1, 15.0, 63)],
        foliage=Foliage("leaves", (0.058, 0.038, 0.02), None, (0.24, 0.28), 0.1, variants=1),
    ),
    label="ground",
    shade=0.0,
    gloss=0.2,
    give=0.0,
    phenology=Phenology(
        (0.3, 0.17, 0.025),
        (0.26, 0.09, 0.02),
        (0.13, 0.065, 0.028),
        (0.08, 0.047, 0.022),
        sheds=0.0,
        turning=0.5,
    ),
)

_TAIGA_NEEDLES = Foliage("needles", (0.036, 0.052, 0.028), (0.055, 0.076, 0.03), variants=1)
BLACK_SPRUCE = Species(
    "black spruce",
    forms(
        "spire",
        "height crowding width crown droop wear seed",
        [
            (20, 0.2, 0.24, 0.95, 0.9, 0.6, 56),
            (22, 0.7, 0.22, 0.76, 1.0, 0.9, 57),
            (15, 0.4, 0.2, 0.86, 0.8, 1.0, 58),
            (9, 0.1, 0.24, 0.88, 0.7, 1.0, 59),
            (3.5, 0.3, 0.46, 0.95, 0.2, 0.5, 60),
        ],
        bark=Bark("scaly", (0.09, 0.076, 0.064), twig_color=(0.07, 0.066, 0.055)),
        foliage=_TAIGA_NEEDLES,
    ),
    height=16,
    crown_radius=0.14,
    shade=1.7,
)

DEAD_TREE = Species(
    "dead tree",
    forms(
        "forking",
        "height crowding width bole stem seed",
        [(13, 0.4, 0.62, 0.32, 0.045, 61), (6, 0.1, 1.0, 0.2, 0.05, 62)],
        crown=0.6,
        crook=1.0,
        clumps=9,
        leaf_area=0.1,
        wear=0.8,
        bark=Bark("furrowed", (0.16, 0.145, 0.125), (0.22, 0.205, 0.18)),
        foliage=Foliage("twigs", (0.15, 0.135, 0.115), seed=4),
    ),
    shade=0.0,
    give=0.2,
)
