from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shapes import glow, wall
from tools.viewer.viewing import edit, light, save, until

import skyvale as sv
from skyvale.tools.viewer.subjects import FileSubject
from skyvale.tools.viewer.watching import Watcher

MATERIAL = """[gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="layered.gdshader" id="1"]
[ext_resource type="Texture2D" path="parts/blue.png" id="2"]
[resource]
shader = ExtResource("1")
shader_parameter/red = 0.5
shader_parameter/later = 0.25
shader_parameter/blue = ExtResource("2")
"""
LAYERED = """shader_type sky;
#include "parts/green.gdshaderinc"
uniform float red;
uniform sampler2D blue;
void sky() { COLOR = vec3(red, GREEN, texture(blue, SKY_COORDS).b); }
"""


@pytest.fixture
def layered(folder):
    Path("parts").mkdir()
    save("parts/green.gdshaderinc", "const float GREEN = 0.5;")
    Image.new("RGB", (2, 2), (0, 0, 255)).save("parts/blue.png")
    save("layered.gdshader", LAYERED)
    save("sky.tres", MATERIAL)
    with sv.Viewer("sky.tres", size=(32, 24)) as viewer:
        assert light(viewer) == [0.5, 0.5, 1]
        yield viewer


def test_each_kind_of_file_is_followed(layered):
    edit("parts/green.gdshaderinc", "0.5", "0.1")
    assert light(layered) == [0.5, 0.1, 1]
    Image.new("RGB", (2, 2), (0, 0, 51)).save("parts/blue.png")
    assert light(layered) == [0.5, 0.1, 0.2]
    edit("sky.tres", "red = 0.5", "red = 0.7")
    assert light(layered) == [0.7, 0.1, 0.2]
    edit("layered.gdshader", "vec3(red", "vec3(0.5 * red")
    assert light(layered) == [0.35, 0.1, 0.2]


def test_editing_code_keeps_the_textures_but_a_new_uniform_gets_its_saved_value(layered):
    texture = layered.material.textures()["blue"]
    edit("layered.gdshader", "GREEN,", "0.0,")
    assert light(layered) == [0.5, 0, 1]
    assert layered.material.textures()["blue"] is texture
    edit(
        "layered.gdshader",
        "void sky() { COLOR = vec3(red",
        "uniform float later;\nvoid sky() { COLOR = vec3(later",
    )
    assert light(layered) == [0.25, 0, 1]


def test_a_texture_saved_while_the_shader_is_broken_shows_once_it_is_mended(layered):
    edit("layered.gdshader", "GREEN,", "GREN,")
    Image.new("RGB", (2, 2)).save("parts/blue.png")
    assert light(layered) == [0.5, 0.5, 1]
    edit("layered.gdshader", "GREN,", "GREEN,")
    assert light(layered) == [0.5, 0.5, 0]


def test_tuned_values_outlast_new_defaults_and_the_uniforms_absence(viewer):
    viewer.tune("red", 0.75)
    edit("flat.gdshader", "= 0.25", "= 0.1")
    assert light(viewer) == [0.75, 0.5, 0]
    code = Path("flat.gdshader").read_text()
    save("flat.gdshader", "shader_type sky; uniform vec3 red; void sky() { COLOR = red; }")
    assert light(viewer) == [0, 0, 0]
    save("flat.gdshader", code)
    assert light(viewer) == [0.75, 0.5, 0]
    viewer.untune("red")
    assert light(viewer) == [0.1, 0.5, 0]


def test_a_value_edited_in_the_material_replaces_the_tuned_one(layered):
    layered.tune("red", 1.0)
    edit("sky.tres", "later = 0.25", "later = 0.5")
    assert light(layered) == [1, 0.5, 1]
    edit("sky.tres", "red = 0.5", "red = 0.2")
    assert light(layered) == [0.2, 0.5, 1]
    assert not layered.controls.tuned


def test_a_broken_save_keeps_the_last_sky_which_can_still_be_tuned(viewer):
    good = viewer.frame()
    edit("flat.gdshader", "0.5, 0.0", "oops, 0.0")
    assert viewer.frame() is good
    assert (viewer.error.path.name, viewer.error.line) == ("flat.gdshader", 3)
    viewer.tune("red", 1.0)
    assert light(viewer) == [1, 0.5, 0]
    assert viewer.error
    edit("flat.gdshader", "oops", "0.0")
    assert light(viewer) == [1, 0, 0]
    assert viewer.error is None


