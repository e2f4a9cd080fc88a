"""The light that land gives to what faces it."""

import functools

import numpy as np
import pytest
from shapes import matte, quad

import skyvale as sv

RED, GREY = (0.5, 0.1, 0.05), (0.4, 0.4, 0.4)
X = np.linspace(-500, 500, 129)


@functools.cache
def renderer(backend):
    return sv.Renderer((16, 16), backend, "none", sharpen=0, quality="low")


def land(profile, sun, color=GREY):
    """Ground of one albedo, whose height varies along x, under a sun and a black sky."""
    biome = sv.Biome(ground=sv.Ground(mean=color))
    rock = np.divide(color, 0.8)  # Weathered, it has that albedo too.
    terrain = sv.Terrain(np.tile(profile, (129, 1)), size=1000, rock_color=rock, snow_line=9000)
    return sv.Scene(terrain=terrain, biome=biome, lights=[sv.DirectionalLight(sun)])


def on_white_card(backend, scene, place, normal):
    place, normal = np.array(place, float), np.array(normal, float)
    first = np.array([0.0, 0.0, 1.0])
    second = np.cross(normal, first)
    scene.meshes = [quad(place - (first + second) / 2, first, second, matte())]
    scene.camera = sv.Camera(place + normal + 1e-3 * first, place, fov=10)
    return renderer(backend).render(scene).linear[8, 8, :3]


def test_a_plain_lights_what_faces_down_with_its_own_radiance(backend):
    scene = land(0 * X, sv.direction_from_angles(30, 90), RED)
    light = on_white_card(backend, scene, (0, 5, 0), (0, -1, 0))
    assert light == pytest.approx(0.5 * np.array(RED), rel=0.07)


def test_ground_in_shade_gives_no_light():
    cliff = np.where(X > 150, 300.0, 0.0)
    scene = land(cliff, sv.direction_from_angles(30, 90))
    assert on_white_card("vulkan", scene, (50, 5, 0), (0, -1, 0)).max() < 0.01


def test_a_sunlit_wall_lights_the_floor_and_what_faces_it_in_its_own_colour():
    """The sun is level, so only the wall is lit. That leans back by 45°."""
    wall = np.maximum(-X - 100, 0)
    scene = land(wall, (1, 0.04, 0), RED)
    up, facing, away = (
        on_white_card("vulkan", scene, (0, 2, 0), normal)
        for normal in [(0, 1, 0), (-1, 0, 0), (0, -1, 0)]
    )
    # The form factor of the wall, summed over patches 10 m square in plan.
    y, z = np.meshgrid(np.arange(5.0, 400, 10), np.arange(-495.0, 500, 10))
    fills = (100 * 100 * y / (np.pi * ((y + 100) ** 2 + y**2 + z**2) ** 2)).sum()
    on_wall, on_floor = 1.04 / np.sqrt(2), 0.04
    assert up[0] - on_floor == pytest.approx(fills * on_wall * RED[0], rel=0.25)
    assert facing[0] > 1.5 * (up[0] - 0.04) and facing[0] > 4 * facing[1]
    assert away[0] < 0.3 * facing[0]


def test_the_maps_are_drawn_again_only_when_the_sun_moves():
    scene, step = land(0 * X, (1, 1, 0)), "light from the land"
    assert step in renderer("vulkan").render(scene).passes
    assert step not in renderer("vulkan").render(scene, time=1.0).passes
    scene.lights[0].direction = (1, 2, 0)
    assert step in renderer("vulkan").render(scene).passes
