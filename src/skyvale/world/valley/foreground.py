"""What makes the valley a postcard: an open view to the lake, framed by trees and a boulder.

The viewpoint is at x = z = 0, and looks along -Z.
"""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.terrain import Terrain
from skyvale.scene.trees import Trees
from skyvale.world.ecology import Things
from skyvale.world.valley.plan import Plan

_COMPOSED_M = 1500.0  # Nothing further from the viewpoint is touched, along x or z.
_VIEW_SPREAD = 0.62  # Metres to each side of the view's axis, a metre ahead.
_OPEN_AHEAD_M = 420.0  # Nothing tall stands in the view nearer than this.
_LANDING_M = 22.0  # Half the width of the open beach that lies straight ahead.
_DARK_GROUP_M = 135.0  # Only conifers stand this near.
_MOWN_M = 200.0  # Tussocks thin out from here towards the viewpoint.
_BANK_M = 4.0 * np.array([[1 + 1j], [1 - 1j], [-1 + 1j], [-1 - 1j]])  # Dry round a wooded place.
_BARE_M = 25.0  # Within this there is only what `_FRAME` names.

# Metres towards the side without the main peak and ahead, and the height.
_FRAME = {
    "spruce": [
        *((40.0, 66.0, 27.0), (35.5, 72.0, 20.0), (43.0, 61.0, 23.0)),
        *((31.0, 70.0, 9.5), (33.0, 62.0, 5.0), (27.0, 69.0, 2.8)),
    ],
    "shrub": [(35.0, 58.0, 2.6), (30.0, 63.0, 1.5)],
    "boulder": [(-4.3, 11.0, 1.2), (-2.4, 12.6, 0.75), (-6.9, 14.5, 0.9)],
}
# By what share each of those varies. Stones may lie anywhere on their side, but trees must frame.
_PLAY = {"spruce": (0.05, 0.05, 0.14), "shrub": (0.05, 0.05, 0.14), "boulder": (0.4, 0.12, 0.2)}


def composed_canopy(terrain: Terrain, plan: Plan, lake_level: float) -> Array:
    """The sight line stays open, with a dark group at its side. The point and island are wooded."""
    assert terrain.canopy is not None
    canopy = terrain.canopy.copy()
    xs, zs = (
        centre + size * np.linspace(-0.5, 0.5, count, dtype=np.float32)
        for centre, size, count in zip(
            terrain.centre, terrain.size, canopy.shape[::-1], strict=True
        )
    )
    columns, rows = (np.flatnonzero(np.abs(each) < _COMPOSED_M) for each in (xs, zs))
    x, z = np.meshgrid(xs[columns], zs[rows])
    window = canopy[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

    aside, south = (x - plan.lake_centre[0]) * plan.side, z - plan.lake_centre[1]
    (tip_x, tip_z), (isle_x, isle_z, isle_radius) = plan.lake.point, plan.lake.island
    point = _ramp(115, 75, np.hypot(aside - tip_x - 60, south - tip_z + 10))
    island = _ramp(20, 0, np.hypot(0.75 * (aside - isle_x), south - isle_z) - isle_radius)
    wooded = np.maximum(point, island)
    some = wooded > 0
    banks = terrain.height_at(x[some] + _BANK_M.real, z[some] + _BANK_M.imag).min(axis=0)
    wooded[some] *= _ramp(0.15, 0.45, banks - lake_level)

    corridor = _ramp(30, 0, np.abs(x) + _VIEW_SPREAD * z - 25) * _ramp(_OPEN_AHEAD_M, 330, -z)
    ragged = 9 * (np.sin(x / 17 + z / 41) + np.sin(z / 13 - x / 29))
    clearing = _ramp(
        190, 150, np.hypot(np.where(x < 0, 0.45 * x, x), z) + ragged
    )  # For the evening sun.
    group = _ramp(1.2, 0.8, np.hypot((x + plan.side * 57) / 15, (z + 92) / 20))
    kept = np.maximum(window, 255 * wooded) * (1 - np.maximum(corridor, clearing))
    window[:] = np.rint(np.maximum(kept, 255 * group))
    return canopy


def composed_things(things: Things, terrain: Terrain, plan: Plan) -> Things:
    """What the ecology scattered, clear of the view, between the trees and stones that frame it."""
    x, _, z = things.positions.T
    near = np.flatnonzero(np.maximum(np.abs(x), np.abs(z)) < _OPEN_AHEAD_M)
    x, ahead, heights, codes = x[near], -z[near], things.heights[near], things.species[near]
    distance, luck = np.hypot(x, ahead), things.seeds[near] / 2**32

    def are(*names: str) -> Array:
        return np.isin(codes, [Trees.SPECIES.index(name) for name in names])

    in_view = np.abs(x) < _VIEW_SPREAD * ahead + 2 * np.minimum(heights, 4)
    is_in_group = np.hypot((x + plan.side * 57) / 15, (ahead - 92) / 20) < 1.3
    hides_lake = in_view & ((heights > 5) | (are("shrub", "spruce") & (ahead < 130)))
    unwanted = (hides_lake & ~is_in_group) | (distance < _BARE_M)
    unwanted |= are("reed", "shrub") & (np.abs(x) < _LANDING_M) & (ahead > 130)
    unwanted |= are("reed") & (luck > (distance / _MOWN_M) ** 1.5)
    keep = np.ones(len(things.heights), bool)
    keep[near[unwanted]] = False
    things.species[near[are("beech") & (distance < _DARK_GROUP_M)]] = Trees.SPECIES.index("spruce")

    spruces, shrubs, boulders = (_framing(name, terrain, plan) for name in _FRAME)
    return Things.joined([spruces, things.where(keep), shrubs, boulders])


def _framing(name: str, terrain: Terrain, plan: Plan) -> Things:
    code, count = Trees.SPECIES.index(name), len(_FRAME[name])
    rng = np.random.default_rng([plan.seed, code])
    aside, ahead, heights = (_FRAME[name] * (1 + rng.uniform(-1, 1, (count, 3)) * _PLAY[name])).T
    x, z = -plan.side * aside, -ahead
    return Things(
        np.column_stack([x, terrain.height_at(x, z), z]).astype(np.float32),
        np.full(count, code, np.uint8),
        heights.astype(np.float32),
        rng.integers(1 << 32, size=count, dtype=np.uint32),
    )


def _ramp(low: float, high: float, x: Array) -> Array:
    t = np.clip((x - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))
