"""How thickly and how far blades and stalks are drawn."""

from __future__ import annotations

import math
from typing import NamedTuple

from skyvale.render.options import Options
from skyvale.render.view import Pose
from skyvale.scene.grass import Grass
from skyvale.scene.settings import Vector2

_MOST_REACH = 62.0  # Tiles; a plant's name has 7 bits for each side.
_MOST_GRIDS = 8
_HAY = Grass()


class _Budget(NamedTuple):
    density: float  # The share of `Grass.density` that is drawn.
    blades: float  # Blades a square metre, times the distance squared, per sample of focal length.
    stalks: float
    shortest: float  # The height in samples at which blades end.


_BUDGETS = {
    "low": _Budget(0.3, 19.0, 3.0, 3.5),
    "medium": _Budget(1.0, 60.0, 11.0, 2.5),
    "high": _Budget(1.5, 90.0, 16.0, 2.0),
}
_STALKS_A_SQUARE_METRE = 110.0


class Stand(NamedTuple):
    """WGSL's `Stand`."""

    corner: Vector2
    tile: float
    reach: float
    tiles: tuple[int, int]
    grids: int
    is_stalks: bool


def sample_width(options: Options) -> float:
    """The side of the square that one of a pixel's samples stands for."""
    samples = options.supersample
    if samples == 1 and options.antialiasing == "msaa4":
        samples = 2  # Its four samples share their shading.
    return max(1 / math.sqrt(samples), 0.25)


def blade_breadth(grass: Grass, options: Options) -> float:
    """Metres. Where fewer blades are drawn than grow, they are broader."""
    return 0.0055 * math.sqrt(grass.height / _HAY.height / _BUDGETS[options.quality].density)


def plan_stands(grass: Grass, options: Options, pose: Pose, altitude: float) -> tuple[Stand, Stand]:
    """The blades and the stalks, for a camera `altitude` metres above the ground."""
    budget = _BUDGETS[options.quality]
    focal = pose.focal / sample_width(options)
    farthest = grass.height * focal / budget.shortest
    bounds = _view_bounds(pose, options.drawn_size)

    # From above, fewer blades stand behind each other, and fewer are near.
    fullness = focal * min(max(altitude / 2.5, 1.0), 4.0) * _HAY.height / max(grass.height, 0.15)

    def stand(density: float, full: float, far: float, is_stalks: bool) -> Stand:
        """`density` near by, thinning as `far` ÷ distance² if that was `full`."""
        tile = 8 / math.sqrt(0.75 * density)  # Coarser grids add a third to the finest.
        metres = math.sqrt(far * fullness / max(density, full))
        reach = min(metres / 0.85 / tile, _MOST_REACH)
        grids = min(max(math.ceil(math.log2(farthest / (reach * tile))) + 1, 1), _MOST_GRIDS)
        margin = 2 * grass.height / tile + 1  # Plants lean into view.
        low_x, low_z, high_x, high_z = (min(side * reach + margin, reach + 1) for side in bounds)
        tiles = math.ceil(low_x + high_x) + 1, math.ceil(low_z + high_z) + 1
        return Stand((-low_x, -low_z), tile, reach, tiles, grids, is_stalks)

    stalks = _STALKS_A_SQUARE_METRE * math.sqrt(budget.density)
    return (
        stand(grass.density * budget.density, _HAY.density * budget.density, budget.blades, False),
        stand(stalks, stalks, budget.stalks, True),
    )


def _view_bounds(pose: Pose, size: tuple[int, int]) -> list[float]:
    """How far a ray of unit length in the picture can get along -x, -z, x and z."""
    sides = (max(middle, side - middle) for middle, side in zip(pose.centre, size, strict=True))
    cone = math.atan2(math.hypot(*sides), pose.focal)
    back_x, _, back_z = pose.axes[2].tolist()
    angles = (math.acos(min(max(x, -1.0), 1.0)) for x in (back_x, back_z, -back_x, -back_z))
    return [max(math.cos(max(angle - cone, 0.0)), 0.0) for angle in angles]
