from dataclasses import replace

import numpy as np
import pytest
from shapes import floor, matte, moved, wall

import skyvale as sv
from skyvale.tools import cli

TREE_IDS = 1 << 24


def names(found):
    return np.array(found.label_names)[found.labels]


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer((192, 128), "vulkan", outputs=["distance", "labels", "instances"])


@pytest.fixture(scope="module")
def glade():
    feet = [(-2, 0, -7), (3, 0, -9), (0.5, 0, -4)]
    return sv.Scene(
        camera=sv.Camera((0, 1.5, 0), (0, 0.6, -7), 30),
        terrain=sv.Terrain(np.zeros((2, 2)), size=200),
        trees=sv.Trees(feet, ["pine", "pine", "boulder"], [16, 18, 0.6]),
        wind=sv.Wind(speed=8),
    )


def test_rays_meet_meshes_where_arithmetic_says(backend):
    scene = sv.Scene(meshes=[floor(10, matte()), wall(1, 5, matte(), transform=moved(0, 1, 0))])
    ways = [(0, -2, 0), (0, 0, -1), (3, -1, 0), (0, 1, 0), (0, 0, 0), (0, -1, 20)]
    hits = sv.Renderer(backend=backend).cast_rays(scene, (0, 1, 0), ways)
    assert hits.distance == pytest.approx([1, 5, 10**0.5, np.inf, np.inf, np.inf], rel=1e-5)
    assert list(names(hits)) == ["mesh"] * 3 + ["sky"] * 3
    assert hits.normal[:4] == pytest.approx(
        np.array([(0, 1, 0), (0, 0, 1), (0, 1, 0), (0, 0, 0)]), abs=0.01
    )
    assert hits.instances[0] == hits.instances[2] != hits.instances[1]


def test_rays_have_their_own_origins_in_any_number_of_passes(renderer, monkeypatch):
    gpu = renderer._keeper.gpu
    monkeypatch.setattr(gpu, "profile", replace(gpu.profile, rays_a_pass=256))
    origins = np.random.default_rng(0).uniform(1, 9, (700, 3))
    scene, down = sv.Scene(meshes=[floor(10, matte())]), np.tile((0, -1, 0), (700, 1))
    hits = renderer.cast_rays(scene, origins, down, max_distance=6)
    assert hits.distance == pytest.approx(np.where(origins[:, 1] < 6, origins[:, 1], np.inf))
    assert renderer.cast_rays(scene, origins[:0], down[:0]).normal.shape == (0, 3)


def test_rays_agree_with_the_picture_in_the_wind(renderer, glade):
    origins, ways = (each.reshape(-1, 3) for each in renderer.pixel_rays(glade.camera))
    frame, hits = renderer.render(glade, 2.0), renderer.cast_rays(glade, origins, ways, 2.0)
    agrees = np.isclose(hits.distance, frame.distance.ravel(), rtol=0.01)
    agrees &= hits.instances == frame.instances.ravel()
    for name in ("tree", "boulder", "sky"):
        assert agrees[names(frame).ravel() == name].mean() > 0.9, name
    assert agrees.mean() > 0.97
    later = renderer.cast_rays(glade, origins, ways, 3.0)
    assert (later.distance != hits.distance)[names(hits) == "tree"].mean() > 0.5


def test_collision_shapes_hold_what_rays_meet(renderer, glade):
    still = glade.replace(wind=sv.Wind(speed=0))
    shapes = renderer.collision_shapes(still, (0, 0), 8)
    assert set(shapes.capsule_trees) == {0} and list(shapes.ellipsoid_trees) == [2]
    origins, ways = (each.reshape(-1, 3) for each in renderer.pixel_rays(glade.camera))
    hits = renderer.cast_rays(still, origins, ways)

    def points_on(tree):
        own = hits.instances == TREE_IDS + tree
        return origins[own] + ways[own] * hits.distance[own, None]

    starts, spans = shapes.capsule_ends[:, 0], np.diff(shapes.capsule_ends, axis=1)[:, 0]
    offsets = points_on(0)[:, None] - starts
    along = np.clip((offsets * spans).sum(2) / (spans * spans).sum(1), 0, 1)
    gaps = np.linalg.norm(offsets - along[..., None] * spans, axis=2) - shapes.capsule_radii
    assert np.median(abs(gaps.min(axis=1))) < 0.02
    local = (points_on(2) - shapes.ellipsoid_centres) @ shapes.ellipsoid_axes[0]
    assert np.median(np.linalg.norm(local / shapes.ellipsoid_radii, axis=1)) == pytest.approx(
        1, abs=0.15
    )
    assert np.linalg.det(shapes.ellipsoid_axes[0]) == pytest.approx(1, abs=1e-4)
    assert renderer.collision_shapes(still, (90, 90), 1).capsule_ends.shape == (0, 2, 3)


