"""A GPU has one kernel for all values of a `@varied` constant, and a software driver one each."""

import re

import numpy as np
import pytest

from skyvale.gpu import Buffer, Commands
from skyvale.gpu.compiling import Compiler
from skyvale.gpu.wgsl import PACKAGE

SOURCE = """
@varied override TURNS: u32 = 3u;
@varied override DOUBLES: bool = true;
var<storage, read_write> total: array<u32>;
@compute @workgroup_size(1) fn add() {
    for (var turn = 0u; turn < TURNS; turn++) { total[0] += select(%d, 2 * %d, DOUBLES); }
}
"""


@pytest.mark.parametrize(("is_software", "step", "compiled"), [(False, 5, 1), (True, 7, 3)])
def test_both_ways_give_the_same(gpu, tune, is_software, step, compiled):
    tune(runs_both_branches=is_software)
    commands, found, before = Commands(gpu), [], Compiler.finished
    for constants in {}, {"TURNS": 10}, {"TURNS": 4, "DOUBLES": False}:
        kernel = gpu.kernel((), "add", SOURCE.replace("%d", f"{step}u"), **constants)
        total = Buffer(gpu, 4)
        commands.dispatch(kernel, 1, total=total)
        found.append(commands.read(total, (1,), np.uint32))
    commands.submit()
    assert [each.get()[0] for each in found] == [6 * step, 20 * step, 4 * step]
    assert Compiler.finished - before == compiled


def test_no_varied_constant_is_needed_at_compile_time():
    """That would compile on a software driver, and fail on every GPU."""
    texts = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.wgsl")}
    names = {
        name for text in texts.values() for name in re.findall(r"@varied override (\w+)", text)
    }
    fixed = re.compile(rf"(?:\b(?:const|case) [^;{{]*|array<[^>]*)\b(?:{'|'.join(names)})\b")
    assert "TINTS" in names and fixed.search("const MOST = 2u * TINTS;")
    assert not [path.name for path, text in texts.items() if fixed.search(text)]
