"""Scenes save and load back equal, and files of format 1 open for good."""

import datetime
import shutil
from pathlib import Path

import numpy as np
import pytest
from formats.gltf.gltf_files import png_file
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from shapes import glow, wall

import skyvale as sv
from skyvale.core.settings import Settings
from skyvale.formats.toml.fields import fields_of

TESTS = Path(__file__).parents[2]
FORMAT_1 = TESTS / "formats/toml/format1"
EVERY_UNIFORM = """shader_type sky;
uniform bool on; uniform uvec2 pair; uniform mat2 turn; uniform vec4 tints[3] : source_color;
uniform sampler2D layers[2]; uniform sampler3D volume;
void sky() { COLOR = vec3(1.0); }"""


def round_trip(scene, folder):
    path = folder / "scene.toml"
    sv.save_scene(scene, path)
    assert sv.load_scene(path) == scene
    return path.read_text(encoding="utf-8")


def test_the_empty_scene_is_one_line(tmp_path):
    assert round_trip(sv.Scene(), tmp_path) == "format = 1\n"


def test_format_1_means_what_it_did(backend):
    scene = sv.load_scene(FORMAT_1 / "everything.toml")
    assert scene.grass == sv.Grass(
        height=0.2, color=sv.Color(64 / 255, 96 / 255, 32 / 255), seed=2**64 - 1
    )
    assert scene.camera == sv.Camera((0, 2, 5), (0, 2, 0), 50, lens=sv.Lens(float("inf"), 4))
    assert scene.camera_path.keys[1] == sv.CameraKey(4, (4, 2, 5), fov=30, focus_distance=8)
    assert scene.hours == sv.Hours(22, 2, 8, datetime.date(2024, 12, 21), 60, 90)
    assert scene.lights == [sv.DirectionalLight((1, 2, 3), 0.5, shadows=False)]
    assert (scene.wind, scene.lake) == (sv.Wind(3, (0, -1)), sv.Lake(1, radius=30))
    assert scene.trees == sv.Trees([[5, 5, 0], [-5, 5, 0]], ["pine", "beech"])
    assert (scene.environment.glow, scene.environment.haze.mist_distance) == (sv.Glow(), 400)
    assert scene.meshes[0].transform @ (1, 0, 0, 1) == pytest.approx([1, 7, -2, 1])
    sky_alone = sv.Scene(environment=sv.Environment(sky=scene.environment.sky))
    light = sv.Renderer((2, 2), backend).render(sky_alone).linear[0, 0, :3]
    assert light == pytest.approx([0.5, 0.25, 0.125], abs=1e-3)


@pytest.mark.filterwarnings("ignore:.*points and lines")
def test_what_the_first_release_saved_opens_whole():
    scene = sv.load_scene(FORMAT_1 / "saved.toml")
    assert (scene.camera.lens, scene.wind.speed) == (sv.Lens(4, 30), 2)
    assert scene.trees.undergrowth == 0.5
    repeated, strip, own = scene.meshes
    assert repeated.instances[:, 0].tolist() == [[2, 0, 0, 4], [1, 0, 0, 1]]
    assert repeated.material.albedo_texture.pixels.shape == (16, 16, 3)
    assert (strip.shadows, np.sort(strip.faces).tolist()) == (False, [[0, 1, 2], [1, 2, 3]])
    assert strip.transform @ (*strip.vertices[1], 1) == pytest.approx([8, 2, 2, 1])
    assert np.array_equal(own.vertices.ravel(), np.arange(180) / 4)
    assert np.array_equal(own.material.albedo_texture.pixels.ravel(), np.arange(75))

    # The recipe gives the same land, to within what adapters round differently.
    heights = scene.terrain.height_at([300, -900, 2500, -7000], [-200, -2000, 1000, 6000])
    assert heights == pytest.approx([-12.1, 146.76, 670.61, 790.21], rel=0.02, abs=1)
    lake = scene.lake
    assert (lake.level, *lake.centre, lake.radius) == pytest.approx((-22.5, 79.5, -747, 780), abs=1)


def test_every_key_of_format_1_is_still_read():
    for line in (FORMAT_1 / "keys.txt").read_text().splitlines():
        kind, *keys = line.split()
        assert set(keys) <= fields_of(getattr(sv, kind)).keys(), kind


def test_format_1_saves_again(tmp_path):
    round_trip(sv.load_scene(FORMAT_1 / "everything.toml"), tmp_path)


def test_a_valley_is_its_recipe_and_its_changes(tmp_path):
    scene = sv.valley(0, hour=9.5, cloud_cover=0.5)
    scene.environment.sky = sv.physical_sky(0.75, cloud_base=1500, aerosol_depth=0.1, seed=4)
    scene.grass, scene.terrain.snow_line = None, 500
    assert sv.load_scene(FORMAT_1 / "valley.toml") == scene
    sv.set_time_of_day(scene, 23)
    scene.terrain.surroundings.canopy = None
    assert len(round_trip(scene, tmp_path)) < 1000
    assert [path.name for path in tmp_path.iterdir()] == ["scene.toml"]


