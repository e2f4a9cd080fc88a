"""The effects between scene light and display light, which all run inside one kernel."""

from __future__ import annotations

from skyvale.gpu import Scope, Threads
from skyvale.gpu.scope import Value
from skyvale.render.frame.drawing import Drawing

FOLDER = "render/post/"


class Chain:
    """One picture's effects so far. Each adds to `scope` a hook of develop.wgsl."""

    def __init__(self, drawing: Drawing, scope: Scope, wraps: bool = False) -> None:
        self.wraps = wraps
        self.gpu, self.commands = drawing.gpu, drawing.commands
        self.light, self.scratch = drawing.color, drawing.view.scratch
        sampler = self.gpu.sampler(address_mode_u="repeat") if wraps else self.gpu.sampler()
        self.scope = scope | Scope(scene_light=self.light, linear_clamp=sampler)

    def run(self, file: str, entry: str, threads: Threads, **own: Value) -> None:
        """A kernel that sees the effects so far."""
        scope = self.scope | Scope(FOLDER + file, **own)
        self.commands.dispatch(scope.kernel(self.gpu, entry), threads, scope)

    def run_alone(self, file: str, entry: str, threads: Threads, **own: Value) -> None:
        """One that calls none of them, and so is compiled once for all."""
        scope = Scope(FOLDER + file, **own)
        self.commands.dispatch(scope.kernel(self.gpu, entry), threads, self.scope | scope)
