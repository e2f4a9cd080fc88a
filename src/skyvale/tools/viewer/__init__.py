"""A live view of a sky or a scene, in a window or a notebook."""

from __future__ import annotations

import sys
from typing import Literal

from skyvale.core.extras import import_extra
from skyvale.core.files import FileName
from skyvale.scene.scene import Scene
from skyvale.tools.viewer.state import Viewer

__all__ = ["Viewer", "view"]


def view(
    subject: Scene | FileName | Viewer,
    size: tuple[int, int] | None = None,
    backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
    adapter: int | str | None = None,
) -> Viewer:
    """Show a scene, a file or a `Viewer`, with a panel of its uniforms. It follows every edit.

    In a notebook it returns at once, and the result displays as a widget. Anywhere else it
    returns when the window is closed, with the tuned values in the result's `material`. `size` is
    that of the window or widget, before the screen's scaling.
    """
    ipython = sys.modules.get("IPython")
    in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    extra, purpose = ("jupyter", "show a widget") if in_notebook else ("viewer", "open a window")
    own = ("anywidget", "simplejpeg") if in_notebook else ("glfw",)
    for module in ("imgui_bundle", "watchfiles", *own):
        import_extra(module, extra, purpose)
    from skyvale.tools.viewer.window import open_widget, run_window

    viewer = (
        subject
        if isinstance(subject, Viewer)
        else Viewer(subject, backend=backend, adapter=adapter)
    )
    if in_notebook:
        viewer.widget = open_widget(viewer, size or (960, 540))
    else:
        run_window(viewer, size or (1280, 720))
    return viewer
