"""The notebook's widget, with the browser's part played through its messages."""

import asyncio
import importlib.util
import io
import types

import numpy as np
from PIL import Image
from tools.viewer.viewing import PATIENCE_S, require

import skyvale as sv


def test_the_widget_sends_pictures_and_follows_the_scene(folder, monkeypatch):
    require(importlib.util.find_spec("anywidget"), "the jupyter extra")
    importlib.import_module("rendercanvas.anywidget")  # Before there seems to be a kernel.
    monkeypatch.setattr("IPython.get_ipython", lambda: types.SimpleNamespace(kernel=None))
    scene = sv.load_scene("flat.gdshader")

    async def notebook():
        with sv.view(scene) as viewer:
            widget, pictures = viewer.widget, asyncio.Queue()
            assert "application/vnd.jupyter.widget-view+json" in viewer._repr_mimebundle_()[0]
            widget.send = lambda *message: pictures.put_nowait(message)
            widget._handle_custom_msg(
                {"type": "resize", "pwidth": 500, "pheight": 300, "ratio": 1}, []
            )
            widget._has_visible_views = True

            async def shows(color):
                while True:
                    header, (data,) = await pictures.get()
                    widget._frame_feedback = {**header, "localtime": header["timestamp"]}
                    seen = Image.open(io.BytesIO(data)).convert("RGB").getpixel((50, 50))
                    if np.abs(np.subtract(seen, color)).max() < 8:
                        return

            await shows((137, 188, 0))
            scene.environment.sky.material.set_shader_parameter("red", 1.0)
            await shows((255, 188, 0))
        return widget

    assert asyncio.run(asyncio.wait_for(notebook(), PATIENCE_S)).get_closed()


def test_a_viewer_without_a_widget_displays_its_picture(viewer):
    shown = Image.open(io.BytesIO(viewer._repr_mimebundle_()["image/png"]))
    assert np.array_equal(shown, viewer.frame().rgb)
