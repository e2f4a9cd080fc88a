"""Compressed models, glTF's extensions, and OBJ, PLY and STL."""

import struct

import DracoPy
import meshopt
import numpy as np
import pytest
import trimesh
from formats.gltf.gltf_files import QUADRANTS, Sheet
from PIL import Image

import skyvale as sv

FACES = np.uint32([[0, 1, 2], [2, 1, 3]])
DRACO = "KHR_draco_mesh_compression"


@pytest.fixture
def load(tmp_path):
    return lambda sheet, **more: sv.load_model(sheet.write(tmp_path / "a.glb"), **more)


def corners(mesh):
    """Each triangle's corners with their coordinates, whatever the order of the vertices."""
    rows = np.hstack([mesh.vertices, mesh.uvs])[mesh.faces].round(2)
    return sorted(sorted(face) for face in rows.tolist())


def with_draco(change=bytes):
    sheet = Sheet()
    data = DracoPy.encode(Sheet.POSITIONS, FACES, generic_attributes={7: Sheet.UVS})
    (position,) = {each["unique_id"] for each in DracoPy.decode(data).attributes} - {7}
    for accessor in sheet.tree["accessors"]:
        del accessor["bufferView"]
    ids = {"POSITION": position, "TEXCOORD_0": 7}
    sheet.primitive["extensions"] = {
        DRACO: {"bufferView": sheet.view(change(data)), "attributes": ids}
    }
    sheet.tree["extensionsRequired"] = [DRACO]
    return sheet


def with_meshopt(change=bytes):
    sheet = Sheet()
    for index, array, mode in (0, Sheet.POSITIONS, "ATTRIBUTES"), (2, FACES.ravel(), "TRIANGLES"):
        array = np.ascontiguousarray(array, "f4" if index == 0 else "u2")
        stored = sheet.tree["bufferViews"][
            sheet.view(change(meshopt.encode_gltf_buffer(array, mode)))
        ]
        own = stored | {"count": len(array), "byteStride": array[:1].nbytes, "mode": mode}
        sheet.tree["bufferViews"][index] = {
            "buffer": 1,  # It stands in for the plain data, and holds none.
            "extensions": {"EXT_meshopt_compression": own},
        }
    return sheet


