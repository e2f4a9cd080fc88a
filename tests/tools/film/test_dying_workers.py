"""Our own worker processes are replaced when they die."""

import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

import skyvale as sv
from skyvale.gpu.native import QueueCalls
from skyvale.tools.workers.processes import until_stopped
from skyvale.tools.workers.spread import on_workers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the deaths are POSIX signals")


def visits(log):
    """How often this has been called, in any process."""
    with log.open("a") as stream:
        stream.write("x")
    return log.stat().st_size


def die(log, times, result=None):
    if visits(log) <= times:
        os.kill(os.getpid(), signal.SIGKILL)
    return result


def die_half_way_through_the_reply(log):
    def send_half(pipe, data):
        os.write(pipe.fileno(), data[: len(data) // 2])
        os._exit(3)

    if visits(log) == 1:
        Connection._send = send_half
    return bytes(1000)


def lose_the_device(log, moment, scene, time):
    """wgpu aborts in a submission, and raises an error before one."""
    scene.environment.background_color = (time, 0.5, 0.0)
    if time != 0.5 or visits(log) > 1:
        return
    submit = QueueCalls.submit

    def losing(calls, encoder):
        if moment == "in a submission":
            recorded = encoder.finish()
            encoder.finish = lambda: recorded
        calls._device.destroy()
        return submit(calls, encoder)

    QueueCalls.submit = losing


def test_only_the_dead_workers_task_is_done_again(tmp_path):
    deaths = [0, 2, 0, 0, 1, 0]
    tasks = [functools.partial(die, tmp_path / str(k), n, k) for k, n in enumerate(deaths)]
    with pytest.warns(sv.SkyvaleWarning, match="another takes its place: signal 9") as warned:
        assert list(on_workers(None, 2, tasks)) == list(range(6))
    assert [(tmp_path / str(k)).stat().st_size for k in range(6)] == [n + 1 for n in deaths]
    assert len(warned) == 1
    assert not multiprocessing.active_children()


def test_a_task_that_keeps_killing_workers_ends_the_run(tmp_path):
    tasks = [functools.partial(die, tmp_path / "log", 99), endless]
    with (
        pytest.warns(sv.SkyvaleWarning),
        pytest.raises(sv.SkyvaleError, match=r"3 worker processes in a row died .*\(signal 9"),
    ):
        list(on_workers(None, 2, tasks))
    assert (tmp_path / "log").stat().st_size == 3
    assert not multiprocessing.active_children()


def endless():
    for _ in until_stopped(iter(int, 1)):
        time.sleep(0.01)


def test_a_death_in_the_middle_of_a_reply_is_noticed(tmp_path):
    task = functools.partial(die_half_way_through_the_reply, tmp_path / "log")
    with pytest.warns(sv.SkyvaleWarning, match="exit status 3"):
        assert list(on_workers(None, 2, [task])) == [bytes(1000)]


def test_an_error_is_raised_with_its_traceback_and_not_tried_again(tmp_path):
    task = functools.partial(die, tmp_path / "log", "not a number")
    with pytest.raises(TypeError, match="in die"):
        list(on_workers(None, 2, [task]))
    assert (tmp_path / "log").stat().st_size == 1


@pytest.mark.parametrize(
    ("moment", "cause"), [("in a submission", "signal 6"), ("before one", "device was lost")]
)
def test_a_film_outlives_a_lost_device(backend, tmp_path, monkeypatch, moment, cause):
    monkeypatch.setenv("RUST_BACKTRACE", "0")
    scene = sv.Scene(environment=sv.Environment(background="color"))
    update = functools.partial(lose_the_device, tmp_path / "log", moment)
    film = functools.partial(sv.save_film, frames=6, fps=8, update=update, size=(8, 8))
    with pytest.warns(sv.SkyvaleWarning, match=cause):
        film(scene, tmp_path / "spread.webp", workers=2, backend=backend)
    film(scene, tmp_path / "here.webp", backend=backend)
    assert (tmp_path / "spread.webp").read_bytes() == (tmp_path / "here.webp").read_bytes()


def test_a_script_without_a_guard_is_told_so_at_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("script.py").write_text(
        "import skyvale as sv\nprint('began')\n"
        "sv.save_film(sv.Scene(), 'a.webp', 2, size=(8, 8), workers=2)"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], capture_output=True, text=True, timeout=120
    )
    assert done.stderr.endswith("may lack: if __name__ == '__main__':\n")
    assert done.stdout.count("began") == 2
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]
