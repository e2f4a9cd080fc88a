"""All that the drawing of a frame may depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from skyvale.core.settings import Settings
from skyvale.gpu import Commands, Uniform
from skyvale.render.frame.options import Options
from skyvale.scene.environment import Environment
from skyvale.scene.sky import Sky

T = TypeVar("T")


class Plan:
    """Frames with equal plans take the same commands, so those are recorded once and repeated.

    Hence it has no scene, camera or time. They reach the drawing through uniforms, in `resources`
    or given to `vary`. Whatever else a stage keeps for its drawing must be given to `note`.

    Attributes:
        resources: Bindings for the whole frame, by their WGSL names.
        hooks: WGSL files whose functions replace the `@default` ones of `common/`.
        checks: Run when the frame is first read; they raise what the GPU found wrong.
        begun: The `resources` of each view that was drawn.
    """

    def __init__(
        self,
        commands: Commands,
        options: Options,
        environment: Environment,
        light_count: int,
        has_terrain: bool,
    ) -> None:
        self.gpu, self.commands, self.options = commands.gpu, commands, options
        self.environment, self.light_count, self.has_terrain = environment, light_count, has_terrain
        self.resources: dict[str, Any] = {}
        self.hooks: tuple[str, ...] = ()
        self.checks: list[Callable[[], None]] = []
        self.begun: list[dict[str, Any]] = []
        self._notes: list[Hashable] = [options.revision, light_count, has_terrain]
        self._varying: list[Uniform] = []
        self._note_revisions(environment)

    def add_hook(self, path: str) -> None:
        self.hooks += (path,)

    def note(self, *facts: Hashable) -> None:
        """The drawing is recorded afresh when one of these changes."""
        self._notes.append(facts)

    def vary(self, uniform: Uniform) -> Uniform:
        """Let a new uniform, which is not in `resources`, differ from one frame to the next."""
        self._notes.append(uniform.key)
        self._varying.append(uniform)
        return uniform

    def draw(self, record: Callable[[Plan], T]) -> T:
        """Record the commands of `record`, or repeat them and its result from an equal plan."""
        bound = self.resources.values()
        key = self.hooks, *self._notes, *self.resources, *[each.key for each in bound]
        varying = self._varying + [each for each in bound if type(each) is Uniform]
        return self.commands.repeat(key, varying, lambda: record(self))

    def _note_revisions(self, settings: Settings) -> None:
        self._notes.append(settings.revision)
        for part in vars(settings).values():
            if isinstance(part, Settings) and type(part) is not Sky:  # It notes its own.
                self._note_revisions(part)
