import hashlib
import os
import pickle
import unicodedata

import pytest
from PIL import Image

import skyvale as sv
from skyvale.formats.project import MAX_SHADER_BYTES
from skyvale.tools.cli.options import AdapterOptions, SceneOptions

FROM_PART = "uniform float from_part = 1.0;\n"


def including(name):
    return f'shader_type sky;\n#include "{name}"\nvoid sky() {{}}\n'


def using_shader(tres, path, uid=""):
    declaration = f'[ext_resource type="Shader" uid="{uid}" path="{path}" id="1"]'
    file = tres("ShaderMaterial", 'shader = ExtResource("1")', declaration)
    return sv.load_sky(file).environment.sky.material.shader


@pytest.mark.parametrize(
    "name",
    [
        "res://lib/Ночь 空.gdshaderinc",
        "asset://lib/Ночь 空.gdshaderinc",
        "../lib/Ночь 空.gdshaderinc",
        "res://LIB/ночь 空.GDShaderInc",
    ],
)
def test_ways_to_name_a_file(write, name):
    write("lib/Ночь 空.gdshaderinc", FROM_PART)
    assert "from_part" in sv.load_shader(write("skies/a.ReckfellShader", including(name))).uniforms


def test_a_name_decomposed_by_macos_is_found(write):
    write(unicodedata.normalize("NFD", "été.gdshaderinc"), FROM_PART)
    assert sv.load_shader(write("a.gdshader", including("été.gdshaderinc"))).uniforms


