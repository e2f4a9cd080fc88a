"""The whole window on an offscreen canvas, a frame at a time."""

import importlib.util
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tools.viewer.test_saving import TYPES
from tools.viewer.viewing import edit, require, save

import skyvale as sv

HINTED = """shader_type sky;
group_uniforms clouds.shape;
uniform int kind : hint_enum("Wisp", "Heap:5");
uniform sampler2D noise;
group_uniforms;
uniform float cover : hint_range(0.0, 1.0, 0.25) = 0.0;
uniform bool stars;
uniform vec3 tint : source_color = vec3(0.5);
void sky() { COLOR = tint; }
"""
LEFT = 470  # Of the panel, in a window 800 wide.
FIELD, RESET = LEFT + 213, LEFT + 308  # The middle of a row's field, and its reset button.


def row(index):
    return 52 + 28 * index


class Hands:
    def __init__(self, viewer, pixel_ratio=1.0):
        from rendercanvas.offscreen import RenderCanvas

        from skyvale.tools.viewer.window import Window

        self.viewer, self.canvas = viewer, RenderCanvas(size=(800, 480), pixel_ratio=pixel_ratio)
        Window(viewer, self.canvas, SimpleNamespace(call_soon=lambda _: None))
        self.look()

    def look(self):
        self.canvas.draw()
        self.viewer.frame()
        self.canvas.draw()
        return self.canvas.draw()[..., :3]

    def send(self, kind, **members):
        self.canvas.submit_event({"event_type": kind, "modifiers": (), "buttons": (), **members})
        self.canvas._process_events()
        self.canvas.draw()

    def drag(self, start, *path, button=1):
        x, y = start
        self.send("pointer_move", x=x, y=y)
        self.send("pointer_down", button=button, x=x, y=y)
        for x, y in path:
            self.send("pointer_move", x=x, y=y)
        self.send("pointer_up", button=button, x=x, y=y)
        self.canvas.draw()

    def click(self, x, y):
        self.drag((x, y))

    def press(self, *keys):
        for key in keys:
            self.send("key_down", key=key, modifiers=keys[:-1])
        for key in reversed(keys):
            self.send("key_up", key=key)
        self.canvas.draw()


@pytest.fixture
def hands(viewer):
    require(importlib.util.find_spec("imgui_bundle"), "the viewer extra")
    hands = Hands(viewer)
    yield hands
    hands.canvas.close()


def test_the_picture_reaches_a_dense_screen_pixel_for_pixel(hands):
    edit("flat.gdshader", "vec3(red, 0.5, 0.0)", "fract(FRAGCOORD.xyy * 0.37)")
    dense = Hands(hands.viewer, pixel_ratio=2.0)
    screen = dense.look()
    assert screen.shape == (960, 1600, 3)
    assert np.array_equal(screen[:882, :940], hands.viewer.frame().rgb)
    dense.canvas.close()


def test_hints_choose_the_widgets(hands):
    save("flat.gdshader", HINTED)
    hands.look()
    controls = hands.viewer.controls
    hands.click(FIELD + 35, row(0))
    hands.click(LEFT + 143, row(1))
    hands.click(FIELD, row(5))
    hands.click(FIELD, row(5) + 47)
    assert controls.tuned == {"cover": 0.75, "stars": True, "kind": 5}
    hands.click(RESET, row(0))
    assert "cover" not in controls.tuned
    hands.click(FIELD, row(2))
    hands.click(FIELD - 60, row(2) + 60)
    assert isinstance(controls.tuned["tint"], sv.Color)


def test_typing_finds_a_uniform_and_is_no_shortcut(hands):
    declarations = "".join(f"uniform bool star_{number};" for number in range(30))
    edit("flat.gdshader", "void sky", f"{declarations}\nvoid sky")
    hands.look()
    hands.click(FIELD, row(0))
    hands.press("2")
    hands.send("char", data="star 29")
    hands.click(LEFT + 143, row(1))
    assert hands.viewer.controls.tuned == {"star_29": True}
    assert hands.viewer.controls.stage == "sky"


