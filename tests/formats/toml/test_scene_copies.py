"""Saving one scene harms no other file's arrays."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import skyvale as sv


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hill(height):
    return sv.Scene(terrain=sv.Terrain(np.full((9, 9), height)))


def held(path="hill.arrays.npz"):
    with np.load(path) as arrays:
        return sorted(float(array.max()) for array in arrays.values())


@pytest.mark.parametrize("with_arrays", [False, True])
@pytest.mark.parametrize("duplicate", [shutil.copy, os.link])
def test_a_scene_and_its_copy_are_saved_apart(duplicate, with_arrays):
    sv.save_scene(hill(1), "hill.toml")
    duplicate("hill.toml", "копия.TOML")
    if with_arrays:
        duplicate("hill.arrays.npz", "копия.arrays.npz")
    for height in (2, 3):
        sv.save_scene(hill(height), "hill.toml")
    assert sv.load_scene("копия.TOML") == hill(1)
    sv.save_scene(hill(4), "копия.TOML")
    assert (sv.load_scene("hill.toml"), sv.load_scene("копия.TOML")) == (hill(3), hill(4))


def test_a_pair_that_is_renamed_opens():
    sv.save_scene(hill(1), "hill.toml")
    for suffix in (".toml", ".arrays.npz"):
        Path(f"hill{suffix}").replace(f"new{suffix}")
    assert sv.load_scene("new.toml") == hill(1)
    sv.save_scene(hill(2), "hill.toml")
    assert sv.load_scene("new.toml") == hill(1)


@pytest.mark.parametrize("backup", ["hill.toml~", "hill.bak", "old/first.toml"])
def test_a_backup_can_be_put_back(backup):
    Path("old").mkdir()
    sv.save_scene(hill(1), "hill.toml")
    shutil.copy("hill.toml", backup)
    sv.save_scene(hill(2), "hill.toml")
    shutil.copy(backup, "hill.toml")
    assert sv.load_scene("hill.toml") == hill(1)


def test_a_scene_in_a_folder_above_keeps_the_arrays_that_it_names():
    Path("parts").mkdir()
    sv.save_scene(hill(1), "parts/hill.toml")
    Path("all.toml").write_text(Path("parts/hill.toml").read_text().replace('"hill', '"parts/hill'))
    sv.save_scene(hill(2), "parts/hill.toml")
    assert sv.load_scene("all.toml") == hill(1)


def test_arrays_that_nobody_names_do_not_pile_up():
    sv.save_scene(hill(1), "hill.toml")
    Path("link.toml").symlink_to("hill.toml")
    for height in (2, 2, 3):
        sv.save_scene(hill(height), "link.toml")
    assert held() == [3]


def test_the_arrays_of_a_scene_that_has_gone_elsewhere_are_kept():
    sv.save_scene(hill(1), "hill.toml")
    Path("hill.toml").unlink()
    sv.save_scene(hill(2), "hill.toml")
    assert held() == [1, 2]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_users_own_arrays_are_kept(save):
    save("hill.arrays.npz", ground=np.full((9, 9), 5), notes=np.arange(8))
    Path("hill.toml").write_text(
        'format = 1\nterrain.heights = { file = "hill.arrays.npz", array = "ground" }'
    )
    assert sv.load_scene("hill.toml") == hill(5)
    for height in (1, 2):
        sv.save_scene(hill(height), "hill.toml")
    assert held() == [2, 5, 7] and sv.load_scene("hill.toml") == hill(2)


def test_a_file_in_the_way_that_holds_no_arrays_is_left_alone():
    Path("hill.arrays.npz").write_text("mine")
    with pytest.raises(sv.SkyvaleError, match=r"hill\.arrays\.npz: what it holds would be lost"):
        sv.save_scene(hill(1), "hill.toml")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"hill.arrays.npz": "mine"}
