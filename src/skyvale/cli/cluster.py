"""A Dask cluster as an executor, whose faults become messages."""

from __future__ import annotations

import contextlib
import logging
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from skyvale.errors import SkyvaleError, SkyvaleWarning
from skyvale.extras import import_extra

_CONNECT_TIMEOUT_S = 10
_LOOK_EVERY_S, _MOST_PAUSED_LOOKS = 2.0, 10


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor of the scheduler at `address`, and the threads that its workers have now."""
    dask = import_extra("distributed", "dask", "use --scheduler")
    for name in ("distributed", "distributed.client"):  # They log faults as tracebacks.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")  # A scene, once for each worker.
    try:
        client = dask.Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SkyvaleError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        with client, _ending_if_paused(client):
            threads = sum(client.nthreads().values())
            if not threads:
                warnings.warn("waiting for a Dask worker to join", SkyvaleWarning, stacklevel=1)
            yield client.get_executor(pure=False), threads
    except dask.KilledWorker:
        raise SkyvaleError(
            "one task ended several of the cluster's workers; is their --memory-limit too low?"
        ) from None
    except ModuleNotFoundError as error:
        raise SkyvaleError(f"the cluster needs the same skyvale installed: {error}") from None
    except (CancelledError, dask.comm.CommClosedError):
        raise SkyvaleError(f"the Dask scheduler at {address} was lost") from None


@contextlib.contextmanager
def _ending_if_paused(client: Any) -> Iterator[None]:
    """Dask pauses a worker near its memory limit, and waits for ever for a renderer to shrink."""
    over, stuck = threading.Event(), threading.Event()

    def watch() -> None:
        looks = 0
        while looks < _MOST_PAUSED_LOOKS:
            if over.wait(_LOOK_EVERY_S):
                return
            try:
                workers = client.scheduler_info(n_workers=-1)["workers"].values()
            except (OSError, KeyError):  # The run notices a lost scheduler by itself.
                continue
            looks = looks + 1 if {worker["status"] for worker in workers} == {"paused"} else 0
        stuck.set()
        client.close()  # It cancels the futures that the run waits for.

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        if stuck.is_set():
            raise SkyvaleError(
                "Dask has paused every worker for lack of memory; raise their --memory-limit"
            ) from None
        raise
    finally:
        over.set()
        watcher.join()
