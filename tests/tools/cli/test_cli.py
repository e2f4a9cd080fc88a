import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from skyvale.tools.cli import main

RED = (
    "shader_type sky;\nuniform float level = 1.0;\nvoid sky() { COLOR = vec3(level, 0.0, 0.0); }\n"
)
SMALL = ["--size", "96x54", "--quality", "low"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "red.gdshader").write_text(RED)
    return tmp_path


def test_a_good_run_needs_no_environment_and_prints_nothing(backend, folder):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    bare = {name: value for name, value in os.environ.items() if name not in unset}
    words = ["render", "red.gdshader", "--set", "level=0.5", "--backend", backend, "-o", "a.png"]
    run = subprocess.run(
        [sys.executable, "-m", "skyvale", *words, *SMALL], capture_output=True, env=bare
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
    assert np.asarray(Image.open("a.png")).mean(axis=(0, 1)) == pytest.approx((187.5, 0, 0), abs=1)


def test_a_mistake_in_a_shader_shows_its_place_and_keeps_the_old_output(folder, capsys):
    (folder / "bad.gdshader").write_text(RED.replace("vec3(level", "vec3(levle"))
    (folder / "a.png").write_bytes(b"old")
    assert main(["render", "--sky", "bad.gdshader", "-o", "a.png"]) == 1
    place, line, caret = capsys.readouterr().err.splitlines()[:3]
    assert "bad.gdshader:3:27:" in place
    assert "did you mean 'level'" in place
    assert line[caret.index("^") :].startswith("levle")
    assert (folder / "a.png").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["render"], 2, "--output"),
        (["render", "-o", "a.png", "--size", "big"], 2, "WIDTHxHEIGHT"),
        (["paint"], 2, "paint"),
        (["render", "red.gdshader", "-o", "a.png", "--size", "0x5"], 1, "size"),
        (["render", "missing.tres", "-o", "a.png"], 1, "missing.tres"),
        (["render", "red.gdshader", "-o", "no/a.png", *SMALL], 1, "folder"),
        (["render", "red.gdshader", "-o", "a.doc", *SMALL], 1, ".png"),
        (["render", "red.gdshader", "-o", "a.png", "--seed", "3"], 1, "--sky"),
        (["info", "--adapter", "abacus"], 1, "abacus"),
    ],
)
def test_faults_and_wrong_usage_have_their_own_status(words, status, message, capsys):
    assert main(words) == status
    assert message in capsys.readouterr().err


def test_info_marks_the_adapter_that_would_be_used(backend, capsys):
    assert main(["info", "--json", "--backend", backend]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts["adapters"][facts["used"]]["backend"] == backend


def test_bench_reports_the_frame_and_its_passes(backend, capsys):
    assert (
        main(["bench", "red.gdshader", "--frames", "3", "--json", "--backend", backend, *SMALL])
        == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["frames"] == 3
    assert {"sky", "fxaa"} <= result["passes_ms"].keys()
