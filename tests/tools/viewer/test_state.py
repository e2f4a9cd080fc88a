import math
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tools.viewer.test_saving import TYPES, VALUES
from tools.viewer.viewing import edit, light, save, until

import skyvale as sv
from skyvale.formats.assignments import apply_assignments
from skyvale.tools.cli import main
from skyvale.tools.cli.view import unsaved_options
from skyvale.tools.viewer import navigation
from skyvale.tools.viewer.controls import Controls
from skyvale.tools.viewer.pacing import Clock, Pace
from skyvale.tools.viewer.stages import Stages, moves

EXAMPLES = Path(__file__).parents[3] / "examples"


def next_picture(viewer):
    """As a window gets it."""
    before = viewer.picture
    return until(lambda: viewer.update() or (viewer.picture is not before and viewer.picture))


def test_a_change_is_drafted_then_drawn_in_full_and_then_nothing_is_drawn(viewer):
    viewer.controls.render_scale = 0.5
    assert next_picture(viewer).frame.rgb.shape == (12, 16, 3)
    assert next_picture(viewer).frame.rgb.shape == (24, 32, 3)
    viewer.clock.time = 5.0
    viewer.notice_edits()
    assert not viewer.is_due() and not viewer.is_playing
    viewer.size = (40, 30)
    assert viewer.frame().rgb.shape == (30, 40, 3)


def test_a_sky_that_reads_time_follows_the_clock(viewer):
    edit("flat.gdshader", "0.0);", "0.1 * TIME);")
    viewer.frame()
    assert viewer.is_playing
    viewer.clock.speed = 4.0
    viewer.clock.advance(0.5)
    assert light(viewer) == [0.25, 0.5, 0.2]
    viewer.clock.paused = True
    viewer.clock.advance(0.5)
    assert not viewer.is_due()


def test_the_clock_stops_at_zero_and_skips_a_long_absence():
    clock = Clock()
    clock.advance(3600)
    assert clock.time == 1
    clock.speed = -5
    clock.advance(1)
    assert clock.time == 0


def test_the_scale_settles_where_frames_fit_and_ignores_one_slow_frame():
    pace = Pace(budget=0.1)

    def run(full_size_seconds):
        scales = []
        for _ in range(30):
            pace.record(full_size_seconds * pace.scale**2)
            scales.append(pace.scale)
        return set(scales[15:])

    assert run(0.6) == {0.35}
    assert run(100) == {0.25}
    assert run(0.05) == {1.0}
    for seconds in (9.0, 0.05, 0.05):
        pace.record(seconds)
    assert pace.scale == 1


def test_sun_hour_and_exposure_reach_the_picture(viewer):
    edit("flat.gdshader", "vec3(red, 0.5, 0.0)", "abs(LIGHT0_DIRECTION) * LIGHT0_ENERGY")
    viewer.controls.hour = 9.0
    assert light(viewer) == np.abs(sv.sun_direction(9)).tolist()
    viewer.controls.sun, viewer.controls.sun_energy = (0, 3, 4), 0.5
    assert light(viewer) == [0, 0.3, 0.4]
    viewer.controls.stops = -1.0
    assert viewer.frame().rgb[12, 16, 2] == pytest.approx(124, abs=1)  # 0.2 in sRGB.


def test_the_spheres_mirror_and_scatter_the_sky_wherever_the_camera_looks(viewer):
    viewer.size, viewer.controls.stage, viewer.controls.sun_energy = (96, 64), "spheres", 0.0
    viewer.camera = sv.Camera((5, 1, 2), (6, 1.5, 2.5))
    linear = viewer.frame().linear[..., :3]
    assert linear[40, 29] == pytest.approx([0.25, 0.5, 0], abs=0.01)
    assert linear[40, 67] == pytest.approx([0.2, 0.4, 0], abs=0.01)
    viewer.controls.times_passes = True
    viewer.frame()
    assert viewer.picture.pass_times["lighting"] > 0


def test_a_bare_sky_borrows_the_valley_and_a_world_can_be_taken_away(folder):
    source, stages = sv.load_scene("flat.gdshader"), Stages()
    controls = Controls(stage="world", tuned={"red": 1.0}, wind=sv.Wind(speed=9))
    staged = stages.compose(source, controls, 0.0, (64, 32))
    assert staged.trees and staged.wind.speed == 9 and moves(staged, controls)
    assert staged.environment.sky.material.uniform_values() == {"red": (1.0,)}
    assert stages.compose(source, controls, 1.0, (64, 32)).terrain is staged.terrain
    alone = stages.compose(staged, Controls(), 0.0, (64, 32))
    assert alone.terrain is None and alone.camera == staged.camera and not moves(alone, controls)


def test_the_controls_choose_a_land_a_date_and_a_weather(small_valley):
    source = sv.Scene(environment=sv.Environment(sky=sv.physical_sky()), sea=sv.Sea())
    controls = Controls(stage="world", land="valley", date="2025-01-15", weather="storm")
    stages = Stages()
    staged = stages.compose(source, controls, 0.0, (64, 32))
    assert staged.terrain and not staged.sea and staged.season.autumn > 0.9
    assert staged.weather == sv.weather("storm") and staged.wind.speed == 16
    controls.date = controls.weather = None
    plain = stages.compose(source, controls, 0.0, (64, 32))
    assert plain.terrain is staged.terrain and plain.season is plain.weather is None
    assert plain.wind == sv.Wind() and plain.environment.sky == sv.valley().environment.sky


