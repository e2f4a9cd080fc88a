import numpy as np
import pytest

import skyvale as sv
from skyvale.world.viewpoint import viewpoint

SUN = sv.sun_direction(16)
X, Z = np.meshgrid(*[np.linspace(-1500, 1500, 129)] * 2)
ISLAND = 260 * np.exp(-(X**2 + Z**2) / 700**2) - 20


def test_seeds_stand_high_and_low_by_the_sea_and_in_the_air():
    scene = sv.Scene(terrain=sv.Terrain(ISLAND, 3000), sea=sv.Sea(0))
    x, y, z = np.array([viewpoint(scene, seed, SUN).position for seed in range(12)]).T
    ground = scene.terrain.height_at(x, z)
    walks = y - scene.ground_at(x, z) < 2
    assert (y - scene.ground_at(x, z) > 1.5).all() and (ground[walks] > 0).all()
    assert 0 < (~walks).sum() < 5 and ground[walks].min() < 1 and ground[walks].max() > 150


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_no_tree_stands_in_the_way(seed):
    x, z = np.random.default_rng(1).uniform(-200, 200, (2, 150))
    scene = sv.Scene(terrain=sv.Terrain(np.zeros((2, 2)), 400), trees=sv.Trees(np.c_[x, 0 * x, z]))
    scene.camera = viewpoint(scene, seed, SUN)
    depth = sv.Renderer((32, 18), outputs=["depth"]).render(scene).depth
    assert depth[:8, 12:20].min() > 25
