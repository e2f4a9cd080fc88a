"""The files agree with the known terrain and with each other."""

import json
import pickle
import struct

import numpy as np
import pytest
from PIL import Image

import skyvale as sv

LABELS = sv.label_names()


@pytest.fixture(scope="session")
def location(dataset):
    """Every sample of this one is in the first valley."""
    return dataset.replace(samples_per_valley=60)


@pytest.fixture(scope="module")
def samples(folder):
    return [sv.load_sample(folder, index) for index in range(6)]


def among(sample, *names):
    return np.isin(sample["labels"], [LABELS.index(name) for name in names])


def unprojected(sample, where):
    rows, columns = np.nonzero(where)
    rays = np.linalg.inv(sample["intrinsics"]) @ [columns, rows, np.ones_like(rows)]
    points = np.vstack([rays * sample["depth"][where], np.ones_like(rows)])
    return np.linalg.inv(sample["world_to_camera"]) @ points


def rigid_flow(sample, where):
    """What the camera's motion alone would give."""
    x, y, z = (
        sample["intrinsics"] @ (sample["next_world_to_camera"] @ unprojected(sample, where))[:3]
    )
    return np.column_stack([x / z, y / z]) - np.argwhere(where)[:, ::-1]


def warped(image, flow):
    """For each pixel, `image` where its flow leads."""
    height, width = flow.shape[:2]
    y, x = np.indices((height, width)) + flow.transpose(2, 0, 1)[::-1]
    x, y = x.clip(0, width - 1.001), y.clip(0, height - 1.001)
    left, top, across, down = x.astype(int), y.astype(int), x[..., None] % 1, y[..., None] % 1
    rows = [
        image[row, left] * (1 - across) + image[row, left + 1] * across for row in (top, top + 1)
    ]
    return rows[0] * (1 - down) + rows[1] * down


def test_depth_unprojects_onto_the_terrain_and_the_lake(samples, location):
    seen = 0
    for sample in samples[:3]:
        scene = location.shot(sample["index"]).scene
        solid = among(sample, "ground", "rock", "snow", "water")
        x, y, z, _ = unprojected(sample, solid)
        above, slack = y - scene.ground_at(x, z), 0.01 + 1e-4 * sample["depth"][solid]
        is_rock = among(sample, "rock")[solid]  # Stones and ledges stand out of the ground.
        assert (above > -slack).all() and (above < slack)[~is_rock].all()
        seen += solid.sum()
    assert seen > 2000


def test_instances_are_the_trees_that_stand_there(samples, location):
    assert sum((sample["instances"] >= 2**23).sum() for sample in samples[:3]) > 300
    trees = location.shot(0).scene.trees
    for sample in samples[:3]:
        assert (sample["instances"][among(sample, "tree", "boulder")] > 0).all()
        own = sample["things"][sample["things"]["id"] >= 2**23]
        which = own["id"] - 2**23
        assert np.array_equal(own["frame_id"], which + 2**24)
        assert np.array_equal(own["position"], trees.positions[which])
        names = [trees.species_list[code].name for code in trees.species[which]]
        assert [sample["species"][code] for code in own["species"]] == names
        check_things(sample)


def check_things(sample):
    ids, pixels = np.unique(sample["instances"][sample["instances"] > 0], return_counts=True)
    things = sample["things"]
    assert np.array_equal(things["id"], ids) and np.array_equal(things["pixels"], pixels)
    counted = np.isin(sample["instances"], things["id"][things["frame_id"] >= 2**24])
    rows = things[np.searchsorted(ids, sample["instances"][counted])]
    assert np.array_equal(sample["labels"][counted], rows["label"])
    away = np.linalg.norm(unprojected(sample, counted)[:3].T - rows["position"], axis=1)
    # In a stand under 13 pixels high, fewer trees are drawn, each as wide as one of 13.
    widened = 13 * sample["depth"][counted] / sample["intrinsics"][0, 0]
    assert (away < 1.5 * np.maximum(rows["height"], 0.5 * widened) + 1).all()
    slenderness = rows["height"] / rows["stem_diameter"]
    assert not ((slenderness < 10) | (slenderness > 200)).any()


