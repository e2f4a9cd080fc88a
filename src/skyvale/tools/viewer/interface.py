"""The window's layout, its time bar and its keys."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from time import perf_counter
from typing import Any

from imgui_bundle import imgui

from skyvale.core.errors import printable
from skyvale.core.settings import Vector2
from skyvale.gpu.profile import profile_for
from skyvale.scene.scene import Scene
from skyvale.tools.viewer import scene_panel, theme, world_panel
from skyvale.tools.viewer.controls import Stage
from skyvale.tools.viewer.history import History
from skyvale.tools.viewer.save_dialog import SaveDialog
from skyvale.tools.viewer.stages import has_world
from skyvale.tools.viewer.state import Viewer
from skyvale.tools.viewer.texture_panel import TexturePanel
from skyvale.tools.viewer.uniform_panel import draw_uniforms
from skyvale.tools.viewer.viewport import Viewport

PANEL_WIDTH = 330.0
BAR_HEIGHT = 39.0

_TABS_HEIGHT = 236.0
_NOTICE_S = 4.0
_PATIENCE_S = 1.0  # A frame that takes longer is explained.
_TIMELINE_S = 60.0
_STILL_HEIGHTS = {None: "As on screen", 1080: "1080 high", 2160: "2160 high"}
_STILL_SAMPLES = {4: "4", 16: "16", 64: "64"}
_FIXED = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_scroll_with_mouse
)
_KEYS = {
    "Drag, wheel": "Look around, zoom",
    "Right-drag": "Place the sun",
    "W A S D, Q E": "Move, sink and rise; Shift hurries",
    "F": "Walk or fly",
    "C": "Back to the scene's camera",
    "1  2  3": "Sky, spheres, valley",
    "Space": "Pause",
    "P": "Photo mode: click to focus, Enter saves a still",
    "I": "Inspect: read the pixel under the pointer",
    "N": "Show where the sky gives NaN",
    "T": "Time the passes",
    "H": "Hide the panel",
    "R": "Reload",
    "Ctrl+Z, Ctrl+Y": "Undo, redo",
    "Ctrl+S": "Save the material or the scene",
    "Ctrl+click": "Type a slider's value",
    "Ctrl+Q": "Quit",
}


class Interface:
    """Everything in the window. It belongs to the imgui context that is current when it is made."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self.viewport = Viewport(viewer, theme.install())
        self.wants_to_quit = False
        self._save_dialog = SaveDialog(viewer)
        self._textures, self._history = TexturePanel(viewer), History(viewer.controls)
        self._shows_panel = True
        self._sought = ""
        self._pressed: list[str] = []
        self._tab, self._wanted_tab = "Light", ""
        self._still: Future[Path] | None = None
        self._still_height: int | None = None
        self._still_samples = profile_for(viewer.adapter).viewer_still_samples
        self._notice, self._noticed_at = "", 0.0
        self._timeline = _TIMELINE_S

    def press(self, key: str, modifiers: tuple[str, ...]) -> None:
        """Shortcuts come from events: in a slow frame, imgui may have seen Ctrl go up again."""
        name = "ctrl+" * bool({"Control", "Meta"} & set(modifiers)) + key.lower()
        self._pressed.append("ctrl+y" if name == "ctrl+z" and "Shift" in modifiers else name)

    def picture_size(self, window: Vector2) -> Vector2:
        width, height = window
        if self._shows_panel:
            width, height = width - PANEL_WIDTH, height - BAR_HEIGHT
        return max(width, 1.0), max(height, 1.0)

    def message(self) -> str:
        """What the foot of the picture says now."""
        if self._still and self._still.done():
            fault = self._still.exception()
            self._say(str(fault) if fault else f"Saved {self._still.result()}")
            self._still = None
        if self._still:
            return "Drawing the still…"
        if perf_counter() - self._noticed_at < _NOTICE_S:
            return self._notice
        if self._viewer.seconds_busy > _PATIENCE_S:
            return "Drawing…"
        return "NaN is magenta. N shows the colours again" * (self._viewer.controls.debug == "nan")

    def draw(self, texture: Any) -> None:
        io, viewport = imgui.get_io(), self.viewport
        window = io.display_size.x, io.display_size.y
        width, height = viewport.size = self.picture_size(window)
        is_asking = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        takes_keys = not (io.want_text_input or is_asking)

        _begin("picture", (0, 0), viewport.size, imgui.WindowFlags_.no_background if texture else 0)
        viewport.draw(texture, photo=self._tab == "Photo", takes_keys=takes_keys)
        if self._tab == "Inspect":
            viewport.draw_pixel()
        imgui.end()
        if self._shows_panel:
            _begin("panel", (width, 0), (PANEL_WIDTH, window[1]))
            self._draw_panel()
            imgui.end()
            _begin("bar", (0, height), (width, BAR_HEIGHT))
            self._draw_bar()
            imgui.end()
        if (picture := self._viewer.picture) and picture.pass_times:
            viewport.draw_pass_times(picture.pass_times)
        if error := self._viewer.error:
            viewport.draw_error(error)
        if message := self.message():
            viewport.draw_notice(message)
        if said := self._save_dialog.draw():
            self._say(said)
        if not (imgui.is_any_item_active() or imgui.is_any_mouse_down()):  # A drag is one step.
            self._history.mark()
        while takes_keys and self._pressed:
            self._follow_key(self._pressed.pop(0))
        self._pressed.clear()

    def _say(self, text: str) -> None:
        self._notice, self._noticed_at = printable(text), perf_counter()

    def _follow_key(self, key: str) -> None:
        viewer = self._viewer
        match key:
            case "1" | "2" | "3":
                viewer.controls.stage = list(self._stages())[int(key) - 1]
            case " ":
                viewer.clock.paused = not viewer.clock.paused
            case "f":
                self.viewport.is_flying = not self.viewport.is_flying
            case "c":
                viewer.camera = None
            case "r":
                viewer.reload()
            case "t":
                viewer.controls.times_passes = not viewer.controls.times_passes
            case "h":
                self._shows_panel = not self._shows_panel
            case "p" | "i":
                tab = "Photo" if key == "p" else "Inspect"
                self._tab = self._wanted_tab = "Light" if self._tab == tab else tab
            case "n":
                viewer.controls.debug = None if viewer.controls.debug == "nan" else "nan"
            case "ctrl+z":
                self._history.undo()
            case "ctrl+y":
                self._history.redo()
            case "enter" if self._tab == "Photo":
                self._start_still()
            case "ctrl+s":
                self._save_dialog.open()
                self._pressed.clear()  # What follows is typed into the dialog.
            case "ctrl+q":
                self.wants_to_quit = True

    def _stages(self) -> dict[Stage, str]:
        scene = self._viewer.loaded.scene
        is_valley = not has_world(scene) or (scene.terrain and scene.lake)
        return {"sky": "Sky", "spheres": "Spheres", "world": "Valley" if is_valley else "Scene"}

    def _draw_panel(self) -> None:
        viewer, material = self._viewer, self._viewer.material
        stage = theme.segments(self._stages(), viewer.controls.stage)
        if stage != viewer.controls.stage:
            viewer.controls.stage = stage
        imgui.spacing()

        free = imgui.get_content_region_avail().y - imgui.get_frame_height_with_spacing()
        tabs = min(_TABS_HEIGHT, 0.55 * free)
        imgui.begin_child("uniforms", (0, max(free - tabs, 1.0)))
        self._sought = draw_uniforms(viewer, self._textures, self._sought)
        for warning in (
            *viewer.loaded.warnings,
            *(material.shader.program.warnings if material else ()),
        ):
            theme.note(f"{theme.WARNING} {printable(warning)}")
        imgui.end_child()

        with theme.colored(**({"text": theme.ACCENT} if viewer.has_unsaved_values else {})):
            if imgui.button(f"{theme.SAVE}  Save…", (0.44 * PANEL_WIDTH, 0)):
                self._save_dialog.open()
        self._draw_history()
        imgui.same_line()
        imgui.begin_disabled(not viewer.controls.tuned)
        if imgui.button("Reset all", (-1, 0)):
            viewer.controls.tuned = {}
        imgui.end_disabled()
        imgui.spacing()
        self._draw_tabs(viewer.picture.scene if viewer.picture else viewer.loaded.scene)

    def _draw_history(self) -> None:
        history = self._history
        for icon, steps, move, hint in (
            (theme.UNDO, history.past, history.undo, "Undo (Ctrl+Z)"),
            (theme.REDO, history.future, history.redo, "Redo (Ctrl+Y)"),
        ):
            imgui.same_line()
            imgui.begin_disabled(not steps)
            if imgui.button(icon, (27.0, 0)):
                move()
            imgui.set_item_tooltip(hint)
            imgui.end_disabled()

    def _draw_tabs(self, scene: Scene) -> None:
        viewer = self._viewer
        tabs: dict[str, Callable[[], None]] = {
            "Light": lambda: scene_panel.draw_light(viewer, scene),
            "Land": lambda: world_panel.draw_land(viewer),
            "Weather": lambda: world_panel.draw_weather(viewer, scene),
            "Wind": lambda: scene_panel.draw_wind(viewer, scene),
            "Photo": lambda: self._draw_photo(scene),
            "Inspect": lambda: scene_panel.draw_inspector(viewer),
        }
        if not imgui.begin_tab_bar("tabs", imgui.TabBarFlags_.draw_selected_overline):
            return
        for name, draw in tabs.items():
            flags = imgui.TabItemFlags_.set_selected if name == self._wanted_tab else 0
            if imgui.begin_tab_item(name, flags=flags)[0]:
                if self._wanted_tab in ("", name):
                    self._tab, self._wanted_tab = name, ""
                imgui.begin_child(name)
                draw()
                imgui.end_child()
                imgui.end_tab_item()
        imgui.end_tab_bar()

    def _draw_photo(self, scene: Scene) -> None:
        scene_panel.draw_lens(self._viewer, scene)
        with theme.named("height"):
            theme.label("Still's size")
            self._still_height = theme.choice(_STILL_HEIGHTS, self._still_height)
        with theme.named("samples"):
            theme.label("Samples a pixel")
            self._still_samples = theme.choice(_STILL_SAMPLES, self._still_samples)
        if imgui.button(f"{theme.CAMERA}  Save a still", (-1, 0)):
            self._start_still()
        theme.note("Click in the picture to focus.")

    def _start_still(self) -> None:
        if self._still is None:
            self._still = self._viewer.save_still(None, self._still_height, self._still_samples)

    def _draw_bar(self) -> None:
        clock, viewport, square = self._viewer.clock, self.viewport, (30.0, 0.0)
        if imgui.button(f"{theme.PLAY if clock.paused else theme.PAUSE}###play", square):
            clock.paused = not clock.paused
        imgui.same_line(0, 2)
        if imgui.button(theme.REWIND, square):
            clock.time, self._timeline = 0.0, _TIMELINE_S
        imgui.same_line()
        roomy = viewport.size[0] > 600
        imgui.set_next_item_width(max(imgui.get_content_region_avail().x - 222 - 128 * roomy, 30))
        clamped = imgui.SliderFlags_.always_clamp
        moved, time = imgui.slider_float("##time", clock.time, 0.0, self._timeline, "%.2f s")
        if moved and abs(time) < 1e9:
            clock.time, clock.paused = time, True
        while clock.time > self._timeline:
            self._timeline *= 2
        imgui.same_line()
        imgui.set_next_item_width(70)
        rate = max(abs(clock.speed), 0.5) / 100
        moved, speed = imgui.drag_float("##speed", clock.speed, rate, -1e3, 1e3, "%.2f×", clamped)
        if moved and abs(speed) <= 1e3:
            clock.speed = speed
        imgui.set_item_tooltip("The speed of time")
        imgui.same_line()
        viewport.is_flying = theme.segments({False: "Walk", True: "Fly"}, viewport.is_flying, 104)
        imgui.same_line()
        imgui.button(theme.HELP, square)
        if imgui.is_item_hovered():
            _draw_keys()
        if roomy and (picture := self._viewer.picture):
            imgui.same_line(0, 12)
            imgui.text_disabled(f"{1000 * picture.seconds:.0f} ms at {picture.shot.scale:.0%}")
            imgui.set_item_tooltip("The last frame's time, and its render scale")


def _begin(name: str, at: Vector2, size: Vector2, flags: int = 0) -> None:
    imgui.set_next_window_pos(at)
    imgui.set_next_window_size(size)
    imgui.begin(name, flags=_FIXED | flags)


def _draw_keys() -> None:
    imgui.begin_tooltip()
    for keys, effect in _KEYS.items():
        imgui.text_colored(theme.ACCENT, keys)
        imgui.same_line(120)
        imgui.text_unformatted(effect)
    imgui.end_tooltip()
