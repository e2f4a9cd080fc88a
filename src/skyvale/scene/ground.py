"""What a biome's ground is made of. Colours are linear albedos."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Frozen,
    Vector2,
    Vector3,
    flag,
    instance_of,
    name_text,
    number,
    one_of,
    optional,
    setting,
    vector,
)
from skyvale.scene.color import linear_color
from skyvale.scene.habitat import Habitat

GRAINS = "smooth", "stones", "litter", "rock", "ripples", "stipple"


@dataclass(eq=False)
class GroundLayer(Frozen):
    """Something that lies on the ground within a `habitat`: give either a `color` or a `tint`.

    A colour is a surface of its own, such as sand or peat. It covers turf, forest floor, scree,
    rock and the layers before it, and lies under snow and streams.

    Attributes:
        name: What it is.
        habitat: Where it lies.
        color: Its albedo.
        tint: A factor on the colour of the turf, for heath or rushes that are seen from afar.
        grain: The relief of a colour: "smooth", "stones", "litter", "rock", "ripples", which
            lie across the scene's wind, or "stipple". That is no sheet but dots with shadows,
            which stand in for far bushes or boulders, and lie over all other layers.
        relief: Scales that relief.
        mottling: How much its brightness varies from place to place, in stops.
        roughness: From 0, a mirror, to 1.
        grass: The share of the meadow's blades and of the undergrowth that grows through a colour.
        label: A colour's class in `frame.labels`: a built-in one, or one of your own.
        beyond: Metres from the camera at which it starts to show, if it stands in for plants.
        dryness: From -1 to 1: how much greener or more straw-coloured the grass of a tint is.
            Unlike the tint, it shows in the blades too.
        bedrock: The share of a colour that is the terrain's `rock_color`, as for its dust.
        is_soil: Whether a colour lies only where turf would, so that rock and scree stay bare.
        stones: The share of the biome's `Stones` that show through a colour.
    """

    name: str = setting(name_text)
    habitat: Habitat = setting(instance_of(Habitat), default_factory=Habitat)
    color: Vector3 | None = setting(optional(linear_color), None)
    tint: Vector3 | None = setting(optional(linear_color), None)
    grain: str = setting(one_of(*GRAINS), "smooth")
    relief: float = setting(number(0.0, 4.0), 1.0)
    mottling: float = setting(number(0.0, 4.0), 0.4)
    roughness: float = setting(number(0.0, 1.0), 0.85)
    grass: float = setting(number(0.0, 1.0), 0.0)
    label: str = setting(name_text, "ground")
    beyond: float = setting(number(0.0), 0.0)
    dryness: float = setting(number(-1.0, 1.0), 0.0)
    bedrock: float = setting(number(0.0, 1.0), 0.0)
    is_soil: bool = setting(flag, False)
    stones: float = setting(number(0.0, 1.0), 0.0)

    def __post_init__(self) -> None:
        if (self.color is None) == (self.tint is None):
            raise SkyvaleError(f"the ground layer '{self.name}' needs either a color or a tint")
        of_a_color = (
            "grain",
            "relief",
            "mottling",
            "roughness",
            "grass",
            "label",
            "bedrock",
            "is_soil",
            "stones",
        )
        for name in of_a_color if self.tint else ("dryness",):
            if getattr(self, name) != getattr(GroundLayer, name):
                other = "color" if self.tint else "tint"
                raise SkyvaleError(f"GroundLayer.{name} goes with a {other}")
        super().__post_init__()


@dataclass(eq=False)
class Ground(Frozen):
    """The materials that follow from a terrain's slope, height, maps and water.

    Attributes:
        soil: Earth among scree.
        mud: Earth where turf gives out.
        moss: What grows on that earth, and on a forest's floor.
        litter: The rest of a forest's floor.
        far_forest: Crowns, where the ground stands in for them.
        silt: A lake's bed.
        stream: Deep running water.
        foam: White water.
        snow: Clean snow.
        old_snow: A factor on snow that has melted down to its dirt.
        stain: A factor on rock where it has weathered.
        lichen: The pale crusts on rock and stones.
        lichen_share: From 0 to 1, how much of them there is, and of dark ones.
        mean: The open turf from afar, as it lights what stands on it or faces it.
        steepest_soil: The rise per metre past which rock is bare: low down, and at the snow line.
        turf_thins: Metres below the snow line from which turf is thinner and drier.
        turf_ends: Metres below the snow line from which it gives way to scree.
        scars: From 0 to 1, how much bare earth breaks the turf.
        terracettes: From 0 to 1, how plainly grassy slopes are cut into small steps.
        gullies: From 0 to 2, how deeply slopes are shaded with gullies and rills that the heights
            lack. Their beds are wetter or stonier, and the ribs between them drier.
        outcrops: From 0 to 2, how readily hard beds break through the soil of a slope.
    """

    soil: Vector3 = setting(linear_color, (0.208, 0.144, 0.096))
    mud: Vector3 = setting(linear_color, (0.055, 0.046, 0.03))
    moss: Vector3 = setting(linear_color, (0.04, 0.056, 0.015))
    litter: Vector3 = setting(linear_color, (0.07, 0.052, 0.029))
    far_forest: Vector3 = setting(linear_color, (0.018, 0.027, 0.013))
    silt: Vector3 = setting(linear_color, (0.16, 0.15, 0.11))
    stream: Vector3 = setting(linear_color, (0.012, 0.042, 0.04))
    foam: Vector3 = setting(linear_color, (0.42, 0.48, 0.48))
    snow: Vector3 = setting(linear_color, (0.83, 0.84, 0.86))
    old_snow: Vector3 = setting(linear_color, (0.56, 0.52, 0.47))
    stain: Vector3 = setting(linear_color, (1.42, 1.2, 0.92))
    mean: Vector3 = setting(linear_color, (0.085, 0.1, 0.045))
    steepest_soil: Vector2 = setting(vector(2), (1.25, 0.8))
    turf_thins: float = setting(number(0.0), 700.0)
    turf_ends: float = setting(number(0.0), 330.0)
    lichen: Vector3 = setting(linear_color, (0.3, 0.31, 0.23))
    lichen_share: float = setting(number(0.0, 1.0), 0.6)
    scars: float = setting(number(0.0, 1.0), 0.0)
    terracettes: float = setting(number(0.0, 1.0), 0.0)
    gullies: float = setting(number(0.0, 2.0), 0.0)
    outcrops: float = setting(number(0.0, 2.0), 0.0)
