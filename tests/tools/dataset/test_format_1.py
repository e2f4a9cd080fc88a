"""format1/ is a data set as the first release wrote it. Every later one must open it whole."""

import json
from pathlib import Path

import numpy as np
import pytest

import skyvale as sv

FORMAT_1 = Path(__file__).with_name("format1")
# Each array's shape, its type, and the sum of its finite values.
ARRAYS = {
    "rgb": ((12, 16, 3), "uint8", 44253.0),
    "next_rgb": ((12, 16, 3), "uint8", 44197.0),
    "depth": ((12, 16), "float32", 119868.399),
    "normal": ((12, 16, 3), "float16", 102.937),
    "labels": ((12, 16), "uint8", 656.0),
    "instances": ((12, 16), "uint32", 79117951.0),
    "flow": ((12, 16, 2), "float32", 5.737),
}


def test_every_array_and_fact_is_read():
    sample = sv.load_sample(FORMAT_1, 0)
    for name, (shape, dtype, total) in ARRAYS.items():
        array = sample[name]
        assert (array.shape, array.dtype) == (shape, dtype), name
        assert array[np.isfinite(array)].sum(dtype=float) == pytest.approx(total, abs=0.01), name
    for name, value in json.loads((FORMAT_1 / "meta/000000.json").read_bytes()).items():
        assert np.array_equal(sample[name], value), name


def test_labels_keep_their_numbers():
    names = json.loads((FORMAT_1 / "dataset.json").read_bytes())["labels"]
    assert list(sv.label_names()[: len(names)]) == names


def test_new_samples_have_the_same_keys_and_types(folder):
    old, new = sv.load_sample(FORMAT_1, 0), sv.load_sample(folder, 0)
    assert old.keys() <= new.keys()
    assert [new[name].dtype for name in ARRAYS] == [old[name].dtype for name in ARRAYS]
