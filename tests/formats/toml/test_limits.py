"""Small inputs that claim much are refused by name, in a process with 500 MB to spare."""

import io
import multiprocessing
import os
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tifffile
from formats.gltf.gltf_files import png_file, square, write_glb

import skyvale as sv

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")

HILL = 'file = "large.png"\nsize = 9\nheight_range = [0, 1]\n'
NO_FACES = "[[models]]\nvertices = []\nfaces = []\n"


def cap_memory():
    import resource

    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * os.sysconf("SC_PAGE_SIZE") + 500_000_000,) * 2)


@pytest.fixture(scope="module")
def refusal():
    """The message that a call gives in the capped process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), cap_memory) as pool:

        def message(*call):
            with pytest.raises(sv.SkyvaleError) as caught:
                pool.submit(*call).result()
            return str(caught.value)

        yield message


def npy_header(shape):
    stream = io.BytesIO()
    header = {"shape": shape, "descr": "<f4", "fortran_order": False}
    np.lib.format.write_array_header_1_0(stream, header)
    return stream.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Files whose headers claim much. The long ones are holes, and take no room."""
    folder = tmp_path_factory.mktemp("claims")
    for number in range(9):
        (folder / f"{number}.png").write_bytes(png_file((16384, 8192), b""))
    for name, side in ("large", 8192), ("huge", 60_000):
        (folder / f"{name}.png").write_bytes(png_file((side, side), b""))
    for name in ("0.npy", "1.npy", "2.npy", "0.bin", "1.bin"):
        with (folder / name).open("wb") as stream:
            stream.write(npy_header((1 << 28, 3)))
            stream.truncate(128 + (3 << 30))
    with zipfile.ZipFile(folder / "a.npz", "w") as archive:
        archive.writestr("empty.npy", npy_header((10**9, 3)))
    tifffile.imwrite(folder / "a.tif", np.zeros((32, 32), "f4"), tile=(16, 16), compression="zlib")
    with tifffile.TiffFile(folder / "a.tif", mode="r+") as file:
        for tag in ("TileWidth", "TileLength"):
            file.pages[0].tags[tag].overwrite(60_000)
    tree, buffer = square()
    tree["meshes"][0]["primitives"] *= 2000
    write_glb(folder / "parts.glb", tree, buffer)
    return folder


def vertices(count, **more):
    accessor = {"bufferView": 0, "count": count, "componentType": 5126, "type": "VEC3", **more}
    return {"accessors": [accessor], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}


SPARSE = {"count": 10**9, "indices": {"bufferView": 4, "componentType": 5125}}
MODELS = {
    "500,000,000 vertices": vertices(10**10),
    "200,000,000 elements do not fit": vertices(2 * 10**8),
    "1,000,000,000 elements do not fit": vertices(4, sparse=SPARSE),
    "4,194,304 instances": {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}] * 1000}],
        "nodes": [{"mesh": 0}] * 10_000,
        "scenes": [{"nodes": list(range(10_000))}],
    },
    "100,000 morph targets": {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}] * 1000}],
        "nodes": [{"mesh": 0, "weights": [n]} for n in range(1000)],
        "scenes": [{"nodes": list(range(1000))}],
    },
    "4,194,304 joints of skins": {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}] * 1000}],
        "nodes": [{"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0] * 5000}],
    },
    "reached twice": {"nodes": [*({"children": [n + 1, n + 1]} for n in range(60)), {"mesh": 0}]},
    "limit of 4 GiB": {"buffers": [{"uri": "0.bin"}, {"uri": "1.bin"}]},
    "limit of 16384 × 8192": {"images": [{"uri": "huge.png"}]},
    "268,435,456 texels": {
        "images": [{"uri": "0.png"}] * 3,
        "textures": [{"source": n} for n in range(3)],
        "materials": [
            {
                "emissiveTexture": {"index": 0},
                "normalTexture": {"index": 1},
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 2}},
            }
        ],
    },
}


@pytest.mark.parametrize("words", MODELS)
def test_models(refusal, folder, words):
    tree, buffer = square()
    assert words in refusal(
        sv.load_model, write_glb(folder / "a.glb", tree | MODELS[words], buffer)
    )


SCENES = {
    "N up to 8,000,000": 'trees.positions = { file = "0.npy" }',
    "2 to 8192 rows": 'terrain.heights = { file = "0.npy" }',
    "3 finite numbers": 'camera.position = { file = "0.npy" }',
    "cut short": 'trees.positions = { file = "a.npz", array = "empty" }',
    "8 GiB": "".join(f'{NO_FACES}normals = {{ file = "{n}.npy" }}\n' for n in range(3)),
    "1,073,741,824 texels": "".join(
        f'{NO_FACES}material.albedo_texture = "{n}.png"\n' for n in range(9)
    ),
    "texels": '[sky]\ncode = "shader_type sky; uniform sampler2D many[17];"\nparameters.many = ['
    + '{ stock = "physical", size = [8192, 8192] },' * 17
    + "]",
    "200,000 meshes": '[[models]]\nfile = "parts.glb"\n' * 101,
    "8 GiB of arrays and models": '[[models]]\nfile = "parts.glb"\ncount = 100_000\n',
    "2 rings": "".join(f"[terrain{'.surroundings' * n}]\n{HILL}" for n in range(4)),
    "60000 × 60000": "[terrain]\n" + HILL.replace("large", "huge"),
    "tiles are larger": 'terrain = { file = "a.tif", size = 9 }',
}


@pytest.mark.parametrize("words", SCENES)
def test_scene_files(refusal, folder, words):
    (folder / "a.toml").write_text(f"format = 1\n{SCENES[words]}")
    assert words in refusal(sv.load_scene, folder / "a.toml")


def call_with_view(call, name, value, shape, others):
    call(**{name: np.broadcast_to(value, shape)}, **others)


@pytest.mark.parametrize(
    ("call", "name", "value", "shape", "others"),
    [
        (sv.Trees, "positions", 0.0, (10**9, 3), {}),
        (sv.Trees, "species", "pine", 10**9, {"positions": []}),
        (sv.Trees, "heights", 1.0, 10**9, {"positions": []}),
        (sv.Terrain, "heights", 0.0, (10**5, 10**5), {}),
        (sv.Mesh, "vertices", 0.0, (10**9, 3), {"faces": []}),
        (sv.Mesh, "faces", 0, (10**9, 3), {"vertices": []}),
        (sv.Mesh, "instances", np.eye(4), (10**8, 4, 4), {"vertices": [], "faces": []}),
        (sv.Texture, "pixels", np.uint8(0), (10**5, 10**5), {}),
        (sv.save_image, "pixels", np.uint8(0), (10**5, 10**5), {"path": "a.png"}),
        (sv.Camera, "position", 0.0, 10**9, {}),
    ],
)
def test_views_are_not_copied(refusal, call, name, value, shape, others):
    assert f"{name} must be" in refusal(call_with_view, call, name, value, shape, others)