def test_a_short_array_edits_the_first_trees(tmp_path):
    scene = sv.valley(0)
    heights = scene.trees.heights
    (tmp_path / "a.toml").write_text("format = 1\nvalley = {}\ntrees.heights = [1, 2]")
    scene.trees.heights = [1, 2, *heights[2:]]
    assert sv.load_scene(tmp_path / "a.toml") == scene
    assert "positions = " in round_trip(scene, tmp_path)


@pytest.mark.parametrize("count", [12, 611_619, 2_000_000])
def test_an_array_for_an_older_forest_edits_trees_and_never_stones(tmp_path, count):
    np.savez(tmp_path / "old.npz", heights=np.full(count, 45.5, "f4"))
    text = 'format = 1\nvalley = {}\ntrees.heights = {file = "old.npz", array = "heights"}'
    (tmp_path / "a.toml").write_text(text)
    trees = sv.load_scene(tmp_path / "a.toml").trees
    edited = trees.heights == 45.5
    assert edited.sum() >= min(count, 400_000)
    names = {trees.SPECIES[code] for code in np.unique(trees.species[edited])}
    assert names <= {"spruce", "pine", "beech", "larch", "snag"}


@pytest.mark.parametrize("ground", ['file = "slope.npy"', 'heights = { file = "slope.npy" }'])
def test_a_valleys_trees_stand_on_its_new_ground(tmp_path, ground):
    np.save(tmp_path / "slope.npy", np.array([[300.0, 500.0], [300.0, 500.0]]))
    text = f"format = 1\nvalley = {{}}\ntrees.undergrowth = 0.5\n[terrain]\nsize = 2000\n{ground}"
    (tmp_path / "a.toml").write_text(text)
    valley, scene = sv.valley(0), sv.load_scene(tmp_path / "a.toml")
    inside = (abs(valley.trees.positions[:, ::2]) <= 1000).all(axis=1)
    assert 1000 < inside.sum() < len(inside) and scene.trees.undergrowth == 0.5
    x, y, z = valley.trees.positions[inside].T
    expected = np.c_[x, 400 + x / 10 + (y - valley.terrain.height_at(x, z)), z]
    np.testing.assert_allclose(scene.trees.positions, expected, atol=0.01)
    assert np.array_equal(scene.trees.species, valley.trees.species[inside])
    assert "positions" not in round_trip(scene, tmp_path)


def test_trees_that_new_ground_would_drown_are_left_out(tmp_path):
    valley = sv.valley(0)
    terrain = f"terrain = {{ heights = {[[valley.lake.level - 9] * 2] * 2}, size = 1e5 }}"
    (tmp_path / "a.toml").write_text(f"format = 1\nvalley = {{}}\n{terrain}")
    scene = sv.load_scene(tmp_path / "a.toml")
    x, _, z = scene.trees.positions.T
    in_lake = np.hypot(*(np.c_[x, z] - valley.lake.centre).T) < valley.lake.radius
    assert 0.9 * len(valley.trees.positions) < len(x) < len(valley.trees.positions)
    assert (valley.terrain.height_at(x, z)[in_lake] < valley.lake.level).all()  # Reeds, as before.


def test_trees_that_were_left_in_the_air_are_saved_there(tmp_path):
    scene = sv.valley(0)
    scene.terrain = sv.Terrain(np.full((2, 2), -500.0), 1e5)
    assert "positions = " in round_trip(scene, tmp_path)


def parts_of(owner):
    yield owner
    for name in fields_of(type(owner)):
        value = getattr(owner, name)
        for part in value if isinstance(value, list | tuple) else [value]:
            if isinstance(part, Settings):
                yield from parts_of(part)


NUMBERS = st.floats(0, 1) | st.floats(-1e4, 1e4) | st.integers(0, 64)
VALUES = st.none() | st.booleans() | NUMBERS | st.lists(NUMBERS, min_size=2, max_size=3)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(VALUES, min_size=8, max_size=8), st.randoms(use_true_random=True))
def test_any_settings_come_back(tmp_path_factory, values, random):
    scene = sv.load_scene(FORMAT_1 / "everything.toml")
    scene.environment.fog, scene.environment.adjustments = sv.Fog(), sv.Adjustments()
    for part in list(parts_of(scene))[1:]:
        for name in fields_of(type(part)).keys() - {"time", "heights", "seeds"}:
            try:
                setattr(part, name, random.choice(values))
            except sv.SkyvaleError:
                continue
    round_trip(scene, tmp_path_factory.mktemp("any"))


def test_arrays_go_beside_the_file_once_and_are_shared_again(tmp_path):
    random = np.random.default_rng(0)
    material = sv.Material(albedo_texture=random.random((4, 4, 3)).astype("f2"))
    mesh = sv.Mesh(random.random((900, 3)), np.arange(900).reshape(-1, 3), material)
    shear = np.eye(4) + np.diag([0.1, 0.2, 0.3], 1)
    scene = sv.Scene(meshes=[mesh, mesh.replace(transform=shear, instances=[shear] * 5)])
    scene.terrain = sv.Terrain(random.random((9, 9)), canopy=[[0, 1], [0.5, 1]])
    assert len(round_trip(scene, tmp_path)) < 1500
    assert len(np.load(tmp_path / "scene.arrays.npz", allow_pickle=False).files) == 6
    first, second = sv.load_scene(tmp_path / "scene.toml").meshes
    assert first.vertices is second.vertices
    assert first.material.albedo_texture is second.material.albedo_texture


