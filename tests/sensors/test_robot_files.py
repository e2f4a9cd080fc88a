"""Calibration and pose files."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from sensors.lenses import SIZE, K

import skyvale as sv

EXAMPLES = Path(__file__).parents[2] / "examples"
TERMS = np.array([[-0.2, 0.05, 0.001, -0.002, 0.003]])
TURN, SHIFT = cv2.Rodrigues(np.array([0.01, -0.02, 0.03]))[0], np.array([[-0.12], [0.002], [0.004]])
ROS = """\
image_width: 120
image_height: 90
camera_name: left
camera_matrix:
  rows: 3
  cols: 3
  data: [84, 0, 62.3,
         0, 78, 41.9,
         0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-0.2, 5e-2, 0.001, -0.002, 0.003]
"""
KITTI = """\
P0: 700 0 600 0 0 700 180 0 0 0 1 0
P1: 700 0 600 -378 0 700 180 0 0 0 1 0
Tr: 0 -1 0 0 0 0 -1 -0.08 1 0 0 -0.27
"""
TUM = """\
# timestamp tx ty tz qx qy qz qw
100.0 1.0 2.0 3.0 -0.5 0.5 -0.5 0.5
100.5 2.0 2.0 3.5 -0.7071 0.0 0.0 0.7071
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def between(rig, first="cam0", second="cam1"):
    one, other = (sv.opencv_matrices(rig[name].camera, SIZE)[1] for name in (first, second))
    return (other @ np.linalg.inv(one))[:3]


def stored(path, **values):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for key, value in values.items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.mark.parametrize("suffix", [".yml", ".json", ".xml"])
def test_what_opencv_writes_is_read(tmp_path, suffix):
    one = {"image_width": 120, "image_height": 90, "camera_matrix": K, "dist_coeffs": TERMS}
    mount = sv.load_rig(stored(tmp_path / f"one{suffix}", **one))["cam0"]
    assert mount.camera.calibration == sv.Calibration(SIZE, (84, 78), (62.3, 41.9), TERMS)

    inner = stored(tmp_path / f"intrinsics{suffix}", M1=K, D1=TERMS, M2=K, D2=TERMS / 2)
    rig = sv.load_rig([inner, stored(tmp_path / f"outer{suffix}", R=TURN, T=SHIFT)], size=SIZE)
    assert np.allclose(between(rig), np.hstack([TURN, SHIFT]))
    assert np.allclose(rig["cam1"].camera.calibration.distortion, TERMS / 2)


def test_the_baseline_of_a_ros_pair_comes_from_its_rectification(saved):
    found = cv2.stereoRectify(K, TERMS, K, TERMS, SIZE, TURN, SHIFT)
    more = "rectification_matrix:\n  data: {}\nprojection_matrix:\n  data: {}\n"
    texts = (
        ROS + more.format(found[n].ravel().tolist(), found[2 + n].ravel().tolist()) for n in (0, 1)
    )
    rig = sv.load_rig([saved(text, f"{n}.yaml") for n, text in enumerate(texts)])
    assert np.allclose(between(rig), np.hstack([TURN, SHIFT]), atol=1e-6)


def test_kalibrs_chain_is_read():
    rig = sv.load_rig(EXAMPLES / "stereo.yaml")
    assert rig["cam1"].size == (640, 480) and rig["cam1"].camera.calibration.focal == (420.7, 419.8)
    assert np.allclose(between(rig)[0], [0.999994, 0.001744, -0.002998, -0.1202], atol=1e-5)
    assert np.allclose(rig["cam0"].camera.axes(), np.eye(3))


def test_eurocs_sensors_are_placed_by_their_body(saved):
    text = "T_BS:\n  data: [0,-1,0,0, 1,0,0,{}, 0,0,1,0, 0,0,0,1]\nresolution: [120, 90]\n"
    text += "intrinsics: [84, 78, 62, 41]\ndistortion_model: radial-tangential\n"
    rig = sv.load_rig([saved(text.format(y), f"{y}.yaml") for y in (-0.06, 0.05)])
    assert np.allclose(rig["cam1"].camera.position, (0.11, 0, 0))


