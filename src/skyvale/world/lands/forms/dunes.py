"""Sand seas, in dry basins. Their inner square is finer, so that crests stay sharp."""

from skyvale.world.lands.forms import rocks
from skyvale.world.lands.processes import (
    Creep,
    Dunes,
    Form,
    Rock,
    Streams,
    Uplift,
)

_PLAYA = Streams(((16, 1.6), (200, 1.4), (800, 0.8), (2500, 0.25), (8000, 0.06)))
_ERG = Form(
    "",
    (rocks.RHYOLITE, rocks.BUFF_SANDSTONE, rocks.RED_SANDSTONE),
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
            Dunes(820, 85, brink=0.7, sinuosity=0.2, peaked=0.7),
            Dunes(130, 9, turn=35, sinuosity=0.16),
        ),
        sand_sheet=3,
    ),
    _ERG._replace(
        name="barchans on gravel",
        uplift=_RANGES._replace(basin=12_000),
        dunes=(Dunes(260, 30, sinuosity=0.3, lobes=0.9, supply=0.2, forks=0.1, peaked=0),),
    ),
    _ERG._replace(
        name="transverse ridges under a range",
        uplift=_RANGES,
        dunes=(
            Dunes(900, 22, turn=20, brink=0.55, peaked=0),
            Dunes(190, 19, sinuosity=0.2, lobes=1.1, forks=0.75, peaked=0.45),
        ),
        sand_sheet=2,
    ),
    _ERG._replace(
        name="linear dunes",
        dunes=(
            Dunes(640, 62, brink=0.5, sinuosity=0.1, lobes=0.55, forks=0.15, peaked=1),
            Dunes(95, 5, turn=60, sinuosity=0.2),
        ),
    ),
    _ERG._replace(
        name="star dunes",
        uplift=_RANGES._replace(rim=14, basin=14_000),
        dunes=(
            Dunes(1000, 95, brink=0.5, sinuosity=0.16, lobes=0.7, supply=0.8, peaked=1),
            Dunes(620, 52, turn=70, brink=0.5, sinuosity=0.18, lobes=0.8, peaked=1),
            Dunes(150, 9, turn=130, sinuosity=0.2),
        ),
    ),
    _ERG._replace(
        name="crescents that join in chains",
        dunes=(
            Dunes(330, 34, sinuosity=0.25, lobes=0.8, supply=0.68, peaked=0.2),
            Dunes(70, 3.5, turn=-25, sinuosity=0.2),
        ),
    ),
)
