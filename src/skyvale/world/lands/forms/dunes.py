"""Sand seas, in dry basins. Their inner square is finer, so that crests stay sharp."""

from skyvale.world.lands.forms import rocks
from skyvale.world.lands.processes import Barchans, Creep, Dunes, Form, Rock, Streams, Uplift

_PLAYA = Streams(((16, 1.6), (200, 1.4), (800, 0.8), (2500, 0.25), (8000, 0.06)))
_ERG = Form(
    "",
    (rocks.RHYOLITE, rocks.BUFF_SANDSTONE, rocks.DOLOMITE),
    _PLAYA,
    Uplift(river_slope=0.0003, rim=1),
    Creep(60, rills=(0, 1), hummocks=0.3),
    dip=(5, 25),
    rock=Rock(rubble=0.9),
    snow=(-3500, -3500),
    cell=2,
)
_RANGES = _ERG.uplift._replace(rim=22, basin=9000)

FORMS = (
    _ERG._replace(
        name="great ridges with dunes on their backs",
        dunes=(
            Dunes(640, 92, sinuosity=0.36, lobes=0.9, forks=0.7, peaked=0.7),
            Dunes(170, 13, turn=50, sinuosity=0.35, cover=0.6, forks=0.9),
        ),
        sand_sheet=3,
    ),
    _ERG._replace(
        name="barchans on gravel",
        uplift=_RANGES._replace(basin=12_000),
        dunes=(Dunes(210, 20, sinuosity=0.45, lobes=0.8, cover=0.3, peaked=0.1),),
        barchans=(Barchans(290, 0.55), Barchans(110, 0.2)),
    ),
    _ERG._replace(
        name="transverse ridges under a range",
        uplift=_RANGES,
        dunes=(
            Dunes(520, 36, turn=55, brink=0.5, sinuosity=0.4, summits=0.9, peaked=0.8),
            Dunes(150, 20, sinuosity=0.4, forks=0.9, peaked=0.6),
        ),
        sand_sheet=2,
    ),
    _ERG._replace(
        name="linear dunes",
        dunes=(
            Dunes(
                760,
                72,
                brink=0.5,
                sinuosity=0.15,
                lobes=0.4,
                summits=0.35,
                forks=0.2,
                peaked=1,
                corridors=0.4,
            ),
            Dunes(110, 8, turn=70, cover=0.35, forks=0.9),
        ),
    ),
    _ERG._replace(
        name="star dunes",
        uplift=_RANGES._replace(rim=14, basin=14_000),
        dunes=(
            Dunes(900, 100, brink=0.5, lobes=0.7, summits=0.8, peaked=1),
            Dunes(560, 62, turn=70, brink=0.5, lobes=0.8, summits=0.7, forks=0.8, peaked=1),
            Dunes(170, 13, turn=130, cover=0.55, forks=0.9),
        ),
    ),
    _ERG._replace(
        name="crescents that join in chains",
        dunes=(
            Dunes(230, 30, sinuosity=0.5, lobes=0.85, summits=0.7, cover=0.85, peaked=0.3),
            Dunes(60, 3.5, turn=-40, cover=0.5, forks=0.9),
        ),
        sand_sheet=1,
    ),
)
