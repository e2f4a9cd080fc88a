"""How thickly and how far blades and stalks are drawn."""

from __future__ import annotations

import math
from typing import NamedTuple

from skyvale.core.settings import Vector2
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.options import Options
from skyvale.render.frame.pose import Pose
from skyvale.scene.grass import Grass

_HAY = Grass()
_HAY_BREADTH_M = 0.0055
_STALKS_A_SQUARE_METRE = 110.0
_SPARSE = 600.0  # Blades a square metre, below which stalks thin out too.
_MOST_REACH = 62.0  # Tiles; a plant's name has 7 bits for each side, and 3 for its grid.
_MOST_GRIDS = 8
FULLER_ALTITUDES_M = 2.5, 10.0  # Over which a rising camera gets more plants.
_FACE_CONE = 1.0  # Radians to the corner of a cube's face. All faces must thin their plants alike.
_MOST_BLADES = 900_000  # With their stalks, their strokes fit WebGPU's default limit on a buffer.
_MOST_STALKS = 220_000


class _Budget(NamedTuple):
    """`blades` and `stalks` are plants a square metre × distance² ÷ focal length in samples."""

    density: float  # The share of `Grass.density` that is drawn.
    blades: float
    stalks: float
    shortest: float  # The height in samples at which blades end.
    hidden: float  # The share of a blade that so many others hide from a low camera.


_BUDGETS = {
    "low": _Budget(0.4, 38.0, 7.0, 3.5, 0.0),
    "medium": _Budget(1.0, 60.0, 20.0, 2.5, 0.36),
    "high": _Budget(1.5, 90.0, 30.0, 2.0, 0.36),
}


class Stand(NamedTuple):
    """WGSL's `Stand`."""

    corner: Vector2
    tile: float
    reach: float
    tiles: tuple[int, int]
    grids: int


class Stands(NamedTuple):
    blades: Stand
    stalks: Stand
    hidden: float
    plants: float  # About as many as the view can take in.
    altitude: float  # Of the camera, in heights of the grass.
    cone: float  # Radians from the view's axis to its farthest corner.


def sample_width(options: Options) -> float:
    """The finest detail drawn, in pixels: wider than the samples' spacing, to keep noise low."""
    samples = options.detail_samples
    if samples == 1 and options.antialiasing == "msaa4":
        samples = 2  # Its four samples share their shading.
    return float(max(samples**-0.35, 0.35))


def blade_breadth(grass: Grass, options: Options) -> float:
    """Metres. Where fewer blades are drawn than grow, they are broader."""
    size = (grass.height / _HAY.height) ** 0.3
    return float(_HAY_BREADTH_M * size / math.sqrt(_BUDGETS[options.quality].density))


def closure(grass: Grass) -> float:
    """The blades' leaf area, as a share of what would leave the ground in deep shade."""
    return float(min(grass.density / _HAY.density * (grass.height / _HAY.height) ** 1.3, 1.0))


def plan_stands(grass: Grass, eye: Eye, pose: Pose, altitude: float) -> Stands:
    """For a camera `altitude` metres above the ground. Turning the camera changes no reach."""
    options, (low, high) = eye.options, FULLER_ALTITUDES_M
    budget = _BUDGETS[options.quality]
    focal = pose.focal / sample_width(options)
    if pose.setback:  # That of a pinhole which shows the subject as large.
        focal *= eye.role.focus / (pose.setback + eye.role.focus)
    farthest = grass.height * focal / budget.shortest
    # From above, fewer blades stand behind each other, and fewer are near.
    fullness = focal * min(max(altitude, low), high) / low * _HAY.height / max(grass.height, 0.15)
    half_sides = (max(x, side - x) for x, side in zip(pose.centre, eye.drawn_size, strict=True))
    cone = math.atan2(math.hypot(*half_sides), pose.focal)
    bounds = _bounds(pose, math.pi if pose.setback or eye.stack else cone)
    # Over the square of its reach.
    plants_a_grid = 64 * ((_FACE_CONE if eye.role.sees_all_round else cone) + 0.1)

    def stand(density: float, metres: float, most: int) -> Stand:
        """`density` within about `metres`, and thinning beyond."""
        tile = 8 / math.sqrt(0.75 * density)  # Coarser grids add a third to the finest.
        reach = min(metres / 0.85 / tile, math.sqrt(most / (6 * plants_a_grid)), _MOST_REACH)
        grids = min(max(math.ceil(math.log2(farthest / (reach * tile))) + 1, 1), _MOST_GRIDS)
        margin = 2 * grass.height / tile + 1  # Plants lean into view.
        low_x, low_z, high_x, high_z = (min(side * reach + margin, reach + 1) for side in bounds)
        tiles = math.ceil(low_x + high_x) + 1, math.ceil(low_z + high_z) + 1
        return Stand((-low_x, -low_z), tile, reach, tiles, grids)

    full = max(grass.density, _HAY.density) * budget.density
    blades = stand(
        grass.density * budget.density, math.sqrt(budget.blades * fullness / full), _MOST_BLADES
    )
    places = _STALKS_A_SQUARE_METRE * math.sqrt(budget.density)
    thinned = places * min(grass.density / _SPARSE, 1.0)
    stalks = stand(thinned, math.sqrt(budget.stalks * fullness / places), _MOST_STALKS)
    plants = sum(plants_a_grid * each.reach**2 * each.grids for each in (blades, stalks))
    return Stands(blades, stalks, budget.hidden, plants, altitude / grass.height, cone)


def _bounds(pose: Pose, cone: float) -> list[float]:
    """How far a unit ray within `cone` radians of the view's axis gets along -x, -z, x and z."""
    back_x, _, back_z = pose.axes[2]
    angles = (math.acos(min(max(x, -1.0), 1.0)) for x in (back_x, back_z, -back_x, -back_z))
    return [max(math.cos(max(angle - cone, 0.0)), 0.0) for angle in angles]
