"""Clouds among solids: in front of them, behind them, and under them."""

import functools

import numpy as np
import pytest
from render.sky.helpers import Probe
from sky.skygazing import LUMINANCE, scene_under

import skyvale as sv
from skyvale.gpu import open_gpu

# An opaque, red wall of cloud across the view, at a distance that the test chooses.
WALL = """
shader_type sky;
uniform float cloud_base = 0.0;
uniform float wall = 1000.0;
vec4 cloud_in_front(vec3 world_position) {
    float hidden = step(wall, -world_position.z);
    return vec4(hidden, 0.0, 0.0, 1.0 - hidden);
}
void sky() { COLOR = vec3(0.0, 0.0, 1.0); }
"""


@functools.cache
def renderer(backend="vulkan"):
    outputs = ("depth", "labels")
    return sv.Renderer((64, 48), backend, "none", sharpen=0, quality="low", outputs=outputs)


def peak(height=1500.0):
    """A cone 4 km north of the origin, on a plain."""
    x, z = np.meshgrid(*[np.linspace(-6000, 6000, 65)] * 2)
    return sv.Terrain(height * np.maximum(1 - np.hypot(x, z + 4000) / 1500, 0), size=12_000)


def before_peak(scene):
    scene.terrain, scene.camera = peak(), sv.Camera((0, 100, 0), (0, 900, -4000), fov=30)
    return scene


def test_a_peak_is_hidden_by_a_cloud_in_front_of_it_and_not_by_one_behind(backend):
    def drawn(wall):
        sky = sv.Sky(sv.ShaderMaterial(sv.Shader(WALL), {"wall": wall}))
        return renderer(backend).render(before_peak(sv.Scene(environment=sv.Environment(sky=sky))))

    behind, through, in_front = drawn(7000.0), drawn(3200.0), drawn(100.0)
    land = np.isfinite(behind.depth)
    assert 0.1 < land.mean() < 0.9
    assert behind.linear[land][:, 0].max() == 0 < behind.linear[land][:, 2].min()
    assert np.allclose(in_front.linear[land][:, :3], (1, 0, 0), atol=1e-3)
    assert through.linear[land & (through.depth > 3500)][:, 0].min() > 0.9
    assert through.linear[land & (through.depth < 2800)][:, 0].max() < 0.1
    for frame in (through, in_front):
        assert np.array_equal(frame.depth, behind.depth)
        assert np.array_equal(frame.labels, behind.labels)


def test_a_deck_hides_the_summit_and_leaves_no_outline_of_it():
    scene = before_peak(scene_under(1.0, cloud_base=600))
    frame = renderer().render(scene)
    sky = renderer().render(scene.replace(terrain=peak(0.0))).linear @ [*LUMINANCE, 0]
    light, land = frame.linear @ [*LUMINANCE, 0], np.isfinite(frame.depth)
    summit, foot = land.copy(), land.copy()
    summit[20:], foot[:40] = False, False
    assert summit.sum() > 50
    assert light[summit].mean() == pytest.approx(sky[summit].mean(), rel=0.1)
    assert light[foot].mean() < 0.6 * sky[summit].mean()


def test_clouds_above_everything_are_not_drawn_in_front_of_it():
    for base, drawn in [(1600, False), (1400, True)]:
        frame = renderer().render(before_peak(scene_under(0.3, cloud_base=base)))
        assert ("clouds in front" in frame.passes) == drawn


def test_a_summit_over_a_sea_of_cloud_is_in_the_sun_and_under_a_blue_sky():
    def summit(cover):
        scene = scene_under(cover, 40, 180, cloud_base=300, cloud_thickness=400, cirrus=0.0)
        scene.terrain, scene.camera = peak(), sv.Camera((0, 1600, -3000), (0, 1100, -4000), fov=60)
        return renderer().render(scene).linear[..., :3]

    clear, sea = summit(0.0), summit(1.0)
    assert sea[22:26, 30:34].mean() == pytest.approx(clear[22:26, 30:34].mean(), rel=0.25)
    assert sea[24:40, :4].mean() > 4 * clear[24:40, :4].mean()  # Beside it, the plain.


@pytest.mark.parametrize(("cover", "heights"), [(0.0, (60, 10_000)), (1.0, (60, 1500))])
def test_the_grounds_light_does_not_depend_on_the_cameras_height(cover, heights):
    floor = sv.Mesh([(-99, 0, 99), (99, 0, 99), (0, 0, -199)], [(0, 1, 2)])
    scene, light = scene_under(cover).replace(meshes=[floor]), []
    for height in heights:
        fov = 2 * np.degrees(np.arctan(20 / height))
        scene.camera = sv.Camera((0, height, 0), (0, 0, 0), fov=fov)
        light.append(renderer().render(scene).linear[..., :3].mean((0, 1)))
    assert np.allclose(light, light[0], rtol=0.005)


def test_a_deck_closes_the_sky_from_upwind():
    scene = scene_under(0.0, 60, 0)
    scene.weather, scene.wind = sv.Weather(overcast=0.5), sv.Wind(direction=(1, 0))

    def blueness(bearing):
        scene.camera = sv.Camera(target=sv.direction_from_angles(12, bearing), fov=10)
        light = renderer().render(scene).linear
        return light[..., 2].mean() / light[..., 0].mean()

    assert blueness(270) < 1.4 and blueness(90) > 1.8


def test_far_rain_hangs_in_curtains_but_not_within_a_visibility_that_was_asked_for():
    scene, probe = scene_under(0.3), Probe(open_gpu("vulkan"), quality="low")
    around = [sv.direction_from_angles(4, bearing) for bearing in range(0, 360, 5)]

    def horizon(visibility):
        scene.weather = sv.Weather(rain=8.0, visibility=visibility)
        return probe(scene, "sky_radiance(p, 0.0)", around) @ LUMINANCE

    darkening = horizon(None) / horizon(40_000.0)
    assert darkening.min() < 0.8 and darkening.max() > 1.1 * darkening.min()


def test_a_sky_can_read_the_weather_and_the_land():
    code = """shader_type sky;
    vec4 cloud_in_front(vec3 p) {
        return vec4(1e-3 * land_height(p.xz), land_shadow(p - vec3(0, 900, 0)), RAIN + WIND.y, 0.0);
    }
    void sky() {}"""
    sky = sv.Sky(sv.ShaderMaterial(sv.Shader(code)))
    scene = before_peak(sv.Scene(environment=sv.Environment(sky=sky)))
    scene.lights, scene.wind = [sv.DirectionalLight((1, 0.2, 0))], sv.Wind(5.0, (3, 4))
    frame = renderer().render(scene)
    middle = frame.linear[24, 32]
    assert middle[0] == pytest.approx(0.1 + frame.depth[24, 32] * 0.2e-3, rel=0.05)
    assert middle[1] < 1e-3 and middle[2] == pytest.approx(4.0, rel=1e-3)
