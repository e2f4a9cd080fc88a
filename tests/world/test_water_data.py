"""Rivers, lakes and the sea as scene data."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.world.ecology.scatter import is_standing_tree

ACROSS = np.linspace(-200, 200, 101)
# A trough along z, whose floor is at x = 0 and falls towards +Z.
TROUGH = 0.1 * np.abs(ACROSS) - 0.02 * ACROSS[:, None]
RIVER = np.array([[4.0, 4.0], [-4.0, -4.0]]) + 3  # 3 m deep, and so 60 m wide.


def test_the_ground_is_the_highest_of_land_river_lake_and_sea():
    scene = sv.Scene(terrain=sv.Terrain(TROUGH, 400, water=RIVER), sea=sv.Sea(1.0))
    scene.lake = sv.Lake(30.0, centre=(150, 0), radius=10)
    x, z = [100.0, 0.0, 0.0, 150.0], [0.0, -100.0, 200.0, 0.0]
    assert scene.ground_at(x, z) == pytest.approx([10, 5, 1, 30], abs=1e-4)
    assert scene.ground_at(0.0, -100.0) == pytest.approx(5)
    assert scene.terrain.water_at(100.0, 0.0) == pytest.approx(3)


def test_a_ring_without_water_is_dry():
    around = sv.Terrain(np.full((2, 2), -50), 4000)
    terrain = sv.Terrain(TROUGH, 400, water=RIVER, surroundings=around)
    assert terrain.water_at([0, 1000], 0).tolist() == [3, -np.inf]
    assert sv.Scene(terrain=terrain).ground_at(1000.0, 0.0) == -50


@pytest.mark.parametrize("side", [21, 101, 150])
def test_land_marked_dry_stays_dry_though_it_is_lower_than_the_lake(side):
    ground = TROUGH + np.random.default_rng(0).uniform(-1, 1, TROUGH.shape)
    across = np.linspace(-200, 200, side)
    water = np.where((np.abs(across) < 130) & (across[:, None] < -100), 12.0, np.nan)
    terrain = sv.Terrain(ground, 400, water=water)
    x, z = np.meshgrid(np.linspace(-200, 200, 333), np.linspace(-60, 200, 333))
    assert (terrain.water_at(x, z) < terrain.height_at(x, z)).all()
    assert terrain.water_at(0.0, -150.0) == 12


def test_infinite_water_is_refused():
    with pytest.raises(sv.SkyvaleError, match="NaN for dry land"):
        sv.Terrain(TROUGH, water=np.full((2, 2), np.inf))


def test_water_is_saved_and_loaded(tmp_path):
    water = np.where(TROUGH < 2, 2.0, np.nan)
    scene = sv.Scene(terrain=sv.Terrain(TROUGH, 400, water=water), sea=sv.Sea(-2.0, waves=0.5))
    sv.save_scene(scene, tmp_path / "wet.toml")
    assert sv.load_scene(tmp_path / "wet.toml") == scene


def test_a_scene_file_plants_round_its_river_and_its_sea(tmp_path):
    np.save(tmp_path / "ground.npy", TROUGH)
    np.save(tmp_path / "river.npy", np.where(TROUGH < 8, 3 - 0.02 * ACROSS[:, None], np.nan))
    text = 'format = 1\n[landscape.land]\nfile = "ground.npy"\nsize = 400\n'
    (tmp_path / "wet.toml").write_text(
        text + 'water = {file = "river.npy"}\n[landscape.sea]\nlevel = 5.0\n'
    )
    scene = sv.load_scene(tmp_path / "wet.toml")
    stands = np.array([is_standing_tree(each) for each in scene.trees.species_list])
    x, _, z = scene.trees.positions[stands[scene.trees.per_tree()[0]]].T
    assert scene.sea == sv.Sea(5.0) and len(x) > 50
    assert (scene.ground_at(x, z) == scene.terrain.height_at(x, z)).all()
    assert scene.terrain.cover_at("wetness", 0.0, -190.0) > 0.7
