import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import skyvale as sv
from skyvale.formats.godot.saving import file_holding

TYPES = """shader_type sky;
uniform bool on; uniform int count; uniform uint mask; uniform float tiny;
uniform bvec3 flags; uniform ivec2 cell; uniform uvec2 bits; uniform vec3 axis;
uniform vec4 tint : source_color; uniform vec3 raw : source_color;
uniform mat2 flat_turn; uniform mat3 turn; uniform mat4 lens;
uniform float weights[3]; uniform vec3 ramp[2] : source_color; uniform vec2 spots[2];
uniform bool switches[2]; uniform mat2 turns[2]; uniform float untouched = 2.0;
void sky() { COLOR = axis; }
"""
# Each value, and Godot's way of writing it.
VALUES = {
    "on": (True, "true"),
    "count": (-3, "-3"),
    "mask": (2**32 - 1, "4294967295"),
    "tiny": (1e-7, "1e-07"),
    "flags": ((True, False, True), "5"),
    "cell": ((1, -2), "Vector2i(1, -2)"),
    "bits": ((2**32 - 1, 7), "Vector2i(-1, 7)"),
    "axis": ((0.1, 2, 3), "Vector3(0.1, 2, 3)"),
    "tint": (sv.Color(0.5, 2, 0, 0.25), "Color(0.5, 2, 0, 0.25)"),
    "raw": ((0.5, 0.5, 0.5), "Vector3(0.5, 0.5, 0.5)"),
    "flat_turn": ([[1, 2], [3, 4]], "Transform2D(1, 3, 2, 4, 0, 0)"),
    "turn": (np.arange(9).reshape(3, 3), "Basis(0, 1, 2, 3, 4, 5, 6, 7, 8)"),
    "lens": (np.arange(16).reshape(4, 4).T, f"Projection({', '.join(map(str, range(16)))})"),
    "weights": ([0.5, 1.5], "PackedFloat32Array(0.5, 1.5, 0)"),
    "ramp": (
        [sv.Color(1, 0, 0), sv.Color(0, 0.5, 0)],
        "PackedColorArray(1, 0, 0, 1, 0, 0.5, 0, 1)",
    ),
    "spots": ([(1, 2), (3, 4)], "PackedFloat32Array(1, 2, 3, 4)"),
    "switches": ([False, True], "PackedInt32Array(0, 1)"),
    "turns": ([[[1, 2], [3, 4]]], "PackedFloat32Array(1, 3, 2, 4, 1, 0, 0, 1)"),
}
TEXTURED = """shader_type sky;
uniform sampler2D noise; uniform sampler2D photo : source_color; uniform sampler2D more[2];
uniform float gain = 1.0; uniform float lift = 0.0; uniform vec3 tint : source_color = vec3(1.0);
void sky() {
    vec2 uv = SKY_COORDS;
    COLOR = tint * gain * texture(photo, uv).rgb;
    COLOR = COLOR * texture(noise, uv).r * texture(more[1], uv).g + lift;
}
"""
SCENE = """[gd_scene format=3 uid="uid://b1"]

[ext_resource type="Shader" path="res://sky/textured.gdshader" id="1_a"]
[ext_resource type="Texture2D" path="res://sky/my photo.png" id="2_b"]

[sub_resource type="FastNoiseLite" id="N"]
frequency = 0.2
metadata/note = "kept: SubResource(\\"N\\")"

[sub_resource type="NoiseTexture2D" id="T"]
width = 16
height = 16
noise = SubResource("N")

[sub_resource type="ShaderMaterial" id="M"]
shader = ExtResource("1_a")
; The author's own remark.
shader_parameter/gain = 2.0 ; too bright?
shader_parameter/gone = 7
shader_parameter/noise = SubResource("T")
shader_parameter/more = [null, SubResource("T")]
shader_parameter/tint = Color(1, 0.5, 0.5, 1)
shader_parameter/photo = ExtResource("2_b") ; last

[sub_resource type="Sky" id="S"]
sky_material = SubResource("M")

[sub_resource type="Environment" id="E"]
background_mode = 2
sky = SubResource("S")

[node name="World" type="WorldEnvironment"]
environment = SubResource("E")
"""


def material_in(path):
    return sv.load_scene(path).environment.sky.material


@pytest.fixture
def project(folder):
    (folder / "project.godot").touch()
    (folder / "sky").mkdir()
    (folder / "sky" / "textured.gdshader").write_text(TEXTURED)
    pixels = np.random.default_rng(0).integers(0, 256, (4, 8, 3), np.uint8)
    Image.fromarray(pixels).save(folder / "sky" / "my photo.png")
    (folder / "main.tscn").write_text(SCENE)
    return folder


def test_a_new_file_names_the_shader_and_what_was_set(folder):
    sv.save_material(sv.ShaderMaterial(sv.load_shader("flat.gdshader"), {"red": 1}), "a.tres")
    assert Path("a.tres").read_text() == (
        '[gd_resource type="ShaderMaterial" format=3]\n\n'
        '[ext_resource type="Shader" path="flat.gdshader" id="1"]\n\n'
        '[resource]\nshader = ExtResource("1")\nshader_parameter/red = 1.0\n'
    )


