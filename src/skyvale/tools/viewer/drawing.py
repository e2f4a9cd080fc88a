"""The slow work, which runs beside the window's thread: loading and drawing."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from skyvale.core.errors import SkyvaleError, printable
from skyvale.core.files import keeping, suffix_of
from skyvale.formats.godot.stage import STAGE_SUFFIX, save_stage
from skyvale.formats.toml.writer import save_scene
from skyvale.render.frame import Frame
from skyvale.render.renderer import Renderer
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.tools.viewer.controls import Controls
from skyvale.tools.viewer.stages import Stages, camera_name, moves
from skyvale.tools.viewer.subjects import Loaded, Subject
from skyvale.world.animation import duration_of

_SECONDS_BETWEEN_TIMINGS = 1.0
_LEAST_GATHERED = 0.5  # The render scale below which a history adds little.


class Shot(NamedTuple):
    """A picture to draw. A `draft` may be smaller, and its light may lag the sky."""

    loaded: Loaded
    controls: Controls
    time: float
    size: tuple[int, int]
    scale: float = 1.0
    draft: bool = False


class Picture(NamedTuple):
    """A drawn shot, with the staged `scene` that it shows, and the `seconds` that it took."""

    shot: Shot
    scene: Scene
    frame: Frame
    moves: bool
    seconds: float
    pass_times: Mapping[str, float]

    def own_camera(self, name: str) -> Camera | None:
        """The camera that the control `name` would replace, if the picture was taken with it."""
        scene, controls = self.shot.loaded.scene, self.shot.controls
        is_own = camera_name(scene, controls) == name and getattr(controls, name) is None
        return self.scene.camera if is_own else None


class ShotRenderer:
    """One thread at a time uses it. Whatever goes wrong comes back as a `SkyvaleError`."""

    def __init__(self, renderer: Renderer, rest_samples: int) -> None:
        self._renderer, self._rest_samples = renderer, rest_samples
        self._stages = Stages(renderer.adapter.index)
        self._pass_times: Mapping[str, float] = {}
        self._timed_at = 0.0

    def reload(self, subject: Subject, shot: Shot) -> Picture | SkyvaleError:
        """The shot, of the subject as it is now. A sky counts as good only once it has drawn."""
        try:
            loaded = subject.load()
        except Exception as error:
            return _survived(error)
        shot.controls.yield_to(loaded.scene, shot.loaded.scene)
        return self.draw(shot._replace(loaded=loaded))

    def draw(self, shot: Shot) -> Picture | SkyvaleError:
        try:
            scene = self._set_up(shot)
            self._time_passes(shot, scene)
            began = perf_counter()
            frame = self._renderer.render(scene, shot.time)
        except Exception as error:
            return _survived(error)
        animated = duration_of(shot.loaded.scene) > 0 or moves(scene, shot.controls)
        return Picture(shot, scene, frame, animated, perf_counter() - began, self._pass_times)

    def save_still(self, shot: Shot, path: Path, samples: int) -> Path:
        scene = self._set_up(shot, samples)
        with keeping((*shot.loaded.scene.sources, *scene.sources)):
            self._renderer.render(scene, shot.time).save(path)
        return path

    def save_scene(self, shot: Shot, path: Path) -> None:
        save = save_stage if suffix_of(path) == STAGE_SUFFIX else save_scene
        save(self._set_up(shot), path)

    def _set_up(self, shot: Shot, samples: int | None = None) -> Scene:
        options, controls = self._renderer.options, shot.controls
        # A world is gathered over time. Without one, and below half size, the window stretches the
        # picture for nothing: on a software driver, enlarging takes longer than a whole sky.
        is_world = controls.stage == "world" and not controls.debug
        gathers = is_world and shot.draft and samples is None
        shown = min(shot.scale / _LEAST_GATHERED, 1.0) if gathers else shot.scale
        width, height = (max(round(side * shown), 1) for side in shot.size)
        samples = samples or (self._rest_samples if is_world and not shot.draft else 1)
        options.size, options.render_scale = (width, height), shot.scale / shown
        options.live, options.quality, options.supersample = shot.draft, controls.quality, samples
        options.antialiasing = "temporal" if gathers else "fxaa" if samples == 1 else "none"
        options.debug, options.debug_roughness = controls.debug, controls.roughness
        return self._stages.compose(shot.loaded.scene, controls, shot.time, options.size)

    def _time_passes(self, shot: Shot, scene: Scene) -> None:
        """It costs a frame, so a moving picture is timed only now and then."""
        if not shot.controls.times_passes:
            self._pass_times = {}
        elif not shot.draft or perf_counter() - self._timed_at > _SECONDS_BETWEEN_TIMINGS:
            self._pass_times = self._renderer.time_passes(scene, shot.time)
            self._timed_at = perf_counter()


def _survived(error: Exception) -> SkyvaleError:
    """Even a fault of ours must not close the window on values that are not saved yet."""
    if isinstance(error, SkyvaleError):
        return error
    logging.getLogger("skyvale").error("a fault in skyvale itself", exc_info=error)
    return SkyvaleError(printable(f"a fault in skyvale itself: {error!r:.400}"))
