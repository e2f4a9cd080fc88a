import os
import threading

import numpy as np
import pytest

from skyvale.core.cache import (
    begin_arrays,
    cached_arrays,
    stored_arrays,
    without_cache,
    working_ahead,
)

RECORD = np.dtype({"names": ["a", "b"], "formats": ["u1", ("f4", (2, 3))], "offsets": [0, 16]})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SKYVALE_CACHE", str(tmp_path))
    return tmp_path


class Maker:
    """It notes the threads that have called it."""

    def __init__(self, error=None):
        self.threads, self.called, self._error = [], threading.Event(), error

    def __call__(self):
        self.threads.append(threading.current_thread())
        self.called.set()
        if self._error:
            raise self._error
        return {"numbers": np.arange(5)}


def test_arrays_of_any_shape_and_type_come_back_as_they_were():
    arrays = {
        "odd": np.arange(3, dtype=np.uint8),
        "turned": np.arange(6.0).reshape(2, 3).T,
        "strided": np.arange(9)[::2],
        "scalar": np.array(2.5),
        "records": np.ones(2, RECORD),
        "empty": np.zeros((0, 2)),
    }
    cached_arrays("key", lambda: arrays, is_dear=True)
    found = stored_arrays("key")
    assert list(found) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(found[name], array, strict=True)
        assert found[name].flags.aligned and found[name].flags.writeable


def test_a_file_that_is_cut_short_or_changed_anywhere_is_made_again(folder):
    cached_arrays("key", Maker(), is_dear=True)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            assert stored_arrays("key") is None
    cached_arrays("key", Maker(), is_dear=True)
    assert path.read_bytes() == whole


def test_the_oldest_of_our_files_go_when_it_is_full(folder, monkeypatch):
    monkeypatch.setattr("skyvale.core.cache._CACHE_BYTES", 500)
    ours, other = folder / f"{'0' * 32}.npz", folder / f"{'0' * 32}.txt"
    for path in ours, other:
        path.write_bytes(bytes(500))
        os.utime(path, (0, 0))
    cached_arrays("key", Maker(), is_dear=True)
    assert stored_arrays("key") and other.exists() and not ours.exists()


def test_what_is_begun_is_made_once_by_a_thread_that_ends_with_the_block(folder):
    generate = Maker()
    with without_cache(), working_ahead():
        begin_arrays("key", generate, is_dear=True)
        assert generate.called.wait(60)
        with working_ahead():
            begin_arrays("key", generate)
            assert cached_arrays("key", generate)["numbers"].sum() == 10
    (thread,) = generate.threads
    assert not thread.is_alive() and not list(folder.iterdir())


def test_nothing_is_begun_that_is_on_disk_or_may_not_be_wanted():
    generate = Maker()
    cached_arrays("stored", Maker(), is_dear=True)
    begin_arrays("unwanted", generate)
    with working_ahead():
        begin_arrays("stored", generate)
        assert cached_arrays("stored", generate)["numbers"].sum() == 10
    assert not generate.threads


def test_an_error_reaches_the_caller_that_asks():
    generate = Maker(ValueError("no such plant"))
    with working_ahead():
        begin_arrays("key", generate)
        assert generate.called.wait(60)
        with pytest.raises(ValueError, match="no such plant"):
            cached_arrays("key", generate)
    assert len(generate.threads) == 1


def test_a_caller_does_not_queue_behind_other_work(monkeypatch):
    monkeypatch.setattr("skyvale.core.cache._MOST_THREADS", 1)
    generate = Maker()
    with working_ahead():
        begin_arrays("slow", lambda: {"done": np.array(generate.called.wait(60))})
        begin_arrays("key", generate)
        cached_arrays("key", generate)
    assert generate.threads == [threading.current_thread()]
