"""Repeating commands, and packing the uniforms that vary."""

import numpy as np
import pytest

from skyvale.gpu import Buffer, Uniform
from skyvale.gpu.tape import Tape
from skyvale.gpu.uniforms import Packer

SOURCE = """
struct Number { value: u32 }
var<uniform> moving: Number;
var<uniform> fixed: Number;
var<storage, read_write> total: array<u32>;
@compute @workgroup_size(1) fn add() { total[0] += moving.value * fixed.value; }
"""


def number(value):
    return Uniform(np.uint32(value).tobytes())


class Sum:
    """Gives 10 × a + 1000 × b."""

    def __init__(self, commands, reads=False):
        self.commands, self.reads = commands, reads
        self.kernel, self.total = commands.gpu.kernel((), "add", SOURCE), Buffer(commands.gpu, 4)

    def __call__(self, a, b):
        commands, varying = self.commands, (number(a), number(b))

        def record():
            commands.clear(self.total)
            for each, factor in zip(varying, (10, 1000), strict=True):
                bound = {"moving": each, "fixed": number(factor), "total": self.total}
                commands.dispatch(self.kernel, 1, bound)
            if self.reads:
                commands.read(self.total, (1,), "u4")

        commands.repeat("sum", varying, record)
        return commands.read(self.total, (1,), "u4")


@pytest.mark.parametrize("reads", [False, True])
def test_repetitions_in_one_submission_each_see_their_own_uniforms(commands, reads):
    add = Sum(commands, reads)
    results = [add(a, b) for a, b in ((1, 2), (3, 4), (5, 5))]
    commands.submit()
    assert [each.get()[0] for each in results] == [2010, 4030, 5050]
    assert ("sum" in commands._tapes) != reads


def test_a_tape_goes_with_any_of_its_resources(commands):
    add = Sum(commands)
    add(1, 2)
    add.total = Buffer(commands.gpu, 4)
    assert not commands._tapes
    result = add(3, 4)
    commands.submit()
    assert result.get()[0] == 4030


def test_a_resource_may_be_collected_in_the_middle_of_a_recording(commands, monkeypatch):
    garbage, add, keep = [Sum(commands)], Sum(commands), Tape.add
    garbage[0](1, 2)
    commands._tapes.clear()
    monkeypatch.setattr(Tape, "add", lambda *given: (keep(*given), garbage.clear()))
    result = add(3, 4)
    commands.submit()
    assert result.get()[0] == 4030


def test_a_struct_is_packed_as_numpy_lays_it_out():
    inner = np.dtype({"names": ["a", "b"], "formats": ["<i4", ("<u4", 2)], "offsets": [0, 8]})
    formats = ["<f4", ("<f4", (2, 4)), (inner, 2), "<u4"]
    dtype = np.dtype({"names": list("pqrs"), "formats": formats, "offsets": [0, 16, 48, 80]})
    members = {"p": -1e39, "q": np.eye(2, 4), "r": [(-1, (2, 3)), (4, (5, 6))], "s": True}
    expected = np.zeros(1, dtype)
    expected[0] = tuple((members | {"p": -np.inf}).values())
    assert Packer(dtype)(members).data == expected.tobytes() + bytes(12)
