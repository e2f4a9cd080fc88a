"""The kinds of water, in Python and in scene files."""

import numpy as np
import pytest

import skyvale as sv


def test_a_scene_file_gives_the_sea_and_the_fresh_water_and_keeps_them(tmp_path):
    text = 'format = 1\nfresh_water = "Peaty"\n[sea]\nlevel = 2.5\nwaves = 0.5\n'
    (tmp_path / "sea.toml").write_text(text + '[biome]\nfresh_waters = ["silty", "green"]\n')
    scene = sv.load_scene(tmp_path / "sea.toml")
    assert (scene.sea, scene.fresh_water) == (sv.Sea(2.5, waves=0.5), sv.water("peaty"))
    assert scene.biome.fresh_waters == (sv.water("silty"), sv.water("green"))
    scene.fresh_water = sv.Water((0.1, 0.0, 0.0))
    sv.save_scene(scene, tmp_path / "again.toml")
    assert sv.load_scene(tmp_path / "again.toml") == scene


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(sv.SkyvaleError, match="glacial"):
        sv.water("muddy")
    with pytest.raises(sv.SkyvaleError, match="glacial"):
        sv.Biome(fresh_waters=["muddy"])
    with pytest.raises(sv.SkyvaleError, match="one or more"):
        sv.Biome(fresh_waters=[])


def test_a_landscape_takes_its_waters_from_its_biome():
    biome = sv.Biome(woodland=None, paths=None, fresh_waters="silty", sea_water="tropical")
    heights = np.maximum(np.linspace(-40, 40, 40), 0) * np.ones((40, 1))
    scene = sv.landscape(sv.Terrain(heights, 400), biome=biome)
    assert scene.fresh_water == sv.water("silty")
    assert scene.sea.absorption == sv.water("tropical").absorption
