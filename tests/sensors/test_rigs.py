"""Rigs, their ways through a scene, and their recordings."""

import cv2
import numpy as np
import pytest
from PIL import Image
from shapes import RAW, glow, matte, quad, wall

import skyvale as sv
from skyvale.render.sky import SkyRenderer
from skyvale.tools import cli

SIZE = 64, 48


def test_a_rigs_sensors_share_a_world_and_move_as_one(monkeypatch):
    mounts = sv.Rig.stereo(0.5, sv.Camera(fov=90)).mounts
    lidar = sv.Mount("top", lidar=sv.Lidar((0, 0.3, 0), (0, 0.3, -1), columns=90))
    keys = [sv.CameraKey(t, (0, 0, -t), (0, 0, -9), roll=90 * t) for t in (0, 1)]
    scene = sv.Scene(
        meshes=[wall(0.5, 4, matte())],
        camera_path=sv.CameraPath(keys),
        rig=sv.Rig([*mounts, lidar]),
    )
    prepared, prepare = [], SkyRenderer.prepare
    monkeypatch.setattr(SkyRenderer, "prepare", lambda *x: prepared.append(1) or prepare(*x))
    taken = sv.Renderer(SIZE, outputs="depth", **RAW).render_rig(scene, 1.0)
    assert len(prepared) == 1
    assert np.allclose(taken["right"].camera.position, (0, -0.5, -1))  # Its right side is down.
    left, right = (np.nonzero(taken[name].depth < 9)[1].mean() for name in ("left", "right"))
    assert left - right == pytest.approx(24 * 0.5 / 3)
    assert np.allclose(taken["top"].lidar.position, (0.3, 0, -1))
    assert len(taken["top"]) and np.allclose(taken["top"].world_points[:, 2], -4, atol=1e-3)


def test_cameras_with_unlike_shutters_get_the_pictures_that_they_would_alone():
    cameras = [sv.Camera(shutter=x) for x in (sv.Shutter(0.2, 0, 3), None, sv.Shutter(0.1, 0.1, 5))]
    path = sv.CameraPath([sv.CameraKey(t, (4 * t, 0, 0), (4 * t, 0, -1)) for t in (-1, 1)])
    scene = sv.Scene(meshes=[wall(1, 4, glow(1.0))], camera_path=path)
    scene.rig = sv.Rig([sv.Mount(f"c{n}", camera) for n, camera in enumerate(cameras)])
    renderer = sv.Renderer(SIZE, quality="low", **RAW)
    for frame, camera in zip(renderer.render_rig(scene).values(), cameras, strict=True):
        assert np.array_equal(frame.rgb, renderer.render(scene.replace(camera=camera)).rgb)


@pytest.fixture(scope="module")
def wood():
    """Rolling ground with a lake, a cliff, a hut and scattered spruces."""
    x, z = np.meshgrid(*[np.linspace(-200, 200, 201)] * 2)
    heights = 2 * np.sin(x / 15) + np.clip(z - 25, 0, 10) * 3 + 4
    heights -= 12 * np.exp(-((x + 30) ** 2 + z**2) / 300)
    terrain = sv.Terrain(heights, 400)
    places = np.random.default_rng(0).uniform(-200, 200, (2, 900))
    feet = np.column_stack([places[0], terrain.height_at(*places), places[1]])
    hut = quad((8, 0, -12), (0, 0, 20), (0, 12, 0), glow(1.0))
    camera = sv.Camera((0, 6, 0), (-1, 6, 0))
    trees = sv.Trees(feet, "spruce", 24.0)
    return sv.Scene(
        camera, terrain=terrain, trees=trees, lake=sv.Lake(0.0, (-30, 0), 40), meshes=[hut]
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("gait", "speed"), [("walk", 1.4), ("drive", 5.0), ("fly", 8.0)])
def test_a_way_keeps_clear(wood, gait, speed, seed):
    way = sv.roam(wood, gait, 60, seed)
    x, y, z = way.positions.T
    steps = np.diff(x + 1j * z)
    assert way.times[-1] == 60 and np.allclose(abs(steps) / np.diff(way.times), speed, 1e-3)
    ahead = -way.matrices()[:-1, :3, 2]
    assert abs(np.angle(steps / (ahead[:, 0] + 1j * ahead[:, 2]))).max() < 0.02
    feet = wood.trees.positions
    apart = np.hypot(x[:, None] - feet[:, 0], z[:, None] - feet[:, 2])
    over = y - wood.ground_at(x, z)
    if gait == "fly":
        assert over.min() > 24.99 and (y[:, None] - feet[:, 1] - 24)[apart < 6].min() > 3
        return
    assert apart.min() > 1.2 and abs(over - 1.65).max() < 0.15
    assert np.array_equal(wood.ground_at(x, z), wood.terrain.height_at(x, z)) and z.max() < 26
    assert not ((abs(x - 8) < 0.4) & (z > -12) & (z < 8)).any()


def test_a_way_follows_from_its_seed(wood):
    first, again, other = (sv.roam(wood, "walk", 10, seed) for seed in (1, 1, 2))
    assert first == again and not np.allclose(first.positions, other.positions, atol=0.1)


