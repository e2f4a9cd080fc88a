"""Coasts. Streams run to a shore that lay further out, and waves have cut the land back."""

from skyvale.world.lands.forms import rocks
from skyvale.world.lands.processes import (
    Bed,
    Beds,
    Creep,
    Floors,
    Form,
    Rock,
    Shore,
    Streams,
    Uplift,
)

_DOWNS = Streams(((16, 9), (200, 11), (600, 6), (1600, 1.6), (5000, 0.35), (20_000, 0.1)))
_STEEP = Streams(((16, 20), (150, 20), (500, 11), (1500, 3), (5000, 0.6), (20_000, 0.12)))
_RANGE = Streams(((16, 33), (150, 31), (600, 20), (1800, 6), (5000, 1.2), (20_000, 0.2)))
_OFFSHORE = Uplift(river_offset=(800, 1200), contrast=0.25, size=6000)
_CLIFFS = Rock(bare=36, joints=55, blocks=0.2, bedding=28, ledges=0.6, gullies=0.05)

FORMS = (
    Form(
        "headlands, coves and beaches",
        (rocks.GRITSTONE, rocks.PINK_GRANITE, rocks.GRANITE),
        _DOWNS,
        _OFFSHORE,
        Creep(45, hummocks=0.9),
        Floors(3000, 18),
        dip=(15, 40),
        rock=_CLIFFS,
        shore=Shore(bays=2000, coves=85, cliff=68, bevel=0.3, beach=20, stacks=0.2, sunk=14),
    ),
    Form(
        "chalk cliffs",
        (rocks.CHALK,),
        _DOWNS,
        _OFFSHORE,
        Creep(70, hummocks=0.25),
        Floors(3000, 15),
        dip=(0, 3),
        rock=_CLIFFS._replace(ledges=0.2, blocks=0.1),
        shore=Shore(bays=3600, coves=35, cliff=80, bevel=0.02, beach=40, stacks=0.06, sunk=8),
    ),
    Form(
        "mountains over the sea",
        (rocks.GRITSTONE, rocks.BASALT, rocks.RHYOLITE),
        _RANGE,
        _OFFSHORE._replace(river_offset=(500, 900)),
        Creep(22, rills=(0.3, 0.8), hummocks=0.8),
        Floors(1200, 50),
        dip=(20, 45),
        rock=_CLIFFS._replace(bare=40, joints=80, bedding=60),
        shore=Shore(bays=2400, coves=60, cliff=62, bevel=0.4, beach=10, stacks=0.15, sunk=50),
        snow=(-900, -600),
    ),
    Form(
        "a low plateau with stacks",
        (rocks.BUFF_SANDSTONE, rocks.ORANGE_SANDSTONE),
        _STEEP,
        _OFFSHORE,
        Creep(40),
        Floors(2500, 20),
        Beds((Bed(60, 0.5),), summits=0.36, above=0.12),
        rock=_CLIFFS._replace(bedding=16),
        shore=Shore(bays=1700, coves=75, cliff=80, bevel=0.04, beach=50, stacks=0.4, sunk=10),
    ),
    Form(
        "sandy bays and drowned valleys",
        (rocks.GRANITE, rocks.PINK_GRANITE),
        _STEEP._replace(uneven=0.15),
        _OFFSHORE._replace(contrast=0.35),
        Creep(40, hummocks=0.9),
        Floors(2500, 40),
        dip=(20, 50),
        rock=_CLIFFS._replace(bare=30, ledges=0.2),
        shore=Shore(bays=3000, coves=50, cliff=50, bevel=0.45, beach=110, stacks=0.08, sunk=60),
    ),
    Form(
        "high dark cliffs",
        (rocks.FLAGSTONE, rocks.BASALT),
        _STEEP,
        _OFFSHORE._replace(river_offset=(1200, 1600)),
        Creep(70, hummocks=0.8),
        Floors(2000, 30),
        Beds((Bed(150, 1),), summits=0.5, above=0.45),
        dip=(0, 4),
        rock=_CLIFFS._replace(joints=75, bedding=45, ledges=0.7),
        shore=Shore(bays=1800, coves=95, cliff=79, bevel=0.06, beach=-90, stacks=0.14),
        snow=(-650, -550),
    ),
)