def test_a_save_that_fails_only_on_the_adapter_keeps_the_last_sky_too(viewer):
    edit("flat.gdshader", "0.5, 0.0);", "0.5, 0.0);\nwhile (COLOR.g > 0.0) { COLOR.r += 1.0; }")
    assert light(viewer) == [0.25, 0.5, 0]
    assert viewer.error.line == 4


def test_a_file_may_vanish_for_a_while(viewer):
    Path("flat.gdshader").rename("backup")
    assert light(viewer) == [0.25, 0.5, 0]
    assert "cannot open" in str(viewer.error)
    save("flat.gdshader", Path("backup").read_text().replace("0.5,", "1.0,"))
    assert light(viewer) == [0.25, 1, 0]


def test_it_opens_on_a_broken_file_and_follows_an_include_that_is_made_later(folder):
    edit("flat.gdshader", "0.5, 0.0); }", "GREEN, 0.0); }")
    edit("flat.gdshader", "uniform", '#include "green.gdshaderinc"\nuniform')
    with sv.Viewer("flat.gdshader", size=(32, 24)) as viewer:
        assert viewer.error.line == 2
        save("green.gdshaderinc", "const float GREEN = ;")
        viewer.frame()
        assert viewer.error.path.name == "green.gdshaderinc"
        Path("green.gdshaderinc").write_text("const float GREEN = 1.0;")
        assert light(viewer) == [0.25, 1, 0]


def test_a_save_during_a_load_is_not_missed(folder):
    def read_then_edit():
        scene = sv.load_scene("flat.gdshader")
        edit("flat.gdshader", "0.5", "0.6")
        return scene

    subject = FileSubject(Path("flat.gdshader"), read_then_edit)
    subject.load()
    assert subject.has_changed()


def test_a_scene_is_followed_and_never_changed(folder):
    scene = sv.load_scene("flat.gdshader")
    material = scene.environment.sky.material
    with sv.Viewer(scene, size=(32, 24)) as viewer:
        viewer.tune("red", 1.0)
        viewer.controls.hour, viewer.controls.stops = 23.0, 1.0
        assert light(viewer) == [1, 0.5, 0]
        assert scene == sv.load_scene("flat.gdshader")
        material.set_shader_parameter("red", 0.125)
        assert light(viewer) == [0.125, 0.5, 0]
        scene.camera.fov = 20
        assert viewer.frame().camera.fov == 20


def test_a_scenes_meshes_are_followed(folder):
    scene = sv.Scene(meshes=[wall(9, 1, glow(1, 0, 0))])
    with sv.Viewer(scene, size=(32, 24)) as viewer:
        assert light(viewer) == [1, 0, 0]
        scene.meshes[0].material.emission = (0, 1, 0)
        assert light(viewer) == [0, 1, 0]
        scene.meshes.append(wall(9, 0.5, glow(0, 0, 1)))
        assert light(viewer) == [0, 0, 1]


def test_a_scene_files_unchanged_land_and_sky_tables_are_not_made_anew(folder):
    save("lake.toml", "format = 1\n[valley]\n[wind]\nspeed = 1\n")
    subject = FileSubject(Path("lake.toml"), lambda: sv.load_scene("lake.toml"))
    old = subject.load().scene
    edit("lake.toml", "speed = 1", "speed = 2")
    new = subject.load().scene
    assert new.wind.speed == 2 and new.terrain is old.terrain and new.trees is old.trees
    before, after = (scene.environment.sky.material.textures() for scene in (old, new))
    assert after["cloud_map"] is before["cloud_map"]


def test_the_watcher_hears_a_save_by_renaming(folder):
    watcher = Watcher()
    watcher.follow([folder / "flat.gdshader"])
    until(lambda: save("flat.gdshader", "") or watcher.heard_something())
    watcher.close()
    watcher.heard_something()
    save("flat.gdshader", "")
    assert not watcher.heard_something()


@pytest.mark.parametrize(
    ("subject", "reason"), [("none.gdshader", "cannot open"), (np.zeros(2), "a Scene or a file")]
)
def test_what_cannot_be_viewed_is_refused(folder, subject, reason):
    with pytest.raises(sv.SkyvaleError, match=reason):
        sv.Viewer(subject)
