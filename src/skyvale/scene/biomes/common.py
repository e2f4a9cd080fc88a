"""Bands and communities that several biomes share."""

from __future__ import annotations

from math import inf

from skyvale.core.settings import Vector3
from skyvale.scene.biome import Community, Member
from skyvale.scene.flora.alpine import LOG, REED
from skyvale.scene.ground import GroundLayer
from skyvale.scene.habitat import Band, Habitat
from skyvale.scene.species import Species


def above(start: float, whole: float) -> Band:
    """A band that fades in between two values, and has no end."""
    return start, whole, inf, inf


def below(whole: float, end: float) -> Band:
    """A band that has no start, and fades out between two values."""
    return -inf, -inf, whole, end


IN_FOREST = above(0.4, 0.7)  # Bands of canopy.
IN_THE_OPEN = below(0.15, 0.35)
FOREST_EDGE = (0.0, 0.4, 0.6, 0.95)
OFF_SCREE = below(0.15, 0.35)
OFF_SAND = below(0.1, 0.4)
ON_SAND = above(0.35, 0.65)
BELOW_TREE_LINE = below(-650.0, -500.0)  # Of height above the snow line.

OPEN_GROUND = Habitat(
    above_snow_line=BELOW_TREE_LINE,
    slope=(0, 32),
    canopy=IN_THE_OPEN,
    scree=OFF_SCREE,
    sand=OFF_SAND,
)
# Level banks, which are fresh: those of a sea are not wet.
BANKS = Habitat(above_water=(0.1, 0.3, 1.2, 3.0), wetness=above(0.2, 0.5), sand=OFF_SAND)
# Reeds root in mud. Where there is gravel, a current or the surf has washed that away.
STILL_SHALLOWS = BANKS.replace(above_water=(-0.7, -0.4, 0.1, 0.5), scree=OFF_SCREE)

REED_BEDS = Community(
    "reed beds",
    (Member(REED, heights=(1.5, 2.7)),),
    density=160,
    habitat=STILL_SHALLOWS.replace(patches=(0.65, 1.0), patch_size=38),
    stunted=True,
    companions=4,
    companion_spread=1.2,
    companion_heights=(0.7, 1.0),
)
DRIFTWOOD = Community(
    "driftwood",
    (Member(LOG, heights=(1.5, 7), skew=2),),
    density=12,
    habitat=Habitat(above_water=(0.8, 1.2, 1.8, 2.4), sand=ON_SAND),
    clumping=0.6,
)
FLOOD_WOOD = DRIFTWOOD.replace(
    name="flood wood",
    density=30,
    habitat=Habitat(above_water=(-0.3, -0.1, 0.5, 1.0), scree=above(0.3, 0.6), slope=below(15, 25)),
)


def rockfall(stone: Species) -> Community:
    return Community(
        "rockfall",
        (Member(stone, heights=(0.8, 4.5), skew=4),),
        density=3.5,
        habitat=Habitat(scree=above(0.2, 0.6), slope=(8, 40), sand=OFF_SAND),
        clumping=0.4,
        companions=2.5,
        companion_spread=4.0,
    )


def shore_stones(stone: Species) -> Community:
    return Community(
        "shore stones",
        (Member(stone, heights=(0.2, 1.6), skew=5),),
        density=120,
        habitat=Habitat(
            above_water=(-0.7, -0.4, 0.2, 0.7),
            patches=below(0.2, 0.5),
            patch_size=38,
            sand=OFF_SAND,
        ),
        companions=2,
        companion_spread=4.0,
        companion_heights=(0.3, 0.9),
    )


def far_boulders(gentlest: float, patches: Band) -> GroundLayer:
    """They stand in for the `Stones`, which are sown only near the camera."""
    slope = gentlest, gentlest + 16, 44, 54
    habitat = Habitat(slope=slope, patches=patches, patch_size=55, sand=OFF_SAND)
    return GroundLayer(
        "far boulders", habitat, (0.1, 0.1, 0.1), grain="stipple", mottling=0.8, bedrock=0.8
    )


def beach(color: Vector3) -> GroundLayer:
    """The sand of a biome's beaches and dunes."""
    return GroundLayer(
        "sand",
        Habitat(sand=ON_SAND, slope=below(35, 42)),
        color,
        grain="ripples",
        relief=0.6,
        mottling=0.4,
        roughness=0.95,
    )


# What the sea leaves on a beach.
_BEACH = Habitat(sand=ON_SAND, slope=below(20, 30))
ON_SHINGLE = _BEACH.replace(above_water=below(3, 5), patches=above(0.65, 1.2), patch_size=33)
STRAND = (
    GroundLayer(
        "shingle",
        ON_SHINGLE,
        (0.2, 0.175, 0.14),
        grain="stones",
        relief=0.6,
        bedrock=0.5,
        stones=1,
    ),
    GroundLayer(
        "wrack",
        _BEACH.replace(above_water=(0.6, 0.9, 0.95, 1.5), patches=above(0.4, 1.0), patch_size=1.3),
        (0.05, 0.036, 0.018),
        grain="litter",
    ),
)
