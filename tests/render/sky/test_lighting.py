"""The light that a sky gives, against known answers."""

import numpy as np
import pytest
from render.sky.helpers import (
    AXES,
    Probe,
    ggx_mean,
    material,
    panorama_grid,
    random_directions,
    relative_rms,
    renderer,
    scene_with,
    unit,
)

import skyvale as sv
from skyvale.formats.images.light import save_strips

GLOSSY, DIFFUSE = "sky_radiance(p, w)", "sky_irradiance(p)"
DIRECTIONS = np.vstack([AXES, unit([(1, 1, 0), (1, 1, -1), (0, -1, -1)]), random_directions(55)])
SUN = unit((0.4, 0.6, -0.7))
# Hard-edged clouds, a glow round the sun and dark ground.
CLOUDY = """
    float cloud = step(0.0, sin(9.0 * EYEDIR.x + 3.0 * sin(7.0 * EYEDIR.z)));
    COLOR = EYEDIR.y > 0.0 ? mix(vec3(0.1, 0.3, 0.8), vec3(1.2), cloud) : vec3(0.05);
    COLOR += 20.0 * exp(200.0 * (dot(EYEDIR, normalize(vec3(0.4, 0.6, -0.7))) - 1.0));"""


@pytest.fixture
def probe(gpu):
    return Probe(gpu)