def test_bom_and_crlf_change_nothing(write, tres):
    code = 'code = "shader_type sky;\n#define A \\\\\n 2.0\nvoid sky() { COLOR = vec3(A); }"'
    clean = tres("Shader", code)
    saved = write("saved.tres", b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n"))
    assert sv.load_shader(saved) == sv.load_shader(clean)


def test_other_encodings_are_named(write):
    with pytest.raises(sv.FileError, match="save it as UTF-8") as caught:
        sv.load_shader(write("a.gdshader", "shader_type sky;\n// été".encode("cp1252")))
    assert caught.value.line == 2


@pytest.mark.parametrize("name", ["../secret.gdshaderinc", "res://../secret.gdshaderinc", None])
def test_nothing_outside_the_project_is_read(root, write, name):
    secret = write("../secret.gdshaderinc", FROM_PART).resolve()
    with pytest.raises(sv.ShaderError, match="outside the project") as caught:
        sv.load_shader(write("a.gdshader", including(name or secret)))
    assert caught.value.line == 2


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("name", ["link.gdshaderinc", "up/secret.gdshaderinc"])
def test_nor_through_a_link(root, write, name, declared):
    (root / "link.gdshaderinc").symlink_to(write("../secret.gdshaderinc", FROM_PART))
    (root / "up").symlink_to(root.parent)
    if not declared:
        (root / "project.godot").unlink()
    with pytest.raises(sv.ShaderError, match="link that leads outside"):
        sv.load_shader(write("a.gdshader", including(name)))


def test_nor_through_a_sidecar(root, write):
    Image.new("RGB", (2, 2)).save(root / "a.png")
    (root / "a.png.import").symlink_to(write("../secret", "password"))
    with pytest.raises(sv.SkyvaleError, match="link that leads outside"):
        sv.load_texture(root / "a.png")


def test_only_a_skys_kinds_of_file_are_opened(root, write):
    write(".env", FROM_PART)
    with pytest.raises(sv.ShaderError, match="can be included"):
        sv.load_shader(write("a.gdshader", including(".env")))
    os.mkfifo(root / "pipe.gdshaderinc")
    with pytest.raises(sv.ShaderError, match="not a file"):
        sv.load_shader(write("a.gdshader", including("pipe.gdshaderinc")))


@pytest.mark.parametrize("prefix", ["res://", "res://addons/night/", "../../"])
def test_without_a_project_file_the_nearest_ancestor_serves(root, write, prefix):
    (root / "project.godot").unlink()
    write("lib/part.gdshaderinc", FROM_PART)
    shader = sv.load_shader(write("a/b/c.gdshader", including(f"{prefix}lib/part.gdshaderinc")))
    assert shader.program.includes == (root / "lib/part.gdshaderinc",)


def test_but_none_above_a_checkout(root, write):
    (root / "project.godot").rename(root / ".git")
    write("../part.gdshaderinc", FROM_PART)
    with pytest.raises(sv.ShaderError, match="there is no file"):
        sv.load_shader(write("a/b.gdshader", including("res://part.gdshaderinc")))


def test_a_given_project_folder_wins(root, write):
    write("../part.gdshaderinc", FROM_PART)
    path = write("a.gdshader", including("res://part.gdshaderinc"))
    assert "from_part" in sv.load_shader(path, project=root.parent).uniforms
    with pytest.raises(sv.SkyvaleError, match="does not exist"):
        sv.load_shader(path, project=root / "absent")


def test_a_known_uid_wins_over_the_path(write, tres):
    old, moved = (write(name, "shader_type sky;") for name in ("old.gdshader", "b/new.gdshader"))
    write("b/new.gdshader.uid", "uid://abc\n")
    assert using_shader(tres, "res://old.gdshader", "uid://abc").path == moved
    assert using_shader(tres, "res://gone.gdshader", "uid://abc").path == moved
    assert using_shader(tres, "uid://abc").path == moved
    assert using_shader(tres, "res://old.gdshader", "uid://unknown").path == old


def test_an_imported_copy_leads_back_to_its_image(root, tres):
    Image.new("RGB", (1, 1), (1, 2, 3)).save(root / "a.png")
    digest = hashlib.md5(b"res://a.png").hexdigest()
    path = tres("CompressedTexture2D", f'load_path = "res://.godot/imported/a.png-{digest}.ctex"')
    assert sv.load_texture(path).pixels.tolist() == [[[1, 2, 3]]]


def test_every_file_that_was_read_is_listed(root, write, tres):
    write("part.gdshaderinc", FROM_PART)
    write("a.gdshader", including("part.gdshaderinc"))
    using_shader(tres, "a.gdshader")
    names = [path.name for path in sv.load_sky(root / "it.tres").sources]
    assert names == ["it.tres", "project.godot", "a.gdshader", "part.gdshaderinc"]


def test_a_pickled_shader_needs_no_files(root, write):
    part = write("part.gdshaderinc", FROM_PART)
    shader = sv.load_shader(write("a.gdshader", including("part.gdshaderinc")))
    part.unlink()
    assert pickle.loads(pickle.dumps(shader)) == shader


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.res", b"RSRC", "Save As with the suffix .tres"),
        ("a.scn", b"RSCC", "suffix .tscn"),
        ("a.tres", b"RSRC\xff", "UTF-8"),
        ("a.txt", b"", "one of .gdshader"),
        ("a.tscn", b"", "does not begin with"),
        ("a.tscn", b"[gd_scene format=2]", "from Godot 3"),
        ("a.tscn", b"[gd_scene format=5]", "formats 3 and 4"),
        ("a.tres", b'[gd_resource type="BoxMesh" format=3]', "this BoxMesh is not a scene"),
        ("a.gdshader", b" " * (MAX_SHADER_BYTES + 1), "limit of 4 MiB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_files_that_cannot_be_opened_say_why(write, name, content, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.load_sky(write(name, content))


def test_a_missing_file_is_named_where_it_is_used(root, tres):
    with pytest.raises(sv.SkyvaleError, match=r"absent\.tres: No such file"):
        sv.load_sky(root / "absent.tres")
    with pytest.raises(sv.FileError, match=r"it\.tres:4: there is no file 'res://gone\.gdshader'"):
        using_shader(tres, "res://gone.gdshader")


def test_a_cycle_of_resources_is_named(tres):
    for name, other in ("ab", "ba"):
        declaration = f'[ext_resource type="Texture2D" path="{other}.tres" id="1"]'
        path = tres("AtlasTexture", 'atlas = ExtResource("1")', declaration, f"{name}.tres")
    with pytest.raises(sv.FileError, match=r"cycle: b\.tres → a\.tres → b\.tres"):
        sv.load_texture(path)


def test_a_texture_given_with_set_is_read_in_the_project(tmp_path):
    (game := tmp_path / "game").mkdir()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for folder, red in ((game, 200), (elsewhere, 7)):
        Image.new("RGB", (2, 2), (red, 0, 0)).save(folder / "a.png")
    (game / "a.gdshader").write_text("shader_type sky; uniform sampler2D t; void sky() {}")
    (elsewhere / "atlas.tres").write_text(
        '[gd_resource type="AtlasTexture" format=3]\n'
        '[ext_resource type="Texture2D" path="res://a.png" id="1"]\n'
        '[resource]\natlas = ExtResource("1")'
    )
    options = SceneOptions(set=(f"t={elsewhere / 'atlas.tres'}",), project=game)
    material = options.load(game / "a.gdshader", AdapterOptions()).environment.sky.material
    assert material.parameters["t"].pixels[0, 0, 0] == 200
