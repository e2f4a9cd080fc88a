"""`use_debanding` is Godot's noise, and no gain magnifies it."""

import numpy as np
import pytest
from render.sky.helpers import material, renderer, scene_with

import skyvale as sv

NIGHT = "COLOR = vec3(0.001, 0.002, 0.004);"
STEEP = sv.Texture(np.repeat(np.uint8([[[0], [255], [255], [255]]]), 3, axis=2))


def grain(backend, scene):
    picture = renderer(backend, (48, 32), sharpen=0.3).render(scene).rgb[..., 1]
    assert 15 < picture.mean() < 245
    return picture.std()


def test_without_a_gain_the_noise_is_godot_s(backend):
    scene = scene_with(material("COLOR = vec3(0.01);", "render_mode use_debanding;"))
    y, x = np.indices((24, 32)) + 0.5
    noise = (2 * (52.9829189 * ((0.06711056 * x + 0.00583715 * y) % 1) % 1) - 1) / 255
    error = renderer(backend).render(scene).linear[..., :3] - 0.01 - noise[..., None] * (1, -1, 1)
    assert np.mean(abs(error) < 2e-5) > 0.99


@pytest.mark.parametrize(
    "settings",
    [
        {"auto_exposure": True},
        {"exposure": 30.0},
        {"exposure": 30.0, "tonemap": "aces"},
        {"adjustments": sv.Adjustments(brightness=30.0)},
        {"adjustments": sv.Adjustments(color_correction=STEEP), "background_energy": 20.0},
        {"camera_exposure": 100.0},
    ],
    ids=lambda settings: "+".join(settings),
)
def test_no_gain_magnifies_it(backend, settings):
    scene = scene_with(material(NIGHT, "render_mode use_debanding;"))
    scene.environment = scene.environment.replace(**settings)
    assert grain(backend, scene) < 1.5


@pytest.mark.parametrize(
    ("earlier", "result"),
    [("AT_HALF_RES_PASS", "HALF_RES_COLOR"), ("AT_CUBEMAP_PASS", "texture(RADIANCE, EYEDIR)")],
)
def test_nor_does_the_energy_of_a_later_pass(backend, earlier, result):
    body = f"if ({earlier}) {{ COLOR = vec3(0.0005); }} else {{ COLOR = {result}.rgb; }}"
    scene = scene_with(material(body, "render_mode use_debanding, use_half_res_pass;"))
    scene.environment.background_energy = 25.0
    assert grain(backend, scene) < 1.5
