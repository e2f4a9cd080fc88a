"""A viewer without its window."""

from __future__ import annotations

import functools
import itertools
import operator
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import Any, Literal, Self

from skyvale.core.errors import FileError, SkyvaleError, brief, printable
from skyvale.core.files import FileName, existing_file
from skyvale.formats.godot.saving import save_material
from skyvale.formats.opening import load_scene
from skyvale.gpu.profile import profile_for
from skyvale.render.frame import Frame
from skyvale.render.renderer import Renderer
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.scene.sky import ShaderMaterial
from skyvale.tools.viewer.controls import Controls, material_of
from skyvale.tools.viewer.drawing import Picture, Shot, ShotRenderer
from skyvale.tools.viewer.pacing import Clock, Pace
from skyvale.tools.viewer.stages import apply_tuning, camera_name, has_world
from skyvale.tools.viewer.subjects import FileSubject, Loaded, SceneSubject, Subject, revisions

_REST_S = 0.3  # This long after the last change, the picture is drawn in full.


class Viewer:
    """Follows a file as it is saved, or a `Scene` as it is edited, and never changes either.

    `view` shows one in a window or a notebook; without that, `frame` gives its picture.

    Args:
        subject: A scene, or any file that `load_scene` takes. A file may be broken at first.
        size: The picture's width and height, until a window gives it its own.

    Attributes:
        controls: Its `Controls`: the stage, the sun, the wind, the lens and the rest.
        clock: Its `time`, `speed` and `paused`.
        widget: In a notebook, the widget that shows it.
    """

    def __init__(
        self,
        subject: Scene | FileName | Subject,
        size: tuple[int, int] = (1280, 720),
        backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
        adapter: int | str | None = None,
    ) -> None:
        self.subject = _subject_of(subject, backend=backend, adapter=adapter)
        self._load_error: SkyvaleError | None = None
        self._draw_error: SkyvaleError | None = None
        try:
            self.loaded = self.subject.load()
        except FileError as error:
            self.loaded, self._load_error = Loaded(Scene()), error
        self._renderer = Renderer(size, backend, adapter=adapter, live=True)
        self.adapter, self.size = self._renderer.adapter, self._renderer.size
        profile = profile_for(self.adapter)
        self.controls = Controls(
            stage="world" if has_world(self.loaded.scene) else "sky",
            quality=profile.viewer_quality,
        )
        self.clock = Clock()
        self.picture: Picture | None = None
        self.widget: Any = None
        self.on_finished: Callable[[], object] = lambda: None  # Called from the drawing thread.

        budget, first = profile.viewer_frame_seconds, dict(profile.viewer_first_scales)
        self._pace = functools.cache(lambda stage: Pace(budget, first.get(stage, 1.0)))
        self._shots = ShotRenderer(self._renderer, profile.viewer_rest_samples)
        self._worker = ThreadPoolExecutor(1, "skyvale viewer")
        self._job: Future[Picture | SkyvaleError] | None = None
        self._is_stale = self._is_reloading = self._is_draft = False
        self._asked: object = None
        self._asked_time = self._asked_at = 0.0
        self._before_job: tuple[object, float, bool] = (None, 0.0, False)
        self._material: tuple[tuple[object, object], ShaderMaterial | None] = ((None, None), None)
        self._saved = self.controls.tuned

    @property
    def error(self) -> SkyvaleError | None:
        """Why the picture is not of the latest save or setting, if it is not."""
        return self._load_error or self._draw_error

    @property
    def material(self) -> ShaderMaterial | None:
        """A copy of the sky's material, with the tuned values."""
        # By identity: an edit of a gradient may leave its texture's pixels as they were.
        key = self.loaded, self.controls.tuned
        if not all(map(operator.is_, self._material[0], key)):
            material = material_of(self.loaded.scene)
            if material := material and material.replace():
                apply_tuning(material, self.controls.tuned)
            self._material = key, material
        return self._material[1]

    @property
    def has_unsaved_values(self) -> bool:
        """Whether a uniform has been tuned since the last save."""
        return any(self._saved.get(name, ...) != v for name, v in self.controls.tuned.items())

    def tune(self, name: str, value: Any) -> None:
        """Set a uniform, as `ShaderMaterial.set_shader_parameter` does. It outlasts reloads."""
        material = self._required_material().replace()
        material.set_shader_parameter(name, value)
        self.controls.tuned = {**self.controls.tuned, name: material.get_shader_parameter(name)}

    def untune(self, name: str) -> None:
        """Give a uniform the value that it has in the scene again."""
        self.controls.tuned = {key: v for key, v in self.controls.tuned.items() if key != name}

    @property
    def camera(self) -> Camera | None:
        """The camera of this stage; `None` until it is drawn. Assign `None` for the scene's own."""
        name, picture = camera_name(self.loaded.scene, self.controls), self.picture
        chosen: Camera | None = getattr(self.controls, name)
        return chosen or (picture.own_camera(name) if picture else None)

    @camera.setter
    def camera(self, camera: Camera | None) -> None:
        setattr(self.controls, camera_name(self.loaded.scene, self.controls), camera)

    def frame(self) -> Frame:
        """Take in any edits, and wait for the full picture. After a broken one, see `error`."""
        self._finish_job()
        self.notice_edits()
        while self._is_stale or self._is_outdated() or self._is_draft:
            self._start_job(draft=False)
            self._finish_job()
        if self.picture is None:
            raise self.error or SkyvaleError("nothing has been drawn")
        return self.picture.frame

    def save_material(self, path: FileName, *, update: bool = False) -> None:
        """Write the tuned material for Godot, as `skyvale.save_material` does."""
        save_material(self._required_material(), path, update=update)
        self._saved = self.controls.tuned

    def save_scene(self, path: FileName) -> None:
        """Write this view as a new file.

        A .toml has all of it. A .tscn, for Godot, has the sky, the suns, the tone mapping and the
        camera.
        """
        if os.path.lexists(path):
            raise SkyvaleError(printable(f"cannot save {path}: it exists; choose another name"))
        shot = Shot(self.loaded, self.controls.replace(), self.clock.time, self.size)
        self._worker.submit(self._shots.save_scene, shot, Path(path)).result()
        self._saved = self.controls.tuned

    def save_still(
        self, path: FileName | None = None, height: int | None = None, samples: int = 16
    ) -> Future[Path]:
        """Start drawing this view at high quality, `samples` times a pixel, for `Frame.save`.

        By default it has the picture's `height`, and a new numbered name in the current folder.
        """
        width, own_height = self.size
        size = (max(round(width * height / own_height), 1), height) if height else self.size
        shot = Shot(self.loaded, self.controls.replace(quality="high"), self.clock.time, size)
        stem = self.subject.path.stem if self.subject.path else "skyvale"
        return self._worker.submit(
            lambda: self._shots.save_still(shot, Path(path or unused(f"{stem}.png")), samples)
        )

    def close(self) -> None:
        """Close its widget, finish the stills that are being drawn, and free the adapter."""
        if self.widget is not None:
            widget, self.widget = self.widget, None
            widget.close()
        self._worker.shutdown()
        self._renderer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if self.widget is None:
            return {"image/png": self.frame()._repr_png_()}
        return self.widget._repr_mimebundle_(**options)

    # What a window calls. None of it waits.

    def notice_edits(self) -> None:
        """See whether the subject has changed. If so, the next `update` reads it again."""
        if not self._is_reloading:
            self._is_stale = self._is_stale or self.subject.has_changed()

    def reload(self) -> None:
        """Read the subject again, edited or not."""
        self._is_stale = True

    def is_due(self) -> bool:
        """Whether `update` has anything to do."""
        if self._job:
            return self._job.done()
        is_rested = self._is_draft and perf_counter() - self._asked_at > _REST_S
        return self._is_stale or self._is_outdated() or is_rested

    @property
    def is_playing(self) -> bool:
        """Whether time alone changes the picture."""
        runs = not self.clock.paused and self.clock.speed != 0
        return runs and self.picture is not None and self.picture.moves

    @property
    def seconds_busy(self) -> float:
        """How long the picture under way has taken so far."""
        return perf_counter() - self._asked_at if self._job else 0.0

    def update(self) -> None:
        """Take a finished picture, and start the next if it would differ."""
        if self._job and self._job.done():
            self._finish_job()
        if self._job is None and self.is_due():
            self._start_job(draft=self._is_stale or self._is_outdated())

    def _is_outdated(self) -> bool:
        moves = self.picture is not None and self.picture.moves
        return self._asked != self._wanted() or (moves and self._asked_time != self.clock.time)

    def _wanted(self) -> object:
        return list(revisions(self.controls)), self.size

    def _start_job(self, draft: bool) -> None:
        controls = self.controls.replace()
        self._before_job = self._asked, self._asked_time, self._is_draft
        scale = (controls.render_scale or self._pace(controls.stage).scale) if draft else 1.0
        shot = Shot(self.loaded, controls, self.clock.time, self.size, scale, draft)
        self._asked, self._asked_time, self._asked_at = self._wanted(), shot.time, perf_counter()
        self._is_reloading, self._is_stale, self._is_draft = self._is_stale, False, draft
        if self._is_reloading:
            self._job = self._worker.submit(self._shots.reload, self.subject, shot)
        else:
            self._job = self._worker.submit(self._shots.draw, shot)
        self._job.add_done_callback(lambda _: self.on_finished())

    def _finish_job(self) -> None:
        if self._job is None:
            return
        result, reloaded = self._job.result(), self._is_reloading
        self._job, self._is_reloading = None, False
        if isinstance(result, SkyvaleError):
            if reloaded:
                self._load_error = result
                self._asked, self._asked_time, self._is_draft = self._before_job
            else:
                self._draw_error, self._is_draft = result, False
            return
        shot = result.shot
        if reloaded:
            is_current = self._asked == self._wanted()
            self.controls.yield_to(shot.loaded.scene, self.loaded.scene)
            self.loaded, self._load_error = shot.loaded, None
            self._asked = self._wanted() if is_current else None
        elif shot.draft and shot.controls.render_scale is None:
            self._pace(shot.controls.stage).record(result.seconds)
        self.picture, self._draw_error = result, None
        if shot.draft and not self.is_playing:
            self._asked_at = perf_counter()  # The rest begins when the draft shows.

    def _required_material(self) -> ShaderMaterial:
        if self.material is None:
            raise self._load_error or SkyvaleError("the scene has no sky material")
        return self.material


def unused(path: FileName) -> Path:
    """`path`, or if that is taken, the first such name with a number that is not."""
    path = Path(path)
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def _subject_of(subject: Scene | FileName | Subject, **adapter: Any) -> Subject:
    if isinstance(subject, Scene):
        return SceneSubject(subject)
    if isinstance(subject, str | os.PathLike):
        existing_file(subject)
        path = Path(subject)
        return FileSubject(path, functools.partial(load_scene, path.absolute(), **adapter))
    if isinstance(subject, FileSubject | SceneSubject):
        return subject
    raise SkyvaleError(f"a viewer shows a Scene or a file, not {brief(subject)}")
