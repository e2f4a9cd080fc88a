import numpy as np
import pytest
from shapes import floor, matte, moved, wall

import skyvale as sv
from skyvale.gpu import resources

SIZE = 40, 24


def ring(count, height=2.0):
    angles = np.linspace(0.3, 6, count)
    places = np.c_[9 * np.sin(angles), height + angles / 4, 9 * np.cos(angles)]
    return [sv.Camera(place, (0, 1, 0), 40 + 5 * index) for index, place in enumerate(places)]


def yard():
    meshes = [floor(6, matte(0.6)), wall(1.5, 0, matte(0.3), transform=moved(0, 1.5, 0))]
    return sv.Scene(meshes=meshes, lights=[sv.DirectionalLight((0.4, 0.7, 0.5))])


def assert_like_singles(renderer, scene, cameras, time=0.0, most=2):
    views = renderer.render_views(scene, cameras, time)
    assert len(views) == len(cameras)
    for index, camera in enumerate(cameras):
        frame = renderer.render(scene.replace(camera=camera), time)
        assert frame.rgb.std() > 5
        assert abs(frame.rgb.astype(int) - views.rgb[index]).mean() < most
        assert np.isclose(frame.depth, views.depth[index], rtol=1e-3).mean() > 0.995
        assert (frame.labels == views.labels[index]).mean() > 0.995
    return views


def test_a_batch_in_several_stacks_is_what_its_cameras_see(backend, tune):
    tune(stack_views=3)
    renderer = sv.Renderer(SIZE, backend, outputs=["depth", "labels"])
    cameras = ring(8)
    cameras[2] = cameras[2].replace(shift=(0.1, -0.1), fov_axis="horizontal", up=(0.3, 1, 0))
    views = assert_like_singles(renderer, yard(), cameras)
    for array in (views.rgb, views.depth, views.labels):
        assert array.flags.c_contiguous and array.flags.writeable
        assert array.shape[:3] == (8, 24, 40)
    kept = views.rgb.copy()
    renderer.render_views(yard(), cameras[::-1])
    assert (views.rgb == kept).all()
    with pytest.raises(sv.SkyvaleError, match="no normal"):
        _ = views.normal


def test_other_kinds_of_camera_keep_their_places():
    cameras = ring(4)
    cameras[1] = cameras[1].replace(projection="orthographic")
    assert_like_singles(sv.Renderer(SIZE, "vulkan", outputs=["depth", "labels"]), yard(), cameras)


def test_keyframes_of_the_scenes_camera_leave_a_batchs_cameras_alone():
    cameras, renderer = ring(2), sv.Renderer(SIZE, "vulkan", outputs=["depth", "labels"])
    cameras[1] = cameras[1].replace(projection="orthographic")
    keyed = yard().replace(keyframes={"camera.position": [(0, (50, 9, 0))]})
    plain, moved_off = (renderer.render_views(each, cameras) for each in (yard(), keyed))
    assert np.array_equal(plain.depth, moved_off.depth)


def test_a_batch_has_no_history_and_so_gets_the_samples_of_a_still():
    temporal, still = (
        sv.Renderer(SIZE, "vulkan", **options).render_views(yard(), ring(2))
        for options in ({"antialiasing": "temporal"}, {"antialiasing": "none", "supersample": 16})
    )
    assert np.array_equal(temporal.rgb, still.rgb)


def test_trees_in_the_wind_are_those_of_single_views(backend):
    scene = yard().replace(
        trees=sv.Trees([(2, 0, 2), (-3, 0, 1)], "pine", 6), wind=sv.Wind(speed=9)
    )
    renderer = sv.Renderer(SIZE, backend, outputs=["depth", "labels"])
    views = assert_like_singles(renderer, scene, ring(3), 1.5, most=5)
    assert (views.labels == views.label_names.index("tree")).any(axis=(1, 2)).all()


@pytest.mark.parametrize("cameras", [[], [sv.Camera(), None], sv.Camera()])
def test_what_is_not_some_cameras_is_refused(cameras):
    with pytest.raises(sv.SkyvaleError, match="cameras"):
        sv.Renderer(SIZE).render_views(sv.Scene(), cameras)


def test_a_stack_that_the_adapter_cannot_hold_is_split(monkeypatch):
    renderer, cameras = sv.Renderer(SIZE, "vulkan", outputs=["depth", "labels"]), ring(4)
    whole, made = renderer.render_views(yard(), cameras), resources.StackedTexture.__init__

    def make_few(texture, gpu, size, format, stack):
        if stack > 2:
            raise resources.NoRoomError("too large")
        made(texture, gpu, size, format, stack)

    monkeypatch.setattr(resources.StackedTexture, "__init__", make_few)
    split = sv.Renderer(SIZE, "vulkan", outputs="depth").render_views(yard(), cameras)
    assert (split.rgb == whole.rgb).all() and (split.depth == whole.depth).all()


def test_a_batch_refuses_to_list_objects():
    with pytest.raises(sv.SkyvaleError, match="`render` gives"):
        sv.Renderer((2, 2), outputs="objects").render_views(sv.Scene(), [sv.Camera()])
