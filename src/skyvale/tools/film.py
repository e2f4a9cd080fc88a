"""Many frames of one scene, as a video or as numbered pictures."""

from __future__ import annotations

import contextlib
import functools
import itertools
import pickle
import secrets
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import (
    FileName,
    check_sequence,
    check_writable,
    checked_path,
    keeping,
    numbered,
    replacing,
    write_whole,
)
from skyvale.core.settings import (
    Array,
    checked_argument,
    function,
    instance_of,
    integer,
    number,
    optional,
)
from skyvale.formats.images.writing import check_alpha, exr_bytes, picture_bytes
from skyvale.formats.video.mp4 import import_av, mp4_planes, writing_mp4
from skyvale.formats.video.webp import MOST_WEBP_FPS, writing_webp
from skyvale.render.frame import Frame
from skyvale.render.frame.history import LEAD_FRAMES, RENEWAL_FRAMES
from skyvale.render.frame.options import Options
from skyvale.render.renderer import Renderer
from skyvale.scene.camera import Shutter, shutter_seconds
from skyvale.scene.scene import Scene
from skyvale.tools.workers import spread
from skyvale.tools.workers.processes import until_stopped
from skyvale.world.animation import duration_of

Update = Callable[[Scene, float], object]

FILM_SUFFIXES = (".mp4", ".webp", ".png", ".jpg", ".jpeg", ".exr")
MOST_FRAMES = 10_000_000
_WEBP_QUALITY = 85
_BATCH_FRAMES = 8


def save_film(
    scene: Scene,
    path: FileName,
    frames: int | None = None,
    fps: float = 60.0,
    *,
    start: float = 0.0,
    update: Update | None = None,
    shutter_angle: float | None = None,
    crf: float = 18.0,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: spread.Progress | None = None,
    **settings: Any,
) -> None:
    """Draw frames at `start + k / fps`, and encode them meanwhile. A file is whole or not there.

    Args:
        path: A .mp4 or .webp film; or a .png, .jpg or .exr, whose name gets each frame's number.
        frames: How many. By default, until the scene's `camera_path`, `hours` and
            `keyframes` end.
        update: Called as `update(scene, time)` before each frame. With workers it is pickled, and
            must set everything from `time` alone.
        shutter_angle: The degrees of each frame for which the shutter is open, in place of the
            camera's own `shutter.seconds`. Films are shot at 180.
        crf: An MP4's quality, from 1, the best and largest, to 51.
        executor: Any `concurrent.futures` executor, whose workers then draw the frames.
        workers: How many `executor` has; without one, how many processes to start.
        progress: Called with the frames written and the frames in all.
        settings: Those of a `Renderer`, such as `size` and `quality`.
    """
    checked_argument("scene", instance_of(Scene), scene)
    options = Options().replace(
        **{k: settings[k] for k in settings.keys() - {"backend", "adapter"}}
    )
    check_film(path, fps, options.transparent)
    start = checked_argument("start", number(), start)
    checked_argument("update", optional(function), update)
    checked_argument("progress", optional(function), progress)
    crf = checked_argument("crf", number(1.0, 51.0), crf)
    if frames is None:
        frames = round((duration_of(scene) / (options.time_scale or 1.0) - start) * fps)
        if frames < 1:
            raise SkyvaleError("say how many frames to draw: nothing in the scene moves to an end")
    frames = checked_argument("frames", integer(1, MOST_FRAMES), frames)
    suffix = Path(path).suffix.lower()
    settings["outputs"] = ("linear",) if suffix == ".exr" else ()
    exposure = None if shutter_angle is None else shutter_seconds(shutter_angle, fps)
    job = _FilmJob(settings, suffix, start, fps, update, exposure)
    if spread.check_workers(executor, workers):
        encoded = _from_workers(job, scene, frames, options.size, executor, workers)
    else:
        encoded = _from_here(job, scene, frames)
    with (
        keeping(scene.sources),
        contextlib.closing(encoded),
        _writing(Path(path), frames, options, fps, crf) as append,
        # On a thread of its own, x264 takes one frame while the next is drawn.
        contextlib.closing(
            spread.on_threads((functools.partial(append, each) for each in encoded), most=1)
        ) as written,
    ):
        for done, _ in enumerate(written, 1):
            if progress:
                progress(done, frames)


def check_film(path: FileName, fps: float, transparent: bool) -> None:
    """Refuse a film that could not be written, before any of it is drawn."""
    suffix = checked_path("path", path).suffix.lower()
    if suffix not in FILM_SUFFIXES:
        raise SkyvaleError(f"cannot write {path}: a film is one of {' '.join(FILM_SUFFIXES)}")
    checked_argument("fps", number(0.01, MOST_WEBP_FPS if suffix == ".webp" else 1000.0), fps)
    check_alpha(path, transparent)
    if suffix == ".mp4":
        import_av()
    check_writable(path)


