"""Ending a run on a Dask cluster that cannot finish it. Dask itself would wait for ever."""

from __future__ import annotations

import contextlib
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from skyvale.core.errors import SkyvaleError, SkyvaleWarning

LOOK_EVERY_S = 2.0
_PAUSED_PATIENCE_S = 20.0  # Enough for a worker to spill its data and resume.
_ABSENT_PATIENCE_S = 60.0  # Enough for one to start again.
_ABSENT_SETTING = "distributed.scheduler.no-workers-timeout"

_PAUSED = "Dask has paused every worker for lack of memory; raise their --memory-limit"
_HELD = "Dask has paused a worker that holds our tasks, for lack of memory; raise --memory-limit"
_ABSENT = "the Dask cluster has no worker that can take the tasks; start one, and try again"
_KILLED = "one task ended several of the cluster's workers; is their --memory-limit too low?"
_LOST = "the Dask scheduler was lost, or the tasks were cancelled"


class DaskWatch:
    """Looks at the cluster behind `executor`. With any other executor it does nothing."""

    def __init__(self, executor: Executor) -> None:
        self._dask: Any = sys.modules.get("distributed")  # It is slow to import, and optional.
        is_dask = self._dask and isinstance(executor, self._dask.cfexecutor.ClientExecutor)
        self._client: Any = vars(executor)["_client"] if is_dask else None
        self._obstacle: str | None = None
        self._since = 0.0

    def note_progress(self) -> None:
        self._obstacle = None

    def look(self) -> None:
        """Raise if the same obstacle has stood for too long."""
        if self._client is None:
            return
        if self._client.status in ("closing", "closed"):
            raise SkyvaleError(_LOST)
        try:
            obstacle = self._find_obstacle()
        except (OSError, KeyError):  # The client tries to connect again, and closes if it cannot.
            return
        if obstacle != self._obstacle:
            self._obstacle, self._since = obstacle, time.monotonic()
            if obstacle == _ABSENT:
                warnings.warn("waiting for a Dask worker to join", SkyvaleWarning, stacklevel=1)
        if obstacle and time.monotonic() - self._since > self._patience():
            raise SkyvaleError(obstacle)

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the cluster's own faults into messages."""
        try:
            yield
        except Exception as error:
            if self._client is None or not (message := self._explanation(error)):
                raise
            raise SkyvaleError(message) from None

    def _explanation(self, error: Exception) -> str | None:
        scheduler = self._dask.scheduler
        if isinstance(error, scheduler.KilledWorker):
            return _KILLED
        if isinstance(error, scheduler.NoWorkerError | scheduler.NoValidWorkerError):
            return _ABSENT
        if isinstance(error, ModuleNotFoundError):
            return f"the cluster needs the same skyvale installed: {error}"
        is_cut_off = isinstance(error, CancelledError | self._dask.comm.CommClosedError)
        return _LOST if is_cut_off or self._client.status != "running" else None

    def _find_obstacle(self) -> str | None:
        client = self._client
        workers, tasks = client.scheduler_info(n_workers=-1)["workers"], client.processing()
        paused = {address for address, worker in workers.items() if worker["status"] == "paused"}
        busy = {address for address in workers if tasks.get(address)}
        # A paused worker finishes the task that it has begun.
        if busy - paused or any(_is_executing(workers[address]) for address in paused):
            return None
        if paused and paused == workers.keys():
            return _PAUSED
        if busy:
            return _HELD
        if len(getattr(client.cluster, "requested", ())) > len(workers):  # As in Slurm's queue.
            return None
        if workers and not client.run_on_scheduler(
            lambda dask_scheduler: len(dask_scheduler.unrunnable)
        ):
            return None  # Tasks or results are on their way.
        return _ABSENT

    def _patience(self) -> float:
        from dask import config, utils

        if self._obstacle != _ABSENT:
            return _PAUSED_PATIENCE_S
        return float(utils.parse_timedelta(config.get(_ABSENT_SETTING) or _ABSENT_PATIENCE_S))


def _is_executing(worker: dict[str, Any]) -> bool:
    return bool(worker["metrics"].get("task_counts", {}).get("executing"))
