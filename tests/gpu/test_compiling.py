import io
import threading

import numpy as np
import pytest

from skyvale.gpu import Buffer, Kernel
from skyvale.gpu.compiling import Compiler
from skyvale.tools.cli import batch

SOURCE = """
struct Digit { value: u32 }
var<uniform> digit: Digit;
var<storage, read_write> number: array<u32>;
@compute @workgroup_size(1) fn append() { number[0] = number[0] * %du + digit.value; }
"""


def before_compiling(monkeypatch, action):
    creation = Kernel._creation

    def delayed(*arguments):
        create = creation(*arguments)
        return lambda: (action(), create())[1]

    monkeypatch.setattr(Kernel, "_creation", delayed)


@pytest.mark.parametrize("backend", ["vulkan"], indirect=True)
def test_recording_goes_on_while_a_kernel_compiles_and_keeps_its_order(gpu, commands, monkeypatch):
    number, recorded = Buffer(gpu, 4), threading.Event()
    ready, slow = (gpu.kernel((), "append", SOURCE % base) for base in (10, 1000))
    commands.dispatch(ready, 1, number=number, digit={"value": 9})
    commands.submit()
    waits = []
    before_compiling(monkeypatch, lambda: waits.append(recorded.wait(20)))
    commands.dispatch(slow, 1, number=number, digit={"value": 8})
    commands.clear(number)
    for kernel, value in (ready, 1), (slow, 2), (ready, 3):
        commands.dispatch(kernel, 1, number=number, digit={"value": value})
    recorded.set()
    result = commands.read(number, (1,), np.uint32)
    commands.submit()
    assert (result.get()[0], waits) == (10023, [True])


@pytest.mark.parametrize("has_threads", [False, True])
def test_a_pipeline_that_failed_is_compiled_again(has_threads):
    answers = [MemoryError(), "pipeline"]

    def create():
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    compiled = Compiler(has_threads).start(create)
    with pytest.raises(MemoryError):
        _ = compiled.raw
    assert compiled.raw == "pipeline"


def test_what_was_cancelled_is_compiled_only_when_it_is_wanted():
    compiler, free, made = Compiler(True), threading.Event(), []
    busy = [compiler.start(lambda: free.wait(20)) for _ in range(8)]
    last = compiler.start(lambda: made.append(threading.get_ident()))
    compiler.cancel()
    free.set()
    assert all(each.raw for each in busy) and not made
    _ = last.raw
    assert made == [threading.get_ident()]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_slow_picture_shows_progress_on_a_terminal_alone(is_terminal, monkeypatch):
    shown = threading.Event()

    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

        def write(self, text):
            if "57 shaders" in text:
                shown.set()
            return super().write(text)

    monkeypatch.setattr("sys.stderr", stream := Stream())
    monkeypatch.setattr(batch, "_PATIENCE_S", 0.0)
    monkeypatch.setattr(Compiler, "finished", 57)
    monkeypatch.setenv("TERM", "xterm")
    with batch.signs_of_life():
        assert shown.wait(20 if is_terminal else 0.05) == is_terminal
    assert bool(stream.getvalue()) == is_terminal
