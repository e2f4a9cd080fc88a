"""Animations, skins and morph targets, against poses that are worked out by hand."""

import numpy as np
import pytest
from formats.gltf.gltf_files import Sheet
from shapes import RAW, moved

import skyvale as sv

SQUARE = Sheet.POSITIONS
SLIDE = 0, "translation", [0, 2], [[0, 0, 0], [4, 0, 0]]


def about_z(degrees):
    return [0, 0, np.sin(np.radians(degrees / 2)), np.cos(np.radians(degrees / 2))]


def turned(points, degrees):
    flat = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * np.radians(degrees))
    return np.column_stack([flat.real, flat.imag, points[:, 2]])


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer((16, 16), outputs=("instances", "normal", "flow"), **RAW)


@pytest.fixture
def load(tmp_path):
    return lambda sheet, **more: sv.load_model(sheet.write(tmp_path / "a.glb"), **more)


def posed(renderer, meshes, time):
    return np.concatenate(renderer.posed_vertices(sv.Scene(meshes=meshes), time))


def arm():
    """The square's right side follows an elbow at (1, 0, 0), which hangs on a shoulder."""
    sheet = Sheet(node={"skin": 0, "translation": [9, 9, 9]}, NORMAL=(0, 0, 1))
    joints = sheet.accessor(np.uint8([[0, 1, 0, 0]] * 4))
    sheet.tree["accessors"][joints]["normalized"] = False
    weights = sheet.accessor([[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0.5, 0.5, 0, 0]])
    sheet.primitive["attributes"] |= {"JOINTS_0": joints, "WEIGHTS_0": weights}
    binds = sheet.accessor([np.eye(4).ravel(), moved(-1, 0, 0).ravel("F")])
    sheet.tree["nodes"] += [{"children": [2]}, {"translation": [1, 0, 0]}]
    sheet.tree["skins"] = [{"joints": [1, 2], "inverseBindMatrices": binds}]
    return sheet


@pytest.mark.parametrize(
    ("channel", "expected"),
    [
        (SLIDE, SQUARE + np.array([1, 0, 0])),
        ((*SLIDE, "STEP"), SQUARE),
        ((0, "scale", [0, 1], [[1, 1, 1], [3, 1, 1]]), SQUARE * (2, 1, 1)),
        ((0, "rotation", [0, 2], [about_z(0), about_z(160)]), turned(SQUARE, 40)),
        (
            (0, "rotation", [0, 2], [about_z(0), about_z(280)]),
            turned(SQUARE, -20),
        ),  # The short way.
        (  # x = t³, whose slope at 2 s is 12.
            (0, "translation", [0, 2], np.outer([7, 0, 0, 12, 8, 7], [1, 0, 0]), "CUBICSPLINE"),
            SQUARE + np.array([0.125, 0, 0]),
        ),
    ],
)
def test_keys_are_interpolated_as_the_specification_says(renderer, load, channel, expected):
    meshes = load(Sheet().clip("Go", channel), animation="go")
    assert posed(renderer, meshes, 0.5) == pytest.approx(expected, abs=1e-5)


def test_a_clip_loops_or_holds_and_keeps_its_own_time(renderer, load):
    (mesh,) = meshes = load(Sheet().clip("Go", SLIDE))
    assert mesh.animations == {"Go": 2.0}
    assert posed(renderer, meshes, 0.5) == pytest.approx(SQUARE)
    mesh.animation = 0
    assert posed(renderer, meshes, 1e7 + 0.5)[0, 0] == pytest.approx(0.0, abs=1e-5)
    mesh.animation_speed, mesh.animation_start, mesh.animation_loop = 0.5, 10, False
    assert [posed(renderer, meshes, time)[0, 0] for time in (0, 12, 99)] == [-1, 1, 3]
    with pytest.raises(sv.SkyvaleError, match="no animation 'Stop'; it has Go"):
        load(Sheet().clip("Go", SLIDE), animation="Stop")
    with pytest.raises(sv.SkyvaleError, match="nor any other"):
        load(Sheet(), animation="Go")