@dataclass(frozen=True)
class _FilmJob:
    """All but the scene that a worker needs to know."""

    settings: dict[str, Any]
    suffix: str
    start: float
    fps: float
    update: Update | None
    exposure: float | None

    @property
    def is_temporal(self) -> bool:
        return Options(antialiasing=self.settings.get("antialiasing", "fxaa")).is_temporal

    def encoders(
        self, renderer: Renderer, scene: Scene, numbers: range
    ) -> Iterator[spread.Task[Any]]:
        """Draws those frames, and gives for each the work of encoding it."""
        # One frame more than the history's lead gives that its true motion.
        first = max(numbers.start - LEAD_FRAMES - 1, 0) if self.is_temporal else numbers.start
        times = (self.start + number / self.fps for number in range(first, numbers.stop))
        frames = renderer.frames_at(*self._filmed(scene, times), lead_in=1 / self.fps, first=first)
        for frame in itertools.islice(frames, numbers.start - first, None):
            yield functools.partial(_ENCODERS[self.suffix], self._pixels(frame))

    def _filmed(
        self, scene: Scene, times: Iterator[float]
    ) -> tuple[Scene, Iterator[float], Update | None]:
        """With an `exposure`, a copy is drawn that follows the user's scene and has the shutter."""
        if self.exposure is None:
            return scene, times, self.update

        def follow(copy: Scene, time: float | None = None) -> None:
            if self.update and time is not None:
                self.update(scene, time)
            vars(copy).update(vars(scene))
            shutter = (scene.camera.shutter or Shutter()).replace(seconds=self.exposure)
            copy.camera = scene.camera.replace(shutter=shutter)

        follow(copy := scene.replace())
        return copy, times, follow

    def _pixels(self, frame: Frame) -> Array:
        transparent = bool(self.settings.get("transparent"))
        if self.suffix == ".exr":
            return frame.linear[..., : 3 + transparent]
        return frame.rgba if transparent else frame.rgb


_ENCODERS: dict[str, Callable[[Array], Any]] = {
    **{suffix: functools.partial(picture_bytes, suffix=suffix) for suffix in FILM_SUFFIXES},
    ".webp": functools.partial(picture_bytes, suffix=".webp", quality=_WEBP_QUALITY),
    ".mp4": mp4_planes,
    ".exr": exr_bytes,
}


def _from_here(job: _FilmJob, scene: Scene, frames: int) -> Generator[Any, None, None]:
    with Renderer(**job.settings) as renderer:
        yield from spread.on_threads(job.encoders(renderer, scene, range(frames)))


def _from_workers(
    job: _FilmJob,
    scene: Scene,
    frames: int,
    size: tuple[int, int],
    executor: Executor | None,
    workers: int | None,
) -> Generator[Any, None, None]:
    """The scene is large, so it goes only to workers that turn out to lack it."""
    pickled = pickle.dumps(scene, pickle.HIGHEST_PROTOCOL)
    key = secrets.token_hex(16)
    step = RENEWAL_FRAMES if job.is_temporal else spread.batch_length(size, _BATCH_FRAMES)
    tasks = (
        functools.partial(_draw_batch, job, range(first, min(first + step, frames)), key)
        for first in range(0, frames, step)
    )
    batches: Generator[list[Any], None, None] = spread.on_workers(
        executor, workers, tasks, lambda task: functools.partial(task, pickled)
    )
    with contextlib.closing(batches):
        yield from itertools.chain.from_iterable(batches)


def _draw_batch(job: _FilmJob, numbers: range, key: str, pickled: bytes = b"") -> list[Any] | None:
    scene = spread.worker_keeps(key, lambda: pickle.loads(pickled) if pickled else None)
    if scene is None:
        return None
    encoders = job.encoders(spread.worker_renderer(job.settings), scene, numbers)
    return [encode() for encode in until_stopped(encoders)]


@contextlib.contextmanager
def _writing(
    path: Path, frames: int, options: Options, fps: float, crf: float
) -> Iterator[Callable[[Any], None]]:
    suffix, numbers = path.suffix.lower(), itertools.count()
    if suffix == ".mp4":
        with replacing(path) as draft, writing_mp4(draft, options.size, fps, crf) as append:
            yield append
    elif suffix == ".webp":
        with (
            replacing(path) as draft,
            writing_webp(draft, options.size, fps, options.transparent) as append_still,
        ):
            yield append_still
    else:
        check_sequence(path, frames)
        yield lambda data: write_whole(numbered(path, next(numbers), frames), data)