def test_far_trees_are_described_too(location):
    def beyond_the_planted_square(scene, _):
        x, z = np.add(scene.terrain.centre, (scene.trees.scatter_beyond / 2 + 600, 0))
        scene.camera = sv.Camera((x, scene.ground_at(x, z) + 150, z), (x, -1e4, z - 1e4), 60)

    (sample,) = location.replace(edit=beyond_the_planted_square).samples([0])
    assert (sample["things"]["frame_id"] >= 2**25).sum() > 10
    check_things(sample)


def test_samples_in_memory_are_those_on_disk(samples, dataset):
    drawn = pickle.loads(pickle.dumps(dataset.samples(range(1, 3))))
    assert len(drawn) == 2
    for made, saved in (drawn[0], samples[1]), (list(drawn)[1], samples[2]):
        assert made.keys() == saved.keys() - {"bytes"}
        for key, value in made.items():
            is_array = isinstance(value, np.ndarray)
            assert value.tobytes() == saved[key].tobytes() if is_array else value == saved[key], key
    assert dataset.shot(0).scene.terrain is dataset.shot(1).scene.terrain


def test_only_undergrowth_is_a_plant_without_an_instance():
    feet = [(x, 0, z) for x in range(-20, 21, 8) for z in range(-20, 21, 8)]
    trees = sv.Trees([(1.5, 0, -5), *feet], ["shrub"] + ["beech"] * len(feet))
    terrain = sv.Terrain(np.zeros((33, 33)), 64)
    scene = sv.Scene(sv.Camera((0, 1.5, 0), (0, 0, -3)), terrain=terrain, trees=trees)
    renderer = sv.Renderer((96, 72), quality="low", outputs=("labels", "instances", "depth"))
    bare = renderer.render(scene)
    grown = renderer.render(scene.replace(trees=trees.replace(undergrowth=1)))
    plants = [LABELS.index("tree"), LABELS.index("shrub")]
    assert np.array_equal(bare.instances > 0, np.isin(bare.labels, plants))
    assert (bare.labels == LABELS.index("shrub")).any()
    added = grown.depth < bare.depth
    assert (grown.labels[added] == LABELS.index("shrub")).sum() > 100
    is_stone = added & (grown.labels == LABELS.index("rock"))  # Those come with the undergrowth.
    assert (grown.instances[is_stone] >> 23 == 1).all()
    assert np.array_equal(grown.instances[~is_stone], np.where(added, 0, bare.instances)[~is_stone])


def test_the_sky_has_no_depth_and_no_normal(samples):
    for sample in samples:
        assert np.array_equal(np.isinf(sample["depth"]), among(sample, "sky"))
        lengths = np.linalg.norm(sample["normal"].astype(float), axis=2)
        assert lengths == pytest.approx(~among(sample, "sky") * 1.0, abs=0.01)


def off_the_epipolar_line(sample, where, places):
    """Pixels from where the flow leads to the next camera's image of the rays through `places`."""
    intrinsics = sample["intrinsics"]
    step = sample["next_world_to_camera"] @ np.linalg.inv(sample["world_to_camera"])
    rays = np.insert(places, 2, 1, axis=1) @ (step[:3, :3] @ np.linalg.inv(intrinsics)).T
    lines = np.cross(step[:3, 3], rays) @ np.linalg.inv(intrinsics)
    ends = np.insert(np.argwhere(where)[:, ::-1] + sample["flow"][where], 2, 1, axis=1)
    return np.abs((lines * ends).sum(axis=1)) / np.hypot(*lines[:, :2].T)


