"""Commands are reordered and sent in the background, and give what their own order would."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skyvale as sv
from skyvale.gpu import Buffer, Commands, Indirect
from skyvale.gpu.profile import GPU
from skyvale.gpu.schedule import Use, runs_of

SOURCE = """
var<storage, read> given: array<u32>;
var<storage, read_write> made: array<u32>;
@compute @workgroup_size(1) fn stir() { made[0] = 3u * made[0] + given[0] + 1u; }
@compute @workgroup_size(1) fn count() { made[0] = given[0]; made[1] = 1u; made[2] = 1u; }
"""
PLACES = st.integers(0, 5)


def use(reads, writes):
    return Use(frozenset(reads), frozenset(writes))


def test_commands_that_share_only_what_they_read_begin_a_pass_together():
    uses = use([0], [1]), use([1], [2]), use([0], [3]), use([3], [4]), use([2, 4], [0])
    runs = [run for run in runs_of(uses, True, 10.0) if run.dispatches]
    assert [run.dispatches for run in runs] == [[0, 2], [1, 3, 4]]
    assert all(run.begins_pass for run in runs)
    assert [run.dispatches for run in runs_of(uses, False, 10.0)] == [[0, 1, 2, 3, 4]]


def test_any_commands_give_what_their_own_order_gives(gpu, tune):
    tune(GPU)
    kernel = gpu.kernel((), "stir", SOURCE)

    @settings(max_examples=25, deadline=None, derandomize=True)
    @given(st.lists(st.tuples(PLACES, PLACES), min_size=8, max_size=18))
    def check(steps):
        commands, expected = Commands(gpu), list(range(6))
        buffers = [Buffer(gpu, np.uint32([each])) for each in expected]
        for source, target in steps:
            if source == target:
                commands.clear(buffers[target])
                expected[target] = 0
            else:
                commands.dispatch(kernel, 1, given=buffers[source], made=buffers[target])
                expected[target] = (3 * expected[target] + expected[source] + 1) % 2**32
        found = [commands.read(each, (1,), np.uint32) for each in buffers]
        commands.submit(in_background=True)
        assert [each.get()[0] for each in found] == expected

    check()


def test_a_dispatch_waits_for_its_counts(gpu, tune):
    tune(GPU)
    stir, count = (gpu.kernel((), entry, SOURCE) for entry in ("stir", "count"))
    commands, (zero, one, counts, result) = Commands(gpu), (Buffer(gpu, 16) for _ in range(4))
    commands.dispatch(stir, 1, given=zero, made=one)
    commands.dispatch(count, 1, given=one, made=counts)
    commands.dispatch(stir, Indirect(counts), given=zero, made=result)
    found = commands.read(result, (1,), np.uint32)
    commands.submit()
    assert found.get()[0] == 1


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
