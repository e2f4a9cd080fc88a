"""Hills, whose soil creeps faster than streams can cut it."""

from skyvale.world.lands.forms import rocks
from skyvale.world.lands.processes import (
    Bed,
    Beds,
    Cores,
    Creep,
    Floors,
    Form,
    Rock,
    Streams,
    Uplift,
)

_ROLLING = Streams(((16, 9), (200, 12), (600, 6.5), (1600, 1.8), (5000, 0.4), (20_000, 0.1)))
_STEEP = Streams(((16, 20), (150, 21), (500, 12), (1500, 3), (5000, 0.6), (20_000, 0.12)))
_LONG = Streams(((16, 11), (300, 13), (1000, 8), (2500, 2), (6000, 0.5), (20_000, 0.12)))
_LOWLAND = Uplift(river_slope=0.0012, contrast=0.3, rim=1.4)
_OUTCROPS = Rock(bare=25, joints=40, blocks=0.08, bedding=22, ledges=0.8, gullies=0)
_CRAGS = Cores(800, 0.18, 95, 34, rounded=0.8, lowest=130)

FORMS = (
    Form(
        "rolling farmland",
        (rocks.BUFF_SANDSTONE, rocks.LIMESTONE),
        _ROLLING,
        _LOWLAND,
        Creep(55),
        Floors(7000, 38),
        cores=_CRAGS,
        dip=(2, 10),
        rock=_OUTCROPS,
    ),
    Form(
        "limestone dales",
        (rocks.LIMESTONE,),
        _LONG,
        _LOWLAND,
        Creep(70, rills=(0.15, 0.2), hummocks=0.9),
        Floors(3200, 70),
        Beds(
            (
                Bed(40, 1.9),
                Bed(45, 0.7),
                Bed(16, 6),
                Bed(40, 1.6),
                Bed(25, 0.6),
                Bed(22, 7),
                Bed(50, 2),
            ),
            summits=0.12,
            above=0.3,
            buried=70,
        ),
        rock=_OUTCROPS._replace(blocks=0.2),
        snow=(-800, -700),
    ),
    Form(
        "steep wooded knolls",
        (rocks.GRITSTONE, rocks.SLATE),
        _STEEP,
        _LOWLAND,
        Creep(30, rills=(0.15, 0.3)),
        Floors(3500, 55),
        cores=_CRAGS._replace(share=0.3, height=42, lowest=200),
        dip=(10, 35),
        rock=_OUTCROPS._replace(bare=30),
    ),
    Form(
        "chalk downs",
        (rocks.CHALK,),
        _ROLLING,
        _LOWLAND._replace(folding=4),
        Creep(60, hummocks=0.25),
        Floors(6000, 35),
        Beds((Bed(95, 2),), summits=0.35, above=0.55, below=0.5),
        rock=_OUTCROPS._replace(bare=36),
    ),
    Form(
        "moors with tors",
        (rocks.GRANITE, rocks.GRITSTONE),
        _LONG,
        _LOWLAND,
        Creep(90, rills=(0.25, 0.3), hummocks=1.1),
        Floors(3500, 45),
        cores=Cores(380, 0.3, 75, 32, rounded=0.8, lowest=280),
        dip=(0, 5),
        rock=_OUTCROPS._replace(joints=26, blocks=0.35, bare=24),
        snow=(-620, -480),
    ),
    Form(
        "karst cones",
        (rocks.LIMESTONE,),
        _ROLLING,
        _LOWLAND._replace(contrast=0.2),
        Creep(48),
        Floors(5000, 40),
        cores=Cores(470, 0.7, 360, 135, rounded=0.4, lowest=60),
        dip=(0, 8),
        rock=Rock(bare=44, joints=70, blocks=0.2, bedding=50, ledges=0.4),
    ),
)
