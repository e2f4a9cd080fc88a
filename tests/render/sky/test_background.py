"""What a sky shader is given, and what the screen shows of it."""

import numpy as np
import pytest
from render.sky.helpers import card, look, material, middle, renderer, scene_with

import skyvale as sv

COMPASS = """
    float up = clamp(2.0 * EYEDIR.y, -1.0, 1.0);
    COLOR = mix(vec3(0.0, 1.0, 0.0), up > 0.0 ? overhead : vec3(0.0, 0.0, 1.0), abs(up));"""
OVERHEAD = "uniform vec3 overhead : source_color = vec3(1.0, 0.0, 0.0);"
BOTH_PASSES = "render_mode use_half_res_pass, use_quarter_res_pass;"


@pytest.fixture
def draw(backend):
    return renderer(backend).render


def test_the_colour_follows_the_view_and_not_the_position(draw):
    scene = scene_with(material(COMPASS, OVERHEAD))
    assert middle(draw(look(scene, (0, 1, 0)))) == pytest.approx((1, 0, 0))
    assert middle(draw(look(scene, (0, -1, 0)))) == pytest.approx((0, 0, 1))
    here = draw(look(scene, (0, 0, -1))).linear
    scene.camera = sv.Camera(position=(40, 7, 3), target=(40, 7, 2), fov=20.0)
    np.testing.assert_array_equal(draw(scene).linear, here)


def test_a_parameter_is_set_and_reset(draw):
    scene = look(scene_with(paint := material(COMPASS, OVERHEAD)), (0, 1, 0))
    paint.set_shader_parameter("overhead", sv.Color(0, 0, 1))
    assert middle(draw(scene)) == pytest.approx((0, 0, 1))
    paint.set_shader_parameter("overhead", None)
    assert middle(draw(scene)) == pytest.approx((1, 0, 0))


def test_an_animated_integer_stays_right_once_it_is_no_longer_compiled_in(draw):
    scene = scene_with(paint := material("COLOR = vec3(float(count));", "uniform int count;"))
    for count in range(8):
        paint.set_shader_parameter("count", count)
        assert middle(draw(scene))[0] == count


def test_each_scene_has_its_own_sky(draw):
    scenes = [scene_with(material(COMPASS, OVERHEAD, overhead=(v, 0, 0))) for v in (0.25, 0.5)]
    assert [middle(draw(look(s, (0, 1, 0))))[0] for s in scenes * 2] == [0.25, 0.5] * 2


def test_a_sky_shows_only_as_a_sky_background(draw):
    scene = scene_with(material("COLOR = vec3(1.0);"))
    scene.environment.background, scene.environment.background_color = "color", (0.5, 0.25, 0.0)
    assert middle(draw(scene)) == pytest.approx((0.5, 0.25, 0.0), abs=1e-3)
    scene.environment.fog = sv.Fog(color=(0, 0, 1), sky_affect=0.5)
    assert middle(draw(scene)) == pytest.approx((0.25, 0.125, 0.5), abs=1e-3)
    assert not draw(scene_with(None)).linear[..., :3].any()


def test_the_screen_and_the_map_may_differ(backend):
    scene = scene_with(material("COLOR = AT_CUBEMAP_PASS ? vec3(0, 0, 1) : vec3(1, 0, 0);"))
    drawer = renderer(backend)
    assert middle(drawer.render(scene)) == pytest.approx((1, 0, 0))
    assert (drawer.bake_panorama(scene, size=(8, 4)) == (0, 0, 1)).all()


def test_the_background_reads_the_map_and_its_halvings(draw):
    body = """COLOR = AT_CUBEMAP_PASS ? vec3(step(0.0, EYEDIR.y), 0.5, 0.0)
                                      : textureLod(RADIANCE, 3.0 * EYEDIR, lod).rgb;"""
    scene = look(scene_with(paint := material(body, "uniform float lod;")), (0.3, 0.1, 1))
    assert middle(draw(scene)) == pytest.approx((1, 0.5, 0), abs=2e-3)
    paint.set_shader_parameter("lod", 3.0)
    red, green, _ = middle(draw(scene))
    assert 0.55 < red < 0.9
    assert green == pytest.approx(0.5, abs=2e-3)


def test_the_map_reads_itself_as_black_with_a_warning(draw):
    scene = scene_with(material("COLOR = 0.25 + texture(RADIANCE, EYEDIR).rgb;"))
    with pytest.warns(sv.SkyvaleWarning, match="RADIANCE"):
        assert middle(draw(scene)) == pytest.approx([0.5] * 3)


