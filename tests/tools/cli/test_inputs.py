"""No output replaces a file that was read, whichever way that file was reached."""

import json
import os
from pathlib import Path

import pytest
from PIL import Image

import skyvale as sv
from skyvale.tools.cli import main

IMAGE = "in_0001.png"
SHADER = "shader_type sky; uniform sampler2D t; uniform sampler2D many[2]; void sky() {}"
USES_IMAGE = f'format=3]\n[ext_resource type="Texture2D" path="{IMAGE}" id="1"]\n[resource]\n'
MODEL = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}],
    "images": [{"uri": IMAGE}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": kind}
        for kind in ("VEC3", "VEC2")
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "model.bin", "byteLength": 36}],
}
FILES = {
    "s.gdshader": f'{SHADER}\n#include "part.gdshaderinc"',
    "part.gdshaderinc": "const int ONE = 1;",
    "atlas.tres": f'[gd_resource type="AtlasTexture" {USES_IMAGE}atlas = ExtResource("1")',
    "stack.tres": f'[gd_resource type="Texture2DArray" {USES_IMAGE}_images = [ExtResource("1")]',
    "sky.tres": f'[gd_resource type="PanoramaSkyMaterial" {USES_IMAGE}panorama = ExtResource("1")',
    f"{IMAGE}.import": "[params]",
    "model.gltf": json.dumps(MODEL),
    "model.bin": "\0" * 36,
    "empty.toml": "format = 1",
    "sky.toml": 'format = 1\nsky.file = "sky.tres"',
    "texture.toml": f'format = 1\nsky = {{ shader = "s.gdshader", parameters.t = "{IMAGE}" }}',
    "model.toml": 'format = 1\nmodels = [{ file = "model.gltf" }]',
    "land.toml": f'format = 1\nterrain = {{ file = "{IMAGE}", size = 9, height_range = [0, 1] }}',
}


@pytest.fixture(autouse=True)
def nothing_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    for name in (IMAGE, "px.png"):
        Image.new("L", (8, 4), 99).save(name)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    yield
    Path("link.png").unlink(missing_ok=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def assert_refused(words, capsys):
    assert main([*words.split(), "--size", "16x8"]) == 1
    assert "the scene is read from it" in capsys.readouterr().err


@pytest.mark.parametrize(
    "source",
    [
        IMAGE,
        f"s.gdshader --set t={IMAGE}",
        f"s.gdshader --set many=px.png;{IMAGE}",
        f"s.gdshader --set t={IMAGE} --set t=default",
        "s.gdshader --set t=atlas.tres",
        f"empty.toml --sky {IMAGE}",
        "empty.toml --sky sky.tres",
        "sky.toml --sky s.gdshader",
        "texture.toml --set t=px.png",
        "model.toml",
        "land.toml",
    ],
)
def test_every_way_to_an_image(source, capsys):
    assert_refused(f"render {source} -o ./{IMAGE}", capsys)


@pytest.mark.parametrize(
    "command",
    [
        f"bake -o {IMAGE}",
        "bake --frames 2 -o in.png",
        "bake --cube 8 --format png -o .",
        "render --frames 2 -o in.png",
        "render --frames 2 --workers 2 -o in.png",
    ],
)
def test_every_kind_of_output(command, capsys):
    assert_refused(f"{command} s.gdshader --set many=px.png;{IMAGE}", capsys)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", [IMAGE, f"{IMAGE}.import", "part.gdshaderinc", "model.bin"])
def test_another_name_for_an_input(link, name, capsys):
    link(name, "link.png")
    assert_refused("render model.toml --sky s.gdshader --set t=atlas.tres -o link.png", capsys)


def with_a_texture():
    shader = sv.Shader(SHADER.replace("sampler2D t", "sampler2DArray t"))
    material = sv.ShaderMaterial(shader, {"t": sv.load_texture("stack.tres").replace(mipmaps=True)})
    return sv.Scene(environment=sv.Environment(sky=sv.Sky(material)))


def with_a_terrain():
    ring = sv.Terrain.from_file(IMAGE, 99, (0, 1))
    return sv.Scene(terrain=sv.Terrain([[0, 0], [0, 0]], 9, surroundings=ring))


@pytest.mark.parametrize("build", [with_a_texture, with_a_terrain])
def test_a_film_of_a_scene_that_python_put_together(build):
    with pytest.raises(sv.SkyvaleError, match="the scene is read from it"):
        sv.save_film(build(), "in.png", 2, size=(8, 8))


def test_a_still_from_the_viewer():
    with sv.Viewer(IMAGE, (8, 8)) as viewer, pytest.raises(sv.SkyvaleError, match="read from it"):
        viewer.save_still(IMAGE, samples=1).result()


def test_a_film_never_replaces_the_image_of_a_loaded_model():
    meshes = [mesh.replace() for mesh in sv.load_model("model.gltf", position=(0, 0, -2))]
    scene = sv.Scene(meshes=meshes)
    assert {path.name for path in scene.sources} == {"model.gltf", "model.bin", IMAGE}
    with pytest.raises(sv.SkyvaleError, match="the scene is read from it"):
        sv.save_film(scene, "in.png", frames=2, size=(16, 8))
