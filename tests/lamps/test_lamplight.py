"""Lamps against closed forms."""

import numpy as np
import pytest
from lamps.lamplit import SIZE, ball, from_above, renderer, seen
from shapes import floor, matte, rays, wall

import skyvale as sv


def on_level_ground(lamp, points):
    """The inverse square and the cosine, within the range and the cone of KHR_lights_punctual."""
    offsets = points - lamp.position
    away = np.linalg.norm(offsets, axis=-1)
    light = lamp.energy * -offsets[..., 1] / away**3
    if lamp.range:
        light *= np.clip(1 - (away / lamp.range) ** 4, 0, 1)
    if isinstance(lamp, sv.SpotLight):
        rim, inner = np.cos(np.radians([lamp.angle, lamp.inner_angle]))
        cosine = offsets @ lamp.direction / away / np.linalg.norm(lamp.direction)
        light *= np.clip((cosine - rim) / (inner - rim), 0, 1) ** 2
    return light


@pytest.mark.parametrize(
    "lamp",
    [
        sv.PointLight((0.5, 1, -1), 4.0),
        sv.PointLight((0, 2, 0), 2.0, range=4.0),
        sv.SpotLight((-3, 2, 0), 9.0, direction=(1, -1, 0.3), angle=30, inner_angle=10),
        sv.SpotLight((0, 1, 0), 2.0, direction=(0.2, -1, 0), angle=80, inner_angle=40),
    ],
)
def test_a_white_floor_shows_the_inverse_square_and_does_not_shade_itself(lamp):
    light, points = seen(from_above(8, 4, meshes=[floor(9, matte())], lights=[lamp]))
    np.testing.assert_allclose(light, on_level_ground(lamp, points), rtol=0.01, atol=2e-4)


def test_hundreds_of_lamps_add_up_and_follow_an_edit(backend):
    random = np.random.default_rng(0)
    lamps = [
        sv.PointLight((x, 0.5, z), 0.2, range=reach, shadows=index < 2)
        for index, (x, z, reach) in enumerate(random.uniform((-9, -9, 1), (9, 9, 4), (300, 3)))
    ]
    scene = from_above(8, 8, meshes=[floor(20, matte())], lights=lamps)
    for place in (0, 0.5, 0), (-3, 1, 4):
        lamps[299].position = place
        light, points = seen(scene, backend)
        expected = sum(on_level_ground(lamp, points) for lamp in lamps)
        np.testing.assert_allclose(light, expected, rtol=0.01, atol=2e-4)


def test_a_ball_shades_the_cone_behind_it_on_every_face(backend):
    lamp, radius = sv.PointLight((0, 1.5, 0), radius=0.01), 0.25
    centres = np.array([(0, 0.5, 0), (1, 0.9, 0.1), (-1, 0.9, 0), (0.7, 0.9, -0.7), (0, 0.9, 1)])
    meshes = [floor(9, matte()), *(ball(centre, radius) for centre in centres)]
    scene = from_above(9, 4, meshes=meshes, lights=[lamp])
    light, points = seen(scene, backend)
    ways = points - lamp.position
    ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
    gap = np.min([np.linalg.norm(np.cross(ways, c - lamp.position), axis=-1) for c in centres], 0)
    share, on_floor = light / on_level_ground(lamp, points), points[..., 1] < 0.01
    assert (umbra := on_floor & (gap < 0.65 * radius)).sum() > 50 and share[umbra].max() < 0.02
    assert share[on_floor & (gap > 1.35 * radius)].min() > 0.97
    for mesh in meshes:
        mesh.shadows = False
    assert seen(scene, backend)[0][umbra] == pytest.approx(
        on_level_ground(lamp, points)[umbra], 0.01
    )