def test_flow_is_the_cameras_on_the_ground_and_adds_the_wind_on_plants(samples, location):
    """A camera that stays where it was must see each plant sway to the same place."""
    renderer = sv.Renderer((96, 72), quality="low", outputs=("flow", "instances"))
    misses = {"grass": [], "tree": []}
    for sample in samples[:3]:
        still = among(sample, "ground", "rock", "snow", "water", "boulder")
        assert sample["flow"][still] == pytest.approx(rigid_flow(sample, still), abs=0.02)
        shot = location.shot(sample["index"])
        unmoved = sv.Moment(shot.scene.camera, shot.next_time)
        sway = -renderer.render(shot.scene, shot.time, unmoved).flow
        for name, found in misses.items():
            where = among(sample, name)
            places = np.argwhere(where)[:, ::-1]
            both = (off_the_epipolar_line(sample, where, places + d) for d in (sway[where], 0))
            found += zip(*both, strict=True)
    for name, found in misses.items():
        with_sway, without = np.max(found, axis=0)
        assert with_sway < min(0.002, without / 20), name


def test_in_still_air_all_flow_is_the_cameras(samples, location):
    shot = location.shot(2)
    shot.scene.wind = sv.Wind(0)
    renderer = sv.Renderer((96, 72), quality="low", outputs=("depth", "flow"))
    frame = renderer.render(shot.scene, shot.time, sv.Moment(shot.next_camera, shot.next_time))
    solid = np.isfinite(frame.depth)
    expected = rigid_flow(samples[2] | {"depth": frame.depth}, solid)
    assert -frame.flow[solid] == pytest.approx(expected, abs=0.02)


def test_the_flow_warps_the_next_picture_onto_the_first(samples):
    def error(factor):
        return np.mean(
            [np.abs(warped(s["next_rgb"], factor * s["flow"]) - s["rgb"]) for s in samples]
        )

    assert error(1) < 0.75 * min(error(0), error(-1), error(2))


def test_the_wind_alone_is_warped_away(backend):
    """Blades uncover each other, so much of the difference stays."""
    scene = sv.Scene(sv.Camera((0, 0.7, 0), (0, 0.3, -1), 15), grass=sv.Grass(), wind=sv.Wind(12))
    scene.environment = sv.Environment(ambient_source="color", ambient_color=(4, 4, 4))
    renderer = sv.Renderer((240, 180), backend, quality="low", outputs=("flow",))
    first = renderer.render(scene, 3.0, previous=sv.Moment(scene.camera, 3.01))
    second = renderer.render(scene, 3.01).rgb
    shares = [0, 0.5, 0.75, 1, 1.25, 1.5]
    errors = [np.abs(warped(second, -share * first.flow) - first.rgb).mean() for share in shares]
    assert shares[np.argmin(errors)] == 1 and min(errors) < 0.75 * errors[0]


def test_fxaa_and_the_lens_leave_the_truth_alone(samples, location):
    shot, names = location.shot(1), ("depth", "labels", "normal", "flow")
    shot.scene.camera.lens = sv.Lens(0.5, 0.3)
    renderer = sv.Renderer((96, 72), None, "none", quality="low", outputs=(*names, "instances"))
    frame = renderer.render(shot.scene, shot.time, sv.Moment(shot.next_camera, shot.next_time))
    assert "dof" in frame.passes and not np.array_equal(frame.rgb, samples[1]["rgb"])
    truth = frame.depth, frame.labels, frame.normal.astype("f2"), -frame.flow
    for name, array in zip(names, truth, strict=True):
        assert np.array_equal(array, samples[1][name]), name


def test_msaa4_changes_the_truth_only_by_the_finer_detail_that_it_draws(samples, location):
    shot, plain = location.shot(1), samples[1]
    renderer = sv.Renderer(
        (96, 72), None, "msaa4", quality="low", outputs=("depth", "labels", "flow", "instances")
    )
    frame = renderer.render(shot.scene, shot.time, sv.Moment(shot.next_camera, shot.next_time))
    no_grass = ~among(plain, "grass") & (frame.labels != LABELS.index("grass"))
    assert np.array_equal(frame.depth[no_grass], plain["depth"][no_grass])
    assert np.array_equal(-frame.flow[no_grass], plain["flow"][no_grass])
    assert (frame.labels == plain["labels"])[no_grass].mean() > 0.98