def test_kittis_cameras_and_velodyne_are_read(saved):
    rig = sv.load_rig(saved(KITTI), size=(1241, 376))
    assert np.allclose(rig["cam1"].camera.position, (0.54, 0, 0))
    assert np.allclose(sv.opencv_matrices(rig["cam1"].camera, (1241, 376))[0][:2, 2], (600, 180))
    lidar = rig["velodyne"].lidar
    assert np.allclose(lidar.position, (0, 0.08, 0.27))
    assert np.allclose(lidar.axes(), [(0, 0, -1), (-1, 0, 0), (0, 1, 0)])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "%YAML:1.0\n---\n" + text.replace("  ", "\t"),
        lambda text: text.upper() + "---\n",
        lambda text: (
            text.replace("plumb_bob", "''")
            .replace("ion_coefficients", "_coeff")
            .replace("distort_", "dist_")
        ),
        lambda _: (
            '{"width": 120, "height": 90\n  // OpenCV\'s comment\n'
            '  , "K": [84, 0, 62.3, 0, 78, 41.9, '
            '0, 0, 1], "D": [-0.2, 0.05, 0.001, -0.002, 0.003]}'
        ),
    ],
)
def test_a_calibration_reads_the_same_however_it_was_saved(saved, change):
    assert sv.load_rig(saved(change(ROS))) == sv.load_rig(saved(ROS))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (ROS.replace("41.9", "4l.9"), 8, "'4l.9', which is not a finite number"),
        (ROS.replace("0, 0, 1]", "0, 1]"), 4, "must have 9 numbers, and has 8"),
        (ROS.replace("84,", "-84,"), 4, "fx and fy above 0"),
        (ROS.replace("plumb_bob", "fov"), 10, "'fov' cannot be drawn"),
        (ROS.replace("plumb_bob", "equidistant"), 11, "4 numbers, not 5"),
        (ROS.replace("coefficients", "coefficents"), 11, "did you mean 'distortion_coefficients'"),
        (ROS.replace(", 0.003", "").replace("distortion_model", "#"), 11, "or a fisheye's"),
        (ROS.replace("90", "90.5"), 1, "size must be"),
        (ROS + "image_width: 3\n", 13, "given twice"),
        (ROS.replace("  rows", "rows"), 6, "not YAML"),
        (KITTI, 1, "how large its pictures are"),
        ("<a>\n<b></a>", 2, "not XML"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]>\n<a/>", 1, "no entities"),
        pytest.param(
            f"a: &a {'1' * 999}\nb: &b [{'*a,' * 99}]\nc: [{'*b,' * 99}]",
            1,
            "too large",
            id="aliases",
        ),
        (ROS.partition("distortion_model")[0] + "k1: 0.1", 10, "'k1' is not known"),
        ("a: &a [*a]", 1, "too deeply nested"),
        ("", 1, "has none"),
    ],
)
def test_a_bad_calibration_gets_its_line(saved, text, line, words):
    with pytest.raises(sv.FileError, match=words) as caught:
        sv.load_rig(saved(text))
    assert (caught.value.path.name, caught.value.line) == ("file.txt", line)


def test_a_rig_of_too_many_files_is_refused_unread():
    with pytest.raises(sv.SkyvaleError, match="at most 64"):
        sv.load_rig(["missing.yaml"] * 65)


def test_kittis_tracking_files_lack_some_colons(saved):
    clean, other = (KITTI, KITTI.replace("Tr:", "Tr_velo_cam"))
    assert sv.load_rig(saved(other), size=SIZE) == sv.load_rig(saved(clean), size=SIZE)


def test_tums_world_has_z_up_and_its_camera_looks_along_z(saved):
    scene = sv.Scene(camera_path=sv.load_poses(saved(TUM)))
    first, middle, last = (sv.scene_at(scene, time).camera for time in (0, 0.25, 9))
    assert np.allclose([first.position, last.position], [(1, 3, -2), (2, 3.5, -2)])
    assert np.allclose(first.axes()[1:], [(0, 1, 0), (-1, 0, 0)])  # Upright, towards the file's x.
    assert np.allclose(last.axes(), np.eye(3))
    assert np.allclose(-middle.axes()[2], (0.5**0.5, 0, -(0.5**0.5)))
    assert scene.camera_path.epoch == 100.0


def test_kittis_world_is_its_first_camera(saved):
    poses = sv.load_poses(saved("1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0.5 0 1 0 -0.1 0 0 1 2\n"))
    assert np.allclose(poses.positions[1], (0.5, 0.1, -2)) and poses.times.tolist() == [0, 0.1]
    assert np.allclose(poses.matrices()[:, :3, :3], np.eye(3))


