"""OBJ, PLY and STL files as programs write them, and as they are damaged."""

import struct

import numpy as np
import pytest
from formats.gltf.gltf_files import QUADRANTS
from PIL import Image

import skyvale as sv
from skyvale.formats.gltf.plain import obj, parts

POINTS = [(0, 0, 0), (1.5, 0, 0), (1.5, 1, 0), (0, 1, 0), (3, 0, 0)]
FACES = [(0, 1, 2, 3), (1, 4, 2)]
TRIANGLES = np.array(POINTS)[[(0, 1, 2), (0, 2, 3), (1, 4, 2)]].tolist()
ROWS = ["{} {} {}\n".format(*point) for point in POINTS]
OBJ = "".join(f"v {row}" for row in ROWS) + "f 1 2 3 4\nf 2 5 3\n"
HEADER = """\
ply
format ascii 1.0
comment Zoë
element vertex 5
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
end_header
"""
PLY = HEADER + "".join(ROWS) + "4 0 1 2 3\n3 1 4 2\n"
FACET = "facet normal 0 0 1\n outer loop\n{} endloop\nendfacet\n"
STL = "solid a solid vertex\n{}endsolid a solid vertex\n".format(
    "".join(FACET.format("".join("vertex {} {} {}\n".format(*x) for x in t)) for t in TRIANGLES)
)
TEXTS = {"a.obj": OBJ, "a.ply": PLY, "a.stl": STL}


@pytest.fixture
def load(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return sv.load_model(tmp_path / name)

    return read


def triangles(meshes):
    return [each for mesh in meshes for each in mesh.vertices[mesh.faces].tolist()]


def binary_ply(order="<"):
    name = {"<": "binary_little_endian", ">": "binary_big_endian"}[order]
    faces = (struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in FACES)
    points = np.array(POINTS, f"{order}f4").tobytes()
    return HEADER.replace("ascii", name).encode() + points + b"".join(faces)


def binary_stl():
    facets = (struct.pack("<12x9f2x", *np.ravel(each)) for each in TRIANGLES)
    return b"solid, says SolidWorks".ljust(80) + struct.pack("<I", 3) + b"".join(facets)


@pytest.mark.parametrize("name", TEXTS)
def test_text_reads_the_same_however_it_was_saved(load, name):
    text = TEXTS[name]
    for saved in (
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\r").encode("cp1252"),
        text.replace(" ", "\t").replace("\n", " \n\n  "),
        text.replace("1.5", "1,5").rstrip(),
    ):
        assert triangles(load(name, saved)) == TRIANGLES


def test_binary_files_may_mix_polygons_and_have_bytes_to_spare(load):
    for name, data in ("a.ply", binary_ply()), ("a.ply", binary_ply(">")), ("a.stl", binary_stl()):
        assert triangles(load(name, data)) == triangles(load(name, data + b"\r\n")) == TRIANGLES


def test_an_objs_negative_indices_count_back_from_their_line(load):
    text = "".join(
        "v {} {} {}\nv {} {} {}\nv {} {} {} # c\nf -3 -2 \\\n-1\n".format(*np.ravel(each))
        for each in TRIANGLES
    )
    assert triangles(load("a.obj", text)) == TRIANGLES


@pytest.mark.parametrize("turn", [(0, 1, 2), (1, 0, 2), (2, 0, 1)])
def test_a_concave_face_keeps_its_notch_and_its_hole(load, turn):
    comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (2, 1), (1, 1), (1, 3), (0, 3)]
    frame = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]
    for outline, area in (comb, 9), (frame, 8), ([(0, 0), (2, 1), (4, 0), (2, 3)], 4):
        count, points = len(outline), np.pad(outline, ((0, 0), (0, 1)))[:, turn]
        rows, ring = ["{} {} {}\n".format(*x) for x in points], np.arange(count)
        header = HEADER.replace("vertex 5", f"vertex {count}").replace("face 2", "face 1")
        for name, text in {
            "a.obj": "".join(f"v {row}" for row in rows) + "f " + " ".join(map(str, ring + 1)),
            "a.ply": header + "".join(rows) + " ".join(map(str, [count, *ring])),
        }.items():
            a, b, c = np.transpose(triangles(load(name, text)), (1, 0, 2))
            assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() == 2 * area


def test_materials_as_modelling_programs_write_them(load, tmp_path, monkeypatch):
    monkeypatch.setattr("skyvale.formats.gltf.plain.MAX_TEXELS", QUADRANTS[..., 0].size)
    Image.fromarray(QUADRANTS).save(tmp_path / "old oak.png")
    (tmp_path / "b.mtl").write_bytes(
        b"newmtl \xc4\xbe\nKd 0,5 0 0 # red\nnewmtl \xca\xaf\xff\nKd 0.25"
    )
    (tmp_path / "a.mtl").write_text(
        "newmtl Material #25\n\tmap_Kd -bm 1 -s 2 4 1 -o 0.5 0 0 C:\\Users\\Zoe\\old oak.png\n"
        "newmtl same\nmap_Kd old oak.png\nnewmtl unused\nmap_Kd gone.png\n"
    )
    text = b"# mtllib none\nmtllib a.mtl b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
    text += b"vt 0.25 0.125\nvn -nan(ind) 0 0\n"
    for name in b"Material #25", b"same", b"\xc4\xbe", b"\xca\xaf\xff":
        text += b"usemtl " + name + b"\n# usemtl unused\nf 1/1/1 2/1/1 3/1/1\n"
    oak, same, red, grey = load("a.obj", text)
    assert oak.material.albedo_texture is same.material.albedo_texture
    assert (oak.material.albedo_texture.pixels == QUADRANTS).all()
    assert (oak.uvs[0].tolist(), same.uvs[0].tolist()) == ([1, 0.5], [0.25, 0.875])
    assert (red.material.albedo, grey.material.albedo) == ((0.5, 0, 0), (0.25, 0.25, 0.25))


