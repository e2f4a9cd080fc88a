"""A run that its workers cannot finish ends with a message."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from clusters import scheduler, worker
from distributed import Client, LocalCluster
from distributed.core import Status

import skyvale as sv
from skyvale.tools.cli import main
from skyvale.tools.workers.spread import on_workers

pytestmark = pytest.mark.filterwarnings("ignore:waiting for a Dask worker")


@pytest.fixture(autouse=True)
def impatient(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("skyvale.tools.workers.spread.LOOK_EVERY_S", 0.05)
    monkeypatch.setattr("skyvale.tools.workers.dask_watch._PAUSED_PATIENCE_S", 1.0)
    monkeypatch.setattr("skyvale.tools.workers.dask_watch._ABSENT_PATIENCE_S", 1.0)


@pytest.fixture
def client():
    """Its cluster has one worker, in this process, which pauses only when it is told to."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    options |= {"protocol": "tcp", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=1, processes=False, memory_limit=0, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def pause(client):
    client.run(lambda dask_worker: setattr(dask_worker, "status", Status.paused))


def film(executor):
    sv.save_film(sv.Scene(), "a.webp", 99, size=(8, 8), executor=executor, workers=1)


def data_set(executor):
    sv.save_dataset("data", 1, executor=executor)


def test_a_worker_short_of_memory_ends_the_command(tmp_path, capsys):
    Path("a.toml").write_text("format = 1")
    words = ["render", "a.toml", "--frames", "9999", "--size", "8x8", "-o", "a.png"]
    with scheduler() as address, worker(address, tmp_path, memory_limit="10MB"):
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(1)
        assert main([*words, "--scheduler", address]) == 1
    assert "paused every worker for lack of memory" in capsys.readouterr().err


@pytest.mark.parametrize("run", [film, data_set])
def test_paused_workers_end_the_call_and_leave_the_client_open(client, run):
    pause(client)
    with pytest.raises(sv.SkyvaleError, match="paused every worker"):
        run(client.get_executor(pure=False))
    assert client.status == "running" and not Path("a.webp").exists()


def test_a_paused_worker_may_finish_its_task(client):
    def slow():
        time.sleep(2.5)
        return "done"

    pauser = threading.Timer(0.7, pause, [client])
    pauser.start()
    assert list(on_workers(client.get_executor(pure=False), 1, [slow])) == ["done"]
    pauser.join()


def test_a_cluster_without_workers(client):
    client.cluster.scale(0)
    client.cluster.sync(client.cluster._correct_state)
    with pytest.raises(sv.SkyvaleError, match="no worker that can take"):
        film(client.get_executor(pure=False))


def test_tasks_that_no_worker_may_take(client):
    with pytest.raises(sv.SkyvaleError, match="no worker that can take"):
        film(client.get_executor(pure=False, resources={"GPU": 1}))


def test_a_client_that_is_closed_meanwhile(client):
    pause(client)
    closer = threading.Timer(0.3, client.close)
    closer.start()
    with pytest.raises(sv.SkyvaleError, match="scheduler was lost"):
        film(client.get_executor(pure=False))
    closer.join()


def test_a_pool_that_is_shut_down_meanwhile():
    over = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(over.wait)
        threading.Timer(0.5, pool.shutdown, [False], {"cancel_futures": True}).start()
        try:
            with pytest.raises(sv.SkyvaleError, match="shut down"):
                list(on_workers(pool, 1, [int]))
        finally:
            over.set()