def test_the_focus_point_keeps_its_place_at_any_size(folder):
    def lens(size, **settings):
        return Stages().compose(sv.Scene(), Controls(**settings), 0.0, size).camera.lens

    assert lens((200, 100), f_number=2, focus_point=(0.25, 0.5)) == sv.Lens(2, 10, (50, 50))
    assert lens((800, 400), f_number=2, focus_point=(0.25, 0.5)).focus_pixel == (200, 200)
    assert lens((200, 100), f_number=2, focus_distance=3) == sv.Lens(2, 3)
    assert lens((200, 100), f_number=math.inf, focus_distance=3) is None


def test_stills_are_supersampled_and_never_replace_each_other(viewer):
    edit("flat.gdshader", "vec3(red, 0.5, 0.0)", "vec3(step(EYEDIR.x, 0.1 * EYEDIR.y))")
    assert set(np.unique(viewer.frame().linear)) == {0, 1}
    first, second = viewer.save_still(height=48), viewer.save_still()
    assert (first.result().name, second.result().name) == ("flat.png", "flat-2.png")
    with Image.open("flat.png") as still:
        assert still.size == (64, 48)
        assert len(np.unique(still)) > 10
    with pytest.raises(sv.SkyvaleError, match="folder does not exist"):
        viewer.save_still("missing/a.png").result()


def test_a_drag_keeps_the_middle_under_the_pointer_and_stops_at_the_zenith():
    camera = sv.Camera(fov=60)
    turned = navigation.dragged(camera, (0.02, 0.03), 2.0)
    ray = navigation.ray_through(turned, (0.52, 0.53), 2.0)
    assert ray / np.linalg.norm(ray) == pytest.approx([0, 0, -1], abs=1e-3)
    assert navigation.dragged(camera, (0, 9), 2.0).axes()[0] == pytest.approx([1, 0, 0])
    assert navigation.zoomed(camera, 1).fov == 54
    assert navigation.zoomed(camera, -99).fov == 130


def test_a_walker_follows_the_ground_and_a_flier_stays_above_it():
    scene = sv.Scene(terrain=sv.Terrain([[10, 10], [0, 0]], size=(100, 100)))
    camera = sv.Camera((0, 50, 0), (0, 47, -4))
    walked = navigation.moved(camera, (3, 0, 10), scene, flying=False)
    assert walked.position == pytest.approx((3, 6 + 1.7, -10))
    assert walked.axes() == pytest.approx(camera.axes())
    flown = navigation.moved(camera, (0, 1, 10), scene, flying=True)
    assert flown.position == pytest.approx((0, 45, -8))
    assert navigation.moved(camera, (0, -99, 0), scene, flying=True).position[1] == 5.2
    scene.lake = sv.Lake(level=8, centre=(0, 0), radius=20)
    assert navigation.moved(camera, (0, 0, 1), scene, flying=False).position[1] == 9.7


def test_unsaved_values_are_given_as_options_that_restore_them(viewer):
    save("flat.gdshader", TYPES)
    viewer.frame()
    for name, (value, _) in VALUES.items():
        viewer.tune(name, value)
    restored = sv.ShaderMaterial(viewer.material.shader)
    apply_assignments(restored, unsaved_options(viewer)[1::2])
    assert restored == viewer.material
    viewer.save_material("all.tres")
    assert unsaved_options(viewer) == []


def test_a_saved_scene_renders_as_the_viewer_showed_it(viewer):
    edit("flat.gdshader", "0.5, 0.0", "abs(EYEDIR.x), LIGHT0_DIRECTION.y")
    viewer.frame()
    viewer.tune("red", 0.7)
    viewer.controls.hour, viewer.controls.stops = 8.0, -1.0
    viewer.camera = sv.Camera(target=(1, 1, -1))
    viewer.save_scene("view.toml")
    again = sv.Renderer(viewer.size).render(sv.load_scene("view.toml"))
    assert np.array_equal(again.rgb, viewer.frame().rgb)
    with pytest.raises(sv.SkyvaleError, match="it exists"):
        viewer.save_scene("view.toml")


def test_a_scenes_path_and_hours_play_until_the_author_takes_over(folder):
    edit("flat.gdshader", "vec3(red, 0.5, 0.0)", "abs(LIGHT0_DIRECTION)")
    scene = sv.load_scene("flat.gdshader")
    scene.hours = sv.Hours(start=6, end=12, seconds=6, latitude=0)
    keys = [sv.CameraKey(time, (time, 0, 0), (time, 0, -1)) for time in (0, 6)]
    scene.camera_path = sv.CameraPath(keys)
    with sv.Viewer(scene, size=(32, 24)) as viewer:
        viewer.frame()
        viewer.clock.time = 3.0
        assert light(viewer) == np.abs(sv.sun_direction(9, latitude=0)).tolist()
        assert viewer.camera.position == pytest.approx((3, 0, 0))
        viewer.camera, viewer.controls.hour, viewer.clock.time = viewer.camera, 13.0, 5.0
        assert light(viewer) == np.abs(sv.sun_direction(13, latitude=0)).tolist()
        assert viewer.frame().camera.position == pytest.approx((3, 0, 0))


def test_a_missing_extra_is_named(folder, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "imgui_bundle", None)
    assert main(["view", "flat.gdshader"]) == 1
    assert "pip install 'skyvale[viewer]'" in capsys.readouterr().err


def test_the_example_runs_twice(folder):
    for _ in range(2):
        runpy.run_path(str(EXAMPLES / "sky_author.py"))
    material = sv.load_scene("dusk.tres").environment.sky.material
    assert material.get_shader_parameter("cover") == 0.6
    assert Path("dusk.png").read_bytes() == Path("dusk-2.png").read_bytes()
