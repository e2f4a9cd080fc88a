"""Plains, where uplift has all but stopped."""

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

_LEVEL = Streams(
    ((16, 2), (200, 2.4), (800, 1.3), (2500, 0.35), (8000, 0.09), (30_000, 0.04)),
    winding=0.2,
    bends=700,
)
_SWELLING = _LEVEL._replace(slopes=((16, 4), (250, 5), (900, 2.4), (2500, 0.6), (8000, 0.12)))
_OPEN = Uplift(river_slope=0.0008, contrast=0.3, rim=3, basin=14_000)
_OUTCROPS = Rock(bare=24, joints=45, blocks=0.2, bedding=18, ledges=0.7, rubble=0.6)
_SMOOTH = Creep(70, hummocks=0.35)

FORMS = (
    Form(
        "long swells",
        (rocks.BUFF_SANDSTONE,),
        _SWELLING,
        _OPEN._replace(folding=3, rim=2),
        _SMOOTH._replace(reach=110),
        Floors(14_000, 8),
        rock=_OUTCROPS,
    ),
    Form(
        "inselbergs",
        (rocks.PINK_GRANITE, rocks.GRANITE),
        _LEVEL._replace(uneven=0.2),
        _OPEN._replace(river_slope=0.0003, rim=1.5),
        _SMOOTH,
        Floors(20_000, 5),
        cores=Cores(2000, 0.5, 640, 260, rounded=0.8, lowest=12),
        dip=(20, 50),
        rock=_OUTCROPS._replace(joints=75, blocks=0.3, ledges=0.2),
    ),
    Form(
        "river terraces",
        (rocks.BUFF_SANDSTONE, rocks.LIMESTONE),
        _SWELLING,
        _OPEN._replace(river_offset=(0, 700)),
        Creep(40, rills=(0.2, 0.4), hummocks=0.3),
        Floors(16_000, 14),
        Beds(
            (Bed(16, 3.5), Bed(3, 0.15), Bed(11, 4), Bed(2, 0.12), Bed(6, 3)),
            summits=0.45,
            above=0.25,
            below=0.3,
            buried=45,
        ),
        rock=_OUTCROPS._replace(blocks=0.05),
    ),
    Form(
        "a basin under far ranges",
        (rocks.RHYOLITE, rocks.GNEISS),
        _LEVEL,
        _OPEN._replace(rim=15, basin=9000),
        _SMOOTH._replace(reach=45, rills=(0.1, 1)),
        Floors(12_000, 8),
        dip=(10, 30),
        rock=Rock(rubble=0.5),
        snow=(-1700, -1400),
    ),
    Form(
        "prairie with buttes",
        (rocks.BUFF_SANDSTONE, rocks.MUDSTONE),
        _SWELLING._replace(uneven=0.16),
        _OPEN._replace(river_slope=0.0004, contrast=0.2, rim=0.9),
        Creep(45, rills=(0.15, 0.6), hummocks=0.4),
        Floors(12_000, 8),
        Beds((Bed(20, 9), Bed(50, 2), Bed(14, 0.8)), summits=0.0, above=0.05, below=0.4),
        Cores(2200, 0.4, 800, 210, rounded=0, lowest=25),
        rock=_OUTCROPS,
    ),
    Form(
        "a flood plain to the horizon",
        (rocks.LIMESTONE,),
        _LEVEL,
        _OPEN._replace(river_offset=(0, 600), rim=2, basin=18_000),
        _SMOOTH,
        Floors(60_000, 9),
        rock=_OUTCROPS,
    ),
)
