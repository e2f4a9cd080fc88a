"""The manual's scene files open, and the example runs."""

import re
import runpy
import sys
from pathlib import Path

import av
import pytest
from film.gltf_files import square, write_glb

import skyvale as sv

TOP = Path(__file__).parents[2]
PAGES = (TOP / "docs" / name for name in ("scene-files.md", "films.md"))
SAMPLES = [
    text for p in PAGES for text in re.findall(r"```toml\n(.*?)```", p.read_text("utf-8"), re.S)
]


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_each_scene_file_opens(tmp_path, text):
    write_glb(tmp_path / "hut.glb", *square())
    (tmp_path / "a.toml").write_text(text)
    assert sv.load_scene(tmp_path / "a.toml").environment.shows_sky


def test_the_example_films_its_scene(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["film.py", str(tmp_path), "64", "36", "0.25"])
    scene = runpy.run_path(str(TOP / "examples/film.py"))["scene"]
    assert sv.load_scene(tmp_path / "ball.toml") == scene
    with av.open(tmp_path / "ball.mp4") as film:
        first, _, last = (frame.to_ndarray(format="rgb24") for frame in film.decode())
    assert abs(first.astype(int) - last).mean() > 5
