"""The plants and stones of steppe and desert."""

from __future__ import annotations

from skyvale.scene.flora.tables import forms, low_plant
from skyvale.scene.phenology import Phenology
from skyvale.scene.species import Bark, Foliage, Species

_DUST = (0.17, 0.135, 0.095)  # It gathers where moss would.
_GREY_WOOD = Bark("furrowed", (0.13, 0.11, 0.088), moss=_DUST)

ACACIA = Species(
    "acacia",
    forms(
        "forking",
        "height crowding width crown bole stem crook clumps seed",
        [
            (10, 0.1, 1.55, 0.24, 0.2, 0.05, 0.55, 34, 70),
            (12, 0.3, 1.2, 0.3, 0.32, 0.042, 0.7, 22, 71),
            (7, 0.1, 1.5, 0.3, 0.1, 0.045, 0.7, 20, 72),
            (3.5, 0.2, 1.3, 0.42, 0.12, 0.035, 0.8, 12, 73),
        ],
        leaf_area=1.9,
        bark=Bark("furrowed", (0.085, 0.066, 0.05), (0.11, 0.085, 0.06), moss=_DUST),
        foliage=Foliage(
            "leaves", (0.076, 0.1, 0.036), None, (0.38, 0.46), 0.04, 0.36, variants=1, seed=31
        ),
    ),
    crown_radius=0.6,
    shade=0.45,
    gloss=0.3,
    give=0.6,
    phenology=Phenology(
        (0.2, 0.17, 0.045), None, (0.19, 0.13, 0.06), (0.09, 0.13, 0.04), sheds=0.85, drought=0.9
    ),
)

JUNIPER = Species(
    "juniper",
    forms(
        "forking",
        "height width crown clumps wear seed",
        [(4.5, 1.05, 0.88, 24, 0.1, 74), (3.5, 1.3, 0.76, 13, 0.5, 75)],
        bole=0.1,
        stem=0.085,
        crook=1.0,
        leaf_area=3.2,
        bark=_GREY_WOOD,
        foliage=Foliage("needles", (0.056, 0.07, 0.034), spray=(0.3, 0.38), variants=1, seed=32),
    ),
    crown_radius=0.5,
    shade=0.6,
    gloss=0.2,
    give=0.3,
)

SAGE = Species(
    "sage",
    forms(
        "thicket",
        "height width clumps wear seed",
        [(1.1, 1.5, 1, 0.2, 76), (0.8, 3.0, 3, 0.35, 77), (0.5, 1.7, 1, 0.4, 78)],
        crown=0.92,
        crook=1.0,
        leaf_area=2.2,
        bark=_GREY_WOOD,
        foliage=Foliage(
            "leaves", (0.135, 0.16, 0.12), None, (0.17, 0.25), 0.03, 0.32, variants=1, seed=33
        ),
    ),
    height=0.8,
    give=0.4,
    **low_plant(gloss=0.1),
)

CREOSOTE = Species(
    "creosote",
    forms(
        "thicket",
        "height width crown wear seed",
        [(1.9, 1.4, 0.78, 0.2, 79), (1.1, 1.7, 0.88, 0.4, 80)],
        crook=0.45,
        leaf_area=1.4,
        bark=Bark("smooth", (0.12, 0.105, 0.088), moss=_DUST),
        foliage=Foliage(
            "leaves", (0.078, 0.1, 0.038), None, (0.2, 0.32), 0.024, 0.45, variants=1, seed=34
        ),
    ),
    height=1.5,
    **low_plant(),
)

DRY_BRUSH = Species(
    "dry brush",
    forms(
        "thicket",
        "height width clumps seed",
        [(0.7, 1.6, 1, 81), (0.4, 1.9, 1, 82)],
        leaf_area=1.3,
        bark=Bark("smooth", (0.2, 0.17, 0.13), moss=_DUST),
        foliage=Foliage("twigs", (0.19, 0.16, 0.12), spray=(0.26, 0.34), seed=35),
    ),
    give=0.2,
    **low_plant(gloss=0.0),
)

BUNCH_GRASS = Species(
    "bunch grass",
    forms(
        "sheaf",
        "height width clumps splay wear seed",
        [(0.7, 0.6, 2, 42, 0.6, 83), (0.4, 0.9, 3, 52, 0.8, 84)],
        bark=Bark("smooth", (0.3, 0.24, 0.12)),
        foliage=Foliage("tussock", (0.11, 0.11, 0.05), (0.29, 0.235, 0.135), seed=36),
    ),
    **low_plant(gloss=0.2),
    phenology=Phenology(
        (0.24, 0.18, 0.08),
        None,
        (0.21, 0.165, 0.1),
        (0.07, 0.1, 0.035),
        sheds=0.0,
        leafing=-0.8,
        drought=0.7,
    ),
)

SAGUARO = Species(
    "saguaro",
    forms(
        "columns",
        "height width stem clumps seed",
        [
            (9, 0.24, 0.062, 5, 85),
            (7, 0.28, 0.072, 3, 86),
            (6, 0.3, 0.08, 4, 87),
            (4.5, 0.3, 0.1, 2, 88),
            (2.5, 0.3, 0.15, 1, 89),
        ],
        bark=Bark("ribbed", (0.115, 0.125, 0.06), (0.105, 0.14, 0.062), moss=(0.13, 0.1, 0.06)),
    ),
    height=7,
    shade=0.0,
)

PRICKLY_PEAR = Species(
    "prickly pear",
    forms(
        "sheaf",
        "height width clumps splay seed",
        [(0.9, 1.4, 2, 40, 90)],
        bark=_GREY_WOOD,
        foliage=Foliage("pads", (0.115, 0.16, 0.075), seed=37),
    ),
    give=0.0,
    **low_plant(),
)

YUCCA = Species(
    "yucca",
    forms(
        "palm",
        "height width crown stem splay wear seed",
        [(0.9, 1.9, 0.9, 0.14, 62, 0.1, 91), (2.4, 0.62, 0.3, 0.1, 90, 0.3, 92)],
        clumps=64,
        droop=0.04,
        bark=Bark("scaly", (0.17, 0.135, 0.085), twig_color=(0.14, 0.15, 0.07), moss=_DUST),
        foliage=Foliage("sword", (0.12, 0.16, 0.085), spray=(0.1, 2.2)),
    ),
    give=0.1,
    **low_plant(),
)

ROCK = Species(
    "rock",
    forms(
        "boulder",
        "width depth seed",
        [(2.4, 1.8, 93), (3.4, 2.4, 94), (1.9, 1.7, 95)],
        height=1.0,
        bark=Bark(
            "stone",
            (0.22, 0.21, 0.2),
            moss=(0.17, 0.15, 0.13),
            lichen=(0.28, 0.28, 0.26),
            stone_lichen=(0.15, 0.14, 0.13),
        ),
    ),
    label="boulder",
    is_bedrock=True,
)
