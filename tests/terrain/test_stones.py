"""The stones and ledges that a biome sows round the camera."""

import numpy as np
import pytest
from shapes import rays

import skyvale as sv

SIZE = 120, 90
FIRST_STONE = 2**23
LEVEL = sv.Terrain(np.zeros((65, 65)), 256, rock_color=(0.4, 0.1, 0.05))
SCREE = sv.Terrain(np.tile(np.linspace(-80, 80, 65), (65, 1)), 256, scree=np.ones((2, 2)))
BLOCKS = sv.Stones("blocks", sizes=(0.3, 1.2), cover=0.3)
ABOVE = sv.Camera((0, 14, 0), (0, 0, 0), fov=50)


@pytest.fixture(scope="module")
def renderer(backend):
    outputs = "depth", "normal", "labels", "instances", "flow"
    return sv.Renderer(SIZE, backend, antialiasing="none", quality="low", outputs=outputs)


def stony(terrain, stones=None, camera=ABOVE, **biome):
    own = sv.biome("alpine") if stones is None else sv.Biome(stones=stones, **biome)
    sown, sun = sv.Trees(np.zeros((0, 3)), undergrowth=1), sv.DirectionalLight((0, 1, 0))
    return sv.Scene(camera, terrain=terrain, trees=sown, biome=own, lights=[sun])


def look(renderer, scene):
    """The frame, the point that each pixel shows, and its height over the ground."""
    frame = renderer.render(scene)
    depth = np.nan_to_num(frame.depth, posinf=0)
    points = scene.camera.position + rays(scene.camera, frame.depth.shape[::-1]) * depth[..., None]
    return frame, points, points[..., 1] - scene.terrain.height_at(points[..., 0], points[..., 2])


def test_scree_is_stones_that_stand_out_of_the_ground_in_depth(renderer):
    frame, _, above = look(renderer, stony(SCREE, camera=sv.Camera((0, 5, 0), (0, 0, 0))))
    is_stone = frame.instances >= FIRST_STONE
    assert is_stone.mean() > 0.4 and len(np.unique(frame.instances)) > 100
    assert abs(above[~is_stone]).max() < 1e-3 and above[is_stone].min() > -1e-3
    assert above.std() > 0.04 and above.max() < 1.3
    assert set(np.array(frame.label_names)[frame.labels[is_stone]]) == {"rock"}


@pytest.mark.parametrize("scene", [stony(SCREE, ()), stony(SCREE).replace(trees=None)])
def test_without_stones_or_undergrowth_the_ground_is_smooth_and_nothing_runs(renderer, scene):
    frame, _, above = look(renderer, scene)
    assert abs(above).max() < 1e-3 and not frame.instances.any()
    assert not [name for name in frame.passes if "stones" in name]


def test_a_stone_has_one_id_and_place_from_two_cameras_and_at_two_qualities(renderer, backend):
    def places(renderer, camera):
        frame, points, _ = look(renderer, stony(LEVEL, BLOCKS, camera))
        ids, counts = np.unique(frame.instances, return_counts=True)
        return {i: points[frame.instances == i].mean(0) for i in ids[(counts > 8) & (ids > 0)]}

    first = places(renderer, sv.Camera((-20, 9, -20), (-20, 0, -20), fov=50))
    finer = sv.Renderer(SIZE, backend, antialiasing="none", outputs=("depth", "instances"))
    second = places(finer, sv.Camera((-25, 7, -17), (-20, 0, -20), fov=50))
    both = first.keys() & second.keys()
    assert len(both) > 15
    assert max(np.linalg.norm(first[each] - second[each]) for each in both) < 0.3


def test_a_picture_does_not_depend_on_where_the_camera_has_been(renderer, backend):
    scene = stony(LEVEL, BLOCKS)
    first = renderer.render(scene)
    for x in (11.0, 64.0, -100.0):
        renderer.render(scene.replace(camera=sv.Camera((x, 3, 5), (x, 0, -3))))
    again = renderer.render(scene)
    assert np.array_equal(first.instances, again.instances) and np.array_equal(first.rgb, again.rgb)


def test_depth_is_the_same_at_any_size_of_picture(renderer, backend):
    scene = stony(LEVEL, BLOCKS, sv.Camera((0, 1.7, 0), (0, 0, -12)))
    small = sv.Renderer((40, 30), backend, antialiasing="none", quality="low", outputs="depth")
    ratios = np.nan_to_num(small.render(scene).depth, posinf=1) / np.nan_to_num(
        renderer.render(scene).depth[1::3, 1::3], posinf=1
    )
    assert (abs(ratios - 1) > 1e-3).mean() < 0.003


def test_stones_dwindle_with_distance_and_never_pop(renderer):
    def covered(height):
        camera = sv.Camera((0, height, 0), (0, 0, 0), fov=np.degrees(2 * np.arctan(4 / height)))
        scene = stony(LEVEL, sv.Stones("even", sizes=(0.46, 0.88), cover=0.5), camera)
        return (renderer.render(scene).instances > 0).mean()

    shares = np.array([covered(height) for height in np.arange(10.0, 31.0)])
    assert shares[0] > 0.25 and shares[-1] == 0
    assert abs(np.diff(shares)).max() < 0.2 * shares[0]


