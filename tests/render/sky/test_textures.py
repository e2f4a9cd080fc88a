"""Every kind of texture reaches the shader, which OpenGL gets silently wrong in several ways."""

import numpy as np
import pytest
from render.sky.helpers import AXES, material, middle, renderer, scene_with

import skyvale as sv


def read(backend, kind, expression, texture):
    paint = material(f"COLOR = {expression};", f"uniform {kind} map; uniform vec4 at;", map=texture)
    scene, drawer = scene_with(paint), renderer(backend, (4, 4))

    def at(*place):
        paint.set_shader_parameter("at", (*place, 0, 0, 0)[:4])
        return middle(drawer.render(scene))

    return at


def layers(count):
    return np.arange(1.0, count + 1)[:, None, None, None] * np.ones((4, 4, 3))


@pytest.mark.parametrize("count", [1, 4, 6, 12])
def test_arrays(backend, count):
    at = read(
        backend, "sampler2DArray", "texture(map, at.xyz).rgb", sv.Texture(layers(count), "array")
    )
    assert [at(0.5, 0.5, layer)[0] for layer in (0, count - 1, 99)] == [1, count, count]


def test_volumes_and_their_mips(backend):
    volume = sv.Texture(layers(4), "3d", mipmaps=True)
    at = read(backend, "sampler3D", "textureLod(map, at.xyz, at.w).rgb", volume)
    assert [at(0.5, 0.5, 0.875, lod)[0] for lod in (0, 2)] == [4, 2.5]


def test_cubes(backend):
    at = read(backend, "samplerCube", "texture(map, at.xyz).rgb", sv.Texture(layers(6), "cube"))
    assert [at(*axis)[0] for axis in AXES] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("cubes", [1, 3])
def test_arrays_of_cubes(backend, cubes):
    texture = sv.Texture(layers(6 * cubes), "array")
    at = read(backend, "samplerCubeArray", "texture(map, at).rgb", texture)
    assert at(0, 0, -1, cubes - 1)[0] == 6 * cubes


@pytest.mark.parametrize("pixel", [np.uint8([51]), np.float32([0.2]), np.float16([0.2, 1.0])])
def test_grey_is_spread_over_the_colours(backend, pixel):
    at = read(
        backend, "sampler2D", "texture(map, at.xy).rba", pixel * np.ones((3, 5, 1), pixel.dtype)
    )
    assert at(0.5, 0.5) == pytest.approx((0.2, 0.2, 1), abs=1e-3)


def test_values_beyond_half_floats_survive_and_edits_are_seen(backend):
    texture = sv.Texture(np.full((2, 2, 4), (3e6, 1e3, 0, 0.5)))
    at = read(backend, "sampler2D", "texture(map, at.xy).rga * vec3(1e-6, 1e-3, 1.0)", texture)
    assert at(0.5, 0.5) == pytest.approx((3, 1, 0.5), rel=2e-3)
    texture.pixels = np.full((2, 2, 4), (0, 2e3, 0, 1.0))
    assert at(0.5, 0.5) == pytest.approx((0, 2, 1), rel=2e-3)


def test_an_anisotropic_plane_fades_to_its_mean_at_the_horizon(backend):
    checks = sv.Texture(
        np.uint8(255) * (np.indices((256, 256)).sum(axis=0) // 8 % 2).astype("u1"), mipmaps=True
    )
    head = "uniform sampler2D map : filter_linear_mipmap_anisotropic;"
    paint = material("COLOR = texture(map, EYEDIR.xz / max(EYEDIR.y, 1e-5)).rgb;", head, map=checks)
    assert middle(renderer(backend).render(scene_with(paint))) == pytest.approx(0.5, abs=0.02)


def test_more_textures_than_the_adapter_binds_are_refused(gpu):
    count = gpu.limits["max-sampled-textures-per-shader-stage"] + 1
    if count > 256:
        pytest.skip("this adapter has no limit worth testing")
    names = [f"map{index}" for index in range(count)]
    paint = material(
        "".join(f"COLOR += texture({name}, SCREEN_UV).rgb;" for name in names),
        "".join(f"uniform sampler2D {name};" for name in names),
        **dict.fromkeys(names, np.ones((1, 1))),
    )
    with pytest.raises(sv.SkyvaleError, match=f"reads {count} textures"):
        renderer(gpu.adapter.backend).render(scene_with(paint))
