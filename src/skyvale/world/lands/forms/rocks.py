"""The linear albedos of weathered rock, and the debris that several lands share."""

from skyvale.world.lands.processes import Cones

BASALT = 0.085, 0.08, 0.078
BUFF_SANDSTONE = 0.4, 0.27, 0.15
CHALK = 0.62, 0.6, 0.54
DOLOMITE = 0.33, 0.28, 0.225
FLAGSTONE = 0.14, 0.128, 0.11
GNEISS = 0.165, 0.16, 0.148
GRANITE = 0.29, 0.275, 0.255
GRITSTONE = 0.17, 0.15, 0.12
LIMESTONE = 0.27, 0.266, 0.255
MUDSTONE = 0.2, 0.14, 0.115
ORANGE_SANDSTONE = 0.42, 0.19, 0.085
PINK_GRANITE = 0.31, 0.22, 0.17
RED_SANDSTONE = 0.33, 0.125, 0.062
RHYOLITE = 0.25, 0.18, 0.12
SLATE = 0.125, 0.13, 0.135

# How plainly each shows its beds, as `Terrain.bedding`.
BEDDING = {
    **dict.fromkeys((GRANITE, PINK_GRANITE, RHYOLITE), 0.05),
    **dict.fromkeys((BASALT, GNEISS), 0.35),
    **dict.fromkeys((CHALK, LIMESTONE, GRITSTONE), 0.6),
    **dict.fromkeys((DOLOMITE, BUFF_SANDSTONE, ORANGE_SANDSTONE, RED_SANDSTONE), 0.8),
    **dict.fromkeys((FLAGSTONE, MUDSTONE, SLATE), 1.0),
}
# What else lies in a stack of beds: cream, buff and red walls; maroon, olive and grey slopes.
WALLS = (0.52, 0.42, 0.3), (0.48, 0.31, 0.18), (0.5, 0.4, 0.29), (0.34, 0.12, 0.06)
SHALES = (0.2, 0.075, 0.052), (0.23, 0.19, 0.125), (0.25, 0.1, 0.055), (0.27, 0.21, 0.17)

TALUS = Cones(slope=34, catchment=(10, 160), depth=34, reach=260, scree=0.7, overgrown=400)
FANS = Cones(slope=7, catchment=(250, 1100), depth=30, reach=520, scree=0.1)
