"""Finding the plants round a place."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.tools.dataset.plants import Plants


@pytest.mark.parametrize("side", [1.0, 300.0, 8000.0])
def test_all_that_may_reach_a_line_are_found(side):
    random = np.random.default_rng(0)
    feet = random.uniform(-side / 2, side / 2, (50_000, 3)) * (1, 0, 0.5) + (500, 0, -900)
    trees = sv.Trees(feet, "spruce", heights=20.0)
    plants, (x, _, z) = Plants(trees), trees.positions.T.astype(float)
    corners = [(x.min(), 0, z.min()), (x.max(), 0, z.max())]
    for start in [*trees.positions[:20], *corners]:
        line = np.array([start, np.add(start, (12, 0, -5))], float)
        low, high = line.min(axis=0) - 9.9, line.max(axis=0) + 9.9
        inside = (x > low[0]) & (x < high[0]) & (z > low[2]) & (z < high[2])
        assert np.isin((x + 1j * z)[inside], plants.near(line)[0]).all()
    assert plants.hold(trees.positions[:1]) and not plants.hold(np.array([[1e5, 1.0, -1e5]]))


def test_a_land_without_plants_holds_nothing():
    assert not Plants(sv.Trees(np.zeros((0, 3)))).hold(np.zeros((2, 3)))