def with_ktx2(size=(4, 4)):
    """One UASTC block in mode 8, which is all one colour (KTX 2.0, and the UASTC specification)."""
    block = (0b10111 | int.from_bytes(bytes([200, 100, 50, 255]), "little") << 5).to_bytes(
        16, "little"
    )
    sample = struct.pack("<HBB4x2I", 0, 127, 0, 0, 0xFFFFFFFF)
    descriptor = struct.pack("<2I2H4B4B8B", 44, 0, 2, 40, 166, 1, 2, 0, 3, 3, 0, 0, 16, *[0] * 7)
    header = struct.pack("<9I4I2Q3Q", 0, 1, *size, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 160, 16, 16)
    data = (b"\xabKTX 20\xbb\r\n\x1a\n" + header + descriptor + sample).ljust(160, b"\0") + block
    sheet = Sheet({"emissiveTexture": {"index": 0}})
    sheet.tree["images"] = [{"bufferView": sheet.view(data)}]
    sheet.tree["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    return sheet


@pytest.mark.parametrize("compressed", [with_draco, with_meshopt])
def test_a_compressed_model_is_the_plain_one(load, compressed):
    assert corners(*load(compressed())) == corners(*load(Sheet()))


def test_a_ktx2_texture_is_read(load):
    assert (load(with_ktx2())[0].material.emission_texture.pixels == (200, 100, 50)).all()


def vast_draco():
    """The JSON claims four vertices. Draco's own header, in its sequential coding, claims 2²⁹."""
    data = DracoPy.encode(Sheet.POSITIONS, FACES, preserve_order=True)
    assert data[11:14] == bytes([2, 4, 1])  # Faces, vertices, and that the indices are plain.
    header = data[:12] + b"\x80\x80\x80\x80\2\1"
    return with_draco(lambda _: header + FACES.tobytes() + data[14 + FACES.size :])


def test_a_damaged_or_oversized_compressed_model_is_refused(load):
    cut = (each(lambda data: data[: len(data) // 2]) for each in (with_draco, with_meshopt))
    for sheet in (*cut, with_ktx2((64, 64))):
        with pytest.raises(sv.FileError, match=r"a\.glb.*its compressed data is damaged"):
            load(sheet)
    with pytest.raises(sv.FileError, match="cannot be decoded in 1,024 MiB and 10 s"):
        load(vast_draco())
    draco, packed = with_draco(), with_meshopt()
    draco.tree["accessors"][0]["count"] = 10**8
    packed.tree["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 10**9
    for sheet in (draco, packed, with_ktx2((1 << 15, 1 << 15))):
        with pytest.raises(sv.FileError, match="more than the limit of"):
            load(sheet)


def test_the_extensions_of_a_material_become_its_settings(load):
    sheet = Sheet(node={"scale": [2, 2, 2]})
    image = sheet.texture([[[10, 20, 30, 40]]])
    volume = {"thicknessFactor": 0.5, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0]}
    sheet.material["extensions"] = {
        "KHR_materials_transmission": {"transmissionFactor": 0.9},
        "KHR_materials_volume": volume,
        "KHR_materials_ior": {"ior": 1.3},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.7, "clearcoatRoughnessFactor": 0.2},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessTexture": image},
    }
    m = load(sheet)[0].material
    assert (m.transmission, m.ior, m.clearcoat, m.clearcoat_roughness) == (0.9, 1.3, 0.7, 0.2)
    assert (m.attenuation_distance, m.attenuation_color, m.sheen) == (3, (1, 0.5, 0), (1, 0, 0))
    assert m.thickness == pytest.approx(1.0)  # The node's scale has gone into the vertices.
    assert m.sheen_roughness_texture.pixels[0, 0, 0] == 40


def test_specular_glossiness_mirrors_its_specular_colour(load):
    sheet = Sheet()
    given = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0.25]}
    given["specularGlossinessTexture"] = sheet.texture([[[188, 255, 255, 255]]])
    sheet.material["extensions"] = {"KHR_materials_pbrSpecularGlossiness": given}
    scene = sv.Scene(sv.Camera((0, 0, 1), (0, 0, 0), 10), meshes=load(sheet))
    scene.environment.background_color = (1, 1, 1)
    light = sv.Renderer((8, 8)).render(scene).linear[4, 4, :3]
    assert light == pytest.approx((0.503, 0.5, 0.25), abs=0.01)


def test_lamps_ride_on_their_model(load, tmp_path):
    sheet = Sheet(node={"children": [1], "translation": [0, 1, 0]})
    spot = {"type": "spot", "intensity": 2 * np.pi, "spot": {"outerConeAngle": np.pi / 6}}
    sheet.tree["extensions"] = {"KHR_lights_punctual": {"lights": [spot]}}
    lamp = {"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    sheet.tree["nodes"].append(lamp)
    assert not load(sheet, lights=False)[0].lights
    scene = sv.Scene(meshes=load(sheet, position=(5, 0, 0), rotation=(0, 90, 0)))
    (light,) = sv.scene_at(scene, 0).lights
    assert (*light.position, *light.direction) == pytest.approx((7, 1, 0, -1, 0, 0))
    assert (type(light), light.energy, light.angle) == (sv.SpotLight, 2, pytest.approx(30))
    scene.meshes[0].lights = [*scene.meshes[0].lights, sv.PointLight()]
    sv.save_scene(scene, tmp_path / "scene.toml")
    assert sv.load_scene(tmp_path / "scene.toml") == scene


def test_instanced_and_hidden_nodes(load):
    sheet = Sheet(node={"translation": [0, 1, 0]})
    places = {"attributes": {"TRANSLATION": sheet.accessor([[1, 0, 0], [2, 0, 0]])}}
    sheet.tree["nodes"][0] |= {"extensions": {"EXT_mesh_gpu_instancing": places}, "children": [1]}
    sheet.tree["nodes"].append(
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}
    )
    (mesh,) = load(sheet)
    assert (mesh.instances[:, :3, 3].tolist(), mesh.repeats) == ([[1, 1, 0], [2, 1, 0]], 2)


@pytest.mark.parametrize("name", ["a.obj", "a.ply", "A.STL"])
def test_plain_files_keep_their_triangles(tmp_path, name):
    box = trimesh.creation.box((1, 2, 3))
    box.visual.vertex_colors = 255, 188, 0, 255
    box.export(tmp_path / name, name[-3:].lower())
    (mesh,) = sv.load_model(tmp_path / name, label="crate")
    assert mesh.vertices[mesh.faces] == pytest.approx(box.triangles)
    assert name == "A.STL" or mesh.colors[0] == pytest.approx((1, 0.503, 0), abs=0.002)
    (tmp_path / name).write_bytes(b"\1" * 99)
    with pytest.raises(sv.FileError, match=name):
        sv.load_model(tmp_path / name)


def test_an_obj_has_its_materials_and_reads_nothing_outside_its_folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    Image.fromarray(QUADRANTS).save(folder / "Grain ø.png")
    text = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nvn 0 1 0\n"
    text += "usemtl wood\nf 1/1/1 2/1/1 3/1/1 4/1/1\nusemtl pane\nf 1/1/1 2/1/1 3/1/1\n"
    (folder / "a.obj").write_text(text, "utf-8-sig", newline="\r\n")
    materials = "newmtl wood\nmap_Kd {}\nnewmtl pane\nKd 0.1 0.2 0.3\nd 0.5\n"
    (folder / "a.mtl").write_text(materials.format("grain ø.PNG"), "utf-8")
    pane, wood = sorted(sv.load_model(folder / "a.obj"), key=lambda mesh: len(mesh.faces))
    assert (wood.material.albedo_texture.pixels == QUADRANTS).all()
    assert (wood.uvs[0].tolist(), wood.normals[0].tolist()) == ([0, 0.75], [0, 1, 0])
    assert (pane.material.albedo, pane.material.alpha) == ((0.1, 0.2, 0.3), 0.5)
    assert pane.material.blend and pane.material.albedo_texture is None
    Image.fromarray(QUADRANTS).save(tmp_path / "private.png")
    (folder / "a.mtl").write_text(materials.format("../private.png"))
    with pytest.warns(sv.SkyvaleWarning, match="outside the project folder"):
        assert not any(mesh.material.albedo_texture for mesh in sv.load_model(folder / "a.obj"))
