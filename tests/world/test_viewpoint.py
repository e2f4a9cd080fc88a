import numpy as np
import pytest

import skyvale as sv
from skyvale.world.viewpoint import viewpoint

SUN = sv.sun_direction(16)
X, Z = np.meshgrid(*[np.linspace(-1500, 1500, 129)] * 2)
ISLAND = 260 * np.exp(-(X**2 + Z**2) / 700**2) - 20


def test_seeds_stand_high_and_low_and_in_the_air():
    scene = sv.Scene(terrain=sv.Terrain(ISLAND, 3000))
    x, y, z = np.array([viewpoint(scene, seed, SUN).position for seed in range(12)]).T
    ground = scene.terrain.height_at(x, z)
    walks = y - ground < 2
    assert (y - ground > 1.5).all() and 0 < (~walks).sum() < 5
    assert ground[walks].min() < 60 and ground[walks].max() > 150


def test_on_a_coast_each_seed_stands_dry_and_looks_at_the_sea():
    scene = sv.Scene(terrain=sv.Terrain(ISLAND, 3000), sea=sv.Sea(0))
    for camera in (viewpoint(scene, seed, SUN) for seed in range(8)):
        x, y, z = camera.position
        assert y > scene.terrain.height_at(x, z) > 0
        ahead = np.array(camera.position) - np.outer(np.geomspace(10, 3000), camera.axes()[2])
        assert (scene.terrain.height_at(*ahead.T[::2]) < 0).mean() > 0.1


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_no_tree_stands_in_the_way(seed):
    x, z = np.random.default_rng(1).uniform(-200, 200, (2, 150))
    scene = sv.Scene(terrain=sv.Terrain(np.zeros((2, 2)), 400), trees=sv.Trees(np.c_[x, 0 * x, z]))
    scene.camera = viewpoint(scene, seed, SUN)
    depth = sv.Renderer((32, 18), outputs=["depth"]).render(scene).depth
    assert depth[:8, 12:20].min() > 25
