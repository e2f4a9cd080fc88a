"""An abort inside a sheltered call is outlived, and no other."""

import signal
import subprocess
import sys

import pytest

from skyvale.gpu.shelter import Shelter

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its aborts cannot be caught")

START = """
import ctypes, os, signal, threading, time
from skyvale.gpu.shelter import DeviceLostError, Shelter
abort, shelter = ctypes.CDLL(None).abort, Shelter()
"""


def run(code):
    command = [sys.executable, "-u", "-X", "faulthandler", "-c", START + code]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_results_and_errors_come_back():
    shelter = Shelter()
    with pytest.raises(ZeroDivisionError):
        shelter.run(lambda: 1 / 0)
    assert shelter.run(lambda: 7) == 7


def test_an_abort_inside_raises_from_then_on_and_one_outside_still_kills():
    done = run("""
for call in abort, int:
    try:
        shelter.run(call)
    except DeviceLostError:
        print("lost")
print(Shelter().run(int))
abort()
""")
    assert done.stdout.split() == ["lost", "lost", "0"]
    assert done.returncode == -signal.SIGABRT
    assert done.stderr.count("Fatal Python error: Aborted") == 1  # The earlier handler is back.


def test_another_threads_abort_during_a_call_takes_its_course():
    done = run("shelter.run(lambda: (threading.Thread(target=abort).start(), time.sleep(60)))")
    assert done.returncode == -signal.SIGABRT
    assert "Fatal Python error: Aborted" in done.stderr


def test_an_interrupt_waits_for_the_call_to_end():
    done = run("""
def slow():
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.2)
    print("ended")
try:
    shelter.run(slow)
except KeyboardInterrupt:
    print("interrupted")
""")
    assert done.stdout.split() == ["ended", "interrupted"]


def test_a_device_lost_during_a_submission_is_named_and_replaced(backend):
    done = run(f"""
import skyvale as sv
from skyvale.gpu.native import QueueCalls
scene = sv.Scene(meshes=[sv.Mesh([(0, 0, -2), (1, 0, -2), (0, 1, -2)], [(0, 1, 2)])])
renderer = sv.Renderer((16, 16), {backend!r}, outputs=["depth"])
before, submit = renderer.render(scene).depth, QueueCalls.submit
def losing(calls, encoder):
    QueueCalls.submit, recorded = submit, encoder.finish()
    calls._device.destroy()
    encoder.finish = lambda: recorded
    return submit(calls, encoder)
QueueCalls.submit = losing
try:
    renderer.render(scene)
except sv.SkyvaleError as error:
    print("was lost" in str(error))
print((renderer.render(scene).depth == before).all())
""")
    assert "Error in wgpuQueueSubmitForIndex" in done.stderr
    assert (done.returncode, done.stdout.split()) == (0, ["True", "True"])
