"""A sample whose files are as long as its JSON says, and hold something else."""

import gzip
import io
import json

import numpy as np
import pytest

import skyvale as sv


def packed(shape):
    stream = io.BytesIO()
    header = {"shape": shape, "descr": "<f4", "fortran_order": False}
    np.lib.format.write_array_header_1_0(stream, header)
    return gzip.compress(stream.getvalue() + bytes(16))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (packed((1 << 28, 2)), "limit of 1 GiB"),
        (packed((3, 2)), "EOF"),
        (packed((2, 2))[:-8] + bytes(8), "CRC"),
    ],
    ids=["vast", "short", "changed"],
)
def test_a_damaged_array_is_refused(tmp_path, data, words):
    name = "depth/000000.npy.gz"
    files = {name: data, "meta/000000.json": json.dumps({"bytes": {name: len(data)}}).encode()}
    for file, content in files.items():
        (tmp_path / file).parent.mkdir()
        (tmp_path / file).write_bytes(content)
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.load_sample(tmp_path, 0)
