"""Lamps as scene data: they outlast what moves the sun, and are saved."""

import pytest

import skyvale as sv

LAMPS = [
    sv.PointLight((1, 2, 3), 4.0, (1.0, 0.5, 0.2), range=9.0),
    sv.SpotLight((0, 1, 0), direction=(0, 0, -1), angle=20, shadows=False),
]


def test_lamps_outlast_a_change_of_hour():
    scene = sv.Scene(lights=LAMPS)
    sv.set_time_of_day(scene, 23)
    assert len(scene.suns) == 2 and scene.lights[2:] == LAMPS
    scene.hours = sv.Hours(12)
    noon = sv.scene_at(scene, 0.0)
    assert len(noon.suns) == 1 and list(noon.lamps) == LAMPS


@pytest.mark.parametrize("place", [0, 1, 2])
def test_lamps_are_saved_in_any_order(tmp_path, place):
    scene = sv.Scene(lights=[*LAMPS[:place], sv.DirectionalLight(), *LAMPS[place:]])
    sv.save_scene(scene, tmp_path / "lit.toml")
    assert sv.load_scene(tmp_path / "lit.toml") == scene


def test_a_file_adds_lamps_to_its_suns(tmp_path):
    (path := tmp_path / "lit.toml").write_text(
        "format = 1\n[lake]\nlevel = 5\n[[lights]]\n"
        '[[lamps]]\nposition = [0, 2, 0]\nabove_ground = true\ncolor = "#ffffff"\n'
    )
    assert sv.load_scene(path).lights == [sv.DirectionalLight(), sv.PointLight((0, 7, 0))]


@pytest.mark.parametrize(
    ("line", "message"),
    [('kind = "torch"', "kind must be one of"), ("angle = 9", "no key 'angle'")],
)
def test_a_wrong_lamp_is_refused_with_its_line(tmp_path, line, message):
    (path := tmp_path / "lit.toml").write_text(f"format = 1\n[[lamps]]\n{line}\n")
    with pytest.raises(sv.SkyvaleError, match=f"lit.toml:3.*{message}"):
        sv.load_scene(path)
