"""The picture's area: what the pointer and the keys do in it, and what is drawn over it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from imgui_bundle import imgui

from skyvale.core.errors import FileError, SkyvaleError, printable
from skyvale.core.settings import Vector2
from skyvale.tools.viewer import navigation, theme
from skyvale.tools.viewer.drawing import Picture
from skyvale.tools.viewer.state import Viewer

_WALKING_M_S = 3.0
_FLYING_M_S = 40.0
_HURRY = 6.0
_LONGEST_STEP_S = 0.25
_FIRST_APERTURE = 2.0
_AXES = (
    ((imgui.Key.d, imgui.Key.right_arrow), (imgui.Key.a, imgui.Key.left_arrow)),
    ((imgui.Key.e,), (imgui.Key.q,)),
    ((imgui.Key.w, imgui.Key.up_arrow), (imgui.Key.s, imgui.Key.down_arrow)),
)
_CARD = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_inputs
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_focus_on_appearing
)


class Viewport:
    """It lies at the window's top left. `size` is in the window's logical pixels."""

    def __init__(self, viewer: Viewer, fonts: theme.Fonts) -> None:
        self._viewer, self._fonts = viewer, fonts
        self.size: Vector2 = (1.0, 1.0)
        self.is_flying = False
        self.is_moving = False

    def draw(self, texture: Any, *, photo: bool, takes_keys: bool) -> None:
        """Fills the current imgui window."""
        imgui.set_cursor_screen_pos((0, 0))
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        imgui.invisible_button("picture", self.size, buttons)
        self._follow_pointer(photo)
        self._follow_keys(takes_keys)
        if texture and (picture := self._viewer.picture):
            # imgui's sampler repeats, so a stretched picture stops half a texel from its edges.
            height, width = picture.frame.rgb.shape[:2]
            u, v = (0.5 / width, 0.5 / height) if picture.shot.scale < 1 else (0.0, 0.0)
            corners = (0, 0), self.size, (u, v), (1 - u, 1 - v)
            imgui.get_window_draw_list().add_image(texture, *corners)
        if photo:
            self._draw_guides()

    def _follow_pointer(self, photo: bool) -> None:
        viewer, io, (width, height) = self._viewer, imgui.get_io(), self.size
        camera, controls = viewer.camera, viewer.controls
        if camera is None:
            return
        point = io.mouse_pos.x / width, io.mouse_pos.y / height
        step = io.mouse_delta.x / width, io.mouse_delta.y / height
        if imgui.is_item_active() and imgui.is_mouse_down(1):
            if any(step) or imgui.is_item_activated():
                controls.sun = navigation.ray_through(camera, point, width / height)
        elif imgui.is_item_active() and imgui.is_mouse_dragging(0) and any(step):
            viewer.camera = navigation.dragged(camera, step, width / height)
        elif imgui.is_item_hovered() and io.mouse_wheel:
            viewer.camera = navigation.zoomed(camera, io.mouse_wheel)
        elif photo and imgui.is_item_deactivated() and imgui.is_mouse_released(0):
            dragged = imgui.get_mouse_drag_delta(0)
            if not (dragged.x or dragged.y):
                controls.focus_point = point
                if viewer.picture and viewer.picture.scene.camera.lens is None:
                    controls.f_number = _FIRST_APERTURE

    def _follow_keys(self, takes_keys: bool) -> None:
        viewer, io = self._viewer, imgui.get_io()
        held = [
            any(map(imgui.is_key_down, plus)) - any(map(imgui.is_key_down, minus))
            for plus, minus in _AXES
        ]
        was_moving, self.is_moving = self.is_moving, takes_keys and any(held) and not io.key_ctrl
        if not (self.is_moving and viewer.camera and viewer.picture):
            return
        self.is_flying |= bool(held[1])
        # Before the first step the window may have been idle, and that time is not travel.
        seconds = min(io.delta_time, _LONGEST_STEP_S) if was_moving else 1 / 60
        reach = (_FLYING_M_S if self.is_flying else _WALKING_M_S) * seconds
        right, up, forward = (each * reach * (_HURRY if io.key_shift else 1.0) for each in held)
        viewer.camera = navigation.moved(
            viewer.camera, (right, up, forward), viewer.picture.scene, flying=self.is_flying
        )

    def _draw_guides(self) -> None:
        """Thirds, and the mark of the point in focus."""
        pen, (width, height) = imgui.get_window_draw_list(), self.size
        faint = imgui.color_convert_float4_to_u32((1.0, 1.0, 1.0, 0.18))
        for third in (1 / 3, 2 / 3):
            pen.add_line((round(width * third), 0), (round(width * third), height), faint)
            pen.add_line((0, round(height * third)), (width, round(height * third)), faint)
        if point := self._viewer.controls.focus_point:
            x, y = point[0] * width, point[1] * height
            accent = imgui.color_convert_float4_to_u32(theme.ACCENT)
            pen.add_rect((x - 14, y - 14), (x + 14, y + 14), accent, 3.0, 1.5)

    def draw_pixel(self) -> None:
        """The values of the pixel under the pointer, straight after `draw`."""
        picture, mouse = self._viewer.picture, imgui.get_io().mouse_pos
        if picture and imgui.is_item_hovered() and not imgui.is_item_active():
            imgui.begin_tooltip()
            imgui.push_font(self._fonts.code, theme.FONT_SIZE)
            point = mouse.x / self.size[0], mouse.y / self.size[1]
            imgui.text_unformatted(describe_pixel(picture, point))
            imgui.pop_font()
            imgui.end_tooltip()

    def draw_error(self, error: SkyvaleError) -> None:
        imgui.set_next_window_pos((12, 12))
        imgui.set_next_window_size((max(min(self.size[0] - 24, 760.0), 40.0), 0))
        with theme.colored(window_bg=(0.16, 0.05, 0.05, 0.94)):
            imgui.begin("error", flags=_CARD)
        head, *lines = str(error).split("\n")
        place = ""
        if isinstance(error, FileError) and error.path:
            parts = (error.path.name, error.line, error.column)
            place, head = ":".join(str(part) for part in parts if part), error.message
        theme.note(f"{theme.WARNING}  {printable(place)}", theme.ALARM)
        imgui.text_wrapped(printable(head))
        imgui.push_font(self._fonts.code, theme.FONT_SIZE)
        for line in lines[:8]:
            imgui.text_unformatted(line)
        imgui.pop_font()
        imgui.end()

    def draw_pass_times(self, times: Mapping[str, float]) -> None:
        """The slowest first, as many as fit."""
        imgui.set_next_window_pos((self.size[0] - 12, 12), pivot=(1.0, 0.0))
        imgui.set_next_window_bg_alpha(0.85)
        imgui.begin("pass times", flags=_CARD)
        total = sum(times.values())
        rows = [("All passes", total), *sorted(times.items(), key=lambda item: -item[1])]
        fitting = int((self.size[1] - 40) / imgui.get_text_line_height_with_spacing())
        for name, milliseconds in rows[: max(fitting, 1)]:
            imgui.text_unformatted(name)
            imgui.same_line(160)
            size = (110.0, imgui.get_text_line_height())
            imgui.progress_bar(milliseconds / (total or 1.0), size, f"{milliseconds:.2f} ms")
        imgui.end()

    def draw_notice(self, text: str) -> None:
        imgui.set_next_window_pos((self.size[0] / 2, self.size[1] - 14), pivot=(0.5, 1.0))
        imgui.set_next_window_bg_alpha(0.85)
        imgui.begin("notice", flags=_CARD)
        imgui.push_text_wrap_pos(self.size[0] - 40)
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end()


def describe_pixel(picture: Picture, point: Vector2) -> str:
    """`point` is in shares of the picture's width and height."""
    frame, scene = picture.frame, picture.scene
    height, width = frame.rgb.shape[:2]
    x, y = (min(max(int(at * n), 0), n - 1) for at, n in zip(point, (width, height), strict=True))
    light = frame.linear[y, x, :3].tolist()
    rows = {"Pixel": f"{x}, {y}"}
    if picture.shot.controls.debug == "nan":
        rows["Light"] = "NaN" if light == [1.0, 0.0, 1.0] else "a number"
    else:
        rows["Light"] = " ".join(f"{channel:<7.4g}" for channel in light)
        rows["Shown"] = " ".join(f"{channel:<7}" for channel in frame.rgb[y, x, :3])
    if scene.camera.is_pinhole and not scene.environment.sky_custom_fov:
        centre = (x + 0.5) / width, (y + 0.5) / height
        ray = navigation.ray_through(scene.camera, centre, width / height)
        in_sky = ray @ scene.environment.sky_basis() / np.linalg.norm(ray)
        rows["EYEDIR"] = " ".join(f"{part:<7.3f}" for part in in_sky)
    return "\n".join(f"{name:<8}{text}" for name, text in rows.items())
