"""Level beds of hard and soft rock, cut by a river in a dry land."""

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

_DEEP = Streams(((16, 31), (200, 29), (700, 20), (1800, 7), (5000, 1.6), (20_000, 0.2)))
_WINDING = _DEEP._replace(winding=0.26, bends=1100)
_PLATEAU = Uplift(river_offset=(0, 700), river_slope=0.0012, contrast=0.15)
_WALLS = Rock(bare=47, joints=85, blocks=0.2, bedding=30, ledges=0.5, gullies=0.16, rubble=0.9)
_ARID = Creep(26, rills=(0.3, 0.6), hummocks=0.4)
_TALUS = rocks.TALUS._replace(slope=33, depth=24, reach=170, scree=1.4, overgrown=0)
_NO_SNOW = -2200, -2200

FORMS = (
    Form(
        "a great stepped canyon",
        (rocks.RED_SANDSTONE, rocks.ORANGE_SANDSTONE),
        _DEEP,
        _PLATEAU,
        _ARID,
        Floors(1500, 60),
        Beds(
            (
                *(Bed(70, 6), Bed(60, 1.2), Bed(100, 8), Bed(80, 1.1), Bed(12, 0.3)),
                *(Bed(35, 5), Bed(45, 1.2), Bed(30, 5), Bed(50, 1.1), Bed(150, 8)),
                *(Bed(110, 1.15), Bed(25, 0.2), Bed(50, 6)),
            ),
            summits=0.2,
            above=0.04,
            below=1.5,
            colorful=0.85,
        ),
        rock=_WALLS,
        cones=(_TALUS,),
        snow=_NO_SNOW,
    ),
    Form(
        "buttes on a plain",
        (rocks.ORANGE_SANDSTONE, rocks.RED_SANDSTONE),
        _DEEP._replace(uneven=0.15),
        _PLATEAU._replace(contrast=0.1, size=5000, rim=0.85, basin=6000),
        _ARID._replace(reach=45),
        Floors(1500, 60),
        Beds(
            (Bed(22, 1), Bed(150, 10), Bed(75, 1.3), Bed(10, 5), Bed(35, 0.8), Bed(20, 0.25)),
            summits=0.015,
            above=0.06,
            below=0.06,
            colorful=0.85,
        ),
        Cores(1400, 0.7, 950, 700, rounded=0, lowest=200),
        rock=_WALLS._replace(blocks=0.26, ledges=0.25),
        cones=(_TALUS,),
        snow=_NO_SNOW,
    ),
    Form(
        "a winding gorge",
        (rocks.ORANGE_SANDSTONE, rocks.BUFF_SANDSTONE),
        _WINDING,
        _PLATEAU._replace(river_offset=(0, 200)),
        _ARID,
        Floors(1600, 70),
        Beds(
            (Bed(30, 0.7), Bed(130, 8), Bed(40, 1.2), Bed(45, 6), Bed(45, 1.2), Bed(30, 5)),
            summits=0.72,
            above=0.06,
            below=0.9,
            colorful=0.85,
        ),
        rock=_WALLS,
        cones=(_TALUS,),
        snow=_NO_SNOW,
    ),
    Form(
        "mesas over a bench",
        (rocks.RED_SANDSTONE, rocks.MUDSTONE),
        _WINDING._replace(winding=0.18),
        _PLATEAU,
        _ARID._replace(reach=32),
        Floors(1600, 60),
        Beds(
            (Bed(115, 9), Bed(120, 1.25), Bed(14, 5), Bed(45, 0.9), Bed(16, 0.06), Bed(45, 8)),
            summits=0.16,
            above=0.04,
            below=0.7,
            colorful=0.85,
        ),
        rock=_WALLS,
        cones=(_TALUS,),
        snow=_NO_SNOW,
    ),
    Form(
        "sheer walls over a flat floor",
        (rocks.ORANGE_SANDSTONE, rocks.BUFF_SANDSTONE),
        _DEEP,
        _PLATEAU._replace(river_offset=(0, 300)),
        _ARID._replace(reach=42),
        Floors(1600, 110),
        Beds(
            (Bed(130, 1.7), Bed(30, 0.6), Bed(340, 7), Bed(120, 1.1)),
            summits=0.42,
            above=0.2,
            below=0.4,
            colorful=0.85,
        ),
        rock=_WALLS._replace(joints=170, blocks=0.22, bedding=55, ledges=0.3),
        cones=(_TALUS,),
        snow=_NO_SNOW,
    ),
    Form(
        "badlands under a cap",
        (rocks.BUFF_SANDSTONE, rocks.DOLOMITE, rocks.MUDSTONE),
        Streams(((16, 38), (70, 30), (250, 12), (900, 3), (3000, 0.7), (20_000, 0.1))),
        _PLATEAU,
        Creep(13, rills=(0.45, 0.45), hummocks=0.3),
        Floors(1500, 18),
        Beds(
            (Bed(22, 5), Bed(55, 1.2), Bed(9, 4), Bed(45, 1.1), Bed(7, 4)),
            summits=0.22,
            above=0.05,
            below=0.7,
            colorful=0.85,
        ),
        rock=_WALLS._replace(bare=52, joints=40, blocks=0.1, bedding=16, gullies=0.2),
        snow=_NO_SNOW,
    ),
)
