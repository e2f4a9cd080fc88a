"""A Dask cluster as an executor."""

from __future__ import annotations

import contextlib
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor

from skyvale.core.errors import SkyvaleError
from skyvale.core.extras import import_extra

_CONNECT_TIMEOUT_S = 10


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor of the scheduler at `address`, and the threads that its workers have now."""
    dask = import_extra("distributed", "dask", "use --scheduler")
    for name in ("distributed", "distributed.client"):  # They log faults as tracebacks.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")  # A scene, once for each worker.
    with contextlib.ExitStack() as stack:
        try:
            client = dask.Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
            threads = sum(stack.enter_context(client).nthreads().values())
        except (OSError, ValueError) as error:
            raise SkyvaleError(f"no Dask scheduler answers at {address}: {error}") from None
        yield client.get_executor(pure=False), threads
