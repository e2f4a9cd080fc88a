import gc
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from shapes import RAW, glow, moved, wall

import skyvale as sv


def lit_card(level=0.5):
    return sv.Scene(meshes=[wall(0.5, 2, glow(level))])


def test_frames_equal_single_renders_and_outlive_their_renderer(backend):
    def slide(scene, time):
        scene.meshes[0].transform = moved(time, 0, 0)

    scene = lit_card()
    with sv.Renderer((40, 30), backend, outputs=("linear",)) as renderer:
        frames = list(renderer.frames(scene, 5, fps=10, update=slide, start=0.1))
        slide(scene, 0.3)
        single = renderer.render(scene, 0.3)
    assert [frame.time for frame in frames] == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5])
    assert np.array_equal(frames[2].rgb, single.rgb)
    assert np.array_equal(frames[2].linear, single.linear)
    assert not np.array_equal(frames[1].rgb, single.rgb)
    with pytest.raises(sv.SkyvaleError, match="closed"):
        renderer.render(scene)


@pytest.mark.parametrize("size", [(1, 1), (3, 7), (257, 2)])
def test_odd_sizes_work_after_a_resize(backend, size):
    renderer = sv.Renderer((16, 16), backend, outputs=("labels",), **RAW)
    renderer.render(lit_card())
    renderer.resize(size)
    frame = renderer.render(sv.Scene(meshes=[wall(900, 2, glow(0.5))]))
    assert frame.rgb.shape == (size[1], size[0], 3)
    assert abs(frame.rgb - 187.5).max() <= 1.5
    assert (frame.labels == sv.label_names().index("mesh")).all()


def test_a_steady_frame_makes_no_buffers_or_textures(backend, monkeypatch):
    renderer, scene = sv.Renderer((40, 30), backend), lit_card()
    scene.lights.append(sv.DirectionalLight())
    for _ in renderer.frames(scene, 4):
        pass
    for name in ("create_buffer", "create_texture", "create_bind_group"):
        monkeypatch.setattr(renderer._keeper.gpu.device, name, None)
    gc.collect()
    assert sum(frame.rgb.any() for frame in renderer.frames(scene, 6)) == 6


def test_a_renderer_works_after_an_error(backend):
    renderer, scene = sv.Renderer((16, 16), backend, **RAW), lit_card()
    scene.camera.target = scene.camera.position
    with pytest.raises(sv.SkyvaleError, match="position and target"):
        renderer.render(scene)
    scene.camera.target = (0, 0, -1)
    assert renderer.render(scene).linear[8, 8, 0] == 0.5


def test_two_renderers_work_in_two_threads(backend):
    def draw(level):
        renderer = sv.Renderer((16, 16), backend, outputs=("linear",), **RAW)
        return {float(f.linear[8, 8, 0]) for f in renderer.frames(lit_card(level), 25)}

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(draw, (0.25, 0.5))) == [{0.25}, {0.5}]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_use_after_a_fork_is_refused(backend):
    renderer, context = sv.Renderer((8, 8), backend), multiprocessing.get_context("fork")
    answers = context.SimpleQueue()

    def child():
        try:
            renderer.render(sv.Scene())
        except sv.SkyvaleError as error:
            answers.put(str(error))

    process = context.Process(target=child)
    process.start()
    process.join(30)
    assert not answers.empty()
    assert "spawn" in answers.get()


def test_an_output_that_was_not_asked_for_says_how_to_ask(backend):
    with pytest.raises(sv.SkyvaleError, match=r"outputs=\('depth',\)"):
        _ = sv.Renderer((8, 8), backend).render(sv.Scene()).depth


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": (0, 5)}, "size"),
        ({"size": (8192, 8192)}, "at most"),
        ({"antialiasing": "taa"}, "'msaa4'"),
        ({"outputs": ("normals",)}, "'normal'"),
        ({"backend": "cuda"}, "'vulkan'"),
    ],
)
def test_bad_options_are_refused_with_the_good_ones(options, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.Renderer(**options)


def test_a_misspelt_setting_is_refused_with_the_near_miss():
    with pytest.raises(sv.SkyvaleError, match="did you mean 'position'"):
        sv.Camera().postion = (0, 1, 0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: sv.Camera(position=(0, 1e39, 0)),
        lambda: sv.Camera(fov=1e-320),
        lambda: sv.Lake(level=-1e300),
    ],
)
def test_numbers_that_a_shader_cannot_hold_are_refused(make):
    with pytest.raises(sv.SkyvaleError, match="32 bits"):
        make()
