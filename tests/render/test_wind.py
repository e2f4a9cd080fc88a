import numpy as np
import pytest
from shapes import floor, matte, rays

import skyvale as sv

POINTS = np.random.default_rng(1).uniform(-500, 500, (4000, 2))


@pytest.fixture
def renderer(backend):
    return sv.Renderer((64, 64), backend, "none", sharpen=0.0, debug="wind")


@pytest.mark.parametrize("time", [2.0, 3599.9, 1024 * 74 / 30 - 0.1, 86400.0 * 30])
def test_gusts_travel_downwind_at_the_front_s_speed(renderer, time):
    scene = sv.Scene(wind=sv.Wind(direction=(3, -4)))
    now = renderer.sample_wind(scene, POINTS, time)
    later = renderer.sample_wind(scene, POINTS + 0.2 * 30 * np.array([0.6, -0.8]), time + 0.2)
    assert now.std() > 0.2
    np.testing.assert_allclose(later, now, atol=0.002)


def test_crests_are_a_wavelength_apart(renderer):
    line = np.stack([np.arange(4096.0), np.zeros(4096)], axis=1)
    gusts = renderer.sample_wind(sv.Scene(), line)
    assert 4096 / abs(np.fft.rfft(gusts - gusts.mean())).argmax() == pytest.approx(74, rel=0.05)


def test_a_calm_has_no_gusts(renderer):
    assert not renderer.sample_wind(sv.Scene(wind=sv.Wind(speed=0)), POINTS, 3.0).any()


def test_the_debug_view_paints_the_gusts_on_the_ground(renderer):
    scene = sv.Scene(sv.Camera((0, 100, 0), (0, 0, 0)), meshes=[floor(200, matte())])
    points = 100 * rays(scene.camera, (64, 64))[..., ::2].reshape(-1, 2)
    painted = renderer.render(scene, 1.0).rgb[..., 1].ravel()
    assert np.corrcoef(painted, renderer.sample_wind(scene, points, 1.0))[0, 1] > 0.98
