import math

import numpy as np
import pytest

import skyvale as sv


@pytest.fixture
def scene():
    """A bright, leaning post four metres away, against the black background."""
    corners = [(-0.05, -1, -4), (-0.02, -1, -4), (0.05, 1, -4), (0.02, 1, -4)]
    material = sv.Material(albedo=(0, 0, 0), emission=(50, 50, 50))
    scene = sv.Scene(camera=sv.Camera(fov=16.0))
    scene.meshes.append(sv.Mesh(corners, [(0, 1, 2), (0, 2, 3)], material=material))
    return scene


@pytest.mark.parametrize("sampling", [{}, {"antialiasing": "msaa4"}, {"supersample": 3}])
def test_a_post_in_focus_has_no_halo_with_any_sampling(backend, scene, sampling):
    renderer = sv.Renderer((64, 360), backend, **sampling)
    pinhole = renderer.render(scene)
    scene.camera.lens = sv.Lens(f_number=2.0, focus_pixel=(32, 180))
    focused = renderer.render(scene)
    assert pinhole.linear[180, 32, 1] == 50
    assert "dof" in focused.passes
    assert np.abs(focused.linear - pinhole.linear).max() < 0.1


def test_a_pinhole_runs_no_lens(backend, scene):
    renderer = sv.Renderer((64, 36), backend, "msaa4")
    assert "dof" not in renderer.render(scene).passes
    scene.camera.lens = sv.Lens(f_number=math.inf)
    assert "dof" not in renderer.render(scene).passes
