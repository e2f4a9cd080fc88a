import json

import numpy as np
import pytest
from formats.gltf.gltf_files import CORNERS, QUADRANTS, square, write_glb
from PIL import Image, PngImagePlugin

import skyvale as sv


def test_numbers_arrive_unrounded(tmp_path):
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", *square()))
    assert np.array_equal(mesh.vertices, CORNERS)
    assert mesh.faces.tolist() == [[0, 1, 2], [2, 1, 3]]
    assert mesh.uvs.tolist() == [[0, 1], [1, 1], [0, 0], [1, 0]]
    assert mesh.colors == pytest.approx(0.2) and mesh.normals[0] == pytest.approx([0.6, 0, 0.8])
    material = mesh.material
    assert (material.albedo, material.roughness, material.metallic) == ((0.01, 0.5, 1), 0.3, 0)


def test_the_texture_is_drawn_upright_where_the_model_is_placed(tmp_path, backend):
    tree, buffer = square()
    del tree["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]
    tree["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 1]
    tree["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
    meshes = sv.load_model(
        write_glb(tmp_path / "a.glb", tree, buffer), position=(-1, -1, -1), scale=2
    )
    scene = sv.Scene(camera=sv.Camera(fov=90), meshes=meshes)
    light = sv.Renderer((16, 16), backend).render(scene).linear
    assert light[4::8, 4::8, :3] == pytest.approx(QUADRANTS / 255, abs=0.01)


def test_nested_nodes_move_vertices_and_normals(tmp_path):
    tree, buffer = square()
    quarter_turn_about_y = [0, 0.5**0.5, 0, 0.5**0.5]
    tree["nodes"] = [
        {"children": [1], "translation": [0, 5, 0], "rotation": quarter_turn_about_y, "camera": 0},
        {"mesh": 0, "scale": [3, 1, 4]},
    ]
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert mesh.vertices[3] == pytest.approx([0, 6, -3], abs=1e-6)
    assert mesh.normals[0] == pytest.approx(np.array([1, 0, -1]) / 2**0.5, abs=1e-6)


def test_a_mesh_of_several_nodes_has_instances_for_each_primitive(tmp_path):
    tree, buffer = square()
    tree["meshes"][0]["primitives"] += [{"attributes": {"POSITION": 0}, "mode": 5}]
    tree["nodes"] = [{"mesh": 0, "name": "same", "translation": [x, 0, 0]} for x in (1, 2, 3)]
    tree["scenes"] = [{"nodes": [0, 1, 2]}]
    meshes = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert [sorted(mesh.instances[:, 0, 3]) for mesh in meshes] == [[1, 2, 3]] * 2
    assert len(meshes[1].faces) == 2 and meshes[1].normals is None


def test_a_texture_transform_moves_the_coordinates(tmp_path):
    tree, buffer = square()
    # The extension's own example: it shows the lower left quadrant, turned clockwise.
    transform = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5]}
    use = tree["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    use["extensions"] = {"KHR_texture_transform": transform}
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert mesh.uvs == pytest.approx(np.array([[0.5, 1], [0.5, 0.5], [0, 1], [0, 0.5]]), abs=1e-6)


def test_other_files_are_read_only_inside_the_project(tmp_path):
    tree, buffer = square()
    (tmp_path / "film").mkdir()
    (tmp_path / "größe 1.bin").write_bytes(buffer)
    tree["buffers"][0]["uri"] = "../gr%C3%B6%C3%9Fe%201.bin"
    (tmp_path / "film/a.gltf").write_text(json.dumps(tree), encoding="utf-8-sig")
    path = tmp_path / "film/a.toml"
    path.write_text('format = 1\n[[models]]\nfile = "a.gltf"\n')
    with pytest.raises(sv.FileError, match="outside the project folder"):
        sv.load_scene(path)
    scene = sv.load_scene(path, project=tmp_path)
    assert {source.name for source in scene.sources} == {"a.toml", "a.gltf", "größe 1.bin"}


@pytest.mark.parametrize("uri", ["../a.bin", "link.bin", "{outside}", "res://a.bin"])
def test_a_model_alone_reads_only_its_own_folder(tmp_path, uri):
    tree, buffer = square()
    outside, folder = tmp_path / "a.bin", tmp_path / "model"
    outside.write_bytes(buffer)
    folder.mkdir()
    (folder / "link.bin").symlink_to(outside)
    tree["buffers"][0]["uri"] = uri.format(outside=outside)
    path = write_glb(folder / "a.glb", tree, b"")
    with pytest.raises(sv.FileError, match="the project folder"):
        sv.load_model(path)
    assert np.array_equal(sv.load_model(path, project=tmp_path)[0].vertices, CORNERS)


def test_interleaved_sparse_and_quantised_vertices_in_a_fan(tmp_path):
    tree, _ = square()
    rows = np.zeros((4, 8), "i1")  # A position and a normal, each padded to 4 bytes.
    rows[:, :3], rows[:, 4:7] = CORNERS, (0, -128, 0)
    views = [(0, 32, {"byteStride": 8}), (32, 1, {}), (36, 3, {})]
    tree["bufferViews"] = [
        {"buffer": 0, "byteOffset": start, "byteLength": size, **more}
        for start, size, more in views
    ]
    sparse = {"indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}
    vectors = {"bufferView": 0, "count": 4, "componentType": 5120, "type": "VEC3"}
    tree["accessors"] = [
        vectors | {"sparse": sparse | {"count": 1}},
        vectors | {"byteOffset": 4, "normalized": True},
    ]
    tree["meshes"][0]["primitives"] = [{"attributes": {"POSITION": 0, "NORMAL": 1}, "mode": 6}]
    tree["nodes"][0]["matrix"] = [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 10, 20, 30, 1]
    buffer = rows.tobytes() + bytes([2, 0, 0, 0, 7, 8, 9])
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert mesh.vertices.tolist() == [[10, 20, 30], [10, 20, 31], [1, 28, 37], [10, 21, 31]]
    assert mesh.normals.tolist() == [[0, -1, 0]] * 4
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 2, 3]]


def test_an_images_gamma_is_ignored(tmp_path):
    tree, buffer = square()
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100_000).to_bytes(4))
    Image.new("RGB", (1, 1), (64, 128, 192)).save(tmp_path / "a.png", pnginfo=chunks)
    tree["images"] = [{"uri": "a.png"}]
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert mesh.material.albedo_texture.pixels.tolist() == [[[64, 128, 192]]]


