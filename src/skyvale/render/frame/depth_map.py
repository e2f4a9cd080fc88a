"""The stage of a view that draws only depths, as a shadow map does."""

from __future__ import annotations

from skyvale.gpu import Buffer, Scope
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.view import Stage


class DepthMap(Stage):
    """One of several maps that lie in one buffer of `depths`, which the first clears.

    Attributes:
        scope: What the solids need to be culled for it, besides its `View`.
        shows: The name of the only solids to draw, if not all that its kind of view has.
    """

    depths: Buffer
    is_first: bool
    scope: Scope | None = None
    shows: str | None = None

    def record(self, drawing: Drawing) -> None:
        if self.is_first:
            drawing.commands.clear(self.depths)
        if self.scope is not None:
            drawing.scope |= self.scope
        if self.shows:
            drawing.solids = [each for each in drawing.solids if each.name == self.shows]
        drawing.rasterize(self.depths, None)
