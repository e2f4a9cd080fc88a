"""See-through materials, clear coats and sheen, against optics."""

import numpy as np
import pytest
import trimesh
from shapes import RAW, floor, glow, matte, moved, quad, wall

import skyvale as sv

GLASS = sv.Material(albedo=(1, 1, 1), transmission=1, roughness=0)
THROUGH = 0.96  # Head-on, at an index of 1.5.


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer((32, 32), outputs=("instances", "depth"), **RAW)


def seen(renderer, *meshes, sky=0.0, **more):
    scene = sv.Scene(meshes=list(meshes), **more)
    scene.environment.background_color = (sky,) * 3
    return renderer.render(scene)


def film(color, alpha):
    return sv.Material(albedo=color, alpha=alpha, blend=True, unlit=True)


def test_layers_blend_by_depth_whatever_their_order(backend):
    renderer = sv.Renderer((32, 32), backend, outputs=("instances", "depth"), **RAW)
    near, far = wall(9, 1, film((1, 0, 0), 0.25)), wall(9, 2, film((0, 1, 0), 0.6))
    solid, hidden = wall(9, 3, glow(0, 0, 1)), wall(9, 4, film((1, 1, 1), 0.9))
    for meshes in ([near, far, solid, hidden], [hidden, solid, far, near]):
        frame = seen(renderer, *meshes)
        assert abs(frame.linear[..., :3] - (0.25, 0.45, 0.3)).max() < 0.002  # Along the seam too.
        assert frame.depth == pytest.approx(2.0)  # The first that is at least half there.


def test_a_window_passes_what_it_does_not_mirror_and_is_a_surface(renderer):
    tinted = wall(9, 1, GLASS.replace(albedo=(1, 0.25, 0)))
    frame = seen(renderer, tinted, wall(9, 3, glow(1)))
    assert frame.linear[16, 16, :3] == pytest.approx((THROUGH, 0.25 * THROUGH, 0), abs=0.005)
    assert (frame.instances == 1).all()
    assert frame.depth == pytest.approx(1.0)
    assert seen(renderer, wall(9, 1, GLASS), sky=1).linear[..., :3] == pytest.approx(1, abs=0.005)


def test_a_slab_shifts_by_snell_s_law_and_absorbs_by_beer_s(renderer):
    slab = GLASS.replace(thickness=0.5, attenuation_color=(1, 0.25, 1), attenuation_distance=1)
    assert seen(renderer, wall(9, 1, slab), wall(9, 3, glow(1))).linear[16, 16, 1] == pytest.approx(
        0.5 * THROUGH, abs=0.005
    )
    ramp = wall(2, 2, sv.Material(albedo=(1, 1, 1), unlit=True), colors=[(0, 0, 1), (1, 0, 1)] * 2)
    red, _, blue, _ = seen(renderer, wall(9, 1.5, slab), ramp).linear[16, 28]
    angle = np.arctan(12.5 / 16 * np.tan(np.radians(37.5)))
    exact = 1.5 * np.tan(angle) + 0.5 * np.tan(np.arcsin(np.sin(angle) / 1.5))
    assert 4 * red / blue - 2 == pytest.approx(exact, abs=0.02)  # A straight ray is 0.12 further.


def test_a_ball_turns_the_world_over(renderer):
    sphere = trimesh.creation.icosphere(3)
    solid = GLASS.replace(thickness=2, double_sided=False)
    ball = sv.Mesh(sphere.vertices, sphere.faces, solid, sphere.vertices, transform=moved(0, 0, -3))
    right = quad((0, 90, -30), (90, 0, 0), (0, -180, 0), glow(1))
    row = seen(renderer, ball, right).linear[16, [4, 12, 19, 27], 0]
    assert row == pytest.approx([0, THROUGH, 0, 1], abs=0.02)


def test_frosted_glass_blurs_only_what_is_behind_it(renderer):
    half = quad((0, 9, -4), (9, 0, 0), (0, -18, 0), glow(1))
    clear, frosted = (
        seen(renderer, wall(9, 1, GLASS.replace(roughness=rough)), half).linear[16, :, 0]
        for rough in (0, 0.6)
    )
    assert clear[15] == 0 and 0.2 < frosted[15] < frosted[16] < 0.8
    before = quad((0, 9, -0.5), (9, 0, 0), (0, -18, 0), glow(1))
    assert (
        not seen(renderer, wall(9, 1, GLASS.replace(roughness=0.6)), before)
        .linear[16, :16, 0]
        .round(2)
        .any()
    )


def test_sun_shines_through_a_window_and_not_through_a_blind(renderer):
    camera, sun = sv.Camera((0, 1, 0), (0, 0, 0)), [sv.DirectionalLight((0.01, 1, 0))]
    lit = [
        seen(renderer, floor(3, matte()), floor(3, roof, 2), camera=camera, lights=sun).linear[
            16, 16, 0
        ]
        for roof in (GLASS, film((1, 1, 1), 0.8))
    ]
    assert lit == pytest.approx([1, 0], abs=0.01)


def test_a_clear_background_shows_through_a_film():
    renderer = sv.Renderer((32, 32), outputs=("instances", "depth"), transparent=True, **RAW)
    light = seen(renderer, wall(9, 1, film((1, 0, 0), 0.25))).linear
    assert light[16, 16] == pytest.approx((0.25, 0, 0, 0.25), abs=0.002)


def test_finishes_take_from_the_base_what_they_return(renderer):
    white, black = matte(1.0), matte(0.0)
    for material in (white.replace(clearcoat=1), white.replace(sheen=(1, 1, 1))):
        assert seen(renderer, wall(9, 1, material), sky=1).linear[..., :3] == pytest.approx(
            1, abs=0.01
        )
    heads_on = [
        seen(renderer, wall(9, 1, material), sky=1).linear[16, 16, 0]
        for material in (
            black.replace(clearcoat=1),
            black.replace(specular=1, roughness=0, ior=2.4),
        )
    ]
    assert heads_on == pytest.approx([0.04, (1.4 / 3.4) ** 2], abs=0.003)
    cloth = seen(renderer, wall(9, 1, black.replace(sheen=(1, 0, 0))), sky=1).linear
    assert cloth[0, 0, 0] > 2 * cloth[16, 16, 0] > 0 == cloth[0, 0, 1]


def test_a_scene_without_glass_draws_no_layers(renderer):
    mesh = wall(9, 1, GLASS.replace())
    assert "glass" in seen(renderer, mesh).passes
    mesh.material.transmission = 0
    assert "glass" not in seen(renderer, mesh).passes
