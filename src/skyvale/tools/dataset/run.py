"""Drawing a data set's missing samples into its folder."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import json
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import DRAFTS, FileName, checked_path, write_whole
from skyvale.core.settings import checked_argument, function, instance_of, integer, one_of, optional
from skyvale.core.version import __version__
from skyvale.gpu.adapters import BACKENDS
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.moment import Moment
from skyvale.render.renderer import Renderer
from skyvale.render.sensors.aovs import AOVS
from skyvale.scene.camera import opencv_matrices
from skyvale.tools.dataset import formats
from skyvale.tools.dataset.formats import Files
from skyvale.tools.dataset.variety import MOST_SAMPLES, Dataset, Location, Shot
from skyvale.tools.workers import spread
from skyvale.tools.workers.processes import until_stopped

Samples = Generator[spread.Task[Files], None, None]

_FORMAT = 1
_MANIFEST, _LOCK = "dataset.json", ".lock"
_BATCH_SAMPLES = 10


def save_dataset(
    folder: FileName,
    count: int,
    dataset: Dataset | None = None,
    *,
    backend: Literal["vulkan", "metal", "d3d12", "gl"] | None = None,
    adapter: int | str | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: spread.Progress | None = None,
) -> int:
    """Write those of the first `count` samples that `folder` lacks, and say how many that was.

    However a run is stopped, resumed, extended or spread, one kind of adapter gives the same
    bytes. A folder that holds anything else, or a run of other settings, is refused.

    Args:
        executor: Any `concurrent.futures` executor, whose workers then draw the samples.
        workers: How many `executor` has; without one, how many processes to start.
        progress: Called with the samples that the folder has, and `count`.
    """
    count = int(checked_argument("count", integer(1, MOST_SAMPLES), count))
    dataset = checked_argument("dataset", optional(instance_of(Dataset)), dataset) or Dataset()
    backend = checked_argument("backend", optional(one_of(*BACKENDS.values())), backend)
    report = checked_argument("progress", optional(function), progress) or (lambda *_: None)
    is_spread, top = spread.check_workers(executor, workers), checked_path("folder", folder)
    settings = {name: getattr(dataset, name) for name in ("size", "quality", "antialiasing")}
    settings |= {"backend": backend, "adapter": adapter}
    manifest = {"format": _FORMAT, "skyvale": __version__, "backend": backend}
    manifest |= {**dataclasses.asdict(dataset), "labels": label_names()}
    with _claimed(top, formats.json_bytes(manifest)) as there:
        whole = {index for index in there if index < count and formats.is_whole(top, index)}
        missing = (index for index in range(count) if index not in whole)
        valleys = itertools.groupby(missing, lambda index: index // dataset.samples_per_valley)
        if is_spread:
            samples = _from_workers(top, dataset, settings, valleys, executor, workers)
        else:
            samples = _from_here(dataset, settings, ((n, list(own)) for n, own in valleys))
        report(len(whole), count)
        written = spread.on_threads(functools.partial(_write, top, sample) for sample in samples)
        with contextlib.closing(samples), contextlib.closing(written):
            for done, _ in enumerate(written, len(whole) + 1):
                report(done, count)
    return count - len(whole)


@contextlib.contextmanager
def _claimed(top: Path, manifest: bytes) -> Iterator[list[int]]:
    """Have the folder for one run of these settings. It gives the samples that seem to be there."""
    from filelock import FileLock, Timeout

    with contextlib.ExitStack() as stack:
        try:
            top.mkdir(parents=True, exist_ok=True)
            names = [path.name for path in top.iterdir() if not path.name.startswith(".")]
            if names and _MANIFEST not in names:
                raise SkyvaleError(f"{top} holds other files; choose a new or empty folder")
            stack.enter_context(FileLock(top / _LOCK).acquire(blocking=False))
            metas = (top / formats.META).glob("*.json")
            there = [int(path.stem) for path in metas if path.stem.isdecimal()]
            if names:
                _refuse_others(top, manifest, has_samples=bool(there))
            write_whole(top / _MANIFEST, manifest)
            for kind in (*formats.KINDS, formats.META):
                (top / kind).mkdir(exist_ok=True)
            _remove_drafts(top)
        except Timeout:
            raise SkyvaleError(f"another run is writing into {top}") from None
        except OSError as error:
            raise SkyvaleError(f"cannot write into {top}: {reason_of(error)}") from None
        stack.callback(_remove_drafts, top)
        yield there


def _remove_drafts(top: Path) -> None:
    """Those of a run that was killed, or of a worker that died."""
    for place in (top, *(top / kind for kind in (*formats.KINDS, formats.META))):
        for draft in place.glob(DRAFTS):
            with contextlib.suppress(OSError):
                draft.unlink()


def _refuse_others(top: Path, manifest: bytes, has_samples: bool) -> None:
    try:
        held = json.loads((top / _MANIFEST).read_bytes())
        held["skyvale"]
    except (ValueError, LookupError, TypeError):
        raise SkyvaleError(f"{top / _MANIFEST} is damaged, or is not skyvale's") from None
    wanted = json.loads(manifest)
    del wanted["labels"]  # They are no setting: new classes only follow the old ones.
    differences = [
        f"{key} {json.dumps(held.get(key))}, not {json.dumps(value)}"
        for key, value in wanted.items()
        if held.get(key) != value
    ]
    if differences and has_samples:
        raise SkyvaleError(
            f"{top} was begun with {'; '.join(differences)}. Use the same, or another folder"
        )


def _write(top: Path, sample: spread.Task[Files]) -> Files:
    """It gives the files that are left to write: none."""
    for name, data in sample().items():
        write_whole(top / name, data)
    return {}


def _from_here(
    dataset: Dataset, settings: dict[str, Any], valleys: Iterator[tuple[int, list[int]]]
) -> Samples:
    """While one valley is drawn, the next is made."""
    with ThreadPoolExecutor(1) as builder, Renderer(**settings) as renderer:
        locate = functools.partial(Location, dataset, adapter=renderer.adapter.index)
        ordered = ((builder.submit(locate, n), own) for n, own in valleys)
        coming = next(ordered, None)
        while coming:
            (location, indices), coming = coming, next(ordered, None)
            for index in indices:
                yield _draw(renderer, index, location.result().shot(index))


def _from_workers(
    top: Path,
    dataset: Dataset,
    settings: dict[str, Any],
    valleys: Iterable[tuple[int, Iterator[int]]],
    executor: Executor | None,
    workers: int | None,
) -> Samples:
    """Processes of our own share the disk, and write much faster than a pipe could carry."""
    shared = None if executor else top.absolute()

    def tasks() -> Iterator[spread.Task[list[Files]]]:
        length = spread.batch_length(dataset.size, _BATCH_SAMPLES)
        for number, indices in valleys:
            while batch := list(itertools.islice(indices, length)):
                yield functools.partial(_draw_batch, dataset, settings, number, batch, shared)

    with contextlib.closing(spread.on_workers(executor, workers, tasks())) as batches:
        yield from (files.copy for batch in batches for files in batch)


def _draw_batch(
    dataset: Dataset, settings: dict[str, Any], number: int, indices: list[int], top: Path | None
) -> list[Files]:
    renderer = spread.worker_renderer(settings)
    adapter = renderer.adapter.index
    location = spread.worker_keeps(
        (dataset, number, adapter), lambda: Location(dataset, number, adapter=adapter)
    )
    assert location is not None
    samples = (_draw(renderer, n, location.shot(n)) for n in until_stopped(indices))
    tasks = (functools.partial(_write, top, sample) if top else sample for sample in samples)
    return list(spread.on_threads(tasks))


def _draw(renderer: Renderer, index: int, shot: Shot) -> spread.Task[Files]:
    """Draws a sample, and gives the work of encoding it."""
    scene, size = shot.scene, renderer.size
    # Measured from the next moment, flow is the opposite of what leads there.
    renderer.options.outputs = tuple(AOVS)
    frame = renderer.submit(scene, shot.time, Moment(shot.next_camera, shot.next_time))
    renderer.options.outputs = ()
    later = renderer.submit(scene.replace(camera=shot.next_camera), shot.next_time)
    arrays = {name: getattr(frame, name) for name in ("rgb", *AOVS)} | {"next_rgb": later.rgb}
    intrinsics, world_to_camera = opencv_matrices(scene.camera, size)
    facts = {
        **shot.conditions,
        "sun_direction": scene.suns[0].unit_direction,
        "time": shot.time,
        "next_time": shot.next_time,
        "intrinsics": intrinsics.tolist(),
        "world_to_camera": world_to_camera.tolist(),
        "next_world_to_camera": opencv_matrices(shot.next_camera, size)[1].tolist(),
        "adapter": str(renderer.adapter),
    }
    return lambda: formats.sample_files(index, arrays | {"flow": -arrays["flow"]}, facts)
