import json

import pytest

import skyvale as sv
from skyvale.formats.godot.stage import save_stage
from skyvale.tools.cli.check import check

WINDY = """shader_type sky;
uniform float gain = 1.0;
void sky() { COLOR.rg = gain * WIND_OFFSET; }
"""


def material_in(path):
    return sv.load_sky(path).environment.sky.material


@pytest.fixture
def saved(write, root):
    material = sv.ShaderMaterial(sv.load_shader(write("windy.gdshader", WINDY)), {"gain": 0.5})
    sv.save_material(material, root / "windy.tres")
    return root / "windy.tres"


def test_godot_gets_a_copy_and_skyvale_the_original(saved, root):
    assert (root / "windy.gdshader").read_text() == WINDY
    assert check([saved]) == 0 and check([root / "windy.gdshader"]) == 1
    assert material_in(saved) == sv.ShaderMaterial(sv.Shader(WINDY), {"gain": 0.5})


def test_a_saved_scene_gets_one_too(saved, root):
    save_stage(sv.load_scene(saved), root / "stage.tscn")
    assert check([root / "stage.tscn"]) == 0
    assert material_in(root / "stage.tscn") == material_in(saved)


def test_a_copy_needs_no_original(saved, root):
    (root / "windy.gdshader").unlink()
    assert material_in(saved).uniform_values() == {"skyvale_wind": (6, 0), "gain": (0.5,)}


def test_an_old_copy_is_named_and_saving_renews_it(saved, write, capsys):
    write("windy.gdshader", WINDY.replace(".rg", ".gb"))
    check([saved])
    assert "Godot draws an older copy of windy.gdshader" in capsys.readouterr().out
    sv.save_material(material_in(saved), saved, update=True)
    check([saved])
    assert "warning" not in capsys.readouterr().out
    assert "COLOR.gb" in saved.read_text() and "COLOR.rg" not in saved.read_text()

    write("windy.gdshader", WINDY.replace("WIND_OFFSET", "SKY_COORDS"))
    sv.save_material(material_in(saved), saved, update=True)
    assert "skyvale" not in saved.read_text() and "res://windy.gdshader" in saved.read_text()


def test_a_copy_that_was_edited_is_drawn_and_kept(saved, root):
    saved.write_text(edited := saved.read_text().replace("COLOR.rg", "COLOR.br"))
    assert "COLOR.br" in material_in(saved).shader.code
    with pytest.raises(sv.SkyvaleError, match="no ShaderMaterial with this shader"):
        sv.save_material(material_in(root / "windy.gdshader"), saved, update=True)
    assert saved.read_text() == edited


def test_an_embedded_original_stays_in_its_file(tres, capsys):
    declaration = f'[sub_resource type="Shader" id="s"]\ncode = "{WINDY}"'
    path = tres("ShaderMaterial", 'shader = SubResource("s")', declaration)
    material = material_in(path)
    for gain in (2.0, 3.0):
        material.set_shader_parameter("gain", gain)
        sv.save_material(material, path, update=True)
    assert declaration in path.read_text() and path.read_text().count("[sub_resource") == 2
    assert check([path], json=True) == 0
    assert json.loads(capsys.readouterr().out)["files"][0]["uniforms"][-1]["value"] == [3.0]
    assert material_in(path) == material


def test_a_shader_that_cannot_be_converted_is_not_saved(write, root):
    shader = sv.load_shader(write("a.gdshader", WINDY + "uniform float flat;"))
    with pytest.raises(sv.SkyvaleError, match=r"a\.gdshader:4:15: Godot reserves"):
        sv.save_material(sv.ShaderMaterial(shader), root / "a.tres")
    assert not (root / "a.tres").exists()