def test_time_is_scaled_and_rolls_over(backend):
    scene = scene_with(material("COLOR = vec3(TIME);"))
    assert middle(renderer(backend).render(scene, time=3602.5))[0] == 2.5
    scene.environment.time_rollover = 10.0
    assert middle(renderer(backend, time_scale=4.0).render(scene, time=3.0))[0] == 2.0


def test_the_pixel_angle_follows_the_lens_and_the_pass(draw):
    body = "COLOR = AT_HALF_RES_PASS ? vec3(PIXEL_ANGLE) : vec3(PIXEL_ANGLE, HALF_RES_COLOR.gb);"
    scene = scene_with(material(body, "render_mode use_half_res_pass;"))
    scene.camera.fov = 10.0
    picture = draw(scene).linear
    angle = 2 * np.tan(np.radians(5)) / len(picture)
    assert picture[3, 3, :2] == pytest.approx((angle, 2 * angle), rel=0.01)


def test_the_wind_offset_is_the_distance_blown(draw):
    scene = scene_with(material("COLOR = vec3(WIND_OFFSET, 0.0);"))
    scene.wind = sv.Wind(speed=5.0, direction=(3, 4))
    assert middle(draw(scene, time=2.0)) == pytest.approx((6, 8, 0))


def test_reduced_passes_hand_over_colour_and_alpha_at_their_sizes(backend):
    body = """
        vec2 size = FRAGCOORD.xy / SCREEN_UV;
        if (AT_QUARTER_RES_PASS) { COLOR = vec3(size, 0.0); }
        else if (AT_HALF_RES_PASS) { COLOR = vec3(size, 0.0); ALPHA = 0.5; }
        else { COLOR = vec3(HALF_RES_COLOR.a, HALF_RES_COLOR.x, QUARTER_RES_COLOR.y); }"""
    scene, drawer = scene_with(material(body, BOTH_PASSES)), renderer(backend)
    assert middle(drawer.render(scene)) == pytest.approx((0.5, 16, 6), rel=2e-3)
    drawer.resize((50, 43))
    assert middle(drawer.render(scene)) == pytest.approx((0.5, 25, 10), rel=2e-3)


def test_a_reduced_pass_is_never_blended_unasked_and_is_white_if_undeclared(draw):
    body = "COLOR = AT_HALF_RES_PASS ? vec3(9.0) : vec3(0.25);"
    assert middle(draw(scene_with(material(body, BOTH_PASSES))))[0] == 0.25
    assert middle(draw(scene_with(material("COLOR = 0.5 * HALF_RES_COLOR.rgb;"))))[0] == 0.5


def test_reduced_passes_also_run_for_the_map(draw):
    body = """
        if (AT_CUBEMAP_PASS && AT_QUARTER_RES_PASS) { COLOR = 0.5 + 0.5 * EYEDIR; }
        else if (AT_CUBEMAP_PASS && AT_HALF_RES_PASS) { COLOR = 2.0 * QUARTER_RES_COLOR.rgb; }
        else if (AT_CUBEMAP_PASS) { COLOR = HALF_RES_COLOR.rgb; }
        else { COLOR = texture(RADIANCE, EYEDIR).rgb; }"""
    scene = scene_with(material(body, BOTH_PASSES), radiance_size=128)
    for direction in ((1, 0, 0), (0, 0, -1), (0.6, -0.8, 0)):
        assert middle(draw(look(scene, direction))) == pytest.approx(np.add(direction, 1), abs=0.04)


@pytest.mark.parametrize("slope", ["0.0", "dFdx(FRAGCOORD.x) - 1.0"])
@pytest.mark.parametrize("cover", [(1.1, 0.37, 0.0), (9.0, 0.0, -8.8)], ids=["middle", "ground"])
def test_geometry_hides_the_sky_and_leaves_the_rest_as_it_was(backend, slope, cover):
    body = f"""
        COLOR = 0.5 + 0.5 * sin(9.0 * EYEDIR + TIME) + ({slope});
        if (AT_HALF_RES_PASS) {{ COLOR *= QUARTER_RES_COLOR.rgb; }}
        else if (!AT_QUARTER_RES_PASS) {{ COLOR = HALF_RES_COLOR.rgb + ({slope}); }}"""
    scene = scene_with(material(body, BOTH_PASSES))
    drawer = renderer(backend, (101, 75), outputs=("depth",))
    bare = drawer.render(scene, time=2.0).linear
    drawer.render(scene, time=0.0)
    scene.meshes.append(card(*cover))
    frame = drawer.render(scene, time=2.0)
    open_sky = np.isinf(frame.depth)
    assert 0.2 < open_sky.mean() < 0.8
    np.testing.assert_allclose(frame.linear[open_sky], bare[open_sky], atol=2e-3)
    assert np.ptp(frame.linear[~open_sky], axis=0).max() < 0.05


