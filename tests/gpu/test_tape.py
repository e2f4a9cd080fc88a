"""Repeating commands, and packing the uniforms that vary."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.gpu import Buffer, Commands, Plan, Scope, Uniform, Work
from skyvale.gpu.plans import key_of
from skyvale.gpu.tape import Tape
from skyvale.gpu.uniforms import Packer

RUN = Commands.run  # Before any fixture has run.
SOURCE = """
struct Number { value: u32 }
var<uniform> moving: Number;
var<uniform> fixed: Number;
var<storage, read_write> total: array<u32>;
@compute @workgroup_size(1) fn add() { total[0] += moving.value * fixed.value; }
"""


def number(value):
    return Uniform(np.uint32(value).tobytes())


class Adding(Work):
    numbers: tuple
    factors: tuple
    total: Buffer
    reads: bool = False

    def record(self, commands):
        kernel = commands.gpu.kernel((), "add", SOURCE)
        commands.clear(self.total)
        for each, factor in zip(self.numbers, self.factors, strict=True):
            commands.dispatch(kernel, 1, moving=each, fixed=number(factor), total=self.total)
        if self.reads:
            commands.read(self.total, (1,), "u4")
        return object()  # A repetition gives the same one.


class Sum:
    """Gives 10 × a + 1000 × b."""

    def __init__(self, commands, reads=False):
        self.commands, self.reads, self.total = commands, reads, Buffer(commands.gpu, 4)
        self.recordings = set()

    def __call__(self, a, b, factors=(10, 1000)):
        numbers = (number(a), number(b)) if b is not None else (number(a),) * 2
        self.recordings.add(self.commands.run(Adding(numbers, factors, self.total, self.reads)))
        return self.commands.read(self.total, (1,), "u4")


@pytest.fixture
def unaudited(monkeypatch):
    """What is tested here must hold without the help of conftest.py."""
    monkeypatch.setattr(Commands, "run", RUN)


@pytest.mark.parametrize("reads", [False, True])
def test_repetitions_in_one_submission_each_see_their_own_uniforms(commands, reads, unaudited):
    add = Sum(commands, reads)
    results = [add(a, b) for a, b in ((1, 2), (3, 4), (5, 5))]
    commands.submit()
    assert [each.get()[0] for each in results] == [2010, 4030, 5050]
    assert len(add.recordings) == (3 if reads else 1)


def test_any_other_change_to_a_plan_is_recorded_afresh(commands, unaudited):
    add = Sum(commands)
    results = [add(1, None), add(1, 2), add(1, 2, factors=(1, 100)), add(3, 4)]
    commands.submit()
    assert [each.get()[0] for each in results] == [1010, 2010, 201, 4030]
    assert len(add.recordings) == 3


class Holder(Plan):
    held: object


class OtherHolder(Holder):
    pass


def test_plans_that_differ_anywhere_have_different_keys(gpu):
    one, other = Buffer(gpu, 4), Buffer(gpu, 4)
    values = [None, 0, -16, 0.5, "a", (), (0,), ((), 0), ((0,),), one, other, number(0)]
    values += [Holder(0), OtherHolder(0), Scope(), Scope("a"), Scope(a=one), Scope(b=one)]
    values += [Scope(a=other), Scope(A=2), Scope(A=3), Uniform(bytes(32))]
    assert len({key_of(Holder(Holder(each)))[0] for each in values}) == len(values)


@pytest.mark.parametrize("changing", [[1], {"a": 1}, np.ones(2), sv.Camera(), lambda: 1])
@pytest.mark.parametrize("wrap", [Holder, lambda x: (1, (x,)), lambda x: Scope(a=x)])
def test_a_plan_cannot_hold_what_could_change_unseen(changing, wrap):
    with pytest.raises(TypeError, match="a plan cannot hold"):
        key_of(Holder(wrap(changing)))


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
