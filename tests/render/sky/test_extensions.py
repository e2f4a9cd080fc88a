"""Textures that shaders compute, and what a sky does to the sun's light."""

import numpy as np
import pytest
from render.sky.helpers import (
    Probe,
    material,
    middle,
    random_directions,
    renderer,
    scene_with,
    unit,
)

import skyvale as sv

TABLE = "uniform sampler2D table : filter_linear_mipmap, repeat_disable;"


def test_a_shader_texture_holds_colour_and_alpha_at_screen_uv(backend):
    table = sv.ShaderTexture(material("COLOR = vec3(SCREEN_UV, 0.0); ALPHA = 70.0;"), (32, 24))
    paint = material("COLOR = texture(table, SCREEN_UV).rga;", TABLE, table=table)
    frame = renderer(backend).render(scene_with(paint))
    assert frame.linear[5, 20, :3] == pytest.approx((20.5 / 32, 5.5 / 24, 70), rel=2e-3)


def test_a_shader_texture_has_mips_on_request(backend):
    stripes = material("COLOR = vec3(mod(floor(FRAGCOORD.x), 2.0) * TIME);")
    table = sv.ShaderTexture(stripes, (16, 8), mipmaps=True)
    scene = scene_with(
        material("COLOR = textureLod(table, vec2(0.5), 9.0).rgb;", TABLE, table=table)
    )
    drawer = renderer(backend)
    assert [middle(drawer.render(scene, time=time))[0] for time in (1, 4)] == [0.5, 2.0]


def test_nested_shader_textures_are_redrawn_only_when_their_inputs_change(backend):
    doubled = "COLOR = 2.0 * texture(table, SCREEN_UV).rgb;"
    inner = sv.ShaderTexture(material("COLOR = vec3(LIGHT0_ENERGY);"), (4, 4))
    outer = sv.ShaderTexture(material(doubled, TABLE, table=inner), (4, 4))
    sun = sv.DirectionalLight(sky_mode="sky_only")
    scene = scene_with(material(doubled, TABLE, table=outer), lit=True, lights=[sun])
    drawer = renderer(backend)
    assert drawer.render(scene).linear[0, 0, 0] == 4.0
    assert not {"sky textures", "radiance"} & {*drawer.render(scene, time=1.0).passes}
    sun.energy = 0.5
    frame = drawer.render(scene)
    assert frame.linear[0, 0, 0] == 2.0
    assert {"sky textures", "radiance"} <= {*frame.passes}


def test_sun_transmittance_tints_each_light(gpu):
    head = "vec3 sun_transmittance(vec3 towards) { return abs(towards) * TIME; }"
    lights = [sv.DirectionalLight((0, 3, 4), 2.0), sv.DirectionalLight((1, 0, 0), 1.0)]
    scene, probe = scene_with(material("", head), lights=lights), Probe(gpu)
    for time in (1.0, 0.5):
        tints = probe(scene, "light_transmittance(u32(p.x))", [(0, 0, 0), (1, 0, 0)], time=time)
        assert tints == pytest.approx(time * np.array([(0, 0.6, 0.8), (1, 0, 0)]))


@pytest.mark.parametrize("sun", [(0, 1, 0), (0.5, 0.6, -0.6), (-1, 0.15, 0.3)])
def test_cloud_shadows_fall_along_the_sun(gpu, sun):
    head = """float cloud_shadow(vec3 place) {
        vec2 overhead = place.xz + LIGHT0_DIRECTION.xz * (2000.0 - place.y) / LIGHT0_DIRECTION.y;
        return 0.5 + 0.25 * (sin(overhead.x / 700.0) + sin(overhead.y / 500.0));
    }"""
    scene = scene_with(material("", head), lights=[sv.DirectionalLight(sun)])
    scene.camera = sv.Camera(position=(9000, 300, -4000))
    points = scene.camera.position + 900 * random_directions(64)
    x, z = (points + np.outer(2000 - points[:, 1], unit(sun) / unit(sun)[1])).T[::2]
    found = Probe(gpu)(scene, "vec3f(cloud_shadow_at(p))", points)[:, 0]
    assert found == pytest.approx(0.5 + 0.25 * (np.sin(x / 700) + np.sin(z / 500)), abs=0.015)
