"""The whole frame, with every feature in it."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.gpu.profile import GPU, SOFTWARE

SIZE = (240, 135)
LABELS = sv.label_names()


def draw(backend, scene, time=2.5, **options):
    return sv.Renderer(SIZE, backend, outputs=("labels",), **options).render(scene, time)


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_both_back_ends_draw_the_same_valley(backend):
    frame, reference = (draw(each, sv.valley()) for each in (backend, "vulkan"))
    assert {"sky", "rock", "water", "grass", "tree"} <= {LABELS[n] for n in np.unique(frame.labels)}
    assert np.mean(frame.labels != reference.labels) < 0.002
    assert abs(frame.rgb.astype(int) - reference.rgb).mean() < 0.3


@pytest.mark.parametrize("backend", ["gl"], indirect=True)  # It compiles every kernel again.
def test_the_tuning_for_a_gpu_draws_the_same_valley(backend, gpu, tune):
    frames = []
    for profile in (SOFTWARE, GPU):
        tune(profile, rewrites_kernels=gpu.profile.rewrites_kernels)
        frames.append(draw(backend, sv.valley(), quality="low"))
    assert np.mean(frames[0].labels != frames[1].labels) < 0.001
    assert abs(frames[0].rgb.astype(int) - frames[1].rgb).mean() < 0.1


def test_a_red_sky_gives_a_red_lit_meadow(backend, small_valley):
    scene = sv.valley()
    shader = sv.Shader("shader_type sky; void sky() { COLOR = vec3(1.0, 0.0, 0.0); }")
    scene.environment.sky, scene.lights = sv.Sky(sv.ShaderMaterial(shader)), []
    frame = draw(backend, scene, quality="low")
    red, green, blue = frame.linear[frame.labels == LABELS.index("grass")][:, :3].mean(axis=0)
    assert red > 0.01
    assert green == blue == 0


def test_a_frame_does_not_depend_on_what_was_drawn_before(backend, small_valley):
    scene, renderer = sv.valley(), sv.Renderer(SIZE, backend, outputs=("labels",))
    other = sv.valley(hour=7.0, cloud_cover=0.8)
    other.camera = other.camera.replace(position=(30, 60, -80), target=(-200, 0, -400))
    renderer.render(other, 9.0)
    renderer.options.quality = "low"
    renderer.render(scene, 1.0)
    renderer.options.quality = "medium"
    assert np.array_equal(renderer.render(scene, 2.5).rgb, draw(backend, scene).rgb)


def test_nothing_moves_in_a_calm(backend, small_valley):
    scene = sv.valley()
    scene.wind.speed = 0
    assert np.array_equal(*(draw(backend, scene, time).rgb for time in (1.0, 40.0)))


@pytest.mark.parametrize(
    "camera",
    [
        sv.Camera((0, 30, 0), (0, 31, 0)),
        sv.Camera((0, 3000, 0), (0, 0, 0)),
        sv.Camera((0, -500, 0), (0, -500, -1)),
        sv.Camera((1e6, 1e5, 1e6), (0, 0, 0), fov=1),
        sv.Camera((0, 30, 0), (0, 30, -1), fov=179),
    ],
)
def test_any_camera_gives_a_finite_picture(backend, camera):
    scene = sv.valley().replace(camera=camera)
    assert np.isfinite(draw(backend, scene, quality="low").linear).all()


def test_more_grass_than_a_buffer_holds_is_refused(backend, monkeypatch):
    monkeypatch.setattr("skyvale.render.grass._most_strokes", lambda _: 100)
    with pytest.raises(sv.SkyvaleError, match="lower its density"):
        draw(backend, sv.Scene(grass=sv.Grass(), camera=sv.Camera((0, 1, 0), (0, 0, -2))))


def test_saving_memory_on_a_software_driver_changes_nothing(backend, monkeypatch, tune):
    pictures = []
    for threshold in (-1, 1 << 60):
        monkeypatch.setattr("skyvale.gpu.commands._UNSETTLED_BYTES", threshold)
        tune(uncounted_grass_strokes=threshold)
        pictures.append(draw(backend, sv.valley()).rgb)
    assert np.array_equal(*pictures)


def test_the_origin_lies_on_the_meadow():
    scene = sv.valley()
    assert scene.ground_at(0, 0) == pytest.approx(0, abs=0.01)
    assert scene.lake.level < -5
