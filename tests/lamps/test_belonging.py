"""Meshes in their surroundings: the sky that they hide, what they mirror, and the grass."""

import numpy as np
import pytest
from lamps.lamplit import SIZE, ball, box, from_above, renderer, seen
from shapes import floor, glow, matte, moved, rays

import skyvale as sv

CHROME = sv.Material((1, 1, 1), roughness=0.0, metallic=1.0)


def under_white_sky(scene, **settings):
    scene.environment = sv.Environment(background_color=(1, 1, 1), **settings)
    return scene


def with_bounce(open_share):
    """docs/models.md: what hides the sky has an albedo of 0.35."""
    return open_share / (1 - 0.35 * (1 - open_share))


def past_ball(points, height, radius):
    """The cosine-weighted sky that a ball leaves level ground (Howell's catalogue, B-41)."""
    return 1 - radius**2 * height / (points[..., 0] ** 2 + points[..., 2] ** 2 + height**2) ** 1.5


def test_a_ball_darkens_the_floor_by_its_form_factor(backend):
    scene = from_above(0.45, 3, meshes=[floor(4, matte()), ball((0, 1.5, 0), 1.0)])
    light, points = seen(under_white_sky(scene, global_illumination=True), backend)
    errors = light - with_bounce(past_ball(points, 1.5, 1.0))
    assert light.min() < 0.7 and np.abs(errors).mean() < 0.02 and np.abs(errors).max() < 0.16


def test_meshes_alone_are_lit_as_before_and_pay_nothing():
    scene = under_white_sky(
        from_above(0.45, 3, meshes=[floor(4, matte()), ball((0, 2, 0), 1, CHROME)])
    )
    frame = renderer().render(scene)
    assert frame.linear[..., :3] == pytest.approx(1, abs=0.005)
    assert not [
        name for name in frame.passes if name.startswith(("contact", "probe", "foot", "lamp"))
    ]


def test_an_inside_wall_is_darker_than_an_outside_one():
    room = box((-2, -1.5, -2), (2, 1.5, 2))
    room.faces = room.faces[:-2]  # It is open towards +Z.
    scene = under_white_sky(sv.Scene(meshes=[room]), global_illumination=True)
    inside = seen(scene)[0][32, 32]
    scene.camera = sv.Camera((0, 0, -5), (0, 0, 0))
    assert seen(scene)[0][32, 32] == pytest.approx(1, abs=0.01)
    assert inside == pytest.approx(with_bounce(0.19), abs=0.08)  # The form factor of the open end.


def test_a_shadow_catcher_takes_the_sun_and_the_sky_that_a_ball_hides():
    scene = from_above(0.45, 3, meshes=[ball((0, 1.5, 0), 1.0)])
    scene.lights = [sv.DirectionalLight((0, 1, 0), 3.0)]
    light, points = seen(under_white_sky(scene, shadow_catcher=0.0))
    away = np.hypot(points[..., 0], points[..., 2])
    expected = (with_bounce(past_ball(points, 1.5, 1.0)) + 3 * (away > 1)) / 4
    assert np.abs(light - expected)[np.abs(away - 1) > 0.1].max() < 0.03
    assert not renderer().render(scene).labels.any()
    clear = sv.Renderer(SIZE, "vulkan", transparent=True, antialiasing="none").render(scene)
    np.testing.assert_allclose(clear.linear[..., 3], 1 - light, atol=0.005)


def test_a_chrome_ball_mirrors_its_neighbour_where_the_rays_meet_it(backend):
    centre, radius = np.array([1.9, 0.4, 1.2]), 0.9
    scene = sv.Scene(sv.Camera((0, 0, 8), (0, 0, 0), 15))
    scene.meshes = [ball((0, 0, 0), 1.0, CHROME), ball(centre, radius, glow(1))]
    scene.environment.global_illumination = True
    light, points = seen(scene, backend)
    ways = rays(scene.camera, SIZE)
    ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
    ways -= 2 * (ways * points).sum(axis=-1, keepdims=True) * points
    ahead = ((centre - points) * ways).sum(axis=-1) > 0
    gap = np.where(ahead, np.linalg.norm(np.cross(centre - points, ways), axis=-1), np.inf)
    on_ball = np.abs(np.linalg.norm(points, axis=-1) - 1) < 0.02
    assert (meets := on_ball & (gap < 0.7 * radius)).sum() > 40 and light[meets].min() > 0.8
    assert light[on_ball & (gap > 1.5 * radius)].max() < 0.2


