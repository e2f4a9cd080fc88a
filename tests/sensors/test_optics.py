"""Where each pixel looks, against OpenCV."""

import numpy as np
import pytest
from sensors.lenses import CAMERAS, LENSES, POSE, SIZE, K, pixel_centres, projected

import skyvale as sv


@pytest.mark.parametrize("name", CAMERAS)
def test_a_pixels_ray_is_projected_back_onto_it(backend, name):
    origins, directions = sv.Renderer(SIZE, backend).pixel_rays(CAMERAS[name])
    seen = np.isfinite(directions[..., 0])
    assert seen.mean() > 0.9 if name == "fisheye" else seen.all()
    points = (origins + 7.0 * directions)[seen]
    assert abs(projected(name, points) - pixel_centres()[seen]).max() < 0.01


def test_a_fisheye_sees_behind_itself_up_to_its_image_circle():
    camera = CAMERAS["fisheye"]
    camera = camera.replace(calibration=camera.calibration.replace(image_circle=220))
    cosines = sv.Renderer(SIZE).pixel_rays(camera)[1] @ POSE[2, :3]
    assert np.degrees(np.arccos(np.nanmin(cosines))) == pytest.approx(110, abs=0.1)


def test_there_are_no_rays_where_the_distortion_folds_back():
    camera = sv.Camera.from_opencv(K, POSE, SIZE, (-0.4, 0, 0, 0))
    radii = np.hypot(*((pixel_centres() - K[:2, 2]) / np.diag(K)[:2]).T).T
    fold = 2 / 3 / np.sqrt(3 * 0.4)  # The greatest r - 0.4 r³.
    seen = np.isfinite(sv.Renderer(SIZE).pixel_rays(camera)[1][..., 0])
    assert seen[radii < fold - 0.005].all() and not seen[radii > fold + 0.005].any()


@pytest.mark.parametrize("name", LENSES)
def test_from_opencv_is_the_inverse_of_opencv_matrices(name):
    intrinsics, pose = sv.opencv_matrices(CAMERAS[name], SIZE)
    assert np.allclose(intrinsics, LENSES[name][0]) and np.allclose(pose, POSE)
    assert (CAMERAS[name].calibration is None) == (name == "ideal")
    doubled = sv.opencv_matrices(CAMERAS[name], np.multiply(SIZE, 2))[0]
    assert np.allclose(doubled, [[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]] @ intrinsics)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((K.T, POSE, SIZE), "intrinsics must have the rows"),
        ((K, 2 * POSE, SIZE), "a rotation and a translation"),
        ((K, np.diag([1, -1, 1, 1]), SIZE), "a rotation and a translation"),
        ((K, POSE, SIZE, (0.1, 0.2)), "4 or 5 or 8 or 12 or 14 numbers, not 2"),
        ((K, POSE, SIZE, (0.1,) * 5, "fisheye"), "4 numbers, not 5"),
        ((K, POSE, SIZE, (0.1,) * 14), "tilted sensor"),
    ],
)
def test_what_is_no_camera_is_refused(arguments, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.Camera.from_opencv(*arguments)
