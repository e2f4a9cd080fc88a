"""Commands are sent, and results copied, by other threads."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.gpu import Buffer, Commands
from skyvale.gpu.profile import GPU


def test_an_upload_follows_what_was_sent_in_the_background(gpu, tune):
    tune(GPU)
    commands, found = Commands(gpu), []
    buffer = Buffer(gpu, 4)
    for number in range(50):
        buffer.write(np.uint32([number]))
        found.append(commands.read(buffer, (1,), np.uint32))
        commands.submit(in_background=True)
    assert [each.get()[0] for each in found] == list(range(50))


@pytest.mark.parametrize("backend", ["vulkan"], indirect=True)
def test_a_fault_in_the_background_reaches_the_reader_and_the_next_sender(gpu, tune, monkeypatch):
    def refuse(_):
        raise MemoryError

    tune(GPU)
    commands = Commands(gpu)
    found = commands.read(Buffer(gpu, 4), (1,), np.uint32)
    with monkeypatch.context() as patched:
        patched.setattr(gpu.queue, "submit", refuse)
        commands.submit(in_background=True)
        with pytest.raises(sv.SkyvaleError, match="ran out of memory"):
            found.get()
    with pytest.raises(MemoryError):
        commands.submit()


@pytest.mark.parametrize("shape", [(1 << 20,), (3, 1 << 19), (1001, 999)])
def test_a_large_array_comes_back_whole(gpu, tune, shape):
    tune(GPU)
    commands, numbers = Commands(gpu), np.arange(np.prod(shape), dtype=np.uint32).reshape(shape)
    found = commands.read(Buffer(gpu, numbers), shape, np.uint32)
    commands.submit()
    assert np.array_equal(found.get(), numbers)


def test_a_result_waits_for_its_own_submission_alone(gpu, commands):
    buffer = Buffer(gpu, np.uint32([7]))
    early = commands.read(buffer, (1,), np.uint32)
    commands.split()
    commands.clear(buffer)
    late = commands.read(buffer, (1,), np.uint32)
    commands.submit()
    assert early.submission() < late.submission()
    assert (early.get()[0], late.get()[0]) == (7, 0)
