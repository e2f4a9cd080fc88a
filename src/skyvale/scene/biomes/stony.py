"""The stones that several biomes share."""

from __future__ import annotations

from skyvale.scene.biomes.common import ON_SHINGLE, above, below
from skyvale.scene.habitat import Habitat
from skyvale.scene.stones import Stones

_TALUS = Habitat(slope=(7, 16, 42, 50))

SCREE = Stones(
    "scree", "scree", _TALUS, (0.06, 1.3), 1.9, 1.35, sorting=1.5, clumping=0.2, sunk=0.3, tumble=32
)
FALLEN_BLOCKS = Stones(
    "fallen blocks",
    "cliff foot",
    Habitat(slope=below(36, 44)),
    (0.5, 5.0),
    0.16,
    1.4,
    clumping=0.6,
    thickness=(0.45, 0.8),
    sunk=0.42,
    tumble=40,
)
SHATTERED_SLABS = Stones(
    "shattered slabs",
    "scree",
    Habitat(slope=below(8, 20), wetness=below(0.25, 0.5)),
    (0.06, 1.6),
    0.9,
    1.3,
    clumping=0.4,
    thickness=(0.15, 0.4),
    tumble=18,
)
COBBLES = Stones(
    "cobbles",
    "scree",
    Habitat(slope=below(8, 18), wetness=above(0.25, 0.5)),
    (0.06, 0.9),
    1.0,
    1.9,
    sorting=0.6,
    clumping=0.6,
    thickness=(0.35, 0.6),
    roundness=0.75,
    sunk=0.42,
    tumble=20,
    tint=(1.1, 1.1, 1.1),
    variety=1.0,
)
SHINGLE = COBBLES.replace(name="shingle", on="any", habitat=ON_SHINGLE, sizes=(0.06, 0.35))
LEDGES = Stones(
    "ledges",
    "rock",
    sizes=(0.25, 3.6),
    cover=2.6,
    clumping=0.45,
    thickness=(0.15, 0.35),
    roundness=0.0,
    sunk=0.58,
    tumble=5,
    is_bedded=True,
    variety=0.25,
)
# They stand only on walls, where no camera that is placed on the ground can be inside one.
BUTTRESSES = LEDGES.replace(
    name="buttresses", habitat=Habitat(slope=above(58, 68)), sizes=(3.6, 28.0), cover=1.5, sunk=0.72
)
CHIPS = Stones(
    "chips", "rock", Habitat(slope=below(35, 48)), (0.06, 0.7), 0.25, clumping=0.8, tumble=20
)
FIELD_STONES = Stones(
    "field stones",
    "soil",
    Habitat(slope=above(-4, 22), patches=above(0.55, 0.95), patch_size=55),
    (0.25, 1.8),
    0.05,
    0.9,
    clumping=1.0,
    roundness=0.3,
    sunk=0.5,
)

BARE_GROUND = SCREE, FALLEN_BLOCKS, SHATTERED_SLABS, COBBLES, LEDGES, BUTTRESSES, CHIPS