def test_there_is_no_walking_at_sea():
    scene = sv.Scene(terrain=sv.Terrain(np.full((2, 2), -5.0), 100), sea=sv.Sea())
    with pytest.raises(sv.SkyvaleError, match="no way was found"):
        sv.roam(scene)


def test_poses_under_the_ground_are_told_of(wood):
    poses = sv.Trajectory([0, 1], [(0, 0, 0), (-100, 0, 0)], [(0, 0, 0, 1)] * 2)
    with pytest.warns(sv.SkyvaleWarning, match="1 of the 2 poses are under"):
        sv.place_poses(wood, poses)


def test_a_recordings_files_agree_with_each_other(tmp_path):
    """Depth, unprojected by OpenCV with the saved calibration and poses, lies on the wall."""
    matrix = [[50, 0, 30], [0, 48, 25], [0, 0, 1]]
    camera = sv.Camera.from_opencv(matrix, np.diag([1, -1, -1, 1]), SIZE, (-0.2, 0.05, 0.001, 0))
    keys = [sv.CameraKey(t, (t, 0, 0), (0, 1, -4), roll=20 * t) for t in (0, 0.2)]
    scene = sv.Scene(camera, meshes=[wall(40, 4, matte())], camera_path=sv.CameraPath(keys))
    sv.save_scene(scene, tmp_path / "scene.toml")
    words = ["record", tmp_path / "scene.toml", "-o", top := tmp_path / "out", "--size", "64x48"]
    words += ["--stereo", "0.3", "--lidar", "VLP-16", "--outputs", "depth,flow", "--quality", "low"]
    assert cli.main([*map(str, words)]) == 0
    assert np.loadtxt(top / "times.txt").tolist() == [0, 0.1, 0.2]

    rig = sv.load_rig(top / "camchain.yaml")
    assert np.allclose(rig["cam1"].camera.position, (0.3, 0, 0))
    lens, pixels = rig["cam1"].camera.calibration, np.indices(SIZE).T.reshape(-1, 1, 2)
    ways = cv2.undistortPoints(pixels.astype(float), lens.matrix(), np.array(lens.distortion))[:, 0]
    seen = np.column_stack([ways * (1, -1), -np.ones(len(ways))])
    seen *= np.load(top / "right/depth/000002.npy").reshape(-1, 1)
    pose = sv.load_poses(top / "right/poses.txt").matrices()[2]
    assert np.allclose(seen @ pose[2, :3] + pose[2, 3], -4, atol=0.01)

    points = np.fromfile(top / "lidar/points/000002.bin", "<f4").reshape(-1, 4)[:, :3]
    pose = sv.load_poses(top / "lidar/poses.txt", axes="ros").matrices()[2]
    assert np.allclose(points @ [-pose[2, 2], -pose[2, 0], pose[2, 1]] + pose[2, 3], -4, atol=0.01)
    assert cv2.readOpticalFlow(str(top / "left/flow/000001.flo")).any()
    assert cli.main([*map(str, words)]) == 1  # It does not write over a recording.


def test_a_recording_refuses_what_is_no_array(tmp_path):
    with pytest.raises(sv.SkyvaleError, match="cannot hold 'objects'"):
        sv.save_recording(sv.Scene(), tmp_path / "run", 1, outputs=("objects",))
    assert not (tmp_path / "run").exists()


def test_a_films_shutter_blurs_its_first_frame_and_leaves_the_scene_alone(tmp_path):
    scene = sv.Scene(sv.Camera(fov=90), meshes=[wall(1, 4, glow(1.0))])

    def update(scene, time):
        scene.camera = sv.Camera((20 * time, 0, 0), (20 * time, 0, -1), 90)

    sv.save_film(
        scene, tmp_path / "a.png", 1, 10, update=update, shutter_angle=180, size=SIZE, **RAW
    )
    row = np.asarray(Image.open(tmp_path / "a_0000.png"))[24, :, 0]
    assert ((row > 10) & (row < 250)).sum() == 2 * 6  # Half of 2 m a frame, at 6 pixels a metre.
    assert scene.camera.shutter is None


def test_the_command_line_draws_through_a_calibration_at_its_size(tmp_path):
    sv.save_scene(sv.Scene(meshes=[wall(1, 4, glow(1.0))]), tmp_path / "scene.toml")
    (tmp_path / "k.yaml").write_text("K: [40, 0, 10, 0, 20, 20, 0, 0, 1]\nwidth: 50\nheight: 40")
    words = [tmp_path / "scene.toml", "--calibration", tmp_path / "k.yaml", "--shutter", "1/50"]
    assert cli.main(["render", *map(str, words), "-o", str(tmp_path / "a.png")]) == 0
    rows, columns = np.nonzero(
        (picture := np.asarray(Image.open(tmp_path / "a.png")))[..., 0] > 200
    )
    assert picture.shape == (40, 50, 3)
    assert (columns.mean(), rows.mean()) == pytest.approx((10, 20), abs=0.6)
