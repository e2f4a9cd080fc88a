"""Panoramas, cubes and prefiltered chains, and their files."""

import numpy as np
import pytest
from render.sky.helpers import (
    AXES,
    ggx_mean,
    look,
    material,
    middle,
    panorama_grid,
    relative_rms,
    renderer,
    scene_with,
    unit,
)

import skyvale as sv
from skyvale.formats.images.light import save_strips
from skyvale.formats.images.reading import read_pixels

DIRECTION = "COLOR = 1.0 + EYEDIR;"


@pytest.mark.parametrize("size", [(7, 3), (2600, 300)])
@pytest.mark.parametrize("slope", ["0.0", "0.0 * dFdx(EYEDIR.x)"])
def test_a_panorama_is_exact_at_pixel_centres_across_tiles(backend, size, slope):
    scene = scene_with(material(f"COLOR = 3e5 * (1.0 + EYEDIR) + {slope};"))
    turn, tilt = np.meshgrid(*[(np.arange(side) + 0.5) * np.pi / side for side in size])
    expected = np.dstack(
        [np.sin(2 * turn) * np.sin(tilt), np.cos(tilt), -np.cos(2 * turn) * np.sin(tilt)]
    )
    found = renderer(backend).bake_panorama(scene, size=size)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found / 3e5, 1 + expected, atol=1e-4)


def test_reduced_passes_are_baked_in_full_detail_and_nothing_is_dithered(backend):
    body = "COLOR = AT_HALF_RES_PASS ? vec3(step(0.0, EYEDIR.y)) : 1e5 * HALF_RES_COLOR.rgb;"
    scene = scene_with(material(body, "render_mode use_half_res_pass, use_debanding;"))
    rows = sv.Baker(backend).panorama(scene, (256, 128))
    assert (rows[:64] == 1e5).all()
    assert not rows[64:].any()


def test_the_background_pass_is_what_the_screen_shows(backend):
    body = """if (AT_CUBEMAP_PASS) { COLOR = vec3(0.5, 0.0, 0.0); }
              else { COLOR = texture(RADIANCE, EYEDIR).rgb + vec3(0, 1, 0); }
              FOG = vec4(0, 0, 1, 0.5);"""
    baked = sv.Baker(backend, sky_pass="background").panorama(scene_with(material(body)), (8, 4))
    np.testing.assert_allclose(baked, np.broadcast_to((0.25, 0.5, 0.5), baked.shape), atol=1e-3)


def test_supersampling_finds_a_star_between_pixel_centres(backend):
    scene = scene_with(material("COLOR = vec3(step(cos(0.05), EYEDIR.x));"))
    assert not sv.Baker(backend).panorama(scene, (32, 16)).any()
    light = sv.Baker(backend, supersample=16).panorama(scene, (32, 16))[..., 0]
    assert (light * panorama_grid(32)[1]).sum() == pytest.approx(np.pi * 0.05**2, rel=0.05)


def test_a_cube_reads_back_through_a_sampler(backend):
    faces = sv.Baker(backend).cube(scene_with(material(DIRECTION)), 32)
    reader = material("COLOR = texture(map, EYEDIR).rgb;", "uniform samplerCube map;", map=faces)
    again = sv.Baker(backend).panorama(scene_with(reader), (32, 16))
    np.testing.assert_allclose(again, 1 + panorama_grid(32)[0], atol=0.01)


def test_the_prefiltered_chain_matches_brute_force(backend):
    body = (
        "COLOR = vec3(step(0.0, sin(8.0 * EYEDIR.x)), 1.0 + EYEDIR.y, exp(6.0 * EYEDIR.z) / 99.0);"
    )
    scene, baker = scene_with(material(body)), sv.Baker(backend, space="world", supersample=2)
    scene.environment.sky_rotation, scene.environment.background_energy = (0.3, 1.0, 0.0), 2.0
    pixels, chain = baker.panorama(scene, (256, 128)), baker.prefiltered(scene, 64)
    assert [level.shape[:3] for level in chain.levels] == [(6, s, s) for s in (64, 32, 16, 8)]
    for level, roughness in zip(chain.levels[1:], chain.roughness[1:], strict=True):
        normals = sv.Baker(backend).cube(scene_with(material("COLOR = EYEDIR;")), level.shape[1])
        some = slice(None, None, level[..., 0].size // 97)
        expected = ggx_mean(pixels, normals.reshape(-1, 3)[some], roughness)
        assert relative_rms(level.reshape(-1, 3)[some], expected) < 0.02


def test_harmonics_of_a_known_sky(backend):
    scene = scene_with(material("COLOR = vec3(1.0, 1.0 + EYEDIR.y, 1.0 + EYEDIR.x * EYEDIR.z);"))
    expected = np.zeros((9, 3))
    expected[0], expected[1, 1], expected[7, 2] = np.sqrt(4 * np.pi * np.array([1, 1 / 3, 1 / 15]))
    assert sv.Baker(backend).prefiltered(scene, 32).harmonics == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("suffix", "error"), [(".exr", 0.004), (".hdr", 0.012), (".png", 0.012)])
def test_a_bake_loads_back_as_the_live_sky(backend, tmp_path, suffix, error):
    scene = scene_with(material("COLOR = 0.5 + 0.4 * EYEDIR;"))
    scene.environment.sky_rotation = (0.4, 1.0, -0.2)
    strips = sv.Baker(backend, space="world").panorama_strips(scene, (256, 128))
    save_strips(tmp_path / f"sky{suffix}", (256, 128), strips)
    loaded, drawer = sv.load_scene(tmp_path / f"sky{suffix}"), renderer(backend)
    for axis in AXES:
        live, again = (drawer.render(look(each, axis)).linear for each in (scene, loaded))
        np.testing.assert_allclose(again, live, atol=error)


def test_the_poles_of_a_photograph_do_not_blend(backend, tmp_path):
    save_strips(
        tmp_path / "sky.exr", (8, 4), [np.repeat([1.0, 1.0, 0.0, 0.0], 24).reshape(4, 8, 3)]
    )
    scene, drawer = sv.load_scene(tmp_path / "sky.exr"), renderer(backend)
    assert [middle(drawer.render(look(scene, unit((0, y, 0)))))[0] for y in (1, -1)] == [1, 0]


@pytest.mark.parametrize("width", [5, 32, 77])
@pytest.mark.parametrize(("suffix", "error"), [(".exr", 0.0), (".hdr", 1 / 255)])
def test_files_keep_every_magnitude(tmp_path, width, suffix, error):
    pixels = np.float32(10.0 ** np.random.default_rng(1).uniform(-6, 9, (6, width, 3)))
    pixels[2], pixels[3], pixels[4, :3] = 0.0, 0.99999, 2.0
    save_strips(path := tmp_path / f"зорі {suffix}", (width, 6), [pixels[:4], pixels[4:]])
    assert (abs(read_pixels(path) - pixels) <= error * pixels.max(axis=2, keepdims=True)).all()


def test_a_failed_bake_leaves_the_old_file(backend, tmp_path):
    endless = material("while (COLOR.x < 1.0) { COLOR += stride; }", "uniform float stride;")
    (path := tmp_path / "sky.exr").write_text("old")
    with pytest.raises(sv.ShaderError):
        save_strips(path, (8, 4), sv.Baker(backend).panorama_strips(scene_with(endless), (8, 4)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("size", [(0, 4), (16385, 8), (8.5, 4), "big"])
def test_a_bad_size_is_refused(backend, size):
    with pytest.raises(sv.SkyvaleError, match="16384 × 8192"):
        sv.Baker(backend).panorama(scene_with(material("")), size)
