"""A real Dask cluster on this machine's loopback address, whose workers can be killed."""

import contextlib
import subprocess
import sys
import time

from distributed import LocalCluster


@contextlib.contextmanager
def started(*arguments, **options):
    """A Python process that does not outlive the block."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    """Until `condition()` holds. `process` must not end before that."""
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


@contextlib.contextmanager
def scheduler():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, processes=True, silence_logs=50, **options) as cluster:
        yield cluster.scheduler_address


def worker(address, folder, memory_limit=0):
    return started(
        *("-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--nthreads", 1),
        *("--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
        *("--memory-limit", memory_limit, "--local-directory", folder),
        stderr=subprocess.DEVNULL,
    )


def run_while_a_worker_dies(arguments, is_half_done, is_done, folder):
    """Run skyvale on a cluster whose only worker is killed half way, and then replaced."""
    with (
        scheduler() as address,
        started("-m", "skyvale", *arguments, "--scheduler", address) as command,
    ):
        with worker(address, folder):
            wait_for(is_half_done, command)
        assert not is_done()
        with worker(address, folder):
            assert command.wait(600) == 0


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