def test_the_files_are_in_the_documented_formats(folder, samples):
    flo = (folder / "flow/000004.flo").read_bytes()
    assert struct.unpack_from("<f2i2f", flo) == (202021.25, 96, 72, *samples[4]["flow"][0, 0])
    modes = [
        Image.open(folder / kind / "000004.png").mode for kind in ("rgb", "labels", "instances")
    ]
    assert modes == ["RGB", "L", "RGB"]
    assert json.loads((folder / "dataset.json").read_text())["labels"] == list(LABELS)


def test_opencvs_matrices_of_a_known_camera():
    intrinsics, pose = sv.opencv_matrices(sv.Camera((1, 2, 3), (2, 2, 3), fov=90), (40, 20))
    assert intrinsics == pytest.approx(np.array([[10, 0, 19.5], [0, 10, 9.5], [0, 0, 1]]))
    assert pose @ (6, 3, 5, 1) == pytest.approx([2, -1, 5, 1])


def test_cameras_vary_and_stand_clear_of_ground_water_and_trees(location):
    free = location.replace(samples_per_valley=200, pitch=None, camera_height=(1.4, 120))
    shots = [free.shot(index) for index in range(200)]
    scene = shots[0].scene
    x, y, z = np.array([c.position for s in shots for c in (s.scene.camera, s.next_camera)]).T
    assert (y - scene.ground_at(x, z) > 0.9).all()
    feet, heights = scene.trees.positions, scene.trees.heights
    lying = scene.trees.species == sv.Trees.SPECIES.index("log")  # Its height is its length.
    tops = np.where(lying, 1, heights)
    for eye in zip(x, y, z, strict=True):
        near = np.flatnonzero(np.abs(feet[:, 0] - eye[0]) < 20)
        aside, up = np.hypot(*(feet[near] - eye)[:, ::2].T), eye[1] - feet[near, 1]
        assert not ((aside < 0.5 + 0.2 * heights[near]) & (up < tops[near])).any()
    assert len({shot.conditions["hour"] for shot in shots}) == 200
    rights, _, backs = np.swapaxes([shot.scene.camera.axes() for shot in shots], 0, 1)
    assert backs[:, 1].min() < -0.5 < 0.5 < backs[:, 1].max() and abs(rights[:, 1]).max() > 0.2
    assert min(x.std(), z.std()) > 800 and (y - scene.ground_at(x, z)).max() > 30


def test_a_camera_that_looks_up_into_crowns_has_a_tree_in_view(location):
    free = location.replace(samples_per_valley=200, pitch=None, fov=30)
    shots = [x for x in map(free.shot, range(100)) if x.conditions["subject"] == "crowns"]
    assert len(shots) >= 3
    for scene in (shot.scene for shot in shots):
        trees, eye = scene.trees, scene.camera.position
        near = np.flatnonzero(np.abs(trees.positions[:, 0] - eye[0]) < 12)
        rays = trees.positions[near] + np.outer(trees.heights[near], (0, 0.8, 0)) - eye
        ranges = np.linalg.norm(rays, axis=1)
        off_axis = np.degrees(np.arccos(-rays @ scene.camera.axes()[2] / ranges))
        assert (off_axis[ranges < 40] < 15).any()


def test_the_right_camera_of_a_wide_pair_is_above_the_ground(location):
    for shot in map(location.replace(stereo=20).shot, range(30)):
        camera = shot.scene.camera
        x, y, z = camera.position + 20 * camera.axes()[0]
        assert y > shot.scene.ground_at(x, z) + 0.3