def test_alpha_is_not_transparency_but_the_renderer_has_a_setting(backend):
    scene = scene_with(material("COLOR = vec3(0.5); ALPHA = 0.0;"))
    assert (renderer(backend).render(scene).linear == (0.5, 0.5, 0.5, 1)).all()
    assert not renderer(backend, transparent=True).render(scene).linear.any()


def test_fog_output_is_a_weight_and_disable_fog_turns_off_both_fogs(draw):
    body = "COLOR = vec3(1.0, 0.0, 0.0); FOG = vec4(0.0, 1.0, 0.0, 0.25);"
    assert middle(draw(scene_with(material(body)))) == pytest.approx((0.75, 0.25, 0))
    scene = scene_with(material(body, "render_mode disable_fog;"))
    scene.environment.fog = sv.Fog()
    assert middle(draw(scene)) == pytest.approx((1, 0, 0))


def test_lights_fill_four_slots_in_order_unless_they_are_light_only(draw):
    body = """COLOR = vec3(LIGHT0_ENABLED ? LIGHT0_ENERGY : 9.0, LIGHT1_ENERGY,
                           LIGHT3_ENABLED ? LIGHT3_ENERGY : 9.0);"""
    scene = scene_with(material(body))
    assert middle(draw(scene)) == pytest.approx((9, 0, 9))
    modes = ["light_only", "sky_only", *["light_and_sky"] * 4]
    scene.lights = [sv.DirectionalLight(energy=n, sky_mode=mode) for n, mode in enumerate(modes)]
    assert middle(draw(scene)) == pytest.approx((1, 2, 4))


def test_a_light_points_at_its_source_and_has_a_linear_colour_and_a_diameter(draw):
    body = """float inside = step(cos(0.5 * LIGHT0_SIZE), dot(EYEDIR, LIGHT0_DIRECTION));
              COLOR = LIGHT0_COLOR * LIGHT0_ENERGY * inside;"""
    sun = sv.DirectionalLight((0, 0, -3), 2.0, sv.Color(0.5, 1, 0), angular_diameter=10.0)
    frame = draw(look(scene_with(material(body), lights=[sun]), (0, 0, -1)))
    assert middle(frame) == pytest.approx((0.428, 2, 0), abs=1e-3)
    assert (frame.linear[:, 16, 1] > 0).sum() == 12  # Half of the 20° that 24 rows see.


def test_a_nan_or_an_infinity_becomes_finite(draw):
    paint = material("COLOR = vec3(sqrt(-zero - 1.0), 1.0 / zero, 0.5);", "uniform float zero;")
    with pytest.warns(sv.SkyvaleWarning, match="NaN"):
        assert middle(draw(scene_with(paint))) == pytest.approx((0, 65504, 0.5))


@pytest.mark.parametrize("where", ["!AT_CUBEMAP_PASS", "AT_CUBEMAP_PASS"])
def test_an_endless_loop_is_an_error_for_as_long_as_it_is_there(draw, where):
    body = f"float x = 0.0;\nwhile ({where} && x < 1.0) {{ x += stride; }}\nCOLOR = vec3(x);"
    scene = scene_with(paint := material(body, "uniform float stride = 0.0;"), lit=True)
    for _ in range(2):
        with pytest.raises(sv.ShaderError) as caught:
            _ = draw(scene).rgb
        assert caught.value.line == 5
    paint.set_shader_parameter("stride", 0.5)
    frame = draw(scene)
    assert frame.linear[0, 0, 0] + 2 * middle(frame)[0] == pytest.approx(1.0, abs=0.06)


def test_a_large_map_has_no_gaps_between_its_submissions(draw, gpu):
    body = """if (AT_HALF_RES_PASS) { COLOR = vec3(1.0); }
              else if (AT_CUBEMAP_PASS) { COLOR = HALF_RES_COLOR.rgb; }
              else { COLOR = textureLod(RADIANCE, EYEDIR, 8.0).rgb; }"""
    scene = scene_with(material(body, "render_mode use_half_res_pass;"), radiance_size=1024)
    rounding = 0.0 if gpu.adapter.is_software else 2**-11  # A GPU may round half floats down.
    assert abs(draw(scene).linear - 1.0).max() <= rounding
