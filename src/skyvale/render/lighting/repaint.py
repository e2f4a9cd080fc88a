"""Changing the colour of a whole view in place."""

from __future__ import annotations

from skyvale.gpu import Scope
from skyvale.render.frame.drawing import Drawing


def repaint(drawing: Drawing, own: Scope, entry: str) -> None:
    """Run a kernel that reads `color_before` and writes `color_out`.

    The result is copied back, since the water's mirror and multisampling know a view's own texture.
    """
    view, color = drawing.view, drawing.color
    drawing.run(
        own | Scope(color_before=color, color_out=view.spare), entry, view.size, hooked=True
    )
    back = Scope("render/lighting/repaint.wgsl", repainted=view.spare, color_out=color)
    drawing.run(back, "put_back", view.size)
