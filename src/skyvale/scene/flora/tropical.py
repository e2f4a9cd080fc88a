"""The plants of rain forest and of its shores."""

from __future__ import annotations

from skyvale.scene.flora.tables import forms, low_plant
from skyvale.scene.phenology import Phenology
from skyvale.scene.species import Bark, Foliage, Species

_PALM_BARK = Bark("ringed", (0.2, 0.175, 0.14), (0.17, 0.14, 0.1), (0.15, 0.16, 0.05))

PALM = Species(
    "palm",
    forms(
        "palm",
        "height width crown stem crook droop seed",
        [
            (17, 0.62, 0.2, 0.022, 0.5, 0.55, 100),
            (21, 0.48, 0.16, 0.018, 0.25, 0.65, 101),
            (13, 0.8, 0.26, 0.028, 0.95, 0.5, 102),
            (8, 1.2, 0.45, 0.048, 0.4, 0.45, 103),
        ],
        bark=_PALM_BARK,
        foliage=Foliage("pinnae", (0.075, 0.115, 0.026), seed=41),
    ),
    height=16,
    shade=0.5,
    give=1.5,
)

DWARF_PALM = Species(
    "dwarf palm",
    forms(
        "palm",
        "height width crown stem clumps splay seed",
        [(2.4, 2.3, 0.93, 0.05, 13, 42, 104), (5, 1.1, 0.4, 0.022, 14, 66, 105)],
        droop=0.42,
        bark=_PALM_BARK.replace(twig_color=(0.07, 0.1, 0.03)),
        foliage=Foliage("pinnae", (0.055, 0.105, 0.026), spray=(0.7, 0.9), seed=42),
    ),
    **low_plant(gloss=0.9),
)

BANANA = Species(
    "banana",
    forms(
        "palm",
        "height width crown stem clumps splay seed",
        [(4.5, 1.2, 0.52, 0.06, 11, 56, 106), (1.6, 2.0, 0.88, 0.05, 8, 40, 107)],
        crook=0.2,
        droop=0.36,
        bark=Bark("smooth", (0.11, 0.1, 0.045), (0.12, 0.16, 0.05), (0.12, 0.17, 0.05)),
        foliage=Foliage("paddle", (0.08, 0.145, 0.03), seed=43),
    ),
    **low_plant(gloss=0.9),
)

_PALE_BOLE = Bark("smooth", (0.095, 0.09, 0.062), (0.15, 0.135, 0.1), (0.07, 0.06, 0.044))
FIG = Species(
    "fig",
    forms(
        "forking",
        "height crowding width crown bole stem clumps seed",
        [
            (28, 0.8, 0.68, 0.42, 0.46, 0.028, 26, 108),
            (23, 0.6, 0.8, 0.55, 0.32, 0.032, 30, 109),
            (18, 0.1, 1.05, 0.84, 0.16, 0.05, 44, 110),
            (9, 0.5, 0.8, 0.74, 0.28, 0.018, 16, 111),
        ],
        leaf_area=2.8,
        bark=_PALE_BOLE,
        foliage=Foliage("leaves", (0.046, 0.092, 0.022), None, (0.66, 0.82), 0.17, 0.5, seed=44),
    ),
    height=25,
    crown_radius=0.42,
    shade=2.0,
    give=0.6,
)

KAPOK = Species(
    "kapok",
    forms(
        "forking",
        "height crowding width crown bole stem clumps seed",
        [(40, 0.7, 0.72, 0.24, 0.56, 0.034, 30, 112), (26, 0.5, 0.8, 0.36, 0.45, 0.026, 22, 113)],
        crook=0.45,
        leaf_area=2.8,
        bark=_PALE_BOLE.replace(top_color=(0.2, 0.185, 0.145)),
        foliage=Foliage(
            "leaves", (0.074, 0.118, 0.026), None, (0.72, 0.9), 0.15, 0.4, variants=1, seed=46
        ),
    ),
    height=36,
    crown_radius=0.4,
    give=0.5,
    phenology=Phenology((0.24, 0.2, 0.035), sheds=0.9, drought=1.0),
)

BROAD_BUSH = Species(
    "broad bush",
    forms(
        "thicket",
        "height width clumps seed",
        [(3.5, 1.5, 1, 114), (1.2, 3.4, 4, 115)],
        crown=0.92,
        leaf_area=2.8,
        bark=Bark("smooth", (0.085, 0.08, 0.045)),
        foliage=Foliage(
            "leaves", (0.06, 0.118, 0.026), None, (0.56, 0.66), 0.22, 0.6, variants=2, seed=47
        ),
    ),
    **low_plant(gloss=0.9),
)
