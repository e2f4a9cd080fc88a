"""A fault in a scene file gets its line, and a scene file stays inside its project."""

import numpy as np
import pytest

import skyvale as sv
from skyvale.tools.cli import main

SHADER = "shader_type sky; uniform float gain; void sky() { COLOR = vec3(gain); }"


def refusal(folder, text, project=None):
    path = folder / "lake.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(sv.FileError) as caught:
        sv.load_scene(path, project)
    return caught.value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[wind]\n# sped = 1\nsped = 8 #<", "wind has no key 'sped'; did you mean 'speed'?"),
        ("[winds] #<", "did you mean 'wind'?"),
        ("[valley]\nclouds_cover = 1 #<", "did you mean 'cloud_cover'?"),
        ("[valley]\nseed = 1\ncloud_cover = 7 #<", "up to 1, not 7"),
        ("[camera]\nlens = { zzz = 1 } #<", "its keys are f_number, focus_distance"),
        ("[grass]\nheight = 0.1\n[environment.fog]\nheight = 'x' #<", "must be a finite number"),
        ("[[lights]]\nenergy = 1\n[[lights]]\n'energy' = true #<", "energy must be"),
        ("[[models]]\nvertices = []\nfaces = []\n[[models]] #<\nscale = 1", "needs the key 'file'"),
        ("[camera_path]\nkeys = [\n{time = 0},\n{time = 1, fov = 0}, #<\n]", "fov must be"),
        ("[camera_path]\nkeys = [{time = 1}, {time = 1}] #<", "in order of time"),
        ("[hours] #<\nend = 3", "hours needs the key 'start'"),
        ("[lights] #<\nenergy = 1", "[[lights]]"),
        ("sky.code = 3 #<", "sky.code must be text"),
        ("wind = 3 #<", "wind must be a table"),
        ("[environment.sky] #<", "a table of its own, [sky]"),
        ("[lake]\ncolor = 'blue' #<", "#rrggbb"),
        ("[sky]\nstock = 'physical'\nphysical = {} #<", "not both"),
        (f"[sky]\ncode = '{SHADER}'\nparameters.gian = 1 #<", "did you mean 'gain'?"),
        ("[sky]\ncode = '''\nshader_type sky;\nvoid sky() { COLOR = x; } //#<\n'''", "'x'"),
        ("[sky]\nfile = 'lost.tres' #<", "there is no file 'lost.tres'"),
        ("[sky]\nfile = 'lake.toml' #<", "must be one of .gdshader"),
        ("[wind]\nspeed = = 1 #<\n[lake]", "this is not TOML"),
        ("[wind]\n" + "a." * 100_000 + "b = 1 #<", "nested 32 deep"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_at_its_line(tmp_path, text, words):
    text = "format = 1\n" + text
    error = refusal(tmp_path, text)
    assert words in error.message
    assert (error.path.name, error.line) == ("lake.toml", text[: text.index("#<")].count("\n") + 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[wind]", "begins with the line: format = 1"),
        ("format = 2\n[weather]", "reads formats up to 1"),
        ("format = 1\na = " + "[" * 100_000, "nested 32 deep"),
        ("format = 1\n#" + "x" * (16 << 20), "limit of 16 MiB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_file_that_is_not_for_this_release_is_refused(tmp_path, text, words):
    assert words in refusal(tmp_path, text).message


@pytest.mark.parametrize("name", ["../a.gdshader", "{outside}", "link.gdshader", "inner.gdshader"])
def test_nothing_outside_the_project_is_read(tmp_path, name):
    outside, folder = tmp_path / "a.gdshader", tmp_path / "film"
    folder.mkdir()
    outside.write_text(SHADER)
    (tmp_path / "a.gdshaderinc").write_text("uniform float gain;")
    (folder / "link.gdshader").symlink_to(outside)
    (folder / "inner.gdshader").write_text('shader_type sky;\n#include "../a.gdshaderinc"')
    text = f"format = 1\n[sky]\nfile = '{name.format(outside=outside)}'"
    assert "outside the project folder" in refusal(folder, text).message
    scene = sv.load_scene(folder / "lake.toml", project=tmp_path)
    assert "gain" in scene.environment.sky.material.shader.uniforms


def test_arrays_are_never_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", hill=np.array([{}], object))
    text = "format = 1\nterrain.heights = { file = 'a.npz', array = '%s' }"
    assert "allow_pickle=False" in refusal(tmp_path, text % "hill").message
    assert "did you mean 'hill'?" in refusal(tmp_path, text % "hills").message


def test_the_command_prints_the_line(tmp_path, capsys):
    refusal(tmp_path, "format = 1\n[wind]\nsped = 8")
    assert main(["render", str(tmp_path / "lake.toml"), "-o", str(tmp_path / "a.png")]) == 1
    assert "lake.toml:3:1: wind has no key" in capsys.readouterr().err


def test_a_key_of_digits_has_its_line(tmp_path):
    (tmp_path / "a.toml").write_text("format = 1\n[camera]\nposition = [0, 1, 2]\n[2]\n")
    with pytest.raises(sv.FileError, match=r"a\.toml:4:2: .* no key '2'"):
        sv.load_scene(tmp_path / "a.toml")
