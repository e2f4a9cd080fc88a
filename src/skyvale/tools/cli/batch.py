"""What long runs share: their workers, and their signs of progress."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter, validators

from skyvale.tools.cli.cluster import dask_executor

_PATIENCE_S = 1.5  # Most pictures are done by then, and show nothing.
_REFRESH_S = 0.25


@Parameter(name="*", group="Workers")
@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    """
    Parameters
    ----------
    workers
        How many processes draw. They take the machine's GPUs in turn. With --scheduler, how many
        of the cluster's workers to keep busy, if not those that it has now.
    scheduler
        The address of a Dask scheduler, whose workers then draw.
    """

    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None
    scheduler: str | None = None

    @contextlib.contextmanager
    def arguments(self) -> Iterator[dict[str, Any]]:
        """`executor` and `workers`, as `save_film` and `save_dataset` take them."""
        if self.scheduler is None:
            yield {"workers": self.workers}
            return
        with dask_executor(self.scheduler) as (executor, threads):
            yield {"executor": executor, "workers": self.workers or threads or None}


@contextlib.contextmanager
def progress_bar(things: str) -> Iterator[Callable[[int, int], None]]:
    """A function of how many are done, out of how many. The bar shows from its first call."""
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn(things),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
    )
    with contextlib.ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not bar.task_ids:
                stack.enter_context(bar).add_task(things, total=total, completed=done)
            bar.update(bar.task_ids[0], completed=done)

        yield report


@contextlib.contextmanager
def signs_of_life() -> Iterator[None]:
    """On a terminal, a spinner that counts the shaders, once a single picture has taken long."""
    done = threading.Event()

    def show() -> None:
        if done.wait(_PATIENCE_S):
            return
        from rich.console import Console

        from skyvale.gpu.compiling import Compiler

        with Console(stderr=True).status("") as status:
            while not done.wait(_REFRESH_S):
                status.update(f"Drawing; {Compiler.finished} shaders are ready")

    with contextlib.ExitStack() as undo:
        if sys.stderr and sys.stderr.isatty():
            (thread := threading.Thread(target=show)).start()
            undo.callback(thread.join)
            undo.callback(done.set)
        yield
