"""A viewer on a canvas: a desktop window or a notebook's widget."""

from __future__ import annotations

import contextlib
import math
import warnings
from time import perf_counter
from typing import Any

from imgui_bundle import imgui
from PIL import Image

from skyvale.core.errors import SkyvaleError, print_error, printable
from skyvale.gpu.adapters import driver_advice, quiet_drivers
from skyvale.render.frame.options import LONGEST_SIDE, MOST_PIXELS, Options
from skyvale.tools.viewer.drawing import Picture
from skyvale.tools.viewer.interface import Interface
from skyvale.tools.viewer.state import Viewer
from skyvale.tools.viewer.watching import Watcher

_POLL_S = 0.01
_LOOK_AT_FILES_S = 0.2  # Also where no event tells of a save, as on a network drive.
_TOOLTIP_S = 0.6  # imgui shows one when the pointer has rested for 0.4 s.
_SETTLING_FRAMES = 3  # imgui sizes a new window or tab from the frame before.
_INPUTS = ("pointer_move", "pointer_down", "pointer_up", "wheel", "key_down", "key_up", "char")


def run_window(viewer: Viewer, size: tuple[int, int]) -> None:
    """Returns when the window is closed."""
    import glfw
    from rendercanvas.glfw import RenderCanvas, loop

    size = Options(size=size).size
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glfw.GLFWError)
        if not glfw.init():
            raise SkyvaleError("there is no display for a window; 'skyvale render' needs none")
    name = viewer.subject.path.name if viewer.subject.path else ""
    title = printable(f"{name} – skyvale" if name else "skyvale")
    canvas = RenderCanvas(size=size, title=title, max_fps=60)
    try:
        Window(viewer, canvas, loop, echo=True)
        loop.run()
    finally:
        canvas.close()


def open_widget(viewer: Viewer, size: tuple[int, int]) -> Any:
    from rendercanvas.anywidget import RenderCanvas, loop

    canvas = RenderCanvas(size=Options(size=size).size)
    Window(viewer, canvas, loop)
    return canvas


def _open_device(canvas: Any) -> Any:
    """The panel's own, so that it never queues behind a slow frame.

    The adapter that draws the picture may not reach the screen, and wgpu aborts on one that cannot.
    OpenGL will not do: all its devices share one context, which a frame holds for too long.
    """
    import wgpu

    with contextlib.suppress(RuntimeError), quiet_drivers():
        adapter = wgpu.gpu.request_adapter_sync(canvas=canvas.get_wgpu_context())
        if adapter.info["backend_type"] != "OpenGL":
            return adapter.request_device_sync()
    raise SkyvaleError(
        "the viewer's panel needs a Vulkan driver that reaches this screen, or Metal or Direct3D; "
        + driver_advice()
    )