def test_a_long_chain_of_nodes_adds_up(tmp_path):
    tree, buffer = square()
    tree["nodes"] = [{"children": [n + 1], "translation": [1, 0, 0]} for n in range(5000)]
    tree["nodes"].append({"mesh": 0})
    (mesh,) = sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))
    assert mesh.vertices[0].tolist() == [5000, 0, 0]


def test_what_is_not_drawn_is_named(tmp_path):
    tree, buffer = square()
    tree |= {"extensionsUsed": [0, "KHR_materials_iridescence", "KHR_materials_sheen"]}
    tree["meshes"][0]["primitives"].insert(0, {"attributes": {"POSITION": 0}, "mode": 1})
    with pytest.warns(sv.SkyvaleWarning, match="iridescence; points and lines"):
        assert len(sv.load_model(write_glb(tmp_path / "a.glb", tree, buffer))) == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"extensionsRequired": ["CESIUM_primitive_outline"]}, "needs the extension CESIUM"),
        ({"nodes": [{"mesh": 0, "children": [0]}]}, "do not form a tree"),
        ({"images": [{"uri": "lost.png"}]}, "no file 'lost.png'"),
        ({"images": [{"bufferView": 0}]}, "not a PNG"),
        ({"asset": {"version": "1.0"}}, "only glTF 2"),
        ({"nodes": [{"mesh": -1}]}, r"refers to meshes\[-1\]"),
        ({"nodes": [{"mesh": 0, "children": [1, 1]}, {}]}, "do not form a tree"),
        ({"accessors": [{"count": 4}] * 5}, "damaged"),
        ({"asset": {"version": "2.1", "minVersion": "2.1"}}, "needs glTF '2.1'"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 10**6}] * 6}, "past the end"),
        ({"nodes": [{}]}, "no triangles"),
        ({"meshes": 3}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_drawn_is_refused_by_name(tmp_path, change, words):
    tree, buffer = square()
    with pytest.raises(sv.FileError, match=f"a.glb: .*{words}"):
        sv.load_model(write_glb(tmp_path / "a.glb", tree | change, buffer))


def test_bytes_as_vertex_colours_are_srgb():
    mesh = sv.Mesh(CORNERS[:1], [], colors=np.array([[0, 188, 255]], "u1"))
    assert mesh.colors[0] == pytest.approx([0, 0.5, 1], abs=0.005)


def test_a_model_saves_as_its_file_and_what_was_changed(tmp_path):
    tree, buffer = square()
    tree["meshes"][0]["primitives"] += [{"attributes": {"POSITION": 0}, "mode": 5}]
    model, path = write_glb(tmp_path / "a.glb", tree, buffer), tmp_path / "a.toml"
    scene = sv.Scene(meshes=sv.load_model(model, position=(1, 2, 3), rotation=(0, 30, 0)))
    scene.meshes += sv.load_model(model)
    scene.meshes[2].material.roughness = 0.75
    sv.save_scene(scene, path)
    assert sv.load_scene(path) == scene
    assert path.read_text().count("[[models]]") == 3 and "rotation = " in path.read_text()
    assert not list(tmp_path.glob("*.npz"))
