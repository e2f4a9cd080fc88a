"""Drawing a data set's missing samples into its folder."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import DRAFTS, FileName, checked_path, write_whole
from skyvale.core.settings import (
    checked_argument,
    flag,
    function,
    instance_of,
    integer,
    one_of,
    optional,
)
from skyvale.core.version import __version__
from skyvale.gpu.adapters import BACKENDS, choose_adapter
from skyvale.render.renderer import Renderer
from skyvale.tools.dataset import coco, drawing, formats
from skyvale.tools.dataset.choices import described
from skyvale.tools.dataset.conditions import recipe_for
from skyvale.tools.dataset.formats import Files
from skyvale.tools.dataset.settings import Dataset
from skyvale.tools.dataset.variety import MOST_SAMPLES, Location, location_of, samples_a_land
from skyvale.tools.workers import spread
from skyvale.tools.workers.processes import until_stopped

Samples = Generator[spread.Task[Files], None, None]

_FORMAT = 2
_MANIFEST, _LOCK = "dataset.json", ".lock"
_BATCH_SAMPLES = 10  # That an executor's worker sends back at once.
_MOST_IN_A_TASK = 100  # Of a worker that writes them itself. It makes a land for each task.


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
    yolo: bool = False,
) -> int:
    """Write those of the first `count` samples that `folder` lacks, and say how many that was.

    However a run is stopped, resumed, extended or spread, one kind of adapter gives the same
    bytes. A folder that holds anything else, or a run of other settings or from another
    adapter, is refused.

    Args:
        executor: Any `concurrent.futures` executor, whose workers then draw the samples.
        workers: How many `executor` has; without one, how many processes to start.
        progress: Called with the samples that the folder has, and `count`.
        yolo: Whether the objects' boxes are also written as YOLO reads them.
    """
    count = int(checked_argument("count", integer(1, MOST_SAMPLES), count))
    dataset = checked_argument("dataset", optional(instance_of(Dataset)), dataset) or Dataset()
    backend = checked_argument("backend", optional(one_of(*BACKENDS.values())), backend)
    report = checked_argument("progress", optional(function), progress) or (lambda *_: None)
    is_spread, top = spread.check_workers(executor, workers), checked_path("folder", folder)
    classes = sorted({*dataset.models, *dataset.labels})
    if checked_argument("yolo", flag, yolo) and not classes:
        raise SkyvaleError("YOLO's files need models, or labels")
    drawing.check(dataset)
    if is_spread and not executor:
        _refuse_unpicklable(dataset)
    settings = drawing.renderer_settings(dataset, backend, adapter)
    adapters = set() if executor else {str(choose_adapter(backend, adapter))}
    manifest = {"format": _FORMAT, "skyvale": __version__, "backend": backend, **described(dataset)}
    manifest |= {"own_labels": classes, "labels": drawing.labels_of(dataset)}
    with _claimed(top, formats.json_bytes(manifest)) as there:
        whole = {index for index in there if formats.is_whole(top, index)}
        total, whole = _unbroken(whole, count), _checked(top, whole, count, adapters)
        missing = (index for index in range(count) if index not in whole)
        lands = itertools.groupby(missing, lambda index: index // samples_a_land(dataset))
        if is_spread:
            job = functools.partial(_draw_batch, dataset, settings)
            write = None if executor else functools.partial(_write, top.absolute(), adapters)
            length = min(
                max((count - len(whole)) // (2 * (workers or 1)), _BATCH_SAMPLES), _MOST_IN_A_TASK
            )
            length = spread.batch_length(dataset.size, _BATCH_SAMPLES) if executor else length
            batches = (batch for _, own in lands for batch in _batches(own, length))
            samples = _from_workers(
                (functools.partial(job, x, write) for x in batches), executor, workers
            )
        else:
            samples = _from_here(dataset, settings, ((n, list(own)) for n, own in lands))
        report(len(whole), count)
        written = spread.on_threads(functools.partial(_write, top, adapters, x) for x in samples)
        with contextlib.closing(samples), contextlib.closing(written):
            for done, _ in enumerate(written, len(whole) + 1):
                report(done, count)
        if classes:
            coco.write_coco(top, total, classes)
        if yolo:
            coco.write_yolo(top, total, classes)
        if dataset.frames > 1:
            coco.write_poses(top, total)
    return count - len(whole)


def _unbroken(whole: set[int], count: int) -> int:
    """How many samples in a row the folder will have, with those of an earlier, longer run."""
    return next(index for index in itertools.count(count) if index not in whole)


def _checked(top: Path, whole: set[int], count: int, adapters: set[str]) -> set[int]:
    """Those of the first `count`. If more are to be drawn, their adapter joins `adapters`."""
    wanted = {index for index in whole if index < count}
    if whole and len(wanted) < count:
        _add_adapter(
            top, adapters, (top / formats.file_name(formats.META, min(whole))).read_bytes()
        )
    return wanted


def _add_adapter(top: Path, adapters: set[str], meta: bytes) -> None:
    adapters.add(json.loads(meta)["adapter"])
    if len(adapters) > 1:
        raise SkyvaleError(
            f"{top} cannot have samples from both {' and '.join(sorted(adapters))}, since each "
            "rounds in its own way and so plants other trees. Use one adapter, or another folder"
        )


def _refuse_unpicklable(dataset: Dataset) -> None:
    try:
        pickle.dumps(dataset.edit)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise SkyvaleError("for workers, edit must be a function at the top of a module") from None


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
            _remove_drafts(top)
        except Timeout:
            raise SkyvaleError(f"another run is writing into {top}") from None
        except OSError as error:
            raise SkyvaleError(f"cannot write into {top}: {reason_of(error)}") from None
        stack.callback(_remove_drafts, top)
        try:
            yield there
        except OSError as error:
            raise SkyvaleError(f"cannot write into {top}: {reason_of(error)}") from None


def _remove_drafts(top: Path) -> None:
    """Those of a run that was killed, or of a worker that died."""
    for place in (top, *top.glob("*/")):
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
    if held.get("format") != _FORMAT and has_samples:
        raise SkyvaleError(
            f"{top} has format {held.get('format')}, which can be read but not extended"
        )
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


def _write(top: Path, adapters: set[str], sample: spread.Task[Files]) -> Files:
    """It gives the files that are left to write: none."""
    if files := sample():
        _add_adapter(top, adapters, bytes([*files.values()][-1]))
    for name, data in files.items():
        try:
            (top / name).parent.mkdir(exist_ok=True)
            write_whole(top / name, data)
        except (OSError, SkyvaleError) as error:
            raise SkyvaleError(
                f"{error}. The samples so far are kept; run again to resume"
            ) from None
    return {}


def _from_here(
    dataset: Dataset, settings: dict[str, Any], lands: Iterator[tuple[int, list[int]]]
) -> Samples:
    """While one land is drawn, the next is made."""
    with ThreadPoolExecutor(1) as builder, Renderer(**settings) as renderer:
        locate = functools.partial(Location, adapter=renderer.adapter.index)
        ordered = ((builder.submit(locate, recipe_for(dataset, n)), own) for n, own in lands)
        coming = next(ordered, None)
        while coming:
            (location, indices), coming = coming, next(ordered, None)
            yield from _draw(renderer, dataset, indices, location.result())


def _batches(indices: Iterator[int], length: int) -> Iterator[list[int]]:
    while batch := list(itertools.islice(indices, length)):
        yield batch


def _from_workers(
    tasks: Iterable[spread.Task[list[Files]]], executor: Executor | None, workers: int | None
) -> Samples:
    with contextlib.closing(spread.on_workers(executor, workers, tasks)) as batches:
        yield from (files.copy for batch in batches for files in batch)


def _draw_batch(
    dataset: Dataset,
    settings: dict[str, Any],
    indices: list[int],
    write: Callable[[spread.Task[Files]], Files] | None,
) -> list[Files]:
    """Processes of our own share the disk, and `write` much faster than a pipe could carry."""
    renderer = spread.worker_renderer(settings)
    location = location_of(dataset, indices[0], renderer.adapter.index)
    samples = _draw(renderer, dataset, until_stopped(indices), location)
    return list(spread.on_threads(functools.partial(write, x) if write else x for x in samples))


def _draw(renderer: Renderer, dataset: Dataset, indices: Iterable[int], at: Location) -> Samples:
    """Draws samples, and gives the work of encoding each."""
    shots = ((index, at.shot(dataset, index)) for index in indices)
    for finish in drawing.draw_each(renderer, dataset, shots):
        yield functools.partial(_encode, finish)


def _encode(finish: spread.Task[drawing.Sample]) -> Files:
    return formats.sample_files(*finish())