def test_a_chrome_ball_mirrors_the_blades_of_a_meadow():
    scene = sv.Scene(sv.Camera((0, 1.2, 4), (0, 1.2, 0), 12), grass=sv.Grass())
    scene.meshes, scene.lights = [ball((0, 1.2, 0), 0.5, CHROME)], [sv.DirectionalLight((1, 2, 1))]

    def lower_half():
        return renderer().render(scene).linear[40:56, 20:44, :3].astype(float)

    meadow = lower_half()
    assert meadow[..., 1].mean() > max(0.02, 2 * meadow[..., 2].mean())
    assert meadow[..., 1].std() > 0.1 * meadow[..., 1].mean()
    scene.environment.global_illumination = False
    assert lower_half().max() < 0.002


def test_grass_keeps_off_a_road_and_a_deck_and_follows_them(backend):
    road = box((-1.5, -0.05, -3), (-0.5, 0.01, 3), shadows=False)
    deck = box((0.3, 0.2, -1), (1.5, 0.25, 1))
    scene = from_above(12, 2, grass=sv.Grass(flowers=0), meshes=[road, deck])
    scene.lights = [sv.DirectionalLight((1, 2, 1))]

    def showing(left, right):
        """The share of the meshes among the pixels of a strip."""
        _, points = seen(scene, backend)
        within = (left < points[..., 0]) & (points[..., 0] < right) & (abs(points[..., 2]) < 0.9)
        return (renderer(backend).render(scene).labels[within] == 9).mean()

    assert showing(-1.45, -0.55) > 0.99 and showing(0.35, 1.45) > 0.99
    road.transform = moved(0.7, 0, 0)
    assert showing(-0.75, 0.15) > 0.99
    assert seen(scene, backend)[1][:, :8, 1].max() > 0.25  # The grass is back where it lay.
    road.flattens_grass = False
    assert showing(-0.75, 0.15) < 0.9


def test_no_stone_or_plant_comes_through_a_slab_for_a_camera_or_for_rays():
    fern = sv.biome("alpine").undergrowth[0].replace(habitat=sv.Habitat())
    biome = sv.Biome(stones=sv.Stones("blocks", sizes=(0.2, 0.5), cover=0.1), undergrowth=fern)
    terrain, trees = sv.Terrain(np.zeros((9, 9)), 64), sv.Trees([(30, 0, 30)], 5, undergrowth=1)
    scene = from_above(6, 4, terrain=terrain, biome=biome, trees=trees)
    slab = box((-5, -0.1, -5), (5.3, 0.01, 6), flattens_grass=False)
    scene.meshes, ways = [slab], rays(scene.camera, SIZE).reshape(-1, 3)
    scene.environment.global_illumination = False
    assert len(np.unique(renderer().render(scene).labels)) >= 3
    slab.flattens_grass = True
    assert (renderer().render(scene).labels == 9).all()
    assert (renderer().cast_rays(scene, scene.camera.position, ways).labels == 9).all()


@pytest.mark.parametrize("chosen", ["auto", True, False])
def test_the_settings_are_saved(tmp_path, chosen):
    scene = sv.Scene(meshes=[box((0, 0, 0), (1, 1, 1), flattens_grass=False)])
    under_white_sky(scene, global_illumination=chosen, shadow_catcher=0.0)
    sv.save_scene(scene, tmp_path / "seated.toml")
    assert sv.load_scene(tmp_path / "seated.toml") == scene