def test_showing_any_type_changes_nothing_and_tuning_one_part_keeps_the_rest(hands):
    from skyvale.tools.viewer.uniform_panel import elements_of

    save("flat.gdshader", TYPES)
    hands.look()
    assert not hands.viewer.controls.tuned
    hands.viewer.tune("raw", (0.2, 0.4, 3.0))
    hands.viewer.tune("turn", np.arange(9).reshape(3, 3))
    hands.viewer.tune("ramp", [sv.Color(0.3, 0.2, 0.1)])
    material = hands.viewer.material.replace()
    for name, numbers in material.uniform_values().items():
        elements = elements_of(material, uniform := material.uniform(name))
        material.set_shader_parameter(name, elements if uniform.length else elements[0])
        assert material.uniform_values()[name] == pytest.approx(numbers)


def test_the_pointer_looks_places_the_sun_and_in_photo_mode_focuses(hands):
    viewer, ahead = hands.viewer, -hands.viewer.camera.axes()[2]
    hands.drag((235, 220.5), button=2)
    assert viewer.controls.sun == pytest.approx(ahead, abs=0.01)
    hands.click(100, 100)
    assert viewer.controls.focus_point is None
    hands.press("p")
    hands.drag((200, 200), (210, 200), (300, 200))
    assert viewer.controls.focus_point is None
    assert viewer.camera.axes()[2][0] > -ahead[0] + 0.2  # Turned to the left.
    hands.click(94, 147)
    assert viewer.controls.focus_point == pytest.approx((0.2, 1 / 3))
    assert viewer.frame().camera.lens.f_number == 2
    hands.press("c")
    assert -viewer.frame().camera.axes()[2] == pytest.approx(ahead)


def test_a_press_lands_where_it_says_even_before_the_move_to_there(hands):
    hands.send("pointer_move", x=FIELD, y=row(0))
    hands.send("pointer_down", button=1, x=100, y=100)
    hands.send("pointer_move", x=150, y=100)
    assert hands.viewer.controls.camera and not hands.viewer.controls.tuned


def test_the_tabs_and_the_time_bar_set_what_they_say(hands):
    viewer, controls, first = hands.viewer, hands.viewer.controls, 299
    hands.click(FIELD, first)
    assert controls.hour == pytest.approx(12, abs=0.3)
    hands.click(RESET, first)
    assert controls.hour is None
    hands.click(LEFT + 183, first - 28)
    hands.click(FIELD, first)
    assert controls.wind.speed == pytest.approx(15, abs=0.4)
    hands.click(LEFT + 285, first - 28)
    hands.click(FIELD, first)
    hands.click(FIELD, first + 47)
    assert controls.debug == "radiance"
    hands.click(158, 460)
    assert viewer.clock.paused and viewer.clock.time == pytest.approx(30, abs=1)


def test_the_weather_and_the_date_are_set_from_their_tabs(hands):
    viewer, controls, first = hands.viewer, hands.viewer.controls, 299
    hands.click(LEFT + 128, first - 28)
    hands.click(FIELD, first + 28)
    assert controls.weather.rain == pytest.approx(25, abs=1)
    assert "rain" in viewer.frame().passes and viewer.picture.moves
    hands.click(RESET, first + 28)
    assert "rain" not in viewer.frame().passes
    hands.click(LEFT + 75, first - 28)
    hands.click(FIELD, first + 3 * 28)
    assert controls.date.month in (6, 7)


def test_every_tab_and_card_draws_at_any_size(hands, caplog):
    hands.viewer.controls.debug = "radiance"
    hands.press("t")
    edit("flat.gdshader", "0.5,", "oops,")
    for tab in (30, 75, 128, 183, 230, 285):
        hands.click(LEFT + tab, 271)
        for size in ((1, 1), (340, 60), (800, 480)):
            hands.canvas.set_logical_size(*size)
            assert hands.look().shape == (size[1], size[0], 3)
    assert not caplog.records  # The canvas logs what a drawing raises.


def test_enter_never_replaces_a_file_that_the_viewer_did_not_write(hands):
    viewer = hands.viewer
    viewer.save_material("flat.tres")
    theirs = Path("flat.tres").read_text()
    viewer.tune("red", 0.5)
    hands.press("Control", "s")
    hands.press("Enter")
    assert "red = 0.5" in Path("flat-2.tres").read_text()
    hands.press("Control", "s")
    hands.send("char", data="flat.tres")
    hands.press("Enter")
    assert Path("flat.tres").read_text() == theirs
    hands.click(200, 216)
    assert Path("flat.tres").read_text() == theirs + "shader_parameter/red = 0.5\n"
