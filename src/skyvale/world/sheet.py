"""A grid of heights in a texture, which a software driver reads ten times as fast as a buffer."""

from __future__ import annotations

from typing import Any

from skyvale.core.settings import Vector2
from skyvale.gpu import Commands, Texture
from skyvale.world.grid import grid_uniform

_SHEET = "world/sheet.wgsl"


class Sheet:
    """Four numbers a sample, the first of which is a height. Each step reads the `texture` and
    writes the next. `shared` are bindings for every kernel."""

    def __init__(
        self, commands: Commands, corner: Vector2, cell: float, sides: tuple[int, int], seed: int
    ) -> None:
        self.commands, self.cell, self.sides = commands, cell, sides
        self.grid = grid_uniform(corner, cell, sides, seed)
        self.shared: dict[str, Any] = {}
        self.texture, self._spare = (Texture(commands.gpu, sides, "rgba32float") for _ in range(2))

    def as_source(self) -> dict[str, Any]:
        """The bindings through which another sheet's kernel reads this one."""
        return {"source_sheet": self.texture, "source_grid": self.grid}

    def run(self, path: str, entry: str, **own: Any) -> None:
        kernel = self.commands.gpu.kernel(path, entry)
        own = {"grid": self.grid, "sheet": self.texture, "new_sheet": self._spare} | own
        self.commands.dispatch(kernel, self.sides, self.shared, **own)
        self.commands.settle()

    def step(self, path: str, entry: str, **own: Any) -> None:
        self.run(path, entry, **own)
        self.texture, self._spare = self._spare, self.texture

    def refine(self, coarse: Sheet) -> None:
        """Take a smooth surface through the samples of `coarse`."""
        self.step(_SHEET, "resample", **coarse.as_source())

    def cut_gullies(self, strength: float, *spacings_m: float) -> None:
        """Each spacing, of four samples or more, branches from the one before. A `strength` of 0.1
        gives rills, and 0.3 badlands."""
        for metres in spacings_m:
            self.step(_SHEET, "cut_gullies", scale={"metres": metres, "strength": strength})

    def meet(self, outer: Sheet, rim_m: float) -> None:
        """Fade the rim into the `outer` sheet."""
        rim = {"metres": rim_m, "strength": 1.0}
        self.step(_SHEET, "meet_source", scale=rim, **outer.as_source())
