"""The panel's fonts, colours and small widgets."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import imgui_bundle
from imgui_bundle import imgui

from skyvale.scene.color import Color

T = TypeVar("T")
Rgba = tuple[float, float, float, float]

FONT_SIZE = 15.0
ACCENT: Rgba = (0.96, 0.69, 0.33, 1.0)
DIM: Rgba = (0.58, 0.61, 0.66, 1.0)
FIELD: Rgba = (0.175, 0.19, 0.225, 1.0)
ALARM: Rgba = (1.0, 0.47, 0.44, 1.0)

# Font Awesome 4.
PLAY, PAUSE, REWIND, UNDO, REDO, CAMERA, SAVE, WARNING, HELP = (
    "\uf04b\uf04c\uf048\uf0e2\uf01e\uf030\uf0c7\uf071\uf128"
)

_LABEL_WIDTH = 122.0
_HINT_WIDTH = 360.0
_COLOR_FLAGS = imgui.ColorEditFlags_.float | imgui.ColorEditFlags_.hdr
_COLOR_FLAGS |= imgui.ColorEditFlags_.alpha_bar | imgui.ColorEditFlags_.alpha_preview_half
_COLORS = {
    (0.90, 0.91, 0.93, 1.0): "text",
    DIM: "text_disabled",
    (0.105, 0.115, 0.135, 1.0): "window_bg scrollbar_bg tab",
    (0.135, 0.148, 0.172, 1.0): "popup_bg title_bg title_bg_active",
    FIELD: "frame_bg button header separator border",
    (0.23, 0.25, 0.295, 1.0): "frame_bg_hovered button_hovered header_hovered tab_hovered",
    (0.21, 0.23, 0.27, 1.0): "tab_selected scrollbar_grab",
    (0.28, 0.305, 0.355, 1.0): "frame_bg_active button_active header_active",
    (0.96, 0.69, 0.33, 0.45): "slider_grab plot_histogram text_selected_bg",
    (0.96, 0.69, 0.33, 0.7): "slider_grab_active",
    ACCENT: "check_mark tab_selected_overline",
    (0.0, 0.0, 0.0, 0.45): "modal_window_dim_bg",
}


class Fonts(NamedTuple):
    text: Any
    code: Any


def install() -> Fonts:
    """Style the current imgui context. Its fonts are drawn at the screen's own density."""
    folder, atlas = Path(imgui_bundle.__file__).parent / "assets" / "fonts", imgui.get_io().fonts
    text = atlas.add_font_from_file_ttf(str(folder / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    atlas.add_font_from_file_ttf(str(folder / "fontawesome-webfont.ttf"), 13.0, merged)
    code = atlas.add_font_from_file_ttf(str(folder / "Inconsolata-Medium.ttf"), FONT_SIZE)
    style = imgui.get_style()
    style.window_border_size = 0.0
    style.window_padding, style.frame_padding = imgui.ImVec2(10, 8), imgui.ImVec2(7, 4)
    style.item_spacing, style.item_inner_spacing = imgui.ImVec2(6, 5), imgui.ImVec2(1, 4)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.popup_rounding = 4.0
    style.scrollbar_size, style.indent_spacing, style.grab_min_size = 10.0, 10.0, 8.0
    for color, names in _COLORS.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), color)
    imgui.get_io().config_drag_click_to_input_text = True
    return Fonts(text, code)


@contextlib.contextmanager
def colored(**colors: Rgba) -> Iterator[None]:
    for name, color in colors.items():
        imgui.push_style_color(getattr(imgui.Col_, name), imgui.ImVec4(*color))
    yield
    imgui.pop_style_color(len(colors))


@contextlib.contextmanager
def named(name: str) -> Iterator[None]:
    """Widgets within it are told apart from others of the same label."""
    imgui.push_id(name)
    yield
    imgui.pop_id()


def note(text: str, color: Rgba = DIM) -> None:
    with colored(text=color):
        imgui.text_wrapped(text)


def label(text: str, hint: str = "", *, changed: bool = False, doc: str = "") -> None:
    """Begin a row, whose next widget fills it up to the place of a `reset_button`."""
    room = _LABEL_WIDTH - imgui.get_cursor_pos_x() - 4
    shown = text[:64]
    while len(shown) > 2 and imgui.calc_text_size(shown).x > room:
        shown = shown[:-2] + "…"
    imgui.align_text_to_frame_padding()
    with colored(**({"text": ACCENT} if changed else {})):
        imgui.text_unformatted(shown)
    if (hint or shown != text) and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(_HINT_WIDTH)
        if doc:
            imgui.text_unformatted(doc)
        with colored(**({"text": DIM} if doc else {})):
            imgui.text_unformatted(hint or text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()
    imgui.same_line(_LABEL_WIDTH)
    imgui.set_next_item_width(field_width())


def field_width() -> float:
    return imgui.get_content_region_avail().x - imgui.get_frame_height() - 2


def reset_button(shown: bool, hint: str = "Back to the scene's own") -> bool:
    """End a row."""
    if not shown:
        return False
    side = imgui.get_frame_height()
    imgui.same_line(0, 0)
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - side)
    with colored(button=(0.0, 0.0, 0.0, 0.0), text=DIM):
        clicked = imgui.button(UNDO, (side, side))
    imgui.set_item_tooltip(hint)
    return clicked


def segments(options: Mapping[T, str], current: T, width: float | None = None) -> T:
    """Buttons side by side, of which one is lit. Gives the one that is chosen now."""
    gap = 2.0
    each = ((width or imgui.get_content_region_avail().x) + gap) / len(options) - gap
    dark, chosen = (0.1, 0.08, 0.05, 1.0), current
    lit = {"button": ACCENT, "button_hovered": ACCENT, "button_active": ACCENT, "text": dark}
    for index, (option, title) in enumerate(options.items()):
        if index:
            imgui.same_line(0, gap)
        with colored(**(lit if option == current else {})):
            if imgui.button(title, (each, 0)):
                chosen = option
    return chosen


def choice(options: Mapping[T, str], current: T) -> T:
    """A drop-down list. Gives the option that is chosen now."""
    chosen = current
    if imgui.begin_combo("##choice", options.get(current, str(current))):
        for index, (option, title) in enumerate(options.items()):
            if imgui.selectable(f"{title}##{index}", option == current)[0]:
                chosen = option
        imgui.end_combo()
    return chosen


def color_field(color: Color, channels: int, width: float) -> Color:
    """A swatch as wide as the field, which opens a picker."""
    rgba = [color.r, color.g, color.b, color.a if channels == 4 else 1.0]
    if imgui.color_button("##swatch", rgba, _COLOR_FLAGS, (width, 0)):
        imgui.open_popup("picker")
    if imgui.begin_popup("picker"):
        flags = _COLOR_FLAGS | imgui.ColorEditFlags_.no_side_preview
        flags |= imgui.ColorEditFlags_.no_alpha if channels == 3 else 0
        changed, picked = imgui.color_picker4("##picker", rgba, flags)
        color = Color(*map(tidy, picked)) if changed else color
        imgui.end_popup()
    return color


def tidy(value: float) -> float:
    """imgui's float32 as the short decimal that it stands for: 0.3, not 0.30000001."""
    return float(f"{value:.6g}") if math.isfinite(value) else 0.0
