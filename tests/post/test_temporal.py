"""Anti-aliasing that gathers samples over frames."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from shapes import glow, moved, wall

import skyvale as sv

SIZE = 64, 48


@functools.cache
def renderer(backend="vulkan", antialiasing="temporal", **options):
    return sv.Renderer(SIZE, backend, antialiasing, sharpen=0, **options)


def spokes():
    """Thin white wedges on black, 10 m away."""
    angles = np.arange(30) * np.pi / 15
    rim = np.column_stack([9 * np.cos(angles), 9 * np.sin(angles), np.full(30, -10)])
    faces = [(30, k, k + 1) for k in range(0, 30, 2)]
    return sv.Scene(meshes=[sv.Mesh([*rim, (0, 0, -10)], faces, material=glow(1, 1, 1))])


def pan(scene, time):
    scene.camera = sv.Camera((0.3 * time, 0, 0), (2 * time, time, -10))


def last_of(frames):
    *_, frame = frames
    return frame


def error(frame, truth):
    """In linear light, in which samples are averaged."""
    light, true = ((each.rgb / 255) ** 2.2 for each in (frame, truth))
    return np.sqrt(np.mean((light - true) ** 2))


@pytest.mark.parametrize(("scale", "share"), [(1.0, 0.95), (0.5, 0.55)])
def test_a_pan_comes_nearer_to_many_samples_than_with_fxaa(backend, scale, share):
    scene = spokes()
    gathered = last_of(renderer(backend, render_scale=scale).frames(scene, 16, update=pan))
    truth = renderer(backend, "none", supersample=16).render(scene)
    single = renderer(backend, "fxaa", render_scale=scale).render(scene)
    assert error(gathered, truth) < share * error(single, truth)


def test_a_still_and_a_first_frame_are_converged():
    scene = spokes()
    truth = renderer("vulkan", "none", supersample=16).render(scene)
    assert np.array_equal(renderer(render_scale=0.5).render(scene).rgb, truth.rgb)
    first, single = next(renderer().frames(scene, 1)), renderer("vulkan", "fxaa").render(scene)
    assert error(first, truth) < 0.5 * error(single, truth)


def test_live_pictures_are_gathered_from_call_to_call():
    scene, live = spokes(), renderer(live=True)
    truth = renderer("vulkan", "none", supersample=16).render(scene)
    errors = [error(live.render(scene), truth) for _ in range(12)]
    assert errors[-1] < 0.6 * errors[0]


def slide(scene, time):
    scene.meshes[1].transform = moved(20 * time - 3, 0, 0)


def with_slider():
    scene = spokes()
    scene.meshes.append(wall(1.0, 8.0, glow(1, 0, 0)))
    return scene


def test_a_moving_mesh_leaves_no_trail_and_ground_truth_is_untouched():
    outputs = ("depth", "instances", "flow")
    frame, plain = (
        last_of(renderer("vulkan", mode, outputs=outputs).frames(with_slider(), 12, update=slide))
        for mode in ("temporal", "none")
    )
    columns = np.flatnonzero((plain.instances == 2).any(axis=0))
    behind = frame.rgb[:, : columns[0] - 2].astype(int)
    assert columns[0] > 20 and np.abs(behind[..., 0] - behind[..., 1]).max() <= 3
    for name in outputs:
        assert np.array_equal(getattr(frame, name), getattr(plain, name))


def test_a_mesh_is_followed_whether_or_not_flow_is_asked_for():
    def drift(scene, time):
        scene.meshes[0].transform = moved(5 * time, 0, 0)

    plain, with_flow = (
        last_of(each.frames(spokes(), 8, update=drift))
        for each in (renderer(), renderer("vulkan", "temporal", outputs=("flow",)))
    )
    assert np.array_equal(plain.rgb, with_flow.rgb)


def test_a_sky_that_changes_leaves_no_trail():
    code = """shader_type sky;
    void sky() { COLOR = vec3(0.4 + 0.1 * step(EYEDIR.x, 3.0 * TIME - 0.4)); }"""
    scene = sv.Scene(environment=sv.Environment(sky=sv.Sky(sv.ShaderMaterial(sv.Shader(code)))))
    frame, plain = (last_of(renderer("vulkan", x).frames(scene, 12)) for x in ("temporal", "none"))
    differs = np.abs(frame.rgb.astype(int) - plain.rgb).max(axis=2) > 3
    assert np.ptp(plain.rgb) > 15 and differs.sum(axis=1).max() <= 3


def test_a_flash_of_lightning_lights_edges_at_once():
    scene = spokes().replace(weather=sv.Weather(lightning=6))
    scene.meshes[0].material = sv.Material(albedo=(1, 1, 1))
    scene.environment.background_color = 0, 0, 0
    scene.lights = [sv.DirectionalLight((0, 0, 1), energy=0.003)]
    time = next(each.time for each in sv.lightning_strikes(scene, 1, 600) if each.position[2] > 0)
    *_, before, gathered = renderer().frames(scene, 3, start=time - 1.9 / 60)
    single = renderer("vulkan", "none").render(scene, gathered.time)
    dark, lit, true = (((each.rgb / 255) ** 2.2).mean() for each in (before, gathered, single))
    assert true > 2 * dark and lit == pytest.approx(true, rel=0.1)


def test_a_films_bytes_do_not_depend_on_its_workers(tmp_path):
    def film(name, **how):
        (tmp_path / name).mkdir()
        settings = {"size": SIZE, "antialiasing": "temporal", "sharpen": 0, "update": slide}
        sv.save_film(with_slider(), tmp_path / name / "a.png", 66, 200, **settings, **how)
        return [each.read_bytes() for each in sorted((tmp_path / name).iterdir())]

    with ThreadPoolExecutor(1) as executor:
        assert film("alone") == film("spread", executor=executor, workers=1)
