"""When the radiance map is drawn again."""

import warnings

import pytest
from render.sky.helpers import material, middle, renderer, scene_with

import skyvale as sv

LEVEL = "uniform float level = 1.0;"


def redraws(drawer, scene, time=0.0):
    return "radiance" in drawer.render(scene, time=time).passes


def turn(scene):
    scene.camera.target = (0.1, 0.0, -1.0)


def move(scene):
    scene.camera = sv.Camera(position=(0.1, 0, 0), target=(0.1, 0, -1))


def dim_the_sun(scene):
    scene.lights[0].energy = 0.5


def set_parameter(scene):
    scene.environment.sky.material.set_shader_parameter("level", 0.5)


def replace_material(scene):
    scene.environment.sky.material = material("COLOR = vec3(0.5);")


def add_fog(scene):
    scene.environment.fog = sv.Fog(sun_scatter=0.5)


def restyle(scene):
    scene.environment.sky_rotation = (0.0, 1.0, 0.0)
    scene.environment.sky_custom_fov = 30.0
    scene.environment.background_energy = 2.0


@pytest.mark.parametrize(
    ("reads", "change", "expected"),
    [
        ("POSITION.x + LIGHT0_ENERGY", turn, False),
        ("POSITION.x + LIGHT0_ENERGY", restyle, False),
        ("POSITION.x + LIGHT0_ENERGY", move, True),
        ("POSITION.x + LIGHT0_ENERGY", dim_the_sun, True),
        ("0.0", move, False),
        ("0.0", dim_the_sun, False),
        ("0.0", set_parameter, True),
        ("0.0", replace_material, True),
        ("0.0", add_fog, True),
    ],
)
def test_only_what_the_map_depends_on_redraws_it(backend, reads, change, expected):
    paint = material(f"COLOR = vec3(level + {reads});", LEVEL)
    scene, drawer = scene_with(paint, lit=True, lights=[sv.DirectionalLight()]), renderer(backend)
    assert redraws(drawer, scene)
    assert not redraws(drawer, scene, time=1.0)
    change(scene)
    assert redraws(drawer, scene) == expected
    assert not redraws(drawer, scene)


def test_time_counts_even_in_a_background_branch_and_after_it_rolls_over(backend):
    scene = scene_with(material("if (!AT_CUBEMAP_PASS) { COLOR = vec3(TIME); }"), lit=True)
    drawer = renderer(backend)
    assert [redraws(drawer, scene, t) for t in (5, 5, 3599, 3601)] == [True, False, True, True]


def test_no_map_is_drawn_that_nothing_reads(backend):
    assert not redraws(renderer(backend), scene_with(material("COLOR = vec3(TIME);")))


@pytest.mark.parametrize("mode", ["quality", "incremental", "realtime"])
def test_every_mode_draws_the_background_each_frame_and_converges_a_still(backend, mode):
    paint = material("COLOR = vec3(TIME);")
    scene = scene_with(paint, lit=True, process_mode=mode, radiance_size=256)
    drawer = renderer(backend)
    first, second = (drawer.render(scene, time=time) for time in (1.0, 2.0))
    assert (first.linear[0, 0, 0], second.linear[0, 0, 0]) == (1.0, 2.0)
    assert middle(first) == pytest.approx([0.5] * 3, rel=0.06)
    assert middle(second) == pytest.approx(2 * middle(first), rel=0.005)


@pytest.mark.parametrize(
    ("body", "head", "size", "scatter", "mode"),
    [
        ("COLOR = vec3(TIME);", LEVEL, 256, False, "realtime"),
        ("COLOR = POSITION;", "", 256, False, "realtime"),
        ("COLOR = vec3(TIME);", "", 64, False, "quality"),
        ("COLOR = LIGHT0_COLOR;", "", 256, False, "incremental"),
        ("COLOR = EYEDIR;", LEVEL, 256, False, "incremental"),
        ("COLOR = EYEDIR;", "", 256, True, "incremental"),
        ("COLOR = EYEDIR;", "", 256, False, "quality"),
    ],
)
def test_automatic_chooses(body, head, size, scatter, mode):
    assert sv.Sky(material(body, head), radiance_size=size).effective_process_mode(scatter) == mode


def test_a_radiance_size_is_one_of_seven():
    with pytest.raises(sv.SkyvaleError, match="32, 64, 128, 256, 512, 1024, 2048"):
        sv.Sky(radiance_size=100)


def test_realtime_uses_256_with_one_warning_and_the_sky_keeps_its_size(backend):
    body = "if (!AT_CUBEMAP_PASS) { COLOR = vec3(float(textureSize(RADIANCE, 0).x)); }"
    scene, drawer = scene_with(material(body), process_mode="realtime"), renderer(backend)
    with warnings.catch_warnings(record=True, action="always") as caught:
        sides = [middle(drawer.render(scene, time=time))[0] for time in range(3)]
    assert [warning.category for warning in caught] == [sv.SkyvaleWarning]
    assert sides == [2.5 * 256] * 3
    assert scene.environment.sky.radiance_size == 32


@pytest.mark.parametrize("slope", ["0.0", "0.0 * dFdx(EYEDIR.x)"])
def test_a_live_incremental_update_is_spread_out_and_ends_as_a_still(backend, slope):
    body = f"""
        if (AT_QUARTER_RES_PASS) {{ COLOR = level * (1.0 + sin(5.0 * EYEDIR.yzx)) + {slope}; }}
        else if (AT_HALF_RES_PASS) {{ COLOR = QUARTER_RES_COLOR.rgb; }}
        else {{ COLOR = HALF_RES_COLOR.rgb; }}"""
    paint = material(body, f"render_mode use_half_res_pass, use_quarter_res_pass; {LEVEL}")
    scene = scene_with(paint, lit=True, process_mode="incremental")
    drawer = renderer(backend, live=True)
    before = middle(drawer.render(scene))
    assert before.min() > 0.1
    paint.set_shader_parameter("level", 3.0)
    frames = [drawer.render(scene) for _ in range(20)]
    busy = [frame for frame in frames if "radiance" in frame.passes]
    assert 8 <= len(busy) < 20
    assert all((middle(frame) == before).all() for frame in busy[:-1])
    assert (busy[-1].linear == renderer(backend).render(scene).linear).all()
