"""Ranges, where uplift is so fast that streams leave slopes as steep as the rock can stand."""

from skyvale.world.lands.forms import rocks
from skyvale.world.lands.processes import Bed, Beds, Creep, Floors, Form, Rock, Streams, Uplift

_ALPINE = Streams(((16, 44), (120, 40), (500, 31), (1400, 15), (4000, 3.5), (20_000, 0.4)))
_BROAD = Streams(((16, 40), (200, 36), (900, 27), (2200, 11), (5000, 2.5), (20_000, 0.3)))
_WORN = Streams(((16, 29), (200, 30), (800, 23), (2200, 7), (6000, 1.2), (20_000, 0.2)))
_DEBRIS = rocks.FANS, rocks.TALUS

FORMS = (
    Form(
        "horns and glacial troughs",
        (rocks.GNEISS, rocks.SLATE, rocks.GRANITE),
        _ALPINE,
        creep=Creep(22, rills=(0.3, 0.9), hummocks=1.2),
        floors=Floors(600, 330, basins=28),
        beds=Beds((Bed(450, 1.15),), summits=0.2, above=1.25, below=0.9),
        dip=(20, 40),
        rock=Rock(joints=150, blocks=0.13, bedding=130, ledges=0.35),
        cones=_DEBRIS,
        snow=(450, 800),
    ),
    Form(
        "dolomite towers",
        (rocks.DOLOMITE, rocks.LIMESTONE),
        _BROAD,
        Uplift(contrast=0.25, size=6000),
        Creep(38, rills=(0.3, 0.8), hummocks=1.4),
        Floors(900, 250),
        Beds(
            (Bed(170, 2.6), Bed(50, 0.9), Bed(260, 3.4), Bed(40, 0.8), Bed(200, 2.8), Bed(220, 1)),
            summits=0.035,
            above=0.8,
            below=0.6,
        ),
        dip=(2, 8),
        rock=Rock(joints=130, blocks=0.26, bedding=70, ledges=0.6),
        cones=(rocks.TALUS._replace(depth=55, scree=0.9),),
        snow=(100, 350),
    ),
    Form(
        "wooded ridges and gorges",
        (rocks.SLATE, rocks.GRITSTONE, rocks.RHYOLITE),
        Streams(((16, 39), (150, 36), (600, 25), (1800, 9), (5000, 2.2), (20_000, 0.4))),
        Uplift(rim=1.25),
        Creep(16, rills=(0.4, 0.8), hummocks=0.8),
        Floors(900, 40),
        dip=(25, 50),
        rock=Rock(bare=42),
        snow=(-150, 150),
    ),
    Form(
        "tilted beds",
        (rocks.LIMESTONE, rocks.MUDSTONE, rocks.DOLOMITE),
        _BROAD,
        Uplift(contrast=0.25, size=7000, folding=4),
        Creep(35, rills=(0.3, 0.7), hummocks=1),
        Floors(800, 380, basins=30),
        Beds((Bed(350, 1.35),), summits=0.22, above=1.5, below=0.8),
        dip=(12, 28),
        rock=Rock(bare=35, joints=110, blocks=0.09, bedding=150, ledges=0.75),
        cones=_DEBRIS,
        snow=(50, 300),
    ),
    Form(
        "granite walls and domes",
        (rocks.GRANITE, rocks.PINK_GRANITE),
        _BROAD,
        Uplift(river_offset=(0, 900)),
        Creep(65, rills=(0.05, 0.3), hummocks=1.5),
        Floors(1300, 230, basins=25),
        Beds((Bed(200, 1.1), Bed(520, 2.5), Bed(160, 0.9)), summits=0.42, above=0.7, below=0.5),
        dip=(35, 60),
        rock=Rock(bare=35, joints=260, blocks=0.14, bedding=200, ledges=0.15, gullies=0.03),
        cones=(rocks.TALUS._replace(scree=0.45),),
        snow=(-150, 150),
    ),
    Form(
        "a snowy range over a basin",
        (rocks.GNEISS, rocks.GRANITE, rocks.SLATE),
        _ALPINE._replace(uneven=0.12),
        Uplift(river_offset=(1500, 2600), contrast=0.3, size=12_000, folding=3),
        Creep(26, rills=(0.3, 1), hummocks=1.2),
        Floors(1100, 420, basins=28),
        Beds((Bed(400, 0.9),), summits=0.4, above=1.2, below=0.4),
        dip=(30, 55),
        rock=Rock(joints=190, blocks=0.15, bedding=160, ledges=0.25),
        cones=_DEBRIS,
        snow=(800, 1100),
    ),
    Form(
        "old highlands with corries",
        (rocks.GRITSTONE, rocks.PINK_GRANITE, rocks.BASALT),
        _WORN,
        creep=Creep(60, rills=(0.15, 0.7), hummocks=1.8),
        floors=Floors(900, 170, basins=28),
        beds=Beds((Bed(330, 1.75),), summits=0.1, above=0.5, below=0.8),
        dip=(3, 14),
        rock=Rock(bare=33, joints=70, bedding=45, ledges=0.7),
        cones=(rocks.TALUS._replace(depth=20, scree=0.5),),
        snow=(-80, 120),
    ),
)