@pytest.mark.parametrize("code", [EVERY_UNIFORM, f'\n{EVERY_UNIFORM}\r\n// """ \\ 空"'])
def test_inline_code_and_every_kind_of_uniform(tmp_path, code):
    table = sv.ShaderTexture(sv.stock_material("physical"), (4, 2), mipmaps=True)
    table.material.set_shader_parameter("turbidity", 3)
    values = {"on": False, "pair": (1, 2**32 - 1), "turn": [[1, 2], [3, 4]]}
    values |= {"tints": [sv.Color(0.1, 2, 1e-9, 0.5), None, (1, 2, 3, 4)]}
    values |= {"layers": [None, table], "volume": np.zeros((2, 2, 2, 3), "u1")}
    sky = sv.Sky(sv.ShaderMaterial(sv.Shader(code), values))
    round_trip(sv.Scene(environment=sv.Environment(sky=sky)), tmp_path)


@pytest.mark.parametrize("sky", [sv.Sky(), sv.Sky(sv.physical_sky(aerosol_depth=0.2).material)])
def test_unusual_skies(tmp_path, sky):
    assert "code" not in round_trip(sv.Scene(environment=sv.Environment(sky=sky)), tmp_path)


@pytest.mark.filterwarnings("ignore::skyvale.SkyvaleWarning")
@pytest.mark.parametrize(
    "name", ["pre_include", "uniform_globals", "stock_panorama_hdr", "res_tres_chain", "tex_curve"]
)
def test_godots_files_are_named_inside_the_project_and_copied_in_outside_it(tmp_path, name):
    project = shutil.copytree(TESTS / "conformance", tmp_path / "game")
    scene = sv.load_scene(project / f"cases/{name}.tscn")
    assert "code = " not in round_trip(scene, project) and not list(project.glob("*.arrays.npz"))
    (tmp_path / "film").mkdir()
    round_trip(scene, tmp_path / "film")
    shutil.rmtree(project)
    assert sv.load_scene(tmp_path / "film/scene.toml") == scene


def test_a_file_that_has_changed_since_it_was_loaded_is_not_trusted(tmp_path):
    shader = tmp_path / "a.gdshader"
    shader.write_text(EVERY_UNIFORM)
    scene = sv.load_scene(shader)
    assert 'shader = "a.gdshader"' in round_trip(scene, tmp_path)
    shader.write_text(EVERY_UNIFORM.replace("1.0", "0.5"))
    assert "vec3(1.0)" in round_trip(scene, tmp_path)


def test_a_photograph_is_named_by_its_file(tmp_path):
    sv.save_image(tmp_path / "sky.exr", np.ones((4, 8, 3), "f4"))
    assert 'file = "sky.exr"' in round_trip(sv.load_scene(tmp_path / "sky.exr"), tmp_path)


def test_a_terrain_from_a_file(tmp_path):
    Image.fromarray(np.array([[0, 255], [0, 255]], "u1")).save(tmp_path / "hill.png")
    path = tmp_path / "a.toml"
    path.write_text('format = 1\nterrain = { file = "hill.png", size = 8, height_range = [2, 6] }')
    assert sv.load_scene(path).terrain == sv.Terrain([[2, 6], [2, 6]], 8)


@pytest.mark.parametrize(("color_type", "channels"), [(2, "hhh"), (4, "ha"), (6, "hhha")])
def test_a_height_map_keeps_its_16_bits_in_any_png(tmp_path, color_type, channels):
    heights = np.array([[0, 1], [258, 65535]])
    pixels = np.dstack([heights if c == "h" else np.full((2, 2), 65535) for c in channels])
    rows = b"".join(b"\0" + row.tobytes() for row in pixels.astype(">u2"))
    (tmp_path / "a.png").write_bytes(png_file((2, 2), rows, color_type, bits=16))
    terrain = sv.Terrain.from_file(tmp_path / "a.png", 8, (0, 65535))
    assert terrain.heights == pytest.approx(heights, abs=0.01)


def test_a_bom_crlf_and_an_odd_path_change_nothing(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "мой фильм [1]")
    text = (folder / "everything.toml").read_text(encoding="utf-8")
    (folder / "湖 1.TOML").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert sv.load_scene(folder / "湖 1.TOML") == sv.load_scene(FORMAT_1 / "everything.toml")


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    scene = sv.Scene(meshes=[wall(1, 1, glow(1.0))])
    before = round_trip(scene, tmp_path)
    scene.terrain = sv.Terrain(np.zeros((9, 9)))
    (tmp_path / "scene.arrays.npz").mkdir()
    with pytest.raises(sv.SkyvaleError, match="cannot write"):
        sv.save_scene(scene, tmp_path / "scene.toml")
    assert (tmp_path / "scene.toml").read_text() == before