@pytest.mark.parametrize("format", ["tum", "kitti"])
@pytest.mark.parametrize("axes", ["optical", "ros"])
def test_saved_poses_are_read_back(tmp_path, format, axes):
    random = np.random.default_rng(1)
    turns = random.normal(size=(30, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    poses = sv.Trajectory(np.arange(30) / 10, 4e6 * random.random((30, 3)), turns)
    sv.save_poses(tmp_path / "poses.txt", poses, format, axes=axes)
    assert (
        abs(sv.load_poses(tmp_path / "poses.txt", axes=axes).matrices() - poses.matrices()).max()
        < 1e-5
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeffA walk\n\n" + text.replace("\n", " \r\n\r\n"),
        lambda text: text.replace("qw", "qw, by Zoë").replace("-", "−"),
        lambda text: text.replace("# ", "").replace(" ", ","),
        lambda text: text.replace("# ", "").replace(" ", ";").replace(".", ","),
        lambda text: text.replace(" ", "\t") + text.splitlines()[-1],
        lambda _: (  # A spreadsheet's.
            "sep=;\nTime (ms);Pos X;Pos Y;Pos Z;Quat W;Quat X;Quat Y;Quat Z\n"
            "0;1;2;3;0,5;-0,5;0,5;-0,5\n500;2;2;3,5;0,7071;-0,7071;0;0\n"
        ),
        lambda _: (  # pandas', with an index and an empty column, in microseconds.
            ",time,frame,x,y,z,qx,qy,qz,qw\n0,1400000000000000,,1,2,3,-0.5,0.5,-0.5,0.5\n"
            "1,1400000000500000,,2,2,3.5,-0.7071,0,0,0.7071\n"
        ),
        lambda _: (
            "#timestamp [ns],p_x [m],p_y [m],p_z [m],q_w [],q_x [],q_y [],q_z [],v_x\n"
            "1000000000000000000,1,2,3,0.5,-0.5,0.5,-0.5,9\n"
            "1000000000500000000,2,2,3.5,0.7071,-0.7071,0,0,9\n"
        ),
    ],
)
def test_poses_read_the_same_however_they_were_saved(saved, change):
    clean, other = (sv.load_poses(saved(text)) for text in (TUM, change(TUM)))
    assert np.allclose(other.times, clean.times) and np.allclose(other.matrices(), clean.matrices())


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (TUM.replace("3.5", "3.5m"), 3, "'3.5m' is not a finite number"),
        (TUM.replace("1.0", "nan"), 2, "'nan' is not a finite number"),
        (TUM.replace("100.5", "#DIV/0!"), 3, "'#DIV/0!' is not a finite number"),
        (TUM.replace(" 3.5", ""), 3, "has 7 values"),
        (TUM.replace("100.5", "99"), 3, "before the one above"),
        (TUM.replace("0.7071\n", "0.2\n"), 3, "length is not 1"),
        ("1.40364E+18 1 2 3 0 0 0 1\n" * 3, 2, "most times repeat"),
        ("5e10 1 2 3 0 0 0 1", 1, "name its unit"),
        (TUM.replace("qx qy qz qw", "q0 q1 q2 q3"), 1, "columns qw, qx"),
        pytest.param(TUM + "1 " * 5001, 4, "10,000 characters", id="long"),
        ("\n1 2 3\n", 2, "8 numbers .* or 12"),
        ("1 0 0 0 0 1 0 0 0 0 -1 0", 1, "no rotation"),
        ("# nothing\n", 1, "no poses"),
    ],
)
def test_a_bad_pose_gets_its_line(saved, text, line, words):
    with pytest.raises(sv.FileError, match=words) as caught:
        sv.load_poses(saved(text))
    assert (caught.value.path.name, caught.value.line) == ("file.txt", line)


def test_a_scene_file_names_them_and_is_saved_whole(saved, tmp_path):
    saved(ROS, "left.yaml"), saved((EXAMPLES / "poses.txt").read_text(), "poses.txt")
    text = """format = 1
        rig = "left.yaml"
        [camera]
        position = [5, 2, 0]
        target = [9, 2, 0]
        calibration = "left.yaml"
        shutter = { seconds = 0.01, readout = 0.02 }
        sensor = { noise = 0.1 }
        [camera_path]
        file = "poses.txt"
        height = 3
    """
    scene = sv.load_scene(saved(text, "scene.toml"))
    assert scene.camera.calibration == scene.rig["cam0"].camera.calibration
    start = sv.scene_at(scene, 0).camera
    assert np.allclose(start.position, (5, 3, 0)) and start.axes()[2, 0] < -0.99
    scene.rig.mounts += (sv.Mount("top", lidar=sv.Lidar.preset("XT32")),)
    sv.save_scene(scene, tmp_path / "again.toml")
    assert sv.load_scene(tmp_path / "again.toml") == scene
    walk = sv.load_scene(saved('format = 1\n[camera_path]\ngait = "walk"\nseconds = 2', "w.toml"))
    assert walk.camera_path == sv.roam(sv.Scene(), "walk", 2)
