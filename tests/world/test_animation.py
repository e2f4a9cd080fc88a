import warnings

import numpy as np
import pytest
from shapes import glow, wall

import skyvale as sv
from skyvale import CameraKey as Key

KEYS = [
    Key(0, (0, 2, 0), (0, 2, -5), fov=40),
    Key(1, (10, 4, -3), (900, 50, -900)),
    Key(4, (15, 9, 8), (30, 0, 9), fov=60),
    Key(5, (15, 9, 8), (30, 0, 9)),
    Key(7, (0, 0, 0), (0, 0, 70), fov=20),
]


def cameras(keys, times, scene=None, **more):
    scene = (scene or sv.Scene()).replace(camera_path=sv.CameraPath(keys, **more))
    return [sv.scene_at(scene, time).camera for time in times]


def states(*arguments, **more):
    return np.array([[*c.position, *c.axes()[2], c.fov] for c in cameras(*arguments, **more)])


def test_the_camera_passes_through_each_key_and_stands_beyond_them():
    for camera, key in zip(cameras(KEYS, [-3, 1, 4, 4.5, 99]), KEYS, strict=True):
        assert (*camera.position, *camera.target) == pytest.approx((*key.position, *key.target))


@pytest.mark.parametrize("key", KEYS)
def test_no_speed_jumps_at_a_key(key):
    before, after = np.diff(states(KEYS, key.time + np.array([-1e-6, 0, 1e-6])), axis=0) / 1e-6
    assert before == pytest.approx(after, abs=0.01)


def test_the_camera_keeps_moving_through_keys_in_a_line():
    keys = [Key(time, (2 * time, 0, 5)) for time in (0, 1, 4)]
    times = np.linspace(0, 4, 17)
    assert states(keys, times, ease=False)[:, 0] == pytest.approx(2 * times)


def test_nothing_overshoots():
    keys = [Key(0, (0, 100, 0)), Key(1, (50, 1, 0)), Key(2, (100, 1, 0)), Key(9, (150, 1.1, 0))]
    assert states(keys, np.linspace(0, 9, 200))[:, 1].min() >= 1 - 1e-9


def test_a_pan_from_a_near_target_to_a_far_one_is_half_done_half_way():
    keys = [Key(0, target=(0, 0, -2)), Key(2, target=(5000, 0, 0))]
    assert -cameras(keys, [1])[0].axes()[2] == pytest.approx([0.5**0.5, 0, -(0.5**0.5)])


def test_an_orbit_keeps_its_target():
    keys = [Key(t, (t * np.cos(t), 1, t * np.sin(t)), (1, 0, 1)) for t in range(1, 6)]
    assert {camera.target for camera in cameras(keys, np.linspace(1, 5, 19))} == {(1, 0, 1)}


def test_above_ground_follows_a_hill_and_the_lake_between_keys():
    terrain = sv.Terrain([[-9, -9, 40, -9, -9]] * 2, size=400)
    scene = sv.Scene(terrain=terrain, lake=sv.Lake(level=0))
    keys = [Key(0, (-200, 2, 0)), Key(2, (200, 2, 0))]
    heights = states(keys, [0, 1, 2], scene, above_ground=True)[:, 1]
    assert heights == pytest.approx([2, 42, 2], abs=0.5)


def test_focus_is_pulled_evenly_in_dioptres():
    scene = sv.Scene(camera=sv.Camera(lens=sv.Lens(2.0)))
    (camera,) = cameras([Key(0, focus_distance=1), Key(2, focus_distance=1e9)], [1], scene)
    assert (camera.lens.focus_distance, scene.camera.lens.focus_distance) == pytest.approx((2, 10))


def test_the_hours_run_past_midnight_and_leave_the_scene_alone():
    def night():
        return sv.Scene(environment=sv.Environment(sky=sv.physical_sky()))

    scene, expected = night().replace(hours=sv.Hours(22, 2, seconds=8)), night()
    sv.set_time_of_day(expected, 25)
    assert sv.scene_at(scene, 6) == expected
    assert scene.replace(hours=None) == night()


def test_the_renderer_follows_the_path_and_measures_flow_along_it(backend):
    keys = [Key(time, (time, 0, 0), (time, 0, -1)) for time in (-9, 9)]
    scene = sv.Scene(camera=sv.Camera(fov=90), meshes=[wall(50, 4, glow(1.0))])
    scene.camera_path = sv.CameraPath(keys, ease=False)
    renderer = sv.Renderer((16, 16), backend, outputs=("flow",), time_scale=2)
    frames = list(renderer.frames(scene, 3, fps=4))
    assert [frame.camera.position[0] for frame in frames] == pytest.approx([0, 0.5, 1])
    assert np.array([frame.flow[..., 0] for frame in frames]) == pytest.approx(-1, abs=1e-3)

    earlier = sv.Moment.of(scene, 1.0)  # The camera was at 2 m then, and moves on by 1 m.
    scene.camera_path.keys[0].position = scene.camera_path.keys[0].target = None
    scene.camera_path, scene.camera = None, sv.Camera((3, 0, 0), (3, 0, -1), 90)
    assert renderer.render(scene, 1.5, earlier).flow[..., 0] == pytest.approx(-2, abs=1e-3)


def test_a_focus_without_a_lens_is_warned_of_once():
    with warnings.catch_warnings(record=True, action="default") as caught:
        cameras(KEYS, [0, 1])
        cameras([Key(0, focus_distance=3)], [0], sv.Scene(sv.Camera(lens=sv.Lens(2))))
        assert not caught
        cameras([Key(0, focus_distance=3)], [0, 1, 2])
    (warning,) = caught
    assert warning.category is sv.SkyvaleWarning and "has no lens" in str(warning.message)
