"""The flowers and seeding grasses of the built-in biomes."""

from __future__ import annotations

from skyvale.scene.meadow import Herb

# fmt: off
HAY_MEADOW = (
    Herb(
        "buttercup", drift=0, share=0.62, tallness=1.45, parts=5, spread=(0.95, 1.1),
        part_length=0.0085, radii=(0.0016, 0.005), blur_radius=0.008, turn=0.4, flatness=0.6,
        core_radius=0.003, stamens=26, nod=0.5, stem_radius=0.0007,
    ),
    Herb(
        "hawkbit", drift=0, share=0.38, tallness=1.2, parts=34, spread=(0.8, 1.55),
        part_length=0.015, radii=(0.001, 0.0016), blur_radius=0.01, flatness=0.6, core_radius=0.004,
        stamens=20, nod=0.5,
    ),
    Herb(
        "ox-eye daisy", drift=1, share=0.62, tallness=1.45, parts=21, spread=(1.42, 1.62),
        part_length=0.02, radii=(0.0015, 0.003), blur_radius=0.013, turn=8 / 21, flatness=0.7,
        core_radius=0.0068, stamens=60, nod=0.7,
    ),
    Herb(
        "caraway", drift=1, share=0.38, tallness=1.65, parts=15, spread=(0.0, 0.8),
        part_length=0.0065, radii=(0.0002, 0.0012), blur_radius=0.011, pedicel=(0.03, 0.038),
        bunch=16, nod=0.15, stem_radius=0.0012,
    ),
    Herb(
        "cranesbill", drift=2, share=0.62, tallness=1.35, parts=5, spread=(1.15, 1.3),
        part_length=0.012, radii=(0.001, 0.0056), blur_radius=0.011, turn=0.4, flatness=0.6,
        core_radius=0.0025, stamens=8, nod=1.0,
    ),
    Herb(
        "meadow clary", drift=2, share=0.38, tallness=1.55, parts=24, spread=(0.5, 0.9),
        part_length=0.0105, radii=(0.001, 0.0015), blur_radius=0.006, pedicel=(0.0, 0.004), bunch=4,
        along=0.21, arch=0.07,
    ),
    Herb(
        "red clover", drift=3, share=0.62, tallness=1.1, parts=70, spread=(0.1, 2.0),
        part_length=0.012, radii=(0.0018, 0.0009), blur_radius=0.011, core_radius=0.01,
        core_tissue="rust", nod=0.3,
    ),
    Herb(
        "bistort", drift=3, share=0.38, tallness=1.6, parts=90, spread=(0.5, 1.4),
        part_length=0.006, radii=(0.0012, 0.0012), blur_radius=0.005, along=0.06, arch=0.07,
    ),
    Herb(
        "oat grass", share=0.55, tallness=2.0, parts=22, spread=(0.2, 0.7), part_length=0.008,
        radii=(0.001, 0.0003), blur_radius=0.003, pedicel=(0.004, 0.036), bunch=3, along=0.2,
        leaves=0, arch=0.24, stem_radius=0.0006, stem_tissue="seed",
    ),
    Herb(
        "foxtail", share=0.38, tallness=1.85, parts=60, spread=(0.3, 0.5), part_length=0.006,
        radii=(0.0008, 0.0001), blur_radius=0.003, bunch=4, along=0.09, leaves=1, arch=0.13,
        stem_radius=0.0007,
    ),
    Herb(
        "sorrel", tissue="rust", share=0.07, tallness=1.9, parts=28, spread=(0.2, 0.6),
        part_length=0.005, radii=(0.0004, 0.001), blur_radius=0.003, pedicel=(0.002, 0.034),
        bunch=5, along=0.27, arch=0.08, stem_tissue="rust",
    ),
)
# fmt: on

_BY_NAME = {each.name: each for each in HAY_MEADOW}


def _like(model: str, name: str, **changes: object) -> Herb:
    return _BY_NAME[model].replace(name=name, **changes)


BOG = (
    _like("red clover", "cotton grass", drift=0, part_length=0.018, core_tissue="seed", leaves=1),
    _like("bistort", "fireweed", drift=1, tallness=2.0, part_length=0.011, along=0.22, leaves=8),
    _like("buttercup", "tormentil", drift=2, tallness=1.0),
    _like("caraway", "Labrador tea", drift=3, tallness=1.2),
    _like("oat grass", "hair grass"),
    _like("foxtail", "sedge", tissue="rust", along=0.05, tallness=1.4),
)
DRY_GRASSLAND = (
    _like("hawkbit", "balsamroot", drift=0, part_length=0.02),
    _like("caraway", "yarrow", drift=1, tallness=1.3),
    _like("meadow clary", "lupin", drift=2, tallness=1.3),
    _like("bistort", "paintbrush", drift=3, tallness=1.2),
    _like("oat grass", "feather grass", part_length=0.03, radii=(0.0006, 0.0002), arch=0.42),
    _like("foxtail", "wheatgrass", along=0.14),
)
TROPICAL_GRASSLAND = (
    _like("hawkbit", "wedelia", drift=0, tallness=1.0),
    _like("cranesbill", "morning glory", drift=2, tallness=1.0, part_length=0.02),
    _like("oat grass", "guinea grass", along=0.3, leaves=3),
    _like("foxtail", "cogon grass", along=0.2),
)