def test_vertex_colours_outlast_coordinates_and_uncoloured_objects(load):
    text = "v 0 0 0 255 0 0\nv 1 0 0 255 0 0\nv 0 1 0 255 0 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    red, plain = load("a.obj", text + "v 0 0 1\nv 1 0 1\nv 0 1 1\nusemtl b\nf 4 5 6\n")
    assert red.colors[0].tolist() == [1, 0, 0] and plain.colors is None
    more = "".join(f"property uchar {x}\n" for x in ("red", "green", "blue", "s", "t"))
    text = HEADER.replace("element face", more + "element face")
    text += "".join(row.replace("\n", " 0 255 0 1 0\n") for row in ROWS) + "4 0 1 2 3\n3 1 4 2\n"
    (mesh,) = load("a.ply", text)
    assert (mesh.colors[0].tolist(), mesh.uvs[0].tolist()) == ([0, 1, 0], [1, 1])


def test_a_plys_faces_have_colours_or_images_as_in_meshlab(load, tmp_path):
    more = "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header"
    faces = "4 0 1 2 3 255 0 0\n3 1 4 2 0 0 255\n"
    (mesh,) = load("a.ply", HEADER.replace("end_header", more) + "".join(ROWS) + faces)
    assert triangles([mesh]) == TRIANGLES
    assert (mesh.colors[mesh.faces] == np.eye(3)[[0, 0, 2], None]).all()
    for n in range(2):
        Image.new("RGB", (1, 1), (n, 0, 0)).save(tmp_path / f"{n}.png")
    more = "property list uchar float texcoord\nproperty int texnumber\n"
    more += "comment TextureFile 0.png\ncomment TextureFile 1.png\nend_header"
    faces = "4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n3 1 4 2 6 0 0 0.5 0 0 0.25 1\n"
    meshes = load("a.ply", HEADER.replace("end_header", more) + "".join(ROWS) + faces)
    assert triangles(meshes) == TRIANGLES
    assert [mesh.material.albedo_texture.pixels[0, 0, 0] for mesh in meshes] == [0, 1]
    assert meshes[1].uvs[meshes[1].faces[0]].tolist() == [[0, 1], [0.5, 1], [0, 0.75]]


@pytest.mark.parametrize(
    ("name", "data", "line", "words"),
    [
        ("a.obj", OBJ.replace("3 0 0", "3 O 0"), 5, "followed by 3 numbers"),
        ("a.obj", OBJ.replace("f 2", "f 0"), 7, "counted from 1"),
        ("a.obj", OBJ.replace("f 2", "f 6"), 7, "vertex 6, and the file has 5"),
        ("a.obj", OBJ.replace("f 2", "f -6"), 7, "past the file's start"),
        ("a.obj", OBJ.encode("utf-16"), 1, "save it as UTF-8"),
        ("a.obj", OBJ + "f" + " 1" * 10_001, 8, "10,000 corners"),
        ("a.ply", PLY.replace("3 1 4 2\n", ""), None, "1 of its 2 'face' rows"),
        ("a.ply", PLY.replace("3 1 4 2", "3 1 4"), 17, "a face of 4 numbers"),
        ("a.ply", PLY.replace("3 1 4 2", "3 1 5 2"), None, "a vertex beyond its 5"),
        ("a.ply", PLY.replace("float y", "real y"), 6, "not PLY"),
        ("a.ply", PLY.replace("vertex 5", "vertex 4000000000"), None, "limit of 16,000,000"),
        ("a.ply", binary_ply()[:-1], None, "1 of its 2 'face' rows"),
        ("a.stl", STL[:-30], None, "cut short"),
        ("a.stl", STL.replace("3.0", "3.0mm"), 19, "followed by 3 numbers"),
        ("a.stl", binary_stl()[:-1], None, "2 of its 3 triangles"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_damaged_file_says_why(load, name, data, line, words):
    with pytest.raises(sv.FileError, match=words) as caught:
        load(name, data)
    assert (caught.value.path.name, caught.value.line) == (name, line)


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (parts, "MAX_LINES", "lines"),
        (obj, "MAX_TRIANGLES", "triangles"),
        (obj, "MAX_MATERIALS", "materials"),
    ],
)
def test_counts_are_limited(load, monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(sv.FileError, match=f"limit of 1 {words}"):
        load("a.obj", OBJ.replace("f 2", "usemtl b\nf 2"))
