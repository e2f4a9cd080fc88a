"""The example runs."""

import runpy
import sys
from pathlib import Path

import av

import skyvale as sv

TOP = Path(__file__).parents[3]


def test_the_example_films_its_scene(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["film.py", str(tmp_path), "64", "36", "0.25"])
    scene = runpy.run_path(str(TOP / "examples/film.py"))["scene"]
    assert sv.load_scene(tmp_path / "ball.toml") == scene
    with av.open(tmp_path / "ball.mp4") as film:
        first, _, last = (frame.to_ndarray(format="rgb24") for frame in film.decode())
    assert abs(first.astype(int) - last).mean() > 5