def test_every_type_is_written_as_godot_writes_it(folder):
    material = sv.ShaderMaterial(sv.Shader(TYPES), {name: v for name, (v, _) in VALUES.items()})
    sv.save_material(material, "all.tres")
    written = Path("all.tres").read_text().partition('shader = SubResource("Shader_1")\n')[2]
    assert written.splitlines() == [f"shader_parameter/{n} = {t}" for n, (_, t) in VALUES.items()]
    assert material_in("all.tres").uniform_values() == material.uniform_values()


def test_a_scenes_material_gives_the_same_pixels_from_its_own_file(project, backend):
    scene = sv.load_scene("main.tscn")
    material = scene.environment.sky.material
    material.set_shader_parameter("gain", 0.7)
    sv.save_material(material, "sky/tuned.tres")
    text = Path("sky/tuned.tres").read_text()
    assert 'type="Texture2D" path="res://sky/my photo.png"' in text
    assert 'metadata/note = "kept: SubResource(\\"N\\")"' in text
    assert text.count('type="NoiseTexture2D"') == 1
    assert text.index('type="FastNoiseLite"') < text.index('type="NoiseTexture2D"')

    Path("main.tscn").unlink()
    renderer = sv.Renderer((32, 24), backend)
    tuned = renderer.render(scene).rgb
    assert tuned.std() > 10
    assert np.array_equal(renderer.render(sv.load_scene("sky/tuned.tres")).rgb, tuned)


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("dtype", ["u1", "f2", "f4"])
def test_pixels_from_python_are_embedded(folder, dtype, channels):
    pixels = np.arange(6 * channels).reshape(2, 3, channels).astype(dtype)
    sv.save_material(sv.ShaderMaterial(sv.Shader(TEXTURED), {"photo": pixels}), "a.tres")
    assert np.array_equal(material_in("a.tres").textures()["photo"].pixels[..., 0], pixels[..., 0])


def test_a_stock_material_and_quotes_in_code_load_back(folder):
    stock = sv.stock_material("procedural")
    stock.set_shader_parameter("sky_curve", 0.5)
    quoting = sv.ShaderMaterial(sv.Shader('// "a\\b"\n' + Path("flat.gdshader").read_text()))
    for name, material in {"stock.tres": stock, "quoting.tres": quoting}.items():
        sv.save_material(material, name)
        assert material_in(name) == material


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_an_update_changes_the_tuned_values_and_no_other_byte(project, start, newline):
    path = Path("main.tscn")
    path.write_bytes((start + SCENE.replace("\n", newline)).encode())
    path.chmod(0o640)
    material = material_in(path)
    for name, value in {"gain": 0.5, "lift": 0.125, "tint": None}.items():
        material.set_shader_parameter(name, value)
    sv.save_material(material, path, update=True)
    wanted = SCENE.replace("gain = 2.0", "gain = 0.5").replace("Color(1, 0.5, 0.5, 1)", "null")
    wanted = wanted.replace("; last", "; last\nshader_parameter/lift = 0.125")
    assert path.read_bytes() == (start + wanted.replace("\n", newline)).encode()
    assert path.stat().st_mode & 0o777 == 0o640


def test_the_file_to_update_is_the_one_that_holds_the_material(project):
    sv.save_material(material_in("flat.gdshader"), "flat.tres")
    paths = [Path(name) for name in ("flat.gdshader", "main.tscn", "flat.tres")]
    assert file_holding(material_in("flat.tres"), paths) == paths[2]
    assert file_holding(sv.stock_material("physical"), paths) is None


def test_an_add_on_without_a_project_file_finds_its_includes(folder):
    Path("sky/deep").mkdir(parents=True)
    Path("sky/half.gdshaderinc").write_text("const float HALF = 0.5;")
    include = '#include "res://addons/dusk/sky/half.gdshaderinc"\n'
    Path("sky/deep/a.gdshader").write_text(Path("flat.gdshader").read_text() + include)
    sv.save_material(material := material_in("sky/deep/a.gdshader"), "sky/deep/a.tres")
    assert material_in("sky/deep/a.tres") == material


def other_texture(material):
    material.set_shader_parameter("photo", sv.Texture(np.zeros((2, 2, 3)), mipmaps=True))
    return material


@pytest.mark.parametrize(
    ("change", "name", "update", "reason"),
    [
        (None, "main.tscn", False, "it exists"),
        (None, "sky/textured.gdshader", True, "only a .tres or a .tscn"),
        (None, "new.txt", False, "ends in .tres"),
        (None, "missing/new.tres", False, "folder does not exist"),
        (other_texture, "main.tscn", True, "must be loaded from a file"),
        (lambda _: material_in("flat.gdshader"), "main.tscn", True, "no ShaderMaterial with this"),
        (lambda _: sv.physical_sky().material, "new.tres", False, "Godot has no ShaderTexture"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(project, change, name, update, reason):
    def contents():
        return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}

    material, before = material_in("main.tscn"), contents()
    with pytest.raises(sv.SkyvaleError, match=reason):
        sv.save_material(change(material) if change else material, name, update=update)
    assert contents() == before


def test_a_file_that_could_not_reach_its_shader_is_refused(project):
    shutil.copy("project.godot", "sky")
    with pytest.raises(sv.SkyvaleError, match="outside the project folder"):
        sv.save_material(material_in("flat.gdshader"), "sky/a.tres")
    assert not Path("sky/a.tres").exists()
