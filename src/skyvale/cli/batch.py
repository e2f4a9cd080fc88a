"""What long runs share: their workers, and their progress bar."""

from __future__ import annotations

import contextlib
import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter, validators

from skyvale.errors import SkyvaleError, SkyvaleWarning
from skyvale.extras import import_extra

_CONNECT_TIMEOUT_S = 10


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
        dask = import_extra("distributed", "dask", "use --scheduler")
        for name in ("distributed", "distributed.client"):  # They log faults as tracebacks.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")  # A scene, once for each worker.
        try:
            client = dask.Client(self.scheduler, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SkyvaleError(f"no Dask scheduler answers at {self.scheduler}: {error}") from None
        try:
            with client:
                threads = sum(client.nthreads().values())
                if not threads:
                    warnings.warn("waiting for a Dask worker to join", SkyvaleWarning, stacklevel=1)
                workers = self.workers or threads or None
                yield {"executor": client.get_executor(pure=False), "workers": workers}
        except dask.KilledWorker:
            raise SkyvaleError("one task ended several of the cluster's workers") from None
        except ModuleNotFoundError as error:
            raise SkyvaleError(f"the cluster needs the same skyvale installed: {error}") from None
        except (CancelledError, dask.comm.CommClosedError):
            raise SkyvaleError(f"the Dask scheduler at {self.scheduler} was lost") from None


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