def photograph(folder, sun=SUN, width=2048):
    """A sun of half a degree and 200,000 on a dim sky."""
    pixels = np.full((width // 2, width, 3), 0.05, np.float32)
    pixels[panorama_grid(width)[0] @ sun > np.cos(np.radians(0.25))] = (200_000, 150_000, 100_000)
    save_strips(folder / "sun.exr", (width, width // 2), [pixels])
    return pixels, sv.load_scene(folder / "sun.exr")


@pytest.mark.parametrize(("mode", "size"), [("quality", 32), ("quality", 256), ("realtime", 256)])
@pytest.mark.parametrize("level", [0.002, 0.7, 30_000.0])
def test_a_uniform_sky_stays_uniform(probe, mode, size, level):
    paint = material("COLOR = vec3(level);", "uniform float level;", level=level)
    scene = scene_with(paint, process_mode=mode, radiance_size=size)
    for roughness in np.linspace(0, 1, 12):
        assert probe(scene, GLOSSY, DIRECTIONS, roughness) == pytest.approx(level, rel=0.002)
    assert probe(scene, DIFFUSE, DIRECTIONS) == pytest.approx(level, rel=0.002)


def test_a_white_matte_ball_vanishes_in_a_uniform_sky(backend):
    points = panorama_grid(16)[0].reshape(-1, 3) + np.array([0, 0, -2])
    first = np.array([16 * row + column for row in range(7) for column in range(16)])
    beside = first - first % 16 + (first + 1) % 16
    faces = np.vstack([np.c_[first, beside, first + 16], np.c_[beside, beside + 16, first + 16]])
    scene = scene_with(material("COLOR = vec3(0.5);"))
    white = sv.Material(albedo=(1, 1, 1), roughness=1.0)
    scene.meshes.append(sv.Mesh(points, faces, material=white))
    frame = renderer(backend, outputs=("depth",)).render(scene)
    assert np.isfinite(frame.depth).mean() > 0.2
    assert frame.linear[..., :3].astype(float) == pytest.approx(0.5, rel=0.01)


def test_each_level_matches_brute_force(probe, backend):
    scene = scene_with(material(CLOUDY), radiance_size=256)
    pixels = renderer(backend).bake_panorama(scene, size=(512, 256), supersample=2)
    normals = np.vstack([DIRECTIONS, unit(SUN + 0.1 * random_directions(8))])
    for alpha in 2.0 ** np.arange(-6, 1):
        found = probe(scene, GLOSSY, normals, np.sqrt(alpha))
        assert relative_rms(found, ggx_mean(pixels, normals, np.sqrt(alpha))) < 0.02, alpha
    scene.environment.sky.process_mode = "realtime"
    assert relative_rms(probe(scene, DIFFUSE, normals), ggx_mean(pixels, normals, 1.0)) < 0.02


@pytest.mark.parametrize("mode", ["quality", "realtime"])
def test_no_level_has_a_seam(probe, mode):
    scene = scene_with(material(CLOUDY), process_mode=mode, radiance_size=256)
    for axis in range(3):
        edge = random_directions(64, axis)
        edge[:, axis] = 0
        step = 1e-5 * np.eye(3)[axis]
        for roughness in (0.2, 0.5, 1.0):
            near, far = (probe(scene, GLOSSY, unit(edge + s), roughness) for s in (step, -step))
            assert near == pytest.approx(far, rel=0.01)


@pytest.mark.parametrize("sun", [SUN, unit((1, 0, 0))])
def test_a_tiny_sun_gives_no_speckle_and_the_right_irradiance(probe, tmp_path, sun):
    pixels, scene = photograph(tmp_path, sun)
    scene.lights = []
    normals = unit(sun + 0.9 * random_directions(12))
    assert probe(scene, DIFFUSE, normals) == pytest.approx(ggx_mean(pixels, normals, 1), rel=0.02)
    # On every way from the sun, the light only ever falls.
    ways = unit(np.cross(sun, random_directions(16)))[:, None]
    angles = np.geomspace(0.03, 1.5, 48)[:, None]
    paths = (np.cos(angles) * sun + np.sin(angles) * ways).reshape(-1, 3)
    for roughness in (0.1, 0.2, 0.35, 0.5, 0.7, 1.0):
        light = probe(scene, GLOSSY, paths, roughness)[:, 0].reshape(16, -1)
        assert (light[:, 1:] < 1.02 * light[:, :-1]).all(), roughness
        assert light.min() > 0.049


def test_a_photographs_sun_becomes_the_light_and_leaves_the_map(probe, tmp_path):
    pixels, scene = photograph(tmp_path)
    (sun,) = scene.lights
    assert np.degrees(np.arccos(np.dot(sun.unit_direction, SUN))) < 0.1
    assert sun.shadows
    from_map = probe(scene, DIFFUSE, [SUN])
    assert from_map == pytest.approx(0.05, rel=0.01)
    total = from_map + sun.energy * np.array(sun.color)
    assert total == pytest.approx(ggx_mean(pixels, [SUN], 1.0), rel=0.01)
    scene.environment.sky_rotation = (0.0, np.pi, 0.0)
    turned = SUN * (-1, 1, -1)
    assert probe(scene, DIFFUSE, [turned]) == pytest.approx(0.05, rel=0.01)
    assert probe(scene, "lights.each[0].direction", [SUN])[0] == pytest.approx(turned, abs=0.002)


def test_an_overcast_photograph_casts_no_shadows(tmp_path):
    pixels = np.repeat(1 + 2 * np.maximum(panorama_grid(64)[0][..., 1:2], 0), 3, axis=2)
    save_strips(tmp_path / "grey.hdr", (64, 32), [pixels])
    scene = sv.Scene()
    scene.lights = [sv.DirectionalLight()]
    sv.load_sky(tmp_path / "grey.hdr").apply_to(scene)
    assert [light.energy for light in scene.lights] == [0.0]


def test_a_shaders_disc_lights_the_world_only_if_its_light_does_not(probe):
    body = "COLOR = vec3(dot(EYEDIR, LIGHT0_DIRECTION) > cos(0.02) ? 2500.0 : 0.25);"
    sun = sv.DirectionalLight(SUN)
    scene = scene_with(material(body), lights=[sun], radiance_size=256)
    assert probe(scene, DIFFUSE, [SUN]) == pytest.approx(0.25, rel=0.01)
    sun.sky_mode = "sky_only"
    assert probe(scene, DIFFUSE, [SUN]) == pytest.approx(1.25, rel=0.1)


def test_one_nan_spoils_nothing_else(probe):
    body = "COLOR = vec3(EYEDIR.y > 0.999 ? sqrt(-one) : 1.0);"
    scene = scene_with(material(body, "uniform float one = 1.0;"), radiance_size=64)
    for roughness in (0.0, 0.3, 1.0):
        light = probe(scene, GLOSSY, DIRECTIONS, roughness)
        assert np.isfinite(light).all()
        assert light[DIRECTIONS[:, 1] < 0.9] == pytest.approx(1.0, abs=0.005)


def test_background_energy_counts_once_and_the_light_turns_with_the_sky(probe):
    scene = scene_with(material("COLOR = 1.0 + EYEDIR;"))
    scene.environment.background_energy = 3.0
    scene.environment.sky_rotation = (0.0, np.pi / 2, 0.0)
    # The sky's +X is now the world's -Z, and a cosine lobe keeps 2/3 of a linear term.
    assert probe(scene, DIFFUSE, [(0, 0, -1)])[0] == pytest.approx((5, 3, 3), rel=0.015)


@pytest.mark.parametrize(
    ("settings", "diffuse", "glossy"),
    [
        ({}, (1, 0, 0), (1, 0, 0)),
        ({"ambient_sky_contribution": 0.25}, (0.25, 1.5, 0), (1, 0, 0)),
        ({"ambient_source": "color", "reflection_source": "disabled"}, (0, 2, 0), (0, 0, 0)),
        ({"ambient_source": "disabled"}, (0, 0, 0), (1, 0, 0)),
        ({"background": "color"}, (0, 0, 1), (0, 0, 1)),
        ({"background": "color", "ambient_source": "sky"}, (1, 0, 0), (0, 0, 1)),
        ({"background": "color", "reflection_source": "sky"}, (0, 0, 1), (1, 0, 0)),
    ],
)
def test_the_environment_chooses_where_light_comes_from(probe, settings, diffuse, glossy):
    scene = scene_with(material("COLOR = vec3(1.0, 0.0, 0.0);"))
    scene.environment = scene.environment.replace(
        ambient_color=(0, 1, 0), ambient_energy=2.0, background_color=(0, 0, 1), **settings
    )
    assert probe(scene, DIFFUSE, [SUN])[0] == pytest.approx(diffuse, abs=0.003)
    assert probe(scene, GLOSSY, [SUN], 0.5)[0] == pytest.approx(glossy, abs=0.003)


def test_haze_takes_the_colour_above_the_horizon(probe):
    scene = scene_with(material("COLOR = vec3(step(0.0, EYEDIR.y));"), radiance_size=128)
    assert probe(scene, "sky_haze_color(p)", unit([(1, 0, 0), (1, -0.3, 1)])).min() > 0.7


def test_the_built_in_skys_sun_counts_once_live_and_in_its_bake(gpu, tmp_path):
    scene = sv.Scene(lights=[sv.DirectionalLight(SUN, angular_diameter=0.53)])
    scene.environment.sky = sv.physical_sky(0.0)
    probe = Probe(gpu, quality="high")
    from_sky, from_sun = (
        probe(scene, DIFFUSE, [SUN]),
        probe(scene, "light_transmittance(0u)", [SUN]),
    )
    assert from_sky.max() < 0.4 * from_sun.min()
    sv.save_image(tmp_path / "sky.exr", sv.Baker(gpu.adapter.backend).panorama(scene, (1024, 512)))
    baked = sv.load_scene(tmp_path / "sky.exr")
    (sun,) = baked.lights
    total = probe(baked, DIFFUSE, [SUN]) + sun.energy * np.array(sun.color)
    assert total == pytest.approx(from_sky + from_sun, rel=0.1)