class Window:
    """Shows a viewer on a canvas until that closes. It draws only when something has changed.

    With `echo`, errors also go to the terminal, where an editor can follow their paths.
    """

    def __init__(self, viewer: Viewer, canvas: Any, loop: Any, echo: bool = False) -> None:
        from wgpu.utils.imgui import ImguiRenderer

        self._viewer, self._canvas, self._loop, self._echo = viewer, canvas, loop, echo
        self._device = _open_device(canvas)
        # The picture is sRGB already, and reaches the screen byte for byte.
        format = canvas.get_wgpu_context().get_preferred_format(self._device.adapter)
        self._gui = ImguiRenderer(self._device, canvas, format.removesuffix("-srgb"))
        self._interface = Interface(viewer)
        self._gui.set_gui(lambda: self._interface.draw(self._texture_name))
        self._watcher = Watcher()
        self._texture: Any = None
        self._texture_name: Any = None
        self._picture: Picture | None = None
        self._message = self._echoed = ""
        self._drawn_at = self._looked_at = perf_counter()
        self._tooltip_at = math.inf
        self._frames_owed = _SETTLING_FRAMES

        viewer.on_finished = canvas.request_draw
        canvas.add_event_handler(self._on_input, *_INPUTS, "resize", order=-100)
        canvas.add_event_handler(lambda _: self._watcher.close(), "close")
        canvas.request_draw(self._draw)
        loop.call_soon(self._poll)

    def _on_input(self, event: dict[str, Any]) -> None:
        """imgui takes a burst of clicks or keys one frame at a time."""
        if event["event_type"] in ("pointer_down", "pointer_up"):
            # A browser holds moves back, so a press can come before the move that led to it.
            self._gui.backend.io.add_mouse_pos_event(event["x"], event["y"])
        elif event["event_type"] == "key_down":
            self._interface.press(event["key"], event["modifiers"])
        is_queued = event["event_type"] not in ("pointer_move", "wheel", "resize")
        self._frames_owed = max(self._frames_owed + is_queued, _SETTLING_FRAMES)
        self._tooltip_at = perf_counter() + _TOOLTIP_S
        self._canvas.request_draw()

    def _poll(self) -> None:
        viewer, now = self._viewer, perf_counter()
        if self._interface.wants_to_quit and viewer.widget is None:
            self._canvas.close()
        if self._canvas.get_closed():
            return
        self._loop.call_later(_POLL_S, self._poll)
        self._watcher.follow(viewer.subject.files)
        if self._watcher.heard_something() or now - self._looked_at > _LOOK_AT_FILES_S:
            self._looked_at = now
            viewer.notice_edits()
        if now > self._tooltip_at:
            self._tooltip_at, self._frames_owed = math.inf, self._frames_owed + _SETTLING_FRAMES
        waits_for_time = viewer.is_playing and not viewer.seconds_busy
        is_new = viewer.picture is not self._picture or self._interface.message() != self._message
        if is_new or waits_for_time or self._frames_owed or viewer.is_due():
            self._canvas.request_draw()

    def _draw(self) -> None:
        viewer, now = self._viewer, perf_counter()
        seconds, self._drawn_at = now - self._drawn_at, now
        if viewer.is_playing:
            viewer.clock.advance(seconds)
        viewer.size = self._picture_pixels()
        viewer.update()
        if viewer.picture is not self._picture and viewer.picture:
            self._upload(viewer.picture)
        imgui.set_current_context(self._gui.imgui_context)
        imgui.get_io().delta_time = max(seconds, 1e-4)
        self._gui.render()
        viewer.update()  # What the panel has just set is drawn without waiting for a tick.

        self._message = self._interface.message()
        self._frames_owed = max(self._frames_owed - 1, self._interface.viewport.is_moving)
        if self._frames_owed:
            self._canvas.request_draw()
        if self._echo and (error := str(viewer.error or "")) != self._echoed:
            self._echoed = error
            print_error(f"error: {error}" if error else "The error is gone.")

    def _picture_pixels(self) -> tuple[int, int]:
        """The screen's own pixels, as far as a renderer draws that many."""
        width, height = self._interface.picture_size(self._canvas.get_logical_size())
        most = min(math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
        ratio = min(self._canvas.get_pixel_ratio(), 0.999 * most)
        return max(round(width * ratio), 1), max(round(height * ratio), 1)

    def _upload(self, picture: Picture) -> None:
        image = Image.fromarray(picture.frame.rgb).convert("RGBA")
        self._picture, extent = picture, (*image.size, 1)
        if self._texture is None or self._texture.size != extent:
            if self._texture_name is not None:
                self._gui.backend.unregister_texture(self._texture_name)
            self._texture = self._device.create_texture(
                size=extent, format="rgba8unorm", usage="COPY_DST|TEXTURE_BINDING"
            )
            self._texture_name = self._gui.backend.register_texture(self._texture.create_view())
        pixels, layout = image.tobytes(), {"bytes_per_row": 4 * image.width}
        self._device.queue.write_texture({"texture": self._texture}, pixels, layout, extent)