def test_only_the_nearest_lamps_cast_shadows():
    """A sheet lies between each lamp and the floor, so only those without a map light it."""
    lamps = [sv.PointLight((n, 3, 0), range=9.0) for n in range(6)]
    scene = from_above(1, 1, meshes=[floor(9, matte()), floor(20, matte(), 2)], lights=lamps)
    light, points = seen(scene)
    np.testing.assert_allclose(light, sum(on_level_ground(x, points) for x in lamps[4:]), 0.01)


def test_the_ground_hides_a_lamp():
    heights = np.zeros((33, 33))
    heights[:, 16] = 3
    scene = from_above(20, 8, terrain=sv.Terrain(heights, 32), meshes=[ball((5, 0.6, 0), 1.0)])
    scene.environment.global_illumination = False
    scene.lights = [sv.PointLight((-4, 1, 0), 50.0)]
    light, points = seen(scene)
    beyond = points[..., 0] > 2
    assert light[beyond].max() == 0 < light[points[..., 0] < -2].min()
    scene.lights[0].shadows = False
    assert seen(scene)[0][beyond].max() > 0.2


@pytest.mark.parametrize("shadows", [True, False])
def test_fog_glows_by_single_scattering(backend, shadows):
    density, lamp = 0.04, sv.PointLight((0.3, 0.2, -6), 5.0, shadows=shadows)
    beam = sv.SpotLight((-5, -2, -8), 90.0, direction=(1, 0, 0), angle=15, inner_angle=5)
    scene = sv.Scene(meshes=[wall(40, 12, matte(0))], lights=[lamp, beam])
    scene.environment.fog = sv.Fog(color=(0, 0, 0), density=density)
    light, _ = seen(scene, backend)

    ways = rays(scene.camera, SIZE)[::4, ::4, None]
    steps = (np.arange(600) + 0.5) * 0.02
    lengths, expected = np.linalg.norm(ways, axis=-1), 0.0
    for each in lamp, beam:
        offsets = ways * steps[:, None] - each.position
        away = np.linalg.norm(offsets, axis=-1)
        cosine = -(offsets * ways).sum(axis=-1) / away / lengths
        phase = (0.6 * 0.51 / (1.49 - 1.4 * cosine) ** 1.5 + 0.4) / (4 * np.pi)
        arriving = np.pi * each.energy / away**2 * np.exp(-density * (away + steps * lengths))
        if each is beam:
            rim, inner = np.cos(np.radians([15, 5]))
            arriving *= np.clip((offsets[..., 0] / away - rim) / (inner - rim), 0, 1) ** 2
        expected += (density * phase * arriving * 0.02 * lengths).sum(axis=-1)
    np.testing.assert_allclose(light[::4, ::4], expected, rtol=0.08, atol=1e-4)


def test_water_glitters_towards_a_lamp():
    scene = sv.Scene(sv.Camera((0, 2, 0), (0, 0, -10), 30), lake=sv.Lake(level=0, color=(0, 0, 0)))
    scene.lights = [sv.PointLight((0, 2, -20), 10.0)]
    light, _ = seen(scene)
    assert light[:, 28:36].mean() > 1e-3 and light[:, 28:36].mean() > 20 * light[:, :12].mean()


def test_by_night_a_lamplit_patch_is_not_burnt_out():
    scene = from_above(9, 8, meshes=[floor(20, matte(0.2))])
    scene.environment = sv.Environment(auto_exposure=True, tonemap="aces", white=3.0)
    moon = sv.DirectionalLight((0, 1, 0), 0.002, shadows=False)
    scene.lights = [moon, sv.SpotLight((0, 3, 0), 2.0, angle=40)]
    picture = renderer().render(scene).rgb[..., 1]
    assert 170 < picture.max() < 250 and picture[0, 0] > 3


def test_too_many_lamps_are_refused():
    scene = sv.Scene(meshes=[floor(1, matte())], lights=[sv.PointLight()] * 4097)
    with pytest.raises(sv.SkyvaleError, match="may have 4,096 lamps, not 4,097"):
        renderer().render(scene)