@pytest.mark.parametrize("cover", [0.05, 0.3])
def test_they_cover_about_the_share_asked_for_in_the_colour_of_the_rock(renderer, cover):
    frame = renderer.render(stony(LEVEL, BLOCKS.replace(cover=cover, sizes=(0.46, 0.88))))
    is_stone = frame.instances > 0
    assert is_stone.mean() == pytest.approx(1 - np.exp(-cover), rel=0.3)
    red, green, blue = np.median(frame.linear[is_stone, :3], axis=0)
    assert (green / red, blue / red) == pytest.approx((0.25, 0.125), abs=0.05)


def test_normals_are_those_of_the_depths(renderer):
    stones = sv.Stones("large", sizes=(2, 3.5), cover=0.6, roundness=0.5)
    frame, points, _ = look(renderer, stony(LEVEL, stones))
    found = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    ids = frame.instances
    inner = (ids > 0) & ~np.any(np.gradient(ids.astype(float)), axis=0)
    cosines = (found * frame.normal).sum(-1) / np.linalg.norm(found, axis=-1)
    assert inner.sum() > 1000 and cosines[inner].mean() > 0.93


def test_stones_keep_to_their_ground_and_off_sand_and_paths(renderer):
    x = np.tile(np.linspace(-128, 128, 257), (257, 1))
    terrain = LEVEL.replace(scree=x > 0, paths=[sv.Footpath([(-50, 0), (50, 0)], width=2.0)])
    sand = sv.GroundLayer("sand", sv.Habitat(sand=(0.5, 1)), (0.4, 0.3, 0.2))
    stones = BLOCKS.replace(on="scree", cover=1.5)
    scene = stony(terrain.replace(sand=x.T > 4), stones, layers=sand)
    frame, points, _ = look(renderer, scene)
    (x, _, z), is_stone = np.moveaxis(points, -1, 0), frame.instances > 0
    assert is_stone[(x > 2) & (z < -2)].mean() > 0.4
    assert not is_stone[(x < -1.5) | (z > 5.5) | (abs(z) < 0.3)].any()


def test_large_stones_gather_at_the_foot_of_a_slope(renderer):
    profile = np.interp(np.linspace(-128, 128, 65), (-128, 0, 128), (-25, 0, 100))
    talus = SCREE.replace(heights=np.tile(profile, (65, 1)))

    def mean_area(x):
        y = talus.height_at(x, 0.0)
        camera = sv.Camera((x, y + 7, 0), (x, y, 0), fov=70)
        scene = stony(talus, sv.Stones("talus", sizes=(0.23, 1.8), cover=1, sorting=2), camera)
        counts = np.unique(renderer.render(scene).instances, return_counts=True)[1][1:]
        return counts.mean()

    assert mean_area(-30.0) > 1.5 * mean_area(30.0)


def test_ledges_break_a_cliff_and_their_tops_follow_its_beds(renderer):
    cliff = sv.Terrain(np.tile(np.linspace(-200, 200, 65), (65, 1)), 256, strata_dip=(0, 0.4))
    _, points, above = look(renderer, stony(cliff, camera=sv.Camera((-12, 14, 0), (0, 0, 0))))
    assert (above > 0.3).mean() > 0.15
    found = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    found /= np.linalg.norm(found, axis=-1, keepdims=True)
    faces = {dip: (found @ (0, 1, -dip) > 0.99 * np.hypot(1, dip)).sum() for dip in (-0.4, 0, 0.4)}
    assert faces[0.4] > 100 + 3 * (faces[0] + faces[-0.4])


def test_flow_takes_stones_as_still(renderer):
    scene = stony(LEVEL, BLOCKS)
    before = sv.Moment.of(scene.replace(camera=sv.Camera((-0.5, 14, 0), (-0.5, 0, 0), fov=50)), 0)
    frame = renderer.render(scene, 0.1, before)
    focal = SIZE[1] / 2 / np.tan(np.radians(25))
    assert np.linalg.norm(frame.flow, axis=-1) == pytest.approx(0.5 * focal / frame.depth, rel=1e-3)


def test_stones_and_beds_are_saved_and_loaded(tmp_path):
    beds = [sv.Bed(10, (1, 2, 3), 0.9), sv.Bed(40)]
    scene = stony(LEVEL.replace(beds=beds, bedding=0.2), BLOCKS.replace(on="cliff foot"))
    sv.save_scene(scene, tmp_path / "stony.toml")
    loaded = sv.load_scene(tmp_path / "stony.toml")
    assert loaded.biome.stones == scene.biome.stones
    assert (loaded.terrain.beds, loaded.terrain.bedding) == (tuple(beds), 0.2)