def test_a_scan_has_the_axes_of_kitti_and_lamberts_intensity(renderer, tmp_path):
    scene = sv.Scene(meshes=[floor(50, matte(0.5), -2.0)])
    lidar = sv.Lidar(elevations=[-30, -10, 10], columns=4)
    scan = renderer.scan(scene, lidar)
    sines = np.sin(np.radians([30, 10]))[scan.ring]
    assert len(scan) == 8 and scan.range == pytest.approx(2 / sines)
    assert scan.points[:, 2] == pytest.approx(np.full(8, -2))
    assert scan.intensity == pytest.approx(0.5 * sines, abs=0.02)
    assert scan.world_points == pytest.approx(scan.points[:, [1, 2, 0]] * (-1, 1, -1))
    assert len(renderer.scan(scene, lidar.replace(max_range=10))) == 4

    scan.save(tmp_path / "a.bin")
    rows = np.fromfile(tmp_path / "a.bin", "<f4").reshape(-1, 4)
    assert (rows == np.c_[scan.points, scan.intensity]).all()
    scan.save(tmp_path / "a.ply")
    head, _, body = (tmp_path / "a.ply").read_bytes().partition(b"end_header\n")
    assert b"element vertex 8\n" in head and body[:12] == scan.points[0].tobytes()


def test_the_command_scans_from_the_camera(tmp_path):
    scene = sv.Scene(terrain=sv.Terrain(np.zeros((2, 2)), size=200))
    scene.camera = sv.Camera((0, 2, 0), (0, 0, -5))
    sv.save_scene(scene, tmp_path / "a.toml")
    assert cli.main(["scan", str(tmp_path / "a.toml"), "-o", str(tmp_path / "a.bin")]) == 0
    heights = np.fromfile(tmp_path / "a.bin", "<f4")[2::4]
    assert len(heights) > 5000 and np.median(heights) == pytest.approx(-2, abs=0.01)


@pytest.mark.parametrize(
    ("origins", "message"), [(np.zeros((2, 3)), "2 origins for 3"), ((0, np.nan, 0), "finite")]
)
def test_bad_rays_are_refused(renderer, origins, message):
    with pytest.raises(sv.SkyvaleError, match=message):
        renderer.cast_rays(sv.Scene(), origins, np.eye(3))


def test_a_small_picture_has_the_depth_of_a_large_one_among_boughs():
    x, z = np.random.default_rng(0).uniform(-60, 60, (2, 430))
    scene = sv.Scene(camera=sv.Camera((0, 1.7, 0), (0, 1.7, -1), 90), wind=sv.Wind(speed=0))
    scene.trees = sv.Trees(np.c_[x, 0 * x, z], "spruce")
    small, large = (sv.Renderer((n, n), outputs="depth").render(scene).depth for n in (64, 576))
    small, large = small[28:32], large[4::9, 4::9][28:32]
    assert (small > 1.2 * large)[large < 30].mean() < 0.2


def test_a_far_tree_keeps_its_own_number():
    x, z = np.random.default_rng(0).uniform(-100, 100, (2, 1200))
    scene = sv.Scene(camera=sv.Camera((0, 300, 500), (0, 0, 0), 20), wind=sv.Wind(speed=0))
    scene.trees = sv.Trees(np.c_[x, 0 * x, z], "spruce")
    small, large = (
        sv.Renderer(size, outputs="instances").render(scene).instances
        for size in ((48, 27), (336, 189))
    )
    large = large[3::7, 3::7]
    assert (small == large)[(small > 0) & (large > 0)].mean() > 0.55


def test_rays_meet_the_stones_that_a_camera_shows(renderer, glade):
    scene = glade.replace(trees=sv.Trees(np.zeros((0, 3)), undergrowth=1))
    scene.biome = sv.Biome(stones=[sv.Stones("blocks", sizes=(0.2, 1.2), cover=0.2)])
    origins, ways = (each.reshape(-1, 3) for each in renderer.pixel_rays(scene.camera))
    frame, hits = renderer.render(scene), renderer.cast_rays(scene, origins, ways)
    on_stones = frame.instances.ravel() > 0
    assert len(np.unique(frame.instances)) > 50
    assert (hits.instances == frame.instances.ravel())[on_stones].mean() > 0.99
    assert np.isclose(hits.distance, frame.distance.ravel(), rtol=1e-3)[on_stones].mean() > 0.99
