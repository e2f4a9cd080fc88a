import copy

import numpy as np
import pytest

import skyvale as sv
from skyvale.formats.assignments import apply_assignments

HALF = 0.21404114  # sRGB 0.5 in linear light.
SHADER = sv.Shader("""shader_type sky;
uniform float cover = 0.25;
uniform int style : hint_enum("Flat", "Puffy:4", "Wispy");
uniform uint seed;
uniform bool stars;
uniform ivec2 cell;
uniform vec3 zenith : source_color = vec3(0.5);
uniform vec4 raw : source_color, color_conversion_disabled = vec4(0.5);
uniform mat2 turn;
uniform vec2 path[3];
uniform float weights[2];
uniform sampler2D clouds;
uniform sampler3D volume;
void sky() {}""")


@pytest.fixture
def fresh():
    return sv.ShaderMaterial(SHADER)


@pytest.mark.parametrize(
    ("name", "value", "numbers"),
    [
        ("cover", None, [0.25]),
        ("cover", np.float32(2), [2]),
        ("zenith", None, [HALF] * 3),
        ("zenith", sv.Color(0.5, 1, 0), [HALF, 1, 0]),
        ("zenith", (0.5, 1, 0), [0.5, 1, 0]),
        ("raw", None, [0.5] * 4),
        ("raw", sv.Color(0.5, 0.5, 0.5), [0.5, 0.5, 0.5, 1]),
        ("turn", np.array([[1, 2], [3, 4]]), [1, 3, 2, 4]),
        ("path", [(1, 2)], [1, 2, 0, 0, 0, 0]),
    ],
)
def test_what_the_shader_sees(fresh, name, value, numbers):
    fresh.set_shader_parameter(name, value)
    assert fresh.uniform_values()[name] == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("zenit", 1.0, r"did you mean 'zenith'\? It has cover \(float\), style \(int\)"),
        ("cover", "1", "a finite number"),
        ("cover", float("nan"), "a finite number"),
        ("cover", 1e39, "a finite number"),
        ("style", 1.5, "a whole number"),
        ("seed", -1, "from 0"),
        ("stars", 1, "True or False"),
        ("zenith", (1, 2), "a Color or 3 values"),
        ("cell", sv.Color(0, 0, 0), "2 values"),
        ("turn", [1, 2, 3, 4], "2 rows of 2"),
        ("weights", [1, 2, 3], "up to 2 values"),
        ("clouds", "a.png", "'2d' texture or a NumPy array"),
        ("clouds", np.zeros((2, 2, 5)), "up to 4 channels"),
        ("clouds", np.zeros((2, 2), int), "uint8 or finite floats"),
        ("clouds", np.full((2, 2), np.inf), "uint8 or finite floats"),
        ("volume", sv.Texture(np.zeros((2, 2))), "'3d' texture"),
    ],
)
def test_wrong_names_and_values_are_refused(fresh, name, value, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        fresh.set_shader_parameter(name, value)
    assert not fresh.parameters


def test_every_set_shows_and_none_resets(fresh):
    revisions = {fresh.revision}
    for value in (1.0, 1.0, None):
        fresh.set_shader_parameter("cover", value)
        assert fresh.get_shader_parameter("cover") == value
        revisions.add(fresh.revision)
    assert len(revisions) == 4


def test_copies_keep_their_own_values(fresh):
    twin = copy.deepcopy(fresh.replace())
    assert twin == fresh
    twin.set_shader_parameter("cover", 1.0)
    assert twin != fresh


def test_an_array_becomes_a_texture_of_the_samplers_kind(fresh):
    pixels = np.ones((2, 3, 4))
    fresh.set_shader_parameter("clouds", pixels)
    fresh.set_shader_parameter("volume", pixels)
    pixels[:] = 0
    shapes = {name: texture.layers().shape for name, texture in fresh.textures().items()}
    assert shapes == {"clouds": (1, 2, 3, 4), "volume": (2, 3, 4, 1)}
    assert fresh.textures()["clouds"].pixels.all()


def test_a_texture_cannot_be_computed_from_itself(fresh):
    other = sv.ShaderMaterial(SHADER, {"clouds": sv.ShaderTexture(fresh, (4, 4))})
    with pytest.raises(sv.SkyvaleError, match="not itself computed"):
        fresh.set_shader_parameter("clouds", sv.ShaderTexture(other, (4, 4)))
    with pytest.raises(sv.SkyvaleError, match="a material that reads it"):
        other.textures()["clouds"].material = other


def test_a_new_shader_keeps_the_values_that_fit():
    material = sv.ShaderMaterial(SHADER, {"cover": 0.5, "seed": 1, "stars": True})
    material.shader = sv.Shader("shader_type sky; uniform float cover; uniform vec2 seed;")
    assert material.parameters == {"cover": 0.5}


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("cover = 1e-1", [0.1]),
        ("cover=default", [0.25]),
        ("style=wispy", [5]),
        ("stars=ON", [True]),
        ("cell=ivec2(-1, 2)", [-1, 2]),
        ("zenith=0.5,1,0", [0.5, 1, 0]),
        ("zenith=Color(0.5, 1, 0)", [HALF, 1, 0]),
        ("zenith=#0F0", [0, 1, 0]),
        ("raw=#ff000033", [1, 0, 0, 0.2]),
        ("turn=1 2 3 4", [1, 3, 2, 4]),
        ("path=1,2; 3,4", [1, 2, 3, 4, 0, 0]),
        ("weights=[1, 2]", [1, 2]),
    ],
)
def test_values_as_text(fresh, text, numbers):
    apply_assignments(fresh, [text])
    assert fresh.uniform_values()[text.partition("=")[0].strip()] == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cover", "name=value"),
        ("cover=0,5", "takes a number, not '0,5'"),
        ("style=big", "one of flat, puffy, wispy"),
        ("zenith=blue", "#rrggbb"),
        ("clouds=absent.png", "cannot open absent.png"),
    ],
)
def test_wrong_text_is_refused(fresh, text, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        apply_assignments(fresh, [text])


@pytest.mark.parametrize(
    ("declaration", "text", "numbers"),
    [
        ("float a = 3.0", "null", [3]),
        ("float a", "true", [1]),
        ("float a = 3.0", "Vector2(1, 2)", [0]),
        ("int a", "-2.9", [-2]),
        ("uint a", "-1", [2**32 - 1]),
        ("bool a", "0.5", [True]),
        ("bvec3 a", "5", [True, False, True]),
        ("vec3 a", "Color(0.5, 1, 0, 1)", [HALF, 1, 0]),
        ("vec3 a : source_color", "Vector3(0.5, 1, 0)", [0.5, 1, 0]),
        ("vec4 a", "Vector2(1, 2)", [1, 2, 0, 0]),
        ("vec2 a", "Quaternion(1, 2, 3, 4)", [1, 2]),
        ("mat2 a", "Transform2D(1, 2, 3, 4, 5, 6)", [1, 2, 3, 4]),
        ("mat3 a", "Basis(1, 2, 3, 4, 5, 6, 7, 8, 9)", [1, 4, 7, 2, 5, 8, 3, 6, 9]),
        ("float a[3]", "PackedFloat32Array(1, 2)", [1, 2, 0]),
        ("int a[1]", "[1, 2]", [1]),
        ("vec2 a[2]", "PackedFloat32Array(1, 2, 3, 4)", [1, 2, 3, 4]),
        ("vec3 a[1]", "PackedColorArray(0.5, 1, 0, 1)", [HALF, 1, 0]),
        ("vec3 a[2]", "[Color(0.5, 1, 0, 1), Vector3(0.5, 1, 0)]", [HALF, 1, 0, 0.5, 1, 0]),
        ("mat2 a[2]", "PackedFloat32Array(1, 2, 3, 4)", [1, 2, 3, 4, 1, 0, 0, 1]),
    ],
)
def test_files_are_coerced_as_godot_does(material, declaration, text, numbers):
    loaded = material(f"uniform {declaration};", f"shader_parameter/a = {text}")
    assert loaded.uniform_values()["a"] == pytest.approx(numbers)


def test_old_prefixes_work_and_stale_names_are_never_followed(material):
    loaded = material(
        "uniform float a;", 'shader_param/a = 2\nshader_parameter/b = ExtResource("x")'
    )
    assert loaded.parameters == {"a": 2.0}


def test_globals_come_from_the_project_unconverted(write, material):
    write("project.godot", '[shader_globals]\ntint={"type": "color", "value": Color(0.5, 1, 0, 1)}')
    uniforms = "global uniform vec4 tint : source_color; global uniform float lost = 1.0;"
    with pytest.warns(sv.SkyvaleWarning, match="'lost', which the project lacks"):
        loaded = material(uniforms, "shader_parameter/tint = Color(1, 1, 1, 1)")
    assert loaded.uniform_values() == {"tint": (0.5, 1, 0, 1), "lost": (0,)}


def test_an_embedded_shaders_fault_has_its_line_in_the_file(root, material):
    with pytest.raises(sv.ShaderError) as caught:
        material("uniform flaot a;")
    assert caught.value.path == root / "it.tres"
    assert caught.value.path.read_text().splitlines()[caught.value.line - 1] == "uniform flaot a;"


def test_a_visual_shader_brings_the_textures_of_its_nodes(tres):
    nodes = """[sub_resource type="CurveTexture" id="t"]
width = 7
[sub_resource type="VisualShaderNodeTexture" id="n"]
texture = SubResource("t")"""
    graph = """code = "shader_type sky; uniform sampler2D tex_sky_2;"
nodes/sky/2/node = SubResource("n")"""
    loaded = sv.load_sky(tres("VisualShader", graph, nodes)).environment.sky.material
    assert loaded.textures()["tex_sky_2"].pixels.shape == (1, 7, 3)
    with pytest.raises(sv.FileError, match="Convert to Shader"):
        sv.load_sky(tres("VisualShader", "mode = 3"))


def test_stock_materials_take_godots_properties(tres):
    properties = (
        "sky_top_color = Color(1, 1, 0, 1)\nsky_energy_multiplier = 0.5\nuse_debanding = false"
    )
    loaded = sv.load_sky(tres("ProceduralSkyMaterial", properties)).environment.sky.material
    assert loaded.uniform_values()["sky_top_color"] == pytest.approx([HALF, HALF, 0])
    assert not loaded.shader.program.render_modes
    assert sv.stock_material("procedural").shader.program.render_modes == {"use_debanding"}
    nearest = sv.load_shader(tres("PanoramaSkyMaterial", "filter = false"))
    assert nearest.uniforms["panorama"].sampling.nearest


@pytest.mark.parametrize(
    ("declarations", "body", "size", "mode"),
    [
        ("", "", 256, "quality"),
        ("uniform sampler2D a;", "", 256, "quality"),
        ("uniform float a;", "", 256, "incremental"),
        ("", "COLOR = LIGHT2_COLOR;", 256, "incremental"),
        ("uniform float a;", "if (false) { COLOR.r = TIME; }", 256, "realtime"),
        ("", "COLOR = POSITION;", 64, "quality"),
    ],
)
def test_the_automatic_process_mode(declarations, body, size, mode):
    shader = sv.Shader(f"shader_type sky; {declarations} void sky() {{ {body} }}")
    assert sv.Sky(sv.ShaderMaterial(shader), radiance_size=size).effective_process_mode() == mode
