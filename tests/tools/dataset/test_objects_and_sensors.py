"""Objects, stereo, rigs and sequences, as other tools read them."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import trimesh
from pycocotools.coco import COCO

import skyvale as sv
from skyvale.tools.cli import main
from skyvale.tools.dataset.coco import run_lengths
from skyvale.tools.dataset.conditions import recipe_for
from skyvale.tools.dataset.occlusion import occlusion

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def with_models(dataset, tmp_path_factory):
    top = tmp_path_factory.mktemp("models")
    trimesh.creation.torus(0.5, 0.2).export(top / "ring.stl")
    trimesh.creation.box((2, 1, 1)).export(top / "crate.stl")
    models = {"ring": top / "ring.stl", "crate": [top / "crate.stl"]}
    return dataset.replace(models=models, objects=3, object_size=(0.2, 0.4), moving=1)


@pytest.fixture(scope="module")
def sequence(with_models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequence")
    rig = sv.Rig([sv.Mount("top", lidar=sv.Lidar(columns=256))])
    outputs = (*with_models.outputs, "backward_flow", "occlusion")
    sv.save_dataset(folder, 3, with_models.replace(frames=3, rig=rig, outputs=outputs), yolo=True)
    return folder


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_finds_the_masks_and_their_boxes(sequence):
    coco = COCO(sequence / "coco.json")
    assert len(coco.imgs) == 3 and len(coco.anns) >= 3
    names = json.loads((sequence / "dataset.json").read_bytes())["labels"]
    for each in coco.anns.values():
        sample, mask = sv.load_sample(sequence, each["image_id"]), coco.annToMask(each)
        assert np.array_equal(mask, sample["instances"] == each["instance"])
        assert list(cv2.boundingRect(mask)) == each["bbox"] and mask.sum() == each["area"]
        assert {names[n] for n in sample["labels"][mask > 0]} == {
            coco.cats[each["category_id"]]["name"]
        }
    first = coco.imgToAnns[0][0]
    kind, *box = np.loadtxt(sequence / "yolo/labels/000000.txt", ndmin=2)[0]
    x, y, width, height = np.multiply(box, (96, 72, 96, 72))
    assert [x - width / 2, y - height / 2, width, height] == pytest.approx(first["bbox"], abs=0.01)
    assert kind == first["category_id"] - 1 and (sequence / "yolo/images/000002.png").exists()


def test_masks_are_coded_as_pycocotools_codes_them():
    from pycocotools.mask import encode

    random = np.random.default_rng(0)
    for share in 0.0, 0.01, 0.5, 0.99, 1.0:
        mask = random.random((40, 50)) < share
        assert (
            run_lengths(mask)["counts"].encode() == encode(np.asfortranarray(mask, "u1"))["counts"]
        )


def test_a_sequence_runs_on_and_has_tum_poses(sequence):
    first, second = (sv.load_sample(sequence, index) for index in (0, 1))
    assert first["next_world_to_camera"] == pytest.approx(second["world_to_camera"])
    assert np.abs(first["next_rgb"] - second["rgb"].astype(int)).mean() < 0.5
    poses = sv.load_poses(sequence / "poses/000000.txt")
    expected = np.linalg.inv(second["world_to_camera"]) * (1, -1, -1, 1)
    assert poses.matrices()[1] == pytest.approx(expected, abs=1e-4)
    assert np.linalg.norm(np.diff(poses.positions[:, ::2], axis=0), axis=1) == pytest.approx(
        0.3, abs=0.02
    )


def test_the_flow_of_a_moving_object_leads_onto_it(sequence):
    first, second = (sv.load_sample(sequence, index) for index in (0, 1))
    shown = (first["instances"] > 0) & (first["instances"] < 10) & (first["occlusion"] == 0)
    x, y = np.rint(np.argwhere(shown)[:, ::-1] + first["flow"][shown]).astype(int).T
    assert shown.sum() > 30
    assert (second["instances"][y, x] == first["instances"][shown]).mean() > 0.8
    assert np.median(np.abs(first["backward_flow"][y, x] + first["forward_flow"][shown])) < 0.3


def test_lidar_points_lie_on_the_ground(sequence, dataset):
    sample = sv.load_sample(sequence, 0)
    points = sample["top_points"][sample["top_points"]["label"] == 1]["point"]
    x, y, z, _ = sample["top_to_world"] @ np.insert(points, 3, 1, axis=1).T
    assert len(y) > 50 and y == pytest.approx(dataset.shot(0).scene.ground_at(x, z), abs=0.1)


def test_objects_have_the_size_that_was_asked_for(with_models):
    for index in range(3):
        scene = with_models.replace(object_size=0.3, airborne=index % 2).shot(index).scene
        assert len(scene.meshes) == 3
        for mesh in scene.meshes:
            length = np.ptp(mesh.vertices, axis=0).max() * np.linalg.norm(mesh.transform[:3, 0])
            depth = (scene.camera.position - mesh.transform[:3, 3]) @ scene.camera.axes()[2]
            assert length / depth / (2 * scene.camera.half_extents(1)[1]) == pytest.approx(
                0.3, rel=0.15
            )


def test_opencvs_matcher_recovers_the_disparity(dataset):
    stereo = dataset.replace(size=(256, 160), stereo=0.3, pitch=-20, fov=50, outputs="occlusion")
    sample = stereo.samples([0])[0]
    matcher = cv2.StereoSGBM.create(0, 48, 5, 600, 2400, uniquenessRatio=10)
    found, true = matcher.compute(sample["rgb"], sample["right_rgb"]) / 16, sample["disparity"]
    both = (found >= 0) & (sample["right_occlusion"] == 0)
    assert both.mean() > 0.3 and np.median(true[both]) > 5
    errors = (found - true)[both]  # It smooths over single blades of grass.
    assert np.median(np.abs(errors)) < 1 and abs(np.median(errors)) < 0.3


def test_what_a_moving_square_covers_is_occluded():
    there, back = np.zeros((2, 8, 20, 2), "f4")
    there[2:6, 4:8, 0], back[2:6, 9:13, 0], there[0, 19, 0] = 5, -5, 3
    hidden = occlusion(there, back) > 0
    assert hidden[2:5, 9:12].all() and hidden[0, 19]
    hidden[2:6, 9:13] = hidden[0, 19] = False
    assert not hidden.any()


def test_a_frame_names_the_direction_of_its_flow():
    renderer = sv.Renderer((8, 8), outputs="flow")
    scene, turned = sv.Scene(), sv.Camera(target=(0.1, 0, -1))
    ahead, behind = (renderer.render(scene, 1, sv.Moment(turned, time)) for time in (2, 0))
    assert (ahead.forward_flow[..., 0] < 0).all() and (behind.backward_flow[..., 0] < 0).all()
    with pytest.raises(sv.SkyvaleError, match="later Moment"):
        _ = behind.forward_flow


def test_the_default_has_every_land_biome_and_month():
    recipes = [recipe_for(sv.Dataset(), number) for number in range(70)]
    assert len({each.land for each in recipes[:7]}) == 7
    assert len({each.biome for each in recipes}) == 6
    assert len({each.date[5:7] for each in recipes}) == 12


def test_skies_and_weathers_reach_the_scene(dataset, tmp_path):
    sv.save_image(tmp_path / "grey.exr", np.ones((8, 16, 3), "f4"))
    varied = dataset.replace(
        skies=tmp_path, sky_share=0.5, weather="rain,fog", samples_per_valley=40
    )
    shots = [varied.shot(index) for index in range(40)]
    assert {shot.conditions["sky"] for shot in shots} == {"built-in", "grey.exr"}
    assert len({id(shot.scene.environment.sky.material.shader) for shot in shots}) == 2
    assert {(x.conditions["weather"], x.scene.weather.rain > 0) for x in shots} == {
        ("rain", True),
        ("fog", False),
    }


def test_an_edit_may_not_change_what_samples_share(dataset):
    def mow(scene, _):
        scene.grass.seed = 1

    with pytest.raises(sv.SkyvaleError, match=r"edit changed scene\.grass"):
        dataset.replace(edit=mow).shot(0)
    with pytest.raises(sv.SkyvaleError, match="top of a module"):
        sv.save_dataset("unused", 1, dataset.replace(edit=mow), workers=2)


def test_a_calibration_file_gives_the_camera_and_the_rig(monkeypatch):
    asked = []
    monkeypatch.setattr("skyvale.tools.dataset.save_dataset", lambda *x, **_: asked.append(x[2]))
    line = f"dataset -o unused --count 1 --lidar VLP-16 --calibration {EXAMPLES / 'stereo.yaml'}"
    assert main(line.split()) == 0
    first = sv.load_rig(EXAMPLES / "stereo.yaml").mounts[0]
    assert (asked[0].camera, asked[0].size) == (first.camera, first.size)
    assert [mount.name for mount in asked[0].rig.mounts] == ["cam1", "lidar"]
