"""The flowers and seed heads of a hay meadow."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of
from skyvale.scene.settings import Array, Vector2

_PLANTS = "render/grass/plants.wgsl"


class Herb(NamedTuple):
    """A stem with a head of like parts (petals, florets or spikelets) in a spiral. Metres."""

    tissue: str
    tallness: float  # The stem's length, in lengths of a blade.
    parts: int
    spread: Vector2  # Radians from the stem's direction, of the highest part and of the lowest.
    part_length: float
    radii: Vector2  # Of a part, at its foot and at its end.
    blur_radius: float  # Of the one dab that stands for the head from afar.
    pedicel: Vector2 = (0.0, 0.0)  # The stalk of the highest part and of the lowest.
    bunch: int = 1  # Parts on each pedicel.
    along: float = 0.0  # The share of the stem that bears parts.
    turn: float = 0.382  # From one part to the next.
    flatness: float = 0.0  # 1 for a petal, which is thin from the side.
    core_radius: float = 0.0
    core_tissue: str = "stem"
    stamens: int = 0
    leaves: int = 3  # On the stem.
    nod: float = 0.0  # How far the head may turn from the stem's direction.
    arch: float = 0.1
    stem_radius: float = 0.0009
    stem_tissue: str = "stem"


# Two of each colour of drift, then two grasses and sorrel.
# fmt: off
HERBS = {
    "buttercup": Herb(
        "yellow", 1.45, 5, (0.95, 1.1), 0.0085, (0.0016, 0.005), 0.008,
        turn=0.4, flatness=0.6, core_radius=0.003, stamens=26, nod=0.5, stem_radius=0.0007,
    ),
    "hawkbit": Herb(
        "yellow", 1.2, 34, (0.8, 1.55), 0.015, (0.001, 0.0016), 0.01,
        flatness=0.6, core_radius=0.004, stamens=20, nod=0.5,
    ),
    "ox-eye daisy": Herb(
        "white", 1.45, 21, (1.42, 1.62), 0.02, (0.0015, 0.003), 0.013,
        turn=8 / 21, flatness=0.7, core_radius=0.0068, stamens=60, nod=0.7,
    ),
    "caraway": Herb(
        "white", 1.65, 15, (0.0, 0.8), 0.0065, (0.0002, 0.0012), 0.011,
        pedicel=(0.03, 0.038), bunch=16, nod=0.15, stem_radius=0.0012,
    ),
    "cranesbill": Herb(
        "violet", 1.35, 5, (1.15, 1.3), 0.012, (0.001, 0.0056), 0.011,
        turn=0.4, flatness=0.6, core_radius=0.0025, stamens=8, nod=1.0,
    ),
    "meadow clary": Herb(
        "violet", 1.55, 24, (0.5, 0.9), 0.0105, (0.001, 0.0015), 0.006, bunch=4,
        pedicel=(0.0, 0.004), along=0.21, arch=0.07,
    ),
    "red clover": Herb(
        "pink", 1.1, 70, (0.1, 2.0), 0.012, (0.0018, 0.0009), 0.011,
        core_radius=0.01, core_tissue="rust", nod=0.3,
    ),
    "bistort": Herb(
        "pink", 1.6, 90, (0.5, 1.4), 0.006, (0.0012, 0.0012), 0.005, along=0.06, arch=0.07,
    ),
    "oat grass": Herb(
        "seed", 2.0, 22, (0.2, 0.7), 0.008, (0.001, 0.0003), 0.003, bunch=3,
        pedicel=(0.004, 0.036), along=0.2, arch=0.24, stem_radius=0.0006, stem_tissue="seed",
        leaves=0,
    ),
    "foxtail": Herb(
        "seed", 1.85, 60, (0.3, 0.5), 0.006, (0.0008, 0.0001), 0.003,
        bunch=4, leaves=1, along=0.09, arch=0.13, stem_radius=0.0007,
    ),
    "sorrel": Herb(
        "rust", 1.9, 28, (0.2, 0.6), 0.005, (0.0004, 0.001), 0.003, bunch=5,
        pedicel=(0.002, 0.034), along=0.27, arch=0.08, stem_tissue="rust",
    ),
}
# fmt: on


def herb_table() -> Array:
    """`HERBS` as an array of WGSL's `Herb`."""
    tissues = constants_of(_PLANTS, "TISSUE_")
    table = np.zeros(len(HERBS), struct_type(f"{_PLANTS}:Herb"))
    for name, column in zip(Herb._fields, zip(*HERBS.values(), strict=True), strict=True):
        table[name] = [tissues[x] for x in column] if name.endswith("tissue") else column
    return table