def test_a_skin_blends_its_joints_and_ignores_its_own_node(renderer, load):
    sheet = arm().clip("Bend", (2, "rotation", [0, 1], [about_z(0), about_z(90)]), (1, *SLIDE[1:]))
    assert load(sheet)[0].vertices == pytest.approx(SQUARE)
    bent = np.array([[-1, -1, 0], [2, 0, 0], [-1, 1, 0], [0.5, 0.5, 0]])
    assert posed(renderer, load(sheet, animation=0), 1.0) == pytest.approx(
        bent + np.array([2, 0, 0]), abs=1e-5
    )
    still = arm()
    still.tree["nodes"][2]["rotation"] = about_z(90)
    assert load(still)[0].vertices == pytest.approx(bent, abs=1e-6)


def test_morph_targets_follow_their_weights_under_a_matrix(renderer, load):
    matrix = np.array([[0, -2, 0, 5], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])  # It mirrors.
    sheet = Sheet(node={"weights": [1, 0], "matrix": matrix.ravel("F").tolist()})
    sheet.primitive["targets"] = [{"POSITION": sheet.accessor(x)} for x in ((1, 0, 0), (0, 0, 4))]
    meshes = load(sheet.clip("Swell", (0, "weights", [0, 1], [0, 0, 0, 1])), animation=0)
    assert meshes[0].vertices == pytest.approx(
        (SQUARE + np.eye(3)[0]) @ matrix[:3, :3].T + (5, 0, 0)
    )
    expected = SQUARE @ matrix[:3, :3].T + (5, 0, 1)
    assert posed(renderer, meshes, 0.25) == pytest.approx(expected, abs=1e-5)


def test_each_node_that_shows_a_mesh_moves_its_own_copy(renderer, load):
    sheet = Sheet().clip("Go", SLIDE)
    sheet.tree["nodes"].append({"mesh": 0, "translation": [0, 5, 0]})
    sheet.tree["scenes"][0]["nodes"].append(1)
    middles = posed(renderer, load(sheet, animation=0), 1.0).reshape(2, 4, 3).mean(axis=1)
    assert sorted(middles.tolist()) == [[0, 5, 0], [2, 0, 0]]


def test_a_pose_is_drawn_with_its_normals_and_its_flow_and_rays_meet_it(backend, load):
    renderer = sv.Renderer((16, 16), backend, outputs=("instances", "normal", "flow"), **RAW)
    tilt = 0, "rotation", [0], [[np.sin(0.2), 0, 0, np.cos(0.2)]]
    sheet = Sheet(NORMAL=(0, 0, 1), node={"translation": [-50, 0, 0]})  # At rest it is out of view.
    scene = sv.Scene(sv.Camera((2, 0, 4), (2, 0, 0), 90))
    scene.meshes = load(sheet.clip("Go", SLIDE, tilt), animation=0)
    frame = renderer.render(scene, 1.0, sv.Moment.of(scene, 0.5))
    assert frame.instances[8].tolist() == [0] * 6 + [1] * 4 + [0] * 6
    assert frame.normal[8, 8] == pytest.approx((0, -np.sin(0.4), np.cos(0.4)), abs=0.003)
    depth = 4 / (1 - np.tan(0.4) / 16)  # Of the tilted plane, half a pixel under the middle.
    assert frame.flow[8, 8] == pytest.approx((8 / depth, 0), abs=1e-3)
    assert renderer.cast_rays(scene, (2, 0, 4), [(0, 0, -1)], 1.0).distance == pytest.approx(4)


def test_scattered_copies_play_out_of_step_and_are_saved(renderer, tmp_path):
    file, scene = Sheet().clip("Go", SLIDE).write(tmp_path / "a.glb"), sv.Scene()
    copies = sv.place(scene, file, count=3, animation="Go")
    assert len({round(x, 3) for x in posed(renderer, copies, 0.0)[::4, 0]}) == 3
    (tmp_path / "apart").mkdir()
    for folder in (tmp_path, tmp_path / "apart"):  # Beside its file, and with the model copied in.
        sv.save_scene(scene, folder / "scene.toml")
        assert sv.load_scene(folder / "scene.toml") == scene


def test_a_damaged_animation_is_refused(load):
    short = Sheet().clip("Go", (0, "translation", [0, 1, 2], [[0, 0, 0]] * 2))
    stray, vast = arm(), Sheet().clip("Go", SLIDE)
    stray.tree["skins"][0]["joints"].pop()
    vast.tree["accessors"][-1]["count"] = 10**9
    for sheet, words in (short, "cannot be read"), (stray, "does not have"), (vast, "limit of"):
        with pytest.raises(sv.FileError, match=words):
            load(sheet)
