"""What Windows and Macs need, as far as it shows on any machine. See docs/other-machines.md."""

import io
import json
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement
from PIL import Image
from sky.language.probe import draw

import skyvale as sv
from skyvale.gpu import adapters
from skyvale.sky.language import Variant, compile_shader, write_wgsl
from skyvale.tools import self_test
from skyvale.tools.cli import main
from skyvale.tools.workers.processes import ProcessPool

HERE = Path(__file__).parent


def sky(name):
    return compile_shader((HERE / f"{name}.gdshader").read_text(encoding="utf-8"))


def test_a_write_through_an_index_changes_that_item_alone(gpu):
    vectors = [(10, 2, 13), (1, 30, 3), (11, 2, 10)]
    matrices = [(7, 1, 3), (4, 5, 3), (4, 1, 6)]
    arrays = [(7, 1, 1), (1, 8, 1), (1, 1, 7)]
    drawn = draw(gpu, sky("indexed_writes"), size=(3, 3))[..., :3]
    assert np.array_equal(drawn, [vectors, matrices, arrays])


def test_only_a_plain_array_is_written_through_an_index():
    wgsl = write_wgsl(sky("indexed_writes"), Variant()).wgsl
    targets = re.findall(r"^ *(\S+)\[t\d+\]\S* = ", wgsl, re.MULTILINE)
    assert targets and all(re.fullmatch(r"v\d+(_bags)?", target) for target in targets)


@pytest.mark.parametrize("software", [False, True])
def test_pixels_that_leave_a_loop_of_derivatives_early_get_the_same(gpu, software):
    program = sky("long_loop")
    assert ("break if true" in write_wgsl(program, Variant(software=software)).wgsl) != software
    drawn = draw(gpu, program, size=(4, 2), software=software)[0, ::2, :3]
    assert np.array_equal(drawn, [(6, 3, 3), (8, 4, 4)])


def test_a_pipe_with_a_code_page_takes_any_name(tmp_path, monkeypatch):
    path = tmp_path / "Łukasz.gdshader"
    path.write_text("shader_type sky; void sky() {}")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(piped := io.BytesIO(), "cp1252"))
    assert main(["check", str(tmp_path / "*.gdshader")]) == 0
    assert "Łukasz" in piped.getvalue().decode()


@pytest.mark.parametrize(
    ("system", "backend", "advice"),
    [
        ("linux", "vulkan", "apt install mesa-vulkan-drivers"),
        ("linux", "metal", "choose vulkan or gl"),
        ("win32", "d3d12", "your GPU's maker"),
        ("darwin", "metal", "part of macOS"),
        ("darwin", "vulkan", "choose metal"),
    ],
)
def test_the_advice_for_a_missing_driver_suits_the_system(
    monkeypatch, capsys, system, backend, advice
):
    monkeypatch.setattr(adapters, "list_adapters", tuple)
    monkeypatch.setattr(adapters, "sys", type("System", (), {"platform": system}))
    assert main(["info", "--backend", backend]) == 1
    assert advice in capsys.readouterr().err


def test_there_may_be_more_workers_than_windows_can_wait_for_at_once():
    with ProcessPool(62) as pool:
        assert pool.submit(abs, -3).result() == 3


def test_the_programs_own_wgpu_is_left_as_it_was():
    """wgpu takes settings only until its instance is made."""
    code = """
import skyvale.gpu
skyvale.gpu.list_adapters()
from wgpu.backends.wgpu_native.extras import set_instance_extras
set_instance_extras()"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_png_is_written_without_isal(monkeypatch):
    monkeypatch.setitem(sys.modules, "isal", None)
    png = runpy.run_path(Path(sv.__file__).parent / "formats" / "images" / "png.py")
    pixels = np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
    assert np.array_equal(Image.open(io.BytesIO(png["png_bytes"](pixels))), pixels)


@pytest.mark.parametrize(
    ("system", "machine", "kernel", "left_out"),
    [
        ("linux", "x86_64", "#1 SMP", ""),
        ("win32", "AMD64", "10.0.26100", ""),
        ("win32", "ARM64", "10.0.26100", "DracoPy isal meshopt opengl-basisu pyfastnoiselite"),
        ("darwin", "arm64", "Darwin Kernel Version 24.1.0", ""),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0", "av imgui-bundle"),
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0", "imgui-bundle"),
    ],
)
def test_a_machine_is_asked_only_for_what_has_a_wheel(system, machine, kernel, left_out):
    project = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    lists = project["dependencies"], *project["optional-dependencies"].values()
    listed = [Requirement(line) for lines in lists for line in lines]
    facts = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    facts["python_version"] = "3.12"
    asked = {each.name for each in listed if not each.marker or each.marker.evaluate(facts)}
    assert {each.name for each in listed} - asked == set(left_out.split())


def test_the_self_test_passes(capsys):
    assert main(["info", "--self-test"]) == 0
    assert f"{len(self_test.CHECKS)} checks passed" in capsys.readouterr().out


def test_the_self_test_reports_each_wrong_answer_and_refusal(monkeypatch, capsys):
    def refused(_):
        raise sv.SkyvaleError("no such shader")

    checks = {"wrong": lambda _: (0.9, 1), "nan": lambda _: (np.nan, 1), "refused": refused}
    monkeypatch.setattr(self_test, "CHECKS", checks | {"right": lambda _: (1, 1)})
    assert main(["info", "--self-test", "--json"]) == 1
    faults = [check["fault"] for check in json.loads(capsys.readouterr().out)["checks"]]
    assert faults == ["it is off by 0.1", "it is off by nan", "no such shader", None]
